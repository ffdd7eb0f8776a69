//! Gram products, Cholesky and triangular solves, in fixed panels that threads share.

use crate::Float;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, MatRef, Par};

/// Problems up to this order are not worth a second thread.
const PANEL: usize = 256;

/// Inside a parallel simulation every thread is busy already, and must not pick up another draw midway.
pub(crate) fn both(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if crate::batch::is_inside_draw() {
        first();
        second();
    } else {
        rayon::join(first, second);
    }
}

pub(crate) type Fill<'a> = dyn Fn(usize, usize, &mut [f64]) + Sync + 'a;

pub(crate) fn fill_columns(chunk: MatMut<'_, f64>, first_column: usize, first_row: usize, fill: &Fill<'_>) {
    let half = chunk.ncols() / 2;
    if chunk.ncols() > PANEL {
        let (left, right) = chunk.split_at_col_mut(half);
        return both(
            || fill_columns(left, first_column, first_row, fill),
            || fill_columns(right, first_column + half, first_row, fill),
        );
    }
    for (column, out) in (first_column..).zip(chunk.col_iter_mut()) {
        fill(column, first_row, out.try_as_col_major_mut().expect("columns are contiguous").as_slice_mut());
    }
}

/// Adds `scale`·X'X to the lower triangle of `gram`.
#[inline(never)]
pub fn add_gram(gram: MatMut<'_, f64>, x: MatRef<'_, f64>, scale: f64) {
    add_scaled_gram(gram, x, scale);
}

pub(crate) fn add_scaled_gram<T: Float>(gram: MatMut<'_, T>, x: MatRef<'_, T>, scale: T) {
    let order = gram.nrows();
    // Only draws are in single precision, and they have no thread to spare.
    if order <= PANEL || T::IS_SINGLE {
        let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        return matmul(gram, lower, Accum::Add, x.transpose(), full, x, full, scale, Par::Seq);
    }
    let half = (order / 2).next_multiple_of(8);
    let (top, _, corner, bottom) = gram.split_at_mut(half, half);
    let (first, second) = x.split_at_col(half);
    both(
        || both(|| add_scaled_gram(top, first, scale), || add_scaled_gram(bottom, second, scale)),
        || add_wide_product(corner, second.transpose(), first, scale),
    );
}

/// Adds the lower triangle of `scale`·`left`·`right` to `target`.
#[inline(never)]
pub fn add_lower_product(target: MatMut<'_, f64>, left: MatRef<'_, f64>, right: MatRef<'_, f64>, scale: f64) {
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    matmul(target, lower, Accum::Add, left, full, right, full, scale, Par::Seq);
}

/// Adds X'X to the lower triangle of `gram`, but for the diagonal block `known`.
pub fn add_gram_except(gram: MatMut<'_, f64>, x: MatRef<'_, f64>, known: std::ops::Range<usize>) {
    let (top, _, corner, bottom) = gram.split_at_mut(known.end, known.end);
    let (first, second) = x.split_at_col(known.end);
    let before = || {
        let (top, _, corner, _) = top.split_at_mut(known.start, known.start);
        add_gram(top, first.get(.., ..known.start), 1.0);
        add_wide_product(corner, first.get(.., known.start..).transpose(), first.get(.., ..known.start), 1.0);
        add_gram(bottom, second, 1.0);
    };
    let between = || add_wide_product(corner, second.transpose(), first, 1.0);
    if x.ncols() <= PANEL {
        before();
        between();
    } else {
        both(before, between);
    }
}

pub(crate) fn add_wide_product<T: Float>(target: MatMut<'_, T>, left: MatRef<'_, T>, right: MatRef<'_, T>, scale: T) {
    if target.ncols() <= PANEL / 2 || target.nrows() <= PANEL / 2 || T::IS_SINGLE {
        return faer::linalg::matmul::matmul(target, Accum::Add, left, right, scale, Par::Seq);
    }
    let half = (target.ncols() / 2).next_multiple_of(4);
    let ((first, second), (a, b)) = (target.split_at_col_mut(half), right.split_at_col(half));
    both(|| add_wide_product(first, left, a, scale), || add_wide_product(second, left, b, scale));
}

/// Replaces B by L⁻¹B for the lower triangular L.
pub fn solve_lower_in_place(lower: MatRef<'_, f64>, right: MatMut<'_, f64>) {
    if right.ncols() <= PANEL / 2 || lower.nrows() <= PANEL / 2 {
        return solve_lower_triangular_in_place(lower, right, Par::Seq);
    }
    let half = right.ncols() / 2;
    let (first, second) = right.split_at_col_mut(half);
    both(|| solve_lower_in_place(lower, first), || solve_lower_in_place(lower, second));
}

/// Replaces a symmetric matrix, given by its lower triangle, by its Cholesky factor.
/// Returns whether it was positive definite.
pub fn cholesky_in_place(mut matrix: MatMut<'_, f64>) -> bool {
    let order = matrix.nrows();
    if order <= PANEL {
        let mut buffer = MemBuffer::new(llt::cholesky_in_place_scratch::<f64>(order, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut buffer);
        let outcome = llt::cholesky_in_place(matrix.rb_mut(), Default::default(), Par::Seq, stack, Default::default());
        (1..order).for_each(|j| matrix.rb_mut().col_mut(j).subrows_mut(0, j).fill(0.0));
        return outcome.is_ok();
    }
    let half = (order / 2).next_multiple_of(8);
    let (mut top, mut upper, mut corner, mut bottom) = matrix.split_at_mut(half, half);
    if !cholesky_in_place(top.rb_mut()) {
        return false;
    }
    upper.fill(0.0);
    solve_lower_in_place(top.rb(), corner.rb_mut().transpose_mut());
    add_gram(bottom.rb_mut(), corner.rb().transpose(), -1.0);
    cholesky_in_place(bottom)
}
