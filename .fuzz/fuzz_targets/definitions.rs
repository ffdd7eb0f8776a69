//! Any definitions give a finite panel or an error, and any paths a forecast or an error.
//! Each line is a definition, or a path if it starts with `path `.
#![no_main]

use coint_core::{Preparation, Ragged, Stamp};
use coint_fuzz::{PANEL, show, vecm};
use coint_vecm::{Apply, SavedModel};
use std::sync::LazyLock;

static MODEL: LazyLock<SavedModel> = LazyLock::new(|| vecm(1, &[]).unwrap().saved());

/// Days, times of day and row numbers, each with a blank, a zero and a name that needs quotes.
static SOURCES: LazyLock<[Ragged; 3]> = LazyLock::new(|| {
    let days = PANEL.stamps()[..12].to_vec();
    let hours = (0..12).map(|row| Stamp::Instant(days[row / 4].micros() + (row as i64 % 4 + 9) * 3_600_000_000));
    [days.clone(), hours.collect(), (1..=12).map(Stamp::Row).collect()].map(|stamps| {
        let mut columns: Vec<Vec<f64>> = PANEL.columns().map(|column| column[..12].to_vec()).collect();
        (columns[0], columns[1][5], columns[2][3]) = ((1..=12).map(f64::from).collect(), f64::NAN, 0.0);
        Ragged::new(["y1", "y2", "3M", "S&P 500"].map(String::from).into(), stamps, columns).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let define: Vec<String> = text.lines().filter(|line| !line.starts_with("path ")).map(String::from).collect();
    let preparation = Preparation { define, ..Preparation::default() };
    for panel in SOURCES.iter().filter_map(|source| preparation.panel_and_scenario(source).ok()) {
        assert!(panel.columns().flatten().all(|value| value.is_finite()));
    }
    let path: Vec<String> = text.lines().filter_map(|line| line.strip_prefix("path ")).map(String::from).collect();
    if !path.is_empty() && PANEL.with_paths(&path, &[]).is_ok() {
        show(Apply { path, horizon: 4, ..Apply::default() }.of(&MODEL, &Preparation::default(), &PANEL.slice(70..80)));
    }
});
