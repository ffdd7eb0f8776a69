//! One cell as a date, as far as a single cell can tell. The column settles the rest.

use crate::vocabulary::{periods_a_year, words};
use chrono::NaiveDate;
use coint_core::Stamp;

/// English, German, French, Spanish, Portuguese, Italian and Dutch. Three letters or more name a month.
const MONTHS: [&str; 12] = [
    "january januar janvier enero janeiro gennaio januari jänner",
    "february februar février fevrier febrero fevereiro febbraio februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dezembro dicembre",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Written {
    #[default]
    Blank,
    /// Only a time of day.
    Time,
    /// Midnight of a date that has only one reading, in microseconds.
    Known(i64),
    /// The start of a half-year, quarter or month, and its length in months.
    Period(i64, u8),
    /// A year and a number: its quarter, month or week, or the year after it. The flag is for a lone digit.
    YearAnd(u16, u16, bool),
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

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct DateCell {
    pub written: Written,
    pub clock: Clock,
}

impl Written {
    /// The first microsecond, if it is certain.
    pub fn start(&self) -> Option<i64> {
        if let Self::Known(micros) | Self::Period(micros, _) = *self { Some(micros) } else { None }
    }
}

impl From<Written> for DateCell {
    fn from(written: Written) -> Self {
        Self { written, clock: Clock::default() }
    }
}

impl From<Stamp> for DateCell {
    fn from(stamp: Stamp) -> Self {
        let (local, offset) = (stamp.local_micros(), if let Stamp::Zoned(_, offset) = stamp { offset } else { 0 });
        let micros = local.rem_euclid(86_400_000_000);
        Self { written: Written::Known(local.saturating_sub(micros)), clock: Clock { micros, offset } }
    }
}

impl std::fmt::Display for DateCell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.written {
            Written::Blank | Written::Time | Written::Rounded => Ok(()),
            Written::Known(micros) | Written::Period(micros, _) => Stamp::Instant(micros).to_day().fmt(formatter),
            Written::YearAnd(year, part, _) => write!(formatter, "{year}-{part:02}"),
            Written::ShortYear([a, b, c]) | Written::Unordered([a, b, c]) => write!(formatter, "{a:02}/{b:02}/{c:02}"),
            Written::Number(number) => number.fmt(formatter),
        }
    }
}

impl DateCell {
    /// Whether nothing but a date is written like this.
    pub fn is_written(&self) -> bool {
        !matches!(self.written, Written::Number(_) | Written::Rounded | Written::Blank | Written::Time)
    }

    pub fn is_blank(&self) -> bool {
        self.written == Written::Blank
    }

    pub fn is_clock(&self) -> bool {
        self.written == Written::Time
    }

    pub fn number(&self) -> Option<f64> {
        if let Written::Number(number) = self.written { Some(number) } else { None }
    }

    pub fn is_year(&self) -> bool {
        self.number().is_some_and(|number| number.fract() == 0.0 && (1000.0..2200.0).contains(&number))
    }

    /// Whether this number is likelier a count than a date, unless a heading says otherwise.
    pub fn is_serial_or_early(&self) -> bool {
        self.number().is_some_and(|number| number < 1700.0 || (1e4..1.7e5).contains(&number))
    }

    pub fn is_rounded_epoch(&self) -> bool {
        self.written == Written::Rounded
    }

    /// Reads a cell by a chrono `format` if it has one that fits, and else by the general rules.
    pub fn parse(cell: &str, format: Option<&str>) -> Option<Self> {
        if let Some(format) = format.filter(|format| format.contains('%')) {
            let is_certain = |date: &Self| date.written.start().is_some() || date.number().is_some();
            return by_format(cell, format).or_else(|| Self::parse(cell, None).filter(is_certain));
        }
        if let Some(written) = iso_day(cell.as_bytes()) {
            return Some(written.into());
        }
        if let Ok(number) = fast_float2::parse::<f64, _>(cell) {
            let is_rounded = number > 1e8 && cell.find(['e', 'E']).is_some_and(|digits| digits < 11);
            return number
                .is_finite()
                .then(|| if is_rounded { Written::Rounded } else { Written::Number(number) }.into());
        }
        // The World Bank writes `1990 [YR1990]` and `YR1990`, and R heads a column `X1990`.
        let cell = if cell.ends_with(']') && !cell.contains(':') { cell.split('[').next()?.trim_end() } else { cell };
        let year = cell.trim_start_matches(['Y', 'R', 'X']);
        if year.len() == 4 && year.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Written::Number(year.parse().ok()?).into());
        }
        if let Some((year, part)) = cell.split_once(':').filter(|(year, part)| year.len() == 4 && part.len() <= 2) {
            return Some(Written::YearAnd(year.parse().ok()?, part.parse().ok()?, part.len() == 1).into());
        }
        let (date, time) = cell.split_at(time_start(cell).unwrap_or(cell.len()));
        let date = if time.is_empty() { date } else { date.trim_end_matches('T').trim_end() };
        Some(Self {
            written: if date.is_empty() && !time.is_empty() {
                Written::Time
            } else {
                iso_day(date.as_bytes()).or_else(|| written(date))?
            },
            clock: if time.is_empty() { Clock::default() } else { clock(time)? },
        })
    }
}

