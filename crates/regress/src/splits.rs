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
    let width = base + count;
    let mut splits = Splits { cuts, sums: Batch::zeros(count, width), last: Batch::zeros(kept, width), base };
    let (mut sums, mut recent, mut rows, mut done) = (vec![0.0; count * width], vec![0.0; kept * width], 0, 0);
    for (own, changing) in pieces {
        vectorised(
            #[inline(always)]
            || {
                for t in 0..own.ncols() {
                    let Some(&cut) = cuts.get(done) else { return };
                    let (own, changing) = (own.col_as_slice(t), changing.col_as_slice(t));
                    for (i, weight) in changing.iter().enumerate() {
                        let (first, second) = sums[i * width..][..width].split_at_mut(base);
                        first.iter_mut().zip(own).for_each(|(sum, value)| *sum += weight * value);
                        second.iter_mut().zip(changing).for_each(|(sum, value)| *sum += weight * value);
                    }
                    if kept > 0 {
                        recent.copy_within(..(kept - 1) * width, width);
                        recent[..base].copy_from_slice(own);
                        recent[base..width].copy_from_slice(changing);
                    }
                    rows += 1;
                    if rows < cut {
                        continue;
                    }
                    let lane = done % LANES;
                    for (batch, values, height) in [(&mut splits.sums, &sums, count), (&mut splits.last, &recent, kept)]
                    {
                        for i in 0..height {
                            batch
                                .row_mut(i)
                                .iter_mut()
                                .zip(&values[i * width..])
                                .for_each(|(to, value)| to.0[lane] = *value);
                        }
                    }
                    done += 1;
                    if lane + 1 == LANES || done == cuts.len() {
                        splits.cuts = &cuts[done - lane - 1..done];
                        visit(&splits);
                    }
                }
            },
        );
        if done == cuts.len() {
            return;
        }
    }
}
