use crate::form::Form;
use crate::{Band, Estimate, Forecast, GrangerTests, Outlook, Projections};
use coint_bootstrap::Specified;
use coint_core::{Array, Code, Error, Opt, Panel, Result, Sample, Warning};
use coint_linalg::{Mat, Matrix, concat};
use coint_monte_carlo::Run;
use coint_var_model::{LagChoice, LagSelection, Model, Spec};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// The settings of a VAR in levels, X_t = A₁X_{t−1} + … + A_kX_{t−k} + terms + ε_t, fitted by least squares.
///
/// ```
/// use coint_var_model::{Lags, Simulation};
/// let panel = Simulation { series: 2, rank: 2, ..Default::default() }.run()?;
/// let model = coint_vecm::VarFit::new().lags(Lags::Levels(1)).run(&panel)?;
/// assert!((model.estimate.coefficients[0][(0, 0)] - 0.8).abs() < 0.1);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VarFit {
    /// The model.
    #[serde(flatten)]
    pub spec: Spec,
    /// What to compute from it.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// The highest order that the information criteria compare.
    pub max_lags: Option<usize>,
    /// Weight each row by its volatility, as the rank verdict does.
    pub weighted: bool,
    /// Future paths of some series for the forecasts, each as `NAME = 4, 4.5, 5`.
    pub path: Vec<String>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// A fitted VAR in levels. Printing, plotting or serialising it computes its [`report`](Var::report).
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
#[serde(remote = "Self")]
#[schemars(rename = "VarEstimates")]
pub struct Var {
    /// The VAR order.
    pub lags: usize,
    /// How it was chosen.
    pub lag_choice: LagChoice,
    /// What the information criteria would choose.
    pub lag_selection: LagSelection,
    /// The coefficients, the likelihood and Σ.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The names of the deterministic and exogenous terms.
    pub terms: Vec<String>,
    /// Their coefficients, by equation.
    #[serde(with = "Array")]
    pub term_coefficients: Mat<f64>,
    /// The model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of the bootstrap.
    pub seed: u64,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) shown: OnceLock<Result<Arc<VarReport>>>,
}

/// A [`Var`] with all that its [`Outlook`] asks for.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct VarReport {
    /// The estimates.
    #[serde(flatten, serialize_with = "Var::serialize")]
    pub fit: Var,
    /// The standard errors of the coefficients. The textbook ones have T less the regressors as divisor.
    #[serde(with = "Array")]
    pub coefficient_errors: Vec<Mat<f64>>,
    /// Their intervals.
    pub coefficients_interval: Band,
    /// The p-value of 0 for each of them.
    pub coefficient_p_values: Vec<Vec<Vec<Option<f64>>>>,
    /// Whether every root is inside the unit circle.
    pub is_stable: bool,
    /// Granger causality between every two series.
    pub granger: GrangerTests,
    /// Roots, responses, forecasts and the tests of the residuals.
    #[serde(flatten)]
    pub projections: Projections,
}

impl std::ops::Deref for VarReport {
    type Target = Var;
    fn deref(&self) -> &Var {
        &self.fit
    }
}

impl VarFit {
    coint_var_model::spec_setters!();

    /// Fits the panel.
    pub fn run(&self, panel: &Panel) -> Result<Var> {
        let specified = Specified::new(&panel.with_paths(&self.path, &self.spec.exog)?, &self.spec, self.max_lags)?;
        let (design, regression) = (&specified.design, specified.regress(self.weighted)?);
        let fitted = Form::Levels.fit(&regression)?;
        let (beta, short_run) = design.uncentred(&fitted.fit);
        let restricted = fitted.fit.alpha.times_t(beta.get(design.series().series().., ..));
        let estimate = Estimate::new(regression, Form::Levels, fitted, self.weighted, self.outlook, &self.run);
        Ok(Var {
            lags: design.lags(),
            lag_choice: specified.lag_choice.clone(),
            lag_selection: LagSelection::up_to(estimate.design(), self.max_lags)?,
            terms: design.fixed().map(|own| design.name(own)).collect(),
            term_coefficients: concat![[short_run.subcols(0, design.unrestricted().len()), restricted]],
            model: design.model(),
            sample: panel.sample(),
            seed: self.run.seed,
            warnings: estimate.warnings(),
            estimate,
            shown: OnceLock::new(),
        })
    }
}

impl Var {
    /// Forecasts for any number of steps. They take no bootstrap.
    pub fn forecast(&self, steps: usize) -> Forecast {
        self.estimate.forecast(steps)
    }

    /// Intervals, tests, responses and forecasts.
    pub fn report(&self) -> Result<VarReport> {
        let (estimate, mut fit, draws) = (&self.estimate, self.clone(), Projections::draws(&self.estimate)?);
        let by_lag: Vec<_> = draws.uncertainties(estimate).into_iter().collect::<Option<_>>().ok_or_else(|| {
            Error::input(
                "the lags of the series are collinear",
                format!("leave one out with {}, or lower {}", Opt::Columns, Opt::Lags),
            )
        })?;
        let granger = GrangerTests::new(estimate.design(), estimate.outlook.inference, &estimate.run)?;
        fit.warnings.extend(draws.warnings.clone());
        if !granger.has_room() {
            let message =
                "Granger causality is left out, since the sample has no room for the further lag that its test needs";
            fit.warnings.push(Warning::new(Code::Asymptotic, message));
        }
        let (lower, upper) = by_lag.iter().map(|own| (own.interval.lower.clone(), own.interval.upper.clone())).unzip();
        let (coefficient_errors, coefficient_p_values) =
            by_lag.into_iter().map(|own| (own.errors, own.p_values)).unzip();
        let projections = Projections::new(estimate, draws, None)?;
        Ok(VarReport {
            fit,
            coefficient_errors,
            coefficients_interval: Band { lower, upper },
            coefficient_p_values,
            is_stable: projections.roots.iter().all(|root| root.0.hypot(root.1) < 1.0),
            granger,
            projections,
        })
    }
}
