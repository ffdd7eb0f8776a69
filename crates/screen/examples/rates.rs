//! The error rates that docs/scans.md and docs/rolling.md report.
//!
//!     cargo run --release -p coint-screen --example rates -- level|power|bands [RUNS] [PART OF A NAME]

#[path = "../tests/markets/mod.rs"]
mod markets;

use coint_core::{Ragged, Result};
use coint_monte_carlo::{Run, normal};
use coint_rank::{Method, RankTest};
use coint_screen::{Rolling, Scan};
use coint_var_model::{Errors, Lags, Simulation};
use markets::{edited, market, tie};

/// Prints the share of the `runs` in which something holds, among those that have an answer.
fn report(name: &str, runs: usize, holds: impl Fn(u64) -> Result<Option<bool>> + Sync) -> Result<()> {
    if !name.contains(&std::env::args().nth(3).unwrap_or_default()) {
        return Ok(());
    }
    let answers: Vec<bool> = Run::default().map(name, runs, |seed| holds(seed as u64))?.into_iter().flatten().collect();
    let share = answers.iter().filter(|&&own| own).count() as f64 / answers.len() as f64;
    println!("{name:60} {:5.1}% of {}", 100.0 * share, answers.len());
    Ok(())
}

fn scan(seed: u64) -> Scan {
    Scan { draws: Some(19), lags: Lags::Levels(1), top: 1, run: Run::seeded(seed), ..Scan::default() }
}

fn level(runs: usize) -> Result<()> {
    let finds = |scan: Scan, data: Ragged| Ok(Some(scan.run(&data)?.discoveries > 0));
    let simulated = |errors, drift, seed| {
        Simulation { series: 30, rows: 300, correlation: 0.5, errors, drift, seed, ..Default::default() }.run()
    };
    for (errors, drift) in
        [(Errors::Gaussian, 0.0), (Errors::Gaussian, 0.1), (Errors::Garch, 0.0), (Errors::Break, 0.0)]
    {
        let name = format!("pairs of 30 x 300, {errors:?}, drift {drift}");
        report(&name, runs, |seed| finds(scan(seed), (&simulated(errors, drift, seed)?).into()))?;
    }
    let listed_late = |seed| edited(&market(30, 300, seed), |j, column| column[..5 * j].fill(f64::NAN));
    report("the same with a break and 30 listing dates", runs, |seed| finds(scan(seed), listed_late(seed)))?;
    for size in [0.3, 1.0] {
        let bounced = |seed| {
            let (panel, mut rng) = (simulated(Errors::Garch, 0.0, seed)?, Run::seeded(seed).rng("bounce", 0));
            Result::Ok(edited(&panel, |_, column| {
                column.iter_mut().for_each(|price| *price += size * normal(&mut rng).signum())
            }))
        };
        let chooses_lags = |seed| Scan { lags: Lags::Auto, ..scan(seed) };
        report(&format!("pairs of 30 x 300, a bid-ask bounce of {size}"), runs, |seed| {
            finds(chooses_lags(seed), bounced(seed)?)
        })?;
    }
    let filtered = |seed| Scan { opposite_signs: true, max_weight: Some(3.0), ..scan(seed) };
    report("pairs of 10 x 300 with filters", runs, |seed| finds(filtered(seed), (&market(10, 300, seed)).into()))?;
    let sparse = |seed| Scan { max_size: Some(6), ..scan(seed) };
    report("sizes 2 to 6 of 100 x 80", runs / 2, |seed| finds(sparse(seed), (&market(100, 80, seed)).into()))
}

fn power(runs: usize) -> Result<()> {
    let leads = |scan: Scan, data: Ragged, size: usize| {
        let (found, last) = (scan.run(&data)?, data.names().len() - 1);
        let members = [&data.names()[..size - 1], &data.names()[last..]].concat();
        Ok(Some(found.discoveries > 0 && found.baskets[0].columns == members))
    };
    let twin = |seed| tie(&market(100, 1000, seed), &[(0, 1.0)], 0.5f64.powf(0.1), 0.5, seed);
    report("a twin with a half-life of 10 among 100 x 1,000", runs, |seed| leads(scan(seed), twin(seed), 2))?;
    let five = |seed| tie(&market(300, 250, seed), &[(0, 1.0), (1, 1.0), (2, -1.0), (3, 1.0)], 0.4, 0.5, seed);
    let sparse = |seed| Scan { max_size: Some(6), ..scan(seed) };
    report("a basket of five among 300 x 250", runs, |seed| leads(sparse(seed), five(seed), 5))
}

fn bands(runs: usize) -> Result<()> {
    for (series, rows, adjustment, lags) in
        [(2, 250, 0.2, 1), (2, 250, 0.07, 1), (2, 100, 0.2, 2), (2, 1000, 0.05, 2), (4, 250, 0.2, 2)]
    {
        for errors in [Errors::Gaussian, Errors::T, Errors::Garch, Errors::Break] {
            let misses = |seed| {
                let panel =
                    Simulation { series, rows, rank: 1, adjustment, errors, seed, ..Default::default() }.run()?;
                let test = RankTest::new().method(Method::Johansen).lags(Lags::Levels(lags));
                let window = Rolling { window: rows, test, ..Default::default() }.run(&panel)?.windows.remove(0);
                let last = series - 2;
                Ok(window.hedge_ratios_interval.map(|band| !(band.lower[last]..=band.upper[last]).contains(&1.0)))
            };
            report(&format!("{series} x {rows}, adjustment {adjustment}, {lags} lags, {errors:?}"), runs, misses)?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let runs = std::env::args().nth(2).and_then(|text| text.parse().ok()).unwrap_or(200);
    match std::env::args().nth(1).as_deref() {
        Some("power") => power(runs),
        Some("bands") => bands(runs),
        _ => level(runs),
    }
}
