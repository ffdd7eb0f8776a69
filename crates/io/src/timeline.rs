//! Which columns date the rows of a table.

use crate::candles::Candle;
use crate::date_cell::{DateCell, part_of_year};
use crate::date_column::{date_headings, unreadable};
use crate::date_numbers::{is_regular, numbered_dates};
use crate::number::is_number;
use crate::table::{By, Column, HEAD_ROWS, Table, Task};
use crate::vocabulary::{
    Field, is_clock_word, is_date_word, is_day_word, is_key_word, is_plain_date_word, is_row_number_word,
    is_side_date_word, periods_a_year, squeezed,
};
use coint_core::{Error, Opt, Result};
use std::cmp::Reverse;
use std::ops::Range;

/// How the values of a block are dated.
#[derive(Debug, Clone)]
pub(crate) enum When {
    /// By their order, or by a column that counts them.
    Rows(Option<usize>),
    Column {
        date: usize,
        clock: Option<usize>,
    },
    /// By a year, a period within it, and perhaps a day.
    Parts {
        year: usize,
        period: usize,
        day: Option<usize>,
    },
    /// By the heading of each column.
    /// If these are years, a column may hold the period within them.
    Across {
        dates: Vec<(usize, DateCell)>,
        period: Option<usize>,
    },
    /// By a column of years, and the month in which the period of each column starts.
    Grid {
        year: usize,
        months: Vec<(usize, u16)>,
    },
}

impl When {
    /// The column that has a date, or a year, in every row.
    pub fn anchor(&self) -> Option<usize> {
        match *self {
            Self::Column { date: column, .. } | Self::Parts { year: column, .. } | Self::Grid { year: column, .. } => {
                Some(column)
            }
            _ => None,
        }
    }

    pub fn columns(&self) -> Vec<usize> {
        let others = match *self {
            Self::Rows(column) | Self::Column { clock: column, .. } | Self::Across { period: column, .. } => {
                [column, None]
            }
            Self::Parts { period, day, .. } => [Some(period), day],
            _ => [None; 2],
        };
        self.anchor().into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// Whether one series is spread over the columns of a row.
    pub fn is_spread(&self) -> bool {
        matches!(self, Self::Across { .. } | Self::Grid { .. })
    }
}

pub(crate) struct Timeline {
    /// Each way of dating, and the columns that it is for.
    pub blocks: Vec<(When, Range<usize>)>,
    /// Further dates and row numbers, which are no series.
    pub spare: Vec<usize>,
}

/// A column that could hold the dates.
struct Candidate {
    column: usize,
    head: Vec<DateCell>,
    is_named: bool,
}

impl Candidate {
    fn of(table: &Table, column: usize, task: Task<'_>) -> Option<Self> {
        let own = &table.columns[column];
        let is_typed = own.holds_dates();
        let is_leading =
            || column <= 1 || (column < 12 && table.columns[..column].iter().all(|other| other.head().is_none()));
        let could_be_dates = is_typed || column < 40 || own.is_whole();
        let is_named = could_be_dates && is_date_word(own.name());
        // Terminals leave the dates of further series as bare serial numbers.
        let is_serials = column > 1
            && own.name().is_empty()
            && counts(own, true)
            && own.head().is_some_and(|head| (2e4..6e4).contains(&head[0]));
        if !(is_typed
            || is_named
            || is_serials
            || own.is_index
            || column == 0
            || (is_leading() && (own.is_whole() || own.head().is_none())))
        {
            return None;
        }
        let head = own.head_dates(task.layout);
        let is_dates = match is_typed || head.is_empty() {
            true => head.iter().any(DateCell::is_written),
            // Numbers are dates if they can be read so, and their heading or their even steps say so.
            false => match numbered_dates(&head, "") {
                Ok(_) if is_serials || is_plain_date_word(own.name()) || (is_named && is_epoch(&head)) => true,
                Ok(dates) if is_epoch(&head) => {
                    let steps = dates.windows(3).filter(|three| three[2] - three[1] == three[1] - three[0]).count();
                    is_regular(&dates, false) && (own.name().is_empty() || 2 * steps + 2 > dates.len())
                }
                Ok(dates) if is_named => {
                    let all_in = |range: Range<f64>| {
                        head.iter().all(|date| date.number().is_some_and(|number| range.contains(&number)))
                    };
                    let is_ordered = dates.is_sorted() || is_regular(&dates, false);
                    all_in(1800.0..2100.0) || all_in(1.7e5..3e8) || (is_ordered && all_in(1500.0..1e5))
                }
                Ok(dates) => !head.iter().any(DateCell::is_serial_or_early) && is_regular(&dates, true),
                // Rounded epochs must end in their own error, and not pass for a series.
                Err(_) => is_named && head.iter().any(DateCell::is_rounded_epoch),
            },
        };
        is_dates.then_some(Self { column, head, is_named: is_named || is_serials })
    }

