//! The strongest relation of one window: its hedge ratios with their band, its half-life and its z-score.
//!
//! All but the band's allowance for changing volatility come from the window's triangular factor, and cost nothing in
//! its rows.

use crate::half_life;
use coint_core::Interval;
use coint_linalg::{Blocks, Factor, Mat, MatRef, Matrix, concat, dot, inverse};
use coint_regress::{Columns, ReducedRank, Sandwich};
use std::ops::Range;

/// The likelihood ratio of a weak relation runs above its χ² law, by a share of about so many times the number of
/// series over the relation's own statistic. That is the form of Johansen's (2000) Bartlett correction; the number is
/// set by simulation.
const WEAKNESS: f64 = 5.0;

/// One window's regression, with its strongest relation.
pub(super) struct Strongest<'a> {
    /// Z₂, Z₀ and Z₁, on rows that include the window's `equations`.
    pub columns: &'a Columns<'a>,
    pub equations: Range<usize>,
    pub observations: usize,
    pub factor: &'a Factor,
    pub blocks: Blocks,
    pub lags: usize,
    /// A weight for each column of Z₁.
    pub beta: &'a [f64],
}

impl Strongest<'_> {
    /// The columns of Z₂ before the lagged changes.
    fn terms(&self) -> usize {
        self.blocks.regressors - self.blocks.left * (self.lags - 1)
    }

    /// The first column and the weights of the spread's lagged level, of its lagged changes, and last of its change.
    fn part(&self, number: usize) -> (usize, &[f64]) {
        match number {
            0 => (self.blocks.right_start(), self.beta),
            lag => (self.terms() + (lag - 1) * self.blocks.left, &self.beta[..self.blocks.left]),
        }
    }

    /// The units of each other series that hedge one unit of the first.
    pub fn ratios(&self) -> Vec<f64> {
        self.beta[1..self.blocks.left].iter().map(|weight| -weight / self.beta[0]).collect()
    }

    /// The half-life of the spread's autoregression, with the model's lags and terms; and its last value in standard
    /// deviations from those terms, which is positive when the first series is dear.
    pub fn half_life_and_z(&self) -> (Option<f64>, f64) {
        let (lower, terms, lags) = (self.factor.lower(), self.terms(), self.lags);
        // The rows of L' stand in for the data, and the first of them are the part that the terms explain.
        let parts = Mat::from_fn(lower.nrows(), lags + 1, |i, number| {
            let (first, weights) = self.part(number);
            weights.iter().zip(first..).map(|(weight, row)| weight * lower[(row, i)]).sum::<f64>()
        });
        let half_life = Factor::of_simulated_gram(parts.get(terms.., ..).gram()).and_then(|own| {
            let coefficients = own.regress(lags, lags..lags + 1);
            half_life::of_correction(coefficients[(0, 0)], &coefficients.col_as_slice(0)[1..])
        });

        let last = |column: usize| {
            let mut value = [0.0];
            self.columns.columns[column].write(self.columns.rows.start + self.equations.end - 1, &mut value);
            value[0]
        };
        let sum =
            |(first, weights): (usize, &[f64])| weights.iter().zip(first..).map(|(w, j)| w * last(j)).sum::<f64>();
        let spread = |i: usize| parts[(i, 0)] + parts[(i, lags)];
        let (mut gap, mut whitened) = (sum(self.part(0)) + sum(self.part(lags)), Vec::with_capacity(terms));
        for i in 0..terms {
            let earlier: f64 = whitened.iter().enumerate().map(|(j, own)| own * lower[(i, j)]).sum();
            whitened.push((last(i) - earlier) / lower[(i, i)]);
            gap -= whitened[i] * spread(i);
        }
        let squares: f64 = (terms..lower.nrows()).map(|i| spread(i).powi(2)).sum();
        (half_life, self.beta[0].signum() * gap / (squares / (self.observations - terms) as f64).sqrt())
    }

    /// The sandwich variance of a hedge ratio over its textbook one: the largest such ratio, and at least 1.
    ///
    /// The score of the free weights is Σ F_t·α'Σ⁻¹e_t, with F the other levels once Z₂ and the spread are taken out
    /// (Boswijk, Cavaliere, Rahbek and Taylor 2016).
    pub fn variance_ratio(&self) -> Option<f64> {
        let reduced = ReducedRank::new(self.factor.clone(), self.blocks);
        let fit = reduced.fit(MatRef::from_column_major_slice(self.beta, self.beta.len(), 1)).ok()?;
        let (root, used) = (fit.sigma_root(self.observations), fit.regressors());
        let loading = root.solve_lower_t(root.solve_lower(&fit.alpha));
        let with_free_levels = |data: MatRef<'_, f64>| {
            let (regressors, residuals) = fit.on_rows(data);
            (concat![[regressors, data.get(.., self.blocks.right_start() + 1..)]], residuals.times(&loading))
        };
        let factor = Factor::of(with_free_levels(self.factor.lower().transpose()).0.as_ref()).ok()?;
        let (regressors, shocks) = with_free_levels(self.columns.matrix(self.equations.clone()).as_ref());
        let deviation = (dot(shocks.col_as_slice(0), shocks.col_as_slice(0)) / self.observations as f64).sqrt();
        let (all, ratios) = (regressors.ncols(), self.blocks.left - 1);
        let (picks, sandwich) =
            (Mat::from_fn(all, ratios, |i, j| f64::from(i == used + j)), Sandwich::new(regressors, &factor));
        let robust = sandwich.errors(&picks, &sandwich.corrected(shocks, all));
        let textbook = Sandwich::textbook_errors(&factor, &picks, &[deviation]);
        Some((0..ratios).map(|j| (robust[(0, j)] / textbook[(0, j)]).powi(2)).fold(1.0, f64::max))
    }

    /// The hedge ratios that a likelihood-ratio test does not reject; `None` if they have no bound.
    ///
    /// `max_eigen` has the statistic of each eigenvalue, and the test's `critical` value is that of a strong relation.
    ///
    /// With A and B as in [`Canonical`](coint_linalg::Canonical), the vectors that are not rejected are the cone
    /// β'Mβ ≥ 0, where M = AA' − s²BB' and s² is the least value that passes. It holds a β with h'β = 0 just if
    /// h'M⁻¹h ≤ 0, and for h = e_j + b·e₁ that is a quadratic in the ratio b.
    pub fn band(&self, max_eigen: &[f64], critical: f64) -> Option<Interval> {
        let (Blocks { regressors, left, right }, start) = (self.blocks, self.blocks.right_start());
        let least = max_eigen[0] - critical * (1.0 + WEAKNESS * left as f64 / max_eigen[0]);
        (least > *max_eigen.get(1)?).then_some(())?;
        let (lower, ratios) = (self.factor.lower(), self.ratios());
        // Measured from the estimate, a narrow band keeps its digits.
        let sides = Mat::from_fn(right, 2 * left, |i, j| match j.checked_sub(left) {
            None => lower[(start + i, regressors + j)],
            Some(j) if i == 0 && j > 0 => ratios[j - 1],
            Some(j) => f64::from(i == j),
        });
        let whitened = lower.get(start.., start..).solve_lower(sides);
        let (a, h) = whitened.split_at_col(left);
        let (mut cone, square) = (a.times_t(a), (least / self.observations as f64).exp_m1());
        (0..right).for_each(|i| cone[(i, i)] -= square);
        let form = h.t_times(inverse(cone.as_ref())?.times(h));
        let end = |sign: f64, j: usize| {
            let reach = (form[(0, j)].powi(2) - form[(0, 0)] * form[(j, j)]).max(0.0).sqrt();
            ratios[j - 1] + (sign * reach - form[(0, j)]) / form[(0, 0)]
        };
        let [lower, upper] = [-1.0, 1.0].map(|sign| (1..left).map(|j| end(sign, j)).collect());
        (form[(0, 0)] > 0.0).then_some(Interval { lower, upper })
    }
}
