//! Invariances, refusals, and the level and power of the tests.

mod designs;

use coint_core::{Code, Panel, Report, Result, Stamp};
use coint_monte_carlo::Run;
use coint_panel::{LongPanel, PanelFindings, PanelTest};
use coint_single_equation::Deterministic;
use coint_var_model::Lags;
use designs::{Design, SLOPE, USUAL};

fn quick() -> PanelTest {
    PanelTest { draws: Some(39), ..Default::default() }
}

fn edited(panel: &LongPanel, edit: impl Fn(usize, &Panel) -> Panel) -> LongPanel {
    LongPanel::new(panel.units().iter().enumerate().map(|(unit, (name, own))| (name, edit(unit, own)))).unwrap()
}

/// Each value as a function of its unit, variable, row and old value.
fn mapped(panel: &LongPanel, value: impl Fn(usize, usize, usize, f64) -> f64) -> LongPanel {
    edited(panel, |unit, own| {
        let column = |j: usize| own.column(j).iter().enumerate().map(|(t, &old)| value(unit, j, t, old)).collect();
        own.with_values((0..own.series()).map(column).collect())
    })
}

fn numbers(found: &PanelFindings) -> Vec<f64> {
    let (tests, root) = (found.cointegration.as_ref().unwrap(), &found.unit_roots[0]);
    let all = [
        found.dependence,
        root.mean_adf,
        root.cips.unwrap(),
        tests.test,
        tests.pedroni.group_adf,
        tests.westerlund.pa,
        tests.pedroni.panel_v,
        tests.mean_trace[0],
    ];
    let slopes = [&found.pmg, &found.mean_group, &found.cce].map(|own| own.as_ref().unwrap().slopes_interval.upper[0]);
    all.iter().flat_map(|test| [test.statistic, test.p_value]).chain(slopes).collect()
}

#[track_caller]
fn assert_same(a: &[f64], b: &[f64]) {
    assert!(a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-4), "{a:?} is not {b:?}");
}

fn refusal<T>(result: Result<T>) -> String {
    result.err().expect("a refusal").to_string()
}

#[test]
fn a_units_own_level_and_trend_change_nothing_even_when_it_enters_late() -> Result<()> {
    let panel = Design { is_uneven: true, ..USUAL }.panel(12, 1);
    for (trend, tilt) in [(Deterministic::Constant, 0.0), (Deterministic::Trend, 3.0)] {
        let test = PanelTest { trend, ..quick() };
        let moved = mapped(&panel, |unit, j, t, old| old + (unit + j) as f64 * (1e5 + tilt * t as f64));
        assert_same(&numbers(&test.run(&panel)?), &numbers(&test.run(&moved)?));
    }
    Ok(())
}

#[test]
fn neither_the_scale_nor_the_order_of_the_units_matters() -> Result<()> {
    let panel = USUAL.panel(6, 2);
    let expected = numbers(&quick().run(&panel)?);
    for scale in [1e-30, 1e30] {
        assert_same(&numbers(&quick().run(&mapped(&panel, |_, _, _, old| old * scale))?), &expected);
    }
    assert_eq!(numbers(&quick().run(&LongPanel::new(panel.units().iter().rev().cloned())?)?), expected);
    Ok(())
}

#[test]
fn copies_of_one_unit_are_no_more_evidence_than_it_is() -> Result<()> {
    let one = USUAL.panel(0, 3).units()[0].1.clone();
    let copies = |count: usize| {
        let panel = LongPanel::new((0..count).map(|unit| (unit.to_string(), one.clone())))?;
        PanelTest { lags: Lags::Levels(2), ..quick() }.run(&panel)
    };
    let (few, many) = (copies(2)?, copies(20)?);
    assert_eq!(few.cointegration.unwrap().test.p_value, many.cointegration.unwrap().test.p_value);
    assert_eq!(few.unit_roots[0].test.p_value, many.unit_roots[0].test.p_value);
    assert_same(&few.pmg.unwrap().standard_errors, &many.pmg.unwrap().standard_errors);
    assert!((many.mean_correlation - 1.0).abs() < 1e-12 && many.cce.is_none());
    Ok(())
}

