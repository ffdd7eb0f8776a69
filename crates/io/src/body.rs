//! The rows of a text table, parsed in parallel.

use crate::Layout;
use crate::date_cell::DateCell;
use crate::lines::{Line, records};
use crate::number::{Decimal, clean, parse, short_decimal};
use crate::plan::Anchor;
use crate::table::{Dates, Labels};
use rayon::prelude::*;
use std::ops::Range;

const PIECE_BYTES: usize = 1 << 18;

/// A stretch of the file. Rows are counted from its start.
#[derive(Default)]
pub(crate) struct Piece {
    pub rows: usize,
    pub dates: Vec<Dates>,
    /// The wanted numbers, row after row.
    pub values: Vec<f64>,
    /// The row, the position among the wanted columns, and the text of each cell that is no number.
    pub words: Vec<(usize, usize, String)>,
    pub labels: Vec<Labels>,
    /// Lines that are not rows of data, each with the number of rows before it.
    pub strays: Vec<(usize, Line)>,
    /// The first row with too few or too many cells.
    pub misfit: Option<(usize, Line)>,
    /// The first line with an open quote that takes in the rows below it.
    pub open_quote: Option<Line>,
    /// Whether a number has a comma, and so may depend on the decimal mark.
    pub has_comma: bool,
}

pub(crate) struct Body<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub delimiter: u8,
    /// The fewest and the most cells that a row may have.
    pub widths: (usize, usize),
    /// The wanted columns of each kind, from left to right.
    pub numbers: Vec<usize>,
    pub dates: Vec<usize>,
    pub labels: Vec<usize>,
    pub anchor: &'a Anchor,
    pub layout: &'a Layout,
}

