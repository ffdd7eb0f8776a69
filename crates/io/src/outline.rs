//! Where the table is among the lines of a file or sheet, judged from the first of them.

use crate::Layout;
use crate::date_cell::{DateCell, Written};
use crate::date_column::date_headings;
use crate::date_numbers::numbered_dates;
use crate::header::{self, Heading};
use crate::lines::{CLOSE_COLUMNS, Line};
use crate::number::{Decimal, is_number, unflagged};
use crate::table::{Cell, Cells, Column, Kind, Origin, Table, usual_mark};
use crate::vocabulary::{is_date_word, is_row_number_word};
use coint_core::{Code, Error, Opt, Result, Stamp, Stated, Warning, counted};

pub(crate) struct Outline {
    /// The offset of the first row of data.
    pub start: usize,
    /// The last header row as it is written, to know it when it repeats.
    pub header: Vec<String>,
    /// The decimal mark that most of the first cells prove.
    pub decimal: Option<Decimal>,
    /// The first rows.
    pub head: Table,
}

/// The lines of a file, and how to count and split them.
pub(crate) struct Page<'a> {
    pub lines: &'a [Line],
    pub number: &'a dyn Fn(&Line) -> usize,
    /// Where spaces separate cells, the words of a title look like headings.
    pub is_spaced: bool,
    pub layout: &'a Layout,
    pub origin: &'a Origin,
}

impl Page<'_> {
    /// None if the lines hold no table.
    pub fn outline(&self) -> Result<Option<Outline>> {
        let Self { lines, layout, origin, .. } = *self;
        let stated = self.stated_header()?;
        let after = stated.as_ref().and_then(|rows| rows.last()).map_or(0, |last| last + 1);
        let across = self.dates_across(stated.as_deref());
        let below = |after: usize| first_row(&lines[after..], layout).map(|(first, date)| (after + first, date));
        let found = match across {
            Some(header) => (header + 1..lines.len()).find(|&i| has_value(&lines[i])).map(|first| (first, None)),
            None => below(0).filter(|&(first, _)| first >= after).or_else(|| below(after)),
        };
        let Some((first, date)) = found else { return Ok(None) };
        let (above, body) = lines.split_at(first);
        let mut widths: Vec<usize> = body.iter().take(20).map(Line::filled).collect();
        widths.sort_unstable();
        let width = widths[widths.len() / 2];
        let rows = stated.or(across.map(|header| vec![header])).unwrap_or_else(|| match self.is_spaced {
            true => spaced_header(above, body[0].cells.len(), date),
            false => header::header_rows(above, width, date),
        });
        let header = rows.last().map(|&i| above[i].cells.clone()).unwrap_or_default();
        let headings = headings(&rows.iter().map(|&i| &above[i]).collect::<Vec<_>>(), body, width, date);

        // A second table may follow, under a line of text.
        let is_text = |line: &Line| !line.has_number() && date.is_none_or(|date| !is_written(line.cell(date), layout));
        let end = body.iter().skip(5).position(is_text).map_or(body.len(), |end| end + 5);
        let body: Vec<&Line> = body[..end]
            .iter()
            .enumerate()
            .filter(|(i, line)| *i == 0 || !is_text(line))
            .map(|(_, line)| line)
            .collect();
        let decimal = usual_mark(body.iter().take(30).flat_map(|line| line.first_cells()));
        let column = |(j, heading): (usize, Heading)| {
            let cells: Vec<Cell<'_>> = body.iter().map(|line| Cell::Text(line.cell(j).into())).collect();
            let (kind, mark) = (Kind::of(&heading.name, &cells, layout), decimal.or(Some(Decimal::Point)));
            Ok(Column {
                cells: Cells::of(kind, &cells, &heading.name, mark, layout, origin)?,
                heading,
                is_index: false,
            })
        };
        let numbers: Vec<String> = rows.iter().map(|&i| (self.number)(&lines[i]).to_string()).collect();
        let value = if rows.is_empty() { "0".into() } else { numbers.join(",") };
        let head = Table {
            columns: headings.into_iter().enumerate().map(column).collect::<Result<_>>()?,
            rows: body.len(),
            start: above.iter().find_map(start_of),
            notes: self.passed_over(&above[rows.last().map_or(first, |last| last + 1)..]).into_iter().collect(),
            reading: vec![Stated { option: Opt::HeaderRow, value }],
        };
        Ok(Some(Outline { start: body[0].offset, header, decimal, head }))
    }

    /// Lines between the header and the data hold units or codes. If there are numbers in them, users are told.
    fn passed_over(&self, lines: &[Line]) -> Option<Warning> {
        let lines: Vec<&Line> = lines.iter().filter(|line| line.has_number()).collect();
        let (number, skipped) = ((self.number)(lines.first()?), counted(lines.len(), "line"));
        let message = format!("{}, line {number}: skipped {skipped} between the header and the data", self.origin.name);
        Some(Warning::new(Code::SkippedLines, message))
    }

    fn stated_header(&self) -> Result<Option<Vec<usize>>> {
        let position = |&number: &usize| {
            self.lines.iter().position(|line| (self.number)(line) == number).ok_or_else(|| {
                let help = format!("{} counts every line from 1, also the empty ones", Opt::HeaderRow);
                Error::input(format!("{}: line {number} holds no header", self.origin.name), help)
            })
        };
        let stated = &self.layout.header_row;
        let mut rows = stated.iter().filter(|&&number| number > 0).map(position).collect::<Result<Vec<_>>>()?;
        rows.sort_unstable();
        rows.dedup();
        Ok((!stated.is_empty()).then_some(rows))
    }

    /// The line that holds a date over each column of values.
    fn dates_across(&self, stated: Option<&[usize]>) -> Option<usize> {
        let is_dates = |&i: &usize| {
            let line = &self.lines[i];
            let Some(dates) = date_headings(line.cells.iter().map(String::as_str), self.layout) else { return false };
            let is_other_number =
                |j: usize| is_number(line.cell(j)) && dates.binary_search_by_key(&j, |date| date.0).is_err();
            let below = self.lines.get(i + 1).map_or("", |next| next.cell(dates[0].0));
            !(0..line.cells.len()).any(is_other_number) && !is_written(below, self.layout)
        };
        match stated {
            Some(rows) => rows.last().copied().filter(is_dates),
            None => (0..self.lines.len().min(40))
                .take_while(|&i| i < 2 || !self.lines[i - 2].is_mostly_numbers() || self.lines[i - 2].filled() < 3)
                .find(is_dates),
        }
    }
}

