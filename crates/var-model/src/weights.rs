use crate::Design;
use coint_core::Result;
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::quantile_of_sorted;
use serde::Serialize;

const ROUNDS: usize = 5;
/// The window holds about twice this many values, counted over all series.
const WINDOW_VALUES: f64 = 50.0;
/// No row counts more than three times a typical one, however calm it was.
const VARIANCE_FLOOR: f64 = 1.0 / 9.0;

/// How much the common volatility moved over the sample.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Volatility {
    /// The volatility that 5% of the dates exceed, over the one that 95% exceed.
    /// Chance alone gives about 1.3.
    pub range: f64,
}

impl Volatility {
    /// Measures the range of these [`volatility_weights`].
    pub fn of(weights: &[f64]) -> Self {
        let mut sorted = weights.to_vec();
        sorted.sort_by(f64::total_cmp);
        Self { range: quantile_of_sorted(&sorted, 0.95) / quantile_of_sorted(&sorted, 0.05) }
    }
}

/// One weight for each change in the series of `design`: the inverse of the local volatility.
///
/// q_t is the squared Mahalanobis length of the centred change, and v_t its mean over ±round(50/K) rows,
/// floored at a ninth of the median; w_t ∝ 1/√v_t. The mean and covariance are estimated again with these
/// weights, five times in all.
pub fn volatility_weights(design: &Design) -> Result<Vec<f64>> {
    let series = design.series();
    let plain = Design::new(series, &crate::Spec { lags: crate::Lags::Levels(1), ..Default::default() })?.0;
    let columns: Vec<_> = plain.unrestricted().chain(plain.changes(0..1)).collect();
    let (rows, reach) = (plain.observations(), (WINDOW_VALUES / series.series() as f64).round_ties_even() as usize);
    // Dates on which nothing moved say nothing about the typical volatility, and may be the majority.
    let moved: Vec<usize> = (0..rows).filter(|&t| series.columns().any(|x| x[t] != x[t + 1])).collect();
    let mut weights = vec![1.0; rows];
    for _ in 0..ROUNDS {
        let factor = plain.weighted(&weights).factor(&columns)?;
        let lengths = |first: usize| {
            let whitened: Mat<f64> =
                factor.lower().solve_lower(plain.matrix(&columns, first..rows.min(first + 1024)).transpose());
            whitened.get(1.., ..).col_iter().map(|change| change.squared_norm_l2()).collect::<Vec<_>>()
        };
        let variances = local_means(&(0..rows).step_by(1024).flat_map(lengths).collect::<Vec<_>>(), reach);
        let mut typical: Vec<f64> = moved.iter().map(|&t| variances[t]).collect();
        let median = typical.select_nth_unstable_by(moved.len() / 2, f64::total_cmp).1.max(f64::MIN_POSITIVE);
        weights = variances.iter().map(|variance| (variance / median).max(VARIANCE_FLOOR).sqrt().recip()).collect();
    }
    Ok(weights)
}

/// Means over ±`reach`, mirrored at the ends. Each is summed afresh, since a running sum would keep
/// the rounding error of one wild outlier for ever.
fn local_means(values: &[f64], reach: usize) -> Vec<f64> {
    let reach = reach.min(values.len());
    let (head, tail) = (values[..reach].iter().rev(), values[values.len() - reach..].iter().rev());
    let padded: Vec<f64> = head.chain(values).chain(tail).copied().collect();
    padded.windows(2 * reach + 1).map(coint_linalg::mean).collect()
}
