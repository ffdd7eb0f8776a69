use crate::{Column, Design, Dynamics, Fit, Regression};
use coint_linalg::{Mat, MatMut, Matrix, add_product, beside};
use coint_monte_carlo::{Rng, fill_signs, normal};
use rand::RngExt;

/// The paths that a thread holds at once have at most this many values (64 MB).
const PATH_VALUES: usize = 8_000_000;

/// Where the innovations of a [`Process`] come from. Matrices have a column for each date.
#[derive(Debug, Clone)]
pub enum Shocks {
    /// Each date's own vector, with a random sign.
    Wild(Mat<f64>),
    /// Runs of so many vectors, drawn with replacement from all dates as if those lay on a circle.
    Resampled(Mat<f64>, usize),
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
    /// `fit` with the feedback `dynamics`, over the equations of `rows`, in centred levels, without shocks.
    pub fn of_fit(design: &Design, fit: &Fit, dynamics: Dynamics, rows: std::ops::Range<usize>) -> Self {
        let (count, lags) = (dynamics.series(), design.lags());
        let fixed: Vec<_> =
            design.unrestricted().chain(design.relation_columns().skip(count)).map(|c| (c, design.centre(c))).collect();
        let terms = Mat::from_fn(fixed.len(), rows.len(), |i, t| design.value(fixed[i].0, rows.start + t) - fixed[i].1);
        let restricted = dynamics.alpha.subcols(0, fit.beta.ncols()).times_t(fit.beta.get(count.., ..));
        let mut forcing =
            beside(&[fit.short_run.subcols(0, design.unrestricted().len()), restricted.as_ref()]).times(&terms);
        let drift = Mat::from_fn(count, 1, |series, _| design.centre(Column::Change { series, lag: 0 }));
        let unexplained = dynamics.gamma.iter().fold(drift.clone(), |rest, gamma| rest - gamma.times(&drift));
        forcing.col_iter_mut().for_each(|mut date| date += unexplained.col(0));
        let start = Mat::from_fn(count, lags, |j, i| {
            design.series().column(j)[rows.start - lags + i] - design.centre(Column::Level(j))
        });
        Self { dynamics, shocks: Shocks::Fixed(Mat::zeros(count, rows.len())), forcing, start }
    }

    /// The wild bootstrap of `fit`. Each residual is divided by √(1 − leverage); a row that is fitted exactly keeps 0.
    pub fn wild(regression: &Regression, fit: &Fit, dynamics: Dynamics) -> Self {
        let design = regression.design();
        let (residuals, leverage) = regression.residuals(fit);
        let inflation: Vec<f64> =
            leverage.iter().map(|h| if 1.0 - h > 1e-9 { (1.0 - h).sqrt().recip() } else { 0.0 }).collect();
        let shocks =
            Shocks::Wild(Mat::from_fn(residuals.ncols(), residuals.nrows(), |j, t| residuals[(t, j)] * inflation[t]));
        Self { shocks, ..Self::of_fit(design, fit, dynamics, design.lags()..design.series().rows()) }
    }

    /// The same process with its residuals centred and drawn with replacement, in runs of `block` dates.
    pub fn resampled(self, block: usize) -> Self {
        let Shocks::Wild(mut residuals) = self.shocks else { return self };
        for row in residuals.row_iter_mut() {
            let mean = row.as_ref().sum() / row.ncols() as f64;
            row.iter_mut().for_each(|residual| *residual -= mean);
        }
        Self { shocks: Shocks::Resampled(residuals, block), ..self }
    }

    /// The process of L⁻¹X for a lower triangular L.
    pub(crate) fn transformed(self, lower: &Mat<f64>) -> Self {
        let Dynamics { alpha, beta, gamma } = &self.dynamics;
        let gamma = gamma.iter().map(|gamma| lower.solve_lower(gamma.times(lower))).collect();
        let dynamics = Dynamics { alpha: lower.solve_lower(alpha), beta: lower.t_times(beta), gamma };
        let shocks = match self.shocks {
            Shocks::Wild(shocks) => Shocks::Wild(lower.solve_lower(shocks)),
            Shocks::Resampled(shocks, block) => Shocks::Resampled(lower.solve_lower(shocks), block),
            Shocks::Fixed(shocks) => Shocks::Fixed(lower.solve_lower(shocks)),
            Shocks::Gaussian => Shocks::Gaussian,
        };
        Self { dynamics, shocks, forcing: lower.solve_lower(&self.forcing), start: lower.solve_lower(&self.start) }
    }

    /// The number of new dates, T.
    pub fn steps(&self) -> usize {
        self.forcing.ncols()
    }

