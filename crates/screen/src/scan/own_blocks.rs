//! For pairs with blanks: each series' own products, over just the equations that its partner has too.

use super::baskets::Stage;
use super::layout::{Layout, Source};
use coint_linalg::Mat;
use std::ops::Range;

/// The products among the terms and the columns of each single series, as packed lower triangles.
pub(crate) struct OwnBlocks {
    /// The entries (row, column) of a pair's Gram matrix that join its two members.
    pub between: Vec<(usize, usize)>,
    /// For each member, the others, with their places in its block.
    pub within: [Vec<(usize, usize, usize)>; 2],
    entries: usize,
    /// Over all the equations that the series has.
    totals: Vec<f64>,
    /// For each series and each of its partners, over the equations that the partner lacks.
    lacking: Vec<Vec<f64>>,
}

fn packed(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

impl OwnBlocks {
    pub fn new(layout: Layout, stage: &Stage) -> Self {
        let (entries, count) = (packed(layout.terms() + layout.width(), 0), stage.series.len());
        let partners = |i: usize| if i < stage.anchors { count } else { stage.anchors };
        let lacking = (0..count).map(|i| vec![0.0; entries * partners(i)]).collect();
        let (sources, mut between, mut within) = (layout.sources(2), vec![], [vec![], vec![]]);
        let member = |i: usize| if let Source::Member { member, .. } = sources[i] { Some(member) } else { None };
        let place = |i: usize| layout.index(sources[i], |_| 0);
        for (i, j) in (0..sources.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            match (member(i), member(j)) {
                (Some(a), Some(b)) if a != b => between.push((i, j)),
                (a, b) => within[a.or(b).unwrap_or(0)].push((i, j, packed(place(i), place(j)))),
            }
        }
        Self { between, within, entries, totals: vec![0.0; entries * count], lacking }
    }

    /// Adds a `chunk` of equations, in which each of the `holes` is a series and a run of rows that it lacks.
    pub fn add(&mut self, layout: Layout, chunk: &Mat<f64>, holes: &[(usize, Range<usize>)]) {
        let (entries, terms, rows) = (self.entries, layout.terms(), chunk.nrows());
        let (mut running, mut is_held) = (vec![0.0; (rows + 1) * entries], vec![1.0; rows]);
        let mut values = vec![0.0; terms + layout.width()];
        for (series, (total, lacking)) in self.totals.chunks_mut(entries).zip(&mut self.lacking).enumerate() {
            is_held.fill(1.0);
            holes.iter().filter(|(j, _)| *j == series).for_each(|(_, run)| is_held[run.clone()].fill(0.0));
            let column = |i: usize| chunk.col_as_slice(if i < terms { i } else { i + layout.width() * series });
            let columns: Vec<&[f64]> = (0..values.len()).map(column).collect();
            for t in 0..rows {
                values.iter_mut().zip(&columns).for_each(|(value, column)| *value = column[t] * is_held[t]);
                let (before, after) = running[t * entries..].split_at_mut(entries);
                let mut sums = after.iter_mut().zip(&*before);
                for (i, a) in values.iter().enumerate() {
                    values[..=i].iter().zip(&mut sums).for_each(|(b, (after, before))| *after = before + a * b);
                }
            }
            let up_to = |row: usize| &running[row * entries..][..entries];
            total.iter_mut().zip(up_to(rows)).for_each(|(total, sum)| *total += sum);
            let partners = lacking.len() / entries;
            for (partner, run) in holes.iter().take_while(|(j, _)| *j < partners) {
                let sums = lacking[partner * entries..].iter_mut().zip(up_to(run.end).iter().zip(up_to(run.start)));
                sums.for_each(|(sum, (end, start))| *sum += end - start);
            }
        }
    }

    /// The total of one series, and what its `partner` lacks of it.
    pub fn of(&self, series: usize, partner: usize) -> (&[f64], &[f64]) {
        (&self.totals[series * self.entries..], &self.lacking[series][partner * self.entries..])
    }
}
