//! Unit-root tests and single-equation cointegration for coint.

mod cointegrating;
mod dickey_fuller;
mod engle_granger;
mod laws;
mod long_run;
mod unit_root;

pub use cointegrating::Coefficients;
pub use dickey_fuller::{Adf, Deterministic};
pub use engle_granger::{EngleGranger, EngleGrangerTest};
pub use laws::{UnitRootLaw, UnitRootTable};
pub use unit_root::{SeriesRoots, UnitRootTest, UnitRoots};
