//! A [`Stability`] in words, tables and plots.

use super::{CoefficientChange, LongRunMatrix, Stability, StabilityTest};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, PValueSource, Report, Table, Test, Warning, counted, row, stated_p_value,
};
use coint_linalg::Mat;

const PLOTTED_RELATIONS: usize = 3;
const PLOTTED_LINES: usize = 6;

impl StabilityTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "constancy regimes ratios recursive";
    /// The names of the plots.
    pub const FIGURES: &str = "constancy recursive";
}

fn stated(test: Test) -> String {
    stated_p_value(test.p_value)
}

impl Stability {
    fn changes(&self) -> [(LongRunMatrix, &CoefficientChange); 2] {
        [(LongRunMatrix::Beta, &self.beta), (LongRunMatrix::Alpha, &self.alpha)]
    }

    /// The verdict in one sentence.
    pub fn headline(&self) -> String {
        let (level, p_value) = (self.level, stated(self.test));
        if !self.test.rejects(level) {
            return format!("At the {level} level, there is no evidence that beta or alpha changed ({p_value}).");
        }
        let what = match self.decided_by {
            LongRunMatrix::Beta => "the relations (beta)",
            LongRunMatrix::Alpha => "the adjustment (alpha)",
        };
        format!(
            "At the {level} level the model is not constant ({p_value}). The clearest change is in {what}, from {}.",
            self.break_date
        )
    }

    fn tests_table(&self) -> Table {
        let critical = self.beta.test.critical_value.map(|_| format!("{} critical", self.level));
        let row = |name: String, test: Test, date| {
            let critical = critical.as_ref().map_or(vec![], |_| row![test.critical_value]);
            [row![name, test.statistic], critical, row![Cell::PValue(test.p_value), Cell::from(date)]].concat()
        };
        let rows = self.changes().map(|(matrix, own)| row(matrix.to_string(), own.test, own.break_date));
        let source = match self.test.source {
            PValueSource::Asymptotic => "limit laws, which assume constant volatility",
            _ => "the wild bootstrap",
        };
        let title = format!(
            "The largest likelihood ratio of a change, over {}. P-values come from {source}, and pay for the search.",
            counted(self.beta.path.dates.len(), "date")
        );
        let header =
            ["change in", "ratio"].into_iter().chain(critical.as_deref()).chain(["p-value", "new regime from"]);
        Table::new(
            "constancy",
            title,
            header,
            rows.into_iter().chain([row("either".into(), self.test, self.break_date)]),
        )
    }

    fn regimes_table(&self) -> Table {
        let row = |(relation, series): (usize, usize)| {
            let at = |own: &Mat<f64>| Cell::from((series < own.nrows()).then(|| own[(series, relation)]));
            let cells = self.changes().into_iter().flat_map(|(_, own)| [at(&own.before), at(&own.after)]);
            row![relation + 1, &self.beta_names[series]].into_iter().chain(cells).collect()
        };
        let entries =
            (0..self.rank).flat_map(|relation| (0..self.beta_names.len()).map(move |series| (relation, series)));
        let title = "Each matrix before and after its own most likely date. The search inflates a difference that is not significant.";
        let header = ["relation", "series", "beta before", "beta after", "alpha before", "alpha after"];
        Table::new("regimes", title, header, entries.map(row)).on_screen(20)
    }

    fn recursive_table(&self, name: &str) -> Table {
        let (own, mut header) = (&self.recursive, vec!["date".to_string()]);
        for relation in 1..=self.rank {
            header.push(format!("eigenvalue {relation}"));
            header.extend(self.beta_names.iter().map(|name| format!("beta[{relation},{name}]")));
            header.extend(self.model.series.iter().map(|name| format!("alpha[{relation},{name}]")));
        }
        let row = |i: usize| {
            let of = |j: usize| {
                [own.eigenvalues[i][j]]
                    .into_iter()
                    .chain(own.beta[i].col(j).iter().chain(own.alpha[i].col(j).iter()).copied())
            };
            row![own.dates[i]].into_iter().chain((0..self.rank).flat_map(of).map(Cell::from)).collect()
        };
        Table::new(name, "The estimates on the rows up to each date.", header, (0..own.dates.len()).map(row))
    }

    fn recursive_figure(&self) -> Figure {
        let own = &self.recursive;
        let chart = |title: String, lines: &mut dyn Iterator<Item = (String, Vec<f64>)>| {
            let empty = Chart::over_time(title, &own.dates, "");
            lines
                .take(PLOTTED_LINES)
                .fold(empty, |chart, (name, values)| chart.with(name, Layer::series(&own.dates, values)))
        };
        let mut eigenvalues =
            (0..self.rank).map(|j| (format!("relation {}", j + 1), own.eigenvalues.iter().map(|all| all[j]).collect()));
        let mut charts = vec![chart("Eigenvalues, on the rows up to each date".into(), &mut eigenvalues)];
        for j in 0..self.rank.min(PLOTTED_RELATIONS) {
            // The first r rows of β are the identity.
            for (matrix, estimates, series) in [
                ("Beta", &own.beta, self.rank..self.beta_names.len()),
                ("Alpha", &own.alpha, 0..self.model.series.len()),
            ] {
                let line = |i: usize| (self.beta_names[i].clone(), estimates.iter().map(|all| all[(i, j)]).collect());
                let title = format!("{matrix} of relation {}, which has 1 for {}", j + 1, self.beta_names[j]);
                charts.extend((!series.is_empty()).then(|| chart(title, &mut series.clone().map(line))));
            }
        }
        Figure::stacked("recursive", charts)
    }
}

impl Report for Stability {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        document.say(self.headline());
        if self.changes().iter().all(|(_, own)| own.test.rejects(self.level)) {
            document.say("Both tests reject. A change in one matrix also disturbs the test of the other, so both need not have changed.");
        }
        document.context(format!("Sample: {}.", self.sample.without(&self.model.exog)));
        let weights = if self.is_weighted { ", on volatility-weighted rows" } else { "" };
        document.say(format!("Model: {}, and {}{weights}.", self.model, counted(self.rank, "unrestricted relation")));
        document.show(self.tests_table());
        document.show(self.regimes_table());
        document.offer("ratios", |name| {
            let rows = self.changes().into_iter().flat_map(|(matrix, own)| {
                own.path.points().map(move |(date, ratio)| row![date, matrix.to_string(), ratio])
            });
            Table::new(
                name,
                "The likelihood ratio of a new regime from each date.",
                ["date", "change in", "ratio"],
                rows,
            )
        });
        document.offer("recursive", |name| self.recursive_table(name));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let charts = self.changes().map(|(matrix, own)| {
            let title = format!("A change in {matrix}: most likely on {}, {}", own.break_date, stated(own.test));
            own.path.chart(title, "likelihood ratio", own.break_date, own.test.critical_value)
        });
        vec![Figure::stacked("constancy", charts), self.recursive_figure()]
    }
}

coint_core::display_as_document!(Stability);
