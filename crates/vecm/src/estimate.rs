use crate::form::{Fitted, Form};
use crate::{Forecast, Structural};
use coint_core::{Array, Code, Inference, Level, Warning};
use coint_linalg::{Factor, Mat, Matrix};
use coint_monte_carlo::Run;
use coint_var_model::{Design, Dynamics, Regression};
use serde::{Deserialize, Serialize};

/// What to compute from a fitted model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outlook {
    /// The number of steps of the responses and forecasts.
    pub horizon: usize,
    /// Exactly so many bootstrap draws, at any size of the model; 0 takes the sandwich and draws no bands.
    /// By default intervals and bands have 499, and each test as many as its verdict needs.
    pub draws: Option<usize>,
    /// Bands and intervals cover 1 − level.
    pub level: Level,
    /// Whether to test the residuals and the single series.
    pub diagnostics: bool,
    /// Where p-values and intervals come from.
    pub inference: Inference,
}

impl Default for Outlook {
    fn default() -> Self {
        Self { horizon: 12, draws: None, level: Level::default(), diagnostics: true, inference: Inference::default() }
    }
}

impl Outlook {
    /// Whether a bootstrap is to run that would by default take `work` multiplications, where `budget` are allowed.
    pub(crate) fn affords(&self, work: f64, budget: f64) -> bool {
        self.inference == Inference::Bootstrap && self.draws.map_or(work <= budget, |draws| draws > 0)
    }
}

/// What a fitted VAR and a fitted VECM have in common.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Estimate {
    /// T, the rows less k and less any that span a gap.
    pub observations: usize,
    /// The Gaussian log-likelihood, with the variance of each row that its weight implies.
    pub log_likelihood: f64,
    /// The covariance of the residuals, over T.
    #[serde(with = "Array")]
    pub sigma: Mat<f64>,
    /// A₁ … A_k of the VAR in levels, by equation and series.
    #[serde(with = "Array")]
    pub coefficients: Vec<Mat<f64>>,
    /// Whether the rows were weighted by their volatility.
    pub is_weighted: bool,
    /// One less the coverage of bands and intervals.
    pub level: Level,
    /// What identifies the shocks, if the order of the series does not.
    #[serde(skip)]
    pub(crate) structural: Option<Structural>,
    #[serde(skip)]
    pub(crate) regression: Regression,
    #[serde(skip)]
    pub(crate) form: Form,
    #[serde(skip)]
    pub(crate) fitted: Fitted,
    /// The Cholesky factor of `sigma`.
    #[serde(skip)]
    pub(crate) root: Mat<f64>,
    #[serde(skip)]
    roots: std::sync::OnceLock<Vec<(f64, f64)>>,
    #[serde(skip)]
    pub(crate) outlook: Outlook,
    #[serde(skip)]
    pub(crate) run: Run,
}

impl Estimate {
    pub(crate) fn new(
        regression: Regression,
        form: Form,
        fitted: Fitted,
        is_weighted: bool,
        outlook: Outlook,
        run: &Run,
    ) -> Self {
        let (design, observations) = (regression.design(), regression.design().observations());
        let (count, size, mut root) =
            (design.series().series() as f64, observations as f64, fitted.fit.sigma_root(observations));
        let jacobian: f64 =
            design.weights().map_or(0.0, |weights| design.observed().map(|t| count * weights[t].ln()).sum());
        let log_likelihood =
            jacobian - size / 2.0 * (count * (1.0 + std::f64::consts::TAU.ln()) + root.ln_det_of_square());
        if is_weighted {
            let plain = design.unweighted();
            let factor = Factor::of(fitted.fit.residuals(&plain.columns(plain.variables())).as_ref());
            root = factor.map_or(root, |factor| factor.lower().scaled(size.sqrt().recip()));
        }
        Self {
            observations,
            log_likelihood,
            sigma: root.times_t(&root),
            coefficients: design.dynamics(&fitted.fit).in_levels(),
            is_weighted,
            level: outlook.level,
            structural: None,
            regression,
            form,
            fitted,
            root,
            roots: Default::default(),
            outlook,
            run: run.clone(),
        }
    }

    /// The regression that was fitted.
    pub fn regression(&self) -> &Regression {
        &self.regression
    }

    pub(crate) fn design(&self) -> &Design {
        self.regression.design()
    }

    pub(crate) fn dynamics(&self) -> Dynamics {
        self.design().dynamics(&self.fitted.fit)
    }

    /// The effect of each shock on impact.
    pub(crate) fn impact(&self) -> &Mat<f64> {
        self.structural.as_ref().map_or(&self.root, |own| &own.impact)
    }

    /// What tells the shocks apart, in a word.
    pub(crate) fn identification(&self) -> &'static str {
        if self.structural.is_some() { "structural" } else { "Cholesky" }
    }

    /// The residuals without weights, a row for each observation.
    pub fn residuals(&self) -> Mat<f64> {
        let design = self.design();
        observed_rows(design, self.fitted.fit.residuals(&design.columns(design.variables()).weighted(None)))
    }

    /// The roots of the companion matrix as (real, imaginary), largest first, but for the K − r unit roots.
    pub fn roots(&self) -> Vec<(f64, f64)> {
        self.roots.get_or_init(|| self.dynamics().roots()).clone()
    }

    /// Forecasts for any number of steps. They take no bootstrap.
    pub fn forecast(&self, steps: usize) -> Forecast {
        Forecast::new(self, steps)
    }

    /// The notes of the data, and what the estimates add to them.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.design().notes();
        let bound = 1.0 + 1.0 / self.observations as f64;
        // The roots of a VAR in levels lie so near the bound that powers would settle it no sooner than they do.
        let largest = match self.form {
            Form::Levels => self.roots().first().map(|root| root.0.hypot(root.1)).filter(|&own| own > bound),
            _ => self.dynamics().root_above(bound),
        };
        if let Some(largest) = largest {
            let message = format!(
                "the model has an explosive root of modulus {largest:.3}, so its responses and forecasts diverge"
            );
            warnings.push(Warning::new(Code::Explosive, message));
        }
        warnings.extend(crate::conditional::notes(self.design(), self.outlook.horizon));
        warnings
    }
}

/// Of a row for each equation, those that are observations.
pub(crate) fn observed_rows(design: &Design, rows: Mat<f64>) -> Mat<f64> {
    if design.observations() == rows.nrows() {
        return rows;
    }
    let kept: Vec<usize> = design.observed().collect();
    Mat::from_fn(kept.len(), rows.ncols(), |i, j| rows[(kept[i], j)])
}
