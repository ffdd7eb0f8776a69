//! The triangular factor of a data matrix, to full accuracy however collinear its columns are.

use crate::blocked::solve_lower_in_place;
use crate::{Mat, MatMut, MatRef, Matrix, add_gram, cholesky_in_place};

/// One Cholesky pass loses log₁₀‖L⁻¹‖² digits of 15; past this bound another pass wins them back.
const WELL_CONDITIONED: f64 = 3e5;
/// Each shifted pass resolves about six more digits of collinearity.
const MOST_PASSES: usize = 5;
/// Rounding error in a raw value, with room for files that were saved with 15 digits.
const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// A column that others explain to this share of its length has no digits left to test.
const LEAST_RESIDUAL: f64 = 1e-12;
const CHUNK_ROWS: usize = 512;

/// A column that is a linear combination of earlier ones, up to the rounding of the raw values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependent {
    /// The dependent column.
    pub column: usize,
    /// The earlier columns that take part in the combination; none if the column is zero.
    pub on: Vec<usize>,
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
    lower: Mat<f64>,
}

impl Factor {
    /// Factors a matrix that is held in memory.
    pub fn of(x: MatRef<'_, f64>) -> Result<Self, Dependent> {
        let fill = |first: usize, mut chunk: MatMut<'_, f64>| chunk.copy_from(x.subrows(first, chunk.nrows()));
        Self::streamed(x.nrows(), &vec![0.0; x.ncols()], &fill)
    }

    /// Factors the matrix whose rows from `first` on are written by `fill(first, chunk)`.
    ///
    /// `magnitudes` holds, for each column, the typical size of the raw values that it was computed
    /// from. A difference of two prices near 10⁹ carries their rounding error, not its own.
    pub fn streamed(rows: usize, magnitudes: &[f64], fill: &dyn Fn(usize, MatMut<'_, f64>)) -> Result<Self, Dependent> {
        let order = magnitudes.len();
        let mut chunk = Mat::zeros(rows.min(CHUNK_ROWS), order);
        let mut gram_after = |lower: Option<&Mat<f64>>| {
            let mut gram = Mat::zeros(order, order);
            for first in (0..rows).step_by(CHUNK_ROWS) {
                let height = CHUNK_ROWS.min(rows - first);
                fill(first, chunk.subrows_mut(0, height));
                if let Some(lower) = lower {
                    solve_lower_in_place(lower.as_ref(), chunk.subrows_mut(0, height).transpose_mut());
                }
                add_gram(gram.as_mut(), chunk.subrows(0, height), 1.0);
            }
            gram
        };

        let gram = gram_after(None);
        let lengths: Vec<f64> = (0..order).map(|j| gram[(j, j)].sqrt()).collect();
        if let Some(column) = lengths.iter().position(|length| !length.is_normal()) {
            return Err(Dependent { column, on: vec![] });
        }
        let noise: Vec<f64> = (0..order)
            .map(|j| (ROUNDING * magnitudes[j] * (rows as f64).sqrt()).max(LEAST_RESIDUAL * lengths[j]))
            .collect();
        let noisiest = (0..order).map(|j| noise[j] / lengths[j]).fold(0.0, f64::max);

        let (mut lower, mut condition) = factor_gram(gram);
        if condition.sqrt() * noisiest * (order as f64).sqrt() < 0.1 && condition < WELL_CONDITIONED {
            return Ok(Self { lower });
        }
        for _ in 1..MOST_PASSES {
            find_dependent(&lower, &noise, &lengths)?;
            if condition < WELL_CONDITIONED {
                break;
            }
            let (refinement, remaining) = factor_gram(gram_after(Some(&lower)));
            (lower, condition) = (lower.times(&refinement), remaining);
        }
        find_dependent(&lower, &noise, &lengths)?;
        Ok(Self { lower })
    }

    /// Factors a Gram matrix given by its lower triangle, if one pass is enough for nine digits.
    pub fn of_gram(gram: Mat<f64>) -> Option<Self> {
        let (lower, condition) = factor_gram(gram);
        (condition < WELL_CONDITIONED).then_some(Self { lower })
    }

    /// Factors a Gram matrix in one pass, for a draw that needs few digits.
    pub fn of_simulated_gram(mut gram: Mat<f64>) -> Option<Self> {
        cholesky_in_place(gram.as_mut()).then_some(Self { lower: gram })
    }

    /// The factor L.
    pub fn lower(&self) -> MatRef<'_, f64> {
        self.lower.as_ref()
    }

    /// Least-squares coefficients of the `targets` columns on the first `regressors`, a column per target.
    pub fn regress(&self, regressors: usize, targets: std::ops::Range<usize>) -> Mat<f64> {
        self.lower.get(..regressors, ..regressors).solve_lower_t(self.lower.get(targets, ..regressors).transpose())
    }

    /// The cross-products of the residuals of that regression.
    pub fn residual_products(&self, regressors: usize, targets: std::ops::Range<usize>) -> Mat<f64> {
        let rest = self.lower.get(targets.clone(), regressors..targets.end);
        rest.times_t(rest)
    }

    /// (X'X)⁻¹ of the first `regressors` columns.
    pub fn inverse_gram(&self, regressors: usize) -> Mat<f64> {
        let inverse = self.lower.get(..regressors, ..regressors).solve_lower(Mat::identity(regressors, regressors));
        inverse.t_times(&inverse)
    }
}

/// One Cholesky pass and its condition ‖L⁻¹‖² for unit-length columns. A matrix that is singular to
/// working precision is shifted, which still gives a preconditioner for the next pass.
fn factor_gram(mut gram: Mat<f64>) -> (Mat<f64>, f64) {
    let order = gram.nrows();
    let diagonal: Vec<f64> = (0..order).map(|j| gram[(j, j)].max(1e-300)).collect();
    // Cholesky overwrites the matrix, so a retry needs its own copy.
    let original: Vec<f64> = (0..order).flat_map(|j| &gram.col_as_slice(j)[j..]).copied().collect();
    let mut shift = 0.0;
    while !cholesky_in_place(gram.as_mut()) {
        shift = if shift == 0.0 { 1e-13 } else { shift * 30.0 };
        if shift > 1e3 {
            return (Mat::identity(order, order), f64::INFINITY);
        }
        let mut rest = original.as_slice();
        for j in 0..order {
            gram.col_as_slice_mut(j)[j..].copy_from_slice(rest.split_off(..order - j).expect("the triangle is whole"));
            gram[(j, j)] = diagonal[j] * (1.0 + shift);
        }
    }
    let condition = if shift > 0.0 { f64::INFINITY } else { condition(gram.as_ref(), &diagonal) };
    (gram, condition)
}

/// The largest eigenvalue of the inverse correlation matrix, by inverse iteration.
fn condition(lower: MatRef<'_, f64>, diagonal: &[f64]) -> f64 {
    let rescale = |vector: &mut Mat<f64>| (0..diagonal.len()).for_each(|i| vector[(i, 0)] *= diagonal[i].sqrt());
    // A start with no pattern, so that no design is orthogonal to it.
    let mut vector = Mat::from_fn(diagonal.len(), 1, |i, _| ((i * i + 1) as f64 * 12.9898).sin());
    let mut growth = vector.norm_l2();
    for _ in 0..3 {
        vector = vector.scaled(1.0 / growth);
        rescale(&mut vector);
        vector = lower.solve_lower_t(lower.solve_lower(&vector));
        rescale(&mut vector);
        growth = vector.norm_l2();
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
