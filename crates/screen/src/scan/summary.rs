//! [`Discoveries`] in words, tables and plots.

use super::{Basket, BasketClass, Discoveries, Scan};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, Panel, Report, Result, Table, Warning, counted, row, stated_p_value,
};
use coint_vecm::written;

const PLOTTED_SPREADS: usize = 3;
const SHOWN_BASKETS: usize = 100;
const BASKET_HEADER: [&str; 9] = ["spread", "trace", "p", "q", "half-life", "volatility", "z now", "rows", "note"];

impl Scan {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "baskets strongest holdout spreads z budget walk steps picks";
    /// The names of the plots.
    pub const FIGURES: &str = "statistics spreads walk";
}

/// The headings of [`legs`].
pub(super) fn legs_header(size: usize) -> impl Iterator<Item = String> {
    (1..=size).flat_map(|i| [format!("member {i}"), format!("weight {i}")])
}

/// A cell for each member and each weight, padded to baskets of this `size`.
pub(super) fn legs(columns: &[String], weights: &[f64], size: usize) -> Vec<Cell> {
    (0..size).flat_map(|i| row![columns.get(i), weights.get(i).copied()]).collect()
}

fn noun(size: usize) -> &'static str {
    ["pair", "triple", "quadruple"].get(size - 2).unwrap_or(&"basket")
}

impl Basket {
    pub(super) fn written(&self) -> String {
        written(&self.columns, &self.weights, usize::MAX)
    }

    fn delisting(&self) -> Option<String> {
        let end = self.delisted.as_ref()?;
        Some(format!("{} delisted; closed on {} at z = {:.2}", end.columns.join(", "), end.date, end.z_score))
    }

    fn row(&self) -> Vec<Cell> {
        let cause = match &self.explained_by[..] {
            [] => None,
            [alone] => Some(format!("{alone} is stationary")),
            part => Some(format!("due to {}", part.join(", "))),
        };
        let note = cause.into_iter().chain(self.delisting()).reduce(|a, b| format!("{a}; {b}"));
        let (p_value, q_value) = (Cell::PValue(self.p_value), Cell::PValue(self.q_value));
        row![
            self.written(),
            self.statistic,
            p_value,
            q_value,
            self.half_life,
            self.volatility,
            self.z_score,
            self.rows,
            note
        ]
    }

    fn later_row(&self) -> Vec<Cell> {
        let cells =
            |own: &super::Holdout| row![own.rows, own.p_value.map(Cell::PValue), own.half_life, own.spread_ratio];
        self.holdout.as_ref().map_or(vec![], cells)
    }
}

impl Discoveries {
    fn verdict(&self) -> String {
        let found = if self.discoveries == 0 { "None".into() } else { self.discoveries.to_string() };
        let tested = match (self.tested as usize, self.size, self.max_size) {
            (count, size @ ..=4, most) if size == most => counted(count, noun(size)),
            (count, size, most) if size == most => format!("{} of {size} series", counted(count, "basket")),
            (count, size, most) => format!("{} of {size} to {most} series", counted(count, "basket")),
        };
        let (verb, noun) = if self.discoveries <= 1 { ("is a", "discovery") } else { ("are", "discoveries") };
        let level = self.level;
        match self.best_against_placebo {
            _ if self.baskets.is_empty() => {
                format!("None of {tested} is a discovery: no strong one passes the filters.")
            }
            Some(test) => format!(
                "{found} of {tested} {verb} real {noun} at a false discovery rate of {level} (the best one has {} against the best of {} placebo panels).",
                stated_p_value(test.p_value),
                test.draws.unwrap_or(0)
            ),
            None => format!(
                "{found} of {tested} {verb} {noun} at a false discovery rate of {level} by Johansen's limit law, which finds many false ones in market data. The default method corrects for that."
            ),
        }
    }

    /// How the baskets were picked and ranked, where that is not by their statistic alone.
    fn method_notes(&self) -> Vec<String> {
        let is_listed = |size: usize| self.classes.iter().any(|class| class.size == size && !class.is_hedged);
        let grown = (self.size..=self.max_size).filter(|&size| !is_listed(size)).collect::<Vec<_>>();
        let grown = match grown[..] {
            [] => None,
            [size] => Some(format!("Baskets of {size} series were grown by forward selection.")),
            [first, .., last] => Some(format!("Baskets of {first} to {last} series were grown by forward selection.")),
        };
        let is_split = self.classes.iter().any(|class| class.is_hedged && is_listed(class.size));
        let split = "Baskets whose changes hedge each other get most of the error budget, so they rank above others with the same statistic.";
        let filters = (!self.filters.is_empty()).then(|| format!("Filters: {}.", self.filters.join("; ")));
        [grown, is_split.then(|| split.into()), filters].into_iter().flatten().collect()
    }

    /// One row for each basket, with a column for each member and weight, and the figures of the holdout.
    fn whole_table(&self, name: &str) -> Table {
        let size = self.baskets.iter().map(|basket| basket.columns.len()).max().unwrap_or(self.size);
        let later = ["holdout rows", "holdout p ADF", "holdout half-life", "holdout width"];
        let later = later.into_iter().filter(|_| self.holdout_start.is_some());
        let header = BASKET_HEADER.map(String::from).into_iter().chain(legs_header(size));
        let row = |own: &Basket| {
            let marks = row![usize::from(own.is_hedged), own.delisted.as_ref().map(|end| end.date)];
            [own.row(), legs(&own.columns, &own.weights, size), marks, own.later_row()].concat()
        };
        let header = header.chain(["hedged", "delisted"].into_iter().chain(later).map(String::from));
        Table::new(name, "The strongest baskets", header, self.baskets.iter().map(row))
    }

