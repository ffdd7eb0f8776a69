use crate::{Band, Estimate, Forecast, Projections};
use coint_core::{Chart, Figure, Layer};
use coint_linalg::Mat;
use coint_var_model::Design;

/// More charts than these are too small to read on a page.
const PLOTTED_RESPONSES: usize = 5;
const PLOTTED_FORECASTS: usize = 4;

impl Projections {
    /// The response grids, the forecast fans and the roots.
    pub(super) fn figures(&self, estimate: &Estimate) -> Vec<Figure> {
        let (names, responses) = (estimate.design().series().names(), &*self.responses);
        let count = names.len().min(PLOTTED_RESPONSES);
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
        if let imposed @ 1.. = names.len() - estimate.fitted.fit.rank() {
            roots = roots.with(coint_core::counted(imposed, "imposed unit root"), Layer::Marks(vec![(1.0, 0.0)]));
        }
        vec![
            grid(
                "responses",
                &responses.impulse_response,
                responses.bands.as_ref().map(|bands| &bands.impulse_response),
            ),
            grid(
                "generalised",
                &responses.generalised_response,
                responses.bands.as_ref().map(|bands| &bands.generalised_response),
            ),
            self.forecast.figure(estimate.design(), &estimate.level.coverage()),
            Figure::stacked("roots", [roots]),
        ]
    }
}

impl Forecast {
    fn figure(&self, design: &Design, coverage: &str) -> Figure {
        let panel = design.series();
        let first = panel.rows().saturating_sub((4 * self.dates.len()).max(24));
        let chart = |j: usize| {
            let (now, last) = (panel.stamps()[panel.rows() - 1].position(), panel.column(j)[panel.rows() - 1]);
            let ahead = || self.dates.iter().map(|date| date.position()).enumerate();
            let fan = |share: f64| {
                let edges = ahead().map(|(h, x)| (x, self.mean[h][j], share * (self.upper[h][j] - self.mean[h][j])));
                Layer::Band(
                    [(now, last, last)]
                        .into_iter()
                        .chain(edges.map(|(x, mean, reach)| (x, mean - reach, mean + reach)))
                        .collect(),
                )
            };
            let one_error =
                self.standard_error.first().map_or(0.0, |errors| errors[j] / (self.upper[0][j] - self.mean[0][j]));
            let label = |text: &str| if j == 0 { text.to_string() } else { String::new() };
            Chart::over_time(&panel.names()[j], panel.stamps(), "")
                .with(label(&format!("{coverage} interval, and one standard error")), fan(1.0))
                .with("", fan(one_error))
                .with(label("data"), Layer::series(&panel.stamps()[first..], panel.column(j)[first..].iter().copied()))
                .with(
                    label("forecast"),
                    Layer::Guide([(now, last)].into_iter().chain(ahead().map(|(h, x)| (x, self.mean[h][j]))).collect()),
                )
        };
        Figure::stacked("forecast", (0..panel.series().min(PLOTTED_FORECASTS)).map(chart))
    }
}
