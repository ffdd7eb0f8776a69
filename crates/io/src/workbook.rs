//! Spreadsheets. A sheet has titles and footers like any text file, but its cells have types.

use crate::lines::{self, HEAD_CELLS, Line};
use crate::outline::{Outline, Page};
use crate::plan::{Anchor, Plan};
use crate::strays::{Stray, Strays};
use crate::table::{Cell, Cells, Table, Task, usual_mark};
use calamine::{Data, Reader as _, Sheets};
use coint_core::{Code, Error, Opt, Result, Stamp, Stated, Warning, listed};
use std::io::Cursor;

/// A sheet takes 32 bytes for each cell up to its last, filled or not.
const MOST_CELLS: u64 = 200_000_000;

struct Sheet {
    cells: calamine::Range<Data>,
    outline: Outline,
    plan: Plan,
}

/// The stated sheet, or else the first with dated series, or else the first with a table.
pub(crate) fn table(bytes: &[u8], task: Task<'_>) -> Result<(Table, Plan)> {
    let Task { layout, origin, .. } = task;
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|cause| origin.unreadable(cause))?;
    let names = workbook.sheet_names();
    let (mut best, mut failure) = (None, None);
    for name in names.iter().filter(|name| layout.sheet.as_ref().is_none_or(|stated| stated == *name)) {
        match Sheet::new(cells(&mut workbook, name, task)?, task) {
            Ok(Some(sheet)) => {
                let is_table = sheet.outline.head.rows >= 3 || sheet.plan.blocks[0].when.is_spread();
                let merit = (is_table, sheet.plan.has_dated_series(&sheet.outline.head));
                if best.as_ref().is_none_or(|(_, _, known)| merit > *known) {
                    best = Some((name, sheet, merit));
                }
                if merit == (true, true) {
                    break;
                }
            }
            Ok(None) => {}
            Err(cause) => failure = failure.or(Some(cause)),
        }
    }
    if let Some(cause) = failure.filter(|_| best.as_ref().is_none_or(|(.., merit)| *merit != (true, true))) {
        return Err(cause);
    }
    let Some((name, sheet, _)) = best else {
        let sought = layout.sheet.as_ref().map_or(String::new(), |name| format!(" `{name}`"));
        let message = format!("{} has no sheet{sought} with a table of numbers", origin.name);
        return Err(Error::input(message, format!("its sheets are {}", listed(&names))));
    };
    let (mut table, plan) = sheet.read(task)?;
    table.reading.insert(0, Stated { option: Opt::Sheet, value: name.clone() });
    if layout.sheet.is_none() && names.len() > 1 {
        let message =
            format!("{}: read the sheet `{name}` of {}; {} picks another", origin.name, listed(&names), Opt::Sheet);
        table.notes.push(Warning::new(Code::SkippedLines, message));
    }
    Ok((table, plan))
}

fn cells(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str, task: Task<'_>) -> Result<calamine::Range<Data>> {
    let origin = task.origin;
    let Sheets::Xlsx(xlsx) = workbook else {
        return workbook.worksheet_range(name).map_err(|cause| origin.unreadable(cause));
    };
    let mut reader = match xlsx.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(calamine::Range::empty()),
        reader => reader.map_err(|cause| origin.unreadable(cause))?,
    };
    let (mut filled, mut size) = (vec![], (0, 0));
    while let Some(cell) = reader.next_cell().map_err(|cause| origin.unreadable(cause))? {
        let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()));
        if value != Data::Empty {
            size = (size.0.max(u64::from(row) + 1), size.1.max(u64::from(column) + 1));
            filled.push(calamine::Cell::new((row, column), value));
        }
    }
    if size.0.saturating_mul(size.1) > MOST_CELLS {
        let message = format!(
            "{}: the sheet `{name}` spans {} rows and {} columns; the limit is {MOST_CELLS} cells",
            origin.name, size.0, size.1
        );
        return Err(Error::input(message, "clear the cells that lie far from the table, or save it as CSV"));
    }
    Ok(calamine::Range::from_sparse(filled))
}

