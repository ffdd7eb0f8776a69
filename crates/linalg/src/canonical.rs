//! Canonical correlations from the triangular factor of [regressors, left, right].

use crate::decompose::eigenvectors;
use crate::{Factor, Mat, Matrix, Svd, symmetric_eigenvalues};
use std::sync::OnceLock;

/// Squaring the ratio costs the small values as many digits as the largest square has.
const LARGEST_SAFE_SQUARE: f64 = 1e3;
/// So many vectors cost less one by one than all of them do together.
const FEW_VECTORS: usize = 4;

/// The widths of the three blocks of columns, in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Blocks {
    /// Columns that are regressed out of the other two blocks.
    pub regressors: usize,
    /// The narrower block.
    pub left: usize,
    /// The wider block.
    pub right: usize,
}

impl Blocks {
    /// The number of columns in all.
    pub fn total(self) -> usize {
        self.regressors + self.left + self.right
    }

    /// The first column of the right block.
    pub fn right_start(self) -> usize {
        self.regressors + self.left
    }
}

/// The canonical correlations between two blocks, given a third.
///
/// With A = L\[right, left\] and B = L\[right, right\], the singular values s of B⁻¹A give the squared
/// correlations λ = s²/(1 + s²) and −ln(1 − λ) = ln(1 + s²), which stays exact when λ is near 1.
///
/// ```
/// use coint_linalg::{Blocks, Canonical, Factor, from_rows};
/// let x = from_rows(&[[1.0, 1.0], [0.0, 1.0]]); // two columns at 45 degrees
/// let blocks = Blocks { regressors: 0, left: 1, right: 1 };
/// let canonical = Canonical::new(&Factor::of(x.as_ref()).unwrap(), blocks);
/// assert!((canonical.eigenvalues()[0] - 0.5).abs() < 1e-14);
/// ```
#[derive(Debug, Clone)]
pub struct Canonical {
    factor: Factor,
    start: usize,
    ratio: Mat<f64>,
    squares: Vec<f64>,
    all_vectors: OnceLock<Mat<f64>>,
}

impl Canonical {
    /// Solves the problem held in `factor`.
    pub fn new(factor: &Factor, blocks: Blocks) -> Self {
        let (lower, start) = (factor.lower(), blocks.right_start());
        let right = lower.submatrix(start, start, blocks.right, blocks.right);
        let ratio = right.solve_lower(lower.submatrix(start, blocks.regressors, blocks.right, blocks.left));
        let mut squares = symmetric_eigenvalues(ratio.gram().as_ref(), blocks.left);
        if squares[0] > LARGEST_SAFE_SQUARE {
            squares = Svd::new(ratio.as_ref()).values.iter().map(|s| s * s).collect();
        }
        squares.iter_mut().for_each(|square| *square = square.max(0.0));
        Self { factor: factor.clone(), start, ratio, squares, all_vectors: OnceLock::new() }
    }

    /// The squared canonical correlations λ, largest first.
    pub fn eigenvalues(&self) -> Vec<f64> {
        self.squares.iter().map(|square| square / (1.0 + square)).collect()
    }

    /// −ln(1 − λ) for each of them.
    pub fn log_terms(&self) -> Vec<f64> {
        self.squares.iter().map(|square| square.ln_1p()).collect()
    }

    /// The weights of the right block for the `count` largest correlations, scaled to give scores of unit length.
    pub fn right_vectors(&self, count: usize) -> Mat<f64> {
        let order = self.ratio.nrows();
        let is_few = count <= FEW_VECTORS && self.squares[0] <= LARGEST_SAFE_SQUARE;
        let few = is_few.then(|| eigenvectors(&self.ratio.times_t(&self.ratio), &self.squares[..count])).flatten();
        let u = few.as_ref().unwrap_or_else(|| self.all_vectors.get_or_init(|| Svd::new(self.ratio.as_ref()).u));
        let shrink: Vec<f64> = self.squares[..count].iter().map(|square| (1.0 + square).sqrt().recip()).collect();
        let right = self.factor.lower().submatrix(self.start, self.start, order, order);
        right.solve_lower_t(Mat::from_fn(order, count, |i, j| u[(i, j)] * shrink[j]))
    }
}
