//! Estimates against those of other programs, on the sample data.

use coint::{
    Cca, Deterministic, EngleGrangerTest, Inference, Lags, Method, Outlook, Panel, RankTest, Spec, Trend, UnitRootTest,
    VarFit, VecmFit,
};

fn yields() -> Panel {
    coint::read("data/us_treasury_monthly.csv").unwrap().select(["3M", "1Y", "10Y"]).unwrap()
}

fn danish() -> Panel {
    coint::read("data/danish_money.csv").unwrap().select(["lrm", "lry", "ibo", "ide"]).unwrap()
}

fn textbook() -> Outlook {
    Outlook { draws: Some(0), inference: Inference::Asymptotic, ..Outlook::default() }
}

fn vecm(trend: Trend, lags: usize, rank: usize) -> VecmFit {
    VecmFit { outlook: textbook(), ..VecmFit::new() }.trend(trend).lags(Lags::Levels(lags)).rank(rank)
}

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N], tolerance: f64) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() <= tolerance),
        "{found:?} against {expected:?}"
    );
}

#[test]
fn johansen_agrees_with_gretl() {
    // gretl 2022c: johansen 2 lrm lry ibo ide --rc --seasonals
    let test = RankTest::new().method(Method::Johansen).trend(Trend::RestrictedConstant).lags(Lags::Levels(2));
    let tests = test.clone().seasonal(4).run(&danish()).unwrap().johansen.unwrap().tests;
    assert_near(
        [tests[0].trace.statistic, tests[0].max_eigen.statistic, tests[3].trace.statistic],
        [49.144_365_18, 30.087_451_44, 2.352_233_29],
        1e-8,
    );
    assert_near([tests[0].trace.p_value, tests[1].max_eigen.p_value], [0.1284, 0.8017], 0.02);

    // The same with lrm lry ide as series, ibo(-1) restricted, and diff(ibo) and its lag unrestricted.
    let spec = Spec { weakly_exogenous: vec!["ibo".into()], ..test.spec.clone() };
    let tests = test.spec(spec).run(&danish()).unwrap().johansen.unwrap().tests;
    assert_near([tests[0].trace.statistic, tests[2].trace.statistic], [49.835_004_13, 6.539_919_60], 1e-8);
    assert_near([tests[1].trace.p_value, tests[2].trace.p_value], [0.4391, 0.3703], 0.03);
}

#[test]
fn the_vecm_agrees_with_statsmodels() {
    // statsmodels 0.15: VECM(k_ar_diff=2, coint_rank=2, deterministic="ci"), and then "co".
    let model = vecm(Trend::RestrictedConstant, 3, 2).run(&yields()).unwrap().report().unwrap();
    let (beta, alpha) = (model.beta_errors.as_ref().unwrap(), model.alpha_errors.as_ref().unwrap());
    assert_near(
        [model.estimate.log_likelihood, model.beta[(2, 0)], model.beta[(3, 1)]],
        [442.020_691_372, -0.947_818_227_7, 1.118_227_701_4],
        1e-8,
    );
    assert_near(
        [beta[(2, 0)], beta[(3, 0)], beta[(2, 1)], beta[(3, 1)]],
        [0.070_939_637_2, 0.448_344_293_3, 0.068_050_034, 0.430_081_765_4],
        1e-7,
    );
    assert_near(
        [alpha[(0, 1)], model.short_run_errors[(0, 1)], model.forecast(3).upper[2][1]],
        [0.048_654_296_1, 0.107_679_291_8, 5.665_812_849_2],
        1e-7,
    );

    let model = vecm(Trend::Constant, 3, 2).run(&yields()).unwrap().report().unwrap();
    assert_near([model.short_run[(1, 0)], model.short_run_errors[(1, 0)]], [-0.019_110_273, 0.018_822_226_3], 1e-7);
    // test_whiteness(16, adjusted=True), test_normality(), and het_arch(nlags=4) of the first residuals.
    let tests = model.projections.diagnostics.unwrap();
    assert_near(
        [tests.portmanteau.unwrap().statistic, tests.normality.statistic, tests.arch[0].unwrap().statistic],
        [430.117_852_779, 10_715.537_030, 244.854_141_464],
        1e-8,
    );
    assert_eq!(tests.portmanteau.unwrap().df, 120);
}

