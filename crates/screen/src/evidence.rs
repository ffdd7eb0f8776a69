//! P-values and q-values for millions of statistics, in constant memory.

/// Statistics are binned by their leading bits: 1,024 bins to each doubling, from 2⁻⁴ to 2²⁸.
const BINS: usize = 32 * 1024;
const SHIFT: u32 = 42;
const FIRST: u64 = 0.0625f64.to_bits() >> SHIFT;

#[derive(Debug, Clone, Default)]
pub(crate) struct Counts {
    bins: Vec<u64>,
    pub total: u64,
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
        self.bins.resize(BINS, 0);
        self.bins[bin(statistic)] += 1;
        (self.total, self.largest) = (self.total + 1, self.largest.max(statistic));
    }

    pub fn absorb(&mut self, other: &Self) {
        self.bins.resize(BINS, 0);
        self.bins.iter_mut().zip(&other.bins).for_each(|(count, more)| *count += more);
        self.total += other.total;
    }

    /// From the top down, the floor of each bin that is not empty, and the count from there up.
    pub fn ladder(&self) -> Vec<(f64, u64)> {
        let filled = self.bins.iter().enumerate().rev().filter(|(_, count)| **count > 0);
        filled
            .scan(0, |above, (bin, count)| Some((floor(bin), *above + count)).inspect(|rung| *above = rung.1))
            .collect()
    }
}

/// The count of a [`Counts::ladder`] at or above `statistic`, its whole bin included.
pub(crate) fn count_from(ladder: &[(f64, u64)], statistic: f64) -> u64 {
    ladder[..ladder.partition_point(|rung| rung.0 >= floor(bin(statistic)))].last().map_or(0, |rung| rung.1)
}

/// The q-values of the `best` statistics, strongest first, and the number of all with q ≤ `level`.
///
/// The false discovery rate at a threshold is the count that is `expected` there by chance over the real
/// count, and a q-value is the least rate at any lower threshold (Benjamini and Hochberg 1995; Storey 2002).
pub(crate) fn q_values(best: &[f64], real: &Counts, expected: impl Fn(f64) -> f64, level: f64) -> (Vec<f64>, u64) {
    let rest = real.ladder().into_iter().filter(|rung| rung.1 > best.len() as u64);
    let thresholds: Vec<(f64, u64)> = best.iter().copied().zip(1..).chain(rest).collect();
    let mut rates: Vec<f64> =
        thresholds.iter().map(|&(threshold, count)| (expected(threshold) / count as f64).min(1.0)).collect();
    (1..rates.len()).rev().for_each(|i| rates[i - 1] = rates[i - 1].min(rates[i]));
    let discoveries =
        thresholds[..rates.partition_point(|&rate| rate <= level)].last().map_or(0, |threshold| threshold.1);
    rates.truncate(best.len());
    (rates, discoveries)
}
