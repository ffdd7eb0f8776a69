//! Unit roots, cointegration and long-run slopes across the units of a panel.
//!
//! A [`LongPanel`] holds the same few variables for many countries or firms. A [`PanelTest`] asks five questions of
//! it, and [`PanelFindings`] has the answers. Its bootstrap fits a model to each unit, and gives the residuals of one
//! date the same random sign in all units, which keeps their dependence (Chang 2004; Smeekes and Urbain 2014).

// The data
mod long_panel;
mod members;
mod reading;

// What all statistics share
mod draws;
mod lags;
mod lanes;
mod regressions;

// The statistics
mod cointegration;
mod dependence;
mod discoveries;
mod pedroni;
mod pooled;
mod slopes;
mod unit_roots;
mod westerlund;

// The command
mod figures;
mod summary;
mod test;

pub use cointegration::PanelCointegration;
pub use long_panel::LongPanel;
pub use pedroni::Pedroni;
pub use slopes::PanelSlopes;
pub use test::{PanelFindings, PanelTest, UnitRelation};
pub use unit_roots::PanelRoot;
pub use westerlund::Westerlund;
