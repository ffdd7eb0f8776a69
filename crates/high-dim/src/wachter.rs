use coint_core::{Result, ensure};
use coint_monte_carlo::Law;
use serde::Serialize;
use std::f64::consts::TAU;

/// Wachter's (1980) limit law of squared canonical correlations between independent blocks.
///
/// Its density is (p + q)√((λ₊ − x)(x − λ₋)) / (2πx(1 − x)) between the edges
/// λ± = (√(p(p + q − 1)) ± √q)²/(p + q)².
///
/// ```
/// let law = coint_high_dim::Wachter::new(2.0, 521.0 / 92.0 - 1.0)?;
/// assert!((law.upper - 0.6875).abs() < 1e-4);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Wachter {
    /// The first shape parameter.
    pub p: f64,
    /// The second shape parameter.
    pub q: f64,
    /// The lower edge λ₋.
    pub lower: f64,
    /// The upper edge λ₊.
    pub upper: f64,
}

impl Wachter {
    /// The law with p ≥ 1 and q ≥ 1.
    pub fn new(p: f64, q: f64) -> Result<Self> {
        ensure("Wachter's p", p, 1.0..=1e12)?;
        ensure("Wachter's q", q, 1.0..=1e12)?;
        let edge = |sign: f64| (((p * (p + q - 1.0)).sqrt() + sign * q.sqrt()) / (p + q)).powi(2).min(1.0);
        Ok(Self { p, q, lower: edge(-1.0), upper: edge(1.0) })
    }

    /// The law for blocks of K ≤ M variables and S degrees of freedom: p = M/K and q = (S − M)/K.
    pub fn of_blocks(left: usize, right: usize, freedom: usize) -> Result<Self> {
        let (narrow, wide) = (left.min(right) as f64, left.max(right) as f64);
        Self::new(wide / narrow, (freedom as f64 - wide) / narrow)
    }

    /// The law of the eigenvalues in a test of K series, T observations and VAR order k: p = 2 and q = T/K − k.
    pub fn of_test(series: usize, observations: usize, lags: usize) -> Result<Self> {
        Ok(crate::LargeKDesign::new(series, observations, lags, false)?.wachter)
    }

    /// The unit in which the largest of `count` values fluctuates about λ₊: (λᵢ − λ₊)/unit tends to
    /// the i-th Airy₁ point.
    pub fn edge_unit(&self, count: usize) -> f64 {
        let Self { p, q, lower, upper } = *self;
        (count as f64 * (p + q) * (upper - lower).sqrt() / (2.0 * upper * (1.0 - upper))).powf(-2.0 / 3.0)
    }
}

impl Law for Wachter {
    fn support(&self) -> (f64, f64) {
        (self.lower, self.upper)
    }

    fn density(&self, x: f64) -> f64 {
        let height = (self.upper - x) * (x - self.lower);
        if height > 0.0 { (self.p + self.q) * height.sqrt() / (TAU * x * (1.0 - x)) } else { 0.0 }
    }

    fn distribution(&self, x: f64) -> f64 {
        let Self { p, q, lower, upper } = *self;
        let x = x.clamp(lower, upper);
        // With 1/(x(1 − x)) = 1/x + 1/(1 − x), each part integrates to an arctangent.
        let angle =
            |at_lower: f64, at_upper: f64| (at_upper * (x - lower)).sqrt().atan2((at_lower * (upper - x)).sqrt());
        let part = |at_lower: f64, at_upper: f64| (at_lower * at_upper).sqrt() * angle(at_lower, at_upper);
        (2.0 * (p + q) / TAU * (angle(1.0, 1.0) - part(lower, upper) - part(1.0 - lower, 1.0 - upper))).clamp(0.0, 1.0)
    }

    fn survival(&self, x: f64) -> f64 {
        if x >= self.upper { 0.0 } else { 1.0 - self.distribution(x) }
    }

    fn quantile(&self, probability: f64) -> f64 {
        self.solve_quantile(probability, self.lower, self.upper)
    }
}

coint_monte_carlo::standard_traits!(Wachter);
