//! Python bindings of coint: arguments in, results out. The typed layer that users see is in `python/coint`.

mod data;
mod laws;
mod outcome;
mod work;

use coint::{
    Cca, EngleGrangerTest, Mat, Method, RankTest, Rolling, Scan, Sensitivity, Simulation, Spec, Study, UnitRootTest,
    VarFit, VecmFit,
};
use data::{Data, floats};
use outcome::Outcome;
use pyo3::prelude::*;
use pythonize::depythonize;
use work::{Work, raised};

/// A published test on so few values is over before another thread would have woken.
const QUICK_VALUES: usize = 20_000;

#[derive(serde::Deserialize)]
struct StudyOptions {
    #[serde(flatten)]
    test: RankTest,
    rank: Option<usize>,
    restrict: Vec<String>,
    horizon: usize,
}

/// Runs the analysis called `command` with the `options` of its settings type.
#[pyfunction]
fn analyse(py: Python<'_>, command: &str, data: Data, options: &Bound<'_, PyAny>, work: Work) -> PyResult<Outcome> {
    let plain = &Spec::default();
    macro_rules! run {
        ($settings:ty, |$own:ident, $run:ident| $job:expr) => {{
            let $own: $settings = depythonize(options)?;
            work.run(py, move |$run| $job.map(Outcome::new))
        }};
    }
    match command {
        "rank" => {
            let test: RankTest = depythonize(options)?;
            let simulates = test.method == Method::Bootstrap
                || test.placebo.is_some()
                || test.bootstrap_high_dim
                || test.statistic.is_some();
            let is_quick = !simulates
                && test.spec.breaks.len() + test.spec.weakly_exogenous.len() == 0
                && data.len() < QUICK_VALUES;
            let job = move |run| RankTest { run, ..test.clone() }.run(&data.panel(&test.spec)?).map(Outcome::new);
            if is_quick { work.run_here(py, job) } else { work.run(py, job) }
        }
        "vecm" => run!(VecmFit, |own, run| data.panel(&own.spec).and_then(|panel| VecmFit { run, ..own }.run(&panel))),
        "var" => run!(VarFit, |own, run| data.panel(&own.spec).and_then(|panel| VarFit { run, ..own }.run(&panel))),
        "unit_root" => run!(UnitRootTest, |own, run| UnitRootTest { run, ..own }.run(&data.panel(plain)?)),
        "engle_granger" => run!(EngleGrangerTest, |own, run| EngleGrangerTest { run, ..own }.run(&data.panel(plain)?)),
        "scan" => run!(Scan, |own, run| data.for_scan(&own.with).and_then(|ragged| Scan { run, ..own }.run(&ragged))),
        "rolling" => run!(Rolling, |own, run| Rolling { test: RankTest { run, ..own.test.clone() }, ..own }
            .run(&data.panel(&own.test.spec)?)),
        "cca" => {
            run!(Cca, |own, run| data
                .named(&[&own.left, &own.right, &own.given])
                .and_then(|panel| Cca { run, ..own }.run(&panel)))
        }
        "sensitivity" => run!(Sensitivity, |own, run| data
            .named(&[&own.inputs, &own.outputs])
            .and_then(|panel| Sensitivity { run, ..own }.run(&panel))),
        _ => run!(StudyOptions, |own, run| {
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
fn simulate(py: Python<'_>, options: &Bound<'_, PyAny>) -> PyResult<(Vec<String>, Vec<u8>, Vec<u8>)> {
    let simulation: Simulation = depythonize(options)?;
    let panel = py.detach(|| simulation.run()).map_err(raised)?;
    let dates = panel.stamps().iter().flat_map(|stamp| stamp.micros().to_ne_bytes()).collect();
    Ok((panel.names().to_vec(), dates, panel.columns().flatten().flat_map(|value| value.to_ne_bytes()).collect()))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{Outcome, analyse, cca_of_covariance, laws::Law, laws::jacobi_density, laws::jacobi_draws, simulate};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
