//! Whether the variables are cointegrated, in how many relations, and in which units.

use crate::discoveries::UnitDraws;
use crate::draws::{Paths, Statistics, observed, of_data, signs, systems};
use crate::lanes::mean;
use crate::members::Members;
use crate::regressions::ErrorCorrection;
use crate::{PanelTest, Pedroni, Westerlund, pedroni, westerlund};
use coint_core::{Result, Test};
use coint_linalg::batch::Lanes;
use coint_monte_carlo::{Stream, bootstrap_test};
use serde::Serialize;
use std::ops::ControlFlow;

/// Pedroni's seven, Westerlund's four, and the mean trace.
const TESTS: usize = 12;
/// The sign that makes large values of each reject.
const SIGNS: [f64; TESTS] = [1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, -1.0, 1.0];
/// Westerlund's Ga; see the manual for the measurements behind that choice.
const DECIDING: usize = 8;
/// A close call gets so many times the usual draws.
const CLOSE_CALL_RUNS: usize = 10;

/// The tests whose null hypothesis is that no unit has a long-run relation.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct PanelCointegration {
    /// The test to act on, which is Westerlund's Ga.
    pub test: Test,
    /// The tests on the residuals of the regressions in levels.
    pub pedroni: Pedroni,
    /// The tests of error correction.
    pub westerlund: Westerlund,
    /// The mean of the units' trace statistics (Larsson, Lyhagen and Löthgren 2001), for the ranks 0, 1, … up to the
    /// first that is not rejected.
    pub mean_trace: Vec<Test>,
    /// That rank: the most relations that any unit seems to have.
    pub rank: usize,
}

/// The panel's statistics and then each unit's part in the deciding one, all such that large values reject.
fn statistics(members: &Members<'_>, paths: Paths<'_>, lags: usize, bandwidth: usize) -> Vec<Lanes> {
    let (mut residual, mut correcting, mut traces) = (vec![], vec![], vec![]);
    for unit in 0..members.all.len() {
        let own = paths(unit);
        let model = ErrorCorrection::new(members, &own, lags);
        residual.push(pedroni::Terms::of(members, &own, lags, bandwidth));
        correcting.push(westerlund::Terms::of(members, &model, &own, bandwidth));
        traces.push(model.trace(0));
    }
    let all = pedroni::statistics(&residual).into_iter().chain(westerlund::statistics(&correcting));
    let signed = all.chain([mean(traces.into_iter())]).zip(SIGNS).map(|(statistic, sign)| statistic * sign);
    signed.chain(correcting.iter().map(|unit| -unit.scaled_adjustment())).collect()
}

/// The tests, and the statistic and p-value of each unit. The draws come from a VAR in changes.
pub(crate) fn test(
    members: &Members<'_>,
    lags: usize,
    bandwidth: usize,
    settings: &PanelTest,
) -> Result<(PanelCointegration, Vec<(f64, f64)>)> {
    let PanelTest { level, run, .. } = settings;
    let found = of_data(&statistics(members, &|unit| observed(&members.all[unit].series), lags, bandwidth));
    crate::test::check_defined(members, &found[..TESTS], &found[TESTS..])?;
    let walks = systems(members, lags, run, |_, own| own.of_rank(0))?;
    let sampler = Statistics(found.len(), |rng: &mut _| {
        let signs = signs(members.calendar.len(), rng);
        statistics(members, &|unit| walks[unit].paths(&members.all[unit], &signs), lags, bandwidth)
    });

    // The units need all their draws however clear the panel's verdict is, so this bootstrap never stops early.
    let (mut exceedances, mut units) = ([0; TESTS], UnitDraws::new(members.all.len()));
    let mut go_on = |done: usize, draws: usize| {
        run.draw(Stream::RankTest(0), &sampler, done as u64..draws as u64, |draw| {
            (0..TESTS).for_each(|i| exceedances[i] += usize::from(draw[i] >= found[i] || draw[i].is_nan()));
            units.add(&draw[TESTS..]);
            ControlFlow::Continue(())
        })?;
        let test = |i: usize| {
            Test::simulated(SIGNS[i] * found[i], (1 + exceedances[i]) as f64 / (1 + draws) as f64, draws, *level)
        };
        Result::<[Test; TESTS]>::Ok(std::array::from_fn(test))
    };
    let usual = settings.fixed_draws();
    let mut tests = go_on(0, usual)?;
    if settings.draws.is_none() && tests[DECIDING].is_close_call {
        tests = go_on(usual, CLOSE_CALL_RUNS * (usual + 1) - 1)?;
    }
    let [panel_v, panel_rho, panel_pp, panel_adf, group_rho, group_pp, group_adf, gt, ga, pt, pa, trace] = tests;

    let mut mean_trace = vec![trace];
    while mean_trace.len() < members.variables() && mean_trace[mean_trace.len() - 1].rejects(*level) {
        mean_trace.push(rank_test(members, mean_trace.len(), lags, settings)?);
    }
    let panel = PanelCointegration {
        test: tests[DECIDING],
        pedroni: Pedroni { panel_v, panel_rho, panel_pp, panel_adf, group_rho, group_pp, group_adf },
        westerlund: Westerlund { gt, ga, pt, pa },
        rank: mean_trace.iter().filter(|test| test.rejects(*level)).count(),
        mean_trace,
    };
    Ok((panel, found[TESTS..].iter().map(|statistic| -statistic).zip(units.p_values(&found[TESTS..])).collect()))
}

/// The mean trace, on draws in which each unit has `rank` relations of its own.
fn rank_test(members: &Members<'_>, rank: usize, lags: usize, settings: &PanelTest) -> Result<Test> {
    let PanelTest { draws, level, run, .. } = settings;
    let statistic = |paths: Paths<'_>| {
        mean((0..members.all.len()).map(|unit| ErrorCorrection::new(members, &paths(unit), lags).trace(rank)))
    };
    let models = systems(members, lags, run, |_, own| own.of_rank(rank))?;
    let sampler = Statistics(1, |rng: &mut _| {
        let signs = signs(members.calendar.len(), rng);
        vec![statistic(&|unit| models[unit].paths(&members.all[unit], &signs))]
    });
    let found = statistic(&|unit| observed(&members.all[unit].series)).0[0];
    bootstrap_test(run, Stream::RankTest(rank), &sampler, found, *draws, *level)
}
