//! How often each test finds dependence between uncorrelated blocks. It prints the table in `docs/cca.md`.
//!
//!     cargo run --release --example cca_error_rates [RUNS]

use coint::{Cca, Errors, Run, Simulation};

fn main() -> coint::Result<()> {
    let runs = std::env::args().nth(1).and_then(|runs| runs.parse().ok()).unwrap_or(1000);
    println!(
        "| variables | rows | errors | Wilks | Pillai | Hotelling-Lawley | Wishart | Tracy-Widom | Jacobi | default |\n|---|---:|---|{}",
        "---:|".repeat(7)
    );
    for (left, right, rows) in [(2, 3, 30), (5, 5, 500), (30, 50, 200)] {
        for errors in [Errors::Gaussian, Errors::T, Errors::Break] {
            let p_values = Run::default().map("panels", runs, |run| {
                let returns =
                    Simulation { series: left + right, rows: rows + 1, errors, seed: run as u64, ..Default::default() }
                        .run()?
                        .changes()?;
                let (first, second) = returns.names().split_at(left);
                let fit = Cca { run: Run::seeded(run as u64), ..Cca::new(first, second) }.run(&returns)?;
                let tests = fit.independence.expect("there are more rows than variables");
                let (laws, [lawley, default]) = (
                    tests.largest_root_gaussian,
                    [tests.hotelling_lawley, fit.largest_root].map(|test| test.map(|test| test.p_value)),
                );
                Ok([
                    Some(tests.wilks[0].p_value),
                    Some(tests.pillai.p_value),
                    lawley,
                    laws.wishart,
                    Some(laws.tracy_widom),
                    laws.jacobi,
                    default,
                ])
            })?;
            let share = |test: usize| {
                100.0 * p_values.iter().filter(|all| all[test].is_some_and(|p| p <= 0.05)).count() as f64 / runs as f64
            };
            let cells: Vec<String> = (0..7).map(|test| format!("{:.0}%", share(test))).collect();
            println!("| {left} + {right} | {rows} | {errors:?} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}
