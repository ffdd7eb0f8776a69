//! The [`NullSampler`] for many columns: one Gram matrix at a time, on faer.

use crate::NullSampler;
use coint_linalg::batch::{LANES, vectorised};
use coint_linalg::{Canonical, Factor, Inertia, Mat, add_gram};
use coint_monte_carlo::Worker;

const CHUNK_ROWS: usize = 256;
/// The paths that a thread holds at once have at most this many values (64 MB).
const PATH_VALUES: usize = 8_000_000;

/// Feedback is a matrix product, and runs faster on several paths at once.
pub(crate) fn batch(sampler: &NullSampler) -> usize {
    let dynamics = &sampler.process.dynamics;
    if dynamics.rank() + dynamics.gamma.len() == 0 {
        return 1;
    }
    (PATH_VALUES / (dynamics.series() * sampler.process.steps())).clamp(1, LANES)
}

pub(crate) fn worker(sampler: &NullSampler) -> Worker<'_> {
    let (process, blocks) = (&sampler.process, sampler.blocks);
    let height = process.steps().div_ceil(process.steps().div_ceil(CHUNK_ROWS));
    let (mut paths, mut inertia) = (process.paths(batch(sampler)), Inertia::new(blocks));
    let (mut rows, mut gram) = (Mat::zeros(blocks.total(), height), Mat::zeros(blocks.total(), blocks.total()));
    let mut levels = vec![0.0; blocks.left];
    Box::new(move |rng, out| {
        paths.draw(rng);
        for (path, draw) in out.chunks_mut(sampler.sums.len()).enumerate() {
            levels.copy_from_slice(process.start.col_as_slice(process.start.ncols() - 1));
            gram.as_mut().fill(0.0);
            for first in (0..process.steps()).step_by(height) {
                let height = height.min(process.steps() - first);
                vectorised(
                    #[inline(always)]
                    || {
                        for row in 0..height {
                            record(sampler, first + row, paths.changes(path), &mut levels, rows.col_as_slice_mut(row));
                        }
                    },
                );
                add_gram(gram.as_mut(), rows.subcols(0, height).transpose(), 1.0);
            }
            if let Some(observed) = sampler.compared_with {
                let above = inertia.count_above(gram.as_mut(), -(-observed / sampler.scale).exp_m1());
                draw[0] = if above.is_none_or(|above| above > sampler.sums[0].start) { f64::INFINITY } else { 0.0 };
                continue;
            }
            let log_terms =
                Factor::of_simulated_gram(gram.clone()).map(|factor| Canonical::new(&factor, blocks).log_terms());
            for (value, sum) in draw.iter_mut().zip(&sampler.sums) {
                *value =
                    log_terms.as_ref().map_or(f64::NAN, |terms| sampler.scale * terms[sum.clone()].iter().sum::<f64>());
            }
        }
    })
}

/// Writes the weighted row of date `t`, and moves `levels` on to the next date.
#[inline(always)]
fn record(sampler: &NullSampler, t: usize, changes: &[f64], levels: &mut [f64], mut row: &mut [f64]) {
    let (series, lags) = sampler.process.start.shape();
    let (unrestricted, restricted) = sampler.terms.col_as_slice(t).split_at(sampler.unrestricted());
    let (window, weight) = (&changes[t * series..][..lags * series], sampler.weights[t]);
    for part in [unrestricted, window, levels, restricted] {
        for (out, value) in row.iter_mut().zip(part) {
            *out = value * weight;
        }
        row = &mut row[part.len()..];
    }
    for (level, change) in levels.iter_mut().zip(&window[(lags - 1) * series..]) {
        *level += change;
    }
}
