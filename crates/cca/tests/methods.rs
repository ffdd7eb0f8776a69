//! Each method against its defining identities, and the tests and signal formulas against simulation.

use coint_cca::{Analysis, Cca, CcaMethod, Kernel, Sensitivity, SignalModel};
use coint_core::{Code, Panel};
use coint_linalg::{Mat, Matrix, dot, from_rows};
use coint_monte_carlo::{Run, normal};

/// Blocks `x*` and `y*` of Gaussian noise, each row then passed through `shape`.
fn blocks(left: usize, right: usize, rows: usize, seed: u64, shape: impl Fn(&mut [f64], f64)) -> Panel {
    let mut rng = Run::seeded(seed).rng("test", 0);
    let mut row = || {
        let mut row: Vec<f64> = (0..left + right).map(|_| normal(&mut rng)).collect();
        shape(&mut row, normal(&mut rng));
        row
    };
    let data = from_rows(&(0..rows).map(|_| row()).collect::<Vec<_>>());
    Panel::from_columns(
        (0..left + right).map(|j| (format!("{}{j}", if j < left { "x" } else { "y" }), data.column_vec(j))),
    )
    .unwrap()
}

fn related(rows: usize) -> Panel {
    blocks(3, 4, rows, 1, |row, common| {
        [(0, 1.0), (1, 0.5), (3, 2.0), (6, -1.0)].iter().for_each(|&(j, weight)| row[j] += weight * common)
    })
}

fn plain() -> Cca {
    Cca { draws: Some(0), ..Cca::new(["x*"], ["y*"]) }
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.len() >= expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?} against {expected:?}"
    );
}

#[test]
fn scores_are_orthonormal_and_correlate_in_pairs() {
    let panel = related(120);
    let fit = plain().run(&panel).unwrap();
    let scores = fit.score(&panel).unwrap();
    let diagonal = Mat::from_fn(3, 3, |i, j| if i == j { fit.correlations[i] } else { 0.0 });
    assert!((scores.left.t_times(&scores.left).scaled(1.0 / 119.0) - Mat::<f64>::identity(3, 3)).norm_max() < 1e-12);
    assert!((scores.left.t_times(&scores.right).scaled(1.0 / 119.0) - diagonal).norm_max() < 1e-12);
    let whitened = from_rows(fit.geometry.whitened_cross_covariance.as_ref().unwrap());
    assert_close(&coint_linalg::Svd::new(whitened.as_ref()).values, &fit.correlations, 1e-12);
}

#[test]
fn a_covariance_matrix_gives_what_its_rows_give() {
    let (panel, cca) =
        (related(80), Cca { given: vec!["y6".into()], right: vec!["y3".into(), "y4".into(), "y5".into()], ..plain() });
    let centred = Mat::from_fn(80, 7, |i, j| panel.column(j)[i] - coint_linalg::mean(panel.column(j)));
    let (rows, matrix) = (
        cca.run(&panel).unwrap(),
        cca.run_covariance(panel.names(), centred.t_times(&centred).scaled(1.0 / 79.0).as_ref(), Some(80)).unwrap(),
    );
    assert_close(&matrix.correlations, &rows.correlations, 1e-10);
    assert_close(
        &[matrix.independence.unwrap().wilks[0].p_value],
        &[rows.independence.unwrap().wilks[0].p_value],
        1e-10,
    );
}

#[test]
fn a_partial_correlation_follows_its_formula() {
    let panel = related(60);
    let correlation = |a: &str, b: &str, given: &[&str]| {
        Cca { given: given.iter().map(|&name| name.into()).collect(), ..Cca::new([a], [b]) }
            .run(&panel)
            .unwrap()
            .correlations[0]
    };
    let (xy, xz, yz) = (correlation("x0", "y3", &[]), correlation("x0", "x1", &[]), correlation("y3", "x1", &[]));
    assert_close(
        &[correlation("x0", "y3", &["x1"])],
        &[(xy - xz * yz) / ((1.0 - xz * xz) * (1.0 - yz * yz)).sqrt()],
        1e-12,
    );
}

