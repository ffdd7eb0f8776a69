//! The whitening of one block at any penalty. A block with more columns than rows is solved in its row space.

use crate::data::RANK_TOLERANCE;
use crate::pairs::{penalised_covariance, ridge_whitening, whitening};
use coint_linalg::{Mat, MatRef, Matrix, Svd, add_product, beside, symmetric_eigenvalues};

/// Past so many columns, the condition of a smooth block would take longer than all else.
const LARGEST_CONDITION: usize = 1000;

/// A block, by a root R of its covariance S, and its penalty matrix P.
pub(crate) struct Whitener<'a> {
    root: MatRef<'a, f64>,
    smooth: bool,
    row_space: Option<RowSpace>,
}

/// Directions B that hold the best weights at every penalty, and in which B'SB and B'PB are diagonal.
struct RowSpace {
    directions: Mat<f64>,
    /// RB.
    scores: Mat<f64>,
    /// The two diagonals.
    variances: Vec<f64>,
    penalties: Vec<f64>,
}

/// A matrix W with W'(S + λP)W = I, as the product of its `directions` and `factors`, and the `scores` RW.
pub(crate) struct Whitened<'a> {
    directions: Option<&'a Mat<f64>>,
    factors: Factors,
    pub scores: Mat<f64>,
}

enum Factors {
    Diagonal(Vec<f64>),
    Dense(Mat<f64>),
}

impl Whitened<'_> {
    /// The weights WV of the variables.
    pub fn weights(&self, vectors: Mat<f64>) -> Mat<f64> {
        let own = match &self.factors {
            Factors::Diagonal(factors) => vectors.rows_scaled(factors),
            Factors::Dense(factors) => factors.times(vectors),
        };
        match self.directions {
            Some(directions) => directions.times(own),
            None => own,
        }
    }
}

impl<'a> Whitener<'a> {
    /// P is the identity or, if `smooth`, D'D for second differences D.
    pub fn new(root: MatRef<'a, f64>, smooth: bool) -> Self {
        let is_wide = root.ncols() > root.nrows() + 2;
        Self {
            root,
            smooth,
            row_space: is_wide.then(|| if smooth { RowSpace::smooth(root) } else { RowSpace::of(root) }),
        }
    }

    /// The whitening of S + `penalty`·P.
    pub fn ridge(&self, penalty: f64) -> Whitened<'_> {
        let Some(space) = self.row_space.as_ref().filter(|_| penalty > 0.0) else {
            let whitening = ridge_whitening(self.root, penalty, self.smooth);
            return Whitened {
                directions: None,
                scores: self.root.times(&whitening),
                factors: Factors::Dense(whitening),
            };
        };
        let factor = |(variance, own): (&f64, &f64)| (variance + penalty * own).sqrt().recip();
        let factors: Vec<f64> = space.variances.iter().zip(&space.penalties).map(factor).collect();
        let scores = Mat::from_fn(space.scores.nrows(), factors.len(), |i, j| space.scores[(i, j)] * factors[j]);
        Whitened { directions: Some(&space.directions), factors: Factors::Diagonal(factors), scores }
    }

    /// No whitening: the weights have unit length.
    pub fn plain(&self) -> Whitened<'_> {
        let scores = self.row_space.as_ref().map_or_else(|| self.root.to_owned(), |space| space.scores.clone());
        let directions = self.row_space.as_ref().map(|space| &space.directions);
        Whitened { directions, factors: Factors::Diagonal(vec![1.0; scores.ncols()]), scores }
    }

    /// The condition numbers of S and of S + `penalty`·P, each `None` if the matrix is singular.
    pub fn conditions(&self, penalty: f64) -> Option<[Option<f64>; 2]> {
        let regular = |ratio: f64| Some(ratio).filter(|ratio| (0.0..1e14).contains(ratio));
        let dense = |penalty: f64| {
            let values = symmetric_eigenvalues(
                penalised_covariance(self.root, penalty, self.smooth).as_ref(),
                self.root.ncols(),
            );
            regular(values[0] / values[values.len() - 1])
        };
        match &self.row_space {
            None => Some([dense(0.0), dense(penalty)]),
            Some(space) if !self.smooth => Some([None, regular(1.0 + space.variances[0] / penalty)]),
            Some(_) => (self.root.ncols() <= LARGEST_CONDITION).then(|| [None, dense(penalty)]),
        }
    }
}

