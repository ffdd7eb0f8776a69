//! Gram matrices of many columns: one at a time, on faer.

use crate::grams::Grams;
use crate::offsets::Offsets;
use coint_linalg::batch::vectorised;
use coint_linalg::{Float, Mat, Matrix};

/// So many rows make a matrix product run near its peak, and still fit the second-level cache.
const CHUNK_ROWS: usize = 256;

/// The height of the fewest equal chunks that hold so many `rows`.
pub(crate) fn chunk_height(rows: usize) -> usize {
    rows.div_ceil(rows.div_ceil(CHUNK_ROWS))
}

/// A workspace for the products of one path, in the precision of `T`.
pub(crate) struct Wide<T> {
    rows: Mat<T>,
    sums: Mat<T>,
    offsets: Offsets,
}

impl<T: Float> Wide<T> {
    pub fn new(grams: &Grams) -> Self {
        let (order, steps) = (grams.blocks.total(), grams.process.steps());
        let offsets = Offsets::new::<T>(grams.blocks.left, [order; 2], steps);
        Self { rows: Mat::zeros(order, chunk_height(steps)), sums: Mat::zeros(order, order), offsets }
    }

    /// Writes the Gram matrix of the path that has these `changes`. Returns the diagonal of the part that was rounded.
    pub fn write(&mut self, grams: &Grams, changes: &[f64], gram: &mut Mat<f64>) -> Vec<f64> {
        let (Self { rows, sums, offsets }, process) = (self, &grams.process);
        let mut levels = process.start.column_vec(process.start.ncols() - 1);
        for first in (0..process.steps()).step_by(rows.ncols()) {
            let height = rows.ncols().min(process.steps() - first);
            vectorised(
                #[inline(always)]
                || {
                    for t in first..first + height {
                        record(grams, t, changes, &mut levels, rows.col_as_slice_mut(t - first), offsets);
                    }
                },
            );
            T::add_gram(sums.as_mut(), rows.subcols(0, height).transpose());
        }
        for j in 0..gram.ncols() {
            for (entry, sum) in gram.col_as_slice_mut(j)[j..].iter_mut().zip(&mut sums.col_as_slice_mut(j)[j..]) {
                *entry = std::mem::replace(sum, T::rounded(0.0)).widened();
            }
        }
        let (rounded, none) = (gram.diagonal_vec(), Mat::zeros(gram.nrows(), 0));
        offsets.complete(gram.as_mut(), [none.as_ref(); 2]);
        rounded
    }
}

/// Writes the weighted row of date `t`, and moves `levels` on to the next date.
#[inline(always)]
fn record<T: Float>(grams: &Grams, t: usize, changes: &[f64], levels: &mut [f64], row: &mut [T], blocks: &mut Offsets) {
    let (series, lags) = grams.process.start.shape();
    let (unrestricted, restricted) = grams.terms_at(t);
    let (window, weight, mut first) = (&changes[t * series..][..lags * series], grams.weights[t], 0);
    let (offsets, sums) = blocks.enter::<T>(t, weight * weight, |offsets| {
        offsets.copy_from_slice(&[unrestricted, &vec![0.0; window.len()], levels, restricted].concat());
    });
    for part in [unrestricted, window, levels, restricted] {
        let values = row[first..].iter_mut().zip(part);
        if T::IS_SINGLE {
            for ((out, value), (offset, sum)) in values.zip(offsets[first..].iter().zip(&mut sums[first..])) {
                let weighted = (value - offset) * weight;
                (*out, *sum) = (T::rounded(weighted), weighted.mul_add(weight, *sum));
            }
        } else {
            for (out, value) in values {
                *out = T::rounded(value * weight);
            }
        }
        first += part.len();
    }
    for (level, change) in levels.iter_mut().zip(&window[(lags - 1) * series..]) {
        *level += change;
    }
}
