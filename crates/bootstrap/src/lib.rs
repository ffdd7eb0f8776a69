//! The one bootstrap of coint: a process and a statistic go in, and p-values and intervals come out.
//!
//! [`Wild`] turns a fit into a process, and an [`Engine`] computes any statistic on its paths. A test draws from the
//! model that is fitted under its null hypothesis. An interval draws from the fitted model, and is [`studentised`].

mod basis;
mod block_length;
mod engine;
mod grams;
mod intervals;
mod likelihood_ratios;
mod looks;
mod narrow;
mod offsets;
mod pairs;
mod walks;
mod weights;
mod wide;
mod wild;

pub use block_length::block_length;
pub use engine::{Engine, Statistics};
pub use intervals::{INTERVAL_DRAWS, Studentised, Tails, studentised};
pub use likelihood_ratios::LikelihoodRatios;
pub use weights::{Specified, Volatility, volatility_weights, weights_of_lengths};
pub use wild::Wild;
