//! Canonical correlations from the triangular factor of [regressors, left, right].

use crate::blocked::solve_lower_in_place;
use crate::decompose::eigenvectors;
use crate::{Factor, Mat, MatMut, Matrix, Svd, add_gram, symmetric_eigenvalues};
use faer::Par;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::ldlt::factor as ldlt;
use faer::reborrow::{Reborrow, ReborrowMut};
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

/// Compares squared canonical correlations with thresholds, without computing any. That is all a bootstrap draw has to do.
///
/// With the regressors eliminated and G = S₁₀S₀₀⁻¹S₀₁, the matrix λ·S₁₁ − G has one negative eigenvalue for each
/// squared correlation above λ, and by Sylvester's law so many negative pivots. And Σ −ln(1 − λᵢ) is
/// ln det S₁₁ − ln det(S₁₁ − G).
pub struct Inertia {
    blocks: Blocks,
    /// S₁₁ and G.
    moments: [Mat<f64>; 2],
    pencil: Mat<f64>,
    buffer: MemBuffer,
}

impl Inertia {
    /// A reusable workspace.
    pub fn new(blocks: Blocks) -> Self {
        let scratch = ldlt::cholesky_in_place_scratch::<f64>(blocks.right, Par::Seq, Default::default());
        let square = || Mat::zeros(blocks.right, blocks.right);
        Self { blocks, moments: [square(), square()], pencil: square(), buffer: MemBuffer::new(scratch) }
    }

    /// Reads a Gram matrix, which is overwritten; `None` if it is singular.
    pub fn load(&mut self, gram: MatMut<'_, f64>) -> Option<&mut Self> {
        let (Blocks { regressors, left, .. }, start) = (self.blocks, self.blocks.right_start());
        let (mut top, _, mut corner, own) = gram.split_at_mut(start, start);
        crate::cholesky_in_place(top.rb_mut()).then_some(())?;
        solve_lower_in_place(top.rb(), corner.rb_mut().transpose_mut());
        let [own_moments, explained] = &mut self.moments;
        own_moments.copy_from_triangular_lower(own.rb());
        add_gram(own_moments.as_mut(), corner.rb().subcols(0, regressors).transpose(), -1.0);
        explained.as_mut().fill(0.0);
        add_gram(explained.as_mut(), corner.rb().subcols(regressors, left).transpose(), 1.0);
        Some(self)
    }

    /// The pivots of a·S₁₁ − b·G.
    fn pivots(&mut self, a: f64, b: f64) -> Option<impl Iterator<Item = f64>> {
        for j in 0..self.blocks.right {
            let [own, explained] = self.moments.each_ref().map(|moments| &moments.col_as_slice(j)[j..]);
            let entries = self.pencil.col_as_slice_mut(j)[j..].iter_mut().zip(own.iter().zip(explained));
            entries.for_each(|(entry, (own, explained))| *entry = a * own - b * explained);
        }
        let stack = MemStack::new(&mut self.buffer);
        ldlt::cholesky_in_place(self.pencil.as_mut(), Default::default(), Par::Seq, stack, Default::default()).ok()?;
        Some(self.pencil.diagonal().column_vector().iter().copied())
    }

    /// The number of squared correlations above `threshold`.
    pub fn count_above(&mut self, threshold: f64) -> Option<usize> {
        Some(self.pivots(threshold, 1.0)?.filter(|&pivot| pivot < 0.0).count())
    }

    /// Σ −ln(1 − λᵢ) over all of them.
    pub fn log_sum(&mut self) -> Option<f64> {
        let mut ln_det = |explained: f64| Some(self.pivots(1.0, explained)?.map(f64::ln).sum::<f64>());
        Some(ln_det(0.0)? - ln_det(1.0)?)
    }
}
