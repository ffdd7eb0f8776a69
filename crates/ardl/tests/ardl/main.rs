//! The ARDL model against other programs, its definitions, bad input and simulated truths.

mod definitions;
mod laws;
mod rates;
mod references;
mod refusals;

use coint_ardl::ArdlFit;
use coint_core::{Inference, Panel};
use coint_var_model::{Errors, Simulation};

/// Real money, real income, the bond rate and the deposit rate.
fn danish() -> Panel {
    let lines = include_str!("../../../../data/danish_money.csv").lines().skip(1);
    let column =
        |j: usize| lines.clone().map(|line| line.split(',').nth(j).unwrap().parse().unwrap()).collect::<Vec<f64>>();
    Panel::from_columns([("lrm", column(1)), ("lry", column(2)), ("ibo", column(4)), ("ide", column(5))]).unwrap()
}

fn textbook(orders: &str) -> ArdlFit {
    ArdlFit { orders: orders.parse().unwrap(), inference: Inference::Asymptotic, ..Default::default() }
}

fn panel_of(columns: impl IntoIterator<Item = Vec<f64>>) -> Panel {
    Panel::from_columns(columns.into_iter().enumerate().map(|(j, values)| (format!("y{}", j + 1), values))).unwrap()
}

fn with_column(panel: &Panel, name: &str, value: impl Fn(usize) -> f64) -> Panel {
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns.push((0..panel.rows()).map(value).collect());
    Panel::new([panel.names(), &[name.into()]].concat(), panel.stamps().to_vec(), columns).unwrap()
}

/// Errors with a correlation of ⅓.
fn shocks(series: usize, rows: usize, errors: Errors, seed: u64) -> Vec<Vec<f64>> {
    let walks = Simulation { series, rows: rows + 1, correlation: 1.0 / 3.0, errors, seed, ..Default::default() };
    walks.run().unwrap().changes().unwrap().columns().map(<[f64]>::to_vec).collect()
}

fn ar(shocks: &[f64], root: f64) -> Vec<f64> {
    shocks.iter().scan(0.0, |last, shock| Some(root * *last + shock).inspect(|next| *last = *next)).collect()
}

/// a + factor·b.
fn plus(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * (1.0 + b.abs());
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_close), "{found:?} is not {expected:?}");
}
