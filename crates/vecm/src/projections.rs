use crate::bands::BandDraws;
use crate::draws::Draws;
use crate::{Diagnostics, Estimate, Forecast, LargeResidual, LazyResponses, Structural};
use coint_core::{PValueSource, Result};
use serde::Serialize;

/// So many of the largest residuals are listed.
const LARGEST_RESIDUALS: usize = 20;

/// What the reports of a VAR and of a VECM have in common.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Projections {
    /// Where the standard errors, intervals and p-values of the coefficients came from.
    pub interval_source: PValueSource,
    /// The roots of the companion matrix as (real, imaginary), but for the K − r unit roots.
    pub roots: Vec<(f64, f64)>,
    /// The responses, their bands and the variance shares.
    #[serde(flatten)]
    pub responses: LazyResponses,
    /// The forecasts.
    pub forecast: Forecast,
    /// Tests of the residuals.
    pub diagnostics: Option<Diagnostics>,
    /// The largest residuals, unless the tests of the residuals were left out.
    pub largest_residuals: Vec<LargeResidual>,
    /// The factor by which volatility weights would typically shrink the standard errors of β, or of a VAR's A₁.
    pub weighted_error_ratio: Option<f64>,
}

impl Projections {
    /// Refuses a horizon that is too long for the model, before any work.
    pub(crate) fn draws(estimate: &Estimate) -> Result<Draws> {
        LazyResponses::check(estimate)?;
        Draws::new(estimate)
    }

    /// The draws also complete any `structural` shocks.
    pub(crate) fn new(estimate: &Estimate, draws: Draws, structural: Option<&mut Structural>) -> Result<Self> {
        let rows = draws.rows.as_ref().filter(|_| estimate.outlook.diagnostics);
        let (diagnostics, weighted_error_ratio) =
            (rows.map(|rows| Diagnostics::new(estimate, rows, &draws)), draws.weighted_error_ratio(estimate));
        let (stretch, dynamics) =
            (draws.stretch(estimate.level), draws.all.into_iter().map(|draw| draw.dynamics).collect::<Vec<_>>());
        let mut bands = (!dynamics.is_empty()).then(|| BandDraws::new(estimate, dynamics, stretch)).transpose()?;
        bands.as_mut().zip(structural).map(|(bands, structural)| bands.identify(estimate, structural)).transpose()?;
        Ok(Self {
            interval_source: draws.source,
            roots: estimate.roots(),
            forecast: estimate.forecast(estimate.outlook.horizon),
            largest_residuals: if diagnostics.is_some() {
                estimate.largest_residuals(LARGEST_RESIDUALS)
            } else {
                vec![]
            },
            diagnostics,
            weighted_error_ratio,
            responses: LazyResponses::new(estimate, bands),
        })
    }
}
