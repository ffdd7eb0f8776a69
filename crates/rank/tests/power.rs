//! Many slow relations, crowded samples, and what the verdict says that it cannot see.

use coint_core::{Code, Report};
use coint_monte_carlo::Run;
use coint_rank::{Rank, RankTest};
use coint_var_model::{Lags, Simulation, Trend};

/// `summary` of the test of each of so many panels.
fn each<T: Send>(panels: usize, model: &Simulation, test: &RankTest, summary: impl Fn(Rank) -> T + Sync) -> Vec<T> {
    let one = |seed: usize| test.run(&Simulation { seed: seed as u64, ..model.clone() }.run()?).map(&summary);
    Run::default().map("panels", panels, one).unwrap()
}

/// The first series are stationary by themselves, with the root `1 − adjustment`.
fn slow_gaps(series: usize, rows: usize, rank: usize, adjustment: f64) -> Simulation {
    let beta = (0..rank).map(|i| (0..series).map(|j| f64::from(i == j)).collect()).collect();
    Simulation { series, rows, beta, adjustment, ..Default::default() }
}

#[test]
fn many_slow_relations_are_found_with_one_lag() {
    let test = RankTest::new().trend(Trend::RestrictedConstant).draws(199);
    let found = each(20, &slow_gaps(10, 500, 9, 0.1), &test, |result| (result.rank, result.lags));
    assert!(found.iter().filter(|&&(rank, lags)| rank >= 8 && lags == 1).count() >= 17, "{found:?}");
}

#[test]
fn middle_ranks_are_passed_over_and_named() {
    let panel = Simulation { series: 30, rows: 800, rank: 27, ..Default::default() }.run().unwrap();
    let result = RankTest::new().run(&panel).unwrap();
    let bootstrap = result.bootstrap.as_ref().unwrap();
    assert_eq!((result.rank, result.common_trends, bootstrap.tests.len()), (27, 3, 28));
    assert!(bootstrap.passed_over.starts_with(&(1..24).collect::<Vec<_>>()));
    assert!(result.to_string().replace('\n', " ").contains("a higher rank is rejected: 1 to 23"));
    assert!(result.carriers.iter().zip(panel.names()).all(|(relation, name)| relation.series.contains(name)));
}

#[test]
fn a_few_relations_among_many_series_stay_a_few_and_name_their_series() {
    let model = Simulation { series: 24, rows: 300, rank: 1, adjustment: 0.8, ..Default::default() };
    let found = each(40, &model, &RankTest::new().draws(99), |result| (result.rank, result.carriers[0].series.clone()));
    assert!(found.iter().all(|(rank, _)| *rank <= 2), "{found:?}");
    let is_named = |series: &Vec<String>| ["y1", "y24"].iter().all(|name| series[..2].iter().any(|own| own == name));
    assert!(found.iter().filter(|(rank, series)| *rank == 1 && is_named(series)).count() >= 34);
}

#[test]
fn momentum_and_bounces_are_no_relations_in_a_crowded_sample() {
    for (rows, momentum) in [(150, 0.8), (150, 0.5), (150, -0.04), (100, 0.7)] {
        let model = Simulation { series: 30, rows, momentum, ..Default::default() };
        let wrong = each(60, &model, &RankTest::new().draws(39), |result| usize::from(result.rank > 0));
        assert!(wrong.iter().sum::<usize>() <= 7, "{rows} rows, momentum {momentum}: {wrong:?}");
    }
}

#[test]
fn momentum_in_some_series_and_a_bounce_in_others_raise_the_lag_order() {
    let entry = |index: usize| if index.is_multiple_of(26) { (index / 26) as f64 / 48.0 - 0.25 } else { 0.0 };
    let model = Simulation { series: 25, rows: 700, gamma: vec![(0..625).map(entry).collect()], ..Default::default() };
    let order = |lags| RankTest::new().draws(19).lags(lags).run(&model.run().unwrap()).unwrap().lags;
    assert_eq!([order(Lags::Hq), order(Lags::Auto)], [1, 2]);
}

#[test]
fn a_relation_at_the_limit_of_detection_is_found_half_of_the_time() {
    for (series, rows) in [(2, 300), (8, 400), (20, 400)] {
        let test = RankTest::new().draws(99);
        let limit = |result: Rank| result.bootstrap.filter(|own| own.rank == 0)?.detection_limit?.half_life;
        let limits: Vec<f64> = each(20, &slow_gaps(series, rows, 0, 0.1), &test, limit).into_iter().flatten().collect();
        let model = slow_gaps(series, rows, 1, 1.0 - 0.5f64.powf(coint_linalg::mean(&limits).recip()));
        let found: usize = each(150, &model, &test, |result| usize::from(result.rank > 0)).iter().sum();
        assert!((54..=96).contains(&found), "{series} series: {found} of 150 at {limits:?}");
    }
}

#[test]
fn a_blind_sample_points_to_the_scan() {
    let test = |series, rows| RankTest::new().run(&Simulation { series, rows, seed: 2, ..Default::default() }.run()?);
    assert!(test(30, 100).unwrap().to_string().contains("scan"));
    assert!(!test(3, 500).unwrap().to_string().contains("scan"));
    assert!(test(60, 50).unwrap_err().help().contains("scan"));
}

#[test]
fn a_wild_cell_is_named() {
    let panel = Simulation { rank: 1, ..Default::default() }.run().unwrap();
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns[0][100] = 1e30;
    let result = RankTest::new().run(&panel.with_values(columns)).unwrap();
    let warning = result.warnings().iter().find(|warning| warning.code == Code::WildCell).unwrap();
    assert!(warning.message.starts_with("`y1` is 1.00e30 on 2000-04-10"), "{}", warning.message);
}
