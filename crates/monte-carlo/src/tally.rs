//! A fine histogram: constant memory, and sums that do not depend on the order of the draws.

use crate::{Run, Sampler};
use coint_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// Near the centre a bin is 0.002 standard deviations wide, and quantiles are interpolated inside it.
const BINS: usize = 4096;
/// Standardised values are squashed into ±REACH, so none falls outside.
const REACH: f64 = 4.0;
const PILOT_DRAWS: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// Positive laws are binned by their logarithm, which resolves the quantiles near zero.
    pub is_positive: bool,
    centre: f64,
    scale: f64,
    counts: Vec<u64>,
}

impl Tally {
    /// Empty tallies, placed by a pilot run that is the same in every shard.
    pub fn calibrated(run: &Run, sampler: &dyn Sampler, is_positive: bool) -> Result<Vec<Self>> {
        let pilot = run.collect(crate::Stream::Pilot, sampler, PILOT_DRAWS)?;
        let calibrate = |statistic: usize| {
            let values = pilot[statistic..].iter().step_by(sampler.width());
            let mut values: Vec<f64> = values.map(|&value| if is_positive { value.ln() } else { value }).collect();
            values.sort_by(f64::total_cmp);
            // Rounded, so that shards agree even if their machines' logarithms differ in the last bit.
            let round = |value: f64| f64::from(value as f32);
            let (centre, scale) = (values[PILOT_DRAWS / 2], (values[PILOT_DRAWS - 4] - values[3]) / 2.4);
            if !scale.is_normal() {
                return Err(Error::usage("the statistic does not vary in this design", "use more observations"));
            }
            Ok(Self { is_positive, centre: round(centre), scale: round(scale), counts: vec![0; BINS] })
        };
        (0..sampler.width()).map(calibrate).collect()
    }

    /// A draw that failed numerically has an unboundedly large statistic.
    pub fn add(&mut self, value: f64) {
        let z = (if self.is_positive { value.max(1e-300).ln() } else { value } - self.centre) / self.scale;
        let position = (z / (REACH + z.abs()) + 1.0) * (BINS / 2) as f64;
        self.counts[if value.is_finite() { (position as usize).min(BINS - 1) } else { BINS - 1 }] += 1;
    }

    pub fn draws(&self) -> u64 {
        self.counts.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Whether `draws` draws of a continuous law could have left this.
    pub fn is_whole(&self, draws: u64) -> bool {
        let is_rounded = |value: f64| f64::from(value as f32) == value;
        let has_spread = || {
            let (low, high) = (self.quantile(0.25), self.quantile(0.75));
            (high - low).is_normal() && high - low > 1e-12 * high.abs()
        };
        self.counts.len() == BINS
            && self.draws() == draws
            && is_rounded(self.centre)
            && is_rounded(self.scale)
            && self.scale > 0.0
            && (draws == 0 || has_spread())
    }

    /// Two machines may round the same pilot run to neighbouring numbers.
    pub fn has_nearly_bins_of(&self, other: &Self) -> bool {
        (self.centre - other.centre).abs().max((self.scale - other.scale).abs()) < 1e-3 * self.scale
    }

    pub fn has_bins_of(&self, other: &Self) -> bool {
        (self.centre, self.scale) == (other.centre, other.scale)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
    }

    pub fn quantile(&self, probability: f64) -> f64 {
        let draws = self.draws() as f64;
        let (mut rest, mut position) = ((probability * draws).clamp(0.5, draws - 0.5), 0.0);
        for &count in &self.counts {
            if count as f64 >= rest {
                position += rest / count as f64;
                break;
            }
            (rest, position) = (rest - count as f64, position + 1.0);
        }
        let squashed = (position / (BINS / 2) as f64 - 1.0).clamp(-0.9999, 0.9999);
        let value = self.centre + self.scale * REACH * squashed / (1.0 - squashed.abs());
        if self.is_positive { value.exp() } else { value }
    }

    /// √(p(1 − p)/n) over the density, which is read off the quantiles to either side.
    pub fn standard_error(&self, probability: f64) -> f64 {
        let error = (probability * (1.0 - probability) / self.draws() as f64).sqrt();
        let tail = probability.min(1.0 - probability);
        let reach = (4.0 * error).clamp(0.05 * tail, 0.6 * tail).max(error.min(tail));
        error * (self.quantile(probability + reach) - self.quantile(probability - reach)) / (2.0 * reach)
    }
}
