//! A column of date cells to time stamps.

use crate::date_cell::{DateCell, Written, known};
use coint_core::{Error, Result, Stamp};

const DAY: i64 = 86_400_000_000;
/// A weekend with holidays is up to this many times the usual gap.
const EVEN: i64 = 5;
const FORMAT_HELP: &str = "say how dates are written with --date-format: dmy, mdy, ymd, or a pattern such as %d/%m/%Y";

/// The positions of (day, month, year) among three numbers.
type Order = [usize; 3];
const ORDERS: [(&str, Order); 3] = [("dmy", [0, 1, 2]), ("mdy", [1, 0, 2]), ("ymd", [2, 1, 0])];

pub(crate) fn check_format(format: &str) -> Result<()> {
    if format.contains('%') || ORDERS.iter().any(|(name, _)| *name == format) {
        return Ok(());
    }
    Err(Error::usage(format!("`{format}` is not a date format"), FORMAT_HELP))
}

pub(crate) fn unreadable(place: &str, cell: &str) -> Error {
    Error::input(format!("{place}: `{cell}` is not a date"), format!("correct it, or {FORMAT_HELP}"))
}

pub(crate) fn stamps(cells: &[DateCell], format: Option<&str>, source: &str) -> Result<Vec<Stamp>> {
    let midnights = if cells.iter().any(DateCell::is_written) {
        written_dates(cells, format, source)?
    } else {
        numbered_dates(cells, source)?
    };
    let is_zoned = cells.iter().any(|cell| cell.clock.offset != 0);
    let stamp = |(midnight, cell): (&i64, &DateCell)| {
        let utc = midnight + cell.clock.micros - i64::from(cell.clock.offset) * 1_000_000;
        if is_zoned { Stamp::Zoned(utc, cell.clock.offset) } else { Stamp::Instant(utc) }
    };
    Ok(midnights.iter().zip(cells).map(stamp).collect())
}

fn written_dates(cells: &[DateCell], format: Option<&str>, source: &str) -> Result<Vec<i64>> {
    let invalid = |[a, b, c]: [u16; 3]| unreadable(source, &format!("{a:02}/{b:02}/{c:02}"));
    let first_unordered =
        cells.iter().find_map(|cell| if let Written::Unordered(parts) = cell.written { Some(parts) } else { None });
    let given = ORDERS.iter().find(|(name, _)| Some(*name) == format);
    let (Some([a, b, c]), None) = (first_unordered, given) else {
        return read_in_order(cells, given.unwrap_or(&ORDERS[0]).1).map_err(|(_, parts)| invalid(parts));
    };
    let (readings, failures): (Vec<_>, Vec<_>) =
        ORDERS.iter().map(|&(_, order)| read_in_order(cells, order)).partition(|reading| reading.is_ok());
    let mut readings: Vec<Vec<i64>> = readings.into_iter().flatten().collect();
    readings.dedup();
    if readings.len() > 1 {
        // A wrong reading jumps back and forth by months or years, or leaves a long gap after every twelve days.
        let travel =
            |dates: &Vec<i64>| dates.windows(2).map(|pair| pair[0].abs_diff(pair[1]) / DAY as u64).sum::<u64>();
        let shortest = readings.iter().map(travel).min().unwrap_or(0);
        let any_even = readings.iter().any(|dates| is_even(dates));
        readings.retain(|dates| if any_even { is_even(dates) } else { travel(dates) <= 20 * shortest });
        // Scattered dates can be evenly spread by chance, but are not in order by chance.
        let is_ordered = |dates: &Vec<i64>| dates.is_sorted() || dates.iter().rev().is_sorted();
        if any_even && cells.len() > 12 && readings.iter().any(is_ordered) {
            readings.retain(is_ordered);
        }
    }
    match (readings.len(), failures.into_iter().filter_map(|failure| failure.err()).max()) {
        (1, _) => Ok(readings.remove(0)),
        (0, Some((_, parts))) => Err(invalid(parts)),
        _ => Err(Error::input(
            format!("{source}: dates such as {a:02}/{b:02}/{c:02} could have the day or the month first"),
            FORMAT_HELP,
        )),
    }
}

