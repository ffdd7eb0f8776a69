//! The linear model's rows in the order of their gaps, so that each threshold adds rows to the sums of the last.

use super::regimes::Gapped;
use coint_core::{Error, Opt, Result};
use coint_linalg::{Mat, Matrix, cholesky_in_place};
use coint_regress::Sandwich;

/// With more distinct gaps than this, the candidates are evenly spaced among them.
const MOST_CANDIDATES: usize = 5000;
/// The statistic factors a matrix of this order for each candidate of each draw.
const MOST_COEFFICIENTS: usize = 200;
/// A pivot below this, among orthonormal columns, means that a regime cannot tell its coefficients apart.
pub(super) const LEAST_PIVOT: f64 = 1e-9;

pub(super) struct Sorted {
    /// The orthonormal regressors w_t and then the orthonormal residuals e_t, a column for each observation.
    data: Mat<f64>,
    pub gaps: Vec<f64>,
    /// The number of regressors, and that of the first ones among them, z_t, which switch.
    pub regressors: usize,
    pub switching: usize,
    /// For each candidate, the observations of its lower regime.
    pub splits: Vec<usize>,
}

pub(super) fn no_candidate() -> Error {
    Error::input(
        "no threshold leaves enough distinct rows on both sides to estimate two regimes",
        format!("use a longer sample, fewer lags ({}) or a lower {}", Opt::Lags, Opt::Trim),
    )
}

impl Sorted {
    pub fn new(model: &Gapped<'_>, trim: f64) -> Result<Self> {
        let (design, switching) = (model.design, model.switching().count());
        let (count, size) = (design.series().series(), design.observations());
        if count * switching > MOST_COEFFICIENTS {
            let message = format!(
                "{} coefficients would differ between the regimes; the limit is {MOST_COEFFICIENTS}",
                count * switching
            );
            return Err(Error::input(
                message,
                format!("use fewer series ({}) or fewer lags ({})", Opt::Columns, Opt::Lags),
            ));
        }
        // The covariance of the scores has to be estimated, and each regime needs twice its coefficients.
        let needed = switching * (count + 1).max(4) + design.unrestricted().len() + count;
        if size < needed {
            let (rows, purpose) = (
                design.series().rows(),
                format!("a threshold in {count} series with {}", Opt::Lags.set(design.lags())),
            );
            return Err(Error::TooFewRows { rows, needed: rows + needed - size, purpose });
        }
        let linear = model.regress(model.switching())?;
        let orthonormal = Sandwich::new(linear.columns.to_matrix(), &linear.factor).orthonormal;
        let mut rows: Vec<usize> = model.observed().collect();
        rows.sort_by(|&a, &b| model.gap(a).total_cmp(&model.gap(b)));
        let gaps: Vec<f64> = rows.iter().map(|&row| model.gap(row)).collect();

        // Gaps that differ by rounding alone are a tie, and a threshold does not part them.
        let tie = 1e-10 * (gaps[size - 1] - gaps[0]);
        let least = ((trim * size as f64 - 1e-9).ceil() as usize).max(switching + 1);
        let splits: Vec<usize> = (least..=size - least).filter(|&below| gaps[below] - gaps[below - 1] > tie).collect();
        Ok(Self {
            data: Mat::from_fn(orthonormal.ncols(), size, |j, i| orthonormal[(rows[i] - design.lags(), j)]),
            gaps,
            regressors: linear.regressors,
            switching,
            splits: splits.iter().copied().step_by(splits.len().div_ceil(MOST_CANDIDATES).max(1)).collect(),
        })
    }

    /// The number of equations.
    pub fn series(&self) -> usize {
        self.data.nrows() - self.regressors
    }

    /// w and e of the observation with the `i`-th lowest gap.
    #[inline(always)]
    pub fn row(&self, i: usize) -> (&[f64], &[f64]) {
        self.data.col_as_slice(i).split_at(self.regressors)
    }

    /// The threshold with the least ln det Σ, of those that leave each regime twice as many rows as coefficients.
    ///
    /// The second regime adds the columns z_t·1{lower}. With M = Σ z w' and S = Σ z e' over the lower regime, what the
    /// regressors leave of them has the cross-products M_zz − MM', and they leave I − S'(M_zz − MM')⁻¹S of e'e.
    pub fn most_likely(&self) -> Result<f64> {
        let (switching, order) = (self.switching, self.switching + self.series());
        let (mut sums, mut done, mut best) = (Mat::zeros(switching, self.data.nrows()), 0, None::<(f64, f64)>);
        for &below in self.splits.iter().filter(|&&below| below.min(self.gaps.len() - below) >= 2 * switching) {
            let added = self.data.subcols(done, below - done);
            coint_linalg::add_product(sums.as_mut(), added.subrows(0, switching), added.transpose(), 1.0);
            done = below;
            let (moments, scores) = sums.split_at_col(self.regressors);
            let mut gram = Mat::<f64>::identity(order, order);
            gram.get_mut(..switching, ..switching).copy_from(moments.subcols(0, switching) - moments.times_t(moments));
            gram.get_mut(switching.., ..switching).copy_from(scores.transpose());
            if cholesky_in_place(gram.as_mut()) && (0..order).all(|j| gram[(j, j)].powi(2) > LEAST_PIVOT) {
                let ln_det = gram.get(switching.., switching..).ln_det_of_square();
                best = best.filter(|best| best.0 <= ln_det).or(Some((ln_det, self.gaps[below - 1])));
            }
        }
        best.map(|(_, threshold)| threshold).ok_or_else(no_candidate)
    }
}
