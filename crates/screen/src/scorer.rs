//! Johansen's trace statistic at rank 0 for baskets, eight at a time.
//!
//! Series with the same dates share one Gram matrix, so their baskets cost nothing in T. A basket with
//! any other series gets its own, on just the dates that its members share.

use crate::baskets::{Baskets, Members};
use crate::universe::{LEAST_ROWS, Universe};
use coint_core::{Gaps, Result, Stamp};
use coint_linalg::batch::{Batch, LANES, Spectrum, vectorised};
use coint_linalg::{Blocks, Mat, dot, mean};
use coint_monte_carlo::Run;
use coint_regress::{Column, Columns, Series};
use coint_var_model::{Design, Lags, Spec, Trend};
use std::ops::ControlFlow;

/// A pivot below this share of its diagonal has lost too many digits, and the accurate kernel takes over.
const LEAST_PIVOT: f64 = 1e-7;

/// Some series on their common dates.
#[derive(Default)]
struct Common {
    dates: Vec<usize>,
    levels: Vec<Vec<f64>>,
    /// 0 for the equations that span a closed market.
    weights: Option<Vec<f64>>,
}

impl Common {
    fn load(&mut self, universe: &Universe, members: impl Iterator<Item = usize> + Clone, lags: usize) {
        self.dates.clear();
        self.dates.extend(0..universe.stamps.len());
        members.clone().for_each(|j| self.dates.retain(|&t| !universe.columns[j][t].is_nan()));
        self.levels.resize(members.clone().count(), vec![]);
        for (j, levels) in members.zip(&mut self.levels) {
            levels.clear();
            levels.extend(self.dates.iter().map(|&t| universe.columns[j][t]));
        }
        let stamps: Vec<Stamp> =
            self.dates.iter().take_while(|&&t| universe.stamps[t].has_time()).map(|&t| universe.stamps[t]).collect();
        self.weights = Gaps::of_closures(&stamps).weights(lags..self.dates.len(), 0..lags as isize);
    }

    /// 1, t, and then for each series its `lags` changes, newest first, and its level.
    fn columns(&self, trend: Trend, lags: usize) -> Columns<'_> {
        let rows = self.dates.len();
        let of_series = self.levels.iter().filter(|_| rows > 1).flat_map(|values| {
            let series = Series { name: "", values, size: 0.0 };
            let drift =
                if trend.unrestricted_terms() > 0 { (values[rows - 1] - values[0]) / (rows - 1) as f64 } else { 0.0 };
            let level = Column::level(series).lagged(1).less(if trend == Trend::None { 0.0 } else { mean(values) });
            (0..lags as isize).map(move |lag| Column::change(series).lagged(lag).less(drift)).chain([level])
        });
        let columns = [Column::constant(), Column::trend().less(rows as f64 / 2.0)].into_iter().chain(of_series);
        Columns::new(columns.collect(), lags..rows).weighted(self.weights.as_deref())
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
    own: Common,
    /// The columns of one basket, one after another.
    values: Vec<f64>,
    indices: Vec<usize>,
    diagonal: Vec<coint_linalg::batch::Lanes>,
}

impl Scorer<'_> {
    pub fn design(&self, universe: &Universe, members: &[usize]) -> Result<Design> {
        Design::new(
            &universe.panel(members)?,
            &Spec { trend: self.trend, lags: Lags::Levels(self.lags), ..Spec::default() },
        )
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

    /// The columns of some series, unless they have too few observations.
    fn columns<'a>(&self, common: &'a Common) -> Option<Columns<'a>> {
        let least = LEAST_ROWS.max(2 * self.blocks().total() + self.lags);
        Some(common.columns(self.trend, self.lags))
            .filter(|own| own.observations() > 0 && own.observations() + self.lags >= least)
    }

    fn shared(&self, universe: &Universe) -> Shared {
        let (mut common, mut positions) = (Common::default(), vec![None; universe.names.len()]);
        common.load(universe, self.core.iter().copied(), self.lags);
        let Some(columns) = self.columns(&common) else {
            return Shared { gram: Mat::new(), observations: 0, positions };
        };
        self.core.iter().enumerate().for_each(|(position, &j)| positions[j] = Some(position));
        Shared { gram: columns.gram(0..columns.rows.len()), observations: columns.observations(), positions }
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
        let Workspace { gram, own, values, indices, .. } = space;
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
        own.load(universe, members.iter().map(|&j| j as usize), self.lags);
        let Some(columns) = self.columns(own) else { return 0 };
        let rows = columns.rows.len();
        values.resize(rows * indices.len(), 0.0);
        indices.iter().zip(values.chunks_mut(rows)).for_each(|(&index, out)| columns.write(index, 0, out));
        vectorised(
            #[inline(always)]
            || {
                for (i, a) in values.chunks(rows).enumerate() {
                    for (j, b) in values.chunks(rows).take(i + 1).enumerate() {
                        gram[(i, j)].0[lane] = dot(a, b);
                    }
                }
            },
        );
        columns.observations()
    }

    /// Hands every basket with its statistic to `sink`, in order. One that cannot be tested has NaN.
    pub fn score(&self, universe: &Universe, run: &Run, mut sink: impl FnMut(Members, f64)) -> Result<()> {
        let (blocks, sources, shared) = (self.blocks(), self.sources(), self.shared(universe));
        let (order, size) = (blocks.total(), self.baskets.size());
        let workspace = || Workspace {
            gram: Batch::zeros(order, order),
            spectrum: Spectrum::new(blocks),
            own: Common::default(),
            values: vec![],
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

#[test]
fn the_fast_scores_are_those_of_the_accurate_kernel() {
    let panel =
        coint_var_model::Simulation { series: 5, rows: 300, rank: 2, drift: 0.1, ..Default::default() }.run().unwrap();
    let days = panel.stamps().to_vec();
    let minutes = (0..300).map(|row| Stamp::Instant((row / 60 * 1440 + row % 60) * 60_000_000)).collect();
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    [0, 1, 77, 140].into_iter().for_each(|row| columns[4][row] = f64::NAN);
    for stamps in [days, minutes] {
        let universe = Universe { names: panel.names().to_vec(), stamps, columns: columns.clone() };
        for (trend, size, lags) in Trend::ALL.into_iter().flat_map(|trend| [(trend, 2, 1), (trend, 3, 3)]) {
            let baskets = Baskets { free: size, fixed: vec![], pools: vec![(0..5).collect()] };
            let (scorer, mut seen) = (Scorer { baskets: &baskets, trend, lags, core: universe.core() }, 0);
            let compare = |members: Members, fast: f64| {
                let design = scorer.design(&universe, &members.map(|j| j as usize)[..size]).unwrap();
                let accurate = design.observations() as f64
                    * design.regress().unwrap().canonical().log_terms().iter().sum::<f64>();
                assert!((fast / accurate - 1.0).abs() < 1e-8, "{trend}: {fast} and {accurate}");
                seen += 1;
            };
            scorer.score(&universe, &Run::default(), compare).unwrap();
            assert_eq!(seen, 10);
        }
    }
}
