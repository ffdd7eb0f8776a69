use crate::Basket;
use crate::baskets::{Baskets, LARGEST_SIZE, Members};
use crate::evidence::{Counts, count_from, q_values};
use crate::placebo::Placebos;
use crate::scorer::Scorer;
use crate::universe::{LEAST_ROWS, Universe};
use coint_bootstrap::Specified;
use coint_core::{
    Code, Error, Inference, Level, Opt, PValueSource, Period, Ragged, Result, Sample, Stamp, Test, Warning, counted,
    ensure, listed, select,
};
use coint_johansen::{JohansenLaw, Statistic};
use coint_monte_carlo::{Law, Run, Stream};
use coint_single_equation::UnitRootTest;
use coint_var_model::{Lags, Spec, Trend};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// Baskets times passes over them: a few hours on a laptop.
const MOST_TESTS: f64 = 1e11;
/// The lag rule is applied to about this many baskets.
const LAG_SAMPLE: u64 = 24;
/// By default the best basket must beat all but fewer than this many placebo panels.
const ALLOWED_LOSSES: usize = 5;
const LEAST_PANELS: usize = 19;
pub(crate) const PLOTTED_SPREADS: usize = 3;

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
    /// The number of series in a basket, from 2 to 4.
    pub size: usize,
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
    /// Keep the last rows out of the scan: a share such as `0.3`, or their first date.
    pub holdout: Option<String>,
    /// Where the p-values of the holdout come from.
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
        Self { size: 2, top: 20, method, trend, lags, with, groups, holdout, inference, draws, level, run }
    }
}

/// The result of a [`Scan`].
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Discoveries {
    /// The number of baskets that were tested.
    pub tested: u64,
    /// The number whose q-value is at most the level.
    pub discoveries: u64,
    /// The strongest baskets, strongest first.
    pub baskets: Vec<Basket>,
    /// The strongest basket against the strongest of each placebo panel.
    pub best_against_placebo: Option<Test>,
    /// Where the p-values come from.
    pub method: ScanMethod,
    /// The number of series in a basket.
    pub size: usize,
    /// The VAR order in levels.
    pub lags: usize,
    /// The deterministic case.
    pub trend: Trend,
    /// The first date that was held out.
    pub holdout_start: Option<Stamp>,
    /// The level.
    pub level: Level,
    /// The seed of the placebo panels.
    pub seed: u64,
    /// The data, on the union of its dates.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    /// Thresholds, with the real count and the count by chance above each.
    #[serde(skip)]
    pub(crate) exceedances: Vec<(f64, f64, f64)>,
}

impl Scan {
    /// Scans every basket. Each has the dates on which all of its own series have a value.
    pub fn run(&self, data: &Ragged) -> Result<Discoveries> {
        ensure(Opt::Size, self.size, 2..=LARGEST_SIZE)?;
        ensure(Opt::Top, self.top, 1..=1_000_000)?;
        if self.holdout.is_none() && self.inference != Inference::default() {
            let help = format!("for asymptotic p-values of the baskets, use {}", Opt::Method.set(ScanMethod::Johansen));
            return Err(Error::usage(format!("{} has no effect without {}", Opt::Inference, Opt::Holdout), help));
        }
        let rows = self.scanned_rows(data.stamps())?;
        let (universe, skipped) = Universe::new(data, rows);
        let mut warnings = [data.notes(), &skipped].concat();
        let baskets = self.baskets(&universe, &mut warnings)?;
        let panels = self.panels(baskets.count())?;
        let (lags, core) = (self.lag_order(&universe, &baskets)?, universe.core());
        universe.panel(&core[..1])?.check_size(core.len() * (lags + 1))?;
        let scorer = Scorer { baskets: &baskets, trend: self.trend, lags, core };

        let (real, best) = self.strongest(&scorer, &universe, &mut warnings)?;
        let later_test =
            UnitRootTest { inference: self.inference, level: self.level, run: self.run.clone(), ..Default::default() };
        let describe = |i: usize| {
            Basket::new(
                &best[i][..self.size].iter().map(|&j| j as usize).collect::<Vec<_>>(),
                &scorer,
                &universe,
                data,
                &later_test,
                i < PLOTTED_SPREADS,
            )
        };
        let mut described = self.run.map("describing baskets", best.len(), describe)?;
        described.sort_by(|a, b| b.statistic.total_cmp(&a.statistic));
        let statistics: Vec<f64> = described.iter().map(|basket| basket.statistic).collect();

        let placebo = (self.method == ScanMethod::Placebo)
            .then(|| self.placebo_counts(&scorer, &universe, real.largest, panels))
            .transpose()?;
        let law = JohansenLaw::new(&self.trend.into(), Statistic::Trace, self.size, &self.run)?;
        let ladder = placebo.as_ref().map(|(counts, _)| (counts.ladder(), counts.total as f64));
        let share = |statistic: f64, extra: f64| {
            ladder.as_ref().map_or_else(
                || law.survival(statistic),
                |(ladder, total)| (count_from(ladder, statistic) as f64 + extra) / (total + extra),
            )
        };
        let expected = |statistic: f64| real.total as f64 * share(statistic, 0.0);
        let (rates, discoveries) = q_values(&statistics, &real, expected, self.level.get());
        let best_against_placebo = placebo.map(|(_, test)| test);
        // No basket is surer than the test that there is any discovery at all.
        let floor = best_against_placebo.map_or(0.0, |test| test.p_value);
        for (basket, rate) in described.iter_mut().zip(rates) {
            (basket.p_value, basket.q_value) = (share(basket.statistic, 1.0), rate.max(floor));
        }
        Ok(Discoveries {
            tested: real.total,
            discoveries: if floor <= self.level.get() { discoveries } else { 0 },
            baskets: described,
            best_against_placebo,
            method: self.method,
            size: self.size,
            lags,
            trend: self.trend,
            holdout_start: data.stamps().get(rows).copied(),
            level: self.level,
            seed: self.run.seed,
            sample: data.sample(),
            warnings,
            exceedances: real
                .ladder()
                .into_iter()
                .map(|(threshold, count)| (threshold, count as f64, expected(threshold)))
                .collect(),
        })
    }

