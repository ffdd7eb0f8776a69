//! A lack of memory as `MemoryError`. PyO3 would turn a panic into an exception that `except Exception` misses.

use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};

/// Preparing a panel and its changes holds the data about this many times over.
const COPIES: usize = 4;

fn out_of_memory() -> PyErr {
    PyMemoryError::new_err(
        "this job needs more memory than it may have\n  help: use fewer series, rows, lags or threads",
    )
}

fn message(payload: &dyn Any) -> &str {
    payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied()).unwrap_or_default()
}

/// faer unwraps its `TryReserveError` when a matrix does not fit, and a `Vec` panics at a size beyond any memory.
fn is_failed_allocation(payload: &dyn Any) -> bool {
    ["AllocError", "CapacityOverflow", "capacity overflow"].iter().any(|cause| message(payload).contains(cause))
}

/// The hook is this library's own, since it has its own copy of Rust's runtime.
pub fn silence_failed_allocations() {
    let print = take_hook();
    set_hook(Box::new(move |panic| {
        if !is_failed_allocation(panic.payload()) {
            print(panic);
        }
    }));
}

/// Runs `job`, and raises an ordinary exception if it panics.
pub fn guarded<T>(job: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|payload| match &*payload {
        payload if is_failed_allocation(payload) => Err(out_of_memory()),
        payload => Err(PyRuntimeError::new_err(format!("a fault in coint: {}", message(payload)))),
    })
}

/// A `Vec` that cannot grow ends the process, so the room for the copies of so many `values` is tried first.
pub fn check_room(values: usize) -> PyResult<()> {
    let mut room = Vec::<f64>::new();
    room.try_reserve_exact(values.saturating_mul(COPIES)).map_err(|_| out_of_memory())?;
    std::hint::black_box(&room);
    Ok(())
}
