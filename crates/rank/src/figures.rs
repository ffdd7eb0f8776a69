use crate::Rank;
use coint_core::{Figure, Layer};
use coint_high_dim::{Wachter, quantile_chart, spectrum_chart};
use coint_vecm::relations_figure;

/// With fewer series the large-K test and a histogram say little, and the relations are the main plot.
pub(crate) const MANY_SERIES: usize = 10;

pub(crate) fn figures(result: &Rank) -> Vec<Figure> {
    let mut figures = spectrum_figures(result).unwrap_or_default();
    if let Ok(regression) = result.specified.design.regress() {
        let beta = coint_vecm::normalised(regression.relations(result.rank.max(1)), &regression);
        let position = if result.model.series.len() < MANY_SERIES { 0 } else { figures.len() };
        figures.insert(position, relations_figure(&result.specified.design, &beta, result.rank > 0));
    }
    if let Some((search, date)) = result.break_search.as_ref().zip(result.break_date) {
        let title = format!("A break against none at rank {}: most likely on {date}", result.rank);
        let charts = [
            search.likelihood_ratio.chart(title, "likelihood ratio", date, None),
            search.trace.chart("The evidence against rank 0, with the break at each date", "trace", date, None),
        ];
        figures.insert(0, Figure::stacked("breaks", charts));
    }
    figures
}

/// Johansen's own eigenvalues have the same Wachter limit (Onatski and Wang 2018).
fn spectrum_figures(result: &Rank) -> Option<Vec<Figure>> {
    let placebo = result.placebo.as_ref();
    let (eigenvalues, law, spikes, band) = match (&result.high_dim, &result.johansen) {
        (Some(test), _) => {
            (&test.eigenvalues, test.wachter, test.spikes, placebo.and_then(|placebo| placebo.high_dim_band))
        }
        (_, test) => {
            let test = test.as_ref()?;
            let law = Wachter::of_test(test.eigenvalues.len(), test.observations, result.lags).ok()?;
            (&test.eigenvalues, law, 0, placebo.map(|placebo| placebo.johansen_band))
        }
    };
    let mut spectrum = spectrum_chart(eigenvalues, &law, spikes);
    if let Some([low, high]) = band {
        spectrum.layers.insert(0, ("largest eigenvalue of 90% of placebos".into(), Layer::Span(low, high)));
    }
    Some(vec![
        Figure::stacked("spectrum", [spectrum]),
        Figure::stacked("qq", [quantile_chart(eigenvalues, &law, spikes)]),
    ])
}
