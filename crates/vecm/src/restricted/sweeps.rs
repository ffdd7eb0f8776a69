//! A start for large restricted models: each relation in turn is the best one in its own space, given the others
//! (Johansen and Juselius 1994).
//!
//! Switching between α and β is a power iteration, and crawls where eigenvalues lie close together, as they do among many
//! series. A step here solves the eigenproblem outright. It keeps the restrictions on single relations, and those that
//! all columns of α share. The switch that follows imposes any others.

use super::affine::Affine;
use super::equations::Restrictions;
use coint_core::Result;
use coint_linalg::{Mat, Matrix, beside, concat, null_space};
use coint_monte_carlo::Run;
use coint_regress::ReducedRank;

const MOST_SWEEPS: usize = 200;

/// An orthonormal basis of the vectors that are orthogonal to these `columns` of every matrix in `set`.
fn outside(set: &Affine, columns: std::ops::Range<usize>) -> Mat<f64> {
    let all = concat![[set.basis, set.offset.scaled(set.offset.norm_max().max(f64::MIN_POSITIVE).recip())]];
    null_space(beside(&columns.map(|j| all.subrows(j * set.rows, set.rows)).collect::<Vec<_>>()).transpose())
}

pub(super) struct Sweeps<'a> {
    set: &'a Affine,
    r1: &'a Mat<f64>,
    /// The combinations of R₀ that adjust to nothing, and the others.
    r0: [Mat<f64>; 2],
    /// A basis of the space of each relation.
    spaces: Vec<Mat<f64>>,
}

impl<'a> Sweeps<'a> {
    pub fn new(r0: &Mat<f64>, r1: &'a Mat<f64>, restrictions: &'a Restrictions, rank: usize) -> Self {
        let (set, still) = (&restrictions.beta, outside(&restrictions.alpha, 0..rank));
        let spaces = (0..rank).map(|j| null_space(outside(set, j..j + 1).transpose())).collect();
        Self { set, r1, r0: [r0.times(&still), r0.times(null_space(still.transpose()))], spaces }
    }

    /// Replaces relation `j` by the best one given the `others`, and returns what that adds to −2 ln L/T.
    fn improve(&self, beta: &mut Mat<f64>, j: usize, others: &[usize]) -> Option<f64> {
        let others = self.r1.times(Mat::from_fn(beta.nrows(), others.len(), |i, own| beta[(i, others[own])]));
        // What the other relations already span adds nothing, and would make the regression singular.
        let shared = null_space(concat![[self.r1.times(&self.spaces[j]), others]].as_ref());
        let space = self.spaces[j].times(null_space(shared.subrows(0, self.spaces[j].ncols()).transpose()));
        let given = concat![[self.r0[0], others]];
        let gain =
            |columns: &Mat<f64>| ReducedRank::of(given.as_ref(), self.r0[1].as_ref(), self.r1.times(columns).as_ref());
        (space.ncols() > 0).then_some(())?;
        let (best, before) = (gain(&space)?, gain(&beta.subcols(j, 1).to_owned()).map_or(0.0, |own| own.gain(1)));
        let (relation, offset) =
            (space.times(best.relations(1)), self.set.offset.subrows(j * beta.nrows(), beta.nrows()));
        let scale = offset.squared_norm_l2() / offset.t_times(&relation)[(0, 0)];
        beta.subcols_mut(j, 1).copy_from(relation.scaled(if scale.is_normal() { scale } else { 1.0 }));
        Some(best.gain(1) - before)
    }

    /// Sweeps until one gains less than `precision`. If it `starts_afresh`, the first takes the narrowest space first,
    /// and gives each relation only the earlier ones, which is exact for spaces that are equal.
    pub fn run(&self, mut beta: Mat<f64>, starts_afresh: bool, precision: f64, run: &Run) -> Result<Mat<f64>> {
        let mut order: Vec<usize> = (0..beta.ncols()).collect();
        order.sort_by_key(|&j| self.spaces[j].ncols());
        for sweep in 0..MOST_SWEEPS {
            run.report("fitting the restrictions", sweep as f64 / MOST_SWEEPS as f64)?;
            let is_first = starts_afresh && sweep == 0;
            let gains = (0..order.len()).filter_map(|i| {
                let later = if is_first { &[] } else { &order[i + 1..] };
                self.improve(&mut beta, order[i], &[&order[..i], later].concat())
            });
            if gains.sum::<f64>() < precision && !is_first {
                break;
            }
        }
        Ok(beta)
    }
}