    fn scanned_rows(&self, stamps: &[Stamp]) -> Result<usize> {
        let Some(holdout) = &self.holdout else { return Ok(stamps.len()) };
        let rows = match holdout.parse::<f64>() {
            Ok(share) if share > 0.0 && share < 1.0 => (stamps.len() as f64 * (1.0 - share)).round() as usize,
            _ => Period::parse(holdout, stamps[0].is_dated())?.first_row(stamps),
        };
        if rows.min(stamps.len() - rows) < LEAST_ROWS {
            let message = format!(
                "{} leaves {rows} rows to scan and {} to check",
                Opt::Holdout.set(holdout),
                stamps.len() - rows
            );
            return Err(Error::input(
                message,
                format!("each part needs {LEAST_ROWS}; give a share such as 0.3, or a date inside the sample"),
            ));
        }
        Ok(rows)
    }

    fn baskets(&self, universe: &Universe, warnings: &mut Vec<Warning>) -> Result<Baskets> {
        let fixed = select(&universe.names, &self.with)?;
        ensure(format!("the number of series in {}", Opt::With), fixed.len(), 0..=self.size - 1)?;
        let (mut pools, mut ungrouped) = (BTreeMap::<_, Vec<u32>>::new(), vec![]);
        for (j, name) in universe.names.iter().enumerate().filter(|(j, _)| !fixed.contains(j)) {
            match self.groups.get(name) {
                None if !self.groups.is_empty() => ungrouped.push(name),
                group => pools.entry(group).or_default().push(j as u32),
            }
        }
        warnings.extend(
            (!ungrouped.is_empty())
                .then(|| Warning::new(Code::SkippedColumn, format!("skipped {}, in no group", listed(&ungrouped)))),
        );
        let baskets = Baskets {
            free: self.size - fixed.len(),
            fixed: fixed.iter().map(|&j| j as u32).collect(),
            pools: pools.into_values().collect(),
        };
        if baskets.count() == 0 {
            let causes: String = warnings
                .iter()
                .filter(|warning| warning.code == Code::SkippedColumn)
                .map(|warning| format!("; {}", warning.message))
                .collect();
            return Err(Error::input(
                format!("there is no basket of {} series to test{causes}", self.size),
                format!("give more series, larger groups or a smaller {}", Opt::Size),
            ));
        }
        Ok(baskets)
    }

    /// The most placebo panels that the scan will take.
    fn panels(&self, baskets: u64) -> Result<usize> {
        let needed = |losses: usize| coint_monte_carlo::draws_for(losses, self.level);
        let panels = if self.method == ScanMethod::Placebo { self.draws.unwrap_or(needed(ALLOWED_LOSSES)) } else { 0 };
        if self.method == ScanMethod::Placebo {
            ensure(Opt::Draws, panels, needed(1)..=100_000)?;
        }
        if baskets as f64 * (panels + 1) as f64 > MOST_TESTS {
            let message = format!(
                "{baskets} baskets on the data and {panels} placebo panels would not finish; the limit is {MOST_TESTS:e} tests"
            );
            return Err(Error::usage(
                message,
                format!(
                    "narrow the scan with {}, {}, {} or a smaller {}",
                    Opt::With,
                    Opt::Groups,
                    Opt::Columns,
                    Opt::Size
                ),
            ));
        }
        Ok(panels)
    }

