//! Long-run covariances with Bartlett's weights 1 − h/(bandwidth + 1).

use coint_core::{Opt, Result, ensure};
use coint_linalg::{Mat, MatRef, Matrix, dot};

/// The `given` bandwidth, or that of Newey and West's (1994) rule.
pub fn bandwidth(values: &[f64], given: Option<usize>) -> Result<usize> {
    if let Some(given) = given {
        return ensure(Opt::Bandwidth, given, 0..=values.len() - 1).map(|()| given);
    }
    let (size, covariance) = (values.len() as f64, |lag: usize| dot(values, &values[lag..]));
    let pilot = 1..=((4.0 * (size / 100.0).powf(2.0 / 9.0)) as usize).min(values.len() - 1);
    let level = covariance(0) + 2.0 * pilot.clone().map(covariance).sum::<f64>();
    let slope = 2.0 * pilot.map(|lag| lag as f64 * covariance(lag)).sum::<f64>();
    Ok(((1.1447 * ((slope / level).powi(2) * size).cbrt()) as usize).min(values.len() - 1))
}

/// ω² = γ₀ + 2 Σ w_h·γ_h of one series. That is the mean square of its moving sums, so it takes one pass.
pub fn long_run_variance(values: &[f64], bandwidth: usize) -> f64 {
    let (at, mut sum, mut squares) =
        (|t: Option<usize>| t.and_then(|t| values.get(t)).copied().unwrap_or(0.0), 0.0, 0.0);
    let width = bandwidth.min(values.len()) + 1;
    for t in 0..values.len() + width - 1 {
        sum += at(Some(t)) - at(t.checked_sub(width));
        squares += sum * sum;
    }
    // Beyond the sample's length, each further window holds all values.
    let whole = if bandwidth > values.len() {
        (bandwidth - values.len()) as f64 * values.iter().sum::<f64>().powi(2)
    } else {
        0.0
    };
    (squares + whole) / ((bandwidth as f64 + 1.0) * values.len() as f64)
}

/// The one-sided sum Λ = Σ_{h≥0} w_h·mean(η_t η'_{t−h}), and Ω = Λ + Λ' − mean(ηη').
pub fn long_run_covariance(rows: MatRef<'_, f64>, bandwidth: usize) -> [Mat<f64>; 2] {
    let count = rows.nrows();
    let short_run = rows.t_times(rows).scaled(1.0 / count as f64);
    // f_t = Σ w_h·η_{t−h} gains η_t in each step, and loses the mean of the bandwidth + 1 values before it.
    let (mut filtered, share) = (rows.to_owned(), 1.0 / (bandwidth as f64 + 1.0));
    for (j, values) in rows.col_iter().enumerate() {
        let (mut sum, mut window) = (0.0, 0.0);
        for (t, out) in filtered.col_as_slice_mut(j).iter_mut().enumerate() {
            sum += *out - share * window;
            window += *out - if t > bandwidth { values[t - bandwidth - 1] } else { 0.0 };
            *out = sum;
        }
    }
    let one_sided = rows.t_times(filtered).scaled(1.0 / count as f64);
    let whole = &one_sided + one_sided.transpose() - short_run;
    [one_sided, whole]
}
