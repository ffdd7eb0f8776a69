use crate::{assert_near, fit, panel, spec, try_fit};
use coint_linalg::{Mat, Matrix, from_rows};
use coint_var_model::Trend;

const EXACT: &str = "long_run[*,1] = 0; long_run[y2,3] = 0";

fn flat(matrix: &Mat<f64>) -> Vec<f64> {
    matrix.to_rows().concat()
}

#[test]
fn a_triangle_of_zeros_gives_the_cholesky_factor() {
    let model = fit(&panel(3, 1), &spec(Trend::Constant), 1, "impact[y1,2] = 0; impact[y1,3] = 0; impact[y2,3] = 0");
    assert_near(&flat(&model.structural.unwrap().impact), &flat(&model.estimate.sigma.cholesky().unwrap()), 1e-10);
}

#[test]
fn exact_zeros_keep_the_covariance_and_the_responses_end_at_the_long_run() {
    let data = panel(3, 1);
    let model = fit(&data, &spec(Trend::Constant), 1, EXACT);
    let shocks = model.structural.clone().unwrap();
    assert_near(&flat(&shocks.impact.times_t(&shocks.impact)), &flat(&model.estimate.sigma), 1e-10);
    let lasting = from_rows(&model.long_run().long_run_impact.unwrap()).times(&shocks.impact);
    assert_near(&flat(&lasting), &flat(&shocks.long_run), 1e-10);
    assert!(shocks.test.is_none() && (0..3).all(|j| shocks.impact[(j, j)] > 0.0));
    let dynamics =
        coint_var_model::Dynamics { alpha: model.alpha.clone(), beta: model.beta.clone(), gamma: model.gamma.clone() };
    assert_near(
        &flat(&dynamics.responses(&shocks.impact, 400).subrows(1200, 3).to_owned()),
        &flat(&shocks.long_run),
        1e-9,
    );

    let series = model.estimate.shocks().to_matrix();
    assert_near(&flat(&series.t_times(&series).scaled(1.0 / 298.0)), &flat(&Mat::identity(3, 3)), 1e-9);
    let (parts, responses) = (model.estimate.history(1..2).remove(0), model.report().unwrap().projections.responses);
    let second =
        responses.impulse_response[0][(1, 2)] * series[(1, 2)] + responses.impulse_response[1][(1, 2)] * series[(0, 2)];
    assert_near(&[parts.column(2)[1]], &[second], 1e-10);
    // What the shocks leave is the forecast from the first two rows, which soon is a straight line.
    assert!(parts.column(3)[200..].windows(3).all(|own| (own[0] - 2.0 * own[1] + own[2]).abs() < 1e-8));
}

#[test]
fn overidentified_estimates_are_a_maximum_and_do_not_depend_on_units() {
    let (data, zeros) = (panel(3, 1), "impact[y1,2] = 0; impact[y1,3] = 0; impact[y2,3] = 0; impact[y3,1] = 0");
    let model = fit(&data, &spec(Trend::Constant), 1, zeros);
    // That is a recursive system in which y3 does not answer shock 1, and y2 alone says what shock 2 is.
    let (shocks, sigma) = (model.structural.as_ref().unwrap(), &model.estimate.sigma);
    let deviance =
        |impact: &Mat<f64>| impact.ln_det_of_square() + impact.solve_lower(sigma.cholesky().unwrap()).squared_norm_l2();
    for (entry, step) in
        [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)].into_iter().flat_map(|entry| [(entry, 1e-4), (entry, -1e-4)])
    {
        let mut moved = shocks.impact.clone();
        moved[entry] += step;
        assert!(deviance(&moved) > deviance(&shocks.impact));
    }
    let ratio = 298.0 * (shocks.impact.ln_det_of_square() - sigma.cholesky().unwrap().ln_det_of_square());
    assert_near(&[shocks.test.unwrap().statistic], &[ratio], 1e-4);

    let scaled = data.with_values(
        data.columns().zip([1e6, 1.0, 1e-5]).map(|(own, unit)| own.iter().map(|x| x * unit).collect()).collect(),
    );
    let [plain, scaled] = [&data, &scaled]
        .map(|own| fit(own, &spec(Trend::Constant), 1, &format!("{EXACT}; impact[y3,2] = 0")).structural.unwrap());
    assert_near(&flat(&scaled.impact.rows_scaled(&[1e-6, 1.0, 1e5])), &flat(&plain.impact), 1e-5);
}

#[test]
fn zeros_that_do_not_identify_are_refused_with_the_reason() {
    let refusal = |text: &str| try_fit(&panel(3, 1), &spec(Trend::Constant), 1, text).unwrap_err();
    let few = refusal("long_run[*,1] = 0");
    assert!(few.to_string().ends_with("2, 3 can be mixed") && few.help().starts_with("add 1 more zero"), "{few}");
    for (text, fault) in [
        ("long_run[*,1] = 0; long_run[*,2] = 0", "a combination of the others"),
        ("impact[*,2] = 0", "leave shock 2 no effect"),
        ("impact[y1,2] = 1", "one entry to 0"),
        ("impact[y1,2] + impact[y2,2] = 0", "one entry to 0"),
        ("impact[2,y1] = 0", "the shock first"),
        ("impact[y1,4] = 0", "1 to 3"),
        ("long_run[z,1] = 0", "`z`"),
    ] {
        assert!(refusal(text).to_string().contains(fault), "{text}: {}", refusal(text));
    }
}
