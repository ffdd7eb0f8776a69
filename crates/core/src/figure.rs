//! Plots as data. Results say what to draw; `coint-report` draws it.

use crate::{Error, Opt, Result, Stamp, listed};
use serde::{Deserialize, Serialize};

/// One image: charts in a grid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// A short name by which users pick it.
    pub name: String,
    /// The charts, row by row.
    pub charts: Vec<Chart>,
    /// The number of charts in a row.
    pub columns: usize,
    /// A line beneath them, such as how shocks are identified and what a band covers.
    pub caption: String,
}

impl Figure {
    /// Charts above one another.
    pub fn stacked(name: &str, charts: impl IntoIterator<Item = Chart>) -> Self {
        Self::grid(name, 1, charts)
    }

    /// Charts in rows of so many `columns`.
    pub fn grid(name: &str, columns: usize, charts: impl IntoIterator<Item = Chart>) -> Self {
        Self { name: name.into(), charts: charts.into_iter().collect(), columns, caption: String::new() }
    }

    /// The figure with a line beneath it.
    pub fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// The figure with a line at each of these dates, in charts that run over time.
    pub fn with_breaks(mut self, dates: &[Stamp]) -> Self {
        for (i, chart) in self.charts.iter_mut().enumerate() {
            let label = |date: &Stamp| if i == 0 { format!("break at {date}") } else { String::new() };
            chart.layers.extend(dates.iter().map(|date| (label(date), Layer::Threshold(date.position()))));
        }
        self
    }

    /// The figure called `name` among `figures`, or else the first.
    pub fn pick(figures: Vec<Self>, name: Option<&str>) -> Result<Self> {
        let names: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
        figures.into_iter().find(|figure| name.is_none_or(|name| name == figure.name)).ok_or_else(|| match name {
            Some(name) => {
                Error::usage(format!("this result has no plot `{name}`"), format!("its plots are {}", listed(&names)))
            }
            None => Error::usage("this result has no plot", format!("leave out {}", Opt::Plot)),
        })
    }
}

/// One pair of axes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// The heading.
    pub title: String,
    /// The name of the horizontal axis.
    pub x_label: String,
    /// The name of the vertical axis.
    pub y_label: String,
    /// Whether x is a [`Stamp::position`] of dates.
    pub is_dated: bool,
    /// Whether a unit has the same length on both axes.
    pub is_square: bool,
    /// What is drawn, back to front, each with its legend entry or an empty one.
    pub layers: Vec<(String, Layer)>,
}

impl Chart {
    /// Empty axes.
    pub fn new(title: impl Into<String>, x_label: &str, y_label: &str) -> Self {
        Self { title: title.into(), x_label: x_label.into(), y_label: y_label.into(), ..Self::default() }
    }

    /// Empty axes whose x runs over `stamps`.
    pub fn over_time(title: impl Into<String>, stamps: &[Stamp], y_label: &str) -> Self {
        let is_dated = stamps.first().is_some_and(|stamp| stamp.is_dated());
        Self { is_dated, ..Self::new(title, if is_dated { "" } else { "row" }, y_label) }
    }

    /// Adds a layer on top.
    pub fn with(mut self, label: impl Into<String>, layer: Layer) -> Self {
        self.layers.push((label.into(), layer));
        self
    }
}

/// Something drawn on a [`Chart`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Layer {
    /// A curve through (x, y).
    Line(Vec<(f64, f64)>),
    /// A dashed curve to compare with.
    Guide(Vec<(f64, f64)>),
    /// Dots.
    Points(Vec<(f64, f64)>),
    /// Dots that stand out.
    Marks(Vec<(f64, f64)>),
    /// Bars of (left, right, height).
    Bars(Vec<(f64, f64, f64)>),
    /// A shaded region of (x, lower, upper).
    Band(Vec<(f64, f64, f64)>),
    /// A shaded range of x.
    Span(f64, f64),
    /// A dashed vertical line.
    Threshold(f64),
}

impl Layer {
    /// A series over time.
    pub fn series(stamps: &[Stamp], values: impl IntoIterator<Item = f64>) -> Self {
        Self::Line(stamps.iter().map(|stamp| stamp.position()).zip(values).collect())
    }

    /// The graph of `function` from `low` to `high`, sampled more densely near the ends.
    pub fn graph(low: f64, high: f64, function: impl Fn(f64) -> f64) -> Self {
        let x = |i: u32| low + (high - low) * (std::f64::consts::FRAC_PI_2 * f64::from(i) / 200.0).sin().powi(2);
        Self::Line((0..=200).map(|i| (x(i), function(x(i)))).collect())
    }

    /// A histogram of `values` with total area 1, in bins `width` wide from 0 on.
    pub fn histogram(values: &[f64], width: f64) -> Self {
        let mut counts = std::collections::BTreeMap::new();
        values.iter().for_each(|value| *counts.entry((value / width).floor() as i64).or_insert(0.0) += 1.0);
        let edge = |bin: i64| bin as f64 * width;
        let bar = |(bin, count): (i64, f64)| (edge(bin), edge(bin + 1), count / (values.len() as f64 * width));
        Self::Bars(counts.into_iter().map(bar).collect())
    }
}