#[test]
fn degenerate_blocks_are_solved_and_explained() {
    let says = |fit: &Analysis, words: &str| {
        fit.warnings.iter().any(|warning| warning.code == Code::Degenerate && warning.message.contains(words))
    };
    let dependent = blocks(3, 3, 50, 2, |row, _| row[2] = row[0] - 2.0 * row[1]);
    let (whole, reduced) = (
        plain().run(&dependent).unwrap(),
        Cca { left: vec!["x0".into(), "x1".into()], ..plain() }.run(&dependent).unwrap(),
    );
    assert!(says(&whole, "span only 2") && whole.correlations.len() == 2);
    assert_close(&whole.correlations, &reduced.correlations, 1e-10);
    let crowded = plain().run(&blocks(5, 6, 10, 3, |_, _| {})).unwrap();
    assert!(
        says(&crowded, "forces 2 correlations") && crowded.largest_root.is_none() && crowded.correlations[2] < 0.9999
    );
    assert_close(&crowded.correlations, &[1.0, 1.0], 1e-10);
}

#[test]
fn penalised_methods_reach_their_limits() {
    let panel = related(100);
    let fit = |method, penalty: Option<f64>| {
        Cca { method, penalty: penalty.map(|value| [value; 2]), ..plain() }.run(&panel).unwrap()
    };
    let (classical, pls) = (fit(CcaMethod::Classical, None), fit(CcaMethod::Pls, None));
    assert_close(&fit(CcaMethod::Ridge, Some(0.0)).associations, &classical.correlations, 1e-12);
    assert_close(&fit(CcaMethod::Ridge, Some(1e9)).correlations, &pls.correlations, 1e-7);
    assert_close(&fit(CcaMethod::Sparse, Some(1.0)).covariances, &pls.covariances, 1e-7);
    let linear = Cca { method: CcaMethod::Kernel, kernel: Some(Kernel::Linear), ..plain() };
    assert_close(&linear.run(&panel).unwrap().correlations, &classical.correlations, 1e-9);
    let straight = Cca { method: CcaMethod::Ridge, penalty: Some([1e9; 2]), smooth: true, ..plain() }
        .run(&panel)
        .unwrap()
        .right
        .weights
        .column_vec(0);
    assert!(straight.windows(3).all(|w| (w[0] - 2.0 * w[1] + w[2]).abs() < 1e-6) && dot(&straight, &straight) > 0.01);
}

#[test]
fn cross_validated_sparse_weights_find_the_few_variables_that_matter() {
    let panel = blocks(30, 30, 150, 4, |row, common| [0, 1, 30, 31].iter().for_each(|&j| row[j] += 1.5 * common));
    let fit = plain().method(CcaMethod::Sparse).run(&panel).unwrap();
    let weights = fit.left.weights.column_vec(0);
    assert!(dot(&weights[..2], &weights) > 0.95 && weights.iter().filter(|&&weight| weight == 0.0).count() > 15);
    assert!((0.7..0.9).contains(&fit.regularisation.cross_validated_correlation.unwrap()));
}

#[test]
fn a_polynomial_kernel_is_cca_on_the_monomials() {
    let shifted = blocks(1, 1, 200, 5, |row, _| (row[0], row[1]) = (1e3 + row[0], row[0] * row[0] + row[1]));
    let power = |j: usize, n: i32| {
        (
            format!("{}{n}", ["x", "y"][j]),
            shifted.column(j).iter().map(|v| (v - shifted.column(j)[0]).powi(n)).collect::<Vec<_>>(),
        )
    };
    let monomials = Panel::from_columns([0, 1].into_iter().flat_map(|j| (1..=3).map(move |n| power(j, n)))).unwrap();
    let kernel = Cca { method: CcaMethod::Kernel, degree: Some(3), ..plain() }.run(&shifted).unwrap();
    assert_close(&kernel.correlations, &plain().run(&monomials).unwrap().correlations, 1e-7);
}

#[test]
fn sensitivity_is_the_kernel_correlation_of_each_subset() {
    // The square of the switch x2 is itself, which makes its monomials dependent.
    let panel = blocks(3, 2, 700, 4, |row, _| (row[2], row[3]) = (f64::from(row[2] > 0.0), row[3] + row[0] * row[1]));
    let settings = Sensitivity { inputs: vec!["x*".into()], outputs: vec!["y*".into()], ..Default::default() };
    let subsets = settings.run(&panel).unwrap().subsets;
    assert!(subsets.len() == 7 && subsets[3].inputs == ["x0", "x1"] && subsets[3].association > 0.6);
    for subset in subsets {
        let kernel = Cca { left: subset.inputs, degree: Some(2), ..plain() }.method(CcaMethod::Kernel);
        assert_close(&[subset.association], &kernel.run(&panel).unwrap().associations[..1], 1e-8);
    }
}