/// Whether a line below dates across the top holds a number, with or without a flag.
fn has_value(line: &Line) -> bool {
    line.cells.iter().skip(1).any(|cell| is_number(unflagged(cell)))
}

fn is_written(cell: &str, layout: &Layout) -> bool {
    DateCell::parse(cell, layout.date_format.as_deref()).is_some_and(|date| date.is_written())
}

/// The last line with a word for each column, and the one before it if the two make a header together.
fn spaced_header(above: &[Line], width: usize, date: Option<usize>) -> Vec<usize> {
    let fits =
        |line: &Line| width.checked_sub(line.cells.len()).is_some_and(|less| less < 2) && start_of(line).is_none();
    match above.iter().rposition(fits) {
        Some(last @ 1..)
            if fits(&above[last - 1]) && header::header_rows(&above[last - 1..=last], width, date).len() == 2 =>
        {
            vec![last - 1, last]
        }
        last => last.into_iter().collect(),
    }
}

/// JMulTi gives the first period in a line such as `<1985 Q2>`.
fn start_of(line: &Line) -> Option<(Stamp, u8)> {
    let text = line.cell(0).starts_with('<').then(|| line.cells.join(" "))?;
    match DateCell::parse(text.strip_prefix('<')?.split_once('>')?.0.trim(), None)?.written {
        Written::Period(start, months) => Some((Stamp::Instant(start).to_day(), months)),
        Written::Number(year) if (1000.0..2200.0).contains(&year) => Some((Stamp::day(year as i32, 1, 1)?, 12)),
        _ => None,
    }
}

fn headings(rows: &[&Line], body: &[Line], width: usize, date: Option<usize>) -> Vec<Heading> {
    let Some(count) = rows.iter().map(|line| line.cells.len()).max() else {
        return vec![Heading::default(); body[0].cells.len().max(width)];
    };
    // R leaves out the heading over its row names.
    let is_longer = |line: &Line| line.cells.len() == count + 1 && !line.cell(count).is_empty();
    let numbers: Vec<i64> = body.iter().take(20).map_while(|line| line.cell(0).parse().ok()).collect();
    let is_counted =
        numbers.len() >= body.len().min(3) && numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
    let corner = rows[0].cell(0);
    let has_row_names = (date == Some(0) && !is_date_word(corner)) || (is_counted && !is_row_number_word(corner));
    let shift = usize::from(has_row_names && body.iter().take(5).all(is_longer));
    // Where spaces separate cells, they also part a date from its time.
    let is_clock = |line: &Line| DateCell::parse(line.cell(1), None).is_some_and(|date| date.is_clock());
    let has_clock = date == Some(0) && shift == 0 && body.iter().take(5).all(|line| is_longer(line) && is_clock(line));
    let level = |line: &&Line| {
        let mut level = header::level(line, shift, count + shift);
        level.splice(1..1, has_clock.then(String::new));
        level
    };
    header::headings(rows.iter().map(level).collect(), " ")
}

