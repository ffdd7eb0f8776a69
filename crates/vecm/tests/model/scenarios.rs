use crate::{assert_near, fit, panel, spec};
use coint_core::{Preparation, Ragged};
use coint_linalg::Matrix;
use coint_var_model::{Spec, Trend};

#[test]
fn rows_that_hold_only_exogenous_values_are_their_path() {
    let (whole, model) = (panel(3, 1), Spec { exog: vec!["y2".into()], ..spec(Trend::Constant) });
    let cut = |(j, own): (usize, &[f64])| {
        own.iter().enumerate().map(|(t, x)| if j != 1 && t >= 297 { f64::NAN } else { *x }).collect()
    };
    let ragged =
        Ragged::new(whole.names().to_vec(), whole.stamps().to_vec(), whole.columns().enumerate().map(cut).collect())
            .unwrap();
    let (given, held) = (
        fit(&Preparation::default().panel_and_scenario(&ragged).unwrap(), &model, 1, ""),
        fit(&whole.slice(0..297), &model, 1, ""),
    );
    let moved = given.forecast(4).mean[0][0] - held.forecast(4).mean[0][0];
    assert_near(&[moved], &[held.short_run[(0, 1)] * (whole.column(1)[297] - whole.column(1)[296])], 1e-10);
    assert!(given.warnings.iter().any(|own| own.message.contains("`y2` follows its path to step 3 and then stays")));

    let typed = format!("y2 = {}", whole.column(1)[297..].iter().map(f64::to_string).collect::<Vec<_>>().join(", "));
    assert_eq!(
        fit(&whole.slice(0..297).with_paths(&[typed], &[]).unwrap(), &model, 1, "").forecast(4),
        given.forecast(4)
    );
}

#[test]
fn a_conditional_forecast_is_the_regression_on_the_given_errors() {
    let data = panel(3, 1);
    let plain = fit(&data, &spec(Trend::Constant), 1, "");
    let (free, psi) = (plain.forecast(3), plain.report().unwrap().projections.responses.impulse_response.clone());
    // y3 is given at step 2 alone, one above its forecast.
    let given = fit(
        &data.with_paths(&[format!("y3 = , {}", free.mean[1][2] + 1.0)], &[]).unwrap(),
        &spec(Trend::Constant),
        1,
        "",
    )
    .forecast(3);
    let covariance = |h: usize, j: usize| (0..=h.min(1)).map(|s| psi[h - s].times_t(&psi[1 - s])[(j, 2)]).sum::<f64>();
    for (h, j) in [(0, 0), (1, 0), (2, 1), (1, 2)] {
        assert_near(&[given.mean[h][j] - free.mean[h][j]], &[covariance(h, j) / covariance(1, 2)], 1e-9);
        let variance: f64 = (0..=h).map(|s| psi[s].times_t(&psi[s])[(j, j)]).sum();
        let left = 1.0 - covariance(h, j).powi(2) / covariance(1, 2) / variance;
        assert_near(&[(given.standard_error[h][j] / free.standard_error[h][j]).powi(2)], &[left], 1e-9);
    }
    assert_eq!(given.given, ["y3"]);
}

#[test]
fn a_path_is_in_the_units_of_the_data() {
    let prices = coint_core::Panel::from_columns([("a", [1.0, 2.0]), ("b", [3.0, 4.0])]).unwrap().log().unwrap();
    let assumed = prices.with_paths(&["a = 8", "b = 8"], &["b".into()]).unwrap();
    assert_eq!(["a", "b"].map(|name| assumed.scenario().value(name, 0)), [Some(8f64.ln()), Some(8.0)]);
    for (text, fault) in [
        ("a = -1", "no logarithm"),
        ("a = 1, nan", "`nan`"),
        ("c = 1", "no column `c`"),
        ("a 1", "no `=`"),
        ("a = ,", "no value"),
    ] {
        assert!(prices.with_paths(&[text], &[]).unwrap_err().to_string().contains(fault), "{text}");
    }
}
