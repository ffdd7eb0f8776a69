//! The one intermediate form between a result and every output format.

use crate::number::format_beside;
use crate::{Error, Figure, Opt, Result, Stamp, Warning, format_p_value};
use coint_linalg::MatRef;
use comfy_table::{CellAlignment, presets};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::{Arc, OnceLock};

const TEXT_WIDTH: usize = 100;

/// A result that can describe itself.
pub trait Report {
    /// The result in words and tables.
    fn document(&self) -> Document<'_>;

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
    /// The standard error of the number above it, in brackets.
    Error(f64),
    /// A month, quarter or year: its date for programs, and as people read it.
    Period(String, String),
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
        match stamp {
            Stamp::Row(row) => Self::Count(row as u64),
            Stamp::Period(..) => Self::Period(stamp.exact().to_string(), stamp.to_string()),
            _ => Self::Text(stamp.to_string()),
        }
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
    /// What a reader of the table alone has to know, such as its sample. LaTeX puts it beneath.
    pub notes: String,
    /// The same figures as people read them, where the rows above are for CSV and frames.
    pub arranged: Option<Box<Table>>,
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
            notes: String::new(),
            arranged: None,
        }
    }

    /// A matrix of estimates with each standard error beneath its own. An entry whose error is 0 is fixed, and has none.
    pub fn of_estimates(
        title: &str,
        [rows, columns]: [&[String]; 2],
        values: MatRef<'_, f64>,
        errors: Option<MatRef<'_, f64>>,
    ) -> Self {
        let mut table = Self::of_matrix("", title, rows, columns, values);
        let with_errors = |(i, row): (usize, Vec<Cell>)| {
            let cells = |own: MatRef<'_, f64>| {
                own.row(i).iter().map(|&error| if error > 0.0 { Cell::Error(error) } else { Cell::Empty }).collect()
            };
            let beneath = errors.map(cells).filter(|own: &Vec<Cell>| own.iter().any(|cell| *cell != Cell::Empty));
            std::iter::once(row).chain(beneath.map(|own| [vec![Cell::Empty], own].concat()))
        };
        table.rows = table.rows.into_iter().enumerate().flat_map(with_errors).collect();
        table
    }

    /// The table with another arrangement for people, which keeps its name and its limit on a screen.
    pub fn read_as(self, arranged: Self) -> Self {
        Self { arranged: Some(Box::new(arranged)), ..self }
    }

    /// The table as people read it.
    pub fn for_reading(&self) -> std::borrow::Cow<'_, Self> {
        let Some(own) = &self.arranged else { return std::borrow::Cow::Borrowed(self) };
        let (name, notes) = (self.name.clone(), self.notes.clone());
        std::borrow::Cow::Owned(Self { name, notes, screen_rows: self.screen_rows, ..(**own).clone() })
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
        self.rows.iter().any(|row| matches!(row[column], Cell::Text(_) | Cell::Period(..)))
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
            Cell::Period(_, read) => read.clone(),
            Cell::Error(value) => format!("({})", format_beside(*value, largest)),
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
        if self.arranged.is_some() {
            return self.for_reading().fmt(formatter);
        }
        let mut grid = comfy_table::Table::new();
        grid.load_preset(presets::NOTHING).set_header(self.header.iter().map(|heading| printable(heading)));
        let mut rows = self.formatted(self.screen_rows);
        // The digits of an estimate stand above those of its error, and not above the bracket.
        if self.rows.iter().take(rows.len()).flatten().any(|cell| matches!(cell, Cell::Error(_))) {
            let numbers = rows.iter_mut().flatten().zip(self.rows.iter().flatten());
            numbers.filter(|(_, cell)| matches!(cell, Cell::Number(_))).for_each(|(text, _)| text.push(' '));
        }
        grid.add_rows(rows);
        for (j, column) in grid.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            column.set_cell_alignment(if self.is_text(j) { CellAlignment::Left } else { CellAlignment::Right });
        }
        write!(formatter, "{}\n{}", wrapped(&self.title), grid.trim_fmt())?;
        match self.rows.len().saturating_sub(self.screen_rows) {
            0 => Ok(()),
            hidden => write!(formatter, "\n  ({hidden} more with {})", Opt::Table.set(&self.name)),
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

/// A table that appears only when it is picked by name, and is not built until then.
#[derive(Clone)]
pub struct Offer<'a> {
    name: String,
    build: Arc<dyn Fn(&str) -> Table + Send + Sync + 'a>,
    built: OnceLock<Table>,
}

impl Offer<'_> {
    fn table(&self) -> &Table {
        self.built.get_or_init(|| (self.build)(&self.name).on_screen(0))
    }
}

impl fmt::Debug for Offer<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Offer").field("name", &self.name).finish_non_exhaustive()
    }
}

impl PartialEq for Offer<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.table() == other.table()
    }
}

