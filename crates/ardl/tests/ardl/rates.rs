//! Level and power. x₁ is a walk and x₂ is stationary.

use crate::{ar, panel_of, plus, shocks};
use coint_ardl::ArdlFit;
use coint_core::{Inference, Interval, Level};
use coint_monte_carlo::Run;
use coint_var_model::Errors;

const CLAIMS: [&str; 11] = [
    "a relation, of unrelated walks",
    "a relation, of a stationary y",
    "a relation, where y does not adjust",
    "the interval of a slope",
    "the interval of a multiplier at step 2",
    "the interval of the adjustment",
    "long-run asymmetry",
    "autocorrelation",
    "RESET",
    "CUSUM",
    "found: a real relation",
];

fn outcomes(rows: usize, errors: Errors, inference: Inference, seed: u64) -> [bool; 11] {
    let (e, level) = (shocks(3, rows, errors, seed), Level::default());
    let (walk, calm) = (ar(&ar(&e[1], 0.3), 1.0), ar(&e[2], 0.5));
    // What the shocks of the regressors leave of the first.
    let own = plus(&plus(&e[0], -0.25, &e[1]), -0.25, &e[2]);
    let draws = (inference == Inference::Bootstrap).then_some(39);
    let run = |y: Vec<f64>, asymmetric: &[&str]| {
        let asymmetric = asymmetric.iter().map(|&name| name.into()).collect();
        let fit = ArdlFit { inference, draws, asymmetric, horizon: 2, run: Run::seeded(seed), ..Default::default() };
        fit.run(&panel_of([y, walk.clone(), calm.clone()])).unwrap()
    };
    let related = plus(&ar(&own, 0.5), 2.0, &walk);
    let (tied, misses) = (run(related.clone(), &[]), |own: &Interval, i: usize, truth: f64| {
        !(own.lower[i]..=own.upper[i]).contains(&truth)
    });
    [
        run(ar(&ar(&e[0], 0.3), 1.0), &[]).cointegrated,
        run(ar(&own, 0.5), &[]).cointegrated,
        run(ar(&plus(&own, 0.5, &calm), 1.0), &[]).cointegrated,
        misses(&tied.long_run.slopes_interval, 0, 2.0),
        misses(&tied.multipliers[0].cumulative_interval, 2, 2.0),
        misses(&tied.error_correction.coefficients_interval, 0, -0.5),
        run(related, &["y2"]).symmetry[0].long_run.rejects(level),
        tied.diagnostics.lm.unwrap().rejects(level),
        tied.diagnostics.reset.unwrap().rejects(level),
        tied.cusum.unwrap().test.rejects(level),
        tied.cointegrated,
    ]
}

fn rates(rows: usize, errors: Errors, inference: Inference, samples: usize) -> [f64; 11] {
    let all =
        Run::default().map("samples", samples, |seed| Ok(outcomes(rows, errors, inference, seed as u64))).unwrap();
    std::array::from_fn(|i| all.iter().filter(|own| own[i]).count() as f64 / samples as f64)
}

#[test]
fn the_defaults_hold_their_level_after_a_fall_in_volatility() {
    let found = rates(150, Errors::Break, Inference::Bootstrap, 24);
    let (wrong, power) = (&found[..10], found[10]);
    assert!(wrong.iter().all(|&rate| rate <= 0.21) && wrong.iter().sum::<f64>() < 0.8 && power > 0.6, "{found:?}");
}

#[test]
#[ignore = "prints the table of docs/ardl.md"]
fn table() {
    let designs = [(60, Errors::Gaussian), (60, Errors::Break), (250, Errors::Break), (250, Errors::Garch)];
    let columns = designs
        .map(|(rows, errors)| [Inference::Bootstrap, Inference::Asymptotic].map(|own| rates(rows, errors, own, 200)));
    println!("{designs:?}");
    for (i, claim) in CLAIMS.iter().enumerate() {
        let cells = columns.map(|[own, textbook]| format!("{:.0}% ({:.0}%)", 100.0 * own[i], 100.0 * textbook[i]));
        println!("| {claim} | {} |", cells.join(" | "));
    }
}
