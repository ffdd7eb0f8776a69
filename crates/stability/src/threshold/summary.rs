//! The result in words, tables and plots.

use super::{Threshold, ThresholdTest};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, Report, Table, Warning, counted, extremes, format_number, percent, row,
    stated_p_value,
};
use coint_linalg::mean;

const SIDES: [&str; 2] = ["lower", "upper"];
const PLOTTED_SERIES: usize = 6;
/// The plot of adjustment shows about so many means of the data. A regime has at least five, of five rows or more.
const DOTS: usize = 30;
const LEAST_DOTS: usize = 5;

impl ThresholdTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "adjustment coefficients statistics series";
    /// The names of the plots.
    pub const FIGURES: &str = "adjustment statistic regimes";
}

impl Threshold {
    /// The verdict in one sentence.
    pub fn headline(&self) -> String {
        let finding = match self.test.rejects(self.level) {
            true => format!("the series adjust differently once the gap is above {}", format_number(self.threshold)),
            false => "there is no evidence that adjustment depends on the size of the gap".into(),
        };
        let p_value = stated_p_value(self.test.p_value);
        format!("At the {} level, {finding} (sup-LM = {:.2}, {p_value}).", self.level, self.test.statistic)
    }

    /// The coefficients in these `columns`, with the two regimes side by side.
    fn coefficients_table(&self, name: &str, title: &str, columns: std::ops::Range<usize>) -> Table {
        let entries = (0..self.model.series.len()).flat_map(|i| columns.clone().map(move |j| (i, j)));
        let rows = entries.map(|(i, j)| {
            let sides = self.regimes.iter().flat_map(|own| row![own.coefficients[(i, j)], own.standard_errors[(i, j)]]);
            row![format!("d.{}", self.model.series[i]), &self.coefficient_names[j]].into_iter().chain(sides).collect()
        });
        Table::new(name, title, ["equation", "regressor", "lower", "s.e. lower", "upper", "s.e. upper"], rows)
    }

    fn series_table(&self, name: &str) -> Table {
        let names = self.model.series.iter().flat_map(|name| [format!("fitted {name}"), format!("residual {name}")]);
        let rows = (0..self.dates.len()).map(|t| {
            let fits = (0..self.fitted.ncols()).flat_map(|j| [self.fitted[(t, j)], self.residuals[(t, j)]]);
            let first = row![self.dates[t], self.gap[t], self.z[t], SIDES[self.regime[t] as usize]];
            first.into_iter().chain(fits.map(Cell::from)).collect()
        });
        let header = ["date", "gap", "z", "regime"].map(String::from).into_iter().chain(names);
        Table::new(name, "The gap on the row before each date, the regime that it sets, and the fit.", header, rows)
    }

    /// What the gap and the constant add to the change in one series, with the mean residuals about that.
    fn adjustment_chart(&self, series: usize) -> Chart {
        let constant = self.coefficient_names.get(self.rank).filter(|name| *name == "const").map(|_| self.rank);
        let mut chart = Chart::new(format!("How {} adjusts", self.model.series[series]), "gap", "expected change");
        let mut dots = vec![];
        for (side, own) in self.regimes.iter().enumerate() {
            let pull =
                |gap: f64| own.alpha[(series, 0)] * gap + constant.map_or(0.0, |j| own.coefficients[(series, j)]);
            let mut rows: Vec<usize> = (0..self.gap.len()).filter(|&t| self.regime[t] as usize == side).collect();
            rows.sort_by(|&a, &b| self.gap[a].total_cmp(&self.gap[b]));
            let bins = (DOTS * rows.len() / self.gap.len()).max(LEAST_DOTS).min(rows.len() / LEAST_DOTS).max(1);
            for bin in (0..bins).map(|i| &rows[i * rows.len() / bins..(i + 1) * rows.len() / bins]) {
                let (gaps, residuals): (Vec<f64>, Vec<f64>) =
                    bin.iter().map(|&t| (self.gap[t], self.residuals[(t, series)])).unzip();
                dots.push((mean(&gaps), pull(mean(&gaps)) + mean(&residuals)));
            }
            let line = [rows[0], rows[rows.len() - 1]].map(|t| (self.gap[t], pull(self.gap[t])));
            chart = chart.with(format!("{} regime", SIDES[side]), Layer::Line(line.into()));
        }
        let (low, high) = extremes(self.gap.iter().copied());
        chart
            .with("means of the data", Layer::Points(dots))
            .with("", Layer::Guide(vec![(low, 0.0), (high, 0.0)]))
            .with("", Layer::Threshold(self.threshold))
    }
}

impl Report for Threshold {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        document.say(self.headline());
        let weights = if self.is_weighted { ", weighted by volatility" } else { "" };
        document.context(format!("Sample: {}. Model: {}{weights}.", self.sample.without(&self.model.exog), self.model));
        let lower = self.regimes[0].observations;
        document.say(format!(
            "The gap is {}{}. The {} threshold is {}, with {} ({}) at or below it and {} above.",
            self.relations[0],
            if self.rank > 1 { format!(", the first of {} relations", self.rank) } else { String::new() },
            if self.test.rejects(self.level) { "most likely" } else { "best candidate for a" },
            format_number(self.threshold),
            counted(lower, "observation"),
            percent(lower as f64 / self.dates.len() as f64),
            self.regimes[1].observations
        ));
        let title =
            "Adjustment in the two regimes. The errors allow for changing volatility, and take the threshold as known.";
        let with_constant =
            self.rank + usize::from(self.coefficient_names.get(self.rank).is_some_and(|name| name == "const"));
        document.show(self.coefficients_table("adjustment", title, 0..with_constant).on_screen(30));
        document.say(format!(
            "The p-value comes from {} of the wild bootstrap, each searched over the same {}.",
            counted(self.test.draws.unwrap_or(0), "draw"),
            counted(self.candidates.len(), "threshold")
        ));
        document.offer("coefficients", |name| {
            self.coefficients_table(
                name,
                "All coefficients that differ between the regimes.",
                0..self.coefficient_names.len(),
            )
        });
        document.offer("statistics", |name| {
            let rows = self.candidates.iter().zip(&self.statistics).map(|(&gap, &statistic)| row![gap, statistic]);
            Table::new(name, "The LM statistic at each threshold.", ["threshold", "LM"], rows)
        });
        document.offer("series", |name| self.series_table(name));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let charts: Vec<Chart> =
            (0..self.model.series.len().min(PLOTTED_SERIES)).map(|j| self.adjustment_chart(j)).collect();
        let statistic = Chart::new("The LM statistic at each threshold", "threshold", "LM")
            .with("", Layer::Line(self.candidates.iter().copied().zip(self.statistics.iter().copied()).collect()))
            .with("most likely threshold", Layer::Threshold(self.threshold));
        let ends = [0, self.dates.len() - 1].map(|t| (self.dates[t].position(), self.threshold));
        let regimes = Chart::over_time(format!("The gap: {}", self.relations[0]), &self.dates, "gap")
            .with("", Layer::series(&self.dates, self.gap.iter().copied()))
            .with("threshold", Layer::Guide(ends.into()));
        vec![
            Figure::grid("adjustment", 2.min(charts.len()), charts),
            Figure::stacked("statistic", [statistic]),
            Figure::stacked("regimes", [regimes]),
        ]
    }
}

coint_core::display_as_document!(Threshold);
