//! Numbers as providers and spreadsheets write them.

use std::borrow::Cow;

const MISSING: [&str; 24] = [
    "", "…", "nat", ".", "..", "...", "-", "--", "---", "–", "—", ":", "na", "n/a", "n.a.", "n.a", "#n/a", "#na",
    "#n/a n/a", "<na>", "nan", "null", "none", "nd",
];

/// The decimal mark of a file. The other of the two marks separates thousands.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

pub(crate) fn is_missing(cell: &str) -> bool {
    let is_marked = || MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell));
    // Bloomberg gives its reason, as in `#N/A Field Not Applicable`.
    !cell.starts_with(|c: char| c.is_ascii_digit()) && (is_marked() || cell.starts_with("#N/A"))
}

/// A cell without its padding, and without the quotes or Excel guards that padding kept in place.
pub(crate) fn clean(cell: &[u8]) -> Cow<'_, str> {
    fn strip(text: &str) -> &str {
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0'));
        let unquoted = text.trim_start_matches('=').strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.map_or_else(|| text.strip_prefix('\'').map_or(text, |rest| rest.trim_end_matches('\'')), str::trim)
    }
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if let (true, Ok(text)) = (is_plain(cell.first()) && is_plain(cell.last()), str::from_utf8(cell)) {
        return text.into();
    }
    match String::from_utf8_lossy(cell) {
        Cow::Borrowed(text) => strip(text).into(),
        Cow::Owned(text) => strip(&text).to_owned().into(),
    }
}

/// Whether a cell is a number under either mark. `3M` is a maturity here, not three million.
pub(crate) fn is_number(cell: &str) -> bool {
    if fast_float2::parse::<f64, _>(cell).is_ok_and(f64::is_finite) {
        return true;
    }
    let is_tenor = cell.ends_with(['K', 'M', 'B', 'T', 'k']) && !cell.contains(['.', ',']);
    !is_tenor && (parse(cell, Decimal::Point).is_some() || parse(cell, Decimal::Comma).is_some())
}

/// What stands before a flag of a few small letters, as in Eurostat's `2.5 p` and `: c`.
pub(crate) fn unflagged(cell: &str) -> &str {
    let is_flag =
        |flag: &str| flag.len() <= 4 && flag.bytes().all(|byte| byte.is_ascii_lowercase() || b"@CN".contains(&byte));
    cell.split_once(' ').filter(|(_, flag)| is_flag(flag)).map_or(cell, |(figure, _)| figure)
}

/// The mark that a cell proves, if it is a number under that one alone.
pub(crate) fn proven_mark(cell: &str) -> Option<Decimal> {
    match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
        (Some(_), None) => Some(Decimal::Point),
        (None, Some(_)) => Some(Decimal::Comma),
        _ => None,
    }
}

/// A finite number with any of: a sign or accounting brackets, a currency, thousands separators, a
/// percent sign (5% is 5), or a suffix K, M, B or T.
pub(crate) fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    if let (Decimal::Point, Ok(value)) = (decimal, fast_float2::parse::<f64, _>(cell)) {
        return value.is_finite().then_some(value);
    }
    let (mark, separator) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let start = cell.find(|c: char| c.is_ascii_digit() || c == mark)?;
    let last_digit = cell.rfind(|c: char| c.is_ascii_digit()).filter(|&last| last >= start)?;
    let end = last_digit + 1 + usize::from(cell[last_digit + 1..].starts_with(mark));
    let (before, digits, after) = (&cell[..start], &cell[start..end], &cell[end..]);
    let (after, exponent) = match after.chars().next().zip(after.get(1..)) {
        Some((suffix @ ('K' | 'k' | 'M' | 'B' | 'T'), rest)) if !rest.starts_with(char::is_alphabetic) => {
            (rest, ["e3", "e3", "e6", "e9", "e12"]["KkMBT".find(suffix)?])
        }
        _ => (after, ""),
    };
    let is_negative = negation(before, after)?;

    let (whole, fraction) = digits.split_at(digits.find([mark, 'e', 'E']).unwrap_or(digits.len()));
    let groups: Vec<&str> = whole.split([separator, ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']).collect();
    if let [first, middle @ .., last] = &groups[..] {
        // Indian numbers have groups of two before the last.
        let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3;
        if !is_grouped || middle.iter().any(|group| !(2..=3).contains(&group.len())) {
            return None;
        }
    }
    if fraction.contains(separator) || !groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit())) {
        return None;
    }
    let value: f64 = format!("{}{}{exponent}", groups.concat(), fraction.replace(mark, ".")).parse().ok()?;
    value.is_finite().then_some(if is_negative { -value } else { value })
}

