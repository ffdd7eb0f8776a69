//! Intervals from draws.

use coint_core::Level;
use coint_linalg::batch::{LANES, Lanes, vectorised};
use coint_monte_carlo::{draws_for, normal_quantile, normal_sf};

/// The draws behind intervals and bands. The 95% point of so many is off by about 4% of itself.
pub const INTERVAL_DRAWS: usize = 499;

/// What a t-ratio's draws say about one estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Studentised {
    /// The interval is the estimate ± this.
    pub half_width: f64,
    /// The standard error that gives that interval under the normal law.
    pub error: f64,
    /// The p-value of a true value of 0.
    pub p_value: f64,
}

/// The symmetric bootstrap-t interval (Hall 1988): the estimate ± q·`error`, with q the quantile of the `ratios`
/// |b* − b|/error* in the draws. It is never narrower than the normal interval, which it is without draws.
///
/// ```
/// let ratios: Vec<f64> = (1..=99).map(|i| f64::from(i) / 25.0).collect();
/// let found = coint_bootstrap::studentised(7.0, 2.0, ratios, Default::default());
/// assert_eq!((found.half_width, found.p_value), (2.0 * 95.0 / 25.0, 0.13));
/// ```
pub fn studentised(estimate: f64, error: f64, mut ratios: Vec<f64>, level: Level) -> Studentised {
    let (normal, ratio, draws) = (normal_quantile(1.0 - level.get() / 2.0), estimate.abs() / error, ratios.len());
    let (mut quantile, mut p_value) = (normal, 2.0 * normal_sf(ratio));
    if draws >= draws_for(1, level) {
        let beyond = ((draws + 1) as f64 * level.get() + 1e-9) as usize;
        quantile = quantile.max(*ratios.select_nth_unstable_by(draws - beyond, f64::total_cmp).1);
        p_value = p_value.max((1 + ratios.iter().filter(|&&own| own >= ratio).count()) as f64 / (draws + 1) as f64);
    }
    Studentised { half_width: quantile * error, error: error * quantile / normal, p_value }
}

/// The lower and the upper quantile of each of many entries, in memory that follows the tails and not the draws.
pub struct Tails([Smallest; 2]);

impl Tails {
    /// The values that are kept on each side, for intervals at `level` from so many `draws`.
    pub fn kept(draws: usize, level: Level) -> usize {
        ((draws + 1) as f64 * level.get() / 2.0).round().max(1.0) as usize
    }

    /// Tails that have seen no draw.
    pub fn new(entries: usize, draws: usize, level: Level) -> Self {
        Self([(); 2].map(|()| Smallest::new(Self::kept(draws, level), entries)))
    }

    /// Adds one draw, whose entries are padded here.
    pub fn add(&mut self, draw: &mut Vec<f64>) {
        draw.resize(draw.len().next_multiple_of(LANES), 0.0);
        self.0[0].add(draw, 1.0);
        self.0[1].add(draw, -1.0);
    }

    /// The two quantiles of one entry.
    pub fn ends(&self, entry: usize) -> [f64; 2] {
        [self.0[0].bound(entry), -self.0[1].bound(entry)]
    }
}

/// The few smallest values that each entry has taken.
struct Smallest {
    kept: usize,
    /// For each group of entries, its kept values in increasing order.
    values: Vec<Lanes>,
    /// The largest kept values, apart so that most draws touch nothing else.
    bounds: Vec<Lanes>,
}

impl Smallest {
    fn new(kept: usize, entries: usize) -> Self {
        let (unseen, groups) = (Lanes::splat(f64::MAX), entries.div_ceil(LANES));
        Self { kept, values: vec![unseen; kept * groups], bounds: vec![unseen; groups] }
    }

    /// Adds `sign` times a draw, which is padded to whole groups.
    fn add(&mut self, draw: &[f64], sign: f64) {
        let groups = draw.as_chunks().0.iter().zip(&mut self.bounds).zip(self.values.chunks_exact_mut(self.kept));
        vectorised(
            #[inline(always)]
            || {
                for ((&group, bound), sorted) in groups {
                    let mut rest = Lanes(group) * sign;
                    if (0..LANES).fold(false, |is_new, lane| is_new | (rest.0[lane] < bound.0[lane])) {
                        for kept in sorted {
                            *bound = rest.zip(*kept, |a, b| if a < b { a } else { b });
                            (rest, *kept) = (rest.zip(*kept, |a, b| if a < b { b } else { a }), *bound);
                        }
                    }
                }
            },
        );
    }

    fn bound(&self, entry: usize) -> f64 {
        self.bounds[entry / LANES].0[entry % LANES]
    }
}
