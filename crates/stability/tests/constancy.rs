//! The constancy of β and α.

use coint_core::{Code, Error, Inference, Level, Panel, Report};
use coint_linalg::Mat;
use coint_monte_carlo::Run;
use coint_rank::VecmFit;
use coint_stability::{LongRunMatrix, StabilityTest};
use coint_var_model::{Errors, Lags, Simulation, Spec, Trend};

/// Columns of the Danish data, counted from the first after the date.
fn danish(columns: &[usize]) -> Panel {
    let lines = include_str!("../../../data/danish_money.csv").lines().skip(1);
    let column =
        |j: usize| lines.clone().map(|line| line.split(',').nth(j + 1).unwrap().parse().unwrap()).collect::<Vec<f64>>();
    Panel::from_columns(columns.iter().map(|&j| (format!("y{j}"), column(j)))).unwrap()
}

fn quick() -> StabilityTest {
    StabilityTest { draws: Some(19), ..StabilityTest::new() }.rank(1).lags(Lags::Levels(2))
}

fn pair(rows: usize, errors: Errors, seed: u64) -> Panel {
    Simulation { series: 2, rank: 1, rows, adjustment: 0.5, errors, seed, ..Default::default() }.run().unwrap()
}

/// The slope of the relation doubles at `row`.
fn steeper(pair: &Panel, row: usize) -> Panel {
    let (y, x) = (pair.column(0), pair.column(1));
    pair.with_values(vec![(0..y.len()).map(|t| y[t] + f64::from(t >= row) * (x[t] - x[row])).collect(), x.to_vec()])
}

/// NumPy, with a reduced-rank regression and a least-squares fit at each date.
#[test]
fn the_ratios_equal_a_fit_at_each_date() {
    let panel = danish(&[0, 1, 3]);
    let found = StabilityTest { draws: Some(0), ..quick() }.run(&panel).unwrap();
    let is_near = |found: &Mat<f64>, expected: [f64; 3]| (0..3).all(|i| (found[(i, 0)] - expected[i]).abs() < 1e-6);
    let cases = [
        (&found.beta, 25.242983562039008, 25, 633.5933759222162),
        (&found.alpha, 5.977222991458319, 33, 99.36430302829046),
    ];
    for (own, statistic, row, sum) in cases {
        assert!(
            (own.test.statistic - statistic).abs() < 1e-5
                && (own.path.statistics.iter().sum::<f64>() - sum).abs() < 1e-4
        );
        assert_eq!(own.break_date, panel.stamps()[row]);
    }
    assert!(
        is_near(&found.beta.before, [1.0, -1.60624209, 11.19184154])
            && is_near(&found.beta.after, [1.0, -0.03041824, 5.42410491])
    );
    assert!(is_near(&found.alpha.before, [-0.27452154, -0.08132103, 0.00168917]));
    assert!(is_near(&found.alpha.after, [-0.29796405, 0.05871645, -0.0340344]));
    let end = found.recursive.dates.iter().position(|&date| date == panel.stamps()[41]).unwrap();
    assert!((found.recursive.eigenvalues[end][0] - 0.42267108891375493).abs() < 1e-9);
}

#[test]
fn every_kind_of_model_ends_on_its_own_estimates_in_any_unit() {
    let panel = Simulation { series: 4, rank: 2, rows: 700, drift: 0.1, ..Default::default() }.run().unwrap();
    let rescaled = panel.with_values(
        panel.columns().zip([1e6, 1e-3, 1.0, 7.0]).map(|(own, unit)| own.iter().map(|x| x * unit).collect()).collect(),
    );
    for trend in Trend::ALL {
        let breaks = trend.has_restricted_term().then(|| panel.stamps()[300].to_string()).into_iter().collect();
        let spec = Spec { trend, breaks, weakly_exogenous: vec!["y4".into()], seasonal: Some(4), ..Spec::default() };
        let fit = VecmFit { weighted: true, ..VecmFit::new() }.spec(spec).rank(2);
        let model = fit.run(&panel).unwrap();
        let (found, other) = (quick().of(&model).unwrap(), quick().of(&fit.run(&rescaled).unwrap()).unwrap());
        assert!((found.recursive.beta.last().unwrap() - model.beta.subrows(0, 4)).norm_max() < 1e-7, "{trend}");
        assert!((found.recursive.alpha.last().unwrap() - &model.alpha).norm_max() < 1e-7, "{trend}");
        assert!(
            (found.test.statistic - other.test.statistic).abs() < 1e-4 && found.test.p_value == other.test.p_value,
            "{trend}"
        );
        assert!(
            found
                .beta
                .path
                .statistics
                .iter()
                .chain(&found.alpha.path.statistics)
                .all(|ratio| (-1e-4..60.0).contains(ratio))
        );
        assert_eq!(found.document().tables().count(), 4);
    }
}

