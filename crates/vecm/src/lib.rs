//! The fitted VECM and VAR of coint.
//!
//! A [`Vecm`] or a [`Var`] is small and cheap: it holds the estimates. Its report adds what takes work, from one set
//! of bootstrap draws: intervals, tests of the residuals and forecasts. Responses are computed when they are read.
//! A [`SavedModel`] follows the relations on later rows.

mod bands;
mod chi_squared;
mod conditional;
mod diagnostics;
mod draws;
mod estimate;
mod forecast;
mod form;
mod granger;
mod holdout;
mod long_run;
mod price_discovery;
mod projections;
mod relations;
mod responses;
mod restricted;
mod saved;
mod series;
mod series_tests;
mod structural;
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
pub use granger::{Granger, GrangerTests};
pub use holdout::{Accuracy, Endurance, LEAST_HOLDOUT_ROWS, OutOfSample, half_life};
pub use long_run::LongRun;
pub use price_discovery::PriceShare;
pub use projections::Projections;
pub use relations::{eigenvector_table, normalised, relations_figure, written};
pub use responses::{LazyResponses, Responses};
pub use restricted::RestrictionTest;
pub use saved::{Applied, Apply, BasketForecast, ModelSource, SavedModel, WatchedRelation};
pub use series::LargeResidual;
pub use series_tests::SeriesTests;
pub use structural::Structural;
pub use var::{Var, VarFit, VarReport};
pub use vecm::{RankEvidence, Vecm, VecmReport};
