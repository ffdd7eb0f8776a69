//! Tests of the residuals of one equation.

use crate::equation::{Equation, Rows};
use coint_core::Inference;
use coint_linalg::{Factor, Mat, Matrix, dot};
use coint_monte_carlo::chi_squared_sf;
use coint_vecm::{ChiSquared, arch_test, jarque_bera};
use serde::Serialize;

/// A year of quarters.
pub(crate) const LM_LAGS: usize = 4;

/// Tests of the residuals. A test is `None` if the sample is too short for it.
///
/// By default the first two allow for changing volatility. Its absence is part of the hypothesis of the others.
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
    pub(crate) fn new(equation: &Equation<'_>, rows: &Rows, inference: Inference) -> Self {
        let (residuals, count) = (rows.residuals.col_as_slice(0), rows.residuals.nrows());
        let mut changes = vec![0.0; count];
        equation.fit.columns.write(equation.roles.len(), 0, &mut changes);
        let lagged = Mat::from_fn(count, LM_LAGS, |t, j| t.checked_sub(j + 1).map_or(0.0, |t| residuals[t]));
        let squares = Mat::from_fn(count, 1, |t, _| (changes[t] - residuals[t]).powi(2));
        let [lm, reset] = [lagged, squares].map(|added| {
            let added = equation.design.weights().map_or_else(|| added.clone(), |weights| added.rows_scaled(weights));
            (equation.residual_df() > added.ncols() + 1).then(|| score_test(equation, rows, added, inference))?
        });
        let observed = equation.observed(residuals);
        Self { lm, reset, normality: ChiSquared::new(jarque_bera(&observed), 2), arch: arch_test(&observed) }
    }
}

/// The test that some `added` columns do not belong. With r_t what the regressors leave of them and g = Σ r_t e_t, the
/// textbook statistic is g'(Σ r_t r_t')⁻¹g/σ², and the robust one g'(Σ e_t² r_t r_t')⁻¹g.
fn score_test(equation: &Equation<'_>, rows: &Rows, added: Mat<f64>, inference: Inference) -> Option<ChiSquared> {
    let (regressors, residuals) = (&rows.sandwich.orthonormal, rows.residuals.col_as_slice(0));
    let new = &added - regressors.times(regressors.t_times(&added));
    let score = new.t_times(&rows.residuals);
    let length =
        |columns: &Mat<f64>| Some(Factor::of(columns.as_ref()).ok()?.lower().solve_lower(&score).squared_norm_l2());
    let variance = dot(residuals, residuals) / equation.design.observations() as f64;
    let textbook = ChiSquared::new(length(&new)? / variance, new.ncols());
    if inference == Inference::Asymptotic {
        return Some(textbook);
    }
    let robust = chi_squared_sf(length(&new.rows_scaled(residuals))?, new.ncols() as f64);
    Some(ChiSquared { test: textbook.test.by_sandwich(robust), ..textbook })
}
