//! The walk forward: it sees no later data, and tells a real relation from chance.

mod markets;

use coint_core::{Missing, Panel, Ragged, Report};
use coint_screen::{Scan, Walk};
use markets::{edited, market, tie};

/// Prices near 1,000, of which the last follows the first.
fn prices(rows: usize) -> Panel {
    let tied = tie(&market(10, rows, 1), &[(0, 1.0)], 0.6, 1.0, 1).complete(Missing::Drop).unwrap();
    tied.with_values(tied.columns().map(|column| column.iter().map(|value| value + 1000.0).collect()).collect())
}

fn settings() -> Scan {
    Scan { walk_forward: true, window: Some(160), top: 2, draws: Some(19), ..Scan::default() }
}

fn walk(scan: &Scan, data: &Ragged) -> Walk {
    scan.run(data).unwrap().walk.unwrap()
}

#[test]
fn changing_the_future_changes_nothing_earlier() {
    let (panel, scan) = (prices(560), Scan { max_size: Some(3), ..settings() });
    let whole = walk(&scan, &(&panel).into());
    // From row 400 on, where the fourth step starts: a delisting, a crash, blanks and a frozen price.
    let changed = edited(&panel, |j, column| {
        let later = column.iter_mut().enumerate().skip(400);
        later.for_each(|(t, value)| {
            *value = [f64::NAN, *value * 0.1, if t % 3 == 0 { f64::NAN } else { *value }, 7.0, -*value][j % 5]
        });
    });
    let changed = walk(&scan, &changed);
    assert_eq!((whole.steps.len(), &whole.steps[..3]), (5, &changed.steps[..3]));
    assert_eq!(whole.steps[..3], walk(&scan, &(&panel.slice(0..400)).into()).steps);
    // That step picks as before, and fares otherwise.
    let picks = |walk: &Walk| {
        let all = walk.steps[3].picked.iter().chain(&walk.steps[3].random);
        all.map(|own| (own.columns.clone(), own.weights.clone(), own.is_discovery)).collect::<Vec<_>>()
    };
    assert!(picks(&whole) == picks(&changed) && whole.steps[3] != changed.steps[3]);
}

#[test]
fn a_real_relation_lasts_and_pays_until_costs_eat_it() {
    let (data, scan) = (Ragged::from(&prices(1200)), Scan { top: 1, cost: Some(0.0), ..settings() });
    let free = walk(&scan, &data);
    assert!(free.discoveries.stationary >= 11 && free.random.stationary <= 3, "{:?}", free.discoveries);
    assert!(free.picked.mean_return.unwrap() > 3.0 * free.picked.standard_error.unwrap());
    // Each trade turns over about twice the value of its legs.
    let dear = walk(&Scan { cost: Some(0.01), ..scan }, &data).picked;
    let paid = 13.0 * (free.picked.mean_return.unwrap() - dear.mean_return.unwrap());
    assert!(dear.trades == free.picked.trades && (paid / (0.02 * dear.trades as f64) - 1.0).abs() < 0.01);
}

#[test]
fn a_delisted_basket_is_closed_in_its_step_and_not_picked_again() {
    let panel = prices(480);
    let data = edited(&panel, |j, column| column[if j == 0 { 290 } else { 480 }..].fill(f64::NAN));
    let found = settings().run(&data).unwrap();
    let steps = &found.walk.as_ref().unwrap().steps;
    let closed = steps[1].picked[0].delisted.as_ref().unwrap();
    assert!(closed.columns == ["y1"] && closed.date == panel.stamps()[289] && steps[1].picked[0].p_value.is_some());
    assert!(
        steps[2..].iter().flat_map(|step| step.picked.iter().chain(&step.random)).all(|own| own.columns[0] != "y1")
    );
    let document = found.document();
    assert!(document.tables().all(|table| table.rows.iter().all(|row| row.len() == table.header.len())));
}

#[test]
fn windows_before_the_listings_are_left_out_with_a_warning() {
    let data = edited(&prices(480), |j, column| column[..if j == 1 { 0 } else { 150 }].fill(f64::NAN));
    let found = settings().run(&data).unwrap();
    assert!(found.walk.unwrap().steps.len() == 3 && found.warnings[0].message.contains("left out 1 window"));
}
