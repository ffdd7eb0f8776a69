//! The triangular factor of a data matrix, to full accuracy however collinear its columns are.

use crate::batch::vectorised;
use crate::blocked::{Fill, both, fill_columns, solve_lower_in_place};
use crate::{Mat, MatRef, Matrix, add_gram, add_gram_except, cholesky_in_place, dot};
use std::ops::Range;

/// One Cholesky pass loses log₁₀‖L⁻¹‖² digits of 15; past this bound another pass wins them back.
const WELL_CONDITIONED: f64 = 3e5;
/// Each shifted pass resolves about six more digits of collinearity.
const MOST_PASSES: usize = 5;
/// Rounding error in a raw value, with room for files that were saved with 15 digits.
const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// A column that others explain to this share of its length has no digits left to test.
const LEAST_RESIDUAL: f64 = 1e-12;
const CHUNK_ROWS: usize = 512;
/// A triangular product is taken in strips of so many columns, which skip its zeros.
const STRIP_COLUMNS: usize = 32;
/// Rows are shared among threads from so many operations on, unless a Gram matrix for each takes too much memory.
const SHARED_WORK: usize = 20_000_000;
const LARGEST_SHARED_ORDER: usize = 1000;

/// A column that is a linear combination of earlier ones, up to the rounding of the raw values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependent {
    /// The dependent column.
    pub column: usize,
    /// The earlier columns that take part in the combination; none if the column is zero.
    pub on: Vec<usize>,
}

/// A diagonal block of a Gram matrix that follows from the other blocks or from a shortcut, and so need not be multiplied out.
pub struct Implied<'a> {
    /// The columns of the block.
    pub block: Range<usize>,
    /// Writes its lower triangle into the Gram matrix.
    pub complete: &'a dyn Fn(&mut Mat<f64>),
}

/// The lower triangular L with LL' = X'X, which is the R' of X = QR.
///
/// It comes from a Gram product and Cholesky. If the columns are nearly collinear, the pass is repeated
/// on XL⁻ᵀ, which is as accurate as Householder QR (Fukaya, Kannan, Nakatsukasa, Yamamoto and
/// Yanagisawa 2020). X is streamed in chunks of rows and never held whole.
///
/// ```
/// use coint_linalg::{Factor, from_rows};
/// let x = from_rows(&[[1.0, 3.0], [1.0, 5.0], [1.0, 7.0]]);
/// let slope = Factor::of(x.as_ref()).unwrap().regress(1, 1..2);
/// assert!((slope[(0, 0)] - 5.0).abs() < 1e-12);
/// ```
#[derive(Debug, Clone)]
pub struct Factor {
    /// Shared, so that cloning costs nothing.
    lower: std::sync::Arc<Mat<f64>>,
}

impl Factor {
    /// Factors a matrix that is held in memory.
    pub fn of(x: MatRef<'_, f64>) -> Result<Self, Dependent> {
        let fill = |column: usize, first: usize, out: &mut [f64]| {
            out.iter_mut().zip(x.col(column).get(first..).iter()).for_each(|(out, value)| *out = *value);
        };
        Self::streamed(x.nrows(), &vec![0.0; x.ncols()], &fill, None)
    }

    /// Factors the matrix whose columns, from row `first` on, are written by `fill(column, first, out)`.
    ///
    /// `magnitudes` holds, for each column, the typical size of the raw values that it was computed
    /// from. A difference of two prices near 10⁹ carries their rounding error, not its own.
    pub fn streamed(
        rows: usize,
        magnitudes: &[f64],
        fill: &Fill<'_>,
        implied: Option<Implied<'_>>,
    ) -> Result<Self, Dependent> {
        let order = magnitudes.len();
        let gram_after = |lower: Option<&Mat<f64>>, implied: Option<Implied<'_>>| {
            let pass = Pass { order, fill, lower, known: implied.as_ref().map(|implied| implied.block.clone()) };
            let mut gram = pass.gram(0..rows, if order <= LARGEST_SHARED_ORDER { 3 } else { 0 });
            implied.iter().for_each(|implied| (implied.complete)(&mut gram));
            gram
        };

        let gram = gram_after(None, implied);
        let lengths: Vec<f64> = (0..order).map(|j| gram[(j, j)].sqrt()).collect();
        if let Some(column) = lengths.iter().position(|length| !length.is_normal()) {
            return Err(Dependent { column, on: vec![] });
        }
        let noise: Vec<f64> = (0..order)
            .map(|j| (ROUNDING * magnitudes[j] * (rows as f64).sqrt()).max(LEAST_RESIDUAL * lengths[j]))
            .collect();
        let noisiest = (0..order).map(|j| noise[j] / lengths[j]).fold(0.0, f64::max);

