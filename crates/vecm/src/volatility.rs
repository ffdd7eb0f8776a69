//! The volatility at the end of a sample, and where it goes from there.

use coint_linalg::mean;

/// The grid of GARCH(1, 1) filters: how much of the last square each takes up, and how persistent it is.
const REACTIONS: [f64; 7] = [0.02, 0.04, 0.08, 0.15, 0.25, 0.4, 0.6];
const PERSISTENCES: [f64; 5] = [0.8, 0.92, 0.97, 0.99, 0.999];
/// A filter has two parameters, which Akaike's criterion charges this much in −2 ln L.
const PENALTY: f64 = 4.0;
/// A filter starts from the mean of so many squares.
const START: usize = 10;
/// A quiet spell never takes the variance below this share of its mean.
const FLOOR: f64 = 1e-4;

/// v_{t+1} = (1 − π)·m + a·q_t + (π − a)·v_t for squares q of mean m (Bollerslev 1986).
#[derive(Debug, Clone, Copy)]
struct Garch {
    reaction: f64,
    persistence: f64,
    mean: f64,
}

impl Garch {
    /// v before each square, and after the last.
    fn variances(self, squares: &[f64]) -> impl Iterator<Item = f64> {
        let Self { reaction, persistence, mean: level } = self;
        let start = if reaction > 0.0 { mean(&squares[..START.min(squares.len())]).max(FLOOR * level) } else { level };
        let step = move |variance: &mut f64, square: &f64| {
            *variance =
                (persistence - reaction).mul_add(*variance, reaction.mul_add(*square, (1.0 - persistence) * level));
            Some(*variance)
        };
        std::iter::once(start).chain(squares.iter().scan(start, step))
    }

    /// Σ ln v + q/v. Variances are multiplied in runs, which spares most of the logarithms.
    fn deviance(self, squares: &[f64]) -> f64 {
        let (mut sum, mut product) = (0.0, 1.0);
        for (variance, square) in self.variances(squares).zip(squares) {
            (sum, product) = (sum + square / variance, product * variance);
            if !(1e-100..1e100).contains(&product) {
                sum += std::mem::replace(&mut product, 1.0).ln();
            }
        }
        sum + product.ln()
    }
}

/// The filtered variance of some squares.
pub(crate) struct Variance {
    /// Before each of them.
    pub past: Vec<f64>,
    /// The expected squares at each step ahead.
    pub ahead: Vec<f64>,
}

impl Variance {
    /// The best filter of the grid by Gaussian quasi-likelihood, or a constant if none is worth its parameters.
    pub fn new(squares: &[f64], steps: usize) -> Self {
        let constant = Garch { reaction: 0.0, persistence: 0.0, mean: mean(squares).max(f64::MIN_POSITIVE) };
        let grid = PERSISTENCES
            .iter()
            .flat_map(|&persistence| REACTIONS.map(|reaction| Garch { reaction, persistence, ..constant }));
        let scored = grid.map(|filter| (filter.deviance(squares), filter));
        let (deviance, best) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a grid");
        // The likelihood is Gaussian only if q/v has the variance 2.
        let spread =
            mean(&best.variances(squares).zip(squares).map(|(v, q)| (q / v - 1.0).powi(2)).collect::<Vec<_>>());
        let filter = if (constant.deviance(squares) - deviance) * 2.0 / spread > PENALTY { best } else { constant };
        let mut past: Vec<f64> = filter.variances(squares).collect();
        let next = |variance: &f64| Some(filter.mean + filter.persistence * (variance - filter.mean));
        Self { ahead: std::iter::successors(past.pop(), next).take(steps).collect(), past }
    }
}
