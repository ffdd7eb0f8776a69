//! Delimited text to a [`Sheet`].

use crate::body::{Body, Piece};
use crate::container::Old as Reader;
use crate::date_column::{stamps, unreadable};
use crate::lines::{Line, Outline};
use crate::number::{Decimal, is_number};
use crate::sheet::{Labels, Numbers, Sheet, Source, Wanted};
use coint_core::{Code, Error, Result, Stamp, Warning, counted};
use rayon::prelude::*;

/// Columns are gathered in groups of this many, which share cache lines in the rows.
const COLUMN_GROUP: usize = 32;

pub(crate) fn sheet(bytes: Vec<u8>, reader: &Reader, source: &Source) -> Result<Sheet> {
    let (text, _, is_garbled) = reader.text_encoding()?.decode(&bytes);
    let layout = Outline::new(text.as_bytes(), reader.date_format.as_deref(), &source.name)?;
    let wanted = Wanted::new(&layout.headings, reader, source)?;
    let body = Body { text: text.as_bytes(), layout: &layout, wanted: &wanted, reader };
    let mut pieces = body.parse(reader.decimal.unwrap_or(Decimal::Point));
    let mut notes = vec![];
    let rows = table_end(&body, &pieces, source, &mut notes)?;
    let may_differ = pieces.iter().any(|piece| piece.has_comma) || layout.decimal == Some(Decimal::Comma);
    let with_commas = (reader.decimal.is_none() && may_differ).then(|| body.parse(Decimal::Comma));
    drop(text);
    drop(bytes);

    let dates: Vec<_> = pieces.iter_mut().flat_map(|piece| std::mem::take(&mut piece.dates)).take(rows).collect();
    let stamps = match layout.date {
        Some(_) => stamps(&dates, reader.date_format.as_deref(), &source.name)?,
        None => Stamp::row_numbers(rows),
    };
    let mut texts = vec![Labels::default(); wanted.texts.len()];
    for (i, labels) in texts.iter_mut().enumerate() {
        let entries = pieces.iter().flat_map(|piece| (0..piece.rows).map(move |row| piece.texts[i].get(row)));
        entries.take(rows).for_each(|entry| labels.push(entry));
    }
    let mut numbers = columns(pieces, wanted.numbers.len(), rows);
    for (i, commas) in
        with_commas.into_iter().flat_map(|pieces| columns(pieces, wanted.numbers.len(), rows)).enumerate()
    {
        if decimal_of(&numbers[i], &commas, &layout, wanted.numbers[i].0, source)? == Decimal::Comma {
            numbers[i] = commas;
        }
    }
    if is_garbled
        && wanted
            .numbers
            .iter()
            .any(|(_, name)| name.as_ref().is_some_and(|name| name.contains(char::REPLACEMENT_CHARACTER)))
    {
        let message =
            format!("{} is not UTF-8, so some letters of its names are lost; try --encoding windows-1252", source.name);
        notes.push(Warning::new(Code::Encoding, message));
    }
    Ok(Sheet { headings: layout.headings, wanted, stamps, numbers, texts, notes })
}

/// The mark under which more of a column's cells are numbers. If both fit, the rest of the file decides.
fn decimal_of(points: &Numbers, commas: &Numbers, layout: &Outline, column: usize, source: &Source) -> Result<Decimal> {
    if points.words.len() != commas.words.len() {
        return Ok(if points.words.len() < commas.words.len() { Decimal::Point } else { Decimal::Comma });
    }
    let differing = points.values.iter().zip(&commas.values).find(|(point, comma)| (*point - *comma).abs() > 0.0);
    match (differing, layout.decimal) {
        (None, _) => Ok(Decimal::Point),
        (_, Some(mark)) => Ok(mark),
        (Some((point, comma)), _) => {
            let message =
                format!("{}: a value of `{}` could be {point} or {comma}", source.name, layout.headings[column].name);
            Err(Error::input(message, "name the decimal mark with --decimal point or --decimal comma"))
        }
    }
}