        let (mut lower, mut condition) = one_pass(gram).unwrap_or_else(|| shifted_pass(&gram_after(None, None)));
        if condition.sqrt() * noisiest * (order as f64).sqrt() < 0.1 && condition < WELL_CONDITIONED {
            return Ok(Self { lower: lower.into() });
        }
        for _ in 1..MOST_PASSES {
            find_dependent(&lower, &noise, &lengths)?;
            if condition < WELL_CONDITIONED {
                break;
            }
            let gram = gram_after(Some(&lower), None);
            let (refinement, remaining) = one_pass(gram.clone()).unwrap_or_else(|| shifted_pass(&gram));
            (lower, condition) = (lower.times(&refinement), remaining);
        }
        find_dependent(&lower, &noise, &lengths)?;
        Ok(Self { lower: lower.into() })
    }

    /// Factors a Gram matrix given by its lower triangle, if one pass is enough for nine digits.
    pub fn of_gram(gram: Mat<f64>) -> Option<Self> {
        let (lower, condition) = one_pass(gram)?;
        (condition < WELL_CONDITIONED).then_some(Self { lower: lower.into() })
    }

    /// Factors a Gram matrix in one pass, for a draw that needs few digits.
    pub fn of_simulated_gram(mut gram: Mat<f64>) -> Option<Self> {
        cholesky_in_place(gram.as_mut()).then_some(Self { lower: gram.into() })
    }

    /// The factor L.
    pub fn lower(&self) -> MatRef<'_, f64> {
        Mat::as_ref(&self.lower)
    }

    /// Least-squares coefficients of the `targets` columns on the first `regressors`, a column per target.
    pub fn regress(&self, regressors: usize, targets: Range<usize>) -> Mat<f64> {
        self.lower.get(..regressors, ..regressors).solve_lower_t(self.lower.get(targets, ..regressors).transpose())
    }

    /// For each row x of a matrix like the one that was factored, the squared length of L⁻¹x without its first `skipped`
    /// entries. That is the Mahalanobis distance of the later columns, given those. `fill` is as for [`Factor::streamed`].
    pub fn squared_lengths(&self, rows: usize, skipped: usize, fill: &Fill<'_>) -> Vec<f64> {
        let (order, mut lengths) = (self.lower.nrows(), vec![0.0; rows]);
        let inverse = self.lower.solve_lower(Mat::identity(order, order));
        add_squared_lengths(inverse.get(skipped.., ..), fill, 0, &mut lengths);
        lengths
    }

    /// (X'X)⁻¹ of the first `regressors` columns.
    pub fn inverse_gram(&self, regressors: usize) -> Mat<f64> {
        let inverse = self.lower.get(..regressors, ..regressors).solve_lower(Mat::identity(regressors, regressors));
        inverse.t_times(&inverse)
    }
}

/// `inverse` has the last rows of L⁻¹, and `lengths` belongs to the rows from `first` on.
fn add_squared_lengths(inverse: MatRef<'_, f64>, fill: &Fill<'_>, first: usize, lengths: &mut [f64]) {
    let (count, order) = inverse.shape();
    if lengths.len() > CHUNK_ROWS && lengths.len() * order * (order + 20) >= SHARED_WORK {
        let (early, late) = lengths.split_at_mut(lengths.len().div_ceil(2 * CHUNK_ROWS) * CHUNK_ROWS);
        let middle = first + early.len();
        return both(
            || add_squared_lengths(inverse, fill, first, early),
            || add_squared_lengths(inverse, fill, middle, late),
        );
    }
    let height = lengths.len().min(CHUNK_ROWS);
    let (mut chunk, mut strip) = (Mat::zeros(height, order), Mat::zeros(height, count.min(STRIP_COLUMNS)));
    for (lengths, first) in lengths.chunks_mut(CHUNK_ROWS).zip((first..).step_by(CHUNK_ROWS)) {
        fill_columns(chunk.subrows_mut(0, lengths.len()), 0, first, fill);
        for start in (0..count).step_by(STRIP_COLUMNS) {
            let end = count.min(start + STRIP_COLUMNS);
            let (used, out) = (order - count + end, strip.get_mut(..lengths.len(), ..end - start));
            let (rows, weights) = (chunk.get(..lengths.len(), ..used), inverse.get(start..end, ..used).transpose());
            faer::linalg::matmul::matmul(out, faer::Accum::Replace, rows, weights, 1.0, faer::Par::Seq);
            for j in 0..end - start {
                lengths.iter_mut().zip(strip.col_as_slice(j)).for_each(|(length, entry)| *length += entry * entry);
            }
        }
    }
}

/// One pass over the rows of X·`lower`⁻ᵀ, which leaves out the `known` block of their Gram matrix.
struct Pass<'a> {
    order: usize,
    fill: &'a Fill<'a>,
    lower: Option<&'a Mat<f64>>,
    known: Option<Range<usize>>,
}

