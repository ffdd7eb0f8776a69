//! Values from R's `lm`, `anova`, lmtest and strucchange.

use crate::{assert_close, danish, textbook, with_column};
use coint_ardl::ArdlFit;
use coint_var_model::Trend;

#[test]
fn the_three_statistics_in_the_five_cases() {
    let expected = [
        [0.710902290931, -1.00039878982, 0.782525819548],
        [5.116768213834, -4.54793892749, 8.161935032968],
        [6.205874870573, -4.54793892749, 8.161935032968],
        [5.430622071698, -4.69452964143, 8.779736306030],
        [6.785324904782, -4.69452964143, 8.779736306030],
    ];
    for (trend, expected) in Trend::ALL.into_iter().zip(expected) {
        let model = ArdlFit { trend, ..textbook("3,1,3,2") }.run(&danish()).unwrap();
        assert_close(&[model.f.statistic, model.t.statistic, model.regressors_f.statistic], &expected, 1e-8);
    }
}

#[test]
fn the_error_correction_form_and_the_long_run() {
    let model = textbook("aic").run(&danish()).unwrap();
    assert_eq!((&model.orders[..], model.observations), (&[3, 1, 3, 2][..], 52));
    let form = &model.error_correction;
    let expected = [
        ("lrm(-1)", -0.416852398914, 0.0916574311046),
        ("ibo(-1)", -1.891724523957, 0.3911137838290),
        ("d.lrm(-2)", 0.268666343899, 0.1021345017488),
        ("d.lry", 0.672799272451, 0.1311637547444),
        ("d.ide(-1)", -1.407857477024, 0.5520352393189),
        ("const", 2.620191585214, 0.5677679162959),
    ];
    for (name, coefficient, error) in expected {
        let i = form.names.iter().position(|own| own == name).unwrap();
        assert_close(&[form.coefficients[i], form.standard_errors[i]], &[coefficient, error], 1e-8);
    }
    assert_close(&[model.r_squared, model.log_likelihood], &[0.745836094681, 139.512942600506], 1e-8);
    assert_close(&model.long_run.slopes, &[0.9964676357, -4.5381159588, 2.8915201388], 1e-8);
    assert_close(&model.long_run.standard_errors, &[0.1239310022, 0.5202960556, 0.9950853411], 1e-7);
    assert_close(&model.long_run.deterministic, &[2.620191585214 / 0.416852398914], 1e-8);
}

#[test]
fn a_regressor_of_order_zero_enters_at_its_own_date() {
    let model = textbook("2,0,1,0").run(&danish()).unwrap();
    assert_close(&[model.f.statistic, model.t.statistic], &[13.497643019, -6.229052697], 1e-8);
    assert_eq!(model.error_correction.names[..4], ["lrm(-1)", "lry", "ibo(-1)", "ide"]);
}

#[test]
fn the_tests_of_the_residuals() {
    let model = textbook("3,1,3,2").run(&danish()).unwrap();
    let (tests, cusum) = (model.diagnostics, model.cusum.unwrap().test);
    assert_close(&[tests.lm.unwrap().statistic, tests.reset.unwrap().statistic], &[6.13402103995, 2.12568599841], 1e-7);
    assert_close(&[cusum.statistic, cusum.p_value], &[0.631975795789, 0.354799889119], 1e-7);
    // Brown, Durbin and Evans give 0.948.
    assert_close(&[cusum.critical_value.unwrap()], &[0.948], 2e-4);
}

#[test]
fn a_dummy_costs_the_recursive_residuals_its_own_date_alone() {
    let panel = with_column(&danish(), "strike", |row| f64::from(row == 29));
    let cusum = ArdlFit { exog: vec!["strike".into()], ..textbook("3,1,3,2") }.run(&panel).unwrap().cusum.unwrap();
    assert!(cusum.dates.len() == 38 && !cusum.dates.contains(&panel.stamps()[29]));
    assert_close(&cusum.sums[37..], &[-2.09622675707], 1e-6);
}

#[test]
fn the_asymmetric_model_and_its_tests() {
    let fit = ArdlFit { asymmetric: vec!["ibo".into()], ..textbook("2,1,1") };
    let model = fit.run(&danish().take(&[0, 1, 2])).unwrap();
    assert_eq!(model.regressors, ["lry", "rises(ibo)", "falls(ibo)"]);
    assert_close(&model.long_run.slopes, &[0.623568173592, -3.405997633577, -3.987587023536], 1e-7);
    let [long, short] = [model.symmetry[0].long_run, model.symmetry[0].short_run];
    assert_close(
        &[long.statistic, long.p_value, short.statistic, short.p_value],
        &[5.85578, 0.019725, 1.71151, 0.19758],
        1e-5,
    );
}
