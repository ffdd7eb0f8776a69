//! The columns of the model, and its fit at a given threshold.

use coint_core::{Array, Level, Result};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::normal_quantile;
use coint_regress::{Column, Columns, LeastSquares, Regime, Sandwich, Series};
use coint_var_model::{Design, Trend, Variable};
use coint_vecm::MatrixInterval;
use serde::Serialize;

/// The equations on one side of the threshold. Their errors allow for changing volatility, and take the threshold
/// and β as known.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct ThresholdRegime {
    /// The number of its observations.
    pub observations: usize,
    /// How each series adjusts to each relation.
    #[serde(with = "Array")]
    pub alpha: Mat<f64>,
    /// All its coefficients, by equation. The first columns are `alpha`.
    #[serde(with = "Array")]
    pub coefficients: Mat<f64>,
    /// Their standard errors.
    #[serde(with = "Array")]
    pub standard_errors: Mat<f64>,
    /// Their intervals.
    pub coefficients_interval: MatrixInterval,
}

pub(super) struct TwoRegimes {
    pub regimes: Vec<ThresholdRegime>,
    pub regime: Vec<u32>,
    pub fitted: Mat<f64>,
    pub residuals: Mat<f64>,
    pub sigma: Mat<f64>,
}

/// A design with given relations.
pub(super) struct Gapped<'a> {
    pub design: &'a Design,
    /// For each relation its name, and β'X_{t−1} on each row t that has an equation.
    gaps: Vec<(String, Vec<f64>)>,
}

/// The column of a variable before centring.
fn raw(design: &Design, variable: Variable) -> Column<'_> {
    design.columns([variable]).columns[0].less(-design.centre(variable))
}

impl<'a> Gapped<'a> {
    pub fn new(design: &'a Design, beta: &Mat<f64>) -> Self {
        let levels =
            Columns::new(design.in_relations().map(|own| raw(design, own)).collect(), design.rows()).to_matrix();
        let gap = |j: usize| {
            // Each row is summed in the same order, so that equal levels give equal gaps.
            let of_row =
                |t: usize| levels.row(t).iter().zip(beta.col(j).iter()).map(|(level, weight)| level * weight).sum();
            let name = if beta.ncols() == 1 { "gap".into() } else { format!("gap {}", j + 1) };
            (name, std::iter::repeat_n(0.0, design.lags()).chain((0..levels.nrows()).map(of_row)).collect())
        };
        Self { design, gaps: (0..beta.ncols()).map(gap).collect() }
    }

    /// The rows of the panel that are observations.
    pub fn observed(&self) -> impl Iterator<Item = usize> {
        self.design.observed().map(|t| self.design.lags() + t)
    }

    /// The gap that sets the regime of a row.
    pub fn gap(&self, row: usize) -> f64 {
        self.gaps[0].1[row]
    }

    fn has_constant(&self) -> bool {
        self.design.trend() != Trend::None
    }

    /// The names of the columns that switch.
    pub fn names(&self) -> Vec<String> {
        let lagged = self.design.changes(1..self.design.lags()).map(|own| self.design.name(own));
        self.gaps
            .iter()
            .map(|gap| gap.0.clone())
            .chain(self.has_constant().then(|| "const".into()))
            .chain(lagged)
            .collect()
    }

    /// z_t. It has a constant even where the linear model restricts that to the relations.
    pub fn switching(&self) -> impl Iterator<Item = Column<'_>> {
        let gaps = self.gaps.iter().map(|(name, values)| Column::level(Series::new(name, values)));
        let lagged = self.design.changes(1..self.design.lags()).map(|own| raw(self.design, own));
        gaps.chain(self.has_constant().then(Column::constant)).chain(lagged)
    }

    /// The changes regressed on the columns `first`, and on the terms that both regimes share.
    pub fn regress<'b>(&'b self, first: impl Iterator<Item = Column<'b>>) -> Result<LeastSquares<'b>> {
        let design = self.design;
        let common = design.unrestricted().filter(|&own| Some(own) != design.constant());
        let columns = first.chain(common.chain(design.changes(0..1)).map(|own| raw(design, own))).collect();
        LeastSquares::new(Columns::new(columns, design.rows()).weighted(design.weights()), design.series().series())
    }

    pub fn fit(&self, threshold: f64, level: Level) -> Result<TwoRegimes> {
        let (design, width) = (self.design, self.switching().count());
        let sides: Vec<u32> = self.gaps[0].1.iter().map(|&gap| u32::from(gap > threshold)).collect();
        let within = |side: u32| {
            self.switching().map(|column| column.within(Regime::Labelled(&sides, side))).collect::<Vec<_>>()
        };
        let fit = self.regress([0, 1].into_iter().flat_map(within))?;
        let sandwich = Sandwich::new(fit.columns.to_matrix().subcols(0, fit.regressors).to_owned(), &fit.factor);
        let (coefficients, weighted) = (fit.coefficients().transpose().to_owned(), fit.residuals());
        let errors = sandwich
            .errors(&Mat::identity(fit.regressors, 2 * width), &sandwich.corrected(weighted.clone(), fit.regressors));

        let rows: Vec<usize> = self.observed().collect();
        let regime: Vec<u32> = rows.iter().map(|&row| sides[row]).collect();
        let side = |side: usize| {
            let [coefficients, standard_errors] =
                [&coefficients, &errors].map(|all| all.subcols(side * width, width).to_owned());
            let reach = standard_errors.scaled(normal_quantile(1.0 - level.get() / 2.0));
            ThresholdRegime {
                observations: regime.iter().filter(|&&own| own as usize == side).count(),
                alpha: coefficients.subcols(0, self.gaps.len()).to_owned(),
                coefficients_interval: MatrixInterval { lower: &coefficients - &reach, upper: &coefficients + &reach },
                coefficients,
                standard_errors,
            }
        };
        let residuals = Mat::from_fn(rows.len(), weighted.ncols(), |i, j| {
            let t = rows[i] - design.lags();
            weighted[(t, j)] / design.weights().map_or(1.0, |weights| weights[t])
        });
        Ok(TwoRegimes {
            regimes: vec![side(0), side(1)],
            fitted: Mat::from_fn(rows.len(), residuals.ncols(), |i, j| {
                design.series().column(j)[rows[i]] - residuals[(i, j)]
            }),
            sigma: residuals.t_times(&residuals).scaled((rows.len() as f64).recip()),
            regime,
            residuals,
        })
    }
}
