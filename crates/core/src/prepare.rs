//! The one way from a source to the series that an analysis sees.

use crate::calendar::DAY;
use crate::expression::{Definition, Expression, Function};
use crate::ragged::{Repeats, retain};
use crate::select::rejoined;
use crate::{
    Code, Contents, Dataset, Demand, Error, Frequency, Missing, Opt, Panel, Part, Period, Ragged, Reading, Result,
    Source, Stamp, Warning, listed,
};
use serde::{Deserialize, Serialize};

/// Which series to take from a [`Source`], and how to shape them. The steps are: pick the field, resample, join,
/// define, cut the range, select, take logarithms, and align.
///
/// ```
/// use coint_core::{Panel, Preparation};
/// let metals = Panel::from_columns([("gold", [8.0, 9.0, 12.0]), ("silver", [4.0, 3.0, 2.0])])?;
/// let ratio = Preparation {
///     define: vec!["ratio = gold / lag(silver, 1)".into()],
///     columns: vec!["ratio".into()],
///     ..Default::default()
/// };
/// assert_eq!(ratio.panel(&metals)?.column(0), [2.25, 4.0]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preparation {
    /// The column that holds the values of a price file or a long table. `*` takes every column.
    pub field: Option<String>,
    /// New columns, each as `NAME = EXPRESSION`. A later one may use an earlier one.
    pub define: Vec<String>,
    /// The series to keep, in this order; `*` stands for any text. With none, all.
    pub columns: Vec<String>,
    /// The first date, or period such as `2020` or `2020Q3`.
    #[serde(alias = "from_")]
    pub from: Option<String>,
    /// The last date or period.
    pub to: Option<String>,
    /// Take natural logarithms.
    pub log: bool,
    /// Series that `log` leaves as they are.
    pub unlogged: Vec<String>,
    /// Keep the last value of each period.
    pub resample: Option<Frequency>,
    /// What to do about blanks.
    pub missing: Missing,
    /// Whether rows without dates are separate observations, so that groups of them may lie below one another.
    pub is_cross_section: bool,
}

impl Preparation {
    /// Keeps the series `also`, even if `columns` leaves them out.
    pub fn keeping(mut self, also: &[String]) -> Self {
        if !self.columns.is_empty() {
            self.columns.extend_from_slice(also);
        }
        self
    }

    /// Keeps the regressors `exog`, and never takes their logarithms.
    pub fn with_exog(mut self, exog: &[String]) -> Self {
        self.unlogged.extend_from_slice(exog);
        self.keeping(exog)
    }

    /// For an analysis of rows as observations. Unless `columns` says otherwise, it keeps only the named `blocks`,
    /// so that blanks in other columns cost no rows.
    pub fn for_blocks(self, blocks: &[&[String]]) -> Self {
        let columns = if self.columns.is_empty() { blocks.concat() } else { self.columns };
        Self { columns, is_cross_section: true, ..self }
    }

    /// The series on the dates that all of them cover.
    pub fn panel(&self, source: &(impl Source + ?Sized)) -> Result<Panel> {
        self.ragged(source)?.complete(self.gap_rule())
    }

    /// The series with their own ranges, for a scan.
    pub fn uneven(&self, source: &(impl Source + ?Sized)) -> Result<Ragged> {
        self.ragged(source)?.uneven(self.missing)
    }

    /// The series on the union of their dates.
    pub fn ragged(&self, source: &(impl Source + ?Sized)) -> Result<Ragged> {
        Ok(self.run(source)?.0)
    }

    /// The panel, with an account of how it came from its source.
    pub fn dataset(&self, source: &(impl Source + ?Sized)) -> Result<Dataset> {
        let (ragged, readings) = self.run(source)?;
        Ok(Dataset { readings, ..Dataset::new(ragged, self.gap_rule())? })
    }

