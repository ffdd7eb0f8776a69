use crate::{ar, assert_close, danish, panel_of, plus, shocks, textbook};
use coint_ardl::{Ardl, ArdlFit, BoundsVerdict, Orders};
use coint_core::{Code, Inference, PValueSource, Panel, Report, Stamp};
use coint_linalg::{Factor, Mat, Matrix};
use coint_var_model::{Errors, Trend};

/// Fits every combination in levels.
fn brute_force(panel: &Panel, most: usize, is_bic: bool) -> Vec<usize> {
    let (count, size) = (panel.series(), panel.rows() - most);
    let of_number =
        |number: usize| (0..count as u32).map(|j| number / (most + 1).pow(j) % (most + 1)).collect::<Vec<_>>();
    let criterion = |orders: &Vec<usize>| {
        let lags = (0..count).flat_map(|j| (usize::from(j == 0)..=orders[j]).map(move |lag| (j, lag)));
        let columns: Vec<(usize, usize)> = lags.chain([(0, 0)]).collect();
        let value = |t: usize, (j, lag): (usize, usize)| panel.column(j)[most + t - lag];
        let data = Mat::from_fn(size, columns.len() + 1, |t, i| if i == 0 { 1.0 } else { value(t, columns[i - 1]) });
        let ln_squares =
            Factor::of(data.as_ref()).unwrap().lower().get(columns.len().., columns.len()..).ln_det_of_square();
        size as f64 * ln_squares + columns.len() as f64 * if is_bic { (size as f64).ln() } else { 2.0 }
    };
    let all = (0..(most + 1).pow(count as u32)).map(of_number).filter(|orders| orders[0] > 0);
    all.map(|orders| (criterion(&orders), orders)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

#[test]
fn the_search_finds_the_best_of_all_combinations() {
    // The last three are large enough for the bound by eigenvalues.
    let designs = [(2, 1, 30), (2, 8, 80), (3, 4, 40), (4, 3, 100), (6, 3, 45), (5, 4, 70), (7, 2, 40)];
    for (seed, (series, most, rows)) in (0..21).zip(designs.into_iter().cycle()) {
        let e = shocks(series, rows, Errors::T, seed);
        let panel =
            panel_of((0..series).map(|j| ar(&ar(&plus(&e[j], 0.5, &ar(&e[(j + 1) % series], 0.4)), 0.3), 0.95)));
        let rule = if seed % 3 == 2 { "bic" } else { "aic" };
        let found = ArdlFit { max_lags: Some(most), ..textbook(rule) }.select_orders(&panel).unwrap();
        assert_eq!(found, brute_force(&panel, most, rule == "bic"), "seed {seed}");
    }
}

#[test]
fn ten_regressors_are_searched_exactly() {
    let panel = panel_of(shocks(11, 300, Errors::Gaussian, 1).iter().map(|own| ar(own, 1.0)));
    assert!(ArdlFit { max_lags: Some(6), ..textbook("aic") }.run(&panel).unwrap().order_search.unwrap().is_exact);
}

#[test]
fn multipliers_start_at_the_impact_and_end_at_the_long_run() {
    for orders in ["3,1,3,2", "2,0,1,0"] {
        let model = ArdlFit { horizon: 400, ..textbook(orders) }.run(&danish()).unwrap();
        let (form, long_run) = (&model.error_correction, &model.long_run);
        for (j, own) in model.multipliers.iter().enumerate() {
            let i = form.names.iter().position(|name| name.trim_start_matches("d.") == own.regressor).unwrap();
            let at = |step: usize| [own.cumulative[step], own.cumulative_interval.upper[step]];
            assert_close(&at(0), &[form.coefficients[i], form.coefficients_interval.upper[i]], 1e-9);
            assert_close(&at(400), &[long_run.slopes[j], long_run.slopes_interval.upper[j]], 1e-7);
        }
    }
}

#[test]
fn the_dated_series_add_up() {
    let (panel, model) = (danish(), ArdlFit { trend: Trend::RestrictedTrend, ..textbook("2") }.run(&danish()).unwrap());
    assert_eq!(model.dates, panel.stamps()[2..]);
    assert_close(&plus(&model.fitted, 1.0, &model.residuals), &panel.column(0)[2..], 1e-12);
    assert_close(&[model.z.iter().sum(), model.z.iter().map(|z| z * z).sum()], &[0.0, 52.0], 1e-9);
    // The levels and the terms of the equation are the adjustment times the last gap, with the trend a row later.
    let (form, row) = (&model.error_correction, 10);
    let levels: f64 = (0..4).map(|j| form.coefficients[j] * panel.column(j)[row - 1]).sum();
    let [constant, trend] = *form.coefficients.last_chunk().unwrap();
    assert_close(&[levels + constant + trend * (row - 1) as f64], &[model.adjustment * model.gap[row - 3]], 1e-9);
    let tables = model.document().table_names().join(" ");
    assert_eq!(tables, ArdlFit::TABLES.replace(" symmetry", ""));
    assert_eq!(model.figures().iter().map(|own| own.name.clone()).collect::<Vec<_>>().join(" "), ArdlFit::FIGURES);
}

#[test]
fn nothing_depends_on_units_or_origin() {
    let (panel, fit) = (danish(), ArdlFit { trend: Trend::RestrictedConstant, draws: Some(39), ..Default::default() });
    let moved =
        panel.columns().zip([1e3, 1e-3, -1e5, 1.0]).map(|(x, unit)| x.iter().map(|x| unit * (x + 1e4)).collect());
    let figures = |model: Ardl, unit: f64| {
        let tests = [model.f.test, model.t.test, model.regressors_f, model.cusum.unwrap().test];
        let slope = [model.long_run.slopes[0] / unit, model.long_run.standard_errors[0] / unit];
        tests.iter().flat_map(|test| [test.statistic, test.p_value]).chain(slope).collect::<Vec<_>>()
    };
    let found = figures(fit.run(&panel.with_values(moved.collect())).unwrap(), 1e6);
    assert_close(&found, &figures(fit.run(&panel).unwrap(), 1.0), 1e-6);
}

#[test]
fn each_verdict_is_named() {
    let e = shocks(2, 400, Errors::Gaussian, 3);
    let (walk, calm, own) = (ar(&e[1], 1.0), ar(&e[1], 0.5), plus(&e[0], -1.0 / 3.0, &e[1]));
    let cases = [
        (plus(&ar(&own, 0.5), 2.0, &walk), &walk, BoundsVerdict::Relation, "has a long-run relation"),
        (ar(&own, 1.0), &walk, BoundsVerdict::NoRelation, "no evidence of a long-run relation"),
        (ar(&plus(&own, 0.5, &calm), 1.0), &calm, BoundsVerdict::NoAdjustment, "degenerate case: levels"),
        (ar(&own, 0.5), &walk, BoundsVerdict::StationaryAlone, "stationary by itself"),
    ];
    for (y, x, verdict, words) in cases {
        for inference in [Inference::Bootstrap, Inference::Asymptotic] {
            let model = ArdlFit { inference, ..Default::default() }.run(&panel_of([y.clone(), x.clone()])).unwrap();
            assert_eq!((model.verdict, model.cointegrated), (verdict, verdict == BoundsVerdict::Relation));
            assert!(model.headline().contains(words));
        }
    }
}

#[test]
fn a_change_across_a_closed_market_is_no_observation() {
    let e = shocks(2, 300, Errors::Gaussian, 1);
    let stamps: Vec<Stamp> = (0..300).map(|row| Stamp::Instant((row / 100 * 1440 + row % 100) * 60_000_000)).collect();
    let fit = |jump: f64| {
        let x: Vec<f64> = ar(&e[1], 1.0).iter().enumerate().map(|(row, x)| x + jump * (row / 100) as f64).collect();
        let panel =
            Panel::new(vec!["y".into(), "x".into()], stamps.clone(), vec![plus(&ar(&e[0], 0.5), 1.0, &x), x]).unwrap();
        ArdlFit { orders: Orders::Given(vec![2]), draws: Some(39), ..Default::default() }.run(&panel).unwrap()
    };
    let model = fit(500.0);
    assert!(model.observations == 294 && model.residuals.len() == 294 && model.cointegrated);
    assert!(model.warnings.iter().any(|warning| warning.code == Code::DroppedDates));
    assert_close(&[model.residual_deviation], &[fit(0.0).residual_deviation], 0.01);
}

#[test]
fn a_long_sample_gets_coarse_draws_that_agree_with_the_limit() {
    let e = shocks(2, 20_000, Errors::Gaussian, 2);
    let model = ArdlFit::default().run(&panel_of([ar(&ar(&e[0], 0.3), 1.0), ar(&e[1], 1.0)])).unwrap();
    assert_eq!([model.f.source, model.long_run.source], [PValueSource::Bootstrap, PValueSource::Sandwich]);
    assert_close(&[model.f.p_value, model.t.p_value], &[model.f, model.t].map(|own| own.bounds.upper_p_value), 0.1);
}
