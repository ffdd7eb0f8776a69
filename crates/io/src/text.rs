//! Delimited text to a [`Table`].

use crate::body::{Body, Piece};
use crate::lines::{Delimiter, HEAD_CELLS, Line, line_number, text_head};
use crate::number::Decimal;
use crate::outline::{Outline, Page};
use crate::plan::Plan;
use crate::strays::{Stray, Strays};
use crate::table::{Cells, Dates, Kind, Labels, Numbers, Table, Task};
use crate::timeline::When;
use coint_core::{Code, Error, Opt, Result, Stated, Warning, check_cells, counted};
use rayon::prelude::*;

/// Columns are gathered in groups of this many, which share cache lines in the rows.
const COLUMN_GROUP: usize = 32;

/// Text in UTF-8 with one byte between its cells.
struct Text<'a> {
    bytes: &'a [u8],
    delimiter: u8,
}

/// Calls `then` with the text of a file, its outline, and whether letters were lost in decoding it.
fn outlined<T>(bytes: &[u8], task: Task<'_>, then: impl FnOnce(Text<'_>, Outline, bool) -> Result<T>) -> Result<T> {
    let Task { layout, origin, .. } = task;
    let (text, _, is_garbled) = layout.text_encoding()?.decode(bytes);
    let kind = Delimiter::of(text.as_bytes(), layout)?;
    let (bytes, delimiter) = kind.applied(text.as_bytes());
    let lines = text_head(&bytes, delimiter, HEAD_CELLS, layout.last_header_row());
    let number = |line: &Line| line_number(&bytes, line.offset);
    let outline =
        Page { lines: &lines, number: &number, is_spaced: kind == Delimiter::Spaces, layout, origin }.outline()?;
    let mut outline = outline.ok_or_else(|| {
        let help = format!("give a file with columns; {} and {} say where they are", Opt::Delimiter, Opt::HeaderRow);
        Error::input(format!("{} holds no table of numbers", origin.name), help)
    })?;
    outline.head.reading.extend(kind.stated().map(|value| Stated { option: Opt::Delimiter, value }));
    then(Text { bytes: &bytes, delimiter }, outline, is_garbled)
}

/// The first rows alone.
pub(crate) fn head(bytes: &[u8], task: Task<'_>) -> Result<Table> {
    outlined(bytes, task, |_, outline, _| Ok(outline.head))
}

pub(crate) fn table(bytes: Vec<u8>, task: Task<'_>) -> Result<(Table, Plan)> {
    let Task { layout, origin, .. } = task;
    let (mut table, plan, kinds, mut pieces, with_commas, decimal) =
        outlined(&bytes, task, |text, outline, is_garbled| {
            let Outline { start, header, decimal, head: mut table } = outline;
            let plan = Plan::new(&table, task)?;
            let (kinds, anchor) = (plan.kinds(&table, task), &plan.anchor(&table));
            let of = |kind: Kind| -> Vec<usize> { (0..kinds.len()).filter(|&j| kinds[j] == Some(kind)).collect() };
            let (numbers, dates, labels) = (of(Kind::Numbers), of(Kind::Dates), of(Kind::Labels));
            // The last year of a grid may be short, and blocks at the right may end before the others do.
            let is_needed = |j: usize| {
                !table.columns[j].name().is_empty()
                    && !matches!(plan.blocks[0].when, When::Grid { year, .. } if j > year + 1)
                    && plan.blocks.get(1).is_none_or(|second| Some(j) < second.when.anchor())
            };
            let widths = ((0..kinds.len()).rfind(|&j| is_needed(j)).map_or(kinds.len(), |last| last + 1), kinds.len());
            // A row has a byte for each cell, so the lines need counting only if the text is long or rows may be short.
            if check_cells(numbers.len().div_ceil(widths.0.max(1)), text.bytes.len()).is_err() {
                check_cells(numbers.len(), memchr::memchr_iter(b'\n', text.bytes).count())?;
            }
            let body = Body {
                text: text.bytes,
                start,
                delimiter: text.delimiter,
                widths,
                numbers,
                dates,
                labels,
                anchor,
                layout,
            };
            let mut pieces = body.parse(layout.decimal.unwrap_or(Decimal::Point));
            table.rows = checked_rows(&body, &mut pieces, &header, task, &mut table.notes)?;
            let may_differ = pieces.iter().any(|piece| piece.has_comma) || decimal == Some(Decimal::Comma);
            let with_commas = (layout.decimal.is_none() && may_differ).then(|| body.parse(Decimal::Comma));
            let is_lost = |name: &String| name.contains(char::REPLACEMENT_CHARACTER);
            let (values, labels) =
                (plan.blocks.iter().flat_map(|block| &block.values), pieces.iter().flat_map(|piece| &piece.labels));
            if is_garbled
                && values.flat_map(|value| &value.name).chain(labels.flat_map(|labels| &labels.entries)).any(is_lost)
            {
                let (source, option) = (&origin.name, Opt::Encoding.set("windows-1252"));
                let message = format!("{source} is not UTF-8, so some letters of its names are lost; try {option}");
                table.notes.push(Warning::new(Code::Encoding, message));
            }
            Ok((table, plan, kinds, pieces, with_commas, decimal))
        })?;
    drop(bytes);

    let (rows, count) = (table.rows, kinds.iter().filter(|&&kind| kind == Some(Kind::Numbers)).count());
    let (mut dates, mut labels) = dates_and_labels(&mut pieces, rows);
    let mut points = columns(pieces, count, rows).into_iter();
    let mut commas = with_commas.into_iter().flat_map(|pieces| columns(pieces, count, rows));
    for (column, kind) in table.columns.iter_mut().zip(kinds) {
        column.cells = match kind {
            Some(Kind::Numbers) => Cells::Numbers(match (points.next().unwrap_or_default(), commas.next()) {
                (points, Some(commas)) => Numbers::better(points, commas, decimal, column.name(), origin)?,
                (points, None) => points,
            }),
            Some(Kind::Dates) => Cells::Dates(dates.remove(0)),
            Some(Kind::Labels) => Cells::Labels(labels.remove(0)),
            None => Cells::Unread,
        };
    }
    Ok((table, plan))
}

