//! Python bindings of coint: arguments in, results out. The typed layer that users see is in `python/coint`.

mod data;
mod laws;
mod outcome;
mod panics;
mod work;

use coint::{Command, Opt, Request, Simulation};
use data::Data;
use outcome::Outcome;
use panics::guarded;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use pythonize::{depythonize, pythonize};
use work::{Work, raised};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Without a simulation, a job on so few values is over before another thread would have woken.
const QUICK_VALUES: usize = 20_000;

/// Runs a `command`, given as `{name: settings}`, on `data`.
#[pyfunction]
fn analyse(py: Python<'_>, command: &Bound<'_, PyAny>, data: Data, work: Work) -> PyResult<Outcome> {
    let request = Request { command: depythonize(command)?, data: data.preparation() };
    let is_small = data.len() < QUICK_VALUES;
    let is_quick = is_small && request.command.is_brief(data.series());
    if !is_small {
        panics::check_room(data.len())?;
    }
    let job = |run| request.run(Some(&data), run).map(Outcome::new);
    if is_quick { work.run_here(py, job) } else { work.run(py, job) }
}

/// Writes the `text` of a saved model to a file, which a failure leaves whole.
#[pyfunction]
fn save_model(text: &str, path: std::path::PathBuf) -> PyResult<()> {
    coint::SavedModel::from_json(text.as_bytes()).and_then(|model| model.save(path)).map_err(raised)
}

/// A `command` with every default filled in.
#[pyfunction]
fn completed<'py>(py: Python<'py>, command: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize(py, &depythonize::<Command>(command)?)?)
}

/// The names, the microseconds of the dates, and the columns of a simulated panel.
#[pyfunction]
fn simulate<'py>(
    py: Python<'py>,
    options: &Bound<'py, PyAny>,
) -> PyResult<(Vec<String>, Vec<u8>, Bound<'py, PyByteArray>)> {
    let simulation: Simulation = depythonize(options)?;
    let panel = guarded(|| py.detach(|| simulation.run()).map_err(raised))?;
    let dates = panel.stamps().iter().flat_map(|stamp| stamp.micros().to_ne_bytes()).collect();
    let values = data::packed_columns(py, panel.columns(), panel.rows())?;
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
        None if option.is_switch() => format!("{keyword}=True"),
        _ => format!("{keyword}={}", value.unwrap_or_default()),
    }
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        coint::spell_options(super::as_keyword);
        super::panics::silence_failed_allocations();
        Ok(())
    }

    #[pymodule_export]
    use super::{
        Outcome, analyse, completed, data::read, laws::Law, laws::jacobi_density, laws::jacobi_draws, save_model,
        simulate,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const PLACEBO_COPIES: usize = coint::PLACEBO_COPIES;

    #[pymodule_export]
    const HOLDOUT_SHARE: f64 = coint::HOLDOUT_SHARE;
}
