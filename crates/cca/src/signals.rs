use coint_core::{Chart, Figure, Layer, Result};
use coint_high_dim::{AirySum, Wachter};
use coint_monte_carlo::Law;
use schemars::JsonSchema;
use serde::Serialize;

/// A true correlation, and what a sample makes of it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Signal {
    /// The true correlation ρ.
    pub correlation: f64,
    /// The sample correlation, which overshoots.
    pub sample_correlation: f64,
    /// The angle in degrees between the true left variable and its estimate.
    pub left_angle: f64,
    /// The same for the right one.
    pub right_angle: f64,
}

/// How true correlations show in a sample with many variables (Bao, Hu, Pan and Zhou 2019; Bykhovskaya and Gorin 2023).
///
/// With a = S/K − 1 and b = S/M − 1, a correlation ρ is visible only if ρ² > 1/√(ab). Its square then shows as
/// (aρ² + 1)(bρ² + 1)/(ρ²(a + 1)(b + 1)), and the left variable is off by an angle with
/// sin²θ = (1 − ρ²)·a/(abρ² − 1)·(bρ² + 1)/(aρ² + 1).
///
/// ```
/// let model = coint_cca::SignalModel::new(40, 60, 400)?;
/// let seen = model.of_truth(0.7).sample_correlation;
/// assert!(seen > 0.7 && (model.signal(seen).unwrap().correlation - 0.7).abs() < 1e-12);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct SignalModel {
    a: f64,
    b: f64,
    pub(crate) wachter: Wachter,
    narrow: usize,
}

impl SignalModel {
    /// The model for blocks of `left` and `right` variables, and `freedom` rows less one for the centring.
    pub fn new(left: usize, right: usize, freedom: usize) -> Result<Self> {
        let [a, b] = [left, right].map(|count| freedom as f64 / count as f64 - 1.0);
        Ok(Self { a, b, wachter: Wachter::of_blocks(left, right, freedom)?, narrow: left.min(right) })
    }

    /// The smallest true correlation that stands clear of the noise.
    pub fn detectable(&self) -> f64 {
        (self.a * self.b).powf(-0.25)
    }

    /// The Tracy–Widom p-value of a squared correlation, as if it were the largest.
    pub(crate) fn p_value(&self, square: f64) -> f64 {
        let score = (square - self.wachter.upper) / self.wachter.edge_unit(self.narrow);
        if self.wachter.upper < 1.0 { AirySum::built_in(1).expect("built in").survival(score) } else { 1.0 }
    }

    /// What a sample makes of a true correlation.
    pub fn of_truth(&self, correlation: f64) -> Signal {
        let (Self { a, b, .. }, square) = (*self, correlation.max(self.detectable()).powi(2));
        let angle = |a: f64, b: f64| {
            ((1.0 - square) * a / (a * b * square - 1.0) * (b * square + 1.0) / (a * square + 1.0))
                .clamp(0.0, 1.0)
                .sqrt()
                .asin()
        };
        let seen = (a * square + 1.0) * (b * square + 1.0) / (square * (a + 1.0) * (b + 1.0));
        Signal {
            correlation,
            sample_correlation: seen.sqrt(),
            left_angle: angle(a, b).to_degrees(),
            right_angle: angle(b, a).to_degrees(),
        }
    }

    /// The true correlation behind a sample one; `None` inside the bulk.
    pub fn signal(&self, sample_correlation: f64) -> Option<Signal> {
        let (Self { a, b, .. }, seen) = (*self, sample_correlation.powi(2));
        let half = (seen * (a + 1.0) * (b + 1.0) - a - b) / 2.0;
        let square = (half + (half * half - a * b).max(0.0).sqrt()) / (a * b);
        (seen > self.wachter.upper).then(|| Signal { sample_correlation, ..self.of_truth(square.min(1.0).sqrt()) })
    }

    /// The bias and the angles against the true correlation, with the `signals` marked.
    pub(crate) fn figure(&self, signals: &[Signal]) -> Figure {
        let curve = |value: fn(Signal) -> f64| Layer::graph(0.0, 1.0, |truth| value(self.of_truth(truth)));
        let marks = |value: fn(&Signal) -> f64| signals.iter().map(move |signal| (signal.correlation, value(signal)));
        let found = if signals.is_empty() { "" } else { "signals" };
        let bias = Chart::new("What this sample makes of a true correlation", "", "sample correlation")
            .with("expected", curve(|signal| signal.sample_correlation))
            .with("no bias", Layer::Guide(vec![(0.0, 0.0), (1.0, 1.0)]))
            .with(found, Layer::Marks(marks(|signal| signal.sample_correlation).collect()));
        let angles = Chart::new("How far the estimated variables are off", "true correlation", "degrees")
            .with("left", curve(|signal| signal.left_angle))
            .with("right", curve(|signal| signal.right_angle))
            .with("smallest detectable", Layer::Threshold(self.detectable()))
            .with(
                found,
                Layer::Marks(marks(|signal| signal.left_angle).chain(marks(|signal| signal.right_angle)).collect()),
            );
        Figure::stacked("bias", [bias, angles])
    }
}
