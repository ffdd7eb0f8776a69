use crate::bands::BandDraws;
use crate::{Estimate, ResponseBands};
use coint_core::{Array, Error, Opt, Result, ensure};
use coint_linalg::{Mat, Matrix};
use coint_var_model::Dynamics;
use serde::{Serialize, Serializer};
use std::sync::{Arc, OnceLock};

/// The responses of all horizons together have at most this many entries.
const MOST_RESPONSES: usize = 20_000_000;
const LONGEST_HORIZON: usize = 10_000;
/// A variance squares the responses, and must not overflow.
const LARGEST_GROWTH: f64 = 1e40;

/// How the levels answer a shock: Ψ_h·B at horizon h, where Ψ_h = Σᵢ Aᵢ Ψ_{h−i} (Lütkepohl 2005, 2.3). B is the impact
/// matrix of the structural shocks, or without them the Cholesky factor of Σ.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Responses {
    /// The response of each level to a one-deviation shock, by horizon from 0, response and shock.
    #[serde(with = "Array")]
    pub impulse_response: Vec<Mat<f64>>,
    /// The responses Ψ_h·Σeⱼ/σⱼ of Pesaran and Shin (1998), which do not depend on the order of the series.
    #[serde(with = "Array")]
    pub generalised_response: Vec<Mat<f64>>,
    /// Bootstrap bands of both.
    pub bands: Option<ResponseBands>,
    /// The share of each shock in the forecast variance, by horizon from 1, series and shock.
    #[serde(with = "Array")]
    pub variance_decomposition: Vec<Mat<f64>>,
}

/// [`Responses`] that are computed when one of their fields is first read.
#[derive(Debug, Clone, schemars::JsonSchema)]
#[schemars(with = "Responses")]
pub struct LazyResponses(Arc<Pending>);

#[derive(Debug)]
struct Pending {
    dynamics: Dynamics,
    impact: Mat<f64>,
    root: Mat<f64>,
    horizon: usize,
    draws: Option<BandDraws>,
    done: OnceLock<Responses>,
}

/// The K × K matrix of each step, from all of them one below another.
pub(crate) fn by_step(stacked: &Mat<f64>) -> Vec<Mat<f64>> {
    let count = stacked.ncols();
    (0..stacked.nrows()).step_by(count).map(|first| stacked.subrows(first, count).to_owned()).collect()
}

/// Σeⱼ/σⱼ, the impact of the generalised shocks, from a factor of Σ.
pub(crate) fn generalised_impact(root: &Mat<f64>) -> Mat<f64> {
    let inverse_deviations: Vec<f64> = root.transpose().column_lengths().into_iter().map(f64::recip).collect();
    root.times_t(root.rows_scaled(&inverse_deviations))
}

pub(crate) fn longest_horizon(series: usize) -> usize {
    (MOST_RESPONSES / (series * series)).clamp(1, LONGEST_HORIZON)
}

impl LazyResponses {
    pub(crate) fn check(estimate: &Estimate) -> Result<()> {
        let (count, horizon) = (estimate.sigma.nrows(), estimate.outlook.horizon);
        ensure(Opt::Horizon, horizon, 0..=longest_horizon(count))?;
        if horizon > 0 && estimate.dynamics().root_above(LARGEST_GROWTH.powf(1.0 / horizon as f64)).is_some() {
            let message = format!("the fitted model explodes before horizon {horizon}");
            return Err(Error::usage(message, format!("use a shorter {}", Opt::Horizon)));
        }
        Ok(())
    }

    pub(crate) fn new(estimate: &Estimate, draws: Option<BandDraws>) -> Self {
        let (dynamics, impact, root) = (estimate.dynamics(), estimate.impact().clone(), estimate.root.clone());
        Self(Arc::new(Pending {
            dynamics,
            impact,
            root,
            horizon: estimate.outlook.horizon,
            draws,
            done: OnceLock::new(),
        }))
    }
}

impl std::ops::Deref for LazyResponses {
    type Target = Responses;
    fn deref(&self) -> &Responses {
        let Pending { dynamics, impact, root, horizon, draws, done } = &*self.0;
        done.get_or_init(|| {
            let (orthogonal, count) = (dynamics.responses(impact, *horizon), root.nrows());
            let (impulse_response, mut variances) = (by_step(&orthogonal), Mat::<f64>::zeros(count, count));
            let shares = |response: &Mat<f64>| {
                variances += response.mapped(|entry| entry * entry);
                variances.rows_scaled(&variances.row_iter().map(|row| row.sum().recip()).collect::<Vec<_>>())
            };
            Responses {
                variance_decomposition: impulse_response[..*horizon].iter().map(shares).collect(),
                generalised_response: by_step(&dynamics.responses(&generalised_impact(root), *horizon)),
                bands: draws.as_ref().map(|draws| draws.bands(dynamics, *horizon)),
                impulse_response,
            }
        })
    }
}

impl Serialize for LazyResponses {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}
