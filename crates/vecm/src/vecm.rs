use crate::draws::Uncertainty;
use crate::form::Form;
use crate::price_discovery::EXHAUSTIVE_SERIES;
use crate::restricted::Restricted;
use crate::{
    Estimate, Forecast, LongRun, MatrixInterval, OutOfSample, Outlook, Projections, RestrictionTest, SeriesTests,
    Structural, written,
};
use coint_bootstrap::Specified;
use coint_core::{Array, Code, Opt, OptionalArray, Result, Sample, Test, Warning, ensure};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::Run;
use coint_var_model::{LagChoice, Model};
use serde::Serialize;
use std::sync::{Arc, OnceLock};

/// The test that chose a model's rank.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RankEvidence {
    /// Its verdict in words.
    pub finding: String,
    /// The tests of rank 0, 1, … up to the first that was not rejected.
    pub tests: Vec<Test>,
}

/// A vector error-correction model, fitted by Gaussian maximum likelihood (Johansen 1995, chapter 6):
///
/// ΔX_t = αβ'(X_{t−1}, restricted terms) + Γ₁ΔX_{t−1} + … + Γ_{k−1}ΔX_{t−k+1} + unrestricted terms + ε_t.
///
/// It holds the estimates alone. Printing, plotting or serialising it computes its [`report`](Vecm::report).
///
/// ```
/// use coint_bootstrap::Specified;
/// use coint_var_model::{Simulation, Spec};
/// let panel = Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let specified = Specified::new(&panel, &Spec::default(), None)?;
/// let model = coint_vecm::Vecm::new(&specified, 1, &[], false, Default::default(), &Default::default())?;
/// let interval = model.report()?.beta_interval.unwrap();
/// assert!((interval.lower[(1, 0)]..interval.upper[(1, 0)]).contains(&-1.0));
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
#[serde(remote = "Self")]
#[schemars(rename = "VecmEstimates")]
pub struct Vecm {
    /// The number of relations.
    pub rank: usize,
    /// The test that chose it, unless it was given.
    pub rank_test: Option<RankEvidence>,
    /// The VAR order in levels.
    pub lags: usize,
    /// How that order was chosen.
    pub lag_choice: LagChoice,
    /// The names of the rows of β: the series, then the restricted terms.
    pub beta_names: Vec<String>,
    /// The relations, one in each column. Without restrictions the first r rows are the identity.
    #[serde(with = "Array")]
    pub beta: Mat<f64>,
    /// The relations as equations.
    pub relations: Vec<String>,
    /// How each series adjusts to each relation.
    #[serde(with = "Array")]
    pub alpha: Mat<f64>,
    /// Γ₁ … Γ_{k−1}, by equation and series.
    #[serde(with = "Array")]
    pub gamma: Vec<Mat<f64>>,
    /// The names of the unrestricted terms and then the lagged changes.
    pub short_run_names: Vec<String>,
    /// Their coefficients, by equation.
    #[serde(with = "Array")]
    pub short_run: Mat<f64>,
    /// The test of the restrictions.
    pub restriction: Option<RestrictionTest>,
    /// The structural shocks, if restrictions identify them.
    pub structural: Option<Structural>,
    /// How the model fares on rows that were held out of its fit.
    pub holdout: Option<OutOfSample>,
    /// The likelihood, Σ and the VAR in levels.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of the bootstraps.
    pub seed: u64,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) shown: OnceLock<Result<Arc<VecmReport>>>,
}

/// A [`Vecm`] with all that its [`Outlook`] asks for.
///
/// By default an interval is the symmetric bootstrap-t of the sandwich, and a standard error is the one that gives that
/// interval under the normal law. An entry that is fixed has the error 0 and no p-value.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct VecmReport {
    /// The estimates.
    #[serde(flatten, serialize_with = "Vecm::serialize")]
    pub fit: Vecm,
    /// The standard errors of β, if it is identified.
    #[serde(with = "OptionalArray")]
    pub beta_errors: Option<Mat<f64>>,
    /// Its intervals.
    pub beta_interval: Option<MatrixInterval>,
    /// The p-value of 0 for each of its entries.
    pub beta_p_values: Option<Vec<Vec<Option<f64>>>>,
    /// The standard errors of α, if it is identified.
    #[serde(with = "OptionalArray")]
    pub alpha_errors: Option<Mat<f64>>,
    /// Its intervals.
    pub alpha_interval: Option<MatrixInterval>,
    /// The p-value of 0 for each of its entries.
    pub alpha_p_values: Option<Vec<Vec<Option<f64>>>>,
    /// The standard errors of the short-run coefficients.
    #[serde(with = "Array")]
    pub short_run_errors: Mat<f64>,
    /// Their intervals.
    pub short_run_interval: MatrixInterval,
    /// The p-value of 0 for each of them.
    pub short_run_p_values: Vec<Vec<Option<f64>>>,
    /// Tests of exclusion, stationarity and weak exogeneity, for up to 60 series.
    pub series_tests: Vec<SeriesTests>,
    /// Common trends, half-lives and price discovery.
    #[serde(flatten)]
    pub long_run: LongRun,
    /// Roots, responses, forecasts and the tests of the residuals.
    #[serde(flatten)]
    pub projections: Projections,
}

