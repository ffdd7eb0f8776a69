//! The error-correction form, fitted by least squares.

use crate::bounds::f_and_t;
use crate::variables::{Role, Variables, changes};
use coint_core::Result;
use coint_linalg::{Mat, Matrix, dot};
use coint_regress::{LeastSquares, Sandwich};
use coint_var_model::{Design, Dynamics, Variable};

/// The levels that an equation has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Levels {
    /// None, nor a restricted term: the null model of F and t.
    None,
    /// That of y, and a restricted term: y is stationary by itself.
    Own,
    /// All of them.
    All,
}

/// Δy on the columns \[unrestricted terms, changes, restricted term, levels of x, level of y\].
pub(crate) struct Equation<'a> {
    pub variables: &'a Variables,
    pub design: &'a Design,
    pub orders: Vec<usize>,
    pub roles: Vec<Role>,
    pub fit: LeastSquares<'a>,
    /// Those of the centred columns.
    pub coefficients: Vec<f64>,
}

/// An equation's values on each row, with 0 on those that are no observation.
pub(crate) struct Rows {
    pub sandwich: Sandwich,
    pub residuals: Mat<f64>,
}

impl<'a> Equation<'a> {
    /// Fits the model in which y has the values `dependent`. A regressor of order 0 enters at its own date.
    pub fn new(variables: &'a Variables, dependent: &'a [f64], orders: &[usize], levels: Levels) -> Result<Self> {
        let design = variables.design(orders)?;
        let mut roles: Vec<Role> = design.unrestricted().map(Role::Fixed).chain(changes(orders)).collect();
        if levels != Levels::None {
            roles.extend(design.fixed().skip(design.unrestricted().len()).map(Role::Fixed));
            let others = if levels == Levels::All { 1..orders.len() } else { 0..0 };
            roles.extend(others.chain([0]).map(|series| Role::Level { series, lag: orders[series].min(1) }));
        }
        let fit = LeastSquares::new(variables.columns(design, &roles, dependent)?, 1)?;
        let coefficients = fit.coefficients().column_vec(0);
        Ok(Self { variables, design, orders: orders.to_vec(), roles, fit, coefficients })
    }

    /// The observations less the coefficients.
    pub fn residual_df(&self) -> usize {
        self.design.observations() - self.roles.len()
    }

    /// The textbook p-value of a t-ratio.
    pub fn two_sided(&self, ratio: f64) -> f64 {
        coint_monte_carlo::f_sf(ratio * ratio, 1.0, self.residual_df() as f64)
    }

    /// The column of the level of a series.
    pub fn level(&self, series: usize) -> Option<usize> {
        self.roles.iter().position(|role| matches!(role, Role::Level { series: own, .. } if *own == series))
    }

    /// The columns of the levels of the regressors, in an equation that has all levels.
    pub fn regressor_levels(&self) -> std::ops::Range<usize> {
        self.roles.len() - self.orders.len()..self.roles.len() - 1
    }

    /// The columns of the constant and the trend, as far as the model has them.
    pub fn deterministic(&self) -> Vec<usize> {
        let trend = self.variables.trend();
        let restricted = trend.has_restricted_term().then_some(Variable::Restricted(0));
        let terms = (0..trend.unrestricted_terms()).map(Variable::Unrestricted).chain(restricted);
        terms.filter_map(|term| self.roles.iter().position(|&role| role == Role::Fixed(term))).collect()
    }

    /// ρ, the coefficient of y_{t−1}.
    pub fn adjustment(&self) -> f64 {
        self.level(0).map_or(0.0, |column| self.coefficients[column])
    }

    /// F of all levels and a restricted term, t of the level of y, and F of the levels of the regressors.
    pub fn statistics(&self) -> [f64; 3] {
        let (lower, last, first) = (self.fit.factor.lower(), self.roles.len(), self.regressor_levels().start);
        let [own, target] = [last - 1, last].map(|row| lower.get(row, first..last).iter().copied().collect::<Vec<_>>());
        let tested = first - usize::from(self.variables.trend().has_restricted_term())..last;
        let [f, t] = f_and_t(tested.map(|j| lower[(last, j)]), self.fit.variance());
        let beyond_own = dot(&target, &target) - dot(&own, &target).powi(2) / dot(&own, &own);
        [f, t, beyond_own.max(0.0) / self.variables.regressors() as f64 / self.fit.variance()]
    }

    /// How y feeds back into itself.
    pub fn dynamics(&self) -> Dynamics {
        let mut gamma = vec![Mat::zeros(1, 1); self.design.lags() - 1];
        for (role, coefficient) in self.roles.iter().zip(&self.coefficients) {
            if let Role::Change { series: 0, lag } = role {
                gamma[lag - 1][(0, 0)] = *coefficient;
            }
        }
        let rank = usize::from(self.level(0).is_some());
        Dynamics { alpha: Mat::full(1, rank, self.adjustment()), beta: Mat::full(1, rank, 1.0), gamma }
    }

    pub fn rows(&self) -> Rows {
        let data = self.fit.columns.to_matrix();
        let (regressors, target) = data.split_at_col(self.roles.len());
        let residuals = target - regressors.times(self.fit.coefficients());
        Rows { sandwich: Sandwich::new(regressors.to_owned(), &self.fit.factor), residuals }
    }

    /// The values of a column with a row for each equation, on those that are observations.
    pub fn observed(&self, values: &[f64]) -> Vec<f64> {
        self.design.observed().map(|t| values[t]).collect()
    }

    /// The standard errors of the estimates with these `gradients`: the sandwich on `rows`, or the textbook ones.
    pub fn errors(&self, gradients: &Mat<f64>, rows: Option<&Rows>) -> Vec<f64> {
        let whitened = self.whitened(gradients);
        let Some(rows) = rows else {
            return whitened.column_lengths().iter().map(|length| length * self.fit.variance().sqrt()).collect();
        };
        let spread = self.meat(rows).times(&whitened);
        (0..whitened.ncols()).map(|j| dot(whitened.col_as_slice(j), spread.col_as_slice(j)).max(0.0).sqrt()).collect()
    }

    /// The sandwich's Wald statistic of zeros in the levels of the regressors.
    pub fn robust_wald(&self) -> Option<f64> {
        let (levels, count) = (self.regressor_levels(), self.roles.len());
        let whitened = self.whitened(&Mat::<f64>::identity(count, count).get(.., levels.clone()).to_owned());
        let root = whitened.t_times(self.meat(&self.rows()).times(&whitened)).cholesky()?;
        Some(root.solve_lower(self.fit.coefficients().get(levels, ..)).squared_norm_l2())
    }

    fn whitened(&self, gradients: &Mat<f64>) -> Mat<f64> {
        self.fit.factor.lower().get(..self.roles.len(), ..self.roles.len()).solve_lower(gradients)
    }

    /// Σ q_t q_t' e_t²/(1 − h_t) of the orthonormal regressors. There may be far more estimates than regressors, and
    /// this way the rows are read once for all of them.
    fn meat(&self, rows: &Rows) -> Mat<f64> {
        let corrected = rows.sandwich.corrected(rows.residuals.clone(), self.roles.len());
        let scores = rows.sandwich.orthonormal.rows_scaled(corrected.col_as_slice(0));
        scores.t_times(&scores)
    }
}
