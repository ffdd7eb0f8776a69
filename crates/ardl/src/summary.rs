//! The result in words and tables.

use crate::residual_tests::LM_LAGS;
use crate::{Ardl, ArdlFit, BoundsTest, BoundsVerdict, Multipliers, Orders};
use coint_core::{
    Cell, Document, Figure, PValueSource, Report, Table, Test, Warning, format_number, listed, row, stated_p_value,
};

impl ArdlFit {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "bounds long-run symmetry error-correction diagnostics multipliers series cusum";
    /// The names of the plots.
    pub const FIGURES: &str = "multipliers gap cusum";
}

fn source(source: PValueSource) -> &'static str {
    match source {
        PValueSource::Asymptotic => "the textbook formulas, which assume constant volatility",
        PValueSource::Sandwich => "the sandwich",
        _ => "the wild bootstrap",
    }
}

impl Ardl {
    /// The verdict in one sentence.
    pub fn headline(&self) -> String {
        let (first, others) = (format!("`{}`", self.dependent), listed(&self.regressors));
        let largest = stated_p_value(self.f.p_value.max(self.t.p_value).max(self.regressors_f.p_value));
        let finding = match self.verdict {
            BoundsVerdict::Relation => format!("{first} has a long-run relation with {others} ({largest})"),
            BoundsVerdict::NoRelation => {
                format!("{first} shows no evidence of a long-run relation with {others} ({largest})")
            }
            BoundsVerdict::NoAdjustment => format!(
                "{first} shows no long-run relation with {others}, but a degenerate case: levels move it, with no \
                 evidence that it adjusts to a gap ({})",
                stated_p_value(self.t.p_value)
            ),
            BoundsVerdict::StationaryAlone => format!(
                "{first} shows no long-run relation with {others}, but a degenerate case: it is stationary by itself, \
                 with no evidence that other levels matter ({})",
                stated_p_value(self.regressors_f.p_value)
            ),
        };
        format!("At the {} level, {finding}.", self.level)
    }

    fn model(&self) -> String {
        let orders = self.orders.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        let case = ["I", "II", "III", "IV", "V"][self.trend as usize];
        let mut text = format!("Model: ARDL({orders}) with {} (case {case})", self.trend.description());
        text.extend(self.seasonal.map(|period| format!(", dummies for {period} seasons")));
        text.extend((!self.exog.is_empty()).then(|| format!(", fixed {}", listed(&self.exog))));
        text += &format!(", on {} observations.", self.observations);
        text.extend(self.order_search.as_ref().map(|search| {
            let criterion = if search.criterion == Orders::Bic { "BIC" } else { "AIC" };
            format!(" {criterion} chose the orders from all combinations up to {}.", search.max_lags)
        }));
        text
    }

    fn named_tests(&self) -> [(String, Test); 3] {
        [
            ("F: no level matters".into(), self.f.test),
            (format!("t: {} does not adjust", self.dependent), self.t.test),
            ("F: no regressor's level matters".into(), self.regressors_f),
        ]
    }

    fn bounds_table(&self) -> Table {
        let bounds = [Some(&self.f), Some(&self.t), None].map(|own| own.map(|own: &BoundsTest| own.bounds));
        let rows = self.named_tests().into_iter().zip(bounds).map(|((name, test), bounds)| {
            row![
                name,
                test.statistic,
                bounds.map(|own| own.lower),
                bounds.map(|own| own.upper),
                Cell::PValue(test.p_value)
            ]
        });
        let (size, origin) = match self.f.bounds.observations {
            Some(size) => (format!("for {size} observations"), "come from the wild bootstrap, and decide"),
            None => ("of the limit".into(), "are those of the upper bound, and of the F law in the last line"),
        };
        let title = format!(
            "A relation needs all three tests to reject. The {} bounds are those {size}. P-values {origin}.",
            self.level
        );
        Table::new("bounds", title, ["hypothesis", "statistic", "I(0) bound", "I(1) bound", "p-value"], rows)
    }

    fn long_run_table(&self) -> Table {
        let own = &self.long_run;
        let slopes = self.regressors.iter().enumerate().map(|(j, name)| {
            let (lower, upper) = (own.slopes_interval.lower[j], own.slopes_interval.upper[j]);
            row![name, own.slopes[j], own.standard_errors[j], lower, upper, Cell::PValue(own.p_values[j])]
        });
        let terms = ["const", "trend"].into_iter().zip(own.deterministic.iter().zip(&own.deterministic_errors));
        let terms =
            terms.map(|(name, (value, error))| row![name, *value, *error, Cell::Empty, Cell::Empty, Cell::Empty]);
        let title = format!(
            "The long run of {}{}. The {} intervals come from {}.",
            self.dependent,
            if self.cointegrated { "" } else { ", which has a meaning only if there is a relation" },
            self.level.coverage(),
            source(own.source)
        );
        Table::new("long-run", title, ["regressor", "slope", "s.e.", "lower", "upper", "p-value"], slopes.chain(terms))
    }

    fn symmetry_table(&self) -> Table {
        let rows = self.symmetry.iter().map(|own| {
            let tests = [own.long_run, own.short_run].map(|test| row![test.statistic, Cell::PValue(test.p_value)]);
            [row![&own.regressor], tests.concat()].concat()
        });
        let header = ["regressor", "F long run", "p long run", "F short run", "p short run"];
        Table::new("symmetry", "Tests that rises and falls act alike.", header, rows)
    }

