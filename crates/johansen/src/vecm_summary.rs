//! A [`Vecm`] in words, tables and plots.

use crate::{SeriesTests, Vecm, relations_figure, written};
use coint_core::{Document, Figure, Report, Table, Warning, counted, format_p_value, row};
use coint_linalg::{Mat, Matrix, from_rows};
use coint_var_model::coefficient_rows;

impl Vecm {
    fn coefficient_table(
        &self,
        name: &str,
        title: &str,
        rows: &[String],
        values: &Mat<f64>,
        errors: &Option<Vec<Vec<f64>>>,
    ) -> Table {
        let (relations, errors): (Vec<String>, _) =
            ((1..=self.rank).map(|j| j.to_string()).collect(), errors.as_deref().map(from_rows));
        let rows =
            coefficient_rows(&relations, rows, values.transpose(), errors.as_ref().map(|errors| errors.transpose()));
        Table::new(name, title, ["relation", "series", "estimate", "s.e.", "p-value"], rows).on_screen(12)
    }

    fn restriction_sentence(&self) -> Option<String> {
        let restriction = self.restriction.as_ref()?;
        let (written, test) = (restriction.restrictions.join("; "), restriction.test);
        if test.df == 0 {
            return Some(format!(
                "The restrictions ({written}) only normalise the relations, so there is nothing to test."
            ));
        }
        let verdict = if restriction.bootstrap.unwrap_or(test.into()).rejects(self.estimate.level) {
            "rejected"
        } else {
            "not rejected"
        };
        let bootstrap = restriction
            .bootstrap
            .map(|test| format!(", and {} by the wild bootstrap", format_p_value(test.p_value)))
            .unwrap_or_default();
        let (statistic, df, p_value) = (test.statistic, test.df, format_p_value(test.p_value));
        Some(format!(
            "The restrictions ({written}) are {verdict} at the {} level: LR = {statistic:.3} on {df} df, p = {p_value} by chi-squared{bootstrap}.",
            self.estimate.level
        ))
    }
}

impl Report for Vecm {
    fn document(&self) -> Document<'_> {
        let (mut document, series) = (Document::default(), &self.model.series);
        document.say(format!(
            "VECM with {}: {}. Lags: {}.",
            counted(self.rank, "relation"),
            self.model,
            self.lag_choice.reason
        ));
        document.say(format!("Sample: {}.", self.sample));
        self.restriction_sentence().into_iter().for_each(|sentence| document.say(sentence));
        if self.rank > 0 {
            document.show(self.coefficient_table(
                "beta",
                "Relations (beta)",
                &self.beta_names,
                &self.beta,
                &self.beta_errors,
            ));
            let rows = (0..self.rank).map(|j| {
                row![j + 1, written(&self.beta_names, &self.beta.column_vec(j), 6), self.long_run.half_lives[j]]
            });
            document.show(
                Table::new(
                    "relations",
                    "The relations as equations, and their half-lives in rows",
                    ["relation", "stationary", "half-life"],
                    rows,
                )
                .on_screen(10),
            );
            document.show(self.coefficient_table(
                "alpha",
                "Adjustment to each relation (alpha)",
                series,
                &self.alpha,
                &self.alpha_errors,
            ));
        }
        if !self.series_tests.is_empty() {
            document.show(SeriesTests::table(&self.series_tests));
        }
        if !self.long_run.price_shares.is_empty() {
            let rows = self.long_run.price_shares.iter().map(|share| {
                row![&share.series, share.component_share, share.information_share[0], share.information_share[1]]
            });
            let header = ["series", "component share", "information from", "information to"];
            document.show(
                Table::new("price-discovery", "Each series' part in the one common trend", header, rows).on_screen(10),
            );
        }
        let rows = coefficient_rows(
            series,
            &self.short_run_names,
            self.short_run.as_ref(),
            Some(self.short_run_errors.as_ref()),
        );
        document.show(
            Table::new(
                "short-run",
                "Short-run coefficients",
                ["equation", "regressor", "estimate", "s.e.", "p-value"],
                rows,
            )
            .on_screen(0),
        );
        self.estimate.describe(&mut document);
        document.show(self.estimate.levels_table(None).on_screen(0));
        let trends: Vec<String> = (1..=self.long_run.common_trends.ncols()).map(|j| format!("trend {j}")).collect();
        let title = "Common trends: the weight of each series' shocks";
        document.show(
            Table::of_matrix("common-trends", title, series, &trends, self.long_run.common_trends.as_ref())
                .on_screen(0),
        );
        if let Some(impact) = &self.long_run.long_run_impact {
            document.show(
                Table::of_matrix(
                    "long-run",
                    "The lasting effect on each row of a shock in each column",
                    series,
                    series,
                    from_rows(impact).as_ref(),
                )
                .on_screen(0),
            );
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let mut figures = self.estimate.figures();
        figures
            .extend((self.rank > 0).then(|| relations_figure(self.estimate.regression().design(), &self.beta, true)));
        figures
    }
}

coint_core::display_as_document!(Vecm);
