use crate::{BoundsTest, BoundsVerdict, Cusum, OrderSearch, ResidualTests};
use coint_core::{Interval, Level, PValueSource, Sample, Stamp, Test, Warning};
use coint_var_model::Trend;
use schemars::JsonSchema;
use serde::Serialize;

/// An ARDL model of the first series on the others, with its tests of a long-run relation.
///
/// By default an interval is the symmetric bootstrap-t of the sandwich, and a standard error is the one that gives that
/// interval under the normal law.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Ardl {
    /// Whether there is a long-run relation, which takes all three tests.
    pub cointegrated: bool,
    /// The same, with the degenerate cases told apart.
    pub verdict: BoundsVerdict,
    /// The test that no level matters, nor a restricted term.
    pub f: BoundsTest,
    /// The test that the first series does not adjust.
    pub t: BoundsTest,
    /// The F test that the levels of the regressors do not matter.
    pub regressors_f: Test,
    /// The name of the first series.
    pub dependent: String,
    /// The names of the regressors. An asymmetric one is there as its rises and its falls.
    pub regressors: Vec<String>,
    /// The highest lag in levels of the first series, and of each regressor.
    pub orders: Vec<usize>,
    /// How they were chosen, unless they were given.
    pub order_search: Option<OrderSearch>,
    /// The coefficient of the first series' last level: less the share of a gap that is closed in one period.
    pub adjustment: f64,
    /// The relation in levels.
    pub long_run: LongRunSlopes,
    /// The equation of the change in the first series.
    pub error_correction: ErrorCorrection,
    /// How the first series follows each regressor.
    pub multipliers: Vec<Multipliers>,
    /// The tests of each asymmetric regressor.
    pub symmetry: Vec<Symmetry>,
    /// The tests of the residuals.
    pub diagnostics: ResidualTests,
    /// The tests of constancy, unless the sample is too short.
    pub cusum: Option<Cusum>,
    /// The dates of the observations, which the next four lists follow.
    pub dates: Vec<Stamp>,
    /// The first series less its long-run value.
    pub gap: Vec<f64>,
    /// The gap in standard deviations from its mean.
    pub z: Vec<f64>,
    /// The first series as the equation predicts it.
    pub fitted: Vec<f64>,
    /// The first series less that.
    pub residuals: Vec<f64>,
    /// T, the rows less the highest order and less any that span a gap.
    pub observations: usize,
    /// The standard error of the equation, over T less the coefficients.
    pub residual_deviation: f64,
    /// The share of the variance of the changes that it explains; of their squares, without a constant.
    pub r_squared: f64,
    /// The Gaussian log-likelihood.
    pub log_likelihood: f64,
    /// The deterministic case.
    pub trend: Trend,
    /// The period of the seasonal dummies.
    pub seasonal: Option<usize>,
    /// The fixed regressors.
    pub exog: Vec<String>,
    /// The level of the tests. Intervals cover 1 − level.
    pub level: Level,
    /// The seed of the simulations.
    pub seed: u64,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

/// The long-run value of the first series: constant + trend·t + Σ slope·regressor.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct LongRunSlopes {
    /// The slope of each regressor.
    pub slopes: Vec<f64>,
    /// Their standard errors.
    pub standard_errors: Vec<f64>,
    /// Their intervals, if there is a relation.
    pub slopes_interval: Interval,
    /// The p-value of 0 for each.
    pub p_values: Vec<f64>,
    /// The constant and the trend, as far as the model has them. t is 0 on the first row.
    pub deterministic: Vec<f64>,
    /// Their standard errors.
    pub deterministic_errors: Vec<f64>,
    /// Where all intervals of the model come from.
    pub source: PValueSource,
}

/// The regression of the change in the first series on the levels, the changes and the terms.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct ErrorCorrection {
    /// The names of its columns. The levels come first, and `d.` marks a change.
    pub names: Vec<String>,
    /// Their coefficients.
    pub coefficients: Vec<f64>,
    /// The standard errors.
    pub standard_errors: Vec<f64>,
    /// The intervals.
    pub coefficients_interval: Interval,
    /// The p-value of 0 for each; none for a level, which the three tests judge.
    pub p_values: Vec<Option<f64>>,
}

/// The path of the first series after a regressor has risen by 1 for good. It tends to the long-run slope.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Multipliers {
    /// The regressor.
    pub regressor: String,
    /// The total effect so far, from step 0 to the horizon.
    pub cumulative: Vec<f64>,
    /// The interval at each step.
    pub cumulative_interval: Interval,
}

/// Whether the rises and the falls of a regressor act alike.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Symmetry {
    /// The regressor.
    pub regressor: String,
    /// The F test that their levels have the same coefficient, and so the same long-run slope.
    pub long_run: Test,
    /// The F test that the coefficients of their changes have the same sum.
    pub short_run: Test,
    /// The multipliers of its rises less those of its falls.
    pub difference: Multipliers,
}
