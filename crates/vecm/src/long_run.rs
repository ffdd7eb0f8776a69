use crate::PriceShare;
use coint_core::Array;
use coint_linalg::{Mat, Matrix, inverse, null_space};
use coint_var_model::Dynamics;
use serde::Serialize;

/// Where shocks end up.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct LongRun {
    /// α⊥: each column weights the shocks of one common trend.
    #[serde(with = "Array")]
    pub common_trends: Mat<f64>,
    /// C = β⊥(α⊥'Γβ⊥)⁻¹α⊥', the lasting effect on each series of each shock; `None` for an I(2) model.
    pub long_run_impact: Option<Vec<Vec<f64>>>,
    /// The lag at which each relation's autocorrelation, as the model implies it, first falls to ½; `None` if it never does.
    pub half_lives: Vec<Option<f64>>,
    /// With one common trend, each series' part in it.
    pub price_shares: Vec<PriceShare>,
}

/// The orthogonal complement of α (`power` −½) or of β (½). In units of each series' own shocks, it does not depend on
/// how they are measured.
fn complement(matrix: &Mat<f64>, sigma: &Mat<f64>, power: f64) -> Mat<f64> {
    let scales: Vec<f64> = (0..sigma.nrows()).map(|i| sigma[(i, i)].powf(power)).collect();
    let own = matrix.rows_scaled(&scales);
    let lengths = own.column_lengths();
    null_space(Mat::from_fn(own.ncols(), own.nrows(), |i, j| own[(j, i)] / lengths[i]).as_ref()).rows_scaled(&scales)
}

/// α⊥, with 1 as the largest weight of each trend.
pub(crate) fn common_trends(dynamics: &Dynamics, sigma: &Mat<f64>) -> Mat<f64> {
    let mut trends = complement(&dynamics.alpha, sigma, -0.5);
    for mut trend in trends.col_iter_mut() {
        let largest = trend.as_ref().iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
        trend.as_mut().iter_mut().for_each(|weight| *weight /= largest);
    }
    trends
}

/// C; `None` for an I(2) model.
pub(crate) fn long_run_impact(dynamics: &Dynamics, sigma: &Mat<f64>) -> Option<Mat<f64>> {
    let (trends, loadings, count) =
        (common_trends(dynamics, sigma), complement(&dynamics.beta, sigma, 0.5), dynamics.series());
    (trends.ncols() == loadings.ncols()).then_some(())?;
    let persistence = dynamics.gamma.iter().fold(Mat::<f64>::identity(count, count), |rest, gamma| rest - gamma);
    Some(loadings.times(inverse(trends.t_times(persistence).times(&loadings).as_ref())?).times_t(&trends))
}

impl LongRun {
    pub(crate) fn new(dynamics: &Dynamics, sigma: &Mat<f64>, names: &[String]) -> Self {
        let trends = common_trends(dynamics, sigma);
        let price_shares =
            if trends.ncols() == 1 && names.len() > 1 { PriceShare::all(&trends, sigma, names) } else { vec![] };
        Self {
            long_run_impact: long_run_impact(dynamics, sigma).map(|own| own.to_rows()),
            common_trends: trends,
            half_lives: dynamics.half_lives(sigma),
            price_shares,
        }
    }
}
