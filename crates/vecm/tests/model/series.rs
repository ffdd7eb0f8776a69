use crate::{assert_near, fit, panel, spec, try_fit};
use coint_core::{Cell, Report};
use coint_linalg::{Matrix, dot, mean};
use coint_var_model::Trend;

#[test]
fn the_series_satisfy_the_model_s_equation() {
    let data = panel(3, 1);
    for trend in Trend::ALL {
        let model = fit(&data, &spec(trend), 1, "");
        let (spread, residuals, fitted) = (model.spreads(), model.residuals(), model.fitted());
        assert!(spread.stamps() == data.stamps() && residuals.stamps() == &data.stamps()[2..]);
        let change = |j: usize, t: usize| data.column(j)[t] - data.column(j)[t - 1];
        let expected = |t: usize| {
            let terms = (0..trend.unrestricted_terms()).map(|i| model.short_run[(0, i)] * (t as f64).powi(i as i32));
            let lagged = (0..3).map(|j| model.gamma[0][(0, j)] * change(j, t - 1));
            data.column(0)[t - 1] + model.alpha[(0, 0)] * spread.column(0)[t - 1] + terms.chain(lagged).sum::<f64>()
        };
        assert_near(fitted.column(0), &(2..300).map(expected).collect::<Vec<_>>(), 1e-9);
        assert_near(residuals.column(0), &(2..300).map(|t| data.column(0)[t] - expected(t)).collect::<Vec<_>>(), 1e-9);
        let z = model.z_scores();
        assert!(
            (dot(z.column(0), z.column(0)) - 299.0).abs() < 1e-8
                && (trend == Trend::None || mean(z.column(0)).abs() < 1e-10)
        );
    }
}

#[test]
fn the_common_trends_carry_all_that_is_not_stationary() {
    let data = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run().unwrap();
    let one_lag = coint_var_model::Spec { lags: coint_var_model::Lags::Levels(1), ..spec(Trend::RestrictedConstant) };
    let model = fit(&data, &one_lag, 1, "");
    // Without lagged changes, α⊥'X is the sum of α⊥'ε.
    let levels = data.to_matrix().times(model.long_run().common_trends).column_vec(0);
    assert_near(
        model.common_trends().column(0),
        &levels[1..].iter().map(|own| own - levels[0]).collect::<Vec<_>>(),
        1e-9,
    );
}

#[test]
fn the_largest_residual_is_the_planted_one() {
    let data = panel(3, 1);
    let jumped = |(j, own): (usize, &[f64])| {
        own.iter().enumerate().map(|(t, x)| x - 9.0 * f64::from(j == 1 && t >= 200)).collect()
    };
    let largest =
        fit(&data.with_values(data.columns().enumerate().map(jumped).collect()), &spec(Trend::Constant), 1, "")
            .estimate
            .largest_residuals(3);
    assert!(largest[0].date == data.stamps()[200] && largest[0].series == "y2" && largest[0].z_score < -6.0);
    assert!(largest[1].z_score.abs() >= largest[2].z_score.abs() && largest.len() == 3);
}

#[test]
fn a_known_vector_is_its_equations() {
    let (data, model) = (panel(3, 1), spec(Trend::RestrictedConstant));
    let test =
        |text: &str| fit(&data, &model, 1, text).restriction.map(|own| (own.test.df, own.test.statistic)).unwrap();
    let (known, written) = (test("beta[1] = (1, 0, -1)"), test("beta[1,y2] = 0; beta[1,y1] + beta[1,y3] = 0"));
    assert!(known.0 == 2 && (known.1 - written.1).abs() < 1e-6);
    assert_eq!(
        [test("beta[1] = (1, *, -1)").0, test("beta[1] = [1, 0, -1, 0]").0, test("alpha[1] = (*, 0, 0)").0],
        [1, 3, 2]
    );
    for (text, fault) in [
        ("beta[1] = (1, -1)", "has 2 entries"),
        ("beta[1] = (1, x, 0)", "`x`"),
        ("beta[2] = (1, 0, 0)", "the rank is 1"),
    ] {
        assert!(try_fit(&data, &model, 1, text).unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[test]
fn the_eigenvectors_give_uncorrelated_relations_of_unit_variance() {
    let data = panel(3, 1);
    let model = fit(
        &data,
        &coint_var_model::Spec { lags: coint_var_model::Lags::Levels(1), ..spec(Trend::RestrictedConstant) },
        1,
        "",
    );
    let document = model.document().only("eigenvectors").unwrap();
    let entry = |i: usize, j: usize| match document.tables().next().unwrap().rows[i + 1][j + 1] {
        Cell::Number(value) => value,
        _ => unreachable!(),
    };
    let relation = |j: usize| {
        (0..299).map(|t| entry(3, j) + (0..3).map(|i| entry(i, j) * data.column(i)[t]).sum::<f64>()).collect::<Vec<_>>()
    };
    assert_near(
        &[dot(&relation(0), &relation(0)), dot(&relation(2), &relation(2)), dot(&relation(0), &relation(1))],
        &[299.0, 299.0, 0.0],
        1e-6,
    );
    assert_near(&[entry(2, 0) / entry(0, 0)], &[model.beta[(2, 0)]], 1e-9);
}

#[test]
fn restrictions_among_many_series_reach_the_maximum() {
    let (data, model) = (panel(30, 25), spec(Trend::Constant));
    let ratio = |data: &coint_core::Panel, text: &str| fit(data, &model, 2, text).restriction.unwrap().test.statistic;
    // Any two relations have a combination without y1, so one such zero is free, and a second one costs what it would
    // cost the other relation.
    assert!(ratio(&data, "beta[1,y1] = 0") < 1e-6);
    let [first, second] = ["beta[1,y1] = 0; beta[1,y3] = 0", "beta[2,y1] = 0; beta[2,y3] = 0; beta[2,y2] = 1"]
        .map(|text| ratio(&data, text));
    assert!(
        first > 1e-4 && (first - second).abs() < 1e-4 && first < ratio(&data, "beta[*,y1] = 0"),
        "{first} and {second}"
    );
    // The tests of single series have closed forms.
    let tests = fit(&data, &model, 2, "").report().unwrap().series_tests.remove(4);
    let expected = [tests.exclusion, tests.weak_exogeneity].map(|own| own.unwrap().statistic);
    assert_near(&["beta[*,y5] = 0", "alpha[*,y5] = 0"].map(|text| ratio(&data, text)), &expected, 1e-5);
}
