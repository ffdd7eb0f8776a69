//! Whether the coefficients of a VECM change over time, or with the size of the gap.

mod constancy;
mod threshold;

pub use constancy::*;
pub use threshold::*;
