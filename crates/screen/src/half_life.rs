//! The half-life of one spread: the lag at which its autocorrelation, by its own autoregression, first falls to ½.

use coint_core::Panel;
use coint_single_equation::{Adf, Deterministic};

/// Forty years of trading days.
const LONGEST: usize = 10_000;

/// The half-life of a series, with the lags that Akaike's criterion picks. Bid–ask noise needs them: the first
/// autocorrelation alone takes it for quick reversion.
pub(crate) fn of_series(spread: &Panel) -> Option<f64> {
    let adf = Adf::new(spread, Deterministic::Constant, None).ok()?;
    let fit = adf.design().regress().and_then(|regression| regression.unrestricted()).ok()?;
    let dynamics = adf.design().dynamics(&fit);
    of_correction(dynamics.alpha[(0, 0)], &dynamics.gamma.iter().map(|gamma| gamma[(0, 0)]).collect::<Vec<_>>())
}

/// The half-life of Δs_t = `pull`·s_{t−1} + Σ γᵢΔs_{t−i} + ε_t; `None` if that is not stable.
///
/// This is `Dynamics::half_lives` for one series, without its matrices, since every window asks for one.
pub(crate) fn of_correction(pull: f64, gamma: &[f64]) -> Option<f64> {
    let order = gamma.len() + 1;
    let at = |i: usize| gamma.get(i).copied().unwrap_or(0.0);
    // Row m − 1 holds the best predictor from m lags. Levinson's recursion, run backwards, gives each from the next.
    let (mut predictors, last) = (vec![0.0; order * order], (order - 1) * order);
    (0..order).for_each(|i| predictors[last + i] = at(i) + if i == 0 { 1.0 + pull } else { -at(i - 1) });
    for m in (0..order).rev() {
        let (shorter, own) = predictors.split_at_mut(m * order);
        let partial = Some(own[m]).filter(|partial| partial.abs() < 1.0)?;
        for i in 0..m {
            shorter[(m - 1) * order + i] = (own[i] + partial * own[m - 1 - i]) / (1.0 - partial * partial);
        }
    }
    let mut correlations = Vec::with_capacity(64);
    correlations.push(1.0);
    for lag in 0..LONGEST {
        let predictor = &predictors[lag.min(order - 1) * order..][..order];
        let (from, to): (f64, f64) =
            (correlations[lag], predictor.iter().zip(correlations.iter().rev()).map(|(a, b)| a * b).sum());
        if to <= 0.5 {
            let part = if to > 0.0 { (0.5 / from).ln() / (to / from).ln() } else { (from - 0.5) / (from - to) };
            return Some(lag as f64 + part);
        }
        correlations.push(to);
    }
    None
}

#[test]
fn it_is_the_half_life_of_a_model_of_one_series() {
    use coint_linalg::Mat;
    let cases: [(f64, &[f64]); 7] = [
        (-0.1, &[]),
        (-1.3, &[]),
        (0.01, &[]),
        (-0.02, &[-0.4]),
        (-0.05, &[0.5, -0.2, 0.1]),
        (-0.6, &[0.3, 0.3]),
        (-0.1, &[1.2]),
    ];
    for (pull, gamma) in cases {
        let one = |value: f64| Mat::full(1, 1, value);
        let model = coint_var_model::Dynamics {
            alpha: one(pull),
            beta: one(1.0),
            gamma: gamma.iter().copied().map(one).collect(),
        };
        let (own, expected) = (of_correction(pull, gamma), model.half_lives(&one(1.0))[0]);
        assert_eq!(own.is_some(), expected.is_some(), "{pull} {gamma:?}");
        assert!(own.zip(expected).is_none_or(|(a, b)| (a - b).abs() < 1e-8), "{own:?} and {expected:?}");
    }
}
