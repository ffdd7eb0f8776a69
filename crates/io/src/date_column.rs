//! A column of date cells to time stamps. The whole column settles what a single cell leaves open.

use crate::Layout;
use crate::date_cell::{DateCell, Written, known, period};
use crate::date_checks::{refuse_outlier, refuse_swapped, turns};
use crate::date_numbers::numbered_dates;
use coint_core::{Error, Opt, Result, Stamp};
use std::borrow::Cow;

pub(crate) const DAY: i64 = 86_400_000_000;
/// A weekend with holidays is up to this many times the usual gap.
const EVEN: i64 = 5;

/// The positions of (day, month, year) among three numbers.
type Order = [usize; 3];
const ORDERS: [(&str, Order); 3] = [("dmy", [0, 1, 2]), ("mdy", [1, 0, 2]), ("ymd", [2, 1, 0])];

/// The stamp of each row that has one.
pub(crate) struct Stamps {
    pub stamps: Vec<Option<Stamp>>,
    /// The length of each row's period, if the column mixes years, quarters and months; else empty.
    pub months: Vec<u8>,
}

fn format_help() -> String {
    format!("say how dates are written with {}: dmy, mdy, ymd, or a pattern such as %d/%m/%Y", Opt::DateFormat)
}

pub(crate) fn check_format(format: &str) -> Result<()> {
    if format.contains('%') || ORDERS.iter().any(|(name, _)| *name == format) {
        return Ok(());
    }
    Err(Error::usage(format!("`{format}` is not a date format"), format_help()))
}

pub(crate) fn unreadable(place: &str, cell: &str) -> Error {
    let cell: String = cell.chars().take(60).collect();
    let help = format!("correct it, or {}; {} names another column", format_help(), Opt::Date);
    Error::input(format!("{place}: `{cell}` is not a date"), help)
}

/// The position and date of each heading that is one, if they run in order and fill most of the header.
pub(crate) fn date_headings<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    layout: &Layout,
) -> Option<Vec<(usize, DateCell)>> {
    let date = |(j, name): (usize, &str)| {
        let date = (name.len() >= 4 && name.contains(|c: char| c.is_ascii_digit()))
            .then(|| DateCell::parse(name, layout.date_format.as_deref()))?;
        date.filter(|date| date.is_written() || (date.is_year() && !date.is_serial_or_early())).map(|date| (j, date))
    };
    let first = names.clone().enumerate().take(60).find_map(date)?.0;
    let dates: Vec<(usize, DateCell)> = names.clone().enumerate().filter_map(date).collect();
    let others = names.skip(first).filter(|name| !name.is_empty()).count() - dates.len();
    let mut years: Vec<f64> = dates.iter().filter_map(|(_, date)| date.number()).collect();
    years.dedup();
    let steps = years.windows(2).map(|pair| pair[1] - pair[0]);
    let is_ordered = steps.clone().all(|step| (1.0..=10.0).contains(&step))
        || steps.into_iter().all(|step| (-10.0..=-1.0).contains(&step));
    let differ = dates.iter().any(|(_, date)| *date != dates[0].1);
    (dates.len() >= 3 && dates.len() > others && is_ordered && differ && (first > 0 || dates.len() >= 8))
        .then_some(dates)
}

pub(crate) fn stamps(cells: &[DateCell], format: Option<&str>, source: &str) -> Result<Stamps> {
    let filled: Cow<'_, [DateCell]> = match cells.iter().any(DateCell::is_blank) {
        true => cells.iter().copied().filter(|cell| !cell.is_blank()).collect(),
        false => cells.into(),
    };
    let is_written = filled.iter().any(DateCell::is_written);
    let filled = if is_written { with_periods(filled, source)? } else { filled };
    let midnights = if is_written { written_dates(&filled, format, source)? } else { numbered_dates(&filled, source)? };
    check_credible(&midnights, format, source)?;
    let is_zoned = filled.iter().any(|cell| cell.clock.offset != 0);
    let is_days =
        midnights.iter().zip(filled.iter()).all(|(midnight, cell)| cell.clock.micros == 0 && midnight % DAY == 0);
    let mut stamps = midnights.iter().zip(filled.iter()).map(|(midnight, cell)| {
        let utc = midnight.saturating_add(cell.clock.micros - i64::from(cell.clock.offset) * 1_000_000);
        match (is_days, is_zoned) {
            (true, _) => Stamp::Day(midnight / DAY),
            (_, true) => Stamp::Zoned(utc, cell.clock.offset),
            _ => Stamp::Instant(utc),
        }
    });
    let months = |cell: &DateCell| if let Written::Period(_, months) = cell.written { months } else { 0 };
    let is_mixed =
        filled.iter().all(|cell| months(cell) > 0) && filled.iter().any(|cell| months(cell) != months(&filled[0]));
    let mut lengths = filled.iter().map(months);
    Ok(Stamps {
        stamps: cells.iter().map(|cell| if cell.is_blank() { None } else { stamps.next() }).collect(),
        months: cells
            .iter()
            .take_while(|_| is_mixed)
            .map(|cell| if cell.is_blank() { 0 } else { lengths.next().unwrap_or(0) })
            .collect(),
    })
}

