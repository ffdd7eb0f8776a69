use crate::calendar::typical_gap;
use crate::{Code, Error, Frequency, Opt, Panel, Result, Sample, Stamp, Warning, counted, matches_any};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashSet;
use std::sync::Arc;

/// Squares and sums of squares of larger values would overflow, and those below its inverse would vanish.
pub(crate) const LARGEST_VALUE: f64 = 1e100;
/// Below this many values a second thread costs more than it saves.
const PARALLEL_CELLS: usize = 100_000;

/// Named series on sorted, distinct dates, with NaN where a series has no value.
#[derive(Debug, Clone)]
pub struct Ragged {
    pub(crate) names: Vec<String>,
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) columns: Vec<Vec<f64>>,
    pub(crate) is_logged: bool,
    pub(crate) notes: Vec<Warning>,
}

/// The first such value. A pass without an early exit vectorises, and nearly always finds none.
pub(crate) fn find(column: &[f64], is_sought: impl Fn(f64) -> bool) -> Option<usize> {
    let is_there = column.iter().fold(false, |found, &value| found | is_sought(value));
    is_there.then(|| column.iter().position(|&value| is_sought(value)))?
}

/// Keeps the items for which `keep` is true.
pub(crate) fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    if keep.contains(&false) {
        let mut keep = keep.iter();
        items.retain(|_| keep.next() == Some(&true));
    }
}

pub(crate) fn check_values(name: &str, stamps: &[Stamp], column: &[f64]) -> Result<()> {
    if let Some(row) = find(column, |value| value.abs() > LARGEST_VALUE) {
        let message = format!("`{name}` is {:e} on {}, which is not a usable number", column[row], stamps[row]);
        return Err(Error::input(message, "correct the value, or leave it blank"));
    }
    let is_tiny = !column.iter().any(|value| value.abs() >= LARGEST_VALUE.recip());
    if is_tiny && column.iter().any(|value| value.abs() > 0.0) {
        let message = format!("`{name}` is below {:e} on every date", LARGEST_VALUE.recip());
        return Err(Error::input(message, "give it in smaller units"));
    }
    Ok(())
}

/// What several values at one stamp mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    /// They must be equal.
    Agree,
    /// They are ticks, and the last one stands.
    Last,
}

/// The dates on which one series has values.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Coverage {
    /// The series.
    pub column: String,
    /// Its first date.
    pub start: Option<Stamp>,
    /// Its last date.
    pub end: Option<Stamp>,
    /// The number of values.
    pub values: usize,
    /// The number of blanks between the first and the last.
    pub blanks: usize,
}

impl Ragged {
    /// Sorts the rows by date. A date that repeats with the same values counts once; with different
    /// values it is an error, as are infinite values and repeated names.
    pub fn new(names: Vec<String>, stamps: Vec<Stamp>, columns: Vec<Vec<f64>>) -> Result<Self> {
        Self::sorted(names, stamps, columns, Repeats::Agree)
    }

