//! The lines among and below the rows of a table that are not rows of it. Each is reported, or is an error.

use crate::date_column::unreadable;
use crate::lines::Line;
use crate::plan::Anchor;
use crate::table::Origin;
use coint_core::{Code, Error, Result, Warning, counted};

pub(crate) struct Stray {
    /// The number of rows of data before it.
    pub row: usize,
    pub line: Line,
    pub follows_blank_line: bool,
}

pub(crate) struct Strays<'a> {
    pub lines: Vec<Stray>,
    pub header: &'a [String],
    pub anchor: &'a Anchor,
    pub number: &'a dyn Fn(&Line) -> usize,
    pub origin: &'a Origin,
}

impl Strays<'_> {
    pub fn place(&self, line: &Line) -> String {
        format!("{}, line {}", self.origin.name, (self.number)(line))
    }

    /// How many of the `rows` belong to the first table.
    pub fn table_end(&self, mut rows: usize, notes: &mut Vec<Warning>) -> Result<usize> {
        let mut skipped: Vec<&Line> = vec![];
        for (i, Stray { row, line, follows_blank_line }) in self.lines.iter().enumerate() {
            let filled: Vec<&String> = line.cells.iter().filter(|cell| !cell.is_empty()).collect();
            let (has_numbers, is_last) = (line.has_number(), *row == rows);
            let is_apart = *follows_blank_line || (i > 0 && self.lines[i - 1].row == *row);
            let is_header =
                line.cells == self.header || (!has_numbers && filled.len() > 1 && filled[0] != filled[1] && is_apart);
            let label = match self.anchor {
                Anchor::Dates(columns) => line.cell(columns[0].0),
                Anchor::Number => "",
                Anchor::Value(_) => {
                    skipped.push(line);
                    continue;
                }
            };
            if is_header && is_apart && !is_last {
                let message = format!("{}: a second table starts here, and only the first was read", self.place(line));
                notes.push(Warning::new(Code::SkippedLines, message));
                rows = *row;
                break;
            }
            let is_total =
                ["total", "sum", "average", "mean"].iter().any(|word| filled[0].to_lowercase().contains(word));
            let is_worded = !label.is_empty() && !label.contains(|c: char| c.is_ascii_digit());
            let is_summary = is_last && (is_apart || is_total || is_worded);
            if has_numbers && !is_summary && !is_header {
                return Err(if label.is_empty() {
                    undated_row(&self.place(line))
                } else {
                    unreadable(&self.place(line), label)
                });
            }
            if matches!(self.anchor, Anchor::Number) && !is_last && !is_header && !filled[0].starts_with('#') {
                let message = format!("{}: `{}` is not a number", self.place(line), filled[0]);
                return Err(Error::input(message, "correct or remove the line"));
            }
            skipped.push(line);
        }
        if let Some(first) = skipped.first() {
            let message =
                format!("{}: skipped {} of text, the first here", self.place(first), counted(skipped.len(), "line"));
            notes.push(Warning::new(Code::SkippedLines, message));
        }
        Ok(rows)
    }
}

pub(crate) fn undated_row(place: &str) -> Error {
    Error::input(format!("{place}: this row has values but no date"), "add its date, or remove the row")
}
