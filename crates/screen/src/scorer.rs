//! Johansen's trace statistic at rank 0 for baskets, eight at a time.
//!
//! Series with the same dates share one Gram matrix, so their baskets cost nothing in T. A basket with
//! any other series gets its own, on just the dates that its members share.

use crate::baskets::{Baskets, Members};
use crate::universe::{LEAST_ROWS, Universe};
use coint_core::Result;
use coint_linalg::batch::{Batch, LANES, Spectrum, vectorised};
use coint_linalg::{Blocks, Mat, add_gram, dot, mean};
use coint_monte_carlo::Run;
use coint_var_model::{Design, Lags, Spec, Trend};
use std::ops::ControlFlow;

const CHUNK_ROWS: usize = 512;
/// A pivot below this share of its diagonal has lost too many digits, and the accurate kernel takes over.
const LEAST_PIVOT: f64 = 1e-7;

/// The columns of some series on their common dates: 1, t, and of each series the lagged changes,
/// the change and the level.
#[derive(Default)]
struct Columns {
    terms: [Vec<f64>; 2],
    changes: Vec<Vec<f64>>,
    levels: Vec<Vec<f64>>,
    dates: Vec<usize>,
}

impl Columns {
    fn load(&mut self, universe: &Universe, members: impl Iterator<Item = usize> + Clone, trend: Trend) {
        self.dates.clear();
        self.dates.extend(0..universe.stamps.len());
        members.clone().for_each(|j| self.dates.retain(|&t| !universe.columns[j][t].is_nan()));
        let (rows, count) = (self.dates.len(), members.clone().count());
        if self.terms[0].len() != rows {
            self.terms = [vec![1.0; rows], (0..rows).map(|t| t as f64 - rows as f64 / 2.0).collect()];
        }
        self.changes.resize(count, vec![]);
        self.levels.resize(count, vec![]);
        for ((j, levels), changes) in members.zip(&mut self.levels).zip(&mut self.changes).filter(|_| rows > 1) {
            levels.clear();
            levels.extend(self.dates.iter().map(|&t| universe.columns[j][t]));
            let drift =
                if trend.unrestricted_terms() > 0 { (levels[rows - 1] - levels[0]) / (rows - 1) as f64 } else { 0.0 };
            changes.clear();
            changes.extend(levels.iter().zip(&levels[1..]).map(|(a, b)| b - a - drift));
            let centre = if trend == Trend::None { 0.0 } else { mean(levels) };
            levels.iter_mut().for_each(|level| *level -= centre);
        }
    }

    /// Column `index` of the layout \[1, t, then for each series its `lags` changes, newest first, and its level\].
    fn get(&self, index: usize, lags: usize) -> &[f64] {
        let column = match index.checked_sub(2).map(|own| (own / (lags + 1), own % (lags + 1))) {
            None => &self.terms[index][..],
            Some((series, lag)) if lag < lags => &self.changes[series][lags - 1 - lag..],
            Some((series, _)) => &self.levels[series][lags - 1..],
        };
        &column[..self.dates.len() - lags]
    }
}

/// The model of every basket.
pub(crate) struct Scorer<'a> {
    pub baskets: &'a Baskets,
    pub trend: Trend,
    pub lags: usize,
    /// The series that share the Gram matrix.
    pub core: Vec<usize>,
}

/// Where a column of a basket's regression comes from.
#[derive(Clone, Copy)]
enum Source {
    Term(usize),
    Member { member: usize, column: usize },
}

/// The core's Gram matrix, and each series' position in it.
struct Shared {
    gram: Mat<f64>,
    observations: usize,
    positions: Vec<Option<usize>>,
}

struct Workspace {
    gram: Batch,
    spectrum: Spectrum,
    own: Columns,
    indices: Vec<usize>,
    diagonal: Vec<coint_linalg::batch::Lanes>,
}

