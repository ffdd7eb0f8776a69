//! Weights that even out the volatility of the rows.

use coint_core::{Panel, Result};
use coint_linalg::batch::vectorised;
use coint_monte_carlo::quantile_of_sorted;
use coint_var_model::{Design, LagChoice, Regression, Spec};
use serde::Serialize;
use std::sync::OnceLock;

/// One wild row takes a round for each few orders of magnitude; ordinary weights settle in two.
const ROUNDS: usize = 5;
/// The window holds about twice this many values, counted over all series.
const WINDOW_VALUES: f64 = 50.0;
/// No row counts more than three times a typical one, however calm it was.
const VARIANCE_FLOOR: f64 = 1.0 / 9.0;

/// A model laid over a panel, with the lag order that its rule chose.
#[derive(Debug, Clone)]
pub struct Specified {
    /// The design, without weights.
    pub design: Design,
    /// How its order was chosen.
    pub lag_choice: LagChoice,
    weights: OnceLock<Result<Vec<f64>>>,
}

impl Specified {
    /// Applies `spec`, whose lag rule may choose up to the order `most`.
    pub fn new(panel: &Panel, spec: &Spec, most: Option<usize>) -> Result<Self> {
        let (design, weights) = (Design::new(panel, spec)?, OnceLock::new());
        let weighted =
            || weights.get_or_init(|| volatility_weights(design.series())).clone().map(|own| design.weighted(&own));
        let lag_choice = LagChoice::new(&design, spec.lags, most, weighted)?;
        let design = if lag_choice.lags == design.lags() { design } else { design.with_lags(lag_choice.lags)? };
        Ok(Self { design, lag_choice, weights })
    }

    /// Its regression, with volatility weights or without.
    pub fn regress(&self, is_weighted: bool) -> Result<Regression> {
        if is_weighted { self.design.weighted(self.weights()?).regress() } else { self.design.regress() }
    }

    /// The [`volatility_weights`] of its series.
    pub fn weights(&self) -> Result<&[f64]> {
        self.weights.get_or_init(|| volatility_weights(self.design.series())).as_deref().map_err(Clone::clone)
    }
}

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

/// One weight for each change in the `series`: the inverse of the local volatility.
///
/// q_t is the squared Mahalanobis length of the centred change, and v_t its mean over ±round(50/K) rows,
/// floored at a ninth of the median; w_t ∝ 1/√v_t. The mean and covariance are estimated again with these
/// weights, five times in all.
pub fn volatility_weights(series: &Panel) -> Result<Vec<f64>> {
    let plain = Design::new(series, &Spec::default())?;
    let (variables, open) = (|| plain.unrestricted().chain(plain.changes(0..1)), plain.observed().collect::<Vec<_>>());
    let (rows, columns) = (plain.rows().len(), plain.columns(variables()));
    // Dates on which nothing moved say nothing about the typical volatility, and may be the majority.
    let moved: Vec<usize> =
        (0..open.len()).filter(|&i| series.columns().any(|x| x[open[i]] != x[open[i] + 1])).collect();
    let mut weights = vec![1.0; rows];
    for _ in 0..ROUNDS {
        let factor = plain.weighted(&weights).columns(variables()).factor()?;
        let mut lengths = factor.squared_lengths(rows, 1, &|column, first, out| columns.write(column, first, out));
        if open.len() < rows {
            lengths = open.iter().map(|&t| lengths[t]).collect();
        }
        open.iter().zip(weights_of_lengths(&lengths, &moved, series.series())).for_each(|(&t, own)| weights[t] = own);
    }
    Ok(weights)
}

/// One of the [`volatility_weights`] for each of the squared `lengths` of the changes in so many `series`.
/// `moved` lists the positions at which any series moved, and must not be empty.
pub fn weights_of_lengths(lengths: &[f64], moved: &[usize], series: usize) -> Vec<f64> {
    let mut weights = local_means(lengths, (WINDOW_VALUES / series as f64).round_ties_even() as usize);
    // Numbers that are not negative have the order of their bits.
    let mut typical: Vec<u64> = moved.iter().map(|&i| weights[i].to_bits()).collect();
    let median = f64::from_bits(*typical.select_nth_unstable(moved.len() / 2).1).max(f64::MIN_POSITIVE);
    vectorised(
        #[inline(always)]
        || {
            for weight in &mut weights {
                *weight = (median / weight.max(VARIANCE_FLOOR * median)).sqrt();
            }
        },
    );
    weights
}

/// Means over ±`reach`, mirrored at the ends. They are put together from the sums of 1, 2, 4, … values, since a running
/// sum would keep the rounding error of one wild outlier for ever.
fn local_means(values: &[f64], reach: usize) -> Vec<f64> {
    let reach = reach.min(values.len());
    let (head, tail) = (values[..reach].iter().rev(), values[values.len() - reach..].iter().rev());
    let (mut sums, window): (Vec<f64>, _) = (head.chain(values).chain(tail).copied().collect(), 2 * reach + 1);
    let (mut means, mut doubled) = (vec![0.0; values.len()], vec![]);
    for length in (0..=window.ilog2()).map(|power| 1 << power) {
        if window & length > 0 {
            means
                .iter_mut()
                .zip(&sums[window % length..])
                .for_each(|(mean, sum)| *mean += sum * (window as f64).recip());
        }
        doubled.clear();
        doubled.extend(sums.iter().zip(sums.get(length..).unwrap_or_default()).map(|(first, second)| first + second));
        std::mem::swap(&mut sums, &mut doubled);
    }
    means
}

#[test]
fn local_means_forget_an_outlier() {
    let values: Vec<f64> = (0..40).map(|t| if t == 3 { 1e30 } else { f64::from(t) }).collect();
    for reach in [0, 1, 2, 5, 12] {
        let means = local_means(&values, reach);
        assert!((4 + reach..40 - reach).all(|t| (means[t] - values[t]).abs() < 1e-12), "{reach}");
    }
    assert_eq!(local_means(&[3.0, 6.0], 1), [4.0, 5.0]);
}

#[test]
fn local_means_take_any_length_and_reach() {
    for (length, reach) in (1..70).flat_map(|length| [0, 1, 17, 25, 50].map(|reach| (length, reach))) {
        let means = local_means(&vec![3.0; length], reach);
        assert!(means.len() == length && means.iter().all(|own| (own - 3.0).abs() < 1e-12), "{length} and {reach}");
    }
}
