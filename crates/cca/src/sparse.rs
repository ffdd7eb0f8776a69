//! Sparse CCA, the penalised matrix decomposition of Witten, Tibshirani and Hastie (2009).

use crate::pairs::{Pairs, Roots};
use crate::whitener::Whitener;
use coint_linalg::{Mat, Matrix, add_product, concat, dot};

pub(crate) const MOST_ITERATIONS: usize = 5000;

/// The cross-covariance that is left: whole, or as X'Y if the blocks have so few rows that this is smaller.
enum Cross {
    Whole(Mat<f64>),
    Factored([Mat<f64>; 2]),
}

impl Cross {
    fn new([left, right]: Roots<'_>) -> Self {
        if left.nrows() * (left.ncols() + right.ncols()) < left.ncols() * right.ncols() {
            Self::Factored([left.to_owned(), right.to_owned()])
        } else {
            Self::Whole(left.t_times(right))
        }
    }

    /// The covariance of each variable on one `side` with the score that has these `weights` on the other.
    fn with(&self, side: usize, weights: &Mat<f64>) -> Mat<f64> {
        match self {
            Self::Whole(cross) if side == 0 => cross.times(weights),
            Self::Whole(cross) => cross.t_times(weights),
            Self::Factored(blocks) => blocks[side].t_times(blocks[1 - side].times(weights)),
        }
    }

    /// The first right singular vector.
    fn start(&self) -> Mat<f64> {
        match self {
            Self::Whole(cross) => coint_linalg::Svd::first(cross.as_ref(), 1).v,
            Self::Factored(blocks) => {
                let whiteners = blocks.each_ref().map(|block| Whitener::new(block.as_ref(), false));
                let [_, right] = Pairs::of(whiteners.each_ref().map(Whitener::plain), 1).weights;
                right
            }
        }
    }

    fn take_off(&mut self, value: f64, left: &Mat<f64>, right: &Mat<f64>) {
        match self {
            Self::Whole(cross) => add_product(cross.as_mut(), left.as_ref(), right.transpose(), -value),
            Self::Factored([x, y]) => {
                (*x, *y) = (concat![[x], [left.transpose().scaled(-value)]], concat![[y], [right.transpose()]]);
            }
        }
    }
}

/// Alternates between the two weight vectors, and then takes the pair off the cross-covariance.
/// Returns the pairs, and whether all of them converged. The first begins at the [`start`].
pub(crate) fn fit(roots: Roots<'_>, start: &Mat<f64>, penalty: [f64; 2], components: usize) -> (Pairs, bool) {
    let (mut cross, components) = (Cross::new(roots), components.min(roots[0].ncols()).min(roots[1].ncols()));
    let mut pairs = Pairs { values: vec![], weights: roots.map(|root| Mat::zeros(root.ncols(), components)) };
    let mut all_converged = true;
    for pair in 0..components {
        let (mut left, mut right) = (Mat::new(), if pair == 0 { start.clone() } else { cross.start() });
        all_converged &= (0..MOST_ITERATIONS).any(|_| {
            left = soft_threshold(cross.with(0, &right), penalty[0]);
            let before = std::mem::replace(&mut right, soft_threshold(cross.with(1, &left), penalty[1]));
            (before - &right).norm_max() < 1e-9
        });
        let value = dot(left.col_as_slice(0), cross.with(0, &right).col_as_slice(0));
        cross.take_off(value, &left, &right);
        pairs.values.push(value);
        for (weights, own) in pairs.weights.iter_mut().zip([left, right]) {
            weights.subcols_mut(pair, 1).copy_from(own);
        }
    }
    (pairs, all_converged)
}

/// Where the first pair begins, whatever the penalty.
pub(crate) fn start(roots: Roots<'_>) -> Mat<f64> {
    Cross::new(roots).start()
}

/// The unit vector most aligned with `target` whose L1 norm is at most `share`·√length, or 1.
fn soft_threshold(mut target: Mat<f64>, share: f64) -> Mat<f64> {
    let entries = target.col_as_slice_mut(0);
    let cut = least_cut(entries, (share * (entries.len() as f64).sqrt()).max(1.0 + 1e-12));
    entries.iter_mut().for_each(|entry| *entry -= entry.clamp(-cut, cut));
    let length = target.norm_l2().max(f64::MIN_POSITIVE);
    // An entry that lies on the cut keeps a rounding error, which would read as a weight.
    target.mapped(|entry| if entry.abs() > 1e-11 * length { entry / length } else { 0.0 })
}