impl Scorer<'_> {
    pub fn design(&self, universe: &Universe, members: &[usize]) -> Result<Design> {
        Ok(Design::new(
            &universe.panel(members)?,
            &Spec { trend: self.trend, lags: Lags::Levels(self.lags), ..Spec::default() },
        )?
        .0)
    }

    fn blocks(&self) -> Blocks {
        let size = self.baskets.size();
        Blocks {
            regressors: self.trend.unrestricted_terms() + size * (self.lags - 1),
            left: size,
            right: size + usize::from(self.trend.has_restricted_term()),
        }
    }

    fn sources(&self) -> Vec<Source> {
        let terms = self.trend.unrestricted_terms();
        let own = (1..self.lags)
            .chain([0, self.lags])
            .flat_map(|column| (0..self.baskets.size()).map(move |member| Source::Member { member, column }));
        (0..terms)
            .map(Source::Term)
            .chain(own)
            .chain(self.trend.has_restricted_term().then_some(Source::Term(terms)))
            .collect()
    }

    fn least_rows(&self) -> usize {
        LEAST_ROWS.max(2 * self.blocks().total() + self.lags)
    }

    fn shared(&self, universe: &Universe) -> Shared {
        let (mut columns, mut positions) = (Columns::default(), vec![None; universe.names.len()]);
        columns.load(universe, self.core.iter().copied(), self.trend);
        if columns.dates.len() < self.least_rows() {
            return Shared { gram: Mat::new(), observations: 0, positions };
        }
        self.core.iter().enumerate().for_each(|(position, &j)| positions[j] = Some(position));
        let (order, observations) = (2 + self.core.len() * (self.lags + 1), columns.dates.len() - self.lags);
        let (mut gram, mut chunk) = (Mat::zeros(order, order), Mat::zeros(CHUNK_ROWS.min(observations), order));
        for first in (0..observations).step_by(CHUNK_ROWS) {
            let height = CHUNK_ROWS.min(observations - first);
            (0..order).for_each(|j| {
                chunk.col_as_slice_mut(j)[..height].copy_from_slice(&columns.get(j, self.lags)[first..first + height])
            });
            add_gram(gram.as_mut(), chunk.subrows(0, height), 1.0);
        }
        Shared { gram, observations, positions }
    }

    /// Writes one basket's Gram matrix into a lane, and returns its T; 0 if its sample is too short.
    fn gather(
        &self,
        universe: &Universe,
        shared: &Shared,
        sources: &[Source],
        members: &[u32],
        lane: usize,
        space: &mut Workspace,
    ) -> usize {
        let is_shared = members.iter().all(|&j| shared.positions[j as usize].is_some());
        let index = |source: &Source| match *source {
            Source::Term(term) => term,
            Source::Member { member, column } => {
                2 + column
                    + (self.lags + 1)
                        * shared.positions[members[member] as usize].filter(|_| is_shared).unwrap_or(member)
            }
        };
        let Workspace { gram, own, indices, .. } = space;
        indices.iter_mut().zip(sources).for_each(|(slot, source)| *slot = index(source));
        if is_shared {
            for (i, &a) in indices.iter().enumerate() {
                gram.row_mut(i)
                    .iter_mut()
                    .zip(&indices[..=i])
                    .for_each(|(entry, &b)| entry.0[lane] = shared.gram[(a.max(b), a.min(b))]);
            }
            return shared.observations;
        }
        own.load(universe, members.iter().map(|&j| j as usize), self.trend);
        if own.dates.len() < self.least_rows() {
            return 0;
        }
        vectorised(
            #[inline(always)]
            || {
                for (i, &a) in indices.iter().enumerate() {
                    for (j, &b) in indices[..=i].iter().enumerate() {
                        gram[(i, j)].0[lane] = dot(own.get(a, self.lags), own.get(b, self.lags));
                    }
                }
            },
        );
        own.dates.len() - self.lags
    }

    /// Hands every basket with its statistic to `sink`, in order. One that cannot be tested has NaN.
    pub fn score(&self, universe: &Universe, run: &Run, mut sink: impl FnMut(Members, f64)) -> Result<()> {
        let (blocks, sources, shared) = (self.blocks(), self.sources(), self.shared(universe));
        let (order, size) = (blocks.total(), self.baskets.size());
        let workspace = || Workspace {
            gram: Batch::zeros(order, order),
            spectrum: Spectrum::new(blocks),
            own: Columns::default(),
            indices: vec![0; order],
            diagonal: vec![],
        };
        let accurate = |members: &[u32]| {
            let regression =
                self.design(universe, &members.iter().map(|&j| j as usize).collect::<Vec<_>>())?.regress()?;
            Result::Ok(regression.canonical().log_terms().iter().sum::<f64>())
        };
        let work = |space: &mut Workspace, unit: u64, out: &mut Vec<(Members, f64)>| {
            out.clear();
            out.extend(self.baskets.unit(unit).map(|members| (members, 0.0)));
            for group in out.chunks_mut(LANES) {
                for (lane, (members, observations)) in group.iter_mut().enumerate() {
                    *observations = self.gather(universe, &shared, &sources, &members[..size], lane, space) as f64;
                }
                space.diagonal.clear();
                space.diagonal.extend((0..order).map(|i| space.gram[(i, i)] * LEAST_PIVOT));
                space.spectrum.load_gram(&mut space.gram);
                let sums = space.spectrum.log_sum(0..size);
                for (lane, (members, statistic)) in group.iter_mut().enumerate() {
                    let is_sound = (0..order).all(|i| space.gram[(i, i)].0[lane].powi(2) > space.diagonal[i].0[lane]);
                    *statistic *= match (*statistic > 0.0, is_sound) {
                        (false, _) => f64::NAN,
                        (_, true) => sums.0[lane],
                        _ => accurate(&members[..size]).unwrap_or(f64::NAN),
                    };
                }
            }
        };
        run.for_each("scanning", 0..self.baskets.units(), workspace, work, |_, out| {
            out.iter().for_each(|&(members, statistic)| sink(members, statistic));
            ControlFlow::Continue(())
        })
    }
}
