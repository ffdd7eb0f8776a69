//! [`Windows`] in words, tables and plots.

use super::{Window, Windows};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, Report, Stamp, Table, Warning, counted, format_number, percent, row,
};

const SHOWN_WEIGHTS: usize = 8;
const PLOTTED_RATIOS: usize = 3;
/// A plot leaves out what lies more than so many times the middle half's range beyond that half.
const FAR_OUT: f64 = 4.0;

impl crate::Rolling {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "windows spells last";
    /// The names of the plots.
    pub const FIGURES: &str = "statistic hedge weights";
}

impl Window {
    fn band(&self, ratio: usize) -> Option<(f64, f64)> {
        self.hedge_ratios_interval.as_ref().map(|band| (band.lower[ratio], band.upper[ratio]))
    }

    /// One hedge ratio with the ends of its band.
    fn hedge(&self, ratio: usize) -> Vec<Cell> {
        let (lower, upper) = self.band(ratio).unzip();
        row![self.hedge_ratios[ratio], lower, upper]
    }
}

/// The range that a plot of these values shows. A window without a relation can have any hedge ratio or half-life, and
/// would flatten all others.
fn plotted_range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let mut sorted: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    sorted.sort_by(f64::total_cmp);
    let quartile = |number: usize| sorted.get(number * sorted.len() / 4).copied().unwrap_or(0.0);
    let reach = FAR_OUT * (quartile(3) - quartile(1));
    (quartile(1) - reach, quartile(3) + reach)
}

impl Windows {
    fn last_table(&self, last: &Window) -> Table {
        let pace = last
            .half_life
            .map_or("does not revert".into(), |rows| format!("has a half-life of {}", self.sample.duration(rows)));
        let band = match (&last.hedge_ratios_interval, last.rank) {
            (Some(_), _) => format!("with {} bands", self.level.coverage()),
            (None, 0) => "which mean little at rank 0".into(),
            (None, _) => "to which the data sets no bound".into(),
        };
        let title = format!(
            "The hedge ratios of {} in the last window, {band}. The spread {pace}, and its z-score is {}.",
            self.model.series[0],
            format_number(last.z_score)
        );
        let rows = self.model.series[1..].iter().enumerate().map(|(j, name)| [row![name], last.hedge(j)].concat());
        Table::new("last", title, ["series", "hedge ratio", "lower", "upper"], rows).on_screen(20)
    }

    fn hedge_figure(&self, ends: &[Stamp]) -> Figure {
        let with_line = |chart: Chart, value: &dyn Fn(&Window) -> Option<f64>, (low, high): (f64, f64)| {
            let point = |window: &Window| {
                Some((window.end.position(), value(window).filter(|own| (low..=high).contains(own))?))
            };
            let points: Vec<_> = self.windows.iter().map(point).collect();
            let cut = points
                .iter()
                .zip(&self.windows)
                .filter(|(point, window)| point.is_none() && value(window).is_some())
                .count();
            let title = if cut == 0 {
                chart.title
            } else {
                format!("{} ({} off the scale)", chart.title, counted(cut, "window"))
            };
            let line = points.into_iter().flatten().collect();
            Chart { title, ..chart }.with("", Layer::Line(line))
        };
        let ratio = |j: usize| {
            let ends_of = |window: &Window| window.band(j).map_or([window.hedge_ratios[j]; 2], Into::into);
            let (low, high) = plotted_range(self.windows.iter().flat_map(ends_of));
            let point =
                |own: &Window| own.band(j).map(|(a, b)| (own.end.position(), a.clamp(low, high), b.clamp(low, high)));
            let title = format!("Units of {} for each of {}", self.model.series[j + 1], self.model.series[0]);
            let (mut chart, mut label) =
                (Chart::over_time(title, ends, "hedge ratio"), format!("{} band", self.level.coverage()));
            for spell in self.windows.split(|window| window.band(j).is_none()).filter(|spell| !spell.is_empty()) {
                chart = chart.with(std::mem::take(&mut label), Layer::Band(spell.iter().filter_map(point).collect()));
            }
            with_line(chart, &|window| Some(window.hedge_ratios[j]), (low, high))
        };
        let lives = plotted_range(self.windows.iter().filter_map(|window| window.half_life));
        let half_life =
            with_line(Chart::over_time("The half-life", ends, self.sample.unit()), &|window| window.half_life, lives);
        let z = Chart::over_time("The spread at the end of each window", ends, "z-score")
            .with("", Layer::series(ends, self.windows.iter().map(|window| window.z_score)));
        let half_life = self.windows.iter().any(|window| window.half_life.is_some()).then_some(half_life);
        Figure::stacked(
            "hedge",
            (0..PLOTTED_RATIOS.min(self.model.series.len() - 1)).map(ratio).chain(half_life).chain([z]),
        )
    }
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
        document.context(format!("Sample: {}.", self.sample));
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
        let hedges = self.model.series[1..]
            .iter()
            .flat_map(|name| ["hedge", "lower", "upper"].map(|part| format!("{part} {name}")));
        let header = ["end", "rank", statistic, "p-value", trace].map(String::from).into_iter().chain(weights);
        let header: Vec<String> = header.chain(hedges).chain(["half-life", "z"].map(String::from)).collect();
        let row = |window: &Window| {
            let weights = window.beta.col_iter().flat_map(|column| column.iter().map(|&weight| weight.into()));
            row![window.end, window.rank, window.statistic, Cell::PValue(window.p_value), window.trace[0]]
                .into_iter()
                .chain(weights)
                .chain((0..window.hedge_ratios.len()).flat_map(|j| window.hedge(j)))
                .chain(row![window.half_life, window.z_score])
                .collect()
        };
        document.offer("windows", move |name| Table::new(name, title, &header, windows.iter().map(row)));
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
        if !last.hedge_ratios.is_empty() {
            document.show(self.last_table(last));
        }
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
            self.hedge_figure(&ends),
            Figure::stacked("weights", (0..self.windows[0].beta.ncols().min(4)).map(weights)),
        ]
    }
}

coint_core::display_as_document!(Windows);