fn cell(data: &Data) -> Cell<'_> {
    match data {
        Data::Int(number) => Cell::Number(*number as f64),
        Data::Float(number) => Cell::Number(*number),
        Data::String(text) | Data::DateTimeIso(text) => Cell::Text(crate::number::clean(text.as_bytes())),
        Data::Empty => Cell::Number(f64::NAN),
        // Serial dates are floats, so their times are rounded to the millisecond.
        Data::DateTime(serial) => match serial.as_datetime() {
            Some(moment) if serial.as_f64() < 1.0 => Cell::Text(moment.time().to_string().into()),
            Some(moment) => Cell::Time(Stamp::Instant(rounded(moment.and_utc().timestamp_micros()))),
            None => Cell::Text(data.to_string().into()),
        },
        other => Cell::Text(other.to_string().into()),
    }
}

/// A time that a formula has left a few milliseconds off a whole second is that second.
fn rounded(micros: i64) -> i64 {
    let second = (micros + 500_000).div_euclid(1_000_000) * 1_000_000;
    if micros.abs_diff(second) <= 5000 { second } else { micros }
}

fn line(offset: usize, row: &[Data]) -> Line {
    Line { offset, cells: row.iter().map(|data| cell(data).text().into_owned()).collect() }
}

fn row_number(cells: &calamine::Range<Data>, line: &Line) -> usize {
    cells.start().map_or(0, |(row, _)| row as usize) + line.offset + 1
}

impl Sheet {
    fn new(cells: calamine::Range<Data>, task: Task<'_>) -> Result<Option<Self>> {
        let Task { layout, origin, .. } = task;
        let lines =
            lines::head(cells.rows().enumerate().map(|(i, row)| line(i, row)), HEAD_CELLS, layout.last_header_row());
        let outline =
            Page { lines: &lines, number: &|line| row_number(&cells, line), is_spaced: false, layout, origin }
                .outline()?;
        outline.map(|outline| Ok(Self { plan: Plan::new(&outline.head, task)?, cells, outline })).transpose()
    }

    fn read(self, task: Task<'_>) -> Result<(Table, Plan)> {
        let (
            Self { cells, outline: Outline { start, header, head: mut table, .. }, plan },
            Task { layout, origin, .. },
        ) = (self, task);
        let (kinds, anchor) = (plan.kinds(&table, task), &plan.anchor(&table));
        let is_row = |row: &[Data]| match anchor {
            Anchor::Dates(columns) => columns
                .iter()
                .any(|&(j, written)| cell(&row[j]).date(layout).is_some_and(|date| Anchor::accepts(&date, written))),
            _ => anchor.is_undated_row(row.iter().map(|data| cell(data).text().into_owned()), layout),
        };
        let (mut rows, mut lines, mut follows_blank_line) = (vec![], vec![], false);
        for (i, row) in cells.rows().enumerate().skip(start) {
            let stray = (!is_row(row)).then(|| line(i, row));
            let is_blank = stray.as_ref().is_some_and(|line| line.filled() == 0);
            match stray {
                None => rows.push(row),
                Some(line) if !is_blank => lines.push(Stray { row: rows.len(), line, follows_blank_line }),
                Some(_) => {}
            }
            follows_blank_line = is_blank;
        }
        let strays = Strays { lines, header: &header, anchor, number: &|line| row_number(&cells, line), origin };
        table.rows = strays.table_end(rows.len(), &mut table.notes)?;
        // A typed number shows no decimal mark, so only text proves one.
        let texts = rows.iter().take(30).flat_map(|row| row.iter());
        let mark =
            usual_mark(texts.filter_map(|data| if let Data::String(text) = data { Some(text.trim()) } else { None }));
        for (j, (column, kind)) in table.columns.iter_mut().zip(kinds).enumerate() {
            let own = || {
                rows[..table.rows].iter().map(|row| row.get(j).map_or(Cell::Number(f64::NAN), cell)).collect::<Vec<_>>()
            };
            column.cells =
                kind.map_or(Ok(Cells::Unread), |kind| Cells::of(kind, &own(), column.name(), mark, layout, origin))?;
        }
        Ok((table, plan))
    }
}
