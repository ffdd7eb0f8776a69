//! Open, high, low and close, known by their shape and not by their names.

use crate::table::Table;

/// A table with more columns of numbers is no price file.
const MOST_COLUMNS: usize = 14;
/// A candle opens where the last one closed, so that step is the short one: the night against a day, a night and a
/// day. The ratio is 0.58 if night and day are equally volatile, and near 1 for two series that are not a candle.
const OPENING_RATIO: f64 = 0.75;
/// A random walk's range over a period is twice its mean change. Separate series lie further apart.
const WIDEST_RANGE: f64 = 5.0;

/// The columns of a candle.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candle {
    pub open: usize,
    pub high: usize,
    pub low: usize,
    pub close: usize,
}

impl Candle {
    /// The candle among `columns`, if there is exactly one. Its rows are taken to start with the oldest.
    pub fn find(table: &Table, columns: &[usize]) -> Option<Self> {
        let best = Self::best(table, columns)?;
        let own = [best.open, best.high, best.low, best.close];
        let rest: Vec<usize> = columns.iter().copied().filter(|j| !own.contains(j)).collect();
        Self::best(table, &rest).is_none().then_some(best)
    }

    /// The same candle in a table that starts with its latest row.
    pub fn reversed(self) -> Self {
        Self { open: self.close, close: self.open, ..self }
    }

    fn best(table: &Table, columns: &[usize]) -> Option<Self> {
        if !(4..=MOST_COLUMNS).contains(&columns.len()) {
            return None;
        }
        let head = |j: usize| table.columns[j].head().unwrap_or_default();
        let is_above = |a: usize, b: usize| a != b && !head(a).iter().zip(head(b)).any(|(a, b)| a < b);
        let distance =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).filter(|gap| !gap.is_nan()).sum::<f64>();
        let later = |j: usize| head(j).get(1..).unwrap_or_default();
        let mut found: Vec<(f64, Self)> = vec![];
        for (&high, &low) in pairs(columns).filter(|&(&high, &low)| is_above(high, low)) {
            let inside: Vec<usize> =
                columns.iter().copied().filter(|&j| is_above(high, j) && is_above(j, low)).collect();
            for (&first, &second) in pairs(&inside).filter(|(first, second)| first < second) {
                let (forward, backward) = (distance(later(first), head(second)), distance(later(second), head(first)));
                let ratio = forward.min(backward) / forward.max(backward);
                let is_narrow =
                    distance(later(high), later(low)) < WIDEST_RANGE * distance(later(second), head(second));
                if ratio < OPENING_RATIO && is_narrow {
                    let (open, close) = if forward < backward { (first, second) } else { (second, first) };
                    found.push((ratio, Self { open, high, low, close }));
                }
            }
        }
        found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candle)| candle)
    }
}

fn pairs(columns: &[usize]) -> impl Iterator<Item = (&usize, &usize)> {
    columns.iter().flat_map(move |first| columns.iter().map(move |second| (first, second)))
}
