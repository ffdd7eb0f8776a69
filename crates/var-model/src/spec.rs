use coint_core::{Error, Opt, Result, Stamp, listed};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The five deterministic cases of Johansen (1995), under Stata's names.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    schemars::JsonSchema,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Trend {
    /// Case 1: no deterministic term.
    None,
    /// Case 2: the relations have a mean, and the series no drift.
    #[serde(rename = "rconstant")]
    #[strum(serialize = "rconstant")]
    RestrictedConstant,
    /// Case 3: the series drift, and the relations have a mean.
    #[default]
    Constant,
    /// Case 4: the series drift, and so may the relations.
    #[serde(rename = "rtrend")]
    #[strum(serialize = "rtrend")]
    RestrictedTrend,
    /// Case 5: the series have quadratic trends, and the relations linear ones.
    Trend,
}

impl Trend {
    /// The cases in their order.
    pub const ALL: [Self; 5] =
        [Self::None, Self::RestrictedConstant, Self::Constant, Self::RestrictedTrend, Self::Trend];

    /// How many of the terms 1 and t are unrestricted regressors.
    pub fn unrestricted_terms(self) -> usize {
        self as usize / 2
    }

    /// Whether the next of those terms is in the relations.
    pub fn has_restricted_term(self) -> bool {
        self as usize % 2 == 1
    }

    /// Refuses breaks in the cases whose null law would then depend on unknown drifts.
    pub fn check_breaks(self, breaks: usize) -> Result<()> {
        if breaks == 0 || self.has_restricted_term() {
            return Ok(());
        }
        let help = format!(
            "use {} for a break in level, or {} for one in level and trend",
            Opt::Trend.set("rconstant"),
            Opt::Trend.set("rtrend")
        );
        Err(Error::usage(format!("{} has no null law for a break", Opt::Trend.set(self)), help))
    }

    /// The case in words.
    pub fn description(self) -> &'static str {
        match self {
            Self::None => "no deterministic term",
            Self::RestrictedConstant => "a restricted constant",
            Self::Constant => "an unrestricted constant",
            Self::RestrictedTrend => "a constant and a restricted trend",
            Self::Trend => "an unrestricted constant and trend",
        }
    }
}

/// The order of the VAR, or the rule that chooses it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, schemars::JsonSchema, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub enum Lags {
    /// Hannan–Quinn on volatility-weighted data, raised while the residuals share an autocorrelation.
    #[default]
    Auto,
    /// Akaike's criterion.
    Aic,
    /// Schwarz's criterion.
    Bic,
    /// The Hannan–Quinn criterion.
    Hq,
    /// This order in levels, k, as gretl, urca and Stata count it.
    Levels(usize),
}

impl Lags {
    /// So many lagged differences, k − 1, as statsmodels and tsDyn count them.
    pub fn differences(count: usize) -> Self {
        Self::Levels(count.saturating_add(1))
    }
}

impl std::str::FromStr for Lags {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let rule = [Self::Auto, Self::Aic, Self::Bic, Self::Hq].into_iter().find(|rule| rule.to_string() == text);
        rule.or_else(|| text.parse().ok().filter(|&order| order > 0).map(Self::Levels)).ok_or_else(|| {
            let message = "lags are auto, aic, bic, hq or the VAR order in levels, where 1 means no lagged difference";
            Error::usage(message, format!("replace `{text}`"))
        })
    }
}

impl TryFrom<String> for Lags {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Lags> for String {
    fn from(lags: Lags) -> Self {
        lags.to_string()
    }
}

impl fmt::Display for Lags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Levels(order) => order.fmt(formatter),
            rule => formatter.write_str(&format!("{rule:?}").to_lowercase()),
        }
    }
}

/// The model that a user asks for. It drives both the regression and its null law.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    /// The deterministic case.
    pub trend: Trend,
    /// The order of the VAR.
    pub lags: Lags,
    /// The period of centred seasonal dummies.
    pub seasonal: Option<usize>,
    /// Columns that enter as unrestricted regressors.
    pub exog: Vec<String>,
    /// I(1) columns that enter the relations, but have no equation (Harbo, Johansen, Nielsen and Rahbek 1998).
    pub weakly_exogenous: Vec<String>,
    /// The first dates of new regimes in level or trend (Johansen, Mosconi and Nielsen 2000).
    pub breaks: Vec<String>,
}

/// Gives a builder with the fields `spec` and `run` its setters for them.
#[macro_export]
macro_rules! spec_setters {
    () => {
        /// The default settings.
        pub fn new() -> Self {
            Self::default()
        }

        /// Sets the deterministic case.
        pub fn trend(mut self, trend: $crate::Trend) -> Self {
            self.spec.trend = trend;
            self
        }

        /// Sets the order of the VAR, or the rule that chooses it.
        pub fn lags(mut self, lags: $crate::Lags) -> Self {
            self.spec.lags = lags;
            self
        }

        /// Adds centred dummies for seasons of this period.
        pub fn seasonal(mut self, period: usize) -> Self {
            self.spec.seasonal = Some(period);
            self
        }

        /// Sets the whole model at once.
        pub fn spec(mut self, spec: $crate::Spec) -> Self {
            self.spec = spec;
            self
        }

        /// Sets the seed.
        pub fn seed(mut self, seed: u64) -> Self {
            self.run.seed = seed;
            self
        }
    };
}

/// The model that was fitted: a [`Spec`] with its patterns, dates and lag rule resolved.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Model {
    /// The series that have an equation.
    pub series: Vec<String>,
    /// The deterministic case.
    pub trend: Trend,
    /// The VAR order in levels.
    pub lags: usize,
    /// The period of the seasonal dummies.
    pub seasonal: Option<usize>,
    /// The unrestricted regressors.
    pub exog: Vec<String>,
    /// The weakly exogenous series.
    pub weakly_exogenous: Vec<String>,
    /// The first date of each new regime.
    pub breaks: Vec<Stamp>,
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "VAR({}) in levels with {}", self.lags, self.trend.description())?;
        if let Some(period) = self.seasonal {
            write!(formatter, ", dummies for {period} seasons")?;
        }
        for (role, names) in [("exogenous", &self.exog), ("weakly exogenous", &self.weakly_exogenous)] {
            if !names.is_empty() {
                write!(formatter, ", {role} {}", listed(names))?;
            }
        }
        self.breaks.iter().try_for_each(|date| write!(formatter, ", a break at {date}"))
    }
}
