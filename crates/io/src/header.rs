//! The names of the columns, from one row of headings or several.

use crate::lines::Line;
use crate::number::{is_missing, is_number};
use crate::vocabulary::{Field, is_date_word, is_side_date_word, is_symbol_word};
use std::collections::HashSet;

/// More rows than this above a table are notes.
const MOST_LEVELS: usize = 4;

#[derive(Debug, Clone, Default)]
pub(crate) struct Heading {
    pub name: String,
    /// The symbol whose field `name` is, from a second header row.
    pub symbol: Option<String>,
}

/// Whether no name stands twice. Blanks and dates may.
fn are_distinct(names: &[String]) -> bool {
    let mut seen = HashSet::new();
    names.iter().all(|name| name.is_empty() || seen.insert(name) || is_date_word(name))
}

/// A heading for each column from `levels` of equal length. The parts of a name are joined by `separator`.
pub(crate) fn headings(mut levels: Vec<Vec<String>>, separator: &str) -> Vec<Heading> {
    let joined = |levels: &[Vec<String>]| -> Vec<String> {
        let parts =
            |j: usize| levels.iter().map(|level| level[j].as_str()).filter(|part| !part.is_empty()).collect::<Vec<_>>();
        (0..levels[0].len()).map(|j| parts(j).join(separator)).collect()
    };
    let plain = |names: Vec<String>| names.into_iter().map(|name| Heading { name, symbol: None }).collect();
    if levels.len() == 1 {
        return plain(levels.remove(0));
    }
    // A merged cell has its text in its first column only.
    let names = joined(&levels);
    if !are_distinct(&names) {
        let last = levels.len() - 1;
        for level in &mut levels[..last] {
            for j in (1..level.len()).filter(|&j| !names[j].is_empty()) {
                if level[j].is_empty() {
                    level[j] = level[j - 1].clone();
                }
            }
        }
    }
    // The first column holds the names of the levels, or of the index.
    let Some(fields) = levels.iter().position(|level| Field::is_row(level.iter().skip(1).map(String::as_str))) else {
        return plain(joined(&levels));
    };
    let fields = levels.remove(fields);
    let heading = |(name, symbol): (String, String)| match name.is_empty() {
        true => Heading { name: symbol, symbol: None },
        false => Heading { name, symbol: Some(symbol).filter(|symbol| !symbol.is_empty()) },
    };
    fields.into_iter().zip(joined(&levels)).map(heading).collect()
}

/// The cells of a line as headings of `count` columns, after `shift` columns without one.
pub(crate) fn level(line: &Line, shift: usize, count: usize) -> Vec<String> {
    let tidy = |j: usize| line.cell(j).split_whitespace().collect::<Vec<_>>().join(" ");
    (0..count).map(|column| column.checked_sub(shift).map(tidy).unwrap_or_default()).collect()
}

/// Which of the lines `above` a table of `width` columns are its header.
pub(crate) fn header_rows(above: &[Line], width: usize, date: Option<usize>) -> Vec<usize> {
    let others = |i: usize| -> Vec<&str> {
        let cells = above[i].cells.iter().enumerate();
        cells.filter(|&(j, cell)| Some(j) != date && !cell.is_empty()).map(|(_, cell)| cell.as_str()).collect()
    };
    let distinct = |cells: &[&str]| cells.iter().collect::<HashSet<_>>().len();
    let is_fields = |&i: &usize| Field::is_row(others(i).into_iter());

    // A row of fields over a row of symbols, or under it.
    if let Some(fields) = (0..above.len()).find(is_fields) {
        let own = others(fields);
        let is_symbols = |&i: &usize| {
            let tells_apart =
                distinct(&own) < own.len() || is_symbol_word(above[i].cell(0)) && others(i).len() >= own.len();
            let is_merged = i > fields && others(i).len() >= 2 * own.len() && !others(i).into_iter().any(is_number);
            i.abs_diff(fields) == 1 && !others(i).is_empty() && !is_fields(&i) && (tells_apart || is_merged)
        };
        if let Some(symbols) = (0..above.len()).find(is_symbols) {
            return vec![fields.min(symbols), fields.max(symbols)];
        }
    }

    // Of several rows, the one that tells most columns apart names them.
    let merit = |&i: &usize| {
        let (mut cells, corner) = (others(i), above[i].cell(date.unwrap_or(0)));
        let is_words = !cells.iter().all(|cell| is_number(cell));
        if cells.len() == 1 {
            cells.retain(|cell| !is_missing(cell));
        }
        let is_header = is_words || is_date_word(corner) || corner.is_empty();
        let is_dates = is_date_word(corner) && !is_side_date_word(corner);
        let is_names = is_symbol_word(corner) || corner.eq_ignore_ascii_case("title");
        (is_header, distinct(&cells), is_dates, is_words, is_names, corner.is_empty().then_some(above.len() - i))
    };
    let spans = |&i: &usize| 2 * above[i].filled() > width && !others(i).is_empty();
    let Some(best) = (0..above.len()).filter(spans).max_by_key(merit) else { return vec![] };

    // If it does not tell all apart, it takes the rows beside it.
    let count = above[best].cells.len().max(width);
    let names = |rows: &std::ops::RangeInclusive<usize>| -> Vec<String> {
        let levels = above[rows.clone()].iter().map(|line| level(line, 0, count)).collect();
        headings(levels, " ").into_iter().map(|heading| heading.symbol.unwrap_or_default() + &heading.name).collect()
    };
    let is_complete = |rows: &std::ops::RangeInclusive<usize>| {
        let names = names(rows);
        are_distinct(&names) && names.iter().take(width).skip(1).filter(|name| name.is_empty()).count() < 2
    };
    let runs = (0..MOST_LEVELS)
        .flat_map(|more| (0..=more).rev().filter_map(move |up| Some(best.checked_sub(up)?..=best + more - up)));
    let mut runs = runs.filter(|rows| *rows.end() < above.len() && rows.clone().all(|i| !others(i).is_empty()));
    runs.find(is_complete).unwrap_or(best..=best).collect()
}
