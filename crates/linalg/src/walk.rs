//! The cross-products of a walk and its steps, in two thirds of the usual operations.

use crate::blocked::{Fill, add_wide_product, both, fill_columns};
use crate::{Mat, MatMut, add_gram};
use faer::reborrow::{Reborrow, ReborrowMut};

/// Pairs of rows in a chunk. A power of two would map all columns to the same lines of the cache.
const CHUNK_PAIRS: usize = 184;

/// For the columns \[e, X\] that `fill` writes, with X_{t+1} = X_t + e_t, adds X'e and the lower triangle of X'X to their
/// places in `gram`, which must hold zeros. The block of e'e is scratch memory.
///
/// For two rows in a row, with X̄ = X₁ + e₁/2, X₁X₁' + X₂X₂' = 2X̄X̄' + e₁e₁'/2 and X₁e₁' + X₂e₂' = X₂(e₁ + e₂)' − e₁e₁'.
pub fn add_walk_products(gram: MatMut<'_, f64>, rows: usize, fill: &Fill<'_>) {
    let (series, pairs) = (gram.nrows() / 2, rows / 2);
    let (mut steps, _, mut cross, mut square) = gram.split_at_mut(series, series);
    let combined = |column: usize, first: usize, out: &mut [f64]| {
        let (height, mut raw) = (out.len() / 4, [[0.0; 2 * CHUNK_PAIRS]; 2]);
        fill(column, 2 * first, &mut raw[0][..2 * height]);
        fill(series + column, 2 * first, &mut raw[1][..2 * height]);
        for (pair, ([early, late], [level, next])) in
            raw[0].as_chunks().0.iter().zip(raw[1].as_chunks().0).take(height).enumerate()
        {
            (out[pair], out[height + pair]) = (*early, level + early / 2.0);
            (out[2 * height + pair], out[3 * height + pair]) = (*next, early + late);
        }
    };
    let mut chunk = Mat::zeros(4 * pairs.min(CHUNK_PAIRS), series);
    for first in (0..pairs).step_by(CHUNK_PAIRS) {
        let height = CHUNK_PAIRS.min(pairs - first);
        fill_columns(chunk.subrows_mut(0, 4 * height), 0, first, &combined);
        let [early, means, later, sums] = [0, 1, 2, 3].map(|part| chunk.subrows(part * height, height));
        both(
            || both(|| add_gram(steps.rb_mut(), early, 1.0), || add_gram(square.rb_mut(), means, 2.0)),
            || add_wide_product(cross.rb_mut(), later.transpose(), sums, 1.0),
        );
    }
    // An odd row has no partner, and is multiplied out.
    let mut last = vec![0.0; 2 * series];
    if rows % 2 == 1 {
        last.chunks_mut(1).enumerate().for_each(|(column, out)| fill(column, rows - 1, out));
    }
    let (steps, (step, level)) = (steps.rb(), last.split_at(series));
    both(
        || {
            for (j, i) in (0..series).flat_map(|j| (j..series).map(move |i| (j, i))) {
                square[(i, j)] += steps[(i, j)] / 2.0 + level[i] * level[j];
            }
        },
        || {
            for j in 0..series {
                (0..series).for_each(|i| cross[(i, j)] += level[i] * step[j] - steps[(i.max(j), i.min(j))]);
            }
        },
    );
}
