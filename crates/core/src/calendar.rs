//! Time stamps and the spacing between them.

use crate::Frequency;
use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime};
use serde::Serialize;
use std::cmp::Ordering;
use std::fmt;

pub(crate) const DAY: i64 = 86_400_000_000;

/// What labels a row of a panel. Moments are equal if they are so by the world's clock.
#[derive(Debug, Clone, Copy)]
pub enum Stamp {
    /// The row's number from 1, in data without dates.
    Row(i64),
    /// A calendar date, in days since 1970-01-01.
    Day(i64),
    /// A date that stands for its month, quarter or year, which has so many months. It equals that [`Stamp::Day`] and
    /// serialises as it, but people read it as 1987-04, 1987Q2 or 1987.
    Period(i64, u8),
    /// A moment, in microseconds since 1970-01-01 00:00, on a clock without a zone or in UTC.
    Instant(i64),
    /// A moment in microseconds of UTC, and the seconds by which its local clock is ahead.
    Zoned(i64, i32),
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

    /// Daily and slower data keeps its local calendar date, whatever time of day it was stamped with.
    pub(crate) fn dates_unless_intraday(mut stamps: Vec<Self>) -> Vec<Self> {
        if stamps.iter().all(|stamp| !stamp.has_time()) {
            return stamps;
        }
        let sorted = (!stamps.is_sorted()).then(|| {
            let mut sorted = stamps.clone();
            sorted.sort();
            sorted
        });
        if Frequency::of(sorted.as_ref().unwrap_or(&stamps)) != Some(Frequency::Intraday) {
            stamps.iter_mut().for_each(|stamp| *stamp = stamp.to_day());
        }
        stamps
    }

    /// Marks monthly, quarterly and yearly dates as their periods, unless two would then read alike.
    pub(crate) fn mark_periods(stamps: &mut [Self]) {
        let is_slow = stamps.get(1).is_some_and(|second| second.micros() - stamps[0].micros() >= 20 * DAY);
        let Some(months) = is_slow.then(|| Frequency::of(stamps)?.months()).flatten() else { return };
        let period = |stamp: &Self| stamp.month_number().div_euclid(months as i32);
        if stamps.is_sorted_by(|a, b| period(a) < period(b)) {
            stamps.iter_mut().for_each(|stamp| *stamp = stamp.like(Self::Period(0, months as u8)));
        }
    }

    /// The same date, read as a period if the `other` one is.
    pub fn like(self, other: Self) -> Self {
        if let (Self::Day(day), Self::Period(_, months)) = (self, other) { Self::Period(day, months) } else { self }
    }

    /// The same date as programs read it, in ISO 8601.
    pub fn exact(self) -> Self {
        if let Self::Period(day, _) = self { Self::Day(day) } else { self }
    }

    /// Microseconds since 1970, in UTC if there is a zone. A row number counts as that many days.
    #[inline]
    pub fn micros(self) -> i64 {
        match self {
            Self::Row(days) | Self::Day(days) | Self::Period(days, _) => days.saturating_mul(DAY),
            Self::Instant(micros) | Self::Zoned(micros, _) => micros,
        }
    }

    /// Microseconds since 1970 on the local clock.
    #[inline]
    pub fn local_micros(self) -> i64 {
        let ahead = if let Self::Zoned(_, seconds) = self { i64::from(seconds) * 1_000_000 } else { 0 };
        self.micros().saturating_add(ahead)
    }

    /// Another moment on the same clock.
    pub(crate) fn at(self, micros: i64) -> Self {
        if let Self::Zoned(_, offset) = self { Self::Zoned(micros, offset) } else { Self::Instant(micros) }
    }

    /// Whether this is a moment, with a time of day.
    #[inline]
    pub fn has_time(self) -> bool {
        matches!(self, Self::Instant(_) | Self::Zoned(..))
    }

