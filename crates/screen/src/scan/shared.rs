//! One Gram matrix for all baskets of a stage, whatever their blanks.
//!
//! A series' columns are 0 in the equations that it lacks. The product of two series then covers just the equations
//! that both have, and a basket needs two corrections, whose cost follows its blanks and not its rows:
//!
//! - Equations that another member lacks come off. For pairs they are summed beforehand, from running sums.
//! - Equations that reach back across a blank, to the basket's last common date, are added.

use super::baskets::Stage;
use super::layout::{Aligned, Layout, Source, closures};
use super::own_blocks::OwnBlocks;
use super::universe::Universe;
use coint_linalg::batch::Batch;
use coint_linalg::{Mat, add_gram, add_product};
use std::ops::Range;

/// No basket is corrected by more equations than this, or than a quarter of all. Beyond, its own product is faster.
const MOST_CORRECTIONS: usize = 4096;

pub(crate) struct Shared<'a> {
    stage: &'a Stage,
    universe: &'a Universe,
    aligned: Aligned<'a>,
    /// The lower triangle; for pairs, only the columns of the anchors.
    gram: Mat<f64>,
    /// The runs of blanks of each series, as positions among the stage's dates.
    blanks: Vec<Vec<Range<usize>>>,
    /// The rows of the universe on which a series follows a closed market.
    closures: Vec<Vec<usize>>,
    /// The number of observations before each date.
    observed: Vec<usize>,
    /// For pairs with blanks.
    own: Option<OwnBlocks>,
}

fn runs_of_blanks(values: &[f64]) -> Vec<Range<usize>> {
    let mut runs = vec![];
    if coint_linalg::mean(values).is_nan() {
        (0..values.len()).filter(|&t| values[t].is_nan()).for_each(|t| join(&mut runs, t..t + 1));
    }
    runs
}

/// Appends a run that starts no earlier than the last one.
#[inline(always)]
fn join(runs: &mut Vec<Range<usize>>, next: Range<usize>) {
    match runs.last_mut() {
        Some(last) if next.start <= last.end => last.end = last.end.max(next.end),
        _ => runs.push(next),
    }
}

/// The rows among `rows` whose equation needs a value from one of the `blanks`, in runs.
fn lacking(blanks: &[Range<usize>], lags: usize, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut done = rows.start;
    blanks.iter().filter_map(move |run| {
        let own = run.start.max(done)..(run.end + lags).min(rows.end);
        (!own.is_empty()).then(|| {
            done = own.end;
            own
        })
    })
}

/// Equations that are to be added to a batch of Gram matrices, or taken off.
pub(crate) struct Equations {
    rows: Batch,
    most: usize,
    used: usize,
}

impl Equations {
    fn new(most: usize, order: usize) -> Self {
        Self { rows: Batch::zeros(most, order), most, used: 0 }
    }

    /// Adds their products to `gram`, and forgets them.
    fn drain_into(&mut self, gram: &mut Batch) {
        gram.add_gram(&self.rows, self.used);
        (0..std::mem::take(&mut self.used)).for_each(|row| self.rows.row_mut(row).fill(Default::default()));
    }
}

/// The corrections to one batch of baskets.
pub(crate) struct Corrections {
    added: Equations,
    removed: Equations,
    products: Batch,
    unsorted: Vec<Range<usize>>,
    blanks: Vec<Range<usize>>,
    /// The rows that one equation reads, newest first.
    path: Vec<usize>,
    indices: Vec<usize>,
}

impl Corrections {
    pub fn apply(&mut self, gram: &mut Batch) {
        if self.added.used > 0 {
            self.added.drain_into(gram);
        }
        if self.removed.used > 0 {
            self.products.clear();
            self.removed.drain_into(&mut self.products);
            for i in 0..self.indices.len() {
                (0..=i).for_each(|j| gram[(i, j)] = gram[(i, j)] - self.products[(i, j)]);
            }
        }
    }
}

