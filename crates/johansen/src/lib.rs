//! Johansen's rank tests and their laws, for coint.

mod laws;
mod limit;
mod many_trends;
mod statistic;
mod table;
mod test;

pub use laws::{JohansenLaw, LimitDesign};
pub use statistic::Statistic;
pub use table::JohansenTable;
pub use test::{Johansen, JohansenOptions, RankHypothesis};
