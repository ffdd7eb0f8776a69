//! The results in words, tables and plots.

use crate::{BreakSearch, Coefficients, EngleGranger, SeriesRoots, UnitRoots};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, PValueSource, Report, Stamp, Table, Test, Warning, counted, listed, row,
    stated_p_value,
};

/// The plot of a search shows so many series, those with the strongest evidence.
const PLOTTED_SERIES: usize = 4;

fn source(source: PValueSource) -> &'static str {
    match source {
        PValueSource::Asymptotic => "the textbook formulas, which assume constant volatility",
        PValueSource::Sandwich => "the sandwich, since the model is too large to bootstrap",
        _ => "the wild bootstrap",
    }
}

impl crate::EngleGrangerTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "tests estimates intervals series dates";
    /// The names of the plots.
    pub const FIGURES: &str = "residuals fit breaks";
}

impl crate::UnitRootTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "unit-roots orders breaks dates";
    /// The names of the plots.
    pub const FIGURES: &str = "series breaks";
}

impl UnitRoots {
    /// Each series that was searched for a break, with its test, its date and its search.
    fn searches(&self) -> impl Iterator<Item = (usize, Test, Stamp, &BreakSearch)> {
        let numbered = self.series.iter().enumerate();
        numbered.filter_map(|(j, own)| Some((j, own.zivot_andrews?, own.break_date?, own.break_search.as_ref()?)))
    }

    fn describe_breaks<'a>(&'a self, document: &mut Document<'a>) {
        let Some((_, first, _, BreakSearch { shift, trend, .. })) = self.searches().next() else { return };
        let (level, rejected) = (self.level, self.searches().filter(|(_, test, ..)| test.rejects(self.level)).count());
        document.say(format!(
            "With one break in {} at an unknown date, a unit root is rejected for {rejected} of {} series at the {level} level.",
            shift.description(),
            self.series.len()
        ));
        let row = |(j, test, date, search): (usize, Test, Stamp, &BreakSearch)| {
            let verdict = if test.rejects(level) { "stationary" } else { "unit root not rejected" };
            let critical = test.critical_value.map_or(vec![], |value| row![value]);
            let start = row![&self.series[j].name, search.diff_lags, test.statistic];
            [start, critical, row![Cell::PValue(test.p_value), date, verdict]].concat()
        };
        let critical = first.critical_value.map(|_| format!("{level} critical"));
        let header = ["series", "lags", "statistic"].into_iter().chain(critical.as_deref()).chain([
            "p-value",
            "new regime from",
            "verdict",
        ]);
        let title = format!(
            "Zivot-Andrews tests, with {}. The p-values pay for the search. A date means little unless its test rejects.",
            trend.trend().description()
        );
        document.show(Table::new("breaks", title, header, self.searches().map(row)).on_screen(30));
        document.offer("dates", move |name| {
            let rows = self.searches().flat_map(move |(j, .., search)| {
                search.path.points().map(move |(date, statistic)| row![date, &self.series[j].name, statistic])
            });
            Table::new(name, "The t-ratio with a new regime from each date.", ["date", "series", "statistic"], rows)
        });
    }

    fn breaks_figure(&self) -> Option<Figure> {
        let mut shown: Vec<_> = self.searches().collect();
        shown.sort_by(|a, b| a.1.p_value.total_cmp(&b.1.p_value));
        let charts = shown.iter().take(PLOTTED_SERIES).flat_map(|&(j, test, date, search)| {
            let (stamps, name) = (self.panel.stamps(), &self.series[j].name);
            let series = Chart::over_time(format!("{name}: new regime from {date}"), stamps, "")
                .with("", Layer::series(stamps, self.panel.column(j).iter().copied()))
                .with("", Layer::Threshold(date.position()));
            [
                series,
                search.path.chart(format!("Zivot-Andrews, {}", stated(test)), "t-ratio", date, test.critical_value),
            ]
        });
        (!shown.is_empty()).then(|| Figure::grid("breaks", shown.len().min(2), charts))
    }
}

/// "p = 0.012".
fn stated(test: Test) -> String {
    stated_p_value(test.p_value)
}

