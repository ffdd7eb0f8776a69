use coint_linalg::{Mat, Matrix, beside, eigenvalues, inverse};

/// Forty years of trading days.
const LONGEST_HALF_LIFE: u32 = 10_000;
/// A root with that half-life has died out, to rounding error, after 2²⁰ steps.
const DOUBLINGS: usize = 21;

/// How the series feed back into themselves: ΔX_t = αβ'X_{t−1} + Σ Γᵢ ΔX_{t−i} + ….
#[derive(Debug, Clone)]
pub struct Dynamics {
    /// The loadings α, K × r.
    pub alpha: Mat<f64>,
    /// The relations β, K × r.
    pub beta: Mat<f64>,
    /// Γ₁ … Γ_{k−1}.
    pub gamma: Vec<Mat<f64>>,
}

impl Dynamics {
    /// Independent random walks, as a model of VAR order `lags`.
    pub fn random_walks(series: usize, lags: usize) -> Self {
        Self {
            alpha: Mat::zeros(series, 0),
            beta: Mat::zeros(series, 0),
            gamma: vec![Mat::zeros(series, series); lags - 1],
        }
    }

    /// The number of series, K.
    pub fn series(&self) -> usize {
        self.alpha.nrows()
    }

    /// The number of relations, r.
    pub fn rank(&self) -> usize {
        self.alpha.ncols()
    }

    fn identity(&self) -> Mat<f64> {
        Mat::identity(self.series(), self.series())
    }

    /// A₁ … A_k of the VAR in levels: A₁ = I + αβ' + Γ₁, Aᵢ = Γᵢ − Γᵢ₋₁ and A_k = −Γ_{k−1}.
    pub fn in_levels(&self) -> Vec<Mat<f64>> {
        let mut coefficients = vec![self.identity() + self.alpha.times_t(&self.beta)];
        for (lag, gamma) in self.gamma.iter().enumerate() {
            coefficients[lag] += gamma;
            coefficients.push(gamma.scaled(-1.0));
        }
        coefficients
    }

    /// The transition matrix of the stationary state (β'X_t, ΔX_t, …, ΔX_{t−k+2}).
    pub fn companion(&self) -> Mat<f64> {
        let (count, rank) = (self.series(), self.rank());
        let change = beside(&std::iter::once(&self.alpha).chain(&self.gamma).map(Mat::as_ref).collect::<Vec<_>>());
        let order = change.ncols();
        let mut companion =
            Mat::from_fn(order, order, |i, j| f64::from(if i < rank { i == j } else { i == j + count && j >= rank }));
        coint_linalg::add_product(companion.subrows_mut(0, rank), self.beta.transpose(), change.as_ref(), 1.0);
        if order > rank {
            companion.subrows_mut(rank, count).copy_from(&change);
        }
        companion
    }

    /// The roots of the model but for its K − r unit roots, as (real, imaginary), largest first.
    pub fn roots(&self) -> Vec<(f64, f64)> {
        eigenvalues(self.companion().as_ref())
    }

    /// The modulus of the largest of those roots if it exceeds `bound`, by repeated squaring.
    pub fn root_above(&self, bound: f64) -> Option<f64> {
        let (mut power, mut ln_radius) = (self.companion(), 0.0);
        for squarings in 0..24 {
            // ‖Cⁿ‖^(1/n) falls towards the spectral radius, so a small value settles the matter.
            let norm = power.norm_l2();
            ln_radius += norm.ln() / f64::from(1 << squarings);
            if ln_radius <= bound.ln() {
                return None;
            }
            let unit = power.scaled(1.0 / norm);
            power = unit.times(&unit);
        }
        Some(ln_radius.exp())
    }

    /// A model that is safe to simulate for `steps` dates, and the explosive root that was damped to get it.
    /// A root that grows less than e-fold over those dates is left alone.
    pub fn stabilised(self, steps: usize) -> (Self, Option<f64>) {
        let margin = 1.0 / steps as f64;
        match self.root_above(1.0 + margin) {
            Some(root) => (self.damped((1.0 - margin) / root), Some(root)),
            None => (self, None),
        }
    }

    /// The model with the same relations and unit roots, and every other root multiplied by `factor`.
    ///
    /// With P the projection on β, Y = PX + (I − P)ΔX is a stationary VAR, B(L)Y = ε, and B(factor·L)
    /// has the wanted roots.
    fn damped(&self, factor: f64) -> Self {
        let Some(inverse) = inverse(self.beta.t_times(&self.beta).as_ref()) else { return self.clone() };
        let dual = self.beta.times(&inverse);
        let inside = dual.times_t(&self.beta);
        let outside = self.identity() - &inside;
        let (mut sum, mut previous, mut power, mut damped) = (self.identity(), self.identity(), 1.0, vec![]);
        for coefficient in self.in_levels() {
            sum -= &coefficient;
            power *= factor;
            let stationary = (sum.times(&outside) - coefficient.times(&inside)).scaled(power);
            damped.push(previous.times(&outside) - &stationary);
            previous = stationary;
        }
        let tail = |from: usize| damped[from..].iter().fold(self.identity().scaled(0.0), |sum, next| sum + next);
        let gamma = (1..damped.len()).map(|lag| tail(lag).scaled(-1.0)).collect();
        Self { alpha: (tail(0) - self.identity()).times(&dual), beta: self.beta.clone(), gamma }
    }

