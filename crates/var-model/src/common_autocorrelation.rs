//! An autocorrelation that the residuals of all series share, as under a bid–ask bounce or stale prices.
//!
//! A further lag costs K² parameters, so information criteria miss it when K is large. But the trace statistic sums
//! over all series, and in a crowded sample it moves by about one standard deviation for each standard error of this
//! one coefficient.

use crate::{Design, Regression};
use coint_core::Result;
use coint_linalg::{Factor, Mat, Matrix, dot};
use coint_regress::{Fit, LeastSquares, Sandwich};

/// The two-sided 1% point of the normal law.
const CLEAR_SCORE: f64 = 2.58;
/// With few series that score has the long tail of a χ², and passes this in about 1% of samples.
const CLEAR_SPREAD: f64 = 3.0;
/// That score times 3K/T is the shift of the trace in standard deviations, so this is a shift of a quarter.
const HARMFUL_SPREAD: f64 = 0.08;
/// The secant method takes five rounds to find a coefficient of 0.9.
const MOST_ROUNDS: usize = 12;
/// A filter with a unit root would difference the series.
const LARGEST_COEFFICIENT: f64 = 0.98;

/// The autocorrelation of the residuals at the first lag k that the model does not hold.
///
/// With Q the weighted residuals made orthonormal, C = Σ Q_t Q'_{t−k} is their autocorrelation matrix, and the mean
/// of its eigenvalues is the ρ of ε_t = ρ·ε_{t−k} + u_t. With c_t = Q_t·Q_{t−k}, tr C has the variance Σc_t², under
/// changing volatility too. And tr C² − Σc_t² has the variance 2(Σ|Q_t|²|Q_{t−k}|²/K)².
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CommonAutocorrelation {
    /// ρ = tr C/K.
    pub coefficient: f64,
    standard_error: f64,
    /// The normal score of tr C.
    pub score: f64,
    /// That of tr C², which is large if some series have momentum and others bounce.
    pub spread_score: f64,
}

impl CommonAutocorrelation {
    /// What the residuals show both at rank 0 and at full rank. Each of the two errs towards a bounce: at rank 0 error
    /// correction passes for one, and at full rank the overfitting of a crowded sample does.
    pub fn of(regression: &Regression) -> Result<Self> {
        let design = regression.design();
        let at = |fit: Fit| Self::of_residuals(regression.residuals(&fit), design.lags());
        let (without, with) = (at(regression.of_rank(0)?).less(lag_bias(regression)), at(regression.unrestricted()?));
        // In simulations from K/T = 0.05 to 0.3, with and without unit roots, overfitting gave at least this much.
        let overfitting =
            design.lags() as f64 * (design.series().series() as f64 / design.observations() as f64).powi(2);
        let score = without.score.max(with.score).max(with.less(-overfitting).score.min(0.0));
        let larger = if with.coefficient > without.coefficient { with } else { without };
        Ok(Self { score, spread_score: without.spread_score.min(with.spread_score), ..larger })
    }

    fn less(self, bias: f64) -> Self {
        Self { coefficient: self.coefficient - bias, score: self.score - bias / self.standard_error, ..self }
    }

    fn of_residuals(residuals: Mat<f64>, lag: usize) -> Self {
        let Ok(factor) = Factor::of(residuals.as_ref()) else {
            return Self { coefficient: 0.0, standard_error: 1.0, score: 0.0, spread_score: 0.0 };
        };
        let whitened = factor.lower().solve_lower(residuals.transpose());
        let (count, pairs) = (whitened.nrows() as f64, whitened.ncols().saturating_sub(lag));
        let product = |s: usize, t: usize| dot(whitened.col_as_slice(s), whitened.col_as_slice(t));
        let own_terms: f64 = (0..pairs).map(|t| product(t, t + lag).powi(2)).sum::<f64>().max(f64::MIN_POSITIVE);
        let lengths: f64 = (0..pairs).map(|t| product(t, t) * product(t + lag, t + lag)).sum();
        let matrix = whitened.get(.., whitened.ncols() - pairs..).times_t(whitened.get(.., ..pairs));
        let trace = matrix.diagonal().column_vector().sum();
        let square: f64 = matrix.col_iter().zip(matrix.row_iter()).map(|(column, row)| row * column).sum();
        Self {
            coefficient: trace / count,
            standard_error: own_terms.sqrt() / count,
            score: trace / own_terms.sqrt(),
            spread_score: (square - trace * trace / count - own_terms * (1.0 - 1.0 / count)) * count
                / (std::f64::consts::SQRT_2 * lengths).max(f64::MIN_POSITIVE),
        }
    }