    /// Γ_{k−1} … Γ₁ side by side, to multiply the changes in the order of their dates.
    pub(crate) fn short_run(&self) -> Mat<f64> {
        let none = self.dynamics.alpha.get(.., ..0);
        beside(&std::iter::once(none).chain(self.dynamics.gamma.iter().rev().map(Mat::as_ref)).collect::<Vec<_>>())
    }

    /// How many paths to draw at a time. Feedback is a matrix product, and runs faster on several.
    pub fn batch(&self) -> usize {
        if self.dynamics.rank() + self.dynamics.gamma.len() == 0 {
            return 1;
        }
        (PATH_VALUES / (self.dynamics.series() * self.steps())).clamp(1, 8)
    }

    /// A workspace that draws `count` paths at a time.
    pub fn paths(&self, count: usize) -> Paths<'_> {
        let (series, lags) = self.start.shape();
        let mut changes = Mat::zeros(series * (lags - 1 + self.steps()), count);
        for path in 0..count {
            (0..series * (lags - 1)).for_each(|i| {
                changes[(i, path)] = self.start[(i % series, i / series + 1)] - self.start[(i % series, i / series)]
            });
        }
        let relations = Mat::zeros(self.dynamics.rank(), count);
        Paths { process: self, short_run: self.short_run(), changes, relations, signs: vec![1.0; self.steps()] }
    }
}

/// The place of one path among [`Shocks::Resampled`].
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cursor {
    date: usize,
    left_in_block: usize,
}

impl Cursor {
    /// The date of the next shock.
    #[inline(always)]
    pub fn next(&mut self, rng: &mut Rng, dates: usize, block: usize) -> usize {
        *self = match self.left_in_block.checked_sub(1) {
            Some(left_in_block) => Self { date: (self.date + 1) % dates, left_in_block },
            None => Self { date: rng.random_range(0..dates), left_in_block: block - 1 },
        };
        self.date
    }
}

/// Simulated paths of a [`Process`].
pub struct Paths<'a> {
    process: &'a Process,
    short_run: Mat<f64>,
    /// A column for each path: the K changes of one date after another, from row 1 on.
    changes: Mat<f64>,
    relations: Mat<f64>,
    signs: Vec<f64>,
}

impl Paths<'_> {
    /// Replaces the paths by new ones.
    pub fn draw(&mut self, rng: &mut Rng) {
        let Process { dynamics, forcing, start, shocks } = self.process;
        let (series, lagged) = self.short_run.shape();
        for path in 0..self.changes.ncols() {
            let mut cursor = Cursor::default();
            if matches!(shocks, Shocks::Wild(_)) {
                fill_signs(rng, &mut self.signs);
            }
            for (t, change) in self.changes.col_as_slice_mut(path)[lagged..].chunks_exact_mut(series).enumerate() {
                let pushed = change.iter_mut().zip(forcing.col_as_slice(t));
                let shock = match shocks {
                    Shocks::Wild(shocks) | Shocks::Fixed(shocks) => shocks.col_as_slice(t),
                    Shocks::Resampled(shocks, block) => shocks.col_as_slice(cursor.next(rng, shocks.ncols(), *block)),
                    Shocks::Gaussian => {
                        pushed.for_each(|(change, push)| *change = push + normal(rng));
                        continue;
                    }
                };
                let sign = self.signs[t];
                pushed.zip(shock).for_each(|((change, push), shock)| *change = push + sign * shock);
            }
        }
        if dynamics.rank() + lagged == 0 {
            return;
        }
        let first = dynamics.beta.t_times(start.get(.., start.ncols() - 1..));
        self.relations.col_iter_mut().for_each(|mut relations| relations.copy_from(first.col(0)));
        for t in 0..self.process.steps() {
            let (past, mut now): (MatMut<'_, f64>, _) =
                self.changes.subrows_mut(t * series, lagged + series).split_at_row_mut(lagged);
            if lagged > 0 {
                add_product(now.as_mut(), self.short_run.as_ref(), past.as_ref(), 1.0);
            }
            if dynamics.rank() > 0 {
                add_product(now.as_mut(), dynamics.alpha.as_ref(), self.relations.as_ref(), 1.0);
                add_product(self.relations.as_mut(), dynamics.beta.transpose(), now.as_ref(), 1.0);
            }
        }
    }

    /// The changes of one path, date after date.
    pub(crate) fn changes(&self, path: usize) -> &[f64] {
        self.changes.col_as_slice(path)
    }

    /// `design` laid over one path of a process that was fitted to it.
    pub fn regression(&self, design: &Design, path: usize) -> coint_core::Result<Regression> {
        let mut levels = self.levels(path);
        for (series, levels) in levels.iter_mut().enumerate() {
            let centre = design.centre(Column::Level(series));
            levels.iter_mut().for_each(|level| *level += centre);
        }
        design.with_series(design.series().with_values(levels)).regress()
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
