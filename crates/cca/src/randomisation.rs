//! The largest squared association when one block is scrambled against the other.

use crate::pairs::{split, whitened_cross};
use coint_linalg::batch::LANES;
use coint_linalg::{Mat, MatRef, Matrix, add_product, symmetric_eigenvalues};
use coint_monte_carlo::{Sampler, Worker, fill_signs};
use rand::seq::SliceRandom;

/// Signs are drawn for this many runs of rows, unless their cross-products would take over 200 MB.
const RUNS: std::ops::RangeInclusive<usize> = 32..=128;
const STORED_VALUES: usize = 25_000_000;

fn largest_square(cross: MatRef<'_, f64>) -> f64 {
    symmetric_eigenvalues(
        if cross.nrows() < cross.ncols() { cross.transpose().gram() } else { cross.gram() }.as_ref(),
        1,
    )[0]
}

/// Gives the left block a random sign on each run of rows. That keeps each row's size, so fat tails and
/// shared volatility are part of the null law, and a draw costs nothing in the number of rows.
pub(crate) struct SignFlips {
    shape: (usize, usize),
    /// The whitened cross-product of each run, as a column.
    products: Mat<f64>,
}

impl SignFlips {
    pub fn new(rows: &Mat<f64>, whitenings: &[Mat<f64>; 2]) -> Self {
        let (shape, count) = ((whitenings[0].ncols(), whitenings[1].ncols()), rows.nrows());
        let runs = (STORED_VALUES / (shape.0 * shape.1)).clamp(*RUNS.start(), *RUNS.end()).min(count);
        let mut products = Mat::zeros(shape.0 * shape.1, runs);
        for run in 0..runs {
            let blocks = split(rows, whitenings[0].nrows())
                .map(|block| block.get(run * count / runs..(run + 1) * count / runs, ..));
            let cross = whitened_cross(blocks, whitenings);
            let entries = cross.col_iter().flat_map(|column| column.iter());
            products.col_mut(run).iter_mut().zip(entries).for_each(|(slot, entry)| *slot = entry / count as f64);
        }
        Self { shape, products }
    }
}

impl Sampler for SignFlips {
    fn worker(&self) -> Worker<'_> {
        let (mut signs, mut sums) =
            (Mat::zeros(self.products.ncols(), LANES), Mat::zeros(self.products.nrows(), LANES));
        Box::new(move |rng, out| {
            (0..LANES).for_each(|lane| fill_signs(rng, signs.col_as_slice_mut(lane)));
            sums.as_mut().fill(0.0);
            add_product(sums.as_mut(), self.products.as_ref(), signs.as_ref(), 1.0);
            for (lane, value) in out.iter_mut().enumerate() {
                // The margin lets a draw with all signs equal tie with the data, as it should.
                *value = largest_square(MatRef::from_column_major_slice(
                    sums.col_as_slice(lane),
                    self.shape.0,
                    self.shape.1,
                )) + 1e-12;
            }
        })
    }
}

/// Shuffles the rows of one of two whitened blocks, which have a column for each row.
pub(crate) struct Permutations(pub [Mat<f64>; 2]);

impl Permutations {
    pub fn observed(&self) -> f64 {
        largest_square(self.0[0].times_t(&self.0[1]).as_ref()) - 1e-12
    }
}

impl Sampler for Permutations {
    fn batch(&self) -> usize {
        1
    }

    fn worker(&self) -> Worker<'_> {
        let [left, right] = &self.0;
        let (mut order, mut shuffled) = (vec![], left.clone());
        Box::new(move |rng, out| {
            order.clear();
            order.extend(0..left.ncols());
            order.shuffle(rng);
            order
                .iter()
                .enumerate()
                .for_each(|(to, &from)| shuffled.col_as_slice_mut(to).copy_from_slice(left.col_as_slice(from)));
            out[0] = largest_square(shuffled.times_t(right).as_ref());
        })
    }
}