#[test]
fn a_gaussian_kernel_sees_a_circle_and_not_noise() {
    let kernel = Cca::new(["x*"], ["y*"]).method(CcaMethod::Kernel);
    let circle = kernel
        .run(&blocks(1, 1, 200, 6, |row, angle| {
            (row[0], row[1]) = ((9.0 * angle).cos() + 0.1 * row[0], (9.0 * angle).sin() + 0.1 * row[1])
        }))
        .unwrap();
    let noise = kernel.run(&blocks(2, 2, 200, 7, |_, _| {})).unwrap();
    assert!(
        circle.largest_root.unwrap().p_value <= 0.005
            && noise.largest_root.unwrap().p_value > 0.05
            && noise.correlations[0] < 0.6
    );
}

#[test]
fn every_test_holds_its_level_with_many_variables() {
    let p_values = |seed: usize| {
        let tests = plain().run(&blocks(15, 25, 70, seed as u64, |_, _| {}))?.independence.unwrap();
        Ok([tests.wilks[0].p_value, tests.pillai.p_value, tests.hotelling_lawley.unwrap().p_value])
    };
    let all = Run::default().map("test", 2000, p_values).unwrap();
    for test in 0..3 {
        assert!((70..135).contains(&all.iter().filter(|p| p[test] <= 0.05).count()), "test {test}");
    }
}

#[test]
fn random_signs_hold_the_level_under_shared_volatility_where_wilks_fails() {
    let p_values = |seed: usize| {
        let fit = Cca::new(["x*"], ["y*"]).run(&blocks(4, 6, 200, seed as u64, |row, shock| {
            row.iter_mut().for_each(|value| *value *= (0.6 * shock).exp())
        }))?;
        Ok([fit.largest_root.unwrap().p_value, fit.independence.unwrap().wilks[0].p_value])
    };
    let all = Run::default().map("test", 400, p_values).unwrap();
    let [signs, wilks] = [0, 1].map(|test| all.iter().filter(|p| p[test] <= 0.05).count());
    assert!((8..=34).contains(&signs) && wilks > 200, "{signs} and {wilks} of 400");
}

#[test]
fn the_signal_formulas_describe_simulated_samples() {
    let measure = |seed: usize| {
        let panel = blocks(40, 100, 600, seed as u64, |row, _| row[40] = 0.7 * row[0] + 0.51f64.sqrt() * row[40]);
        let fit = plain().run(&panel)?;
        let scores = fit.score(&panel)?;
        let angle = |score: &[f64], truth: &[f64]| {
            (dot(score, truth).abs() / (dot(score, score) * dot(truth, truth)).sqrt()).acos().to_degrees()
        };
        Ok([
            fit.correlations[0],
            fit.detection.signals[0].correlation,
            angle(scores.left.col_as_slice(0), panel.column(0)),
            angle(scores.right.col_as_slice(0), panel.column(40)),
        ])
    };
    let (all, expected) =
        (Run::default().map("test", 40, measure).unwrap(), SignalModel::new(40, 100, 599).unwrap().of_truth(0.7));
    let means: Vec<f64> = (0..4).map(|i| all.iter().map(|values| values[i]).sum::<f64>() / 40.0).collect();
    assert_close(&means[..2], &[expected.sample_correlation, 0.7], 0.012);
    assert_close(&means[2..], &[expected.left_angle, expected.right_angle], 1.5);
}

#[test]
fn a_sensitivity_ranking_warns_of_rows_that_depend_on_the_one_before() {
    let runs = related(300);
    let walk = |column: &[f64]| (1..=column.len()).map(|t| column[..t].iter().sum()).collect();
    let walks = Panel::from_columns(runs.names().iter().cloned().zip(runs.columns().map::<Vec<f64>, _>(walk))).unwrap();
    let ranking = Sensitivity { inputs: vec!["x*".into()], outputs: vec!["y3".into()], ..Default::default() };
    let codes = |panel| ranking.run(panel).unwrap().warnings.iter().map(|warning| warning.code).collect::<Vec<_>>();
    assert_eq!((codes(&runs), codes(&walks)), (vec![], vec![Code::SerialDependence]));
}
