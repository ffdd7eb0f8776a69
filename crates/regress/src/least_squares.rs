use crate::Columns;
use coint_core::Result;
use coint_linalg::{Factor, Mat, Matrix};

/// Least squares of the last columns on the first ones: b = (Z'Z)⁻¹Z'y, from the triangular factor of \[Z, y\].
///
/// ```
/// use coint_regress::{Column, Columns, LeastSquares, Series};
/// let y = Column::level(Series::new("y", &[1.0, 3.0, 4.0, 8.0]));
/// let line = LeastSquares::new(Columns::new(vec![Column::constant(), Column::trend(), y], 0..4), 1)?;
/// assert!((line.coefficients()[(1, 0)] - 2.2).abs() < 1e-12);
/// assert!((line.last_t_ratio() - 2.2 / 0.18f64.sqrt()).abs() < 1e-12);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LeastSquares<'a> {
    /// The regressors, and then the targets.
    pub columns: Columns<'a>,
    /// Their triangular factor.
    pub factor: Factor,
    /// The number of regressors.
    pub regressors: usize,
}

impl<'a> LeastSquares<'a> {
    /// Regresses the last so many `targets` of the columns on the others.
    pub fn new(columns: Columns<'a>, targets: usize) -> Result<Self> {
        Ok(Self { factor: columns.factor()?, regressors: columns.columns.len() - targets, columns })
    }

    /// The coefficients, with a column for each target.
    pub fn coefficients(&self) -> Mat<f64> {
        self.factor.regress(self.regressors, self.regressors..self.columns.columns.len())
    }

    /// The weighted residuals, with a column for each target.
    pub fn residuals(&self) -> Mat<f64> {
        let (coefficients, rows) = (self.coefficients(), self.columns.rows.len());
        let mut residuals = Mat::zeros(rows, coefficients.ncols());
        for (first, data) in self.columns.chunks(0..rows) {
            let (regressors, targets) = data.split_at_col(self.regressors);
            residuals.subrows_mut(first, data.nrows()).copy_from(targets - regressors.times(&coefficients));
        }
        residuals
    }

    /// s² = e'e/(T − regressors) of the first target.
    pub fn variance(&self) -> f64 {
        let last = self.regressors;
        self.factor.lower()[(last, last)].powi(2) / (self.columns.observations() - last) as f64
    }

    /// The length of the last regressor, once the others are taken out.
    pub fn last_length(&self) -> f64 {
        self.factor.lower()[(self.regressors - 1, self.regressors - 1)]
    }

    /// The textbook t-ratio of that regressor for the first target.
    pub fn last_t_ratio(&self) -> f64 {
        self.factor.lower()[(self.regressors, self.regressors - 1)] / self.variance().sqrt()
    }
}

/// ln det(E'E) of the residuals of the last `targets` columns of `factor`, on each number of its first columns in
/// `sizes`. So one factor serves a whole search over lag orders.
pub fn nested_ln_dets(factor: &Factor, targets: usize, sizes: impl Iterator<Item = usize>) -> Vec<f64> {
    let rows = factor.lower().get(factor.lower().nrows() - targets.., ..);
    let ln_det =
        |used| Factor::of(rows.get(.., used..).transpose()).map_or(f64::INFINITY, |own| own.lower().ln_det_of_square());
    sizes.map(ln_det).collect()
}
