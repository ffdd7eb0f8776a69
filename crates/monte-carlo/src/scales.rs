use coint_linalg::mean;

/// Where each of several statistics lies under the null hypothesis, so that a test can take the strongest of them.
/// A bootstrap of that score pays for the choice. Error in the scales shifts power between them, but not the level.
///
/// ```
/// let scales = coint_monte_carlo::Scales::of(&[[1.0, 10.0], [3.0, 30.0]]);
/// assert_eq!(scales.strongest([5.0, 40.0]), (0, 3.0));
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Scales<const N: usize>([(f64, f64); N]);

impl<const N: usize> Scales<N> {
    /// So many pilot draws give a standard deviation to a tenth of itself.
    pub const DRAWS: usize = 48;

    /// The mean and the standard deviation of each statistic over the pilot `draws`.
    pub fn of(draws: &[[f64; N]]) -> Self {
        Self(std::array::from_fn(|i| {
            let values: Vec<f64> = draws.iter().map(|draw| draw[i]).collect();
            let centre = mean(&values);
            let deviation = mean(&values.iter().map(|value| (value - centre).powi(2)).collect::<Vec<_>>()).sqrt();
            if deviation > 0.0 { (centre, deviation) } else { (0.0, 1.0) }
        }))
    }

    /// Which of the `values` lies the most standard deviations above its mean, and how many.
    pub fn strongest(&self, values: [f64; N]) -> (usize, f64) {
        let score = |i: usize| (i, (values[i] - self.0[i].0) / self.0[i].1);
        (1..N).map(score).fold(score(0), |best, next| if next.1 > best.1 { next } else { best })
    }
}