    /// A column for each basket, which is empty on the dates on which a member is blank.
    fn dated_table(&self, name: &str, title: &str, series: fn(&Self, usize) -> Result<Panel>) -> Table {
        let stamps = &self.members.stamps;
        let mut rows: Vec<Vec<Cell>> = stamps.iter().map(|&stamp| row![stamp]).collect();
        for index in 0..self.baskets.len() {
            let panel = series(self, index).ok();
            let mut values = panel.iter().flat_map(|own| own.stamps().iter().zip(own.column(0))).peekable();
            for (row, stamp) in rows.iter_mut().zip(stamps) {
                row.push(values.next_if(|(own, _)| *own == stamp).map(|(_, &value)| value).into());
            }
        }
        Table::new(name, title, ["date".into()].into_iter().chain(self.baskets.iter().map(Basket::written)), rows)
    }

    fn statistics_figure(&self) -> Figure {
        let curve = |count: fn(&(f64, f64, f64)) -> f64| {
            let points = self.exceedances.iter().rev().filter(|point| count(point) >= 0.01);
            points.map(|point| (point.0, count(point).log10())).collect()
        };
        let chance = match self.best_against_placebo {
            Some(_) => "mean of the placebo panels",
            None => "expected by Johansen's limit law",
        };
        let axis = match &self.classes[..] {
            [first, _, ..] => {
                let kind = if first.is_hedged { "hedged " } else { "" };
                format!("trace statistic, on the scale of the {kind}baskets of {}", first.size)
            }
            _ => "trace statistic".into(),
        };
        let counts = Chart::new("Real statistics against chance", &axis, "log10 of the baskets above it")
            .with("real data", Layer::Line(curve(|point| point.1)))
            .with(chance, Layer::Line(curve(|point| point.2)));
        Figure::stacked("statistics", [counts])
    }
}

impl Report for Discoveries {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        match &self.walk {
            Some(walk) => {
                walk.describe(&mut document, self.level);
                document.say(format!("The last window starts on {}. {}", self.members.stamps[0], self.verdict()));
            }
            None => document.say(self.verdict()),
        }
        let held = self.holdout_start.map(|start| format!(" Rows from {start} on were held out.")).unwrap_or_default();
        let weighted = if self.best_against_placebo.is_some() { ", on dates weighted by their volatility" } else { "" };
        let model = format!("VAR({}) in levels with {}{weighted}", self.lags, self.trend.description());
        let sample = format!("Sample: {}.{held} Model: {model}.", self.sample);
        document.context([vec![sample], self.method_notes()].concat().join(" "));
        document.offer("baskets", |name| self.whole_table(name));
        if self.baskets.is_empty() {
            return document;
        }
        let rows = self.baskets.iter().map(Basket::row);
        document.show(
            Table::new(
                "strongest",
                format!("The strongest baskets, with half-lives in {}", self.sample.unit()),
                BASKET_HEADER,
                rows,
            )
            .on_screen(SHOWN_BASKETS),
        );
        if self.holdout_start.is_some() {
            let row = |own: &Basket| [row![own.written()], own.later_row(), row![own.delisting()]].concat();
            let title = "The same spreads on the rows that were held out. A small ADF p-value and a width near 1 mean that the relation lasted.";
            let header = ["spread", "rows", "p ADF", "half-life", "width", "note"];
            document.show(Table::new("holdout", title, header, self.baskets.iter().map(row)).on_screen(SHOWN_BASKETS));
        }
        document.offer("spreads", |name| self.dated_table(name, "The spread of each basket", Self::spread));
        document.offer("z", |name| self.dated_table(name, "The z-score of each basket", Self::z));
        document.offer("budget", |name| {
            let kind = |own: &BasketClass| match (
                own.is_hedged,
                self.classes.iter().filter(|other| other.size == own.size).count(),
            ) {
                (true, 1) => "grown",
                (false, 1) => "all",
                (true, _) => "hedged",
                (false, _) => "the rest",
            };
            let row = |own: &BasketClass| row![own.size, kind(own), own.tested as usize, own.share];
            Table::new(
                name,
                "The split of the error budget",
                ["size", "baskets", "tested", "share"],
                self.classes.iter().map(row),
            )
        });
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let spread = |path: Panel| {
            let chart = Chart::over_time(&path.names()[0], path.stamps(), "z-score")
                .with("", Layer::series(path.stamps(), path.column(0).iter().copied()));
            let mark = |chart: Chart, start: &coint_core::Stamp| {
                chart.with("held out from here", Layer::Threshold(start.position()))
            };
            self.holdout_start.iter().fold(chart, mark)
        };
        let spreads = (0..PLOTTED_SPREADS).filter_map(|index| self.z(index).ok()).map(spread);
        let of_baskets =
            (!self.baskets.is_empty()).then(|| [self.statistics_figure(), Figure::stacked("spreads", spreads)]);
        self.walk.iter().map(super::Walk::figure).chain(of_baskets.into_iter().flatten()).collect()
    }
}

coint_core::display_as_document!(Discoveries);
