use crate::{Design, Dynamics, Equations, Recursion, Variable};
use coint_core::Panel;
use coint_linalg::batch::{LANES, Lanes, vectorised};
use coint_linalg::{Mat, Matrix, concat};
use coint_monte_carlo::{Rng, fill_signs, normal};
use coint_regress::Fit;
use rand::{RngExt, SeedableRng};

/// The paths that a thread holds at once have at most this many values (64 MB).
const PATH_VALUES: usize = 8_000_000;

/// Where the innovations of a [`Process`] come from. Matrices have a column for each date.
#[derive(Debug, Clone)]
pub enum Shocks {
    /// Each date's own vector, with a random sign.
    Wild(Mat<f64>),
    /// Vectors that are drawn with replacement from these.
    Resampled(Mat<f64>),
    /// Independent standard normal numbers.
    Gaussian,
    /// Exactly these vectors.
    Fixed(Mat<f64>),
}

/// A model that can be run forward from given starting rows.
#[derive(Debug, Clone)]
pub struct Process {
    /// The feedback.
    pub dynamics: Dynamics,
    /// What the deterministic and exogenous terms add to each change, K × T.
    pub forcing: Mat<f64>,
    /// The first k levels, K × k.
    pub start: Mat<f64>,
    /// The innovations.
    pub shocks: Shocks,
}

impl Process {
    /// `fit` with the feedback `dynamics` over the sample, in centred levels and without shocks.
    pub fn of_fit(design: &Design, fit: &Fit, dynamics: Dynamics) -> Self {
        Self::from_row(
            design,
            &fit.into(),
            dynamics,
            design.lags(),
            design.columns(design.fixed()).weighted(None).to_matrix(),
        )
    }

    /// The levels that `fit` expects in so many `steps` past the sample, a list for each series.
    pub fn forecast(design: &Design, fit: impl Into<Equations>, steps: usize) -> Vec<Vec<f64>> {
        let (fit, terms) = (fit.into(), design.ahead(design.fixed(), &[], steps));
        let mut levels = Self::from_row(design, &fit, fit.dynamics(design), design.series().rows(), terms).only_path();
        uncentre(design, &mut levels);
        levels
    }

    /// `terms` has the design's fixed variables in the equations from `row` on.
    fn from_row(design: &Design, fit: &Equations, dynamics: Dynamics, row: usize, terms: Mat<f64>) -> Self {
        let (count, lags) = (dynamics.series(), design.lags());
        let restricted = dynamics.alpha.subcols(0, fit.beta.ncols()).times_t(fit.beta.get(count.., ..));
        let mut forcing = concat![[fit.short_run.subcols(0, design.unrestricted().len()), restricted]].times_t(&terms);
        let drift = Mat::from_fn(count, 1, |series, _| design.centre(Variable::Change { series, lag: 0 }));
        let unexplained = dynamics.gamma.iter().fold(drift.clone(), |rest, gamma| rest - gamma.times(&drift));
        forcing.col_iter_mut().for_each(|mut date| date += unexplained.col(0));
        let start = Mat::from_fn(count, lags, |j, i| {
            design.series().column(j)[row - lags + i] - design.centre(Variable::Level(j))
        });
        Self { dynamics, shocks: Shocks::Fixed(Mat::zeros(count, terms.nrows())), forcing, start }
    }

    /// The new levels of each series, for a process whose shocks are fixed.
    pub(crate) fn only_path(&self) -> Vec<Vec<f64>> {
        let mut paths = self.paths(1);
        paths.draw(&mut Rng::seed_from_u64(0));
        let mut levels = paths.levels(0);
        levels.iter_mut().for_each(|levels| drop(levels.drain(..self.start.ncols())));
        levels
    }

    /// The number of new dates, T.
    pub fn steps(&self) -> usize {
        self.forcing.ncols()
    }

    /// How many paths to draw at a time. Feedback costs the same on one path as on eight.
    pub fn batch(&self) -> usize {
        if self.dynamics.rank() + self.dynamics.gamma.len() == 0 {
            return 1;
        }
        (PATH_VALUES / (self.dynamics.series() * self.steps())).clamp(1, LANES)
    }

