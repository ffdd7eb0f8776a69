//! Copies of a universe with no cointegration in them.

use super::universe::{Universe, drift};
use coint_core::Result;
use coint_monte_carlo::{Rng, Run, fill_signs, sign_flipped};
use coint_single_equation::{Adf, Deterministic};
use coint_var_model::Trend;

/// A series is taken for stationary at this level, shared among all series.
const STATIONARY_LEVEL: f64 = 0.01;

/// Each date's shocks get one random sign, which keeps their volatility and correlation.
///
/// Signs on the raw changes would also wipe out a bid–ask bounce, and real baskets would then beat the
/// placebo's for no better reason. So each series' own autoregression is taken out first and put back after.
/// A stationary series keeps none: its copy must be a random walk, or it would hide every real discovery.
///
/// Beside an unrestricted constant, drift makes the statistic smaller. A copy with the drift of the sample would add
/// a chance drift of its own to it, and be too easy to beat. So in that case the copies have none.
pub(crate) struct Placebos<'a> {
    universe: &'a Universe,
    autoregressions: Vec<Vec<f64>>,
    keeps_drift: bool,
}

impl<'a> Placebos<'a> {
    pub fn new(universe: &'a Universe, trend: Trend, run: &Run) -> Result<Self> {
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
            keeps_drift: trend != Trend::Constant,
            autoregressions: run
                .map("fitting each series", universe.names.len(), |j| Ok(autoregression(j).unwrap_or_default()))?,
        })
    }

    pub fn draw(&self, rng: &mut Rng) -> Universe {
        let mut signs = vec![0.0; self.universe.stamps.len()];
        fill_signs(rng, &mut signs);
        let copy = |(levels, own): (&Vec<f64>, &Vec<f64>)| {
            let mut copy = sign_flipped(levels, &signs, own);
            if !self.keeps_drift {
                let drift = drift(levels);
                let present = copy.iter_mut().filter(|value| !value.is_nan());
                present.zip(0u32..).for_each(|(value, steps)| *value -= drift * f64::from(steps));
            }
            copy
        };
        let Universe { names, stamps, columns, weights } = self.universe;
        let columns = columns.iter().zip(&self.autoregressions).map(copy).collect();
        Universe { names: names.clone(), stamps: stamps.clone(), columns, weights: weights.clone() }
    }
}
