//! The dated series of a fitted model.

use crate::{Estimate, Var, Vecm};
use coint_core::{Panel, Stamp};
use coint_linalg::{Mat, Matrix, dot, inverse, mean};
use coint_var_model::{Design, Trend};
use serde::{Deserialize, Serialize};

/// What turns a spread into its z-score: its mean and standard deviation in the fitted sample. The mean is a line if
/// the model lets the relations drift, and 0 if it has no terms.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    /// At the first fitted row.
    pub centre: f64,
    /// For each row.
    pub slope: f64,
    pub deviation: f64,
}

impl Scale {
    pub fn of(spread: &[f64], trend: Trend) -> Self {
        let (middle, level) = ((spread.len() - 1) as f64 / 2.0, if trend == Trend::None { 0.0 } else { mean(spread) });
        let (times, gaps): (Vec<f64>, Vec<f64>) =
            spread.iter().enumerate().map(|(t, own)| (t as f64 - middle, own - level)).unzip();
        let has_slope = matches!(trend, Trend::RestrictedTrend | Trend::Trend);
        let slope = if has_slope { dot(&times, &gaps) / dot(&times, &times) } else { 0.0 };
        let unit = Self { centre: level - slope * middle, slope, deviation: 1.0 };
        let gaps = unit.scores(spread, 0);
        Self { deviation: (dot(&gaps, &gaps) / (gaps.len() - 1) as f64).sqrt(), ..unit }
    }

    /// The z-scores of a `spread` that starts `origin` rows after the first fitted one.
    pub fn scores(self, spread: &[f64], origin: isize) -> Vec<f64> {
        spread
            .iter()
            .zip(origin..)
            .map(|(own, t)| (own - self.centre - self.slope * t as f64) / self.deviation)
            .collect()
    }
}

/// "spread 1", "spread 2", ….
pub(crate) fn numbered(noun: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{noun} {number}")).collect()
}

/// β'(X_t, restricted terms) on every date of `design`, for a β of the raw variables.
pub(crate) fn spreads(design: &Design, beta: &Mat<f64>) -> Mat<f64> {
    design.dated_relations().to_matrix().times(beta)
}

/// One of the largest residuals of a model.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct LargeResidual {
    /// Its date.
    pub date: Stamp,
    /// Its series.
    pub series: String,
    /// Its value.
    pub residual: f64,
    /// That, in standard deviations of the series' residuals.
    pub z_score: f64,
}

impl Estimate {
    fn observed_dates(&self) -> Vec<Stamp> {
        let design = self.design();
        design.observed().map(|t| design.series().stamps()[design.lags() + t]).collect()
    }

    fn on_observed_dates(&self, names: Vec<String>, values: &Mat<f64>) -> Panel {
        Panel::derived(&self.observed_dates(), names, values.as_ref())
    }

    pub(crate) fn dated_residuals(&self) -> Panel {
        self.on_observed_dates(self.design().series().names().to_vec(), &self.residuals())
    }

    pub(crate) fn fitted_levels(&self) -> Panel {
        let (design, residuals) = (self.design(), self.residuals());
        let rows: Vec<usize> = design.observed().map(|t| design.lags() + t).collect();
        let levels = Mat::from_fn(rows.len(), residuals.ncols(), |t, j| design.series().column(j)[rows[t]]);
        self.on_observed_dates(design.series().names().to_vec(), &(levels - residuals))
    }

    /// The `count` residuals that are largest in their series' standard deviations.
    pub fn largest_residuals(&self, count: usize) -> Vec<LargeResidual> {
        let (residuals, mut largest) = (self.residuals(), Vec::<(f64, usize, usize)>::new());
        for j in 0..residuals.ncols() {
            let deviation = self.sigma[(j, j)].sqrt();
            for (t, z) in residuals.col_as_slice(j).iter().map(|own| own / deviation).enumerate() {
                if largest.len() < count || largest.last().is_some_and(|own| z.abs() > own.0.abs()) {
                    largest.insert(largest.partition_point(|own| own.0.abs() >= z.abs()), (z, t, j));
                    largest.truncate(count);
                }
            }
        }
        let (dates, names) = (self.observed_dates(), self.design().series().names());
        let named = |(z_score, t, j): (f64, usize, usize)| LargeResidual {
            date: dates[t],
            series: names[j].clone(),
            residual: residuals[(t, j)],
            z_score,
        };
        largest.into_iter().map(named).collect()
    }

    /// The names of the shocks: by number if they are structural, and else those of the series.
    pub(crate) fn shock_names(&self) -> Vec<String> {
        let names = self.design().series().names();
        if self.structural.is_some() { numbered("shock", names.len()) } else { names.to_vec() }
    }

