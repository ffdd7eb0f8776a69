//! What each market contributes to the one price that they share.

use coint_linalg::{Mat, Matrix, inverse};
use serde::Serialize;

/// Every set of predecessors is tried for up to so many series: 2¹⁸ sets take a twentieth of a second.
pub(crate) const EXHAUSTIVE_SERIES: usize = 18;
/// Beyond that, the greedy searches of all series together take about so many operations.
const SEARCH_WORK: usize = 1_000_000_000;

/// One series' part in the common trend w'ε, with w = α⊥.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct PriceShare {
    /// The series.
    pub series: String,
    /// Its weight wⱼ/Σw (Gonzalo and Granger 1995); `None` if the weights sum to zero.
    pub component_share: Option<f64>,
    /// The least and the greatest of its shares in that trend's variance, over all orderings (Hasbrouck 1995).
    /// After the series S, its share is Cov(w'ε, εⱼ | S)²/(Var(εⱼ | S)·w'Σw).
    pub information_share: [f64; 2],
}

/// The covariance of the shocks and, last, of the trend, given the shocks of some series.
struct Conditional {
    covariance: Mat<f64>,
    is_given: Vec<bool>,
}

impl Conditional {
    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.is_given.len()).filter(|&series| !self.is_given[series])
    }

    fn entry_given(&self, i: usize, j: usize, given: usize) -> f64 {
        self.covariance[(i, j)]
            - self.covariance[(i, given)] * self.covariance[(j, given)] / self.covariance[(given, given)]
    }

    fn given(&self, series: usize) -> Self {
        let (order, mut is_given) = (self.covariance.nrows(), self.is_given.clone());
        is_given[series] = true;
        Self { covariance: Mat::from_fn(order, order, |i, j| self.entry_given(i, j, series)), is_given }
    }

    /// The variance of the trend that `series` explains if it comes next.
    fn explained(&self, series: usize) -> f64 {
        self.covariance[(self.is_given.len(), series)].powi(2) / self.covariance[(series, series)]
    }

    fn widen(&self, ranges: &mut [[f64; 2]]) {
        self.free().for_each(|series| widen(&mut ranges[series], self.explained(series)));
    }

    /// Visits each set that adds series from `first` on.
    fn exhaust(&self, first: usize, ranges: &mut [[f64; 2]]) {
        self.widen(ranges);
        (first..ranges.len()).for_each(|series| self.given(series).exhaust(series + 1, ranges));
    }

    /// Adds, up to `steps` times, the predecessor that moves the share of `series` furthest towards the `sign`.
    fn search(&self, series: usize, sign: f64, steps: usize, ranges: &mut [[f64; 2]]) {
        self.widen(ranges);
        let share = |&other: &usize| {
            sign * self.entry_given(ranges.len(), series, other).powi(2) / self.entry_given(series, series, other)
        };
        let best = self.free().filter(|&other| other != series).max_by(|a, b| share(a).total_cmp(&share(b)));
        if let Some(best) = best.filter(|_| steps > 0) {
            self.given(best).search(series, sign, steps - 1, ranges);
        }
    }
}

fn widen(range: &mut [f64; 2], value: f64) {
    *range = [range[0].min(value), range[1].max(value)];
}

impl PriceShare {
    pub(crate) fn all(weights: &Mat<f64>, sigma: &Mat<f64>, names: &[String]) -> Vec<Self> {
        let count = names.len();
        let loadings = coint_linalg::concat![[Mat::<f64>::identity(count, count), weights]];
        let whole = Conditional { covariance: loadings.t_times(sigma).times(&loadings), is_given: vec![false; count] };
        let mut ranges = vec![[f64::INFINITY, 0.0]; count];
        if count <= EXHAUSTIVE_SERIES {
            whole.exhaust(0, &mut ranges);
        } else {
            let precision = inverse(sigma.as_ref());
            for series in 0..count {
                precision
                    .iter()
                    .for_each(|own| widen(&mut ranges[series], weights[(series, 0)].powi(2) / own[(series, series)]));
                [-1.0, 1.0]
                    .into_iter()
                    .for_each(|sign| whole.search(series, sign, SEARCH_WORK / (2 * count.pow(3)), &mut ranges));
            }
        }
        let (variance, total) = (whole.covariance[(count, count)], weights.col(0).sum());
        let share = |(j, series): (usize, &String)| Self {
            series: series.clone(),
            component_share: (total.abs() > 1e-12).then(|| weights[(j, 0)] / total),
            information_share: ranges[j].map(|explained| (explained / variance).clamp(0.0, 1.0)),
        };
        names.iter().enumerate().map(share).collect()
    }
}
