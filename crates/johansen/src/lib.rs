//! Johansen's tests, their limit laws and the VECM of coint.

mod laws;
mod limit;
mod relations;
mod statistic;
mod table;
mod test;

pub use laws::{JohansenLaw, LimitDesign};
pub use relations::{normalised, relations_figure, written};
pub use statistic::Statistic;
pub use table::JohansenTable;
pub use test::{Johansen, JohansenOptions, RankHypothesis};
