//! The rows of a table, sorted into the units that its keys name.

use crate::date_column::Stamps;
use crate::keys::{Keys, refuse_stacked};
use crate::number::is_number;
use crate::plan::{Block, Plan};
use crate::table::{Cells, Table, Task};
use crate::timeline::When;
use crate::vocabulary::{is_date_word, is_symbol_word};
use coint_core::{Error, Result, Stamp};

/// The rows of one unit, and its name.
pub(crate) struct Unit {
    pub name: String,
    pub rows: Vec<usize>,
}

/// The rows of each unit, and the key columns. Undated units are aligned by their counter, or else by their order.
pub(crate) fn units(
    task: Task<'_>,
    table: &Table,
    plan: &Plan,
    block: &Block,
    stamps: &mut Stamps,
) -> Result<(Vec<Unit>, Vec<usize>)> {
    let is_undated = matches!(block.when, When::Rows(_)) && table.start.is_none();
    let counter = block
        .when
        .columns()
        .first()
        .map(|&j| &table.columns[j])
        .filter(|_| is_undated && !task.demand.is_cross_section);
    let counts = counter
        .and_then(|column| if let Cells::Numbers(numbers) = &column.cells { Some(&numbers.values) } else { None });
    let counts = counts.filter(|counts| !counts.is_sorted_by(|a, b| a < b) && !counts.is_sorted_by(|a, b| a > b)).map(
        |counts| Stamps {
            stamps: counts.iter().map(|&count| (count.abs() < 1e7).then_some(Stamp::Row(count as i64))).collect(),
            months: vec![],
        },
    );
    let no_keys = Task { layout: &crate::Layout { key: vec!["none".into()], ..Default::default() }, ..task };
    let has_keys = !is_undated || counts.is_some() || !task.layout.key.is_empty();
    let keys = Keys::new(table, plan, counts.as_ref().unwrap_or(stamps), if has_keys { task } else { no_keys })?;
    if is_undated && keys.columns.is_empty() && task.layout.key.is_empty() && !task.demand.is_cross_section {
        refuse_stacked(table, plan, task)?;
    }
    let is_time = counter.is_some_and(|column| is_date_word(column.name())) && !task.layout.has_no_key();
    match counts {
        Some(counts) if is_time || !keys.columns.is_empty() => *stamps = counts,
        _ if is_undated && !keys.columns.is_empty() => {
            let mut seen = vec![0; keys.units.count];
            for (stamp, &unit) in stamps.stamps.iter_mut().zip(&keys.units.of) {
                seen[unit as usize] += 1;
                *stamp = Some(Stamp::Row(seen[unit as usize]));
            }
        }
        _ => {}
    }
    let mut units: Vec<Unit> = (0..keys.units.count).map(|_| Unit { name: String::new(), rows: vec![] }).collect();
    if keys.columns.is_empty() && stamps.stamps.iter().all(Option::is_some) {
        units[0].rows = (0..stamps.stamps.len()).collect();
    } else {
        for ((row, stamp), &unit) in stamps.stamps.iter().enumerate().zip(keys.units.of.iter().cycle()) {
            units[unit as usize].rows.extend(stamp.map(|_| row));
        }
    }
    for unit in units.iter_mut().filter(|unit| !unit.rows.is_empty()) {
        unit.name = if keys.columns.is_empty() {
            sole_name(task, table, plan, block)
        } else {
            keys.name(unit.rows[0] % table.rows)
        };
        if unit.name.is_empty() && !keys.columns.is_empty() {
            let message = format!(
                "{}, row {}: `{}` is blank",
                task.origin.name,
                unit.rows[0] % table.rows + 1,
                table.label(keys.columns[0].0)
            );
            return Err(Error::input(message, "name the series on each of its rows"));
        }
    }
    Ok((units, keys.columns.iter().map(|(j, _)| *j).collect()))
}

/// The name of a series that has neither a heading nor a key: its symbol, or else its file.
pub(crate) fn sole_name(task: Task<'_>, table: &Table, plan: &Plan, block: &Block) -> String {
    if let Some(date) = block.when.anchor().filter(|_| plan.blocks.len() > 1) {
        let heading = &table.columns[date].heading;
        let own = heading
            .symbol
            .clone()
            .or(Some(heading.name.clone()).filter(|name| !name.is_empty() && !is_date_word(name)));
        return own.unwrap_or_else(|| format!("column{}", block.values.first().map_or(date, |value| value.column) + 1));
    }
    let symbol = |&j: &usize| match &table.columns[j].cells {
        Cells::Labels(labels)
            if is_symbol_word(table.columns[j].name()) || matches!(block.when, When::Across { .. }) =>
        {
            match &labels.entries[..] {
                [only] if !only.is_empty() && !is_number(only) => Some(only.clone()),
                _ => None,
            }
        }
        _ => None,
    };
    plan.keys.iter().find_map(symbol).unwrap_or_else(|| task.origin.stem.clone())
}