/// The least c at which the sizes |x| − c that are positive have an L1 norm of at most `bound` times their length.
///
/// If n sizes stay, with the mean m and the variance v, that ratio is the bound at c = m − bound·√(v/(n − bound²)).
/// Their number is found by halving, around the median of those that are in doubt.
fn least_cut(entries: &[f64], bound: f64) -> f64 {
    let largest = entries.iter().fold(0.0, |largest: f64, entry| largest.max(entry.abs()));
    // Measured down from the largest, sizes that are nearly tied with it keep their digits.
    let mut depths: Vec<f64> = entries.iter().map(|entry| largest - entry.abs()).collect();
    let moments = |[count, sum, squares]: [f64; 3], depths: &[f64]| {
        [count + depths.len() as f64, sum + depths.iter().sum::<f64>(), squares + dot(depths, depths)]
    };
    let fits = |[count, sum, squares]: [f64; 3], depth: f64| {
        (count * depth - sum).powi(2) <= bound * bound * (count * depth * depth - 2.0 * depth * sum + squares)
    };
    if fits(moments([0.0; 3], &depths), largest) {
        return 0.0;
    }
    let (mut staying, mut doubtful, mut deepest) = ([0.0; 3], &mut depths[..], largest);
    while !doubtful.is_empty() {
        let (above, middle, below) = doubtful.select_nth_unstable_by(doubtful.len() / 2, f64::total_cmp);
        let with = moments(moments(staying, above), &[*middle]);
        (staying, doubtful, deepest) =
            if fits(with, *middle) { (with, below, deepest) } else { (staying, above, *middle) };
    }
    let [count, sum, squares] = staying;
    let (mean, room) = (sum / count, count - bound * bound);
    let depth =
        if room > 0.0 { mean + bound * ((squares / count - mean * mean).max(0.0) / room).sqrt() } else { deepest };
    // If the largest sizes are tied, no cut meets the bound, and they all stay.
    largest - depth.min(deepest).max(1e-9 * largest)
}

#[test]
fn the_threshold_meets_its_bound() {
    let target = Mat::from_fn(50, 1, |i, _| (i as f64 * 1.7).sin() * (1 + i % 7) as f64);
    for share in [0.001, 0.2, 0.5, 0.7] {
        let weights = soft_threshold(target.clone(), share);
        assert!((weights.norm_l1() - (share * 50f64.sqrt()).max(1.0)).abs() < 1e-9, "{share}");
    }
    assert!((soft_threshold(target.clone(), 1.0) - target.scaled(target.norm_l2().recip())).norm_max() < 1e-15);
    assert_eq!(soft_threshold(target, 0.001).col(0).iter().filter(|&&weight| weight != 0.0).count(), 1);
    let tied = soft_threshold(coint_linalg::from_rows(&[[2.0], [-2.0], [1.0]]), 0.1).column_vec(0);
    assert!((tied[0] - 0.5f64.sqrt()).abs() < 1e-12 && tied[1] == -tied[0] && tied[2] == 0.0);
}

#[test]
fn few_rows_give_the_pairs_of_the_whole_cross_covariance() {
    // Rows of zeros change no covariance, but make the whole matrix the smaller form.
    let entry = |i: usize, j: usize| if i < 6 { ((i * 131 + j * 17).pow(2) as f64).sin() } else { 0.0 };
    let [factored, whole] = [6, 60].map(|rows| {
        let root = Mat::from_fn(rows, 50, entry);
        let roots = crate::pairs::split(&root, 30);
        assert_eq!(matches!(Cross::new(roots), Cross::Whole(_)), rows == 60);
        fit(roots, &start(roots), [0.4, 0.5], 3).0
    });
    assert!(factored.values.iter().zip(&whole.values).all(|(a, b)| (a / b - 1.0).abs() < 1e-8));
    assert!((factored.weights[0].mapped(f64::abs) - whole.weights[0].mapped(f64::abs)).norm_max() < 1e-7);
}
