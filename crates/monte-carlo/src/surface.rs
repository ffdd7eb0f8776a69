use crate::QuantileRow;
use coint_linalg::{Factor, Mat, dot};
use serde::Serialize;
use serde_json::{Map, Value};

/// How a quantile moves with the sample size: q(T) = θ₀ + θ₁/T + θ₂/T² (MacKinnon 1996).
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Surface {
    /// The parameters of the law, but for the sample size.
    #[serde(flatten)]
    pub parameters: Map<String, Value>,
    /// The probability of the quantile.
    pub probability: f64,
    /// θ₀, θ₁ and θ₂; θ₀ estimates the limit.
    pub coefficients: Vec<f64>,
    /// Their standard errors.
    pub standard_errors: Vec<f64>,
    /// The largest residual in standard errors. Far above 3, the form does not fit the smallest T.
    pub largest_residual: f64,
}

/// Least squares on (regressors, value, standard error): the coefficients and their covariance.
/// `None` if the regressors do not determine them.
pub fn weighted_fit<const N: usize>(points: &[([f64; N], f64, f64)]) -> Option<(Vec<f64>, Mat<f64>)> {
    let design = Mat::from_fn(points.len(), N, |i, j| points[i].0[j] / points[i].2);
    let covariance = Factor::of(design.as_ref()).ok()?.inverse_gram(N);
    let moment = |j: usize| points.iter().map(|(x, value, error)| x[j] * value / (error * error)).sum::<f64>();
    Some(((0..N).map(|i| (0..N).map(|j| covariance[(i, j)] * moment(j)).sum()).collect(), covariance))
}

/// One surface for each law and probability that was simulated at three or more sample sizes.
pub(crate) fn fit_surfaces(rows: &[QuantileRow]) -> Vec<Surface> {
    let (mut groups, mut positions) = (vec![], std::collections::HashMap::new());
    for row in rows {
        let mut parameters = row.parameters.clone();
        let Some(size) = parameters.remove("observations").and_then(|size| size.as_f64()) else { return vec![] };
        let position = *positions.entry((parameters.clone(), row.probability.to_bits())).or_insert_with(|| {
            groups.push((parameters, row.probability, vec![]));
            groups.len() - 1
        });
        groups[position].2.push(([1.0, 1.0 / size, 1.0 / (size * size)], row.quantile, row.standard_error));
    }
    let fit = |(parameters, probability, points): (_, _, Vec<([f64; 3], f64, f64)>)| {
        let (coefficients, covariance) = weighted_fit(&points).filter(|_| points.len() >= 3)?;
        let residuals = points.iter().map(|(x, value, error)| (value - dot(x, &coefficients)).abs() / error);
        let largest_residual = residuals.fold(0.0, f64::max);
        let standard_errors = (0..3).map(|i| covariance[(i, i)].sqrt()).collect();
        Some(Surface { parameters, probability, coefficients, standard_errors, largest_residual })
    };
    groups.into_iter().filter_map(fit).collect()
}
