//! The fitted VECM and VAR of coint.
//!
//! A [`Vecm`] or a [`Var`] is small and cheap: it holds the estimates. Its report adds what takes work, from one set
//! of bootstrap draws: intervals, tests of the residuals and forecasts. Responses are computed when they are read.

mod bands;
mod chi_squared;
mod diagnostics;
mod draws;
mod estimate;
mod forecast;
mod form;
mod granger;
mod long_run;
mod price_discovery;
mod projections;
mod relations;
mod responses;
mod restricted;
mod series_tests;
mod summary;
mod var;
mod vecm;
mod volatility;

pub use bands::{Band, ResponseBands};
pub use chi_squared::ChiSquared;
pub use diagnostics::{Diagnostics, arch_test, jarque_bera};
pub use draws::MatrixInterval;
pub use estimate::{Estimate, Outlook};
pub use forecast::Forecast;
pub use granger::Granger;
pub use long_run::LongRun;
pub use price_discovery::PriceShare;
pub use projections::Projections;
pub use relations::{normalised, relations_figure, written};
pub use responses::{LazyResponses, Responses};
pub use restricted::RestrictionTest;
pub use series_tests::SeriesTests;
pub use var::{Var, VarFit, VarReport};
pub use vecm::{RankEvidence, Vecm, VecmReport};
