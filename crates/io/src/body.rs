//! The rows of a text table, parsed in parallel.

use crate::container::Old as Reader;
use crate::date_cell::{DateCell, clock};
use crate::lines::{Line, Outline, records};
use crate::number::{Decimal, clean, is_missing, is_number, parse, short_decimal};
use crate::sheet::{Labels, Wanted};
use rayon::prelude::*;

const PIECE_BYTES: usize = 1 << 18;

/// A stretch of the file. Rows are counted from its start.
#[derive(Default)]
pub(crate) struct Piece {
    pub rows: usize,
    pub dates: Vec<DateCell>,
    /// The wanted numbers, row after row.
    pub values: Vec<f64>,
    /// The row, the position among the wanted columns, and the text of each cell that is no number.
    pub words: Vec<(usize, usize, String)>,
    pub texts: Vec<Labels>,
    /// Lines that are not rows of data, each with the number of rows before it.
    pub strays: Vec<(usize, Line)>,
    /// The first row with too few or too many cells.
    pub misfit: Option<(usize, Line)>,
    /// Whether a number has a comma, and so may depend on the decimal mark.
    pub has_comma: bool,
}

pub(crate) struct Body<'a> {
    pub text: &'a [u8],
    pub layout: &'a Outline,
    pub wanted: &'a Wanted,
    pub reader: &'a Reader<'a>,
}