    /// A workspace that draws `count` paths at a time, which is at most eight.
    pub fn paths(&self, count: usize) -> Paths<'_> {
        let (series, lags) = self.start.shape();
        let mut changes = Mat::zeros(series * (lags - 1 + self.steps()), count);
        for path in 0..count {
            (0..series * (lags - 1)).for_each(|i| {
                changes[(i, path)] = self.start[(i % series, i / series + 1)] - self.start[(i % series, i / series)]
            });
        }
        Paths { process: self, recursion: Recursion::new(self), changes, signs: vec![1.0; self.steps()] }
    }
}

fn uncentre(design: &Design, levels: &mut [Vec<f64>]) {
    for (series, levels) in levels.iter_mut().enumerate() {
        let centre = design.centre(Variable::Level(series));
        levels.iter_mut().for_each(|level| *level += centre);
    }
}

/// Simulated paths of a [`Process`].
pub struct Paths<'a> {
    process: &'a Process,
    recursion: Recursion,
    /// A column for each path: the K changes of one date after another, from row 1 on.
    changes: Mat<f64>,
    signs: Vec<f64>,
}

impl Paths<'_> {
    /// Replaces the paths by new ones.
    pub fn draw(&mut self, rng: &mut Rng) {
        let Process { forcing, start, shocks, .. } = self.process;
        let (series, lagged) = (start.nrows(), start.nrows() * (start.ncols() - 1));
        for path in 0..self.changes.ncols() {
            if matches!(shocks, Shocks::Wild(_)) {
                fill_signs(rng, &mut self.signs);
            }
            for (t, change) in self.changes.col_as_slice_mut(path)[lagged..].chunks_exact_mut(series).enumerate() {
                let pushed = change.iter_mut().zip(forcing.col_as_slice(t));
                let shock = match shocks {
                    Shocks::Wild(shocks) | Shocks::Fixed(shocks) => shocks.col_as_slice(t),
                    Shocks::Resampled(shocks) => shocks.col_as_slice(rng.random_range(0..shocks.ncols())),
                    Shocks::Gaussian => {
                        pushed.for_each(|(change, push)| *change = push + normal(rng));
                        continue;
                    }
                };
                let sign = self.signs[t];
                pushed.zip(shock).for_each(|((change, push), shock)| *change = push + sign * shock);
            }
        }
        if self.recursion.has_feedback() {
            self.feed_back(series, lagged);
        }
    }

    fn feed_back(&mut self, series: usize, lagged: usize) {
        let mut change = vec![Lanes::ZERO; series];
        let mut paths: Vec<&mut [f64]> = self
            .changes
            .col_iter_mut()
            .map(|path| path.try_as_col_major_mut().expect("columns are contiguous").as_slice_mut())
            .collect();
        self.recursion.restart();
        vectorised(
            #[inline(always)]
            || {
                for first in (lagged..paths[0].len()).step_by(series) {
                    for (lane, path) in paths.iter().enumerate().take(LANES) {
                        change.iter_mut().zip(&path[first..]).for_each(|(change, input)| change.0[lane] = *input);
                    }
                    self.recursion.feed_back(&mut change);
                    self.recursion.advance(&change);
                    for (lane, path) in paths.iter_mut().enumerate().take(LANES) {
                        change.iter().zip(&mut path[first..]).for_each(|(change, output)| *output = change.0[lane]);
                    }
                }
            },
        );
    }

    /// The changes of one path, date after date.
    pub fn changes(&self, path: usize) -> &[f64] {
        self.changes.col_as_slice(path)
    }

    /// One path of a process that was fitted to `design`, in place of its series.
    pub fn panel(&self, design: &Design, path: usize) -> Panel {
        let mut levels = self.levels(path);
        uncentre(design, &mut levels);
        design.series().with_values(levels)
    }

    /// The levels of each series on one path, starting rows included.
    pub fn levels(&self, path: usize) -> Vec<Vec<f64>> {
        let start = &self.process.start;
        let (changes, count) = (self.changes(path), start.nrows());
        let levels = |series: usize| {
            let mut levels = vec![start[(series, 0)]; changes.len() / count + 1];
            let mut level = levels[0];
            for (next, date) in levels[1..].iter_mut().zip(changes.chunks_exact(count)) {
                level += date[series];
                *next = level;
            }
            levels
        };
        (0..count).map(levels).collect()
    }
}
