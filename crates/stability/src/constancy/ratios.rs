//! The likelihood ratios of a change in β and of a change in α, at each date and in one pass over the rows.
//!
//! A change in β at row b adds W_t·1\[t < b\] to the relations, where W has their variables and the constant and trend.
//! The rank and α stay, so it is a reduced-rank regression again. A change in α adds β'X_{t−1}·1\[t < b\] to the
//! regressors, with β held at its estimate, which converges faster than α does.

use coint_core::{Error, Result};
use coint_linalg::batch::{Batch, Lanes, Spectrum, vectorised};
use coint_linalg::{Blocks, Factor, Mat, MatRef, Matrix, concat};
use coint_regress::{candidate_rows, for_each_split};
use coint_var_model::{Design, Regression};
use std::ops::Range;

/// The dates times the cube of the columns, at which they cost a draw about as much as its rows do.
const DATE_WORK: usize = 12_000_000;
const FEWEST_DATES: usize = 16;
const MOST_DATES: usize = 1000;

/// The columns of W among the design's variables. The terms of a known break do not change again.
pub(super) fn changing(design: &Design) -> impl Iterator<Item = usize> + use<> {
    let blocks = design.blocks();
    (0..design.trend().unrestricted_terms())
        .chain(blocks.right_start()..blocks.total() - design.break_fractions().len())
}

/// The columns of the model with a change in β.
pub(super) fn order(design: &Design) -> usize {
    design.blocks().total() + changing(design).count()
}

/// The numbers of equations that the first regime may have.
pub(super) fn candidates(design: &Design) -> Result<Range<usize>> {
    let (rows, lags, own) = (design.series().rows(), design.lags(), changing(design).count() + 1);
    if design.observations() <= order(design) {
        let needed = rows + order(design) + 1 - design.observations();
        return Err(Error::TooFewRows { rows, needed, purpose: "a search for a break".into() });
    }
    candidate_rows(rows, lags + own, own).map(|rows| rows.start - lags..rows.end - lags)
}

/// All `candidates`, or an even choice of them if a model of this `order` makes that too dear.
pub(super) fn grid(candidates: Range<usize>, order: usize) -> Vec<usize> {
    let step = candidates.len().div_ceil((DATE_WORK / order.pow(3)).clamp(FEWEST_DATES, MOST_DATES));
    (candidates.start + (candidates.len() - 1) % step / 2..candidates.end).step_by(step).collect()
}

/// Orthonormal columns with the nested spans of these, as rows.
fn orthonormal(columns: MatRef<'_, f64>) -> Option<Mat<f64>> {
    Some(Factor::of(columns).ok()?.lower().solve_lower(columns.transpose()))
}

/// A regression in the coordinates of its own orthonormal columns Q.
pub(super) struct Ratios<'a> {
    regression: &'a Regression,
    rank: usize,
    /// Q', in pieces.
    pieces: Vec<Mat<f64>>,
}

impl<'a> Ratios<'a> {
    pub fn new(regression: &'a Regression, rank: usize) -> Self {
        let design = regression.design();
        Self {
            regression,
            rank,
            pieces: design.columns(design.variables()).orthonormal_by_rows(regression.factor()).collect(),
        }
    }

    /// The coordinates of Z₁β, less its fit on the constant and the trend, which are the first columns.
    pub fn gaps(&self, beta: &Mat<f64>) -> Mat<f64> {
        let mut gaps = self.regression.compressed()[2].times(beta);
        gaps.subrows_mut(0, self.regression.design().trend().unrestricted_terms()).fill(0.0);
        gaps
    }

    /// Q', in pieces.
    pub fn pieces(&self) -> &[Mat<f64>] {
        &self.pieces
    }

