//! Three estimators of one cointegrating regression, of the first series on the others.

use crate::Deterministic;
use crate::breaks::Break;
use coint_core::{Error, Interval, Opt, PValueSource, Panel, Result};
use coint_linalg::{Mat, Matrix, dot, inverse, mean};
use coint_regress::{
    Column, Columns, LeastSquares, Regime, Sandwich, Series, bandwidth, long_run_covariance, long_run_variance,
};
use serde::Serialize;
use std::ops::Range;

/// The estimates of a cointegrating regression.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Coefficients {
    /// The coefficient of each regressor; then, if the slopes shift at a break, the change in each.
    pub slopes: Vec<f64>,
    /// Their standard errors. For DOLS and FMOLS, those that give the intervals under the normal law; for OLS, the
    /// textbook ones, which are too small for tests.
    pub standard_errors: Vec<f64>,
    /// The intervals of the slopes, for DOLS and FMOLS.
    pub slopes_interval: Option<Interval>,
    /// Where the errors and intervals came from.
    pub source: PValueSource,
    /// The constant, and the coefficient of a trend that counts rows from 1; then their changes at a break. A broken
    /// trend is 1 on the first row of the new regime.
    pub deterministic: Vec<f64>,
}

/// Least squares of the first series on the terms, their shifts at a break, the other series, their shifts, and perhaps
/// their changes.
pub(crate) struct Equation<'a> {
    panel: &'a Panel,
    trend: Deterministic,
    at: Option<Break>,
    /// The columns of the slopes.
    slopes: Range<usize>,
    centres: Vec<f64>,
    pub fit: LeastSquares<'a>,
}

impl<'a> Equation<'a> {
    pub fn new(panel: &'a Panel, terms: Deterministic, at: Option<Break>, rows: Range<usize>) -> Result<Self> {
        Self::general(panel, terms, at, rows, 0..0, None)
    }

    /// With the regressors' changes from so many `leads` to as many lags.
    pub fn with_changes(
        panel: &'a Panel,
        terms: Deterministic,
        at: Option<Break>,
        leads: usize,
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        Self::general(
            panel,
            terms,
            at,
            leads + 1..panel.rows().saturating_sub(leads),
            -(leads as isize)..leads as isize + 1,
            weights,
        )
    }

    fn general(
        panel: &'a Panel,
        trend: Deterministic,
        at: Option<Break>,
        rows: Range<usize>,
        lags: Range<isize>,
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        let (terms, count, shifts) = (trend as usize, panel.series(), at.map_or(vec![], Break::terms));
        let slopes = terms + shifts.len()..terms + shifts.len() + count - 1 + at.map_or(0, Break::slopes);
        let (width, observations) = (
            slopes.end + (count - 1) * lags.len() + 1,
            Columns::new(vec![], rows.clone()).weighted(weights).observations(),
        );
        if observations <= width {
            let needed = panel.rows().max(lags.len()) - observations + width + 1;
            return Err(Error::TooFewRows {
                rows: panel.rows(),
                needed,
                purpose: format!("a regression with {} coefficients", width - 1),
            });
        }
        panel.check_size(width)?;
        let centres: Vec<f64> = panel.columns().map(|column| if terms > 0 { mean(column) } else { 0.0 }).collect();
        let series: Vec<Series<'_>> =
            panel.names().iter().zip(panel.columns()).map(|(name, own)| Series::new(name, own)).collect();
        let level = |j: usize| Column::level(series[j]).less(centres[j]);
        let changes = lags.flat_map(|lag| series[1..].iter().map(move |&own| Column::change(own).lagged(lag)));
        let shifted =
            |at: Break| series[1..=at.slopes()].iter().map(move |&own| Column::level(own).within(Regime::From(at.row)));
        let columns = [Column::constant(), Column::trend().lagged(-1)].into_iter().take(terms);
        let columns = columns.chain(shifts.into_iter().map(|(_, column)| column)).chain((1..count).map(level));
        let columns = columns.chain(at.into_iter().flat_map(shifted)).chain(changes).chain([level(0)]);
        let columns = Columns::new(columns.collect(), rows).weighted(weights);
        let factor = columns.factor_of_lags(slopes.end + count - 1..width - 1, count - 1)?;
        Ok(Self { panel, trend, at, slopes, centres, fit: LeastSquares { columns, factor, regressors: width - 1 } })
    }

    pub fn residuals(&self) -> Vec<f64> {
        self.fit.residuals().column_vec(0)
    }

    /// The regressors in short pieces, each with the number of its first row.
    fn regressors(&self) -> impl Iterator<Item = (usize, Mat<f64>)> {
        self.fit.columns.chunks(0..self.fit.columns.rows.len()).map(|(first, mut rows)| {
            rows.truncate(rows.nrows(), self.fit.regressors);
            (first, rows)
        })
    }

    /// The P of the slopes P'b.
    fn picks(&self) -> Mat<f64> {
        Mat::from_fn(self.fit.regressors, self.slopes.len(), |i, j| f64::from(i == self.slopes.start + j))
    }

