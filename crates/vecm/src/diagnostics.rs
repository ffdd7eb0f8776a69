use crate::draws::Draws;
use crate::estimate::observed_rows;
use crate::form::Rows;
use crate::{ChiSquared, Estimate};
use coint_core::{PValueSource, Test};
use coint_linalg::batch::vectorised;
use coint_linalg::{Factor, Mat, Matrix, concat, dot, mean, solve_lower_in_place};
use coint_regress::{Column, Columns, Fit, Sandwich, Series};
use coint_var_model::Design;
use serde::Serialize;

/// The default of R's vars package.
const PORTMANTEAU_LAGS: usize = 16;
/// A year of quarters.
pub(crate) const LM_LAGS: usize = 4;
pub(crate) const ARCH_LAGS: usize = 4;
/// Up to so many series, an autocovariance matrix takes less time entry by entry than as a matrix product.
const FEW_SERIES: usize = 8;

/// Tests of a model's residuals (Lütkepohl 2005, 4.4, 4.5 and 8.4). A test is `None` if the sample is too short for it.
///
/// The two tests of autocorrelation take their p-values from the model's wild bootstrap (Ahlgren and Catani 2017).
/// It compares them on volatility-weighted rows, since a few turbulent dates would else make the whole statistic.
/// Changing volatility is no part of the null hypothesis of the other two, which keep their χ² laws.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Diagnostics {
    /// No autocorrelation up to `portmanteau_lags`: T² Σ tr(Cⱼ'C₀⁻¹CⱼC₀⁻¹)/(T − j).
    pub portmanteau: Option<ChiSquared>,
    /// The lags of that test.
    pub portmanteau_lags: usize,
    /// No autocorrelation up to lag 4, by Breusch and Godfrey's auxiliary regression: T(K − tr Σ̃Σ⁻¹).
    pub lm: Option<ChiSquared>,
    /// Normal skewness and kurtosis of the Cholesky-standardised residuals (Jarque and Bera).
    pub normality: ChiSquared,
    /// No ARCH up to lag 4 in each series (Engle 1982).
    pub arch: Vec<Option<ChiSquared>>,
}

fn portmanteau_lags(design: &Design) -> usize {
    PORTMANTEAU_LAGS.max(design.lags() + 4).min(design.observations() / 3)
}

fn standardised(design: &Design, fit: &Fit, residuals: &Mat<f64>) -> Mat<f64> {
    let mut standard = residuals.clone();
    solve_lower_in_place(fit.sigma_root(design.observations()).as_ref(), standard.as_mut().transpose_mut());
    standard
}

/// ‖Σ u_t u'_{t−lag}‖².
fn squared_autocovariance(rows: &Mat<f64>, lag: usize) -> f64 {
    if rows.ncols() > FEW_SERIES {
        return rows.get(lag.., ..).t_times(rows.get(..rows.nrows() - lag, ..)).squared_norm_l2();
    }
    vectorised(
        #[inline(always)]
        || {
            let mut sum = 0.0;
            for entry in 0..rows.ncols().pow(2) {
                sum += dot(&rows.col_as_slice(entry / rows.ncols())[lag..], rows.col_as_slice(entry % rows.ncols()))
                    .powi(2);
            }
            sum
        },
    )
}

/// The portmanteau and the LM statistic. With `weights`, those of the fit that weights its rows, given β.
pub(crate) fn serial_statistics(design: &Design, fit: &Fit, rows: &Rows, weights: Option<&[f64]>) -> [Option<f64>; 2] {
    let size = design.observations();
    let (regressors, standard) = if let Some(weights) = weights {
        let both = concat![[rows.regressors, rows.residuals]].rows_scaled(weights);
        let Ok(factor) = Factor::of(both.as_ref()) else { return [None; 2] };
        let orthonormal = Sandwich::new(both, &factor).orthonormal;
        let (regressors, residuals) = orthonormal.split_at_col(fit.regressors());
        (regressors.to_owned(), residuals.scaled((size as f64).sqrt()))
    } else {
        (rows.regressors.clone(), standardised(design, fit, &rows.residuals))
    };
    let portmanteau =
        (1..=portmanteau_lags(design)).map(|lag| squared_autocovariance(&standard, lag) / (size - lag) as f64).sum();

    let ((length, count), used) = (standard.shape(), fit.regressors() + LM_LAGS * standard.ncols());
    let mut auxiliary = Mat::zeros(length, used + count);
    auxiliary.subcols_mut(0, fit.regressors()).copy_from(&regressors);
    for (block, lag) in (1..=LM_LAGS).chain([0]).enumerate().filter(|(_, lag)| *lag < length) {
        let first = fit.regressors() + block * count;
        auxiliary.submatrix_mut(lag, first, length - lag, count).copy_from(standard.subrows(0, length - lag));
    }
    let factor = || Factor::of_gram(auxiliary.gram()).or_else(|| Factor::of(auxiliary.as_ref()).ok());
    let lm = (size >= used + count).then(factor).flatten();
    [Some(portmanteau), lm.map(|factor| (size * count) as f64 - factor.lower().get(used.., used..).squared_norm_l2())]
}

