//! Products and triangular solves as methods, compiled once for the whole workspace.

use faer::linalg::{matmul::matmul, triangular_solve};
use faer::mat::AsMatRef;
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// Operations on any matrix or view of `f64`.
pub trait Matrix {
    /// The matrix as a view.
    fn view(&self) -> MatRef<'_, f64>;

    /// A·B.
    fn times(&self, other: impl Matrix) -> Mat<f64> {
        product(self.view(), other.view())
    }

    /// A'·B.
    fn t_times(&self, other: impl Matrix) -> Mat<f64> {
        product(self.view().transpose(), other.view())
    }

    /// A·B'.
    fn times_t(&self, other: impl Matrix) -> Mat<f64> {
        product(self.view(), other.view().transpose())
    }

    /// L⁻¹B for this lower triangular L.
    fn solve_lower(&self, right: impl Matrix) -> Mat<f64> {
        let mut solution = right.view().to_owned();
        crate::blocked::solve_lower_in_place(self.view(), solution.as_mut());
        solution
    }

    /// L⁻ᵀB for this lower triangular L.
    fn solve_lower_t(&self, right: impl Matrix) -> Mat<f64> {
        let mut solution = right.view().to_owned();
        solve_upper_in_place(self.view().transpose(), solution.as_mut());
        solution
    }

    /// The lower triangular L with LL' = A, or `None` if A is not positive definite.
    fn cholesky(&self) -> Option<Mat<f64>> {
        let mut factor = self.view().to_owned();
        crate::cholesky_in_place(factor.as_mut()).then_some(factor)
    }

    /// The lower triangle of A'A.
    fn gram(&self) -> Mat<f64> {
        let columns = self.view().ncols();
        let mut gram = Mat::zeros(columns, columns);
        crate::add_gram(gram.as_mut(), self.view(), 1.0);
        gram
    }

    /// ln det(LL') for this triangular L.
    fn ln_det_of_square(&self) -> f64 {
        self.view().diagonal().column_vector().iter().map(|pivot| 2.0 * pivot.abs().ln()).sum()
    }

    /// The length of each column.
    fn column_lengths(&self) -> Vec<f64> {
        self.view().col_iter().map(|column| column.iter().map(|entry| entry * entry).sum::<f64>().sqrt()).collect()
    }

    /// c·A.
    fn scaled(&self, factor: f64) -> Mat<f64> {
        let view = self.view();
        Mat::from_fn(view.nrows(), view.ncols(), |i, j| factor * view[(i, j)])
    }

    /// Each row times its own factor.
    fn rows_scaled(&self, factors: &[f64]) -> Mat<f64> {
        let view = self.view();
        Mat::from_fn(view.nrows(), view.ncols(), |i, j| factors[i] * view[(i, j)])
    }

    /// `function` of each entry.
    fn mapped(&self, function: impl Fn(f64) -> f64) -> Mat<f64> {
        faer::zip!(self.view()).map(|faer::unzip!(entry)| function(*entry))
    }

    /// One column as a vector.
    fn column_vec(&self, column: usize) -> Vec<f64> {
        self.view().col(column).iter().copied().collect()
    }

    /// The diagonal as a vector.
    fn diagonal_vec(&self) -> Vec<f64> {
        self.view().diagonal().column_vector().iter().copied().collect()
    }

    /// The matrix as a list of rows.
    fn to_rows(&self) -> Vec<Vec<f64>> {
        self.view().row_iter().map(|row| row.iter().copied().collect()).collect()
    }
}

impl<M: AsMatRef<T = f64, Rows = usize, Cols = usize>> Matrix for M {
    fn view(&self) -> MatRef<'_, f64> {
        self.as_mat_ref()
    }
}

#[inline(never)]
fn product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Mat<f64> {
    let mut result = Mat::zeros(left.nrows(), right.ncols());
    add_product(result.as_mut(), left, right, 1.0);
    result
}

/// Adds `scale`·`left`·`right` to `target`.
#[inline(never)]
pub fn add_product(target: MatMut<'_, f64>, left: MatRef<'_, f64>, right: MatRef<'_, f64>, scale: f64) {
    matmul(target, Accum::Add, left, right, scale, Par::Seq);
}

#[inline(never)]
pub(crate) fn solve_upper_in_place(upper: MatRef<'_, f64>, right: MatMut<'_, f64>) {
    triangular_solve::solve_upper_triangular_in_place(upper, right, Par::Seq);
}

/// Any number of blocks of equal height, side by side. For a fixed number there is faer's `concat!`.
pub fn beside(blocks: &[MatRef<'_, f64>]) -> Mat<f64> {
    let mut joined = Mat::zeros(blocks[0].nrows(), blocks.iter().map(|block| block.ncols()).sum());
    let mut start = 0;
    for block in blocks {
        joined.subcols_mut(start, block.ncols()).copy_from(block);
        start += block.ncols();
    }
    joined
}

/// A matrix from rows of equal length.
pub fn from_rows<Row: AsRef<[f64]>>(rows: &[Row]) -> Mat<f64> {
    Mat::from_fn(rows.len(), rows.first().map_or(0, |row| row.as_ref().len()), |i, j| rows[i].as_ref()[j])
}

/// Σ aᵢbᵢ over the shorter of the two.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for i in 0..8 {
            sums[i] += a[i] * b[i];
        }
    }
    std::hint::black_box(sums).iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let sums = chunks.iter().fold([0.0; 8], |sums, chunk| std::array::from_fn(|i| sums[i] + chunk[i]));
    sums.iter().chain(rest).sum::<f64>() / values.len() as f64
}

/// The values in standard deviations from their mean.
pub fn standardised(values: &[f64]) -> Vec<f64> {
    let centre = mean(values);
    let gaps: Vec<f64> = values.iter().map(|value| value - centre).collect();
    let deviation = (dot(&gaps, &gaps) / (values.len() - 1) as f64).sqrt();
    gaps.into_iter().map(|gap| gap / deviation).collect()
}
