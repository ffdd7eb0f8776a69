//! Johansen's trace statistic at rank 0 for baskets, eight at a time.
//!
//! The baskets of a stage share one Gram matrix, and cost nothing in T. Any other basket gets its own.

use super::baskets::{Baskets, Stage};
use super::layout::{Aligned, Layout, Source};
use super::relation::Relation;
use super::shared::{Corrections, Shared};
use super::universe::Universe;
use coint_core::Result;
use coint_linalg::batch::{Batch, LANES, Spectrum, vectorised};
use coint_linalg::dot;
use coint_monte_carlo::Run;
use std::ops::ControlFlow;

/// A pivot below this share of its diagonal has lost too many digits, and the accurate kernel takes over.
const LEAST_PIVOT: f64 = 1e-7;

/// Scores baskets of one size in one universe.
pub(crate) struct Scorer<'a> {
    layout: Layout,
    universe: &'a Universe,
    size: usize,
    sources: Vec<Source>,
}

struct Workspace {
    gram: Batch,
    /// The diagonal that sets each column's rounding error.
    scales: Batch,
    spectrum: Spectrum,
    corrections: Option<Corrections>,
    /// The columns of one basket, one after another.
    values: Vec<f64>,
    positions: Vec<usize>,
}

/// The members of some baskets, one basket after another, and their statistics.
type Scored = (Vec<usize>, Vec<f64>);

impl<'a> Scorer<'a> {
    pub fn new(layout: Layout, universe: &'a Universe, size: usize) -> Self {
        Self { layout, universe, size, sources: layout.sources(size) }
    }

    /// Hands every basket with its statistic to `sink`, in a fixed order. One that cannot be tested has NaN.
    pub fn score(&self, baskets: &Baskets, run: &Run, mut sink: impl FnMut(&[usize], f64)) -> Result<()> {
        let mut sink = |_, (members, statistics): &mut Scored| {
            members.chunks(self.size).zip(statistics).for_each(|(members, statistic)| sink(members, *statistic));
            ControlFlow::Continue(())
        };
        match baskets {
            Baskets::Named(all) => {
                let work = |space: &mut Workspace, unit: u64, out: &mut Scored| {
                    out.0.clear();
                    out.0.extend(all[unit as usize * LANES..].iter().take(LANES).flatten());
                    self.unit(None, space, out);
                };
                run.for_each("scanning", 0..all.len().div_ceil(LANES) as u64, || self.workspace(None), work, sink)
            }
            Baskets::Listed(stages) => stages.iter().try_for_each(|stage| self.stage(stage, run, &mut sink)),
        }
    }

    fn stage(&self, stage: &Stage, run: &Run, sink: impl FnMut(u64, &mut Scored) -> ControlFlow<()>) -> Result<()> {
        let shared = Shared::new(self.layout, self.universe, stage);
        let work = |space: &mut Workspace, unit: u64, out: &mut Scored| {
            space.positions.clear();
            stage.unit(unit, &mut space.positions);
            out.0.clear();
            out.0.extend(space.positions.iter().map(|&position| stage.series[position]));
            self.unit(shared.as_ref(), space, out);
        };
        run.for_each("scanning", 0..stage.units(), || self.workspace(shared.as_ref()), work, sink)
    }

    fn workspace(&self, shared: Option<&Shared<'_>>) -> Workspace {
        let order = self.sources.len();
        Workspace {
            gram: Batch::zeros(order, order),
            scales: Batch::zeros(1, order),
            spectrum: Spectrum::new(self.layout.blocks(self.size)),
            corrections: shared.map(|shared| shared.corrections(order)),
            values: vec![],
            positions: vec![],
        }
    }

    fn unit(&self, shared: Option<&Shared<'_>>, space: &mut Workspace, (members, statistics): &mut Scored) {
        let (size, order, least) = (self.size, self.sources.len(), self.layout.least_observations(self.size));
        statistics.clear();
        for group in members.chunks(size * LANES) {
            let mut observations = [0; LANES];
            for (lane, members) in group.chunks(size).enumerate() {
                let gathered = shared.zip(space.corrections.as_mut()).and_then(|(shared, corrections)| {
                    let positions = &space.positions[(statistics.len() + lane) * size..][..size];
                    shared.gather(positions, &self.sources, lane, (&mut space.gram, &mut space.scales), corrections)
                });
                observations[lane] = gathered.or_else(|| self.own_gram(members, lane, space)).unwrap_or(0);
            }
            space.corrections.iter_mut().for_each(|corrections| corrections.apply(&mut space.gram));
            space.spectrum.load_gram(&mut space.gram);
            let sums = space.spectrum.log_sum(0..size);
            statistics.extend(group.chunks(size).enumerate().map(|(lane, members)| {
                let is_sound =
                    |i: usize| space.gram[(i, i)].0[lane].powi(2) > LEAST_PIVOT * space.scales[(0, i)].0[lane];
                match (observations[lane] >= least, (0..order).all(is_sound)) {
                    (false, _) => f64::NAN,
                    (_, true) => observations[lane] as f64 * sums.0[lane],
                    _ => Relation::fit(self.layout, self.universe, members).map_or(f64::NAN, |own| own.statistic()),
                }
            }));
        }
    }

