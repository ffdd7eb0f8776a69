//! Simulated markets whose relations are known.

use coint_core::{Panel, Ragged};
use coint_monte_carlo::{Run, normal};
use coint_var_model::{Errors, Simulation};

/// The panel after an `edit` of each series, which may leave blanks.
pub fn edited(panel: &Panel, mut edit: impl FnMut(usize, &mut Vec<f64>)) -> Ragged {
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns.iter_mut().enumerate().for_each(|(j, column)| edit(j, column));
    Ragged::new(panel.names().to_vec(), panel.stamps().to_vec(), columns).unwrap()
}

/// Correlated walks, three times as volatile in the first quarter of the rows.
pub fn market(series: usize, rows: usize, seed: u64) -> Panel {
    Simulation { series, rows, correlation: 0.3, errors: Errors::Break, seed, ..Default::default() }.run().unwrap()
}

/// Makes the last series a weighted sum of others, plus a gap with this `root` and shocks of this `size`.
pub fn tie(panel: &Panel, legs: &[(usize, f64)], root: f64, size: f64, seed: u64) -> Ragged {
    let (mut rng, mut gap) = (Run::seeded(seed).rng("gap", 0), 0.0);
    edited(panel, |j, column| {
        for (t, value) in column.iter_mut().enumerate().filter(|_| j + 1 == panel.series()) {
            gap = root * gap + size * normal(&mut rng);
            *value = gap + legs.iter().map(|&(leg, weight)| weight * panel.column(leg)[t]).sum::<f64>();
        }
    })
}