impl RowSpace {
    /// With R = UΣV', a weight outside the span of V adds to the penalty and to nothing else.
    fn of(root: MatRef<'_, f64>) -> Self {
        let Svd { u, values, v } = Svd::new(root);
        let scores = Mat::from_fn(u.nrows(), values.len(), |i, j| u[(i, j)] * values[j]);
        Self {
            directions: v,
            scores,
            variances: values.iter().map(|s| s * s).collect(),
            penalties: vec![1.0; values.len()],
        }
    }

    /// Weights are a straight line, which costs nothing, plus the double sums Cz of their second differences z. That is
    /// plain ridge on the block RC, once the scores of the lines are taken out of it.
    fn smooth(root: MatRef<'_, f64>) -> Self {
        let count = root.ncols();
        let lines = Mat::from_fn(count, 2, |i, j| (i as f64 / count as f64 - 0.5).powi(j as i32));
        let lines = lines.times(whitening(root.times(&lines).as_ref()));
        let of_lines = root.times(&lines);

        let mut summed = root.transpose().reverse_rows().to_owned();
        sum_twice(&mut summed);
        let mut summed = summed.subrows(0, count - 2).reverse_rows().transpose().to_owned();
        let overlap = of_lines.t_times(&summed);
        add_product(summed.as_mut(), of_lines.as_ref(), overlap.as_ref(), -1.0);
        let Self { directions: differences, scores, variances, .. } = Self::of(summed.as_ref());
        let kept = variances.iter().take_while(|&&own| own > RANK_TOLERANCE.powi(2) * 1e-6 * variances[0]).count();

        let mut curves = Mat::zeros(count, kept);
        curves.subrows_mut(2, count - 2).copy_from(differences.subcols(0, kept));
        sum_twice(&mut curves);
        add_product(curves.as_mut(), lines.as_ref(), overlap.times(differences.subcols(0, kept)).as_ref(), -1.0);
        Self {
            directions: beside(&[lines.as_ref(), curves.as_ref()]),
            scores: beside(&[of_lines.as_ref(), scores.subcols(0, kept)]),
            variances: [&vec![1.0; lines.ncols()], &variances[..kept]].concat(),
            penalties: [vec![0.0; lines.ncols()], vec![1.0; kept]].concat(),
        }
    }
}

/// Replaces each column by the running sums of its running sums.
fn sum_twice(matrix: &mut Mat<f64>) {
    for column in matrix.col_iter_mut() {
        let (mut slope, mut level) = (0.0, 0.0);
        for entry in column.iter_mut() {
            slope += *entry;
            level += slope;
            *entry = level;
        }
    }
}

#[test]
fn the_row_space_gives_the_pairs_of_the_whole_space() {
    let root = Mat::from_fn(9, 70, |i, j| ((i * 131 + j * 17).pow(2) as f64).sin() * (1 + j % 3) as f64);
    for (left, smooth, penalty) in
        [(40, false, 0.3), (40, true, 5.0), (65, true, 0.01), (4, false, 2.0), (30, false, 0.0)]
    {
        let roots = crate::pairs::split(&root, left);
        let (fast, dense) = (
            roots.map(|root| Whitener::new(root, smooth)),
            roots.map(|root| Whitener { root, smooth, row_space: None }),
        );
        let pairs = |blocks: &[Whitener<'_>; 2], count: usize| {
            crate::pairs::Pairs::of(
                blocks.each_ref().map(|own| if penalty > 0.0 { own.ridge(penalty) } else { own.plain() }),
                count,
            )
        };
        let expected = pairs(&dense, 4);
        for found in [pairs(&fast, 4), pairs(&fast, 1)] {
            for (pair, value) in found.values.iter().enumerate() {
                assert!((value / expected.values[pair] - 1.0).abs() < 1e-9, "{left}, {smooth}");
                let [own, other] = [&found, &expected]
                    .map(|pairs| pairs.weights[0].col(pair) * pairs.weights[1].col(pair).transpose());
                assert!((own - &other).norm_max() < 1e-5 * other.norm_max(), "{left}, {smooth}");
            }
        }
        let [found, expected] = [&fast[0], &dense[0]].map(|block| block.conditions(1.0).unwrap());
        assert!(
            found[0].is_some() == expected[0].is_some()
                && (found[1].unwrap() / expected[1].unwrap() - 1.0).abs() < 1e-9
        );
    }
}
