//! Windows against the test and the fit of one window at a time.

use coint_core::{Panel, Report};
use coint_linalg::{Mat, Matrix, dot, mean};
use coint_monte_carlo::Run;
use coint_rank::{Method, RankTest};
use coint_screen::{Rolling, Window};
use coint_var_model::{Design, Errors, Lags, Simulation, Spec, Trend};

fn trace(test: &RankTest, panel: &Panel) -> f64 {
    test.run(panel).unwrap().johansen.unwrap().tests[0].trace.statistic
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

fn johansen(panel: &Panel, window: usize, step: usize, lags: usize, expanding: bool) -> Vec<Window> {
    let test = RankTest::new().method(Method::Johansen).lags(Lags::Levels(lags));
    Rolling { window, step, expanding, test, ..Default::default() }.run(panel).unwrap().windows
}

#[test]
fn the_half_life_and_the_z_score_are_those_of_the_windows_own_spread() {
    let panel = Simulation { series: 3, rank: 1, momentum: 0.3, drift: 0.2, ..Default::default() }.run().unwrap();
    for lags in [1, 3] {
        for (i, window) in johansen(&panel, 300, 25, lags, false).iter().enumerate() {
            let (own, ratios) = (panel.slice(25 * i..25 * i + 300), &window.hedge_ratios);
            let at = |t: usize| own.column(0)[t] - ratios[0] * own.column(1)[t] - ratios[1] * own.column(2)[t];
            let centre = mean(&(lags..300).map(at).collect::<Vec<_>>());
            let gaps: Vec<f64> = (lags..300).map(|t| at(t) - centre).collect();
            let z = gaps[gaps.len() - 1] / (dot(&gaps, &gaps) / (gaps.len() - 1) as f64).sqrt();
            assert!((window.z_score - z).abs() < 1e-8, "{} and {z}", window.z_score);

            let spread = Panel::from_columns([("spread", (0..300).map(at).collect::<Vec<_>>())]).unwrap();
            let design = Design::new(&spread, &Spec { lags: Lags::Levels(lags), ..Spec::default() }).unwrap();
            let dynamics = design.dynamics(&design.regress().unwrap().unrestricted().unwrap());
            assert!((window.half_life.unwrap() - dynamics.half_lives(&Mat::identity(1, 1))[0].unwrap()).abs() < 1e-7);
        }
    }
}

#[test]
fn both_ends_of_a_band_have_the_same_likelihood() {
    let panel = Simulation { series: 2, rank: 1, ..Default::default() }.run().unwrap();
    let band = johansen(&panel, 500, 1, 2, false)[0].hedge_ratios_interval.clone().unwrap();
    let regression =
        Design::new(&panel, &Spec { lags: Lags::Levels(2), ..Spec::default() }).unwrap().regress().unwrap();
    let ln_det = |beta: Mat<f64>| 498.0 * regression.fit(beta).unwrap().sigma_root(498).ln_det_of_square();
    let ratio = |hedge: f64| ln_det(coint_linalg::from_rows(&[[1.0], [-hedge]])) - ln_det(regression.relations(1));
    let (lower, upper) = (ratio(band.lower[0]), ratio(band.upper[0]));
    assert!((lower - upper).abs() < 1e-6 && (3.84..7.0).contains(&lower), "{lower} and {upper}");
}

#[test]
fn a_band_keeps_its_digits_when_two_quotes_barely_differ() {
    let panel = Simulation { series: 2, rank: 1, ..Default::default() }.run().unwrap();
    let near = |gap: f64| {
        let first = panel.column(0).iter().zip(panel.column(1)).map(|(a, b)| b + gap * (a - b)).collect();
        let window = johansen(&panel.with_values(vec![first, panel.column(1).to_vec()]), 500, 1, 1, false).remove(0);
        let band = window.hedge_ratios_interval.unwrap();
        [(band.lower[0] - 1.0) / gap, (band.upper[0] - 1.0) / gap, window.z_score, window.half_life.unwrap()]
    };
    assert!(
        near(1e-7).iter().zip(near(1.0)).all(|(a, b)| (a - b).abs() < 1e-3),
        "{:?} and {:?}",
        near(1e-7),
        near(1.0)
    );
}

#[test]
fn bands_cover_under_changing_volatility() {
    for errors in [Errors::Break, Errors::Garch] {
        let covers = |seed: usize| {
            let panel =
                Simulation { series: 2, rows: 250, rank: 1, errors, seed: seed as u64, ..Default::default() }.run()?;
            let band = johansen(&panel, 250, 1, 1, false).remove(0).hedge_ratios_interval;
            Ok(band.map(|band| (band.lower[0]..=band.upper[0]).contains(&1.0)))
        };
        let bands: Vec<bool> = Run::default().map("test", 600, covers).unwrap().into_iter().flatten().collect();
        let missed = bands.iter().filter(|&&covers| !covers).count() as f64 / bands.len() as f64;
        assert!(bands.len() > 500 && (0.015..0.08).contains(&missed), "{errors:?}: {missed} of {}", bands.len());
    }
}

#[test]
fn later_rows_change_no_window() {
    let panel =
        Simulation { series: 2, rows: 3000, rank: 1, errors: Errors::Garch, ..Default::default() }.run().unwrap();
    for expanding in [false, true] {
        let (whole, early) =
            (johansen(&panel, 200, 1, 1, expanding), johansen(&panel.slice(0..777), 200, 1, 1, expanding));
        let figures =
            |own: &Window| [own.z_score, own.hedge_ratios_interval.as_ref().map_or(0.0, |band| band.upper[0])];
        let pairs = early.iter().flat_map(figures).zip(whole.iter().flat_map(figures));
        assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-9));
    }
}

#[test]
fn a_window_without_a_relation_has_no_band() {
    let test = RankTest::new().method(Method::Johansen);
    let found = Rolling { test, step: 10, ..Default::default() }.run(&Simulation::default().run().unwrap()).unwrap();
    let unrelated: Vec<&Window> = found.windows.iter().filter(|window| window.rank == 0).collect();
    assert!(unrelated.len() > 10 && unrelated.iter().all(|window| window.hedge_ratios_interval.is_none()));
    let document = found.document();
    let table = document.tables().next().unwrap();
    assert!(
        table.header.ends_with(&["upper y3", "half-life", "z"].map(String::from))
            && table.rows[0].len() == table.header.len()
    );
}
