//! The regressions of one unit's first variable, y, on its others, x.

use crate::lanes::{Path, Pull, Triangle, regress};
use crate::members::Members;
use coint_linalg::Blocks;
use coint_linalg::batch::{Lanes, Spectrum};
use coint_single_equation::Deterministic;

/// The slopes and the residuals of y_t on x_t, the terms and `others`.
pub(crate) fn in_levels(members: &Members<'_>, paths: &[Path], others: &[Vec<Lanes>]) -> (Vec<Lanes>, Vec<Lanes>) {
    let mut regressors = members.term_columns(paths[0].levels.len());
    regressors.extend(others.iter().chain(paths[1..].iter().map(|path| &path.levels)).map(Vec::as_slice));
    let (mut coefficients, residuals) = regress(&paths[0].levels, &regressors);
    (coefficients.split_off(regressors.len() + 1 - paths.len()), residuals)
}

/// The ARDL with one order for all variables, in its error-correction form:
///
/// Δy_t = terms + Σ_{i=1}^{k−1} (a_i Δy_{t−i} + b_i'Δx_{t−i}) + b₀'Δx_t + λ'x_{t−1} + φy_{t−1} + e_t.
///
/// The columns are in that order, and Δy_t is last. They are also all that the VAR of the unit has.
pub(crate) struct ErrorCorrection<'a> {
    pub columns: Vec<&'a [Lanes]>,
    pub triangle: Triangle,
    pub observations: usize,
    /// The columns of the changes in x, at all lags.
    pub x_changes: std::ops::Range<usize>,
    variables: usize,
    has_trend: bool,
}

impl<'a> ErrorCorrection<'a> {
    pub fn columns(members: &'a Members<'_>, paths: &'a [Path], lags: usize) -> Vec<&'a [Lanes]> {
        let (y, x) = (&paths[0], &paths[1..]);
        let mut columns = members.term_columns(y.levels.len() - lags);
        columns.extend((1..lags).map(|lag| y.change(lag, lags)));
        columns.extend((1..lags).chain([0]).flat_map(|lag| x.iter().map(move |x| x.change(lag, lags))));
        columns.extend(x.iter().chain([y]).map(|path| path.level(lags)).chain([y.change(0, lags)]));
        columns
    }

    pub fn new(members: &'a Members<'_>, paths: &'a [Path], lags: usize) -> Self {
        let (columns, observations) = (Self::columns(members, paths, lags), paths[0].levels.len() - lags);
        let x_changes = members.terms as usize + lags - 1..columns.len() - paths.len() - 1;
        let (triangle, has_trend) = (Triangle::of(&columns), members.terms == Deterministic::Trend);
        Self { columns, triangle, observations, x_changes, variables: paths.len(), has_trend }
    }

    pub fn regressors(&self) -> usize {
        self.columns.len() - 1
    }

    /// The estimate of φ.
    pub fn pull(&self) -> Pull {
        self.triangle.pull(self.regressors(), self.observations - self.regressors())
    }

    pub fn coefficients(&self) -> Vec<Lanes> {
        self.triangle.coefficients(self.regressors(), self.regressors())
    }

    /// x_{t−1}, y_{t−1} and Δy_t, with all else taken out.
    pub fn long_run(&self) -> Triangle {
        self.triangle.reordered(self.x_changes.end, self.x_changes.end..self.columns.len())
    }

    /// Johansen's trace statistic for `rank`.
    pub fn trace(&self, rank: usize) -> Lanes {
        let (count, last, trend) = (self.variables, self.regressors(), usize::from(self.has_trend));
        let (short_run, levels) = (self.x_changes.end + 1 - count, self.x_changes.end..last);
        // A trend is the second term, and moves among the levels.
        let kept = if self.has_trend { 1 } else { short_run };
        let order = (kept + trend..self.x_changes.end).chain([last]).chain(levels).chain((1..2).take(trend));
        let mut spectrum =
            Spectrum::new(Blocks { regressors: short_run - kept - trend, left: count, right: count + trend });
        spectrum.load_factor(self.triangle.reordered(kept, order).batch());
        spectrum.log_sum(rank..count) * self.observations as f64
    }
}
