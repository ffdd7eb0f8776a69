//! The rank with one break at an unknown date.
//!
//! The date is a parameter like any other. So rank r is tested by the likelihood ratio of two models that each have
//! their own best date, and every draw repeats both searches. The draws come from the model of rank r with its break,
//! so a jump in unrelated walks is no evidence of a relation.

mod deviances;

use crate::{Bootstrap, BootstrapOptions, RankStep, Resampling};
use coint_bootstrap::{Engine, Specified, Volatility, Wild};
use coint_core::{Error, Opt, Panel, Result, Stamp, Test, ensure};
use coint_johansen::Statistic;
use coint_monte_carlo::{Run, Scales, Stream};
use coint_regress::{Shift, StatisticPath, candidate_rows, least};
use coint_var_model::{Design, Lags, Process, Regression, Spec, Trend};
use deviances::deviances;
use serde::Serialize;
use std::ops::Range;

/// The dates times the cube of the columns, at which one search takes about half a second.
const MOST_WORK: f64 = 5e9;

/// The search for the date of a break in a rank test.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RankBreakSearch {
    /// What changes at the break.
    pub shift: Shift,
    /// At the rank that was found, the likelihood ratio of a break at each date against none. Its peak is the date.
    pub likelihood_ratio: StatisticPath,
    /// The trace statistic of rank 0, with the break at each date.
    pub trace: StatisticPath,
}

/// The model of `spec`. If its break is `unknown`, it gets the date that is most likely under `rank`, which is the one
/// that the verdict gives with that rank.
///
/// ```
/// use coint_var_model::{Spec, Trend};
/// let pair = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let shifted = pair.column(0).iter().enumerate().map(|(row, y)| y + 20.0 * f64::from(row >= 300)).collect();
/// let pair = pair.with_values(vec![shifted, pair.column(1).to_vec()]);
/// let spec = Spec { trend: Trend::RestrictedConstant, breaks: vec!["unknown".into()], ..Spec::default() };
/// let specified = coint_rank::specified_at_rank(&pair, &spec, 1)?;
/// assert_eq!(specified.design.model().breaks, [pair.stamps()[300]]);
/// # Ok::<(), coint_core::Error>(())
/// ```
pub fn specified_at_rank(panel: &Panel, spec: &Spec, rank: usize) -> Result<Specified> {
    if !Shift::is_sought(&spec.breaks, None)? {
        return Specified::new(panel, spec, None);
    }
    let search = Search::new(panel, spec, true)?;
    ensure(Opt::Rank, rank, 0..=search.deviances.len() - 1)?;
    search.specified(rank)
}

/// What shifts in a model with this trend. It refuses a case without a null law, and another `shift`.
pub(crate) fn shift_of(trend: Trend, shift: Option<Shift>) -> Result<Shift> {
    let cases = [(Trend::RestrictedConstant, Shift::Level), (Trend::RestrictedTrend, Shift::Both)];
    let Some(shift) = shift else {
        return trend.check_breaks(1).map(|()| cases[usize::from(trend == Trend::RestrictedTrend)].1);
    };
    match cases.into_iter().find(|case| case.1 == shift) {
        Some((case, _)) if case == trend => Ok(shift),
        Some((case, _)) => Err(Error::usage(
            format!("{} does not go with {}", Opt::Shift.set(shift), Opt::Trend.set(trend)),
            format!("use {}", Opt::Trend.set(case)),
        )),
        None => Err(Error::usage(
            format!("the rank test has no model for {}", Opt::Shift.set(shift)),
            format!(
                "use {} or both; `coint stability` tests for a change in the relations",
                Opt::Shift.set(Shift::Level)
            ),
        )),
    }
}

/// `spec` with a new regime from `date`.
pub(crate) fn broken_at(spec: &Spec, date: Stamp) -> Spec {
    let typed = if let Stamp::Row(row) = date { row.to_string() } else { date.to_string() };
    Spec { breaks: vec![typed], ..spec.clone() }
}

/// The likelihood of every rank at every date.
pub(crate) struct Search {
    spec: Spec,
    /// The model without a break, with the lags of one that has it.
    unbroken: Specified,
    is_weighted: bool,
    regression: Regression,
    rows: Range<usize>,
    /// By rank and row.
    deviances: Vec<Vec<f64>>,
}

impl Search {
    /// A break that is left out passes for slow dynamics. So the lags are chosen again beside the date of a first search.
    pub fn new(panel: &Panel, spec: &Spec, is_weighted: bool) -> Result<Self> {
        shift_of(spec.trend, None)?;
        let spec = Spec { breaks: vec![], ..spec.clone() };
        Self::candidates(&Design::new(panel, &spec)?)?;
        let first = Self::with_lags(Specified::new(panel, &spec, None)?, &spec, is_weighted)?;
        if matches!(spec.lags, Lags::Levels(_)) {
            return Ok(first);
        }
        let lag_choice =
            Specified::new(panel, &broken_at(&spec, first.date(first.deviances.len() - 1)), None)?.lag_choice;
        let mut unbroken = first.unbroken;
        (unbroken.design, unbroken.lag_choice) = (unbroken.design.with_lags(lag_choice.lags)?, lag_choice);
        Self::with_lags(unbroken, &spec, is_weighted)
    }

    /// The rows on which a regime may start, if a search of them is affordable.
    fn candidates(design: &Design) -> Result<Range<usize>> {
        let (blocks, lags, rows) = (design.blocks(), design.lags(), design.series().rows());
        if let Some(missing) =
            (blocks.total() + lags + 3).checked_sub(design.observations()).filter(|&missing| missing > 0)
        {
            return Err(Error::TooFewRows { rows, needed: rows + missing, purpose: "a search for a break".into() });
        }
        let candidates = candidate_rows(rows, lags + 3, lags + 3)?;
        if candidates.len() as f64 * ((blocks.left + blocks.right + lags + 2) as f64).powi(3) > MOST_WORK {
            let message = format!("a search for a break among {} series of {rows} rows would take hours", blocks.left);
            let help = format!(
                "give {} a date, or use fewer series ({}) or rows ({})",
                Opt::Break,
                Opt::Columns,
                Opt::Resample
            );
            return Err(Error::input(message, help));
        }
        Ok(candidates)
    }

