//! One symmetric matrix to tridiagonal form.
//!
//! Each reflection is applied in the same pass over memory that multiplies by the next one, on a packed
//! triangle of aligned tiles. This step is serial, and so bounds a wide test; faer's routine takes 1.3 to 1.8 times as long.

use crate::MatRef;
use crate::batch::{LANES, Lanes, Tridiagonal, vectorised};

/// Columns are taken in pairs. Each holds its rows down to the end of its diagonal tile.
struct Packed(Vec<[Lanes; 2]>);

impl Packed {
    fn span(pair: usize) -> std::ops::Range<usize> {
        let (tile, per_tile) = (2 * pair / LANES, LANES / 2);
        let start = per_tile * tile * (tile + 1) / 2 + pair % per_tile * (tile + 1);
        start..start + tile + 1
    }

    fn new(lower: MatRef<'_, f64>) -> Self {
        let order = lower.nrows();
        let entry = |i: usize, j: usize| if i.max(j) < order { lower[(i.max(j), i.min(j))] } else { 0.0 };
        let tiles = |pair: usize| {
            (0..Self::span(pair).len())
                .map(move |tile| [0, 1].map(|side| Lanes::from_fn(|i| entry(tile * LANES + i, 2 * pair + side))))
        };
        Self((0..order.div_ceil(2)).flat_map(tiles).collect())
    }
}

#[inline(always)]
fn at(vector: &[Lanes], index: usize) -> f64 {
    vector[index / LANES].0[index % LANES]
}

#[inline(always)]
fn total(lanes: Lanes) -> f64 {
    // Seen through, this sum makes the compiler vectorise the loop before it across the wrong axis.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes).0;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn clear_from(vector: &mut [Lanes], index: usize) {
    vector[index / LANES].0[index % LANES..].fill(0.0);
}

/// The tridiagonal form of the matrix with this lower triangle, in every lane.
pub(crate) fn tridiagonal(lower: MatRef<'_, f64>) -> Tridiagonal {
    let (order, mut packed) = (lower.nrows(), Packed::new(lower));
    let mut result = Tridiagonal::new(order);
    // The matrix still lacks the update −vw' − wv' of the last step.
    let [mut v, mut w, mut next, mut image] = [(); 4].map(|()| vec![Lanes::ZERO; order.div_ceil(LANES)]);
    vectorised(
        #[inline(always)]
        || {
            for last in (0..order).rev() {
                let column = &packed.0[Packed::span(last / 2)];
                let (tiles, v_last, w_last) = (column.len(), at(&v, last), at(&w, last));
                for i in 0..tiles {
                    (next[i], image[i]) = (column[i][last % 2] - v[i] * w_last - w[i] * v_last, Lanes::ZERO);
                }
                result.diagonal[last] = Lanes::splat(at(&next, last));
                clear_from(&mut next, last);
                let square = total(Lanes::dot(&next[..tiles], &next[..tiles]));
                result.beside_squared[last] = Lanes::splat(square);
                let Some(pivot) = last.checked_sub(1) else { break };
                let length = square.sqrt().copysign(at(&next, pivot));
                let weight = if square > 1e-290 { 1.0 / at(&next, pivot).mul_add(length, square) } else { 0.0 };
                next[pivot / LANES].0[pivot % LANES] += length;
                for pair in 0..last.div_ceil(2) {
                    update_and_multiply(&mut packed.0[Packed::span(pair)], 2 * pair, [&v, &w, &next], &mut image);
                }
                clear_from(&mut image, last);
                let along = 0.5 * weight * total(Lanes::dot(&next[..tiles], &image[..tiles]));
                for i in 0..tiles {
                    (v[i], w[i]) = (next[i], (image[i] - next[i] * along) * weight);
                }
            }
        },
    );
    result.normalise();
    result
}

/// Takes vw' + wv' off two columns, and adds their part of the symmetric product with `next` to `image`.
#[inline(always)]
fn update_and_multiply(tiles: &mut [[Lanes; 2]], first: usize, [v, w, next]: [&[Lanes]; 3], image: &mut [Lanes]) {
    let own = |vector: &[Lanes], sign: f64| {
        [Lanes::splat(sign * at(vector, first)), Lanes::splat(sign * at(vector, first + 1))]
    };
    let (v_own, w_own, next_own, count) = (own(v, -1.0), own(w, -1.0), own(next, 1.0), tiles.len());
    let (v, w, next, image) = (&v[..count], &w[..count], &next[..count], &mut image[..count]);
    let mut sums = [Lanes::ZERO; 2];
    for i in 0..count {
        let left = v[i].mul_add(w_own[0], w[i].mul_add(v_own[0], tiles[i][0]));
        let right = v[i].mul_add(w_own[1], w[i].mul_add(v_own[1], tiles[i][1]));
        (tiles[i], image[i]) = ([left, right], left.mul_add(next_own[0], right.mul_add(next_own[1], image[i])));
        // The diagonal tile is stored whole, so it needs no mirror image.
        if i + 1 == count {
            break;
        }
        sums = [left.mul_add(next[i], sums[0]), right.mul_add(next[i], sums[1])];
    }
    for side in 0..2 {
        image[count - 1].0[first % LANES + side] += total(sums[side]);
    }
}
