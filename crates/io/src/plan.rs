//! The reading that the first rows of a table propose: the role of each column.

use crate::Layout;
use crate::date_cell::DateCell;
use crate::fields::{Value, values};
use crate::number::is_number;
use crate::table::{Cells, Kind, Table, Task};
use crate::timeline::{Timeline, When};
use crate::vocabulary::is_key_word;
use coint_core::{Error, Opt, Result, Warning};

/// Only so many columns at the left may be keys that are written as numbers, unless their names say so.
const KEY_COLUMNS: usize = 4;

/// Series that share their dates.
pub(crate) struct Block {
    pub when: When,
    pub values: Vec<Value>,
}

pub(crate) struct Plan {
    pub blocks: Vec<Block>,
    /// The stated keys, or else the columns that could be keys.
    pub keys: Vec<usize>,
    /// The column that is stated to name the units of a panel.
    pub unit: Option<usize>,
    /// The field that was picked from several.
    pub field: Option<String>,
    /// Further dates and row numbers, which are no series.
    pub spare: Vec<usize>,
    pub notes: Vec<Warning>,
}

/// What makes a line a row of data.
pub(crate) enum Anchor {
    /// A date in one of these columns, each with whether its dates are written out.
    Dates(Vec<(usize, bool)>),
    /// A number or a mark for a missing one, anywhere.
    Number,
    /// Something like a number, from this column on.
    Value(usize),
}

impl Anchor {
    /// Whether `date` can stand in a column that is `written` out or not. Tables mix years with their months.
    pub fn accepts(date: &DateCell, written: bool) -> bool {
        !date.is_clock() && (!written || date.is_written() || date.is_year())
    }

    /// Whether a line of these cells is a row of a table that has no column of dates.
    pub fn is_undated_row<Text: AsRef<str>>(&self, cells: impl Iterator<Item = Text>, layout: &Layout) -> bool {
        match self {
            Self::Dates(_) => false,
            Self::Number => cells
                .into_iter()
                .any(|cell| !cell.as_ref().is_empty() && (is_number(cell.as_ref()) || layout.is_blank(cell.as_ref()))),
            Self::Value(first) => cells.skip(*first).any(|cell| cell.as_ref().contains(|c: char| c.is_ascii_digit())),
        }
    }
}

impl Plan {
    pub fn new(table: &Table, task: Task<'_>) -> Result<Self> {
        let Task { layout, origin, .. } = task;
        let unit = table.unit_column(task)?;
        let mut stated = if layout.has_no_key() { vec![] } else { table.stated(Opt::Key, &layout.key, origin)? };
        stated.retain(|&j| Some(j) != unit);
        let Timeline { blocks, spare } = Timeline::new(table, unit, task)?;
        let dating: Vec<usize> = blocks.iter().flat_map(|(when, _)| when.columns()).collect();
        if let Some(name) = unit.filter(|unit| dating.contains(unit)).map(|unit| table.label(unit)) {
            let message = format!("{}: `{name}` cannot hold both the dates and the units", origin.name);
            return Err(Error::input(message, format!("name the column of countries or firms with {}", Opt::By)));
        }
        let is_free = |j: &usize| !dating.contains(j) && !spare.contains(j) && !stated.contains(j) && Some(*j) != unit;
        let mut plan = Self { blocks: vec![], keys: stated.clone(), unit, field: None, spare: vec![], notes: vec![] };
        for (when, range) in blocks {
            let is_numeric = |&j: &usize| table.columns[j].head().is_some() && !table.columns[j].is_index;
            let values = match &when {
                When::Across { dates, .. } => dates.iter().map(|&(column, _)| Value { column, name: None }).collect(),
                When::Grid { months, .. } => months.iter().map(|&(column, _)| Value { column, name: None }).collect(),
                _ => {
                    let numeric: Vec<usize> = range.filter(is_free).filter(is_numeric).collect();
                    let choice = values(table, &numeric, &when, task)?;
                    plan.field = plan.field.or(choice.field);
                    plan.notes.extend(choice.note);
                    choice.values
                }
            };
            plan.blocks.push(Block { when, values });
        }
        let is_spread = |j: &usize| {
            plan.blocks
                .iter()
                .any(|block| block.when.is_spread() && block.values.iter().any(|value| value.column == *j))
        };
        let could_be_key = |&j: &usize| match &table.columns[j].cells {
            Cells::Labels(_) => true,
            Cells::Numbers(_) => {
                let column = &table.columns[j];
                column.is_whole()
                    && (j < KEY_COLUMNS || column.is_index || is_key_word(column.name()))
                    && !is_spread(&j)
            }
            _ => false,
        };
        if stated.is_empty() {
            plan.keys = (0..table.columns.len()).filter(is_free).filter(could_be_key).collect();
        }
        plan.spare = spare;
        Ok(plan)
    }

    /// Whether there are dates, and numbers that do more than count. Lists of codes and notes have neither.
    pub fn has_dated_series(&self, head: &Table) -> bool {
        let is_series = |value: &Value| {
            let values: Vec<f64> = head.columns[value.column]
                .head()
                .unwrap_or_default()
                .iter()
                .copied()
                .filter(|value| !value.is_nan())
                .collect();
            !values.is_empty() && (values.len() < 3 || values.windows(2).any(|pair| (pair[1] - pair[0]).abs() != 1.0))
        };
        self.blocks.iter().any(|block| !matches!(block.when, When::Rows(_)) && block.values.iter().any(is_series))
    }

    pub fn anchor(&self, head: &Table) -> Anchor {
        let dated = |block: &Block| block.when.anchor().map(|j| (j, head.columns[j].holds_dates()));
        match &self.blocks[0].when {
            When::Rows(_) => Anchor::Number,
            When::Across { dates, .. } => Anchor::Value(dates[0].0),
            _ => Anchor::Dates(self.blocks.iter().filter_map(dated).collect()),
        }
    }

    /// The kind as which each column is needed, if at all.
    pub fn kinds(&self, head: &Table, task: Task<'_>) -> Vec<Option<Kind>> {
        let own = |j: usize| match head.columns[j].cells {
            Cells::Numbers(_) => Kind::Numbers,
            Cells::Dates(_) => Kind::Dates,
            _ => Kind::Labels,
        };
        let mut kinds = vec![None; head.columns.len()];
        // In a long table the names come from the keys, and are not known yet.
        let is_wanted = |value: &&Value| {
            !self.keys.is_empty() || self.unit.is_some() || value.name.as_ref().is_none_or(|name| task.wants(name))
        };
        for Block { when, values } in &self.blocks {
            values.iter().filter(is_wanted).for_each(|value| kinds[value.column] = Some(Kind::Numbers));
            when.columns().into_iter().for_each(|j| kinds[j] = Some(own(j)));
            when.anchor().into_iter().for_each(|j| kinds[j] = Some(Kind::Dates));
        }
        for &j in &self.keys {
            kinds[j] = kinds[j].or(Some(if task.layout.key.is_empty() { own(j) } else { Kind::Labels }));
        }
        self.unit.into_iter().for_each(|j| kinds[j] = Some(Kind::Labels));
        kinds
    }
}