impl<'a> Shared<'a> {
    /// `None` if the stage's dates leave no equation.
    pub fn new(layout: Layout, universe: &'a Universe, stage: &'a Stage) -> Option<Self> {
        let aligned = Aligned::new(layout, universe, &stage.series, &stage.dates)?;
        let blanks: Vec<_> = aligned.levels.iter().map(|values| runs_of_blanks(values)).collect();
        let (count, columns, lags) = (stage.series.len(), aligned.columns(), layout.lags);
        let is_whole = stage.anchors == count && blanks.iter().all(Vec::is_empty);
        let mut own = (stage.fixed + stage.free == 2 && !is_whole).then(|| OwnBlocks::new(layout, stage));
        let order = columns.columns.len();
        let leading = layout.terms() + layout.width() * if own.is_some() { stage.anchors } else { count };
        let mut gram = Mat::zeros(order, leading);
        for (first, mut chunk) in columns.chunks(0..columns.rows.len()) {
            let rows = lags + first..lags + first + chunk.nrows();
            let in_chunk = |run: Range<usize>| run.start - rows.start..run.end - rows.start;
            let of_series = |j: usize| lacking(&blanks[j], lags, rows.clone()).map(move |run| (j, in_chunk(run)));
            let holes: Vec<(usize, Range<usize>)> = (0..count).flat_map(of_series).collect();
            for (j, run) in &holes {
                let start = layout.terms() + layout.width() * j;
                (start..start + layout.width()).for_each(|i| chunk.col_as_slice_mut(i)[run.clone()].fill(0.0));
            }
            let ((top, bottom), (left, right)) = (gram.split_at_row_mut(leading), chunk.split_at_col(leading));
            add_gram(top, left, 1.0);
            add_product(bottom, right.transpose(), left, 1.0);
            own.iter_mut().for_each(|own| own.add(layout, &chunk, &holes));
        }
        let counts = (0..aligned.rows).map(|t| t >= lags && columns.weights.is_none_or(|all| all[t - lags] > 0.0));
        let sums = counts.scan(0, |sum, counts| Some(*sum + usize::from(counts)).inspect(|next| *sum = *next));
        let observed = std::iter::once(0).chain(sums).collect();
        let after_closures = |&j: &usize| {
            let dates = universe.dates([j]);
            closures(universe, &dates).0.into_iter().map(|i| dates[i]).collect()
        };
        let can_close = !is_whole && universe.stamps[0].has_time();
        let closures = stage.series.iter().filter(|_| can_close).map(after_closures).collect();
        Some(Self { stage, universe, aligned, gram, blanks, closures, observed, own })
    }

    /// Room for the corrections to baskets with so many columns.
    pub fn corrections(&self, order: usize) -> Corrections {
        let has_blanks = self.blanks.iter().any(|own| !own.is_empty());
        let most = if has_blanks { MOST_CORRECTIONS.min(self.aligned.rows / 4) } else { 0 };
        Corrections {
            added: Equations::new(most, order),
            removed: Equations::new(if self.own.is_some() { 0 } else { most }, order),
            products: Batch::zeros(order, order),
            unsorted: vec![],
            blanks: vec![],
            path: vec![0; self.aligned.layout.width()],
            indices: vec![0; order],
        }
    }

    /// Writes the products of the basket at these `positions` into one lane of `gram`, its corrections into `space`,
    /// and the diagonal before any of them into `scales`. Returns its T, or `None` if it needs a product of its own.
    pub fn gather(
        &self,
        positions: &[usize],
        sources: &[Source],
        lane: usize,
        (gram, scales): (&mut Batch, &mut Batch),
        space: &mut Corrections,
    ) -> Option<usize> {
        let layout = self.aligned.layout;
        let is_whole = positions.iter().all(|&j| self.blanks[j].is_empty());
        let observations =
            if is_whole { self.observed[self.aligned.rows] } else { self.correct(positions, lane, space)? };
        space.indices.iter_mut().zip(sources).for_each(|(slot, &own)| *slot = layout.index(own, |i| positions[i]));
        let indices = &space.indices;
        let Some(own) = &self.own else {
            for (i, &a) in indices.iter().enumerate() {
                let row = gram.row_mut(i).iter_mut().zip(&indices[..=i]);
                row.for_each(|(entry, &b)| entry.0[lane] = self.gram[(a.max(b), a.min(b))]);
                scales[(0, i)].0[lane] = gram[(i, i)].0[lane];
            }
            return Some(observations);
        };
        let blocks = [own.of(positions[0], positions[1]), own.of(positions[1], positions[0])];
        for &(i, j) in &own.between {
            gram[(i, j)].0[lane] = self.gram[(indices[i].max(indices[j]), indices[i].min(indices[j]))];
        }
        for ((total, lacking), within) in blocks.into_iter().zip(&own.within) {
            for &(i, j, entry) in within {
                gram[(i, j)].0[lane] = total[entry] - lacking[entry];
                if i == j {
                    scales[(0, i)].0[lane] = total[entry];
                }
            }
        }
        Some(observations)
    }