impl Body<'_> {
    pub fn parse(&self, decimal: Decimal) -> Vec<Piece> {
        match &self.stretches()[..] {
            [only] => vec![self.piece(only.clone(), decimal)],
            stretches => stretches.par_iter().map(|stretch| self.piece(stretch.clone(), decimal)).collect(),
        }
    }

    /// Cuts only at line ends that are outside quotes.
    fn stretches(&self) -> Vec<Range<usize>> {
        let (mut stretches, mut start) = (vec![], self.start);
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

    fn piece(&self, mut stretch: Range<usize>, decimal: Decimal) -> Piece {
        let (labels, dates) = (vec![Labels::default(); self.labels.len()], vec![Dates::default(); self.dates.len()]);
        let mut piece = Piece { labels, dates, ..Piece::default() };
        let lines = memchr::memchr_iter(b'\n', &self.text[stretch.clone()]).count() + 1;
        piece.values.reserve((lines * self.numbers.len()).min(stretch.len()));
        let has_quotes = memchr::memchr(b'"', &self.text[stretch.clone()]).is_some();
        if decimal == Decimal::Point && !has_quotes {
            stretch.start += self.plain_rows(&self.text[stretch.clone()], &mut piece);
        }
        let (mut source, mut record) = (records(&self.text[stretch.clone()], self.delimiter), csv::ByteRecord::new());
        let mut dates = Vec::with_capacity(self.dates.len());
        while source.read_byte_record(&mut record).unwrap_or(false) {
            let (line, cell) =
                (|| Line::of(&record, self.text, stretch.start), |j: usize| record.get(j).unwrap_or_default());
            if has_quotes && piece.open_quote.is_none() && self.holds_rows(&record) {
                piece.open_quote = Some(line());
            }
            dates.clear();
            dates.extend(self.dates.iter().map(|&j| self.date(cell(j))));
            if !self.is_row(&record, &dates) {
                piece.strays.extend(Some((piece.rows, line())).filter(|(_, line)| line.filled() > 0));
                continue;
            }
            let overflows = || (self.widths.1..record.len()).any(|j| !clean(&record[j]).is_empty());
            if record.len() < self.widths.0 || overflows() {
                piece.misfit = Some((piece.rows, line()));
            }
            for (position, &j) in self.numbers.iter().enumerate() {
                let value = match fast_float2::parse::<f64, _>(cell(j)) {
                    Ok(value) if decimal == Decimal::Point && value.is_finite() => value,
                    _ => self.decorated(cell(j), position, decimal, &mut piece),
                };
                piece.values.push(value);
            }
            for ((column, date), &j) in piece.dates.iter_mut().zip(&dates).zip(&self.dates) {
                column.values.push(date.unwrap_or_default());
                let word = date.is_none().then(|| clean(cell(j))).filter(|word| !self.layout.is_blank(word));
                column.words.extend(word.map(|word| (piece.rows, word.into_owned())));
            }
            piece.labels.iter_mut().zip(&self.labels).for_each(|(labels, &j)| labels.push(&clean(cell(j))));
            piece.rows += 1;
            // What follows is part of an error, or of a second table.
            if piece.misfit.is_some() {
                break;
            }
        }
        piece
    }

    /// Whether a cell runs on over a line that is as wide as a row and holds a digit.
    fn holds_rows(&self, record: &csv::ByteRecord) -> bool {
        let is_row = |line: &[u8]| {
            memchr::memchr_iter(self.delimiter, line).count() + 1 >= self.widths.0
                && line.iter().any(u8::is_ascii_digit)
                && {
                    let first = clean(
                        line.split(|&byte| byte == self.delimiter)
                            .nth(self.dates.first().copied().unwrap_or(0))
                            .unwrap_or_default(),
                    );
                    self.dates.is_empty() || self.date(first.as_bytes()).is_some()
                }
        };
        memchr::memchr(b'\n', record.as_slice()).is_some()
            && record.iter().any(|cell| cell.split(|&byte| byte == b'\n').skip(1).any(is_row))
    }

    /// Takes rows as long as they are a date and then plain numbers or blanks, and returns the bytes taken.
    /// Parsing each number in place, with no record in between, is three times as fast.
    fn plain_rows(&self, text: &[u8], piece: &mut Piece) -> usize {
        if !matches!(self.dates[..], [] | [0]) || self.numbers.is_empty() || !self.labels.is_empty() {
            return 0;
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            if self.plain_row(text[start..end].strip_suffix(b"\r").unwrap_or(&text[start..end]), piece).is_none() {
                piece.values.truncate(piece.rows * self.numbers.len());
                break;
            }
            (piece.rows, start) = (piece.rows + 1, end + 1);
        }
        start
    }

    fn plain_row(&self, line: &[u8], piece: &mut Piece) -> Option<()> {
        let delimiter = self.delimiter;
        let cell_end = |text: &[u8]| text.iter().position(|&byte| byte == delimiter).unwrap_or(text.len());
        if memchr::memchr_iter(delimiter, line).count() + 1 != self.widths.1
            || line.first().is_none_or(|&byte| byte == delimiter)
        {
            return None;
        }
        let (mut rest, mut next) = (line, 0);
        for &column in &self.numbers {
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
        match (self.anchor, piece.dates.first_mut()) {
            (Anchor::Dates(columns), Some(dates)) => {
                dates
                    .values
                    .push(self.date(&line[..cell_end(line)]).filter(|date| Anchor::accepts(date, columns[0].1))?);
            }
            (_, None) => piece.values.last().filter(|value| !value.is_nan()).map(drop)?,
            _ => return None,
        }
        Some(())
    }

    fn date(&self, cell: &[u8]) -> Option<DateCell> {
        DateCell::parse(&clean(cell), self.layout.date_format.as_deref())
    }

    fn is_row(&self, record: &csv::ByteRecord, dates: &[Option<DateCell>]) -> bool {
        let Anchor::Dates(columns) = self.anchor else {
            return self.anchor.is_undated_row(record.iter().map(clean), self.layout);
        };
        let date = |column: usize| self.dates.binary_search(&column).ok().and_then(|position| dates[position]);
        columns.iter().any(|&(column, written)| date(column).is_some_and(|date| Anchor::accepts(&date, written)))
    }

    fn decorated(&self, cell: &[u8], position: usize, decimal: Decimal, piece: &mut Piece) -> f64 {
        let cell = clean(cell);
        if self.layout.is_blank(&cell) {
            return f64::NAN;
        }
        piece.has_comma |= cell.contains(',');
        parse(&cell, decimal).unwrap_or_else(|| {
            piece.words.push((piece.rows, position, cell.into_owned()));
            f64::NAN
        })
    }
}
