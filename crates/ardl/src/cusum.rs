//! The running sums of the recursive residuals and of their squares (Brown, Durbin and Evans 1975).

use crate::ArdlFit;
use crate::draws::{Checks, Estimates, against_draws};
use crate::equation::{Equation, Rows};
use coint_bootstrap::INTERVAL_DRAWS;
use coint_core::{Level, PValueSource, Result, Stamp, Test};
use coint_linalg::{dot, mean};
use coint_monte_carlo::{Sampler, Worker, draws_for, fill_signs, normal_sf};
use serde::Serialize;

/// A row that keeps this share of its length in a new direction is needed to estimate a coefficient.
const NEW_DIRECTION: f64 = 1e-7;
/// A shorter path says nothing.
const LEAST_RESIDUALS: usize = 8;
/// Draws sum the residuals in blocks, of which so many trace the path.
const MOST_STEPS: usize = 2000;

/// Tests of whether the equation stayed the same, on its one-step prediction errors.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Cusum {
    /// Constant coefficients: the largest |W_j|/(√n·(1 + 2j/n)) of the running sums W.
    pub test: Test,
    /// Constant variance: the largest √(n/2)·|S_j − j/n| of the running shares S of the squares.
    pub squares_test: Test,
    /// The dates that have a recursive residual.
    pub dates: Vec<Stamp>,
    /// W, in standard deviations of those residuals.
    pub sums: Vec<f64>,
    /// S, from 0 to 1.
    pub squares: Vec<f64>,
}

/// The standardised error of each row as the earlier ones predict it, by Givens rotations. A row has none if it is
/// the first to move some regressor, as at the start or where a dummy turns on.
fn recursive_residuals(equation: &Equation<'_>, rows: &Rows) -> Vec<(usize, f64)> {
    let count = equation.roles.len();
    let (mut triangle, mut row, mut found) = (vec![vec![0.0; count + 1]; count], vec![0.0; count + 1], vec![]);
    'rows: for t in equation.design.observed() {
        row.iter_mut().zip(rows.sandwich.orthonormal.row(t).iter()).for_each(|(own, value)| *own = *value);
        row[count] = rows.residuals[(t, 0)];
        let least = NEW_DIRECTION * dot(&row[..count], &row[..count]).sqrt();
        for (j, known) in triangle.iter_mut().enumerate() {
            if known[j] == 0.0 && row[j].abs() <= least {
                continue;
            }
            let (is_new, length) = (known[j] == 0.0, (known[j] * known[j] + row[j] * row[j]).sqrt());
            let (cos, sin) = (known[j] / length, row[j] / length);
            known[j..]
                .iter_mut()
                .zip(&mut row[j..])
                .for_each(|(a, b)| (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a));
            if is_new {
                continue 'rows;
            }
        }
        found.push((t, row[count]));
    }
    found
}

fn running_sums(values: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    values.scan(0.0, |sum, value| Some(*sum + value).inspect(|next| *sum = *next))
}

/// The largest of the sums of `count` steps, each over 1 + 2j/n.
fn largest_crossing(steps: impl Iterator<Item = f64>, count: usize) -> f64 {
    running_sums(steps)
        .zip(1..)
        .map(|(sum, j)| sum.abs() / (1.0 + 2.0 * f64::from(j) / count as f64))
        .fold(0.0, f64::max)
}

/// The chance that a Brownian motion crosses ±a(1 + 2r).
fn crossing_chance(a: f64) -> f64 {
    let (once, twice) = (normal_sf(-a) - normal_sf(5.0 * a), normal_sf(a));
    let series = 2.0 * (normal_sf(3.0 * a) + (-4.0 * a * a).exp() * once - (-16.0 * a * a).exp() * twice);
    // The first terms of the series do not reach down to 0, where the chance is all but 1.
    if a < 0.25 { 1.0 } else { series.min(1.0) }
}

/// The chance that a Brownian bridge crosses ±a, by Kolmogorov's series.
fn bridge_chance(a: f64) -> f64 {
    let term = |j: i32| 2.0 * (-1f64).powi(j - 1) * (-2.0 * (f64::from(j) * a).powi(2)).exp();
    if a < 0.2 { 1.0 } else { (1..=30).map(term).sum::<f64>().clamp(0.0, 1.0) }
}

/// The test whose p-value is the falling function `chance`.
fn test_by(chance: impl Fn(f64) -> f64, statistic: f64, level: Level) -> Test {
    let (mut low, mut high) = (0.0, 1e4);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        *(if chance(middle) > level.get() { &mut low } else { &mut high }) = middle;
    }
    Test { critical_value: Some(high), ..Test::new(statistic, chance(statistic)) }
}

