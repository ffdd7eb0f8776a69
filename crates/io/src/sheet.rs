//! A table from any source to named series.

use crate::container::Old as Reader;
use crate::fields::{Heading, Role, is_symbol_word, series_columns};
use crate::number::is_number;
use coint_core::{Code, Contents, Error, Part, Result, Stamp, Warning, listed, matches_any};
use std::collections::{HashMap, HashSet};

/// A column of text, with each distinct entry stored once.
#[derive(Debug, Clone, Default)]
pub(crate) struct Labels {
    pub entries: Vec<String>,
    pub rows: Vec<u32>,
    positions: HashMap<String, u32>,
}

impl Labels {
    pub fn push(&mut self, entry: &str) {
        let position = self.positions.get(entry).copied().unwrap_or_else(|| {
            self.entries.push(entry.into());
            *self.positions.entry(entry.into()).or_insert(self.entries.len() as u32 - 1)
        });
        self.rows.push(position);
    }

    pub fn get(&self, row: usize) -> &str {
        &self.entries[self.rows[row] as usize]
    }
}

/// Which columns of a table to read.
pub(crate) struct Wanted {
    pub numbers: Vec<(usize, Option<String>)>,
    pub texts: Vec<usize>,
    /// The series that were passed over, for the message about an unknown name.
    pub unread: Vec<String>,
}

impl Wanted {
    pub fn new(headings: &[Heading], reader: &Reader, source: &Source) -> Result<Self> {
        let texts: Vec<usize> = (0..headings.len()).filter(|&j| headings[j].role == Role::Text).collect();
        let columns = series_columns(headings, reader, &source.name)?;
        // In a long table the names come from a text column, and are not known yet.
        let is_wanted = |(_, name): &(usize, Option<String>)| {
            !texts.is_empty() || name.as_ref().is_none_or(|name| reader.wants(name, source))
        };
        let (numbers, unread): (Vec<_>, Vec<_>) = columns.into_iter().partition(is_wanted);
        Ok(Self { numbers, texts, unread: unread.into_iter().filter_map(|(_, name)| name).collect() })
    }
}

/// A file, as messages and series call it.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub name: String,
    pub stem: String,
}

/// A column of numbers, with the row and text of each cell that is none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Numbers {
    pub values: Vec<f64>,
    pub words: Vec<(usize, String)>,
}

/// The wanted columns of one table, in the order of its rows.
pub(crate) struct Sheet {
    pub headings: Vec<Heading>,
    pub wanted: Wanted,
    pub stamps: Vec<Stamp>,
    pub numbers: Vec<Numbers>,
    pub texts: Vec<Labels>,
    pub notes: Vec<Warning>,
}

impl Sheet {
    /// The text column that tells rows of the same date apart, in a long table.
    fn key(&self) -> Option<usize> {
        let repeats = |key: &dyn Fn(usize) -> u32| {
            self.stamps.len()
                - (0..self.stamps.len()).map(|row| (self.stamps[row], key(row))).collect::<HashSet<_>>().len()
        };
        let mut candidates: Vec<usize> = (0..self.texts.len()).filter(|&i| self.texts[i].entries.len() > 1).collect();
        candidates.sort_by_key(|&i| !self.is_symbol(i));
        let best = candidates.into_iter().min_by_key(|&i| repeats(&|row| self.texts[i].rows[row]))?;
        let (with, without) = (repeats(&|row| self.texts[best].rows[row]), repeats(&|_| 0));
        (2 * with < without && (self.is_symbol(best) || 10 * without > self.stamps.len())).then_some(best)
    }

    fn is_symbol(&self, text: usize) -> bool {
        is_symbol_word(&self.headings[self.wanted.texts[text]].name)
    }

