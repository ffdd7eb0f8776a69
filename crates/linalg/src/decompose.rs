//! Spectral and pivoted decompositions.
//!
//! faer's methods on matrices read a global setting that any other crate can switch to several threads, and results
//! would then depend on their number. So its routines are called directly, each with `Par::Seq`.

use crate::{Mat, MatRef, Matrix, add_product};
use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::lu::partial_pivoting as lu;
use faer::linalg::svd::{self, ComputeSvdVectors::Thin};
use faer::linalg::{householder, qr};
use faer::{Conj, Par::Seq};

/// A pivot below this share of the first is rounding error, with room for a few hundred columns.
const NEGLIGIBLE_PIVOT: f64 = 1e-11;

fn with_scratch<T>(needed: StackReq, work: impl FnOnce(&mut MemStack) -> T) -> T {
    work(MemStack::new(&mut MemBuffer::new(needed)))
}

fn entries(diagonal: &Diag<f64>) -> impl DoubleEndedIterator<Item = f64> {
    diagonal.column_vector().iter().copied()
}

const CONVERGES: &str = "the QR iteration converges on finite input";

/// A thin singular value decomposition A = U·diag(s)·V', largest value first.
#[derive(Debug, Clone)]
pub struct Svd {
    /// The left singular vectors.
    pub u: Mat<f64>,
    /// The singular values.
    pub values: Vec<f64>,
    /// The right singular vectors.
    pub v: Mat<f64>,
}

impl Svd {
    /// Decomposes a finite matrix.
    pub fn new(matrix: MatRef<'_, f64>) -> Self {
        if matrix.nrows() == 0 || matrix.ncols() == 0 {
            return Self { u: Mat::zeros(matrix.nrows(), 0), values: vec![], v: Mat::zeros(matrix.ncols(), 0) };
        }
        let ((rows, columns), size) = (matrix.shape(), matrix.nrows().min(matrix.ncols()));
        let (mut u, mut values, mut v) = (Mat::zeros(rows, size), Diag::zeros(size), Mat::zeros(columns, size));
        with_scratch(svd::svd_scratch::<f64>(rows, columns, Thin, Thin, Seq, Default::default()), |stack| {
            svd::svd(matrix, values.as_mut(), Some(u.as_mut()), Some(v.as_mut()), Seq, stack, Default::default())
        })
        .expect(CONVERGES);
        Self { u, values: entries(&values).collect(), v }
    }

    /// The first `count` of the triples, or all that there are. A single one takes a fifth of the time of all.
    pub fn first(matrix: MatRef<'_, f64>, count: usize) -> Self {
        if count == 1 && matrix.nrows() > matrix.ncols() {
            let Self { u, values, v } = Self::first(matrix.transpose(), 1);
            return Self { u: v, values, v: u };
        }
        let single = || {
            let square = matrix.times_t(matrix);
            let u = eigenvectors(&square, &symmetric_eigenvalues(square.as_ref(), 1))?;
            let v = matrix.t_times(&u);
            let value = v.norm_l2();
            (1e-50..1e50).contains(&value).then(|| Self { u, values: vec![value], v: v.scaled(value.recip()) })
        };
        (count == 1 && matrix.nrows() > 1).then(single).flatten().unwrap_or_else(|| {
            let Self { mut u, mut values, mut v } = Self::new(matrix);
            values.truncate(count);
            [&mut u, &mut v].into_iter().for_each(|vectors| vectors.truncate(vectors.nrows(), values.len()));
            Self { u, values, v }
        })
    }

    /// The number of singular values above `tolerance` times the largest.
    pub fn rank(&self, tolerance: f64) -> usize {
        self.values.iter().take_while(|&&value| value > tolerance * self.values[0]).count()
    }
}

/// An orthonormal basis of the vectors x with Ax = 0.
pub fn null_space(matrix: MatRef<'_, f64>) -> Mat<f64> {
    if matrix.nrows() == 0 || matrix.ncols() == 0 {
        return Mat::identity(matrix.ncols(), matrix.ncols());
    }
    let ((reflectors, factors, _), order) = (pivoted_qr(matrix.transpose()), matrix.ncols());
    let pivots = reflectors.diagonal().column_vector();
    let rank = pivots.iter().take_while(|pivot| pivot.abs() > NEGLIGIBLE_PIVOT * pivots[0].abs()).count();
    if rank == 0 { Mat::identity(order, order) } else { columns_of_q(&reflectors, &factors, rank) }
}

/// An orthogonal matrix whose columns follow the directions in which a square matrix stretches most, roughly in
/// that order. It is the Q of pivoted QR, which finds those that stand out at a tenth of the cost of an SVD.
pub fn principal_axes(matrix: MatRef<'_, f64>) -> Mat<f64> {
    let (reflectors, factors, _) = pivoted_qr(matrix);
    columns_of_q(&reflectors, &factors, 0)
}

/// The columns of the square Q from the `first` on.
fn columns_of_q(reflectors: &Mat<f64>, factors: &Mat<f64>, first: usize) -> Mat<f64> {
    let order = reflectors.nrows();
    let mut columns = Mat::<f64>::identity(order, order).get(.., first..).to_owned();
    let needed = householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<f64>(
        order,
        factors.nrows(),
        order,
    );
    with_scratch(needed, |stack| {
        householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
            reflectors.subcols(0, factors.ncols()),
            factors.as_ref(),
            Conj::No,
            columns.as_mut(),
            Seq,
            stack,
        )
    });
    columns
}

