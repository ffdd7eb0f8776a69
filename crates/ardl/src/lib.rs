//! The autoregressive distributed lag (ARDL) model and its bounds tests (Pesaran, Shin and Smith 2001).
//!
//! The model y_t = Σᵢ φᵢ y_{t−i} + Σⱼ Σᵢ θⱼᵢ x_{j,t−i} + terms is held in error-correction form,
//!
//! Δy_t = ρ y_{t−1} + Σⱼ θⱼ x_{j,t−1} + Σᵢ ψᵢ Δy_{t−i} + Σⱼ Σᵢ ωⱼᵢ Δx_{j,t−i} + terms + ε_t,
//!
//! with the adjustment ρ = Σφ − 1 and the long-run slopes −θⱼ/ρ. An [`ArdlFit`] gives an [`Ardl`], and a
//! [`BoundsTable`] the critical values.

mod bounds;
mod cusum;
mod draws;
mod effects;
mod equation;
mod figures;
mod fit;
mod laws;
mod level_tests;
mod orders;
mod residual_tests;
mod result;
mod search;
mod summary;
mod variables;

pub use bounds::{BoundsStatistic, BoundsTable, BoundsTest, CriticalBounds};
pub use cusum::Cusum;
pub use fit::ArdlFit;
pub use level_tests::BoundsVerdict;
pub use orders::{OrderSearch, Orders};
pub use residual_tests::ResidualTests;
pub use result::{Ardl, ErrorCorrection, LongRunSlopes, Multipliers, Symmetry};
