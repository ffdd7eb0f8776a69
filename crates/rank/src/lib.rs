//! The cointegration rank verdict of coint, beside both published tests.

mod bootstrap;
mod figures;
mod mistakes;
mod null_model;
mod placebo;
mod summary;
mod test;
mod vecm_fit;

pub use bootstrap::{Bootstrap, BootstrapOptions, Resampling};
pub use placebo::Placebo;
pub use test::{Method, Rank, RankTest};
pub use vecm_fit::VecmFit;
