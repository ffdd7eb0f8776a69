use crate::{Rng, fill_normal};
use coint_linalg::batch::{Batch, Lanes, one_at_a_time, vectorised};

/// Coefficients of degree 0, 1 and 2 are kept apart, since deterministic terms act on them.
const LOW_DEGREES: usize = 3;
const CHUNK_ROWS: usize = 24;

/// Draws ∫BB' and ∫B dB' of a Brownian motion on \[0, 1\], eight at a time.
///
/// dB is expanded in orthonormal Legendre polynomials with standard normal coefficients ξ_j. Integration
/// is then tridiagonal: with a_j = 1/(2√(4j² − 1)), B has the coefficients b₀ = ξ₀/2 − a₁ξ₁ and
/// b_j = a_jξ_{j−1} − a_{j+1}ξ_{j+1}. The series is cut at n = 16d + 48, and its tail is replaced by
///
/// ∫BB' = Σ b_jb_j' + (a²_{n+1} + 1/(8n + 12))·I and ∫B dB' = Σ b_jξ_j' − I/2 + (Z − Z')/√(16n + 8).
///
/// That takes 40 to 400 times fewer normal numbers than a walk of 10,000 steps, and has no bias from
/// the step count. With breaks, each regime has its own expansion.
pub struct BrownianMoments {
    dimension: usize,
    lengths: Vec<f64>,
    /// a_j for j = 0 … n + 2.
    integration: Vec<f64>,
    high: [Batch; 2],
    whole: [Batch; 2],
    /// b_j and ξ_j of the low degrees, for each regime.
    low: Vec<[Batch; 2]>,
    chunk: [Batch; 2],
}

impl BrownianMoments {
    /// A workspace for regimes that change at the sorted fractions `breaks`.
    pub fn new(dimension: usize, breaks: &[f64]) -> Self {
        let lengths: Vec<f64> = [&[0.0], breaks, &[1.0]].concat().windows(2).map(|edges| edges[1] - edges[0]).collect();
        let integration = (0..16 * dimension + 51)
            .map(|j| if j == 0 { 0.5 } else { 0.5 / ((4 * j * j - 1) as f64).sqrt() })
            .collect();
        let pair = |rows: usize| [(); 2].map(|()| Batch::zeros(rows, dimension));
        let low = vec![pair(LOW_DEGREES); lengths.len()];
        Self {
            dimension,
            lengths,
            integration,
            high: pair(dimension),
            whole: pair(dimension),
            low,
            chunk: pair(CHUNK_ROWS),
        }
    }

    /// Draws new motions. Call [`BrownianMoments::project_off`] before reading their moments.
    pub fn draw(&mut self, rng: &mut Rng) {
        self.high.iter_mut().for_each(Batch::clear);
        let mut position = vec![Lanes::ZERO; self.dimension];
        for regime in 0..self.lengths.len() {
            self.draw_regime(rng, regime);
            let ([level, noise], root) = (&mut self.low[regime], self.lengths[regime].sqrt());
            for (i, position) in position.iter_mut().enumerate() {
                level[(0, i)] += *position * root;
                *position += noise[(0, i)] * root;
            }
        }
        let (n, squares) = ((self.integration.len() - 3) as f64, self.lengths.iter().map(|h| h * h).sum::<f64>());
        let tail = squares * (self.integration[self.integration.len() - 2].powi(2) + 1.0 / (8.0 * n + 12.0));
        let ([square, cross], area) = (&mut self.high, (squares / (8.0 * n + 4.0)).sqrt());
        for i in 0..self.dimension {
            square[(i, i)] += Lanes::splat(tail);
            cross[(i, i)] += Lanes::splat(-0.5);
            fill_normal(rng, &mut position[..i]);
            for (j, &z) in position[..i].iter().enumerate() {
                cross[(i, j)] += z * area;
                cross[(j, i)] += z * -area;
            }
        }
    }

    fn draw_regime(&mut self, rng: &mut Rng, regime: usize) {
        let (terms, length) = (self.integration.len() - 3, self.lengths[regime]);
        let [mut before, mut current, mut after] = [(); 3].map(|()| vec![Lanes::ZERO; self.dimension]);
        fill_normal(rng, &mut current);
        before.copy_from_slice(&current);
        for degree in 0..=terms + 1 {
            if degree < terms {
                fill_normal(rng, &mut after)
            } else {
                after.fill(Lanes::ZERO)
            }
            let ([level, noise], row) = match degree.checked_sub(LOW_DEGREES) {
                Some(high) => (&mut self.chunk, high % CHUNK_ROWS),
                None => (&mut self.low[regime], degree),
            };
            let (a, next) = (length * self.integration[degree], -length * self.integration[degree + 1]);
            vectorised(
                #[inline(always)]
                || {
                    for (b, (before, after)) in level.row_mut(row).iter_mut().zip(before.iter().zip(&after)) {
                        one_at_a_time();
                        *b = *before * a + *after * next;
                    }
                },
            );
            noise.row_mut(row).copy_from_slice(&current);
            if degree >= LOW_DEGREES && (row + 1 == CHUNK_ROWS || degree == terms + 1) {
                self.high[0].add_gram(level, row + 1);
                self.high[1].add_cross(level, noise, row + 1);
            }
            (before, current, after) = (current, after, before);
        }
    }

    /// Forms the moments of B less its projection on the first `degrees` polynomials of each regime:
    /// 0 for B itself, 1 to demean it and 2 to detrend it.
    pub fn project_off(&mut self, degrees: usize) {
        self.whole.iter_mut().zip(&self.high).for_each(|(whole, high)| whole.copy_from(high));
        for low in &self.low {
            for (chunk, low) in self.chunk.iter_mut().zip(low) {
                (degrees..LOW_DEGREES)
                    .for_each(|degree| chunk.row_mut(degree - degrees).copy_from_slice(low.row(degree)));
            }
            self.whole[0].add_gram(&self.chunk[0], LOW_DEGREES - degrees);
            self.whole[1].add_cross(&self.chunk[0], &self.chunk[1], LOW_DEGREES - degrees);
        }
    }

    /// The lower triangle of ∫BB'.
    pub fn square(&self) -> &Batch {
        &self.whole[0]
    }

    /// ∫B dB'.
    pub fn cross(&self) -> &Batch {
        &self.whole[1]
    }

    /// ∫Bφ and ∫φ dB for the orthonormal polynomial φ of `degree` 0, 1 or 2 on one regime.
    pub fn coefficients(&self, regime: usize, degree: usize) -> (&[Lanes], &[Lanes]) {
        (self.low[regime][0].row(degree), self.low[regime][1].row(degree))
    }
}
