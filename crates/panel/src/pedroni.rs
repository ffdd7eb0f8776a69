//! Pedroni's (1999, 2004) tests of a unit root in the residuals e of each unit's regression in levels.

use crate::lanes::{Path, Pull, Triangle, dot, less, long_run_variance, mean, regress};
use crate::members::Members;
use crate::regressions::in_levels;
use coint_core::Test;
use coint_linalg::batch::Lanes;
use serde::Serialize;

/// Pedroni's seven tests of no cointegration. Each statistic is that of his table 1 (1999) over √N, so that it does not
/// grow with the units. Large values of `panel_v` reject, and small values of the others.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Pedroni {
    /// The pooled variance ratio.
    pub panel_v: Test,
    /// Phillips and Perron's coefficient, pooled.
    pub panel_rho: Test,
    /// Their t-ratio, pooled.
    pub panel_pp: Test,
    /// The ADF t-ratio, pooled.
    pub panel_adf: Test,
    /// The mean of the units' Phillips–Perron coefficients.
    pub group_rho: Test,
    /// The mean of their Phillips–Perron t-ratios.
    pub group_pp: Test,
    /// The mean of their ADF t-ratios.
    pub group_adf: Test,
}

/// What one unit adds.
pub(crate) struct Terms {
    rows: f64,
    /// Σ(e_{t−1}Δe_t − λ), Σe²_{t−1} and σ², with λ = (σ² − s²)/2 from the errors of e_t = γe_{t−1} + u_t.
    corrected: Pull,
    augmented: Pull,
    /// 1/L₁₁², where L₁₁² is the long-run variance of Δy given Δx.
    weight: Lanes,
}

impl Terms {
    pub fn of(members: &Members<'_>, paths: &[Path], lags: usize, bandwidth: usize) -> Self {
        let gap = Path::new(in_levels(members, paths, &[]).1);
        let (level, change, rows) = (gap.level(1), gap.change(0, 1), gap.levels.len());
        let (cross, squares) = (dot(level, change), dot(level, level));
        let errors = less(change, &[level], &[cross / squares]);
        let variance = long_run_variance(&errors, bandwidth);
        let bias = (variance * errors.len() as f64 - dot(&errors, &errors)) * 0.5;

        let columns: Vec<_> =
            (1..lags).map(|lag| gap.change(lag, lags)).chain([gap.level(lags), gap.change(0, lags)]).collect();
        // A trend in the levels is a constant in the changes.
        let mut changes: Vec<_> = members.term_columns(rows - 1).into_iter().rev().skip(1).collect();
        changes.extend(paths[1..].iter().map(|x| x.change(0, 1)));
        Self {
            rows: rows as f64,
            corrected: Pull { cross: cross - bias, squares, variance },
            augmented: Triangle::of(&columns).pull(lags, rows - 2 * lags),
            weight: long_run_variance(&regress(paths[0].change(0, 1), &changes).1, bandwidth).map(f64::recip),
        }
    }
}

/// The statistics in the order of the fields of [`Pedroni`].
pub(crate) fn statistics(units: &[Terms]) -> [Lanes; 7] {
    let over_units = |term: &dyn Fn(&Terms) -> Lanes| mean(units.iter().map(term));
    let pooled = |pull: fn(&Terms) -> Pull| Pull {
        cross: over_units(&|unit| pull(unit).cross * unit.weight),
        squares: over_units(&|unit| pull(unit).squares * unit.weight),
        variance: over_units(&|unit| pull(unit).variance * unit.weight),
    };
    let corrected = pooled(|unit| unit.corrected);
    [
        over_units(&|unit| unit.corrected.squares * unit.weight * unit.rows.powi(-2)).map(f64::recip),
        over_units(&|unit| unit.corrected.cross * unit.weight * unit.rows) / corrected.squares,
        corrected.t_ratio(),
        pooled(|unit| unit.augmented).t_ratio(),
        over_units(&|unit| unit.corrected.coefficient() * unit.rows),
        over_units(&|unit| unit.corrected.t_ratio()),
        over_units(&|unit| unit.augmented.t_ratio()),
    ]
}
