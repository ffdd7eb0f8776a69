//! The three tests of a long-run relation, and their verdict (McNown, Sam and Goh 2018).

use crate::bounds::BoundsLaws;
use crate::draws::Refit;
use crate::equation::{Equation, Levels};
use crate::variables::{Role, Variables};
use crate::{ArdlFit, BoundsTest};
use coint_core::{Inference, Level, Panel, Result, Test};
use coint_monte_carlo::{chi_squared_sf, f_sf};
use serde::Serialize;

/// So many steps, and 50 for each series, give the limit laws within simulation error.
const LIMIT_STEPS: usize = 1000;
const STEPS_PER_SERIES: usize = 50;

/// What the three tests say together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BoundsVerdict {
    /// All three reject: there is a long-run relation.
    Relation,
    /// There is no evidence of one.
    NoRelation,
    /// The first degenerate case: levels matter, but the first series does not adjust to them.
    NoAdjustment,
    /// The second degenerate case: the first series returns to its own mean or trend, whatever the others do.
    StationaryAlone,
}

pub(crate) struct LevelTests {
    pub f: BoundsTest,
    pub t: BoundsTest,
    pub regressors_f: Test,
}

impl LevelTests {
    pub fn new(refit: Refit<'_>, equation: &Equation<'_>) -> Result<Self> {
        let (ArdlFit { inference, level, run, .. }, variables) = (refit.settings, refit.variables);
        let ([f, t, regressors_f], count) = (equation.statistics(), variables.regressors());
        let textbook = Test::new(regressors_f, f_sf(regressors_f, count as f64, equation.residual_df() as f64));
        let limit = BoundsLaws::limit(variables.trend(), count, run)?;
        let [f, t] = limit.tests([f, t], *level);
        if *inference == Inference::Asymptotic {
            return Ok(Self { f, t, regressors_f: textbook });
        }

        let orders = refit.tested(refit.orders);
        let null = |levels: Levels| Equation::new(variables, variables.dependent(), &orders, levels);
        let tested = null(Levels::All)?;
        let [tested_f, tested_t, tested_regressors] = tested.statistics();
        let observed = [tested_f, -tested_t];
        let (drawn, regressors_f) = if refit.is_large(equation) {
            let robust = tested.robust_wald().map(|wald| chi_squared_sf(wald, count as f64));
            (coarse_tests(refit, &null(Levels::None)?, observed)?, robust.map_or(textbook, |p| textbook.by_sandwich(p)))
        } else {
            let alone = null(Levels::Own)?;
            let process = alone.process(|_| true);
            let [drawn] = refit.tests(&alone, process, [tested_regressors], |[.., f]| [f], "ardl regressors")?;
            (walk_tests(refit, &null(Levels::None)?, observed)?, textbook.decided_by(drawn))
        };
        let sized = limit.at(equation.design.observations(), run)?.tests([f.test.statistic, t.test.statistic], *level);
        let [f, t] = [(f, 0), (t, 1)].map(|(own, i)| BoundsTest { test: own.test.decided_by(drawn[i]), ..sized[i] });
        Ok(Self { f, t, regressors_f })
    }

    /// A relation needs all three to reject, so the verdict has their level with no correction.
    pub fn verdict(&self, level: Level) -> BoundsVerdict {
        match [self.f.test, self.t.test, self.regressors_f].map(|test| test.rejects(level)) {
            [true, true, true] => BoundsVerdict::Relation,
            [true, false, true] => BoundsVerdict::NoAdjustment,
            [true, true, false] => BoundsVerdict::StationaryAlone,
            _ => BoundsVerdict::NoRelation,
        }
    }
}

/// F and −t on draws from the model without levels.
///
/// The terms and the fixed regressors do not move the draws. A drift takes both laws towards the normal ones, so one that
/// is only estimation error would make the tests reject too often, while a real one leaves them on the safe side. For
/// the same reason t is on the safe side where the level of a stationary regressor moves y.
fn walk_tests(refit: Refit<'_>, null: &Equation<'_>, observed: [f64; 2]) -> Result<[Test; 2]> {
    let process = null.process(|role| !matches!(role, Role::Fixed(_)));
    refit.tests(null, process, observed, |[f, t, _]| [f, -t], "ardl levels")
}

/// The same in a long sample, where only the path of the volatility and those of the regressors still matter. The
/// residuals are summed in blocks, and the regressors are read once in each block.
fn coarse_tests(refit: Refit<'_>, null: &Equation<'_>, observed: [f64; 2]) -> Result<[Test; 2]> {
    let (series, residuals) = (refit.orders.len(), null.fit.residuals());
    let dates: Vec<usize> = null.design.observed().collect();
    let blocks = || dates.chunks((dates.len() / LIMIT_STEPS.max(STEPS_PER_SERIES * series)).max(1));
    let sums = blocks().map(|block| block.iter().map(|&t| residuals[(t, 0)]).sum::<f64>());
    let walk: Vec<f64> = sums.scan(0.0, |level, step| Some(*level + step).inspect(|next| *level = *next)).collect();
    let column = |j: usize| {
        let own = refit.variables.series(j);
        let thinned = || blocks().map(|block| own.values[null.design.lags() + block[block.len() - 1]]).collect();
        (own.name, if j == 0 { walk.clone() } else { thinned() })
    };
    let ArdlFit { trend, level, ref run, .. } = *refit.settings;
    let settings = ArdlFit { trend, level, run: run.clone(), ..ArdlFit::default() };
    let (variables, orders) =
        (Variables::new(&Panel::from_columns((0..series).map(column))?, &settings)?, vec![1; series]);
    let null = Equation::new(&variables, variables.dependent(), &orders, Levels::None)?;
    walk_tests(Refit { variables: &variables, orders: &orders, search: None, settings: &settings }, &null, observed)
}