    fn is_years(&self) -> bool {
        self.head.iter().all(DateCell::is_year)
    }

    fn rank(&self, table: &Table) -> impl Ord + use<> {
        let (own, is_written) = (&table.columns[self.column], self.head.iter().any(DateCell::is_written));
        let varies = self.head.iter().any(|date| *date != self.head[0]);
        let is_plain = is_written && is_plain_date_word(own.name());
        (
            own.is_index && is_written,
            !is_side_date_word(own.name()),
            is_plain,
            varies,
            is_written,
            self.is_named,
            own.is_index,
            !self.is_years(),
            Reverse(self.column),
        )
    }
}

fn is_epoch(head: &[DateCell]) -> bool {
    head.iter().all(|date| date.number().is_some_and(|number| number > 3e8))
}

impl Timeline {
    /// The codes in the `unit` column may look like years or counts, and are neither.
    pub fn new(table: &Table, unit: Option<usize>, task: Task<'_>) -> Result<Self> {
        let all = 0..table.columns.len();
        let is_unit = |j: usize| Some(j) == unit || (task.by == By::SoleKey && is_key_word(table.columns[j].name()));
        let could_date =
            |&j: &usize| !is_unit(j) || table.columns[j].holds_dates() || is_date_word(table.columns[j].name());
        let candidates: Vec<Candidate> =
            all.clone().filter(could_date).filter_map(|j| Candidate::of(table, j, task)).collect();
        let whens = match task.layout.date.is_empty() {
            true => inferred(table, &candidates, unit, task)?,
            false => stated(table, task)?,
        };
        let (first, dating): (_, Vec<usize>) = (whens[0].anchor(), whens.iter().flat_map(When::columns).collect());
        let has_time = first.is_some() || (task.is_by_unit() && !dating.is_empty());
        let is_spare = |&j: &usize| {
            let own = &table.columns[j];
            let is_date = own.holds_dates()
                || (first.is_some() && candidates.iter().any(|other| other.column == j && other.is_named));
            // pandas calls the row numbers of a file that it saved `Unnamed: 0`, wherever they end up.
            let is_leading = j == 0 || table.columns[j - 1].is_index;
            let is_row_number = own.is_whole()
                && (own.name() == "Unnamed: 0"
                    || (is_leading && has_time && own.name().is_empty() && counts(own, false))
                    || (j == 0 && has_time && is_row_number_word(own.name()))
                    || (j == 0 && first.is_some() && counts(own, false)));
            // Where the rows go date by date, the codes of the units count up too.
            let could_be_unit = is_unit(j) || (task.by == By::SoleKey && own.is_index);
            !dating.contains(&j)
                && !could_be_unit
                && (is_date || is_row_number)
                && !(own.head().is_some() && task.demand.names(own.name()))
        };
        let spare = all.clone().filter(is_spare).collect();
        let starts: Vec<usize> = whens.iter().skip(1).filter_map(When::anchor).collect();
        let range = |i: usize| i.checked_sub(1).map_or(0, |i| starts[i])..starts.get(i).copied().unwrap_or(all.end);
        Ok(Self { blocks: whens.into_iter().enumerate().map(|(i, when)| (when, range(i))).collect(), spare })
    }
}

fn stated(table: &Table, task: Task<'_>) -> Result<Vec<When>> {
    let Task { layout, origin, .. } = task;
    let is_word = |name: &String, word: &str| name == word && table.find(name).is_none();
    let is_across = layout.date.iter().any(|name| is_word(name, "across"));
    let names: Vec<String> =
        layout.date.iter().filter(|name| !is_word(name, "across") && !is_word(name, "none")).cloned().collect();
    let columns = table.stated(Opt::Date, &names, origin)?;
    let no_headings = || {
        let help =
            format!("name the row that holds them with {}, and their pattern with {}", Opt::HeaderRow, Opt::DateFormat);
        Error::input(format!("{} has no dates across the top", origin.name), help)
    };
    let headings = || date_headings(table.columns.iter().map(Column::name), layout);
    let head = |j: usize| table.columns[j].head_dates(layout);
    let is_years = |j: usize| head(j).iter().all(DateCell::is_year);
    let is_count = |j: usize| table.columns[j].is_whole() && numbered_dates(&head(j), "").is_err();
    Ok(match columns[..] {
        [] if is_across => vec![When::Across { dates: headings().ok_or_else(no_headings)?, period: None }],
        [] => vec![When::Rows(None)],
        [year] if is_across && is_years(year) && table.columns[year].head().is_some() => {
            vec![grid(table, year, true).ok_or_else(no_headings)?]
        }
        [period] if is_across => {
            vec![When::Across { dates: headings().ok_or_else(no_headings)?, period: Some(period) }]
        }
        [counter] if is_count(counter) => vec![When::Rows(Some(counter))],
        [year, period] if is_years(year) && is_periods(&table.columns[period]) => {
            vec![When::Parts { year, period, day: None }]
        }
        [year, period, day] if is_years(year) && is_periods(&table.columns[period]) => {
            vec![When::Parts { year, period, day: Some(day) }]
        }
        [date, clock] if is_clock(&table.columns[clock], task) && !is_years(clock) => {
            vec![When::Column { date, clock: Some(clock) }]
        }
        _ => {
            let mut columns = columns;
            columns.sort_unstable();
            columns.dedup();
            columns.into_iter().map(|date| When::Column { date, clock: None }).collect()
        }
    })
}

fn inferred(table: &Table, candidates: &[Candidate], unit: Option<usize>, task: Task<'_>) -> Result<Vec<When>> {
    let best = candidates.iter().max_by_key(|candidate| candidate.rank(table));
    if best.is_none_or(|best| {
        best.column > 0
            && !table.columns[best.column].is_index
            && !is_plain_date_word(table.columns[best.column].name())
    }) && let Some(dates) = date_headings(table.columns.iter().map(Column::name), task.layout)
    {
        let is_named_periods = |j: &usize| {
            let labels = table.columns[*j].labels(HEAD_ROWS);
            let is_named = |entry: &String| part_of_year(entry).is_some_and(|(_, count)| count.is_some());
            labels.entries.len() >= 4 && labels.entries.iter().all(is_named) && task.layout.key.is_empty()
        };
        let period = (0..dates[0].0).find(is_named_periods).filter(|_| dates.iter().all(|(_, date)| date.is_year()));
        return Ok(vec![When::Across { dates, period }]);
    }
    let Some(best) = best else { return undated(table, unit, task).map(|when| vec![when]) };
    if best.is_years()
        && let Some(when) = parts(table, best.column)
            .or_else(|| grid(table, best.column, false).filter(|_| task.demand.field.is_none()))
    {
        return Ok(vec![when]);
    }
    if best.is_years()
        && task.demand.field.is_none()
        && table.columns.len() <= 14
        && matches!(grid(table, best.column, true), Some(When::Grid { months, .. }) if months.len() == 12)
    {
        let year = table.label(best.column);
        let (months, series) = (Opt::Date.set(format!("{year},across")), Opt::Date.set(&year));
        let message = format!("{} has the columns 1 to 12 for each year", task.origin.name);
        return Err(Error::input(message, format!("use {months} if these are months, or {series} if they are series")));
    }
    let column = |date: usize| {
        let clock = Some(date + 1).filter(|&next| next < table.columns.len() && follows_as_clock(table, next, task));
        When::Column { date, clock }
    };
    let blocks = block_dates(table, candidates, best, task)?;
    Ok(if blocks.len() > 1 { blocks.into_iter().map(column).collect() } else { vec![column(best.column)] })
}

/// Terminals export each series with a date column of its own at its left.
fn block_dates(table: &Table, candidates: &[Candidate], best: &Candidate, task: Task<'_>) -> Result<Vec<usize>> {
    let name = |j: usize| table.columns[j].name();
    let is_like_best = |other: &&Candidate| {
        let is_same_kind = is_epoch(&other.head) == is_epoch(&best.head) && other.is_years() == best.is_years();
        is_same_kind && !is_side_date_word(name(other.column)) && (other.is_named || other.head[0].is_written())
    };
    let dates: Vec<usize> = candidates.iter().filter(is_like_best).map(|other| other.column).collect();
    let has_values = |&j: &usize| {
        table.columns[j].head().is_some_and(|head| !name(j).is_empty() || head.iter().any(|value| !value.is_nan()))
    };
    let width =
        |i: usize| (dates[i] + 1..dates.get(i + 1).copied().unwrap_or(table.columns.len())).filter(has_values).count();
    let (dates, widths): (Vec<usize>, Vec<usize>) =
        (0..dates.len()).map(|i| (dates[i], width(i))).filter(|&(_, width)| width > 0).unzip();
    if dates.len() < 2 || table.columns[best.column].is_index {
        return Ok(vec![]);
    }
    let stem = |j: usize| squeezed(name(j)).trim_end_matches(|c: char| c.is_ascii_digit()).to_string();
    let is_repeat = |&j: &usize| stem(j) == stem(dates[0]) || name(j).is_empty() || !has_values(&(j - 1));
    // Beside a plain `date`, a `payment date` may or may not date what follows it.
    let is_even = widths.iter().all(|&width| width == widths[0]) && !is_plain_date_word(name(dates[0]));
    if is_even || dates[1..].iter().all(is_repeat) {
        return Ok(dates);
    }
    let is_field = |j: &usize| Field::of(name(*j)).is_some();
    if (dates[1]..table.columns.len()).filter(has_values).all(|j| is_field(&j)) {
        return Ok(vec![]);
    }
    let labels: Vec<String> = dates.iter().map(|&j| table.label(j)).collect();
    let (all, one) = (Opt::Date.set(labels.join(",")), Opt::Date.set(table.label(best.column)));
    let message = format!("{} has dates in {}", task.origin.name, coint_core::listed(&labels));
    Err(Error::input(
        message,
        format!("use {one} if one dates every series, or {all} if each dates those at its right"),
    ))
}

/// Whether whole numbers step by one, or, if they may `repeat`, mostly by one or not at all.
pub(crate) fn counts(column: &Column, repeat: bool) -> bool {
    let head = column.head().filter(|_| column.is_whole()).unwrap_or_default();
    let steps = |size: f64| head.windows(2).filter(|pair| pair[1] - pair[0] == size).count();
    let (ones, all) = (steps(1.0).max(steps(-1.0)), head.len().saturating_sub(1));
    if repeat {
        ones >= all.clamp(1, 2) && 4 * (ones + steps(0.0)) >= 3 * all && head.iter().any(|&count| count > 1.0)
    } else {
        ones == all && all > 0
    }
}

/// Row order is a fair guess only if the table has no dates at all.
fn undated(table: &Table, unit: Option<usize>, task: Task<'_>) -> Result<When> {
    for column in table.columns.iter().filter(|column| column.head().is_none() && is_date_word(column.name())) {
        let labels = column.labels(1);
        let cell = labels.entries.first().map_or("", String::as_str);
        if !is_number(cell) && cell.contains(|c: char| c.is_ascii_digit()) {
            return Err(unreadable(&task.origin.name, cell));
        }
    }
    if task.is_by_unit() {
        return Ok(When::Rows(crate::units::counter(table, unit, task)));
    }
    let is_counter = |&j: &usize| {
        let own = &table.columns[j];
        let is_named =
            is_date_word(own.name()) || (is_row_number_word(own.name()) && (j == 0 || !own.name().is_empty()));
        own.is_whole() && (is_named || own.is_index) && counts(own, true) && !task.demand.names(own.name())
    };
    let counters = (0..table.columns.len().min(8)).filter(is_counter).filter(|_| table.columns.len() > 1);
    Ok(When::Rows(counters.max_by_key(|&j| (is_date_word(table.columns[j].name()), j))))
}

fn is_periods(column: &Column) -> bool {
    let labels = column.labels(HEAD_ROWS);
    let known = labels.entries.iter().filter(|entry| part_of_year(entry).is_some()).count();
    known > 0 && 2 * known > labels.entries.len()
}

/// A column of periods is known by its name, or by running through each year beside it.
fn parts(table: &Table, year: usize) -> Option<When> {
    let name = |j: usize| table.columns[j].name();
    let is_named = |j: usize| periods_a_year(name(j)).is_some() || is_date_word(name(j));
    let cycles = |j: usize| {
        let labels = table.columns[j].labels(HEAD_ROWS);
        let parts: Option<Vec<u16>> =
            (0..labels.rows.len().min(HEAD_ROWS)).map(|row| Some(part_of_year(labels.get(row))?.0)).collect();
        let last = parts.iter().flatten().copied().max().unwrap_or(0);
        let follows = |pair: &[u16]| pair[1] == pair[0] % last + 1 || pair[0] == pair[1] % last + 1;
        matches!(last, 4 | 12) && !is_key_word(name(j)) && parts.is_some_and(|parts| parts.windows(2).all(follows))
    };
    let others = || (0..table.columns.len().min(40)).filter(|&j| j != year && !is_day_word(name(j)));
    let named = others()
        .filter(|&j| is_named(j) && is_periods(&table.columns[j]))
        .max_by_key(|&j| periods_a_year(name(j)).map(|count| count % 53));
    let period = named.or_else(|| others().find(|&j| j.abs_diff(year) == 1 && cycles(j)))?;
    let day = (0..table.columns.len().min(40)).find(|&j| is_day_word(name(j)) && table.columns[j].is_whole());
    Some(When::Parts { year, period, day })
}

/// A row for each year, and a column for each of its months or quarters, whose heading `may_be_bare` numbers.
fn grid(table: &Table, year: usize, may_be_bare: bool) -> Option<When> {
    let of = |count: u16| {
        let month = |(j, column): (usize, &Column)| {
            let (number, unit) = part_of_year(column.name()).filter(|_| column.head().is_some())?;
            (unit.map_or(may_be_bare, |unit| unit == count) && number <= count)
                .then(|| (j, (number - 1) * (12 / count) + 1))
        };
        let months: Vec<(usize, u16)> = table.columns.iter().enumerate().filter_map(month).collect();
        (months.len() == usize::from(count)).then_some(When::Grid { year, months })
    };
    of(12).or_else(|| of(4))
}

/// Times of day, written out or as the numbers `HHMM` or `HHMMSS`.
fn is_clock(column: &Column, task: Task<'_>) -> bool {
    let is_time = |number: &f64| (0.0..=240_000.0).contains(number) && number % 100.0 < 60.0;
    match column.head() {
        Some(head) => column.is_whole() && head.iter().all(is_time),
        None => column.holds_dates() && column.head_dates(task.layout).first().is_some_and(DateCell::is_clock),
    }
}

fn follows_as_clock(table: &Table, column: usize, task: Task<'_>) -> bool {
    let (own, rest): (_, Vec<usize>) = (&table.columns[column], (column + 1..table.columns.len()).take(4).collect());
    let precedes_candles = || own.name().is_empty() && Candle::find(table, &rest).is_some();
    is_clock(own, task) && (own.head().is_none() || is_clock_word(own.name()) || precedes_candles())
}
