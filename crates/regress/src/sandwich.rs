use coint_linalg::{Factor, Mat, Matrix, solve_lower_in_place};

/// A row whose leverage is this near 1 is fitted exactly, as by an impulse dummy.
const EXACT_FIT: f64 = 1e-9;

/// Standard errors that allow for changing volatility: Var(p'b) = Σ_t (p'(Z'Z)⁻¹z_t)²·e_t²/(1 − h_t), with h the
/// leverage. That is HC2 of MacKinnon and White (1985).
///
/// ```
/// use coint_linalg::{Factor, Mat, from_rows};
/// let ones = Mat::full(4, 1, 1.0);
/// let mean = coint_regress::Sandwich::new(ones.clone(), &Factor::of(ones.as_ref()).unwrap());
/// let residuals = mean.corrected(from_rows(&[[-3.0], [-1.0], [1.0], [3.0]]), 1);
/// let error = mean.errors(&Mat::identity(1, 1), &residuals)[(0, 0)];
/// assert!((error * error - 20.0 / 3.0 / 4.0).abs() < 1e-12); // s²/T
/// ```
#[derive(Debug, Clone)]
pub struct Sandwich {
    factor: Factor,
    /// ZL⁻ᵀ, whose columns are orthonormal.
    pub orthonormal: Mat<f64>,
}

impl Sandwich {
    /// `factor` is that of the `regressors`, and perhaps of further columns.
    pub fn new(mut regressors: Mat<f64>, factor: &Factor) -> Self {
        let used = regressors.ncols();
        solve_lower_in_place(factor.lower().get(..used, ..used), regressors.as_mut().transpose_mut());
        Self { factor: factor.clone(), orthonormal: regressors }
    }

    /// The leverage of each row in a regression on the first so many regressors.
    pub fn leverage(&self, used: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.orthonormal.nrows()];
        for j in 0..used {
            sums.iter_mut().zip(self.orthonormal.col_as_slice(j)).for_each(|(sum, z)| *sum += z * z);
        }
        sums
    }

    /// 1/√(1 − `leverage`), which gives a residual the variance of its error; 0 if the row is fitted exactly.
    pub fn inflation(leverage: f64) -> f64 {
        if 1.0 - leverage > EXACT_FIT { (1.0 - leverage).sqrt().recip() } else { 0.0 }
    }

    /// The residuals of that regression over √(1 − h). A row that is fitted exactly gets the typical size, or its
    /// dummy would seem to have no error.
    pub fn corrected(&self, mut residuals: Mat<f64>, used: usize) -> Mat<f64> {
        let inflation: Vec<f64> = self.leverage(used).into_iter().map(Self::inflation).collect();
        for (j, length) in residuals.column_lengths().into_iter().enumerate() {
            let typical = length / (inflation.len() as f64).sqrt();
            let rows = residuals.col_as_slice_mut(j).iter_mut().zip(&inflation);
            rows.for_each(|(residual, &by)| *residual = if by > 0.0 { *residual * by } else { typical });
        }
        residuals
    }

    /// Z(Z'Z)⁻¹P, the weight of each row in each estimate P'b. With fewer rows, P is of a regression on the first
    /// regressors alone.
    pub fn influence(&self, picks: &Mat<f64>) -> Mat<f64> {
        let used = picks.nrows();
        self.orthonormal.get(.., ..used).times(self.factor.lower().get(..used, ..used).solve_lower(picks))
    }

    /// The standard errors of P'b, with a row for each column of the `corrected` residuals.
    pub fn errors(&self, picks: &Mat<f64>, corrected: &Mat<f64>) -> Mat<f64> {
        let variances = corrected.mapped(|e| e * e).t_times(self.influence(picks).mapped(|w| w * w));
        variances.mapped(f64::sqrt)
    }

    /// The textbook errors σ·√(p'(Z'Z)⁻¹p) in the same shape, from the `factor` of Z and the `deviations` σ.
    pub fn textbook_errors(factor: &Factor, picks: &Mat<f64>, deviations: &[f64]) -> Mat<f64> {
        let lengths = factor.lower().get(..picks.nrows(), ..picks.nrows()).solve_lower(picks).column_lengths();
        Mat::from_fn(deviations.len(), lengths.len(), |i, j| deviations[i] * lengths[j])
    }
}
