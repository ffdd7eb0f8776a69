//! Dates that are written as plain numbers.

use crate::date_cell::{DateCell, Written, known, period};
use crate::date_column::{DAY, unreadable};
use coint_core::{Error, Result};

/// Years, `202001`, `20200131`, `202001311600`, `2020.01`, spreadsheet serials, or epochs in seconds to nanoseconds.
pub(crate) fn numbered_dates(cells: &[DateCell], source: &str) -> Result<Vec<i64>> {
    let numbers: Vec<f64> = cells.iter().map(DateCell::number).collect::<Option<_>>().ok_or_else(|| {
        let message = format!("{source}: the time stamps are rounded like 1.68705E+12, so their dates are lost");
        Error::input(message, "download the file again, and do not save it from a spreadsheet")
    })?;
    let largest = numbers.iter().fold(0.0, |largest: f64, number| largest.max(number.abs()));
    let digits = largest.log10().floor().max(0.0) as u32 + 1;
    let compact = |number: f64| {
        let is_compact = number.fract() == 0.0 && matches!(digits, 4 | 6 | 8 | 12 | 14);
        let text = is_compact.then_some(number as u64)? * 10u64.pow(14 - digits);
        let part = |position: u32, unused: u16| {
            if position + digits >= 14 { (text / 10u64.pow(position) % 100) as u16 } else { unused }
        };
        let year = Some((text / 10u64.pow(10)) as u16).filter(|&year| digits < 12 || year >= 1900)?;
        let (hour, minute, second) = (i64::from(part(4, 0)), i64::from(part(2, 0)), i64::from(part(0, 0)));
        let midnight =
            known(year, part(8, 1), part(6, 1))?.start().filter(|_| year < 2200 && hour <= 24 && minute < 60)?;
        Some(midnight + (hour * 3600 + minute * 60 + second) * 1_000_000)
    };
    // Some exchanges changed their unit midway, so a recent epoch has the unit of its own size.
    let unit = |size: f64| [1e6, 1e3, 1.0, 1e-3].into_iter().find(|unit| size * unit < 7e15);
    let is_recent = numbers.iter().all(|&number| unit(number).is_some_and(|unit| number * unit > 3e14));
    let is_compact = compact(largest).is_some();
    let fractions = (digits == 4 && numbers.iter().any(|number| number.fract() != 0.0)).then(|| Fraction::of(&numbers));
    // 19901 to 19904 are quarters if they end so, and days of 1954 if not.
    let is_quarters = digits == 5
        && numbers.len() > 4
        && numbers.iter().all(|number| [1.0, 2.0, 3.0, 4.0].contains(&(number % 10.0)));
    let date = |&number: &f64| match (digits, fractions) {
        (_, Some(fraction)) => fraction?.date(number),
        (5, _) if is_quarters => period((number / 10.0) as u16, (number % 10.0) as u16, 4)?.start(),
        (5, _) => {
            (60.0..80_000.0).contains(&number).then(|| ((number - 25_569.0) * 86_400.0).round() as i64 * 1_000_000)
        }
        (..=8, _) => compact(number),
        _ if is_compact => compact(number),
        _ => Some((number * unit(if is_recent { number } else { largest })?).round() as i64),
    };
    numbers.iter().map(|number| date(number).ok_or_else(|| unreadable(source, &number.to_string()))).collect()
}

/// What the digits after a year's decimal point are.
#[derive(Clone, Copy)]
enum Fraction {
    /// `1990.1` to `1990.4`
    Quarter,
    /// `1990.01` to `1990.12`, where October is `1990.1`
    Month,
    /// The share of the year that has passed when a month starts, as R writes it.
    Share,
    /// The same, in the middle of the month.
    MidMonth,
}

impl Fraction {
    fn of(numbers: &[f64]) -> Option<Self> {
        let fits = |fraction: &Self| numbers.iter().all(|&number| fraction.date(number).is_some());
        [Self::Quarter, Self::Month, Self::Share, Self::MidMonth].into_iter().find(fits)
    }

    fn date(self, number: f64) -> Option<i64> {
        // Shares are printed to two decimals or more, which is within 0.06 of a month.
        let (part, count, slack) = match self {
            Self::Quarter => (10.0 * number.fract(), 4, 1e-3),
            Self::Month => (100.0 * number.fract(), 12, 1e-2),
            Self::Share => (12.0 * number.fract() + 1.0, 12, 0.06),
            Self::MidMonth => (12.0 * number.fract() + 0.5, 12, 0.06),
        };
        let is_near = (part - part.round()).abs() < slack && number < 2200.0;
        period(number as u16, part.round() as u16, count).filter(|_| is_near).as_ref().and_then(Written::start)
    }
}

/// Whether most steps between differing dates go one way and, if they must be `even`, are of about one size.
pub(crate) fn is_regular(dates: &[i64], even: bool) -> bool {
    let mut steps: Vec<i64> =
        dates.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).filter(|&step| step != 0).collect();
    steps.sort_unstable();
    let Some(&usual) = steps.get(steps.len() / 2) else { return false };
    let count = |test: &dyn Fn(i64) -> bool| steps.iter().filter(|&&step| test(step)).count();
    let is_usual = |step: i64| step.abs_diff(usual) <= usual.unsigned_abs() / 8;
    let is_even = 2 * count(&is_usual) > steps.len().max(2) && usual.unsigned_abs() <= 367 * DAY as u64;
    10 * count(&|step| step.signum() == usual.signum()) >= 9 * steps.len() && (is_even || !even)
}
