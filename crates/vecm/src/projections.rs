use crate::draws::Draws;
use crate::{Diagnostics, Estimate, Forecast, LazyResponses};
use coint_core::{PValueSource, Result};
use serde::Serialize;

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
    /// The factor by which volatility weights would typically shrink the standard errors of β, or of a VAR's A₁.
    pub weighted_error_ratio: Option<f64>,
}

impl Projections {
    /// Refuses a horizon that is too long for the model, before any work.
    pub(crate) fn draws(estimate: &Estimate) -> Result<Draws> {
        LazyResponses::check(estimate)?;
        Draws::new(estimate)
    }

    pub(crate) fn new(estimate: &Estimate, draws: Draws) -> Result<Self> {
        let rows = draws.rows.as_ref().filter(|_| estimate.outlook.diagnostics);
        Ok(Self {
            interval_source: draws.source,
            roots: estimate.roots(),
            forecast: estimate.forecast(estimate.outlook.horizon),
            diagnostics: rows.map(|rows| Diagnostics::new(estimate, rows, &draws)),
            weighted_error_ratio: draws.weighted_error_ratio(estimate),
            responses: LazyResponses::new(
                estimate,
                draws.stretch(estimate.level),
                draws.all.into_iter().map(|draw| draw.dynamics).collect(),
            )?,
        })
    }
}