/// The number of up to eight characters at the start of `text`, such as `37.7523`, and its length.
///
/// Prices differ in their digits from cell to cell, so a parser with loops spends its time on mispredicted
/// branches. This one has none. Its division is of two exact values, and so is correctly rounded.
#[inline]
pub(crate) fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ (0x30 * ONES);
    let others = (digits | ((digits & (0x7f * ONES)) + 0x76 * ONES)) & (0x80 * ONES);
    let (point, end) =
        (others.trailing_zeros() as usize / 8, (others & others.wrapping_sub(1)).trailing_zeros() as usize / 8);
    if end < 2 || point == 8 || text.get(point) != Some(&b'.') || text.get(end).is_none_or(u8::is_ascii_alphanumeric) {
        return None;
    }
    let whole = (1 << (8 * point)) - 1;
    let packed = ((digits & whole) | ((digits >> 8) & !whole)) << (8 * (9 - end));
    let pairs = (packed.wrapping_mul(10) + (packed >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let integer = (fours.wrapping_mul(10_000) + (fours >> 32)) as u32;
    Some((f64::from(integer) / [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7][end - point - 1], end))
}

/// Whether the text around the digits makes them negative; `None` if it is no mere decoration.
fn negation(before: &str, after: &str) -> Option<bool> {
    let is_bracketed = before.contains('(') && after.contains(')');
    let mut minuses = usize::from(is_bracketed);
    for side in [before, after] {
        let letters = side.trim_matches(|c: char| !c.is_ascii_uppercase());
        // `2018 JAN` is a month, and no amount.
        if letters.len() == 3
            && "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(' ').any(|month| month == letters)
        {
            return None;
        }
        let is_currency =
            (letters.len() == 3 && side.contains(char::is_whitespace)) || (letters.len() <= 2 && side.contains('$'));
        for c in side.chars() {
            match c {
                '-' | '−' | '–' => minuses += 1,
                '(' | ')' if is_bracketed => {}
                'A'..='Z' if is_currency => {}
                '+' | '%' | '$' | '¢'..='¥' | '₠'..='⃀' => {}
                _ if c.is_whitespace() => {}
                _ => return None,
            }
        }
    }
    (minuses <= 1).then_some(minuses == 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn any_number_survives_any_way_of_writing_it() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..5000 {
            let cents = rng.random_range(0..10u64.pow(12)) / 10u64.pow(rng.random_range(0..12));
            let (decimal, mark, separators) =
                [(Decimal::Point, '.', [",", "'", " ", ""]), (Decimal::Comma, ',', [".", "\u{a0}", " ", ""])]
                    [rng.random_range(0..2)];
            let whole = (cents / 100).to_string();
            let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            let digits = format!("{}{mark}{:02}", groups.join(separators[rng.random_range(0..4)]), cents % 100);
            let forms = [
                ("", "", 1.0),
                ("-", "", -1.0),
                ("$", "", 1.0),
                ("-$", "", -1.0),
                ("", " €", 1.0),
                ("(£", ")", -1.0),
                ("−", "%", -1.0),
                ("USD ", "", 1.0),
            ];
            let (before, after, sign) = forms[rng.random_range(0..forms.len())];
            let cell = format!("{before}{digits}{after}");
            assert_eq!(parse(&cell, decimal), Some(sign * cents as f64 / 100.0), "{cell}");
        }
    }

    #[test]
    fn the_short_parser_agrees_with_the_standard_one() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(3);
        let mut parsed = 0;
        for _ in 0..200_000 {
            let text: Vec<u8> = (0..10).map(|_| b"0123456789999..,,e-\xb9"[rng.random_range(0..20)]).collect();
            if let Some(found) = short_decimal(&text) {
                assert_eq!(Ok(found), fast_float2::parse_partial(&text), "{text:?}");
                parsed += 1;
            }
        }
        assert!(parsed > 10_000);
    }

    #[test]
    fn what_is_no_number_is_not_made_one() {
        for cell in [
            "1.2.3",
            "12,34.5",
            "2020-01-02",
            "1/2",
            "inf",
            "1e999",
            "--5",
            "10Y",
            "Q1",
            "1 2",
            "<0.01",
            "\u{fffd}5",
            "(5",
            "e5",
            ".",
        ] {
            assert!(!is_number(cell), "{cell}");
        }
        assert_eq!(parse("29.65K", Decimal::Point), Some(29_650.0));
        assert_eq!(
            ["1,234", "0,123", "1.5", "1,5e-3"].map(proven_mark),
            [None, Some(Decimal::Comma), Some(Decimal::Point), Some(Decimal::Comma)]
        );
    }
}