#[test]
fn restrictions_agree_with_gretl() {
    // gretl 2022c: vecm 2 1 lrm lry ibo ide --rc --seasonals, with b1 = 1, b2 = -1, b3 + b4 = 0.
    let fit = vecm(Trend::RestrictedConstant, 2, 1)
        .seasonal(4)
        .restrict("beta[1,lrm] = -beta[1,lry]; 2*beta[1,ibo] + 2 beta[1, ide] = 0");
    let model = fit.run(&danish()).unwrap().report().unwrap();
    let test = model.restriction.as_ref().unwrap().test;
    assert_near(
        [test.statistic, test.df as f64, model.beta[(2, 0)], model.beta[(4, 0)], model.alpha[(0, 0)]],
        [0.928_791, 2.0, 5.8838, -6.2137, -0.177_30],
        1e-4,
    );
    // Its standard errors divide by T − 8 where ours divide by T.
    let (beta, alpha) = (model.beta_errors.unwrap(), model.alpha_errors.unwrap());
    assert_near(
        [beta[(2, 0)], beta[(4, 0)], alpha[(0, 0)]].map(|error| error * (53.0f64 / 45.0).sqrt()),
        [0.523_43, 0.037_657, 0.055_890],
        1e-4,
    );

    // With rank 2: b[2] = 0, a[3] = 0, and the first relation ibo alone. The ready table and the general estimator both agree.
    let free = vecm(Trend::RestrictedConstant, 2, 2).seasonal(4);
    let ready = free.run(&danish()).unwrap().report().unwrap().series_tests;
    let cases = [
        (ready[1].exclusion, "beta[*,lry] = 0", 9.709_203, true),
        (ready[2].weak_exogeneity, "alpha[*,ibo] = 0", 1.257_156, true),
        (ready[2].stationarity, "beta[1,lrm] = 0; beta[1,lry] = 0; beta[1,ide] = 0", 7.957_474, false),
    ];
    for (ready, equations, expected, is_identified) in cases {
        let general = free.clone().restrict(equations).run(&danish()).unwrap().restriction.unwrap();
        assert_near([ready.unwrap().statistic, general.test.statistic], [expected; 2], 1e-5);
        assert_eq!((ready.unwrap().df, general.test.df, general.is_identified), (2, 2, is_identified), "{equations}");
    }
}

#[test]
fn long_run_quantities_meet_their_definitions() {
    let model = VecmFit { outlook: Outlook { horizon: 600, ..textbook() }, ..vecm(Trend::Constant, 3, 2) }
        .run(&yields())
        .unwrap()
        .report()
        .unwrap();
    let (impact, responses) = (model.long_run.long_run_impact.unwrap(), &model.projections.responses.impulse_response);
    assert_near([(0..3).map(|j| impact[2][j] * responses[0][(j, 0)]).sum()], [responses[600][(2, 0)]], 1e-8);
    // Ordered first, a series' information share is its share of the variance in the long run.
    let last = responses[600].row(0);
    assert_near(
        [model.long_run.price_shares[0].information_share[1]],
        [last[0].powi(2) / last.squared_norm_l2()],
        1e-8,
    );

    let pair = vecm(Trend::Constant, 1, 1).run(&yields().select(["3M", "1Y"]).unwrap()).unwrap();
    let (first, second) = (pair.alpha[(0, 0)], pair.alpha[(1, 0)]);
    let expected = [0.5f64.ln() / (1.0 + first + pair.beta[(1, 0)] * second).ln(), second / (second - first)];
    assert_near(
        [pair.long_run().half_lives[0].unwrap(), pair.long_run().price_shares[0].component_share.unwrap()],
        expected,
        1e-10,
    );
}

#[test]
fn the_var_agrees_with_statsmodels() {
    // statsmodels 0.15: VAR().fit(3), and test_causality(0, 1, kind="f").
    let model = VarFit { outlook: textbook(), max_lags: Some(8), ..VarFit::new() }
        .lags(Lags::Levels(3))
        .run(&yields())
        .unwrap()
        .report()
        .unwrap();
    let granger = model.granger.iter().find(|test| test.cause == "1Y" && test.effect == "3M").unwrap();
    let found = [
        model.coefficient_errors[0][(1, 0)],
        model.coefficient_errors[1][(1, 0)],
        model.term_coefficients[(2, 0)],
        granger.test.statistic,
        model.projections.roots[0].0,
    ];
    assert_near(found, [0.082_184_005_9, 0.113_627_643_5, 0.040_290_122_6, 12.510_899_868_8, 0.992_106_700_4], 1e-8);

    // select_order(8), fevd(6), and ma_rep(5) times the second column of Σ over its standard deviation.
    let (selection, responses) = (&model.lag_selection, &model.projections.responses);
    assert_eq!((selection.aic, selection.bic, selection.hq), (8, 3, 8));
    assert_near(selection.criteria[2], [-9.499_401_445_5, -9.328_096_550_6, -9.433_693_361_1], 1e-9);
    assert_near(
        [0, 1, 2].map(|shock| responses.variance_decomposition[5][(2, shock)]),
        [0.438_739_54, 0.246_731_41, 0.314_529_05],
        1e-7,
    );
    assert_near(
        [0, 1, 2].map(|series| responses.generalised_response[5][(series, 1)]),
        [0.428_457_98, 0.446_097_9, 0.240_674_91],
        1e-7,
    );
    // T(K − tr Σ_u⁻¹Σ_e) in NumPy, with e the residuals of u on the regressors and four lags of u.
    assert_near([model.projections.diagnostics.as_ref().unwrap().lm.unwrap().statistic], [109.573_495_624], 1e-8);
}

