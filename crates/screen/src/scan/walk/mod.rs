//! The walk forward: pick baskets on a window, follow them through the next rows, and move on.

mod rule;
pub(super) mod summary;

use super::search::Search;
use super::universe::{LEAST_ROWS, is_delisted};
use super::{Delisting, Discoveries, Scan};
use coint_core::{Code, Error, Level, Opt, Ragged, Result, Stamp, Warning, counted, ensure};
use coint_linalg::mean;
use coint_monte_carlo::Run;
use rule::Rule;
use serde::Serialize;
use std::ops::{ControlFlow, Range};

/// A year of trading days.
const WINDOW: usize = 250;
const ENTRY: f64 = 2.0;
/// Ten basis points.
const COST: f64 = 0.001;
/// The baskets of all steps together; more would take hours.
const MOST_FOLLOWED: usize = 2_000_000;
/// A random basket may lack common dates, and is then drawn again up to so many times.
const ATTEMPTS: usize = 100;

/// One basket on the rows after the window in which it was picked.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct FollowedBasket {
    /// Its series.
    pub columns: Vec<String>,
    /// The weights of its spread, from the window.
    pub weights: Vec<f64>,
    /// Whether it was a discovery there.
    pub is_discovery: bool,
    /// The ADF p-value of a unit root in the spread on the later rows. It needs 30 of them.
    pub p_value: Option<f64>,
    /// The positions that the rule opened.
    pub trades: usize,
    /// The sum of their returns after costs, each as a share of the gross value of its legs.
    pub net_return: f64,
    /// How it ended, if a member was delisted on those rows.
    pub delisted: Option<Delisting>,
}

/// One window of a walk, and the rows after it.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct WalkStep {
    /// The first date of the window.
    pub window_start: Stamp,
    /// The first date after it.
    pub start: Stamp,
    /// The last date through which its baskets were followed.
    pub end: Stamp,
    /// The VAR order in levels.
    pub lags: usize,
    /// The number of discoveries in the window.
    pub discoveries: u64,
    /// Its strongest baskets, discoveries or not.
    pub picked: Vec<FollowedBasket>,
    /// As many random baskets of the same sizes, fitted on the same window.
    pub random: Vec<FollowedBasket>,
}

/// How one kind of basket fared over a whole walk.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct WalkTotals {
    /// The baskets of all steps.
    pub baskets: usize,
    /// Those that had enough later rows for a test.
    pub tested: usize,
    /// Those whose spread was stationary there, at the level of the scan.
    pub stationary: usize,
    /// Those that were closed by a delisting.
    pub delisted: usize,
    /// The positions that the rule opened.
    pub trades: usize,
    /// The return in one step with equal money for each basket, averaged over the steps that had any.
    pub mean_return: Option<f64>,
    /// Its standard error, from the differences between the steps.
    pub standard_error: Option<f64>,
}

/// How the baskets of a scan fared on the rows after their windows.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Walk {
    /// The picked baskets that were discoveries.
    pub discoveries: WalkTotals,
    /// All picked baskets.
    pub picked: WalkTotals,
    /// The random baskets.
    pub random: WalkTotals,
    /// The mean return of the picked baskets less that of the random ones.
    pub excess_return: Option<f64>,
    /// Its standard error.
    pub excess_error: Option<f64>,
    /// The rows in a window.
    pub window: usize,
    /// The rows in a step; the last may have fewer.
    pub step: usize,
    /// The z-score at which a position is opened.
    pub entry: f64,
    /// The cost of a trade, as a share of the value traded.
    pub cost: f64,
    /// The steps in order.
    pub steps: Vec<WalkStep>,
}

/// The return of one step, with equal money for each basket.
fn step_return<'a>(baskets: impl IntoIterator<Item = &'a FollowedBasket>) -> Option<f64> {
    let returns: Vec<f64> = baskets.into_iter().map(|basket| basket.net_return).collect();
    (!returns.is_empty()).then(|| mean(&returns))
}

/// The mean of the steps' returns and its standard error. The baskets of one step share its market, so they count once.
fn mean_and_error(returns: impl Iterator<Item = f64>) -> (Option<f64>, Option<f64>) {
    let returns: Vec<f64> = returns.collect();
    let (centre, count) = (mean(&returns), returns.len() as f64);
    let squares: f64 = returns.iter().map(|own| (own - centre).powi(2)).sum();
    ((count > 0.0).then_some(centre), (count > 1.0).then(|| (squares / (count * (count - 1.0))).sqrt()))
}

impl WalkTotals {
    fn new(steps: &[WalkStep], level: Level, baskets: fn(&WalkStep) -> Vec<&FollowedBasket>) -> Self {
        let all = || steps.iter().flat_map(baskets);
        let (mean_return, standard_error) = mean_and_error(steps.iter().filter_map(|step| step_return(baskets(step))));
        Self {
            baskets: all().count(),
            tested: all().filter(|basket| basket.p_value.is_some()).count(),
            stationary: all().filter(|basket| basket.p_value.is_some_and(|p| p <= level.get())).count(),
            delisted: all().filter(|basket| basket.delisted.is_some()).count(),
            trades: all().map(|basket| basket.trades).sum(),
            mean_return,
            standard_error,
        }
    }
}