/// The number of rows in the first table, if all of them fit it.
fn checked_rows(
    body: &Body<'_>,
    pieces: &mut [Piece],
    header: &[String],
    task: Task<'_>,
    notes: &mut Vec<Warning>,
) -> Result<usize> {
    let follows_blank_line = |line: &Line| {
        let is_padding = |byte: &&u8| b"\r\n \"".contains(byte) || **byte == body.delimiter;
        body.text[..line.offset].iter().rev().take_while(is_padding).filter(|&&byte| byte == b'\n').count() > 1
    };
    let (mut lines, mut misfit, mut rows) = (vec![], None, 0);
    for piece in pieces.iter_mut() {
        let stray =
            |(row, line): (usize, Line)| Stray { row: rows + row, follows_blank_line: follows_blank_line(&line), line };
        lines.extend(piece.strays.drain(..).map(stray));
        misfit = misfit.or(piece.misfit.take().map(|(row, line)| (rows + row, line)));
        rows += piece.rows;
    }
    let number = |line: &Line| line_number(body.text, line.offset);
    let strays = Strays { lines, header, anchor: body.anchor, number: &number, origin: task.origin };
    if let Some(line) = pieces.iter().find_map(|piece| piece.open_quote.as_ref()) {
        let message = format!("{}: a quote opens here and takes in the rows below", strays.place(line));
        return Err(Error::input(message, "close or remove the quote"));
    }
    let rows = strays.table_end(rows, notes)?;
    let Some((_, line)) = misfit.filter(|&(row, _)| row < rows) else { return Ok(rows) };
    let (cells, columns) = (counted(line.cells.len(), "cell"), counted(body.widths.1, "column"));
    let help = format!(
        "give each row a cell for each column, with quotes around a number with a comma; {} names the header",
        Opt::HeaderRow
    );
    Err(Error::input(format!("{}: {cells} where the table has {columns}", strays.place(&line)), help))
}

fn dates_and_labels(pieces: &mut [Piece], rows: usize) -> (Vec<Dates>, Vec<Labels>) {
    let (mut dates, mut labels) =
        (vec![Dates::default(); pieces[0].dates.len()], vec![Labels::default(); pieces[0].labels.len()]);
    dates.iter_mut().for_each(|dates| dates.values.reserve_exact(rows));
    let mut before = 0;
    for piece in pieces {
        let height = piece.rows.min(rows - before);
        for (all, own) in dates.iter_mut().zip(std::mem::take(&mut piece.dates)) {
            all.values.extend(&own.values[..height]);
            all.words
                .extend(own.words.into_iter().filter(|(row, _)| *row < height).map(|(row, word)| (before + row, word)));
        }
        labels.iter_mut().zip(std::mem::take(&mut piece.labels)).for_each(|(all, own)| all.append(&own, height));
        before += height;
    }
    (dates, labels)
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
