//! Gram matrices of few columns: eight paths in SIMD lanes, streamed through the cache.

use crate::grams::Grams;
use coint_linalg::batch::{Batch, LANES, Lanes, Vector, one_at_a_time, vectorised};
use coint_linalg::{Mat, MatRef};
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
    signs: Vec<Lanes>,
    change: Vec<Lanes>,
    rows: Batch<V>,
    sums: Batch<V>,
}

impl<'a, V: Vector> Narrow<'a, V> {
    pub fn new(grams: &'a Grams) -> Self {
        let (change, order) = (vec![Lanes::ZERO; grams.blocks.left], grams.blocks.total());
        let (rows, sums) = (Batch::blank(CHUNK_ROWS, order), Batch::blank(order, order));
        let signs = vec![Lanes::splat(1.0); CHUNK_ROWS * V::PARTS];
        Self { grams, recursion: Recursion::new(&grams.process), signs, change, rows, sums }
    }

    /// Writes the Gram matrices of new paths.
    pub fn draw(&mut self, rng: &mut Rng, gram: &mut Batch) {
        let (steps, chunk) = (self.grams.process.steps(), CHUNK_ROWS * V::PARTS);
        self.recursion.restart();
        self.sums.clear();
        for first in (0..steps).step_by(chunk) {
            let (dates, count) = (first..steps.min(first + chunk), chunk.min(steps - first));
            if count % V::PARTS > 0 {
                self.rows.row_mut(count / V::PARTS).fill(V::ZERO);
            }
            self.prepare(rng, dates.clone());
            // With few series the loops over them cost more than their work, unless they are unrolled.
            match (&self.grams.process.shocks, self.grams.blocks.left) {
                (Shocks::Wild(shocks), 1) => self.run_few::<1>(shocks, dates),
                (Shocks::Wild(shocks), 2) => self.run_few::<2>(shocks, dates),
                (Shocks::Wild(shocks), 3) => self.run_few::<3>(shocks, dates),
                (Shocks::Wild(shocks), 4) => self.run_few::<4>(shocks, dates),
                (Shocks::Wild(shocks), 5) => self.run_few::<5>(shocks, dates),
                (Shocks::Wild(shocks), 6) => self.run_few::<6>(shocks, dates),
                (Shocks::Wild(shocks), 7) => self.run_few::<7>(shocks, dates),
                (Shocks::Wild(shocks), 8) => self.run_few::<8>(shocks, dates),
                _ => self.run_any(rng, dates),
            }
            self.sums.add_gram(&self.rows, count.div_ceil(V::PARTS));
        }
        gram.set_lower(&self.sums);
    }

    /// Draws the signs of some `dates`, and writes their weighted terms.
    fn prepare(&mut self, rng: &mut Rng, dates: Range<usize>) {
        let Self { grams, signs, rows, .. } = self;
        let (free, order, count) = (grams.unrestricted(), grams.blocks.total(), grams.terms.nrows());
        vectorised(
            #[inline(always)]
            || {
                if matches!(grams.process.shocks, Shocks::Wild(_)) {
                    // A copy stays in registers.
                    let mut own = rng.clone();
                    for signs in &mut signs[..dates.len()] {
                        one_at_a_time();
                        *signs = sign_lanes(&mut own);
                    }
                    *rng = own;
                }
                for (term, values) in grams.terms.subcols(dates.start, dates.len()).row_iter().enumerate() {
                    let column = if term < free { term } else { order - count + term };
                    for (date, (value, weight)) in values.iter().zip(&grams.weights[dates.clone()]).enumerate() {
                        one_at_a_time();
                        rows.row_mut(date / V::PARTS)[column].set(date % V::PARTS, Lanes::splat(value * weight));
                    }
                }
            },
        );
    }

