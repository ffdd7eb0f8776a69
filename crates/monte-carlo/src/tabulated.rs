use crate::tally::Tally;
use crate::{GRID, Law, Run, Sampler, chi_squared_sf, normal_quantile, normal_sf};
use coint_core::Result;
use std::ops::ControlFlow;

/// A law known by some of its quantiles.
///
/// Between them, the quantile (for a positive law, its cube root) is a monotone cubic in the normal score.
/// Beyond the last one the tail is that of the shifted gamma law with the same three moments, scaled
/// to be continuous, so p-values stay useful far below the smallest simulated one.
///
/// ```
/// use coint_monte_carlo::{GRID, Law, Tabulated};
/// let exponential = Tabulated::new(GRID.iter().map(|&p| (p, -(1.0 - p).ln(), 0.0)), true);
/// assert!((exponential.survival(2.0) / (-2.0_f64).exp() - 1.0).abs() < 1e-3);
/// assert!((exponential.survival(25.0).ln() / -25.0 - 1.0).abs() < 0.02);
/// ```
#[derive(Debug, Clone)]
pub struct Tabulated {
    knots: Vec<Knot>,
    is_positive: bool,
    /// Mean, standard deviation and skewness.
    moments: std::sync::OnceLock<[f64; 3]>,
}

#[derive(Debug, Clone, Copy)]
struct Knot {
    score: f64,
    value: f64,
    slope: f64,
    standard_error: f64,
}

impl Knot {
    /// The cubic at the share `t` of the way to the `next` knot, and its derivative in t.
    fn towards(self, next: Self, t: f64) -> (f64, f64) {
        let (width, rise) = (next.score - self.score, next.value - self.value);
        let (start, end) = (self.slope * width - rise, next.slope * width - rise);
        let value = self.value + t * (rise + (1.0 - t) * ((1.0 - t) * start - t * end));
        (value, rise + (1.0 - t) * (1.0 - 3.0 * t) * start - t * (2.0 - 3.0 * t) * end)
    }
}

impl Tabulated {
    /// From at least two (probability, quantile, standard error), in increasing order.
    pub fn new(quantiles: impl IntoIterator<Item = (f64, f64, f64)>, is_positive: bool) -> Self {
        let knot = |(probability, quantile, standard_error): (f64, f64, f64)| {
            let value = if is_positive { quantile.cbrt() } else { quantile };
            Knot { score: normal_quantile(probability), value, slope: 0.0, standard_error }
        };
        let mut knots: Vec<Knot> = quantiles.into_iter().map(knot).collect();
        knots.dedup_by(|later, earlier| later.value <= earlier.value);
        let steps: Vec<(f64, f64)> =
            knots.windows(2).map(|k| (k[1].score - k[0].score, k[1].value - k[0].value)).collect();
        for (i, knot) in knots.iter_mut().enumerate() {
            // Fritsch and Butland's harmonic mean keeps the cubic monotone.
            let ((h0, d0), (h1, d1)) = (steps[i.saturating_sub(1)], steps[i.min(steps.len() - 1)]);
            knot.slope = 3.0 * (h0 + h1) / ((2.0 * h1 + h0) * h0 / d0 + (h1 + 2.0 * h0) * h1 / d1);
        }
        Self { knots, is_positive, moments: Default::default() }
    }