    pub(crate) fn sorted(
        names: Vec<String>,
        stamps: Vec<Stamp>,
        columns: Vec<Vec<f64>>,
        repeats: Repeats,
    ) -> Result<Self> {
        if names.is_empty() || stamps.is_empty() {
            return Err(Error::input("there is no data", "give at least one series with one value"));
        }
        if names.len() != columns.len() || columns.iter().any(|column| column.len() != stamps.len()) {
            let message = format!("{} names and {} dates do not fit the values", names.len(), stamps.len());
            return Err(Error::input(message, "give each series one name, and one value for each date"));
        }
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(Error::input(format!("two series are called `{name}`"), "rename or remove one of them"));
        }
        names.iter().zip(&columns).try_for_each(|(name, column)| check_values(name, &stamps, column))?;
        let mut ragged = Self { names, stamps, columns, is_logged: false, notes: vec![] };
        if !ragged.stamps.is_sorted_by(|a, b| a < b) {
            ragged.sort(repeats)?;
        }
        Ok(ragged)
    }

    fn sort(&mut self, repeats: Repeats) -> Result<()> {
        let mut order: Vec<usize> = (0..self.stamps.len()).collect();
        // A file that starts with its latest tick does so within one stamp too.
        if self.stamps.is_sorted_by(|a, b| a >= b) {
            order.reverse();
        }
        order.sort_by_key(|&row| self.stamps[row]);
        let dates: Vec<&[usize]> = order.chunk_by(|&a, &b| self.stamps[a] == self.stamps[b]).collect();
        for (name, column) in self.names.iter().zip(&mut self.columns) {
            let agreed = |rows: &&[usize]| {
                let mut values = rows.iter().map(|&row| column[row]).filter(|value| !value.is_nan());
                if repeats == Repeats::Last {
                    return Ok(values.next_back().unwrap_or(f64::NAN));
                }
                let first = values.next().unwrap_or(f64::NAN);
                values.find(|&other| other != first).map_or(Ok(first), |other| {
                    let message = format!("`{name}` has two values on {}: {first} and {other}", self.stamps[rows[0]]);
                    let keys = format!("if a column tells such rows apart, name it with {}", Opt::Key);
                    Err(Error::input(
                        message,
                        match self.stamps[rows[0]].has_time() {
                            true => format!(
                                "if these are ticks, use {} or another interval; {keys}",
                                Opt::Resample.set("1s")
                            ),
                            false => format!(
                                "{keys}; if other columns hold the date, with {}; or else keep one row",
                                Opt::Date
                            ),
                        },
                    ))
                })
            };
            *column = dates.iter().map(agreed).collect::<Result<_>>()?;
        }
        if let Some(rows) = dates.iter().find(|rows| rows.len() > 1 && repeats == Repeats::Agree) {
            let repeats = counted(order.len() - dates.len(), "repeated date");
            let message = format!("{repeats} with the same values counted once, first on {}", self.stamps[rows[0]]);
            self.notes.push(Warning::new(Code::DroppedDates, message));
        }
        self.stamps = dates.iter().map(|rows| self.stamps[rows[0]]).collect();
        Ok(())
    }

    /// The names of the series.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The label of each row.
    pub fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    /// The values of one series, with NaN for blanks.
    pub fn column(&self, series: usize) -> &[f64] {
        &self.columns[series]
    }

    /// What was dropped, filled or skipped on the way here.
    pub fn notes(&self) -> &[Warning] {
        &self.notes
    }

    /// A description for results.
    pub fn sample(&self) -> Sample {
        Sample::new(&self.names, &self.stamps, self.is_logged)
    }

    /// Puts `notes` before those already held.
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = Warning>) -> Self {
        self.notes.splice(..0, notes);
        self
    }

    /// Replaces each name by `rename(name)`.
    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        self.names.iter_mut().for_each(|name| *name = rename(name));
        self
    }

    /// The rows from the first to the last value of one series; empty if it has none.
    pub fn span(&self, series: usize) -> std::ops::Range<usize> {
        let (column, present) = (&self.columns[series], |value: &f64| !value.is_nan());
        column.iter().position(present).unwrap_or(0)..column.iter().rposition(present).map_or(0, |last| last + 1)
    }

    /// Where each series has values.
    pub fn coverage(&self) -> Vec<Coverage> {
        let of = |(series, name): (usize, &String)| {
            let stamps = &self.stamps[self.span(series)];
            let values = self.columns[series].iter().filter(|value| !value.is_nan()).count();
            let (start, end) = (stamps.first().copied(), stamps.last().copied());
            Coverage { column: name.clone(), start, end, values, blanks: stamps.len() - values }
        };
        self.names.iter().enumerate().map(of).collect()
    }

    /// The series whose names match, in the order of the patterns. `*` stands for any text.
    pub fn select<Pattern: AsRef<str>>(mut self, patterns: &[Pattern]) -> Result<Self> {
        let positions = crate::select(&self.names, patterns)?;
        self.names = positions.iter().map(|&j| std::mem::take(&mut self.names[j])).collect();
        self.columns = positions.iter().map(|&j| std::mem::take(&mut self.columns[j])).collect();
        Ok(self)
    }

    /// The series at these positions.
    pub fn take(&self, positions: &[usize]) -> Self {
        let (names, columns) = positions.iter().map(|&j| (self.names[j].clone(), self.columns[j].clone())).unzip();
        Self { names, columns, stamps: self.stamps.clone(), is_logged: self.is_logged, notes: self.notes.clone() }
    }

    /// The natural logarithm of every series but those that match `unlogged`.
    pub fn log<Pattern: AsRef<str>>(mut self, unlogged: &[Pattern]) -> Result<Self> {
        let mut positive = vec![];
        for (name, column) in self.names.iter().zip(&mut self.columns).filter(|(name, _)| !matches_any(unlogged, name))
        {
            if let Some(row) = find(column, |value| value <= 0.0) {
                let message = format!("`{name}` is {} on {}, which has no logarithm", column[row], self.stamps[row]);
                let (log, columns, from, to, define) = (Opt::Log, Opt::Columns, Opt::From, Opt::To, Opt::Define);
                let help = format!(
                    "leave out {log}, or that series ({columns}) or date ({from}, {to}); {define} can log single series"
                );
                return Err(Error::input(message, help));
            }
            positive.push(column);
        }
        let take_logs = |column: &mut Vec<f64>| column.iter_mut().for_each(|value| *value = value.ln());
        if self.names.len() * self.stamps.len() < PARALLEL_CELLS {
            positive.into_iter().for_each(take_logs);
        } else {
            positive.into_par_iter().for_each(take_logs);
        }
        self.is_logged = true;
        Ok(self)
    }

    /// The last value of each series in each period.
    pub fn resample(self, frequency: Frequency) -> Result<Self> {
        crate::Preparation { resample: Some(frequency), ..Default::default() }.ragged(&self)
    }

    /// The last value of each series among the rows that share a `label`.
    pub(crate) fn grouped(mut self, frequency: Frequency, label: impl Fn(Stamp) -> Stamp) -> Result<Self> {
        if !self.stamps[0].is_dated() {
            return Err(Error::usage("data without dates cannot be resampled", format!("leave out {}", Opt::Resample)));
        }
        let own = match Frequency::of(&self.stamps) {
            Some(Frequency::Intraday) => self.bar_length().map(Frequency::Every),
            own => own,
        };
        if let Some(own) = own.filter(|own| own.length() > frequency.length()) {
            let message = format!("the frequency of `{}` is {own}, and cannot be made {frequency}", self.names[0]);
            return Err(Error::input(message, format!("use {}", Opt::Resample.set(own))));
        }
        self.stamps.iter_mut().for_each(|stamp| *stamp = label(*stamp));
        let lengths: Vec<usize> = self.stamps.chunk_by(|a, b| a == b).map(<[Stamp]>::len).collect();
        for column in &mut self.columns {
            let mut values = column.iter();
            let last =
                |&length: &usize| values.by_ref().take(length).fold(f64::NAN, |a, &b| if b.is_nan() { a } else { b });
            *column = lengths.iter().map(last).collect();
        }
        self.stamps.dedup();
        Ok(self)
    }

    /// The gap between evenly spaced bars, which ticks do not have.
    pub(crate) fn bar_length(&self) -> Option<i64> {
        let gap = typical_gap(&self.stamps)?;
        let even = self.stamps.windows(2).filter(|pair| pair[1].micros() - pair[0].micros() == gap).count();
        (3 * even >= 2 * self.stamps.len()).then_some(gap)
    }

    /// Keeps the rows for which `keep` is true.
    pub(crate) fn retain(&mut self, keep: &[bool]) {
        if keep.contains(&false) {
            retain(&mut self.stamps, keep);
            self.columns.iter_mut().for_each(|column| retain(column, keep));
        }
    }

    pub(crate) fn into_panel(self) -> Panel {
        let Self { names, mut stamps, columns, is_logged, notes } = self;
        Stamp::mark_periods(&mut stamps);
        Panel {
            names,
            stamps: Arc::new(stamps),
            columns: columns.into_iter().map(Arc::new).collect(),
            is_logged,
            notes,
            scenario: Arc::default(),
        }
    }
}
