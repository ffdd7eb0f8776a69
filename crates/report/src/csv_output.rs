use coint_core::{Cell, Panel, Stamp, Table};
use std::fmt::Write as _;
use std::io::{self, Write};

/// Spreadsheets run a cell that starts like a formula; a leading apostrophe keeps it text.
fn guarded(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// The csv crate hides the kind of an I/O error, and a closed pipe has to be recognised.
fn unwrapped(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Writes a table with full precision.
pub fn write_csv(table: &Table, output: impl Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(table.header.iter().map(|heading| guarded(heading))).map_err(unwrapped)?;
    let field = |cell: &Cell| match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) | Cell::Period(text, _) => guarded(text),
        Cell::Count(count) => count.to_string(),
        Cell::Number(value) | Cell::Error(value) | Cell::Exact(value) | Cell::PValue(value) => format!("{value:?}"),
    };
    table.rows.iter().try_for_each(|row| writer.write_record(row.iter().map(field))).map_err(unwrapped)?;
    writer.flush()
}

/// Writes a panel as a clean file, which reads back to the same values.
pub fn write_panel_csv(panel: &Panel, output: impl Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    let first = if panel.stamps()[0].is_dated() { "date" } else { "row" };
    writer
        .write_record([first.into()].into_iter().chain(panel.names().iter().map(|name| guarded(name))))
        .map_err(unwrapped)?;
    let mut field = String::new();
    for (row, stamp) in panel.stamps().iter().enumerate() {
        writer
            .write_field(if let Stamp::Row(number) = stamp { number.to_string() } else { stamp.exact().to_string() })
            .map_err(unwrapped)?;
        for column in panel.columns() {
            field.clear();
            write!(field, "{:?}", column[row]).map_err(io::Error::other)?;
            writer.write_field(&field).map_err(unwrapped)?;
        }
        writer.write_record(None::<&[u8]>).map_err(unwrapped)?;
    }
    writer.flush()
}
