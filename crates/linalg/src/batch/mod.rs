//! Eight independent problems at once, one in each SIMD lane.
//!
//! Small matrices leave vector units idle, but a simulation has thousands of them with the same shape.
//! Every routine here runs without branches on the data, and a lane that fails ends as NaN.

mod lanes;
mod matrix;
mod spectrum;
mod tridiagonal;
mod vector;

pub use lanes::{LANES, Lanes, one_at_a_time, vectorised};
pub use matrix::Batch;
pub use spectrum::Spectrum;
pub use tridiagonal::Tridiagonal;
pub use vector::{Singles, Vector};

thread_local! {
    static INSIDE_DRAW: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs one piece of a parallel job: the linear algebra inside it stays on this thread.
pub fn on_this_thread<T>(work: impl FnOnce() -> T) -> T {
    let outer = INSIDE_DRAW.replace(true);
    let result = work();
    INSIDE_DRAW.set(outer);
    result
}

/// Whether this thread is inside [`on_this_thread`].
pub fn is_inside_draw() -> bool {
    INSIDE_DRAW.get()
}
