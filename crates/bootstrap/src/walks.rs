//! Gram matrices of wild random walks, from half of their dates.
//!
//! Without feedback a change is eₜ = Φuₜ + ηₜ, with the unrestricted terms u and η = ± a residual. The terms are regressed
//! out, so η can stand for the changes, and ηₜηₜ' is the same in every draw. Take two dates in a row, with the squared
//! weights a and b, and the lagged levels X₁ and X₂ = X₁ + e₁. With X̄ = X₁ + b/(a + b)·e₁,
//!
//! - aX₁X₁' + bX₂X₂' = (a + b)X̄X̄' + ab/(a + b)·e₁e₁'
//! - aX₁η₁' + bX₂η₂' = X₂(aη₁ + bη₂)' − a·e₁η₁'
//!
//! The last term of each is fixed, but for a part in Φ that is linear in the signs. So are all products with the terms.

use crate::grams::Grams;
use coint_linalg::batch::LANES;
use coint_linalg::{Factor, Mat, MatRef, Matrix, add_gram, concat};
use coint_var_model::{Process, Shocks};

/// A forcing that the terms explain up to this share of the residuals is theirs, but for rounding.
const UNEXPLAINED: f64 = 1e-9;

/// What is the same in every draw. In the Gram matrices the unrestricted terms are orthonormal, and so is η.
#[derive(Debug, Clone)]
pub(crate) struct Walks {
    /// Φ.
    pub slopes: Mat<f64>,
    /// The fixed part of the Gram matrix.
    pub fixed: Mat<f64>,
    /// For each date, the factors of η in the four sums that are linear in the signs: its products with all terms, those
    /// of the levels, and the factors of Φ in e₁η₁' and in e₁e₁'.
    pub linear: Mat<f64>,
    /// The residuals, padded to whole vectors.
    pub residuals: Mat<f64>,
    /// The forcing of each run of dates on which it stays the same, padded too; and the run of each date.
    pub forcing: Mat<f64>,
    pub runs: Vec<usize>,
}

/// The column of every `step`-th date, times its `weight`.
fn weighted(dates: MatRef<'_, f64>, step: usize, weight: impl Fn(usize) -> f64) -> Mat<f64> {
    let factors: Vec<f64> = (0..dates.ncols()).step_by(step).map(weight).collect();
    Mat::from_fn(dates.nrows(), factors.len(), |j, i| dates[(j, i * step)] * factors[i])
}

/// a and b, for the pair that starts at date `t`.
#[inline(always)]
pub(crate) fn pair_weights(weights: &[f64], t: usize) -> (f64, f64) {
    (weights[t].powi(2), weights.get(t + 1).map_or(0.0, |weight| weight.powi(2)))
}

/// b/(a + b).
#[inline(always)]
pub(crate) fn later_share((a, b): (f64, f64)) -> f64 {
    if b > 0.0 { b / (a + b) } else { 0.0 }
}

fn residuals(process: &Process) -> Option<&Mat<f64>> {
    let Process { dynamics, shocks: Shocks::Wild(residuals), .. } = process else { return None };
    (dynamics.rank() + dynamics.gamma.len() == 0).then_some(residuals)
}

impl Walks {
    /// The basis in which the weighted residuals are orthonormal, if the process is a wild random walk.
    pub fn basis(grams: &Grams) -> Option<Mat<f64>> {
        let residuals = residuals(&grams.process)?;
        let fill = |series: usize, first: usize, out: &mut [f64]| {
            (first..).zip(out).for_each(|(t, out)| *out = residuals[(series, t)] * grams.weights[t]);
        };
        let factor = Factor::streamed(residuals.ncols(), &vec![0.0; residuals.nrows()], &fill, None);
        Some(factor.ok()?.lower().to_owned())
    }

    /// The process must be in that basis. `None` if its forcing does not come from the terms.
    pub fn new(grams: &Grams) -> Option<Self> {
        let Grams { process, blocks, weights, .. } = grams;
        let (residuals, free, series) = (residuals(process)?, grams.unrestricted(), blocks.left);
        let (unrestricted, restricted) = grams.terms.split_at_row(free);
        let lower = weighted(unrestricted, 1, |t| weights[t]).transpose().gram().cholesky()?;
        let terms = concat![[lower.solve_lower(unrestricted)], [restricted]];
        let (count, unrestricted) = (terms.nrows(), terms.subrows(0, free));

        let own = weighted(terms.as_ref(), 1, |t| weights[t].powi(2));
        let slopes = process.forcing.times_t(own.subrows(0, free));
        let tolerance = UNEXPLAINED * slopes.norm_max().max(1.0);
        let is_explained = |t: usize| {
            weights[t] * (process.forcing.subcols(t, 1) - slopes.times(unrestricted.subcols(t, 1))).norm_max()
                <= tolerance
        };
        (0..process.steps()).all(is_explained).then_some(())?;

        let (mut later, mut total) = (Mat::zeros(count, process.steps()), Mat::<f64>::zeros(count, 1));
        for t in (0..process.steps()).rev() {
            later.col_mut(t).copy_from(total.col(0));
            (0..count).for_each(|j| total[(j, 0)] += own[(j, t)]);
        }
        let in_cross = |t: usize| if t.is_multiple_of(2) { weights[t].powi(2) } else { 0.0 };
        let in_square = |t: usize| in_cross(t) * later_share(pair_weights(weights, t));
        let squares = weighted(unrestricted, 1, in_square);

        let (start, end) = (blocks.right_start(), blocks.total());
        let mut fixed = Mat::identity(end, end);
        fixed.get_mut(start.., start..).fill(0.0);
        let of_terms = own.times_t(&terms);
        let of_levels = process.start.times_t(&total) + process.forcing.times_t(&later);
        fixed.get_mut(start.., ..free).copy_from(concat![[of_levels.subcols(0, free)], [of_terms.get(free.., ..free)]]);
        let last_rows = concat![[of_levels.get(.., free..).transpose(), of_terms.get(free.., free..)]];
        fixed.get_mut(start + series.., start..).copy_from(last_rows);
        let first = weighted(residuals.as_ref(), 2, |t| weights[t]).transpose().gram();
        let cross = Mat::from_fn(series, series, |i, j| -first[(i.max(j), i.min(j))]);
        fixed.submatrix_mut(start, free, series, series).copy_from(cross);
        let mut square = fixed.submatrix_mut(start, start, series, series);
        square.copy_from(slopes.times(squares.times_t(unrestricted)).times_t(&slopes));
        add_gram(square, weighted(residuals.as_ref(), 2, |t| in_square(t).sqrt()).transpose(), 1.0);

        let linear = concat![[own], [later], [weighted(unrestricted, 1, in_cross)], [squares]].transpose().to_owned();
        let (mut firsts, mut runs) = (vec![0], vec![0; process.steps()]);
        for t in 1..process.steps() {
            firsts.extend((process.forcing.col(t) != process.forcing.col(t - 1)).then_some(t));
            runs[t] = firsts.len() - 1;
        }
        let padded = |dates: &Mat<f64>, kept: &[usize]| {
            let mut padded = Mat::zeros(series.next_multiple_of(LANES), kept.len());
            kept.iter().enumerate().for_each(|(j, &t)| padded.get_mut(..series, j).copy_from(dates.col(t)));
            padded
        };
        let (residuals, forcing) =
            (padded(residuals, &Vec::from_iter(0..runs.len())), padded(&process.forcing, &firsts));
        Some(Self { slopes, fixed, linear, residuals, forcing, runs })
    }
}