impl std::ops::Deref for VecmReport {
    type Target = Vecm;
    fn deref(&self) -> &Vecm {
        &self.fit
    }
}

impl Vecm {
    /// Fits the `specified` model under `rank` and the `restrictions`, such as `beta[1,x] + beta[1,y] = 0`,
    /// `beta[1] = (1, -1, 0)`, `alpha[*,x] = 0` or `long_run[x,2] = 0`. If `is_weighted`, each row is weighted by its volatility.
    pub fn new(
        specified: &Specified,
        rank: usize,
        restrictions: &[String],
        is_weighted: bool,
        outlook: Outlook,
        run: &Run,
    ) -> Result<Self> {
        let design = &specified.design;
        ensure(Opt::Rank, rank, 0..=design.series().series())?;
        let (regression, names) = (specified.regress(is_weighted)?, design.in_relations().map(|own| design.name(own)));
        let beta_names: Vec<String> = names.collect();
        let single =
            restrictions.iter().flat_map(|text| text.split([';', '\n'])).map(str::trim).filter(|text| !text.is_empty());
        let (zeros, restrictions): (Vec<_>, Vec<_>) =
            single.map(String::from).partition(|text| crate::structural::is_structural(text));
        let (form, fitted, restriction) = if restrictions.is_empty() {
            (Form::Rank(rank), Form::Rank(rank).fit(&regression)?, None)
        } else {
            let (model, fitted, test) = Restricted::new(&regression, rank, &restrictions, &beta_names, &outlook, run)?;
            (Form::Restricted(model.into()), fitted, Some(test))
        };
        let [beta, alpha, short_run] =
            form.coefficients(design, &fitted).try_into().expect("a VECM shows three matrices");
        let mut estimate = Estimate::new(regression, form, fitted, is_weighted, outlook, run);
        estimate.structural = (!zeros.is_empty()).then(|| Structural::new(&estimate, zeros)).transpose()?;
        Ok(Self {
            rank,
            rank_test: None,
            lags: design.lags(),
            lag_choice: specified.lag_choice.clone(),
            relations: (0..rank).map(|j| written(&beta_names, &beta.column_vec(j), usize::MAX)).collect(),
            beta_names,
            beta,
            alpha,
            gamma: estimate.dynamics().gamma,
            short_run_names: design.short_run().map(|own| design.name(own)).collect(),
            short_run,
            restriction,
            structural: estimate.structural.clone(),
            holdout: None,
            model: design.model(),
            sample: design.panel().sample(),
            seed: run.seed,
            warnings: estimate.warnings(),
            estimate,
            shown: OnceLock::new(),
        })
    }

    /// Forecasts for any number of steps. They take no bootstrap.
    pub fn forecast(&self, steps: usize) -> Forecast {
        self.estimate.forecast(steps)
    }

    /// Common trends, half-lives and price discovery.
    pub fn long_run(&self) -> LongRun {
        LongRun::new(&self.estimate.dynamics(), &self.estimate.sigma, &self.model.series)
    }

    /// Intervals, tests, responses and forecasts.
    pub fn report(&self) -> Result<VecmReport> {
        let (draws, mut fit, long_run) = (Projections::draws(&self.estimate)?, self.clone(), self.long_run());
        let [beta, alpha, Some(short_run)] =
            <[Option<Uncertainty>; 3]>::try_from(draws.uncertainties(&self.estimate)).ok().expect("three matrices")
        else {
            unreachable!("the short run is identified");
        };
        fit.warnings.extend(draws.warnings.clone());
        if beta.is_none() {
            let message = "alpha and beta are not identified, so they have no standard errors; tests, responses and forecasts still hold";
            fit.warnings.push(Warning::new(Code::NotIdentified, message));
        }
        if long_run.price_shares.len() > EXHAUSTIVE_SERIES {
            let message = format!(
                "beyond {EXHAUSTIVE_SERIES} series, the range of an information share is the widest that a search of the orderings found"
            );
            fit.warnings.push(Warning::new(Code::Approximate, message));
        }
        let parts = |own: Option<Uncertainty>| {
            own.map_or((None, None, None), |own| (Some(own.errors), Some(own.interval), Some(own.p_values)))
        };
        let ((beta_errors, beta_interval, beta_p_values), (alpha_errors, alpha_interval, alpha_p_values)) =
            (parts(beta), parts(alpha));
        let projections = Projections::new(&self.estimate, draws, fit.structural.as_mut())?;
        Ok(VecmReport {
            fit,
            beta_errors,
            beta_interval,
            beta_p_values,
            alpha_errors,
            alpha_interval,
            alpha_p_values,
            short_run_errors: short_run.errors,
            short_run_interval: short_run.interval,
            short_run_p_values: short_run.p_values,
            series_tests: SeriesTests::all(&self.estimate)?,
            long_run,
            projections,
        })
    }
}