/// Typed dates need no parsing, but get the same checks, and the same kind of stamp as written ones.
pub(crate) fn typed_stamps(times: &[Option<Stamp>], format: Option<&str>, source: &str) -> Result<Stamps> {
    let all = || times.iter().flatten();
    if !all().is_sorted() {
        check_credible(&all().map(|time| time.local_micros()).collect::<Vec<_>>(), format, source)?;
    }
    let is_days = all().all(|time| time.local_micros() % DAY == 0);
    let is_zoned = all().any(|time| matches!(time, Stamp::Zoned(_, offset) if *offset != 0));
    let stamp = |time: Stamp| match (is_days, is_zoned) {
        (true, _) => time.to_day(),
        (_, true) => time,
        _ => Stamp::Instant(time.micros()),
    };
    Ok(Stamps { stamps: times.iter().map(|time| time.map(stamp)).collect(), months: vec![] })
}

/// With a stated format, the dates are taken as they are.
fn check_credible(dates: &[i64], format: Option<&str>, source: &str) -> Result<()> {
    if format.is_some() || dates.is_sorted() {
        Ok(())
    } else {
        refuse_swapped(dates, source).and(refuse_outlier(dates, source))
    }
}

/// Settles what the number after a year counts, and takes bare years among quarters or months as periods too.
fn with_periods<'a>(mut cells: Cow<'a, [DateCell]>, source: &str) -> Result<Cow<'a, [DateCell]>> {
    let pair = |cell: &DateCell| {
        if let Written::YearAnd(year, part, is_lone) = cell.written { Some((year, part, is_lone)) } else { None }
    };
    let pairs: Vec<(u16, u16, bool)> = cells.iter().filter_map(pair).collect();
    if pairs.is_empty() && !cells.iter().any(DateCell::is_year) {
        return Ok(cells);
    }
    let parts: std::collections::BTreeSet<u16> = pairs.iter().map(|&(_, part, _)| part).collect();
    let spans_years = pairs.iter().any(|(year, ..)| *year != pairs[0].0);
    let count = match parts.last().copied().unwrap_or(0) {
        _ if spans_years && pairs.iter().all(|&(year, part, _)| part == (year + 1) % 100) => None,
        ..=4 if pairs.iter().all(|&(.., is_lone)| is_lone) || (spans_years && parts.len() == 4) => Some(4),
        // A single number above twelve is a faulty month.
        _ if parts.range(13..).count() >= 3 => Some(53),
        _ => Some(12),
    };
    let has_days = cells
        .iter()
        .any(|cell| pair(cell).is_none() && cell.is_written() && !matches!(cell.written, Written::Period(..)));
    for cell in cells.to_mut() {
        let written = match (cell.written, count) {
            (Written::YearAnd(year, part, _), Some(count)) => period(year, part, count),
            (Written::YearAnd(year, ..), None) => period(year, 1, 1),
            (Written::Number(year), _) => period(year as u16, 1, 1).filter(|_| cell.is_year() && !has_days),
            (written, _) => Some(written),
        };
        cell.written = written.ok_or_else(|| unreadable(source, &cell.to_string()))?;
    }
    Ok(cells)
}

fn written_dates(cells: &[DateCell], format: Option<&str>, source: &str) -> Result<Vec<i64>> {
    let invalid = |row: usize| unreadable(source, &cells[row].to_string());
    let unordered = cells.iter().find(|cell| matches!(cell.written, Written::Unordered(_)));
    let given = ORDERS.iter().find(|(name, _)| Some(*name) == format);
    let (Some(example), None) = (unordered, given) else {
        return read_in_order(cells, given.unwrap_or(&ORDERS[0]).1).map_err(invalid);
    };
    let (mut readings, mut last_failure) = (vec![], 0);
    for (_, order) in ORDERS {
        match read_in_order(cells, order) {
            Ok(dates) if !readings.contains(&dates) => readings.push(dates),
            Ok(_) => {}
            Err(row) => last_failure = last_failure.max(row),
        }
    }
    if readings.len() <= 1 {
        return readings.pop().ok_or_else(|| invalid(last_failure));
    }
    let faults: Vec<Faults> = readings.iter().map(|dates| Faults::of(dates)).collect();
    let wins = |&i: &usize| (0..faults.len()).all(|other| other == i || faults[i].beat(&faults[other]));
    (0..faults.len()).find(wins).map(|i| readings.swap_remove(i)).ok_or_else(|| {
        Error::input(
            format!("{source}: dates such as {example} could have the day, the month or the year first"),
            format_help(),
        )
    })
}

/// How far a reading is from a calendar. A wrong one turns back with each new month, or leaves a hole after every
/// twelve days.
struct Faults {
    turns: usize,
    holes: usize,
}

