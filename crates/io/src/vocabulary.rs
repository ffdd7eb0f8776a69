//! What the words of a heading suggest. A suggestion counts only where the cells below bear it out.

pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The letters and digits alone, in lower case.
pub(crate) fn squeezed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_one_of(name: &str, list: &str) -> bool {
    let name = squeezed(name);
    list.split(' ').any(|word| word == name)
}

fn holds_one_of(name: &str, list: &str) -> bool {
    let name = squeezed(name);
    list.split(' ').any(|word| name.contains(word))
}

pub(crate) fn is_date_word(name: &str) -> bool {
    holds_one_of(name, "date time period stamp datum fecha дата 日期 时间 日付 날짜")
        || is_one_of(
            name,
            "day week month quarter year yr jahr ano año année annee anno unix epoch ts dt yyyyq yyyymm yyyymmdd",
        )
}

/// The name of the date on which a row was observed, and of no other.
pub(crate) fn is_plain_date_word(name: &str) -> bool {
    is_one_of(name, "date dates datetime timeperiod period year refdate tradedate observationdate datum fecha")
}

/// The name of a date that says something about a row, and not when it was observed.
pub(crate) fn is_side_date_word(name: &str) -> bool {
    holds_one_of(
        name,
        "update release publi revis vintage realtime expir maturit settle listing modified created reference",
    ) || is_one_of(name, "closetime timeclose endtime enddate exdate ipodate")
}

/// How many of the periods that a column of this name counts make a year.
pub(crate) fn periods_a_year(name: &str) -> Option<u16> {
    let lists = [
        (2, "half semester"),
        (4, "quarter qtr q quartal trimestre"),
        (12, "month mon mo m mm monat mois mes mês mese"),
        (53, "week wk woche"),
    ];
    lists.into_iter().find(|(_, list)| is_one_of(name, list)).map(|(count, _)| count)
}

pub(crate) fn is_day_word(name: &str) -> bool {
    is_one_of(name, "day d dd tag jour dia día giorno")
}

pub(crate) fn is_clock_word(name: &str) -> bool {
    is_one_of(name, "time hour hhmm hhmmss zeit uhrzeit heure hora")
}

pub(crate) fn is_row_number_word(name: &str) -> bool {
    is_one_of(name, " index obs row rownames no t unnamed0") || name.starts_with("__index_level_")
}

/// The name of a column that names the series.
pub(crate) fn is_symbol_word(name: &str) -> bool {
    is_one_of(name, "symbol sym ticker tic pair instrument asset series seriesid variable name code id permno isin")
}

/// The name of a column that says what was traded, or where.
pub(crate) fn is_listing_word(name: &str) -> bool {
    is_symbol_word(name) || is_one_of(name, "venue exchange")
}

/// The name of a column that tells units apart.
pub(crate) fn is_key_word(name: &str) -> bool {
    is_listing_word(name)
        || is_one_of(name, "country nation geo location refarea region state firm company unit entity market")
}

/// The name of a column that remarks on an observation.
pub(crate) fn is_remark_word(name: &str) -> bool {
    holds_one_of(name, "flag status note comment remark cond maker aggressor")
        || is_one_of(name, "side direction obsconf")
}

/// What a column of a price file holds. Of the prices, the first that a file has is its series.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    AdjustedClose,
    Close,
    Last,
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
                "close" | "closing" | "settle" | "schluss" | "schlusskurs" => found.push(Self::Close),
                "last" => found.push(Self::Last),
                "price" | "value" => found.push(Self::Price),
                "open" | "opening" | "high" | "low" | "bid" | "ask" | "vwap" => found.push(Self::Range),
                "pre" | "prev" | "previous" | "prior" | "preclose" | "prevclose" => found.push(Self::Range),
                "volume" | "vol" | "marketcap" | "cap" | "change" | "chg" | "dividends" | "splits" | "gains" => {
                    found.push(Self::Activity);
                }
                "size" | "qty" | "quantity" | "amount" if name.len() == word.len() => found.push(Self::Activity),
                "total" | "market" | "stock" | "px" | "capital" => {}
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

    /// Whether a row of headings names fields, a price among them, and at most dates besides.
    pub fn is_row<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
        let is_bare = |cell: &str| Self::of(cell).is_some_and(|(_, owner)| owner.is_empty());
        cells.clone().all(|cell| cell.is_empty() || is_bare(cell) || is_date_word(cell))
            && cells.into_iter().any(Self::is_price)
    }
}
