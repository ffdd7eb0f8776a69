//! Johansen's tests, their limit laws and the VECM of coint.

mod laws;
mod limit;
mod long_run;
mod price_discovery;
mod relations;
mod restricted;
mod restrictions;
mod series_tests;
mod statistic;
mod table;
mod test;
mod vecm;
mod vecm_summary;

pub use laws::{JohansenLaw, LimitDesign};
pub use long_run::LongRun;
pub use price_discovery::PriceShare;
pub use relations::{normalised, relations_figure, written};
pub use series_tests::SeriesTests;
pub use statistic::Statistic;
pub use table::JohansenTable;
pub use test::{Johansen, JohansenOptions, RankHypothesis};
pub use vecm::{RestrictionTest, Vecm};
