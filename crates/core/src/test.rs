use crate::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A statistic with its p-value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Test {
    /// The statistic.
    pub statistic: f64,
    /// The probability, under the null hypothesis, of a statistic at least as extreme.
    pub p_value: f64,
    /// The value beyond which the test rejects at the chosen level, where its law gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub critical_value: Option<f64>,
    /// The number of simulated statistics behind a bootstrap p-value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<usize>,
    /// Whether that p-value is within simulation error of the level, so that another seed may change the verdict.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_close_call: bool,
}

/// Another seed moves a p-value by more than so many standard errors once in a hundred times.
const SIMULATION_ERRORS: f64 = 2.58;

impl Test {
    /// A test with neither a critical value nor draws.
    pub fn new(statistic: f64, p_value: f64) -> Self {
        Self { statistic, p_value, critical_value: None, draws: None, is_close_call: false }
    }

    /// A test whose p-value comes from so many `draws`. Its simulation error at the `level` α is √(α(1 − α)/draws).
    pub fn simulated(statistic: f64, p_value: f64, draws: usize, level: Level) -> Self {
        let error = (level.get() * (1.0 - level.get()) / draws as f64).sqrt();
        let is_close_call = (p_value - level.get()).abs() < SIMULATION_ERRORS * error;
        Self { draws: Some(draws), is_close_call, ..Self::new(statistic, p_value) }
    }

    /// Whether the null hypothesis is rejected.
    pub fn rejects(&self, level: Level) -> bool {
        self.p_value <= level.get()
    }
}

/// A significance level: the accepted chance of rejecting a true hypothesis. The default is 5%.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Level(f64);

impl Level {
    /// A level from 0.0001 to 0.5.
    pub fn new(level: f64) -> Result<Self> {
        crate::ensure(crate::Opt::Level, level, 1e-4..=0.5).map(|()| Self(level))
    }

    /// The level as a probability.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for Level {
    fn default() -> Self {
        Self(0.05)
    }
}

impl TryFrom<f64> for Level {
    type Error = Error;
    fn try_from(level: f64) -> Result<Self> {
        Self::new(level)
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}%", (self.0 * 1e6).round() / 1e4)
    }
}
