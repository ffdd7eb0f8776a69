//! The one form to which every file and frame is brought: named columns of one type each.

use crate::Layout;
use crate::date_cell::{DateCell, Written};
use crate::header::Heading;
use crate::number::{Decimal, is_number, parse, proven_mark};
use crate::vocabulary::{is_date_word, is_symbol_word};
use coint_core::{Demand, Error, Opt, Result, Stamp, Stated, Warning};
use std::borrow::Cow;
use std::collections::HashMap;

/// So many rows propose a reading, which all rows must then bear out.
pub(crate) const HEAD_ROWS: usize = 120;

/// One cell of a column whose cells differ in type. Only text is parsed.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell<'a> {
    /// A number, or NaN for a blank.
    Number(f64),
    /// A date or a moment.
    Time(Stamp),
    /// Anything else.
    Text(Cow<'a, str>),
}

impl Cell<'_> {
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Number(number) if number.is_nan() => "".into(),
            Self::Number(number) => number.to_string().into(),
            Self::Time(stamp) => stamp.to_string().trim_end_matches("T00:00:00").to_string().into(),
            Self::Text(text) => text.trim().into(),
        }
    }

    pub(crate) fn date(&self, layout: &Layout) -> Option<DateCell> {
        match self {
            Self::Number(number) => (!number.is_nan()).then(|| Written::Number(*number).into()),
            Self::Time(stamp) => Some((*stamp).into()),
            Self::Text(text) => DateCell::parse(text.trim(), layout.date_format.as_deref()),
        }
    }
}

/// A file, as messages and series call it.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    pub name: String,
    pub stem: String,
}

/// Whether the rows are sorted into the units of a panel, which all have the same variables.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum By<'a> {
    /// No: each key gives series of its own.
    Nothing,
    /// By the one key that the table has.
    SoleKey,
    Column(&'a str),
}

impl<'a> From<Option<&'a str>> for By<'a> {
    fn from(column: Option<&'a str>) -> Self {
        column.map_or(Self::SoleKey, Self::Column)
    }
}

/// What a table is read with.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub layout: &'a Layout,
    pub demand: &'a Demand,
    pub origin: &'a Origin,
    pub by: By<'a>,
}

impl Task<'_> {
    pub fn is_by_unit(&self) -> bool {
        self.by != By::Nothing
    }

    pub fn wants(&self, name: &str) -> bool {
        self.demand.wants(name) || self.demand.wants(&format!("{}.{name}", self.origin.stem))
    }
}

/// A column's values, with the row and text of each cell that is neither a value nor blank.
#[derive(Debug, Clone, Default)]
pub(crate) struct Parsed<T> {
    pub values: Vec<T>,
    pub words: Vec<(usize, String)>,
}

pub(crate) type Numbers = Parsed<f64>;
pub(crate) type Dates = Parsed<DateCell>;

impl<T: Copy> Parsed<T> {
    fn of(cells: &[Cell<'_>], layout: &Layout, blank: T, parse: impl Fn(&Cell<'_>) -> Option<T>) -> Self {
        let mut words = vec![];
        let value = |(row, cell): (usize, &Cell<'_>)| {
            parse(cell).unwrap_or_else(|| {
                words.extend((!layout.is_blank(&cell.text())).then(|| (row, cell.text().into_owned())));
                blank
            })
        };
        Self { values: cells.iter().enumerate().map(value).collect(), words }
    }
}

impl Numbers {
    fn under(decimal: Decimal, cells: &[Cell<'_>], layout: &Layout) -> Self {
        Self::of(cells, layout, f64::NAN, |cell| match cell {
            Cell::Number(number) => Some(*number),
            Cell::Text(text) if !layout.na.iter().any(|mark| mark == text.trim()) => parse(text.trim(), decimal),
            _ => None,
        })
    }

    /// The reading under which more cells are numbers. If both fit, the mark that other cells have `proven` decides.
    pub fn better(points: Self, commas: Self, proven: Option<Decimal>, name: &str, origin: &Origin) -> Result<Self> {
        if points.words.len() != commas.words.len() {
            return Ok(if points.words.len() < commas.words.len() { points } else { commas });
        }
        let differing = points.values.iter().zip(&commas.values).find(|(point, comma)| (*point - *comma).abs() > 0.0);
        match (differing, proven) {
            (None, _) | (_, Some(Decimal::Point)) => Ok(points),
            (_, Some(Decimal::Comma)) => Ok(commas),
            (Some((point, comma)), _) => Err(Error::input(
                format!("{}: a value of `{name}` could be {point} or {comma}", origin.name),
                format!("name the decimal mark with {} or {}", Opt::Decimal.set("point"), Opt::Decimal.set("comma")),
            )),
        }
    }
}

/// The decimal mark that most of the cells prove.
pub(crate) fn usual_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Decimal> {
    let marks: Vec<Decimal> = cells.filter_map(proven_mark).collect();
    let commas = marks.iter().filter(|&&mark| mark == Decimal::Comma).count();
    (!marks.is_empty()).then_some(if 2 * commas > marks.len() { Decimal::Comma } else { Decimal::Point })
}

/// A column of text, with each distinct entry stored once.
#[derive(Debug, Clone, Default)]
pub(crate) struct Labels {
    pub entries: Vec<String>,
    pub rows: Vec<u32>,
    positions: HashMap<String, u32>,
}

impl Labels {
    fn position(&mut self, entry: &str) -> u32 {
        self.positions.get(entry).copied().unwrap_or_else(|| {
            self.entries.push(entry.into());
            *self.positions.entry(entry.into()).or_insert(self.entries.len() as u32 - 1)
        })
    }

