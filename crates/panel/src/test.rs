use crate::discoveries::q_values;
use crate::draws::{observed, of_data};
use crate::long_panel::of_units;
use crate::members::{Member, Members};
use crate::regressions::in_levels;
use crate::{
    LongPanel, PanelCointegration, PanelRoot, PanelSlopes, cointegration, dependence, lags, slopes, unit_roots,
};
use coint_bootstrap::INTERVAL_DRAWS;
use coint_core::{
    Code, Error, Frequency, Level, Opt, Panel, Preparation, Result, Sample, Source, Stamp, Test, Warning, ensure,
    listed,
};
use coint_monte_carlo::{Run, check_draws, draws_for};
use coint_single_equation::Deterministic;
use coint_var_model::{LagChoice, Lags};
use serde::{Deserialize, Serialize};

/// Every draw fits a VAR to every unit, and its work grows with the square of this.
const MOST_VARIABLES: usize = 20;
/// A thread holds about 400 bytes for each date and variable.
const MOST_DATES: usize = 500_000;
const MOST_LAGS: usize = 60;

/// The settings of the tests and estimates for a panel. The first variable is explained by the others.
///
/// ```
/// use coint_panel::{LongPanel, PanelTest};
/// use coint_var_model::Simulation;
/// let unit = |seed: u64| Ok((seed.to_string(), Simulation { series: 2, rank: 1, rows: 80, seed, ..Default::default() }.run()?));
/// let panel = LongPanel::new((1..=6).map(unit).collect::<coint_core::Result<Vec<_>>>()?)?;
/// let findings = PanelTest::default().run(&panel)?;
/// assert!(findings.cointegration.unwrap().test.p_value < 0.05);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelTest {
    /// The column that names the units \[default: the only one that could\].
    pub by: Option<String>,
    /// The order in levels of every unit's model, or the rule that chooses it.
    pub lags: Lags,
    /// The deterministic terms, which are each unit's own.
    pub trend: Deterministic,
    /// The Bartlett bandwidth in Pedroni's and Westerlund's statistics \[default: 4(T/100)^(2/9)\].
    pub bandwidth: Option<usize>,
    /// The level of the tests and intervals, and the rate of false discoveries among the units.
    pub level: Level,
    /// Exactly so many draws in each bootstrap.
    pub draws: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// What is found in one unit. With a single variable, only its name and dates are known.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct UnitRelation {
    /// The unit.
    pub name: String,
    /// Its first date.
    pub start: Stamp,
    /// Its last date.
    pub end: Stamp,
    /// The number of its dates.
    pub rows: usize,
    /// Its scaled adjustment, whose mean over the units is Westerlund's Ga.
    pub statistic: Option<f64>,
    /// That of no cointegration in this unit, taken alone.
    pub p_value: Option<f64>,
    /// The least rate of false discoveries among the units at which this one counts.
    pub q_value: Option<f64>,
    /// Whether that rate is within the level.
    pub cointegrated: Option<bool>,
    /// The share of a gap that the first variable adds to itself in one period; negative if it closes the gap.
    pub adjustment: Option<f64>,
    /// Its own long-run slopes, from its ARDL.
    pub slopes: Vec<f64>,
}

/// The result of a [`PanelTest`]. With a single variable it has no cointegration and no slopes.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct PanelFindings {
    /// Pesaran's CD on the residuals of the regressions in levels. The null hypothesis is that the units are independent.
    pub dependence: Test,
    /// The mean correlation between two units' residuals.
    pub mean_correlation: f64,
    /// The tests of each variable.
    pub unit_roots: Vec<PanelRoot>,
    /// The tests of no cointegration.
    pub cointegration: Option<PanelCointegration>,
    /// Each unit.
    pub units: Vec<UnitRelation>,
    /// The pooled mean group, in which the units share their long-run slopes and nothing else.
    pub pmg: Option<PanelSlopes>,
    /// The mean of the long-run slopes of each unit's ARDL.
    pub mean_group: Option<PanelSlopes>,
    /// The mean of the slopes of each unit's regression in levels.
    pub r#static: Option<PanelSlopes>,
    /// The same beside the cross-sectional means, which stand in for common factors (Pesaran 2006).
    pub cce: Option<PanelSlopes>,
    /// The likelihood ratio of the pooled mean group. The null hypothesis is that the units share their slopes.
    pub shared_slopes: Option<Test>,
    /// The column that named the units.
    pub by: Option<String>,
    /// The units that were left out. The warnings say why.
    pub skipped: Vec<String>,
    /// The order of each unit's VAR and ARDL.
    pub lag_choice: LagChoice,
    /// The bandwidth of the long-run variances.
    pub bandwidth: usize,
    /// The deterministic terms.
    pub trend: Deterministic,
    /// The level.
    pub level: Level,
    /// The seed of the bootstraps.
    pub seed: u64,
    /// The variables, and the dates on which any unit has a row.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    /// The residuals of each unit's regression in levels, on its dates.
    #[serde(skip)]
    pub gaps: Vec<Panel>,
}