impl Report for UnitRoots {
    fn document(&self) -> Document<'_> {
        let count = |verdict: &str| self.series.iter().filter(|series| series.verdict(self.level) == verdict).count();
        let (roots, stationary, mut document) = (count("unit root"), count("stationary"), Document::default());
        let (total, level) = (self.series.len(), self.level);
        self.describe_breaks(&mut document);
        let opening = if self.searches().next().is_some() { "Without a break, of" } else { "Of" };
        document.say(format!(
            "{opening} {total} series at the {level} level: {roots} with a unit root, {stationary} stationary, {} unclear.",
            total - roots - stationary
        ));
        document.context(format!(
            "Sample: {}. The regressions have {}.",
            self.sample,
            self.trend.trend().description()
        ));
        let row = |series: &SeriesRoots| {
            let tests = [series.adf, series.df_gls, series.phillips_perron, series.kpss]
                .map(|test| row![test.statistic, Cell::PValue(test.p_value)]);
            [row![&series.name, series.diff_lags], tests.concat(), row![series.verdict(level)]].concat()
        };
        let header = ["series", "lags", "ADF", "p ADF", "DF-GLS", "p GLS", "PP", "p PP", "KPSS", "p KPSS", "verdict"];
        let title = "ADF, DF-GLS and Phillips-Perron test for a unit root, and KPSS for stationarity. The verdict joins ADF and KPSS.";
        document.show(Table::new("unit-roots", title, header, self.series.iter().map(row)).on_screen(30));
        let order = |series: &SeriesRoots| {
            let tests = [Some(series.adf), series.adf_of_changes].map(|test| {
                test.map_or(row![Cell::Empty, Cell::Empty], |test| row![test.statistic, Cell::PValue(test.p_value)])
            });
            [
                row![&series.name],
                tests.concat(),
                row![series.order.map_or("", |order| ["I(0)", "I(1)", "I(2)?"][order])],
            ]
            .concat()
        };
        let header = ["series", "ADF of levels", "p levels", "ADF of changes", "p changes", "order"];
        let title = "The order of integration: the differences that it takes to reject a unit root.";
        document.show(Table::new("orders", title, header, self.series.iter().map(order)).on_screen(30));
        document.say(format!("P-values come from {}.", source(self.series[0].adf.source)));
        let named = self.series.iter().flat_map(|own| {
            let tests = [("ADF", own.adf), ("DF-GLS", own.df_gls), ("PP", own.phillips_perron), ("KPSS", own.kpss)];
            let searched = own.zivot_andrews.map(|test| ("Zivot-Andrews", test));
            searched.into_iter().chain(tests).map(|(test, result)| (format!("{test} of {}", own.name), result))
        });
        Test::disagreement(named, level).into_iter().for_each(|line| document.say(line));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        self.breaks_figure().into_iter().chain([Figure::stacked("series", self.panel.charts())]).collect()
    }
}

coint_core::display_as_document!(UnitRoots);

impl Report for EngleGranger {
    fn document(&self) -> Document<'_> {
        let (mut document, names) = (Document::default(), &self.sample.columns);
        let (level, first, others) = (self.level, &names[0], listed(&names[1..]));
        let finding = match (self.test.rejects(level), self.is_stationary_alone) {
            (_, true) => {
                format!("is stationary by itself, so its stationary residual is no sign of cointegration with {others}")
            }
            (true, _) => format!("is cointegrated with {others}"),
            _ => format!("shows no evidence of cointegration with {others}"),
        };
        let search = self.break_search.as_ref().zip(self.break_date);
        let allowance = search.map_or(String::new(), |(search, date)| match self.test.rejects(level) {
            true => format!(", with a break in {} from {date}", search.shift.description()),
            false => format!(", even with a break in {}", search.shift.description()),
        });
        document.say(format!("At the {level} level, `{first}` {finding}{allowance} ({}).", stated(self.test)));
        if search.is_some() && self.test.rejects(level) && self.without_break.is_some_and(|test| test.rejects(level)) {
            document.say("The test without a break rejects too, so this is no evidence of a break. `coint stability` tests that.");
        }
        document.context(format!("Sample: {}. The regression has {}.", self.sample, self.trend.trend().description()));
        let lags = |count: usize| counted(count, "lagged change");
        let searched = search.map(|(search, _)| (format!("Gregory-Hansen, {}", lags(search.diff_lags)), self.test));
        let unbroken = [
            (format!("Engle-Granger, {}", lags(self.diff_lags)), self.without_break.unwrap_or(self.test)),
            (format!("Phillips-Ouliaris, bandwidth {}", self.bandwidth), self.phillips_ouliaris),
        ];
        let tests: Vec<_> = searched.into_iter().chain(unbroken).collect();
        let rows = tests.iter().map(|(name, test)| {
            row![
                name,
                test.statistic,
                test.critical_value.map_or(test.asymptotic_p_value.map_or(Cell::Empty, Cell::PValue), Cell::from),
                Cell::PValue(test.p_value)
            ]
        });
        let beside = if self.test.critical_value.is_some() { format!("{level} critical") } else { "textbook p".into() };
        let only =
            if search.is_some() { " Only the first allows for a break, and it pays for the search." } else { "" };
        let title = format!("Tests of no cointegration.{only} P-values come from {}.", source(self.test.source));
        document.show(Table::new("tests", title, ["test", "statistic", &beside, "p-value"], rows));
        Test::disagreement(tests, level).into_iter().for_each(|line| document.say(line));

