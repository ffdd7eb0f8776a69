//! Tests of the residuals of one equation.

use crate::draws::{Estimates, against_draws};
use crate::equation::{Equation, Rows};
use coint_core::{Level, PValueSource, Test};
use coint_linalg::{Mat, Matrix, dot};
use coint_monte_carlo::chi_squared_sf;
use coint_vecm::{ChiSquared, arch_test, jarque_bera};
use serde::Serialize;

/// A year of quarters.
pub(crate) const LM_LAGS: usize = 4;

/// Tests of the residuals. A test is `None` if the sample is too short for it.
///
/// By default the p-values of the first two allow for changing volatility. Its absence is part of the hypothesis of the others.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ResidualTests {
    /// No autocorrelation up to lag 4 (Breusch and Godfrey).
    pub lm: Option<ChiSquared>,
    /// The square of the fitted change explains nothing more (Ramsey's RESET).
    pub reset: Option<ChiSquared>,
    /// Normal skewness and kurtosis (Jarque and Bera).
    pub normality: ChiSquared,
    /// No ARCH up to lag 4 (Engle).
    pub arch: Option<ChiSquared>,
}

impl ResidualTests {
    pub(crate) fn new(equation: &Equation<'_>, rows: &Rows, estimates: &Estimates, level: Level) -> Self {
        let (scores, residuals) = (Score::both(equation, rows), rows.residuals.col_as_slice(0));
        let [lm, reset] = [0, 1].map(|which| {
            let score = scores[which].as_ref()?;
            let textbook = ChiSquared::new(score.textbook()?, score.new.ncols());
            let test = match estimates.source {
                PValueSource::Bootstrap => {
                    let drawn = against_draws(textbook.statistic, &estimates.checks, which, level);
                    textbook.test.decided_by(Test { critical_value: None, ..drawn })
                }
                PValueSource::Sandwich => {
                    let robust = score.length(&score.new.rows_scaled(residuals))?;
                    textbook.test.by_sandwich(chi_squared_sf(robust, textbook.df as f64))
                }
                _ => textbook.test,
            };
            Some(ChiSquared { test, ..textbook })
        });
        let observed = equation.observed(residuals);
        Self { lm, reset, normality: ChiSquared::new(jarque_bera(&observed), 2), arch: arch_test(&observed) }
    }

    /// The statistics of `lm` and `reset` in a draw.
    pub(crate) fn statistics(equation: &Equation<'_>, rows: &Rows) -> [Option<f64>; 2] {
        Score::both(equation, rows).map(|score| score?.textbook())
    }
}

/// The test that some columns do not belong. With r_t what the regressors leave of them and g = Σ r_t e_t, the textbook
/// statistic is g'(Σ r_t r_t')⁻¹g/σ², and the robust one g'(Σ e_t² r_t r_t')⁻¹g.
struct Score {
    /// r and g.
    new: Mat<f64>,
    sum: Mat<f64>,
    variance: f64,
}

impl Score {
    /// Those of the lagged residuals, and of the square of the fitted change.
    fn both(equation: &Equation<'_>, rows: &Rows) -> [Option<Self>; 2] {
        let (regressors, residuals) = (&rows.sandwich.orthonormal, rows.residuals.col_as_slice(0));
        let (count, variance) = (residuals.len(), dot(residuals, residuals) / equation.design.observations() as f64);
        let mut changes = vec![0.0; count];
        equation.fit.columns.write(equation.roles.len(), 0, &mut changes);
        let lagged = Mat::from_fn(count, LM_LAGS, |t, j| t.checked_sub(j + 1).map_or(0.0, |t| residuals[t]));
        let squares = Mat::from_fn(count, 1, |t, _| (changes[t] - residuals[t]).powi(2) / variance);
        [lagged, squares].map(|added| {
            (equation.residual_df() > added.ncols() + 1).then_some(())?;
            let added = if let Some(weights) = equation.design.weights() { added.rows_scaled(weights) } else { added };
            let new = &added - regressors.times(regressors.t_times(&added));
            Some(Self { sum: new.t_times(&rows.residuals), new, variance })
        })
    }

    fn length(&self, columns: &Mat<f64>) -> Option<f64> {
        Some(columns.gram().cholesky()?.solve_lower(&self.sum).squared_norm_l2())
    }

    fn textbook(&self) -> Option<f64> {
        Some(self.length(&self.new)? / self.variance)
    }
}