/// `2020-01-31`, which most files have and which is read without tokens.
fn iso_day(cell: &[u8]) -> Option<Written> {
    let [year @ .., b'-', m1, m2, b'-', d1, d2] = <[u8; 10]>::try_from(cell).ok()? else { return None };
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |number, digit| digit.is_ascii_digit().then(|| 10 * number + u16::from(digit - b'0')))
    };
    // This form cannot be anything but a date, so it may have any year that a long simulation reaches.
    let year = number(&year).filter(|&year| year >= 1000)?;
    midnight(NaiveDate::from_ymd_opt(year.into(), number(&[m1, m2])?.into(), number(&[d1, d2])?.into())?)
}

fn by_format(cell: &str, format: &str) -> Option<DateCell> {
    let mut parsed = chrono::format::Parsed::new();
    let rest =
        chrono::format::parse_and_remainder(&mut parsed, cell, chrono::format::StrftimeItems::new(format)).ok()?;
    let week =
        parsed.isoyear().or(parsed.year()).zip(parsed.isoweek().or(parsed.week_from_mon()).or(parsed.week_from_sun()));
    if week.is_some() && parsed.weekday().is_none() {
        parsed.set_weekday(chrono::Weekday::Fri).ok()?;
    }
    let (day, month) = (parsed.day().unwrap_or(1), parsed.month().unwrap_or(1));
    let written = match (parsed.to_naive_date(), parsed.year(), parsed.year_mod_100()) {
        (_, None, Some(year)) => Written::ShortYear([day as u16, month as u16, year as u16]),
        (Ok(date), ..) => midnight(date).filter(|_| parsed.year().is_none_or(|year| (1000..3000).contains(&year)))?,
        (_, year, _) => known(year.filter(|_| week.is_none())?.try_into().ok()?, month as u16, day as u16)?,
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
fn clock(text: &str) -> Option<Clock> {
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
    midnight(NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()).filter(|_| (1000..3000).contains(&year))?)
}

/// The period of this `number` among the `count` that make a year. A week is dated by its Friday.
pub(crate) fn period(year: u16, number: u16, count: u16) -> Option<Written> {
    if count > 12 {
        return midnight(NaiveDate::from_isoywd_opt(year.into(), number.into(), chrono::Weekday::Fri)?);
    }
    let months = 12 / count;
    let start = known(year, number.checked_sub(1).filter(|&before| before < count)? * months + 1, 1)?.start()?;
    Some(Written::Period(start, months as u8))
}

fn month(word: &str) -> Option<u16> {
    let is_english =
        |names: &&str| word.len() >= 3 && names.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
    if let Some(position) = MONTHS.iter().position(is_english) {
        return Some(position as u16 + 1);
    }
    let word = word.to_lowercase();
    let mut found =
        (1..).zip(MONTHS).filter(|(_, names)| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(&word)));
    found.next().filter(|_| found.next().is_none()).map(|(number, _)| number)
}

/// How many of the periods that a letter marks make a year.
fn marked_count(marker: u8) -> Option<u16> {
    match marker.to_ascii_uppercase() {
        b'H' | b'S' => Some(2),
        b'Q' | b'T' => Some(4),
        b'M' => Some(12),
        b'W' => Some(53),
        _ => None,
    }
}

