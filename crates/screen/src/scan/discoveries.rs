//! The result of a scan, and the series of its baskets.

use super::relation::Relation;
use super::search::Search;
use super::spread::{Holdout, Spread};
use super::universe::{Universe, is_delisted};
use super::{BasketClass, Scan, ScanMethod, Walk};
use coint_core::{Error, Level, Panel, Ragged, Result, Sample, Stamp, Test, Warning, counted};
use coint_var_model::{Lags, Spec, Trend};
use serde::Serialize;

/// One basket of a scan.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Basket {
    /// Its series.
    pub columns: Vec<String>,
    /// Johansen's trace statistic at rank 0. Against placebo panels, the dates are weighted by their volatility.
    pub statistic: f64,
    /// The chance of so large a statistic in one basket of its class without cointegration.
    pub p_value: f64,
    /// The share of false discoveries to expect if this basket and all stronger ones are accepted.
    pub q_value: f64,
    /// Whether it is among the baskets whose changes hedge each other best, which get most of the error budget.
    pub is_hedged: bool,
    /// The weights of its spread; the first is 1, and for a pair the second is minus the hedge ratio.
    pub weights: Vec<f64>,
    /// The lag at which the spread's autocorrelation, as its own autoregression implies it, first falls to ½.
    pub half_life: Option<f64>,
    /// The spread's standard deviation.
    pub volatility: f64,
    /// Its value at the end of the data, in standard deviations from its mean. A delisted basket has none.
    pub z_score: Option<f64>,
    /// How it ended, if a member was delisted.
    pub delisted: Option<Delisting>,
    /// A member that is stationary by itself, or a smaller basket, that accounts for the score.
    pub explained_by: Vec<String>,
    /// The number of scanned dates on which all its series have a value.
    pub rows: usize,
    /// The first of them.
    pub start: Stamp,
    /// The last of them.
    pub end: Stamp,
    /// The test on the later rows.
    pub holdout: Option<Holdout>,
}

/// The end of a basket whose member has no more prices. It is closed at the last ones.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Delisting {
    /// The members that ended.
    pub columns: Vec<String>,
    /// The last date on which all members had a price.
    pub date: Stamp,
    /// The spread's z-score on that date.
    pub z_score: f64,
}

/// The result of a [`Scan`].
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Discoveries {
    /// The number of baskets that were tested.
    pub tested: u64,
    /// The number whose q-value is at most the level.
    pub discoveries: u64,
    /// The strongest baskets, strongest first. After a walk, they are those of the last rows.
    pub baskets: Vec<Basket>,
    /// The strongest basket against the strongest of each placebo panel.
    pub best_against_placebo: Option<Test>,
    /// How the baskets of earlier windows fared.
    pub walk: Option<Walk>,
    /// The split of the error budget.
    pub classes: Vec<BasketClass>,
    /// What a basket needs in order to count, in words.
    pub filters: Vec<String>,
    /// Where the p-values come from.
    pub method: ScanMethod,
    /// The number of series in the smallest baskets.
    pub size: usize,
    /// The number in the largest that were tested.
    pub max_size: usize,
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
    pub(super) exceedances: Vec<(f64, f64, f64)>,
    /// The members of the listed baskets, from the first scanned row to the end of the data.
    #[serde(skip)]
    pub(super) members: Universe,
}

/// What a listed basket was fitted to, and with.
#[derive(Debug, Clone)]
pub struct Picked {
    /// Its series, on the rows on which it was picked.
    pub panel: Panel,
    /// The weights of its spread.
    pub weights: Vec<f64>,
    /// Its model, with the lag order as a number.
    pub spec: Spec,
}

impl Search {
    /// A basket's fit on the scanned rows; its spread up to the row `end` of the data; and any delisting by then.
    pub(super) fn follow(
        &self,
        data: &Ragged,
        members: &[usize],
        end: usize,
    ) -> Result<(Relation, Spread, Option<Delisting>)> {
        let relation = Relation::fit(self.layout, &self.universe, members)?;
        let series: Vec<usize> = members.iter().map(|&j| self.series[j]).collect();
        let own = Universe::of(data, &series, self.rows.start..end);
        let panel = own.panel(&(0..members.len()).collect::<Vec<_>>())?;
        let spread = Spread::new(panel, relation.panel().rows(), &relation.weights(), self.layout.trend);
        let ended = own.names.iter().zip(&own.columns).filter(|(_, column)| is_delisted(column));
        let (columns, last): (Vec<String>, _) = (ended.map(|(name, _)| name.clone()).collect(), spread.z.len() - 1);
        let delisted = Delisting { columns, date: spread.members.stamps()[last], z_score: spread.z[last] };
        Ok((relation, spread, Some(delisted).filter(|own| !own.columns.is_empty())))
    }
}

