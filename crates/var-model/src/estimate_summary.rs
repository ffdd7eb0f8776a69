//! An [`Estimate`] in tables and plots.

use crate::{Band, Estimate};
use coint_core::{Cell, Chart, Document, Figure, Layer, Table, row};
use coint_linalg::{Mat, MatRef};
use coint_monte_carlo::normal_sf;

const PLOTTED_SERIES: usize = 5;

/// One row for each coefficient of `values`, with its standard error and normal p-value where it has one.
pub fn coefficient_rows(
    rows: &[String],
    columns: &[String],
    values: MatRef<'_, f64>,
    errors: Option<MatRef<'_, f64>>,
) -> Vec<Vec<Cell>> {
    let row = |i: usize, j: usize| {
        let error = errors.map(|errors| errors[(i, j)]).filter(|&error| error > 0.0);
        row![
            &rows[i],
            &columns[j],
            values[(i, j)],
            error,
            error.map(|error| Cell::PValue(2.0 * normal_sf(values[(i, j)].abs() / error)))
        ]
    };
    (0..rows.len()).flat_map(|i| (0..columns.len()).map(move |j| row(i, j))).collect()
}

impl Estimate {
    fn names(&self) -> &[String] {
        self.regression.design().series().names()
    }

    fn coverage(&self) -> String {
        format!("{}%", (1e6 * (1.0 - self.level.get())).round() / 1e4)
    }

    fn by_step(
        &self,
        name: &str,
        title: String,
        first_step: usize,
        matrices: &[Mat<f64>],
        band: Option<&Band>,
    ) -> Table {
        let names = self.names();
        let row = |h: usize, i: usize, j: usize| {
            let ends = band.into_iter().flat_map(|band| row![band.lower[h][(i, j)], band.upper[h][(i, j)]]);
            row![h + first_step, &names[i], &names[j], matrices[h][(i, j)]].into_iter().chain(ends).collect()
        };
        let rows = (0..names.len().pow(2))
            .flat_map(|pair| (0..matrices.len()).map(move |h| row(h, pair / names.len(), pair % names.len())));
        let header = ["step", "series", "shock", "value", "lower", "upper"];
        Table::new(name, title, &header[..if band.is_some() { 6 } else { 4 }], rows).on_screen(0)
    }

    /// Appends the fit, the diagnostics, the forecasts and the tables that are shown on request.
    pub fn describe(&self, document: &mut Document) {
        let (names, bands) = (self.names(), self.bands.as_ref());
        let largest =
            self.roots.first().map(|root| format!(" The largest free root has modulus {:.4}.", root.0.hypot(root.1)));
        document.say(format!(
            "Log-likelihood {:.3} on {} observations.{}",
            self.log_likelihood,
            self.observations,
            largest.unwrap_or_default()
        ));
        self.diagnostics.iter().for_each(|diagnostics| document.show(diagnostics.table(names)));
        if !self.forecast.dates.is_empty() {
            document.show(self.forecast.table(names, &self.coverage()).on_screen(names.len().min(8)));
        }
        let with = bands
            .map(|bands| format!(", with {} bands from {} draws", self.coverage(), bands.draws))
            .unwrap_or_default();
        let (orthogonal, generalised) =
            bands.map(|bands| (&bands.impulse_response, &bands.generalised_response)).unzip();
        document.show(self.by_step(
            "responses",
            format!("Responses to Cholesky shocks{with}"),
            0,
            &self.impulse_response,
            orthogonal,
        ));
        document.show(self.by_step(
            "generalised",
            format!("Generalised responses{with}"),
            0,
            &self.generalised_response,
            generalised,
        ));
        document.show(self.by_step(
            "variance",
            "Shares of the forecast variance".into(),
            1,
            &self.variance_decomposition,
            None,
        ));
        document.show(
            Table::of_matrix("sigma", "Covariance of the residuals", names, names, self.sigma.as_ref()).on_screen(0),
        );
        let roots = self.roots.iter().map(|&(real, imaginary)| row![real, imaginary, real.hypot(imaginary)]);
        document.show(
            Table::new("roots", "The free roots of the companion matrix", ["real", "imaginary", "modulus"], roots)
                .on_screen(0),
        );
    }

    /// The VAR in levels as a table, with standard errors if it has them.
    pub fn levels_table(&self, errors: Option<&[Mat<f64>]>) -> Table {
        let of_lag = |(lag, values): (usize, &Mat<f64>)| {
            let lagged: Vec<String> = self.names().iter().map(|name| format!("{name}(-{})", lag + 1)).collect();
            coefficient_rows(self.names(), &lagged, values.as_ref(), errors.map(|errors| errors[lag].as_ref()))
        };
        let rows = self.coefficients.iter().enumerate().flat_map(of_lag);
        Table::new("levels", "The VAR in levels", ["equation", "regressor", "estimate", "s.e.", "p-value"], rows)
    }

    /// The response grids, the forecast fans and the roots.
    pub fn figures(&self) -> Vec<Figure> {
        let (names, count) = (self.names(), self.names().len().min(PLOTTED_SERIES));
        let grid = |name: &str, responses: &[Mat<f64>], band: Option<&Band>| {
            let chart = |cell: usize| {
                let (at, steps) = ((cell / count, cell % count), || (0..responses.len()).map(|h| (h, h as f64)));
                let shaded = band
                    .into_iter()
                    .flat_map(|band| steps().map(move |(h, x)| (x, band.lower[h][at], band.upper[h][at])));
                Chart::new(
                    format!("{} to a shock in {}", names[at.0], names[at.1]),
                    if at.0 + 1 == count { "steps" } else { "" },
                    "",
                )
                .with("", Layer::Band(shaded.collect()))
                .with("", Layer::Guide(steps().map(|(_, x)| (x, 0.0)).collect()))
                .with("", Layer::Line(steps().map(|(h, x)| (x, responses[h][at])).collect()))
            };
            Figure { name: name.into(), charts: (0..count * count).map(chart).collect(), columns: count }
        };
        let circle = (0..=120).map(|i| (f64::from(i) * std::f64::consts::TAU / 120.0).sin_cos()).collect();
        let mut roots =
            Chart { is_square: true, ..Chart::new("Roots of the companion matrix", "real part", "imaginary part") };
        roots = roots.with("unit circle", Layer::Guide(circle)).with("free roots", Layer::Points(self.roots.clone()));
        if let imposed @ 1.. = names.len() - self.fit.beta.ncols() {
            roots = roots.with(coint_core::counted(imposed, "imposed unit root"), Layer::Marks(vec![(1.0, 0.0)]));
        }
        vec![
            grid("responses", &self.impulse_response, self.bands.as_ref().map(|bands| &bands.impulse_response)),
            grid(
                "generalised",
                &self.generalised_response,
                self.bands.as_ref().map(|bands| &bands.generalised_response),
            ),
            self.forecast.figure(self.regression.design(), &self.coverage()),
            Figure::stacked("roots", [roots]),
        ]
    }
}
