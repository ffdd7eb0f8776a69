use crate::{Diagnostics, Dynamics, Fit, Forecast, Refit, Regression, ResponseBands};
use coint_core::{Array, Code, Level, Opt, Result, Warning, ensure};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::Run;
use serde::{Deserialize, Serialize};

/// The responses of all horizons together have at most this many entries.
const MOST_RESPONSES: usize = 20_000_000;

/// What to compute from a fitted model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outlook {
    /// The number of steps of the responses and forecasts.
    pub horizon: usize,
    /// The number of bootstrap draws \[default: 499 for bands\]; 0 skips every bootstrap.
    pub draws: Option<usize>,
    /// Bands and intervals cover 1 − level.
    pub level: Level,
    /// Whether to test the residuals and the single series.
    pub diagnostics: bool,
}

impl Default for Outlook {
    fn default() -> Self {
        Self { horizon: 12, draws: None, level: Level::default(), diagnostics: true }
    }
}

/// What a VAR and a VECM have in common.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Estimate {
    /// T = rows − k.
    pub observations: usize,
    /// The Gaussian log-likelihood.
    pub log_likelihood: f64,
    /// The covariance of the residuals, over T.
    #[serde(with = "Array")]
    pub sigma: Mat<f64>,
    /// A₁ … A_k of the VAR in levels, by equation and series.
    #[serde(with = "Array")]
    pub coefficients: Vec<Mat<f64>>,
    /// The roots of the companion matrix as (real, imaginary), but for the K − r unit roots.
    pub roots: Vec<(f64, f64)>,
    /// The response of each level to a one-deviation Cholesky shock, by horizon from 0, response and shock.
    #[serde(with = "Array")]
    pub impulse_response: Vec<Mat<f64>>,
    /// The responses of Pesaran and Shin (1998), which do not depend on the order of the series.
    #[serde(with = "Array")]
    pub generalised_response: Vec<Mat<f64>>,
    /// Bootstrap bands of both.
    pub bands: Option<ResponseBands>,
    /// The share of each Cholesky shock in the forecast variance, by horizon from 1, series and shock.
    #[serde(with = "Array")]
    pub variance_decomposition: Vec<Mat<f64>>,
    /// The forecasts.
    pub forecast: Forecast,
    /// Tests of the residuals.
    pub diagnostics: Option<Diagnostics>,
    /// One less the coverage of bands and intervals.
    pub level: Level,
    #[serde(skip)]
    pub(crate) regression: Regression,
    #[serde(skip)]
    pub(crate) fit: Fit,
}

/// The K × K matrix of each step, from all of them one below another.
pub(crate) fn by_step(stacked: &Mat<f64>) -> Vec<Mat<f64>> {
    let count = stacked.ncols();
    (0..stacked.nrows()).step_by(count).map(|first| stacked.subrows(first, count).to_owned()).collect()
}

/// The Cholesky and the generalised responses of a fit, with their steps one below another.
pub(crate) fn responses(dynamics: &Dynamics, fit: &Fit, observations: usize, horizon: usize) -> [Mat<f64>; 2] {
    let root = fit.sigma_root(observations);
    let orthogonal = dynamics.responses(&root, horizon);
    let deviations = root.transpose().column_lengths();
    let turn = Mat::from_fn(root.nrows(), root.nrows(), |i, j| root[(j, i)] / deviations[j]);
    let generalised = orthogonal.times(turn);
    [orthogonal, generalised]
}

impl Estimate {
    /// Works out the `outlook` of a fit. `refit` estimates the same model on a bootstrap sample.
    pub fn new(regression: &Regression, fit: Fit, refit: &Refit<'_>, outlook: Outlook, run: &Run) -> Result<Self> {
        let (design, Outlook { horizon, draws, level, diagnostics }) = (regression.design(), outlook);
        let (count, observations, dynamics) = (design.series().series(), design.observations(), fit.dynamics(design));
        ensure(Opt::Horizon, horizon, 0..=(MOST_RESPONSES / (count * count)).clamp(1, 10_000))?;
        let [impulse_response, generalised_response] =
            responses(&dynamics, &fit, observations, horizon).each_ref().map(by_step);
        if !impulse_response.iter().all(|response| response.norm_max() < 1e100) {
            return Err(coint_core::Error::usage(
                format!("the fitted model explodes before horizon {horizon}"),
                format!("use a shorter {}", Opt::Horizon),
            ));
        }
        let mut variances = Mat::<f64>::zeros(count, count);
        let shares = |response: &Mat<f64>| {
            variances += Mat::from_fn(count, count, |i, j| response[(i, j)].powi(2));
            let totals: Vec<f64> = variances.row_iter().map(|row| row.sum()).collect();
            Mat::from_fn(count, count, |i, j| variances[(i, j)] / totals[i])
        };
        let (root, size) = (fit.sigma_root(observations), observations as f64);
        Ok(Self {
            observations,
            log_likelihood: -size / 2.0 * (count as f64 * (1.0 + std::f64::consts::TAU.ln()) + root.ln_det_of_square()),
            sigma: root.times_t(&root),
            coefficients: dynamics.in_levels(),
            roots: dynamics.roots(),
            variance_decomposition: impulse_response[..horizon].iter().map(shares).collect(),
            bands: (draws != Some(0)).then(|| ResponseBands::new(regression, &fit, refit, outlook, run)).transpose()?,
            forecast: Forecast::new(design, &fit, horizon, level),
            diagnostics: diagnostics.then(|| Diagnostics::new(regression, &fit)),
            impulse_response,
            generalised_response,
            level,
            regression: regression.clone(),
            fit,
        })
    }

    /// The regression behind the estimates.
    pub fn regression(&self) -> &Regression {
        &self.regression
    }

    /// Forecasts for any number of steps.
    pub fn forecast(&self, steps: usize) -> Forecast {
        Forecast::new(self.regression.design(), &self.fit, steps, self.level)
    }

    /// The notes of the data, and what the estimates add to them.
    pub fn warnings(&self) -> Vec<Warning> {
        let (design, largest) = (self.regression.design(), self.roots.first().map_or(0.0, |root| root.0.hypot(root.1)));
        let mut warnings = [design.series().notes(), &design.series().wild_cells()].concat();
        if largest > 1.0 + 1.0 / self.observations as f64 {
            let message = format!(
                "the model has an explosive root of modulus {largest:.3}, so its responses and forecasts diverge"
            );
            warnings.push(Warning::new(Code::Explosive, message));
        }
        if let futures @ [_, ..] = &design.exogenous_futures()[..]
            && !self.forecast.dates.is_empty()
        {
            warnings.push(Warning::new(Code::Approximate, format!("in the forecasts, {}", futures.join(", "))));
        }
        warnings
    }
}
