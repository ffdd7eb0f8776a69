//! Spreadsheets. A sheet has titles, footers and typed-in numbers like any text file, so it is read as one.

use crate::sheet::Source;
use calamine::{Data, Reader as _};
use coint_core::{Code, Error, Result, Warning, listed};

/// The sheet called `wanted`, or else the first with a table, as CSV; and a note if there are others.
pub(crate) fn to_csv(bytes: Vec<u8>, wanted: Option<&str>, source: &Source) -> Result<(Vec<u8>, Option<Warning>)> {
    let unreadable = |cause: calamine::Error| Error::file("read", source.name.as_ref(), cause);
    let mut workbook = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(&bytes[..])).map_err(unreadable)?;
    let names = workbook.sheet_names();
    for name in names.iter().filter(|name| wanted.is_none_or(|wanted| wanted == *name)) {
        let range = workbook.worksheet_range(name).map_err(unreadable)?;
        let has_number = |row: &&[Data]| row.iter().any(|cell| crate::number::is_number(&cell.to_string()));
        if wanted.is_none() && names.len() > 1 && range.rows().filter(has_number).nth(2).is_none() {
            continue;
        }
        let mut csv = csv::Writer::from_writer(vec![]);
        range.rows().for_each(|row| csv.write_record(row.iter().map(text)).expect("rows of one width, into memory"));
        let message = format!("{}: read the sheet `{name}` of {}; --sheet picks another", source.name, listed(&names));
        let note = (wanted.is_none() && names.len() > 1).then(|| Warning::new(Code::SkippedLines, message));
        return Ok((csv.into_inner().expect("writing to memory"), note));
    }
    let sought = wanted.map_or("with a table of numbers".into(), |name| format!("`{name}`"));
    Err(Error::input(format!("{} has no sheet {sought}", source.name), format!("its sheets are {}", listed(&names))))
}

fn text(cell: &Data) -> String {
    match cell {
        // Serial dates are floats, so their times are rounded to the second.
        Data::DateTime(serial) => match serial
            .as_datetime()
            .and_then(|moment| chrono::DurationRound::duration_round(moment, chrono::Duration::seconds(1)).ok())
        {
            Some(moment) if serial.as_f64() < 1.0 => moment.time().to_string(),
            Some(moment) => moment.to_string(),
            None => cell.to_string(),
        },
        other => other.to_string(),
    }
}
