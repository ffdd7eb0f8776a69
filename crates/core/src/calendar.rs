//! Time stamps and the spacing between them.

use crate::{Error, Result};
use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize};
use std::fmt;

const DAY: i64 = 86_400_000_000;

/// What labels a row of a panel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stamp {
    /// The row's number from 1, in data without dates.
    Row(i64),
    /// A calendar date, in days since 1970-01-01.
    Day(i64),
    /// A moment, in microseconds since 1970-01-01 00:00; UTC if the source named a zone.
    Instant(i64),
}

impl Stamp {
    /// A calendar date, if it exists.
    pub fn day(year: i32, month: u32, day: u32) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, day).map(Self::from)
    }

    /// The stamps of `rows` undated rows.
    pub fn row_numbers(rows: usize) -> Vec<Self> {
        (1..=rows as i64).map(Self::Row).collect()
    }

    /// The stamps of times in `local` microseconds, which are `utc` by the world's clock.
    ///
    /// Daily and slower data keeps its local calendar date, and intraday data becomes UTC. With `keep_times`,
    /// daily data keeps its local time too, so that resampling can take each day's last value.
    pub fn of_times(local: &[i64], utc: &[i64], keep_times: bool) -> Vec<Self> {
        if local.iter().all(|micros| micros % DAY == 0) {
            return local.iter().map(|micros| Self::Day(micros / DAY)).collect();
        }
        let instants = |times: &[i64]| times.iter().map(|&micros| Self::Instant(micros)).collect::<Vec<_>>();
        let mut sorted = instants(local);
        sorted.sort();
        match (Frequency::of(&sorted), keep_times) {
            (Some(Frequency::Intraday), _) => instants(utc),
            (_, true) => instants(local),
            _ => instants(local).into_iter().map(Self::to_day).collect(),
        }
    }

    /// The microseconds from the start of the period `from` to the end of the period `to`; see [`Stamp::span`].
    pub fn between(from: Option<&str>, to: Option<&str>, dated: bool) -> Result<std::ops::RangeInclusive<i64>> {
        let span = |text: Option<&str>| text.map_or(Ok((i64::MIN, i64::MAX)), |text| Self::span(text, dated));
        Ok(span(from)?.0..=span(to)?.1)
    }

    /// Microseconds since 1970. A row number counts as that many days.
    pub fn micros(self) -> i64 {
        match self {
            Self::Row(days) | Self::Day(days) => days.saturating_mul(DAY),
            Self::Instant(micros) => micros,
        }
    }

    /// The position on a plot's axis: days since 1970, or the row number.
    pub fn position(self) -> f64 {
        self.micros() as f64 / DAY as f64
    }

    /// Whether this is a date or a moment.
    pub fn is_dated(self) -> bool {
        !matches!(self, Self::Row(_))
    }

    /// The calendar date on which this falls.
    pub fn to_day(self) -> Self {
        if let Self::Instant(micros) = self { Self::Day(micros.div_euclid(DAY)) } else { self }
    }

    fn date_time(self) -> NaiveDateTime {
        DateTime::from_timestamp_micros(self.micros()).map_or(NaiveDateTime::MAX, |moment| moment.naive_utc())
    }

    fn month_number(self) -> i32 {
        let date = self.date_time();
        date.year() * 12 + date.month0() as i32
    }

    fn is_weekend(self) -> bool {
        (self.micros().div_euclid(DAY) + 3).rem_euclid(7) >= 5
    }

    /// The first and last microsecond of a period typed as `2020`, `2020-03`, `2020Q1`, `2020-03-31` or
    /// `2020-03-31T16:00`. For undated data, a row number.
    pub fn span(text: &str, dated: bool) -> Result<(i64, i64)> {
        let text = text.trim();
        let months = |year: &str, first: u32, length: u32| {
            let start = NaiveDate::from_ymd_opt(year.parse().ok().filter(|_| year.len() == 4)?, first, 1)?;
            Some((Self::from(start).micros(), Self::from(start + Months::new(length)).micros() - 1))
        };
        let calendar = || {
            let moment = |format| NaiveDateTime::parse_from_str(&text.replacen(' ', "T", 1), format).ok();
            if let Some(moment) = moment("%Y-%m-%dT%H:%M:%S%.f").or_else(|| moment("%Y-%m-%dT%H:%M")) {
                return Some((moment.and_utc().timestamp_micros(), moment.and_utc().timestamp_micros()));
            }
            if let (Ok(date), Some(4)) = (text.parse::<NaiveDate>(), text.find('-')) {
                return Some((Self::from(date).micros(), Self::from(date).micros() + DAY - 1));
            }
            match (text.split_once(['Q', 'q']), text.split_once(['-', 'M'])) {
                (Some((year, quarter)), _) => {
                    months(year.trim_end_matches('-'), (3 * quarter.parse::<u8>().ok()? as u32).checked_sub(2)?, 3)
                }
                (_, Some((year, month))) => months(year, month.parse().ok()?, 1),
                _ => months(text, 1, 12),
            }
        };
        if dated {
            let help = "write it like 2020, 2020-03, 2020Q1, 2020-03-31 or 2020-03-31T16:00";
            return calendar().ok_or_else(|| Error::usage(format!("`{text}` is not a date"), help));
        }
        let row = text.parse().map(|row| Self::Row(row).micros());
        row.map(|row| (row, row)).map_err(|_| {
            Error::usage(format!("the data has no dates, so `{text}` cannot be found"), "give a row number")
        })
    }

    /// The `count` stamps that would follow `stamps` at their own rhythm, which keeps to weekdays and
    /// to month ends if they do. Public holidays are not known.
    pub fn following(stamps: &[Self], count: usize) -> Vec<Self> {
        let Some(&last) = stamps.last() else { return vec![] };
        let frequency = Frequency::of(stamps);
        let weekdays_only = frequency == Some(Frequency::Daily) && !stamps.iter().any(|stamp| stamp.is_weekend());
        let month_ends = stamps.iter().rev().take(12).all(|stamp| stamp.date_time().day() >= 26);
        let gap = typical_gap(stamps).unwrap_or(DAY);
        let step = |n: i64| match (last, frequency.and_then(Frequency::months)) {
            (Self::Row(row), _) => Self::Row(row + n),
            (Self::Instant(micros), _) => Self::Instant(micros.saturating_add(n.saturating_mul(gap))),
            (Self::Day(day), None) => Self::Day(day + n * (gap / DAY)),
            (Self::Day(_), Some(months)) => {
                let date = last.date_time().date().checked_add_months(Months::new(months * n as u32));
                let date = date.unwrap_or(NaiveDate::MAX);
                Self::from(date.with_day(date.num_days_in_month().into()).filter(|_| month_ends).unwrap_or(date))
            }
        };
        (1..).map(step).filter(|stamp| !(weekdays_only && stamp.is_weekend())).take(count).collect()
    }
}

