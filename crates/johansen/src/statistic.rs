use coint_core::{Error, Result};
use coint_var_model::Regression;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A likelihood ratio of rank r, named by its alternative: −T Σ ln(1 − λᵢ) over the next eigenvalues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, schemars::JsonSchema, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub enum Statistic {
    /// Against any higher rank.
    Trace,
    /// Against rank r + 1.
    MaxEigen,
    /// Against rank at most r + m, written `sum-m`.
    Sum(usize),
}

impl Statistic {
    /// Its value for `rank` in a regression.
    pub fn of(self, regression: &Regression, rank: usize) -> f64 {
        let log_terms = regression.canonical().log_terms();
        regression.design().observations() as f64 * log_terms[self.terms(rank, log_terms.len())].iter().sum::<f64>()
    }

    /// The eigenvalues that it sums, counted from the largest, for `rank` among so many `series`.
    pub fn terms(self, rank: usize, series: usize) -> std::ops::Range<usize> {
        let count = match self {
            Self::Trace => series,
            Self::MaxEigen => 1,
            Self::Sum(count) => count.max(1),
        };
        rank..series.min(rank.saturating_add(count))
    }
}

impl fmt::Display for Statistic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trace => formatter.write_str("trace"),
            Self::MaxEigen => formatter.write_str("max-eigen"),
            Self::Sum(count) => write!(formatter, "sum-{count}"),
        }
    }
}

impl std::str::FromStr for Statistic {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        match (text, text.strip_prefix("sum-").and_then(|count| count.parse().ok())) {
            ("trace", _) => Ok(Self::Trace),
            ("max-eigen", _) => Ok(Self::MaxEigen),
            (_, Some(count @ 1..)) => Ok(Self::Sum(count)),
            _ => Err(Error::usage(
                "the statistic is trace, max-eigen or a sum of terms such as sum-3",
                format!("replace `{text}`"),
            )),
        }
    }
}

impl TryFrom<String> for Statistic {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Statistic> for String {
    fn from(statistic: Statistic) -> Self {
        statistic.to_string()
    }
}