impl Pass<'_> {
    /// Threads share the `rows` in halves, so many `splits` deep, if each half is worth a matrix of its own.
    fn gram(&self, rows: Range<usize>, splits: u32) -> Mat<f64> {
        let (order, middle) = (self.order, rows.start + rows.len() / 2);
        if self.known == Some(0..order) {
            return Mat::zeros(order, order);
        }
        if splits > 0 && rows.len() >= 2 * order.max(CHUNK_ROWS / 2) && rows.len() * order * order >= SHARED_WORK {
            let (mut first, mut second) = (Mat::new(), Mat::new());
            both(
                || first = self.gram(rows.start..middle, splits - 1),
                || second = self.gram(middle..rows.end, splits - 1),
            );
            first += second;
            return first;
        }
        let (mut gram, mut chunk) = (Mat::zeros(order, order), Mat::zeros(rows.len().min(CHUNK_ROWS), order));
        for first in rows.clone().step_by(CHUNK_ROWS) {
            let height = CHUNK_ROWS.min(rows.end - first);
            fill_columns(chunk.subrows_mut(0, height), 0, first, self.fill);
            if let Some(lower) = self.lower {
                solve_lower_in_place(lower.as_ref(), chunk.subrows_mut(0, height).transpose_mut());
            }
            match &self.known {
                Some(known) => add_gram_except(gram.as_mut(), chunk.subrows(0, height), known.clone()),
                None => add_gram(gram.as_mut(), chunk.subrows(0, height), 1.0),
            }
        }
        gram
    }
}

/// One Cholesky pass, and its condition ‖L⁻¹‖² for unit-length columns.
fn one_pass(mut gram: Mat<f64>) -> Option<(Mat<f64>, f64)> {
    let diagonal = gram.diagonal_vec();
    let condition = cholesky_in_place(gram.as_mut()).then(|| condition(gram.as_ref(), &diagonal))?;
    Some((gram, condition))
}

/// A matrix that is singular to working precision is shifted, which still gives a preconditioner for the next pass.
fn shifted_pass(gram: &Mat<f64>) -> (Mat<f64>, f64) {
    let shifted = |attempt: i32| {
        let mut gram = gram.clone();
        (0..gram.nrows()).for_each(|j| gram[(j, j)] = gram[(j, j)].max(1e-300) * (1.0 + 1e-13 * 30f64.powi(attempt)));
        gram.cholesky()
    };
    ((0..10).find_map(shifted).unwrap_or_else(|| Mat::identity(gram.nrows(), gram.nrows())), f64::INFINITY)
}

/// ‖L⁻¹‖² for columns of unit length, by inverse iteration: the factor by which errors in a Gram matrix can grow.
/// `lower` is its Cholesky factor, with contiguous columns, and `diagonal` its diagonal.
pub fn condition(lower: MatRef<'_, f64>, diagonal: &[f64]) -> f64 {
    let below = |j: usize| &lower.col(j).try_as_col_major().expect("columns are contiguous").as_slice()[j + 1..];
    let inverses: Vec<f64> = lower.diagonal_vec().into_iter().map(f64::recip).collect();
    let lengths: Vec<f64> = diagonal.iter().map(|square| square.sqrt()).collect();
    let rescale = |vector: &mut [f64], factor: f64| {
        vector.iter_mut().zip(&lengths).for_each(|(entry, length)| *entry *= factor * length);
        dot(vector, vector).sqrt()
    };
    let mut start = crate::decompose::patternless(diagonal.len(), 0);
    let vector = start.col_as_slice_mut(0);
    let mut growth = dot(vector, vector).sqrt();
    for _ in 0..2 {
        rescale(vector, growth.recip());
        // Every draw in single precision comes here, and on one vector faer's blocked solves are slower.
        vectorised(
            #[inline(always)]
            || {
                for j in 0..vector.len() {
                    vector[j] *= inverses[j];
                    let own = vector[j];
                    for (entry, factor) in vector[j + 1..].iter_mut().zip(below(j)) {
                        *entry -= own * factor;
                    }
                }
                for j in (0..vector.len()).rev() {
                    vector[j] = (vector[j] - dot(&vector[j + 1..], below(j))) * inverses[j];
                }
            },
        );
        growth = rescale(vector, 1.0);
    }
    if growth.is_nan() { f64::INFINITY } else { growth }
}

/// Row j of L⁻¹ combines the columns into a unit-length residual. If their rounding errors alone
/// could give that length, column j holds nothing of its own.
fn find_dependent(lower: &Mat<f64>, noise: &[f64], lengths: &[f64]) -> Result<(), Dependent> {
    let order = noise.len();
    let inverse = lower.solve_lower(Mat::identity(order, order));
    for column in 0..order {
        let rounding: f64 = (0..=column).map(|i| (inverse[(column, i)] * noise[i]).powi(2)).sum();
        if rounding >= 1.0 || rounding.is_nan() {
            let share = |i: usize| (inverse[(column, i)] * lengths[i]).abs();
            let least = (1e-6 * share(column)).max(30.0 * rounding.sqrt());
            return Err(Dependent { column, on: (0..column).filter(|&i| share(i) > least).collect() });
        }
    }
    Ok(())
}
