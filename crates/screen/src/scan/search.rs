//! One scan of some rows: from the series to a ranked list with its evidence.

use super::baskets::Pools;
use super::candidates::BasketClass;
use super::evidence::{count_from, joint_ladder, q_values};
use super::hedges::volatility_weights;
use super::layout::Layout;
use super::passes::{ALLOWED_LOSSES, Passes, Scored};
use super::relation::Relation;
use super::universe::Universe;
use super::{Scan, ScanMethod};
use coint_bootstrap::Specified;
use coint_core::{Error, Opt, PValueSource, Ragged, Result, Test, Warning, ensure};
use coint_johansen::{JohansenLaw, Statistic};
use coint_monte_carlo::{Law, Run, draws_for};
use coint_var_model::{Lags, Spec};
use std::ops::Range;

/// Baskets times passes over them: a few hours on a laptop.
const MOST_TESTS: f64 = 1e11;
/// The Gram matrix of so many columns takes 3.2 GB.
const MOST_COLUMNS: usize = 20_000;
/// The lag rule is applied to so many baskets.
const LAG_SAMPLE: usize = 24;
/// In a range of sizes, so many of each class are searched for distinct relations.
const MOST_SIFTED: usize = 20_000;

/// A basket of the list.
pub(crate) struct Ranked {
    pub members: Vec<usize>,
    pub is_hedged: bool,
    pub p_value: f64,
    pub q_value: f64,
}

/// What a scan of some rows found.
pub(crate) struct Search {
    pub rows: Range<usize>,
    /// The position in the data of each series of the universe.
    pub series: Vec<usize>,
    pub universe: Universe,
    pub pools: Pools,
    pub layout: Layout,
    pub classes: Vec<BasketClass>,
    pub ranked: Vec<Ranked>,
    pub discoveries: u64,
    pub best_against_placebo: Option<Test>,
    /// Thresholds on the scale of the first class, with the real count and the count by chance above each.
    pub exceedances: Vec<(f64, f64, f64)>,
    pub warnings: Vec<Warning>,
}

impl Scan {
    /// Scans some `series` of the data. It reads nothing but these `rows`.
    pub(super) fn search(&self, data: &Ragged, series: &[usize], rows: Range<usize>) -> Result<Search> {
        let (series, mut warnings) = Universe::testable(data, series, rows.clone());
        let mut universe = Universe::of(data, &series, rows.clone());
        let pools = self.pools(&universe, &mut warnings)?;
        let panels = self.panels(&pools)?;
        let layout = Layout { trend: self.trend, lags: self.lag_order(&universe, &pools)? };
        check_size(&pools, layout)?;
        universe.weights = (self.method == ScanMethod::Placebo).then(|| volatility_weights(&universe));
        let candidates = self.candidates(&universe, &pools)?;
        let sizes: Vec<usize> = (self.size..=self.largest_size()).collect();
        let laws = JohansenLaw::many(&self.trend.into(), &[Statistic::Trace], &sizes, &self.run)?;
        let passes = Passes { scan: self, layout, candidates: &candidates, laws: &laws };

        let is_range = candidates.sizes.len() > 1;
        let (real, mut best) =
            passes.real(&universe, self.top.max(if is_range { MOST_SIFTED } else { 0 }), &mut warnings)?;
        let chance = (panels > 0).then(|| passes.placebos(&universe, &real, panels)).transpose()?;
        let scales = chance.as_ref().map_or_else(|| passes.textbook_scales(), |chance| chance.scales.clone());
        let ladders: Vec<_> = chance.iter().flat_map(|own| &own.counts).map(|own| (own.ladder(), own.total)).collect();
        // The share of a class's baskets that chance puts above a statistic, with an `extra` one among them.
        let share = |class: usize, statistic: f64, extra: u64| match ladders.get(class) {
            Some((ladder, total)) => (count_from(ladder, statistic) + extra) as f64 / (total + extra).max(1) as f64,
            None => passes.law(candidates.classes[class].size).survival(statistic),
        };
        let expected = |score: f64| {
            (0..real.len())
                .map(|class| real[class].total as f64 * share(class, scales[class].statistic(score), 0))
                .sum()
        };
        let score = |basket: &Scored| scales[basket.class].score(basket.statistic);

        best.sort_by(|a, b| score(b).total_cmp(&score(a)));
        best.truncate(if is_range { usize::MAX } else { self.top });
        best.iter_mut().for_each(|basket| basket.members = pools.arranged(&basket.members));
        if is_range {
            best = self.distinct(best, &universe, &pools, layout, |basket| expected(score(basket)))?;
        }
        let (ladder, scores) = (joint_ladder(&scales, &real), best.iter().map(score).collect::<Vec<_>>());
        let (rates, discoveries) = q_values(&scores, if is_range { &[] } else { &ladder }, expected, self.level.get());
        let best_against_placebo = chance.as_ref().map(|chance| Test {
            source: PValueSource::Placebo,
            draws: Some(chance.panels),
            ..Test::new(
                best.first().map_or(0.0, |own| own.statistic),
                (chance.losses + 1) as f64 / (chance.panels + 1) as f64,
            )
        });
        // No basket is surer than the test that there is any discovery at all.
        let floor = best_against_placebo.map_or(0.0, |test| test.p_value);
        let ranked = |(Scored { members, statistic, class }, rate): (Scored, f64)| Ranked {
            members,
            is_hedged: candidates.classes[class].is_hedged,
            p_value: share(class, statistic, 1),
            q_value: rate.max(floor),
        };
        let mut plotted = 0;
        let rungs = ladder.iter().filter(|rung| (rung.1 > plotted + plotted / 50).then(|| plotted = rung.1).is_some());
        let tested = |(class, own): (&BasketClass, u64)| BasketClass { tested: own, ..class.clone() };
        Ok(Search {
            ranked: best.into_iter().zip(rates).take(self.top).map(ranked).collect(),
            exceedances: rungs
                .map(|&(score, count)| (scales[0].statistic(score), count as f64, expected(score)))
                .collect(),
            classes: candidates.classes.iter().zip(real.iter().map(|own| own.total)).map(tested).collect(),
            discoveries: if floor <= self.level.get() { discoveries } else { 0 },
            rows,
            series,
            universe,
            pools,
            layout,
            best_against_placebo,
            warnings,
        })
    }

