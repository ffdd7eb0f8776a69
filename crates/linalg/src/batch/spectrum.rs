use super::{Batch, LANES, Lanes, Tridiagonal, vectorised};
use crate::Blocks;
use std::ops::Range;

/// A simulated statistic is only compared or binned, so it needs no more precision than this.
const BITS: usize = 30;

/// The squared singular values s² of B⁻¹A, as in [`Canonical`](crate::Canonical), for a batch of factors.
#[derive(Debug, Clone)]
pub struct Spectrum {
    blocks: Blocks,
    ratio: Batch,
    product: Batch,
    tridiagonal: Tridiagonal,
    is_reduced: bool,
    /// The last value that was found, and its index. Several statistics share it.
    last: Option<(usize, Lanes)>,
}

impl Spectrum {
    /// A reusable workspace.
    pub fn new(blocks: Blocks) -> Self {
        let Blocks { left, right, .. } = blocks;
        let (ratio, product) = (Batch::zeros(right, left), Batch::zeros(left, left));
        Self { blocks, ratio, product, tridiagonal: Tridiagonal::new(left), is_reduced: false, last: None }
    }

    /// Factors a batch of Gram matrices in place and loads the result.
    pub fn load_gram(&mut self, gram: &mut Batch) {
        gram.cholesky(0..self.blocks.total());
        self.load_factor(gram);
    }

    /// Reads A and B from the rows of the right block of `factor`.
    pub fn load_factor(&mut self, factor: &Batch) {
        let (blocks, start) = (self.blocks, self.blocks.right_start());
        vectorised(
            #[inline(always)]
            || {
                for i in 0..blocks.right {
                    let row = factor.row(start + i);
                    let inverse = row[start + i].map(f64::recip);
                    for j in 0..blocks.left {
                        let mut rest = row[blocks.regressors + j];
                        for (earlier, b) in row[start..start + i].iter().enumerate() {
                            rest = (-*b).mul_add(self.ratio[(earlier, j)], rest);
                        }
                        self.ratio[(i, j)] = rest * inverse;
                    }
                }
            },
        );
        (self.is_reduced, self.last) = (false, None);
    }

    fn form_product(&mut self) {
        self.product.clear();
        self.product.add_gram(&self.ratio, self.blocks.right);
    }

    /// The value s² with `index` larger ones.
    pub fn square(&mut self, index: usize) -> Lanes {
        if let Some((_, square)) = self.last.filter(|last| last.0 == index) {
            return square;
        }
        if !self.is_reduced {
            self.form_product();
            self.tridiagonal.reduce(&mut self.product);
            self.is_reduced = true;
        }
        self.last.insert((index, self.tridiagonal.eigenvalues([index; LANES], BITS))).1
    }

    /// Σ s² over `indices`.
    pub fn sum(&mut self, indices: Range<usize>) -> Lanes {
        if indices.len() < self.blocks.left {
            return indices.fold(Lanes::ZERO, |sum, index| sum + self.square(index));
        }
        vectorised(
            #[inline(always)]
            || {
                let mut sum = Lanes::ZERO;
                for i in 0..self.blocks.right {
                    sum += Lanes::dot(self.ratio.row(i), self.ratio.row(i));
                }
                sum
            },
        )
    }

    /// Σ −ln(1 − λ) = Σ ln(1 + s²) over `indices`.
    pub fn log_sum(&mut self, indices: Range<usize>) -> Lanes {
        let order = self.blocks.left;
        if indices.end == order && (1..indices.len()).contains(&indices.start) {
            let first = self.log_sum(0..indices.start);
            return self.log_sum(0..order) - first;
        }
        if indices.len() < order {
            return indices.fold(Lanes::ZERO, |sum, index| sum + self.square(index).map(f64::ln_1p));
        }
        // The whole sum is ln det(I + R'R), which needs no eigenvalue.
        self.form_product();
        self.is_reduced = false;
        (0..order).for_each(|i| self.product[(i, i)] += Lanes::splat(1.0));
        self.product.cholesky(0..order);
        let log_of_pivots = |first: usize| {
            let pivots = (first..order.min(first + 8)).map(|i| self.product[(i, i)]);
            pivots.fold(Lanes::splat(1.0), |product, pivot| product * pivot).map(f64::ln)
        };
        (0..order).step_by(8).fold(Lanes::ZERO, |sum, first| sum + log_of_pivots(first)) * 2.0
    }
}
