//! Delimited text as lines of cells.

use crate::Layout;
use crate::date_cell::DateCell;
use crate::number::{clean, is_missing, is_number, unflagged};
use crate::table::HEAD_ROWS;
use coint_core::{Error, Opt, Result};

/// Of a wide file, fewer rows and only the first columns are looked at closely.
pub(crate) const HEAD_CELLS: usize = 4000;
pub(crate) const CLOSE_COLUMNS: usize = 16;

/// A line of text, or a row of a sheet.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    /// Its first byte in the text, or its row in the sheet from 0.
    pub offset: usize,
    pub cells: Vec<String>,
}

impl Line {
    /// The line of a record that starts `base` bytes into `text`.
    pub fn of(record: &csv::ByteRecord, text: &[u8], base: usize) -> Self {
        // A record's position may point at the line ends before it.
        let offset = base + record.position().map_or(0, |position| position.byte() as usize);
        let offset = offset + text[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        Self { offset, cells: record.iter().map(|cell| clean(cell).into_owned()).collect() }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The number of cells up to the last that holds something.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn first_cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().take(CLOSE_COLUMNS).map(String::as_str)
    }

    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell))
    }

    pub fn is_mostly_numbers(&self) -> bool {
        let numbers = self.first_cells().filter(|cell| is_number(cell)).count();
        numbers > 0 && 2 * numbers >= self.first_cells().filter(|cell| !is_missing(cell)).count()
    }
}