        let fits = [&self.ols, &self.dols, &self.fmols];
        let slopes = self.slope_names.iter().enumerate().map(|(j, name)| {
            [row![name], fits.map(|fit| row![fit.slopes[j], fit.standard_errors[j]]).concat()].concat()
        });
        let terms =
            self.deterministic_names.iter().enumerate().map(|(j, name)| {
                [row![name], fits.map(|fit| row![fit.deterministic[j], Cell::Empty]).concat()].concat()
            });
        let title = format!(
            "Estimates{}. DOLS has {} and {}; only its and FMOLS's standard errors are valid for tests.",
            self.break_date.map_or(String::new(), |date| format!(", given a new regime from {date}")),
            counted(self.leads, "lead"),
            counted(self.leads, "lag")
        );
        let header = ["regressor", "OLS", "s.e. OLS", "DOLS", "s.e. DOLS", "FMOLS", "s.e. FMOLS"];
        document.show(Table::new("estimates", title, header, slopes.chain(terms)).on_screen(20));
        let intervals = self.slope_names.iter().enumerate().map(|(j, name)| {
            let ends = |fit: &Coefficients| {
                fit.slopes_interval.as_ref().map_or(vec![], |own| row![own.lower[j], own.upper[j]])
            };
            [row![name], ends(&self.dols), ends(&self.fmols)].concat()
        });
        let title = format!(
            "{} intervals of the slopes, if there is a relation. They come from {}.",
            level.coverage(),
            source(self.dols.source)
        );
        let header = ["regressor", "DOLS from", "DOLS to", "FMOLS from", "FMOLS to"];
        document.show(Table::new("intervals", title, header, intervals).on_screen(20));
        document.offer("series", move |name| {
            let row =
                |t: usize| row![self.dates[t], self.first.column(0)[t], self.fitted[t], self.spread[t], self.z[t]];
            let title = format!("`{first}`, its OLS fit, their spread, and that spread in standard deviations.");
            Table::new(name, title, ["date", "observed", "fitted", "spread", "z"], (0..self.dates.len()).map(row))
        });
        if let Some((search, _)) = search {
            document.offer("dates", |name| {
                let rows = search.path.points().map(|(date, statistic)| row![date, statistic]);
                Table::new(name, "The t-ratio with a new regime from each date.", ["date", "statistic"], rows)
            });
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let (name, line) =
            (&self.sample.columns[0], |values: &[f64]| Layer::series(&self.dates, values.iter().copied()));
        let chart = |title: String, label: &str| {
            let chart = Chart::over_time(title, &self.dates, label);
            self.break_date.into_iter().fold(chart, |chart, date| chart.with("", Layer::Threshold(date.position())))
        };
        let residuals = chart(format!("The OLS residual of {name}"), "residual").with("", line(&self.spread));
        let fit = chart(format!("{name} and its OLS fit"), "")
            .with(name, line(self.first.column(0)))
            .with("fitted", line(&self.fitted));
        let breaks = self.break_search.as_ref().zip(self.break_date).map(|(search, date)| {
            let title = format!("Gregory-Hansen: new regime from {date}, {}", stated(self.test));
            Figure::stacked(
                "breaks",
                [search.path.chart(title, "t-ratio", date, self.test.critical_value), residuals.clone()],
            )
        });
        breaks.into_iter().chain([Figure::stacked("residuals", [residuals]), Figure::stacked("fit", [fit])]).collect()
    }
}

coint_core::display_as_document!(EngleGranger);