    fn run_few<const SERIES: usize>(&mut self, shocks: &Mat<f64>, dates: Range<usize>) {
        let Self { grams, recursion, signs, rows, .. } = self;
        vectorised(
            #[inline(always)]
            || {
                let [shocks, forcing] =
                    [shocks, &grams.process.forcing].map(|own| own.subcols(dates.start, dates.len()));
                let (shocks, forcing, signs) =
                    (shocks.subrows(0, SERIES), forcing.subrows(0, SERIES), &signs[..dates.len()]);
                run(
                    grams,
                    recursion,
                    rows,
                    dates,
                    &mut [Lanes::ZERO; SERIES],
                    #[inline(always)]
                    |date, change| set_signed(change, signs[date], column(shocks, date), column(forcing, date)),
                );
            },
        );
    }

    fn run_any(&mut self, rng: &mut Rng, dates: Range<usize>) {
        let (Self { grams, recursion, signs, change, rows, .. }, first) = (self, dates.start);
        vectorised(
            #[inline(always)]
            || {
                run(
                    grams,
                    recursion,
                    rows,
                    dates,
                    change,
                    #[inline(always)]
                    |date, change| input(&grams.process, rng, first + date, signs[date], change),
                )
            },
        );
    }
}

/// Moves the paths through some `dates`, and writes their weighted series into `rows`.
#[inline(always)]
fn run<V: Vector>(
    grams: &Grams,
    recursion: &mut Recursion,
    rows: &mut Batch<V>,
    dates: Range<usize>,
    change: &mut [Lanes],
    mut input: impl FnMut(usize, &mut [Lanes]),
) {
    let (free, series) = (grams.unrestricted(), change.len());
    let (lagged, weights) = (grams.blocks.regressors - free, &grams.weights[dates]);
    recursion.with_steps(
        #[inline(always)]
        |steps| {
            for (row, weights) in weights.chunks(V::PARTS).enumerate() {
                let (earlier, own) = rows.row_mut(row)[free..].split_at_mut(lagged);
                let (changes, levels) = own[..2 * series].split_at_mut(series);
                for (part, &weight) in weights.iter().enumerate().take(V::PARTS) {
                    input(row * V::PARTS + part, change);
                    steps.feed_back(change);
                    let (past, present) = steps.past().split_at(lagged);
                    for (earlier, past) in earlier.chunks_exact_mut(series).zip(past.chunks_exact(series)) {
                        write(earlier, part, past, weight);
                    }
                    write(changes, part, change, weight);
                    write(levels, part, &present[..series], weight);
                    steps.advance(change);
                }
            }
        },
    );
}

#[inline(always)]
fn column(matrix: MatRef<'_, f64>, column: usize) -> &[f64] {
    matrix.col(column).try_as_col_major().expect("columns are contiguous").as_slice()
}

/// Sets `change` to the shock and the forcing of date `t`.
#[inline(always)]
fn input(process: &Process, rng: &mut Rng, t: usize, signs: Lanes, change: &mut [Lanes]) {
    let forcing = process.forcing.col_as_slice(t);
    match &process.shocks {
        Shocks::Wild(shocks) | Shocks::Fixed(shocks) => {
            return set_signed(change, signs, shocks.col_as_slice(t), forcing);
        }
        Shocks::Resampled(shocks) => {
            for lane in 0..LANES {
                let shock = shocks.col_as_slice(rng.random_range(0..shocks.ncols()));
                change.iter_mut().zip(shock).for_each(|(change, &shock)| change.0[lane] = shock);
            }
        }
        Shocks::Gaussian => fill_normal(rng, change),
    }
    for (change, &push) in change.iter_mut().zip(forcing) {
        one_at_a_time();
        *change += Lanes::splat(push);
    }
}

/// Sets `change` to the `forcing` plus the `shocks` times the `signs`.
#[inline(always)]
fn set_signed(change: &mut [Lanes], signs: Lanes, shocks: &[f64], forcing: &[f64]) {
    for ((change, &shock), &push) in change.iter_mut().zip(shocks).zip(forcing) {
        one_at_a_time();
        *change = signs.mul_add(Lanes::splat(shock), Lanes::splat(push));
    }
}

#[inline(always)]
fn write<V: Vector>(out: &mut [V], part: usize, values: &[Lanes], weight: f64) {
    for (out, value) in out.iter_mut().zip(values) {
        one_at_a_time();
        out.set(part, *value * weight);
    }
}
