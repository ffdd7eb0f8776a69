//! How often the 95% response bands and forecast intervals hold the truth. It prints the table in `docs/models.md`.
//!
//!     cargo run --release --example coverage [RUNS]

use coint::{Errors, Lags, Mat, Run, Simulation, VecmFit};

const STEPS: [usize; 3] = [1, 4, 12];

/// The response of the levels to the first Cholesky shock, for the model that `main` simulates.
fn true_responses() -> Vec<Mat<f64>> {
    let mut change = Mat::from_fn(3, 1, |i, _| if i == 0 { 1.0 } else { 0.3 });
    let mut levels = vec![change.clone()];
    for step in 0..12 {
        let gap = levels[step][(0, 0)] - levels[step][(2, 0)];
        change = Mat::from_fn(3, 1, |i, _| 0.3 * change[(i, 0)] - if i == 0 { 0.2 * gap } else { 0.0 });
        levels.push(&levels[step] + &change);
    }
    levels
}

fn main() -> coint::Result<()> {
    let (runs, truth) = (std::env::args().nth(1).and_then(|runs| runs.parse().ok()).unwrap_or(400), true_responses());
    println!(
        "| rows | errors | bands at step 1 | 4 | 12 | forecasts at step 1 | 4 | 12 |\n|---:|---|---:|---:|---:|---:|---:|---:|"
    );
    for (rows, errors) in [
        (100, Errors::Gaussian),
        (400, Errors::Gaussian),
        (400, Errors::T),
        (400, Errors::Garch),
        (2000, Errors::Garch),
    ] {
        let hits = Run::default().map("panels", runs, |run| {
            let panel = Simulation {
                rows: rows + 12,
                rank: 1,
                momentum: 0.3,
                correlation: 0.3,
                drift: 0.1,
                errors,
                seed: run as u64,
                ..Default::default()
            }
            .run()?;
            let model =
                VecmFit::new().rank(1).lags(Lags::Levels(2)).seed(run as u64).run(&panel.slice(0..rows))?.estimate;
            let (band, forecast) = (model.bands.expect("bands are on by default").impulse_response, model.forecast);
            let inside = |h: usize| {
                (0..3).filter(|&i| (band.lower[h][(i, 0)]..=band.upper[h][(i, 0)]).contains(&truth[h][(i, 0)])).count()
            };
            let foreseen = |h: usize| {
                (0..3)
                    .filter(|&i| {
                        (forecast.lower[h - 1][i]..=forecast.upper[h - 1][i]).contains(&panel.column(i)[rows + h - 1])
                    })
                    .count()
            };
            Ok([STEPS.map(inside), STEPS.map(foreseen)].concat())
        })?;
        let cells: Vec<String> = (0..6)
            .map(|j| format!("{:.0}%", 100.0 * hits.iter().map(|hit| hit[j]).sum::<usize>() as f64 / (3 * runs) as f64))
            .collect();
        println!("| {rows} | {errors:?} | {} |", cells.join(" | "));
    }
    Ok(())
}
