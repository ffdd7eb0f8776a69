//! The rank test, and the strongest relation, on moving windows.

mod hedge;
mod plan;
mod summary;

use coint_bootstrap::Specified;
use coint_core::{
    Array, Code, Error, Interval, Level, Opt, Panel, Result, Sample, Stamp, Warning, counted, ensure, select,
};
use coint_johansen::{JohansenLaw, Statistic};
use coint_linalg::{Mat, Matrix, dot};
use coint_monte_carlo::{Law, normal_quantile};
use coint_rank::{Method, RankTest, Resampling};
use coint_var_model::{LagChoice, Lags, Model, Spec};
use plan::{Plan, polar, window_design};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The stored sums of one group of windows have at most this many entries.
const GROUP_VALUES: usize = 1_000_000;
/// The numbers in all windows' results together.
const MOST_RESULTS: usize = 200_000_000;

/// The settings of a rank test on moving windows. No window sees later data: a lag rule is applied to the first.
///
/// ```
/// use coint_rank::{Method, RankTest};
/// let panel = coint_var_model::Simulation { rank: 1, ..Default::default() }.run()?;
/// let rolling = coint_screen::Rolling { window: 300, step: 50, test: RankTest::new().method(Method::Johansen), ..Default::default() };
/// assert_eq!(rolling.run(&panel)?.windows.len(), 5);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Rolling {
    /// The rows in a window, or in the first one if they expand.
    pub window: usize,
    /// The rows from the end of one window to the end of the next.
    pub step: usize,
    /// Keep the start of every window at the first row.
    pub expanding: bool,
    /// The number of relations whose weights are tracked.
    pub relations: usize,
    /// The test in each window.
    #[serde(flatten)]
    pub test: RankTest,
}

impl Default for Rolling {
    fn default() -> Self {
        Self { window: 250, step: 1, expanding: false, relations: 1, test: RankTest::default() }
    }
}

/// The test on one window.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Window {
    /// Its first date.
    pub start: Stamp,
    /// Its last date.
    pub end: Stamp,
    /// The rank by the chosen method.
    pub rank: usize,
    /// That method's statistic for rank 0.
    pub statistic: f64,
    /// Its p-value.
    pub p_value: f64,
    /// Johansen's trace statistic for each rank, without weights.
    pub trace: Vec<f64>,
    /// His max-eigenvalue statistic for each rank.
    pub max_eigen: Vec<f64>,
    /// The strongest relations as orthonormal columns, turned to lie as close as possible to the last
    /// window's. So a weight can pass through zero, and signs do not flip.
    #[serde(with = "Array")]
    pub beta: Mat<f64>,
    /// In the strongest relation, the units of each other series that hedge one unit of the first.
    pub hedge_ratios: Vec<f64>,
    /// Their band, which allows for changing volatility. There is none at rank 0, or if the data sets no bound.
    pub hedge_ratios_interval: Option<Interval>,
    /// The half-life of that relation's spread in rows, by its own autoregression with the model's lags.
    pub half_life: Option<f64>,
    /// The spread on the last date, in standard deviations from its mean or trend in the window.
    pub z_score: f64,
}