/// The number of a period such as `3`, `Q3`, `III` or `Mar`, and how many such make a year if the cell says so.
pub(crate) fn part_of_year(cell: &str) -> Option<(u16, Option<u16>)> {
    let marked = || {
        let (marker, digits) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
        let marker = if marker.to_ascii_lowercase().starts_with("qtr") { "Q" } else { marker };
        let count = if marker.is_empty() {
            None
        } else {
            Some(marked_count(marker.as_bytes()[0]).filter(|_| marker.len() == 1)?)
        };
        // A word may follow, as in `1. Quartal` and `2nd quarter`.
        let (digits, rest) = digits.split_at(digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len()));
        let count = if rest.is_empty() { count } else { Some(periods_a_year(words(rest).last()?)?) };
        Some((digits.parse().ok().filter(|number| (1..=53).contains(number))?, count))
    };
    let roman =
        || (1..).zip(["I", "II", "III", "IV"]).find(|(_, own)| *own == cell).map(|(number, _)| (number, Some(4)));
    marked().or_else(roman).or_else(|| Some((month(cell.trim_end_matches('.'))?, Some(12))))
}

fn written(date: &str) -> Option<Written> {
    use Token::{Marker, Month, Small, Year};
    let (mut tokens, mut count) = ([Small(0); 4], 0);
    let mut push = |token| tokens.get_mut(count).map(|slot| (*slot, count) = (token, count + 1));
    let kind = |c: char| (c.is_ascii_digit(), c.is_alphabetic() && !"年月日년월일".contains(c));
    let mut rest = date;
    while let Some(own) = rest.chars().next().map(kind) {
        let run;
        (run, rest) = rest.split_at(rest.find(|c| kind(c) != own).unwrap_or(rest.len()));
        let number = |digits: &str| digits.bytes().fold(0, |number, digit| 10 * number + u16::from(digit - b'0'));
        let starts =
            |name: &&str| run.len() >= 3 && name.get(..run.len()).is_some_and(|head| head.eq_ignore_ascii_case(run));
        match (own, run.len()) {
            ((true, _), 1..=2) => push(Small(number(run)))?,
            ((true, _), 4) => push(Year(number(run)))?,
            ((true, _), 8) => [Year(number(&run[..4])), Small(number(&run[4..6])), Small(number(&run[6..]))]
                .into_iter()
                .try_for_each(&mut push)?,
            ((_, true), 1) => push(Marker(run.as_bytes()[0]))?,
            ((_, true), _) if WEEKDAYS.iter().any(starts) || matches!(run, "st" | "nd" | "rd" | "th" | "to" | "de") => {
            }
            ((_, true), _) if run.eq_ignore_ascii_case("quarter") || run.eq_ignore_ascii_case("qtr") => {
                push(Marker(b'Q'))?
            }
            ((_, true), _) => push(Month(month(run)?))?,
            _ if run.chars().all(|c| c.is_whitespace() || "-–/.,_'年月日년월일".contains(c)) => {}
            _ => return None,
        }
    }
    let is_slashed = || date.trim().contains(['-', '/', '年']) && !date.starts_with('-') && !date.contains(['.', ',']);
    // A run of months, such as `Jan - Mar 2005`, is dated by the first.
    let months = |year: u16, first: u16, last: u16| {
        Some(Written::Period(known(year, first, 1)?.start()?, ((last + 12 - first) % 12 + 1) as u8))
    };
    match tokens[..count] {
        [Year(y), Small(m) | Month(m), Small(d)] | [Small(d), Month(m), Year(y)] | [Month(m), Small(d), Year(y)] => {
            known(y, m, d)
        }
        [Small(d), Month(m), Small(y)] | [Month(m), Small(d), Small(y)] => Some(Written::ShortYear([d, m, y])),
        [Small(a), Small(b), Small(c) | Year(c)] => Some(Written::Unordered([a, b, c])),
        [Month(m), Year(y)] | [Year(y), Month(m)] => period(y, m, 12),
        [Year(y), Small(part)] | [Small(part), Year(y)] if is_slashed() => Some(Written::YearAnd(y, part, false)),
        [Year(y), Year(next)] if is_slashed() && next == y + 1 => known(y, 1, 1),
        [Month(m), Small(y)] => Some(Written::ShortYear([1, m, y])),
        [Year(y), Marker(mark), Small(n)] | [Marker(mark), Small(n), Year(y)] | [Small(n), Marker(mark), Year(y)] => {
            period(y, n, marked_count(mark)?)
        }
        [Marker(b'Q'), Small(q @ 1..=4), Small(y)] => Some(Written::ShortYear([1, 3 * q - 2, y])),
        [Month(first), Month(last), Year(y)] => months(y.checked_sub(u16::from(first > last))?, first, last),
        [Year(y), Month(first), Month(last)] | [Month(first), Year(y), Month(last), Year(_)] => months(y, first, last),
        _ => None,
    }
}
