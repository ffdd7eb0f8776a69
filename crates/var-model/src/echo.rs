//! An autocorrelation that the residuals of all series share.

use crate::{Fit, Regression};
use coint_linalg::{Factor, Mat, Matrix, dot};

/// The two-sided 1% point of the normal law.
pub(crate) const CLEAR_AUTOCORRELATION: f64 = 2.58;
const MOST_ROUNDS: usize = 30;
const STRONGEST: f64 = 0.98;

/// The residuals of `fit`, times the weights of their rows.
pub(crate) fn weighted_residuals(regression: &Regression, fit: &Fit) -> Mat<f64> {
    let (mut residuals, weights) = (regression.residuals(fit).0, regression.design().weights().unwrap_or(&[]));
    for column in residuals.col_iter_mut() {
        column.iter_mut().zip(weights).for_each(|(residual, weight)| *residual *= weight);
    }
    residuals
}

/// Σc_t/√Σc_t² with c_t = Q_t·Q_{t−lag} and Q the orthonormalised `residuals`: a normal score for an
/// autocorrelation that all series share, valid under changing volatility.
pub(crate) fn common_autocorrelation(residuals: &Mat<f64>, lag: usize) -> f64 {
    let Ok(factor) = Factor::of(residuals.as_ref()) else { return 0.0 };
    let whitened = factor.lower().solve_lower(residuals.transpose());
    let products: Vec<f64> =
        (lag..residuals.nrows()).map(|t| dot(whitened.col_as_slice(t), whitened.col_as_slice(t - lag))).collect();
    products.iter().sum::<f64>() / dot(&products, &products).sqrt().max(f64::MIN_POSITIVE)
}

/// The ρ of ε_t = ρ·ε_{t−k} + u_t, where the sample is too short for lag k + 1 and the residuals clearly ask for it.
///
/// That lag would cost K² parameters, and this costs one. It is found by iterated generalised least squares.
pub fn leftover_echo(regression: &Regression, fit: &Fit) -> Option<f64> {
    let (design, lag) = (regression.design(), regression.design().lags());
    if crate::lags::affordable(design) > lag {
        return None;
    }
    let residuals = weighted_residuals(regression, fit);
    if common_autocorrelation(&residuals, lag).abs() <= CLEAR_AUTOCORRELATION {
        return None;
    }
    let (now, before, mut echo) = (residuals.get(lag.., ..), residuals.get(..residuals.nrows() - lag, ..), 0.0);
    for _ in 0..MOST_ROUNDS {
        let factor = Factor::of((now - before.scaled(echo)).as_ref()).ok()?;
        let [now, before] = [now, before].map(|rows| factor.lower().solve_lower(rows.transpose()));
        let cross: f64 = (0..now.ncols()).map(|t| dot(now.col_as_slice(t), before.col_as_slice(t))).sum();
        let last = std::mem::replace(&mut echo, (cross / before.squared_norm_l2()).clamp(-STRONGEST, STRONGEST));
        if (echo - last).abs() < 1e-4 {
            break;
        }
    }
    Some(echo)
}
