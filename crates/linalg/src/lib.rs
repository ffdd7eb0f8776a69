//! Dense factorisations and the canonical-correlation kernel of coint.
//!
//! Nearly every statistic in coint is a canonical correlation between two blocks of columns after a
//! third is regressed out. [`Factor`] is the accurate route to it for one data set, and
//! [`batch`] the fast route for eight simulated ones at a time.
//!
//! Work is split into pieces whose size never depends on the number of threads, so neither do results.

pub mod batch;
mod blocked;
mod canonical;
mod decompose;
mod factor;
mod float;
mod householder;
mod inertia;
mod matrix;
mod walk;

pub use blocked::{add_gram, add_gram_except, add_lower_product, cholesky_in_place, solve_lower_in_place};
pub use canonical::{Blocks, Canonical};
pub use decompose::{
    Svd, eigenvalues, inverse, null_space, pivot_columns, principal_axes, symmetric_eigen, symmetric_eigenvalues,
};
pub use factor::{Dependent, Factor, Implied, condition};
pub use faer::{Mat, MatMut, MatRef, concat};
pub use float::Float;
pub use inertia::Inertia;
pub use matrix::{Matrix, add_product, beside, dot, from_rows, mean, standardised};
pub use walk::add_walk_products;
