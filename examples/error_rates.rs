//! How often each of the three rank tests is wrong, on panels whose rank is known. It prints the table in
//! `docs/which-test.md`.
//!
//!     cargo run --release --example error_rates [RUNS]

use coint::{Errors, RankTest, Run, Simulation};

fn main() -> coint::Result<()> {
    let runs = std::env::args().nth(1).and_then(|runs| runs.parse().ok()).unwrap_or(300);
    let designs = [
        (2, 250, 0, Errors::Gaussian, 0.0),
        (5, 500, 0, Errors::Garch, 0.0),
        (10, 100, 0, Errors::Gaussian, 0.0),
        (10, 100, 0, Errors::Break, 0.0),
        (25, 700, 0, Errors::Gaussian, 0.0),
        (25, 700, 0, Errors::T, 0.0),
        (25, 700, 0, Errors::Garch, 0.0),
        (25, 700, 0, Errors::Break, 0.0),
        (50, 250, 0, Errors::Gaussian, 0.5),
        (50, 250, 0, Errors::Gaussian, 0.8),
        (60, 200, 0, Errors::Gaussian, 0.3),
        (60, 200, 0, Errors::Gaussian, 0.7),
        (2, 250, 1, Errors::Gaussian, 0.0),
        (5, 200, 2, Errors::Break, 0.0),
        (25, 700, 3, Errors::Gaussian, 0.0),
        (25, 700, 3, Errors::Break, 0.0),
        (10, 300, 7, Errors::Gaussian, 0.0),
        (20, 500, 17, Errors::Gaussian, 0.0),
        (20, 500, 17, Errors::Break, 0.0),
    ];
    println!(
        "| series | rows | errors | momentum | true rank | Johansen trace | large-K | verdict |\n|---:|---:|---|---:|---:|---:|---:|---:|"
    );
    for (series, rows, rank, errors, momentum) in designs {
        let adjustment = if series == 2 {
            0.1
        } else if 2 * rank > series {
            0.2
        } else {
            0.3
        };
        let panel = Simulation {
            series,
            rows,
            rank,
            errors,
            momentum,
            adjustment,
            drift: 0.1,
            correlation: 0.3,
            ..Default::default()
        };
        let ranks = Run::default().map("panels", runs, |run| {
            let result =
                RankTest::new().seed(run as u64).run(&Simulation { seed: run as u64, ..panel.clone() }.run()?)?;
            Ok([
                result.johansen.map(|test| test.trace_rank),
                result.high_dim.map(|test| test.spikes),
                Some(result.rank),
            ])
        })?;
        let cells = [0, 1, 2].map(|test| {
            let share = |is_counted: &dyn Fn(usize) -> bool| {
                100.0 * ranks.iter().filter(|ranks| ranks[test].is_some_and(is_counted)).count() as f64 / runs as f64
            };
            let too_high = format!("{:.0}%", share(&|found| found > rank));
            if rank == 0 { too_high } else { format!("{too_high} ({:.0}%)", share(&|found| found == rank)) }
        });
        println!("| {series} | {rows} | {errors:?} | {momentum} | {rank} | {} |", cells.join(" | "));
    }
    Ok(())
}
