use crate::{fit, spec};
use coint_core::Panel;
use coint_monte_carlo::{Run, normal};
use coint_var_model::{Simulation, Trend};

/// A walk, and the same walk plus a gap that keeps the share `persistence(t)` of itself, with shocks of `size(t)`.
fn pair(seed: usize, rows: usize, persistence: impl Fn(usize) -> f64, size: impl Fn(usize) -> f64) -> Panel {
    let (mut rng, mut walk, mut gap) = (Run::seeded(seed as u64).rng("pair", 0), 0.0, 0.0);
    let step = |t: usize| {
        (walk, gap) = (walk + size(t) * normal(&mut rng), persistence(t) * gap + size(t) * normal(&mut rng));
        (walk + gap, walk)
    };
    let (first, second): (Vec<f64>, Vec<f64>) = (0..rows).map(step).unzip();
    Panel::from_columns([("y1", first), ("y2", second)]).unwrap()
}

/// The alarms among 200 pairs that are fitted on 200 rows.
fn alarms(rows: usize, persistence: impl Fn(usize) -> f64 + Sync, size: impl Fn(usize) -> f64 + Sync) -> usize {
    let rings = |seed: usize| {
        let data = pair(seed, rows, &persistence, &size);
        Ok(fit(&data.slice(0..200), &spec(Trend::RestrictedConstant), 1, "").apply(&data)?.alarm.is_some())
    };
    Run::default().map("test", 200, rings).unwrap().into_iter().filter(|&rings| rings).count()
}

#[test]
fn false_alarms_stay_at_the_level_over_a_long_watch_and_when_volatility_rises() {
    let rises = |t: usize| if t < 230 { 1.0 } else { 5.0 };
    let found = [
        alarms(4000, |_| 0.5, |_| 1.0),
        alarms(4000, |_| 0.9, |_| 1.0),
        alarms(800, |_| 0.5, rises),
        alarms(800, |_| 0.9, rises),
    ];
    assert!(found.iter().all(|&count| count <= 14), "{found:?} of 200");
}

#[test]
fn a_break_is_found_and_a_slow_spread_takes_longer() {
    let breaks = |before: f64| move |t: usize| if t < 250 { before } else { 1.0 };
    let found =
        [alarms(350, breaks(0.5), |_| 1.0), alarms(350, breaks(0.9), |_| 1.0), alarms(800, breaks(0.9), |_| 1.0)];
    assert!(found[0] >= 170 && found[1] < found[2] && found[2] >= 120, "{found:?} of 200");
}

#[test]
fn the_date_of_an_alarm_does_not_move_as_rows_arrive() {
    let data = pair(1, 400, |t| if t < 250 { 0.5 } else { 1.0 }, |_| 1.0);
    let saved = fit(&data.slice(0..200), &spec(Trend::RestrictedConstant), 1, "").saved();
    let alarm = saved.apply(&data).unwrap().alarm.unwrap();
    let row = data.stamps().binary_search(&alarm).unwrap();
    assert!(row >= 250 && saved.apply(&data.slice(0..row)).unwrap().alarm.is_none());
    assert_eq!(saved.apply(&data.slice(0..row + 1)).unwrap().alarm, Some(alarm));
}

#[test]
fn a_holdout_tells_a_real_relation_from_one_that_chance_made() {
    let checked = |series: usize, rank: usize| {
        let data = Simulation { series, rank, rows: 900, ..Default::default() }.run().unwrap();
        fit(&data.slice(0..400), &spec(Trend::Constant), 1, "").out_of_sample(&data).unwrap()
    };
    let (real, chance) = (checked(2, 1), checked(40, 0));
    assert!(real.relations[0].unit_root.unwrap().p_value < 0.01 && real.relations[0].alarm.is_none());
    let tests = [real.accuracy[0].against_walk.unwrap(), real.accuracy[0].against_differences.unwrap()];
    assert!(tests.iter().all(|test| test.statistic < 0.0 && test.p_value < 0.05), "{tests:?}");
    let spurious = &chance.relations[0];
    assert!(
        spurious.half_life_after > spurious.half_life_before.map(|own| 4.0 * own) && spurious.spread_ratio > 3.0,
        "{spurious:?}"
    );
    assert!(spurious.unit_root.unwrap().p_value > 0.05 && chance.accuracy[0].error > chance.accuracy[0].walk_error);
}
