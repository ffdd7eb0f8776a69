use crate::{Fit, Regression};
use coint_core::{Cell, Table, Test, row};
use coint_linalg::{Factor, Mat, Matrix, beside};
use coint_monte_carlo::chi_squared_sf;
use serde::Serialize;

const PORTMANTEAU_LAGS: usize = 16;
const LM_LAGS: usize = 4;
const ARCH_LAGS: usize = 4;

/// A test against the χ² law.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ChiSquared {
    /// The statistic.
    pub statistic: f64,
    /// The degrees of freedom.
    pub df: usize,
    /// The p-value.
    pub p_value: f64,
}

impl ChiSquared {
    /// The test of a statistic. Rounding can take a likelihood ratio just below zero, which counts as zero.
    pub fn new(statistic: f64, df: usize) -> Self {
        Self { statistic: statistic.max(0.0), df, p_value: chi_squared_sf(statistic, df as f64) }
    }
}

impl From<ChiSquared> for Test {
    fn from(test: ChiSquared) -> Self {
        Self::new(test.statistic, test.p_value)
    }
}

/// Tests of a model's residuals (Lütkepohl 2005, 4.4, 4.5 and 8.4). A test is `None` if the sample is too short for it.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Diagnostics {
    /// No autocorrelation up to `portmanteau_lags`: T² Σ tr(Cⱼ'C₀⁻¹CⱼC₀⁻¹)/(T − j).
    pub portmanteau: Option<ChiSquared>,
    /// The lags of that test.
    pub portmanteau_lags: usize,
    /// No autocorrelation up to lag 4, by Breusch and Godfrey's auxiliary regression.
    pub lm: Option<ChiSquared>,
    /// Normal skewness and kurtosis of the Cholesky-standardised residuals (Jarque and Bera).
    pub normality: ChiSquared,
    /// No ARCH up to lag 4 in each series (Engle 1982).
    pub arch: Vec<Option<ChiSquared>>,
}

impl Diagnostics {
    pub(crate) fn new(regression: &Regression, fit: &Fit) -> Self {
        let (design, residuals) = (regression.design(), regression.residuals(fit).0);
        let ((rows, count), size) = (residuals.shape(), residuals.nrows() as f64);
        let standard = fit.sigma_root(rows).solve_lower(residuals.transpose()).transpose().to_owned();

        let lags = PORTMANTEAU_LAGS.max(design.lags() + 4).min(rows / 3);
        let term = |lag: usize| {
            standard.get(lag.., ..).t_times(standard.get(..rows - lag, ..)).squared_norm_l2() / (rows - lag) as f64
        };
        let df = (count * count * (lags + 1))
            .checked_sub(count * (count * design.lags() + fit.beta.ncols()))
            .filter(|&df| df > 0);

        let (blocks, data) = (design.blocks(), design.matrix(&design.columns(), 0..rows));
        let earlier = Mat::from_fn(rows, LM_LAGS * count, |t, j| {
            t.checked_sub(1 + j / count).map_or(0.0, |t| standard[(t, j % count)])
        });
        let relations = data.get(.., blocks.right_start()..).times(&fit.beta);
        let auxiliary =
            beside(&[data.get(.., ..blocks.regressors), relations.as_ref(), earlier.as_ref(), standard.as_ref()]);
        let used = auxiliary.ncols() - count;
        let lm = (rows >= auxiliary.ncols()).then(|| Factor::of(auxiliary.as_ref()).ok()).flatten();

        let shape = |j: usize| {
            let (values, centre) = (standard.col_as_slice(j), coint_linalg::mean(standard.col_as_slice(j)));
            let [variance, third, fourth] =
                [2, 3, 4].map(|power| values.iter().map(|value| (value - centre).powi(power)).sum::<f64>() / size);
            size * (third * third / variance.powi(3) / 6.0 + (fourth / (variance * variance) - 3.0).powi(2) / 24.0)
        };
        Self {
            portmanteau: df.map(|df| ChiSquared::new((1..=lags).map(term).sum(), df)),
            portmanteau_lags: lags,
            lm: lm.map(|factor| {
                ChiSquared::new(
                    size * count as f64 - factor.lower().get(used.., used..).squared_norm_l2(),
                    LM_LAGS * count * count,
                )
            }),
            normality: ChiSquared::new((0..count).map(shape).sum(), 2 * count),
            arch: (0..count).map(|j| arch(residuals.col_as_slice(j))).collect(),
        }
    }

    pub(crate) fn table(&self, names: &[String]) -> Table {
        let joint = [
            (format!("no autocorrelation to lag {} (portmanteau)", self.portmanteau_lags), self.portmanteau),
            (format!("no autocorrelation to lag {LM_LAGS} (LM)"), self.lm),
            ("normal (Jarque-Bera)".into(), Some(self.normality)),
        ];
        let single =
            names.iter().zip(&self.arch).map(|(name, test)| (format!("no ARCH to lag {ARCH_LAGS} in {name}"), *test));
        let rows = joint.into_iter().chain(single).filter_map(|(name, test)| {
            test.map(|test| row![name, test.statistic, test.df, Cell::PValue(test.p_value)])
        });
        Table::new("diagnostics", "Tests of the residuals", ["hypothesis", "statistic", "df", "p-value"], rows)
            .on_screen(9)
    }
}

/// T·R² of the squares on their own lags.
fn arch(residuals: &[f64]) -> Option<ChiSquared> {
    let (rows, last) = (residuals.len().checked_sub(ARCH_LAGS).filter(|&rows| rows > 2 * ARCH_LAGS)?, ARCH_LAGS + 1);
    let squares = Mat::from_fn(rows, last + 1, |t, j| if j == 0 { 1.0 } else { residuals[t + j - 1].powi(2) });
    let factor = Factor::of(squares.as_ref()).ok()?;
    let row = factor.lower().get(last, 1..);
    Some(ChiSquared::new(rows as f64 * (1.0 - row[ARCH_LAGS].powi(2) / row.squared_norm_l2()), ARCH_LAGS))
}
