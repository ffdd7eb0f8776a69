//! Gram matrices of few columns: eight paths in SIMD lanes, streamed through the cache.

use crate::grams::Grams;
use coint_linalg::batch::{Batch, LANES, Lanes, Vector, one_at_a_time, vectorised};
use coint_monte_carlo::rand::RngExt;
use coint_monte_carlo::{Rng, fill_normal, sign_lanes};
use coint_var_model::{Process, Recursion, Shocks};
use std::ops::Range;

/// So many rows of a small model stay in the first-level cache.
const CHUNK_ROWS: usize = 24;

/// A workspace for eight draws at a time. The paths are in double precision, and their products in that of `V`.
pub(crate) struct Narrow<'a, V = Lanes> {
    grams: &'a Grams,
    recursion: Recursion,
    shocks: Vec<Lanes>,
    change: Vec<Lanes>,
    rows: Batch<V>,
    sums: Batch<V>,
}

impl<'a, V: Vector> Narrow<'a, V> {
    pub fn new(grams: &'a Grams) -> Self {
        let (change, order) = (vec![Lanes::ZERO; grams.blocks.left], grams.blocks.total());
        let (rows, sums) = (Batch::blank(CHUNK_ROWS, order), Batch::blank(order, order));
        Self { grams, recursion: Recursion::new(&grams.process), shocks: change.clone(), change, rows, sums }
    }

    /// Writes the Gram matrices of new paths.
    pub fn draw(&mut self, rng: &mut Rng, gram: &mut Batch) {
        let (steps, chunk) = (self.grams.process.steps(), CHUNK_ROWS * V::PARTS);
        self.recursion.restart();
        self.sums.clear();
        for first in (0..steps).step_by(chunk) {
            let dates = chunk.min(steps - first);
            if dates % V::PARTS > 0 {
                self.rows.row_mut(dates / V::PARTS).fill(V::ZERO);
            }
            let span = first..first + dates;
            // With few series the loops over them cost more than their work, unless they are unrolled.
            match self.grams.blocks.left {
                1 => self.run_few::<1>(rng, span),
                2 => self.run_few::<2>(rng, span),
                3 => self.run_few::<3>(rng, span),
                4 => self.run_few::<4>(rng, span),
                5 => self.run_few::<5>(rng, span),
                6 => self.run_few::<6>(rng, span),
                7 => self.run_few::<7>(rng, span),
                8 => self.run_few::<8>(rng, span),
                _ => self.run_many(rng, span),
            }
            self.sums.add_gram(&self.rows, dates.div_ceil(V::PARTS));
        }
        gram.set_lower(&self.sums);
    }

    fn run_few<const SERIES: usize>(&mut self, rng: &mut Rng, dates: Range<usize>) {
        vectorised(
            #[inline(always)]
            || self.run(rng, dates, &mut [Lanes::ZERO; SERIES]),
        );
    }

    fn run_many(&mut self, rng: &mut Rng, dates: Range<usize>) {
        let mut change = std::mem::take(&mut self.change);
        vectorised(
            #[inline(always)]
            || self.run(rng, dates, &mut change),
        );
        self.change = change;
    }

    /// Moves the paths through some `dates`, and writes their weighted rows.
    #[inline(always)]
    fn run(&mut self, rng: &mut Rng, dates: Range<usize>, change: &mut [Lanes]) {
        let Self { grams, recursion, rows, shocks, .. } = self;
        let (Grams { process, blocks, terms, weights, .. }, series) = (*grams, change.len());
        let (free, lagged) = (grams.unrestricted(), blocks.regressors - grams.unrestricted());
        for (date, (t, &weight)) in dates.clone().zip(&weights[dates]).enumerate() {
            input(process, rng, t, shocks, change);
            recursion.feed_back(change);

            let (part, past) = (date % V::PARTS, &recursion.past()[..lagged + series]);
            let (before, own) = rows.row_mut(date / V::PARTS).split_at_mut(free);
            let (earlier, own) = own.split_at_mut(lagged);
            let (own, after) = own.split_at_mut(2 * series);
            for (earlier, past) in earlier.chunks_exact_mut(series).zip(past.chunks_exact(series)) {
                write(earlier, part, past, weight);
            }
            write(&mut own[..series], part, change, weight);
            write(&mut own[series..], part, &past[lagged..], weight);
            let (unrestricted, restricted) = terms.col_as_slice(t).split_at(free);
            for (out, terms) in [(before, unrestricted), (after, restricted)] {
                for (out, term) in out.iter_mut().zip(terms) {
                    one_at_a_time();
                    out.set(part, Lanes::splat(term * weight));
                }
            }
            recursion.advance(change);
        }
    }
}

/// Sets `change` to the shock and the forcing of date `t`. `drawn` is scratch memory.
#[inline(always)]
fn input(process: &Process, rng: &mut Rng, t: usize, drawn: &mut [Lanes], change: &mut [Lanes]) {
    let (series, forcing) = (change.len(), &process.forcing.col_as_slice(t)[..change.len()]);
    match &process.shocks {
        Shocks::Wild(shocks) | Shocks::Fixed(shocks) => {
            let signs = if matches!(process.shocks, Shocks::Wild(_)) { sign_lanes(rng) } else { Lanes::splat(1.0) };
            for ((change, &shock), &push) in change.iter_mut().zip(&shocks.col_as_slice(t)[..series]).zip(forcing) {
                one_at_a_time();
                *change = signs.mul_add(Lanes::splat(shock), Lanes::splat(push));
            }
            return;
        }
        Shocks::Resampled(shocks) => {
            for lane in 0..LANES {
                let shock = shocks.col_as_slice(rng.random_range(0..shocks.ncols()));
                drawn.iter_mut().zip(shock).for_each(|(drawn, &shock)| drawn.0[lane] = shock);
            }
        }
        Shocks::Gaussian => fill_normal(rng, drawn),
    }
    for ((change, drawn), &push) in change.iter_mut().zip(&drawn[..series]).zip(forcing) {
        one_at_a_time();
        *change = *drawn + Lanes::splat(push);
    }
}

#[inline(always)]
fn write<V: Vector>(out: &mut [V], part: usize, values: &[Lanes], weight: f64) {
    for (out, value) in out.iter_mut().zip(values) {
        one_at_a_time();
        out.set(part, *value * weight);
    }
}
