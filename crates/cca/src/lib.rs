//! Classical, ridge, PLS, sparse and kernel canonical correlation analysis for coint.
//!
//! Every method finds weights a and b that maximise a'S_xy b, and they differ in how each block is
//! whitened: by its covariance (classical), by that plus a penalty (ridge), not at all (PLS and sparse),
//! or in a space of features (kernel).

mod analysis;
mod classical;
mod data;
mod features;
mod independence;
mod kernel;
mod monomials;
mod pairs;
mod penalised;
mod randomisation;
mod sensitivity;
mod settings;
mod signals;
mod sparse;
mod summary;
mod whitener;

pub use analysis::{Analysis, Detection, Geometry, Regularisation, Scores, Side};
pub use features::Kernel;
pub use independence::{Independence, RootLaws, Wilks};
pub use sensitivity::{Sensitivity, SensitivityRanking, Subset};
pub use settings::{Cca, CcaMethod};
pub use signals::{Signal, SignalModel};
