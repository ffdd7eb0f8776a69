use super::{Coefficients, levels_table, offer_matrix};
use crate::granger::SHOWN_SERIES;
use crate::{Granger, VarReport};
use coint_core::{Cell, Document, Figure, Inference, Report, Table, Warning, row};
use coint_var_model::LagSelection;

/// The coefficients of three series with two lags fit a screen.
const SHOWN_COEFFICIENTS: usize = 18;

impl Report for VarReport {
    fn document(&self) -> Document<'_> {
        let (mut document, LagSelection { aic, bic, hq, criteria, .. }) = (Document::default(), &self.lag_selection);
        let (series, estimate) = (&self.model.series, &self.estimate);
        let stability = if self.is_stable { "every root is inside the unit circle" } else { "it is not stable" };
        document.say(format!("{}; {stability}. Lags: {}.", self.model, self.lag_choice.reason));
        document.context(format!(
            "Sample: {}. {}",
            self.sample.without(&self.model.exog),
            self.projections.method(estimate)
        ));
        let of_lag = move |lag: usize| Coefficients {
            values: &estimate.coefficients[lag],
            spread: Some([
                &self.coefficient_errors[lag],
                &self.coefficients_interval.lower[lag],
                &self.coefficients_interval.upper[lag],
            ]),
            p_values: Some(&self.coefficient_p_values[lag]),
        };
        let levels = move |name: &str| levels_table(name, series, (0..self.lags).map(of_lag));
        if self.lags * series.len().pow(2) <= SHOWN_COEFFICIENTS {
            document.show(levels("levels"));
        } else {
            document.offer("levels", levels);
        }
        let rows = criteria.iter().enumerate().map(|(i, [aic, bic, hq])| row![i + 1, *aic, *bic, *hq]);
        let title = format!("Lag selection: AIC chooses {aic}, BIC {bic} and HQ {hq}.");
        document.show(Table::new("lags", title, ["lags", "AIC", "BIC", "HQ"], rows));
        let (title, statistic) = match estimate.outlook.inference {
            Inference::Bootstrap => {
                ("Toda and Yamamoto's tests of no Granger causality, with sandwich p-values", "Wald")
            }
            Inference::Asymptotic => ("Textbook tests of no Granger causality, which do not hold with unit roots", "F"),
        };
        let granger = move |name: &str| {
            let rows = self
                .granger
                .iter()
                .map(|test| row![&test.cause, &test.effect, test.statistic, Cell::PValue(test.p_value)]);
            Table::new(name, title, ["cause", "effect", statistic, "p-value"], rows).on_screen(12)
        };
        let shown: &[Granger] = if series.len() <= SHOWN_SERIES { &self.granger } else { &[] };
        if !shown.is_empty() {
            document.show(granger("granger"));
        } else if series.len() > SHOWN_SERIES && self.granger.has_room() {
            document.offer("granger", granger);
        }
        let named = |own: &Granger| (format!("{} does not cause {}", own.cause, own.effect), own.test);
        self.projections.describe(estimate, shown.iter().map(named), &mut document);
        offer_matrix(
            &mut document,
            "terms",
            "Deterministic and exogenous terms",
            [series, &self.terms],
            self.term_coefficients.as_ref(),
        );
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.fit.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        self.projections.figures(&self.estimate)
    }
}