    fn error_correction_table(&self) -> Table {
        let own = &self.error_correction;
        let rows = own.names.iter().enumerate().map(|(i, name)| {
            let (lower, upper) = (own.coefficients_interval.lower[i], own.coefficients_interval.upper[i]);
            row![name, own.coefficients[i], own.standard_errors[i], lower, upper, own.p_values[i].map(Cell::PValue)]
        });
        let title = format!(
            "The error-correction form, of d.{}. The first coefficient is the adjustment. R-squared is {:.3}, and the \
             residuals' standard deviation {}.",
            self.dependent,
            self.r_squared,
            format_number(self.residual_deviation)
        );
        Table::new("error-correction", title, ["regressor", "coefficient", "s.e.", "lower", "upper", "p-value"], rows)
            .on_screen(30)
    }

    fn diagnostics_table(&self) -> Table {
        let (own, cusum) = (&self.diagnostics, self.cusum.as_ref());
        let tests = [
            (format!("no autocorrelation up to lag {LM_LAGS} (Breusch-Godfrey)"), own.lm.map(|own| own.test)),
            ("a linear form (RESET)".into(), own.reset.map(|own| own.test)),
            ("normal residuals (Jarque-Bera)".into(), Some(own.normality.test)),
            ("no ARCH".into(), own.arch.map(|own| own.test)),
            ("constant coefficients (CUSUM)".into(), cusum.map(|own| own.test)),
            ("constant variance (CUSUM of squares)".into(), cusum.map(|own| own.squares_test)),
        ];
        let rows =
            tests.into_iter().filter_map(|(name, test)| Some(row![name, test?.statistic, Cell::PValue(test?.p_value)]));
        Table::new("diagnostics", "Tests of the residuals.", ["hypothesis", "statistic", "p-value"], rows)
    }

    fn multipliers_table(&self, name: &str) -> Table {
        let differences =
            self.symmetry.iter().map(|own| (format!("rises({0}) less falls({0})", own.regressor), &own.difference));
        let all: Vec<(String, &Multipliers)> =
            self.multipliers.iter().map(|own| (own.regressor.clone(), own)).chain(differences).collect();
        let header = all.iter().flat_map(|(name, _)| [name.clone(), format!("{name} from"), format!("{name} to")]);
        let rows = (0..all[0].1.cumulative.len()).map(|h| {
            let cells = |(_, own): &(String, &Multipliers)| {
                row![own.cumulative[h], own.cumulative_interval.lower[h], own.cumulative_interval.upper[h]]
            };
            row![h].into_iter().chain(all.iter().flat_map(cells)).collect()
        });
        let title = format!(
            "The effect on {} of a lasting rise of 1, with {} intervals.",
            self.dependent,
            self.level.coverage()
        );
        Table::new(name, title, std::iter::once("step".into()).chain(header), rows)
    }
}

impl Report for Ardl {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        document.say(self.headline());
        document.context(format!("Sample: {}. {}", self.sample, self.model()));
        document.show(self.bounds_table());
        if self.order_search.is_some() && self.f.source == PValueSource::Bootstrap && self.orders.contains(&0) {
            document.say("The p-values are those of the model with each order of 0 raised to 1, where no level can stand in for a change.");
        }
        Test::disagreement(self.named_tests(), self.level).into_iter().for_each(|line| document.say(line));
        if self.f.bounds.observations.is_none() {
            let is_between =
                |own: &BoundsTest| own.bounds.lower_p_value <= self.level.get() && !own.rejects(self.level);
            if is_between(&self.f) || is_between(&self.t) {
                document.say("A statistic between its bounds counts as no rejection here. The default bootstrap decides such cases.");
            }
        }
        document.show(self.long_run_table());
        if !self.symmetry.is_empty() {
            document.show(self.symmetry_table());
        }
        document.show(self.error_correction_table());
        document.show(self.diagnostics_table());
        document.offer("multipliers", |name| self.multipliers_table(name));
        document.offer("series", |name| {
            let rows = (0..self.dates.len())
                .map(|t| row![self.dates[t], self.gap[t], self.z[t], self.fitted[t], self.residuals[t]]);
            let title = format!("The gap of {} from its long run, and its fitted values.", self.dependent);
            Table::new(name, title, ["date", "gap", "z", "fitted", "residual"], rows)
        });
        if let Some(own) = &self.cusum {
            document.offer("cusum", move |name| {
                let limits = own.limits().zip(own.squares_limits()).enumerate();
                let rows = limits.map(|(t, (limit, [lower, upper]))| {
                    row![own.dates[t], own.sums[t], limit, own.squares[t], lower, upper]
                });
                let title = format!(
                    "The running sums of the recursive residuals and of their squares, with {} limits.",
                    self.level
                );
                Table::new(name, title, ["date", "sum", "limit", "squares", "squares from", "squares to"], rows)
            });
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        [Some(self.multipliers_figure()), Some(self.gap_figure()), self.cusum_figure()].into_iter().flatten().collect()
    }
}

coint_core::display_as_document!(Ardl);
