//! A table and its plan to named series. Every row and column is used, reported, or the cause of an error.

use crate::date_column::Stamps;
use crate::dating::resolve;
use crate::number::{Decimal, is_number, parse, unflagged};
use crate::plan::{Block, Plan};
use crate::strays::undated_row;
use crate::table::{Cells, Numbers, Table, Task};
use crate::units::{Sorted, Unit, sole_name, units};
use crate::vocabulary::is_symbol_word;
use coint_core::{
    Code, Contents, Error, Frequency, Opt, Part, Reading, Result, Stamp, Stated, Warning, counted, extremes, listed,
};

/// The numbers that providers write for a missing value.
const SENTINELS: [f64; 9] = [-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0, -9999.99, -99_999.0];

/// The series, and the unit of each part if they are read by unit.
pub(crate) fn contents(mut table: Table, mut plan: Plan, task: Task<'_>) -> Result<(Contents, Vec<String>)> {
    let source = &task.origin.name;
    if table.rows == 0 {
        return Err(Error::input(format!("{source} has no rows of data"), "check the file"));
    }
    let mut notes = std::mem::take(&mut table.notes);
    notes.append(&mut plan.notes);
    let mut builder = Builder {
        task,
        contents: Contents { notes, ..Contents::default() },
        skipped: vec![],
        used: vec![],
        members: vec![],
    };
    for block in &plan.blocks {
        builder.add(&mut table, &plan, block)?;
    }
    builder.account_for_other_columns(&table, &plan)?;
    let Builder { mut contents, skipped, used, members, .. } = builder;
    if contents.parts.is_empty() && contents.unread.is_empty() {
        let found = if skipped.is_empty() { String::new() } else { format!(", only {}", listed(&skipped)) };
        return Err(Error::input(
            format!("{source} has no column of numbers{found}"),
            "check the file, or leave it out",
        ));
    }
    if !skipped.is_empty() {
        let message = format!("{source}: skipped {}, with no series", listed(&skipped));
        contents.notes.push(Warning::new(Code::SkippedColumn, message));
    }
    let labels = |columns: Vec<usize>| columns.into_iter().map(|j| table.label(j));
    let mut dates: Vec<String> = plan.blocks.iter().flat_map(|block| labels(block.when.columns())).collect();
    dates.extend(plan.blocks[0].when.is_spread().then(|| "across".into()));
    dates.extend((dates.is_empty() && table.start.is_none()).then(|| "none".into()));
    let mut keys: Vec<String> = labels(used).collect();
    keys.dedup();
    let by = if task.is_by_unit() { keys.remove(0) } else { String::new() };
    let stated = [
        (Opt::Date, dates.join(",")),
        (Opt::By, by),
        (Opt::Key, keys.join(",")),
        (Opt::Field, plan.field.unwrap_or_default()),
    ];
    let stated =
        stated.into_iter().filter(|(_, value)| !value.is_empty()).map(|(option, value)| Stated { option, value });
    contents
        .readings
        .push(Reading { source: source.clone(), options: table.reading.iter().cloned().chain(stated).collect() });
    Ok((contents, members))
}

struct Builder<'a> {
    task: Task<'a>,
    contents: Contents,
    skipped: Vec<String>,
    /// The key columns.
    used: Vec<usize>,
    /// The unit of each part, in a panel.
    members: Vec<String>,
}

