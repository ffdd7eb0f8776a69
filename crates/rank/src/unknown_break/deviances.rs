//! The likelihood of each rank at each date of a break, in one pass over the rows.
//!
//! A break at row b gives the model of Johansen, Mosconi and Nielsen (2000) an impulse on each of k rows, and a step in
//! the relations; or with a trend, a free step and a broken trend in the relations. Its deviance, −2 ln L less a
//! constant, is T·(ln det S₀₀ + Σ_{i ≤ r} ln(1 − λᵢ)).

use coint_linalg::batch::{Batch, Lanes, Spectrum, vectorised};
use coint_linalg::{Blocks, Mat, Matrix};
use coint_regress::{Column, Columns, Splits, for_each_split, unless_collinear};
use coint_var_model::{Regression, Trend};
use std::ops::Range;

/// For each of the increasing `ranks`, the deviance with a new regime from each of the `rows`; NaN where that model
/// cannot be fitted. `regression` has no break, and its deviance at rank 0 counts as 0.
pub(super) fn deviances(regression: &Regression, rows: Range<usize>, ranks: &[usize]) -> Vec<Vec<f64>> {
    let (design, blocks) = (regression.design(), regression.blocks());
    let terms =
        [Column::constant(), Column::trend()][..1 + usize::from(design.trend() == Trend::RestrictedTrend)].to_vec();
    let (terms, columns) =
        (Columns::new(terms, design.rows()).weighted(design.weights()), design.columns(design.variables()));
    let mut model = Broken::new(regression, terms.columns.len());
    let (mut spectrum, size) = (Spectrum::new(model.blocks), design.observations() as f64);
    let mut found = vec![Vec::with_capacity(rows.len()); ranks.len()];
    // Equations count from row k, so that a cut at b follows the k impulses. Beside those, the step may end there too.
    let cuts: Vec<usize> = rows.collect();
    for_each_split(
        columns.orthonormal_by_rows(regression.factor()).zip(terms.by_rows()),
        &cuts,
        design.lags(),
        |splits| {
            let ln_det = model.factor(splits);
            spectrum.load_factor(&model.gram);
            let (mut gain, mut done) = (Lanes::ZERO, 0);
            for (found, &rank) in found.iter_mut().zip(ranks) {
                gain =
                    if rank == blocks.left { spectrum.log_sum(0..rank) } else { gain + spectrum.log_sum(done..rank) };
                found.extend(&((ln_det - gain) * size).0[..splits.cuts.len()]);
                done = rank;
            }
        },
    );
    found
}

/// The cross-products of \[free terms of the break, Z₀, Z₁, its restricted term\] given Z₂.
///
/// Given Z₂, Z₀ spans the orthonormal columns Q₀, and Z₁ the columns Q₁ + Q₀B'.
struct Broken {
    unbroken: Blocks,
    blocks: Blocks,
    lags: usize,
    /// B, and I + BB'.
    ratio: Mat<f64>,
    levels: Mat<f64>,
    /// The terms of the break in the orthonormal columns, and their own products.
    terms: Batch,
    products: Batch,
    gram: Batch,
}

impl Broken {
    fn new(regression: &Regression, shifting: usize) -> Self {
        let (unbroken, lags) = (regression.blocks(), regression.design().lags());
        let blocks = Blocks { regressors: lags + shifting - 1, left: unbroken.left, right: unbroken.right + 1 };
        let (lower, start) = (regression.factor().lower(), unbroken.right_start());
        let ratio = lower.get(start.., start..).solve_lower(lower.get(start.., unbroken.regressors..start));
        let levels = ratio.times_t(&ratio) + Mat::<f64>::identity(unbroken.right, unbroken.right);
        let (terms, products) =
            (Batch::zeros(lags + shifting, unbroken.total()), Batch::zeros(lags + shifting, lags + shifting));
        Self {
            unbroken,
            blocks,
            lags,
            ratio,
            levels,
            terms,
            products,
            gram: Batch::zeros(blocks.total(), blocks.total()),
        }
    }

    /// Factors them, and returns ln det S₀₀.
    fn factor(&mut self, splits: &Splits<'_>) -> Lanes {
        let Self { unbroken, blocks, lags, ratio, levels, terms, products, gram } = self;
        let (Blocks { regressors: given, left, right }, base, lags) = (*unbroken, unbroken.total(), *lags);
        let (free, last) = (blocks.regressors, blocks.total() - 1);
        let place = |term: usize| if term < free { term } else { last };
        let fault = vectorised(
            #[inline(always)]
            || {
                for i in 0..=free {
                    // An impulse has the weight of its row, so that one on no observation fails.
                    let (own, weight) = if i < lags {
                        (splits.last.row(i), splits.last[(i, base)])
                    } else {
                        (splits.sums.row(i - lags), Lanes::splat(1.0))
                    };
                    terms.row_mut(i).iter_mut().zip(own).for_each(|(term, own)| *term = *own * weight);
                    for j in 0..=i {
                        products[(i, j)] = match (i.checked_sub(lags), j.checked_sub(lags)) {
                            (Some(i), Some(j)) => splits.product(i, j),
                            (Some(i), None) => splits.last[(j, base)] * splits.last[(j, base + i)],
                            _ => weight * weight * f64::from(i == j),
                        };
                        gram[(place(i), place(j))] =
                            products[(i, j)] - Lanes::dot(&terms.row(i)[..given], terms.row(j));
                    }
                    let (changes, rest) = terms.row(i)[given..].split_at(left);
                    for j in 0..left + right {
                        let mut value = if j < left { changes[j] } else { rest[j - left] };
                        for (series, change) in changes.iter().enumerate().filter(|_| j >= left) {
                            value = change.mul_add(Lanes::splat(ratio[(j - left, series)]), value);
                        }
                        gram[(place(i).max(free + j), place(i).min(free + j))] = value;
                    }
                }
                for i in 0..left + right {
                    for j in 0..=i {
                        gram[(free + i, free + j)] = Lanes::splat(match (i.checked_sub(left), j.checked_sub(left)) {
                            (Some(i), Some(j)) => levels[(i, j)],
                            (Some(i), None) => ratio[(i, j)],
                            _ => f64::from(i == j),
                        });
                    }
                }
                gram.cholesky(0..last + 1);
                let mut fault = Lanes::ZERO;
                for i in 0..=free {
                    let pivot = gram[(place(i), place(i))];
                    fault += unless_collinear(pivot * pivot, products[(i, i)]) * 0.0;
                }
                fault
            },
        );
        let pivots = (free..free + left).fold(Lanes::splat(1.0), |product, i| product * gram[(i, i)]);
        pivots.map(f64::ln) * 2.0 + fault
    }
}
