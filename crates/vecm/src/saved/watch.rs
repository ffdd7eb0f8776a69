//! The alarm: a sequential test of whether a spread still returns to its mean.
//!
//! In the fitted sample a spread's z-score follows Δz_t = −a·z_{t−1} + Σ φᵢ·Δz_{t−i} + e_t. If the relation breaks, a
//! becomes 0, and e_t gains the mean m_t = a·z_{t−1}. Whatever the volatility, an intact e_t is as likely positive as
//! negative, so a bet that multiplies its stake by 1 + tanh(m_t·e_t/v_t) is fair (de la Peña 1999). With v_t the recent
//! variance, that factor is the likelihood ratio of the sign of e_t. A unit of stake is spread over all dates at which
//! the break may come. By Ville's (1939) inequality, the chance that its value ever reaches 1/α is at most α.

use crate::series::Scale;
use coint_bootstrap::Specified;
use coint_core::{Gaps, Panel};
use coint_linalg::{Factor, Mat, Matrix, mean};
use coint_regress::Sandwich;
use coint_var_model::{Design, Spec, Trend, Variable};
use serde::{Deserialize, Serialize};

/// No bet is placed on the part of a gap that lies within so many standard errors of the estimated equilibrium.
/// In a watch without end any larger error shows, so this alone must keep false alarms rare.
const DOUBT: f64 = 2.5;
/// The weight of the latest square in the recent variance.
const REACTION: f64 = 0.1;
/// In a sample of T rows, least squares overstates a by about (4 + 3·estimated weights)/T.
const BIAS: [f64; 2] = [4.0, 3.0];
/// Half of the stake goes to breaks within half the sample's length, or within a year of trading days.
const LONGEST_MEDIAN_WAIT: f64 = 250.0;

/// How well a model knows its equilibrium on a date. That is a regression of the spread on the terms and on the levels
/// whose weights were estimated, and its error grows as they leave the range that they had in the sample.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Equilibrium {
    /// The rows of β that were estimated. The one past its last row stands for a trend outside the relations.
    free: Vec<usize>,
    means: Vec<f64>,
    /// The lower triangular factor of their cross-products about those means.
    #[serde(with = "coint_core::Array")]
    factor: Mat<f64>,
}

impl Equilibrium {
    fn regressors(design: &Design, free: &[usize], means: &[f64]) -> Mat<f64> {
        let levels = design.dated_relations().to_matrix();
        let value = |t: usize, j: usize| {
            if j < levels.ncols() { levels[(t, j)] } else { (t as isize + design.origin()) as f64 }
        };
        Mat::from_fn(levels.nrows(), free.len(), |t, i| value(t, free[i]) - means.get(i).unwrap_or(&0.0))
    }

    /// `known` are the rows of β that were not estimated.
    pub fn new(design: &Design, known: &[usize]) -> Self {
        let is_free = |(j, own): &(usize, Variable)| !known.contains(j) && Some(*own) != design.constant();
        let mut free: Vec<usize> = design.in_relations().enumerate().filter(is_free).map(|own| own.0).collect();
        free.extend((design.trend() == Trend::Trend).then_some(design.blocks().right));
        let raw = Self::regressors(design, &free, &[]);
        let centre = |j: usize| if design.trend() == Trend::None { 0.0 } else { mean(raw.col_as_slice(j)) };
        let means: Vec<f64> = (0..free.len()).map(centre).collect();
        match Factor::of(Self::regressors(design, &free, &means).as_ref()) {
            Ok(factor) => Self { factor: factor.lower().to_owned(), free, means },
            Err(_) => Self { free: vec![], means: vec![], factor: Mat::new() },
        }
    }

    pub fn is_valid(&self, relation_rows: usize) -> bool {
        let count = self.free.len();
        self.free.iter().all(|&row| row <= relation_rows)
            && self.means.len() == count
            && self.factor.shape() == (count, count)
            && (0..count).all(|i| self.factor[(i, i)] != 0.0)
    }

    /// The leverage of each row of `design` in a sample of so many `rows`.
    pub fn leverages(&self, design: &Design, rows: usize) -> Vec<f64> {
        let standard = self.factor.solve_lower(Self::regressors(design, &self.free, &self.means).transpose());
        standard.col_iter().map(|own| own.squared_norm_l2() + 1.0 / rows as f64).collect()
    }
}

