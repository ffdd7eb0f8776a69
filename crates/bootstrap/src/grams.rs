//! The cross-products of a design's variables on simulated paths.

use coint_linalg::batch::LANES;
use coint_linalg::{Blocks, Mat};
use coint_var_model::{Design, Process};

/// Up to this many columns, eight Gram matrices in SIMD lanes beat one at a time in faer.
const NARROW_COLUMNS: usize = 72;

/// What both routes share. Their columns are those of the design, but with the lagged changes oldest first.
#[derive(Debug, Clone)]
pub(crate) struct Grams {
    pub process: Process,
    pub blocks: Blocks,
    /// The unrestricted and then the restricted terms, a column for each date.
    pub terms: Mat<f64>,
    pub weights: Vec<f64>,
    pub is_narrow: bool,
}

impl Grams {
    pub fn new(design: &Design, process: Process) -> Self {
        let (blocks, terms) = (design.blocks(), design.columns(design.fixed()).weighted(None).to_matrix());
        let weights = design.weights().map_or_else(|| vec![1.0; terms.nrows()], <[f64]>::to_vec);
        Self {
            process,
            blocks,
            terms: terms.transpose().to_owned(),
            weights,
            is_narrow: blocks.total() <= NARROW_COLUMNS,
        }
    }

    /// The number of unrestricted terms.
    pub fn unrestricted(&self) -> usize {
        self.terms.nrows() - (self.blocks.right - self.blocks.left)
    }

    /// The unrestricted and the restricted terms of one date.
    #[inline(always)]
    pub fn terms_at(&self, t: usize) -> (&[f64], &[f64]) {
        self.terms.col_as_slice(t).split_at(self.unrestricted())
    }

    pub fn batch(&self) -> usize {
        if self.is_narrow { LANES } else { self.process.batch() }
    }

    /// The position here of each of the design's variables.
    pub fn positions(&self) -> Vec<usize> {
        let (mut order, lagged): (Vec<usize>, _) =
            ((0..self.blocks.total()).collect(), self.unrestricted()..self.blocks.regressors);
        order[lagged.clone()].reverse();
        order[lagged].chunks_mut(self.blocks.left).for_each(<[usize]>::reverse);
        order
    }
}