impl Diagnostics {
    pub(crate) fn new(estimate: &Estimate, rows: &Rows, draws: &Draws) -> Self {
        let (design, fit) = (estimate.design(), &estimate.fitted.fit);
        let (count, lags) = (design.series().series(), portmanteau_lags(design));
        let is_left_out = draws.pilots.as_ref().is_some_and(Vec::is_empty);
        let observed = if is_left_out { [None; 2] } else { serial_statistics(design, fit, rows, None) };
        let deciding =
            draws.weights.as_deref().map_or(observed, |weights| serial_statistics(design, fit, rows, Some(weights)));
        let standard = observed_rows(design, standardised(design, fit, &rows.residuals));
        let serial = |which: usize, lags: usize, df: Option<usize>| {
            let test = ChiSquared::new(observed[which]?, df.filter(|&df| df > 0)?);
            Some(match draws.source {
                PValueSource::Bootstrap => {
                    let beyond = draws
                        .all
                        .iter()
                        .filter(|draw| draw.serial[which].is_none_or(|own| Some(own) >= deciding[which]));
                    let p_value = (beyond.count() + 1) as f64 / (draws.all.len() + 1) as f64;
                    test.decided_by(Test::simulated(test.statistic, p_value, draws.all.len(), estimate.level))
                }
                _ if let Some(pilots) = &draws.pilots => test.decided_by(against_pilots(
                    test.statistic,
                    &pilots.iter().filter_map(|own| own[which]).collect::<Vec<_>>(),
                )?),
                PValueSource::Sandwich => test.by_sandwich(&variance_ratios(&standard, lags)),
                _ => test,
            })
        };
        let residuals = observed_rows(design, rows.residuals.clone());
        Self {
            portmanteau: serial(
                0,
                lags,
                (count * count * (lags + 1)).checked_sub(count * (count * design.lags() + fit.rank())),
            ),
            portmanteau_lags: lags,
            lm: serial(1, LM_LAGS, Some(LM_LAGS * count * count)),
            normality: ChiSquared::new((0..count).map(|j| jarque_bera(standard.col_as_slice(j))).sum(), 2 * count),
            arch: (0..count).map(|j| arch_test(residuals.col_as_slice(j))).collect(),
        }
    }
}

/// With thousands of terms a statistic is normal, so beside n draws of it, its distance from their mean is t(n − 1).
fn against_pilots(statistic: f64, pilots: &[f64]) -> Option<Test> {
    let (centre, count) = (mean(pilots), pilots.len() as f64);
    let variance = pilots.iter().map(|own| (own - centre).powi(2)).sum::<f64>() / (count - 1.0) * (1.0 + 1.0 / count);
    let ratio = Some((statistic - centre) / variance.sqrt()).filter(|own| own.is_finite())?;
    let tail = coint_monte_carlo::f_sf(ratio * ratio, 1.0, count - 1.0) / 2.0;
    let p_value = if ratio > 0.0 { tail } else { 1.0 - tail };
    Some(Test { source: PValueSource::Bootstrap, draws: Some(pilots.len()), ..Test::new(statistic, p_value) })
}

/// An autocovariance at lag j has mean(q_t·q_{t−j}) times its textbook variance, with q_t = |u_t|²/K.
fn variance_ratios(standard: &Mat<f64>, lags: usize) -> Vec<f64> {
    let sizes: Vec<f64> = standard.row_iter().map(|row| row.squared_norm_l2() / standard.ncols() as f64).collect();
    (1..=lags.min(sizes.len() - 1)).map(|lag| dot(&sizes, &sizes[lag..]) / (sizes.len() - lag) as f64).collect()
}

/// Jarque and Bera's (1987) statistic T·(skewness²/6 + (kurtosis − 3)²/24), which is χ²(2) for normal errors.
pub fn jarque_bera(residuals: &[f64]) -> f64 {
    let (centre, size) = (mean(residuals), residuals.len() as f64);
    let [variance, third, fourth] =
        [2, 3, 4].map(|power| residuals.iter().map(|value| (value - centre).powi(power)).sum::<f64>() / size);
    size * (third * third / variance.powi(3) / 6.0 + (fourth / (variance * variance) - 3.0).powi(2) / 24.0)
}

/// Engle's (1982) test of no ARCH: T·R² of the squares on four of their own lags.
pub fn arch_test(residuals: &[f64]) -> Option<ChiSquared> {
    let (rows, squares) = (ARCH_LAGS..residuals.len(), residuals.iter().map(|e| e * e).collect::<Vec<_>>());
    (rows.len() > 2 * ARCH_LAGS).then_some(())?;
    let lagged = (0..=ARCH_LAGS as isize)
        .rev()
        .map(|lag| Column::level(Series { name: "", values: &squares, size: 0.0 }).lagged(lag));
    let factor = Columns::new([Column::constant()].into_iter().chain(lagged).collect(), rows.clone()).factor().ok()?;
    let row = factor.lower().get(ARCH_LAGS + 1, 1..);
    Some(ChiSquared::new(rows.len() as f64 * (1.0 - row[ARCH_LAGS].powi(2) / row.squared_norm_l2()), ARCH_LAGS))
}
