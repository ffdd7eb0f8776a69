//! Where the table is in a text file, judged from its first lines.

use crate::date_cell::{DateCell, clock};
use crate::date_column::{numbered_dates, unreadable};
use crate::fields::{Heading, is_date_word};
use crate::number::{Decimal, clean, is_missing, is_number, proven_mark};
use coint_core::{Error, Result};

const HEAD_ROWS: usize = 120;
/// Of a wide file, fewer rows and only the first columns are looked at closely.
const HEAD_CELLS: usize = 4000;
const CLOSE_COLUMNS: usize = 16;

pub(crate) struct Line {
    pub offset: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn first_cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().take(CLOSE_COLUMNS).map(String::as_str)
    }

    fn is_mostly_numbers(&self) -> bool {
        let numbers = self.first_cells().filter(|cell| is_number(cell)).count();
        numbers > 0 && 2 * numbers >= self.first_cells().filter(|cell| !is_missing(cell)).count()
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct DateColumn {
    pub column: usize,
    pub is_written: bool,
    /// Whether the next column holds the time of day.
    pub has_clock: bool,
}

pub(crate) struct Outline {
    pub delimiter: u8,
    /// The offset of the first row of data.
    pub start: usize,
    pub date: Option<DateColumn>,
    pub headings: Vec<Heading>,
    /// The header row as it is written, to know it when it repeats.
    pub header: Vec<String>,
    /// The decimal mark that most of the first cells prove.
    pub decimal: Option<Decimal>,
}

pub(crate) fn records(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

fn head(text: &[u8], delimiter: u8, most_cells: usize) -> Vec<Line> {
    let (mut lines, mut cells, mut data_rows) = (vec![], 0, 0);
    for record in records(text, delimiter).byte_records().map_while(std::result::Result::ok) {
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let line = Line { offset, cells: record.iter().map(|cell| clean(cell).into_owned()).collect() };
        if line.cells.iter().all(String::is_empty) {
            continue;
        }
        (cells, data_rows) = (cells + line.cells.len(), data_rows + usize::from(line.is_mostly_numbers()));
        lines.push(line);
        if lines.len() >= HEAD_ROWS || (cells >= most_cells && data_rows >= 6) {
            break;
        }
    }
    lines
}

/// The separator under which most cells with digits are numbers or dates.
fn delimiter(text: &[u8], format: Option<&str>) -> u8 {
    let sample = &text[..text.len().min(1 << 20)];
    let first_lines =
        memchr::memchr_iter(b'\n', sample).take(HEAD_ROWS).last().filter(|&end| end > 1000).unwrap_or(sample.len());
    let present: Vec<u8> =
        b",|;\t".iter().copied().filter(|&mark| memchr::memchr(mark, &sample[..first_lines]).is_some()).collect();
    let score = |delimiter: &u8| -> i32 {
        let lines = head(sample, *delimiter, HEAD_CELLS / 4);
        let cells = lines
            .iter()
            .rev()
            .take(20)
            .flat_map(Line::first_cells)
            .filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        cells.map(|cell| if is_number(cell) || DateCell::parse(cell, format).is_some() { 1 } else { -3 }).sum()
    };
    match present[..] {
        [] => b',',
        [only] => only,
        _ => present.into_iter().max_by_key(score).unwrap_or(b','),
    }
}

impl Outline {
    pub fn new(text: &[u8], format: Option<&str>, source: &str) -> Result<Self> {
        let delimiter = delimiter(text, format);
        let lines = head(text, delimiter, HEAD_CELLS);
        let no_table = || {
            Error::input(
                format!("{source} holds no table of numbers"),
                "give a file with columns that commas, semicolons or tabs separate",
            )
        };
        let (first, date) = match written_dates(&lines, format).or_else(|| numbered(&lines, format)) {
            Some((first, date)) => (first, Some(date)),
            None => (undated_start(&lines).ok_or_else(no_table)?, None),
        };
        let (above, body) = lines.split_at(first);
        if date.is_none() {
            refuse_hidden_dates(above, body, format, source)?;
        }
        let (headings, header) = crate::header::headings(above, body, date, format);
        let marks: Vec<Decimal> = body.iter().take(30).flat_map(Line::first_cells).filter_map(proven_mark).collect();
        let commas = marks.iter().filter(|&&mark| mark == Decimal::Comma).count();
        let decimal =
            (!marks.is_empty()).then_some(if 2 * commas > marks.len() { Decimal::Comma } else { Decimal::Point });
        Ok(Self { delimiter, start: body[0].offset, date, headings, header, decimal })
    }
}

/// The first column that holds written dates, and the first line of their run.
fn written_dates(lines: &[Line], format: Option<&str>) -> Option<(usize, DateColumn)> {
    let is_date =
        |line: &Line, column: usize| DateCell::parse(line.cell(column), format).is_some_and(|date| date.is_written());
    let width = lines.iter().map(|line| line.cells.len()).max()?;
    let numeric = lines.iter().filter(|line| line.first_cells().any(is_number)).count();
    let holds_dates = |&column: &usize| 3 * lines.iter().filter(|line| is_date(line, column)).count() > numeric;
    let column = (0..width.min(CLOSE_COLUMNS)).chain([width - 1]).find(holds_dates)?;
    // A date in a title is followed by a header, and a first row of data by more data.
    let is_data = |line: &Line| is_date(line, column) || line.is_mostly_numbers();
    let has_number = |line: &Line| line.cells.iter().any(|cell| is_number(cell));
    let first = (0..lines.len())
        .find(|&i| is_date(&lines[i], column) && (has_number(&lines[i]) || lines.get(i + 1).is_some_and(is_data)))?;
    // A first row with a faulty date must end in its error, and not pass for a header.
    let digits = |line: &Line| line.cell(column).bytes().filter(u8::is_ascii_digit).count();
    let is_header = |line: &Line| line.cells.len() == lines[first].cells.len() && !has_number(line);
    let is_faulty = |&i: &usize| {
        let is_dated = if lines[i].cell(column).is_empty() {
            lines[..i].iter().any(is_header)
        } else {
            4 * digits(&lines[i]) >= 3 * digits(&lines[first])
        };
        is_dated && has_number(&lines[i]) && lines[i].cells.len() == lines[first].cells.len()
    };
    let (next, first) = (lines[first].cell(column + 1), (0..first).rev().take_while(is_faulty).last().unwrap_or(first));
    Some((first, DateColumn { column, is_written: true, has_clock: next.contains(':') && clock(next).is_some() }))
}

/// A column of plain numbers holds dates if they can be read so, and its heading or their even steps say so.
fn numbered(lines: &[Line], format: Option<&str>) -> Option<(usize, DateColumn)> {
    let at = |column: usize| {
        let cell = |line: &Line| DateCell::parse(line.cell(column), format).filter(|_| line.cells.len() > 1);
        let first = lines.iter().position(|line| cell(line).is_some())?;
        let cells: Vec<DateCell> = lines[first..].iter().map_while(cell).collect();
        let is_named = lines[..first].iter().any(|line| is_date_word(line.cell(column)) && line.cells.len() > 1);
        let is_dates = match numbered_dates(&cells, "") {
            Ok(_) if is_named => true,
            Ok(dates) => {
                let days: Vec<i64> = dates.windows(2).map(|pair| pair[1] - pair[0]).collect();
                let usual = days
                    .iter()
                    .filter(|&&gap| gap != 0 && gap.abs_diff(days[days.len() / 2]) <= gap.unsigned_abs() / 8)
                    .count();
                let is_serial = lines[first].cell(column).split('.').next().is_some_and(|digits| digits.len() == 5);
                let is_whole = lines[first..first + cells.len()]
                    .iter()
                    .all(|line| !line.cell(column).trim_end_matches(".0").contains('.'));
                column <= 1
                    && !is_serial
                    && is_whole
                    && 2 * usual > days.len().max(2)
                    && (dates.is_sorted() || dates.iter().rev().is_sorted())
            }
            // Rounded epochs must end in their own error, not pass as a series.
            Err(_) => is_named && lines[first].cell(column).contains("E+"),
        };
        is_dates.then_some((first, DateColumn { column, is_written: false, has_clock: false }))
    };
    (0..CLOSE_COLUMNS).find_map(at)
}

fn undated_start(lines: &[Line]) -> Option<usize> {
    let width = lines.iter().rev().find(|line| line.is_mostly_numbers())?.cells.len();
    let first = lines.iter().position(|line| line.is_mostly_numbers() && 2 * line.cells.len() > width)?;
    // pandas heads unnamed columns 0, 1, 2, ….
    let counts = |cells: &[String]| cells.len() > 1 && cells.iter().zip(0..).all(|(cell, i)| cell.parse() == Ok(i));
    let cells = &lines[first].cells;
    let is_header = first == 0 && lines.len() > 1 && (counts(cells) || (cells[0].is_empty() && counts(&cells[1..])));
    Some(first + usize::from(is_header))
}

/// Row order is a fair guess only if the file has no dates at all.
fn refuse_hidden_dates(above: &[Line], body: &[Line], format: Option<&str>, source: &str) -> Result<()> {
    let Some(header) = above.last() else { return Ok(()) };
    let is_date = |cell: &&String| DateCell::parse(cell, format).is_some_and(|date| date.is_written());
    if 2 * header.cells.iter().filter(is_date).count() > header.cells.len() {
        return Err(Error::input(
            format!("{source} has its dates across the top"),
            "transpose it, so that each date is a row",
        ));
    }
    let is_hidden = |&column: &usize| {
        let cell = body[0].cell(column);
        is_date_word(header.cell(column)) && !is_number(cell) && cell.contains(|c: char| c.is_ascii_digit())
    };
    (0..header.cells.len()).find(is_hidden).map_or(Ok(()), |column| Err(unreadable(source, body[0].cell(column))))
}