    /// The law of each statistic of `sampler`, from at least 1,000 fresh draws.
    pub fn simulate<'a>(
        run: &Run,
        stream: impl Into<crate::Stream<'a>>,
        sampler: &dyn Sampler,
        draws: u64,
        is_positive: bool,
    ) -> Result<Vec<Self>> {
        let mut tallies = Tally::calibrated(run, sampler, is_positive)?;
        run.draw(stream, sampler, 0..draws, |draw| {
            tallies.iter_mut().zip(draw).for_each(|(tally, &value)| tally.add(value));
            ControlFlow::Continue(())
        })?;
        Ok(tallies.iter().map(Self::of_tally).collect())
    }

    /// Quantiles with fewer than 20 draws beyond them are too noisy to anchor a tail.
    pub(crate) fn of_tally(tally: &Tally) -> Self {
        let least = (20.0 / tally.draws() as f64).min(0.25);
        let reliable = GRID.iter().filter(|&&p| p.min(1.0 - p) >= least);
        Self::new(reliable.map(|&p| (p, tally.quantile(p), tally.standard_error(p))), tally.is_positive)
    }

    fn last(&self) -> Knot {
        self.knots[self.knots.len() - 1]
    }

    fn statistic(&self, value: f64) -> f64 {
        if self.is_positive { value.powi(3) } else { value }
    }

    fn value_at(&self, score: f64) -> f64 {
        let (first, last) = (self.knots[0], self.last());
        if score <= first.score {
            let fall = first.slope * (score - first.score);
            return if self.is_positive { first.value * (fall / first.value).exp() } else { first.value + fall };
        }
        if score >= last.score {
            return last.value + last.slope * (score - last.score);
        }
        let (a, b, t) = self.segment(score);
        a.towards(b, t).0
    }

    fn segment(&self, score: f64) -> (Knot, Knot, f64) {
        let end = self.knots.partition_point(|knot| knot.score < score).clamp(1, self.knots.len() - 1);
        let (a, b) = (self.knots[end - 1], self.knots[end]);
        (a, b, ((score - a.score) / (b.score - a.score)).clamp(0.0, 1.0))
    }

    /// The normal score of an x that is not beyond the last quantile.
    fn score_of(&self, x: f64) -> f64 {
        let value = if self.is_positive { x.cbrt() } else { x };
        let first = self.knots[0];
        if value <= first.value {
            let fall =
                if self.is_positive { first.value * (value.max(0.0) / first.value).ln() } else { value - first.value };
            return (first.score + fall / first.slope).max(-40.0);
        }
        let end = self.knots.partition_point(|knot| knot.value < value).clamp(1, self.knots.len() - 1);
        let (a, b) = (self.knots[end - 1], self.knots[end]);
        let (mut low, mut high, mut t) = (0.0, 1.0, ((value - a.value) / (b.value - a.value)).min(1.0));
        for _ in 0..52 {
            let (found, slope) = a.towards(b, t);
            let step = (value - found) / slope;
            if step.abs() < 1e-13 {
                break;
            }
            *(if found < value { &mut low } else { &mut high }) = t;
            t = if (low..=high).contains(&(t + step)) { t + step } else { (low + high) / 2.0 };
        }
        a.score + t * (b.score - a.score)
    }

    fn gamma_tail(&self, x: f64) -> f64 {
        let [mean, deviation, skewness] = *self.moments.get_or_init(|| {
            let points = || (-60..=60).map(|i| f64::from(i) / 10.0);
            let weight = |z: f64| 0.1 * (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
            let moment = |centre: f64, power: i32| -> f64 {
                points().map(|z| weight(z) * (self.statistic(self.value_at(z)) - centre).powi(power)).sum()
            };
            let mean = moment(0.0, 1);
            [mean, moment(mean, 2).sqrt(), (moment(mean, 3) / moment(mean, 2).powf(1.5)).max(0.02)]
        });
        let df = 8.0 / skewness.powi(2);
        chi_squared_sf(df + (x - mean) / deviation * (2.0 * df).sqrt(), df)
    }
}

impl Law for Tabulated {
    fn support(&self) -> (f64, f64) {
        (if self.is_positive { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY)
    }

    fn survival(&self, x: f64) -> f64 {
        if x == f64::INFINITY {
            return 0.0;
        }
        let end = self.statistic(self.last().value);
        if x > end {
            normal_sf(self.last().score) * self.gamma_tail(x) / self.gamma_tail(end)
        } else {
            normal_sf(self.score_of(x))
        }
    }

    fn distribution(&self, x: f64) -> f64 {
        if x > self.statistic(self.last().value) { 1.0 - self.survival(x) } else { normal_sf(-self.score_of(x)) }
    }

    fn density(&self, x: f64) -> f64 {
        let spread = self.statistic(self.last().value) - self.statistic(self.knots[0].value);
        let step = 1e-5 * if self.is_positive { spread.min(x) } else { spread };
        if step > 0.0 { (self.survival(x - step) - self.survival(x + step)).max(0.0) / (2.0 * step) } else { 0.0 }
    }

    fn quantile(&self, probability: f64) -> f64 {
        if probability <= 0.0 {
            return self.support().0;
        }
        let (score, last) = (normal_quantile(probability), self.last());
        if score <= last.score {
            return self.statistic(self.value_at(score));
        }
        self.solve_quantile(probability, self.statistic(last.value), self.statistic(self.value_at(3.0 * score + 9.0)))
    }

    fn standard_error(&self, probability: f64) -> f64 {
        let (a, b, t) = self.segment(normal_quantile(probability));
        a.standard_error + t * (b.standard_error - a.standard_error)
    }
}

crate::standard_traits!(Tabulated);
