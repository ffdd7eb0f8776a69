//! The products of one wild random walk, by the pairs of dates that [`crate::walks`] explains.

use crate::grams::Grams;
use crate::offsets::Offsets;
use crate::walks::{Walks, later_share, pair_weights};
use crate::wide::chunk_height;
use coint_linalg::batch::{LANES, Lanes, one_at_a_time, vectorised};
use coint_linalg::{Float, Mat, Matrix, add_product, beside};

/// A workspace in the precision of `T`.
pub(crate) struct Pairs<T> {
    /// √(a + b)·X̄, X₂ and aη₁ + bη₂, with a column for each pair of dates.
    columns: [Mat<T>; 3],
    /// The sums of X₂(aη₁ + bη₂)' and of (a + b)X̄X̄'.
    sums: [Mat<T>; 2],
    /// Their sums are those of (a + b)X̄, and then of aη₁ + bη₂.
    blocks: Offsets,
    levels: Vec<f64>,
    signed: Mat<f64>,
}

impl<T: Float> Pairs<T> {
    pub fn new(grams: &Grams, walks: &Walks) -> Self {
        let (series, padded, pairs) = (grams.blocks.left, walks.residuals.nrows(), grams.process.steps().div_ceil(2));
        Self {
            columns: [(); 3].map(|()| Mat::zeros(padded, chunk_height(pairs))),
            sums: [(); 2].map(|()| Mat::zeros(series, series)),
            blocks: Offsets::new::<T>(series, [padded, 2 * padded], pairs),
            levels: vec![0.0; padded],
            signed: Mat::zeros(2 * chunk_height(pairs), walks.linear.ncols()),
        }
    }

    /// Writes the parts of `gram` that are not [fixed](Walks::fixed), or that a draw may have overwritten.
    /// Returns the diagonal of the part that was rounded.
    pub fn write(&mut self, grams: &Grams, walks: &Walks, signs: &[f64], gram: &mut Mat<f64>) -> Vec<f64> {
        let (series, free, count) = (grams.blocks.left, grams.unrestricted(), grams.terms.nrows());
        let (start, linear) = (grams.blocks.right_start(), self.sum(grams, walks, signs));
        let (mut rounded, end) = (vec![0.0; gram.nrows()], start + series);
        rounded[free..start].fill(1.0);
        (0..series).for_each(|j| rounded[start + j] = self.sums[1][(j, j)].widened());
        vectorised(
            #[inline(always)]
            || {
                for (sums, first) in self.sums.iter_mut().zip([free, start]) {
                    for j in 0..series {
                        let entries = gram.col_as_slice_mut(first + j)[start..].iter_mut();
                        let parts = walks.fixed.col_as_slice(first + j)[start..].iter().zip(sums.col_as_slice_mut(j));
                        for (entry, (fixed, sum)) in entries.zip(parts) {
                            *entry = fixed + std::mem::replace(sum, T::rounded(0.0)).widened();
                        }
                    }
                }
            },
        );
        for term in 0..count {
            let place = if term < free { term } else { term + 2 * series };
            for (first, column) in [(free, term), (start, count + term)] {
                for i in 0..series {
                    let at = (place.max(first + i), place.min(first + i));
                    gram[at] = walks.fixed[at] + linear[(i, column)];
                }
            }
        }
        let (slopes, (cross, square)) = (&walks.slopes, linear.get(.., 2 * count..).split_at_col(free));
        let left = beside(&[self.blocks.offsets.subrows(0, series), slopes.scaled(-1.0).as_ref()]);
        let right = beside(&[self.blocks.sums.subrows(self.levels.len(), series), cross]);
        add_product(gram.get_mut(start..end, free..start), left.as_ref(), right.transpose(), 1.0);
        self.blocks.complete(gram.get_mut(start..end, start..end), [slopes.as_ref(), square]);
        gram.get_mut(end.., end..).copy_from(walks.fixed.get(end.., end..));
        gram.get_mut(end.., ..free).copy_from(walks.fixed.get(end.., ..free));
        rounded
    }