#[test]
fn an_exogenous_series_agrees_with_statsmodels() {
    // statsmodels 0.15: VECM(exog=the change in 5Y, k_ar_diff=1, coint_rank=1, deterministic="co").
    let panel = coint::read("data/us_treasury_monthly.csv").unwrap().select(["3M", "1Y", "10Y", "5Y"]).unwrap();
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns[3] = (0..panel.rows()).map(|t| columns[3][t] - columns[3][t.saturating_sub(1)]).collect();
    let mut fit = vecm(Trend::Constant, 2, 1);
    fit.spec.exog = vec!["5Y".into()];
    let model = fit.run(&panel.with_values(columns)).unwrap();
    let found = [model.beta[(2, 0)], model.short_run[(1, 0)], model.short_run[(1, 1)], model.estimate.log_likelihood];
    assert_near(found, [0.086_762_23, 0.002_571_599_29, 1.107_148_39, 1_673.558_402_764], 1e-7);
}

#[test]
fn single_equations_agree_with_arch() {
    // arch 9.0, with 4 lags and a Bartlett bandwidth of 8.
    let (diff_lags, bandwidth, inference) = (Some(4), Some(8), Inference::Asymptotic);
    let tests = &UnitRootTest { trend: Deterministic::Trend, diff_lags, bandwidth, inference, ..Default::default() }
        .run(&yields())
        .unwrap()
        .series[0];
    let all = [tests.adf, tests.df_gls, tests.phillips_perron, tests.kpss];
    assert_near(all.map(|test| test.statistic), [-2.589_046_45, -2.033_076_29, -2.458_250_74, 1.572_283_16], 1e-8);
    assert_near([all[0].p_value, all[1].p_value, all[2].p_value], [0.2852, 0.2854, 0.3488], 0.03);
    // Kwiatkowski, Phillips, Schmidt and Shin (1992), table 1.
    assert_near([all[3].critical_value.unwrap()], [0.146], 0.02);

    let fit = EngleGrangerTest { diff_lags, bandwidth, inference, leads: Some(2), ..Default::default() }
        .run(&yields())
        .unwrap();
    assert_near(
        [fit.test.statistic, fit.dols.slopes[1], fit.dols.standard_errors[0]],
        [-7.336_063_875_5, -0.148_844_764_6, 0.024_947_457_6],
        1e-8,
    );
    assert_near(
        [fit.fmols.slopes[0], fit.fmols.standard_errors[1], fit.fmols.deterministic[0]],
        [1.052_748_916_8, 0.026_837_627_9, 0.062_112_644_1],
        1e-8,
    );
    // arch divides one of Z_t's sums by T where we divide by T − 1. The critical value is MacKinnon's (2010).
    assert_near([fit.phillips_ouliaris.statistic, fit.test.critical_value.unwrap()], [-8.061_491, -3.740_66], 0.002);
}

#[test]
fn cca_agrees_with_r() {
    // R 4.2: cancor, and summary.manova on the first 40 weeks of log returns.
    let rates = coint::read("data/ecb_fx_weekly.csv").unwrap();
    let fit = Cca { returns: true, ..Cca::new(vec!["AUD", "NZD", "CAD"], vec!["BRL", "MXN", "ZAR", "TRY"]) }
        .run(&rates)
        .unwrap();
    assert_near([fit.correlations[0], fit.correlations[2]], [0.618_854_133_729_4, 0.056_084_307_872_7], 1e-10);
    let tests = Cca { returns: true, ..Cca::new(vec!["SEK", "NOK", "CZK"], vec!["JPY", "KRW", "INR", "ILS"]) }
        .run(&rates.slice(0..41))
        .unwrap()
        .independence
        .unwrap();
    let found = [
        tests.wilks[0].lambda,
        tests.wilks[0].p_value,
        tests.pillai.statistic,
        tests.hotelling_lawley.unwrap().statistic,
    ];
    assert_near(found, [0.468_870_495_636, 0.009_240_916_861, 0.582_136_552_03, 1.024_953_332_91], 1e-8);
}
