//! The results in words, tables and plots.

use crate::{Coefficients, EngleGranger, SeriesRoots, UnitRoots};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, PValueSource, Report, Table, Test, Warning, format_p_value, listed, row,
};

fn source(source: PValueSource) -> &'static str {
    match source {
        PValueSource::Asymptotic => "the textbook formulas, which assume constant volatility",
        PValueSource::Sandwich => "the sandwich, since the model is too large to bootstrap",
        _ => "the wild bootstrap",
    }
}

impl crate::EngleGrangerTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "tests estimates intervals";
    /// The names of the plots.
    pub const FIGURES: &str = "residuals";
}

impl crate::UnitRootTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "unit-roots orders";
    /// The names of the plots.
    pub const FIGURES: &str = "series";
}

impl Report for UnitRoots {
    fn document(&self) -> Document<'_> {
        let count = |verdict: &str| self.series.iter().filter(|series| series.verdict(self.level) == verdict).count();
        let (roots, stationary, mut document) = (count("unit root"), count("stationary"), Document::default());
        let (total, level) = (self.series.len(), self.level);
        document.say(format!(
            "Of {total} series at the {level} level: {roots} with a unit root, {stationary} stationary, {} unclear.",
            total - roots - stationary
        ));
        document.say(format!("Sample: {}. The regressions have {}.", self.sample, self.trend.trend().description()));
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
            tests.map(|(test, result)| (format!("{test} of {}", own.name), result))
        });
        Test::disagreement(named, level).into_iter().for_each(|line| document.say(line));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        vec![Figure::stacked("series", [self.panel.chart()])]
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
        let p_value = format!("p = {}", format_p_value(self.test.p_value)).replace("= <", "< ");
        document.say(format!("At the {level} level, `{first}` {finding} ({p_value})."));
        document.say(format!("Sample: {}. The regression has {}.", self.sample, self.trend.trend().description()));
        let tests = [
            (format!("Engle-Granger, {} lagged changes", self.diff_lags), self.test),
            (format!("Phillips-Ouliaris, bandwidth {}", self.bandwidth), self.phillips_ouliaris),
        ];
        let rows = tests.iter().map(|(name, test)| {
            row![
                name,
                test.statistic,
                test.critical_value.map_or(Cell::PValue(test.asymptotic_p_value.unwrap_or(1.0)), Cell::from),
                Cell::PValue(test.p_value)
            ]
        });
        let beside = if self.test.critical_value.is_some() { format!("{level} critical") } else { "textbook p".into() };
        let title = format!("Tests of no cointegration. P-values come from {}.", source(self.test.source));
        document.show(Table::new("tests", title, ["test", "statistic", &beside, "p-value"], rows));
        Test::disagreement(tests, level).into_iter().for_each(|line| document.say(line));

        let fits = [&self.ols, &self.dols, &self.fmols];
        let slopes = names[1..].iter().enumerate().map(|(j, name)| {
            [row![name], fits.map(|fit| row![fit.slopes[j], fit.standard_errors[j]]).concat()].concat()
        });
        let terms = (0..self.ols.deterministic.len()).map(|j| {
            [row![["const", "trend"][j]], fits.map(|fit| row![fit.deterministic[j], Cell::Empty]).concat()].concat()
        });
        let title = format!(
            "Estimates. DOLS has {} leads and lags; only its and FMOLS's standard errors are valid for tests.",
            self.leads
        );
        let header = ["regressor", "OLS", "s.e. OLS", "DOLS", "s.e. DOLS", "FMOLS", "s.e. FMOLS"];
        document.show(Table::new("estimates", title, header, slopes.chain(terms)).on_screen(20));
        let intervals = names[1..].iter().enumerate().map(|(j, name)| {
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
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let (stamps, title) = (self.residuals.stamps(), format!("The OLS residual of {}", self.sample.columns[0]));
        vec![Figure::stacked(
            "residuals",
            [Chart::over_time(title, stamps, "residual")
                .with("", Layer::series(stamps, self.residuals.column(0).iter().copied()))],
        )]
    }
}

coint_core::display_as_document!(EngleGranger);
