//! How often a series is observed.

use crate::calendar::{DAY, typical_gap};
use crate::{Error, Opt, Result, Stamp};
use std::fmt;

const HOUR: i64 = DAY / 24;
/// The units of an interval, longest first, in microseconds.
const UNITS: [(&str, i64); 6] =
    [("d", DAY), ("h", HOUR), ("min", HOUR / 60), ("s", 1_000_000), ("ms", 1000), ("us", 1)];
const NAMED: [(&str, Frequency); 6] = [
    ("intraday", Frequency::Intraday),
    ("daily", Frequency::Daily),
    ("weekly", Frequency::Weekly),
    ("monthly", Frequency::Monthly),
    ("quarterly", Frequency::Quarterly),
    ("yearly", Frequency::Yearly),
];

/// How often a series is observed, or is to be resampled.
///
/// ```
/// use coint_core::Frequency;
/// assert_eq!("5min".parse(), Ok(Frequency::Every(300_000_000)));
/// assert_eq!("weekly".parse(), Ok(Frequency::Weekly));
/// ```
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
#[schemars(with = "String")]
pub enum Frequency {
    /// Every so many microseconds. Resampled intervals are labelled by their start.
    Every(i64),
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
    /// The frequency of sorted stamps, if they are dates with a usual spacing. It is never [`Frequency::Every`].
    pub fn of(stamps: &[Stamp]) -> Option<Self> {
        match typical_gap(stamps).filter(|_| stamps[0].is_dated())? / HOUR {
            ..20 => Some(Self::Intraday),
            20..=96 => Some(Self::Daily),
            140..=200 => Some(Self::Weekly),
            640..=800 => Some(Self::Monthly),
            2080..=2300 => Some(Self::Quarterly),
            8600..=8900 => Some(Self::Yearly),
            _ => None,
        }
    }

    pub(crate) fn months(self) -> Option<u32> {
        match self {
            Self::Monthly => Some(1),
            Self::Quarterly => Some(3),
            Self::Yearly => Some(12),
            _ => None,
        }
    }

    /// About how many microseconds a period lasts.
    pub(crate) fn length(self) -> i64 {
        match self {
            Self::Every(micros) => micros,
            Self::Intraday => 0,
            Self::Daily => DAY,
            Self::Weekly => 7 * DAY,
            _ => 30 * DAY * self.months().map_or(1, i64::from),
        }
    }

    /// The length of an interval that is no whole number of days, and so is labelled by a time.
    pub(crate) fn clock_interval(self) -> Option<i64> {
        if let Self::Every(micros) = self { Some(micros).filter(|micros| micros % DAY != 0) } else { None }
    }

    /// The label of the period in which `stamp` falls, by its local calendar and clock.
    pub fn period_of(self, stamp: Stamp) -> Stamp {
        let day = stamp.local_micros().div_euclid(DAY);
        match (self, self.months()) {
            (_, Some(months)) => {
                let first = stamp.month_number() - stamp.month_number().rem_euclid(months as i32);
                Stamp::day(first.div_euclid(12), first.rem_euclid(12) as u32 + 1, 1).unwrap_or(stamp)
            }
            (Self::Weekly, _) => Stamp::Day(day - (day + 3).rem_euclid(7) + 4),
            (Self::Daily, _) => Stamp::Day(day),
            (Self::Every(micros @ 1..), _) if micros % DAY == 0 => Stamp::Day(day - day.rem_euclid(micros / DAY)),
            (Self::Every(micros @ 1..), _) => stamp.at(stamp.micros() - stamp.local_micros().rem_euclid(micros)),
            _ => stamp,
        }
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Every(micros) = *self {
            let (unit, length) = UNITS.into_iter().find(|(_, length)| micros % length == 0).unwrap_or(("us", 1));
            return write!(formatter, "{}{unit}", micros / length);
        }
        formatter.write_str(NAMED.iter().find(|(_, named)| named == self).map_or("", |(name, _)| name))
    }
}

impl std::str::FromStr for Frequency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let interval = || {
            let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
            let (_, length) = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()) && unit != "MS")?;
            let micros = count.parse::<i64>().ok()?.checked_mul(*length).filter(|&micros| micros > 0)?;
            Some(if micros == DAY { Self::Daily } else { Self::Every(micros) })
        };
        NAMED.iter().find(|(name, _)| *name == text).map(|&(_, named)| named).or_else(interval).ok_or_else(|| {
            let choices = "daily, weekly, monthly, quarterly, yearly, or an interval such as 100ms, 1s, 5min or 4h";
            Error::usage(format!("`{text}` is not {choices}"), format!("give {} one of these", Opt::Resample))
        })
    }
}

impl From<Frequency> for String {
    fn from(frequency: Frequency) -> Self {
        frequency.to_string()
    }
}

impl TryFrom<String> for Frequency {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