/// What the watch knows of one spread, in units of its z-score.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Watch {
    /// The a of the null hypothesis: the estimate less its bias and one standard error, so that a spread which merely
    /// looked quicker than it is sets off no alarm. It is 0 for a spread that did not revert in its own sample.
    pub pull: f64,
    /// φ₁, φ₂, ….
    pub momentum: Vec<f64>,
    /// The long-run standard deviation, which the error of the equilibrium is in proportion to.
    long_run_deviation: f64,
    /// The recent variance at the end of the sample.
    variance: f64,
}

/// The `scores` of a spread on the dates of `panel`.
pub(crate) fn as_panel(panel: &Panel, scores: &[f64]) -> Panel {
    Panel::derived(
        panel.stamps(),
        vec!["spread".into()],
        coint_linalg::MatRef::from_column_major_slice(scores, scores.len(), 1),
    )
}

impl Watch {
    pub fn new(design: &Design, spread: &[f64], scale: Scale, equilibrium: &Equilibrium) -> Self {
        let fitted = || {
            let specified =
                Specified::new(&as_panel(design.series(), &scale.scores(spread, 0)), &Spec::default(), None).ok()?;
            let regression = specified.regress(true).ok()?;
            let (own, fit) = (regression.design(), regression.unrestricted().ok()?);
            let last = Mat::from_fn(fit.regressors(), 1, |i, _| f64::from(i + 1 == fit.regressors()));
            let error =
                Sandwich::textbook_errors(&fit.factor, &last, &[fit.sigma_root(own.observations())[(0, 0)].abs()])
                    [(0, 0)];
            let residuals = fit.residuals(&own.columns(own.variables()).weighted(None));
            let squares: Vec<f64> = own.observed().map(|t| residuals[(t, 0)].powi(2)).collect();
            let speed = Some(-fit.alpha[(0, 0)]).filter(|&speed| speed > 0.0)?;
            let bias = (BIAS[0] + BIAS[1] * equilibrium.free.len() as f64) / squares.len() as f64;
            Some(Self {
                pull: (speed - bias - error).max(speed / 8.0),
                momentum: own.dynamics(&fit).gamma.iter().map(|gamma| gamma[(0, 0)]).collect(),
                long_run_deviation: mean(&squares).sqrt() / (speed - bias).max(speed / 4.0),
                variance: squares
                    .iter()
                    .fold(mean(&squares), |variance, square| variance + REACTION * (square - variance)),
            })
        };
        fitted().unwrap_or(Self { pull: 0.0, momentum: vec![], long_run_deviation: 0.0, variance: 1.0 })
    }

    /// The value of the stake on each row of `scores` from `first` on, for a model that was fitted to so many `rows`.
    /// No value depends on a later row.
    pub fn evidence(&self, scores: &[f64], leverages: &[f64], gaps: &Gaps, first: usize, rows: usize) -> Vec<f64> {
        let (wait, lags) = ((rows as f64 / 2.0).min(LONGEST_MEDIAN_WAIT), self.momentum.len());
        let open = gaps.weights(0..scores.len(), 0..lags as isize + 1);
        let (mut variance, mut placed, mut unplaced, mut bets) = (self.variance, 0.0, 1.0, 0.0);
        let value = |t: usize| {
            if t > lags && open.as_ref().is_none_or(|open| open[t] > 0.0) {
                let change = |lag: usize| scores[t - lag] - scores[t - lag - 1];
                let unpulled =
                    change(0) - self.momentum.iter().zip(1..).map(|(weight, lag)| weight * change(lag)).sum::<f64>();
                let doubt = DOUBT * self.long_run_deviation * leverages[t - 1].sqrt();
                let pull = self.pull * (scores[t - 1].abs() - doubt).max(0.0).copysign(scores[t - 1]);
                bets += 1.0;
                let later = wait / (wait + bets);
                let gain = (pull * (unpulled + pull) / variance.max(1e-300)).tanh();
                placed = ((placed + unplaced - later) * (1.0 + if gain.is_nan() { 0.0 } else { gain })).min(1e300);
                (unplaced, variance) = (later, variance + REACTION * (unpulled * unpulled - variance));
            }
            placed + unplaced
        };
        (first..scores.len()).map(value).collect()
    }
}
