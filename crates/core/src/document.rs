//! The one intermediate form between a result and every output format.

use crate::number::format_beside;
use crate::{Error, Figure, Result, Stamp, Warning, format_p_value};
use coint_linalg::MatRef;
use comfy_table::{CellAlignment, presets};
use serde::{Deserialize, Serialize};
use std::fmt;

const TEXT_WIDTH: usize = 100;

/// A result that can describe itself.
pub trait Report {
    /// The result in words and tables.
    fn document(&self) -> Document;

    /// What the reader should know besides.
    fn warnings(&self) -> &[Warning];

    /// The plots of the result; the first is the main one.
    fn figures(&self) -> Vec<Figure> {
        vec![]
    }
}

/// One entry of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// Text, which no format may interpret.
    Text(String),
    /// A whole number.
    Count(u64),
    /// A measurement.
    Number(f64),
    /// A number that was chosen, not measured, and is shown in full.
    Exact(f64),
    /// A p-value.
    PValue(f64),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Empty }
    }
}

impl From<Stamp> for Cell {
    fn from(stamp: Stamp) -> Self {
        if let Stamp::Row(row) = stamp { Self::Count(row as u64) } else { Self::Text(stamp.to_string()) }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A row of [`Cell`]s from values of mixed types.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::Cell::from($cell)),*] };
}

/// A plain table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// A short name by which users pick it.
    pub name: String,
    /// What it shows.
    pub title: String,
    /// The column headings.
    pub header: Vec<String>,
    /// The entries.
    pub rows: Vec<Vec<Cell>>,
    /// How many rows a screen shows. With 0 the table appears only when it is picked by name.
    pub screen_rows: usize,
}

impl Table {
    /// A table that is shown in full.
    pub fn new<Heading: ToString>(
        name: &str,
        title: impl Into<String>,
        header: impl IntoIterator<Item = Heading>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let header = header.into_iter().map(|heading| heading.to_string()).collect();
        Self {
            name: name.into(),
            title: title.into(),
            header,
            rows: rows.into_iter().collect(),
            screen_rows: usize::MAX,
        }
    }

    /// A matrix with labelled rows and columns.
    pub fn of_matrix(
        name: &str,
        title: impl Into<String>,
        rows: &[String],
        columns: &[String],
        matrix: MatRef<'_, f64>,
    ) -> Self {
        let row = |(i, label): (usize, &String)| {
            std::iter::once(label.into()).chain(matrix.row(i).iter().map(|&v| v.into())).collect()
        };
        let header = std::iter::once("").chain(columns.iter().map(String::as_str));
        let table = Self::new(name, title, header, rows.iter().enumerate().map(row));
        table.on_screen(if columns.len() > 10 { 0 } else { 20 })
    }

    /// Limits the rows that a screen shows.
    pub fn on_screen(self, screen_rows: usize) -> Self {
        Self { screen_rows, ..self }
    }

    /// Whether a column holds text, and so is aligned left.
    pub fn is_text(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Text(_)))
    }

    /// The first `limit` rows rounded for reading, with the same decimals down each column.
    pub fn formatted(&self, limit: usize) -> Vec<Vec<String>> {
        let rows = &self.rows[..limit.min(self.rows.len())];
        let size = |cell: &Cell| if let Cell::Number(value) = cell { value.abs() } else { 0.0 };
        let largest: Vec<f64> =
            (0..self.header.len()).map(|j| rows.iter().map(|row| size(&row[j])).fold(0.0, f64::max)).collect();
        let format = |(cell, &largest): (&Cell, &f64)| match cell {
            Cell::Empty => String::new(),
            Cell::Text(text) => printable(text),
            Cell::Count(count) => count.to_string(),
            Cell::Number(value) => format_beside(*value, largest),
            Cell::Exact(value) => value.to_string(),
            Cell::PValue(value) => format_p_value(*value),
        };
        rows.iter().map(|row| row.iter().zip(&largest).map(format).collect()).collect()
    }
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut grid = comfy_table::Table::new();
        grid.load_preset(presets::NOTHING).set_header(self.header.iter().map(|heading| printable(heading)));
        grid.add_rows(self.formatted(self.screen_rows));
        for (j, column) in grid.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            column.set_cell_alignment(if self.is_text(j) { CellAlignment::Left } else { CellAlignment::Right });
        }
        write!(formatter, "{}\n{}", wrapped(&self.title), grid.trim_fmt())?;
        match self.rows.len().saturating_sub(self.screen_rows) {
            0 => Ok(()),
            hidden => write!(formatter, "\n  ({hidden} more with --table {})", self.name),
        }
    }
}

fn wrapped(text: &str) -> String {
    let (mut lines, mut used) = (String::new(), 0);
    for word in printable(text).split(' ') {
        let width = word.chars().count();
        if used > 0 {
            let fits = used + 1 + width <= TEXT_WIDTH;
            lines.push(if fits { ' ' } else { '\n' });
            used = if fits { used + 1 } else { 0 };
        }
        lines.push_str(word);
        used += width;
    }
    lines
}

/// A part of a [`Document`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Block {
    /// A paragraph.
    Text(String),
    /// A table.
    Table(Table),
}

/// A result in words and tables. Its `Display` is the text that the command line prints.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// The parts in reading order.
    pub blocks: Vec<Block>,
}

impl Document {
    /// Appends a paragraph.
    pub fn say(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Appends a table.
    pub fn show(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// The tables; the first is the main one.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(|block| if let Block::Table(table) = block { Some(table) } else { None })
    }

    /// The blocks that are shown unless a table is picked by name.
    pub fn visible(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| !matches!(block, Block::Table(table) if table.screen_rows == 0))
    }

    /// The document with each table cut to the rows that a screen shows.
    pub fn abridged(mut self) -> Self {
        for block in &mut self.blocks {
            if let Block::Table(table) = block
                && table.rows.len() > table.screen_rows
            {
                table.title += &format!(" (the first {} of {} rows)", table.screen_rows, table.rows.len());
                table.rows.truncate(table.screen_rows);
            }
        }
        self
    }

    /// The table called `name`, in full.
    pub fn only(&self, name: &str) -> Result<Self> {
        let table = self.tables().find(|table| table.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.tables().map(|table| table.name.as_str()).collect();
            Error::usage(format!("this result has no table `{name}`"), format!("its tables are {}", names.join(", ")))
        })?;
        Ok(Self { blocks: vec![Block::Table(table.clone().on_screen(usize::MAX))] })
    }
}

impl fmt::Display for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |block: &Block| match block {
            Block::Text(text) => wrapped(text),
            Block::Table(table) => table.to_string(),
        };
        let mut parts: Vec<String> = self.visible().map(text).collect();
        let hidden: Vec<&str> = self.tables().filter(|t| t.screen_rows == 0).map(|t| t.name.as_str()).collect();
        if !hidden.is_empty() {
            parts.push(wrapped(&format!("More with --table: {}.", hidden.join(", "))));
        }
        formatter.write_str(&parts.join("\n\n"))
    }
}

/// Implements `Display` for a [`Report`] as the text of its document.
#[macro_export]
macro_rules! display_as_document {
    ($result:ty) => {
        impl std::fmt::Display for $result {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::Report::document(self).fmt(formatter)
            }
        }
    };
}
