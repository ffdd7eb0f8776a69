//! [`Discoveries`] in words, tables and plots.

use crate::{Basket, Discoveries};
use coint_core::{Cell, Chart, Document, Figure, Layer, Report, Table, Warning, counted, format_p_value, row};
use coint_vecm::written;

impl crate::Scan {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "baskets holdout";
    /// The names of the plots.
    pub const FIGURES: &str = "statistics spreads";
}

impl Basket {
    fn spread(&self) -> String {
        written(&self.columns, &self.weights, usize::MAX)
    }

    fn note(&self) -> Cell {
        match &self.explained_by[..] {
            [] => Cell::Empty,
            [alone] => format!("{alone} is stationary").into(),
            part => format!("due to {}", part.join(", ")).into(),
        }
    }
}

impl Report for Discoveries {
    fn document(&self) -> Document<'_> {
        let (mut document, kind) = (Document::default(), ["pair", "triple", "quadruple"][self.size - 2]);
        let (found, tested) = (
            if self.discoveries == 0 { "None".into() } else { self.discoveries.to_string() },
            counted(self.tested as usize, kind),
        );
        let verb = if self.discoveries <= 1 { "is a" } else { "are" };
        let noun = if self.discoveries <= 1 { "discovery" } else { "discoveries" };
        document.say(match self.best_against_placebo {
            Some(test) => format!(
                "{found} of {tested} {verb} real {noun} at a false discovery rate of {} (the best one has p = {} against the best of {} placebo panels).",
                self.level,
                format_p_value(test.p_value),
                test.draws.unwrap_or(0)
            ),
            None => format!(
                "{found} of {tested} {verb} {noun} at a false discovery rate of {} by Johansen's limit law, which finds many false ones in market data. The default method corrects for that.",
                self.level
            ),
        });
        let held = self.holdout_start.map(|start| format!(" Rows from {start} on were held out.")).unwrap_or_default();
        document.say(format!(
            "Sample: {}.{held} Model: VAR({}) in levels with {}.",
            self.sample,
            self.lags,
            self.trend.description()
        ));
        let row = |basket: &Basket| {
            let Basket { statistic, p_value, q_value, half_life, volatility, z_score, .. } = *basket;
            row![
                basket.spread(),
                statistic,
                Cell::PValue(p_value),
                Cell::PValue(q_value),
                half_life,
                volatility,
                z_score,
                basket.rows,
                basket.note()
            ]
        };
        let header = ["spread", "trace", "p", "q", "half-life", "volatility", "z now", "rows", "note"];
        document
            .show(Table::new("baskets", "The strongest baskets", header, self.baskets.iter().map(row)).on_screen(100));
        if self.holdout_start.is_some() {
            let row = |basket: &Basket| {
                basket.holdout.as_ref().map(|later| {
                    row![basket.spread(), later.rows, Cell::PValue(later.p_value), later.half_life, later.spread_ratio]
                })
            };
            let title = "The same spreads on the rows that were held out. A small ADF p-value and a width near 1 mean that the relation lasted.";
            document.show(
                Table::new(
                    "holdout",
                    title,
                    ["spread", "rows", "p ADF", "half-life", "width"],
                    self.baskets.iter().filter_map(row),
                )
                .on_screen(100),
            );
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let curve = |count: fn(&(f64, f64, f64)) -> f64| {
            self.exceedances
                .iter()
                .rev()
                .filter(|point| count(point) >= 0.01)
                .map(|point| (point.0, count(point).log10()))
                .collect()
        };
        let chance = if self.best_against_placebo.is_some() {
            "mean of the placebo panels"
        } else {
            "expected by Johansen's limit law"
        };
        let counts = Chart::new("Real statistics against chance", "trace statistic", "log10 of the baskets above it")
            .with("real data", Layer::Line(curve(|point| point.1)))
            .with(chance, Layer::Line(curve(|point| point.2)));
        let spread = |basket: &Basket| {
            let path = basket.path.as_ref()?;
            let chart = Chart::over_time(basket.spread(), path.stamps(), "z-score")
                .with("", Layer::series(path.stamps(), path.column(0).iter().copied()));
            Some(
                self.holdout_start
                    .into_iter()
                    .fold(chart, |chart, start| chart.with("held out from here", Layer::Threshold(start.position()))),
            )
        };
        vec![
            Figure::stacked("statistics", [counts]),
            Figure::stacked("spreads", self.baskets.iter().filter_map(spread)),
        ]
    }
}

coint_core::display_as_document!(Discoveries);
