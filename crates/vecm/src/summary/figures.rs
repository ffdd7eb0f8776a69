use crate::{Band, Estimate, Forecast, Projections};
use coint_core::{Chart, Figure, Layer, Panel, Stamp};
use coint_linalg::Mat;

/// More charts than these are too small to read on a page.
const PLOTTED_RESPONSES: usize = 5;
pub(super) const PLOTTED_SERIES: usize = 4;

/// A z-score over time, with its mean and the lines at ±2. Blanks are left out.
pub(crate) fn z_chart(title: String, dates: &[Stamp], scores: &[f64]) -> Chart {
    let across =
        |height: f64| Layer::Guide([dates[0], dates[dates.len() - 1]].map(|date| (date.position(), height)).to_vec());
    let points = dates.iter().map(|date| date.position()).zip(scores.iter().copied()).filter(|point| !point.1.is_nan());
    let chart = Chart::over_time(title, dates, "standard deviations");
    [-2.0, 0.0, 2.0]
        .into_iter()
        .fold(chart, |chart, height| chart.with("", across(height)))
        .with("", Layer::Line(points.collect()))
}

fn residuals_figure(estimate: &Estimate) -> Figure {
    let residuals = estimate.dated_residuals();
    let chart = |(j, (name, values)): (usize, (&String, &[f64]))| {
        let scores: Vec<f64> = values.iter().map(|own| own / estimate.sigma[(j, j)].sqrt()).collect();
        z_chart(format!("Residuals of {name}"), residuals.stamps(), &scores)
    };
    Figure::stacked(
        "residuals",
        residuals.names().iter().zip(residuals.columns()).enumerate().take(PLOTTED_SERIES).map(chart),
    )
}

fn variance_figure(estimate: &Estimate, shares: &[Mat<f64>]) -> Figure {
    let (names, shocks) = (estimate.design().series().names(), estimate.shock_names());
    let chart = |i: usize| {
        let title = format!("Forecast variance of {}, by {} shock", names[i], estimate.identification());
        let line = |share: &dyn Fn(&Mat<f64>) -> f64| {
            Layer::Line(shares.iter().zip(1..).map(|(own, h)| (f64::from(h), 100.0 * share(own))).collect())
        };
        let shown = shocks.len().min(PLOTTED_RESPONSES);
        let rest =
            (shown < shocks.len()).then(|| ("all others".to_string(), line(&|own| own.row(i).get(shown..).sum())));
        let lines = (0..shown).map(|j| (shocks[j].clone(), line(&|own| own[(i, j)]))).chain(rest);
        lines.fold(Chart::new(title, "steps", "%"), |chart, (label, line)| {
            chart.with(if i == 0 { label } else { String::new() }, line)
        })
    };
    Figure::stacked("variance", (0..names.len().min(PLOTTED_SERIES)).map(chart))
}

impl Projections {
    /// The response grids, the variance shares, the forecast fans, the residuals and the roots.
    pub(super) fn figures(&self, estimate: &Estimate) -> Vec<Figure> {
        let (names, responses) = (estimate.design().series().names(), &*self.responses);
        let count = names.len().min(PLOTTED_RESPONSES);
        let grid = |name: &str, shocks: &[String], responses: &[Mat<f64>], band: Option<&Band>| {
            let chart = |cell: usize| {
                let (at, steps) = ((cell / count, cell % count), || (0..responses.len()).map(|h| (h, h as f64)));
                let shaded = band
                    .into_iter()
                    .flat_map(|band| steps().map(move |(h, x)| (x, band.lower[h][at], band.upper[h][at])));
                Chart::new(
                    format!("{} to {}", names[at.0], shocks[at.1]),
                    if at.0 + 1 == count { "steps" } else { "" },
                    "",
                )
                .with("", Layer::Band(shaded.collect()))
                .with("", Layer::Guide(steps().map(|(_, x)| (x, 0.0)).collect()))
                .with("", Layer::Line(steps().map(|(h, x)| (x, responses[h][at])).collect()))
            };
            let kind = match (name, &estimate.structural) {
                ("generalised", _) => "Generalised shocks",
                (_, Some(_)) => "Structural shocks, identified by zeros,",
                _ => "Cholesky shocks, in the order shown,",
            };
            let shaded = band.map(|_| format!(" Shaded: {} pointwise bootstrap bands.", estimate.level.coverage()));
            Figure::grid(name, count, (0..count * count).map(chart))
                .captioned(format!("{kind} of one standard deviation.{}", shaded.unwrap_or_default()))
        };
        let circle = (0..=120).map(|i| (f64::from(i) * std::f64::consts::TAU / 120.0).sin_cos()).collect();
        let mut roots =
            Chart { is_square: true, ..Chart::new("Roots of the companion matrix", "real part", "imaginary part") };
        roots = roots.with("unit circle", Layer::Guide(circle)).with("free roots", Layer::Points(self.roots.clone()));
        if let imposed @ 1.. = names.len() - estimate.fitted.fit.rank() {
            roots = roots.with(coint_core::counted(imposed, "imposed unit root"), Layer::Marks(vec![(1.0, 0.0)]));
        }
        let own: Vec<String> = names.iter().map(|name| format!("a shock in {name}")).collect();
        vec![
            grid(
                "responses",
                &if estimate.structural.is_some() { estimate.shock_names() } else { own.clone() },
                &responses.impulse_response,
                responses.bands.as_ref().map(|bands| &bands.impulse_response),
            ),
            grid(
                "generalised",
                &own,
                &responses.generalised_response,
                responses.bands.as_ref().map(|bands| &bands.generalised_response),
            ),
            variance_figure(estimate, &responses.variance_decomposition),
            self.forecast.figure(estimate.design().series(), &estimate.level.coverage()),
            residuals_figure(estimate).with_breaks(&estimate.design().model().breaks),
            Figure::stacked("roots", [roots]),
        ]
    }
}

impl Forecast {
    pub(super) fn figure(&self, panel: &Panel, coverage: &str) -> Figure {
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
            let open = (0..self.dates.len()).find(|&h| self.upper[h][j] > self.mean[h][j]);
            let one_error = open.map_or(0.0, |h| self.standard_error[h][j] / (self.upper[h][j] - self.mean[h][j]));
            let title = format!(
                "{}{}",
                panel.names()[j],
                if self.given.contains(&panel.names()[j]) { ", with its given path" } else { "" }
            );
            let label = |text: &str| if j == 0 { text.to_string() } else { String::new() };
            Chart::over_time(title, panel.stamps(), "")
                .with(label(&format!("{coverage} interval, and one standard error")), fan(1.0))
                .with("", fan(one_error))
                .with(label("data"), Layer::series(&panel.stamps()[first..], panel.column(j)[first..].iter().copied()))
                .with(
                    label("forecast"),
                    Layer::Guide([(now, last)].into_iter().chain(ahead().map(|(h, x)| (x, self.mean[h][j]))).collect()),
                )
        };
        Figure::stacked("forecast", (0..panel.series().min(PLOTTED_SERIES)).map(chart))
    }
}