pub(crate) fn records(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// The number of the line at `offset`, from 1.
pub(crate) fn line_number(text: &[u8], offset: usize) -> usize {
    let ends = |end: u8| memchr::memchr_iter(end, &text[..offset]).count();
    1 + Some(ends(b'\n')).filter(|&count| count > 0).unwrap_or_else(|| ends(b'\r'))
}

/// The first lines that hold something: enough to have passed the titles and `stated` lines, and seen some data.
pub(crate) fn head(lines: impl Iterator<Item = Line>, most_cells: usize, stated: usize) -> Vec<Line> {
    let (mut head, mut cells, mut data_rows) = (vec![], 0, 0);
    for line in lines.filter(|line| line.filled() > 0) {
        if head.len() >= stated && line.has_number() {
            (cells, data_rows) = (cells + line.cells.len(), data_rows + 1);
        }
        head.push(line);
        if data_rows >= HEAD_ROWS
            || head.len() >= stated.saturating_add(4 * HEAD_ROWS)
            || (cells >= most_cells && data_rows >= 8)
        {
            break;
        }
    }
    head
}

pub(crate) fn text_head(text: &[u8], delimiter: u8, most_cells: usize, stated: usize) -> Vec<Line> {
    let records = records(text, delimiter).into_byte_records().map_while(std::result::Result::ok);
    head(records.map(|record| Line::of(&record, text, 0)), most_cells, stated)
}

/// What separates the cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Delimiter {
    Byte(u8),
    /// Commas, in a file that a spreadsheet has padded with semicolons.
    PaddedCommas,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    /// The stated one, or that under which most cells with digits are numbers or dates.
    pub fn of(text: &[u8], layout: &Layout) -> Result<Self> {
        let sample = &text[..text.len().min(1 << 20)];
        let end = memchr::memchr_iter(b'\n', sample).take(HEAD_ROWS).last().filter(|&end| end > 1000);
        let sample = &sample[..end.unwrap_or(sample.len())];
        let is_padded = || {
            sample
                .trim_ascii()
                .split(|&byte| byte == b'\n')
                .rev()
                .take(5)
                .all(|line| line.trim_ascii_end().ends_with(b";"))
        };
        match layout.delimiter.as_deref().map(str::as_bytes) {
            None => {}
            Some(b"tab" | b"\\t") => return Ok(Self::Byte(b'\t')),
            Some(b"space" | b" ") => return Ok(Self::Spaces),
            Some(b",") if is_padded() => return Ok(Self::PaddedCommas),
            Some(&[byte]) if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => {
                return Ok(Self::Byte(byte));
            }
            Some(other) => {
                let message = format!("`{}` cannot separate cells", String::from_utf8_lossy(other));
                return Err(Error::usage(message, format!("give {} one sign, `tab` or `space`", Opt::Delimiter)));
            }
        }
        let is_present = |&mark: &u8| memchr::memchr(mark, sample).is_some();
        let mut choices: Vec<Self> = b",|;\t".iter().copied().filter(is_present).map(Self::Byte).collect();
        // Of equal scores the last wins, so the rare kinds come first.
        if is_present(&b',') && is_padded() {
            choices.insert(0, Self::PaddedCommas);
        }
        let has_spaces = is_present(&b' ');
        if let ([only], false) = (&choices[..], has_spaces) {
            return Ok(*only);
        }
        // The last lines of the sample lie below the titles.
        let tail = &sample[memchr::memrchr_iter(b'\n', sample)
            .take(21)
            .filter(|end| sample.len() - end < 1 << 14)
            .nth(20)
            .map_or(0, |end| end + 1)..];
        let tally = |delimiter: Self| {
            let (text, byte) = delimiter.applied(tail);
            let lines = text_head(&text, byte, HEAD_CELLS / 4, 0);
            let cells = lines.iter().rev().take(20).flat_map(Line::first_cells);
            let is_value = |cell: &&str| {
                is_number(unflagged(cell)) || DateCell::parse(cell, layout.date_format.as_deref()).is_some()
            };
            let (values, others): (Vec<&str>, Vec<&str>) =
                cells.filter(|cell| cell.contains(|c: char| c.is_ascii_digit())).partition(is_value);
            // A code such as `I15` is one fault, and a cell that swallows others is one more for each of them.
            let faults: usize = others.iter().map(|cell| 1 + cell.matches([',', ';', '\t', '|']).count()).sum();
            (values.len() as i64 - 3 * faults as i64, values.len())
        };
        let best = choices.iter().map(|&choice| (tally(choice), choice)).max_by_key(|((score, _), _)| *score);
        let ((score, values), choice) = best.unwrap_or_else(|| (tally(Self::Byte(b',')), Self::Byte(b',')));
        // Names and dates hold spaces too, so spaces separate cells only where that finds far more values.
        let is_better = |(own_score, own_values)| own_score > score && own_values >= 2 * values;
        let is_spaced = has_spaces && (score <= 0 || best.is_none()) && is_better(tally(Self::Spaces));
        Ok(if is_spaced { Self::Spaces } else { choice })
    }

    /// The text with the same lines, and with one byte between its cells.
    pub fn applied(self, text: &[u8]) -> (std::borrow::Cow<'_, [u8]>, u8) {
        if let Self::Byte(byte) = self {
            return (text.into(), byte);
        }
        let mut plain = Vec::with_capacity(text.len());
        for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            if self == Self::PaddedCommas {
                plain.extend(&line[..line.iter().rposition(|&byte| byte != b';').map_or(0, |last| last + 1)]);
            } else {
                // The sign of a comment is no cell, and a header may be one.
                let (mut is_quoted, words) = (false, line.strip_prefix(b"#").map(<[u8]>::trim_ascii));
                plain.extend(words.map(|_| b'#'));
                for &byte in words.unwrap_or(line) {
                    is_quoted ^= byte == b'"';
                    match byte {
                        b' ' | b'\t' if !is_quoted => plain.extend((plain.last() != Some(&b'\t')).then_some(b'\t')),
                        _ => plain.push(byte),
                    }
                }
            }
            plain.push(b'\n');
        }
        (plain.into(), if self == Self::Spaces { b'\t' } else { b',' })
    }

    /// As users state it, unless it is the usual comma.
    pub fn stated(self) -> Option<String> {
        match self {
            Self::Byte(b',') | Self::PaddedCommas => None,
            Self::Byte(b'\t') => Some("tab".into()),
            Self::Byte(byte) => Some(char::from(byte).into()),
            Self::Spaces => Some("space".into()),
        }
    }
}
