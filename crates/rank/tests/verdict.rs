//! The verdict on panels whose rank is known, and what must not change it.

use coint_core::{Code, Error, Panel};
use coint_monte_carlo::Run;
use coint_rank::{Method, Rank, RankTest, Resampling};
use coint_var_model::{Errors, Lags, Simulation, Trend};

fn mapped(panel: &Panel, value: impl Fn(usize, usize) -> f64) -> Panel {
    panel.with_values((0..panel.series()).map(|j| (0..panel.rows()).map(|t| value(t, j)).collect()).collect())
}

fn statistics(result: &Rank) -> Vec<f64> {
    let (johansen, high_dim) = (result.johansen.as_ref().unwrap(), result.high_dim.as_ref().unwrap());
    let bootstrap =
        result.bootstrap.iter().flat_map(|bootstrap| &bootstrap.tests).flat_map(|test| [test.statistic, test.p_value]);
    johansen
        .tests
        .iter()
        .map(|test| test.trace.statistic)
        .chain(high_dim.eigenvalues.iter().copied())
        .chain(bootstrap)
        .collect()
}

#[test]
fn nothing_depends_on_units_origin_or_basis() {
    let panel =
        Simulation { series: 3, rows: 200, rank: 1, momentum: 0.3, errors: Errors::Garch, ..Default::default() }
            .run()
            .unwrap();
    let x = |t: usize, j: usize| panel.column(j)[t];
    let rescaled = mapped(&panel, |t, j| [1e-9 * x(t, 0), 1e7 + x(t, 1), 1e9 * x(t, 2) - 5.0][j]);
    let twins = mapped(&panel, |t, j| [x(t, 0), x(t, 0) + 1e-7 * x(t, 1), x(t, 2) + x(t, 1)][j]);
    for trend in [Trend::RestrictedConstant, Trend::Constant, Trend::Trend] {
        let test = RankTest::new().trend(trend);
        let expected = statistics(&test.run(&panel).unwrap());
        for other in [&rescaled, &twins] {
            let found = statistics(&test.run(other).unwrap());
            assert!(
                found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a / b - 1.0).abs() < 1e-5),
                "{trend}: {found:?} against {expected:?}"
            );
        }
    }
}

#[test]
fn the_verdict_holds_its_level_where_the_published_tests_do_not() {
    let rejections = |seed: usize| {
        let panel =
            Simulation { series: 10, rows: 100, errors: Errors::Break, seed: seed as u64, ..Default::default() }
                .run()?;
        let result = RankTest::new().lags(Lags::Levels(2)).run(&panel)?;
        Ok([result.rank, result.johansen.unwrap().trace_rank, result.high_dim.unwrap().spikes].map(|rank| rank > 0))
    };
    let all = Run::default().map("test", 300, rejections).unwrap();
    let [verdict, trace, large_k] = [0, 1, 2].map(|test| all.iter().filter(|rejects| rejects[test]).count());
    assert!((4..30).contains(&verdict) && trace > 270 && large_k > 200, "{verdict}, {trace} and {large_k} of 300");
}

#[test]
fn every_bootstrap_finds_clear_relations_in_narrow_and_wide_panels() {
    for (series, bootstrap) in [
        (4, Resampling::Weighted),
        (4, Resampling::Wild),
        (4, Resampling::Iid),
        (40, Resampling::Weighted),
        (40, Resampling::Iid),
    ] {
        let panel =
            Simulation { series, rank: 2, adjustment: 0.7, drift: 0.1, seed: 3, ..Default::default() }.run().unwrap();
        let result = RankTest { bootstrap, ..RankTest::new() }.run(&panel).unwrap();
        assert_eq!((result.rank, result.lags), (2, 1), "{series} series, {bootstrap:?}");
    }
}

#[test]
fn a_shared_momentum_raises_the_lag_order() {
    let panel = Simulation { series: 25, rows: 700, momentum: -0.15, ..Default::default() }.run().unwrap();
    let order = |lags| RankTest::new().method(Method::Johansen).lags(lags).run(&panel).unwrap().lags;
    assert_eq!([order(Lags::Hq), order(Lags::Auto)], [1, 2]);
}

#[test]
fn the_usual_mistakes_are_noticed() {
    let walks = Simulation { seed: 2, ..Default::default() }.run().unwrap();
    let x = |t: usize, j: usize| walks.column(j)[t];
    let codes = |panel: &Panel| {
        RankTest::new().run(panel).unwrap().warnings.iter().map(|warning| warning.code).collect::<Vec<_>>()
    };
    assert_eq!(codes(&walks), []);
    assert_eq!(codes(&walks.changes().unwrap()), [Code::LooksStationary]);
    assert_eq!(
        codes(&mapped(&walks, |t, j| if j == 0 { x(t, 0) - x(t.max(1) - 1, 0) } else { x(t, j) })),
        [Code::StationarySeries]
    );
    assert!(codes(&mapped(&walks, |t, j| walks.column(j)[..t].iter().sum())).contains(&Code::LooksI2));
    assert!(codes(&mapped(&walks, |t, j| (0.1 * x(t, j)).exp())).contains(&Code::WantsLog));
}

#[test]
fn a_dependency_is_refused_by_name() {
    let walks = Simulation::default().run().unwrap();
    let x = |t: usize, j: usize| walks.column(j)[t];
    let refusal = |third: &dyn Fn(usize) -> f64| {
        RankTest::new().run(&mapped(&walks, |t, j| if j == 2 { third(t) } else { x(t, j) })).unwrap_err()
    };
    let dependent =
        |on: &[&str]| Error::Dependent { column: "y3".into(), on: on.iter().map(|&name| name.into()).collect() };
    assert_eq!(refusal(&|t| 1e6 + 0.1 * x(t, 0) - x(t, 1)), dependent(&["y1", "y2"]));
    assert_eq!(refusal(&|t| 3.0 * x(t, 1)), dependent(&["y2"]));
    assert_eq!(refusal(&|t| 0.1 * t as f64), dependent(&[]));
    assert_eq!(refusal(&|_| 7.8), dependent(&[]));
}

#[test]
fn placebos_expose_the_published_tests() {
    let share = |errors| {
        let panel = Simulation { series: 12, rows: 400, errors, drift: 0.2, ..Default::default() }.run().unwrap();
        let result = RankTest { placebo: Some(200), bootstrap_high_dim: true, ..RankTest::new() }.run(&panel).unwrap();
        assert!(result.high_dim_bootstrap.unwrap().p_value > 0.05);
        result.placebo.unwrap().high_dim.unwrap()
    };
    assert!(share(Errors::Gaussian) < 0.12 && share(Errors::Break) > 0.5);
}

#[test]
fn momentum_is_no_relation_where_the_sample_is_too_short_for_a_second_lag() {
    let ranks = |seed: usize| {
        let panel =
            Simulation { series: 24, rows: 100, momentum: 0.4, seed: seed as u64, ..Default::default() }.run()?;
        let test = RankTest::new().draws(39);
        let (weighted, wild) = (test.run(&panel)?, RankTest { bootstrap: Resampling::Wild, ..test }.run(&panel)?);
        assert_eq!(weighted.lags, 1);
        Ok([weighted.rank, wild.rank])
    };
    let ranks = Run::default().map("panels", 60, ranks).unwrap();
    let [weighted, wild] = [0, 1].map(|kind| ranks.iter().filter(|ranks| ranks[kind] > 0).count());
    assert!(weighted <= 9 && wild >= 30, "{weighted} and {wild} of 60");
}