    fn lag_order(&self, universe: &Universe, baskets: &Baskets) -> Result<usize> {
        if let Lags::Levels(lags) = self.lags {
            return ensure(Opt::Lags, lags, 1..=100).map(|()| lags);
        }
        let (spec, units) = (Spec { trend: self.trend, lags: self.lags, ..Spec::default() }, baskets.units());
        let order = |i: usize| {
            let all: Vec<Members> = baskets.unit(i as u64 * units / LAG_SAMPLE).collect();
            let members: Vec<usize> =
                all.get(i * 7919 % all.len().max(1))?[..self.size].iter().map(|&j| j as usize).collect();
            Some(Specified::new(&universe.panel(&members).ok()?, &spec, None).ok()?.design.lags())
        };
        let mut orders: Vec<usize> =
            self.run.map("choosing lags", LAG_SAMPLE as usize, |i| Ok(order(i)))?.into_iter().flatten().collect();
        orders.sort_unstable();
        Ok(orders.get(orders.len() * 3 / 4).copied().unwrap_or(1))
    }

    /// The counts of all statistics, and the `top` baskets.
    fn strongest(
        &self,
        scorer: &Scorer<'_>,
        universe: &Universe,
        warnings: &mut Vec<Warning>,
    ) -> Result<(Counts, Vec<Members>)> {
        let (mut counts, mut best, mut bar, mut untested) =
            (Counts::default(), Vec::<(Members, f64)>::new(), f64::MIN, None);
        let prune = |best: &mut Vec<(Members, f64)>| {
            best.sort_by(|a, b| b.1.total_cmp(&a.1));
            best.truncate(self.top);
        };
        scorer.score(universe, &self.run, |members, statistic| {
            if statistic.is_nan() {
                untested.get_or_insert(members);
                return;
            }
            counts.add(statistic);
            best.extend((statistic > bar).then_some((members, statistic)));
            if best.len() >= 2 * self.top {
                prune(&mut best);
                bar = best[self.top - 1].1;
            }
        })?;
        prune(&mut best);
        if let Some(members) = untested {
            let (names, count): (Vec<_>, _) = (
                members[..self.size].iter().map(|&j| &universe.names[j as usize]).collect(),
                scorer.baskets.count() - counts.total,
            );
            let message = format!(
                "{} had too few common dates or exactly dependent series, the first being {}",
                counted(count as usize, "basket"),
                listed(&names)
            );
            if best.is_empty() {
                return Err(Error::input(message, format!("use a longer sample, or fewer {}", Opt::Lags)));
            }
            warnings.push(Warning::new(Code::SkippedColumn, message));
        }
        Ok((counts, best.into_iter().map(|(members, _)| members).collect()))
    }

    /// The counts of all placebo panels together, and the test of the `largest` real statistic against theirs.
    fn placebo_counts(
        &self,
        scorer: &Scorer<'_>,
        universe: &Universe,
        largest: f64,
        panels: usize,
    ) -> Result<(Counts, Test)> {
        let (placebos, quiet) = (Placebos::new(universe, &self.run)?, Run::seeded(self.run.seed));
        let scan = |_: &mut (), panel: u64, counts: &mut Counts| {
            *counts = Counts::default();
            let add = |_, statistic: f64| {
                if !statistic.is_nan() {
                    counts.add(statistic)
                }
            };
            scorer
                .score(&placebos.draw(&mut quiet.rng(Stream::PlaceboPanels, panel)), &quiet, add)
                .expect("nothing interrupts an unobserved run");
        };
        let (mut all, mut done, mut losses) = (Counts::default(), 0, 0);
        self.run.for_each(
            "scanning placebo panels",
            0..panels as u64,
            || (),
            scan,
            |_, counts| {
                all.absorb(counts);
                (done, losses) = (done + 1, losses + usize::from(counts.largest >= largest));
                let is_lost = self.draws.is_none() && losses >= ALLOWED_LOSSES && done >= LEAST_PANELS;
                if is_lost { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        Ok((
            all,
            Test {
                source: PValueSource::Placebo,
                draws: Some(done),
                ..Test::new(largest, (losses + 1) as f64 / (done + 1) as f64)
            },
        ))
    }
}