    pub fn into_series(mut self, reader: &Reader, source: &Source) -> Result<Contents> {
        let key = self.key();
        let is_stacked =
            |&i: &usize| self.is_symbol(i) && (2..=self.stamps.len() / 5).contains(&self.texts[i].entries.len());
        if !self.stamps[0].is_dated() && self.numbers.len() == 1 && (0..self.texts.len()).any(|i| is_stacked(&i)) {
            return Err(Error::input(
                format!("{} holds several symbols, but no dates to align them by", source.name),
                "add a date column",
            ));
        }
        let is_name = |&i: &usize| {
            self.is_symbol(i) && matches!(&self.texts[i].entries[..], [only] if !only.is_empty() && !is_number(only))
        };
        let symbol = (0..self.texts.len()).find(is_name);
        let mut skipped = self.skipped_texts(key.or(symbol), reader, source)?;
        let owners = key.or(symbol).map_or_else(|| vec![source.stem.clone()], |i| self.texts[i].entries.clone());
        let mut groups = vec![vec![]; owners.len()];
        let range = reader.demand.range(self.stamps[0].is_dated())?;
        for row in 0..self.stamps.len() {
            groups[key.map_or(0, |key| self.texts[key].rows[row] as usize)].push(row);
        }
        let mut series = Contents { unread: self.wanted.unread, notes: self.notes, ..Contents::default() };
        if !self.stamps[0].is_dated() {
            series.notes.push(Warning::new(
                Code::Undated,
                format!("{} has no dates, so its rows are taken in order", source.name),
            ));
        }
        for (owner, rows) in owners.iter().zip(groups) {
            let (mut names, mut columns) = (vec![], vec![]);
            for ((position, own), numbers) in self.wanted.numbers.iter().zip(&mut self.numbers) {
                let name = match own {
                    Some(own) if key.is_none() => own.clone(),
                    Some(own) if self.wanted.numbers.len() > 1 => format!("{owner}.{own}"),
                    _ => owner.clone(),
                };
                if !reader.wants(&name, source) {
                    series.unread.push(name);
                    continue;
                }
                if let Some((row, word)) =
                    numbers.words.iter().find(|(row, _)| range(self.stamps[*row]) && rows.binary_search(row).is_ok())
                {
                    return Err(not_a_number(source, &name, word, self.stamps[*row]));
                }
                let is_whole = key.is_none() && rows.len() == numbers.values.len();
                let values = if is_whole {
                    std::mem::take(&mut numbers.values)
                } else {
                    rows.iter().map(|&row| numbers.values[row]).collect()
                };
                if values.iter().any(|value| !value.is_nan()) {
                    names.push(name);
                    columns.push(values);
                } else if reader.demand.columns.contains(&name) {
                    return Err(Error::input(
                        format!("{}: `{name}` has no values in this sample", source.name),
                        "leave it out of --columns",
                    ));
                } else if !self.headings[*position].name.is_empty() {
                    skipped.push(name);
                }
            }
            if !names.is_empty() {
                let stamps = rows.iter().map(|&row| self.stamps[row]).collect();
                series.parts.push(Part { source: source.name.clone(), names, stamps, columns });
            }
        }
        if !skipped.is_empty() {
            series.notes.push(Warning::new(
                Code::SkippedColumn,
                format!("{}: skipped {}, with no numbers", source.name, listed(&skipped)),
            ));
        }
        Ok(series)
    }

    /// The text columns to report. One that turns to numbers further down is a series with a word in it.
    fn skipped_texts(&self, used: Option<usize>, reader: &Reader, source: &Source) -> Result<Vec<String>> {
        let mut skipped = vec![];
        for (i, labels) in self.texts.iter().enumerate().filter(|&(i, _)| Some(i) != used && !self.is_symbol(i)) {
            let name = &self.headings[self.wanted.texts[i]].name;
            if !reader.demand.columns.is_empty() && !matches_any(&reader.demand.columns, name) {
                continue;
            }
            let is_series = 2 * labels.entries.iter().filter(|entry| is_number(entry)).count() > labels.entries.len();
            if is_series || reader.demand.columns.contains(name) {
                let row = (0..labels.rows.len()).find(|&row| !labels.get(row).is_empty()).unwrap_or(0);
                return Err(not_a_number(source, name, labels.get(row), self.stamps[row]));
            }
            skipped.extend((!name.is_empty()).then(|| name.clone()));
        }
        Ok(skipped)
    }
}

fn not_a_number(source: &Source, name: &str, word: &str, stamp: Stamp) -> Error {
    let word: String = word.chars().take(40).collect();
    let help = match word.contains(char::REPLACEMENT_CHARACTER) {
        true => "the file is not UTF-8: save it as such, or name its encoding, as in --encoding windows-1252".into(),
        false => format!("correct the cell, or pass --na '{word}' if it marks a missing value"),
    };
    Error::input(format!("{}: `{name}` is `{word}` on {stamp}, which is not a finite number", source.name), help)
}