impl Builder<'_> {
    fn note(&mut self, code: Code, message: String) {
        self.contents.notes.push(Warning::new(code, format!("{}{message}", self.task.origin.name)));
    }

    fn add(&mut self, table: &mut Table, plan: &Plan, block: &Block) -> Result<()> {
        let task = self.task;
        let mut stamps = resolve(&block.when, table, task)?;
        let Sorted { mut units, keys, is_counted } = units(task, table, plan, block, &mut stamps)?;
        let dated = stamps.stamps.iter().flatten().next().is_none_or(|stamp| stamp.is_dated());
        if !(dated || (is_counted && task.is_by_unit())) {
            self.note(Code::Undated, " has no dates, so its rows are taken in order".into());
        }
        self.keep_one_frequency(&mut units, &stamps);
        let mut columns = self.take_values(table, plan, block, &keys)?;
        let undated = stamps.stamps.iter().enumerate().filter(|(_, stamp)| stamp.is_none());
        if let Some((row, _)) = undated.into_iter().find(|&(row, _)| {
            columns.iter().any(|(_, numbers)| numbers.values.get(row).is_some_and(|value| !value.is_nan()))
        }) {
            return Err(undated_row(&format!("{}, row {}", task.origin.name, row % table.rows + 1)));
        }
        if units.len() > 1 {
            self.drop_codes(&mut columns, &units);
        }
        if units.len() > 1 && !task.is_by_unit() {
            self.refuse_pooling(&columns, &units, &keys.iter().map(|&j| table.label(j)).collect::<Vec<_>>())?;
        }
        let (covers, is_alone) = (task.demand.range(dated)?, columns.len() == 1);
        for Unit { name: owner, member, rows } in units.iter().filter(|unit| !unit.rows.is_empty()) {
            let stamp = |row: usize| stamps.stamps[row].expect("a dated row");
            let mut part = Part { source: task.origin.name.clone(), names: vec![], stamps: vec![], columns: vec![] };
            for (own, numbers) in &mut columns {
                let name = match own {
                    Some(own) if keys.is_empty() || owner.is_empty() => own.clone(),
                    None if owner.is_empty() => plan.field.clone().unwrap_or_else(|| task.origin.stem.clone()),
                    Some(own) if !is_alone => format!("{owner}.{own}"),
                    _ => owner.clone(),
                };
                if !task.wants(&name) {
                    self.contents.unread.push(name);
                    continue;
                }
                let shown = || member.as_ref().map_or(name.clone(), |member| format!("{member}.{name}"));
                let is_own = |row: &usize| rows.binary_search(row).is_ok() && covers(stamp(*row));
                if let Some((row, word)) = numbers.words.iter().find(|(row, _)| is_own(row)) {
                    return Err(not_a_number(task, &shown(), word, stamp(*row)));
                }
                let values = match rows.len() == numbers.values.len() {
                    true => std::mem::take(&mut numbers.values),
                    false => rows.iter().map(|&row| numbers.values[row]).collect(),
                };
                if let Some(row) =
                    sentinel(&values).filter(|&row| task.layout.na.is_empty() && covers(stamp(rows[row])))
                {
                    let (source, value) = (&task.origin.name, values[row] as f32);
                    let message = format!(
                        "{source}: `{}` is {value} on {}, far below its other values",
                        shown(),
                        stamp(rows[row])
                    );
                    let help = format!(
                        "use {} if that marks a missing value, or {} if it is real",
                        Opt::Na.set(value),
                        Opt::Na.set("none")
                    );
                    return Err(Error::input(message, help));
                }
                part.names.push(name);
                part.columns.push(values);
            }
            if !part.names.is_empty() {
                part.stamps = rows.iter().map(|&row| stamp(row)).collect();
                self.contents.parts.push(part);
                self.members.extend(member.clone());
            }
        }
        self.used.extend(keys);
        Ok(())
    }

    /// Statistical offices list years, quarters and months in one column. Each unit keeps the frequency that was
    /// asked for if it has it, and else its finest.
    fn keep_one_frequency(&mut self, units: &mut [Unit], stamps: &Stamps) {
        let asked = match self.task.demand.resample {
            Some(Frequency::Yearly) => 12,
            Some(Frequency::Quarterly) => 3,
            _ => 1,
        };
        let mut dropped = 0;
        for Unit { rows, .. } in units.iter_mut().filter(|_| !stamps.months.is_empty()) {
            let (kept, before) = (
                rows.iter().map(|&row| stamps.months[row]).min_by_key(|&months| (months != asked, months)),
                rows.len(),
            );
            rows.retain(|&row| Some(stamps.months[row]) == kept);
            dropped += before - rows.len();
        }
        if dropped > 0 {
            let message = format!(
                ": skipped {} at another frequency; {} can pick them",
                counted(dropped, "value"),
                Opt::Resample
            );
            self.note(Code::SkippedLines, message);
        }
    }

    /// Moves the columns of values out of the table, each with its own name.
    fn take_values(
        &mut self,
        table: &mut Table,
        plan: &Plan,
        block: &Block,
        keys: &[usize],
    ) -> Result<Vec<(Option<String>, Numbers)>> {
        let Task { layout, demand, .. } = self.task;
        let marks: Vec<f64> = layout.na.iter().filter_map(|mark| mark.parse().ok()).collect();
        let has_flags = table.is_eurostat_bulk();
        let is_shared = |name: &&String| {
            plan.blocks.len() > 1
                && plan
                    .blocks
                    .iter()
                    .flat_map(|block| &block.values)
                    .filter(|value| value.name.as_ref() == Some(name))
                    .count()
                    > 1
        };
        let mut columns = vec![];
        for value in block.values.iter().filter(|value| !keys.contains(&value.column)) {
            let name = match value.name.as_ref().filter(is_shared) {
                Some(name) => Some(format!("{}.{name}", sole_name(self.task, table, plan, block))),
                None => value.name.clone(),
            };
            let column = &mut table.columns[value.column];
            let Cells::Numbers(mut numbers) = std::mem::take(&mut column.cells) else {
                self.contents.unread.extend(name);
                continue;
            };
            if has_flags {
                numbers.words.retain(|(row, word)| {
                    let figure = unflagged(word);
                    numbers.values[*row] = parse(figure, Decimal::Point).unwrap_or(f64::NAN);
                    numbers.values[*row].is_nan() && figure != ":"
                });
            }
            for mark in &marks {
                // A file in single precision holds the mark only roughly.
                let is_mark = |value: &&mut f64| **value == *mark || **value == f64::from(*mark as f32);
                numbers.values.iter_mut().filter(is_mark).for_each(|value| *value = f64::NAN);
            }
            let is_empty = numbers.values.iter().all(|value| value.is_nan());
            if is_empty && !block.when.is_spread() && !name.as_ref().is_some_and(|name| demand.names(name)) {
                self.skipped.extend((!column.name().is_empty()).then(|| column.name().into()));
            } else {
                columns.push((name, numbers));
            }
        }
        if !block.when.is_spread() {
            return Ok(columns);
        }
        let mut all = Numbers::default();
        for (_, Numbers { values, words }) in columns {
            all.words.extend(words.into_iter().map(|(row, word)| (all.values.len() + row, word)));
            all.values.extend(values);
        }
        Ok(vec![(None, all)])
    }

    /// A number that never changes within a unit describes the unit, and is no series.
    fn drop_codes(&mut self, columns: &mut Vec<(Option<String>, Numbers)>, units: &[Unit]) {
        // A panel leaves its short units out, so they have no say.
        let is_judged = |unit: &&Unit| unit.member.is_none() || unit.rows.len() > 2;
        let is_fixed = |values: &[f64]| {
            (units.iter().filter(is_judged))
                .all(|unit| unit.rows.len() > 2 && unit.rows.iter().all(|&row| values[row] == values[unit.rows[0]]))
        };
        if columns.iter().all(|(_, numbers)| is_fixed(&numbers.values)) {
            return;
        }
        let is_asked = |name: &String| self.task.is_by_unit() && self.task.demand.names(name);
        let is_code = |(name, numbers): &mut (Option<String>, Numbers)| {
            is_fixed(&numbers.values) && !name.as_ref().is_some_and(is_asked)
        };
        let mut codes: Vec<String> = columns.extract_if(.., is_code).filter_map(|(name, _)| name).collect();
        codes.retain(|name| !self.task.is_by_unit() || self.task.wants(name));
        if !codes.is_empty() {
            self.note(Code::SkippedColumn, format!(": skipped {}, with one value for each unit", listed(&codes)));
        }
    }

    /// A column of a long table holds a series for each unit, so its bare name selects none.
    fn refuse_pooling(&self, columns: &[(Option<String>, Numbers)], units: &[Unit], keys: &[String]) -> Result<()> {
        let is_pooled = |name: &&String| self.task.demand.names(name) && units.iter().all(|unit| unit.name != **name);
        let Some(name) = columns.iter().filter_map(|(name, _)| name.as_ref()).find(is_pooled) else { return Ok(()) };
        let names: Vec<&String> = units.iter().map(|unit| &unit.name).collect();
        let message = format!(
            "{}: `{name}` holds a series for each {} ({})",
            self.task.origin.name,
            listed(keys),
            listed(&names)
        );
        let suffix = if columns.len() > 1 { format!(".{name}") } else { String::new() };
        Err(Error::input(message, format!("name one as `{}{suffix}`, or all as `*{suffix}`", names[0])))
    }

    /// A column of text that turns to numbers further down is a series with a word in it.
    fn account_for_other_columns(&mut self, table: &Table, plan: &Plan) -> Result<()> {
        let Task { demand, .. } = self.task;
        let dating: Vec<usize> = plan.blocks.iter().flat_map(|block| block.when.columns()).collect();
        let is_value = |j: usize| plan.blocks[0].values.binary_search_by_key(&j, |value| value.column).is_ok();
        let is_beside_spread = |j: usize| plan.blocks[0].when.is_spread() && !is_value(j) && !plan.keys.contains(&j);
        for (j, column) in
            table.columns.iter().enumerate().filter(|(j, _)| !self.used.contains(j) && !dating.contains(j))
        {
            let name = column.name();
            match &column.cells {
                Cells::Labels(labels) if !is_symbol_word(name) && demand.wants(name) && !column.is_index => {
                    let is_series =
                        2 * labels.entries.iter().filter(|entry| is_number(entry)).count() > labels.entries.len();
                    if (is_series && plan.field.is_none() && !plan.blocks[0].when.is_spread()) || demand.names(name) {
                        let is_word =
                            |&row: &usize| !self.task.layout.is_blank(labels.get(row)) && !is_number(labels.get(row));
                        let row = (0..labels.rows.len()).find(is_word).unwrap_or(0);
                        return Err(not_a_number(self.task, name, labels.get(row), Stamp::Row(row as i64 + 1)));
                    }
                }
                _ if is_beside_spread(j) => {}
                Cells::Other if demand.wants(name) => {}
                _ if plan.spare.contains(&j) && demand.wants(name) && plan.field.is_none() => {}
                _ => continue,
            }
            self.skipped.extend((!name.is_empty()).then(|| name.into()));
        }
        Ok(())
    }
}

/// The first row of a number such as -99.99, if no other value comes half as far below zero.
fn sentinel(values: &[f64]) -> Option<usize> {
    if !values.iter().fold(false, |found, &value| found | (value <= -99.0)) {
        return None;
    }
    let is_sentinel = |value: &f64| SENTINELS.iter().any(|mark| *mark as f32 == *value as f32);
    let (row, (lowest, highest)) =
        (values.iter().position(is_sentinel)?, extremes(values.iter().copied().filter(|value| !is_sentinel(value))));
    (lowest <= highest && lowest > values[row] / 2.0).then_some(row)
}

fn not_a_number(task: Task<'_>, name: &str, word: &str, stamp: Stamp) -> Error {
    let word: String = word.chars().take(40).collect();
    let help = match word.contains(char::REPLACEMENT_CHARACTER) {
        true => format!(
            "the file is not UTF-8: save it as such, or name its encoding, as in {}",
            Opt::Encoding.set("windows-1252")
        ),
        false => format!("correct the cell, or use {} if it marks a missing value", Opt::Na.set(&word)),
    };
    Error::input(format!("{}: `{name}` is `{word}` on {stamp}, which is not a finite number", task.origin.name), help)
}
