//! The [`NullSampler`] for few columns: eight paths in SIMD lanes, streamed through the cache.

use crate::process::Cursor;
use crate::{NullSampler, Shocks};
use coint_linalg::Mat;
use coint_linalg::batch::{Batch, LANES, Lanes, Spectrum, one_at_a_time, vectorised};
use coint_monte_carlo::{Rng, Worker, fill_normal, sign_lanes};

const CHUNK_ROWS: usize = 24;

struct State<'a> {
    sampler: &'a NullSampler,
    /// \[Γ_{k−1} … Γ₁, αβ'\], which multiplies `past`.
    feedback: Mat<f64>,
    has_feedback: bool,
    /// The lagged changes, oldest first, and then the levels.
    past: Vec<Lanes>,
    change: Vec<Lanes>,
    cursors: [Cursor; LANES],
    rows: Batch,
}

/// Writes the Gram matrices of new paths, whose lagged changes come oldest first.
pub(crate) fn grams(sampler: &NullSampler) -> impl FnMut(&mut Rng, &mut Batch) + Send {
    let (process, columns) = (&sampler.process, sampler.blocks.total());
    let long_run = coint_linalg::Matrix::times_t(&process.dynamics.alpha, &process.dynamics.beta);
    let feedback = coint_linalg::beside(&[process.short_run().as_ref(), long_run.as_ref()]).transpose().to_owned();
    let (series, lags) = process.start.shape();
    let first = |i: usize| {
        let (j, date) = (i % series, i / series);
        Lanes::splat(if date + 1 < lags {
            process.start[(j, date + 1)] - process.start[(j, date)]
        } else {
            process.start[(j, date)]
        })
    };
    let start: Vec<Lanes> = (0..series * lags).map(first).collect();
    let (has_feedback, change, rows) =
        (feedback.norm_max() > 0.0, vec![Lanes::ZERO; series], Batch::zeros(CHUNK_ROWS, columns));
    let mut state =
        State { sampler, feedback, has_feedback, past: start.clone(), change, cursors: Default::default(), rows };
    move |rng, gram| {
        state.past.copy_from_slice(&start);
        state.cursors = Default::default();
        gram.clear();
        for first in (0..process.steps()).step_by(CHUNK_ROWS) {
            let height = CHUNK_ROWS.min(process.steps() - first);
            vectorised(
                #[inline(always)]
                || {
                    for row in 0..height {
                        state.shock(rng, first + row);
                        state.feed_back();
                        state.record(first + row, row);
                    }
                },
            );
            gram.add_gram(&state.rows, height);
        }
    }
}

pub(crate) fn worker(sampler: &NullSampler) -> Worker<'_> {
    let (mut draw, columns) = (grams(sampler), sampler.blocks.total());
    let (mut gram, mut spectrum) = (Batch::zeros(columns, columns), Spectrum::new(sampler.blocks));
    Box::new(move |rng, out| {
        draw(rng, &mut gram);
        spectrum.load_gram(&mut gram);
        let sums: Vec<Lanes> = sampler.sums.iter().map(|sum| spectrum.log_sum(sum.clone()) * sampler.scale).collect();
        for (lane, draw) in out.chunks_mut(out.len() / LANES).enumerate() {
            sampler.write(|i| sums[i].0[lane], draw);
        }
    })
}

impl State<'_> {
    #[inline(always)]
    fn shock(&mut self, rng: &mut Rng, t: usize) {
        let process = &self.sampler.process;
        match &process.shocks {
            Shocks::Wild(shocks) | Shocks::Fixed(shocks) => {
                let signs = if matches!(process.shocks, Shocks::Wild(_)) { sign_lanes(rng) } else { Lanes::splat(1.0) };
                for (change, &shock) in self.change.iter_mut().zip(shocks.col_as_slice(t)) {
                    one_at_a_time();
                    *change = signs * shock;
                }
            }
            Shocks::Resampled(shocks, block) => {
                for lane in 0..LANES {
                    let shock = shocks.col_as_slice(self.cursors[lane].next(rng, shocks.ncols(), *block));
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

    #[inline(always)]
    fn feed_back(&mut self) {
        if !self.has_feedback {
            return;
        }
        let dynamics = &self.sampler.process.dynamics;
        let used = self.past.len() - if dynamics.rank() == 0 { dynamics.series() } else { 0 };
        let tiled = self.change.len() / 4 * 4;
        for first in (0..tiled).step_by(4) {
            self.feed_back_tile::<4>(first, used);
        }
        match self.change.len() - tiled {
            3 => self.feed_back_tile::<3>(tiled, used),
            2 => self.feed_back_tile::<2>(tiled, used),
            1 => self.feed_back_tile::<1>(tiled, used),
            _ => {}
        }
    }

    /// Several equations at once, so that their sums do not wait on one another.
    #[inline(always)]
    fn feed_back_tile<const EQUATIONS: usize>(&mut self, first: usize, used: usize) {
        let coefficients: [&[f64]; EQUATIONS] = std::array::from_fn(|i| &self.feedback.col_as_slice(first + i)[..used]);
        let mut sums = [Lanes::ZERO; EQUATIONS];
        for (j, past) in self.past[..used].iter().enumerate() {
            for i in 0..EQUATIONS {
                sums[i] = past.mul_add(Lanes::splat(coefficients[i][j]), sums[i]);
            }
        }
        for i in 0..EQUATIONS {
            self.change[first + i] += sums[i];
        }
    }

    /// Writes the weighted row of date `t`, and moves on to the next date.
    #[inline(always)]
    fn record(&mut self, t: usize, row: usize) {
        let (sampler, series) = (self.sampler, self.change.len());
        let (weight, lagged) = (sampler.weights[t], self.past.len() - series);
        let (unrestricted, restricted) = sampler.terms.col_as_slice(t).split_at(sampler.unrestricted());
        let (before, rest) = self.rows.row_mut(row).split_at_mut(unrestricted.len());
        let (own, after) = rest.split_at_mut(lagged + 2 * series);
        for (out, terms) in [(before, unrestricted), (after, restricted)] {
            for (out, term) in out.iter_mut().zip(terms) {
                one_at_a_time();
                *out = Lanes::splat(term * weight);
            }
        }
        for i in 0..lagged {
            one_at_a_time();
            own[i] = self.past[i] * weight;
            self.past[i] = if i + series < lagged { self.past[i + series] } else { self.change[i + series - lagged] };
        }
        for (j, (level, change)) in self.past[lagged..].iter_mut().zip(&self.change).enumerate() {
            one_at_a_time();
            (own[lagged + j], own[lagged + series + j]) = (*change * weight, *level * weight);
            *level += *change;
        }
    }
}
