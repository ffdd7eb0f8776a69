use coint_core::{Level, Test};
use statrs::function::erf::{erfc, erfc_inv};
use std::f64::consts::SQRT_2;

/// A continuous probability law on the real line.
///
/// The laws of coint also implement the statrs traits `Continuous` and `ContinuousCDF`, and rand's
/// `Distribution`, through [`standard_traits!`](crate::standard_traits).
pub trait Law: Send + Sync {
    /// The least and the greatest possible value.
    fn support(&self) -> (f64, f64);

    /// P(X > x): the p-value of a statistic that rejects when it is large.
    fn survival(&self, x: f64) -> f64;

    /// The density at x.
    fn density(&self, x: f64) -> f64;

    /// The x with P(X ≤ x) = `probability`.
    fn quantile(&self, probability: f64) -> f64;

    /// P(X ≤ x).
    fn distribution(&self, x: f64) -> f64 {
        1.0 - self.survival(x)
    }

    /// A random value from a `uniform` one, by inversion.
    fn draw_at(&self, uniform: f64) -> f64 {
        self.quantile(uniform)
    }

    /// The simulation error of [`Law::quantile`]; zero for an exact law.
    fn standard_error(&self, _probability: f64) -> f64 {
        0.0
    }

    /// The test of a `statistic` that has this law under the null hypothesis, and rejects when it is large.
    fn test(&self, statistic: f64, level: Level) -> Test {
        Test {
            critical_value: Some(self.quantile(1.0 - level.get())),
            ..Test::new(statistic, self.survival(statistic))
        }
    }

    /// The quantile by root finding between `low` and `high`, for laws that have no better way.
    fn solve_quantile(&self, probability: f64, mut low: f64, mut high: f64) -> f64 {
        if !(probability > 0.0 && probability < 1.0) {
            return if probability <= 0.0 { self.support().0 } else { self.support().1 };
        }
        // On the normal scale the distribution is nearly a straight line, which suits false position.
        let target = normal_quantile(probability);
        let miss = |x: f64| match probability {
            ..0.5 => normal_quantile(self.distribution(x)).clamp(-40.0, 40.0) - target,
            _ => -normal_quantile(self.survival(x)).clamp(-40.0, 40.0) - target,
        };
        let (mut at_low, mut at_high, mut x, mut last_side) = (miss(low), miss(high), low, 0.0);
        for _ in 0..200 {
            x = (low * at_high - high * at_low) / (at_high - at_low);
            let at_x = miss(x);
            if at_x.abs() < 1e-12 || high - low <= 1e-14 * x.abs() {
                break;
            }
            let damping = if at_x * last_side > 0.0 { 0.5 } else { 1.0 };
            (low, at_low, high, at_high) =
                if at_x > 0.0 { (low, at_low * damping, x, at_x) } else { (x, at_x, high, at_high * damping) };
            last_side = at_x;
        }
        x
    }
}

/// P(Z > z) for a standard normal Z.
pub fn normal_sf(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// The standard normal quantile.
pub fn normal_quantile(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability.clamp(0.0, 1.0))
}

/// Gives a [`Law`] the statrs traits, and sampling by inversion through rand's `Distribution`.
#[macro_export]
macro_rules! standard_traits {
    ($law:ty) => {
        impl $crate::statrs::statistics::Min<f64> for $law {
            fn min(&self) -> f64 {
                $crate::Law::support(self).0
            }
        }
        impl $crate::statrs::statistics::Max<f64> for $law {
            fn max(&self) -> f64 {
                $crate::Law::support(self).1
            }
        }
        impl $crate::statrs::distribution::ContinuousCDF<f64, f64> for $law {
            fn cdf(&self, x: f64) -> f64 {
                $crate::Law::distribution(self, x)
            }
            fn sf(&self, x: f64) -> f64 {
                $crate::Law::survival(self, x)
            }
            fn inverse_cdf(&self, probability: f64) -> f64 {
                $crate::Law::quantile(self, probability)
            }
        }
        impl $crate::statrs::distribution::Continuous<f64, f64> for $law {
            fn pdf(&self, x: f64) -> f64 {
                $crate::Law::density(self, x)
            }
            fn ln_pdf(&self, x: f64) -> f64 {
                $crate::Law::density(self, x).ln()
            }
        }
        impl $crate::rand::distr::Distribution<f64> for $law {
            fn sample<R: $crate::rand::Rng + ?Sized>(&self, rng: &mut R) -> f64 {
                $crate::Law::draw_at(self, $crate::rand::distr::Open01.sample(rng))
            }
        }
    };
}
