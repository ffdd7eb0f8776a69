//! Copies of a universe with no cointegration in them.

use crate::universe::Universe;
use coint_core::Result;
use coint_monte_carlo::{Rng, Run, fill_signs, sign_flipped};
use coint_single_equation::{Adf, Deterministic};

/// A series is taken for stationary at this level, shared among all series.
const STATIONARY_LEVEL: f64 = 0.01;

/// Each date's shocks get one random sign, which keeps their volatility and correlation.
///
/// Signs on the raw changes would also wipe out a bid–ask bounce, and real baskets would then beat the
/// placebo's for no better reason. So each series' own autoregression is taken out first and put back after.
/// A stationary series keeps none: its copy must be a random walk, or it would hide every real discovery.
pub(crate) struct Placebos<'a> {
    universe: &'a Universe,
    autoregressions: Vec<Vec<f64>>,
}

impl<'a> Placebos<'a> {
    pub fn new(universe: &'a Universe, run: &Run) -> Result<Self> {
        let autoregression = |j: usize| {
            let adf = Adf::new(&universe.panel(&[j])?, Deterministic::Constant, None)?;
            if adf.p_value() < STATIONARY_LEVEL / universe.names.len() as f64 {
                return Ok(vec![]);
            }
            let regression = adf.design().regress()?;
            let dynamics = adf.design().dynamics(&regression.of_rank(0)?).stabilised(universe.stamps.len()).0;
            Result::Ok(dynamics.gamma.iter().map(|gamma| gamma[(0, 0)]).collect())
        };
        Ok(Self {
            universe,
            autoregressions: run
                .map("fitting each series", universe.names.len(), |j| Ok(autoregression(j).unwrap_or_default()))?,
        })
    }

    pub fn draw(&self, rng: &mut Rng) -> Universe {
        let mut signs = vec![0.0; self.universe.stamps.len()];
        fill_signs(rng, &mut signs);
        let columns = self
            .universe
            .columns
            .iter()
            .zip(&self.autoregressions)
            .map(|(levels, own)| sign_flipped(levels, &signs, own))
            .collect();
        Universe { names: self.universe.names.clone(), stamps: self.universe.stamps.clone(), columns }
    }
}
