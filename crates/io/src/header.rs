//! The names and roles of the columns of a text table.

use crate::date_cell::DateCell;
use crate::fields::{Field, Heading, Role, is_date_word, is_symbol_word};
use crate::lines::{DateColumn, Line};
use crate::number::{Decimal, is_missing, is_number, parse};
use std::collections::HashSet;

/// A heading for each column, and the header row that names them.
pub(crate) fn headings(
    above: &[Line],
    body: &[Line],
    date: Option<DateColumn>,
    format: Option<&str>,
) -> (Vec<Heading>, Vec<String>) {
    let date_column = date.map(|date| date.column);
    let filled = |line: &Line| line.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let mut widths: Vec<usize> = body.iter().take(20).map(filled).collect();
    widths.sort_unstable();
    let width = widths[widths.len() / 2];
    let others = |line: &'_ Line| {
        line.cells
            .iter()
            .enumerate()
            .filter(|&(j, cell)| Some(j) != date_column && !cell.is_empty())
            .map(|(_, cell)| cell.clone())
            .collect::<Vec<_>>()
    };
    // A row of fields over a row of symbols, or under it.
    let fields = above.iter().position(|line| {
        let cells = others(line);
        cells.iter().all(|cell| Field::of(cell).is_some_and(|(_, owner)| owner.is_empty()))
            && cells.iter().any(|cell| Field::is_price(cell))
    });
    // Of several header rows, the one that tells most columns apart names them.
    let merit = |&i: &usize| {
        let (line, cells) = (&above[i], others(&above[i]));
        let corner = line.cell(date_column.unwrap_or(0));
        let distinct = cells.iter().filter(|cell| !is_missing(cell) || cells.len() > 1).collect::<HashSet<_>>().len();
        let is_words = !cells.iter().all(|cell| is_number(cell));
        (
            is_words || is_date_word(corner) || corner.is_empty(),
            distinct,
            is_date_word(corner),
            is_words,
            corner.is_empty().then_some(above.len() - i),
        )
    };
    let spans = |&i: &usize| 2 * filled(&above[i]) > width && !others(&above[i]).is_empty();
    let symbols = fields.and_then(|fields| {
        let is_beside = |i: &usize| i.abs_diff(fields) == 1 && others(&above[*i]).len() == others(&above[fields]).len();
        let cells = others(&above[fields]);
        let repeats = cells.iter().collect::<HashSet<_>>().len() < cells.len();
        (0..above.len()).filter(is_beside).find(|&i| repeats || is_symbol_word(above[i].cell(0)))
    });
    let chosen = fields.filter(|_| symbols.is_some()).or_else(|| (0..above.len()).filter(spans).max_by_key(merit));
    let header = chosen.map(|i| above[i].cells.clone()).unwrap_or_default();

    // R leaves out the heading over its row names.
    let is_short = |line: &Line| line.cells.len() == header.len() + 1 && !line.cell(header.len()).is_empty();
    let has_row_names =
        (date_column == Some(0) && !header.first().is_some_and(|name| is_date_word(name))) || is_row_number(body);
    let shift = usize::from(!header.is_empty() && has_row_names && body.iter().take(5).all(is_short));
    let count = if header.is_empty() { body[0].cells.len().max(width) } else { header.len() + shift };
    let heading = |column: usize| {
        let name = column
            .checked_sub(shift)
            .and_then(|j| header.get(j))
            .map_or(String::new(), |name| name.split_whitespace().collect::<Vec<_>>().join(" "));
        let role = role(&name, column, body, date, format);
        Heading { name, symbol: symbols.map(|i| above[i].cell(column).to_string()), role }
    };
    let mut headings: Vec<Heading> = (0..count).map(heading).collect();
    if header.is_empty() {
        name_candles(&mut headings, body);
    }
    (headings, header)
}

fn is_row_number(body: &[Line]) -> bool {
    let numbers: Vec<i64> = body.iter().take(20).map_while(|line| line.cell(0).parse().ok()).collect();
    numbers.len() >= body.len().min(3) && numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
}

fn role(name: &str, column: usize, body: &[Line], date: Option<DateColumn>, format: Option<&str>) -> Role {
    let is_own_date = date.is_some_and(|date| column == date.column || (date.has_clock && column == date.column + 1));
    let is_index_name =
        ["", "index", "obs", "row", "rownames", "#", "no", "t", "unnamed: 0"].contains(&name.to_lowercase().as_str());
    let is_before_date = date.is_some_and(|date| date.column > 0);
    let is_whole = || body.iter().take(3).all(|line| line.cell(0).parse::<u32>().is_ok());
    let is_counter = || {
        (is_row_number(body) && (is_before_date || is_index_name || is_date_word(name)))
            || (is_index_name && is_before_date && is_whole())
    };
    if is_own_date || (column == 0 && is_counter()) {
        return Role::Ignored;
    }
    let mut cells = body.iter().map(|line| line.cell(column)).filter(|cell| !is_missing(cell)).peekable();
    let Some(&first) = cells.peek() else { return Role::Numbers };
    let is_epoch = || is_date_word(name) && first.parse::<f64>().is_ok_and(|number| number > 3e8);
    if date.is_some() && (DateCell::parse(first, format).is_some_and(|cell| cell.is_written()) || is_epoch()) {
        Role::Ignored
    } else if !is_symbol_word(name) && cells.any(is_number) {
        Role::Numbers
    } else {
        Role::Text
    }
}

/// Exchanges hand out candles with no header. Four columns are candles if one is always the highest and
/// one the lowest, and of the other two the first opens where the second closed.
fn name_candles(headings: &mut [Heading], body: &[Line]) {
    let columns: Vec<usize> = (0..headings.len()).filter(|&j| headings[j].role == Role::Numbers).collect();
    let value =
        |line: &Line, j: usize| parse(line.cell(j), Decimal::Point).or_else(|| parse(line.cell(j), Decimal::Comma));
    let candle = |line: &Line| columns.get(..4)?.iter().map(|&j| value(line, j)).collect::<Option<Vec<f64>>>();
    let rows: Vec<Vec<f64>> = body.iter().filter_map(candle).collect();
    let extreme =
        |sign: f64| (0..4).find(|&i| rows.iter().all(|row| row.iter().all(|&other| sign * row[i] >= sign * other)));
    let Some((high, low)) = extreme(1.0).zip(extreme(-1.0)).filter(|(high, low)| high != low) else { return };
    let rest: Vec<usize> = (0..4).filter(|&i| i != high && i != low).collect();
    let (open, close) = (rest[0], rest[1]);
    let jump =
        |from: usize, to: usize| rows.windows(2).map(|pair| (pair[to][open] - pair[from][close]).abs()).sum::<f64>();
    if jump(0, 1).min(jump(1, 0)) < 0.8 * jump(0, 0) {
        for (position, name) in [(open, "open"), (high, "high"), (low, "low"), (close, "close"), (4, "volume")] {
            columns.get(position).into_iter().for_each(|&j| headings[j].name = name.into());
        }
    }
}