/// R above the Householder vectors, their block factors, and the order of the columns.
fn pivoted_qr(matrix: MatRef<'_, f64>) -> (Mat<f64>, Mat<f64>, Vec<usize>) {
    let ((rows, columns), mut qr) = (matrix.shape(), matrix.to_owned());
    let block = qr::no_pivoting::factor::recommended_block_size::<f64>(rows, columns);
    let (mut factors, mut order, mut places) =
        (Mat::zeros(block, rows.min(columns)), vec![0; columns], vec![0; columns]);
    let needed =
        qr::col_pivoting::factor::qr_in_place_scratch::<usize, f64>(rows, columns, block, Seq, Default::default());
    with_scratch(needed, |stack| {
        qr::col_pivoting::factor::qr_in_place(
            qr.as_mut(),
            factors.as_mut(),
            &mut order,
            &mut places,
            Seq,
            stack,
            Default::default(),
        );
    });
    (qr, factors, order)
}

/// The columns that pivoted QR takes, one for each row of a wide matrix: each is the farthest from those before it.
pub fn pivot_columns(matrix: MatRef<'_, f64>) -> Vec<usize> {
    if matrix.nrows() == 0 { vec![] } else { pivoted_qr(matrix).2[..matrix.nrows()].to_vec() }
}

/// Factors a square A, and returns what gives A⁻¹B.
fn solver(mut matrix: Mat<f64>) -> impl Fn(&Mat<f64>) -> Mat<f64> {
    let order = matrix.nrows();
    let (mut rows, mut places) = (vec![0usize; order], vec![0; order]);
    with_scratch(lu::factor::lu_in_place_scratch::<usize, f64>(order, order, Seq, Default::default()), |stack| {
        lu::factor::lu_in_place(matrix.as_mut(), &mut rows, &mut places, Seq, stack, Default::default());
    });
    move |right| {
        let mut solution = Mat::from_fn(order, right.ncols(), |i, j| right[(rows[i], j)]);
        faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place(matrix.as_ref(), solution.as_mut(), Seq);
        crate::matrix::solve_upper_in_place(matrix.as_ref(), solution.as_mut());
        solution
    }
}

/// Orthonormal eigenvectors of a symmetric matrix for its largest eigenvalues `values`, by inverse iteration.
/// `None` if a shift makes the matrix exactly singular.
pub(crate) fn eigenvectors(matrix: &Mat<f64>, values: &[f64]) -> Option<Mat<f64>> {
    let order = matrix.nrows();
    let mut vectors = Mat::zeros(order, values.len());
    for (index, value) in values.iter().enumerate() {
        let shift = value + 1e-14 * values[0];
        let shifted = Mat::from_fn(order, order, |i, j| matrix[(i, j)] - if i == j { shift } else { 0.0 });
        let (solve, mut vector) = (solver(shifted), patternless(order, index));
        for _ in 0..3 {
            vector = solve(&vector);
            let (earlier, overlap) = (vectors.subcols(0, index), vectors.subcols(0, index).t_times(&vector));
            add_product(vector.as_mut(), earlier, overlap.as_ref(), -1.0);
            vector = vector.scaled(vector.squared_norm_l2().sqrt().recip());
        }
        vectors.subcols_mut(index, 1).copy_from(&vector);
    }
    vectors.is_all_finite().then_some(vectors)
}

/// A start for an iteration, with no pattern that a design could be orthogonal to.
pub(crate) fn patternless(length: usize, variant: usize) -> Mat<f64> {
    Mat::from_fn(length, 1, |i, _| (((i + variant * length).pow(2) + 1) as f64 * 0.618_033_988_75).fract() - 0.4)
}

/// A⁻¹, or `None` if A is singular.
pub fn inverse(matrix: MatRef<'_, f64>) -> Option<Mat<f64>> {
    Some(solver(matrix.to_owned())(&Mat::identity(matrix.nrows(), matrix.nrows())))
        .filter(|inverse| inverse.is_all_finite())
}

/// The eigenvalues of a finite square matrix as (real, imaginary) parts, largest modulus first.
pub fn eigenvalues(matrix: MatRef<'_, f64>) -> Vec<(f64, f64)> {
    if matrix.nrows() == 0 {
        return vec![];
    }
    let (order, none) = (matrix.nrows(), ComputeEigenvectors::No);
    let (mut real, mut imaginary) = (Diag::zeros(order), Diag::zeros(order));
    with_scratch(evd::evd_scratch::<f64>(order, none, none, Seq, Default::default()), |stack| {
        evd::evd_real(matrix, real.as_mut(), imaginary.as_mut(), None, None, Seq, stack, Default::default())
    })
    .expect(CONVERGES);
    let mut values: Vec<_> = entries(&real).zip(entries(&imaginary)).collect();
    values.sort_by(|a, b| b.0.hypot(b.1).total_cmp(&a.0.hypot(a.1)).then(b.1.total_cmp(&a.1)));
    values
}

/// The eigenvalues, largest first, and eigenvectors of a symmetric matrix given by its lower triangle.
pub fn symmetric_eigen(matrix: MatRef<'_, f64>) -> (Vec<f64>, Mat<f64>) {
    let order = matrix.nrows();
    let (mut values, mut vectors) = (Diag::zeros(order), Mat::zeros(order, order));
    with_scratch(
        evd::self_adjoint_evd_scratch::<f64>(order, ComputeEigenvectors::Yes, Seq, Default::default()),
        |stack| evd::self_adjoint_evd(matrix, values.as_mut(), Some(vectors.as_mut()), Seq, stack, Default::default()),
    )
    .expect(CONVERGES);
    (entries(&values).rev().collect(), vectors.reverse_cols().to_owned())
}

/// The `count` largest eigenvalues of a symmetric matrix given by its lower triangle.
pub fn symmetric_eigenvalues(matrix: MatRef<'_, f64>, count: usize) -> Vec<f64> {
    crate::householder::tridiagonal(matrix).largest_of_copies(count)
}