    /// On a grid of times, a series is blank only while its market is closed, which is no gap in the data.
    fn gap_rule(&self) -> Missing {
        let is_on_grid = self.resample.and_then(Frequency::clock_interval).is_some();
        if is_on_grid && self.missing == Missing::ShortGaps { Missing::Drop } else { self.missing }
    }

    fn run(&self, source: &(impl Source + ?Sized)) -> Result<(Ragged, Vec<Reading>)> {
        if matches!(self.resample, Some(Frequency::Intraday | Frequency::Every(..=0))) {
            let help = format!("name one, as in {}", Opt::Resample.set("5min"));
            return Err(Error::usage("resampling needs an interval of some length", help));
        }
        let definitions = self.definitions()?;
        let demand = self.demand(&definitions);
        let Contents { parts, unread, notes, readings, is_logged } = source.contents(&demand)?;

        let stored = parts.iter().flat_map(|part| &part.names).chain(&unread);
        let available: Vec<String> = stored.chain(definitions.iter().map(|new| &new.name)).cloned().collect();
        let columns = rejoined(&available, &self.columns);
        crate::select(&available, &columns)?;
        if let Some(name) = inputs(&definitions).find(|name| !available.contains(name)) {
            return Err(Error::UnknownColumn { name: name.clone(), available });
        }

        let (mut ragged, start) = self.joined(parts, &demand)?;
        definitions.iter().try_for_each(|definition| ragged.define(definition, start))?;
        if start > 0 {
            ragged.retain(&(0..ragged.stamps.len()).map(|row| row >= start).collect::<Vec<_>>());
        }
        if !columns.is_empty() {
            ragged = ragged.select(&columns)?;
        }
        ragged = without_empty_series(ragged, &columns)?.with_notes(notes);
        ragged.is_logged = is_logged;
        Ok((if self.log { ragged.log(&rejoined(&available, &self.unlogged))? } else { ragged }, readings))
    }

    /// What it asks of a source.
    pub fn demands(&self) -> Result<Demand> {
        Ok(self.demand(&self.definitions()?))
    }

    fn definitions(&self) -> Result<Vec<Definition>> {
        self.define.iter().map(|text| Definition::parse(text)).collect()
    }

    fn demand(&self, definitions: &[Definition]) -> Demand {
        let looks_back = (definitions.iter().flat_map(|definition| definition.expression.parts()))
            .any(|part| matches!(part, Expression::Call(function, _) if *function != Function::Log));
        // Dummies alone name no series, and take their dates from all.
        let is_new = |name: &String| definitions.iter().any(|definition| definition.name == name.trim());
        let is_dummies = self.columns.iter().all(is_new) && inputs(definitions).next().is_none();
        Demand {
            columns: self.columns.iter().filter(|_| !is_dummies).map(|name| name.trim().into()).collect(),
            inputs: inputs(definitions).cloned().collect(),
            field: self.field.clone(),
            resample: self.resample,
            is_cross_section: self.is_cross_section,
            from: self.from.clone().filter(|_| !looks_back),
            to: self.to.clone(),
        }
    }

