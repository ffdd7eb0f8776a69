//! Results against their definitions, on data whose truth is known.

use coint::{
    Code, EngleGrangerTest, Lags, Method, Outlook, Panel, RankTest, Resampling, Simulation, Spec, Stamp, Study, Trend,
    UnitRootTest, VecmFit,
};

fn vecm(lags: usize, rank: usize) -> VecmFit {
    VecmFit { outlook: Outlook { draws: Some(0), ..Outlook::default() }, ..VecmFit::new() }
        .lags(Lags::Levels(lags))
        .rank(rank)
}

fn danish() -> Panel {
    coint::read("data/danish_money.csv").unwrap().select(["lrm", "lry", "ibo", "ide"]).unwrap()
}

fn yields(names: &[&str]) -> Panel {
    coint::read("data/us_treasury_monthly.csv").unwrap().select(names).unwrap()
}

fn rebuilt(panel: &Panel, stamps: Vec<Stamp>, value: impl Fn(usize, usize) -> f64) -> Panel {
    let columns = (0..panel.series()).map(|j| (0..stamps.len()).map(|t| value(t, j)).collect()).collect();
    Panel::new(panel.names().to_vec(), stamps, columns).unwrap()
}

fn trace(test: &RankTest, panel: &Panel) -> f64 {
    test.clone().method(Method::Johansen).run(panel).unwrap().johansen.unwrap().tests[0].trace.statistic
}

#[test]
fn a_seasonal_pattern_changes_nothing_though_a_quarter_is_missing() {
    let (panel, test) = (danish(), RankTest::new().lags(Lags::Levels(2)).seasonal(4));
    let kept: Vec<usize> = (0..panel.rows()).filter(|&row| row != 20).collect();
    let [plain, seasonal] = [0.0, 5.0].map(|size| {
        let stamps = kept.iter().map(|&row| panel.stamps()[row]).collect();
        rebuilt(&panel, stamps, |t, j| panel.column(j)[kept[t]] + size * f64::from(kept[t] % 4 == j))
    });
    assert!((trace(&test, &plain) / trace(&test, &seasonal) - 1.0).abs() < 1e-7);
    assert_eq!(vecm(2, 1).seasonal(4).run(&plain).unwrap().estimate.observations, 54 - 2 - 2);
}

#[test]
fn a_jump_across_a_closed_market_is_no_observation() {
    let panel = Simulation { series: 2, rows: 600, rank: 1, momentum: 0.3, ..Default::default() }.run().unwrap();
    let minutes: Vec<Stamp> = (0..600).map(|row| Stamp::Instant((row / 100 * 1440 + row % 100) * 60_000_000)).collect();
    // Both venues open 40 away from their close, which leaves their spread as it is.
    let [calm, jumping] = [0.0, 40.0]
        .map(|jump| rebuilt(&panel, minutes.clone(), |t, j| panel.column(j)[t] + jump * (t / 100 % 2) as f64));
    let [first, second] =
        [&calm, &jumping].map(|panel| vecm(3, 1).restrict("beta[1,y1] + beta[1,y2] = 0").run(panel).unwrap());
    assert_eq!(first.estimate.observations, 600 - 6 * 3);
    assert!(
        (&first.alpha - &second.alpha).norm_max() < 1e-9
            && (&first.estimate.sigma - &second.estimate.sigma).norm_max() < 1e-9
    );
    // The first three bars of a day have no equation, and so no dummy.
    let seasonal = vecm(3, 1).seasonal(100).run(&calm).unwrap();
    assert_eq!(seasonal.short_run_names.iter().filter(|name| name.starts_with("season")).count(), 96);
    let test = UnitRootTest { diff_lags: Some(2), ..Default::default() };
    let [first, second] =
        [&calm, &jumping].map(|panel| test.run(panel).unwrap().series[0].adf_of_changes.unwrap().statistic);
    assert!((first - second).abs() < 1e-9);
}

