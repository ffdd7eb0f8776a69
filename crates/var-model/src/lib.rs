//! Vector autoregressions for coint: the specification, and the dynamics of a fitted model.
//!
//! Every model is held in error-correction form,
//!
//! ΔX_t = αβ'(X_{t−1}, restricted terms) + Γ₁ΔX_{t−1} + … + Γ_{k−1}ΔX_{t−k+1} + unrestricted terms + ε_t,
//!
//! of which the VAR in levels is the case of full rank. A [`Spec`] says what the user wants, a [`Design`] lays it over
//! a panel, and a [`Regression`] holds all that estimation needs of the data. A fit has [`Dynamics`], and runs forward
//! as a [`Process`].

mod common_autocorrelation;
mod design;
mod dynamics;
mod equations;
mod future;
mod lags;
mod process;
mod recursion;
mod regression;
mod simulation;
mod spec;
mod terms;

pub use common_autocorrelation::{CommonAutocorrelation, prewhitened};
pub use design::{Design, Variable};
pub use dynamics::Dynamics;
pub use equations::{Equations, Layout};
pub use lags::{LagChoice, LagSelection};
pub use process::{Paths, Process, Shocks};
pub use recursion::{Recursion, Steps};
pub use regression::Regression;
pub use simulation::{Errors, Simulation};
pub use spec::{Lags, Model, Spec, Trend};