    /// The wanted series at one frequency, and the first row of the range. Rows before it feed lags and changes.
    fn joined(&self, parts: Vec<Part>, demand: &Demand) -> Result<(Ragged, usize)> {
        let step = self.resample.and_then(Frequency::clock_interval);
        // One clock for all parts, or intervals of several hours would not meet.
        let clock = parts.iter().find_map(|part| part.stamps.first()).copied();
        let (mut sorted, mut first, mut outside) = (vec![], None::<Stamp>, None);
        for Part { source, mut names, stamps, mut columns } in parts {
            let Some(dated) = stamps.first().map(|stamp| stamp.is_dated()) else { continue };
            let wanted: Vec<bool> = names.iter().map(|name| demand.wants(name)).collect();
            retain(&mut names, &wanted);
            retain(&mut columns, &wanted);
            let mut stamps = if self.resample.is_some() { stamps } else { Stamp::dates_unless_intraday(stamps) };
            let covers = demand.range(dated)?;
            let inside: Vec<bool> = stamps.iter().map(|&stamp| covers(stamp)).collect();
            let from = self.from.as_ref().map(|from| Period::parse(from, dated)).transpose()?;
            let has_started = |&&stamp: &&Stamp| covers(stamp) && from.is_none_or(|from| from.has_started(stamp));
            let own_first = stamps.iter().filter(has_started).min().copied();
            if own_first.is_none() {
                let (first, last) = (stamps.iter().min().expect("a row"), stamps.iter().max().expect("a row"));
                let message = format!("{source} has no date between {} and {}", Opt::From, Opt::To);
                outside = Some(Error::input(message, format!("it runs from {first} to {last}")));
            }
            if names.is_empty() {
                continue;
            }
            if inside.contains(&true) {
                retain(&mut stamps, &inside);
                columns.iter_mut().for_each(|column| retain(column, &inside));
            } else {
                stamps.clear();
                columns.iter_mut().for_each(Vec::clear);
                sorted.push(Ragged { names, stamps, columns, is_logged: false, notes: vec![] });
                continue;
            }
            let is_ticks = self.resample.is_some() && has_times_of_day(&stamps);
            let part = Ragged::sorted(names, stamps, columns, if is_ticks { Repeats::Last } else { Repeats::Agree })
                .map_err(|cause| Error::input(format!("{source}: {cause}"), cause.help()))?;
            let label = |stamp: Stamp| match (self.resample, step.and(clock)) {
                (Some(frequency), Some(clock)) => stamp.at(frequency.period_of(clock.at(stamp.micros())).micros()),
                (frequency, _) => frequency.map_or(stamp, |frequency| frequency.period_of(stamp)),
            };
            first = first.into_iter().chain(own_first.map(label)).min();
            sorted.push(if let Some(frequency) = self.resample { part.grouped(frequency, label)? } else { part });
        }
        let no_series = || Error::input("there is no data", "give at least one column of numbers");
        let first = first.ok_or_else(|| outside.unwrap_or_else(no_series))?;
        let mut ragged = Ragged::joined(sorted, self.resample.is_some())?;
        if let Some(step) = step {
            ragged = ragged.on_grid(step)?;
        }
        let start = ragged.stamps.partition_point(|&stamp| stamp < first);
        Ok((ragged, start))
    }
}

/// The columns that definitions read.
fn inputs(definitions: &[Definition]) -> impl Iterator<Item = &String> {
    let parts = definitions.iter().flat_map(|definition| definition.expression.parts());
    parts.filter_map(|part| if let Expression::Column(name) = part { Some(name) } else { None })
}

/// Ticks may share a time, but two closing prices for one day contradict each other.
fn has_times_of_day(stamps: &[Stamp]) -> bool {
    let is_close = |pair: &[Stamp]| (1..DAY / 2).contains(&(pair[1].micros() - pair[0].micros()).abs());
    stamps.windows(2).any(is_close)
}

fn without_empty_series(mut ragged: Ragged, named: &[String]) -> Result<Ragged> {
    let has_values: Vec<bool> =
        ragged.columns.iter().map(|column| column.iter().any(|value| !value.is_nan())).collect();
    let empty: Vec<&String> =
        ragged.names.iter().zip(&has_values).filter(|(_, has)| !**has).map(|(name, _)| name).collect();
    let is_needed = |name: &&&String| named.contains(name) || !has_values.contains(&true);
    if let Some(name) = empty.iter().find(is_needed) {
        let help = format!("leave it out of {}, or widen {} and {}", Opt::Columns, Opt::From, Opt::To);
        return Err(Error::input(format!("`{name}` has no values in this sample"), help));
    }
    if !empty.is_empty() {
        let message = format!("skipped {}, with no numbers in this sample", listed(&empty));
        ragged.notes.push(Warning::new(Code::SkippedColumn, message));
        retain(&mut ragged.names, &has_values);
        retain(&mut ragged.columns, &has_values);
    }
    Ok(ragged)
}
