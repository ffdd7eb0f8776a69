//! Hansen and Seo's test against NumPy, its definition, bad input and simulated truths.

use coint_core::{Code, Panel, Report};
use coint_linalg::{Factor, Mat, Matrix, concat};
use coint_monte_carlo::Run;
use coint_stability::{Threshold, ThresholdTest};
use coint_var_model::{Errors, Lags, Simulation, Spec, Trend};

fn treasury() -> Panel {
    let lines = include_str!("../../../data/us_treasury_monthly.csv").lines().skip(1);
    let column =
        |j: usize| lines.clone().map(|line| line.split(',').nth(j).unwrap().parse().unwrap()).collect::<Vec<f64>>();
    Panel::from_columns([("10Y", column(5)), ("1Y", column(2))]).unwrap()
}

fn test() -> ThresholdTest {
    ThresholdTest { rank: Some(1), draws: Some(39), ..Default::default() }.lags(Lags::Levels(2))
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * (1.0 + b.abs())),
        "{found:?} is not {expected:?}"
    );
}

/// NumPy fitted both regimes afresh at each threshold, and took (d₁ − d₂)'(V₁ + V₂)⁻¹(d₁ − d₂).
#[test]
fn the_statistic_and_the_regimes_are_numpys() {
    let found = test().run(&treasury()).unwrap();
    assert_close(&[found.test.statistic, found.threshold], &[28.950574273645675, -0.2952536126202201], 1e-8);
    assert_eq!(found.regimes[0].observations, 46);
    let expected = [
        [0.4650657898951108, 1.2981834518169302, 0.21184392362665208, 0.3490382540325276],
        [-0.010037989632853146, 0.007732223956225619, 0.009429439014421894, 0.01163860749691912],
    ];
    for (own, expected) in found.regimes.iter().zip(expected) {
        assert_close(&[own.alpha.column_vec(0), own.standard_errors.column_vec(0)].concat(), &expected, 1e-8);
    }
    assert_close(&(&found.fitted + &found.residuals).column_vec(1), &treasury().column(1)[2..], 1e-12);
    assert!(found.gap.iter().zip(&found.regime).all(|(&gap, &regime)| (gap > found.threshold) == (regime == 1)));
    assert_eq!(found.document().table_names().join(" "), ThresholdTest::TABLES);
    assert_eq!(
        found.figures().iter().map(|own| own.name.clone()).collect::<Vec<_>>().join(" "),
        ThresholdTest::FIGURES
    );
}

#[test]
fn with_a_common_regressor_it_is_the_robust_score_test() {
    let panel = Simulation { series: 4, rows: 150, rank: 1, errors: Errors::T, ..Default::default() }
        .run()
        .unwrap()
        .take(&[0, 3, 1, 2]);
    let spec = Spec { exog: vec!["y3".into()], lags: Lags::Levels(2), ..Default::default() };
    let found = test().spec(spec).run(&panel).unwrap();
    let changes = |lag: usize| Mat::from_fn(148, 3, |t, j| panel.column(j)[t + 2 - lag] - panel.column(j)[t + 1 - lag]);
    let switching = concat![[Mat::from_fn(148, 2, |t, j| [found.gap[t], 1.0][j]), changes(1)]];
    let all = concat![[switching, Mat::from_fn(148, 1, |t, _| panel.column(3)[t + 2])]];
    let residuals = |targets: Mat<f64>| {
        &targets - all.times(Factor::of(concat![[all, targets]].as_ref()).unwrap().regress(6, 6..6 + targets.ncols()))
    };
    for (&threshold, &statistic) in found.candidates.iter().zip(&found.statistics).step_by(11) {
        let sides: Vec<f64> = found.gap.iter().map(|&gap| f64::from(gap <= threshold)).collect();
        let (errors, added) = (residuals(changes(0)), residuals(switching.rows_scaled(&sides)));
        let scores = Mat::from_fn(148, 15, |t, i| errors[(t, i / 5)] * added[(t, i % 5)]);
        let sum = scores.t_times(Mat::full(148, 1, 1.0));
        assert_close(&[statistic], &[scores.gram().cholesky().unwrap().solve_lower(sum).squared_norm_l2()], 1e-7);
    }
}

