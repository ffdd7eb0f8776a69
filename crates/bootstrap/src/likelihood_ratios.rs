use crate::basis::in_basis;
use crate::grams::Grams;
use crate::looks::{narrow_worker, wide_worker};
use crate::walks::Walks;
use coint_linalg::{Float, Inertia, Mat, Matrix};
use coint_monte_carlo::{Sampler, Worker};
use coint_var_model::{Design, Process, Regression};
use std::ops::Range;

/// Single precision holds the products of a term whose length lies in this range.
const SAFE_LENGTHS: Range<f64> = 1e-10..1e10;
/// With fewer columns, rounded values would save a few milliseconds.
const LARGE_COLUMNS: usize = 128;

/// What a draw has to tell.
#[derive(Debug, Clone)]
enum Wanted {
    /// Each statistic.
    Values,
    /// Each statistic, to within its own tolerance.
    Within(Vec<f64>),
    /// Whether any statistic reaches its own bound.
    Side(Vec<f64>),
}

/// Draws Johansen's likelihood ratios −T Σ ln(1 − λᵢ) on paths of a [`Process`].
///
/// It is the fast path of [`Engine::of_moments`](crate::Engine::of_moments) for rank tests and their tables: it needs
/// no eigenvector, and for a bootstrap of many series no eigenvalue either.
///
/// A draw that is only compared with a bound has its cross-products taken in single precision, at twice the speed. Their
/// condition bounds the error of the statistic, and if that leaves any doubt they are taken again in double. So the
/// answers are those of double precision.
#[derive(Debug, Clone)]
pub struct LikelihoodRatios {
    pub(crate) grams: Grams,
    pub(crate) walks: Option<Walks>,
    /// The eigenvalues that each statistic sums.
    pub(crate) sums: Vec<Range<usize>>,
    observations: f64,
    wanted: Wanted,
}

impl LikelihoodRatios {
    /// Tests paths of `process`, whose levels are centred like those of `design`, with that design's terms and weights.
    pub fn new(design: &Design, process: Process, sums: Vec<Range<usize>>) -> Self {
        let (grams, observations) = (Grams::new(design, process), design.observations() as f64);
        Self { grams, walks: None, sums, observations, wanted: Wanted::Values }
    }

    /// A bootstrap of `regression`.
    ///
    /// The statistics do not depend on the basis of the series, so paths are drawn in one where the changes
    /// are orthonormal. One Cholesky pass is then enough, however collinear the data are.
    pub fn bootstrap(regression: &Regression, process: Process, sums: Vec<Range<usize>>) -> Self {
        Self::new(regression.design(), process, sums).in_orthonormal_basis(regression)
    }

    fn in_orthonormal_basis(mut self, regression: &Regression) -> Self {
        let (blocks, of_walks) =
            (self.grams.blocks, (!self.grams.is_narrow).then(|| Walks::basis(&self.grams)).flatten());
        let (first, is_walk) = (blocks.regressors, of_walks.is_some());
        let of_changes = regression.factor().lower().submatrix(first, first, blocks.left, blocks.left);
        self.grams.process =
            in_basis(self.grams.process, of_walks.as_ref().map_or(of_changes, Mat::as_ref), regression);
        Self { walks: is_walk.then(|| Walks::new(&self.grams)).flatten(), ..self }
    }

    /// A sampler of one value, which is +∞ if any statistic reaches its bound and −∞ if none does.
    pub fn exceeding(self, bounds: Vec<f64>) -> Self {
        Self { wanted: Wanted::Side(bounds), ..self }
    }

    /// A sampler that is faster for a large model, since each statistic may be off by up to its tolerance.
    pub fn within(self, tolerances: Vec<f64>) -> Self {
        if self.grams.blocks.total() < LARGE_COLUMNS {
            self
        } else {
            Self { wanted: Wanted::Within(tolerances), ..self }
        }
    }

    pub(crate) fn has_bounds(&self) -> bool {
        matches!(self.wanted, Wanted::Side(_))
    }

    pub(crate) fn allows_single(&self) -> bool {
        let lengths = || self.grams.terms.transpose().column_lengths();
        !matches!(self.wanted, Wanted::Values) && lengths().iter().all(|length| SAFE_LENGTHS.contains(length))
    }