    pub fn push(&mut self, entry: &str) {
        let same = self.rows.last().copied().filter(|&last| self.entries[last as usize] == entry);
        let position = same.unwrap_or_else(|| self.position(entry));
        self.rows.push(position);
    }

    /// Appends the first `rows` rows of `other`.
    pub fn append(&mut self, other: &Self, rows: usize) {
        let rows = &other.rows[..rows];
        let used = rows.iter().max().map_or(0, |&last| last as usize + 1);
        let positions: Vec<u32> = other.entries[..used].iter().map(|entry| self.position(entry)).collect();
        self.rows.extend(rows.iter().map(|&own| positions[own as usize]));
    }

    pub fn get(&self, row: usize) -> &str {
        &self.entries[self.rows[row] as usize]
    }
}

impl<Entry: AsRef<str>> FromIterator<Entry> for Labels {
    fn from_iter<Entries: IntoIterator<Item = Entry>>(entries: Entries) -> Self {
        let mut labels = Self::default();
        entries.into_iter().for_each(|entry| labels.push(entry.as_ref()));
        labels
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Numbers,
    Dates,
    Labels,
}

impl Kind {
    /// What most of a column's first cells are.
    pub fn of(name: &str, cells: &[Cell<'_>], layout: &Layout) -> Self {
        let (mut filled, mut numbers, mut dates, mut is_whole) = (0, 0, 0, true);
        for cell in cells.iter().take(HEAD_ROWS) {
            match cell {
                Cell::Number(number) if number.is_nan() => continue,
                Cell::Text(text) if layout.is_blank(text.trim()) => continue,
                Cell::Number(number) => (numbers, is_whole) = (numbers + 1, is_whole && number.fract() == 0.0),
                Cell::Text(text) if is_number(text.trim()) && !layout.is_date_pattern(text.trim()) => {
                    (numbers, is_whole) = (numbers + 1, is_whole && !text.contains(['.', ',']));
                }
                _ => dates += usize::from(cell.date(layout).is_some()),
            }
            filled += 1;
        }
        match filled {
            0 if is_date_word(name) => Self::Dates,
            _ if 3 * dates > filled => Self::Dates,
            _ if 2 * numbers < filled || (is_whole && is_symbol_word(name)) => Self::Labels,
            _ => Self::Numbers,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Cells {
    Numbers(Numbers),
    Dates(Dates),
    /// Dates that came with their type.
    Times(Vec<Option<Stamp>>),
    Labels(Labels),
    /// Lists, records and the like.
    Other,
    #[default]
    Unread,
}

impl Cells {
    /// The cells as one `kind`. The `mark` is that which other cells prove.
    pub fn of(
        kind: Kind,
        cells: &[Cell<'_>],
        name: &str,
        mark: Option<Decimal>,
        layout: &Layout,
        origin: &Origin,
    ) -> Result<Self> {
        let has_comma = || cells.iter().any(|cell| matches!(cell, Cell::Text(text) if text.contains(',')));
        let under = |decimal| Numbers::under(decimal, cells, layout);
        Ok(match (kind, layout.decimal) {
            (Kind::Labels, _) => Self::Labels(cells.iter().map(Cell::text).collect()),
            (Kind::Dates, _) => Self::Dates(Dates::of(cells, layout, DateCell::default(), |cell| cell.date(layout))),
            (_, None) if mark == Some(Decimal::Comma) || has_comma() => {
                Self::Numbers(Numbers::better(under(Decimal::Point), under(Decimal::Comma), mark, name, origin)?)
            }
            (_, decimal) => Self::Numbers(under(decimal.unwrap_or(Decimal::Point))),
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub heading: Heading,
    pub cells: Cells,
    /// Whether a frame holds it as its index.
    pub is_index: bool,
}

impl Column {
    pub fn name(&self) -> &str {
        &self.heading.name
    }

    pub fn holds_dates(&self) -> bool {
        matches!(self.cells, Cells::Dates(_) | Cells::Times(_))
    }

    /// The first values of a column of numbers.
    pub fn head(&self) -> Option<&[f64]> {
        let Cells::Numbers(Numbers { values, .. }) = &self.cells else { return None };
        Some(&values[..values.len().min(HEAD_ROWS)])
    }

    /// Whether the first values are whole numbers, with at least one among them.
    pub fn is_whole(&self) -> bool {
        let mut values = self.head().unwrap_or_default().iter().filter(|value| !value.is_nan()).peekable();
        values.peek().is_some() && values.all(|value| value.fract() == 0.0)
    }

    fn first_cells(&self, rows: usize) -> Vec<Cell<'_>> {
        match &self.cells {
            Cells::Labels(labels) => {
                (0..rows.min(labels.rows.len())).map(|row| Cell::Text(labels.get(row).into())).collect()
            }
            Cells::Times(times) => {
                times.iter().take(rows).map(|time| time.map_or(Cell::Number(f64::NAN), Cell::Time)).collect()
            }
            Cells::Numbers(Numbers { values, words }) => {
                let mut cells: Vec<Cell<'_>> = values.iter().take(rows).map(|&value| Cell::Number(value)).collect();
                words
                    .iter()
                    .filter(|(row, _)| *row < rows)
                    .for_each(|(row, word)| cells[*row] = Cell::Text(word.into()));
                cells
            }
            _ => vec![],
        }
    }

    /// At least the first `rows` cells as dates.
    pub fn dates(&self, rows: usize, layout: &Layout) -> Cow<'_, Dates> {
        match &self.cells {
            Cells::Dates(dates) => Cow::Borrowed(dates),
            _ => Cow::Owned(Dates::of(&self.first_cells(rows), layout, DateCell::default(), |cell| cell.date(layout))),
        }
    }

    /// The first dates that are not blank.
    pub fn head_dates(&self, layout: &Layout) -> Vec<DateCell> {
        self.dates(HEAD_ROWS, layout).values.iter().take(HEAD_ROWS).copied().filter(|date| !date.is_blank()).collect()
    }

    /// At least the first `rows` cells as text.
    pub fn labels(&self, rows: usize) -> Cow<'_, Labels> {
        match &self.cells {
            Cells::Labels(labels) => Cow::Borrowed(labels),
            Cells::Dates(dates) => Cow::Owned(dates.values.iter().take(rows).map(DateCell::to_string).collect()),
            _ => Cow::Owned(self.first_cells(rows).iter().map(Cell::text).collect()),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    pub columns: Vec<Column>,
    pub rows: usize,
    /// The first period and the months from each row to the next, if a line above the table gives them.
    pub start: Option<(Stamp, u8)>,
    pub notes: Vec<Warning>,
    /// How the table was found in its file.
    pub reading: Vec<Stated>,
}

impl Table {
    /// These files head their first column `unit,geo\TIME_PERIOD`, and write a flag after the number.
    pub fn is_eurostat_bulk(&self) -> bool {
        self.columns[0].name().to_lowercase().split_once('\\').is_some_and(|(_, across)| across.starts_with("time"))
    }

    /// The column's heading if that is its alone, and else its number.
    pub fn label(&self, column: usize) -> String {
        let name = self.columns[column].name();
        let is_own = self.columns.iter().filter(|other| other.name() == name).count() == 1;
        let is_usable =
            is_own && !name.is_empty() && !name.contains(',') && self.columns[column].heading.symbol.is_none();
        if is_usable { name.into() } else { format!("column{}", column + 1) }
    }

    /// The column that a user calls `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        let (name, names) = (name.trim(), || self.columns.iter().map(Column::name));
        let numbered =
            || name.strip_prefix("column")?.parse::<usize>().ok()?.checked_sub(1).filter(|&j| j < self.columns.len());
        names()
            .position(|own| own == name)
            .or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)))
            .or_else(numbered)
    }

    /// The column that is stated to name the units of a panel.
    pub fn unit_column(&self, task: Task<'_>) -> Result<Option<usize>> {
        let By::Column(name) = task.by else { return Ok(None) };
        Ok(self.stated(Opt::By, &[name.into()], task.origin)?.pop())
    }

    /// The columns that `option` names.
    pub fn stated(&self, option: Opt, names: &[String], origin: &Origin) -> Result<Vec<usize>> {
        let position = |name: &String| {
            self.find(name).filter(|&j| !matches!(self.columns[j].cells, Cells::Other)).ok_or_else(|| {
                let labels: Vec<String> = (0..self.columns.len().min(100)).map(|j| self.label(j)).collect();
                let help = format!("its columns are {}", coint_core::listed(&labels));
                Error::input(format!("{} has no column `{name}` for {option}", origin.name), help)
            })
        };
        names.iter().map(position).collect()
    }
}
