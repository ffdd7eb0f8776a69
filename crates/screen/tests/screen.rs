//! Scans and windows against the test of one basket or window at a time.

use coint_core::{Missing, Panel, Ragged};
use coint_monte_carlo::{Run, normal};
use coint_rank::{Method, RankTest};
use coint_screen::{Rolling, Scan, ScanMethod};
use coint_var_model::{Errors, Lags, Simulation, Spec, Trend};

fn edited(panel: &Panel, mut edit: impl FnMut(usize, &mut Vec<f64>)) -> Ragged {
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns.iter_mut().enumerate().for_each(|(j, column)| edit(j, column));
    Ragged::new(panel.names().to_vec(), panel.stamps().to_vec(), columns).unwrap()
}

fn trace(test: &RankTest, panel: &Panel) -> f64 {
    test.run(panel).unwrap().johansen.unwrap().tests[0].trace.statistic
}

#[test]
fn the_strongest_baskets_are_those_of_one_test_at_a_time() {
    let panel = Simulation { series: 7, rows: 160, rank: 1, ..Default::default() }.run().unwrap();
    let data =
        edited(&panel, |j, column| column[[0..0, 0..50, 0..0, 70..74, 130..160, 0..0, 0..0][j].clone()].fill(f64::NAN));
    for (case, trend) in Trend::ALL.into_iter().enumerate() {
        let (size, lags) = (2 + case % 3, Lags::Levels(1 + case % 2));
        let scan =
            |top| Scan { size, top, trend, lags, method: ScanMethod::Johansen, ..Scan::default() }.run(&data).unwrap();
        let all = scan(100);
        assert_eq!(all.baskets.len(), if size == 2 { 21 } else { 35 });
        for (top, basket) in (1..).zip(&all.baskets) {
            let own = data.clone().select(&basket.columns).unwrap().complete(Missing::Drop).unwrap();
            assert!(
                (trace(&RankTest::new().method(Method::Johansen).trend(trend).lags(lags), &own) / basket.statistic
                    - 1.0)
                    .abs()
                    < 1e-9
            );
            // The fast path alone decides which baskets make the cut.
            assert_eq!(scan(top).baskets[top - 1].columns, basket.columns);
        }
        assert!(scan(3).discoveries.abs_diff(all.discoveries) <= 1);
    }
}

#[test]
fn a_bid_ask_bounce_is_no_discovery() {
    let discovers = |seed: usize| {
        let (panel, mut rng) = (
            Simulation { series: 30, rows: 600, errors: Errors::Garch, seed: seed as u64, ..Default::default() }
                .run()?,
            Run::seeded(seed as u64).rng("bounce", 0),
        );
        let bounced = edited(&panel, |j, column| {
            column.iter_mut().for_each(|price| *price += (j % 3) as f64 * normal(&mut rng).signum())
        });
        Ok(Scan::default().run(&bounced)?.discoveries > 0)
    };
    let wrong = Run::default().map("test", 40, discovers).unwrap().iter().filter(|&&found| found).count();
    assert!(wrong <= 6, "{wrong} of 40");
}

#[test]
fn stationary_members_are_flagged_and_hide_nothing() {
    let panel = Simulation { series: 15, rows: 800, rank: 1, ..Default::default() }.run().unwrap();
    let mut rng = Run::default().rng("peg", 0);
    let data = edited(&panel, |j, column| match j {
        3 => column.fill_with(|| 1.0 + 0.001 * normal(&mut rng)),
        4 => column.fill(1.0),
        5 => *column = panel.column(6).iter().map(|price| 2.0 * price).collect(),
        _ => {}
    });
    let found = Scan { holdout: Some("0.25".into()), ..Scan::default() }.run(&data).unwrap();
    assert_eq!(found.tested, 13 * 12 / 2);
    assert!(
        ["`y5`", "`y7`, which repeats `y6`"]
            .iter()
            .all(|name| found.warnings.iter().any(|warning| warning.message.contains(name)))
    );
    assert!(found.baskets[..12].iter().all(|basket| basket.explained_by == ["y4"]));
    let real = &found.baskets[12];
    assert!(
        real.columns == ["y1", "y15"]
            && real.explained_by.is_empty()
            && real.q_value <= 0.05
            && (real.weights[1] + 1.0).abs() < 0.1
    );
    assert!((real.half_life.unwrap() - 3.1).abs() < 1.0 && real.holdout.as_ref().unwrap().p_value < 0.01);
    let triples = Scan { size: 3, with: vec!["y1".into()], method: ScanMethod::Johansen, ..Scan::default() }
        .run(&(&panel).into())
        .unwrap();
    assert!(triples.tested == 91 && triples.baskets[0].explained_by == ["y1", "y15"]);
}

