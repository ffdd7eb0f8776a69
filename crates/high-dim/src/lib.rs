//! Random-matrix laws, and the large-K cointegration test of Bykhovskaya and Gorin.
//!
//! When the number of series is a sizeable share of the number of observations, squared canonical
//! correlations fill the [`Wachter`] law, and the largest ones fluctuate like the Airy₁ points
//! ([`TracyWidom`], [`AirySum`]). For Gaussian data they are exactly a [`Jacobi`] ensemble.

mod airy_function;
mod airy_sum;
mod jacobi;
mod spectrum_plot;
mod tables;
mod test;
mod tracy_widom;
mod wachter;

pub use airy_sum::AirySum;
pub use jacobi::Jacobi;
pub use spectrum_plot::{quantile_chart, spectrum_chart};
pub use tables::{AiryTable, CcaTable, HighDimTable, WachterTable};
pub use test::{HighDim, LargeKDesign};
pub use tracy_widom::TracyWidom;
pub use wachter::Wachter;
