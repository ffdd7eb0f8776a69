//! Which columns tell the series of a long table apart. All rows have a say in it.

use crate::date_column::Stamps;
use crate::plan::Plan;
use crate::table::{Cells, Labels, Table, Task};
use crate::vocabulary::{Field, is_key_word, is_listing_word, is_remark_word};
use coint_core::{Error, Opt, Result, Stamp, listed};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

/// A unit of an undated table has at least so many rows, or it is no series.
const LEAST_ROWS: usize = 5;

/// A number for each item, the same for equal ones, and how many differ.
#[derive(Clone)]
pub(crate) struct Classes {
    pub of: Vec<u32>,
    pub count: usize,
}

impl Classes {
    fn new<Item: Hash + Eq + Copy>(items: impl Iterator<Item = Item>) -> Self {
        let (mut known, mut last) = (HashMap::new(), None);
        let class = |item: Item| {
            let next = known.len() as u32;
            let same = last.filter(|&(before, _)| before == item).map(|(_, class)| class);
            last.insert((item, same.unwrap_or_else(|| *known.entry(item).or_insert(next)))).1
        };
        Self { of: items.map(class).collect(), count: known.len() }
    }

    /// The classes split by the labels of their rows, which repeat if the dates are spread over columns.
    fn split(&self, labels: &Labels) -> Self {
        Self::new(self.pairs(labels))
    }

    fn pairs(&self, labels: &Labels) -> impl Iterator<Item = u64> {
        self.of.iter().zip(labels.rows.iter().cycle()).map(|(&class, &label)| u64::from(label) << 32 | u64::from(class))
    }

    fn count_split(&self, labels: &Labels) -> usize {
        let mut pairs: Vec<u64> = self.pairs(labels).collect();
        pairs.sort_unstable();
        pairs.chunk_by(|a, b| a == b).count()
    }
}

/// The key columns from left to right, and the unit of each row.
pub(crate) struct Keys<'a> {
    pub columns: Vec<(usize, Cow<'a, Labels>)>,
    pub units: Classes,
    /// Eurostat packs its dimensions into one cell, as in `Q,EUR,AT`. These are the ones that vary; else empty.
    varying: Vec<bool>,
}

impl<'a> Keys<'a> {
    fn none(table: &Table) -> Self {
        Self {
            columns: vec![],
            units: Classes { of: vec![0; table.rows], count: 1 },
            varying: if table.is_eurostat_bulk() { varying(&table.columns[0].labels(table.rows)) } else { vec![] },
        }
    }

    fn add(&mut self, column: usize, labels: Cow<'a, Labels>) {
        self.units = self.units.split(&labels);
        self.columns.insert(self.columns.partition_point(|(other, _)| *other < column), (column, labels));
    }

    pub fn new(table: &'a Table, plan: &Plan, stamps: &Stamps, task: Task<'_>) -> Result<Self> {
        let mut keys = Self::none(table);
        plan.unit.into_iter().for_each(|j| keys.add(j, table.columns[j].labels(table.rows)));
        if task.layout.has_no_key() || plan.keys.is_empty() {
            return Ok(keys);
        }
        if !task.layout.key.is_empty() {
            plan.keys.iter().for_each(|&j| keys.add(j, table.columns[j].labels(table.rows)));
            return Ok(keys);
        }
        let name = |j: usize| table.columns[j].name();
        let is_text = |&j: &usize| matches!(table.columns[j].cells, Cells::Labels(_));
        let (texts, numbers): (Vec<usize>, Vec<usize>) =
            plan.keys.iter().filter(|&&j| !is_remark_word(name(j))).partition(|j| is_text(j));
        let with_labels = |columns: &[usize]| -> Vec<(usize, Cow<'a, Labels>)> {
            let labelled = columns.iter().map(|&j| (j, table.columns[j].labels(table.rows)));
            labelled.filter(|(_, labels)| labels.entries.len() > 1).collect()
        };
        let mut candidates = with_labels(&texts);
        let is_in_order = stamps.stamps.is_sorted_by(|a, b| a < b) || stamps.stamps.is_sorted_by(|a, b| a > b);
        if is_in_order && candidates.is_empty() {
            return Ok(keys);
        }
        let is_ticks = are_ticks(&stamps.stamps);
        if !is_in_order {
            let months = stamps.months.iter().copied().chain(std::iter::repeat(0));
            let mut cells = Classes::new(
                stamps.stamps.iter().zip(months).enumerate().map(|(row, (stamp, months))| (stamp.ok_or(row), months)),
            );
            cells = keys.columns.iter().fold(cells, |cells, (_, units)| cells.split(units));
            keys.resolve_repeats(&mut cells, &mut candidates, table, false);
            if cells.count < cells.of.len() && plan.unit.is_none() {
                let is_value = |j: usize| {
                    Field::of(name(j)).is_some()
                        || plan.blocks.iter().any(|block| matches!(&block.values[..], [only] if only.column == j))
                };
                let is_code = |&j: &usize| is_key_word(name(j)) || !(is_ticks || is_value(j));
                let codes: Vec<usize> = numbers.into_iter().filter(is_code).collect();
                keys.resolve_repeats(&mut cells, &mut with_labels(&codes), table, true);
            }
        }
        // Units need not share a stamp, as when venues report ticks.
        for (j, labels) in candidates {
            let may_be_key = match is_key_word(name(j)) {
                true => {
                    (is_ticks || (keys.columns.is_empty() && is_listing_word(name(j))))
                        && 2 * labels.entries.len() <= table.rows
                }
                false => is_ticks && LEAST_ROWS * labels.entries.len() <= table.rows,
            };
            if !may_be_key || stamps.stamps.len() != table.rows || !keys.overlap(&labels, &stamps.stamps) {
                continue;
            }
            if !is_key_word(name(j)) {
                let (key, none) = (Opt::Key.set(table.label(j)), Opt::Key.set("none"));
                let message =
                    format!("{}: the ticks differ in `{}` ({})", task.origin.name, name(j), listed(&labels.entries));
                return Err(Error::input(
                    message,
                    format!("use {key} if these are separate series; else name the keys, or use {none}"),
                ));
            }
            keys.add(j, labels);
        }
        Ok(keys)
    }