/// The rule of Newey and West (1994) that both Pedroni and Westerlund use.
pub(crate) fn usual_bandwidth(rows: usize) -> usize {
    (4.0 * (rows as f64 / 100.0).powf(2.0 / 9.0)).round() as usize
}

/// Refuses statistics of the `panel` that are no numbers, and names those of the `units` that are none either.
pub(crate) fn check_defined(members: &Members<'_>, panel: &[f64], units: &[f64]) -> Result<()> {
    if panel.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    let named = members.all.iter().zip(units).filter(|(_, value)| !value.is_finite()).map(|(member, _)| member.name);
    let names: Vec<&String> = named.collect();
    let message = match names.is_empty() {
        true => "the pooled estimates are undefined, as when the variables differ vastly in size".into(),
        false => format!("in {}, a regression fits exactly, so the result is undefined", listed(&names)),
    };
    Err(Error::input(message, format!("use other {}, or fewer {}", Opt::Columns, Opt::Lags)))
}

impl PanelTest {
    /// The units of `source`, each prepared by itself.
    pub fn read(&self, data: Preparation, source: &dyn Source) -> Result<LongPanel> {
        self.check()?;
        LongPanel::read(self.by.as_deref(), &data, source)
    }

    fn check(&self) -> Result<()> {
        self.draws.map_or(Ok(()), |draws| check_draws(draws, self.level))?;
        if let Lags::Levels(lags) = self.lags { ensure(Opt::Lags, lags, 1..=MOST_LAGS) } else { Ok(()) }
    }

    /// The draws of a bootstrap that cannot stop early.
    pub(crate) fn fixed_draws(&self) -> usize {
        self.draws.unwrap_or(INTERVAL_DRAWS.max(draws_for(25, self.level)))
    }

