//! Draws of F and t under no relation: Δy_t = ε_t is regressed on the terms, x_{t−1} and y_{t−1}.

use crate::BoundsStatistic;
use crate::bounds::{Cell, f_and_t};
use coint_linalg::batch::{Batch, LANES, Lanes};
use coint_monte_carlo::{BrownianMoments, Rng, Sampler, Worker, fill_normal};

/// The Gram matrices have the columns \[1, t, x₁ … x_k, y, Δy\].
const TERMS: usize = 2;
const CHUNK_ROWS: usize = 32;
/// The limit is a sample of this size, in which s² is 1.
const ENDLESS: f64 = 1e15;

/// For each cell and each statistic, the lower and the upper draw. Cells of one sample size share their series.
pub(crate) struct Draws<'a> {
    cells: Vec<Cell>,
    statistics: &'a [BoundsStatistic],
}

impl<'a> Draws<'a> {
    pub fn new(cells: Vec<Cell>, statistics: &'a [BoundsStatistic]) -> Self {
        Self { cells, statistics }
    }
}

impl Sampler for Draws<'_> {
    fn width(&self) -> usize {
        2 * self.cells.len() * self.statistics.len()
    }

    fn worker(&self) -> Worker<'_> {
        let most = self.cells.iter().map(|cell| cell.regressors).max().unwrap_or(0);
        let sizes: std::collections::BTreeSet<Option<usize>> =
            self.cells.iter().map(|cell| cell.observations).collect();
        let (mut grams, width) = (Grams::new(most), self.width());
        Box::new(move |rng, out| {
            for &size in &sizes {
                match size {
                    Some(observations) => grams.draw_sample(rng, observations),
                    None => grams.draw_limit(rng),
                }
                for (position, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.observations == size) {
                    for bound in 0..2 {
                        for (lane, values) in grams.statistics(bound, *cell).iter().enumerate() {
                            for (i, &statistic) in self.statistics.iter().enumerate() {
                                out[lane * width + 2 * (position * self.statistics.len() + i) + bound] =
                                    values[statistic as usize];
                            }
                        }
                    }
                }
            }
        })
    }
}

/// The cross-products with stationary regressors, and with random walks.
struct Grams {
    /// The column of y.
    own: usize,
    grams: [Batch; 2],
    chunks: [Batch; 2],
    factor: Batch,
    moments: BrownianMoments,
}

impl Grams {
    fn new(regressors: usize) -> Self {
        let order = TERMS + regressors + 2;
        Self {
            own: TERMS + regressors,
            grams: [(); 2].map(|()| Batch::zeros(order, order)),
            chunks: [(); 2].map(|()| Batch::zeros(CHUNK_ROWS, order)),
            factor: Batch::zeros(order, order),
            moments: BrownianMoments::new(regressors + 1, &[]),
        }
    }

    /// Walks from 0. The stationary regressors are the steps of the others.
    fn draw_sample(&mut self, rng: &mut Rng, observations: usize) {
        self.grams.iter_mut().for_each(Batch::clear);
        let (own, count) = (self.own, self.own - TERMS + 1);
        let (mut steps, mut walks) = (vec![Lanes::ZERO; CHUNK_ROWS * count], vec![Lanes::ZERO; count]);
        for first in (0..observations).step_by(CHUNK_ROWS) {
            let rows = CHUNK_ROWS.min(observations - first);
            fill_normal(rng, &mut steps[..rows * count]);
            for (row, steps) in steps.chunks_exact(count).take(rows).enumerate() {
                let (&shock, steps) = steps.split_last().expect("a step of y");
                walks.iter_mut().zip(steps).for_each(|(walk, step)| *walk += *step);
                let terms = [1.0, (first + row) as f64 / observations as f64 - 0.5].map(Lanes::splat);
                for (chunk, regressors) in self.chunks.iter_mut().zip([steps, &walks[..count - 1]]) {
                    let row = chunk.row_mut(row);
                    row[..TERMS].copy_from_slice(&terms);
                    row[TERMS..own].copy_from_slice(regressors);
                    (row[own], row[own + 1]) = (walks[count - 1], shock);
                }
                walks[count - 1] += shock;
            }
            self.grams.iter_mut().zip(&self.chunks).for_each(|(gram, chunk)| gram.add_gram(chunk, rows));
        }
    }

    /// Brownian motions. A stationary regressor is orthogonal to all else, and has a normal product with Δy.
    fn draw_limit(&mut self, rng: &mut Rng) {
        let (own, last, [lower, upper]) = (self.own, self.own - TERMS, &mut self.grams);
        self.moments.draw(rng);
        self.moments.project_off(0);
        upper.clear();
        for degree in 0..TERMS {
            let (levels, shocks) = self.moments.coefficients(0, degree);
            (upper[(degree, degree)], upper[(own + 1, degree)]) = (Lanes::splat(1.0), shocks[last]);
            (0..=last).for_each(|i| upper[(TERMS + i, degree)] = levels[i]);
        }
        for i in 0..=last {
            upper.row_mut(TERMS + i)[TERMS..=TERMS + i].copy_from_slice(&self.moments.square().row(i)[..=i]);
            upper[(own + 1, TERMS + i)] = self.moments.cross()[(i, last)];
        }
        upper[(own + 1, own + 1)] = Lanes::splat(ENDLESS);
        lower.copy_from(upper);
        for i in TERMS..own {
            lower.row_mut(i).fill(Lanes::ZERO);
            (lower[(i, i)], lower[(own, i)]) = (Lanes::splat(1.0), Lanes::ZERO);
        }
        fill_normal(rng, &mut lower.row_mut(own + 1)[TERMS..own]);
    }

    /// F and t in each lane.
    fn statistics(&mut self, bound: usize, cell: Cell) -> [[f64; 2]; LANES] {
        let untested = cell.trend.unrestricted_terms();
        let terms = untested + usize::from(cell.trend.has_restricted_term());
        let last = terms + cell.regressors + 1;
        let source = |i: usize| match i {
            _ if i < terms => i,
            _ if i < last - 1 => TERMS + i - terms,
            _ => self.own + i + 1 - last,
        };
        for i in 0..=last {
            (0..=i).for_each(|j| self.factor[(i, j)] = self.grams[bound][(source(i), source(j))]);
        }
        self.factor.cholesky(0..last + 1);
        let (row, df) = (self.factor.row(last), cell.observations.map_or(ENDLESS, |size| (size - last) as f64));
        std::array::from_fn(|lane| {
            f_and_t(row[untested..last].iter().map(|entry| entry.0[lane]), row[last].0[lane].powi(2) / df)
        })
    }
}
