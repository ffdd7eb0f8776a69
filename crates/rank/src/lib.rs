//! The cointegration rank verdict of coint, beside both published tests.

mod bootstrap;
mod carriers;
mod detection_limit;
mod figures;
mod mistakes;
mod null_model;
mod placebo;
mod summary;
mod test;
mod unknown_break;
mod vecm_fit;

pub use bootstrap::{Bootstrap, BootstrapOptions, RankStep, Resampling};
pub use carriers::Carriers;
pub use detection_limit::DetectionLimit;
pub use placebo::Placebo;
pub use test::{Method, Rank, RankTest};
pub use unknown_break::{RankBreakSearch, specified_at_rank};
pub use vecm_fit::VecmFit;
