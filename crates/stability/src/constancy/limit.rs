//! The textbook laws of the largest ratios, which assume constant volatility (Seo 1998).
//!
//! In the limit each is the ratio of a change in a regression of noise. For α, K series of noise are regressed on r
//! others. For β, r series are regressed on the terms, the common trends and r others.

use super::ratios::{changing, grid, largest, of_regression};
use coint_core::Result;
use coint_linalg::{Factor, Mat, Matrix};
use coint_monte_carlo::{Rng, Run, Sampler, Stream, Tabulated, Worker, normal};
use coint_regress::candidate_rows;
use coint_var_model::Design;
use std::ops::Range;

const DRAWS: u64 = 3000;
const STEPS: usize = 800;

/// The laws for a change in β and in α.
pub(super) fn laws(design: &Design, rank: usize, run: &Run) -> Result<[Tabulated; 2]> {
    let (trend, width) = (design.trend(), changing(design).count());
    let terms = trend.unrestricted_terms() + usize::from(trend.has_restricted_term());
    let trends = width - terms - rank;
    // An unrestricted term makes one of the common trends the next power of time.
    let drift = usize::from(trends > 0 && terms > 0 && !trend.has_restricted_term());
    let beta = Noise::new(terms + drift, trends - drift, rank, rank)?;
    let law = |noise: &Noise| Ok(Tabulated::simulate(run, Stream::NullLaw, noise, DRAWS, true)?.remove(0));
    Ok([law(&beta)?, law(&Noise::new(0, 0, rank, design.series().series())?)?])
}

/// A regression of noise, whose columns are powers of time, then walks, then noise.
struct Noise {
    walks: Range<usize>,
    targets: Range<usize>,
    steps: usize,
    cuts: Vec<usize>,
}

impl Noise {
    fn new(powers: usize, walks: usize, others: usize, targets: usize) -> Result<Self> {
        let regressors = powers + walks + others;
        let (steps, order) = (STEPS.max(10 * (regressors + targets)), 2 * regressors + targets);
        let cuts = grid(candidate_rows(steps, 1, 1)?, order);
        Ok(Self { walks: powers..powers + walks, targets: regressors..regressors + targets, steps, cuts })
    }

    fn draw(&self, rng: &mut Rng) -> Option<f64> {
        let mut data = Mat::zeros(self.steps, self.targets.end);
        for j in 0..self.targets.end {
            let mut level = 0.0;
            for (t, value) in data.col_as_slice_mut(j).iter_mut().enumerate() {
                level = match j {
                    _ if j < self.walks.start => (t as f64 / self.steps as f64 - 0.5).powi(j as i32),
                    _ if j < self.walks.end => level + normal(rng),
                    _ => normal(rng),
                };
                *value = level;
            }
        }
        let (base, regressors) =
            (Factor::of(data.as_ref()).ok()?.lower().solve_lower(data.transpose()), self.targets.start);
        // Bartlett's factor takes off what the finite number of steps adds.
        let size = self.steps as f64 - 1.5 * regressors as f64 - (self.targets.len() + 1) as f64 / 2.0;
        let changing = base.subrows(0, regressors).to_owned();
        Some(
            largest(&of_regression(
                [(base, changing)].into_iter(),
                self.targets.clone(),
                regressors,
                size,
                &self.cuts,
            ))?
            .1,
        )
    }
}

impl Sampler for Noise {
    fn worker(&self) -> Worker<'_> {
        Box::new(|rng, out| out.fill_with(|| self.draw(rng).unwrap_or(f64::NAN)))
    }
}