impl Serialize for Offer<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.table().serialize(serializer)
    }
}

/// A part of a [`Document`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Block<'a> {
    /// A paragraph.
    Text(String),
    /// A paragraph on the sample and the method, which is also the note of any table that stands alone.
    Context(String),
    /// A table.
    Table(Table),
    /// A table on request. It is stored as a hidden table.
    #[serde(rename(serialize = "Table"), skip_deserializing)]
    Offer(Offer<'a>),
}

impl Block<'_> {
    /// The table, which is built now if it was only offered.
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Text(_) | Self::Context(_) => None,
            Self::Table(table) => Some(table),
            Self::Offer(offer) => Some(offer.table()),
        }
    }

    /// The words of a paragraph.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Context(text) = self { Some(text) } else { None }
    }

    /// The name of the table, without building it.
    pub fn table_name(&self) -> Option<&str> {
        if let Self::Offer(offer) = self { Some(&offer.name) } else { Some(&self.table()?.name) }
    }

    /// Whether it appears only when it is picked by name.
    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::Offer(_) | Self::Table(Table { screen_rows: 0, .. }))
    }
}

/// A result in words and tables. Its `Display` is the text that the command line prints.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Document<'a> {
    /// The parts in reading order.
    pub blocks: Vec<Block<'a>>,
}

impl<'a> Document<'a> {
    /// Appends a paragraph.
    pub fn say(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Appends a paragraph on the sample and the method.
    pub fn context(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Context(text.into()));
    }

    /// The note of the table at `position`: the last such paragraph before it, or else the first.
    pub fn notes(&self, position: usize) -> &str {
        let (before, after) = self.blocks.split_at(position);
        before
            .iter()
            .rev()
            .chain(after)
            .find(|block| matches!(block, Block::Context(_)))
            .and_then(Block::text)
            .unwrap_or_default()
    }

    /// Appends a table.
    pub fn show(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// Appends a hidden table. `build` gets its name, and runs only if the table is asked for.
    ///
    /// ```
    /// use coint_core::{Document, Table, row};
    /// let mut document = Document::default();
    /// document.offer("squares", |name| Table::new(name, "Squares", ["n²"], (0..9usize).map(|n| row![n * n])));
    /// document.offer("huge", |_| unreachable!());
    /// assert_eq!(document.to_string(), "More with `table`: squares, huge.");
    /// assert!(document.only("squares")?.to_string().ends_with("64"));
    /// # Ok::<(), coint_core::Error>(())
    /// ```
    pub fn offer(&mut self, name: &str, build: impl Fn(&str) -> Table + Send + Sync + 'a) {
        self.blocks.push(Block::Offer(Offer { name: name.into(), build: Arc::new(build), built: OnceLock::new() }));
    }

    /// The tables, each built as it is reached; the first is the main one.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(Block::table)
    }

    /// The names of the tables, without building any.
    pub fn table_names(&self) -> Vec<&str> {
        self.blocks.iter().filter_map(Block::table_name).collect()
    }

    /// The blocks that are shown unless a table is picked by name.
    pub fn visible(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(|block| !block.is_hidden())
    }

    /// The document with each table cut to the rows that a screen shows.
    pub fn abridged(mut self) -> Self {
        for block in &mut self.blocks {
            let Block::Table(table) = block else { continue };
            *table = table.for_reading().into_owned();
            if table.rows.len() > table.screen_rows {
                table.title += &format!(" (the first {} of {} rows)", table.screen_rows, table.rows.len());
                table.rows.truncate(table.screen_rows);
            }
        }
        self
    }

    /// The table called `name`, in full.
    pub fn only(&self, name: &str) -> Result<Document<'static>> {
        let position = self.blocks.iter().position(|block| block.table_name() == Some(name));
        let table = match position.map(|own| &self.blocks[own]) {
            Some(Block::Offer(offer)) if offer.built.get().is_none() => Some((offer.build)(name)),
            block => block.and_then(Block::table).cloned(),
        };
        let table = table.ok_or_else(|| {
            let help = format!("its tables are {}", self.table_names().join(", "));
            Error::usage(format!("this result has no table `{name}`"), help)
        })?;
        Ok(Document {
            blocks: vec![Block::Table(Table {
                notes: self.notes(position.unwrap_or(0)).into(),
                ..table.on_screen(usize::MAX)
            })],
        })
    }
}

impl fmt::Display for Document<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |block: &Block<'_>| block.text().map(wrapped).or_else(|| block.table().map(Table::to_string));
        let mut parts: Vec<String> = self.visible().filter_map(text).collect();
        let hidden: Vec<&str> =
            self.blocks.iter().filter(|block| block.is_hidden()).filter_map(Block::table_name).collect();
        if !hidden.is_empty() {
            parts.push(wrapped(&format!("More with {}: {}.", Opt::Table, hidden.join(", "))));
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