    /// Whether the model of `regression` needs another lag.
    pub fn asks_for_a_lag(regression: &Regression) -> Result<bool> {
        let (own, design) = (Self::of(regression)?, regression.design());
        let crowding = design.series().series() as f64 / design.observations() as f64;
        Ok(own.score.abs() > CLEAR_SCORE || own.spread_score > CLEAR_SPREAD.max(HARMFUL_SPREAD / crowding))
    }
}

/// Residuals inherit an autocorrelation of up to −tr(PLᵏ)/(T − regressors) from the projection P on the lagged changes.
fn lag_bias(regression: &Regression) -> f64 {
    let (design, lag) = (regression.design(), regression.design().lags());
    if lag == 1 {
        return 0.0;
    }
    let basis = Sandwich::new(design.columns(design.short_run()).to_matrix(), regression.factor()).orthonormal;
    let product = |j: usize| dot(basis.col_as_slice(j), &basis.col_as_slice(j)[lag..]);
    -(design.unrestricted().len()..basis.ncols()).map(product).sum::<f64>()
        / (design.observations() - basis.ncols()) as f64
}

/// The regression on the series filtered by 1 − ρLᵏ, and that ρ, which leaves them no [`CommonAutocorrelation`].
/// One filter for all series changes neither the rank nor the relations.
pub fn prewhitened(regression: Regression) -> Result<(Regression, f64)> {
    let design = regression.design().clone();
    let changes = stochastic_changes(&design)?;
    let filtered = |coefficient: f64| {
        let series = |(j, levels): (usize, &[f64])| {
            let (mut levels, mut sum) = (levels.to_vec(), 0.0);
            for (level, change) in levels.iter_mut().skip(2 * design.lags()).zip(changes.col_as_slice(j)) {
                sum += change;
                *level -= coefficient * sum;
            }
            levels
        };
        design
            .with_series(design.series().with_values(design.series().columns().enumerate().map(series).collect()))
            .regress()
    };
    // One step is exact to first order. Only a strong autocorrelation needs more, by the secant method.
    let (mut best, mut coefficient, mut slope, mut left) =
        (regression.clone(), 0.0, 1.0, CommonAutocorrelation::of(&regression)?);
    for _ in 0..MOST_ROUNDS {
        let next = (coefficient + left.coefficient / slope).clamp(-LARGEST_COEFFICIENT, LARGEST_COEFFICIENT);
        let Ok(own) = filtered(next) else { break };
        let step = next - std::mem::replace(&mut coefficient, next);
        best = own;
        if left.coefficient.abs() < CLEAR_SCORE * left.standard_error || step == 0.0 {
            break;
        }
        let before = std::mem::replace(&mut left, CommonAutocorrelation::of(&best)?);
        slope = ((before.coefficient - left.coefficient) / step).clamp(0.2, 2.0);
    }
    Ok((best, coefficient))
}

/// The changes less their fit on the unrestricted terms, so that the filter does not repeat a dummy's jump.
fn stochastic_changes(design: &Design) -> Result<Mat<f64>> {
    let plain = design.unweighted();
    let variables = || design.unrestricted().chain(design.changes(0..1));
    let weighted = LeastSquares::new(design.columns(variables()), design.series().series())?;
    Ok(LeastSquares { columns: plain.columns(variables()), ..weighted }.residuals())
}
