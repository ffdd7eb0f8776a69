//! Joining series on their dates, and closing the gaps that remain.

use crate::calendar::typical_gap;
use crate::{Code, Error, Frequency, Panel, Ragged, Result, Stamp, Warning, counted};
use serde::Deserialize;
use std::ops::Range;

/// Holidays make gaps of up to a week in one market. A longer one changes what a lag means.
const LONGEST_GAP: usize = 5;
/// A joined table of more cells (8 GB) is refused before it is built.
const MOST_CELLS: usize = 1_000_000_000;

/// What to do about dates on which some series have no value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, strum::EnumString)]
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
    pub fn join(mut parts: Vec<Self>) -> Result<Self> {
        if parts.len() <= 1 {
            return parts.pop().ok_or_else(|| Error::input("there is no data", "give at least one file"));
        }
        check_compatible(&parts)?;
        let mut stamps = parts[0].stamps.clone();
        for part in &parts[1..] {
            if part.stamps != stamps {
                stamps.extend(&part.stamps);
                stamps.sort();
                stamps.dedup();
            }
        }
        let series: usize = parts.iter().map(|part| part.names.len()).sum();
        if series.saturating_mul(stamps.len()) > MOST_CELLS {
            let message = format!("{series} series on {} dates exceed the limit of {MOST_CELLS} values", stamps.len());
            return Err(Error::input(message, "select fewer with --columns, or use --resample"));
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
        self.without_blank_dates().map(|ragged| if missing == Missing::Fill { ragged.filled() } else { ragged })
    }

    fn without_blank_dates(mut self) -> Result<Self> {
        let mut present = vec![false; self.stamps.len()];
        for column in &self.columns {
            present.iter_mut().zip(column).for_each(|(present, value)| *present |= !value.is_nan());
        }
        if !present.contains(&true) {
            return Err(Error::input("the selected series have no values", "check --columns, --from and --to"));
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
    pub fn complete(mut self, missing: Missing) -> Result<Panel> {
        if !self.columns.iter().any(|column| crate::ragged::find(column, f64::is_nan).is_some()) {
            return Ok(self.into_panel());
        }
        let common = self.common_range()?;
        let (first, last) = (self.stamps[common.start], self.stamps[common.end - 1]);
        self = self.without_blank_dates()?;
        let inside: Vec<bool> = self.stamps.iter().map(|stamp| (first..=last).contains(stamp)).collect();
        if missing == Missing::Fill {
            self = self.filled();
        }
        self.drop_dates(&inside, "outside the range that all series cover");
        if missing == Missing::ShortGaps {
            self.refuse_long_gaps()?;
        }
        let mut whole = vec![true; self.stamps.len()];
        for column in &self.columns {
            whole.iter_mut().zip(column).for_each(|(whole, value)| *whole &= !value.is_nan());
        }
        if !whole.contains(&true) {
            let help = "if their dates differ within each period, use --resample daily, weekly, monthly or quarterly";
            return Err(Error::input("there is no date on which all series have a value", help));
        }
        self.drop_dates(&whole, "on which some series is blank");
        Ok(self.into_panel())
    }

    fn drop_dates(&mut self, keep: &[bool], reason: &str) {
        if let Some(first) = keep.iter().position(|keep| !keep) {
            let dropped = counted(keep.iter().filter(|keep| !**keep).count(), "date");
            let message = format!("dropped {dropped} {reason}, the first being {}", self.stamps[first]);
            self.notes.push(Warning::new(Code::DroppedDates, message));
            self.retain(keep);
        }
    }

    fn common_range(&mut self) -> Result<Range<usize>> {
        let spans: Vec<Range<usize>> = (0..self.names.len()).map(|series| self.span(series)).collect();
        if let Some(empty) = spans.iter().position(Range::is_empty) {
            let message = format!("`{}` has no values in this sample", self.names[empty]);
            return Err(Error::input(message, "leave it out with --columns, or widen --from and --to"));
        }
        let latest = (0..spans.len()).max_by_key(|&j| spans[j].start).unwrap_or(0);
        let earliest = (0..spans.len()).min_by_key(|&j| spans[j].end).unwrap_or(0);
        let common = spans[latest].start..spans[earliest].end;
        let starts = format!("`{}` starts on {}", self.names[latest], self.stamps[common.start]);
        let ends = format!("`{}` ends on {}", self.names[earliest], self.stamps[common.end - 1]);
        if common.is_empty() {
            return Err(Error::input(format!("{ends}, before {starts}"), "leave one of them out with --columns"));
        }
        for (culprit, cause) in [(latest, starts), (earliest, ends)] {
            let others = || spans.iter().enumerate().filter(|&(j, _)| j != culprit).map(|(_, span)| span);
            let without =
                others().map(|span| span.start).max().unwrap_or(0)..others().map(|s| s.end).min().unwrap_or(0);
            if without.len() > 2 * common.len() {
                let (rows, instead) = (common.len(), without.len());
                let message = format!("{cause}, which leaves {rows} of {instead} dates; --columns can leave it out");
                self.notes.push(Warning::new(Code::ShortSeries, message));
            }
        }
        Ok(common)
    }

    fn refuse_long_gaps(&self) -> Result<()> {
        for (name, column) in self.names.iter().zip(&self.columns) {
            let mut row = 0;
            for run in column.chunk_by(|a, b| a.is_nan() == b.is_nan()) {
                if run[0].is_nan() && run.len() > LONGEST_GAP {
                    let (from, to) = (self.stamps[row], self.stamps[row + run.len() - 1]);
                    let message = format!("`{name}` is blank for {} rows, from {from} to {to}", run.len());
                    let help =
                        "use --missing drop to leave these dates out, or --missing fill to carry the last value on";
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

fn check_compatible(parts: &[Ragged]) -> Result<()> {
    let rhythm = |part: &Ragged| match Frequency::of(&part.stamps) {
        Some(Frequency::Intraday) => Some(format!("observed every {} s", typical_gap(&part.stamps)? as f64 / 1e6)),
        frequency => frequency.map(|frequency| frequency.to_string()),
    };
    let (first, first_rhythm) = (&parts[0], rhythm(&parts[0]));
    for part in parts[1..].iter().filter(|part| part.stamps != first.stamps) {
        let (a, b) = (&first.names[0], &part.names[0]);
        if !first.stamps[0].is_dated() || !part.stamps[0].is_dated() {
            let message = format!("`{a}` and `{b}` cannot be joined without dates in both, or equally many rows");
            return Err(Error::input(message, "add a date column to each file"));
        }
        let (own, coarsest) = (rhythm(part), parts.iter().filter_map(|part| Frequency::of(&part.stamps)).max());
        let help = || format!("use --resample {}", coarsest.unwrap_or(Frequency::Daily).max(Frequency::Daily));
        if let (Some(first_rhythm), Some(own)) = (&first_rhythm, own)
            && *first_rhythm != own
        {
            return Err(Error::input(format!("`{a}` is {first_rhythm} and `{b}` is {own}"), help()));
        }
        if matches!(first.stamps[0], Stamp::Day(_)) != matches!(part.stamps[0], Stamp::Day(_)) {
            return Err(Error::input(format!("only one of `{a}` and `{b}` has times of day"), help()));
        }
    }
    Ok(())
}
