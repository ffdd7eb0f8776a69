//! Vector autoregressions for coint: designs, lag choice, simulation and dynamics.
//!
//! Every model is held in error-correction form,
//!
//! ΔX_t = αβ'(X_{t−1}, restricted terms) + Γ₁ΔX_{t−1} + … + Γ_{k−1}ΔX_{t−k+1} + unrestricted terms + ε_t,
//!
//! of which the VAR in levels is the case of full rank. A [`Spec`] says what the user wants, a [`Design`]
//! lays it over a panel, and a [`Regression`] holds all that estimation needs of the data.

mod design;
mod dynamics;
mod lags;
mod narrow;
mod null_sampler;
mod process;
mod regression;
mod simulation;
mod spec;
mod terms;
mod weights;
mod wide;

pub use design::{Column, Design};
pub use dynamics::Dynamics;
pub use lags::{LagChoice, LagSelection, common_autocorrelation};
pub use null_sampler::NullSampler;
pub use process::{Paths, Process, Shocks};
pub use regression::{Fit, Regression};
pub use simulation::{Errors, Simulation};
pub use spec::{Lags, Model, Spec, Trend};
pub use weights::{Volatility, volatility_weights};
