use coint_core::Test;
use coint_monte_carlo::chi_squared_sf;
use serde::Serialize;

/// A test whose textbook law is χ².
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ChiSquared {
    /// The statistic and the p-value that decides.
    #[serde(flatten)]
    pub test: Test,
    /// The degrees of freedom.
    pub df: usize,
}

impl std::ops::Deref for ChiSquared {
    type Target = Test;
    fn deref(&self) -> &Test {
        &self.test
    }
}

impl ChiSquared {
    /// The textbook test. Rounding can take a likelihood ratio just below zero, which counts as zero.
    pub fn new(statistic: f64, df: usize) -> Self {
        Self { test: Test::new(statistic.max(0.0), chi_squared_sf(statistic, df as f64)), df }
    }

    pub(crate) fn decided_by(self, bootstrap: Test) -> Self {
        Self { test: self.test.decided_by(bootstrap), ..self }
    }

    /// The test against Σ cᵢχ²ᵢ, whose equal parts have the variance `ratios` cᵢ of the sandwich to the textbook.
    /// That law is taken for the multiple of a χ² with the same mean and variance (Satterthwaite 1946).
    pub(crate) fn by_sandwich(self, ratios: &[f64]) -> Self {
        let (sum, squares) = (ratios.iter().sum::<f64>(), coint_linalg::dot(ratios, ratios));
        if !squares.is_normal() {
            return self;
        }
        let df = self.df as f64 * sum * sum / (ratios.len() as f64 * squares);
        Self { test: self.test.by_sandwich(chi_squared_sf(self.statistic * sum / squares, df)), ..self }
    }
}
