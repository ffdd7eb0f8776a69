//! What every search for the date of a break has in common.

use coint_core::{Chart, Error, Layer, Opt, Result, Stamp};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// In place of the date of a break, this word asks for a search.
pub const UNKNOWN: &str = "unknown";

/// The percentage of the rows at each end in which no break is sought (Andrews 1993).
const TRIMMED: usize = 15;

/// What changes at a break.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    schemars::JsonSchema,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Shift {
    /// The constant.
    #[default]
    Level,
    /// The slope of the trend, without a jump.
    Trend,
    /// The constant and the slope of the trend.
    Both,
    /// Every coefficient of a cointegrating regression.
    Regime,
}

impl Shift {
    /// Whether `breaks` ask for a search. It refuses [`UNKNOWN`] beside a date, and a `shift` without it.
    ///
    /// ```
    /// use coint_regress::Shift;
    /// assert!(Shift::is_sought(&["unknown".into()], None)?);
    /// assert!(Shift::is_sought(&["unknown".into(), "2020".into()], None).is_err());
    /// # Ok::<(), coint_core::Error>(())
    /// ```
    pub fn is_sought(breaks: &[String], shift: Option<Self>) -> Result<bool> {
        let (is_sought, search) =
            (breaks.iter().any(|date| date.trim().eq_ignore_ascii_case(UNKNOWN)), Opt::Break.set(UNKNOWN));
        if is_sought && breaks.len() > 1 {
            let message = format!("{search} searches for one break, and cannot stand beside another");
            return Err(Error::usage(message, format!("give `{UNKNOWN}` alone")));
        }
        if !is_sought && shift.is_some() {
            let message = format!("{} has no effect without {search}", Opt::Shift);
            return Err(Error::usage(message, format!("add {search}, or leave it out")));
        }
        Ok(is_sought)
    }

    /// What changes, in words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Trend => "trend",
            Self::Both => "level and trend",
            Self::Regime => "all coefficients",
        }
    }
}

/// The rows of so many on which a new regime may start: all but 15% at each end. There are also at least so many
/// rows `before` each, and so many from it on as `after` says.
pub fn candidate_rows(rows: usize, before: usize, after: usize) -> Result<Range<usize>> {
    let trimmed = rows * TRIMMED / 100;
    let candidates = (trimmed + 1).max(before)..(rows + 1).saturating_sub(trimmed.max(after));
    if candidates.is_empty() {
        let needed = (before + after).max(100 * before.max(after) / (100 - TRIMMED) + 2).max(rows + 1);
        return Err(Error::TooFewRows { rows, needed, purpose: "a search for a break".into() });
    }
    Ok(candidates)
}

/// The position and the value of the first least of the `values`. NaN stands for a date that cannot be tested.
pub fn least(values: impl IntoIterator<Item = f64>) -> Option<(usize, f64)> {
    values.into_iter().enumerate().filter(|(_, value)| value.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// A statistic at each date that a search tried.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct StatisticPath {
    /// The first date of the new regime.
    pub dates: Vec<Stamp>,
    /// The statistic, were the break at that date.
    pub statistics: Vec<f64>,
}

impl StatisticPath {
    /// From each row with its statistic. Rows whose statistic is undefined are left out.
    pub fn new(stamps: &[Stamp], points: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let defined = points.into_iter().filter(|(_, statistic)| statistic.is_finite());
        let (dates, statistics) = defined.map(|(row, statistic)| (stamps[row], statistic)).unzip();
        Self { dates, statistics }
    }

    /// Each date with its statistic.
    pub fn points(&self) -> impl Iterator<Item = (Stamp, f64)> {
        self.dates.iter().copied().zip(self.statistics.iter().copied())
    }

    /// The path, with a line at the `date` that was found and at the `critical` value.
    pub fn chart(&self, title: impl Into<String>, y_label: &str, date: Stamp, critical: Option<f64>) -> Chart {
        let chart = Chart::over_time(title, &self.dates, y_label)
            .with("", Layer::series(&self.dates, self.statistics.iter().copied()))
            .with("", Layer::Threshold(date.position()));
        let ends = [self.dates.first(), self.dates.last()].into_iter().flatten();
        match critical {
            Some(value) => {
                chart.with("critical value", Layer::Guide(ends.map(|end| (end.position(), value)).collect()))
            }
            None => chart,
        }
    }
}
