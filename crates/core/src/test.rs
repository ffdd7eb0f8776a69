use crate::{Error, Opt, Result, counted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where p-values and intervals are to come from.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Inference {
    /// The wild bootstrap, which holds in short samples and under changing volatility; or the sandwich, where a model
    /// is too large for it.
    #[default]
    Bootstrap,
    /// The textbook formulas that other programs print.
    Asymptotic,
}

impl Inference {
    /// Refuses bootstrap `draws` where no bootstrap runs.
    pub fn check_draws(self, draws: Option<usize>) -> Result<()> {
        if self == Self::Bootstrap || draws.is_none() {
            return Ok(());
        }
        Err(Error::usage(
            format!("{} has no effect on {}", Opt::Draws, Opt::Inference.set(self)),
            "leave out one of the two",
        ))
    }
}

/// Where a p-value or an interval came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PValueSource {
    /// The textbook law, which assumes constant volatility.
    Asymptotic,
    /// A limit law, with variances that allow for changing volatility.
    Sandwich,
    /// Draws from a fitted model.
    Bootstrap,
    /// Copies of the data with random signs.
    Placebo,
}

/// The ends of intervals, each in the shape of the estimates.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Interval {
    /// The lower ends.
    pub lower: Vec<f64>,
    /// The upper ends.
    pub upper: Vec<f64>,
}

/// A statistic with its p-value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Test {
    /// The statistic.
    pub statistic: f64,
    /// The probability, under the null hypothesis, of a statistic at least as extreme.
    pub p_value: f64,
    /// Where that p-value came from.
    pub source: PValueSource,
    /// The textbook p-value, where another one decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asymptotic_p_value: Option<f64>,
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
    /// A textbook test without a critical value.
    pub fn new(statistic: f64, p_value: f64) -> Self {
        let (asymptotic_p_value, critical_value, draws, is_close_call) = Default::default();
        Self {
            statistic,
            p_value,
            source: PValueSource::Asymptotic,
            asymptotic_p_value,
            critical_value,
            draws,
            is_close_call,
        }
    }

    /// A test whose p-value comes from so many `draws`. Its simulation error at the `level` α is √(α(1 − α)/draws).
    pub fn simulated(statistic: f64, p_value: f64, draws: usize, level: Level) -> Self {
        let error = (level.get() * (1.0 - level.get()) / draws as f64).sqrt();
        let is_close_call = (p_value - level.get()).abs() < SIMULATION_ERRORS * error;
        Self { source: PValueSource::Bootstrap, draws: Some(draws), is_close_call, ..Self::new(statistic, p_value) }
    }

    /// This textbook test, with the p-value of a `better` one.
    pub fn decided_by(self, better: Self) -> Self {
        Self { statistic: self.statistic, asymptotic_p_value: Some(self.p_value), ..better }
    }

    /// The same, with a p-value from the sandwich.
    pub fn by_sandwich(self, p_value: f64) -> Self {
        self.decided_by(Self { source: PValueSource::Sandwich, ..Self::new(self.statistic, p_value) })
    }

    /// One line about those of the named `tests` that the textbook p-value would decide otherwise.
    pub fn disagreement(tests: impl IntoIterator<Item = (String, Self)>, level: Level) -> Option<String> {
        let differs = |test: &Self| test.asymptotic_p_value.is_some_and(|p| (p <= level.get()) != test.rejects(level));
        let names: Vec<String> = tests.into_iter().filter(|(_, test)| differs(test)).map(|(name, _)| name).collect();
        names.first()?;
        Some(format!(
            "The textbook p-values, which need constant volatility and a long sample, would decide {} otherwise ({}{}). \
             The p-values above decide; {} shows the textbook ones.",
            counted(names.len(), "test"),
            names[..names.len().min(3)].join("; "),
            if names.len() > 3 { "; ..." } else { "" },
            Opt::Inference.set(Inference::Asymptotic)
        ))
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

    /// The coverage of an interval, such as "95%".
    pub fn coverage(self) -> String {
        format!("{}%", (1e6 * (1.0 - self.0)).round() / 1e4)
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