    /// The ratio of a change in β after so many equations as each of the `cuts` says; NaN where it is undefined.
    pub fn of_beta(&self, cuts: &[usize]) -> Option<Vec<f64>> {
        let (lower, design) = (self.regression.factor().lower(), self.regression.design());
        let (Blocks { regressors: given, left, right }, base) = (design.blocks(), design.blocks().total());
        let columns: Vec<usize> = changing(design).collect();
        let changing = orthonormal(Mat::from_fn(base, columns.len(), |i, j| lower[(columns[j], i)]).as_ref())?;
        // The new columns only append rows to the factor of [Z₀, Z₁].
        let (blocks, start) = (Blocks { regressors: 0, left, right: right + columns.len() }, left + right);
        let (mut factor, mut spectrum) = (Batch::zeros(blocks.total(), blocks.total()), Spectrum::new(blocks));
        for (i, j) in (0..start).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            factor[(i, j)] = Lanes::splat(lower[(given + i, given + j)]);
        }
        let (unchanged, size) = (Lanes::splat(self.regression.gain(self.rank)), design.observations() as f64);
        let mut ratios = Vec::with_capacity(cuts.len());
        for_each_split(self.pieces.iter().map(|own| (own.clone(), changing.times(own))), cuts, 0, |splits| {
            let fault = vectorised(
                #[inline(always)]
                || {
                    for i in 0..columns.len() {
                        factor.row_mut(start + i)[..start].copy_from_slice(&splits.sums.row(i)[given..base]);
                        for j in 0..=i {
                            factor[(start + i, start + j)] = splits.unexplained(i, j, 0..base);
                        }
                    }
                    factor.cholesky(start..blocks.total());
                    splits.fault(&factor, start)
                },
            );
            spectrum.load_factor(&factor);
            ratios.extend(&((spectrum.log_sum(0..self.rank) - unchanged + fault) * size).0[..splits.cuts.len()]);
        });
        Some(ratios)
    }

    /// The same for a change in α.
    pub fn of_alpha(&self, cuts: &[usize]) -> Option<Vec<f64>> {
        let ([z2, z0, _], gaps) = (self.regression.compressed(), self.gaps(&self.regression.relations(self.rank)));
        let (base, changing) = (orthonormal(concat![[z2, gaps, z0]].as_ref())?, orthonormal(gaps.as_ref())?);
        let pieces = self.pieces.iter().map(|own| (base.times(own), changing.times(own)));
        let size = self.regression.design().observations() as f64;
        Some(of_regression(pieces, z2.ncols() + self.rank..base.nrows(), self.rank, size, cuts))
    }
}

/// The ratios of a change in the coefficients of so many `changing` columns of a regression with `size` observations.
/// Its base columns are the regressors and then the `targets`. The ratio is T·ln det(M/M'), where M has the products of
/// the new columns given the regressors, and M' given the targets too.
pub(super) fn of_regression(
    pieces: impl Iterator<Item = (Mat<f64>, Mat<f64>)>,
    targets: Range<usize>,
    changing: usize,
    size: f64,
    cuts: &[usize],
) -> Vec<f64> {
    let ([mut before, mut after], mut ratios) =
        ([(); 2].map(|()| Batch::zeros(changing, changing)), Vec::with_capacity(cuts.len()));
    for_each_split(pieces, cuts, 0, |splits| {
        let ratio = vectorised(
            #[inline(always)]
            || {
                for i in 0..changing {
                    for j in 0..=i {
                        before[(i, j)] = splits.unexplained(i, j, 0..targets.start);
                        after[(i, j)] = before[(i, j)]
                            - Lanes::dot(&splits.sums.row(i)[targets.clone()], &splits.sums.row(j)[targets.clone()]);
                    }
                }
                before.cholesky(0..changing);
                after.cholesky(0..changing);
                (0..changing).fold(Lanes::splat(1.0) + splits.fault(&before, 0), |ratio, i| {
                    ratio * before[(i, i)] / after[(i, i)]
                })
            },
        );
        ratios.extend(ratio.0[..splits.cuts.len()].iter().map(|ratio| 2.0 * size * ratio.ln()));
    });
    ratios
}

/// The position and the value of the largest of the `ratios`.
pub(super) fn largest(ratios: &[f64]) -> Option<(usize, f64)> {
    coint_regress::least(ratios.iter().map(|ratio| -ratio)).map(|(position, least)| (position, -least))
}