    /// The units that can be used, the lags of their models, and those of each variable alone.
    fn specified<'a>(&self, panel: &'a LongPanel) -> Result<(Members<'a>, LagChoice, Vec<usize>)> {
        let variables: Vec<usize> = (0..panel.variables().len()).collect();
        if variables.len() > MOST_VARIABLES {
            let message = format!("the panel has {} variables; the limit is {MOST_VARIABLES}", variables.len());
            return Err(Error::input(message, format!("select fewer with {}", Opt::Columns)));
        }
        let least = if let Lags::Levels(lags) = self.lags { lags } else { 1 };
        let members = Members::new(panel, self.trend, least, &self.run)?;
        if members.calendar.len() > MOST_DATES {
            let message = format!("the panel has {} dates; the limit is {MOST_DATES}", members.calendar.len());
            return Err(Error::input(message, format!("use {}, {} or {}", Opt::Resample, Opt::From, Opt::To)));
        }
        let choose = |variables: &[usize]| lags::choose(self.lags, &members, variables, &self.run);
        let choice = choose(&variables)?;
        let root_lags = variables.iter().map(|&j| Ok(choose(&[j])?.lags)).collect::<Result<Vec<_>>>()?;
        Ok((members.bearing(choice.lags, &root_lags)?, choice, root_lags))
    }

    /// Answers the five questions.
    pub fn run(&self, panel: &LongPanel) -> Result<PanelFindings> {
        self.check()?;
        let (members, lag_choice, root_lags) = self.specified(panel)?;
        let (lags, rows) = (lag_choice.lags, members.median_rows());
        let bandwidth = self.bandwidth.unwrap_or(usual_bandwidth(rows));
        ensure(Opt::Bandwidth, bandwidth, 0..=rows - 1)?;

        let gap = |Member { series, .. }: &Member<'_>| {
            series.take(&[0]).with_values(vec![of_data(&in_levels(&members, &observed(series), &[]).1)])
        };
        let gaps: Vec<Panel> = members.all.iter().map(gap).collect();
        let sums: Vec<f64> = gaps.iter().map(|gap| gap.column(0).iter().sum()).collect();
        check_defined(&members, &sums, &sums)?;
        let (dependence, mean_correlation) = dependence::test(&members, &gaps, lags, self)?;
        let root = |(variable, &lags): (usize, &usize)| unit_roots::test(&members, variable, lags, self);
        let unit_roots = root_lags.iter().enumerate().map(root).collect::<Result<Vec<_>>>()?;

        let (averaged, common): (Vec<usize>, Vec<usize>) =
            (0..unit_roots.len()).partition(|&j| unit_roots[j].cips.is_some());
        let has_relation = unit_roots.len() > 1;
        let (cointegration, by_unit) =
            has_relation.then(|| cointegration::test(&members, lags, bandwidth, self)).transpose()?.unzip();
        let slopes = has_relation.then(|| slopes::estimate(&members, lags, &averaged, self)).transpose()?;
        let units = self.units(&members, &by_unit.unwrap_or_default(), slopes.as_ref().map_or(&[], |own| &own.units));

        let wild_cells = of_units(members.all.iter().map(|member| (member.name.as_str(), member.given.wild_cells())));
        let mut warnings = [panel.notes.clone(), members.skipped.warnings().collect(), wild_cells].concat();
        let common: Vec<&String> = common.iter().map(|&j| &unit_roots[j].name).collect();
        if !common.is_empty() {
            let message =
                format!("CIPS is undefined for {}, where a unit does not differ from the mean of all", listed(&common));
            warnings.push(Warning::new(Code::Degenerate, message));
        }
        if slopes.as_ref().is_some_and(|own| own.cce.is_none()) {
            warnings.push(Warning::new(
                Code::Degenerate,
                "CCE is undefined, since the means of all units explain a unit's own series",
            ));
        }
        let dates = &members.calendar;
        Ok(PanelFindings {
            dependence,
            mean_correlation,
            unit_roots,
            cointegration,
            units,
            pmg: slopes.as_ref().map(|own| own.pmg.clone()),
            mean_group: slopes.as_ref().map(|own| own.mean_group.clone()),
            r#static: slopes.as_ref().map(|own| own.in_levels.clone()),
            shared_slopes: slopes.as_ref().map(|own| own.shared),
            cce: slopes.and_then(|own| own.cce),
            by: panel.by.clone(),
            skipped: members.skipped.names(),
            lag_choice,
            bandwidth,
            trend: self.trend,
            level: self.level,
            seed: self.run.seed,
            sample: Sample {
                columns: panel.variables().to_vec(),
                rows: dates.len(),
                start: dates[0],
                end: dates[dates.len() - 1],
                frequency: Frequency::of(dates),
                log: panel.is_logged,
            },
            warnings,
            gaps: members
                .all
                .iter()
                .zip(gaps)
                .map(|(member, gap)| member.given.take(&[0]).with_values(vec![gap.column(0).to_vec()]))
                .collect(),
        })
    }

    /// Joins each unit's statistic and p-value, and its adjustment and slopes, if there are any.
    fn units(&self, members: &Members<'_>, tests: &[(f64, f64)], fits: &[(f64, Vec<f64>)]) -> Vec<UnitRelation> {
        let rates = q_values(&tests.iter().map(|(_, p_value)| *p_value).collect::<Vec<_>>());
        let unit = |(unit, Member { name, given, .. }): (usize, &Member<'_>)| {
            let ((statistic, p_value), (adjustment, slopes)) =
                (tests.get(unit).copied().unzip(), fits.get(unit).cloned().unzip());
            UnitRelation {
                name: (*name).clone(),
                start: given.stamps()[0],
                end: given.stamps()[given.rows() - 1],
                rows: given.rows(),
                statistic,
                p_value,
                q_value: rates.get(unit).copied(),
                cointegrated: rates.get(unit).map(|&rate| rate <= self.level.get()),
                adjustment,
                slopes: slopes.unwrap_or_default(),
            }
        };
        members.all.iter().enumerate().map(unit).collect()
    }
}
