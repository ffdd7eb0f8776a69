use super::{Coefficients, coefficient_table, levels_table};
use crate::{ChiSquared, MatrixInterval, SeriesTests, Vecm, VecmReport, eigenvector_table, relations_figure, written};
use coint_core::{Cell, Document, Figure, Report, Table, Test, Warning, counted, row, stated_p_value};
use coint_linalg::{Mat, Matrix, from_rows};

/// A matrix of more relations is wider than a screen, and one of more series longer.
const WIDEST_MATRIX: usize = 8;
const TALLEST_MATRIX: usize = 16;

impl Vecm {
    /// The verdict on the restrictions, in words.
    pub fn restriction_sentence(&self) -> Option<String> {
        let restriction = self.restriction.as_ref()?;
        let (written, test) = (restriction.restrictions.join("; "), restriction.test);
        if test.df == 0 {
            return Some(format!(
                "The restrictions ({written}) only normalise the relations, so there is nothing to test."
            ));
        }
        Some(format!(
            "The restrictions ({written}) are {} at the {} level: LR = {:.3} on {} df, {} {}.{}",
            if self.rejects_restrictions() { "rejected" } else { "not rejected" },
            self.estimate.level,
            test.statistic,
            test.df,
            test.source,
            stated_p_value(test.p_value),
            if self.rejects_restrictions() { " The estimates impose them all the same." } else { "" }
        ))
    }

    /// Whether the data reject the restrictions that the model imposes.
    pub fn rejects_restrictions(&self) -> bool {
        self.restriction.as_ref().is_some_and(|own| own.test.rejects(self.estimate.level))
    }
}

fn coefficients<'a>(
    values: &'a Mat<f64>,
    errors: Option<&'a Mat<f64>>,
    interval: Option<&'a MatrixInterval>,
    p_values: Option<&'a Vec<Vec<Option<f64>>>>,
) -> Coefficients<'a> {
    Coefficients {
        values,
        spread: errors.zip(interval).map(|(errors, own)| [errors, &own.lower, &own.upper]),
        p_values,
    }
}

impl SeriesTests {
    fn each(&self) -> [(&'static str, Option<ChiSquared>); 3] {
        [("excluded", self.exclusion), ("stationary", self.stationarity), ("weakly exogenous", self.weak_exogeneity)]
    }
}

impl VecmReport {
    fn describe_relations<'a>(&'a self, document: &mut Document<'a>) {
        let by_relation = |name: &str, title: &str, names: &[String], own: Coefficients<'_>| {
            let entries = (0..self.rank).flat_map(|j| (0..names.len()).map(move |i| (i, j)));
            let rows = entries.map(|(i, j)| [row![(j + 1).to_string(), &names[i]], own.cells(i, j)].concat());
            let table = coefficient_table(name, title, ["relation", "series"], rows.collect());
            let shown = if self.rank > WIDEST_MATRIX { 0 } else { 2 * TALLEST_MATRIX };
            table.read_as(own.matrix(title, [names, &crate::series::numbered("relation", self.rank)])).on_screen(shown)
        };
        let beta = coefficients(
            &self.beta,
            self.beta_errors.as_ref(),
            self.beta_interval.as_ref(),
            self.beta_p_values.as_ref(),
        );
        document.show(by_relation("beta", "Relations (beta)", &self.beta_names, beta));
        let rows = (0..self.rank)
            .map(|j| row![j + 1, written(&self.beta_names, &self.beta.column_vec(j), 6), self.long_run.half_lives[j]]);
        let title = format!("The relations as equations, and their half-lives in {}", self.sample.unit());
        document.show(Table::new("relations", title, ["relation", "stationary", "half-life"], rows).on_screen(10));
        let alpha = coefficients(
            &self.alpha,
            self.alpha_errors.as_ref(),
            self.alpha_interval.as_ref(),
            self.alpha_p_values.as_ref(),
        );
        document.show(by_relation("alpha", "Adjustment to each relation (alpha)", &self.model.series, alpha));
        let both = [("beta", &self.beta_names, beta), ("alpha", &self.model.series, alpha)];
        document.offer("intervals", move |name| {
            let entries = both
                .iter()
                .flat_map(|own| (0..self.rank).flat_map(move |j| (0..own.1.len()).map(move |i| (own, i, j))));
            let rows = entries.map(|((matrix, names, own), i, j)| {
                [row![format!("{matrix} {}", j + 1), &names[i]], own.cells(i, j)].concat()
            });
            let title = format!("The entries of beta and alpha, with {} intervals", self.estimate.level.coverage());
            coefficient_table(name, title, ["vector", "series"], rows.collect())
        });
    }

    fn series_table(&self) -> Option<Table> {
        let source = self.series_tests.iter().flat_map(SeriesTests::each).find_map(|(_, test)| test)?.source;
        let row = |tests: &SeriesTests| {
            let cells = tests
                .each()
                .map(|(_, test)| row![test.map(|test| test.statistic), test.map(|test| Cell::PValue(test.p_value))]);
            [row![&tests.series], cells.concat()].concat()
        };
        let header =
            ["series", "excluded", "p excluded", "stationary", "p stationary", "weakly exogenous", "p exogenous"];
        let without = if self.restriction.is_some() { ", without the restrictions" } else { "" };
        let title = format!("Likelihood-ratio tests of each series{without}, with {source} p-values");
        Some(Table::new("series-tests", title, header, self.series_tests.iter().map(row)).on_screen(10))
    }

    fn named_tests(&self) -> impl Iterator<Item = (String, Test)> {
        let of_series = self.series_tests.iter().flat_map(|tests| {
            tests
                .each()
                .into_iter()
                .filter_map(|(role, test)| Some((format!("{} is {role}", tests.series), test?.test)))
        });
        let zeros = self.structural.iter().filter_map(|own| Some(("the zeros of the shocks".into(), own.test?.test)));
        self.restriction.iter().map(|own| ("the restrictions".into(), own.test.test)).chain(zeros).chain(of_series)
    }
}