impl Body<'_> {
    pub fn parse(&self, decimal: Decimal) -> Vec<Piece> {
        match &self.stretches()[..] {
            [only] => vec![self.piece(only.clone(), decimal)],
            stretches => stretches.par_iter().map(|stretch| self.piece(stretch.clone(), decimal)).collect(),
        }
    }

    /// Cuts only at line ends that are outside quotes.
    fn stretches(&self) -> Vec<std::ops::Range<usize>> {
        let (mut stretches, mut start) = (vec![], self.layout.start);
        while start < self.text.len() {
            let (mut end, mut quotes, mut reach) = (start, 0, PIECE_BYTES);
            while end < self.text.len() && (end == start || quotes % 2 == 1) {
                let from = (end + reach).min(self.text.len());
                let next = memchr::memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |found| from + found + 1);
                (quotes, end, reach) = (quotes + memchr::memchr_iter(b'"', &self.text[end..next]).count(), next, 0);
            }
            stretches.push(start..end);
            start = end;
        }
        stretches
    }

    fn piece(&self, stretch: std::ops::Range<usize>, decimal: Decimal) -> Piece {
        let Self { layout, wanted, reader, .. } = *self;
        let mut piece = Piece { texts: vec![Labels::default(); wanted.texts.len()], ..Piece::default() };
        let lines = memchr::memchr_iter(b'\n', &self.text[stretch.clone()]).count() + 1;
        piece.values.reserve((lines * wanted.numbers.len()).min(stretch.len()));
        let least = layout
            .headings
            .iter()
            .rposition(|heading| !heading.name.is_empty())
            .map_or(layout.headings.len(), |last| last + 1);
        let marks: Vec<f64> = reader.na.iter().filter_map(|mark| mark.parse().ok()).collect();
        let mut stretch = stretch;
        if decimal == Decimal::Point && marks.is_empty() && wanted.texts.is_empty() {
            stretch.start += self.plain_rows(&self.text[stretch.clone()], &mut piece);
        }
        let (mut source, mut record) = (records(&self.text[stretch.clone()], layout.delimiter), csv::ByteRecord::new());
        while source.read_byte_record(&mut record).unwrap_or(false) {
            let line = || {
                let offset = stretch.start + record.position().map_or(0, |position| position.byte() as usize);
                (piece.rows, Line { offset, cells: record.iter().map(|cell| clean(cell).into_owned()).collect() })
            };
            let date = self.date(&record);
            if date.is_none() && (layout.date.is_some() || !self.is_undated_row(&record)) {
                let stray = line();
                piece.strays.extend(stray.1.cells.iter().any(|cell| !cell.is_empty()).then_some(stray));
                continue;
            }
            let overflows = || (layout.headings.len()..record.len()).any(|j| !clean(&record[j]).is_empty());
            if piece.misfit.is_none() && (record.len() < least || overflows()) {
                piece.misfit = Some(line());
            }
            for (position, (column, _)) in wanted.numbers.iter().enumerate() {
                let cell = record.get(*column).unwrap_or_default();
                let value = match fast_float2::parse::<f64, _>(cell) {
                    Ok(value) if decimal == Decimal::Point && value.is_finite() => value,
                    _ => self.decorated(cell, position, decimal, &mut piece),
                };
                piece.values.push(if marks.contains(&value) { f64::NAN } else { value });
            }
            for (labels, &column) in piece.texts.iter_mut().zip(&wanted.texts) {
                labels.push(&clean(record.get(column).unwrap_or_default()));
            }
            piece.dates.extend(date);
            piece.rows += 1;
        }
        piece
    }

    /// Takes rows as long as they are a date and then plain numbers or blanks, and returns the bytes taken.
    /// Parsing each number in place, with no record in between, is three times as fast.
    fn plain_rows(&self, text: &[u8], piece: &mut Piece) -> usize {
        let is_dated_first = self.layout.date.is_none_or(|date| date.column == 0 && !date.has_clock);
        if !is_dated_first || self.wanted.numbers.is_empty() || memchr::memchr(b'"', text).is_some() {
            return 0;
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            if self.plain_row(text[start..end].trim_ascii_end(), piece).is_none() {
                piece.values.truncate(piece.rows * self.wanted.numbers.len());
                break;
            }
            (piece.rows, start) = (piece.rows + 1, end + 1);
        }
        start
    }

    fn plain_row(&self, line: &[u8], piece: &mut Piece) -> Option<()> {
        let delimiter = self.layout.delimiter;
        let cell_end = |text: &[u8]| text.iter().position(|&byte| byte == delimiter).unwrap_or(text.len());
        if memchr::memchr_iter(delimiter, line).count() + 1 != self.layout.headings.len()
            || line.first().is_none_or(|&byte| byte == delimiter)
        {
            return None;
        }
        let (mut rest, mut next) = (line, 0);
        for &(column, _) in &self.wanted.numbers {
            for _ in next..column {
                rest = rest.get(cell_end(rest) + 1..)?;
            }
            let (value, length) =
                short_decimal(rest).or_else(|| fast_float2::parse_partial(rest).ok()).unwrap_or((f64::NAN, 0));
            if rest.get(length).is_some_and(|&byte| byte != delimiter) || value.is_infinite() {
                return None;
            }
            piece.values.push(value);
            (rest, next) = (rest.get(length + 1..).unwrap_or_default(), column + 1);
        }
        match self.layout.date {
            Some(_) => piece.dates.push(self.day(&line[..cell_end(line)])?),
            None => piece.values.last().filter(|value| !value.is_nan()).map(drop)?,
        }
        Some(())
    }

    fn day(&self, cell: &[u8]) -> Option<DateCell> {
        let date = DateCell::parse(&clean(cell), self.reader.date_format.as_deref())?;
        (date.is_written() == self.layout.date?.is_written).then_some(date)
    }

    fn date(&self, record: &csv::ByteRecord) -> Option<DateCell> {
        let column = self.layout.date?;
        let mut date = self.day(record.get(column.column)?)?;
        if column.has_clock {
            date.clock = clock(&clean(record.get(column.column + 1)?))?;
        }
        Some(date)
    }

    fn is_undated_row(&self, record: &csv::ByteRecord) -> bool {
        record.iter().map(clean).any(|cell| !cell.is_empty() && (is_number(&cell) || self.is_blank(&cell)))
    }

    fn is_blank(&self, cell: &str) -> bool {
        is_missing(cell) || self.reader.na.iter().any(|mark| mark == cell)
    }

    fn decorated(&self, cell: &[u8], position: usize, decimal: Decimal, piece: &mut Piece) -> f64 {
        let cell = clean(cell);
        if self.is_blank(&cell) {
            return f64::NAN;
        }
        piece.has_comma |= cell.contains(',');
        parse(&cell, decimal).unwrap_or_else(|| {
            piece.words.push((piece.rows, position, cell.into_owned()));
            f64::NAN
        })
    }
}
