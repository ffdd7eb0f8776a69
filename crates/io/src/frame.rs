//! Polars data frames, and through them Parquet and Arrow files.

use crate::container::Old as Reader;
use crate::date_cell::{Clock, DateCell, Written};
use crate::date_column::{numbered_dates, stamps, unreadable};
use crate::fields::{Heading, Role, is_date_word, is_symbol_word};
use crate::number::{Decimal, is_missing, is_number, parse};
use crate::sheet::{Labels, Numbers, Sheet, Source, Wanted};
use coint_core::{Error, Result, Stamp};
use polars::prelude::{Column, DataFrame, DataType, IpcReader, ParquetReader, PolarsResult, SerReader, TimeUnit};
use std::io::Cursor;

/// The frame in a Parquet or Arrow file, or the bytes back if they are neither.
pub(crate) fn decode(bytes: Vec<u8>) -> std::result::Result<PolarsResult<DataFrame>, Vec<u8>> {
    match bytes[..] {
        [b'P', b'A', b'R', b'1', ..] => Ok(ParquetReader::new(Cursor::new(bytes)).finish()),
        [b'A', b'R', b'R', b'O', b'W', b'1', ..] => Ok(IpcReader::new(Cursor::new(bytes)).finish()),
        _ => Err(bytes),
    }
}

pub(crate) fn sheet(frame: &DataFrame, reader: &Reader, source: &Source) -> Result<Sheet> {
    let failed = |cause: polars::prelude::PolarsError| Error::file("read", source.name.as_ref(), cause);
    let (columns, format) = (frame.columns(), reader.date_format.as_deref());
    if frame.height() == 0 {
        return Err(Error::input(format!("{} has no rows of data", source.name), "check the file"));
    }
    let first_cells = |column: &Column| strings(&column.head(Some(50))).unwrap_or_default();
    let is_written = |column: &Column| match column.dtype() {
        DataType::Date | DataType::Datetime(..) => true,
        DataType::String => DateCell::parse(&first_cells(column)[0], format).is_some_and(|date| date.is_written()),
        _ => false,
    };
    let is_numbered = |column: &Column| {
        let cells = || first_cells(column).iter().map(|cell| DateCell::parse(cell, format)).collect::<Option<Vec<_>>>();
        is_date_word(column.name()) && cells().is_some_and(|cells| numbered_dates(&cells, "").is_ok())
    };
    let date = columns.iter().position(is_written).or_else(|| columns.iter().position(is_numbered));
    let heading = |column: &Column| {
        let is_numeric = column.dtype().is_primitive_numeric() || column.dtype().is_decimal();
        let role = match column.name().as_str() {
            name if name.starts_with("__index_level_") || is_written(column) || is_numbered(column) => Role::Ignored,
            name if is_symbol_word(name) => Role::Text,
            _ if is_numeric
                || (column.dtype().is_string() && first_cells(column).iter().any(|cell| is_number(cell))) =>
            {
                Role::Numbers
            }
            _ => Role::Text,
        };
        // pandas stores two header rows as "('Close', 'AAPL')".
        let pair = column.name().strip_prefix("('").and_then(|name| name.strip_suffix("')")?.split_once("', '"));
        let (name, symbol) =
            pair.map_or((column.name().as_str(), None), |(field, symbol)| (field, Some(symbol.into())));
        Heading { name: name.into(), symbol, role }
    };
    let headings: Vec<Heading> = columns.iter().map(heading).collect();
    let wanted = Wanted::new(&headings, reader, source)?;
    let stamps = match date {
        Some(date) => {
            let cells = date_cells(&columns[date], format).map_err(failed)?;
            let cell = |(row, cell): (usize, Option<DateCell>)| {
                cell.ok_or_else(|| {
                    unreadable(
                        &format!("{}, row {}", source.name, row + 1),
                        &first_cells(&columns[date].slice(row as i64, 1))[0],
                    )
                })
            };
            stamps(&cells.into_iter().enumerate().map(cell).collect::<Result<Vec<_>>>()?, format, &source.name)?
        }
        None => Stamp::row_numbers(frame.height()),
    };
    let numbers = wanted
        .numbers
        .iter()
        .map(|(j, _)| numbers(&columns[*j], reader))
        .collect::<PolarsResult<_>>()
        .map_err(failed)?;
    let labels = |&j: &usize| {
        let mut labels = Labels::default();
        strings(&columns[j])
            .unwrap_or_else(|_| vec![String::new(); frame.height()])
            .iter()
            .for_each(|entry| labels.push(entry));
        labels
    };
    let texts = wanted.texts.iter().map(labels).collect();
    Ok(Sheet { headings, wanted, stamps, numbers, texts, notes: vec![] })
}

fn strings(column: &Column) -> PolarsResult<Vec<String>> {
    Ok(column.cast(&DataType::String)?.str()?.iter().map(|cell| cell.unwrap_or_default().trim().into()).collect())
}

fn date_cells(column: &Column, format: Option<&str>) -> PolarsResult<Vec<Option<DateCell>>> {
    let (multiplier, divisor) = match column.dtype() {
        DataType::Date => (86_400_000_000, 1),
        DataType::Datetime(TimeUnit::Milliseconds, None) => (1000, 1),
        DataType::Datetime(TimeUnit::Microseconds, None) => (1, 1),
        DataType::Datetime(TimeUnit::Nanoseconds, None) => (1, 1000),
        // As text, a zoned time shows its local date and its offset.
        _ => return Ok(strings(column)?.iter().map(|cell| DateCell::parse(cell, format)).collect()),
    };
    let cell = |ticks: i64| {
        Some(DateCell { written: Written::Known(ticks.checked_mul(multiplier)? / divisor), clock: Clock::default() })
    };
    Ok(column.cast(&DataType::Int64)?.i64()?.iter().map(|ticks| cell(ticks?)).collect())
}

fn numbers(column: &Column, reader: &Reader) -> PolarsResult<Numbers> {
    let mut numbers = Numbers::default();
    if column.dtype().is_string() {
        for (row, cell) in strings(column)?.into_iter().enumerate() {
            let value = parse(&cell, reader.decimal.unwrap_or(Decimal::Point));
            numbers.values.push(value.unwrap_or(f64::NAN));
            numbers
                .words
                .extend((value.is_none() && !is_missing(&cell) && !reader.na.contains(&cell)).then_some((row, cell)));
        }
    } else {
        numbers.values =
            column.cast(&DataType::Float64)?.f64()?.iter().map(|value| value.unwrap_or(f64::NAN)).collect();
    }
    for mark in reader.na.iter().filter_map(|mark| mark.parse::<f64>().ok()) {
        numbers.values.iter_mut().filter(|value| **value == mark).for_each(|value| *value = f64::NAN);
    }
    Ok(numbers)
}
