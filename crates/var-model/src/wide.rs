//! The [`NullSampler`] for many columns: one Gram matrix at a time, on faer.

use crate::{NullSampler, Process, Shocks};
use coint_linalg::batch::vectorised;
use coint_linalg::{Canonical, Factor, Inertia, Mat, MatRef, Matrix, add_gram, add_gram_except, add_product};
use coint_monte_carlo::{Sampler, Worker};

const CHUNK_ROWS: usize = 256;
pub(crate) fn worker(sampler: &NullSampler) -> Worker<'_> {
    let (process, blocks) = (&sampler.process, sampler.blocks);
    let height = process.steps().div_ceil(process.steps().div_ceil(CHUNK_ROWS));
    let (mut paths, mut inertia) = (process.paths(process.batch()), Inertia::new(blocks));
    let (mut rows, mut gram) = (Mat::zeros(blocks.total(), height), Mat::zeros(blocks.total(), blocks.total()));
    let (mut levels, changes) = (vec![0.0; blocks.left], blocks.regressors..blocks.right_start());
    let fixed = fixed_products(sampler);
    Box::new(move |rng, out| {
        paths.draw(rng);
        for (path, draw) in out.chunks_mut(sampler.width()).enumerate() {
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
                match fixed {
                    Some(_) => add_gram_except(gram.as_mut(), rows.subcols(0, height).transpose(), changes.clone()),
                    None => add_gram(gram.as_mut(), rows.subcols(0, height).transpose(), 1.0),
                }
            }
            if let Some(fixed) = &fixed {
                complete(sampler, fixed, &mut gram);
            }
            let is_counted = |sum: &std::ops::Range<usize>| sum.len() == 1 || sum.len() == blocks.left;
            if let Some(bounds) = sampler.bounds.as_ref().filter(|_| sampler.sums.iter().all(is_counted)) {
                let mut pencil = inertia.load(gram.as_mut());
                let mut side = |i: usize| {
                    let (pencil, sum) = (pencil.as_mut()?, &sampler.sums[i]);
                    if sum.len() > 1 {
                        return Some(sampler.scale * pencil.log_sum()?);
                    }
                    let above = pencil.count_above(-(-bounds[i].max(1e-9) / sampler.scale).exp_m1())?;
                    Some(if above > sum.start { f64::INFINITY } else { f64::NEG_INFINITY })
                };
                sampler.write(|i| side(i).unwrap_or(f64::NAN), draw);
                continue;
            }
            let log_terms =
                Factor::of_simulated_gram(gram.clone()).map(|factor| Canonical::new(&factor, blocks).log_terms());
            let sum = |terms: &Vec<f64>, i: usize| sampler.scale * terms[sampler.sums[i].clone()].iter().sum::<f64>();
            sampler.write(|i| log_terms.as_ref().map_or(f64::NAN, |terms| sum(terms, i)), draw);
        }
    })
}

/// Without feedback, a wild change is Φ·(unrestricted terms) ± a residual, and the weighted
/// cross-products of the residuals are the same in every draw. Returns those and Φ'.
fn fixed_products(sampler: &NullSampler) -> Option<(Mat<f64>, Mat<f64>)> {
    let Process { dynamics, shocks: Shocks::Wild(residuals), forcing, .. } = &sampler.process else { return None };
    if dynamics.rank() + dynamics.gamma.len() > 0 {
        return None;
    }
    let weighted =
        |dates: MatRef<'_, f64>| Mat::from_fn(dates.ncols(), dates.nrows(), |t, j| dates[(j, t)] * sampler.weights[t]);
    let terms = weighted(sampler.terms.subrows(0, sampler.unrestricted()));
    let lower = terms.gram().cholesky()?;
    Some((
        weighted(residuals.as_ref()).gram(),
        lower.solve_lower_t(lower.solve_lower(terms.t_times(weighted(forcing.as_ref())))),
    ))
}

/// With C the cross-products of the changes and the terms U, the changes' own are those of the
/// residuals plus CΦ' + ΦC' − ΦU'UΦ'.
fn complete(sampler: &NullSampler, (products, slopes): &(Mat<f64>, Mat<f64>), gram: &mut Mat<f64>) {
    let (terms, _, cross, rest) = gram.split_at_mut(slopes.nrows(), slopes.nrows());
    let (count, terms) = (sampler.blocks.left, terms.as_ref());
    let mut half = cross.as_ref().subrows(0, count).to_owned();
    let symmetric = Mat::from_fn(terms.nrows(), terms.nrows(), |i, j| terms[(i.max(j), i.min(j))]);
    add_product(half.as_mut(), slopes.transpose(), symmetric.as_ref(), -0.5);
    let mut own = rest.submatrix_mut(0, 0, count, count);
    own.copy_from(products);
    add_product(own.as_mut(), half.as_ref(), slopes.as_ref(), 1.0);
    add_product(own, slopes.transpose(), half.transpose(), 1.0);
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