    /// Notes the equations that a basket with blanks gains and loses, and returns its T.
    fn correct(&self, positions: &[usize], lane: usize, space: &mut Corrections) -> Option<usize> {
        let Corrections { added, removed, unsorted, blanks, path, .. } = space;
        let Aligned { layout, rows, ref weights, .. } = self.aligned;
        let lags = layout.lags;
        unsorted.clear();
        positions.iter().for_each(|&j| unsorted.extend_from_slice(&self.blanks[j]));
        unsorted.sort_unstable_by_key(|run| run.start);
        blanks.clear();
        unsorted.iter().for_each(|run| join(blanks, run.clone()));

        let (lost, inner) =
            (|| lacking(blanks, lags, lags..rows), blanks.iter().filter(|run| run.start > 0 && run.end < rows));
        let (bridges, removals) =
            (inner.count() * lags, if self.own.is_some() { 0 } else { lost().map(|run| run.len()).sum() });
        // A basket's trend counts its own rows, so it runs apart from the stage's after a blank.
        if bridges > added.most || removals > removed.most || (bridges > 0 && layout.terms() > 1) {
            return None;
        }
        for (number, row) in lost().flatten().take(removals).enumerate() {
            path.iter_mut().enumerate().for_each(|(lag, own)| *own = row - lag);
            let weight = weights.as_ref().map_or(1.0, |all| all[row - lags]);
            self.write(positions, path, weight, (removed, number), lane);
        }
        let mut gained = 0;
        for (i, run) in blanks.iter().enumerate().filter(|(_, run)| run.start > 0) {
            for row in run.end..blanks.get(i + 1).map_or(rows, |next| next.start).min(run.end + lags) {
                if reaches_back(row, &blanks[..=i], path) && !self.spans_a_closure(positions, path) {
                    let weight = self.universe.weights.as_ref().map_or(1.0, |all| all[self.stage.dates[row]]);
                    self.write(positions, path, weight, (added, gained), lane);
                    gained += 1;
                }
            }
        }
        Some(
            self.observed[rows] + gained
                - lost().map(|run| self.observed[run.end] - self.observed[run.start]).sum::<usize>(),
        )
    }

    fn spans_a_closure(&self, positions: &[usize], path: &[usize]) -> bool {
        let (first, last) = (self.stage.dates[path[path.len() - 1]], self.stage.dates[path[0]]);
        let spans = |own: &Vec<usize>| own.get(own.partition_point(|&t| t <= first)).is_some_and(|&t| t <= last);
        positions.iter().filter_map(|&j| self.closures.get(j)).any(spans)
    }

    /// Writes the equation that reads the rows of `path`, in the order of [`Layout::sources`]. A member that is blank
    /// on any of them stays 0.
    #[inline(always)]
    fn write(
        &self,
        positions: &[usize],
        path: &[usize],
        weight: f64,
        (equations, number): (&mut Equations, usize),
        lane: usize,
    ) {
        let (Aligned { layout, levels, centres, .. }, row) = (&self.aligned, equations.rows.row_mut(number));
        let (outside, size, lags) = (layout.trend.unrestricted_terms(), positions.len(), layout.lags);
        for term in 0..layout.terms() {
            let value = if term == 0 { 1.0 } else { self.aligned.time(path[0]) };
            row[if term < outside { term } else { row.len() - 1 }].0[lane] = weight * value;
        }
        for (first, &j) in (outside..).zip(positions) {
            let (x, (drift, mean)): (&[f64], _) = (&levels[j], centres[j]);
            if path.iter().any(|&t| x[t].is_nan()) {
                continue;
            }
            for lag in 0..lags {
                let block = if lag == 0 { lags - 1 } else { lag - 1 };
                row[first + block * size].0[lane] = weight * (x[path[lag]] - x[path[lag + 1]] - drift);
            }
            row[first + lags * size].0[lane] = weight * (x[path[1]] - mean);
        }
        equations.used = equations.used.max(number + 1);
    }
}

/// Fills `path` with `row` and the rows before it that are not among the `blanks`, if there are enough of them.
fn reaches_back(mut row: usize, mut blanks: &[Range<usize>], path: &mut [usize]) -> bool {
    path[0] = row;
    for slot in &mut path[1..] {
        if let Some((run, earlier)) = blanks.split_last().filter(|(run, _)| run.end == row) {
            (row, blanks) = (run.start, earlier);
        }
        let Some(before) = row.checked_sub(1) else { return false };
        (row, *slot) = (before, before);
    }
    true
}
