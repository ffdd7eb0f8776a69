//! Spectral decompositions.

use crate::{Mat, MatRef, Matrix, add_product};
use faer::Side;
use faer::linalg::solvers::{DenseSolveCore, Solve};

const CONVERGES: &str = "the QR iteration converges on finite input";

/// A thin singular value decomposition A = U·diag(s)·V', largest value first.
#[derive(Debug, Clone)]
pub struct Svd {
    /// The left singular vectors.
    pub u: Mat<f64>,
    /// The singular values.
    pub values: Vec<f64>,
    /// The right singular vectors.
    pub v: Mat<f64>,
}

impl Svd {
    /// Decomposes a finite matrix.
    pub fn new(matrix: MatRef<'_, f64>) -> Self {
        if matrix.nrows() == 0 || matrix.ncols() == 0 {
            return Self { u: Mat::zeros(matrix.nrows(), 0), values: vec![], v: Mat::zeros(matrix.ncols(), 0) };
        }
        let svd = matrix.thin_svd().expect(CONVERGES);
        let values = svd.S().column_vector().iter().copied().collect();
        Self { u: svd.U().to_owned(), values, v: svd.V().to_owned() }
    }

    /// The number of singular values above `tolerance` times the largest.
    pub fn rank(&self, tolerance: f64) -> usize {
        self.values.iter().take_while(|&&value| value > tolerance * self.values[0]).count()
    }
}

/// An orthonormal basis of the vectors x with Ax = 0.
pub fn null_space(matrix: MatRef<'_, f64>) -> Mat<f64> {
    if matrix.nrows() == 0 || matrix.ncols() == 0 {
        return Mat::identity(matrix.ncols(), matrix.ncols());
    }
    let qr = matrix.transpose().col_piv_qr();
    let pivots = qr.R().diagonal().column_vector();
    let rank = pivots.iter().take_while(|pivot| pivot.abs() > 1e-11 * pivots[0].abs()).count();
    if rank == 0 { Mat::identity(matrix.ncols(), matrix.ncols()) } else { qr.compute_Q().get(.., rank..).to_owned() }
}

/// The columns that pivoted QR takes, one for each row of a wide matrix: each is the farthest from those before it.
pub fn pivot_columns(matrix: MatRef<'_, f64>) -> Vec<usize> {
    if matrix.nrows() == 0 { vec![] } else { matrix.col_piv_qr().P().arrays().0[..matrix.nrows()].to_vec() }
}

/// Orthonormal eigenvectors of a symmetric matrix for its largest eigenvalues `values`, by inverse iteration.
/// `None` if a shift makes the matrix exactly singular.
pub(crate) fn eigenvectors(matrix: &Mat<f64>, values: &[f64]) -> Option<Mat<f64>> {
    let order = matrix.nrows();
    let mut vectors = Mat::zeros(order, values.len());
    for (index, value) in values.iter().enumerate() {
        let shift = value + 1e-14 * values[0];
        let shifted = Mat::from_fn(order, order, |i, j| matrix[(i, j)] - if i == j { shift } else { 0.0 });
        let (solver, mut vector) = (shifted.partial_piv_lu(), patternless(order, index));
        for _ in 0..3 {
            solver.solve_in_place(vector.as_mut());
            let (earlier, overlap) = (vectors.subcols(0, index), vectors.subcols(0, index).t_times(&vector));
            add_product(vector.as_mut(), earlier, overlap.as_ref(), -1.0);
            vector = vector.scaled(vector.squared_norm_l2().sqrt().recip());
        }
        vectors.subcols_mut(index, 1).copy_from(&vector);
    }
    vectors.is_all_finite().then_some(vectors)
}

/// A start for an iteration, with no pattern that a design could be orthogonal to.
pub(crate) fn patternless(length: usize, variant: usize) -> Mat<f64> {
    Mat::from_fn(length, 1, |i, _| (((i + variant * length).pow(2) + 1) as f64 * 0.618_033_988_75).fract() - 0.4)
}

/// A⁻¹, or `None` if A is singular.
pub fn inverse(matrix: MatRef<'_, f64>) -> Option<Mat<f64>> {
    Some(matrix.partial_piv_lu().inverse()).filter(|inverse| inverse.is_all_finite())
}

/// The eigenvalues of a finite square matrix as (real, imaginary) parts, largest modulus first.
pub fn eigenvalues(matrix: MatRef<'_, f64>) -> Vec<(f64, f64)> {
    if matrix.nrows() == 0 {
        return vec![];
    }
    let mut values: Vec<_> = matrix.eigenvalues().expect(CONVERGES).iter().map(|z| (z.re, z.im)).collect();
    values.sort_by(|a, b| b.0.hypot(b.1).total_cmp(&a.0.hypot(a.1)).then(b.1.total_cmp(&a.1)));
    values
}

/// The eigenvalues, largest first, and eigenvectors of a symmetric matrix given by its lower triangle.
pub fn symmetric_eigen(matrix: MatRef<'_, f64>) -> (Vec<f64>, Mat<f64>) {
    let eigen = matrix.self_adjoint_eigen(Side::Lower).expect(CONVERGES);
    (eigen.S().column_vector().iter().rev().copied().collect(), eigen.U().reverse_cols().to_owned())
}

/// The `count` largest eigenvalues of a symmetric matrix given by its lower triangle.
pub fn symmetric_eigenvalues(matrix: MatRef<'_, f64>, count: usize) -> Vec<f64> {
    crate::householder::tridiagonal(matrix).largest_of_copies(count)
}