/// The first line of data, and the column whose dates mark such lines.
fn first_row(lines: &[Line], layout: &Layout) -> Option<(usize, Option<usize>)> {
    written_dates(lines, layout).map(|(first, column)| (first, Some(column))).or_else(|| numbers(lines, layout))
}

/// The first line of a run of written dates, and their column.
fn written_dates(lines: &[Line], layout: &Layout) -> Option<(usize, usize)> {
    let is_date = |line: &Line, column: usize| is_written(line.cell(column), layout);
    let width = lines.iter().map(|line| line.cells.len()).max()?;
    let numeric = lines.iter().filter(|line| line.first_cells().any(is_number)).count();
    let holds_dates = |&column: &usize| lines.iter().filter(|line| is_date(line, column)).nth(numeric / 3).is_some();
    let column = (0..width.min(CLOSE_COLUMNS)).chain([width - 1]).find(holds_dates)?;
    // A date in a title is followed by a header, and a first row of data by more data.
    let is_data = |line: &Line| is_date(line, column) || line.is_mostly_numbers();
    let first = (0..lines.len())
        .find(|&i| is_date(&lines[i], column) && (lines[i].has_number() || lines.get(i + 1).is_some_and(is_data)))?;
    // A first row with a faulty date must end in its error, and not pass for a header.
    let digits = |line: &Line| line.cell(column).bytes().filter(u8::is_ascii_digit).count();
    let is_header = |line: &Line| line.cells.len() == lines[first].cells.len() && !line.has_number();
    let belongs = |&i: &usize| {
        let cell = lines[i].cell(column);
        let is_dated = match cell.is_empty() {
            true => lines[..i].iter().any(is_header),
            false => {
                4 * digits(&lines[i]) >= 3 * digits(&lines[first])
                    || DateCell::parse(cell, None).is_some_and(|date| date.is_year())
            }
        };
        is_dated && lines[i].has_number() && lines[i].cells.len() == lines[first].cells.len()
    };
    Some(((0..first).rev().take_while(belongs).last().unwrap_or(first), column))
}

/// The first line with numbers where the last lines have theirs, and a column of numbers that could be dates.
fn numbers(lines: &[Line], layout: &Layout) -> Option<(usize, Option<usize>)> {
    let last: Vec<&Line> = lines.iter().rev().filter(|line| line.has_number()).take(20).collect();
    let width = last.get(last.len() / 2)?.cells.len();
    let is_numeric = |&j: &usize| 2 * last.iter().filter(|line| is_number(line.cell(j))).count() >= last.len();
    let numeric: Vec<usize> = (0..width).filter(is_numeric).take(CLOSE_COLUMNS).collect();
    let date = numeric.first().copied().filter(|&j| {
        let cells: Vec<DateCell> = last.iter().filter_map(|line| DateCell::parse(line.cell(j), None)).collect();
        let is_named = lines.iter().any(|line| is_date_word(line.cell(j)));
        width > 1
            && numbered_dates(&cells, "").is_ok()
            && (is_named || last.iter().all(|line| !line.cell(j).contains('.')))
    });
    let is_data = |line: &Line| {
        let filled = || numeric.iter().map(|&j| line.cell(j)).filter(|cell| !layout.is_blank(cell));
        let count = filled().filter(|cell| is_number(cell)).count();
        let is_title =
            |cell: &str| is_date_word(cell) || (date.is_some() && !cell.contains(|c: char| c.is_ascii_digit()));
        let has_numbers =
            if numeric.is_empty() { line.has_number() } else { count > 0 && 2 * count >= filled().count() };
        has_numbers && 2 * line.cells.len() > width && !numeric.first().is_some_and(|&j| is_title(line.cell(j)))
    };
    let first = lines.iter().position(is_data)?;
    // pandas heads unnamed columns 0, 1, 2, ….
    let counts = |cells: &[String]| cells.len() > 1 && cells.iter().zip(0..).all(|(cell, i)| cell.parse() == Ok(i));
    let cells = &lines[first].cells;
    let is_header = first == 0 && lines.len() > 1 && (counts(cells) || (cells[0].is_empty() && counts(&cells[1..])));
    Some((first + usize::from(is_header), date))
}