#[test]
fn a_gap_of_a_hundred_millionth_keeps_its_slope() -> Result<()> {
    let tight = edited(&USUAL.panel(12, 4), |_, own| {
        let y = own.column(0).iter().zip(own.column(1)).map(|(y, x)| SLOPE * x + 1e-8 * (y - SLOPE * x));
        own.with_values(vec![y.collect(), own.column(1).to_vec()])
    });
    let found = quick().run(&tight)?;
    assert!(found.cointegration.unwrap().test.p_value < 0.05 && (found.pmg.unwrap().slopes[0] - SLOPE).abs() < 1e-8);
    Ok(())
}

#[test]
fn the_related_units_are_the_ones_found() -> Result<()> {
    let found = PanelTest::default().run(&Design { rows: 150, pull: 100.0, ..USUAL }.panel(4, 5))?;
    let related = found.units.iter().filter(|unit| unit.cointegrated == Some(true));
    assert_eq!(related.map(|unit| unit.name.as_str()).collect::<Vec<_>>(), ["0", "1", "2", "3"]);
    assert!(found.units[..4].iter().all(|unit| (unit.slopes[0] - SLOPE).abs() < 0.1 && unit.adjustment < Some(-0.4)));
    assert!(found.to_string().contains("4 of 12 units show a relation"));
    assert_eq!(found.document().table_names().join(" "), PanelTest::TABLES);
    assert_eq!(
        found.figures().iter().map(|figure| figure.name.as_str()).collect::<Vec<_>>().join(" "),
        PanelTest::FIGURES
    );
    Ok(())
}

#[test]
fn short_and_constant_units_are_left_out_by_name() -> Result<()> {
    let panel = USUAL.panel(12, 6);
    let spoilt = edited(&panel, |unit, own| match unit {
        10 => own.slice(0..7),
        11 => own.with_values(vec![vec![0.1; 60], own.column(1).to_vec()]),
        _ => own.clone(),
    });
    let found = quick().run(&spoilt)?;
    assert_eq!(found.skipped, ["10", "11"]);
    assert!(found.warnings.iter().all(|warning| warning.code == Code::SkippedUnit));
    assert!(found.warnings[1].message.starts_with("left out `11`, where `y` is constant"));
    assert_eq!(numbers(&found), numbers(&quick().run(&LongPanel::new(panel.units()[..10].to_vec())?)?));
    Ok(())
}

#[test]
fn a_variable_that_all_units_share_has_no_cips_and_keeps_its_slope() -> Result<()> {
    let panel = Design { regressors: 2, is_uneven: true, ..USUAL }.panel(12, 7);
    let oil = panel.units()[0].1.column(2).to_vec();
    let shared = edited(&panel, |_, own| {
        let oil: Vec<f64> = own.stamps().iter().map(|stamp| oil[stamp.position() as usize - 1]).collect();
        let y = (0..own.rows()).map(|t| own.column(0)[t] + SLOPE * (oil[t] - own.column(2)[t]));
        own.with_values(vec![y.collect(), own.column(1).to_vec(), oil])
    });
    let found = quick().run(&shared)?;
    assert_eq!(found.unit_roots.iter().map(|root| root.cips.is_some()).collect::<Vec<_>>(), [true, true, false]);
    assert!(found.cce.is_some() && (found.pmg.unwrap().slopes[1] - SLOPE).abs() < 0.3);
    Ok(())
}

#[test]
fn one_variable_and_more_units_than_rows_are_enough() -> Result<()> {
    let alone = quick().run(&USUAL.stationary(8))?;
    assert!(
        alone.cointegration.is_none() && alone.unit_roots[0].test.p_value < 0.05 && !alone.to_string().contains("3. ")
    );
    let wide = quick().run(&Design { units: 80, rows: 9, pull: 9.0, ..USUAL }.panel(80, 9))?;
    assert!(numbers(&wide).iter().all(|number| number.is_finite()) && wide.units.len() == 80);
    Ok(())
}

