//! Unit-root tests and single-equation cointegration for coint.

mod breaks;
mod cointegrating;
mod deterministic;
mod dickey_fuller;
mod engle_granger;
mod kpss;
mod laws;
mod regressions;
mod sieve;
mod slopes;
mod summary;
mod unit_root;

pub use breaks::{BreakSearch, BreakTable};
pub use coint_regress::{Shift, StatisticPath};
pub use cointegrating::Coefficients;
pub use deterministic::Deterministic;
pub use dickey_fuller::Adf;
pub use engle_granger::{EngleGranger, EngleGrangerTest};
pub use laws::{UnitRootLaw, UnitRootTable};
pub use unit_root::{SeriesRoots, UnitRootTest, UnitRoots};
