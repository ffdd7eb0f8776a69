//! The sums behind a search over dates.
//!
//! A break at row b adds to a regression the columns w_t·1\[t < b\]. Beside w itself they span the same as those that
//! start at b. Their products with the regression's own columns are sums over the rows before b, so each candidate
//! adds one row to the sums of the one before it, and a whole search is one pass over the rows.

use coint_linalg::Mat;
use coint_linalg::batch::{Batch, LANES, Lanes, vectorised};
use std::ops::Range;

/// A column that the others explain but for this share of its square is lost in the rounding of the sums.
const LEAST_SHARE: f64 = 1e-11;

/// The sums before up to eight cuts, one in each lane. Use it inside [`vectorised`].
pub struct Splits<'a> {
    /// The number of rows before each cut.
    pub cuts: &'a [usize],
    /// Σ w_t·(q_t', w_t') over those rows, for the base columns q and the changing columns w.
    pub sums: Batch,
    /// (q_t', w_t') of the last rows before the cut, the latest first.
    pub last: Batch,
    base: usize,
}

impl Splits<'_> {
    /// The product of two changing columns.
    #[inline(always)]
    pub fn product(&self, i: usize, j: usize) -> Lanes {
        self.sums[(i, self.base + j)]
    }

    /// The same once these orthonormal `base` columns are taken out of both.
    #[inline(always)]
    pub fn unexplained(&self, i: usize, j: usize, base: Range<usize>) -> Lanes {
        self.product(i, j) - Lanes::dot(&self.sums.row(i)[base.clone()], &self.sums.row(j)[base])
    }

    /// 0, or NaN where a changing column is collinear with those before it. Their pivots in `factor` begin at `start`.
    #[inline(always)]
    pub fn fault(&self, factor: &Batch, start: usize) -> Lanes {
        let pivot = |i: usize| factor[(start + i, start + i)];
        let check = |i: usize| unless_collinear(pivot(i) * pivot(i), self.product(i, i)) * 0.0;
        (0..self.sums.row(0).len() - self.base).map(check).fold(Lanes::ZERO, |sum, check| sum + check)
    }
}

/// The `remainder` of a column's `square` once others are taken out; NaN if rounding is all that is left.
#[inline(always)]
pub fn unless_collinear(remainder: Lanes, square: Lanes) -> Lanes {
    remainder.zip(square, |remainder, square| if remainder > LEAST_SHARE * square { remainder } else { f64::NAN })
}

/// Calls `visit` with the sums before each of the increasing `cuts`, and with so many `kept` rows before it.
/// `pieces` has the base and the changing columns, as [`Columns::by_rows`](crate::Columns::by_rows) lays them out.
///
/// ```
/// use coint_linalg::from_rows;
/// let (base, changing) = (from_rows(&[[1.0, 2.0, 3.0]]), from_rows(&[[1.0, 1.0, 1.0]]));
/// coint_regress::for_each_split([(base, changing)], &[1, 3], 0, |splits| {
///     assert_eq!(splits.sums[(0, 0)].0[..2], [1.0, 6.0]);
/// });
/// ```
pub fn for_each_split(
    pieces: impl IntoIterator<Item = (Mat<f64>, Mat<f64>)>,
    cuts: &[usize],
    kept: usize,
    mut visit: impl FnMut(&Splits<'_>),
) {
    let mut pieces = pieces.into_iter().peekable();
    let Some((base, count)) = pieces.peek().map(|(base, changing)| (base.nrows(), changing.nrows())) else { return };
    let (width, ring) = (base + count, kept.max(1));
    let mut splits = Splits { cuts, sums: Batch::zeros(count, width), last: Batch::zeros(kept, width), base };
    let (mut sums, mut recent, mut rows, mut done) = (vec![0.0; count * width], vec![0.0; ring * width], 0, 0);
    for (own, changing) in pieces {
        let mut t = 0;
        while t < own.ncols() {
            let Some(&cut) = cuts.get(done) else { return };
            let end = own.ncols().min(t + cut - rows);
            vectorised(
                #[inline(always)]
                || {
                    for t in t..end {
                        let row = &mut recent[rows % ring * width..][..width];
                        row[..base].copy_from_slice(own.col_as_slice(t));
                        row[base..].copy_from_slice(changing.col_as_slice(t));
                        for (sums, weight) in sums.chunks_exact_mut(width).zip(&row[base..]) {
                            sums.iter_mut().zip(&*row).for_each(|(sum, value)| *sum += weight * value);
                        }
                        rows += 1;
                    }
                },
            );
            t = end;
            if rows < cut {
                continue;
            }
            let lane = done % LANES;
            let store = |to: &mut [Lanes], from: &[f64]| to.iter_mut().zip(from).for_each(|(to, x)| to.0[lane] = *x);
            (0..count).for_each(|i| store(splits.sums.row_mut(i), &sums[i * width..]));
            (0..kept).for_each(|i| store(splits.last.row_mut(i), &recent[(rows + ring - 1 - i) % ring * width..]));
            done += 1;
            if done % LANES == 0 || done == cuts.len() {
                splits.cuts = &cuts[done - lane - 1..done];
                visit(&splits);
            }
        }
    }
}
