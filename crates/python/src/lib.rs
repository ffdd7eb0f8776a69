//! Python bindings of coint: arguments in, results out. The typed layer that users see is in `python/coint`.

mod data;
mod laws;
mod outcome;
mod work;

use coint::{
    Cca, CcaMethod, EngleGrangerTest, Mat, Method, Opt, RankTest, Rolling, Scan, Sensitivity, Simulation, Spec, Study,
    UnitRootTest, VarFit, VecmFit,
};
use data::{Data, floats};
use outcome::Outcome;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use pythonize::depythonize;
use work::{Work, raised};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Without a simulation, a job on so few values is over before another thread would have woken.
const QUICK_VALUES: usize = 20_000;

#[derive(serde::Deserialize)]
struct StudyOptions {
    #[serde(flatten)]
    test: RankTest,
    rank: Option<usize>,
    restrict: Vec<String>,
    horizon: usize,
}

fn simulates(test: &RankTest) -> bool {
    let is_textbook = test.statistic.is_none() && test.spec.breaks.is_empty() && test.spec.weakly_exogenous.is_empty();
    test.method == Method::Bootstrap || test.placebo.is_some() || test.bootstrap_high_dim || !is_textbook
}

/// Runs the analysis called `command` with the `options` of its settings type.
#[pyfunction]
fn analyse(py: Python<'_>, command: &str, data: Data, options: &Bound<'_, PyAny>, work: Work) -> PyResult<Outcome> {
    let (plain, is_small) = (&Spec::default(), data.len() < QUICK_VALUES);
    macro_rules! run {
        ($settings:ty, |$own:ident, $run:ident| $is_brief:expr, $job:block) => {{
            let $own: $settings = depythonize(options)?;
            let is_quick = is_small && $is_brief;
            let job = move |$run| $job.map(Outcome::new);
            if is_quick { work.run_here(py, job) } else { work.run(py, job) }
        }};
    }
    match command {
        "rank" => run!(RankTest, |own, run| !simulates(&own), {
            data.panel(&own.spec).and_then(|panel| RankTest { run, ..own }.run(&panel))
        }),
        "vecm" => run!(VecmFit, |own, run| own.rank.is_some() && own.outlook.draws == Some(0), {
            data.panel(&own.spec).and_then(|panel| VecmFit { run, ..own }.run(&panel))
        }),
        "var" => run!(VarFit, |own, run| own.outlook.draws == Some(0), {
            data.panel(&own.spec).and_then(|panel| VarFit { run, ..own }.run(&panel))
        }),
        "cca" => run!(Cca, |own, run| own.draws == Some(0) && own.method == CcaMethod::Classical, {
            data.named(&[&own.left, &own.right, &own.given]).and_then(|panel| Cca { run, ..own }.run(&panel))
        }),
        "sensitivity" => run!(Sensitivity, |own, run| data.series() <= 6, {
            data.named(&[&own.inputs, &own.outputs]).and_then(|panel| Sensitivity { run, ..own }.run(&panel))
        }),
        "unit_root" => run!(UnitRootTest, |own, run| false, { UnitRootTest { run, ..own }.run(&data.panel(plain)?) }),
        "engle_granger" => {
            run!(EngleGrangerTest, |own, run| false, { EngleGrangerTest { run, ..own }.run(&data.panel(plain)?) })
        }
        "scan" => run!(Scan, |own, run| false, {
            data.for_scan(&own.with).and_then(|ragged| Scan { run, ..own }.run(&ragged))
        }),
        "rolling" => run!(Rolling, |own, run| false, {
            let panel = data.panel(&own.test.spec)?;
            Rolling { test: RankTest { run, ..own.test }, ..own }.run(&panel)
        }),
        _ => run!(StudyOptions, |own, run| false, {
            let StudyOptions { test, rank, restrict, horizon } = own;
            let (panel, outlook) = (
                data.panel(&test.spec)?,
                coint::Outlook { horizon, draws: test.draws, level: test.level, diagnostics: true },
            );
            Study { test: RankTest { run, ..test }, rank, restrict, outlook, command: String::new() }.run(&panel)
        }),
    }
}

/// Canonical correlation analysis of a covariance matrix.
#[pyfunction]
fn cca_of_covariance(
    py: Python<'_>,
    names: Vec<String>,
    values: &[u8],
    rows: Option<usize>,
    options: &Bound<'_, PyAny>,
    work: Work,
) -> PyResult<Outcome> {
    let (cca, values): (Cca, _) = (depythonize(options)?, floats(values));
    let matrix =
        Mat::from_fn(values.len() / names.len().max(1), names.len(), |i, j| values[j * values.len() / names.len() + i]);
    work.run(py, move |run| Cca { run, ..cca }.run_covariance(&names, matrix.as_ref(), rows).map(Outcome::new))
}

/// The names, the microseconds of the dates, and the columns of a simulated panel.
#[pyfunction]
fn simulate<'py>(
    py: Python<'py>,
    options: &Bound<'py, PyAny>,
) -> PyResult<(Vec<String>, Vec<u8>, Bound<'py, PyByteArray>)> {
    let simulation: Simulation = depythonize(options)?;
    let panel = py.detach(|| simulation.run()).map_err(raised)?;
    let dates = panel.stamps().iter().flat_map(|stamp| stamp.micros().to_ne_bytes()).collect();
    let values = PyByteArray::new_with(py, 8 * panel.rows() * panel.series(), |bytes| {
        for (cells, column) in bytes.as_chunks_mut().0.chunks_mut(panel.rows()).zip(panel.columns()) {
            cells.iter_mut().zip(column).for_each(|(cell, value)| *cell = value.to_ne_bytes());
        }
        Ok(())
    })?;
    Ok((panel.names().to_vec(), dates, values))
}

fn as_keyword(option: Opt, value: Option<&str>) -> String {
    let keyword = match option {
        Opt::From => "from_",
        Opt::With => "with_",
        Opt::Break => "breaks",
        _ => option.name(),
    };
    match value {
        Some(text) if text.parse::<f64>().is_err() => format!("{keyword}={text:?}"),
        _ => format!("{keyword}={}", value.unwrap_or_default()),
    }
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        coint::spell_options(super::as_keyword);
        Ok(())
    }

    #[pymodule_export]
    use super::{Outcome, analyse, cca_of_covariance, laws::Law, laws::jacobi_density, laws::jacobi_draws, simulate};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