    /// Takes the column that tells most rows of one date apart, until none does so for a fair share of them.
    fn resolve_repeats(
        &mut self,
        cells: &mut Classes,
        candidates: &mut Vec<(usize, Cow<'a, Labels>)>,
        table: &Table,
        must_resolve: bool,
    ) {
        while cells.count < cells.of.len() {
            let repeats = cells.of.len() - cells.count;
            let merit = |(i, (j, labels)): (usize, &(usize, Cow<'_, Labels>))| {
                let (gain, is_named) = (cells.count_split(labels) - cells.count, is_key_word(table.columns[*j].name()));
                let is_shared = 2 * labels.entries.len() <= cells.of.len();
                let is_fair = match must_resolve && !is_named {
                    true => gain == repeats && 2 * gain >= cells.count,
                    false => 10 * gain >= cells.count || (gain == repeats && (is_named || gain >= 3)),
                };
                let is_worded = !labels.entries.iter().all(|entry| entry.parse::<f64>().is_ok());
                (gain > 0 && is_fair && is_shared).then_some((
                    gain,
                    Reverse(labels.entries.len()),
                    is_named,
                    is_worded,
                    Reverse(i),
                ))
            };
            let Some((gain, .., Reverse(best))) = candidates.iter().enumerate().filter_map(merit).max() else { return };
            let (column, labels) = candidates.remove(best);
            if gain == repeats {
                cells.count = cells.of.len();
            } else {
                *cells = cells.split(&labels);
            }
            self.add(column, labels);
        }
    }

    /// Whether the labels split some unit into groups that are observed over the same stretch of time.
    fn overlap(&self, labels: &Labels, stamps: &[Option<Stamp>]) -> bool {
        let mut spans: HashMap<(u32, u32), (Stamp, Stamp)> = HashMap::new();
        for (row, stamp) in stamps.iter().enumerate().filter_map(|(row, stamp)| Some((row, (*stamp)?))) {
            let span = spans.entry((self.units.of[row], labels.rows[row])).or_insert((stamp, stamp));
            *span = (span.0.min(stamp), span.1.max(stamp));
        }
        let mut spans: Vec<_> = spans.into_iter().map(|((unit, _), span)| (unit, span)).collect();
        spans.sort_unstable();
        spans.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[1].1.0 < pair[0].1.1)
    }

    /// What a row is called by those key columns that `is_used` picks.
    pub fn name(&self, row: usize, is_used: impl Fn(usize) -> bool) -> String {
        let mut parts: Vec<&str> = vec![];
        for (j, labels) in self.columns.iter().filter(|(j, _)| is_used(*j)) {
            match *j == 0 && self.varying.contains(&true) {
                true => parts.extend(
                    labels.get(row).split(',').zip(&self.varying).filter(|(_, varies)| **varies).map(|(part, _)| part),
                ),
                false => parts.push(labels.get(row)),
            }
        }
        parts.join(".")
    }
}

fn varying(packed: &Labels) -> Vec<bool> {
    let varies = |(i, part): (usize, &str)| packed.entries.iter().any(|entry| entry.split(',').nth(i) != Some(part));
    packed.entries.iter().take(1).flat_map(|first| first.split(',').enumerate().map(varies)).collect()
}

/// Whether times within a day follow one another at uneven gaps.
fn are_ticks(stamps: &[Option<Stamp>]) -> bool {
    let gap = |pair: &[Option<Stamp>]| Some((pair[1]?.micros() - pair[0]?.micros()).abs()).filter(|&gap| gap > 0);
    let mut gaps: Vec<i64> = stamps.windows(2).filter_map(gap).take(1000).collect();
    gaps.sort_unstable();
    let Some(&median) = gaps.get(gaps.len() / 2) else { return false };
    let is_even = 3 * gaps.iter().filter(|&&gap| gap == median).count() >= 2 * gaps.len();
    median < 3_600_000_000 && (!is_even || median < 60_000_000)
}

/// Without dates, groups of rows below one another would be tested as one series.
pub(crate) fn refuse_stacked(table: &Table, plan: &Plan, task: Task<'_>) -> Result<()> {
    for &j in &plan.keys {
        let column = &table.columns[j];
        if is_remark_word(column.name())
            || (column.head().is_some() && (!is_key_word(column.name()) || task.demand.names(column.name())))
        {
            continue;
        }
        let labels = column.labels(table.rows);
        let (groups, runs) = (labels.entries.len(), labels.rows.chunk_by(|a, b| a == b).count());
        let take_turns = labels.rows.iter().enumerate().all(|(row, &label)| label as usize == row % groups);
        if (2..=table.rows / LEAST_ROWS).contains(&groups)
            && (runs == groups || is_key_word(column.name()) && (take_turns || column.head().is_none()))
        {
            let message = format!(
                "{} has no dates, and its rows are grouped by `{}` ({})",
                task.origin.name,
                table.label(j),
                listed(&labels.entries)
            );
            let (key, none) = (Opt::Key.set(table.label(j)), Opt::Key.set("none"));
            return Err(Error::input(
                message,
                format!("add a date column, or use {key} for a series from each group, or {none} for one of all rows"),
            ));
        }
    }
    Ok(())
}
