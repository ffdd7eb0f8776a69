//! Fitted models apart from their data: small enough to store, and enough to follow them on new rows.

mod alignment;
mod applied;
mod file;
mod watch;

pub use applied::{Applied, Apply, BasketForecast, ModelSource, WatchedRelation};
pub(crate) use {alignment::in_order, watch::as_panel};

use crate::forecast::{ForecastLaw, added_variances};
use crate::series::{Scale, spreads};
use crate::{Outlook, Vecm};
use coint_bootstrap::Specified;
use coint_core::{Array, Frequency, Level, Missing, Panel, Preparation, Result, Source, Stamp};
use coint_linalg::{Mat, Matrix, pivot_columns};
use coint_monte_carlo::Run;
use coint_var_model::{Equations, Layout, Spec};
use serde::{Deserialize, Serialize};
use watch::{Equilibrium, Watch};

/// The last rows that are kept show the rhythm of the dates, weekends included.
const LEAST_TAIL: usize = 8;
/// The error of the estimates is kept for so many steps of a forecast, or for as many as the model's own has.
const LEAST_STEPS: usize = 24;

/// A fitted VECM, or the baskets of a scan, without the data. It follows the relations on later rows.
///
/// ```
/// use coint_bootstrap::Specified;
/// let panel = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let specified = Specified::new(&panel.slice(0..400), &Default::default(), None)?;
/// let model = coint_vecm::Vecm::new(&specified, 1, &[], false, Default::default(), &Default::default())?;
/// let stored = model.saved().to_json();
/// let today = coint_vecm::SavedModel::from_json(stored.as_bytes())?.apply(&panel)?;
/// assert_eq!((today.z.nrows(), today.alarm), (500, None));
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct SavedModel {
    data: Recipe,
    systems: Vec<System>,
}

/// The part of a [`Preparation`] that makes the same series again.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Recipe {
    field: Option<String>,
    define: Vec<String>,
    from: Option<String>,
    log: bool,
    resample: Option<Frequency>,
    missing: Missing,
}

/// One fitted VECM, in raw variables.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct System {
    layout: Layout,
    relations: Vec<Relation>,
    #[serde(with = "Array")]
    alpha: Mat<f64>,
    #[serde(with = "Array")]
    beta: Mat<f64>,
    #[serde(with = "Array")]
    short_run: Mat<f64>,
    /// The Cholesky factor of Σ.
    #[serde(with = "Array")]
    root: Mat<f64>,
    forecast_law: ForecastLaw,
    equilibrium: Equilibrium,
    start: Stamp,
    frequency: Option<Frequency>,
    /// The longest time from one fitted row to the next, in microseconds.
    longest_step: i64,
    /// The dates of the last rows.
    last_dates: Vec<Stamp>,
    /// Their values, in the columns of the layout.
    #[serde(with = "Array")]
    last_values: Mat<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Relation {
    written: String,
    half_life: Option<f64>,
    scale: Scale,
    watch: Watch,
}

impl System {
    /// With `is_estimated`, β counts as an estimate even where restrictions fix it.
    fn new(model: &Vecm, is_estimated: bool) -> Self {
        let (estimate, design) = (&model.estimate, model.estimate.design());
        let (layout, panel, count) = (design.layout(), design.panel(), model.model.series.len());
        // The weights of r series only set the scale of the relations.
        let deviations: Vec<f64> = (0..count).map(|j| estimate.sigma[(j, j)].sqrt()).collect();
        let mut known = pivot_columns(model.beta.subrows(0, count).rows_scaled(&deviations).transpose());
        known.extend(estimate.fitted.solution.iter().filter(|_| !is_estimated).flat_map(|own| own.fixed_rows()));
        let (equilibrium, spreads) = (Equilibrium::new(design, &known), spreads(design, &model.beta));
        let relation = |(j, half_life): (usize, Option<f64>)| {
            let (spread, written) = (spreads.col_as_slice(j), model.relations[j].clone());
            let scale = Scale::of(spread, layout.trend);
            Relation { written, half_life, scale, watch: Watch::new(design, spread, scale, &equilibrium) }
        };
        let relations: Vec<Relation> =
            estimate.dynamics().half_lives(&estimate.sigma).into_iter().enumerate().map(relation).collect();
        let kept =
            relations.iter().map(|own| own.watch.momentum.len() + 1).fold(layout.memory().max(LEAST_TAIL), usize::max);
        let tail = alignment::in_order(panel, &layout.columns()).slice(panel.rows().saturating_sub(kept)..panel.rows());
        let Equations { alpha, beta, short_run } = Equations::uncentred(design, &estimate.fitted.fit);
        Self {
            layout,
            relations,
            alpha,
            beta,
            short_run,
            root: estimate.root.clone(),
            forecast_law: ForecastLaw::new(
                estimate,
                &added_variances(&estimate.dynamics(), &estimate.root, estimate.outlook.horizon.max(LEAST_STEPS)),
            ),
            equilibrium,
            start: model.sample.start,
            frequency: model.sample.frequency,
            longest_step: panel.stamps().windows(2).map(|pair| pair[1].micros() - pair[0].micros()).max().unwrap_or(0),
            last_dates: tail.stamps().to_vec(),
            last_values: tail.to_matrix(),
        }
    }

    fn equations(&self) -> Equations {
        Equations { alpha: self.alpha.clone(), beta: self.beta.clone(), short_run: self.short_run.clone() }
    }

    fn end(&self) -> Stamp {
        self.last_dates[self.last_dates.len() - 1]
    }
}

impl Vecm {
    /// The model without its data. If a [`Preparation`] defined or resampled its series, add that with
    /// [`SavedModel::prepared_by`].
    pub fn saved(&self) -> SavedModel {
        SavedModel {
            data: Recipe { log: self.sample.log, ..Recipe::default() },
            systems: vec![System::new(self, false)],
        }
    }

    /// The spreads, z-scores, alarm and forecasts of this model on other rows.
    pub fn apply(&self, source: &dyn Source) -> Result<Applied> {
        self.saved().apply(source)
    }
}

impl SavedModel {
    /// One VECM for each basket, from its rows, its model and the weights of its spread.
    pub fn of_baskets(baskets: impl IntoIterator<Item = Result<(Panel, Spec, Vec<f64>)>>) -> Result<Self> {
        let system = |basket: Result<(Panel, Spec, Vec<f64>)>| {
            let (panel, spec, weights) = basket?;
            let known = format!("beta[1] = ({})", weights.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
            let outlook = Outlook { draws: Some(0), level: Level::default(), ..Outlook::default() };
            let model = Vecm::new(&Specified::new(&panel, &spec, None)?, 1, &[known], false, outlook, &Run::default())?;
            Ok(System::new(&model, true))
        };
        Ok(Self { data: Recipe::default(), systems: baskets.into_iter().map(system).collect::<Result<_>>()? })
    }

    /// The same model, which makes its series from new data as `preparation` made those that it was fitted to.
    pub fn prepared_by(self, preparation: &Preparation) -> Self {
        let Preparation { field, define, from, log, resample, missing, .. } = preparation.clone();
        Self { data: Recipe { field, define, from, log: log || self.data.log, resample, missing }, ..self }
    }

    /// Its spreads, z-scores, alarm and forecasts on the rows of `source`, with the default settings of [`Apply`].
    pub fn apply(&self, source: &dyn Source) -> Result<Applied> {
        Apply::default().of(self, &Preparation::default(), source)
    }
}
