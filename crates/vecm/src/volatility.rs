//! The volatility at the end of a sample, and where it goes from there.

use coint_linalg::mean;
use serde::{Deserialize, Serialize};

/// The grid of GARCH(1, 1) filters: how much of the last square each takes up, and how persistent it is.
const REACTIONS: [f64; 7] = [0.02, 0.04, 0.08, 0.15, 0.25, 0.4, 0.6];
const PERSISTENCES: [f64; 5] = [0.8, 0.92, 0.97, 0.99, 0.999];
/// A filter has two parameters, which Akaike's criterion charges this much in −2 ln L.
const PENALTY: f64 = 4.0;
/// A filter starts from the mean of so many squares.
const START: usize = 10;
/// A quiet spell never takes the variance below this share of its mean.
const FLOOR: f64 = 1e-4;
/// A slower decay than this belongs to a lasting shift, which is no error in the sample's own mean variance.
const LEAST_DECAY: f64 = 0.05;

/// v_{t+1} = (1 − π)·m + a·q_t + (π − a)·v_t for squares q of mean m (Bollerslev 1986).
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Garch {
    reaction: f64,
    persistence: f64,
    mean: f64,
}

impl Garch {
    /// The constant variance, and the best filter of the grid by Gaussian quasi-likelihood.
    fn candidates(squares: &[f64]) -> (Self, Self) {
        let constant = Self { reaction: 0.0, persistence: 0.0, mean: mean(squares).max(f64::MIN_POSITIVE) };
        let grid = PERSISTENCES
            .iter()
            .flat_map(|&persistence| REACTIONS.map(|reaction| Self { reaction, persistence, ..constant }));
        let scored = grid.map(|filter| (filter.deviance(squares), filter));
        (constant, scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a grid").1)
    }

    /// The variance of q/v.
    fn spread(self, squares: &[f64]) -> f64 {
        mean(&self.variances(squares).zip(squares).map(|(v, q)| (q / v - 1.0).powi(2)).collect::<Vec<_>>())
    }

    fn next(self, variance: f64, square: f64) -> f64 {
        let Self { reaction, persistence, mean } = self;
        (persistence - reaction).mul_add(variance, reaction.mul_add(square, (1.0 - persistence) * mean))
    }

    /// A sample cannot tell a slow return from a lasting shift. Turbulence is taken to fade at a quarter of the fitted rate.
    fn and_lasting(self) -> [Self; 2] {
        [self, Self { persistence: 1.0 - (1.0 - self.persistence) / 4.0, ..self }]
    }

    /// v before each square, and after the last.
    fn variances(self, squares: &[f64]) -> impl Iterator<Item = f64> {
        let start = if self.reaction > 0.0 {
            mean(&squares[..START.min(squares.len())]).max(FLOOR * self.mean)
        } else {
            self.mean
        };
        let step = move |variance: &mut f64, square: &f64| {
            *variance = self.next(*variance, *square);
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

/// A filter of squares, and where it stands.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Variance {
    filter: Garch,
    /// The variance of the next square, by that filter and by its lasting twin.
    next: [f64; 2],
}

impl Variance {
    /// The best filter, or a constant if that is not worth its parameters; and the variance before each square.
    pub fn new(squares: &[f64]) -> (Self, Vec<f64>) {
        let (constant, best) = Garch::candidates(squares);
        // The likelihood is Gaussian only if q/v has the variance 2.
        let (deviance, spread) = (best.deviance(squares), best.spread(squares));
        let filter = if (constant.deviance(squares) - deviance) * 2.0 / spread > PENALTY { best } else { constant };
        let next = filter.and_lasting().map(|own| own.variances(squares).last().unwrap_or(own.mean));
        (Self { filter, next }, filter.variances(squares).take(squares.len()).collect())
    }

    /// Forgets the squares so far.
    pub fn restart(&mut self) {
        self.next = [self.filter.mean; 2];
    }

    /// Takes in one more square, and returns the variance that it was expected to have.
    pub fn update(&mut self, square: f64) -> f64 {
        let (filters, before) = (self.filter.and_lasting(), self.next);
        self.next = [0, 1].map(|i| filters[i].next(before[i], square));
        before[0]
    }

    /// The expected squares at so many steps ahead.
    pub fn ahead(self, steps: usize) -> Vec<f64> {
        let [fitted, lasting] = [0, 1].map(|i| {
            let Garch { persistence, mean, .. } = self.filter.and_lasting()[i];
            std::iter::successors(Some(self.next[i]), move |variance| Some(mean + persistence * (variance - mean)))
        });
        fitted.zip(lasting).map(|(fitted, lasting)| fitted.max(lasting)).take(steps).collect()
    }
}

/// What clustering adds to T·Var(mean q), for squares of mean 1. A surprise in q moves all later ones by a/(1 − π) of
/// itself together.
pub(crate) fn clustering(squares: &[f64]) -> f64 {
    let best = Garch::candidates(squares).1;
    best.spread(squares) * ((1.0 + best.reaction / (1.0 - best.persistence).max(LEAST_DECAY)).powi(2) - 1.0)
}
