//! Gram matrices of few columns: eight paths in SIMD lanes, streamed through the cache.

use crate::grams::Grams;
use coint_linalg::batch::{Batch, LANES, Lanes, one_at_a_time, vectorised};
use coint_monte_carlo::rand::RngExt;
use coint_monte_carlo::{Rng, fill_normal, sign_lanes};
use coint_var_model::{Recursion, Shocks};

/// So many rows of a small model stay in the first-level cache.
const CHUNK_ROWS: usize = 24;

/// A workspace for eight draws at a time.
pub(crate) struct Narrow<'a> {
    grams: &'a Grams,
    recursion: Recursion,
    change: Vec<Lanes>,
    rows: Batch,
}

impl<'a> Narrow<'a> {
    pub fn new(grams: &'a Grams) -> Self {
        let (change, rows) = (vec![Lanes::ZERO; grams.blocks.left], Batch::zeros(CHUNK_ROWS, grams.blocks.total()));
        Self { grams, recursion: Recursion::new(&grams.process), change, rows }
    }

    /// Writes the Gram matrices of new paths.
    pub fn draw(&mut self, rng: &mut Rng, gram: &mut Batch) {
        let steps = self.grams.process.steps();
        self.recursion.restart();
        gram.clear();
        for first in (0..steps).step_by(CHUNK_ROWS) {
            let height = CHUNK_ROWS.min(steps - first);
            vectorised(
                #[inline(always)]
                || {
                    for row in 0..height {
                        self.shock(rng, first + row);
                        self.recursion.feed_back(&mut self.change);
                        self.record(first + row, row);
                        self.recursion.advance(&self.change);
                    }
                },
            );
            gram.add_gram(&self.rows, height);
        }
    }

    #[inline(always)]
    fn shock(&mut self, rng: &mut Rng, t: usize) {
        let process = &self.grams.process;
        match &process.shocks {
            Shocks::Wild(shocks) | Shocks::Fixed(shocks) => {
                let signs = if matches!(process.shocks, Shocks::Wild(_)) { sign_lanes(rng) } else { Lanes::splat(1.0) };
                for (change, &shock) in self.change.iter_mut().zip(shocks.col_as_slice(t)) {
                    one_at_a_time();
                    *change = signs * shock;
                }
            }
            Shocks::Resampled(shocks) => {
                for lane in 0..LANES {
                    let shock = shocks.col_as_slice(rng.random_range(0..shocks.ncols()));
                    self.change.iter_mut().zip(shock).for_each(|(change, &shock)| change.0[lane] = shock);
                }
            }
            Shocks::Gaussian => fill_normal(rng, &mut self.change),
        }
        for (change, &push) in self.change.iter_mut().zip(process.forcing.col_as_slice(t)) {
            one_at_a_time();
            *change += Lanes::splat(push);
        }
    }

    /// Writes the weighted row of date `t`.
    #[inline(always)]
    fn record(&mut self, t: usize, row: usize) {
        let (weight, past) = (self.grams.weights[t], self.recursion.past());
        let (unrestricted, restricted) = self.grams.terms_at(t);
        let (before, rest) = self.rows.row_mut(row).split_at_mut(unrestricted.len());
        let (mut own, after) = rest.split_at_mut(past.len() + self.change.len());
        for (out, terms) in [(before, unrestricted), (after, restricted)] {
            for (out, term) in out.iter_mut().zip(terms) {
                one_at_a_time();
                *out = Lanes::splat(term * weight);
            }
        }
        let (lagged, levels) = past.split_at(past.len() - self.change.len());
        for part in [lagged, &self.change, levels] {
            for (out, value) in own.iter_mut().zip(part) {
                one_at_a_time();
                *out = *value * weight;
            }
            own = &mut own[part.len()..];
        }
    }
}