    fn unmixing(&self) -> Mat<f64> {
        inverse(self.impact().as_ref()).expect("the shocks are independent")
    }

    /// The shocks u_t = B⁻¹ε_t, where B is the structural impact matrix or else the Cholesky factor of Σ.
    pub fn shocks(&self) -> Panel {
        self.on_observed_dates(self.shock_names(), &self.residuals().times_t(self.unmixing()))
    }

    /// The historical decomposition of each of these `series` (Burbidge and Harrison 1985): for each shock j its part
    /// Σᵢ Ψᵢ·Bⱼ·u_{j,t−i}, and last the `baseline`, which is what the first rows and the terms alone would give.
    /// The parts add up to the series.
    pub fn history(&self, series: std::ops::Range<usize>) -> Vec<Panel> {
        let (design, dynamics, count) = (self.design(), self.dynamics(), self.sigma.nrows());
        let (shocks, impact, rows) = (self.shocks(), self.impact(), design.rows());
        let mut parts = vec![Mat::zeros(rows.len(), count + 1); series.len()];
        for (j, shock) in shocks.columns().enumerate() {
            let mut inputs = Mat::zeros(rows.len() * count, 1);
            for (t, size) in design.observed().zip(shock) {
                (0..count).for_each(|i| inputs[(t * count + i, 0)] = impact[(i, j)] * size);
            }
            let levels = dynamics.propagated(inputs);
            for (parts, i) in parts.iter_mut().zip(series.clone()) {
                (0..rows.len()).for_each(|t| parts[(t, j)] = levels[(t * count + i, 0)]);
            }
        }
        let completed = |(mut parts, i): (Mat<f64>, usize)| {
            for (t, level) in design.series().column(i)[rows.clone()].iter().enumerate() {
                parts[(t, count)] = level - parts.row(t).sum();
            }
            Panel::derived(
                &design.series().stamps()[rows.clone()],
                [self.shock_names(), vec!["baseline".into()]].concat(),
                parts.as_ref(),
            )
        };
        parts.into_iter().zip(series).map(completed).collect()
    }
}

impl Vecm {
    /// The value β'(X_t, restricted terms) of each relation on every date.
    ///
    /// ```
    /// use coint_bootstrap::Specified;
    /// let panel = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
    /// let (specified, known) = (Specified::new(&panel, &Default::default(), None)?, ["beta[1] = (1, -1)".into()]);
    /// let model = coint_vecm::Vecm::new(&specified, 1, &known, false, Default::default(), &Default::default())?;
    /// assert!((model.spreads().column(0)[7] - (panel.column(0)[7] - panel.column(1)[7])).abs() < 1e-9);
    /// # Ok::<(), coint_core::Error>(())
    /// ```
    pub fn spreads(&self) -> Panel {
        let design = self.estimate.design();
        Panel::derived(design.series().stamps(), numbered("spread", self.rank), spreads(design, &self.beta).as_ref())
    }

    /// The [`spreads`](Self::spreads) in standard deviations from their mean, which is a line if they may drift.
    pub fn z_scores(&self) -> Panel {
        let spreads = self.spreads();
        let scores: Vec<Vec<f64>> =
            spreads.columns().map(|own| Scale::of(own, self.model.trend).scores(own, 0)).collect();
        let scores = Mat::from_fn(spreads.rows(), self.rank, |t, j| scores[j][t]);
        Panel::derived(spreads.stamps(), numbered("z", self.rank), scores.as_ref())
    }

    /// The residuals ε_t, on the dates that are observations.
    pub fn residuals(&self) -> Panel {
        self.estimate.dated_residuals()
    }

    /// The levels X_t − ε_t that the model expected one date before.
    pub fn fitted(&self) -> Panel {
        self.estimate.fitted_levels()
    }

    /// The K − r common trends α⊥'·Σ_{i≤t} ε_i (Johansen 1995, theorem 4.2).
    pub fn common_trends(&self) -> Panel {
        let weights = crate::long_run::common_trends(&self.estimate.dynamics(), &self.estimate.sigma);
        let trends = crate::forecast::cumulated(self.estimate.residuals().times(weights));
        self.estimate.on_observed_dates(numbered("trend", trends.ncols()), &trends)
    }
}

impl Var {
    /// The residuals ε_t, on the dates that are observations.
    pub fn residuals(&self) -> Panel {
        self.estimate.dated_residuals()
    }

    /// The levels X_t − ε_t that the model expected one date before.
    pub fn fitted(&self) -> Panel {
        self.estimate.fitted_levels()
    }
}
