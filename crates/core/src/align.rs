//! Joining series on their dates, and closing the gaps that remain.

use crate::calendar::{DAY, typical_gap};
use crate::{Code, Error, Frequency, Opt, Panel, Ragged, Result, Scenario, Warning, counted};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Holidays make gaps of up to a week in one market. A longer one changes what a lag means.
const LONGEST_GAP: usize = 5;
/// A joined table of more cells (8 GB) is refused before it is built.
const MOST_CELLS: usize = 1_000_000_000;

/// Refuses a table of so many series and rows if it would not fit a computer.
pub fn check_cells(series: usize, rows: usize) -> Result<()> {
    if series.saturating_mul(rows) <= MOST_CELLS {
        return Ok(());
    }
    let message = format!("{} of {rows} rows exceed the limit of {MOST_CELLS} values", counted(series, "column"));
    Err(Error::input(message, format!("select fewer with {}, or use a longer {}", Opt::Columns, Opt::Resample)))
}

/// What to do about dates on which some series have no value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Missing {
    /// Drop gaps of up to five rows, and refuse longer ones.
    #[default]
    ShortGaps,
    /// Drop every such date.
    Drop,
    /// Carry the last value forward.
    Fill,
}

impl Ragged {
    /// Joins sets of series on the union of their dates. They must be of one frequency.
    pub fn join(parts: Vec<Self>) -> Result<Self> {
        if parts.is_empty() {
            return Err(Error::input("there is no data", "give at least one file"));
        }
        Self::joined(parts, false)
    }

