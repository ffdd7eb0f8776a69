//! The breaks that a random walk may have.
//!
//! Zivot and Andrews's table assumes none, and so takes a walk that jumps for a stationary series with a shift. The
//! bootstrap gives its walks the breaks of the data.

use crate::sieve::cumulated;
use coint_core::{Gaps, Panel, Result};
use coint_linalg::{dot, mean};
use coint_regress::{Shift, candidate_rows, least};

/// The path of a series' breaks, and the series less that path.
///
/// The largest change counts as a jump. If it is none, the draws merely keep a shock that they would have kept anyway.
/// A change of drift counts only where the trend may shift, and only beyond a t-ratio of √(2 ln T), which chance seldom
/// reaches at any date.
pub(super) fn without_breaks(panel: &Panel, shift: Shift) -> Result<(Vec<f64>, Panel)> {
    let (values, rows, gaps) = (panel.column(0), panel.rows(), Gaps::of_closures(panel.stamps()).0);
    let open: Vec<usize> = (1..rows).filter(|row| gaps.binary_search(row).is_err()).collect();
    let mut changes: Vec<f64> = open.iter().map(|&row| values[row] - values[row - 1]).collect();
    let centre = |changes: &mut [f64]| {
        let drift = mean(changes);
        changes.iter_mut().for_each(|change| *change -= drift);
    };
    centre(&mut changes);
    let (count, mut steps) = (changes.len(), vec![0.0; rows]);
    let dates = candidate_rows(count, 1, 1)?;

    let others = |jump: f64| -jump / (count - 1) as f64;
    if let Some((position, _)) = least(changes.iter().map(|change| -change.abs())) {
        let jump = changes[position];
        (steps[open[position]], changes[position]) = (jump - others(jump), others(jump));
        centre(&mut changes);
    }
    if shift != Shift::Level {
        let sums = cumulated(changes.iter().copied());
        let spread = |before: usize| (before * (count - before)) as f64 / count as f64;
        let explained = |before: usize| sums[before - 1].powi(2) / spread(before);
        if let Some(before) = least(dates.clone().map(|before| -explained(before))).map(|(i, _)| dates.start + i)
            && explained(before) * count as f64
                > 2.0 * (count as f64).ln() * (dot(&changes, &changes) - explained(before))
        {
            open[before..].iter().for_each(|&row| steps[row] -= sums[before - 1] / spread(before));
        }
    }
    let path = cumulated(steps);
    let rest = values.iter().zip(&path).map(|(value, path)| value - path).collect();
    Ok((path, panel.with_values(vec![rest])))
}
