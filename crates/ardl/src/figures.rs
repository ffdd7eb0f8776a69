//! The plots.

use crate::{Ardl, Multipliers};
use coint_core::{Chart, Figure, Layer, Stamp};

const MOST_CHARTS: usize = 12;

fn flat(dates: &[Stamp], height: f64) -> Layer {
    Layer::Guide([0, dates.len() - 1].map(|t| (dates[t].position(), height)).into())
}

fn band(dates: &[Stamp], ends: impl Iterator<Item = [f64; 2]>) -> Layer {
    Layer::Band(dates.iter().zip(ends).map(|(date, [lower, upper])| (date.position(), lower, upper)).collect())
}

impl Ardl {
    pub(crate) fn multipliers_figure(&self) -> Figure {
        let chart = |title: String, own: &Multipliers, (label, height): (&str, f64)| {
            let (steps, ends) = (|| (0..own.cumulative.len()).map(|step| step as f64), &own.cumulative_interval);
            let band =
                steps().zip(ends.lower.iter().zip(&ends.upper)).map(|(step, (lower, upper))| (step, *lower, *upper));
            let path = steps().zip(own.cumulative.iter().copied()).collect();
            Chart::new(title, "periods", &self.dependent)
                .with("", Layer::Band(band.collect()))
                .with(label, Layer::Guide(vec![(0.0, height), ((own.cumulative.len() - 1) as f64, height)]))
                .with("", if own.cumulative.len() > 1 { Layer::Line(path) } else { Layer::Points(path) })
        };
        let responses = self.multipliers.iter().zip(&self.long_run.slopes).map(|(own, &slope)| {
            // Without a relation the slope may lie anywhere, and would flatten the path.
            let guide = if self.cointegrated { ("long run", slope) } else { ("", 0.0) };
            chart(format!("The effect of {}, per unit", own.regressor), own, guide)
        });
        let differences = self
            .symmetry
            .iter()
            .map(|own| chart(format!("Rises less falls of {}", own.regressor), &own.difference, ("", 0.0)));
        let charts: Vec<Chart> = responses.take(MOST_CHARTS).chain(differences.take(MOST_CHARTS)).collect();
        Figure::grid("multipliers", (charts.len() as f64).sqrt().ceil() as usize, charts)
    }

    pub(crate) fn gap_figure(&self) -> Figure {
        let (dates, values) =
            (&self.dates, || self.fitted.iter().zip(&self.residuals).map(|(fitted, residual)| fitted + residual));
        let title = if self.cointegrated {
            "and its long run"
        } else {
            "and its best candidate for a long run (not significant)"
        };
        let levels = Chart::over_time(format!("{} {title}", self.dependent), dates, "")
            .with(&self.dependent, Layer::series(dates, values()))
            .with("long run", Layer::series(dates, values().zip(&self.gap).map(|(value, gap)| value - gap)));
        let gap = Chart::over_time("The gap between them", dates, "z-score")
            .with("", Layer::series(dates, self.z.iter().copied()))
            .with("", flat(dates, 0.0));
        Figure::stacked("gap", [levels, gap])
    }

    pub(crate) fn cusum_figure(&self) -> Option<Figure> {
        let (own, label) = (self.cusum.as_ref()?, format!("{} limits", self.level));
        let sums = Chart::over_time("CUSUM of the recursive residuals", &own.dates, "standard deviations")
            .with(&label, band(&own.dates, own.limits().map(|limit| [-limit, limit])))
            .with("", Layer::series(&own.dates, own.sums.iter().copied()));
        let squares = Chart::over_time("CUSUM of their squares", &own.dates, "share of the total")
            .with(&label, band(&own.dates, own.squares_limits()))
            .with("", Layer::series(&own.dates, own.squares.iter().copied()));
        Some(Figure::stacked("cusum", [sums, squares]))
    }
}
