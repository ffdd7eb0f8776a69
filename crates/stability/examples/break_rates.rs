//! How often the searches for a break reject, on simulated data whose truth is known. It makes the tables of
//! docs/breaks.md.
//!
//!     cargo run --release -p coint-stability --example break_rates -- [PANELS] [PART OF A NAME] [asymptotic]

use coint_core::{Inference, Level, Panel, Result, Test};
use coint_monte_carlo::{Rng, Run, normal};
use coint_rank::RankTest;
use coint_single_equation::{EngleGrangerTest, Shift, UnitRootTest};
use coint_stability::StabilityTest;
use coint_var_model::{Lags, Trend};

/// A Monte Carlo test has its level with any number of draws, and few cost it only a little power.
const DRAWS: usize = 59;
const DESIGNS: [(usize, &str); 6] =
    [(60, "steady"), (60, "early"), (250, "steady"), (250, "GARCH"), (250, "early"), (250, "late")];

/// Correlated shocks that share one volatility. `early` triples it in the first quarter, and `late` in the last fifth.
fn shocks(rng: &mut Rng, rows: usize, kind: &str) -> [Vec<f64>; 2] {
    let (mut variance, mut all) = (1.0, [vec![], vec![]]);
    for t in 0..rows {
        let is_wild = (kind == "early" && t < rows / 4) || (kind == "late" && t >= rows - rows / 5);
        let (scale, common) = (if is_wild { 3.0 } else { f64::sqrt(variance) }, normal(rng));
        all.iter_mut().for_each(|own| own.push(scale * (normal(rng) + 0.7 * common)));
        variance = if kind == "GARCH" { 0.05 + variance * (0.12 * common * common + 0.83) } else { 1.0 };
    }
    all
}

/// x_t = root(t)·x_{t−1} + shock.
fn filtered(shocks: &[f64], root: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut level = 0.0;
    let next = |(t, shock)| {
        level = root(t) * level + shock;
        level
    };
    shocks.iter().enumerate().map(next).collect()
}

/// Whether the test of the case called `name` rejects on one sample.
fn rejects(name: &str, [own, other]: [Vec<f64>; 2], inference: Inference, run: Run) -> Result<bool> {
    let (rows, draws) = (own.len(), (inference == Inference::Bootstrap).then_some(DRAWS));
    let walk = |shocks: &[f64]| filtered(&filtered(shocks, |_| 0.3), |_| 1.0);
    let (y, x, gap) = (walk(&own), walk(&other), filtered(&own, |_| 0.5));
    let size = (own.iter().map(|shock| shock * shock).sum::<f64>() / rows as f64 / 1.49).sqrt();
    let (since, half) = (|t: usize| size * t.saturating_sub(rows * 6 / 10 - 1) as f64, rows / 2);
    let jump = |t: usize| 8.0 * since(t).min(size);
    let fading = filtered(&own, |t| if t < half { 0.3 } else { 0.95 });
    let (test, case) = name.split_once(": ").expect("a test and a case");
    let value = |t: usize| match case {
        "a walk" | "walks" => y[t],
        "a walk that jumps" | "walks, one jumps" => y[t] + jump(t),
        "a walk whose drift changes" => y[t] + 2.0 * since(t),
        "stationary with a shift" => gap[t] + jump(t),
        "stationary with a kink" => gap[t] + 0.3 * since(t),
        "a relation with a shift" | "one relation with a shift, rank 2" => 2.0 * x[t] + gap[t] + jump(t),
        "the slope doubles" => x[t] + f64::from(t >= half) * (x[t] - x[half - 1]) + gap[t],
        "adjustment fades" => x[t] + fading[t],
        _ => x[t] + gap[t],
    };
    let pair = Panel::from_columns([("y", (0..rows).map(value).collect()), ("x", x.clone())])?;
    let test: Option<Test> = match test {
        "Zivot-Andrews" => {
            let shift = if case.contains("drift") || case.contains("kink") { Shift::Both } else { Shift::Level };
            let settings = UnitRootTest { inference, draws, run, ..Default::default() }.unknown_break(shift);
            settings.run(&pair.take(&[0]))?.series[0].zivot_andrews
        }
        "Gregory-Hansen" => {
            let shift = if case.contains("slope") { Shift::Regime } else { Shift::Level };
            let settings = EngleGrangerTest { inference, draws, run, ..Default::default() }.unknown_break(shift);
            Some(settings.run(&pair)?.test)
        }
        "rank" => {
            let settings = RankTest { run, ..RankTest::new() }.trend(Trend::RestrictedConstant).unknown_break();
            return Ok(settings.draws(DRAWS).rank(&pair)? > usize::from(case.contains("rank 2")));
        }
        _ => {
            let settings = StabilityTest { inference, draws, run, ..Default::default() };
            Some(settings.rank(1).lags(Lags::Levels(2)).run(&pair)?.test)
        }
    };
    Ok(test.is_some_and(|test| test.rejects(Level::default())))
}

const CASES: [&str; 16] = [
    "Zivot-Andrews: a walk",
    "Zivot-Andrews: a walk that jumps",
    "Zivot-Andrews: a walk whose drift changes",
    "Gregory-Hansen: walks",
    "Gregory-Hansen: walks, one jumps",
    "rank: walks",
    "rank: walks, one jumps",
    "rank: one relation with a shift, rank 2",
    "stability: a constant relation",
    "Zivot-Andrews: stationary with a shift",
    "Zivot-Andrews: stationary with a kink",
    "Gregory-Hansen: a relation with a shift",
    "Gregory-Hansen: the slope doubles",
    "rank: a relation with a shift",
    "stability: the slope doubles",
    "stability: adjustment fades",
];

fn main() -> Result<()> {
    let argument = |position: usize| std::env::args().nth(position).unwrap_or_default();
    let (panels, inference) = (argument(1).parse().unwrap_or(400), argument(3).parse().unwrap_or_default());
    println!("| |{}", DESIGNS.map(|(rows, kind)| format!(" {rows} rows, {kind} |")).concat());
    for name in CASES.into_iter().filter(|name| name.contains(&argument(2))) {
        print!("| {name} |");
        for (design, (rows, kind)) in DESIGNS.into_iter().enumerate() {
            let found = Run::default().map(name, panels, |panel| {
                let run = Run::seeded((design * panels + panel) as u64);
                rejects(name, shocks(&mut run.rng("break rates", 0), rows, kind), inference, run)
            })?;
            print!(" {:.0}% |", 100.0 * found.iter().filter(|&&rejects| rejects).count() as f64 / panels as f64);
        }
        println!();
    }
    Ok(())
}
