//! One cell as a date, as far as a single cell can tell. The column settles the rest.

use chrono::NaiveDate;
use coint_core::Stamp;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Written {
    /// Midnight of a date that has only one reading, in microseconds.
    Known(i64),
    /// Day, month and a two-digit year.
    ShortYear([u16; 3]),
    /// Three numbers of unknown order. The last may be a full year.
    Unordered([u16; 3]),
    /// A year, a compact date, a spreadsheet serial or an epoch.
    Number(f64),
    /// An epoch that a spreadsheet cut to a few digits.
    Rounded,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Clock {
    /// The local time of day.
    pub micros: i64,
    /// Seconds ahead of UTC.
    pub offset: i32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct DateCell {
    pub written: Written,
    pub clock: Clock,
}

impl DateCell {
    /// Whether nothing but a date is written like this.
    pub fn is_written(&self) -> bool {
        !matches!(self.written, Written::Number(_) | Written::Rounded)
    }

    /// Reads a cell by a chrono `format` if it has one that fits, and else by the general rules.
    pub fn parse(cell: &str, format: Option<&str>) -> Option<Self> {
        if let Some(format) = format.filter(|format| format.contains('%')) {
            let is_certain = |date: &Self| matches!(date.written, Written::Known(_) | Written::Number(_));
            return by_format(cell, format).or_else(|| Self::parse(cell, None).filter(is_certain));
        }
        let whole_day = |written| Some(Self { written, clock: Clock::default() });
        if let Ok(number) = fast_float2::parse::<f64, _>(cell) {
            let is_rounded = cell.find(['e', 'E']).is_some_and(|digits| digits < 11);
            return whole_day(if is_rounded { Written::Rounded } else { Written::Number(number) })
                .filter(|_| number.is_finite());
        }
        if let Some((year, period)) = cell.split_once(':').filter(|(year, period)| year.len() == 4 && period.len() <= 2)
        {
            let period = period.parse::<u16>().ok()?;
            return whole_day(known(year.parse().ok()?, if cell.len() == 6 { quarter(period)? } else { period }, 1)?);
        }
        let (date, time) = cell.split_at(time_start(cell).unwrap_or(cell.len()));
        Some(Self {
            written: written(date.trim_end_matches('T'))?,
            clock: if time.is_empty() { Clock::default() } else { clock(time)? },
        })
    }
}

fn by_format(cell: &str, format: &str) -> Option<DateCell> {
    let mut parsed = chrono::format::Parsed::new();
    let rest =
        chrono::format::parse_and_remainder(&mut parsed, cell, chrono::format::StrftimeItems::new(format)).ok()?;
    let (day, month) = (parsed.day().unwrap_or(1), parsed.month().unwrap_or(1));
    let written = match (parsed.to_naive_date(), parsed.year(), parsed.year_mod_100()) {
        (_, None, Some(year)) => Written::ShortYear([day as u16, month as u16, year as u16]),
        (Ok(date), ..) => midnight(date).filter(|_| parsed.year().is_none_or(|year| (1000..3000).contains(&year)))?,
        (_, year, _) => known(year?.try_into().ok()?, month as u16, day as u16)?,
    };
    let rest = rest.trim_start_matches([' ', 'T']);
    let clock = match parsed.to_naive_time() {
        _ if !rest.is_empty() => clock(rest)?,
        Ok(time) => {
            Clock { micros: (time - chrono::NaiveTime::MIN).num_microseconds()?, offset: parsed.offset().unwrap_or(0) }
        }
        Err(_) => Clock::default(),
    };
    Some(DateCell { written, clock })
}

fn time_start(cell: &str) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let end_of_hour = cell.find(':').or_else(|| cell.strip_suffix("-AM").or(cell.strip_suffix("-PM")).map(str::len));
    let is_compact =
        cell.len() > 12 && cell.as_bytes()[..8].iter().all(u8::is_ascii_digit) && b"T ".contains(&cell.as_bytes()[8]);
    if is_compact { Some(9) } else { end_of_hour.map(|end| cell[..end].trim_end_matches(is_digit).len()) }
}

/// `16:00`, `4:00:00.5 PM`, `160000`, with `Z`, `UTC` or an offset. Zone names such as `EST` leave the time local.
pub(crate) fn clock(text: &str) -> Option<Clock> {
    let (time, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len()));
    let (time, fraction) = time.split_at(time.find('.').unwrap_or(time.len()));
    let [hour, minute, second] = sexagesimal(time)?;
    let fraction: f64 = if fraction.is_empty() { 0.0 } else { fraction.parse().ok()? };
    let half = rest.trim_start_matches([' ', '-', '\u{202f}']);
    let (hour, zone) = match half.get(..2).map(str::to_ascii_uppercase).as_deref() {
        Some("AM") if hour <= 12 => (hour % 12, &half[2..]),
        Some("PM") if hour <= 12 => (hour % 12 + 12, &half[2..]),
        _ => (hour, rest),
    };
    let zone = zone.split(['[', '(']).next()?.trim_matches(|c: char| c.is_ascii_alphabetic() || " /_".contains(c));
    let offset = match zone.split_at_checked(1) {
        Some((sign @ ("+" | "-"), size)) => {
            sexagesimal(size).map(|[h, m, _]| (h * 3600 + m * 60) * if sign == "-" { -1 } else { 1 })?
        }
        _ if zone.is_empty() => 0,
        _ => return None,
    };
    Some(Clock {
        micros: i64::from(hour * 3600 + minute * 60 + second) * 1_000_000 + (fraction * 1e6).round() as i64,
        offset,
    })
}

