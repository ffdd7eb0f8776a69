use crate::{ar, assert_close, danish, panel_of, textbook};
use coint_ardl::{ArdlFit, BoundsStatistic, BoundsTable};
use coint_monte_carlo::{Run, Tabulation, normal};
use coint_var_model::Trend;

/// The lower and the upper bound at the 5% level.
fn bounds(
    statistic: BoundsStatistic,
    trend: Trend,
    regressors: usize,
    size: Option<usize>,
    draws: Option<u64>,
) -> Vec<f64> {
    let family = BoundsTable {
        statistic,
        trends: vec![trend],
        regressors: vec![regressors],
        observations: Vec::from_iter(size),
    };
    let probabilities = vec![if statistic == BoundsStatistic::F { 0.95 } else { 0.05 }];
    Tabulation { probabilities, draws, ..Default::default() }
        .table(&family)
        .unwrap()
        .rows
        .iter()
        .map(|row| row.quantile)
        .collect()
}

#[test]
fn the_limits_are_those_of_pesaran_shin_and_smith() {
    let published = [
        (Trend::RestrictedConstant, 3, [2.79, 3.67]),
        (Trend::Constant, 4, [2.86, 4.01]),
        (Trend::RestrictedTrend, 4, [3.05, 3.97]),
        (Trend::Trend, 4, [3.47, 4.57]),
    ];
    for (trend, regressors, expected) in published {
        assert_close(&bounds(BoundsStatistic::F, trend, regressors, None, None), &expected, 0.015);
    }
    // With stationary regressors, t has Dickey and Fuller's law.
    for (trend, expected) in Trend::ALL.into_iter().zip([-1.941, -2.862, -2.862, -3.411, -3.411]) {
        assert_close(&bounds(BoundsStatistic::T, trend, 3, None, None)[..1], &[expected], 0.003);
    }
}

#[test]
fn long_walks_and_fresh_draws_give_the_built_in_limits() {
    for (statistic, trend) in [(BoundsStatistic::F, Trend::RestrictedTrend), (BoundsStatistic::T, Trend::None)] {
        for size in [None, Some(400)] {
            assert_close(
                &bounds(statistic, trend, 2, size, Some(20_000)),
                &bounds(statistic, trend, 2, None, None),
                0.015,
            );
        }
    }
}

#[test]
fn the_upper_bound_of_a_short_sample_is_that_of_the_test_itself() {
    let (mut rng, trend) = (Run::default().rng("walks", 0), Trend::RestrictedConstant);
    let [f, t] = [BoundsStatistic::F, BoundsStatistic::T].map(|own| bounds(own, trend, 2, Some(25), Some(40_000))[1]);
    let mut beyond = [0.0; 2];
    for _ in 0..2000 {
        let panel = panel_of([(); 3].map(|()| ar(&[(); 26].map(|()| normal(&mut rng)), 1.0)));
        let model = ArdlFit { trend, horizon: 0, ..textbook("1,0,0") }.run(&panel).unwrap();
        beyond = [beyond[0] + f64::from(model.f.statistic > f), beyond[1] + f64::from(model.t.statistic < t)];
    }
    assert_close(&beyond.map(|count| count / 2000.0), &[0.05; 2], 0.015);
}

#[test]
fn a_model_shows_the_bounds_of_its_own_size() {
    let model = ArdlFit { draws: Some(19), ..Default::default() }.run(&danish()).unwrap();
    for (statistic, own) in [(BoundsStatistic::F, model.f.bounds), (BoundsStatistic::T, model.t.bounds)] {
        assert_eq!(own.observations, Some(52));
        assert_close(&[own.lower, own.upper], &bounds(statistic, Trend::Constant, 3, Some(52), Some(60_000)), 0.015);
    }
}
