use crate::form::{Rows, level_picks};
use coint_core::{Inference, Result, Test};
use coint_linalg::{Factor, Mat, Matrix, add_product, concat, dot};
use coint_monte_carlo::{Run, chi_squared_sf, f_sf};
use coint_regress::Sandwich;
use coint_var_model::{Design, Regression};
use serde::Serialize;
use std::sync::OnceLock;

/// The tests of more series than these are too many for a summary.
pub(crate) const SHOWN_SERIES: usize = 60;
/// The residuals of so many equations stay in the cache.
const EFFECTS_AT_ONCE: usize = 8;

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

/// The tests of every ordered pair of series, which are computed when they are first read.
#[derive(Debug, Clone, schemars::JsonSchema)]
#[schemars(with = "Vec<Granger>")]
pub struct GrangerTests {
    /// With the further lag that the tests need; `None` if the sample has no room for it.
    design: Option<Design>,
    inference: Inference,
    done: OnceLock<Vec<Granger>>,
}

impl GrangerTests {
    /// Those of a few series are computed at once, since their summary shows them.
    pub(crate) fn new(design: &Design, inference: Inference, run: &Run) -> Result<Self> {
        let longer = design.with_lags(design.lags() + usize::from(inference == Inference::Bootstrap)).ok();
        let tests = Self { design: longer, inference, done: OnceLock::new() };
        if design.series().series() <= SHOWN_SERIES {
            let all = tests.computed(run)?;
            return Ok(Self {
                design: tests.design.filter(|_| all.is_some()),
                done: all.unwrap_or_default().into(),
                inference,
            });
        }
        Ok(tests)
    }

    pub(crate) fn has_room(&self) -> bool {
        self.design.is_some()
    }

    fn computed(&self, run: &Run) -> Result<Option<Vec<Granger>>> {
        let regression = self.design.as_ref().and_then(|design| design.regress().ok());
        regression.map(|regression| Granger::all(&regression, self.inference == Inference::Bootstrap, run)).transpose()
    }
}

impl std::ops::Deref for GrangerTests {
    type Target = Vec<Granger>;
    fn deref(&self) -> &Vec<Granger> {
        self.done.get_or_init(|| self.computed(&Run::default()).ok().flatten().unwrap_or_default())
    }
}

impl<'a> IntoIterator for &'a GrangerTests {
    type Item = &'a Granger;
    type IntoIter = std::slice::Iter<'a, Granger>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Serialize for GrangerTests {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

/// Σ_t u_t²·U_tU_t' for every effect, with a row for each entry of its lower triangle, by rows. The residuals without
/// the tested lags are u = e + U·`scores`, times the `inflation` of their row.
fn score_variances(basis: &Mat<f64>, residuals: &Mat<f64>, scores: &Mat<f64>, inflation: &[f64]) -> Mat<f64> {
    let pairs: Vec<(usize, usize)> = (0..basis.ncols()).flat_map(|i| (0..=i).map(move |j| (i, j))).collect();
    let products = Mat::from_fn(basis.nrows(), pairs.len(), |t, own| {
        inflation[t].powi(2) * basis[(t, pairs[own].0)] * basis[(t, pairs[own].1)]
    });
    let (mut variances, mut squares) =
        (Mat::zeros(pairs.len(), scores.ncols()), Mat::zeros(basis.nrows(), EFFECTS_AT_ONCE.min(scores.ncols())));
    for first in (0..scores.ncols()).step_by(EFFECTS_AT_ONCE) {
        let width = EFFECTS_AT_ONCE.min(scores.ncols() - first);
        squares.subcols_mut(0, width).copy_from(residuals.subcols(first, width));
        add_product(squares.subcols_mut(0, width), basis.as_ref(), scores.subcols(first, width), 1.0);
        (0..width).for_each(|j| squares.col_as_slice_mut(j).iter_mut().for_each(|own| *own *= *own));
        add_product(variances.subcols_mut(first, width), products.transpose(), squares.subcols(0, width), 1.0);
    }
    variances
}

impl Granger {
    fn all(regression: &Regression, is_robust: bool, run: &Run) -> Result<Vec<Self>> {
        let (lags, names) = (regression.design().lags() - usize::from(is_robust), regression.design().series().names());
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
                score_variances(&basis, residuals, &scores, &own.collect::<Vec<_>>())
            });
            let test = |effect: usize| {
                let score = scores.subcols(effect, 1);
                let wald = score.squared_norm_l2() / deviations[effect].powi(2);
                let Some(variances) = &robust else {
                    return Test::new(wald / lags as f64, f_sf(wald / lags as f64, lags as f64, spare));
                };
                let variance =
                    Mat::from_fn(lags, lags, |i, j| variances[(i.max(j) * (i.max(j) + 1) / 2 + i.min(j), effect)]);
                let whitened = variance.cholesky().map(|root| root.solve_lower(score).column_vec(0));
                let statistic = whitened.map_or(0.0, |own| dot(&own, &own));
                Test::new(wald, chi_squared_sf(wald, lags as f64)).by_sandwich(chi_squared_sf(statistic, lags as f64))
            };
            let effects = (0..count).filter(|&effect| effect != cause);
            Ok(effects
                .map(|effect| Self { cause: names[cause].clone(), effect: names[effect].clone(), test: test(effect) })
                .collect())
        };
        Ok(run.map("testing Granger causality", count, of_cause)?.into_iter().flatten().collect())
    }
}