#[test]
fn a_change_is_named_and_dated_between_the_points_of_the_grid() {
    let constant = pair(6000, Errors::Gaussian, 1);
    let (y, x) = (constant.column(0), constant.column(1));
    let shifted =
        constant.with_values(vec![(0..6000).map(|t| y[t] + 8.0 * f64::from(t >= 3333)).collect(), x.to_vec()]);
    let found = quick().run(&shifted).unwrap();
    assert!(found.beta.path.dates.len() <= 1000 && found.decided_by == LongRunMatrix::Beta);
    // The relation enters with a lag, so that its first new value is in the next row's equation.
    assert!(shifted.stamps()[3333..=3334].contains(&found.break_date));

    let mut gap = 0.0;
    let fading = (0..6000).map(|t| {
        gap = if t < 2000 { 0.0 } else { 0.8 } * gap + (y[t] - x[t])
            - if t > 0 { 0.5 * (y[t - 1] - x[t - 1]) } else { 0.0 };
        x[t] + gap
    });
    let found = quick().run(&constant.with_values(vec![fading.collect(), x.to_vec()])).unwrap();
    assert_eq!(found.decided_by, LongRunMatrix::Alpha);
    assert!((constant.stamps()[1950]..constant.stamps()[2050]).contains(&found.break_date));
    assert!(found.alpha.before[(0, 0)] < found.alpha.after[(0, 0)] - 0.5);
}

/// Out of 150 samples, a test of level 5% rejects more than 16 once in a thousand times.
#[test]
fn the_bootstrap_holds_its_level_and_has_power() {
    let count = |panel: &dyn Fn(u64) -> Panel| {
        (0..150).filter(|&seed| quick().seed(seed).run(&panel(seed)).unwrap().test.rejects(Level::default())).count()
    };
    assert!(count(&|seed| pair(120, Errors::Break, seed)) <= 16);
    assert!(count(&|seed| steeper(&pair(200, Errors::Gaussian, seed), 100)) >= 100);
}

/// Where its assumptions hold, a limit law and the bootstrap are two routes to one p-value.
#[test]
fn the_limit_laws_agree_with_the_bootstrap() {
    let panel = Simulation { rank: 1, rows: 1400, adjustment: 0.5, drift: 0.5, ..Default::default() }.run().unwrap();
    let textbook =
        StabilityTest { inference: Inference::Asymptotic, draws: None, weighted: true, ..quick() }.run(&panel).unwrap();
    let drawn = StabilityTest { draws: Some(399), run: Run::seeded(2), ..quick() }.run(&panel).unwrap();
    for (a, b) in [(textbook.beta.test, drawn.beta.test), (textbook.alpha.test, drawn.alpha.test)] {
        assert!((a.p_value - b.p_value).abs() < 0.1, "{a:?} {b:?}");
    }
}

#[test]
fn models_without_a_relation_or_beyond_the_limits() {
    let walks = Simulation::default().run().unwrap();
    assert!(quick().rank(0).run(&walks).unwrap_err().to_string().contains("rank 0"));
    assert!(!StabilityTest::suits(&VecmFit::new().rank(0).run(&walks).unwrap()));
    let found = StabilityTest { rank: None, ..quick() }.run(&walks).unwrap();
    assert!(found.rank == 1 && found.warnings.iter().any(|warning| warning.code == Code::NotIdentified));
    let wide = Simulation { series: 300, rows: 1000, ..Default::default() }.run().unwrap();
    assert!(quick().run(&wide).unwrap_err().to_string().contains("the limit is"));
    for rows in 1..26 {
        match quick().run(&walks.slice(0..rows)) {
            Err(Error::TooFewRows { needed, .. }) => assert!(needed > rows && rows < 20),
            outcome => assert!(outcome.unwrap().figures().len() == 2),
        }
    }
}