    /// The distinct relations among the `best` baskets: each without its idle members, and none that holds a better one.
    ///
    /// A relation keeps the evidence of the basket in which it was found. The placebo baskets are not thinned out, so
    /// the q-values err on the safe side.
    fn distinct(
        &self,
        best: Vec<Scored>,
        universe: &Universe,
        pools: &Pools,
        layout: Layout,
        by_chance: impl Fn(&Scored) -> f64,
    ) -> Result<Vec<Scored>> {
        let (mut kept, count, is_filtered) = (Vec::<Scored>::new(), best.len(), !self.filters().is_empty());
        for (i, basket) in best.into_iter().enumerate() {
            if kept.len() >= self.top && by_chance(&basket) > kept.len() as f64 {
                break;
            }
            self.run.report("dropping idle members", i as f64 / count as f64)?;
            if kept.iter().any(|better| better.members.iter().all(|j| basket.members.contains(j))) {
                continue;
            }
            let relation = Relation::fit(layout, universe, &basket.members)?;
            let parts = relation.sparser(pools.fixed.len(), self.size, universe.names.len()).into_iter().rev();
            let mut parts = parts.map(|part| part.iter().map(|&i| basket.members[i]).collect::<Vec<_>>());
            let smallest = parts.find(|members| !is_filtered || self.admits(layout, universe, members));
            // What is left may be a part of a better basket, and then that one holds the same relation.
            let is_known =
                |part: &Vec<usize>| kept.iter().any(|better| part.iter().all(|j| better.members.contains(j)));
            if !smallest.as_ref().is_some_and(is_known) {
                kept.push(Scored { members: smallest.unwrap_or(basket.members), ..basket });
            }
        }
        Ok(kept)
    }

    /// The most placebo panels that the scan will take.
    fn panels(&self, pools: &Pools) -> Result<usize> {
        let needed = |losses: usize| draws_for(losses, self.level);
        let panels = if self.method == ScanMethod::Placebo { self.draws.unwrap_or(needed(ALLOWED_LOSSES)) } else { 0 };
        if self.method == ScanMethod::Placebo {
            ensure(Opt::Draws, panels, needed(1)..=100_000)?;
        }
        let baskets = if self.lists(self.size, pools) { pools.count(self.size) } else { 0 };
        if baskets as f64 * (panels + 1) as f64 > MOST_TESTS {
            let message = format!(
                "{baskets} baskets on the data and {panels} placebo panels would not finish; the limit is {MOST_TESTS:e} tests"
            );
            let (grown, with, groups) = (Opt::Size.set(format!("2..{}", self.size.max(3))), Opt::With, Opt::Groups);
            let help =
                format!("grow the baskets with {grown}, or narrow the scan with {with}, {groups} or {}", Opt::Columns);
            return Err(Error::usage(message, help));
        }
        Ok(panels)
    }

    fn lag_order(&self, universe: &Universe, pools: &Pools) -> Result<usize> {
        if let Lags::Levels(lags) = self.lags {
            return Ok(lags);
        }
        // The model does not depend on the user's seed.
        let mut rng = Run::default().rng("lag sample", 0);
        let mut sample: Vec<Vec<usize>> = (0..LAG_SAMPLE).map(|_| pools.random(self.size, &mut rng)).collect();
        sample.sort_unstable();
        sample.dedup();
        let spec = Spec { trend: self.trend, lags: self.lags, ..Spec::default() };
        let order = |i: usize| Some(Specified::new(&universe.panel(&sample[i]).ok()?, &spec, None).ok()?.design.lags());
        let mut orders: Vec<usize> =
            self.run.map("choosing lags", sample.len(), |i| Ok(order(i)))?.into_iter().flatten().collect();
        orders.sort_unstable();
        Ok(orders.get(orders.len() * 3 / 4).copied().unwrap_or(1))
    }
}

fn check_size(pools: &Pools, layout: Layout) -> Result<()> {
    let series = pools.fixed.len() + pools.pools.iter().map(Vec::len).max().unwrap_or(0);
    let columns = series * layout.width();
    if columns <= MOST_COLUMNS {
        return Ok(());
    }
    Err(Error::input(
        format!("a scan of {series} series would have {columns} columns; the limit is {MOST_COLUMNS}"),
        format!("use {}, fewer series ({}) or fewer lags ({})", Opt::Groups, Opt::Columns, Opt::Lags),
    ))
}
