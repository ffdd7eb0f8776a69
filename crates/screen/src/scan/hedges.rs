//! What the changes say: the volatility of each date, and which series hedge each other.
//!
//! Neither depends on the sign of a date's changes, so the placebo panels would give the same answers. They can
//! therefore weight the dates and pick the candidates at no cost in level, with any number of series.

use super::universe::{Universe, drift};
use coint_bootstrap::weights_of_lengths;
use coint_core::{Gaps, Result};
use coint_linalg::{Mat, add_gram, dot};
use coint_monte_carlo::Run;

/// The weights and the scales of the series settle in so many rounds.
const ROUNDS: usize = 3;
/// Series that move together tell no more about a date's volatility than about so many independent ones.
const MOST_INDEPENDENT: usize = 20;
/// A series is paired with so many of its most correlated neighbours.
const NEIGHBOURS: usize = 2;
/// A series with no more than this share of its variance left has nothing to add, or to hedge.
const LEAST_SHARE: f64 = 1e-12;

/// The centred change that ends on each date; NaN without one, or across one of the market's `closures`.
fn changes(column: &[f64], closures: &Gaps) -> Vec<f64> {
    let (drift, mut last) = (drift(column), f64::NAN);
    let change =
        |&value: &f64| if value.is_nan() { value } else { value - std::mem::replace(&mut last, value) - drift };
    let mut changes: Vec<f64> = column.iter().map(change).collect();
    closures.0.iter().for_each(|&row| changes[row] = f64::NAN);
    changes
}

/// One weight for each date: the inverse of the market's local volatility.
///
/// These are the weights of the verdict, but with the mean square of the standardised changes in place of their
/// Mahalanobis length, which needs more rows than series and no blanks.
pub(crate) fn volatility_weights(universe: &Universe) -> Vec<f64> {
    let (closures, rows) = (Gaps::of_closures(&universe.stamps), universe.stamps.len());
    let squares = |column: &Vec<f64>| changes(column, &closures).into_iter().map(|change| change * change).collect();
    let (squares, mut weights): (Vec<Vec<f64>>, _) = (universe.columns.iter().map(squares).collect(), vec![1.0; rows]);
    for _ in 0..ROUNDS {
        let (mut sums, mut counts) = (vec![0.0; rows], vec![0.0; rows]);
        for own in &squares {
            let present = || own.iter().enumerate().filter(|(_, square)| !square.is_nan());
            let total: f64 = present().map(|(t, square)| square * weights[t] * weights[t]).sum();
            let scale = if total > 0.0 { present().count() as f64 / total } else { 0.0 };
            present().for_each(|(t, square)| (sums[t], counts[t]) = (sums[t] + square * scale, counts[t] + 1.0));
        }
        let open: Vec<usize> = (0..rows).filter(|&t| counts[t] > 0.0).collect();
        let has_moved = |t: usize| universe.columns.iter().any(|x| !x[t].is_nan() && x[t] != x[t - 1]);
        let moved: Vec<usize> = (0..open.len()).filter(|&i| has_moved(open[i])).collect();
        if moved.is_empty() {
            break;
        }
        let lengths: Vec<f64> = open.iter().map(|&t| sums[t] / counts[t]).collect();
        let own = weights_of_lengths(&lengths, &moved, squares.len().min(MOST_INDEPENDENT));
        open.iter().zip(own).for_each(|(&t, weight)| weights[t] = weight);
    }
    weights
}

/// A basket whose changes hedge each other.
pub(crate) struct Hedged {
    /// Its series, in increasing order.
    pub members: Vec<usize>,
    /// The share of one member's variance that the others leave.
    pub unhedged: f64,
}

/// Forward selection on the changes: for each series of the `pool`, a basket of each size up to `largest`.
///
/// Each step adds the series that hedges most of what is left of that one's changes. With `fixed` series the first of
/// them is hedged instead, by the other fixed ones, that series, and then the best of the rest.
pub(crate) fn grow(
    universe: &Universe,
    fixed: &[usize],
    pool: &[usize],
    largest: usize,
    run: &Run,
) -> Result<Vec<Hedged>> {
    let series = [fixed, pool].concat();
    let correlations = correlations(universe, &series);
    let of_series = |i: usize| {
        let start: Vec<usize> = (0..fixed.len()).chain([fixed.len() + i]).collect();
        let (mut selection, mut found) = (Selection::new(&correlations, start[0]), vec![]);
        let mut propose = |chosen: &[usize], unhedged: f64| {
            let mut members: Vec<usize> = chosen.iter().map(|&j| series[j]).collect();
            members.sort_unstable();
            found.push(Hedged { members, unhedged });
        };
        if fixed.is_empty() {
            let mut neighbours: Vec<(usize, f64)> = selection.gains().collect();
            neighbours.sort_by(|a, b| b.1.total_cmp(&a.1));
            neighbours.iter().take(NEIGHBOURS).for_each(|&(j, gain)| propose(&[i, j], 1.0 - gain));
        } else {
            start[1..].iter().for_each(|&j| selection.add(j));
            propose(&selection.chosen, selection.unhedged());
        }
        while selection.chosen.len() < largest && selection.unhedged() > LEAST_SHARE {
            let Some((best, _)) = selection.gains().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            selection.add(best);
            propose(&selection.chosen, selection.unhedged());
        }
        Ok(found)
    };
    Ok(run.map("growing baskets", pool.len(), of_series)?.into_iter().flatten().collect())
}

