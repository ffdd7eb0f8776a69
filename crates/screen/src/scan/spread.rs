//! A basket's spread with fixed weights, on the rows on which it was picked and on later ones.

use coint_core::{PValueSource, Panel, Result};
use coint_linalg::{dot, mean};
use coint_monte_carlo::Stream;
use coint_single_equation::{Adf, Deterministic, UnitRootTest};
use coint_var_model::Trend;
use serde::Serialize;

use super::universe::LEAST_ROWS;
use crate::half_life;

/// How a basket's fixed weights fared on the rows that the scan did not see, up to any delisting.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Holdout {
    /// The number of those rows on which all its series have a value.
    pub rows: usize,
    /// The ADF p-value of a unit root in the spread. It needs 30 rows.
    pub p_value: Option<f64>,
    /// Where that p-value came from.
    pub source: Option<PValueSource>,
    /// The spread's half-life in rows.
    pub half_life: Option<f64>,
    /// Its root mean square about the earlier mean, in earlier standard deviations. Near 1 is good.
    pub spread_ratio: Option<f64>,
}

pub(crate) struct Spread {
    /// The members on their common dates.
    pub members: Panel,
    /// The first so many of those are the rows on which the basket was picked.
    pub seen: usize,
    /// The weighted sum.
    pub values: Vec<f64>,
    /// The same less its mean or trend on those rows, over its standard deviation there.
    pub z: Vec<f64>,
    pub volatility: f64,
}

impl Spread {
    pub fn new(members: Panel, seen: usize, weights: &[f64], trend: Trend) -> Self {
        let mut values = vec![0.0; members.rows()];
        for (column, weight) in members.columns().zip(weights) {
            values.iter_mut().zip(column).for_each(|(sum, value)| *sum += weight * value);
        }
        let (centre, slope) = line(&values[..seen], trend.into());
        let mut z: Vec<f64> = values.iter().enumerate().map(|(t, value)| value - centre - slope * t as f64).collect();
        let volatility = (dot(&z[..seen], &z) / (seen - 1) as f64).sqrt();
        z.iter_mut().for_each(|gap| *gap /= volatility);
        Self { members, seen, values, z, volatility }
    }

    fn z_panel(&self) -> Panel {
        self.members.take(&[0]).with_values(vec![self.z.clone()])
    }

    /// The half-life on the rows on which it was picked.
    pub fn half_life(&self) -> Option<f64> {
        half_life::of_series(&self.z_panel().slice(0..self.seen))
    }

    /// The test on the later rows.
    pub fn holdout(&self, settings: &UnitRootTest) -> Result<Holdout> {
        let later = &self.z[self.seen..];
        let held = (later.len() >= LEAST_ROWS).then(|| self.z_panel().slice(self.seen..self.z.len()));
        let adf =
            held.as_ref().and_then(|held| Adf::under(settings.inference, held, Deterministic::Constant, None).ok());
        let test = adf.map(|adf| adf.test(settings, Stream::UnitRoot(0))).transpose()?;
        Ok(Holdout {
            rows: later.len(),
            p_value: test.map(|test| test.p_value),
            source: test.map(|test| test.source),
            half_life: held.as_ref().and_then(half_life::of_series),
            spread_ratio: (!later.is_empty()).then(|| (dot(later, later) / later.len() as f64).sqrt()),
        })
    }
}

/// The intercept and slope of the terms that the relation may have.
fn line(values: &[f64], terms: Deterministic) -> (f64, f64) {
    let middle = (values.len() - 1) as f64 / 2.0;
    let times: Vec<f64> = (0..values.len()).map(|t| t as f64 - middle).collect();
    let slope = if terms == Deterministic::Trend { dot(&times, values) / dot(&times, &times) } else { 0.0 };
    (if terms == Deterministic::None { 0.0 } else { mean(values) - slope * middle }, slope)
}
