//! The set of matrices that satisfy some linear equations.

use coint_linalg::{Mat, Matrix, Svd, null_space};

/// The basis is orthonormal, so a row of it below this length is the rounding error of a fixed entry.
const FIXED: f64 = 1e-9;

/// The matrices whose entries, stacked by columns, are `offset` + `basis`·(free parameters).
#[derive(Debug, Clone)]
pub(super) struct Affine {
    pub rows: usize,
    /// Orthonormal columns.
    pub basis: Mat<f64>,
    pub offset: Mat<f64>,
}

/// vec M: the columns below one another.
pub(super) fn stacked(matrix: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows() * matrix.ncols(), 1, |i, _| matrix[(i % matrix.nrows(), i / matrix.nrows())])
}

impl Affine {
    /// The solutions of equations whose last entry is the right-hand side; `None` if there is none.
    pub fn solve(equations: &[Vec<f64>], rows: usize, rank: usize) -> Option<Self> {
        let count = rows * rank;
        let length = |equation: &[f64]| coint_linalg::dot(&equation[..count], equation).sqrt().max(f64::MIN_POSITIVE);
        let system = Mat::from_fn(equations.len(), count + 1, |i, j| equations[i][j] / length(&equations[i]));
        let (left, right) = system.split_at_col(count);
        let svd = Svd::new(left);
        let (kept, projected) = (svd.rank(1e-11), svd.u.t_times(right));
        let offset = svd.v.subcols(0, kept).times(Mat::from_fn(kept, 1, |i, _| projected[(i, 0)] / svd.values[i]));
        ((left.times(&offset) - right).norm_max() <= 1e-9 * right.norm_max()).then(|| Self {
            rows,
            basis: null_space(left),
            offset,
        })
    }

    /// Whether every matrix is in it.
    pub fn is_free(&self) -> bool {
        self.basis.nrows() == self.basis.ncols()
    }

    /// Whether a stacked entry is free to move.
    pub fn moves(&self, entry: usize) -> bool {
        self.basis.row(entry).norm_l2() > FIXED
    }

    pub fn unstacked(&self, vector: &Mat<f64>) -> Mat<f64> {
        Mat::from_fn(self.rows, vector.nrows() / self.rows, |i, j| vector[(j * self.rows + i, 0)])
    }

    pub fn at(&self, parameters: &Mat<f64>) -> Mat<f64> {
        self.unstacked(&(self.basis.times(parameters) + &self.offset))
    }

    pub fn nearest(&self, matrix: &Mat<f64>) -> Mat<f64> {
        self.at(&self.basis.t_times(stacked(matrix)))
    }

    pub fn contains(&self, matrix: &Mat<f64>) -> bool {
        (self.nearest(matrix) - matrix).norm_max() <= 1e-8 * matrix.norm_max()
    }

    /// Zeroes the entries that are restricted to zero.
    pub fn clean(&self, matrix: &mut Mat<f64>) {
        let is_zero = |&i: &usize| !self.moves(i) && self.offset[(i, 0)].abs() <= 1e-12 * self.offset.norm_max();
        (0..self.offset.nrows()).filter(is_zero).for_each(|i| matrix[(i % self.rows, i / self.rows)] = 0.0);
    }

    /// The same set without the directions that would move the stacked `entries`.
    pub fn with_fixed(&self, entries: &[usize], at: &Mat<f64>) -> Self {
        let moves = Mat::from_fn(entries.len(), self.basis.ncols(), |i, j| self.basis[(entries[i], j)]);
        let basis =
            if moves.norm_max() > FIXED { self.basis.times(null_space(moves.as_ref())) } else { self.basis.clone() };
        Self { rows: self.rows, offset: stacked(at) - basis.times(basis.t_times(stacked(at))), basis }
    }
}
