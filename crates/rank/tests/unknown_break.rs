//! The rank with one break at an unknown date.

use coint_core::{Error, Panel, Stamp};
use coint_rank::{Method, RankTest, Resampling, specified_at_rank};
use coint_regress::Shift;
use coint_var_model::{Design, Errors, Lags, Simulation, Spec, Trend};

fn shifted(model: Simulation, row: usize) -> Panel {
    let panel = model.run().unwrap();
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns[0][row..].iter_mut().for_each(|value| *value += 12.0);
    panel.with_values(columns)
}

fn search() -> RankTest {
    RankTest::new().trend(Trend::RestrictedConstant).unknown_break().draws(19)
}

/// The search has its own sums, and each date's model is also that of a known break.
#[test]
fn every_date_has_the_likelihood_of_a_known_break() {
    let panel = shifted(Simulation { series: 4, rank: 1, rows: 620, momentum: 0.3, ..Default::default() }, 400);
    let cases = [(Trend::RestrictedConstant, 1, Resampling::Wild), (Trend::RestrictedTrend, 3, Resampling::Weighted)];
    for (trend, lags, bootstrap) in cases {
        let spec = Spec {
            trend,
            lags: Lags::Levels(lags),
            seasonal: Some(3),
            weakly_exogenous: vec!["y2".into()],
            ..Spec::default()
        };
        let found = RankTest { bootstrap, ..search() }.spec(spec.clone()).unknown_break().run(&panel).unwrap();
        let weights = coint_bootstrap::volatility_weights(&panel.take(&[0, 2, 3])).unwrap();
        let deviances = |breaks: Vec<usize>| {
            let design = Design::with_breaks(&panel, &spec, breaks).unwrap();
            let regression =
                if bootstrap == Resampling::Wild { design } else { design.weighted(&weights) }.regress().unwrap();
            let (given, size) = (regression.blocks().regressors, regression.design().observations() as f64);
            let ln_det: f64 = (given..given + 3).map(|i| 2.0 * regression.factor().lower()[(i, i)].ln()).sum();
            [0, 1, 2, 3].map(|rank| size * (ln_det - regression.gain(rank)))
        };
        let (paths, unbroken, mut best) = (found.break_search.unwrap(), deviances(vec![]), [f64::MAX; 4]);
        assert_eq!(paths.trace.dates, panel.stamps()[94..=527]);
        for (i, own) in (94..=527).map(|row| deviances(vec![row])).enumerate() {
            assert!((paths.trace.statistics[i] - (own[0] - own[3])).abs() < 1e-6, "{trend}");
            assert!(
                (paths.likelihood_ratio.statistics[i] - (unbroken[found.rank] - own[found.rank])).abs() < 1e-4,
                "{trend}"
            );
            best = std::array::from_fn(|rank| best[rank].min(own[rank]));
        }
        for (rank, step) in found.bootstrap.unwrap().tests.iter().enumerate() {
            assert!(
                (step.trace - (best[rank] - best[3])).abs() < 1e-4
                    && (step.max_eigen - (best[rank] - best[rank + 1])).abs() < 1e-4
            );
        }
    }
}

#[test]
fn the_date_reaches_the_model() {
    let dated = shifted(Simulation { rank: 1, rows: 300, ..Default::default() }, 180);
    let hours = (0..300).map(|hour| Stamp::Zoned(hour * 3_600_000_000, -300)).collect();
    let zoned = Panel::new(dated.names().to_vec(), hours, dated.columns().map(<[f64]>::to_vec).collect()).unwrap();
    for panel in [Panel::from_matrix(dated.to_matrix().as_ref()).unwrap(), zoned, dated] {
        let (found, date) = (search().run(&panel).unwrap(), panel.stamps()[180]);
        assert_eq!((found.rank, found.break_date), (1, Some(date)));
        assert_eq!(found.vecm(&panel).unwrap().model.breaks, [date]);
        assert_eq!(specified_at_rank(&panel, &search().spec, 1).unwrap().design.model(), found.model);
    }
}

/// Out of 150 samples, a test of level 5% rejects more than 16 once in a thousand times.
#[test]
fn the_verdict_pays_for_the_search() {
    let count = |rank: usize, errors: Errors, wanted: &dyn Fn(usize) -> bool| {
        let panel = |seed| {
            shifted(Simulation { series: 2, rank, rows: 120, adjustment: 0.4, errors, seed, ..Default::default() }, 70)
        };
        (0..150).filter(|&seed| wanted(search().seed(seed).rank(&panel(seed)).unwrap())).count()
    };
    assert!(count(0, Errors::Break, &|rank| rank > 0) <= 16);
    assert!(count(1, Errors::Gaussian, &|rank| rank == 1) >= 120);
}

#[test]
fn what_has_no_law_is_refused() {
    let panel = Simulation::default().run().unwrap();
    let refusal = |test: RankTest| test.run(&panel).unwrap_err().to_string();
    assert!(refusal(search().trend(Trend::Constant)).contains("no null law"));
    assert!(refusal(search().method(Method::Johansen)).contains("known date"));
    assert!(refusal(RankTest { shift: Some(Shift::Both), ..search() }).contains("does not go with"));
    assert!(refusal(RankTest { shift: Some(Shift::Level), ..RankTest::new() }).contains("has no effect"));
    let wide = Simulation { series: 150, rows: 2000, ..Default::default() }.run().unwrap();
    assert!(search().run(&wide).unwrap_err().to_string().contains("would take hours"));
    for (rows, trend) in (1..24).flat_map(|rows| [(rows, Trend::RestrictedConstant), (rows, Trend::RestrictedTrend)]) {
        match search().trend(trend).rank(&panel.slice(0..rows)) {
            Err(Error::TooFewRows { needed, .. }) => assert!(needed > rows && rows < 20),
            outcome => assert!(outcome.is_ok(), "{rows}: {outcome:?}"),
        }
    }
}
