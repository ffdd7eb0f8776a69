//! Which columns of a table are series, and what they are called.

use crate::container::Old as Reader;
use coint_core::{Error, Result, listed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Numbers,
    Text,
    /// Dates and row numbers.
    Ignored,
}

#[derive(Debug, Clone)]
pub(crate) struct Heading {
    pub name: String,
    /// The symbol from a second header row.
    pub symbol: Option<String>,
    pub role: Role,
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn squeezed(name: &str) -> String {
    words(name).collect::<String>().to_lowercase()
}

pub(crate) fn is_date_word(name: &str) -> bool {
    let name = squeezed(name);
    ["date", "time", "period", "stamp", "datum"].iter().any(|word| name.contains(word))
        || ["day", "week", "month", "quarter", "year", "unix", "epoch", "ts", "dt", "yyyymm", "yyyymmdd"]
            .contains(&name.as_str())
}

pub(crate) fn is_symbol_word(name: &str) -> bool {
    let known = [
        "symbol",
        "ticker",
        "tic",
        "pair",
        "instrument",
        "asset",
        "series",
        "seriesid",
        "variable",
        "name",
        "code",
        "id",
        "permno",
        "isin",
    ];
    known.contains(&squeezed(name).as_str())
}

/// What a column of a price file holds. Of the prices, the first that a file has is its series.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    AdjustedClose,
    Close,
    Price,
    Range,
    Activity,
}

impl Field {
    /// The field that a heading names, and the words that remain, such as the `BTC` of `BTC_close`.
    pub fn of(name: &str) -> Option<(Self, String)> {
        let (mut found, mut is_adjusted, mut rest) = (vec![], false, vec![]);
        for word in words(name.split('(').next()?) {
            match word.to_lowercase().as_str() {
                "adj" | "adjusted" => is_adjusted = true,
                "adjclose" | "adjustedclose" | "closeadj" => found.push(Self::AdjustedClose),
                "close" | "closing" | "last" | "settle" | "schluss" | "schlusskurs" => found.push(Self::Close),
                "price" | "value" => found.push(Self::Price),
                "open" | "opening" | "high" | "low" | "prev" | "previous" | "bid" | "ask" => found.push(Self::Range),
                "volume" | "vol" | "marketcap" | "cap" | "change" | "dividends" | "splits" => {
                    found.push(Self::Activity)
                }
                "total" | "market" | "stock" | "px" => {}
                digit if digit.len() == 1 && digit.parse::<u8>().is_ok() => {}
                _ => rest.push(word),
            }
        }
        let field = match (found.iter().copied().max(), is_adjusted) {
            (Some(other @ (Self::Range | Self::Activity)), _) => other,
            (_, true) => Self::AdjustedClose,
            _ => found.into_iter().min()?,
        };
        Some((field, rest.join("-")))
    }

    pub fn is_price(name: &str) -> bool {
        Self::of(name).is_some_and(|(field, _)| field <= Self::Price)
    }
}

/// The columns that hold series. One without a name is called after its symbol or its file.
pub(crate) fn series_columns(
    headings: &[Heading],
    reader: &Reader,
    source: &str,
) -> Result<Vec<(usize, Option<String>)>> {
    let numeric: Vec<usize> = (0..headings.len()).filter(|&j| headings[j].role == Role::Numbers).collect();
    let named: Vec<usize> = numeric.iter().copied().filter(|&j| !headings[j].name.is_empty()).collect();
    let fields: Vec<_> = headings.iter().map(|heading| Field::of(&heading.name)).collect();
    let field = |j: usize| fields[j].as_ref().map(|(field, _)| *field);
    let best = named.iter().filter_map(|&j| field(j)).min().filter(|&best| best <= Field::Price);
    let has_symbols = headings.iter().any(|heading| heading.symbol.is_some());
    let is_bare =
        |&j: &usize| fields[j].as_ref().is_some_and(|(field, rest)| rest.is_empty() || *field == Field::Activity);
    let has_range = named.iter().filter(|&&j| field(j) == Some(Field::Range)).count() >= 2;
    let is_asked_by_name = named.iter().any(|&j| reader.demand.columns.contains(&headings[j].name));
    let is_price_file =
        has_symbols || (best.is_some() && !is_asked_by_name && (has_range || named.iter().all(is_bare)));

    let mut chosen: Vec<usize> = named.iter().copied().filter(|&j| is_price_file && field(j) == best).collect();
    if let Some(wanted) = &reader.demand.field {
        let is_exact = |&j: &usize| squeezed(&headings[j].name) == squeezed(wanted);
        let has_word =
            |&j: &usize| is_price_file && words(&headings[j].name).any(|word| word.eq_ignore_ascii_case(wanted));
        chosen = named.iter().copied().filter(is_exact).collect();
        if chosen.is_empty() {
            chosen = named.iter().copied().filter(has_word).collect();
        }
        if chosen.is_empty() && is_price_file {
            let mut names: Vec<&str> = named.iter().map(|&j| headings[j].name.as_str()).collect();
            names.dedup();
            return Err(Error::input(
                format!("{source} has no field `{wanted}`"),
                format!("its fields are {}", listed(&names)),
            ));
        }
    }
    if chosen.is_empty() {
        let is_alone = numeric.len() == 1;
        let name = |j: usize| match &headings[j].name {
            name if name.is_empty() => (!is_alone).then(|| format!("column{}", j + 1)),
            name => Some(name.clone()),
        };
        return Ok(numeric.iter().map(|&j| (j, name(j))).collect());
    }
    // Of `Close` and `Last` in one file, the first is the series.
    let owner = |j: usize| {
        headings[j].symbol.clone().or_else(|| Some(fields[j].as_ref()?.1.clone()).filter(|_| chosen.len() > 1))
    };
    let mut columns: Vec<_> = chosen.iter().map(|&j| (j, owner(j).filter(|owner| !owner.is_empty()))).collect();
    columns.dedup_by(|later, earlier| later.1.is_none() && earlier.1.is_none());
    Ok(columns)
}