/// The same steps with random signs. They stand in for draws of a model that is too large to bootstrap.
struct Flipped(Vec<f64>);

impl Sampler for Flipped {
    fn worker(&self) -> Worker<'_> {
        let mut signs = vec![0.0; self.0.len()];
        Box::new(move |rng, out| {
            out.fill_with(|| {
                fill_signs(rng, &mut signs);
                largest_crossing(self.0.iter().zip(&signs).map(|(step, sign)| step * sign), signs.len())
            })
        })
    }
}

/// The `residuals` in standard deviations, over √n.
fn steps(residuals: &[f64]) -> Option<Vec<f64>> {
    let (count, centre) = (residuals.len() as f64, mean(residuals));
    let scale = ((dot(residuals, residuals) - count * centre * centre) * count / (count - 1.0)).sqrt();
    (residuals.len() >= LEAST_RESIDUALS && scale.is_normal()).then(|| residuals.iter().map(|own| own / scale).collect())
}

impl Cusum {
    /// The statistic of `test` in a draw.
    pub(crate) fn statistic(equation: &Equation<'_>, rows: &Rows) -> Option<f64> {
        let steps = steps(&recursive_residuals(equation, rows).iter().map(|own| own.1).collect::<Vec<_>>())?;
        Some(largest_crossing(steps.iter().copied(), steps.len()))
    }

    pub(crate) fn new(
        equation: &Equation<'_>,
        rows: &Rows,
        estimates: &Estimates,
        settings: &ArdlFit,
    ) -> Result<Option<Self>> {
        let (kept, residuals): (Vec<usize>, Vec<f64>) = recursive_residuals(equation, rows).into_iter().unzip();
        let Some(steps) = steps(&residuals) else { return Ok(None) };
        let (count, total, level) = (residuals.len() as f64, dot(&residuals, &residuals), settings.level);
        let shares: Vec<f64> = residuals.iter().map(|residual| residual * residual / total).collect();
        let distance = running_sums(shares.iter().map(|share| share - count.recip())).map(f64::abs).fold(0.0, f64::max);
        let mut test = test_by(crossing_chance, largest_crossing(steps.iter().copied(), steps.len()), level);
        let mut squares_test = test_by(bridge_chance, distance * (count / 2.0).sqrt(), level);

        if estimates.source != PValueSource::Asymptotic {
            let mut checks: Vec<Checks> = estimates.checks.clone();
            if checks.is_empty() {
                let blocks = steps.chunks(steps.len().div_ceil(MOST_STEPS)).map(|block| block.iter().sum());
                let draws = settings.draws.unwrap_or(INTERVAL_DRAWS.max(draws_for(25, level)));
                let drawn = settings.run.collect("ardl cusum", &Flipped(blocks.collect()), draws)?;
                checks = drawn.into_iter().map(|own| [None, None, Some(own)]).collect();
            }
            test = test.decided_by(against_draws(test.statistic, &checks, 2, level));
            // Draws that choose higher orders may be left with too few recursive residuals.
            if test.critical_value == Some(f64::MAX) {
                return Ok(None);
            }
            // A square has the variance κ − 1, and not the normal law's 2.
            let spread = ((count * dot(&shares, &shares) - 1.0) / 2.0).sqrt().max(f64::MIN_POSITIVE);
            let robust = test_by(|a| bridge_chance(a / spread), squares_test.statistic, level);
            squares_test = Test { critical_value: robust.critical_value, ..squares_test.by_sandwich(robust.p_value) };
        }
        let stamps = &equation.design.series().stamps()[equation.design.lags()..];
        Ok(Some(Self {
            test,
            squares_test,
            dates: kept.iter().map(|&t| stamps[t]).collect(),
            sums: running_sums(steps.iter().map(|step| step * count.sqrt())).collect(),
            squares: running_sums(shares.into_iter()).collect(),
        }))
    }

    /// How far from 0 each of the `sums` may stray at the chosen level.
    pub fn limits(&self) -> impl Iterator<Item = f64> {
        let (root, critical) = ((self.sums.len() as f64).sqrt(), self.test.critical_value.unwrap_or(f64::NAN));
        (1..=self.sums.len()).map(move |j| critical * (root + 2.0 * j as f64 / root))
    }

    /// The range in which each of the `squares` may lie.
    pub fn squares_limits(&self) -> impl Iterator<Item = [f64; 2]> {
        let count = self.squares.len() as f64;
        let reach = self.squares_test.critical_value.unwrap_or(f64::NAN) * (2.0 / count).sqrt();
        (1..=self.squares.len()).map(move |j| [j as f64 / count - reach, j as f64 / count + reach])
    }
}