    fn with_lags(unbroken: Specified, spec: &Spec, is_weighted: bool) -> Result<Self> {
        let (rows, regression) =
            (Self::candidates(&unbroken.design)?, unbroken.regress(is_weighted)?.well_conditioned()?);
        let deviances = deviances(&regression, rows.clone(), &(0..=regression.blocks().left).collect::<Vec<_>>());
        if deviances.iter().any(|own| least(own.iter().copied()).is_none()) {
            let help = format!("use a longer sample, or fewer lags ({})", Opt::Lags);
            return Err(Error::input("no date leaves a model that can be fitted in both regimes", help));
        }
        let spec = Spec { lags: Lags::Levels(unbroken.design.lags()), ..spec.clone() };
        Ok(Self { spec, unbroken, is_weighted, regression, rows, deviances })
    }

    /// The most likely date under `rank`.
    pub fn date(&self, rank: usize) -> Stamp {
        let position = least(self.deviances[rank].iter().copied()).map_or(0, |(position, _)| position);
        self.unbroken.design.series().stamps()[self.rows.start + position]
    }

    /// The model with its break at that date.
    pub fn specified(&self, rank: usize) -> Result<Specified> {
        let mut specified = self.unbroken.clone();
        specified.design = Design::new(specified.design.panel(), &broken_at(&self.spec, self.date(rank)))?;
        Ok(specified)
    }

    /// What a result shows of it.
    pub fn paths(&self, rank: usize, shift: Shift) -> RankBreakSearch {
        let (design, full) = (self.regression.design(), &self.deviances[self.deviances.len() - 1]);
        let path = |value: &dyn Fn(usize) -> f64| {
            StatisticPath::new(design.series().stamps(), self.rows.clone().zip((0..).map(value)))
        };
        let unbroken = -(design.observations() as f64) * self.regression.gain(rank);
        let likelihood_ratio = path(&|i| unbroken - self.deviances[rank][i]);
        RankBreakSearch { shift, likelihood_ratio, trace: path(&|i| self.deviances[0][i] - full[i]) }
    }

    /// Tests rank 0, 1, … up to the first that is not rejected.
    pub fn verdict(&self, options: BootstrapOptions, run: &Run) -> Result<Bootstrap> {
        let (mut tests, mut explosive_root) = (Vec::<RankStep>::new(), None);
        while tests.len() + 1 < self.deviances.len() && tests.last().is_none_or(|last| last.rejects(options.level)) {
            let (step, root) = self.test(tests.len(), options, run)?;
            tests.push(step);
            explosive_root = root;
        }
        Ok(Bootstrap {
            rank: tests.iter().filter(|test| test.rejects(options.level)).count(),
            tests,
            passed_over: vec![],
            detection_limit: None,
            resampling: options.resampling,
            statistic: options.statistic,
            volatility: Volatility::of(self.unbroken.weights()?),
            common_autocorrelation: 0.0,
            explosive_root,
        })
    }

    /// The test of one rank, and the explosive root of its model if it had one.
    fn test(&self, rank: usize, options: BootstrapOptions, run: &Run) -> Result<(RankStep, Option<f64>)> {
        let BootstrapOptions { resampling, statistic, draws, level, .. } = options;
        let (design, count) = (self.regression.design(), self.deviances.len() - 1);
        let statistics = statistic.map_or([Statistic::MaxEigen, Statistic::Trace], |one| [one; 2]);
        let [near, far] = statistics.map(|own| own.terms(rank, count).end);
        let mut ranks = vec![rank, near, far];
        ranks.dedup();
        let lowest = |deviances: &Vec<f64>| least(deviances.iter().copied()).map_or(f64::NAN, |(_, lowest)| lowest);
        let observed = |statistic: Statistic| {
            lowest(&self.deviances[rank]) - lowest(&self.deviances[statistic.terms(rank, count).end])
        };
        let ratios = |draw: &Panel| {
            let found = deviances(&design.with_series(draw.clone()).regress().ok()?, self.rows.clone(), &ranks);
            Some([1, ranks.len() - 1].map(|i| lowest(&found[0]) - lowest(&found[i]))).filter(|both| both[0].is_finite())
        };

        let null = self.specified(rank)?.regress(self.is_weighted)?.well_conditioned()?;
        let wild = Wild::new(&null, null.of_rank(rank)?);
        let (process, explosive_root) = wild.null_process();
        let process =
            if resampling == Resampling::Iid { Process { shocks: wild.resampled(), ..process } } else { process };
        let engine = Engine::new(&null, process);
        let pilot = if near == far { 0 } else { Scales::<2>::DRAWS };
        let scales = Scales::of(&engine.of_series(ratios).collect(pilot, Stream::RankPilot(rank), run)?);
        let (stronger, score) = scales.strongest(statistics.map(observed));
        let scores = engine.of_series(|draw| Some([scales.strongest(ratios(draw)?).1]));
        let [test] = scores.tests([score], draws, level, Stream::RankTest(rank), run)?;
        let step = RankStep {
            test: Test { statistic: observed(statistics[stronger]), ..test },
            decided_by: statistics[stronger],
            max_eigen: observed(Statistic::MaxEigen),
            trace: observed(Statistic::Trace),
        };
        Ok((step, explosive_root))
    }
}
