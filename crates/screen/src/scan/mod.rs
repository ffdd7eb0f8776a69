//! The search for cointegrated baskets.

mod baskets;
mod candidates;
mod discoveries;
mod evidence;
mod filters;
mod hedges;
mod layout;
mod own_blocks;
mod passes;
mod placebo;
mod relation;
mod scorer;
mod search;
mod shared;
mod spread;
mod summary;
mod universe;
mod walk;

pub use candidates::BasketClass;
pub use discoveries::{Basket, Delisting, Discoveries, Picked};
pub use spread::Holdout;
pub use walk::{FollowedBasket, Walk, WalkStep, WalkTotals};

use coint_core::{Error, Inference, Level, Opt, Ragged, Result, Stamp, ensure};
use coint_monte_carlo::Run;
use coint_single_equation::UnitRootTest;
use coint_var_model::{Lags, Trend};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use universe::LEAST_ROWS;

/// Baskets have up to this many series.
const LARGEST_SIZE: usize = 20;

/// Where a scan's p-values come from.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    schemars::JsonSchema,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ScanMethod {
    /// The same scan on placebo panels, which have this data's volatility and no cointegration.
    #[default]
    #[serde(alias = "bootstrap")]
    #[strum(to_string = "placebo", serialize = "bootstrap")]
    Placebo,
    /// Johansen's limit law. On market data it finds many baskets that are not there.
    Johansen,
}

/// The settings of a scan for cointegrated baskets.
///
/// ```
/// let panel = coint_var_model::Simulation { series: 12, rank: 1, ..Default::default() }.run()?;
/// let found = coint_screen::Scan::default().run(&(&panel).into())?;
/// assert_eq!(found.tested, 66);
/// assert_eq!(found.baskets[0].columns, ["y1", "y12"]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Scan {
    /// The number of series in a basket, from 2 to 20.
    pub size: usize,
    /// Scan all sizes from `size` to this one in one list. Where there are too many baskets to list, they are grown by
    /// forward selection. Members that add nothing are dropped.
    pub max_size: Option<usize>,
    /// The number of baskets to describe.
    pub top: usize,
    /// Where the p-values come from.
    pub method: ScanMethod,
    /// The deterministic case.
    pub trend: Trend,
    /// The VAR order of every basket. A rule is applied to a sample of them, and its upper quartile is used.
    pub lags: Lags,
    /// Series that every basket holds.
    pub with: Vec<String>,
    /// The group of each series. If there are any, the other members of a basket come from one group.
    pub groups: BTreeMap<String, String>,
    /// Count only baskets whose half-life, in rows, lies between these two.
    pub half_life: Option<(f64, f64)>,
    /// Count only baskets that have a long and a short leg.
    pub opposite_signs: bool,
    /// Count only baskets in which no weight is more than so many times another.
    pub max_weight: Option<f64>,
    /// Keep the last rows out of the scan: a share such as `0.3`, or their first date.
    pub holdout: Option<String>,
    /// Pick baskets on a window, follow them through the next rows, and move on.
    pub walk_forward: bool,
    /// The rows of that window \[default: 250\].
    pub window: Option<usize>,
    /// The rows through which its baskets are followed, and by which it moves \[default: half a window\].
    pub step: Option<usize>,
    /// The z-score at which the walk opens a position \[default: 2\].
    pub entry: Option<f64>,
    /// What each of its trades costs, as a share of the value traded \[default: 0.001\].
    pub cost: Option<f64>,
    /// Where the p-values of the holdout or the walk come from.
    pub inference: Inference,
    /// Exactly so many placebo panels \[default: up to 99 at the 5% level\].
    pub draws: Option<usize>,
    /// The false discovery rate, and the level of the test that there is any discovery at all.
    pub level: Level,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl Default for Scan {
    fn default() -> Self {
        let (method, trend, lags, with, groups, holdout, inference, draws, level, run) = Default::default();
        let (max_size, half_life, opposite_signs, max_weight) = Default::default();
        let (walk_forward, window, step, entry, cost) = Default::default();
        Self {
            size: 2,
            max_size,
            top: 20,
            method,
            trend,
            lags,
            with,
            groups,
            half_life,
            opposite_signs,
            max_weight,
            holdout,
            walk_forward,
            window,
            step,
            entry,
            cost,
            inference,
            draws,
            level,
            run,
        }
    }
}

impl Scan {
    /// Scans the baskets. Each has the dates on which all of its own series have a value.
    pub fn run(&self, data: &Ragged) -> Result<Discoveries> {
        self.validate()?;
        if self.walk_forward {
            return self.walk(data);
        }
        let series: Vec<usize> = (0..data.names().len()).collect();
        Discoveries::new(self, data, self.search(data, &series, 0..self.scanned_rows(data.stamps())?)?)
    }

    fn largest_size(&self) -> usize {
        self.max_size.unwrap_or(self.size)
    }

    fn validate(&self) -> Result<()> {
        ensure(Opt::Size, self.size, 2..=LARGEST_SIZE)?;
        ensure(format!("the upper end of {}", Opt::Size), self.largest_size(), self.size..=LARGEST_SIZE)?;
        ensure(Opt::Top, self.top, 1..=1_000_000)?;
        if let Lags::Levels(lags) = self.lags {
            ensure(Opt::Lags, lags, 1..=100)?;
        }
        self.check_filters()?;
        let (walk, holdout) = (Opt::WalkForward, Opt::Holdout);
        if self.walk_forward && self.holdout.is_some() {
            return Err(Error::usage(
                format!("{walk} holds out the rows after each window"),
                format!("leave out {holdout}"),
            ));
        }
        let of_walk = [
            self.window.map(|_| Opt::Window),
            self.step.map(|_| Opt::Step),
            self.entry.map(|_| Opt::Entry),
            self.cost.map(|_| Opt::Cost),
        ];
        if let Some(option) = of_walk.into_iter().flatten().find(|_| !self.walk_forward) {
            return Err(Error::usage(format!("{option} has no effect without {walk}"), "add that, or leave it out"));
        }
        if self.holdout.is_none() && !self.walk_forward && self.inference != Inference::default() {
            let help = format!("for asymptotic p-values of the baskets, use {}", Opt::Method.set(ScanMethod::Johansen));
            return Err(Error::usage(format!("{} has no effect without {holdout} or {walk}", Opt::Inference), help));
        }
        Ok(())
    }

    /// The test of a spread on later rows.
    fn later_test(&self) -> UnitRootTest {
        UnitRootTest {
            inference: self.inference,
            level: self.level,
            run: Run::seeded(self.run.seed),
            ..Default::default()
        }
    }

    fn scanned_rows(&self, stamps: &[Stamp]) -> Result<usize> {
        self.holdout.as_ref().map_or(Ok(stamps.len()), |holdout| coint_core::holdout_start(holdout, stamps, LEAST_ROWS))
    }
}
