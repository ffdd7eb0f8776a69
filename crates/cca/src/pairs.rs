//! What all methods share: whiten each block, and take the SVD of the cross-covariance.

use crate::data::RANK_TOLERANCE;
use crate::whitener::Whitened;
use coint_linalg::{Factor, Mat, MatRef, Matrix, Svd};

/// Pairs of weight vectors, with a'S_xy b of each.
#[derive(Debug, Clone)]
pub(crate) struct Pairs {
    pub values: Vec<f64>,
    pub weights: [Mat<f64>; 2],
}

/// The two blocks of a root R of the covariance, S = R'R.
pub(crate) type Roots<'a> = [MatRef<'a, f64>; 2];

pub(crate) fn split(root: &Mat<f64>, left: usize) -> Roots<'_> {
    root.split_at_col(left).into()
}

/// The length of each column, and 1 for a column of zeros.
fn divisors(matrix: MatRef<'_, f64>) -> Vec<f64> {
    matrix.column_lengths().into_iter().map(|length| if length > 0.0 { length } else { 1.0 }).collect()
}

/// W with W'SW = I, with one column for each dimension that the block really has.
pub(crate) fn whitening(root: MatRef<'_, f64>) -> Mat<f64> {
    let count = root.ncols();
    if let Some(factor) = (root.nrows() >= count).then(|| Factor::of(root).ok()).flatten() {
        return factor.lower().solve_lower_t(Mat::identity(count, count));
    }
    let lengths = divisors(root);
    let svd = Svd::new(Mat::from_fn(root.nrows(), count, |i, j| root[(i, j)] / lengths[j]).as_ref());
    Mat::from_fn(count, svd.rank(RANK_TOLERANCE), |i, j| svd.v[(i, j)] / svd.values[j] / lengths[i])
}

/// The lower triangle of S + `penalty`·P, with P the identity or, if `smooth`, D'D for second differences D.
pub(crate) fn penalised_covariance(root: MatRef<'_, f64>, penalty: f64, smooth: bool) -> Mat<f64> {
    let (mut covariance, stencil): (_, &[f64]) = (root.gram(), if smooth { &[1.0, -2.0, 1.0] } else { &[1.0] });
    for first in 0..(root.ncols() + 1).saturating_sub(stencil.len()) {
        for (i, a) in stencil.iter().enumerate() {
            stencil[..=i].iter().enumerate().for_each(|(j, b)| covariance[(first + i, first + j)] += penalty * a * b);
        }
    }
    covariance
}

/// W with W'(S + `penalty`·P)W = I.
pub(crate) fn ridge_whitening(root: MatRef<'_, f64>, penalty: f64, smooth: bool) -> Mat<f64> {
    let factor = (penalty > 0.0).then(|| penalised_covariance(root, penalty, smooth).cholesky()).flatten();
    factor.map_or_else(|| whitening(root), |lower| lower.solve_lower_t(Mat::identity(root.ncols(), root.ncols())))
}

/// W_x'S_xy W_y.
pub(crate) fn whitened_cross([left, right]: Roots<'_>, whitenings: &[Mat<f64>; 2]) -> Mat<f64> {
    left.times(&whitenings[0]).t_times(right.times(&whitenings[1]))
}

/// The correlation of each centred variable with each score.
pub(crate) fn correlations(variables: MatRef<'_, f64>, scores: MatRef<'_, f64>) -> Mat<f64> {
    let (products, variables, scores) = (variables.t_times(scores), divisors(variables), divisors(scores));
    Mat::from_fn(variables.len(), scores.len(), |i, j| products[(i, j)] / variables[i] / scores[j])
}

impl Pairs {
    /// W_x'S_xy W_y = U·diag(c)·V' gives the associations c, and the weights a = W_x U and b = W_y V.
    pub fn new(cross: &Mat<f64>, whitenings: &[Mat<f64>; 2]) -> Self {
        let Svd { u, values, v } = Svd::new(cross.as_ref());
        Self { values, weights: [whitenings[0].times(u), whitenings[1].times(v)] }
    }

    /// The first `count` pairs of two whitened blocks.
    pub fn of([left, right]: [Whitened<'_>; 2], count: usize) -> Self {
        let Svd { u, values, v } = Svd::first(left.scores.t_times(&right.scores).as_ref(), count);
        Self { values, weights: [left.weights(u), right.weights(v)] }
    }

    pub fn truncated(mut self, count: usize) -> Self {
        self.values.truncate(count);
        self.weights.iter_mut().for_each(|weights| weights.truncate(weights.nrows(), self.values.len()));
        self
    }

    /// The covariance and the correlation of each pair of scores; 0 where a score does not vary.
    pub fn moments(&self, roots: Roots<'_>) -> (Vec<f64>, Vec<f64>) {
        let [left, right] = [0, 1].map(|side| roots[side].times(&self.weights[side]));
        let pair = |i: usize| {
            let (covariance, scale) = (
                coint_linalg::dot(left.col_as_slice(i), right.col_as_slice(i)),
                left.col(i).norm_l2() * right.col(i).norm_l2(),
            );
            (covariance, if scale > 0.0 { (covariance / scale).clamp(-1.0, 1.0) } else { 0.0 })
        };
        (0..self.values.len()).map(pair).unzip()
    }
}
