use coint_var_model::Trend;
use serde::{Deserialize, Serialize};

/// The deterministic terms of a single equation.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    schemars::JsonSchema,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Deterministic {
    /// None.
    None,
    /// A constant.
    #[default]
    Constant,
    /// A constant and a linear trend.
    Trend,
}

impl From<Trend> for Deterministic {
    /// The terms that the relations of such a model have.
    fn from(trend: Trend) -> Self {
        [Self::None, Self::Constant, Self::Trend][trend.unrestricted_terms() + usize::from(trend.has_restricted_term())]
    }
}

impl Deterministic {
    pub(crate) fn trend(self) -> Trend {
        Trend::ALL[2 * self as usize]
    }

    /// A series less the terms that are fitted to its quasi-differences y_t − root·y_{t−1}, with y₁ as it is.
    /// A root of 0 gives the residuals of least squares.
    pub(crate) fn detrended(self, values: &[f64], root: f64) -> Vec<f64> {
        if self == Self::None {
            return values.to_vec();
        }
        // Counted from the first row, the quasi-differences of (1, t, y) are (1, 0, 0) there, and then (q, qt + root, z).
        let (q, mut sums) = (1.0 - root, [1.0, 0.0, 0.0, 0.0, 0.0]);
        for (pair, t) in values.windows(2).zip(1..) {
            let (time, z) = (q * f64::from(t) + root, pair[1] - values[0] - root * (pair[0] - values[0]));
            sums.iter_mut().zip([q * q, q * time, time * time, q * z, time * z]).for_each(|(sum, term)| *sum += term);
        }
        let [ones, mixed, times, level, tilt] = sums;
        let slope =
            if self == Self::Trend { (tilt - mixed * level / ones) / (times - mixed * mixed / ones) } else { 0.0 };
        let constant = (level - mixed * slope) / ones;
        values.iter().zip(0..).map(|(value, t)| value - values[0] - constant - slope * f64::from(t)).collect()
    }
}
