//! Vector autoregressions for coint: designs, lag choice, simulation and dynamics.
//!
//! Every model is held in error-correction form,
//!
//! ΔX_t = αβ'(X_{t−1}, restricted terms) + Γ₁ΔX_{t−1} + … + Γ_{k−1}ΔX_{t−k+1} + unrestricted terms + ε_t,
//!
//! of which the VAR in levels is the case of full rank. A [`Spec`] says what the user wants, a [`Design`]
//! lays it over a panel, and a [`Regression`] holds all that estimation needs of the data.

mod bands;
mod block_length;
mod common_autocorrelation;
mod design;
mod diagnostics;
mod dynamics;
mod estimate;
mod estimate_summary;
mod forecast;
mod future;
mod lags;
mod narrow;
mod null_sampler;
mod process;
mod regression;
mod resamples;
mod simulation;
mod spec;
mod terms;
mod var;
mod weights;
mod wide;

pub use bands::{Band, Refit, ResponseBands};
pub use common_autocorrelation::{CommonAutocorrelation, prewhitened};
pub use design::{Column, Design};
pub use diagnostics::{ChiSquared, Diagnostics};
pub use dynamics::Dynamics;
pub use estimate::{Estimate, Outlook};
pub use estimate_summary::coefficient_rows;
pub use forecast::Forecast;
pub use lags::{LagChoice, LagSelection};
pub use null_sampler::NullSampler;
pub use process::{Paths, Process, Shocks};
pub use regression::{Fit, Regression};
pub use simulation::{Errors, Simulation};
pub use spec::{Lags, Model, Spec, Trend};
pub use var::{Granger, Var, VarFit};
pub use weights::{Volatility, volatility_weights};
