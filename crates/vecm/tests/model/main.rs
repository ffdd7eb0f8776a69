//! A fitted model at work: its series, scenarios, structural shocks and later rows.

mod alarm;
mod saved;
mod scenarios;
mod series;
mod structural;

use coint_bootstrap::Specified;
use coint_core::{Panel, Result};
use coint_var_model::{Lags, Simulation, Spec, Trend};
use coint_vecm::{Outlook, Vecm};

fn spec(trend: Trend) -> Spec {
    Spec { trend, lags: Lags::Levels(2), ..Spec::default() }
}

fn panel(series: usize, rank: usize) -> Panel {
    Simulation { series, rank, rows: 300, momentum: 0.3, correlation: 0.4, drift: 0.1, ..Default::default() }
        .run()
        .unwrap()
}

fn try_fit(panel: &Panel, spec: &Spec, rank: usize, restrictions: &str) -> Result<Vecm> {
    let outlook = Outlook { draws: Some(0), ..Outlook::default() };
    Vecm::new(&Specified::new(panel, spec, None)?, rank, &[restrictions.into()], false, outlook, &Default::default())
}

#[track_caller]
fn fit(panel: &Panel, spec: &Spec, rank: usize, restrictions: &str) -> Vecm {
    try_fit(panel, spec, rank, restrictions).unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let worst = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap();
    assert!(
        worst <= tolerance,
        "off by {worst}: {:?}, not {:?}",
        &found[..found.len().min(6)],
        &expected[..found.len().min(6)]
    );
}
