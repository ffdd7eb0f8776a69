//! Westerlund's (2007) tests of error correction, in the conventions of Stata's xtwest (Persyn and Westerlund 2008).

use crate::lanes::{Path, Pull, less, long_run_variance, mean, root, squared};
use crate::members::Members;
use crate::regressions::ErrorCorrection;
use coint_core::Test;
use coint_linalg::batch::Lanes;
use coint_single_equation::Deterministic;
use serde::Serialize;

/// Westerlund's four tests of whether the first variable corrects no error in any unit. Small values reject.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Westerlund {
    /// The mean of the t-ratios of the units' adjustments.
    pub gt: Test,
    /// The mean of those adjustments, times the degrees of freedom.
    pub ga: Test,
    /// The t-ratio of the pooled adjustment.
    pub pt: Test,
    /// The pooled adjustment, times the degrees of freedom.
    pub pa: Test,
}

/// What one unit adds.
pub(crate) struct Terms {
    pull: Pull,
    freedom: f64,
    /// α(1) = ω_u/ω_y, the ratio of the long-run deviations of u = e + b(L)'Δx and of Δy.
    persistence: Lanes,
}

impl Terms {
    pub fn of(members: &Members<'_>, model: &ErrorCorrection<'_>, paths: &[Path], bandwidth: usize) -> Self {
        let mut coefficients = model.coefficients();
        coefficients[model.x_changes.clone()].fill(Lanes::ZERO);
        let shocks = less(model.columns[model.regressors()], &model.columns, &coefficients);
        // Beside a trend, no statistic may depend on the drifts.
        let variance = |values: &[Lanes]| match members.terms {
            Deterministic::Trend => {
                let ones = &members.term_columns(values.len())[..1];
                long_run_variance(&less(values, ones, &[mean(values.iter().copied())]), bandwidth)
            }
            _ => long_run_variance(values, bandwidth),
        };
        let persistence = root(variance(&shocks) / variance(&paths[0].changes));
        Self { pull: model.pull(), freedom: (model.observations - model.regressors()) as f64, persistence }
    }

    /// The unit's part in Ga: its degrees of freedom times φ/α(1).
    pub fn scaled_adjustment(&self) -> Lanes {
        self.pull.coefficient() * self.freedom / self.persistence
    }
}

/// The statistics in the order of the fields of [`Westerlund`].
pub(crate) fn statistics(units: &[Terms]) -> [Lanes; 4] {
    let over_units = |term: &dyn Fn(&Terms) -> Lanes| mean(units.iter().map(term));
    let freedom = over_units(&|unit| Lanes::splat(unit.freedom));
    let pooled = Pull {
        cross: over_units(&|unit| unit.pull.cross / unit.persistence),
        squares: over_units(&|unit| unit.pull.squares),
        variance: over_units(&|unit| unit.pull.variance * unit.freedom / squared(unit.persistence)) / freedom,
    };
    [
        over_units(&|unit| unit.pull.t_ratio()),
        over_units(&Terms::scaled_adjustment),
        pooled.t_ratio() * (units.len() as f64).sqrt(),
        pooled.coefficient() * freedom,
    ]
}
