//! Basket scans and rolling windows for coint.

mod basket;
mod baskets;
mod evidence;
mod placebo;
mod rolling;
mod rolling_summary;
mod scan;
mod scan_summary;
mod scorer;
mod universe;

pub use basket::{Basket, Holdout};
pub use rolling::{Rolling, Window, Windows};
pub use scan::{Discoveries, Scan, ScanMethod};