#[test]
fn what_is_no_panel_is_refused() -> Result<()> {
    let panel = USUAL.panel(0, 10);
    assert!(refusal(quick().run(&LongPanel::new(panel.units()[..1].to_vec())?)).contains("only `0`"));
    assert!(
        refusal(PanelTest { lags: Lags::Levels(25), ..quick() }.run(&panel))
            .starts_with("in every unit, there are fewer")
    );
    assert!(refusal(PanelTest { draws: Some(5), ..quick() }.run(&panel)).contains("can never reject"));
    assert!(refusal(PanelTest { bandwidth: Some(usize::MAX), ..quick() }.run(&panel)).contains("bandwidth"));
    let twins = edited(&panel, |_, own| own.with_values(vec![own.column(1).to_vec(); 2]));
    assert!(refusal(quick().run(&twins)).contains("repeats"));
    let apart = edited(&panel, |unit, own| {
        let stamps = (0..60).map(|t| Stamp::Row(t + 60 * unit as i64)).collect();
        Panel::new(own.names().to_vec(), stamps, own.columns().map(<[f64]>::to_vec).collect()).unwrap()
    });
    assert_eq!(refusal(quick().run(&apart)), "no two units have a date in common");
    let (name, first) = panel.units()[0].clone();
    assert!(refusal(LongPanel::new([(&name, first.clone()), (&name, first.clone())])).contains("two units are called"));
    assert!(refusal(LongPanel::new([("a", first.clone()), ("b", first.take(&[0]))])).contains("`b` has `y`"));
    Ok(())
}

#[test]
fn the_default_lags_follow_an_autocorrelation_that_a_criterion_misses() -> Result<()> {
    let walks = Design { units: 60, rows: 120, factor: 0.0, momentum: 0.0, ..USUAL }.panel(0, 11);
    let echoing = edited(&walks, |_, own| {
        let echoed = |x: &[f64]| (0..x.len()).map(|t| x[t] - 0.1 * x[t.saturating_sub(2)]).collect();
        own.with_values(own.columns().map(echoed).collect())
    });
    let lags =
        |panel, lags| PanelTest { lags, draws: Some(19), ..quick() }.run(panel).map(|found| found.lag_choice.lags);
    assert_eq!([lags(&walks, Lags::Auto)?, lags(&echoing, Lags::Aic)?, lags(&echoing, Lags::Auto)?], [2, 1, 3]);
    Ok(())
}

/// How many of 100 samples show each event.
fn counts<const N: usize>(
    panel: impl Fn(u64) -> LongPanel + Sync,
    events: fn(PanelFindings) -> [bool; N],
) -> [usize; N] {
    let sample =
        |seed: usize| PanelTest { draws: Some(19), run: Run::seeded(seed as u64), ..quick() }.run(&panel(seed as u64));
    let found = Run::default().map("samples", 100, |seed| sample(seed).map(events)).unwrap();
    std::array::from_fn(|i| found.iter().filter(|events| events[i]).count())
}

#[test]
fn the_level_holds_under_a_strong_factor_drift_and_a_fall_in_volatility() {
    let design = Design { factor: 1.5, drift: 0.5, early_volatility: 2.0, ..USUAL };
    let rejections = counts(
        |seed| design.panel(0, seed),
        |found| {
            let root = &found.unit_roots[0];
            [root.test, root.cips.unwrap(), found.cointegration.unwrap().test].map(|test| test.p_value <= 0.05)
        },
    );
    assert!(rejections.iter().all(|&count| count <= 12), "{rejections:?}");
}

#[test]
fn relations_are_found_and_intervals_cover_their_slope() {
    let misses = counts(
        |seed| USUAL.panel(12, seed),
        |found| {
            let [pmg, mean_group, cce] = [found.pmg, found.mean_group, found.cce].map(|own| {
                let interval = own.unwrap().slopes_interval;
                !(interval.lower[0]..interval.upper[0]).contains(&SLOPE) || interval.upper[0] - interval.lower[0] > 1.0
            });
            let wrong = [found.cointegration.unwrap().test.p_value > 0.05, found.dependence.p_value > 0.05];
            [pmg, mean_group, cce, wrong[0], wrong[1], found.shared_slopes.unwrap().p_value <= 0.05]
        },
    );
    assert!(misses.iter().all(|&count| count <= 12), "{misses:?}");
}

#[test]
fn slopes_that_differ_are_seen_and_their_mean_is_covered() {
    let [shared, missed, dependent] = counts(
        |seed| Design { spread: 0.7, factor: 0.0, ..USUAL }.panel(12, seed),
        |found| {
            let interval = found.mean_group.unwrap().slopes_interval;
            let is_covered = (interval.lower[0]..interval.upper[0]).contains(&SLOPE);
            [found.shared_slopes.unwrap().p_value > 0.05, !is_covered, found.dependence.p_value <= 0.05]
        },
    );
    assert!(shared <= 25 && missed <= 12 && dependent <= 12, "{shared} {missed} {dependent}");
}