impl From<NaiveDate> for Stamp {
    fn from(date: NaiveDate) -> Self {
        Self::Day(date.and_time(NaiveTime::MIN).and_utc().timestamp() / 86_400)
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(row) => write!(formatter, "row {row}"),
            Self::Day(_) => self.date_time().date().fmt(formatter),
            Self::Instant(_) => write!(formatter, "{:?}", self.date_time()),
        }
    }
}

impl Serialize for Stamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Row(row) => serializer.serialize_i64(*row),
            _ => serializer.collect_str(self),
        }
    }
}

/// The median distance between neighbouring stamps, in microseconds.
pub(crate) fn typical_gap(stamps: &[Stamp]) -> Option<i64> {
    let mut gaps: Vec<i64> = stamps.windows(2).map(|pair| pair[1].micros().saturating_sub(pair[0].micros())).collect();
    gaps.retain(|&gap| gap > 0);
    let middle = gaps.len().checked_sub(1)? / 2;
    Some(*gaps.select_nth_unstable(middle).1)
}

/// How often a series is observed.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Frequency {
    /// More than once a day.
    Intraday,
    /// Every day or trading day.
    Daily,
    /// Every week. Resampled weeks run from Monday to Sunday and are labelled by their Friday.
    Weekly,
    /// Every month. Resampled months, quarters and years are labelled by their first day.
    Monthly,
    /// Every quarter.
    Quarterly,
    /// Every year.
    Yearly,
}

impl Frequency {
    /// The frequency of sorted stamps, if they are dates with a usual spacing.
    pub fn of(stamps: &[Stamp]) -> Option<Self> {
        match typical_gap(stamps).filter(|_| stamps[0].is_dated())? / 3_600_000_000 {
            ..20 => Some(Self::Intraday),
            20..=96 => Some(Self::Daily),
            140..=200 => Some(Self::Weekly),
            640..=800 => Some(Self::Monthly),
            2080..=2300 => Some(Self::Quarterly),
            8600..=8900 => Some(Self::Yearly),
            _ => None,
        }
    }

    fn months(self) -> Option<u32> {
        match self {
            Self::Monthly => Some(1),
            Self::Quarterly => Some(3),
            Self::Yearly => Some(12),
            _ => None,
        }
    }

    /// The label of the period in which `stamp` falls.
    pub fn period_of(self, stamp: Stamp) -> Stamp {
        let day = stamp.micros().div_euclid(DAY);
        match (self, self.months()) {
            (_, Some(months)) => {
                let first = stamp.month_number() - stamp.month_number().rem_euclid(months as i32);
                Stamp::day(first.div_euclid(12), first.rem_euclid(12) as u32 + 1, 1).unwrap_or(stamp)
            }
            (Self::Weekly, _) => Stamp::Day(day - (day + 3).rem_euclid(7) + 4),
            (Self::Daily, _) => Stamp::Day(day),
            _ => stamp,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next_two(dates: &[(i32, u32, u32)]) -> Vec<String> {
        let stamps: Vec<_> = dates.iter().map(|&(y, m, d)| Stamp::day(y, m, d).unwrap()).collect();
        Stamp::following(&stamps, 2).iter().map(Stamp::to_string).collect()
    }

    #[test]
    fn future_dates_keep_the_rhythm() {
        assert_eq!(next_two(&[(2024, 3, 6), (2024, 3, 7), (2024, 3, 8)]), ["2024-03-11", "2024-03-12"]);
        assert_eq!(next_two(&[(2024, 3, 2), (2024, 3, 3), (2024, 3, 4)]), ["2024-03-05", "2024-03-06"]);
        assert_eq!(next_two(&[(2023, 10, 31), (2023, 11, 30), (2023, 12, 29)]), ["2024-01-31", "2024-02-29"]);
        assert_eq!(next_two(&[(1987, 1, 1), (1987, 4, 1), (1987, 7, 1)]), ["1987-10-01", "1988-01-01"]);
    }

    #[test]
    fn a_typed_period_covers_all_of_its_days() {
        let last_day = |text| Stamp::Instant(Stamp::span(text, true).unwrap().1).to_day().to_string();
        assert_eq!(
            ["2020", "2020-02", "2020Q2", "2020-03-09"].map(last_day),
            ["2020-12-31", "2020-02-29", "2020-06-30", "2020-03-09"]
        );
        assert!(["2020Q0", "2020-13", "03/04/2020", "20-01-02"].iter().all(|text| Stamp::span(text, true).is_err()));
    }
}
