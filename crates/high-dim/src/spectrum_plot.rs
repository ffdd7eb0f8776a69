use crate::Wachter;
use coint_core::{Chart, Layer};
use coint_monte_carlo::Law;

/// The histogram of squared canonical correlations under their Wachter density, with the first `spikes` marked.
pub fn spectrum_chart(eigenvalues: &[f64], law: &Wachter, spikes: usize) -> Chart {
    let bins = (1.6 * (eigenvalues.len() as f64).sqrt()).round().clamp(4.0, 40.0);
    let histogram = Layer::histogram(eigenvalues, law.upper / (bins * law.upper / (law.upper - law.lower)).round());
    // With equal blocks the density has a pole at zero.
    let start = if law.p < 1.2 { law.quantile(0.08) } else { law.lower };
    let chart = Chart::new("Spectrum against the Wachter law", "squared canonical correlation", "density")
        .with("eigenvalues", histogram)
        .with("Wachter density", Layer::graph(start, law.upper, |x| law.density(x)));
    if spikes == 0 {
        chart
    } else {
        chart.with("spikes", Layer::Marks(eigenvalues[..spikes].iter().map(|&x| (x, 0.0)).collect()))
    }
}

/// The same values against the Wachter quantiles.
pub fn quantile_chart(eigenvalues: &[f64], law: &Wachter, spikes: usize) -> Chart {
    let point = |(i, &value): (usize, &f64)| (law.quantile(1.0 - (i as f64 + 0.5) / eigenvalues.len() as f64), value);
    let mut points: Vec<_> = eigenvalues.iter().enumerate().map(point).collect();
    let chart = Chart::new("Wachter Q–Q plot", "Wachter quantile", "squared canonical correlation")
        .with("no cointegration", Layer::Guide(vec![(law.lower, law.lower), (law.upper, law.upper)]))
        .with("eigenvalues", Layer::Points(points.split_off(spikes)));
    if spikes == 0 { chart } else { chart.with("spikes", Layer::Marks(points)) }
}