    /// Adds up the products of all pairs, and returns the sums that are linear in the signs.
    fn sum(&mut self, grams: &Grams, walks: &Walks, signs: &[f64]) -> Mat<f64> {
        let series = grams.blocks.left;
        let mut linear = Mat::zeros(series, self.signed.ncols());
        self.levels.fill(0.0);
        self.levels[..series].copy_from_slice(grams.process.start.col_as_slice(0));
        for first in (0..signs.len()).step_by(self.signed.nrows()) {
            let dates = self.signed.nrows().min(signs.len() - first);
            vectorised(
                #[inline(always)]
                || {
                    for pair in 0..dates.div_ceil(2) {
                        self.record(grams, walks, signs, first + 2 * pair, pair);
                    }
                },
            );
            let [means, later, pushes] = self.columns.each_ref().map(|own| own.get(..series, ..dates.div_ceil(2)));
            T::add_product(self.sums[0].as_mut(), later, pushes.transpose());
            T::add_gram(self.sums[1].as_mut(), means.transpose());
            for j in 0..linear.ncols() {
                let factors = walks.linear.col_as_slice(j)[first..].iter().zip(&signs[first..]);
                self.signed.col_as_slice_mut(j).iter_mut().zip(factors).for_each(|(out, (a, sign))| *out = a * sign);
            }
            let residuals = walks.residuals.submatrix(0, first, series, dates);
            add_product(linear.as_mut(), residuals, self.signed.subrows(0, dates), 1.0);
        }
        linear
    }

    /// Writes the pair that starts at date `t` into a `column`, and moves the levels on by two dates.
    #[inline(always)]
    fn record(&mut self, grams: &Grams, walks: &Walks, signs: &[f64], t: usize, column: usize) {
        let Self { columns: [means, later, pushes], blocks, levels, .. } = self;
        let ((a, b), next, count) =
            (pair_weights(&grams.weights, t), (t + 1).min(signs.len() - 1), levels.len() / LANES);
        let (share, root, early_sign, late_sign) = (later_share((a, b)), (a + b).sqrt(), signs[t], signs[next]);
        let (offsets, sums) = blocks.enter::<T>(t / 2, a + b, |offsets| offsets.copy_from_slice(levels));
        let (level_sums, push_sums) = sums.split_at_mut(offsets.len());
        let summed = if T::IS_SINGLE { count } else { 0 };
        let (level_sums, push_sums) = (vectors_mut(level_sums, summed), vectors_mut(push_sums, summed));
        let (offsets, levels) = (&offsets.as_chunks().0[..summed], vectors_mut(levels, count));
        let (early, late) = (vectors(&walks.residuals, t, count), vectors(&walks.residuals, next, count));
        let early_forcing = vectors(&walks.forcing, walks.runs[t], count);
        let late_forcing = vectors(&walks.forcing, walks.runs[next], count);
        let means = vectors_mut(means.col_as_slice_mut(column), count);
        let later = vectors_mut(later.col_as_slice_mut(column), count);
        let pushes = vectors_mut(pushes.col_as_slice_mut(column), count);
        for i in 0..count {
            one_at_a_time();
            let (early, late) = (Lanes(early[i]) * early_sign, Lanes(late[i]) * late_sign);
            let level = if T::IS_SINGLE { Lanes(levels[i]) - Lanes(offsets[i]) } else { Lanes(levels[i]) };
            let change = early + Lanes(early_forcing[i]);
            let (mean, push) = (change.mul_add(Lanes::splat(share), level), early.mul_add(Lanes::splat(a), late * b));
            levels[i] = (Lanes(levels[i]) + change + late + Lanes(late_forcing[i])).0;
            (means[i], later[i], pushes[i]) = (rounded(mean * root), rounded(level + change), rounded(push));
            if T::IS_SINGLE {
                level_sums[i] = mean.mul_add(Lanes::splat(a + b), Lanes(level_sums[i])).0;
                push_sums[i] = (Lanes(push_sums[i]) + push).0;
            }
        }
    }
}

#[inline(always)]
fn vectors(matrix: &Mat<f64>, column: usize, count: usize) -> &[[f64; LANES]] {
    &matrix.col_as_slice(column).as_chunks().0[..count]
}

#[inline(always)]
fn vectors_mut<T>(values: &mut [T], count: usize) -> &mut [[T; LANES]] {
    &mut values.as_chunks_mut().0[..count]
}

#[inline(always)]
fn rounded<T: Float>(values: Lanes) -> [T; LANES] {
    let mut rounded = [T::rounded(0.0); LANES];
    for lane in 0..LANES {
        rounded[lane] = T::rounded(values.0[lane]);
    }
    rounded
}
