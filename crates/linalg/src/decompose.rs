//! Spectral decompositions.

use crate::{Mat, MatRef};

use faer::Side;
use faer::linalg::solvers::DenseSolveCore;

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
    let (rows, columns) = matrix.shape();
    if rows == 0 {
        return Mat::identity(columns, columns);
    }
    let padded = Mat::from_fn(rows.max(columns), columns, |i, j| if i < rows { matrix[(i, j)] } else { 0.0 });
    let svd = Svd::new(padded.as_ref());
    svd.v.get(.., svd.rank(1e-11)..).to_owned()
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
