use crate::estimate::by_step;
use crate::{Column, Design, Fit, Process};
use coint_core::{Chart, Figure, Layer, Level, Stamp, Table, row};
use coint_monte_carlo::{Run, normal_quantile};
use serde::Serialize;

const PLOTTED_SERIES: usize = 4;

/// Forecasts of the levels, by step and series.
///
/// The variance at step h is Σ_{i<h} ΨᵢΣΨᵢ' (Lütkepohl 2005, 6.5). The intervals are Gaussian, and leave out
/// the error in the estimates.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Forecast {
    /// The dates after the sample, at its own rhythm.
    pub dates: Vec<Stamp>,
    /// The expected levels.
    pub mean: Vec<Vec<f64>>,
    /// The lower ends of the intervals.
    pub lower: Vec<Vec<f64>>,
    /// Their upper ends.
    pub upper: Vec<Vec<f64>>,
    /// Their standard errors.
    pub standard_error: Vec<Vec<f64>>,
}

impl Forecast {
    pub(crate) fn new(design: &Design, fit: &Fit, steps: usize, level: Level) -> Self {
        let (panel, dynamics) = (design.series(), fit.dynamics(design));
        let mut variances = vec![0.0; panel.series()];
        let deviations = |response: &coint_linalg::Mat<f64>| {
            variances
                .iter_mut()
                .zip(response.row_iter())
                .for_each(|(variance, row)| *variance += row.squared_norm_l2());
            variances.iter().map(|variance| variance.sqrt()).collect()
        };
        let standard_error: Vec<Vec<f64>> = by_step(&dynamics.responses(&fit.sigma_root(design.observations()), steps))
            [..steps]
            .iter()
            .map(deviations)
            .collect();
        let process = Process::of_fit(design, fit, dynamics, panel.rows()..panel.rows() + steps);
        let mut paths = process.paths(1);
        paths.draw(&mut Run::default().rng("unused", 0));
        let (levels, reach) = (paths.levels(0), normal_quantile(1.0 - level.get() / 2.0));
        let shifted = |by: f64| -> Vec<Vec<f64>> {
            let value = |h: usize, j: usize| {
                levels[j][design.lags() + h] + design.centre(Column::Level(j)) + by * standard_error[h][j]
            };
            (0..steps).map(|h| (0..panel.series()).map(|j| value(h, j)).collect()).collect()
        };
        Self {
            dates: Stamp::following(panel.stamps(), steps),
            mean: shifted(0.0),
            lower: shifted(-reach),
            upper: shifted(reach),
            standard_error,
        }
    }

    pub(crate) fn table(&self, names: &[String], coverage: &str) -> Table {
        let row =
            |h: usize, j: usize| row![self.dates[h], &names[j], self.mean[h][j], self.lower[h][j], self.upper[h][j]];
        let rows = (0..self.dates.len()).flat_map(|h| (0..names.len()).map(move |j| row(h, j)));
        Table::new(
            "forecast",
            format!("Forecasts with {coverage} intervals"),
            ["date", "series", "mean", "lower", "upper"],
            rows,
        )
    }

    pub(crate) fn figure(&self, design: &Design, coverage: &str) -> Figure {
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
        Figure::stacked("forecast", (0..panel.series().min(PLOTTED_SERIES)).map(chart))
    }
}