#[test]
fn nothing_depends_on_units_or_origin() {
    let panel = treasury();
    let moved = panel.columns().zip([1e4, -1e-3]).map(|(x, unit)| x.iter().map(|x| unit * (x + 1e4)).collect());
    let moved = panel.with_values(moved.collect());
    let figures = |own: Threshold| {
        [own.test.statistic, own.test.p_value, own.regimes[0].observations as f64, own.regimes[0].alpha[(0, 0)]]
    };
    for test in [test(), test().trend(Trend::RestrictedConstant), ThresholdTest { weighted: true, ..test() }] {
        assert_close(&figures(test.run(&moved).unwrap()), &figures(test.run(&panel).unwrap()), 1e-6);
    }
}

#[test]
fn a_threshold_never_parts_equal_spreads() {
    let found =
        ThresholdTest { restrict: vec!["beta[1,10Y] + beta[1,1Y] = 0".into()], ..test() }.run(&treasury()).unwrap();
    assert!(found.candidates.windows(2).all(|pair| pair[1] - pair[0] > 0.009));
    assert!(
        found.gap.iter().zip(&found.regime).all(|(&gap, &regime)| (gap > found.threshold + 0.005) == (regime == 1))
    );
}

#[test]
fn bad_input_is_refused_and_a_missing_relation_noted() {
    let refuses = |test: ThresholdTest, panel: Panel, words: &str| {
        let error = test.run(&panel).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    };
    refuses(test(), treasury().take(&[0]), "two series or more");
    refuses(test(), treasury().slice(0..15), "needs at least 21 rows");
    refuses(test(), treasury().with_values(vec![treasury().column(0).to_vec(); 2]), "repeats");
    refuses(test().lags(Lags::Levels(60)), treasury(), "the limit is 200");
    refuses(ThresholdTest { rank: Some(0), ..test() }, treasury(), "`rank` cannot be 0");
    refuses(ThresholdTest { trim: f64::NAN, ..test() }, treasury(), "`trim` cannot be NaN");
    let walks = Simulation { series: 2, ..Default::default() }.run().unwrap();
    assert_eq!(ThresholdTest::default().run(&walks).unwrap().warnings[0].code, Code::Approximate);
}

/// The share of pairs in which the test rejects. Their gap has the root `below` under 0, and `above` over it.
fn rate(rows: usize, errors: Errors, [below, above]: [f64; 2], weighted: bool, samples: usize) -> f64 {
    let rejects = |seed: usize| {
        let walks =
            Simulation { series: 2, rows, correlation: 1.0 / 3.0, errors, seed: seed as u64, ..Default::default() }
                .run()?;
        let (mut gap, mut first) = (0.0, vec![walks.column(1)[0]]);
        for (pair, level) in walks.column(0).windows(2).zip(&walks.column(1)[1..]) {
            gap = gap * if gap < 0.0 { below } else { above } + pair[1] - pair[0];
            first.push(level + gap);
        }
        let test = ThresholdTest { draws: Some(99), weighted, ..test() }.seed(seed as u64);
        Ok(test.run(&walks.with_values(vec![first, walks.column(1).to_vec()]))?.test.rejects(test.level))
    };
    Run::default().map("samples", samples, rejects).unwrap().into_iter().filter(|&own| own).count() as f64
        / samples as f64
}

#[test]
fn the_test_holds_its_level_and_finds_a_threshold() {
    let [wrong, found] = [[0.5, 0.5], [0.9, -0.2]].map(|roots| rate(250, Errors::Garch, roots, false, 150));
    assert!((0.01..0.1).contains(&wrong) && found > 0.3, "{wrong} {found}");
}

#[test]
#[ignore = "prints the table of docs/threshold.md"]
fn table() {
    let designs =
        [(60, Errors::Gaussian), (250, Errors::Gaussian), (250, Errors::Break), (250, Errors::Garch), (800, Errors::T)];
    println!("{designs:?}");
    for (roots, weighted) in [[0.5, 0.5], [0.9, -0.2]].into_iter().flat_map(|roots| [(roots, false), (roots, true)]) {
        let cells = designs.map(|(rows, errors)| format!("{:.0}%", 100.0 * rate(rows, errors, roots, weighted, 1000)));
        println!("| {roots:?}, weighted {weighted} | {} |", cells.join(" | "));
    }
}