    /// Whether a draw can be judged by counting eigenvalues, and by determinants.
    pub(crate) fn needs_no_eigenvalue(&self) -> bool {
        let is_counted = |sum: &Range<usize>| sum.len() == 1 || sum.len() == self.grams.blocks.left;
        self.has_bounds() && self.sums.iter().all(is_counted)
    }

    /// A bound on the error of the canonical correlations, from the `condition` of their Gram matrix.
    pub(crate) fn error<T: Float>(&self, condition: f64) -> f64 {
        // The error of that matrix, as a share of its diagonal. Roundings average out over the rows of a short sample, and
        // pile up in the sums of a long one. In the designs of the tests no statistic is off by a third of the bound.
        let root = (self.grams.process.steps() as f64).sqrt();
        if T::IS_SINGLE { f64::from(f32::EPSILON) * (3.0 + 100.0 / root + root / 50.0) * condition } else { 0.0 }
    }

    /// What that `error` can do to a `statistic`, which is about T times a sum of squared correlations.
    fn margin(&self, statistic: f64, error: f64) -> f64 {
        self.observations * error * ((statistic.max(0.0) / self.observations).sqrt() + error)
    }

    /// Writes one draw from the `log_sum` Σ −ln(1 − λᵢ) of each statistic, and tells whether it is sure.
    pub(crate) fn write(&self, log_sum: impl Fn(usize) -> f64, error: f64, draw: &mut [f64]) -> bool {
        let statistic = |i: usize| self.observations * log_sum(i);
        if self.has_bounds() {
            return self.write_side(|i, bounds| is_below(statistic(i), bounds), error, draw);
        }
        draw.iter_mut().enumerate().for_each(|(i, value)| *value = statistic(i));
        let Wanted::Within(tolerances) = &self.wanted else { return true };
        draw.iter()
            .zip(tolerances)
            .all(|(&value, &tolerance)| value.is_finite() && self.margin(value, error) <= tolerance)
    }

    /// The same without any eigenvalue.
    pub(crate) fn count(&self, error: f64, inertia: &mut Inertia, draw: &mut [f64]) -> bool {
        let side = |i: usize, [low, high]: [f64; 2]| {
            if self.sums[i].len() > 1 {
                return is_below(self.observations * inertia.log_sum()?, [low, high]);
            }
            let mut reaches = |bound: f64| {
                Some(inertia.count_above(-(-bound.max(1e-9) / self.observations).exp_m1())? > self.sums[i].start)
            };
            if reaches(low)? { (low == high || reaches(high)?).then_some(false) } else { Some(true) }
        };
        self.write_side(side, error, draw)
    }

    /// `is_below` tells on which side of an interval round its bound a statistic lies, if on either. One that has
    /// no answer counts as reaching its bound.
    fn write_side(
        &self,
        mut is_below: impl FnMut(usize, [f64; 2]) -> Option<bool>,
        error: f64,
        draw: &mut [f64],
    ) -> bool {
        let Wanted::Side(bounds) = &self.wanted else { unreachable!("only bounds have sides") };
        let mut is_sure = true;
        draw[0] = f64::INFINITY;
        for (i, &bound) in bounds.iter().enumerate() {
            let margin = self.margin(bound, error);
            match margin.is_finite().then(|| is_below(i, [bound - margin, bound + margin])).flatten() {
                Some(true) => {}
                Some(false) => return true,
                None => is_sure = false,
            }
        }
        if is_sure {
            draw[0] = f64::NEG_INFINITY;
        }
        is_sure
    }
}

fn is_below(statistic: f64, [low, high]: [f64; 2]) -> Option<bool> {
    (statistic < low || statistic >= high).then_some(statistic < low)
}

impl Sampler for LikelihoodRatios {
    fn width(&self) -> usize {
        if self.has_bounds() { 1 } else { self.sums.len() }
    }

    fn batch(&self) -> usize {
        self.grams.batch()
    }

    fn worker(&self) -> Worker<'_> {
        if self.grams.is_narrow { narrow_worker(self) } else { wide_worker(self) }
    }
}

#[cfg(test)]
mod tests;
