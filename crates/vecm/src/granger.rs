use crate::form::{Rows, level_picks};
use coint_core::{Error, Inference, Result, Test};
use coint_linalg::{Factor, Mat, Matrix, concat, dot};
use coint_monte_carlo::{Run, chi_squared_sf, f_sf};
use coint_regress::Sandwich;
use coint_var_model::Design;
use serde::Serialize;

/// The test that one series does not help to predict another.
///
/// By default it is that of Toda and Yamamoto (1995), which holds with unit roots: the VAR gets one lag more, and that
/// lag stays out of the test. The statistic is their Wald ratio. The p-value is of the robust score form
/// (U'u)'(Σ u_t²·U_tU_t')⁻¹(U'u), where U holds the tested lags with all else taken out, and u the residuals without
/// those lags (Wooldridge 1990). Asymptotic inference gives the classic F test of all k lags.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Granger {
    /// The series whose lags are tested.
    pub cause: String,
    /// The series whose equation they are in.
    pub effect: String,
    /// The statistic and its p-value.
    #[serde(flatten)]
    pub test: Test,
}

impl std::ops::Deref for Granger {
    type Target = Test;
    fn deref(&self) -> &Test {
        &self.test
    }
}

impl Granger {
    /// The tests of every ordered pair; `None` if the sample has no room for the further lag.
    pub(crate) fn all(design: &Design, inference: Inference, run: &Run) -> Result<Option<Vec<Self>>> {
        let (lags, names, is_robust) = (design.lags(), design.series().names(), inference == Inference::Bootstrap);
        let regression = match design.with_lags(lags + usize::from(is_robust)).and_then(|design| design.regress()) {
            Err(Error::TooFewRows { .. } | Error::Dependent { .. } | Error::Input { .. }) => return Ok(None),
            other => other?,
        };
        let (design, fit) = (regression.design(), regression.unrestricted()?);
        let (picks, used, count) = (level_picks(design), fit.regressors(), names.len());
        let (coefficients, lower) = (concat![[fit.short_run, fit.alpha]], fit.factor.lower().get(..used, ..used));
        let spare = (design.observations() - used) as f64;
        let deviations = fit.sigma_root(design.observations() - used).transpose().column_lengths();
        let robust = is_robust.then(|| Rows::new(design, &fit)).map(|rows| {
            let sandwich = Sandwich::new(rows.regressors, &fit.factor);
            (sandwich.leverage(used), sandwich, rows.residuals)
        });
        let of_cause = |cause: usize| {
            let tested = Mat::from_fn(used, lags, |i, lag| picks[(i, lag * count + cause)]);
            let Ok(root) = Factor::of(lower.solve_lower(&tested).as_ref()) else { return Ok(vec![]) };
            // In this basis U is orthonormal, and U'u is the estimate.
            let tested = root.lower().solve_lower(tested.transpose()).transpose().to_owned();
            let scores = tested.t_times(coefficients.transpose());
            let robust = robust.as_ref().map(|(leverage, sandwich, residuals)| {
                let basis = sandwich.influence(&tested);
                let own =
                    basis.row_iter().zip(leverage).map(|(row, all)| Sandwich::inflation(all - row.squared_norm_l2()));
                (own.collect::<Vec<_>>(), basis, residuals)
            });
            let test = |effect: usize| {
                let score = scores.subcols(effect, 1);
                let wald = score.squared_norm_l2() / deviations[effect].powi(2);
                let Some((inflation, basis, residuals)) = &robust else {
                    return Test::new(wald / lags as f64, f_sf(wald / lags as f64, lags as f64, spare));
                };
                let mut restricted = (residuals.subcols(effect, 1) + basis.times(score)).column_vec(0);
                restricted.iter_mut().zip(inflation).for_each(|(residual, by)| *residual *= by);
                let whitened =
                    basis.rows_scaled(&restricted).gram().cholesky().map(|root| root.solve_lower(score).column_vec(0));
                let statistic = whitened.map_or(0.0, |own| dot(&own, &own));
                Test::new(wald, chi_squared_sf(wald, lags as f64)).by_sandwich(chi_squared_sf(statistic, lags as f64))
            };
            let effects = (0..count).filter(|&effect| effect != cause);
            Ok(effects
                .map(|effect| Self { cause: names[cause].clone(), effect: names[effect].clone(), test: test(effect) })
                .collect())
        };
        Ok(Some(run.map("testing Granger causality", count, of_cause)?.concat()))
    }
}