#[test]
fn each_window_is_the_test_of_its_own_rows() {
    let panel = Simulation { series: 3, rows: 420, rank: 1, drift: 0.3, ..Default::default() }.run().unwrap();
    for (method, step, expanding, trend) in [
        (Method::Johansen, 1, false, Trend::RestrictedTrend),
        (Method::Johansen, 7, true, Trend::None),
        (Method::Bootstrap, 90, false, Trend::Constant),
    ] {
        let test = RankTest::new().method(method).trend(trend).lags(Lags::Levels(2)).seasonal(4);
        let windows =
            Rolling { window: 150, step, expanding, relations: 1, test: test.clone() }.run(&panel).unwrap().windows;
        for (i, window) in windows.iter().enumerate() {
            let shift = (i * step).min(270);
            let own = test.run(&panel.slice(if expanding { 0 } else { shift }..150 + shift)).unwrap();
            assert!(
                window.rank == own.rank
                    && window.end == own.sample.end
                    && (window.trace[0] / own.johansen.unwrap().tests[0].trace.statistic - 1.0).abs() < 1e-9
            );
        }
        assert_eq!(windows[windows.len() - 1].end, panel.sample().end);
        assert!(
            windows
                .windows(2)
                .all(|pair| coint_linalg::dot(pair[0].beta.col_as_slice(0), pair[1].beta.col_as_slice(0)) > 0.0)
        );
    }
}

#[test]
fn a_million_steps_lose_no_accuracy() {
    let panel = Simulation { series: 1, rows: 1_000_100, drift: 1.0, ..Default::default() }.run().unwrap();
    let test = RankTest::new().method(Method::Johansen).lags(Lags::Levels(1));
    let windows = Rolling { window: 100, test: test.clone(), ..Default::default() }.run(&panel).unwrap().windows;
    assert!((windows[1_000_000].trace[0] / trace(&test, &panel.slice(1_000_000..1_000_100)) - 1.0).abs() < 1e-10);
}

#[test]
fn a_dummy_that_is_still_zero_costs_no_window_and_no_lag() {
    let panel = Simulation { rows: 400, momentum: 0.6, ..Default::default() }.run().unwrap();
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns[2] = (0..400).map(|t| f64::from(t == 300)).collect();
    let (panel, mut test) = (panel.with_values(columns), RankTest::new().method(Method::Johansen));
    test.spec.exog = vec!["y3".into()];
    let found = Rolling { window: 150, step: 25, test: test.clone(), ..Default::default() }.run(&panel).unwrap();
    assert_eq!((found.lags, found.windows.len(), &found.model.exog[..]), (2, 11, &test.spec.exog[..]));
    let test = test.lags(Lags::Levels(2));
    let without = RankTest { spec: Spec { exog: vec![], ..test.spec.clone() }, ..test.clone() };
    let expected = [trace(&without, &panel.take(&[0, 1]).slice(0..150)), trace(&test, &panel.slice(250..400))];
    assert!([0, 10].iter().zip(expected).all(|(&i, own)| (found.windows[i].trace[0] / own - 1.0).abs() < 1e-9));
}

#[test]
fn windows_apply_an_option_or_refuse_it() {
    let (panel, test) = (Simulation::default().run().unwrap(), RankTest::new().method(Method::Johansen));
    let run = |test: RankTest| Rolling { window: 500, test, ..Default::default() }.run(&panel);
    let corrected = RankTest { reinsel_ahn: true, ..test.clone() };
    assert!((run(corrected.clone()).unwrap().windows[0].trace[0] / trace(&corrected, &panel) - 1.0).abs() < 1e-9);
    assert!(run(RankTest { placebo: Some(50), ..test }).is_err());
}

#[test]
fn bid_ask_noise_does_not_shorten_a_half_life() {
    let adjustment = 1.0 - 0.5f64.powf(1.0 / 30.0);
    let panel = Simulation { series: 2, rows: 20_000, rank: 1, adjustment, ..Default::default() }.run().unwrap();
    let mut rng = Run::default().rng("bounce", 0);
    // A tenth of the spread's variance is noise, so its autocorrelation is 0.9·2^(−lag/30), and halves at lag 25.
    let data = edited(&panel, |_, column| column.iter_mut().for_each(|price| *price += 1.57 * normal(&mut rng)));
    let found = Scan { method: ScanMethod::Johansen, lags: Lags::Levels(1), ..Scan::default() }.run(&data).unwrap();
    assert!((found.baskets[0].half_life.unwrap() - 25.4).abs() < 5.0, "{:?}", found.baskets[0].half_life);
}

#[test]
fn the_inference_of_a_scan_is_that_of_its_holdout() {
    use coint_core::{Inference, PValueSource};
    let market = Ragged::from(&Simulation { rank: 1, ..Default::default() }.run().unwrap());
    let scan = |inference, holdout: Option<&str>| {
        Scan { inference, holdout: holdout.map(Into::into), draws: Some(19), ..Scan::default() }.run(&market)
    };
    let [own, textbook] = [Inference::Bootstrap, Inference::Asymptotic]
        .map(|inference| scan(inference, Some("0.3")).unwrap().baskets[0].holdout.clone().unwrap());
    assert_eq!((own.source, textbook.source), (PValueSource::Bootstrap, PValueSource::Asymptotic));
    assert!(own.p_value <= 0.05 && textbook.p_value <= 0.05 && scan(Inference::Asymptotic, None).is_err());
}