fn is_even(dates: &[i64]) -> bool {
    let mut sorted = dates.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    let mut gaps: Vec<i64> = sorted.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    gaps.last().is_none_or(|&longest| longest <= EVEN * gaps[(gaps.len() - 1) / 2])
}

/// The dates, or the row and the numbers of the first cell that is none in this order.
fn read_in_order(cells: &[DateCell], order: Order) -> std::result::Result<Vec<i64>, (usize, [u16; 3])> {
    let day_month_year = |cell: &DateCell| match cell.written {
        Written::ShortYear(parts) => Some(parts),
        Written::Unordered(parts) => Some(order.map(|position| parts[position])),
        _ => None,
    };
    let pivot = century_pivot(cells.iter().filter_map(day_month_year).map(|[.., year]| year));
    let date = |(row, cell): (usize, &DateCell)| {
        let full = |year: u16| if year >= 100 { year } else { year + if year >= pivot { 1900 } else { 2000 } };
        match (
            day_month_year(cell).map_or(Some(cell.written), |[day, month, year]| known(full(year), month, day)),
            cell.written,
        ) {
            (Some(Written::Known(micros)), _) => Ok(micros),
            (_, Written::ShortYear(parts) | Written::Unordered(parts)) => Err((row, parts)),
            _ => Err((row, [0; 3])),
        }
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

/// Years, `202001`, `20200131`, `202001311600`, spreadsheet serials, or epochs in seconds to nanoseconds.
pub(crate) fn numbered_dates(cells: &[DateCell], source: &str) -> Result<Vec<i64>> {
    let number = |cell: &DateCell| if let Written::Number(number) = cell.written { Some(number) } else { None };
    let numbers: Vec<f64> = cells.iter().map(number).collect::<Option<_>>().ok_or_else(|| {
        let message = format!("{source}: the time stamps are rounded like 1.68705E+12, so their dates are lost");
        Error::input(message, "download the file again, and do not save it from a spreadsheet")
    })?;
    let largest = numbers.iter().fold(0.0, |largest: f64, number| largest.max(number.abs()));
    let digits = largest.log10().floor().max(0.0) as u32 + 1;
    let compact = |number: f64| {
        let text = (number.fract() == 0.0 && matches!(digits, 4 | 6 | 8 | 12 | 14)).then_some(number as u64)?
            * 10u64.pow(14 - digits);
        let part = |position: u32, unused: u16| {
            if position + digits >= 14 { (text / 10u64.pow(position) % 100) as u16 } else { unused }
        };
        let year = (text / 10u64.pow(10)) as u16;
        let Written::Known(midnight) =
            known(year, part(8, 1), part(6, 1)).filter(|_| year < 2200 && (digits < 12 || year >= 1900))?
        else {
            return None;
        };
        Some(midnight + (i64::from(part(4, 0)) * 3600 + i64::from(part(2, 0)) * 60 + i64::from(part(0, 0))) * 1_000_000)
    };
    // Some exchanges changed their unit midway, so a recent epoch has the unit of its own size.
    let unit = |size: f64| [1e6, 1e3, 1.0, 1e-3].into_iter().find(|unit| size * unit < 7e15);
    let is_recent = numbers.iter().all(|&number| unit(number).is_some_and(|unit| number * unit > 3e14));
    let date = |&number: &f64| match digits {
        5 => (number > 60.0).then(|| ((number - 25_569.0) * 86_400.0).round() as i64 * 1_000_000),
        ..=8 => compact(number),
        _ if compact(largest).is_some() => compact(number),
        _ => Some((number * unit(if is_recent { number } else { largest })?).round() as i64),
    };
    numbers.iter().map(|number| date(number).ok_or_else(|| unreadable(source, &number.to_string()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono::{Duration, NaiveDate};
    use rand::{RngExt, SeedableRng};

    fn read(cells: &[String]) -> Result<Vec<String>> {
        let cells: Vec<_> =
            cells.iter().map(|cell| DateCell::parse(cell, None).unwrap_or_else(|| panic!("{cell}"))).collect();
        Ok(stamps(&cells, None, "test")?.iter().map(|stamp| stamp.to_day().to_string()).collect())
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
        assert!(read(&months(9)).unwrap_err().help().contains("--date-format"));
    }
}
