//! The rows of a table, sorted into the units that its keys name.

use crate::date_column::Stamps;
use crate::keys::{Keys, refuse_stacked};
use crate::number::is_number;
use crate::plan::{Block, Plan};
use crate::table::{Cells, Table, Task};
use crate::timeline::{When, counts};
use crate::vocabulary::{is_date_word, is_key_word, is_row_number_word, is_symbol_word};
use coint_core::{Error, Opt, Result, Stamp, listed};

/// Only so many columns at the left may count time, unless their names say so.
const COUNTER_COLUMNS: usize = 3;

/// The rows of one unit, and its name.
#[derive(Default)]
pub(crate) struct Unit {
    pub name: String,
    /// In a panel, the country or firm. The name is then that of the variable, if further keys give one.
    pub member: Option<String>,
    pub rows: Vec<usize>,
}

/// The rows of a table by unit.
pub(crate) struct Sorted {
    pub units: Vec<Unit>,
    /// The key columns. In a panel, the first names its members.
    pub keys: Vec<usize>,
    /// Whether a counter, and not their order, says when undated rows were observed.
    pub is_counted: bool,
}

/// Undated units are aligned by their counter, or else by their order.
pub(crate) fn units(task: Task<'_>, table: &Table, plan: &Plan, block: &Block, stamps: &mut Stamps) -> Result<Sorted> {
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
    let has_keys = !is_undated || counts.is_some() || !task.layout.key.is_empty() || plan.unit.is_some();
    let keys = Keys::new(table, plan, counts.as_ref().unwrap_or(stamps), if has_keys { task } else { no_keys })?;
    let mut columns: Vec<usize> = keys.columns.iter().map(|(j, _)| *j).collect();
    let member = task.is_by_unit().then(|| member_column(table, plan, &columns, task)).transpose()?;
    columns.sort_by_key(|&j| Some(j) != member);
    if is_undated && keys.columns.is_empty() && task.layout.key.is_empty() && !task.demand.is_cross_section {
        refuse_stacked(table, plan, task)?;
    }
    let is_time = counter.is_some_and(|column| is_date_word(column.name())) && !task.layout.has_no_key();
    let is_counted = counts.is_some() && (is_time || !keys.columns.is_empty());
    match counts {
        Some(counts) if is_counted => *stamps = counts,
        _ if is_undated && !keys.columns.is_empty() => {
            let mut seen = vec![0; keys.units.count];
            for (stamp, &unit) in stamps.stamps.iter_mut().zip(&keys.units.of) {
                seen[unit as usize] += 1;
                *stamp = Some(Stamp::Row(seen[unit as usize]));
            }
            if member.is_some() && task.layout.date.is_empty() && seen.iter().any(|&rows| rows != seen[0]) {
                let message = format!("{} has no dates, and its units differ in length", task.origin.name);
                let (date, none) = (Opt::Date, Opt::Date.set("none"));
                let help = format!("name the column of time with {date}, or use {none} if all units start together");
                return Err(Error::input(message, help));
            }
        }
        _ => {}
    }
    let mut units: Vec<Unit> = (0..keys.units.count).map(|_| Unit::default()).collect();
    if keys.columns.is_empty() && stamps.stamps.iter().all(Option::is_some) {
        units[0].rows = (0..stamps.stamps.len()).collect();
    } else {
        for ((row, stamp), &unit) in stamps.stamps.iter().enumerate().zip(keys.units.of.iter().cycle()) {
            units[unit as usize].rows.extend(stamp.map(|_| row));
        }
    }
    for unit in units.iter_mut().filter(|unit| !unit.rows.is_empty()) {
        let row = unit.rows[0] % table.rows;
        unit.name = match columns.is_empty() {
            true => sole_name(task, table, plan, block),
            false => keys.name(row, |j| Some(j) != member),
        };
        unit.member = member.map(|member| keys.name(row, |j| j == member));
        if unit.member.as_ref().unwrap_or(&unit.name).is_empty() && !columns.is_empty() {
            let message = format!("{}, row {}: `{}` is blank", task.origin.name, row + 1, table.label(columns[0]));
            return Err(Error::input(message, "name the series on each of its rows"));
        }
    }
    Ok(Sorted { units, keys: columns, is_counted })
}

/// The column that names the members of a panel: the stated one, or else the only one of the `keys`.
fn member_column(table: &Table, plan: &Plan, keys: &[usize], task: Task<'_>) -> Result<usize> {
    let source = &task.origin.name;
    match (plan.unit, keys) {
        (Some(column), _) | (None, &[column]) => Ok(column),
        (None, []) => Err(Error::input(
            format!("{source} has no column that tells units apart"),
            format!("give a table with a row for each unit and date, and its column of units with {}", Opt::By),
        )),
        (None, _) => {
            let names: Vec<String> = keys.iter().map(|&j| table.label(j)).collect();
            let help = format!("name the one that holds the units, as in {}", Opt::By.set(&names[0]));
            Err(Error::input(format!("{source}: the rows of one date differ in {}", listed(&names)), help))
        }
    }
}

/// The column that counts time in a panel without dates. Where the rows go date by date it does not move at first, so
/// its name is enough. Of two unnamed levels of an index, time is the second.
pub(crate) fn counter(table: &Table, unit: Option<usize>, task: Task<'_>) -> Option<usize> {
    let merit = |j: usize| {
        let (own, name) = (&table.columns[j], table.columns[j].name());
        let is_named = name.eq_ignore_ascii_case("t") || is_date_word(name);
        let is_free = own.is_whole() && Some(j) != unit && !is_key_word(name) && !task.demand.names(name);
        let is_counting = j < COUNTER_COLUMNS && counts(own, true);
        let is_row_number = !own.is_index && is_row_number_word(name);
        let rank = (is_named && counts(own, true), is_named, !is_row_number, own.is_index, j);
        (is_free && (is_named || own.is_index || is_counting)).then_some(rank)
    };
    (0..table.columns.len()).filter_map(merit).max().map(|(.., j)| j)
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
