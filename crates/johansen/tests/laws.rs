//! The limit laws against published values, and against long random walks.

use coint_core::Panel;
use coint_johansen::{JohansenLaw, JohansenTable, LimitDesign, Statistic};
use coint_monte_carlo::{Law, Run, Tabulation, normal};
use coint_var_model::{Design, Lags, Spec, Trend};

fn law(design: &LimitDesign, statistic: Statistic, dimension: usize) -> JohansenLaw {
    JohansenLaw::new(design, statistic, dimension, &Run::default()).unwrap()
}

#[test]
fn the_tables_agree_with_mackinnon_haug_and_michelis() {
    // Their 5% critical values (1999).
    let published = [
        (Trend::None, Statistic::Trace, 2, 12.3212),
        (Trend::RestrictedConstant, Statistic::Trace, 4, 54.0790),
        (Trend::RestrictedConstant, Statistic::MaxEigen, 3, 22.2996),
        (Trend::Constant, Statistic::Trace, 1, 3.8415),
        (Trend::Constant, Statistic::MaxEigen, 5, 33.8769),
        (Trend::Trend, Statistic::Trace, 3, 35.0116),
    ];
    for (trend, statistic, dimension, value) in published {
        assert!(
            (law(&trend.into(), statistic, dimension).quantile(0.95) - value).abs() < 0.05,
            "{trend} {statistic} {dimension}"
        );
    }
}

#[test]
fn the_fitted_form_agrees_with_fresh_draws() {
    let family = JohansenTable {
        trends: Trend::ALL.to_vec(),
        statistics: vec![Statistic::Trace, Statistic::MaxEigen],
        dimensions: vec![14, 28],
        ..Default::default()
    };
    let [fitted, fresh] = [None, Some(4000)].map(|draws| {
        Tabulation { probabilities: vec![0.5, 0.95], draws, ..Default::default() }.table(&family).unwrap()
    });
    for (fitted, fresh) in fitted.rows.iter().zip(&fresh.rows) {
        assert!((fitted.quantile - fresh.quantile).abs() < 4.0 * fresh.standard_error, "{fitted:?} against {fresh:?}");
    }
}

#[test]
fn p_values_fall_steadily_far_into_the_tail() {
    for dimension in [1, 2, 12, 13, 200, 1000] {
        let law = law(&Trend::RestrictedConstant.into(), Statistic::Trace, dimension);
        for tail in [0.5, 1e-2, 1e-4, 1e-6, 1e-10] {
            assert!((law.survival(law.quantile(1.0 - tail)) / tail - 1.0).abs() < 1e-4, "{dimension} at {tail}");
        }
    }
}

#[test]
fn break_laws_agree_with_johansen_mosconi_and_nielsen() {
    // The 95% points of the gamma laws from the response surface in their table 4 (2000).
    let published = [
        (Trend::RestrictedConstant, &[0.3][..], 2, 26.10),
        (Trend::RestrictedTrend, &[0.3], 5, 111.77),
        (Trend::RestrictedConstant, &[0.2, 0.5], 5, 101.83),
        (Trend::RestrictedTrend, &[0.2, 0.5], 1, 24.32),
    ];
    for (trend, breaks, dimension, value) in published {
        let found =
            law(&LimitDesign { trend, weakly_exogenous: 0, breaks: breaks.to_vec() }, Statistic::Trace, dimension)
                .quantile(0.95);
        assert!((found / value - 1.0).abs() < 0.02, "{trend} {breaks:?} {dimension}: {found}");
    }
}

/// The share of rejections at 20% among long walks, tested exactly as a user's data would be.
fn rejections(spec: &Spec, statistic: Statistic) -> f64 {
    let design = |rng: &mut _| {
        let mut walk = || {
            (0..600)
                .scan(0.0, |level, _| Some(*level + normal(rng)).inspect(|next| *level = *next))
                .collect::<Vec<f64>>()
        };
        Design::new(&Panel::from_columns(["a", "b", "c", "z"].map(|name| (name, walk()))).unwrap(), spec).unwrap()
    };
    let (run, example) = (Run::default(), design(&mut Run::default().rng("example", 0)));
    let (count, size) = (example.series().series(), example.observations() as f64);
    let critical = law(&(&example).into(), statistic, count).quantile(0.8);
    let rejects = |i: usize| {
        Ok(size
            * design(&mut run.rng("walks", i as u64)).regress()?.canonical().log_terms()[statistic.terms(0, count)]
                .iter()
                .sum::<f64>()
            > critical)
    };
    run.map("walks", 3000, rejects).unwrap().iter().filter(|&&rejects| rejects).count() as f64 / 3000.0
}

#[test]
fn one_spec_drives_the_regression_and_its_law() {
    let base = Spec { lags: Lags::Levels(1), trend: Trend::RestrictedConstant, ..Spec::default() };
    let weak =
        |trend| (Spec { trend, weakly_exogenous: vec!["z".into(), "c".into()], ..base.clone() }, Statistic::Trace);
    let broken =
        |trend| (Spec { trend, breaks: vec!["150".into(), "400".into()], ..base.clone() }, Statistic::MaxEigen);
    let both = (Spec { breaks: vec!["200".into()], ..weak(Trend::RestrictedTrend).0 }, Statistic::Trace);
    let others =
        [broken(Trend::RestrictedConstant), broken(Trend::RestrictedTrend), both, (base.clone(), Statistic::Sum(2))];
    for (spec, statistic) in Trend::ALL.map(weak).into_iter().chain(others) {
        let share = rejections(&spec, statistic);
        assert!((0.175..0.24).contains(&share), "{spec:?}: {share}");
    }
}

#[test]
fn response_surfaces_lead_to_the_limit() {
    for (trend, drift) in [(Trend::RestrictedConstant, false), (Trend::Constant, true), (Trend::Trend, true)] {
        let family = JohansenTable {
            trends: vec![trend],
            dimensions: vec![2],
            observations: vec![30, 50, 100, 200, 400],
            lags: 2,
            drift,
            ..Default::default()
        };
        let table =
            Tabulation { probabilities: vec![0.9], draws: Some(20_000), ..Default::default() }.table(&family).unwrap();
        let (surface, limit) = (&table.surfaces[0], law(&trend.into(), Statistic::Trace, 2).quantile(0.9));
        assert!(
            (surface.coefficients[0] - limit).abs() < 4.0 * surface.standard_errors[0],
            "{surface:?} against {limit}"
        );
    }
}

#[test]
fn a_break_among_many_trends_continues_the_simulated_laws() {
    let design = coint_johansen::LimitDesign { trend: Trend::RestrictedTrend, weakly_exogenous: 0, breaks: vec![0.37] };
    let statistics = [Statistic::Trace, Statistic::MaxEigen];
    let laws = JohansenLaw::many(&design, &statistics, &[5000, 33, 32, 34], &Run::default()).unwrap();
    for (laws, statistic) in laws.chunks(4).zip(statistics) {
        let [huge, first, simulated, second] = [0, 1, 2, 3].map(|i| laws[i].quantile(0.5));
        let deviation = laws[2].quantile(0.84) - simulated;
        // The trace grows like 2d², whose second difference is 4.
        let curvature = if statistic == Statistic::Trace { 4.0 } else { 0.0 };
        assert!((second - 2.0 * first + simulated - curvature).abs() < 0.1 * deviation, "{statistic}");
        let unbroken = JohansenLaw::new(&design.trend.into(), statistic, 5000, &Run::default()).unwrap().quantile(0.5);
        assert!((1.0..1.001).contains(&(huge / unbroken)), "{statistic}");
    }
}
