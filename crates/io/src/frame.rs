//! Columns that have their types already, as those of a data frame do.

use crate::header::headings;
use crate::plan::Plan;
use crate::table::{By, Cell, Cells, Column, Kind, Numbers, Origin, Table, Task, usual_mark};
use crate::{Layout, series};
use coint_core::{Contents, Demand, Error, Result, Stamp};

/// The values of one column of a [`Frame`].
#[derive(Debug, Clone)]
pub enum Values<'a> {
    /// Numbers, with NaN for blanks.
    Numbers(Vec<f64>),
    /// Dates or moments.
    Times(Vec<Option<Stamp>>),
    /// Text, or cells of several types.
    Cells(Vec<Cell<'a>>),
    /// Lists, records and the like, which are skipped by name.
    Other,
}

/// A table in memory, which is read under the same rules as a file.
///
/// ```
/// use coint_core::{Demand, Stamp};
/// use coint_io::{Frame, Layout, Values};
/// let mut frame = Frame::default();
/// frame.push_index("day", Values::Times(vec![Stamp::day(2024, 1, 2), Stamp::day(2024, 1, 3)]));
/// frame.push(["Close", "ACME"], Values::Numbers(vec![10.0, 11.0]));
/// frame.push(["Open", "ACME"], Values::Numbers(vec![9.0, 10.0]));
/// assert_eq!(frame.contents(&Layout::default(), &Demand::default())?.parts[0].names, ["ACME"]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Frame<'a> {
    /// The heading on each level, the values, and whether they are the index.
    columns: Vec<(Vec<String>, Values<'a>, bool)>,
}

impl<'a> Frame<'a> {
    /// Adds a column under a heading of one level or several.
    pub fn push<Name: Into<String>>(&mut self, heading: impl IntoIterator<Item = Name>, values: Values<'a>) {
        self.columns.push((heading.into_iter().map(Into::into).collect(), values, false));
    }

    /// Adds a level of the index, which holds dates or keys and never a series.
    pub fn push_index(&mut self, name: impl Into<String>, values: Values<'a>) {
        let position = self.columns.partition_point(|(.., is_index)| *is_index);
        self.columns.insert(position, (vec![name.into()], values, true));
    }

    /// The series, for a [`Source`](coint_core::Source) to hand on.
    pub fn contents(self, layout: &Layout, demand: &Demand) -> Result<Contents> {
        Ok(self.read(layout, By::Nothing, demand)?.0)
    }

    /// The same for [`Source::contents_by_unit`](coint_core::Source::contents_by_unit).
    pub fn contents_by_unit(
        self,
        layout: &Layout,
        by: Option<&str>,
        demand: &Demand,
    ) -> Result<(Contents, Vec<String>)> {
        self.read(layout, by.into(), demand)
    }

    pub(crate) fn read(self, layout: &Layout, by: By<'_>, demand: &Demand) -> Result<(Contents, Vec<String>)> {
        layout.date_format.as_deref().map_or(Ok(()), crate::date_column::check_format)?;
        let task = Task { layout, demand, by, origin: &Origin { name: "the data".into(), stem: "series".into() } };
        let table = self.table(task)?;
        let plan = Plan::new(&table, task)?;
        series::contents(table, plan, task)
    }

    pub(crate) fn table(self, task: Task<'_>) -> Result<Table> {
        let Task { layout, origin, .. } = task;
        let mut lengths = self.columns.iter().filter_map(|(_, values, _)| match values {
            Values::Numbers(values) => Some(values.len()),
            Values::Times(values) => Some(values.len()),
            Values::Cells(values) => Some(values.len()),
            Values::Other => None,
        });
        let rows = lengths.next().filter(|&rows| rows > 0).ok_or_else(|| {
            Error::input(format!("{} has no rows of data", origin.name), "give at least one series with one value")
        })?;
        if let Some(other) = lengths.find(|&other| other != rows) {
            let message = format!("{} has columns of {rows} and of {other} rows", origin.name);
            return Err(Error::input(message, "give each column one value for each date"));
        }
        // A blank first column stands where a file has the names of the levels. Plain headings stay apart from them.
        let depth = self.columns.iter().map(|(heading, ..)| heading.len()).max().unwrap_or(0).max(1);
        let is_plain = |heading: &[String]| heading.iter().skip(1).all(String::is_empty);
        let level = |i: usize| {
            let part =
                |heading: &Vec<String>| heading.get(i).filter(|_| !is_plain(heading)).cloned().unwrap_or_default();
            std::iter::once(String::new()).chain(self.columns.iter().map(|(heading, ..)| part(heading))).collect()
        };
        let headings = headings((0..depth).map(level).collect(), ".");
        let texts = self
            .columns
            .iter()
            .flat_map(|(_, values, _)| if let Values::Cells(cells) = values { &cells[..rows.min(30)] } else { &[] });
        let mark =
            usual_mark(texts.filter_map(|cell| if let Cell::Text(text) = cell { Some(text.trim()) } else { None }));
        let mut columns = Vec::with_capacity(self.columns.len());
        for ((levels, values, is_index), mut heading) in self.columns.into_iter().zip(headings.into_iter().skip(1)) {
            if is_plain(&levels) {
                heading.name = levels.into_iter().next().unwrap_or_default();
            }
            let of = |kind: Kind, cells: &[Cell<'_>]| Cells::of(kind, cells, &heading.name, mark, layout, origin);
            let cells = match values {
                Values::Numbers(values) if crate::vocabulary::is_symbol_word(&heading.name) => {
                    let cells: Vec<Cell<'_>> = values.into_iter().map(Cell::Number).collect();
                    of(Kind::of(&heading.name, &cells, layout), &cells)?
                }
                Values::Numbers(values) => Cells::Numbers(Numbers { values, words: vec![] }),
                Values::Times(times) => Cells::Times(times),
                Values::Cells(cells) => of(Kind::of(&heading.name, &cells, layout), &cells)?,
                Values::Other => Cells::Other,
            };
            columns.push(Column { heading, cells, is_index });
        }
        Ok(Table { columns, rows, ..Table::default() })
    }
}
