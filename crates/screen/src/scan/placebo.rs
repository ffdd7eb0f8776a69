//! Copies of a universe with no cointegration in them.

use super::layout::Layout;
use super::universe::{Universe, drift};
use coint_core::Result;
use coint_monte_carlo::{Rng, Run, fill_signs, sign_flipped};
use coint_single_equation::{Adf, Deterministic};
use coint_var_model::{LagSelection, Trend};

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
        let count = universe.names.len();
        // The dates are weighted. Changing volatility would else ask for lags that give the copies dynamics which the
        // data lacks, and those would cost much of the power.
        let design = |j: usize| Layout { trend: Trend::Constant, lags: 1 }.design(universe, &[j]);
        let criteria = |j: usize| {
            let adf = Adf::new(&universe.panel(&[j]).ok()?, Deterministic::Constant, None).ok()?;
            (adf.p_value() >= STATIONARY_LEVEL / count as f64).then_some(())?;
            LagSelection::up_to(&design(j).ok()?, None).ok()
        };
        let picks = run.map("fitting each series", count, |j| Ok(criteria(j)))?;
        let mut orders: Vec<usize> = picks.iter().flatten().map(|own| own.aic).collect();
        orders.sort_unstable();
        // A bounce that most series show is in the others too, and it outlasts the lags that one series can tell.
        let least = orders.get(orders.len() / 2).filter(|&&usual| usual > 1).map_or(1, |usual| usual + 1);
        let autoregression = |j: usize| {
            let order = picks[j].as_ref().map(|own| own.aic.max(least).min(own.criteria.len()))?;
            let design = design(j).ok()?.with_lags(order).ok()?;
            let dynamics =
                design.dynamics(&design.regress().ok()?.of_rank(0).ok()?).stabilised(universe.stamps.len()).0;
            Some(dynamics.gamma.iter().map(|gamma| gamma[(0, 0)]).collect())
        };
        let autoregressions = run.map("fitting each series", count, |j| Ok(autoregression(j).unwrap_or_default()))?;
        Ok(Self { universe, autoregressions, keeps_drift: trend != Trend::Constant })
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