/// The result of [`Rolling`].
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Windows {
    /// The windows in order.
    pub windows: Vec<Window>,
    /// The test that decides each rank.
    pub method: Method,
    /// Whether that test weights the rows by their volatility. Johansen's statistics and the relations never do.
    pub is_weighted: bool,
    /// The value beyond which its statistic for rank 0 rejects; `None` for the bootstrap, whose value varies.
    pub critical_value: Option<f64>,
    /// The rows in the first window.
    pub window: usize,
    /// Whether the windows expand.
    pub expanding: bool,
    /// The VAR order in levels.
    pub lags: usize,
    /// How that order was chosen.
    pub lag_choice: LagChoice,
    /// The model.
    pub model: Model,
    /// The level.
    pub level: Level,
    /// The seed of the bootstraps.
    pub seed: u64,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

impl Rolling {
    /// Tests every window.
    pub fn run(&self, panel: &Panel) -> Result<Windows> {
        let RankTest { spec, method, level, run, .. } = &self.test;
        self.test.validate()?;
        ensure(Opt::Step, self.step, 1..=usize::MAX)?;
        ensure(Opt::Window, self.window, 4..=usize::MAX)?;
        if self.window > panel.rows() {
            return Err(Error::input(
                format!("{} is longer than the sample of {} rows", Opt::Window.set(self.window), panel.rows()),
                "use a shorter window",
            ));
        }
        if !spec.breaks.is_empty() {
            return Err(Error::usage(
                format!("a {} would move through the windows", Opt::Break),
                "leave it out; the windows show a break by themselves",
            ));
        }
        if let Some(option) = [
            (Opt::Placebo, self.test.placebo.is_some()),
            (Opt::BootstrapHighDim, self.test.bootstrap_high_dim),
            (Opt::ReinselAhn, self.test.reinsel_ahn && *method != Method::Johansen),
            (Opt::FiniteSampleCorrection, self.test.finite_sample_correction && *method != Method::HighDim),
        ]
        .into_iter()
        .find_map(|(option, is_set)| is_set.then_some(option))
        {
            return Err(Error::usage(
                format!("{option} has no effect on windows with {}", Opt::Method.set(method)),
                "leave it out",
            ));
        }
        let count = (panel.rows() - self.window).div_ceil(self.step) + 1;
        let Specified { design, lag_choice, .. } = self.first_design(panel, count)?;
        let series = design.series().series();
        ensure(Opt::Relations, self.relations, 1..=series)?;
        ensure("the number of windows", count, 1..=MOST_RESULTS / (series * (5 + self.relations) + 20))?;

        let statistic = self.test.statistic.unwrap_or(Statistic::Trace);
        let dimensions: Vec<usize> = (1..=series).rev().filter(|_| *method == Method::Johansen).collect();
        let laws = JohansenLaw::many(&(&design).into(), &[statistic], &dimensions, run)?
            .into_iter()
            .map(|law| (law.clone(), law.quantile(1.0 - level.get())))
            .collect();
        let plan = Plan {
            rolling: self,
            panel,
            spec: Spec { lags: Lags::Levels(design.lags()), ..spec.clone() },
            statistic,
            laws,
            chi_squared: normal_quantile(1.0 - level.get() / 2.0).powi(2),
        };
        // Bootstraps take long enough to be shared out one by one. No group depends on how far the data goes on.
        let group = |first: usize| match (*method, self.expanding) {
            (Method::Johansen, true) => (first / 16).clamp(32, 8192),
            (Method::Johansen, false) => {
                (design.observations() / self.step / 4).min(GROUP_VALUES / design.blocks().total().pow(2)).max(1)
            }
            _ => 1,
        };
        let next = |&first: &usize| (first < count).then(|| count.min(first + group(first)));
        let starts: Vec<usize> = std::iter::successors(Some(0), next).collect();
        let groups = run.map("testing windows", starts.len() - 1, |i| Ok(plan.group(starts[i]..starts[i + 1])))?;

        let (mut windows, mut failures) = (Vec::<Window>::with_capacity(count), vec![]);
        for (index, outcome) in groups.into_iter().flatten().enumerate() {
            match outcome {
                Ok(window) => {
                    windows.push(Window { beta: turned(window.beta, windows.last().map(|last| &last.beta)), ..window })
                }
                Err(cause @ Error::Dependent { .. }) => {
                    failures.push((panel.stamps()[self.rows(index, panel).end - 1], cause))
                }
                Err(other) => return Err(other),
            }
        }
        let mut warnings = [panel.notes(), &panel.select(&design.model().series)?.wild_cells()].concat();
        if let Some((end, cause)) = failures.first() {
            if windows.is_empty() {
                return Err(cause.clone());
            }
            warnings.push(Warning::new(
                Code::DroppedDates,
                format!("left out {}; in the first, which ends on {end}, {cause}", counted(failures.len(), "window")),
            ));
        }
        let critical_value = match method {
            Method::HighDim => Some(coint_high_dim::TracyWidom.quantile(1.0 - level.get())),
            _ => plan.laws.first().map(|(_, critical)| *critical),
        };
        let Self { window, expanding, .. } = *self;
        let exog = select(panel.names(), &spec.exog)?.into_iter().map(|j| panel.names()[j].clone()).collect();
        let (lags, model, sample) = (design.lags(), Model { exog, ..design.model() }, panel.sample());
        Ok(Windows {
            windows,
            method: *method,
            is_weighted: *method == Method::Bootstrap && self.test.bootstrap == Resampling::Weighted,
            critical_value,
            window,
            expanding,
            lags,
            lag_choice,
            model,
            level: *level,
            seed: run.seed,
            sample,
            warnings,
        })
    }

    /// The last window ends with the data, even if that is less than a step after the one before.
    fn rows(&self, index: usize, panel: &Panel) -> Range<usize> {
        let shift = index.saturating_mul(self.step).min(panel.rows() - self.window);
        (if self.expanding { 0 } else { shift })..shift + self.window
    }

    /// The lag rule, on the first of `count` windows in which no series is constant or repeats another.
    fn first_design(&self, panel: &Panel, count: usize) -> Result<Specified> {
        let attempt = |index: usize| {
            let specified = window_design(panel, self.rows(index, panel), &self.test.spec)?;
            specified.design.regress().map(|_| specified)
        };
        let first = attempt(0);
        match first {
            Err(Error::Dependent { .. }) => (1..count).map(attempt).find(Result::is_ok).unwrap_or(first),
            Err(Error::TooFewRows { needed, purpose, .. }) => Err(Error::usage(
                format!("{purpose} needs {needed} rows in each window"),
                format!("use a longer {}", Opt::Window),
            )),
            _ => first,
        }
    }
}

/// The basis of the same space that is closest to the `last` one, or at first to the leading series.
fn turned(basis: Mat<f64>, last: Option<&Mat<f64>>) -> Mat<f64> {
    // One relation can only change its sign, which needs no matrix product.
    if let Some(last) = last.filter(|last| last.ncols() == 1) {
        return if dot(basis.col_as_slice(0), last.col_as_slice(0)) < 0.0 { basis.scaled(-1.0) } else { basis };
    }
    let overlap =
        last.map_or_else(|| basis.subrows(0, basis.ncols()).transpose().to_owned(), |last| basis.t_times(last));
    if overlap.norm_max() > 0.0 { basis.times(polar(&overlap)) } else { basis }
}