impl Scan {
    /// The scan of the last window, with the walk through all earlier ones.
    pub(super) fn walk(&self, data: &Ragged) -> Result<Discoveries> {
        let (rows, window) = (data.stamps().len(), self.window.unwrap_or(WINDOW));
        if window >= rows {
            let message = format!("{} leaves none of the {rows} rows to walk through", Opt::Window.set(window));
            return Err(Error::input(message, format!("use a shorter {}, or a longer sample", Opt::Window)));
        }
        ensure(Opt::Window, window, LEAST_ROWS..=rows.max(LEAST_ROWS + 1) - 1)?;
        let (step, entry, cost) =
            (self.step.unwrap_or(window / 2), self.entry.unwrap_or(ENTRY), self.cost.unwrap_or(COST));
        ensure(Opt::Step, step, 2..=rows)?;
        ensure(Opt::Entry, entry, 0.01..=100.0)?;
        ensure(Opt::Cost, cost, 0.0..=0.5)?;
        let count = (rows - window).div_ceil(step);
        ensure(format!("the steps times {}", Opt::Top), count.saturating_mul(self.top), 1..=MOST_FOLLOWED)?;

        let mut found = Discoveries::new(self, data, self.search_window(data, rows - window..rows)?)?;
        let (rule, mut steps, mut skipped) = (Rule { entry, cost, is_logged: found.sample.log }, vec![], vec![]);
        for number in 0..count {
            let (outer, share, start) = (self.run.clone(), number as f64 / count as f64, number * step);
            let run = Run::seeded(self.run.seed).observed(move |_| match outer.report("walking forward", share) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            });
            let scan = Self { run, ..self.clone() };
            match scan.search_window(data, start..start + window) {
                Ok(search) => steps.push(scan.walk_step(data, &search, rows.min(start + window + step), rule)?),
                // Too few series were listed then, or one of `with` was not.
                Err(cause @ (Error::Input { .. } | Error::UnknownColumn { .. })) => {
                    skipped.push((start + window, cause))
                }
                Err(other) => return Err(other),
            }
        }
        if let Some((end, cause)) = skipped.first() {
            let (count, end) = (counted(skipped.len(), "window"), data.stamps()[end - 1]);
            let message = format!("the walk left out {count}; in the first, which ends on {end}, {cause}");
            if steps.is_empty() {
                return Err(Error::input(message, format!("use a longer sample, or another {}", Opt::Window)));
            }
            found.warnings.push(Warning::new(Code::DroppedDates, message));
        }
        let excess = |step: &WalkStep| Some(step_return(&step.picked)? - step_return(&step.random)?);
        let (excess_return, excess_error) = mean_and_error(steps.iter().filter_map(excess));
        let totals = |baskets| WalkTotals::new(&steps, self.level, baskets);
        found.walk = Some(Walk {
            discoveries: totals(|step| step.picked.iter().filter(|basket| basket.is_discovery).collect()),
            picked: totals(|step| step.picked.iter().collect()),
            random: totals(|step| step.random.iter().collect()),
            excess_return,
            excess_error,
            window,
            step,
            entry,
            cost,
            steps,
        });
        Ok(found)
    }

    /// Scans the series that are still listed at the end of these `rows`.
    fn search_window(&self, data: &Ragged, rows: Range<usize>) -> Result<Search> {
        let is_listed = |&j: &usize| !is_delisted(&data.column(j)[rows.clone()]);
        let series: Vec<usize> = (0..data.names().len()).filter(is_listed).collect();
        let with = coint_core::select(data.names(), &self.with)?;
        if let Some(&j) = with.iter().find(|j| !series.contains(j)) {
            let message = format!("`{}` has no price on {}", data.names()[j], data.stamps()[rows.end - 1]);
            return Err(Error::input(
                message,
                format!("leave it out of {}, or end the sample with {}", Opt::With, Opt::To),
            ));
        }
        self.search(data, &series, rows)
    }

    /// Follows the baskets of one window, and as many random ones, up to the row `end`.
    fn walk_step(&self, data: &Ragged, search: &Search, end: usize, rule: Rule) -> Result<WalkStep> {
        let (stamps, count, later_test) = (data.stamps(), search.ranked.len(), self.later_test());
        let follow = |members: &[usize], is_discovery: bool| {
            let (relation, spread, delisted) = search.follow(data, members, end)?;
            let weights = relation.weights();
            let returns = rule.trades(&spread, &weights, stamps[end - 1]);
            Ok(FollowedBasket {
                columns: spread.members.names().to_vec(),
                is_discovery,
                p_value: spread.holdout(&later_test)?.p_value,
                trades: returns.len(),
                net_return: returns.iter().fold(0.0, |sum, own| sum + own),
                weights,
                delisted,
            })
        };
        let picked = |i: usize| follow(&search.ranked[i].members, (i as u64) < search.discoveries);
        let random = |i: usize| {
            let mut rng = self.run.rng("random baskets", (search.rows.start * self.top + i) as u64);
            let drawn = (0..ATTEMPTS).map(|_| search.pools.random(search.ranked[i].members.len(), &mut rng));
            let mut testable =
                drawn.filter(|members| search.universe.dates(members.iter().copied()).len() >= LEAST_ROWS);
            Ok(testable.find_map(|members| follow(&members, false).ok()))
        };
        Ok(WalkStep {
            window_start: stamps[search.rows.start],
            start: stamps[search.rows.end],
            end: stamps[end - 1],
            lags: search.layout.lags,
            discoveries: search.discoveries,
            picked: self.run.map("following baskets", count, picked)?,
            random: self.run.map("following baskets", count, random)?.into_iter().flatten().collect(),
        })
    }
}
