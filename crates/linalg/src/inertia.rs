//! On which side of a threshold canonical correlations lie, without computing any.

use crate::batch::vectorised;
use crate::{Blocks, Mat, MatMut, MatRef, Matrix, add_gram, add_product, cholesky_in_place, solve_lower_in_place};
use faer::Par;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::ldlt::factor as ldlt;
use faer::reborrow::{Reborrow, ReborrowMut};

/// Compares squared canonical correlations with thresholds. That is all a bootstrap draw has to do.
///
/// With the regressors eliminated and G = S₁₀S₀₀⁻¹S₀₁, the matrix λ·S₁₁ − G has one negative eigenvalue for each
/// squared correlation above λ, and by Sylvester's law so many negative pivots. And Σ −ln(1 − λᵢ) is
/// ln det S₁₁ − ln det(S₁₁ − G).
pub struct Inertia {
    blocks: Blocks,
    /// S₁₁ and G.
    moments: [Mat<f64>; 2],
    pencil: Mat<f64>,
    buffer: MemBuffer,
    ln_det_unexplained: f64,
}

impl Inertia {
    /// A reusable workspace.
    pub fn new(blocks: Blocks) -> Self {
        let scratch = ldlt::cholesky_in_place_scratch::<f64>(blocks.right, Par::Seq, Default::default());
        let square = || Mat::zeros(blocks.right, blocks.right);
        let (moments, buffer) = ([square(), square()], MemBuffer::new(scratch));
        Self { blocks, moments, pencil: square(), buffer, ln_det_unexplained: 0.0 }
    }

    /// Reads a Gram matrix, and leaves its Cholesky factor in its place; `None` if it is singular.
    pub fn load(&mut self, gram: MatMut<'_, f64>) -> Option<&mut Self> {
        let (regressors, start) = (self.blocks.regressors, self.blocks.right_start());
        let (mut top, _, mut corner, own) = gram.split_at_mut(start, start);
        cholesky_in_place(top.rb_mut()).then_some(())?;
        solve_lower_in_place(top.rb(), corner.rb_mut().transpose_mut());
        let (given, explained) = corner.rb().split_at_col(regressors);
        self.finish(own, given, &[explained])
    }

    /// The same if the regressors are orthonormal, and so are the columns of the left block. The rows of the right
    /// block are overwritten, and only its own corner of the factor is left there.
    ///
    /// With A those of left and regressors, S₀₀⁻¹ = (I − AA')⁻¹ = I + A(I − A'A)⁻¹A' needs no large factorisation.
    pub fn load_orthonormal(&mut self, gram: MatMut<'_, f64>) -> Option<&mut Self> {
        let (regressors, start) = (self.blocks.regressors, self.blocks.right_start());
        let (top, _, corner, own) = gram.split_at_mut(start, start);
        let (overlap, (given, mut cross)) =
            (top.rb().get(regressors.., ..regressors), corner.split_at_col_mut(regressors));
        add_product(cross.rb_mut(), given.rb(), overlap.transpose(), -1.0);
        let mut rest = Mat::identity(regressors, regressors);
        add_gram(rest.as_mut(), overlap, -1.0);
        let further = cross.times(rest.cholesky()?.solve_lower(overlap.transpose()).transpose());
        self.finish(own, given.rb(), &[cross.rb(), further.as_ref()])
    }

    /// S₁₁ is `own` − `given`·`given`', and G the sum of RR' over the `roots`.
    fn finish(
        &mut self,
        mut own: MatMut<'_, f64>,
        given: MatRef<'_, f64>,
        roots: &[MatRef<'_, f64>],
    ) -> Option<&mut Self> {
        let [own_moments, explained] = &mut self.moments;
        own_moments.copy_from_triangular_lower(own.rb());
        add_gram(own_moments.as_mut(), given.transpose(), -1.0);
        explained.as_mut().fill(0.0);
        roots.iter().for_each(|root| add_gram(explained.as_mut(), root.transpose(), 1.0));
        combine(own.rb_mut(), &self.moments, 1.0, 1.0);
        self.ln_det_unexplained = ln_det(own)?;
        Some(self)
    }

    /// The number of squared correlations above `threshold`.
    pub fn count_above(&mut self, threshold: f64) -> Option<usize> {
        combine(self.pencil.as_mut(), &self.moments, threshold, 1.0);
        let stack = MemStack::new(&mut self.buffer);
        ldlt::cholesky_in_place(self.pencil.as_mut(), Default::default(), Par::Seq, stack, Default::default()).ok()?;
        Some(self.pencil.diagonal().column_vector().iter().filter(|&&pivot| pivot < 0.0).count())
    }

    /// Σ −ln(1 − λᵢ) over all of them.
    pub fn log_sum(&mut self) -> Option<f64> {
        combine(self.pencil.as_mut(), &self.moments, 1.0, 0.0);
        Some(ln_det(self.pencil.as_mut())? - self.ln_det_unexplained)
    }
}

/// Sets the lower triangle of `pencil` to a·S₁₁ − b·G.
fn combine(pencil: MatMut<'_, f64>, [own, explained]: &[Mat<f64>; 2], a: f64, b: f64) {
    vectorised(
        #[inline(always)]
        || {
            for (j, column) in pencil.col_iter_mut().enumerate() {
                let entries = column.try_as_col_major_mut().expect("columns are contiguous").as_slice_mut();
                let moments = own.col_as_slice(j)[j..].iter().zip(&explained.col_as_slice(j)[j..]);
                for (entry, (own, explained)) in entries[j..].iter_mut().zip(moments) {
                    *entry = a * own - b * explained;
                }
            }
        },
    );
}

/// Leaves the Cholesky factor in place of the `matrix`.
fn ln_det(mut matrix: MatMut<'_, f64>) -> Option<f64> {
    cholesky_in_place(matrix.rb_mut()).then(|| matrix.ln_det_of_square())
}
