//! The level and the power of every p-value, interval and band, by simulation.

use coint::results::PValueSource;
use coint::{EngleGrangerTest, Errors, Inference, Lags, Outlook, Run, Simulation, UnitRootTest, VecmFit};

#[path = "../examples/inference_rates.rs"]
#[expect(dead_code, reason = "the example's own `main`")]
mod inference_rates;

#[test]
fn claims_hold_under_a_volatility_break_where_the_textbook_ones_fail() {
    let rates = |inference| inference_rates::rates(120, Errors::Break, inference, 100).unwrap();
    let (power, wrong): (Vec<_>, Vec<_>) =
        rates(Inference::Bootstrap).into_iter().partition(|(name, _)| name.starts_with("power"));
    let mean = |rates: &[(&str, f64)]| rates.iter().map(|(_, rate)| rate).sum::<f64>() / rates.len() as f64;
    assert!(wrong.iter().all(|(_, rate)| *rate <= 0.15) && (0.03..0.08).contains(&mean(&wrong)), "{wrong:?}");
    assert!(power.iter().all(|(_, rate)| *rate >= 0.15) && mean(&power) > 0.4, "{power:?}");
    let textbook: Vec<_> =
        rates(Inference::Asymptotic).into_iter().filter(|(name, _)| !name.starts_with("power")).collect();
    assert!(mean(&textbook) > 0.2, "{textbook:?}");
}

#[test]
fn long_samples_keep_their_level_on_walks_of_block_sums() {
    let rejections = |seed: usize| {
        let panel = Simulation {
            series: 1,
            rows: 2100,
            momentum: 0.3,
            errors: Errors::Break,
            seed: seed as u64,
            ..Default::default()
        };
        let test =
            UnitRootTest { diff_lags: Some(1), draws: Some(19), run: Run::seeded(seed as u64), ..Default::default() };
        let adf = test.run(&panel.run()?)?.series[0].adf;
        Ok([adf.p_value, adf.asymptotic_p_value.unwrap()].map(|p_value| p_value <= 0.05))
    };
    let all = Run::default().map("test", 400, rejections).unwrap();
    let [own, textbook] = [0, 1].map(|test| all.iter().filter(|rejects| rejects[test]).count());
    assert!((8..34).contains(&own) && textbook > 60, "{own} and {textbook} of 400");
}

#[test]
fn large_models_take_the_sandwich_and_say_so() {
    let pair =
        Simulation { series: 2, rows: 60_000, rank: 1, errors: Errors::Break, ..Default::default() }.run().unwrap();
    let fit = EngleGrangerTest { diff_lags: Some(1), ..Default::default() }.run(&pair).unwrap();
    let interval = fit.dols.slopes_interval.as_ref().unwrap();
    assert!(fit.dols.source == PValueSource::Sandwich && fit.to_string().contains("sandwich"));
    assert!((interval.lower[0]..interval.upper[0]).contains(&1.0) && interval.upper[0] - interval.lower[0] < 0.01);

    let panel = Simulation { series: 150, rows: 1500, rank: 1, ..Default::default() }.run().unwrap();
    let outlook = Outlook { horizon: 0, diagnostics: false, ..Outlook::default() };
    let report =
        VecmFit { outlook, ..VecmFit::new() }.rank(1).lags(Lags::Levels(5)).run(&panel).unwrap().report().unwrap();
    assert_eq!(report.projections.interval_source, PValueSource::Sandwich);
    assert!(report.warnings.iter().any(|warning| warning.message.contains("sandwich")));
}

#[test]
fn weights_narrow_the_interval_where_they_are_suggested() {
    let panel = Simulation { rows: 400, rank: 1, errors: Errors::Break, ..Default::default() }.run().unwrap();
    let [plain, weighted] = [false, true].map(|weighted| {
        VecmFit { weighted, ..VecmFit::new() }.rank(1).lags(Lags::Levels(1)).run(&panel).unwrap().report().unwrap()
    });
    let error = |report: &coint::VecmReport| report.beta_errors.as_ref().unwrap().col(0).sum();
    assert!(error(&weighted) < 0.9 * error(&plain) && plain.projections.weighted_error_ratio.unwrap() < 0.9);
}

#[test]
fn the_order_of_integration_is_stated() {
    let walk = Simulation { series: 1, ..Default::default() }.run().unwrap();
    let sums: Vec<f64> = (1..=walk.rows()).map(|end| walk.column(0)[..end].iter().sum()).collect();
    let orders = [walk.changes().unwrap(), walk.clone(), walk.with_values(vec![sums])]
        .map(|panel| UnitRootTest::default().run(&panel).unwrap().series[0].order);
    assert_eq!(orders, [Some(0), Some(1), Some(2)]);
}

#[test]
fn crowded_models_do_not_fail_their_residual_tests_by_chance() {
    let p_values = |seed: usize, momentum: f64| {
        let panel =
            Simulation { series: 60, rows: 900, rank: 1, momentum, seed: seed as u64, ..Default::default() }.run()?;
        let outlook = Outlook { horizon: 0, ..Outlook::default() };
        let report = VecmFit { outlook, ..VecmFit::new() }.rank(1).lags(Lags::Levels(1)).run(&panel)?.report()?;
        let tests = report.projections.diagnostics.unwrap();
        assert_eq!(tests.lm.unwrap().draws, Some(19));
        coint::Result::Ok([tests.portmanteau, tests.lm].map(|own| own.unwrap().p_value))
    };
    let intact: Vec<f64> = (0..3).flat_map(|seed| p_values(seed, 0.0).unwrap()).collect();
    assert!(intact.iter().all(|&p_value| p_value > 0.002) && intact.iter().sum::<f64>() > 1.0, "{intact:?}");
    assert!(p_values(1, 0.3).unwrap().iter().all(|&p_value| p_value < 0.01));
}