    /// Multiplies out one basket on its common dates, into a lane. Returns its T.
    fn own_gram(&self, members: &[usize], lane: usize, space: &mut Workspace) -> Option<usize> {
        let aligned = Aligned::new(self.layout, self.universe, members, &self.universe.dates(members.iter().copied()))?;
        let (columns, Workspace { gram, scales, values, .. }) = (aligned.columns(), space);
        let rows = columns.rows.len();
        values.resize(rows * self.sources.len(), 0.0);
        for (&source, out) in self.sources.iter().zip(values.chunks_mut(rows)) {
            columns.write(self.layout.index(source, |member| member), 0, out);
        }
        vectorised(
            #[inline(always)]
            || {
                for (i, a) in values.chunks(rows).enumerate() {
                    for (j, b) in values.chunks(rows).take(i + 1).enumerate() {
                        gram[(i, j)].0[lane] = dot(a, b);
                    }
                    scales[(0, i)].0[lane] = gram[(i, i)].0[lane];
                }
            },
        );
        Some(columns.observations())
    }
}

#[test]
fn the_fast_scores_are_those_of_the_accurate_kernel() {
    use coint_core::Stamp;
    use coint_var_model::{Simulation, Trend};
    const ROWS: usize = 700;
    let panel = Simulation { series: 7, rows: ROWS, rank: 2, drift: 0.1, ..Default::default() }.run().unwrap();
    let stamps = |time: fn(i64) -> i64| (0..ROWS as i64).map(|row| Stamp::Instant(time(row) * 60_000_000)).collect();
    let calendars = [panel.stamps().to_vec(), stamps(|row| row / 60 * 1440 + row % 60), stamps(|row| row * 240)];
    let blanks: [fn(usize, usize) -> bool; 5] = [
        |_, _| false,
        |j, t| t < [0, 3, 5, 200, 201, 0, 550][j],
        |j, t| t < 40 * j || t >= ROWS - [0, 90, 1, 0, 2, 300, 0][j],
        |j, t| j > 0 && (t * t + 31 * j * t + j) % 97 < 2 || j == 4 && (510..516).contains(&t),
        |j, t| j < 3 && t % 7 > 4 || j == 5 && t == 300,
    ];
    let mut case = 0;
    for (stamps, is_blank) in calendars.iter().flat_map(|stamps| blanks.map(|is_blank| (stamps, is_blank))) {
        let column = |j: usize| (0..ROWS).map(|t| if is_blank(j, t) { f64::NAN } else { panel.column(j)[t] }).collect();
        let (names, columns) = (panel.names().to_vec(), (0..7).map(column).collect());
        let mut universe = Universe { names, stamps: stamps.clone(), columns, weights: None };
        for (trend, (fixed, size)) in Trend::ALL
            .into_iter()
            .flat_map(|trend| [(vec![], 2), (vec![], 3), (vec![1], 2), (vec![1], 4)].map(|shape| (trend, shape)))
        {
            case += 1;
            universe.weights = (case % 7 < 4).then(|| (0..ROWS).map(|t| 1.5 + (t as f64).sin()).collect());
            let (layout, mut seen) = (Layout { trend, lags: 1 + case % 3 }, 0);
            let pools = super::baskets::Pools { pools: vec![(0..7).filter(|j| !fixed.contains(j)).collect()], fixed };
            let compare = |members: &[usize], fast: f64| {
                let accurate = Relation::fit(layout, &universe, members).unwrap().statistic();
                assert!((fast / accurate - 1.0).abs() < 1e-8, "case {case}, {members:?}: {fast} and {accurate}");
                seen += 1;
            };
            Scorer::new(layout, &universe, size)
                .score(&pools.listed(size, &universe), &Run::default(), compare)
                .unwrap();
            assert_eq!(seen, pools.count(size));
        }
    }
}
