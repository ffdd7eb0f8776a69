//! Dates and periods as users type them.

use crate::calendar::DAY;
use crate::{Error, Opt, Result, Stamp};
use chrono::{DateTime, Months, NaiveDate, NaiveDateTime};

/// A stretch of time typed as `2020`, `2020-03`, `2020Q1`, `2020-03-31` or `2020-03-31T16:00`; for undated data, a
/// row number. It is in the data's local time, unless it ends in an offset such as `Z` or `-05:00`.
///
/// ```
/// use coint_core::{Period, Stamp};
/// let stamps = [3, 4, 5].map(|month| Stamp::day(2020, month, 1).unwrap());
/// assert_eq!(Period::parse("2020Q2", true)?.first_row(&stamps), 1);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    /// The first and the last microsecond on the clock that was typed.
    span: (i64, i64),
    /// The microseconds by which that clock is ahead of UTC.
    offset: Option<i64>,
}

impl Period {
    /// Reads `text` for data that is `dated` or not.
    pub fn parse(text: &str, dated: bool) -> Result<Self> {
        let text = text.trim();
        if dated {
            let help = "write it like 2020, 2020-03, 2020Q1, 2020-03-31 or 2020-03-31T16:00";
            let local = || Some(Self { span: calendar_span(text)?, offset: None });
            return moment(text).or_else(local).ok_or_else(|| Error::usage(format!("`{text}` is not a date"), help));
        }
        let row = text.parse().map(|row| Stamp::Row(row).micros());
        row.map(|row| Self { span: (row, row), offset: None }).map_err(|_| {
            Error::usage(format!("the data has no dates, so `{text}` cannot be found"), "give a row number")
        })
    }

    /// What the typed clock shows at `stamp`. A calendar date has no zone, and is the same on every clock.
    fn clock_at(self, stamp: Stamp) -> i64 {
        match (self.offset, stamp) {
            (Some(offset), Stamp::Instant(utc) | Stamp::Zoned(utc, _)) => utc.saturating_add(offset),
            _ => stamp.local_micros(),
        }
    }

    /// Whether `stamp` lies in this period or later.
    pub fn has_started(self, stamp: Stamp) -> bool {
        self.clock_at(stamp) >= self.span.0
    }

    /// Whether `stamp` lies after this period.
    pub fn has_ended(self, stamp: Stamp) -> bool {
        self.clock_at(stamp) > self.span.1
    }

    /// The first of the sorted `stamps` in this period or later; their number if there is none.
    pub fn first_row(self, stamps: &[Stamp]) -> usize {
        stamps.partition_point(|&stamp| !self.has_started(stamp))
    }
}

/// The first row of a `holdout`, which is a share of the last rows or their first date. Each part must have `least` rows.
pub fn holdout_start(holdout: &str, stamps: &[Stamp], least: usize) -> Result<usize> {
    let rows = match holdout.parse::<f64>() {
        Ok(share) if share > 0.0 && share < 1.0 => (stamps.len() as f64 * (1.0 - share)).round() as usize,
        _ => Period::parse(holdout, stamps[0].is_dated())?.first_row(stamps),
    };
    if rows.min(stamps.len() - rows) >= least {
        return Ok(rows);
    }
    let message =
        format!("{} leaves {rows} rows to fit and {} to check", Opt::Holdout.set(holdout), stamps.len() - rows);
    Err(Error::input(
        message,
        format!("each part needs {least}; give a share such as 0.3, or a date inside the sample"),
    ))
}

fn moment(text: &str) -> Option<Period> {
    let text = text.replacen(' ', "T", 1);
    let read = |format: &str| {
        let zoned = DateTime::parse_from_str(&text, &format!("{format}%#z")).ok();
        let local = zoned.map(|zoned| zoned.naive_local()).or(NaiveDateTime::parse_from_str(&text, format).ok())?;
        let offset = zoned.map(|zoned| i64::from(zoned.offset().local_minus_utc()) * 1_000_000);
        let micros = local.and_utc().timestamp_micros();
        Some(Period { span: (micros, micros), offset })
    };
    read("%Y-%m-%dT%H:%M:%S%.f").or_else(|| read("%Y-%m-%dT%H:%M"))
}

fn calendar_span(text: &str) -> Option<(i64, i64)> {
    let months = |year: &str, first: u32, length: u32| {
        let start = NaiveDate::from_ymd_opt(year.parse().ok().filter(|_| year.len() == 4)?, first, 1)?;
        Some((Stamp::from(start).micros(), Stamp::from(start + Months::new(length)).micros() - 1))
    };
    if let (Ok(date), Some(4)) = (text.parse::<NaiveDate>(), text.find('-')) {
        return Some((Stamp::from(date).micros(), Stamp::from(date).micros() + DAY - 1));
    }
    match (text.split_once(['Q', 'q']), text.split_once(['-', 'M'])) {
        (Some((year, quarter)), _) => {
            months(year.trim_end_matches('-'), (3 * u32::from(quarter.parse::<u8>().ok()?)).checked_sub(2)?, 3)
        }
        (_, Some((year, month))) => months(year, month.parse().ok()?, 1),
        _ => months(text, 1, 12),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_period_covers_all_of_its_days() {
        let last_day = |text| Stamp::Instant(Period::parse(text, true).unwrap().span.1).to_day().to_string();
        assert_eq!(
            ["2020", "2020-02", "2020Q2", "2020-03-09"].map(last_day),
            ["2020-12-31", "2020-02-29", "2020-06-30", "2020-03-09"]
        );
        assert!(["2020Q0", "2020-13", "03/04/2020", "20-01-02"].iter().all(|text| Period::parse(text, true).is_err()));
    }
}