    /// Parts that were resampled have one frequency, however sparse some of them are.
    pub(crate) fn joined(mut parts: Vec<Self>, is_resampled: bool) -> Result<Self> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        if !is_resampled {
            check_compatible(&parts.iter().filter(|part| !part.stamps.is_empty()).collect::<Vec<_>>())?;
        }
        let series: usize = parts.iter().map(|part| part.names.len()).sum();
        let (mut stamps, mut distinct) = (parts[0].stamps.clone(), 0);
        for (i, part) in parts.iter().enumerate() {
            if part.stamps != stamps {
                stamps.extend(&part.stamps);
            }
            // Merging only when the list has doubled keeps thousands of parts quick.
            if stamps.len() > 2 * distinct || i + 1 == parts.len() {
                stamps.sort();
                stamps.dedup();
                distinct = stamps.len();
                check_cells(series, distinct)?;
            }
        }
        let (mut names, mut columns, mut notes) = (vec![], vec![], vec![]);
        for part in parts {
            names.extend(part.names);
            notes.extend(part.notes);
            if part.stamps == stamps {
                columns.extend(part.columns);
                continue;
            }
            let mut all = stamps.iter().enumerate();
            let rows: Vec<usize> = part.stamps.iter().filter_map(|own| Some(all.find(|(_, s)| *s == own)?.0)).collect();
            for column in part.columns {
                let mut spread = vec![f64::NAN; stamps.len()];
                rows.iter().zip(column).for_each(|(&row, value)| spread[row] = value);
                columns.push(spread);
            }
        }
        Ok(Self::new(names, stamps, columns)?.with_notes(notes))
    }

    /// The series with their own ranges, for a scan: only dates without any value are dropped, and gaps are filled if asked.
    pub fn uneven(self, missing: Missing) -> Result<Self> {
        let mut ragged = self.without_blank_dates()?;
        crate::Stamp::mark_periods(&mut ragged.stamps);
        Ok(if missing == Missing::Fill { ragged.filled() } else { ragged })
    }

    fn without_blank_dates(mut self) -> Result<Self> {
        let mut present = vec![false; self.stamps.len()];
        for column in &self.columns {
            present.iter_mut().zip(column).for_each(|(present, value)| *present |= !value.is_nan());
        }
        if !present.contains(&true) {
            return Err(Error::input(
                "the selected series have no values",
                format!("check {}, {} and {}", Opt::Columns, Opt::From, Opt::To),
            ));
        }
        self.drop_dates(&present, "on which every series is blank");
        Ok(self)
    }

    /// Trims to the dates that all series cover, and closes the gaps inside them.
    ///
    /// ```
    /// use coint_core::{Missing, Ragged, Stamp};
    /// let blank = f64::NAN;
    /// let columns = vec![vec![blank, 1.0, 2.0, 3.0], vec![5.0, 6.0, blank, 8.0]];
    /// let ragged = Ragged::new(vec!["a".into(), "b".into()], Stamp::row_numbers(4), columns)?;
    /// assert_eq!(ragged.clone().complete(Missing::ShortGaps)?.column(1), [6.0, 8.0]);
    /// assert_eq!(ragged.complete(Missing::Fill)?.column(1), [6.0, 6.0, 8.0]);
    /// # Ok::<(), coint_core::Error>(())
    /// ```
    pub fn complete(self, missing: Missing) -> Result<Panel> {
        self.aligned(missing, false)
    }

    /// The same, but the rows past the end of some series become the panel's [`Scenario`].
    pub fn complete_with_scenario(self, missing: Missing) -> Result<Panel> {
        self.aligned(missing, true)
    }

    fn aligned(mut self, missing: Missing, keeps_later: bool) -> Result<Panel> {
        if !self.columns.iter().any(|column| crate::ragged::find(column, f64::is_nan).is_some()) {
            return Ok(self.into_panel());
        }
        let (common, limits) = self.common_range()?;
        let (first, last) = (self.stamps[common.start], self.stamps[common.end - 1]);
        self = self.without_blank_dates()?;
        let end = self.stamps.partition_point(|&stamp| stamp <= last);
        let scenario = (keeps_later && end < self.stamps.len()).then(|| Scenario::of_rows(&self, end));
        if missing == Missing::Fill {
            self = self.filled();
        }
        if keeps_later {
            self.retain(&(0..self.stamps.len()).map(|row| row < end).collect::<Vec<_>>());
        }
        let inside: Vec<bool> = self.stamps.iter().map(|stamp| (first..=last).contains(stamp)).collect();
        self.drop_dates(&inside, &format!("outside the range that all series cover{limits}"));
        if missing == Missing::ShortGaps {
            self.refuse_long_gaps()?;
        }
        let mut whole = vec![true; self.stamps.len()];
        for column in &self.columns {
            whole.iter_mut().zip(column).for_each(|(whole, value)| *whole &= !value.is_nan());
        }
        if !whole.contains(&true) {
            let help = format!("if their dates differ within each period, name the period with {}", Opt::Resample);
            return Err(Error::input("there is no date on which all series have a value", help));
        }
        self.drop_dates(&whole, "on which some series is blank");
        Ok(Panel { scenario: scenario.unwrap_or_default().into(), ..self.into_panel() })
    }

    fn drop_dates(&mut self, keep: &[bool], reason: &str) {
        if let Some(first) = keep.iter().position(|keep| !keep) {
            let dropped = counted(keep.iter().filter(|keep| !**keep).count(), "date");
            let message = format!("dropped {dropped} {reason}, the first being {}", self.stamps[first]);
            self.notes.push(Warning::new(Code::DroppedDates, message));
            self.retain(keep);
        }
    }

    /// The rows that all series cover, and which series cut them short.
    fn common_range(&mut self) -> Result<(Range<usize>, String)> {
        let spans: Vec<Range<usize>> = (0..self.names.len()).map(|series| self.span(series)).collect();
        if let Some(empty) = spans.iter().position(Range::is_empty) {
            let message = format!("`{}` has no values in this sample", self.names[empty]);
            return Err(Error::input(
                message,
                format!("leave it out with {}, or widen {} and {}", Opt::Columns, Opt::From, Opt::To),
            ));
        }
        let latest = (0..spans.len()).max_by_key(|&j| spans[j].start).unwrap_or(0);
        let earliest = (0..spans.len()).min_by_key(|&j| spans[j].end).unwrap_or(0);
        let common = spans[latest].start..spans[earliest].end;
        let starts = format!("`{}` starts on {}", self.names[latest], self.stamps[common.start]);
        let ends = format!("`{}` ends on {}", self.names[earliest], self.stamps[common.end - 1]);
        if common.is_empty() {
            return Err(Error::input(
                format!("{ends}, before {starts}"),
                format!("leave one of them out with {}", Opt::Columns),
            ));
        }
        let cuts = [
            (spans.iter().any(|span| span.start < common.start), &starts),
            (spans.iter().any(|span| span.end > common.end), &ends),
        ];
        let causes: Vec<&str> = cuts.iter().filter(|(cuts, _)| *cuts).map(|(_, cause)| cause.as_str()).collect();
        let limits = format!(" ({})", causes.join(", and "));
        for (culprit, cause) in [(latest, starts), (earliest, ends)] {
            let others = || spans.iter().enumerate().filter(|&(j, _)| j != culprit).map(|(_, span)| span);
            let without =
                others().map(|span| span.start).max().unwrap_or(0)..others().map(|s| s.end).min().unwrap_or(0);
            if without.len() > 2 * common.len() {
                let (rows, instead) = (common.len(), without.len());
                let message =
                    format!("{cause}, which leaves {rows} of {instead} dates; {} can leave it out", Opt::Columns);
                self.notes.push(Warning::new(Code::ShortSeries, message));
            }
        }
        Ok((common, limits))
    }

    fn refuse_long_gaps(&self) -> Result<()> {
        for (name, column) in self.names.iter().zip(&self.columns) {
            let mut row = 0;
            for run in column.chunk_by(|a, b| a.is_nan() == b.is_nan()) {
                if run[0].is_nan() && run.len() > LONGEST_GAP {
                    let (from, to) = (self.stamps[row], self.stamps[row + run.len() - 1]);
                    let message = format!("`{name}` is blank for {} rows, from {from} to {to}", run.len());
                    let help = format!(
                        "use {} to leave these dates out, or {} to carry the last value on",
                        Opt::Missing.set("drop"),
                        Opt::Missing.set("fill")
                    );
                    return Err(Error::input(message, help));
                }
                row += run.len();
            }
        }
        Ok(())
    }

    /// Carries the last value forward over the blanks between each series' first and last value.
    fn filled(mut self) -> Self {
        let mut filled = 0;
        for series in 0..self.columns.len() {
            let (span, column) = (self.span(series), &mut self.columns[series]);
            for row in span {
                if column[row].is_nan() {
                    column[row] = column[row - 1];
                    filled += 1;
                }
            }
        }
        if filled > 0 {
            let message = format!("filled {} with the last value before", counted(filled, "blank"));
            self.notes.push(Warning::new(Code::FilledGaps, message));
        }
        self
    }
}