    /// The half-life of each relation, for innovations with the covariance `sigma`: the lag at which its autocorrelation,
    /// as the model implies it, first falls to ½. `None` if the model is not stable, or it has not after 10,000 lags.
    ///
    /// With C the companion matrix, the state has the covariance V = Σⱼ CʲQC'ʲ and the autocovariances CʰV. Between
    /// whole lags the decay is geometric, so for one relation and k = 1 this is ln ½/ln(1 + β'α).
    pub fn half_lives(&self, sigma: &Mat<f64>) -> Vec<Option<f64>> {
        let (companion, rank, mut lives) = (self.companion(), self.rank(), vec![None; self.rank()]);
        let Some(covariance) = (rank > 0).then(|| self.state_covariance(&companion, sigma)).flatten() else {
            return lives;
        };
        let mut lagged = covariance.subcols(0, rank).to_owned();
        for lag in 0..LONGEST_HALF_LIFE {
            let next = companion.times(&lagged);
            for (j, life) in lives.iter_mut().enumerate() {
                let (from, to) = (lagged[(j, j)] / covariance[(j, j)], next[(j, j)] / covariance[(j, j)]);
                if life.is_none() && to <= 0.5 {
                    let part = if to > 0.0 { (0.5 / from).ln() / (to / from).ln() } else { (from - 0.5) / (from - to) };
                    *life = Some(f64::from(lag) + part);
                }
            }
            if lives.iter().all(Option::is_some) {
                break;
            }
            lagged = next;
        }
        lives
    }

    /// Solves V = CVC' + Q by doubling (Smith 1968); `None` if C is not stable.
    fn state_covariance(&self, companion: &Mat<f64>, sigma: &Mat<f64>) -> Option<Mat<f64>> {
        let (rank, order) = (self.rank(), companion.nrows());
        let loading =
            Mat::from_fn(
                order,
                self.series(),
                |i, j| if i < rank { self.beta[(j, i)] } else { f64::from(i == rank + j) },
            );
        let (mut covariance, mut power) = (loading.times(sigma).times_t(&loading), companion.clone());
        for _ in 0..DOUBLINGS {
            let later = power.times(&covariance).times_t(&power);
            if (0..order).all(|i| later[(i, i)].abs() <= 1e-13 * covariance[(i, i)]) {
                return covariance.is_all_finite().then_some(covariance);
            }
            covariance += later;
            power = power.times(&power);
        }
        None
    }

    /// The responses Ψ₀·`impact` … Ψ_H·`impact` of the levels, one below another.
    pub fn responses(&self, impact: &Mat<f64>, horizon: usize) -> Mat<f64> {
        let mut inputs = Mat::zeros((horizon + 1) * self.series(), impact.ncols());
        inputs.subrows_mut(0, self.series()).copy_from(impact);
        self.propagated(inputs)
    }

    /// Σᵢ Ψᵢ·u_{h−i} for the inputs u₀, u₁, …, which lie one below another.
    pub fn propagated(&self, mut inputs: Mat<f64>) -> Mat<f64> {
        let (count, coefficients) = (self.series(), self.in_levels());
        let oldest_first = beside(&coefficients.iter().rev().map(Mat::as_ref).collect::<Vec<_>>());
        for step in 1..inputs.nrows() / count {
            let (earlier, later) = inputs.as_mut().split_at_row_mut(step * count);
            let used = step.min(coefficients.len()) * count;
            let (weights, past) =
                (oldest_first.get(.., oldest_first.ncols() - used..), earlier.as_ref().get(step * count - used.., ..));
            coint_linalg::add_product(later.subrows_mut(0, count), weights, past, 1.0);
        }
        inputs
    }
}

#[test]
fn damping_scales_the_stationary_roots() {
    use coint_linalg::from_rows;
    let gamma = vec![from_rows(&[[0.9, 0.4], [-0.3, 0.7]]), from_rows(&[[0.1, 0.0], [0.2, -0.1]])];
    let model = Dynamics { alpha: from_rows(&[[0.2], [0.1]]), beta: from_rows(&[[1.0], [-0.5]]), gamma };
    let largest = model.roots()[0].0.hypot(model.roots()[0].1);
    assert!((model.root_above(1.0).unwrap() - largest).abs() < 1e-5);
    for (damped, original) in model.damped(0.5).roots().iter().zip(model.roots()) {
        assert!((damped.0 - 0.5 * original.0).abs() + (damped.1 - 0.5 * original.1).abs() < 1e-10);
    }
    assert_eq!(model.damped(0.5).root_above(1.0), None);
}