#[test]
fn a_half_life_is_where_the_spread_keeps_half_of_its_autocorrelation() {
    let panel =
        Simulation { rows: 100_000, rank: 2, adjustment: 0.03, momentum: -0.3, ..Default::default() }.run().unwrap();
    let model = vecm(2, 2).run(&panel).unwrap();
    let spread: Vec<f64> =
        (0..panel.rows()).map(|t| (0..3).map(|j| model.beta[(j, 0)] * panel.column(j)[t]).sum()).collect();
    let mean = spread.iter().sum::<f64>() / spread.len() as f64;
    let covariance = |lag: usize| spread.iter().zip(&spread[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>();
    let halved = (1..).find(|&lag| covariance(lag) <= covariance(0) / 2.0).unwrap();
    assert!((model.long_run().half_lives[0].unwrap() / halved as f64 - 1.0).abs() < 0.08, "{halved}");
}

#[test]
fn information_shares_range_over_all_orderings() {
    let fit = |names: [&str; 3]| vecm(2, 2).trend(Trend::RestrictedConstant).run(&yields(&names)).unwrap();
    let (names, mut ranges) = (["3M", "1Y", "10Y"], [[1.0f64, 0.0]; 3]);
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let model = fit(order.map(|series| names[series]));
        let impact = model.long_run().long_run_impact.unwrap();
        let root = model.report().unwrap().projections.responses.impulse_response[0].clone();
        let parts = [0, 1, 2].map(|shock| (0..3).map(|j| impact[0][j] * root[(j, shock)]).sum::<f64>().powi(2));
        for (series, part) in order.into_iter().zip(parts) {
            let share = part / parts.iter().sum::<f64>();
            ranges[series] = [ranges[series][0].min(share), ranges[series][1].max(share)];
        }
    }
    for (found, expected) in fit(names).long_run().price_shares.iter().zip(ranges) {
        assert!(
            (0..2).all(|end| (found.information_share[end] - expected[end]).abs() < 1e-7),
            "{found:?} against {expected:?}"
        );
    }
}

#[test]
fn a_partial_system_at_full_rank_is_cointegrated() {
    let panel = Simulation { rank: 2, ..Default::default() }.run().unwrap();
    let result =
        RankTest::new().spec(Spec { weakly_exogenous: vec!["y3".into()], ..Spec::default() }).run(&panel).unwrap();
    assert_eq!((result.rank, result.common_trends), (2, 1));
    assert!(result.warnings.iter().all(|warning| warning.code != Code::LooksStationary));
}

#[test]
fn an_impulse_on_the_last_row_is_off_in_the_forecast_and_a_step_stays_on() {
    let walks = Simulation { rows: 300, ..Default::default() }.run().unwrap();
    let rise = |first: usize| {
        let dummy = |t: usize| f64::from(t >= first);
        let value = |t: usize, j: usize| {
            if j == 2 { dummy(t) } else { walks.column(j)[t] + 30.0 * (t + 1).saturating_sub(first) as f64 }
        };
        let fit = vecm(1, 0).spec(Spec { exog: vec!["y3".into()], lags: Lags::Levels(1), ..Spec::default() });
        let mean = fit.run(&rebuilt(&walks, walks.stamps().to_vec(), value)).unwrap().forecast(2).mean;
        mean[1][0] - mean[0][0]
    };
    assert!(rise(299).abs() < 0.5 && (rise(200) - 30.0).abs() < 0.5);
}

#[test]
fn the_published_bootstraps_use_the_trace() {
    let test = RankTest::new().trend(Trend::RestrictedConstant).lags(Lags::Levels(2)).seasonal(4);
    for bootstrap in [Resampling::Wild, Resampling::Iid] {
        let result = RankTest { bootstrap, ..test.clone() }.run(&danish()).unwrap();
        let first = result.bootstrap.unwrap().tests[0];
        assert!(
            result.rank == 0 && (first.statistic - 49.144_365).abs() < 1e-5 && (0.12..0.45).contains(&first.p_value)
        );
    }
}

#[test]
fn reinsel_ahn_scales_by_the_degrees_of_freedom() {
    let test = RankTest::new().lags(Lags::Levels(2));
    let ratio = trace(&RankTest { reinsel_ahn: true, ..test.clone() }, &danish()) / trace(&test, &danish());
    assert!((ratio - (53.0 - 4.0 * 2.0) / 53.0).abs() < 1e-12);
}

#[test]
fn two_white_noises_are_not_called_cointegrated() {
    let noises = Simulation { series: 2, ..Default::default() }.run().unwrap().changes().unwrap();
    let result = EngleGrangerTest::default().run(&noises).unwrap();
    assert!(result.is_stationary_alone && result.warnings[0].code == Code::LooksStationary);
    assert!(!result.to_string().contains("is cointegrated"));
}

#[test]
fn a_report_does_not_present_a_rejected_restriction_as_a_finding() {
    let panel = Simulation { series: 2, rank: 1, ..Default::default() }.run().unwrap();
    let page = |equation: &str| {
        Study { restrict: vec![equation.into()], ..Study::default() }.run(&panel).unwrap().html().unwrap()
    };
    assert!(page("beta[1,y1] + beta[1,y2] = 0").contains("Stationary in the model"));
    assert!(!page("3 beta[1,y1] + beta[1,y2] = 0").contains("Stationary in the model"));
}

#[test]
fn a_vecm_that_picks_its_rank_shows_the_test() {
    let model = VecmFit::new().run(&yields(&["3M", "1Y"])).unwrap();
    assert!(model.rank_test.as_ref().unwrap().tests.len() == 2 && model.to_string().contains("Rank 1 at the 5% level"));
}

#[test]
fn bands_have_the_width_of_the_delta_method_in_a_long_gaussian_sample() {
    let rows = 4000.0f64;
    let panel =
        Simulation { series: 1, rows: rows as usize, rank: 1, adjustment: 0.4, ..Default::default() }.run().unwrap();
    let fit = VecmFit { outlook: Outlook { draws: Some(1999), ..Outlook::default() }, ..vecm(1, 1) };
    let responses = fit.run(&panel).unwrap().report().unwrap().projections.responses;
    let band = &responses.bands.as_ref().unwrap().impulse_response;
    for step in [0, 1, 3] {
        // The response is σρʰ, with Var(σ) = 1/2T and Var(ρ) = (1 − ρ²)/T.
        let error =
            ((0.6f64.powi(2 * step) / 2.0 + (f64::from(step) * 0.6f64.powi(step - 1)).powi(2) * 0.64) / rows).sqrt();
        let [lower, upper, own] =
            [&band.lower, &band.upper, &responses.impulse_response].map(|own| own[step as usize][(0, 0)]);
        assert!(
            ((upper - lower) / (2.0 * 1.96 * error) - 1.0).abs() < 0.2
                && ((upper + lower) / 2.0 - own).abs() < error / 2.0
        );
    }
}
