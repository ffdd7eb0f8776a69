//! Three estimators of one cointegrating regression, of the first series on the others.

use crate::Deterministic;
use crate::long_run::{bandwidth, long_run_covariance, long_run_variance};
use coint_core::{Error, Opt, Panel, Result};
use coint_linalg::{Factor, Mat, Matrix, dot, inverse, mean};
use serde::Serialize;
use std::ops::Range;

/// The estimates of a cointegrating regression.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Coefficients {
    /// The coefficient of each regressor.
    pub slopes: Vec<f64>,
    /// Their standard errors. Those of DOLS and FMOLS use the long-run variance; those of OLS are the
    /// textbook ones, and too small for tests.
    pub standard_errors: Vec<f64>,
    /// The constant, and the coefficient of a trend that counts rows from 1.
    pub deterministic: Vec<f64>,
}

/// Least squares of the first series on the terms, the other series and their changes at `shifts`.
pub(crate) struct Equation<'a> {
    panel: &'a Panel,
    terms: usize,
    centres: Vec<f64>,
    /// The regressors, and last the dependent series.
    data: Mat<f64>,
    factor: Factor,
}

impl<'a> Equation<'a> {
    pub fn new(panel: &'a Panel, terms: Deterministic, rows: Range<usize>, shifts: Range<isize>) -> Result<Self> {
        let (terms, regressors) = (terms as usize, panel.series() - 1);
        let width = terms + regressors * (1 + shifts.len()) + 1;
        if rows.len() <= width {
            let (needed, purpose) = (
                panel.rows().max(shifts.len()) - rows.len() + width + 1,
                format!("a regression with {} coefficients", width - 1),
            );
            return Err(Error::TooFewRows { rows: panel.rows(), needed, purpose });
        }
        panel.check_size(width)?;
        let centres: Vec<f64> = panel.columns().map(|column| if terms > 0 { mean(column) } else { 0.0 }).collect();
        let series = |j: usize| Some(if j + 1 == width { 0 } else { 1 + j.checked_sub(terms)? % regressors });
        let value =
            |row: usize, j: usize| match (series(j), j.checked_sub(terms + regressors).filter(|_| j + 1 < width)) {
                (None, _) => ((row + 1) as f64).powi(j as i32),
                (Some(series), None) => panel.column(series)[row] - centres[series],
                (Some(series), Some(change)) => {
                    let (x, row) =
                        (panel.column(series), row.wrapping_add_signed(shifts.start + (change / regressors) as isize));
                    x[row] - x[row - 1]
                }
            };
        let data = Mat::from_fn(rows.len(), width, |t, j| value(rows.start + t, j));
        let size = |series: usize| (dot(panel.column(series), panel.column(series)) / panel.rows() as f64).sqrt();
        let magnitudes: Vec<f64> = (0..width).map(|j| series(j).map_or(0.0, size)).collect();
        let fill = |j: usize, first: usize, out: &mut [f64]| {
            out.copy_from_slice(&data.col_as_slice(j)[first..first + out.len()])
        };
        let factor = Factor::streamed(rows.len(), &magnitudes, &fill, None)
            .map_err(|cause| Error::dependent(&cause, |j| Some(panel.names()[series(j)?].as_str())))?;
        Ok(Self { panel, terms, centres, data, factor })
    }

    fn width(&self) -> usize {
        self.data.ncols() - 1
    }

    fn estimates(&self) -> Mat<f64> {
        self.factor.regress(self.width(), self.width()..self.width() + 1)
    }

    pub fn residuals(&self) -> Vec<f64> {
        let (regressors, target) = self.data.split_at_col(self.width());
        (target - regressors.times(self.estimates())).column_vec(0)
    }

    fn report(&self, estimates: &Mat<f64>, variance: f64) -> Coefficients {
        let (own, inverse) = (self.terms..self.terms + self.panel.series() - 1, self.factor.inverse_gram(self.width()));
        let (slopes, mut deterministic) =
            (estimates.col_as_slice(0)[own.clone()].to_vec(), estimates.col_as_slice(0)[..self.terms].to_vec());
        deterministic
            .iter_mut()
            .take(1)
            .for_each(|constant| *constant += self.centres[0] - dot(&slopes, &self.centres[1..]));
        Coefficients {
            slopes,
            standard_errors: own.map(|j| (variance * inverse[(j, j)]).sqrt()).collect(),
            deterministic,
        }
    }

    /// Ordinary least squares.
    pub fn plain(&self) -> Coefficients {
        self.report(
            &self.estimates(),
            self.factor.lower()[(self.width(), self.width())].powi(2) / (self.data.nrows() - self.width()) as f64,
        )
    }

    /// Least squares with the long-run variance of its residuals: with leads and lags, the DOLS of Stock and Watson (1993).
    pub fn dynamic(&self, given: Option<usize>) -> Result<Coefficients> {
        let residuals = self.residuals();
        Ok(self.report(
            &self.estimates(),
            long_run_variance(&residuals, given.map_or_else(|| bandwidth(&residuals, None), Ok)?),
        ))
    }

    /// Phillips and Hansen's (1990) FMOLS, for the equation on all rows but the first.
    ///
    /// With η = (OLS `residuals`, Δx), y − Ω₁₂Ω₂₂⁻¹Δx is regressed on x, after T(Λ₁₂ − Ω₁₂Ω₂₂⁻¹Λ₂₂) is taken
    /// off the cross-products. With a trend, Δx is centred.
    pub fn fully_modified(&self, residuals: &[f64], given: Option<usize>) -> Result<Coefficients> {
        let (panel, rows) = (self.panel, self.data.nrows());
        let change =
            |t: usize, x: &[f64]| x[t + 1] - x[t] - if self.terms == 2 { (x[rows] - x[0]) / rows as f64 } else { 0.0 };
        let shocks =
            Mat::from_fn(
                rows,
                panel.series(),
                |t, j| if j == 0 { residuals[t + 1] } else { change(t, panel.column(j)) },
            );
        let [one_sided, whole] = long_run_covariance(shocks.as_ref(), bandwidth(residuals, given)?);
        let precision = inverse(whole.get(1.., 1..)).ok_or_else(|| {
            Error::input("the regressors' changes are collinear", format!("leave one out with {}", Opt::Columns))
        })?;
        let endogeneity = precision.times(whole.get(1.., ..1));
        let bias = one_sided.get(..1, 1..) - endogeneity.t_times(one_sided.get(1.., 1..));
        let mut correction = self.data.get(.., ..self.width()).t_times(shocks.get(.., 1..).times(&endogeneity));
        (0..bias.ncols()).for_each(|j| correction[(self.terms + j, 0)] += rows as f64 * bias[(0, j)]);
        let variance = whole[(0, 0)] - whole.get(..1, 1..).times(&endogeneity)[(0, 0)];
        Ok(self
            .report(&(self.estimates() - self.factor.inverse_gram(self.width()).times(correction)), variance.max(0.0)))
    }
}