/// The correlations of the weighted changes. A blank counts as 0, so a short overlap gives a small correlation.
fn correlations(universe: &Universe, series: &[usize]) -> Mat<f64> {
    let (closures, count) = (Gaps::of_closures(&universe.stamps), series.len());
    let mut standardised = Mat::zeros(universe.stamps.len(), count);
    for (i, &j) in series.iter().enumerate() {
        let own = standardised.col_as_slice_mut(i);
        for (t, change) in changes(&universe.columns[j], &closures).into_iter().enumerate() {
            own[t] = if change.is_nan() { 0.0 } else { change * universe.weights.as_ref().map_or(1.0, |all| all[t]) };
        }
        let length = dot(own, own).sqrt().max(f64::MIN_POSITIVE);
        own.iter_mut().for_each(|change| *change /= length);
    }
    let mut products = Mat::zeros(count, count);
    add_gram(products.as_mut(), standardised.as_ref(), 1.0);
    (0..count).for_each(|j| (0..j).for_each(|i| products[(i, j)] = products[(j, i)]));
    products
}

/// A regression of one series on a growing set of others, as a Cholesky factor that gains a column at a time.
struct Selection<'a> {
    correlations: &'a Mat<f64>,
    /// The target, and then the regressors.
    chosen: Vec<usize>,
    factor: Vec<Vec<f64>>,
    /// What the regressors leave of each series' variance, and of its covariance with the target.
    variances: Vec<f64>,
    covariances: Vec<f64>,
}

impl<'a> Selection<'a> {
    fn new(correlations: &'a Mat<f64>, target: usize) -> Self {
        let variances = (0..correlations.ncols()).map(|j| correlations[(j, j)]).collect();
        let covariances = correlations.col_as_slice(target).to_vec();
        Self { correlations, chosen: vec![target], factor: vec![], variances, covariances }
    }

    fn unhedged(&self) -> f64 {
        self.variances[self.chosen[0]]
    }

    /// The share of the target's variance that each further series would take out.
    fn gains(&self) -> impl Iterator<Item = (usize, f64)> {
        let is_free = |j: &usize| self.variances[*j] > LEAST_SHARE && !self.chosen.contains(j);
        (0..self.variances.len()).filter(is_free).map(|j| (j, self.covariances[j].powi(2) / self.variances[j]))
    }

    fn add(&mut self, series: usize) {
        self.chosen.push(series);
        if self.variances[series] <= LEAST_SHARE {
            return;
        }
        let (mut column, pivot) = (self.correlations.col_as_slice(series).to_vec(), self.variances[series].sqrt());
        for earlier in &self.factor {
            column.iter_mut().zip(earlier).for_each(|(entry, own)| *entry -= own * earlier[series]);
        }
        column.iter_mut().for_each(|entry| *entry /= pivot);
        for (j, entry) in column.iter().enumerate() {
            self.variances[j] -= entry * entry;
            self.covariances[j] -= entry * column[self.chosen[0]];
        }
        self.factor.push(column);
    }
}

#[test]
fn the_signs_of_the_dates_change_neither_weights_nor_baskets() {
    use coint_var_model::{Errors, Simulation};
    let panel = Simulation { series: 40, rows: 31, errors: Errors::Break, correlation: 0.4, ..Default::default() };
    let panel = panel.run().unwrap();
    // Each change comes twice with opposite signs, so that no copy has any drift.
    let universe = |sign: fn(usize) -> f64| {
        let there_and_back =
            |x: &[f64]| (0..61).map(|t| (t % 2) as f64 * sign(t) * (x[t.div_ceil(2)] - x[t / 2])).collect();
        let (names, stamps) = (panel.names().to_vec(), coint_core::Stamp::row_numbers(61));
        let own = Universe { names, stamps, columns: panel.columns().map(there_and_back).collect(), weights: None };
        Universe { weights: Some(volatility_weights(&own)), ..own }
    };
    let (real, flipped) = (universe(|_| 1.0), universe(|t| if t % 3 == 0 { -1.0 } else { 1.0 }));
    let baskets = |universe: &Universe| {
        let grown = grow(universe, &[], &(0..40).collect::<Vec<_>>(), 5, &Run::default()).unwrap();
        grown.into_iter().map(|basket| basket.members).collect::<Vec<_>>()
    };
    assert_eq!((&real.weights, baskets(&real)), (&flipped.weights, baskets(&flipped)));
    let weights = real.weights.unwrap();
    assert!(weights[50] > 2.0 * weights[5], "{weights:?}");
}