impl Report for VecmReport {
    fn document(&self) -> Document<'_> {
        let (mut document, series, long_run) = (Document::default(), &self.model.series, &self.long_run);
        document.say(format!(
            "VECM with {}: {}. Lags: {}.",
            counted(self.rank, "relation"),
            self.model,
            self.lag_choice.reason
        ));
        self.rank_test.iter().for_each(|test| document.say(&test.finding));
        document.context(format!(
            "Sample: {}. {}",
            self.sample.without(&self.model.exog),
            self.projections.method(&self.estimate)
        ));
        self.restriction_sentence().into_iter().for_each(|sentence| document.say(sentence));
        if self.rank > 0 {
            self.describe_relations(&mut document);
        }
        self.holdout.iter().for_each(|own| own.describe(self.estimate.level, &self.sample, &mut document));
        self.structural.iter().for_each(|own| own.describe(&self.estimate, &mut document));
        self.series_table().into_iter().for_each(|table| document.show(table));
        if !long_run.price_shares.is_empty() {
            let rows = long_run.price_shares.iter().map(|share| {
                row![&share.series, share.component_share, share.information_share[0], share.information_share[1]]
            });
            let header = ["series", "component share", "information from", "information to"];
            document.show(
                Table::new("price-discovery", "Each series' part in the one common trend", header, rows).on_screen(10),
            );
        }
        document.offer("short-run", |name| {
            let own = coefficients(
                &self.short_run,
                Some(&self.short_run_errors),
                Some(&self.short_run_interval),
                Some(&self.short_run_p_values),
            );
            coefficient_table(
                name,
                "Short-run coefficients",
                ["equation", "regressor"],
                own.by_row(series, &self.short_run_names),
            )
        });
        self.projections.describe(&self.estimate, self.named_tests(), &mut document);
        document.offer("levels", |name| {
            levels_table(
                name,
                series,
                self.estimate.coefficients.iter().map(|values| coefficients(values, None, None, None)),
            )
        });
        document.offer("common-trends", |name| {
            let trends: Vec<String> = (1..=long_run.common_trends.ncols()).map(|j| format!("trend {j}")).collect();
            Table::of_matrix(
                name,
                "Common trends: the weight of each series' shocks",
                series,
                &trends,
                long_run.common_trends.as_ref(),
            )
        });
        if let Some(impact) = &long_run.long_run_impact {
            let title = "The lasting effect on each row of a shock in each column";
            document.offer("long-run", move |name| {
                Table::of_matrix(name, title, series, series, from_rows(impact).as_ref())
            });
        }
        document.offer("eigenvectors", |name| eigenvector_table(name, &self.estimate.regression));
        if self.rank > 0 {
            document.offer("spreads", |name| self.spreads().table(name, "The relations on each date"));
            document.offer("z", |name| self.z_scores().table(name, "The relations as z-scores"));
        }
        if self.rank < series.len() {
            document.offer("trends", |name| self.common_trends().table(name, "The common trends"));
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.fit.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let mut figures = self.projections.figures(&self.estimate);
        figures.extend((self.rank > 0).then(|| relations_figure(self.estimate.design(), &self.beta, true)));
        figures.extend(self.structural.as_ref().map(|_| super::structural::history_figure(&self.estimate)));
        figures
    }
}
