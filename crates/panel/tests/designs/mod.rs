//! Panels whose truth is known.
#![allow(dead_code, reason = "each test file uses a part")]

use coint_core::{Panel, Stamp};
use coint_monte_carlo::{Run, normal};
use coint_panel::LongPanel;

/// The mean long-run slope of y on each x.
pub const SLOPE: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct Design {
    pub units: usize,
    pub rows: usize,
    pub regressors: usize,
    /// The loading of every shock on one factor that all units share.
    pub factor: f64,
    /// The loading of a unit's shocks on one of its own, which makes x endogenous.
    pub feedback: f64,
    /// The autocorrelation of the changes of a walk.
    pub momentum: f64,
    /// The volatility in the first quarter of the dates; it is 1 after them.
    pub early_volatility: f64,
    /// The mean drift of a walk.
    pub drift: f64,
    /// The standard deviation of the units' slopes.
    pub spread: f64,
    /// Whether units start and end at different dates.
    pub is_uneven: bool,
    /// A gap loses this over the number of rows of itself in each period.
    pub pull: f64,
}

pub const USUAL: Design = Design {
    units: 12,
    rows: 60,
    regressors: 1,
    factor: 0.7,
    feedback: 0.0,
    momentum: 0.3,
    early_volatility: 1.0,
    drift: 0.0,
    spread: 0.0,
    is_uneven: false,
    pull: 15.0,
};

fn autoregression(shocks: &[f64], root: f64) -> Vec<f64> {
    shocks.iter().scan(0.0, |last, shock| Some(root * *last + shock).inspect(|next| *last = *next)).collect()
}

impl Design {
    /// A panel of one variable, which is stationary in every unit.
    pub fn stationary(&self, seed: u64) -> LongPanel {
        Self { regressors: 0, ..*self }.panel(self.units, seed)
    }

    /// A panel in which every variable is a walk, but for y in the first so many `related` units.
    pub fn panel(&self, related: usize, seed: u64) -> LongPanel {
        let mut rng = Run::seeded(seed).rng("design", 0);
        let mut noise = |count: usize| (0..count).map(|_| normal(&mut rng)).collect::<Vec<f64>>();
        let (rows, common) = (self.rows, noise(self.rows));
        let unit = |unit: usize| {
            let (own, mut columns, mut first_shocks) = (noise(rows), vec![], vec![]);
            for variable in 0..=self.regressors {
                let shock = |(t, shock): (usize, f64)| {
                    (shock + self.factor * common[t] + self.feedback * own[t])
                        * if t < rows / 4 { self.early_volatility } else { 1.0 }
                };
                let (shocks, drift): (Vec<f64>, _) =
                    (noise(rows).into_iter().enumerate().map(shock).collect(), self.drift * (1.0 + noise(1)[0] / 2.0));
                let changes: Vec<f64> =
                    autoregression(&shocks, self.momentum).iter().map(|change| change + drift).collect();
                columns.push(autoregression(&changes, 1.0));
                first_shocks = if variable == 0 { shocks } else { first_shocks };
            }
            if unit < related {
                let (gap, slope) =
                    (autoregression(&first_shocks, 1.0 - self.pull / rows as f64), SLOPE + self.spread * noise(1)[0]);
                columns[0] =
                    (0..rows).map(|t| gap[t] + columns[1..].iter().map(|x| slope * x[t]).sum::<f64>()).collect();
            }
            let names = (0..=self.regressors).map(|j| if j == 0 { "y".into() } else { format!("x{j}") }).collect();
            let kept = if self.is_uneven { unit % 4 * rows / 10..rows - unit % 3 * rows / 10 } else { 0..rows };
            (unit.to_string(), Panel::new(names, Stamp::row_numbers(rows), columns).unwrap().slice(kept))
        };
        LongPanel::new((0..self.units).map(unit)).unwrap()
    }
}
