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

impl LongRun {
    pub(crate) fn new(dynamics: &Dynamics, sigma: &Mat<f64>, names: &[String]) -> Self {
        let count = dynamics.series();
        // In units of each series' own shocks, the null spaces do not depend on how it is measured.
        let scaled = |matrix: &Mat<f64>, power: f64| {
            let scales: Vec<f64> = (0..count).map(|i| sigma[(i, i)].powf(power)).collect();
            Mat::from_fn(count, matrix.ncols(), |i, j| matrix[(i, j)] * scales[i])
        };
        let complement = |matrix: &Mat<f64>, power: f64| {
            let own = scaled(matrix, power);
            let lengths = own.column_lengths();
            scaled(&null_space(Mat::from_fn(own.ncols(), count, |i, j| own[(j, i)] / lengths[i]).as_ref()), power)
        };
        let (mut trends, loadings) = (complement(&dynamics.alpha, -0.5), complement(&dynamics.beta, 0.5));
        for mut trend in trends.col_iter_mut() {
            let largest = trend.as_ref().iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
            trend.as_mut().iter_mut().for_each(|weight| *weight /= largest);
        }
        let persistence = dynamics.gamma.iter().fold(Mat::<f64>::identity(count, count), |rest, gamma| rest - gamma);
        let core = (trends.ncols() == loadings.ncols())
            .then(|| inverse(trends.t_times(persistence).times(&loadings).as_ref()))
            .flatten();
        let price_shares =
            if trends.ncols() == 1 && count > 1 { PriceShare::all(&trends, sigma, names) } else { vec![] };
        Self {
            long_run_impact: core.map(|core| loadings.times(core).times_t(&trends).to_rows()),
            common_trends: trends,
            half_lives: dynamics.half_lives(sigma),
            price_shares,
        }
    }
}
