//! Which units reject, with false discoveries controlled.

/// The draws that are kept have at most so many values (80 MB).
const MOST_VALUES: usize = 10_000_000;

/// The statistic of each unit, whose large values reject, in draws under the null hypothesis.
pub(crate) struct UnitDraws {
    units: usize,
    values: Vec<f64>,
}

impl UnitDraws {
    pub fn new(units: usize) -> Self {
        Self { units, values: vec![] }
    }

    pub fn add(&mut self, draw: &[f64]) {
        if self.values.len() < MOST_VALUES {
            self.values.extend(draw);
        }
    }

    /// The p-value of each unit's `observed` statistic.
    ///
    /// Its own draws could not go below the level over the number of units, where the first discovery lies. So each
    /// unit's statistic is standardised by its own draws, and then ranked among those of all units.
    pub fn p_values(mut self, observed: &[f64]) -> Vec<f64> {
        let standardise = |(unit, observed): (usize, &f64)| {
            let own: Vec<f64> =
                self.values[unit..].iter().step_by(self.units).copied().filter(|x| x.is_finite()).collect();
            let centre = coint_linalg::mean(&own);
            let spread = (own.iter().map(|x| (x - centre).powi(2)).sum::<f64>() / own.len() as f64).sqrt();
            let score =
                |value: f64, failed: f64| Some((value - centre) / spread).filter(|z| !z.is_nan()).unwrap_or(failed);
            self.values[unit..].iter_mut().step_by(self.units).for_each(|value| *value = score(*value, f64::MAX));
            score(*observed, f64::MIN)
        };
        let scores: Vec<f64> = observed.iter().enumerate().map(standardise).collect();
        self.values.sort_unstable_by(|a, b| b.total_cmp(a));
        let beyond = |score: f64| self.values.partition_point(|&value| value >= score);
        scores.into_iter().map(|score| (1 + beyond(score)) as f64 / (1 + self.values.len()) as f64).collect()
    }
}

/// The least false discovery rate at which each p-value counts (Benjamini and Hochberg 1995).
pub(crate) fn q_values(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut rates, mut least) = (vec![1.0; order.len()], 1.0f64);
    for (before, &unit) in order.iter().enumerate().rev() {
        least = least.min(p_values[unit] * order.len() as f64 / (before + 1) as f64);
        rates[unit] = least;
    }
    rates
}

#[test]
fn q_values_step_up_from_the_largest_p_value() {
    assert_eq!(q_values(&[0.5, 0.015625, 0.1875, 0.125]), [0.5, 0.0625, 0.25, 0.25]);
}
