//! In single precision, levels and terms are measured from the start of short blocks of dates.
//!
//! The slow swings of K walks have about 100K times the variance of their fastest, and would drown it in rounding.
//! With o the offset of a block, Σ wzz' = Σ w(z − o)(z − o)' + ot' + to' for t = Σ w(z − o/2). Only the first sum needs
//! a product for each date, and the rest is taken in double.

use coint_linalg::{Float, Mat, MatMut, MatRef, add_lower_product, beside};

/// More blocks than one for so many series cost more than the second looks that they save.
const SERIES_PER_BLOCK: usize = 20;
const FEWEST_BLOCKS: usize = 4;

/// The offsets, and the weighted sums of some variables less their offsets, with a column for each block.
pub(crate) struct Offsets {
    /// The number of rows in a block.
    height: usize,
    pub offsets: Mat<f64>,
    pub sums: Mat<f64>,
    weights: Vec<f64>,
}

impl Offsets {
    /// The first of the `summed` variables are the `shifted` ones. Double precision needs no blocks, and gets none.
    pub fn new<T: Float>(series: usize, [shifted, summed]: [usize; 2], rows: usize) -> Self {
        let height = rows.div_ceil((series / SERIES_PER_BLOCK).max(FEWEST_BLOCKS));
        let blocks = if T::IS_SINGLE { rows.div_ceil(height) } else { 0 };
        Self {
            height,
            offsets: Mat::zeros(shifted, blocks),
            sums: Mat::zeros(summed, blocks),
            weights: vec![0.0; blocks],
        }
    }

    /// Counts a `row` with this squared `weight`, and returns the offset and the sums of its block.
    /// If it begins one, it is to `set` the offset.
    #[inline(always)]
    pub fn enter<T: Float>(&mut self, row: usize, weight: f64, set: impl FnOnce(&mut [f64])) -> (&[f64], &mut [f64]) {
        if !T::IS_SINGLE {
            return (&[], &mut []);
        }
        let block = row / self.height;
        if row.is_multiple_of(self.height) {
            set(self.offsets.col_as_slice_mut(block));
            self.sums.col_as_slice_mut(block).fill(0.0);
            self.weights[block] = 0.0;
        }
        self.weights[block] += weight;
        (self.offsets.col_as_slice(block), self.sums.col_as_slice_mut(block))
    }

    /// Adds ot' + to' to the lower triangle of `square`, for each block and for the columns of a further o and t.
    pub fn complete(&self, square: MatMut<'_, f64>, [o, t]: [MatRef<'_, f64>; 2]) {
        if self.offsets.ncols() + o.ncols() == 0 {
            return;
        }
        let offsets = self.offsets.subrows(0, square.nrows());
        let sum = |i: usize, block: usize| self.sums[(i, block)] + 0.5 * self.weights[block] * offsets[(i, block)];
        let sums = Mat::from_fn(offsets.nrows(), offsets.ncols(), sum);
        let (left, right) = (beside(&[offsets, o, sums.as_ref(), t]), beside(&[sums.as_ref(), t, offsets, o]));
        add_lower_product(square, left.as_ref(), right.transpose(), 1.0);
    }
}
