use super::offer_matrix;
use crate::diagnostics::{ARCH_LAGS, LM_LAGS};
use crate::{Band, ChiSquared, Diagnostics, Estimate, Forecast, Projections, ResponseBands};
use coint_core::{Cell, Document, Level, Opt, PValueSource, Table, Test, percent, row};
use coint_linalg::Mat;

/// Weights are suggested if they shrink the errors to this share. By chance alone they stay above 0.9.
const WORTH_WEIGHTING: f64 = 0.8;

impl Diagnostics {
    fn named(&self, names: &[String]) -> Vec<(String, ChiSquared)> {
        let joint = [
            (format!("no autocorrelation to lag {} (portmanteau)", self.portmanteau_lags), self.portmanteau),
            (format!("no autocorrelation to lag {LM_LAGS} (LM)"), self.lm),
            ("normal (Jarque-Bera)".into(), Some(self.normality)),
        ];
        let single =
            names.iter().zip(&self.arch).map(|(name, test)| (format!("no ARCH to lag {ARCH_LAGS} in {name}"), *test));
        joint.into_iter().chain(single).filter_map(|(name, test)| Some((name, test?))).collect()
    }
}

fn by_step(
    name: &str,
    title: String,
    [names, shocks]: [&[String]; 2],
    first_step: usize,
    matrices: &[Mat<f64>],
    band: Option<&Band>,
) -> Table {
    let row = |h: usize, i: usize, j: usize| {
        let ends = band.into_iter().flat_map(|band| row![band.lower[h][(i, j)], band.upper[h][(i, j)]]);
        row![h + first_step, &names[i], &shocks[j], matrices[h][(i, j)]].into_iter().chain(ends).collect()
    };
    let rows = (0..names.len().pow(2))
        .flat_map(|pair| (0..matrices.len()).map(move |h| row(h, pair / names.len(), pair % names.len())));
    let header = ["step", "series", "shock", "value", "lower", "upper"];
    Table::new(name, title, &header[..if band.is_some() { 6 } else { 4 }], rows)
}

impl Forecast {
    pub(super) fn table(&self, names: &[String], level: Level) -> Table {
        let row =
            |h: usize, j: usize| row![self.dates[h], &names[j], self.mean[h][j], self.lower[h][j], self.upper[h][j]];
        let rows = (0..self.dates.len()).flat_map(|h| (0..names.len()).map(move |j| row(h, j)));
        let volatility = if self.source == PValueSource::Asymptotic { "the sample's average" } else { "the latest" };
        let given = if self.given.is_empty() {
            String::new()
        } else {
            format!(", given the path of {}", self.given.join(", "))
        };
        let title = format!("Forecasts with {} intervals, from {volatility} volatility{given}", level.coverage());
        Table::new("forecast", title, ["date", "series", "mean", "lower", "upper"], rows).on_screen(names.len().min(8))
    }
}

impl Projections {
    /// How the estimates and their errors were made.
    pub(super) fn method(&self, estimate: &Estimate) -> String {
        let source = match self.interval_source {
            PValueSource::Bootstrap => "from a wild bootstrap",
            PValueSource::Sandwich => "from the sandwich",
            _ => "asymptotic, and need constant volatility",
        };
        let weighted = if estimate.is_weighted { "Rows are weighted by their volatility. " } else { "" };
        format!("{weighted}Standard errors, p-values and {} intervals are {source}.", estimate.level.coverage())
    }

    /// Appends the fit, the diagnostics, the forecasts and the tables that are shown on request.
    /// `tests` are the model's other tests.
    pub(super) fn describe<'a>(
        &'a self,
        estimate: &'a Estimate,
        tests: impl Iterator<Item = (String, Test)>,
        document: &mut Document<'a>,
    ) {
        let names = estimate.design().series().names();
        let largest =
            self.roots.first().map(|root| format!(" The largest free root has modulus {:.4}.", root.0.hypot(root.1)));
        document.say(format!(
            "Log-likelihood {:.3} on {} observations.{}",
            estimate.log_likelihood,
            estimate.observations,
            largest.unwrap_or_default()
        ));
        let diagnostics = self.diagnostics.as_ref().map_or(vec![], |own| own.named(names));
        if !diagnostics.is_empty() {
            let rows = diagnostics.iter().map(|(name, test)| {
                row![name, test.statistic, test.df, Cell::PValue(test.p_value), test.source.to_string()]
            });
            let header = ["hypothesis", "statistic", "df", "p-value", "source"];
            document.show(Table::new("diagnostics", "Tests of the residuals", header, rows).on_screen(9));
        }
        let tests = tests.chain(diagnostics.into_iter().map(|(name, own)| (name, own.test)));
        Test::disagreement(tests, estimate.level).into_iter().for_each(|line| document.say(line));
        if let Some(ratio) = self.weighted_error_ratio.filter(|&ratio| ratio < WORTH_WEIGHTING) {
            document.say(format!(
                "Volatility changes over this sample, and {} would narrow the intervals by about {}.",
                Opt::Weighted,
                percent(1.0 - ratio)
            ));
        }
        if !self.largest_residuals.is_empty() {
            let rows = self.largest_residuals.iter().map(|own| row![own.date, &own.series, own.residual, own.z_score]);
            let header = ["date", "series", "residual", "z"];
            document.show(Table::new("largest-residuals", "The largest residuals", header, rows).on_screen(3));
        }
        if !self.forecast.dates.is_empty() {
            document.show(self.forecast.table(names, estimate.level));
        }
        let titled = move |title: &str, bands: &Option<ResponseBands>| {
            let with = bands
                .as_ref()
                .map(|bands| format!(", with {} bands from {} draws", estimate.level.coverage(), bands.draws));
            title.to_string() + &with.unwrap_or_default()
        };
        let responses = &self.responses;
        document.offer("responses", move |name| {
            let (title, band) = (
                titled(&format!("Responses to {} shocks", estimate.identification()), &responses.bands),
                responses.bands.as_ref(),
            );
            by_step(
                name,
                title,
                [names, &estimate.shock_names()],
                0,
                &responses.impulse_response,
                band.map(|own| &own.impulse_response),
            )
        });
        document.offer("generalised", move |name| {
            let (title, band) = (titled("Generalised responses", &responses.bands), responses.bands.as_ref());
            by_step(
                name,
                title,
                [names, names],
                0,
                &responses.generalised_response,
                band.map(|own| &own.generalised_response),
            )
        });
        document.offer("variance", move |name| {
            let title = format!("Shares of the {} shocks in the forecast variance", estimate.identification());
            by_step(name, title, [names, &estimate.shock_names()], 1, &responses.variance_decomposition, None)
        });
        offer_matrix(document, "sigma", "Covariance of the residuals", [names, names], estimate.sigma.as_ref());
        document.offer("residuals", |name| estimate.dated_residuals().table(name, "The residuals"));
        document.offer("fitted", |name| {
            estimate.fitted_levels().table(name, "The levels that the model expected one date before")
        });
        document
            .offer("shocks", |name| estimate.shocks().table(name, format!("The {} shocks", estimate.identification())));
        document.offer("roots", |name| {
            let roots = self.roots.iter().map(|&(real, imaginary)| row![real, imaginary, real.hypot(imaginary)]);
            Table::new(name, "The free roots of the companion matrix", ["real", "imaginary", "modulus"], roots)
        });
    }
}