fn sexagesimal(text: &str) -> Option<[i32; 3]> {
    let (mut parts, mut rest) = ([0; 3], text);
    for part in &mut parts {
        let digits = rest.bytes().take(2).take_while(u8::is_ascii_digit).count();
        *part = rest[..digits].parse().unwrap_or(0);
        rest = rest[digits..].strip_prefix(':').unwrap_or(&rest[digits..]);
    }
    (!text.is_empty() && rest.is_empty() && parts[0] <= 24 && parts[1] < 60 && parts[2] <= 60).then_some(parts)
}

#[derive(Clone, Copy)]
enum Token {
    Small(u16),
    Year(u16),
    Month(u16),
    Marker(u8),
}

fn midnight(date: NaiveDate) -> Option<Written> {
    Some(Written::Known(Stamp::from(date).micros()))
}

pub(crate) fn known(year: u16, month: u16, day: u16) -> Option<Written> {
    midnight(NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()).filter(|_| year >= 1000)?)
}

fn quarter(number: u16) -> Option<u16> {
    (1..=4).contains(&number).then(|| 3 * number - 2)
}

fn written(date: &str) -> Option<Written> {
    use Token::{Marker, Month, Small, Year};
    let (mut tokens, mut count) = ([Small(0); 3], 0);
    let mut push = |token| tokens.get_mut(count).map(|slot| (*slot, count) = (token, count + 1));
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    for run in date.as_bytes().chunk_by(|a, b| kind(a) == kind(b)) {
        let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| 10 * number + u16::from(digit - b'0'));
        let starts = |name: &&str| {
            run.len() >= 3 && name.as_bytes().get(..run.len()).is_some_and(|head| head.eq_ignore_ascii_case(run))
        };
        match (kind(&run[0]), run.len()) {
            ((true, _), 1..=2) => push(Small(number(run)))?,
            ((true, _), 4) => push(Year(number(run)))?,
            ((true, _), 8) => [Year(number(&run[..4])), Small(number(&run[4..6])), Small(number(&run[6..]))]
                .into_iter()
                .try_for_each(&mut push)?,
            ((_, true), 1) => push(Marker(run[0].to_ascii_uppercase()))?,
            ((_, true), _) if WEEKDAYS.iter().any(starts) || matches!(run, b"st" | b"nd" | b"rd" | b"th") => {}
            ((_, true), _) => push(Month(MONTHS.iter().position(starts)? as u16 + 1))?,
            _ if run.iter().all(|byte| " -/.,_'\t\n\u{a0}\u{202f}".as_bytes().contains(byte)) => {}
            _ => return None,
        }
    }
    let is_slashed = || date.trim().contains(['-', '/']) && !date.starts_with('-') && !date.contains(['.', ',']);
    match tokens[..count] {
        [Year(y), Small(m) | Month(m), Small(d)] | [Small(d), Month(m), Year(y)] | [Month(m), Small(d), Year(y)] => {
            known(y, m, d)
        }
        [Small(d), Month(m), Small(y)] | [Month(m), Small(d), Small(y)] => Some(Written::ShortYear([d, m, y])),
        [Small(a), Small(b), Small(c) | Year(c)] => Some(Written::Unordered([a, b, c])),
        [Month(m), Year(y)] | [Year(y), Month(m)] | [Year(y), Marker(b'M'), Small(m)] => known(y, m, 1),
        [Year(y), Small(m)] | [Small(m), Year(y)] if is_slashed() => known(y, m, 1),
        [Month(m), Small(y)] => Some(Written::ShortYear([1, m, y])),
        [Year(y), Marker(b'Q'), Small(q)] | [Marker(b'Q'), Small(q), Year(y)] | [Small(q), Marker(b'Q'), Year(y)] => {
            known(y, quarter(q)?, 1)
        }
        [Year(y), Marker(b'W'), Small(week)] => {
            midnight(NaiveDate::from_isoywd_opt(y.into(), week.into(), chrono::Weekday::Fri)?)
        }
        _ => None,
    }
}