impl Faults {
    fn of(dates: &[i64]) -> Self {
        let mut sorted = dates.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        let mut gaps: Vec<i64> = sorted.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        let holes = gaps.iter().filter(|&&gap| gap > EVEN * gaps[(gaps.len() - 1) / 2]).count();
        // Shuffled rows turn at random under every reading, and a handful of dates is in order by chance.
        Self { turns: turns(dates).min(dates.len() / 12), holes }
    }

    /// Data has real holes too, so they decide only between readings that turn alike, and only by a wide margin.
    fn beat(&self, other: &Self) -> bool {
        (self.turns, 4 * self.holes) < (other.turns, other.holes)
    }
}

/// The dates, or the first row that holds none in this order.
fn read_in_order(cells: &[DateCell], order: Order) -> std::result::Result<Vec<i64>, usize> {
    let day_month_year = |cell: &DateCell| match cell.written {
        Written::ShortYear(parts) => Some(parts),
        Written::Unordered(parts) => Some(order.map(|position| parts[position])),
        _ => None,
    };
    let pivot = century_pivot(cells.iter().filter_map(day_month_year).map(|[.., year]| year));
    let full = |year: u16| if year >= 100 { year } else { year + if year >= pivot { 1900 } else { 2000 } };
    let date = |(row, cell): (usize, &DateCell)| {
        let written =
            day_month_year(cell).map_or(Some(cell.written), |[day, month, year]| known(full(year), month, day));
        written.as_ref().and_then(Written::start).ok_or(row)
    };
    cells.iter().enumerate().map(date).collect()
}

/// Two-digit years from this one on are in the 1900s: the series starts after the longest run of absent years.
fn century_pivot(years: impl Iterator<Item = u16>) -> u16 {
    let years: Vec<u16> =
        years.filter(|&year| year < 100).collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let (Some(&first), Some(&last)) = (years.first(), years.last()) else { return 0 };
    match years.windows(2).max_by_key(|pair| pair[1] - pair[0]) {
        Some(pair) if pair[1] - pair[0] > first + 100 - last => pair[1],
        _ if last >= 50 => 0,
        _ => 100,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono::{Duration, NaiveDate};
    use rand::{RngExt, SeedableRng};

    fn read(cells: &[String]) -> Result<Vec<String>> {
        let cells: Vec<_> =
            cells.iter().map(|cell| DateCell::parse(cell, None).unwrap_or_else(|| panic!("{cell}"))).collect();
        Ok(stamps(&cells, None, "test")?.stamps.iter().flatten().map(|stamp| stamp.to_day().to_string()).collect())
    }

    #[test]
    fn any_run_of_days_survives_any_way_of_writing_it() {
        let formats = [
            "%Y-%m-%d",
            "%Y/%-m/%-d",
            "%d.%m.%Y",
            "%-m/%-d/%Y",
            "%d/%m/%y",
            "%m-%d-%y",
            "%y/%m/%d",
            "%d %b %y",
            "%B %-d, %Y",
            "%a, %d %b %Y",
            "%Y%m%d",
            "%s",
            "%s000",
            "%s000000000",
            "%Y-%m-%dT23:59:59.999Z",
            "%Y-%m-%d 00:00:00+09:00",
            "%m/%d/%Y 4:00 PM",
            "%Y%m%d 160000",
        ];
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
        for _ in 0..1500 {
            let start = NaiveDate::from_ymd_opt(1975, 1, 1).unwrap() + Duration::days(rng.random_range(0..19_000));
            let step = [1, 7, -1][rng.random_range(0..3)];
            let days: Vec<_> = (0..rng.random_range(40..200)).map(|i| start + Duration::days(step * i)).collect();
            let format = formats[rng.random_range(0..formats.len())];
            let cells: Vec<_> =
                days.iter().map(|day| day.and_hms_opt(0, 0, 0).unwrap().and_utc().format(format).to_string()).collect();
            assert_eq!(read(&cells), Ok(days.iter().map(NaiveDate::to_string).collect()), "{format} from {start}");
        }
    }

    #[test]
    fn periods_start_on_their_first_day() {
        for cell in [
            "2020Q3", "2020-Q3", "Q3 2020", "2020M07", "202007", "2020-07", "07/2020", "Jul-20", "2020:3", "2020:07",
            "44013",
        ] {
            assert_eq!(read(&[cell.into()]).unwrap(), ["2020-07-01"], "{cell}");
        }
    }

    #[test]
    fn spacing_tells_the_month_from_the_day_or_the_reader_asks() {
        let months =
            |count: usize| (0..count).map(|i| format!("01/{:02}/{}", i % 12 + 1, 53 + i / 12)).collect::<Vec<_>>();
        assert_eq!(read(&months(30)).unwrap()[1], "1953-02-01");
        assert!(read(&months(9)).unwrap_err().help().contains("date_format"));
    }
}