impl Discoveries {
    pub(super) fn new(scan: &Scan, data: &Ragged, search: Search) -> Result<Self> {
        let (end, later_test) = (data.stamps().len(), scan.later_test());
        let holdout_start = data.stamps().get(search.rows.end).copied();
        let describe = |i: usize| {
            let ranked = &search.ranked[i];
            let (relation, spread, delisted) = search.follow(data, &ranked.members, end)?;
            let panel = relation.panel();
            Ok(Basket {
                columns: panel.names().to_vec(),
                statistic: relation.statistic(),
                p_value: ranked.p_value,
                q_value: ranked.q_value,
                is_hedged: ranked.is_hedged,
                weights: relation.weights(),
                half_life: spread.half_life(),
                volatility: spread.volatility,
                z_score: spread.z.last().copied().filter(|_| delisted.is_none()),
                delisted,
                explained_by: relation.explained_by().map_or(vec![], |part| panel.take(&part).names().to_vec()),
                rows: panel.rows(),
                start: panel.stamps()[0],
                end: panel.stamps()[panel.rows() - 1],
                holdout: holdout_start.map(|_| spread.holdout(&later_test)).transpose()?,
            })
        };
        let mut members: Vec<usize> =
            search.ranked.iter().flat_map(|own| &own.members).map(|&j| search.series[j]).collect();
        members.sort_unstable();
        members.dedup();
        Ok(Self {
            baskets: scan.run.map("describing baskets", search.ranked.len(), describe)?,
            tested: search.classes.iter().map(|class| class.tested).sum(),
            discoveries: search.discoveries,
            best_against_placebo: search.best_against_placebo,
            walk: None,
            filters: scan.filters(),
            method: scan.method,
            size: scan.size,
            max_size: search.classes.iter().rfind(|class| class.tested > 0).map_or(scan.size, |class| class.size),
            lags: search.layout.lags,
            trend: scan.trend,
            holdout_start,
            level: scan.level,
            seed: scan.run.seed,
            sample: data.sample(),
            warnings: [data.notes(), &search.warnings].concat(),
            members: Universe::of(data, &members, search.rows.start..end),
            classes: search.classes,
            exceedances: search.exceedances,
        })
    }

    /// The basket at `index`, and its series on all their common dates from the first scanned one on.
    fn listed(&self, index: usize) -> Result<(&Basket, Panel)> {
        let basket = self.baskets.get(index).ok_or_else(|| {
            let help = format!("the list has {}, counted from 0", counted(self.baskets.len(), "basket"));
            Error::usage(format!("there is no basket {index}"), help)
        })?;
        Ok((basket, self.members.panel(&self.members.positions(&basket.columns))?))
    }

    fn series(&self, index: usize, values: fn(Spread) -> Vec<f64>) -> Result<Panel> {
        let (basket, panel) = self.listed(index)?;
        let stamps = panel.stamps().to_vec();
        Panel::new(
            vec![basket.written()],
            stamps,
            vec![values(Spread::new(panel, basket.rows, &basket.weights, self.trend))],
        )
    }

    /// The dated spread of the basket at `index`: the weighted sum of its series, held-out rows included.
    ///
    /// ```
    /// let panel = coint_var_model::Simulation { rank: 1, ..Default::default() }.run()?;
    /// let found = coint_screen::Scan::default().run(&(&panel).into())?;
    /// assert_eq!(found.spread(0)?.stamps(), panel.stamps());
    /// assert_eq!(found.z(0)?.column(0).last().copied(), found.baskets[0].z_score);
    /// # Ok::<(), coint_core::Error>(())
    /// ```
    pub fn spread(&self, index: usize) -> Result<Panel> {
        self.series(index, |spread| spread.values)
    }

    /// The same as a z-score, by its mean (or trend) and its standard deviation on the rows on which it was picked.
    pub fn z(&self, index: usize) -> Result<Panel> {
        self.series(index, |spread| spread.z)
    }

    /// The listed baskets without their data, to follow on later rows. Each is a VECM with the basket's own weights.
    pub fn saved(&self) -> Result<coint_vecm::SavedModel> {
        if self.baskets.is_empty() {
            return Err(Error::usage("this scan lists no basket to save", "relax its filters, or show some of them"));
        }
        let baskets = (0..self.baskets.len()).map(|i| self.picked(i).map(|own| (own.panel, own.spec, own.weights)));
        let logs = coint_core::Preparation { log: self.sample.log, ..Default::default() };
        Ok(coint_vecm::SavedModel::of_baskets(baskets)?.prepared_by(&logs))
    }

    /// The rows, the weights and the model of the basket at `index`.
    pub fn picked(&self, index: usize) -> Result<Picked> {
        let (basket, panel) = self.listed(index)?;
        let spec = Spec { trend: self.trend, lags: Lags::Levels(self.lags), ..Spec::default() };
        Ok(Picked { panel: panel.slice(0..basket.rows), weights: basket.weights.clone(), spec })
    }
}