fn columns(pieces: Vec<Piece>, count: usize, rows: usize) -> Vec<Numbers> {
    let mut columns = vec![Numbers::default(); count];
    let gather = |(group, columns): (usize, &mut [Numbers])| {
        columns.iter_mut().for_each(|column| column.values.reserve_exact(rows));
        for piece in &pieces {
            // A few rows at a time stay in the cache while each column takes its values.
            for block in piece.values.chunks(count * COLUMN_GROUP) {
                for (column, position) in columns.iter_mut().zip(group * COLUMN_GROUP..) {
                    let height = (block.len() / count).min(rows - column.values.len());
                    column.values.extend((0..height).map(|row| block[row * count + position]));
                }
            }
        }
    };
    if pieces.len() > 1 {
        columns.par_chunks_mut(COLUMN_GROUP).enumerate().for_each(gather);
    } else {
        columns.chunks_mut(COLUMN_GROUP).enumerate().for_each(gather);
    }
    let mut before = 0;
    for piece in pieces {
        for (row, position, word) in piece.words.into_iter().filter(|(row, ..)| before + row < rows) {
            columns[position].words.push((before + row, word));
        }
        before += piece.rows;
    }
    columns
}

/// The number of rows in the first table. Notes and footers are reported; a line that may be data is an error.
fn table_end(body: &Body<'_>, pieces: &[Piece], source: &Source, notes: &mut Vec<Warning>) -> Result<usize> {
    let Body { text, layout, .. } = *body;
    let (mut strays, mut misfit, mut rows) = (vec![], None, 0);
    for piece in pieces {
        strays.extend(piece.strays.iter().map(|(row, line)| (rows + row, line)));
        misfit = misfit.or(piece.misfit.as_ref().map(|(row, line)| (rows + row, line)));
        rows += piece.rows;
    }
    // A record's offset may point at the line ends before it.
    let start =
        |line: &Line| line.offset + text[line.offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    let place =
        |line: &Line| format!("{}, line {}", source.name, memchr::memchr_iter(b'\n', &text[..start(line)]).count() + 1);
    let follows_blank_line = |line: &Line| {
        let before = text[..start(line)]
            .iter()
            .rev()
            .take_while(|&&byte| b"\r\n \"".contains(&byte) || byte == layout.delimiter);
        before.filter(|&&byte| byte == b'\n').count() > 1
    };
    let mut skipped: Vec<&Line> = vec![];
    for &(row, line) in &strays {
        let filled: Vec<&String> = line.cells.iter().filter(|cell| !cell.is_empty()).collect();
        let (has_numbers, is_last) = (filled.iter().any(|cell| is_number(cell)), row == rows);
        let follows_note = strays
            .binary_search_by_key(&(row, line.offset), |(row, line)| (*row, line.offset))
            .is_ok_and(|i| i > 0 && strays[i - 1].0 == row);
        let is_apart = follows_note || follows_blank_line(line);
        let is_header =
            line.cells == layout.header || (!has_numbers && filled.len() > 1 && (filled[0] != filled[1] && is_apart));
        let label = layout.date.map_or("", |date| line.cell(date.column));
        if is_header && is_apart {
            let message = format!("{}: a second table starts here, and only the first was read", place(line));
            notes.push(Warning::new(Code::SkippedLines, message));
            rows = row;
            break;
        }
        let is_total = ["total", "sum", "average", "mean"].iter().any(|word| filled[0].to_lowercase().contains(word));
        let is_summary =
            is_last && (is_apart || is_total || !(label.is_empty() || label.contains(|c: char| c.is_ascii_digit())));
        if has_numbers && !is_summary && !is_header {
            let missing = || {
                Error::input(
                    format!("{}: this row has values but no date", place(line)),
                    "add its date, or remove the row",
                )
            };
            return Err(if label.is_empty() { missing() } else { unreadable(&place(line), label) });
        }
        if layout.date.is_none() && !is_last && !is_header && !filled[0].starts_with('#') {
            return Err(Error::input(
                format!("{}: `{}` is not a number", place(line), filled[0]),
                "correct or remove the line",
            ));
        }
        skipped.push(line);
    }
    if let Some((_, line)) = misfit.filter(|&(row, _)| row < rows) {
        let message = format!(
            "{}: {} where the table has {}",
            place(line),
            counted(line.cells.len(), "cell"),
            counted(layout.headings.len(), "column")
        );
        return Err(Error::input(message, "give the row one cell for each column; a number with a comma needs quotes"));
    }
    if let Some(first) = skipped.first() {
        let message = format!("{}: skipped {} of text, the first here", place(first), counted(skipped.len(), "line"));
        notes.push(Warning::new(Code::SkippedLines, message));
    }
    if rows == 0 {
        return Err(Error::input(format!("{} has no rows of data", source.name), "check the file"));
    }
    Ok(rows)
}
