//! Gram matrices of many columns: one at a time, on faer.

use crate::grams::Grams;
use coint_linalg::batch::vectorised;
use coint_linalg::{Mat, MatRef, Matrix, add_gram, add_gram_except, add_product};
use coint_monte_carlo::Rng;
use coint_var_model::{Paths, Process, Shocks};

/// So many rows make a matrix product run near its peak, and still fit the second-level cache.
const CHUNK_ROWS: usize = 256;

/// A workspace for one batch of draws at a time.
pub(crate) struct Wide<'a> {
    grams: &'a Grams,
    paths: Paths<'a>,
    rows: Mat<f64>,
    gram: Mat<f64>,
    fixed: Option<(Mat<f64>, Mat<f64>)>,
}

impl<'a> Wide<'a> {
    pub fn new(grams: &'a Grams) -> Self {
        let (order, steps) = (grams.blocks.total(), grams.process.steps());
        let (rows, gram) = (Mat::zeros(order, steps.div_ceil(steps.div_ceil(CHUNK_ROWS))), Mat::zeros(order, order));
        Self { grams, paths: grams.process.paths(grams.batch()), rows, gram, fixed: fixed_products(grams) }
    }

    /// Hands on the Gram matrix of each new path, which may be overwritten.
    pub fn draw(&mut self, rng: &mut Rng, mut visit: impl FnMut(usize, &mut Mat<f64>)) {
        let Self { grams, paths, rows, gram, fixed } = self;
        let (Grams { process, blocks, .. }, height) = (*grams, rows.ncols());
        paths.draw(rng);
        for path in 0..grams.batch() {
            let mut levels = process.start.column_vec(process.start.ncols() - 1);
            gram.as_mut().fill(0.0);
            for first in (0..process.steps()).step_by(height) {
                let height = height.min(process.steps() - first);
                vectorised(
                    #[inline(always)]
                    || {
                        for row in 0..height {
                            record(grams, first + row, paths.changes(path), &mut levels, rows.col_as_slice_mut(row));
                        }
                    },
                );
                let rows = rows.subcols(0, height).transpose();
                match fixed {
                    Some(_) => add_gram_except(gram.as_mut(), rows, blocks.regressors..blocks.right_start()),
                    None => add_gram(gram.as_mut(), rows, 1.0),
                }
            }
            fixed.iter().for_each(|fixed| complete(grams, fixed, gram));
            visit(path, gram);
        }
    }
}

/// Without feedback, a wild change is Φ·(unrestricted terms) ± a residual, and the weighted
/// cross-products of the residuals are the same in every draw. Returns those and Φ'.
fn fixed_products(grams: &Grams) -> Option<(Mat<f64>, Mat<f64>)> {
    let Process { dynamics, shocks: Shocks::Wild(residuals), forcing, .. } = &grams.process else { return None };
    if dynamics.rank() + dynamics.gamma.len() > 0 {
        return None;
    }
    let weighted =
        |dates: MatRef<'_, f64>| Mat::from_fn(dates.ncols(), dates.nrows(), |t, j| dates[(j, t)] * grams.weights[t]);
    let terms = weighted(grams.terms.subrows(0, grams.unrestricted()));
    let lower = terms.gram().cholesky()?;
    Some((
        weighted(residuals.as_ref()).gram(),
        lower.solve_lower_t(lower.solve_lower(terms.t_times(weighted(forcing.as_ref())))),
    ))
}

/// With C the cross-products of the changes and the terms U, the changes' own are those of the
/// residuals plus CΦ' + ΦC' − ΦU'UΦ'.
fn complete(grams: &Grams, (products, slopes): &(Mat<f64>, Mat<f64>), gram: &mut Mat<f64>) {
    let (terms, _, cross, rest) = gram.split_at_mut(slopes.nrows(), slopes.nrows());
    let (count, terms) = (grams.blocks.left, terms.as_ref());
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
fn record(grams: &Grams, t: usize, changes: &[f64], levels: &mut [f64], mut row: &mut [f64]) {
    let (series, lags) = grams.process.start.shape();
    let (unrestricted, restricted) = grams.terms_at(t);
    let (window, weight) = (&changes[t * series..][..lags * series], grams.weights[t]);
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
