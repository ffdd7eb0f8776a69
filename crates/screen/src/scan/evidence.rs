//! P-values and q-values for millions of statistics, in constant memory.

use coint_monte_carlo::{Law, quantile_of_sorted};
use std::f64::consts::LN_2;

/// Statistics are binned by their leading bits: 1,024 bins to each doubling, from 2⁻⁴ to 2²⁸.
const BINS: usize = 32 * 1024;
const SHIFT: u32 = 42;
const FIRST: u64 = 0.0625f64.to_bits() >> SHIFT;

#[derive(Debug, Clone, Default)]
pub(crate) struct Counts {
    bins: Vec<u64>,
    /// All that were tested. Those that fail a filter are in no bin.
    pub total: u64,
    /// 0 if no bin has any.
    pub largest: f64,
}

fn bin(statistic: f64) -> usize {
    ((statistic.max(0.0).to_bits() >> SHIFT).saturating_sub(FIRST) as usize).min(BINS - 1)
}

fn floor(bin: usize) -> f64 {
    if bin == 0 { 0.0 } else { f64::from_bits((bin as u64 + FIRST) << SHIFT) }
}

impl Counts {
    pub fn add(&mut self, statistic: f64) {
        let bin = bin(statistic);
        self.reach(bin + 1);
        self.bins[bin] += 1;
        (self.total, self.largest) = (self.total + 1, self.largest.max(statistic));
    }

    fn reach(&mut self, bins: usize) {
        if self.bins.len() < bins {
            self.bins.resize(bins, 0);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.reach(other.bins.len());
        self.bins.iter_mut().zip(&other.bins).for_each(|(count, more)| *count += more);
        self.total += other.total;
    }

    /// From the top down, the floor of each bin that is not empty, and the count from there up.
    pub fn ladder(&self) -> Vec<(f64, u64)> {
        joint_ladder(&[Scale::IDENTITY], std::slice::from_ref(self))
    }
}

/// The count of a [`Counts::ladder`] at or above `statistic`, its whole bin included.
pub(crate) fn count_from(ladder: &[(f64, u64)], statistic: f64) -> u64 {
    ladder[..ladder.partition_point(|rung| rung.0 >= floor(bin(statistic)))].last().map_or(0, |rung| rung.1)
}

/// Puts the statistics of one class of baskets on a scale that all classes share.
///
/// The largest statistic of a class is about Gumbel, so it exceeds x with a chance near e^−(x − centre)/width. A score
/// is minus the logarithm of that chance over the class's share of the error budget. A scale that is off would move
/// some of the budget, but not the level, since the placebo panels are scored alike.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    centre: f64,
    width: f64,
    share: f64,
}

impl Scale {
    /// For a scan with one class.
    pub const IDENTITY: Self = Self { centre: 0.0, width: 1.0, share: 1.0 };

    /// The scale of so many independent `baskets` under their limit `law`.
    pub fn of_law(law: &impl Law, baskets: u64, share: f64) -> Self {
        let tail = (LN_2 / baskets as f64).clamp(1e-12, 0.5);
        let centre = law.quantile(1.0 - tail);
        Self { centre, width: law.quantile(1.0 - tail / 1f64.exp()) - centre, share }
    }

    /// The scale of the `largest` statistics of the real and the placebo panels, which it treats alike.
    ///
    /// A Gumbel law's mean distance from its median is about its width. The very largest is left out of that, since
    /// it may be a discovery.
    pub fn fitted(self, mut largest: Vec<f64>) -> Self {
        largest.sort_by(f64::total_cmp);
        let (centre, rest) = (quantile_of_sorted(&largest, 0.5), &largest[..largest.len() - 1]);
        let distance = rest.iter().map(|own| (own - centre).abs()).sum::<f64>() / rest.len() as f64;
        Self { centre, width: self.width.max(distance), ..self }
    }

    pub fn score(self, statistic: f64) -> f64 {
        (statistic - self.centre) / self.width + self.share.ln()
    }

    pub fn statistic(self, score: f64) -> f64 {
        self.centre + self.width * (score - self.share.ln())
    }
}

/// The score of a panel's best basket, from the `largest` statistic of each class.
pub(crate) fn best_score(scales: &[Scale], largest: &[f64]) -> f64 {
    let scores = scales.iter().zip(largest).filter(|(_, own)| **own > 0.0).map(|(scale, &own)| scale.score(own));
    scores.fold(f64::NEG_INFINITY, f64::max)
}

/// The [`Counts::ladder`] of the scores of all classes together.
pub(crate) fn joint_ladder(scales: &[Scale], counts: &[Counts]) -> Vec<(f64, u64)> {
    let mut rungs: Vec<(f64, u64)> = vec![];
    for (scale, own) in scales.iter().zip(counts) {
        let filled = own.bins.iter().enumerate().rev().filter(|(_, count)| **count > 0);
        rungs.extend(filled.map(|(bin, &count)| (scale.score(floor(bin)), count)));
    }
    rungs.sort_by(|a, b| b.0.total_cmp(&a.0));
    (1..rungs.len()).for_each(|i| rungs[i].1 += rungs[i - 1].1);
    rungs
}

/// The q-values of the `best` scores, strongest first, and the number of all on the `ladder` with q ≤ `level`.
///
/// The false discovery rate at a threshold is the count that is `expected` there by chance over the real
/// count, and a q-value is the least rate at any lower threshold (Benjamini and Hochberg 1995; Storey 2002).
pub(crate) fn q_values(
    best: &[f64],
    ladder: &[(f64, u64)],
    expected: impl Fn(f64) -> f64,
    level: f64,
) -> (Vec<f64>, u64) {
    let rest = ladder.iter().copied().filter(|rung| rung.1 > best.len() as u64);
    let thresholds: Vec<(f64, u64)> = best.iter().copied().zip(1..).chain(rest).collect();
    let mut rates: Vec<f64> =
        thresholds.iter().map(|&(threshold, count)| (expected(threshold) / count as f64).min(1.0)).collect();
    (1..rates.len()).rev().for_each(|i| rates[i - 1] = rates[i - 1].min(rates[i]));
    let discoveries =
        thresholds[..rates.partition_point(|&rate| rate <= level)].last().map_or(0, |threshold| threshold.1);
    rates.truncate(best.len());
    (rates, discoveries)
}
