//! Axes with round ticks: multiples of 1, 2 and 5, or the starts of years, months and days.

use chrono::{DateTime, Datelike, NaiveDate};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Axis {
    pub low: f64,
    pub high: f64,
    ticks: Vec<(f64, String)>,
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).take(50).map(move |i| i as f64 * step)
}

fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

impl Axis {
    /// An axis whose ticks are `least` or more apart. For dates, positions are days since 1970.
    pub fn new(low: f64, high: f64, least: f64, is_dated: bool) -> Self {
        Self { low, high, ticks: if is_dated { date_ticks(low, high, least) } else { number_ticks(low, high, least) } }
    }

    pub fn label(&self, position: f64) -> String {
        self.ticks.iter().find(|(tick, _)| *tick == position).map_or(String::new(), |(_, label)| label.clone())
    }

    pub fn longest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

fn number_ticks(low: f64, high: f64, least: f64) -> Vec<(f64, String)> {
    let (step, largest) = (round_step(least), low.abs().max(high.abs()));
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let digits = (largest.log10().floor() - step.log10().floor()).max(0.0) as usize;
    let label = |tick: f64| {
        if (1e-4..1e7).contains(&largest) || tick == 0.0 {
            format!("{tick:.decimals$}")
        } else {
            format!("{tick:.digits$e}")
        }
    };
    multiples(low, high, step).map(|tick| (tick, label(tick).replace('-', "−"))).collect()
}

fn date_ticks(low: f64, high: f64, least: f64) -> Vec<(f64, String)> {
    let moment = |days: f64| DateTime::from_timestamp((days * 86_400.0).round() as i64, 0).unwrap_or_default();
    if least <= 10.0 {
        let minutes = [1.0, 5.0, 15.0, 30.0, 60.0, 180.0, 360.0, 720.0, 1440.0, 2880.0, 7200.0, 10_080.0, 20_160.0];
        let step =
            minutes.into_iter().map(|minutes| minutes / 1440.0).find(|&step| step >= 1.5 * least).unwrap_or(21.0);
        let format = if step < 1.0 { "%m-%d %H:%M" } else { "%Y-%m-%d" };
        return multiples(low, high, step).map(|tick| (tick, moment(tick).format(format).to_string())).collect();
    }
    let step = [1.0, 2.0, 3.0, 6.0]
        .into_iter()
        .find(|months| months * 30.5 >= 1.2 * least)
        .unwrap_or_else(|| 12.0 * round_step(least / 365.0).max(1.0));
    let month = |days: f64| f64::from(moment(days).year() * 12 + moment(days).month0() as i32);
    let tick = |month: f64| {
        let date = NaiveDate::from_ymd_opt(month as i32 / 12, month as u32 % 12 + 1, 1)?;
        Some((
            coint_core::Stamp::from(date).position(),
            date.format(if step < 12.0 { "%Y-%m" } else { "%Y" }).to_string(),
        ))
    };
    multiples(month(low), month(high), step).filter_map(tick).filter(|(position, _)| *position >= low).collect()
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * (value - self.low) / (self.high - self.low)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(position, _)| *position).filter(|_| !hint.weight().allow_light_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.label(*value)
    }
}