fn check_compatible(parts: &[&Ragged]) -> Result<()> {
    let rhythm = |part: &Ragged| match Frequency::of(&part.stamps) {
        Some(Frequency::Intraday) => typical_gap(&part.stamps).map(Frequency::Every),
        frequency => frequency,
    };
    let words = |frequency: Frequency| match frequency {
        Frequency::Every(_) => format!("observed every {frequency}"),
        _ => frequency.to_string(),
    };
    let help = || {
        let coarsest = parts.iter().filter_map(|part| rhythm(part)).max().unwrap_or(Frequency::Daily);
        let has_times = parts.iter().all(|part| part.stamps[0].has_time());
        let round = [1, 5, 60, 300, 1800, 3600, 14_400].map(|seconds| seconds * 1_000_000);
        let interval = round.into_iter().find(|&micros| has_times && micros >= coarsest.length()).map(Frequency::Every);
        let period = if coarsest.length() < DAY { Frequency::Daily } else { coarsest };
        format!("use {}", Opt::Resample.set(interval.unwrap_or(period)))
    };
    let (first, first_rhythm) = (parts[0], rhythm(parts[0]));
    for part in parts[1..].iter().filter(|part| part.stamps != first.stamps) {
        let (a, b) = (&first.names[0], &part.names[0]);
        if !first.stamps[0].is_dated() || !part.stamps[0].is_dated() {
            let message = format!("`{a}` and `{b}` cannot be joined without dates in both, or equally many rows");
            return Err(Error::input(message, "add a date column to each file"));
        }
        if let Some((first, own)) = first_rhythm.zip(rhythm(part)).filter(|(first, own)| first != own) {
            return Err(Error::input(format!("`{a}` is {} and `{b}` is {}", words(first), words(own)), help()));
        }
        if first.stamps[0].has_time() != part.stamps[0].has_time() {
            return Err(Error::input(format!("only one of `{a}` and `{b}` has times of day"), help()));
        }
    }
    Ok(())
}