    /// The `estimates`, with the errors that a (long-run) `variance` implies.
    fn report(&self, estimates: &Mat<f64>, variance: f64) -> Coefficients {
        let estimates = estimates.col_as_slice(0);
        let (slopes, mut deterministic) =
            (estimates[self.slopes.clone()].to_vec(), estimates[..self.slopes.start].to_vec());
        deterministic
            .iter_mut()
            .take(1)
            .for_each(|constant| *constant += self.centres[0] - dot(&slopes, &self.centres[1..]));
        let standard_errors =
            Sandwich::textbook_errors(&self.fit.factor, &self.picks(), &[variance.sqrt()]).to_rows().remove(0);
        Coefficients { slopes, standard_errors, slopes_interval: None, source: PValueSource::Asymptotic, deterministic }
    }

    /// The same with Newey and West's errors: the long-run variance of each row's influence times its residual.
    fn with_sandwich(&self, own: Coefficients, residuals: &[f64], bandwidth: usize) -> Coefficients {
        let lower = self.fit.factor.lower().get(..self.fit.regressors, ..self.fit.regressors);
        let (weights, mut scores) =
            (lower.solve_lower_t(lower.solve_lower(self.picks())), Mat::zeros(residuals.len(), self.slopes.len()));
        for (first, rows) in self.regressors() {
            scores.subrows_mut(first, rows.nrows()).copy_from(rows.times(&weights).rows_scaled(&residuals[first..]));
        }
        let error = |j: usize| (residuals.len() as f64 * long_run_variance(scores.col_as_slice(j), bandwidth)).sqrt();
        Coefficients {
            standard_errors: (0..scores.ncols()).map(error).collect(),
            source: PValueSource::Sandwich,
            ..own
        }
    }

    /// Ordinary least squares.
    pub fn plain(&self) -> Coefficients {
        self.report(&self.fit.coefficients(), self.fit.variance())
    }

    /// Least squares with the long-run variance of its residuals: with leads and lags, the DOLS of Stock and Watson (1993).
    pub fn dynamic(&self, given: Option<usize>, is_robust: bool) -> Result<Coefficients> {
        let residuals = self.residuals();
        let bandwidth = given.map_or_else(|| bandwidth(&residuals, None), Ok)?;
        let share = self.fit.columns.observations() as f64 / residuals.len() as f64;
        let own = self.report(&self.fit.coefficients(), long_run_variance(&residuals, bandwidth) / share);
        Ok(if is_robust { self.with_sandwich(own, &residuals, bandwidth) } else { own })
    }

    /// Phillips and Hansen's (1990) FMOLS, for the equation on all rows but the first.
    ///
    /// With η = (OLS `residuals`, Δx), y − Ω₁₂Ω₂₂⁻¹Δx is regressed on x, after T(Λ₁₂ − Ω₁₂Ω₂₂⁻¹Λ₂₂) is taken
    /// off the cross-products. With a trend, Δx is centred. Where the market was not `open`, it is 0.
    pub fn fully_modified(
        &self,
        residuals: &[f64],
        open: Option<&[f64]>,
        given: Option<usize>,
        is_robust: bool,
    ) -> Result<Coefficients> {
        let (panel, rows, bandwidth) = (self.panel, residuals.len() - 1, bandwidth(residuals, given)?);
        let change = |x: &[f64]| if self.trend == Deterministic::Trend { (x[rows] - x[0]) / rows as f64 } else { 0.0 };
        let changes =
            panel.columns().map(|x| Column::change(Series { name: "", values: x, size: 0.0 }).less(change(x)));
        let mut shocks = Columns::new(changes.collect(), 1..rows + 1).weighted(open).to_matrix();
        shocks.col_as_slice_mut(0).copy_from_slice(&residuals[1..]);
        let [one_sided, whole] = long_run_covariance(shocks.as_ref(), bandwidth);
        let precision = inverse(whole.get(1.., 1..)).ok_or_else(|| {
            Error::input("the regressors' changes are collinear", format!("leave one out with {}", Opt::Columns))
        })?;
        let endogeneity = precision.times(whole.get(1.., ..1));
        let (bias, explained) = (
            one_sided.get(..1, 1..) - endogeneity.t_times(one_sided.get(1.., 1..)),
            shocks.get(.., 1..).times(&endogeneity),
        );
        // The change in a slope has the bias of the rows from the break on.
        let (count, later) = (bias.ncols(), self.at.map_or(0, |at| panel.rows() - at.row));
        let biases = Mat::from_fn(self.slopes.len(), 1, |j, _| {
            bias[(0, j % count)] * if j < count { rows } else { later } as f64
        });
        let correction = self.regressors().fold(self.picks().times(biases), |sum, (first, own)| {
            sum + own.t_times(explained.subrows(first, own.nrows()))
        });
        let variance = whole[(0, 0)] - whole.get(..1, 1..).times(&endogeneity)[(0, 0)];
        let own = self.report(
            &(self.fit.coefficients() - self.fit.factor.inverse_gram(self.fit.regressors).times(correction)),
            variance.max(0.0),
        );
        Ok(if is_robust {
            self.with_sandwich(own, &(shocks.get(.., ..1) - explained).column_vec(0), bandwidth)
        } else {
            own
        })
    }
}