    #[inline]
    fn key(self) -> (u8, i64) {
        match self {
            Self::Row(row) => (0, row),
            Self::Day(day) | Self::Period(day, _) => (1, day),
            Self::Instant(micros) | Self::Zoned(micros, _) => (2, micros),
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

    /// The local calendar date on which this falls.
    #[inline]
    pub fn to_day(self) -> Self {
        if self.has_time() { Self::Day(self.local_micros().div_euclid(DAY)) } else { self }
    }

    fn date_time(self) -> NaiveDateTime {
        DateTime::from_timestamp_micros(self.local_micros()).map_or(NaiveDateTime::MAX, |moment| moment.naive_utc())
    }

    pub(crate) fn month_number(self) -> i32 {
        let date = self.date_time();
        date.year() * 12 + date.month0() as i32
    }

    fn is_weekend(self) -> bool {
        (self.local_micros().div_euclid(DAY) + 3).rem_euclid(7) >= 5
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
            (Self::Instant(micros) | Self::Zoned(micros, _), _) => {
                last.at(micros.saturating_add(n.saturating_mul(gap)))
            }
            (Self::Day(day) | Self::Period(day, _), None) => Self::Day(day + n * (gap / DAY)),
            (Self::Day(_) | Self::Period(..), Some(months)) => {
                let date = last.date_time().date().checked_add_months(Months::new(months * n as u32));
                let date = date.unwrap_or(NaiveDate::MAX);
                Self::from(date.with_day(date.num_days_in_month().into()).filter(|_| month_ends).unwrap_or(date))
                    .like(last)
            }
        };
        (1..).map(step).filter(|stamp| !(weekdays_only && stamp.is_weekend())).take(count).collect()
    }
}

impl PartialEq for Stamp {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Stamp {}

impl PartialOrd for Stamp {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Stamp {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl std::hash::Hash for Stamp {
    fn hash<Hasher: std::hash::Hasher>(&self, hasher: &mut Hasher) {
        self.key().hash(hasher);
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
            Self::Period(_, 12) => write!(formatter, "{}", self.date_time().year()),
            Self::Period(_, 3) => write!(formatter, "{}Q{}", self.date_time().year(), self.date_time().quarter()),
            Self::Period(..) => write!(formatter, "{}-{:02}", self.date_time().year(), self.date_time().month()),
            Self::Instant(_) => write!(formatter, "{:?}", self.date_time()),
            Self::Zoned(_, offset) => {
                let (sign, minutes) = (if *offset < 0 { '-' } else { '+' }, offset.unsigned_abs() / 60);
                write!(formatter, "{:?}{sign}{:02}:{:02}", self.date_time(), minutes / 60, minutes % 60)
            }
        }
    }
}

impl Serialize for Stamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Row(row) => serializer.serialize_i64(*row),
            _ => serializer.collect_str(&self.exact()),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Stamp {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged)]
        enum Written {
            Row(u32),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Row(row) => return Ok(Self::Row(row.into())),
            Written::Text(text) => text,
        };
        let zoned =
            |own: DateTime<chrono::FixedOffset>| Self::Zoned(own.timestamp_micros(), own.offset().local_minus_utc());
        (text.parse::<NaiveDate>().map(Self::from))
            .or_else(|_| text.parse::<NaiveDateTime>().map(|own| Self::Instant(own.and_utc().timestamp_micros())))
            .or_else(|_| text.parse().map(zoned))
            .map_err(|_| serde::de::Error::custom(format!("`{text}` is not a date")))
    }
}

/// The median distance between neighbouring stamps, in microseconds.
pub(crate) fn typical_gap(stamps: &[Stamp]) -> Option<i64> {
    let gaps = || stamps.windows(2).map(|pair| pair[1].micros().saturating_sub(pair[0].micros()));
    // Most data has one gap more often than all others together, which is then the median with no sorting.
    if let Some(usual) = gaps().take(3).filter(|&gap| gap > 0).min()
        && 2 * gaps().filter(|&gap| gap == usual).count() >= stamps.len()
    {
        return Some(usual);
    }
    let mut gaps: Vec<i64> = gaps().collect();
    gaps.retain(|&gap| gap > 0);
    let middle = gaps.len().checked_sub(1)? / 2;
    Some(*gaps.select_nth_unstable(middle).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next_two(dates: &[(i32, u32, u32)]) -> Vec<String> {
        let stamps: Vec<_> = dates.iter().map(|&(y, m, d)| Stamp::day(y, m, d).unwrap()).collect();
        Stamp::following(&stamps, 2).iter().map(Stamp::to_string).collect()
    }

    #[test]
    fn slow_dates_read_as_periods_and_serialise_as_days() {
        let read = |dates: [(i32, u32, u32); 3]| {
            let mut stamps = dates.map(|(y, m, d)| Stamp::day(y, m, d).unwrap());
            Stamp::mark_periods(&mut stamps);
            [stamps[1], stamps[1].exact(), Stamp::following(&stamps, 1)[0]].map(|own| own.to_string())
        };
        assert_eq!(read([(1987, 3, 31), (1987, 6, 30), (1987, 9, 30)]), ["1987Q2", "1987-06-30", "1987Q4"]);
        assert_eq!(read([(1986, 1, 1), (1987, 1, 1), (1988, 1, 1)]), ["1987", "1987-01-01", "1989"]);
        assert_eq!(read([(1987, 3, 1), (1987, 4, 1), (1987, 5, 1)])[0], "1987-04");
        assert_eq!(read([(1987, 3, 1), (1987, 3, 29), (1987, 4, 26)])[0], "1987-03-29");
    }

    #[test]
    fn future_dates_keep_the_rhythm() {
        assert_eq!(next_two(&[(2024, 3, 6), (2024, 3, 7), (2024, 3, 8)]), ["2024-03-11", "2024-03-12"]);
        assert_eq!(next_two(&[(2024, 3, 2), (2024, 3, 3), (2024, 3, 4)]), ["2024-03-05", "2024-03-06"]);
        assert_eq!(next_two(&[(2023, 10, 31), (2023, 11, 30), (2023, 12, 29)]), ["2024-01-31", "2024-02-29"]);
        assert_eq!(next_two(&[(1987, 1, 1), (1987, 4, 1), (1987, 7, 1)]), ["1987-10-01", "1988-01-01"]);
    }
}
