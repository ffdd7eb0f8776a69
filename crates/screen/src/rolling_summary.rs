//! [`Windows`] in words, tables and plots.

use crate::{Window, Windows};
use coint_core::{Cell, Chart, Document, Figure, Layer, Report, Stamp, Table, Warning, counted, percent, row};

const SHOWN_WEIGHTS: usize = 8;

impl crate::Rolling {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "windows spells";
    /// The names of the plots.
    pub const FIGURES: &str = "statistic weights";
}

impl Report for Windows {
    fn document(&self) -> Document<'_> {
        let (mut document, windows, last) = (Document::default(), &self.windows, &self.windows[self.windows.len() - 1]);
        let share = windows.iter().filter(|window| window.rank > 0).count() as f64 / windows.len() as f64;
        let (kind, level) = (if self.expanding { "expanding from" } else { "of" }, self.level);
        document.say(format!(
            "The rank is above 0 in {} of {} {kind} {} rows, at the {level} level by the {} method. In the last, which ends on {}, it is {}.",
            percent(share),
            counted(windows.len(), "window"),
            self.window,
            self.method,
            last.end,
            last.rank
        ));
        document.say(format!("Sample: {}.", self.sample));
        document.say(format!("Model: {}. Lags: {}.", self.model, self.lag_choice.reason));
        let weights = (0..last.beta.ncols())
            .flat_map(|j| self.model.series.iter().map(move |name| format!("beta{} {name}", j + 1)));
        let (statistic, trace, title) = match self.is_weighted {
            true => (
                "weighted statistic",
                "unweighted trace",
                "Every window. Only the statistic and its p-value weight the rows by their volatility.",
            ),
            false => ("statistic", "trace", "Every window"),
        };
        let header = ["end", "rank", statistic, "p-value", trace].map(String::from).into_iter().chain(weights);
        let row = |window: &Window| {
            let weights = window.beta.col_iter().flat_map(|column| column.iter().map(|&weight| weight.into()));
            row![window.end, window.rank, window.statistic, Cell::PValue(window.p_value), window.trace[0]]
                .into_iter()
                .chain(weights)
                .collect()
        };
        document.show(Table::new("windows", title, header, windows.iter().map(row)).on_screen(0));
        let spells = windows
            .chunk_by(|a, b| a.rank == b.rank)
            .map(|spell| row![spell[0].end, spell[spell.len() - 1].end, spell.len(), spell[0].rank]);
        document.show(
            Table::new(
                "spells",
                "Spells of one rank, by the last date of their windows",
                ["from", "to", "windows", "rank"],
                spells,
            )
            .on_screen(20),
        );
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let ends: Vec<Stamp> = self.windows.iter().map(|window| window.end).collect();
        let line = |value: &dyn Fn(&Window) -> f64| Layer::series(&ends, self.windows.iter().map(value));
        let flat =
            |height: f64| Layer::Guide([ends[0], ends[ends.len() - 1]].map(|end| (end.position(), height)).to_vec());
        let threshold = format!("{} threshold", self.level);
        let test = match self.critical_value {
            Some(critical) => Chart::over_time("The test of rank 0, by the end of its window", &ends, "statistic")
                .with("statistic", line(&|window| window.statistic))
                .with(threshold, flat(critical)),
            None => Chart::over_time("The bootstrap test of rank 0, by the end of its window", &ends, "−log10 p")
                .with("evidence against rank 0", line(&|window| -window.p_value.log10()))
                .with(threshold, flat(-self.level.get().log10())),
        };
        let rank = Chart::over_time("The rank", &ends, "rank").with("", line(&|window| window.rank as f64));
        let weights = |j: usize| {
            let names = self.model.series.iter().enumerate().take(SHOWN_WEIGHTS);
            names.fold(
                Chart::over_time(format!("The weights of relation {}", j + 1), &ends, "weight"),
                |chart, (i, name)| chart.with(name, line(&|window| window.beta[(i, j)])),
            )
        };
        vec![
            Figure::stacked("statistic", [test, rank]),
            Figure::stacked("weights", (0..self.windows[0].beta.ncols().min(4)).map(weights)),
        ]
    }
}

coint_core::display_as_document!(Windows);
