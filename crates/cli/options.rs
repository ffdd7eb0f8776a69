//! Options and value parsers that several commands share.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use coint::{Lags, Level, Method, RankTest, Resampling, Spec, Statistic, Trend};
use std::str::FromStr;

pub const TRENDS: &[&str] = &["none", "rconstant", "constant", "rtrend", "trend"];
pub const TERMS: &[&str] = &["none", "constant", "trend"];
pub const SHIFTS: &[&str] = &["level", "trend", "both", "regime"];
const LONGEST_RANGE: usize = 2000;

/// One of `names`, which help and completions then list.
pub fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

pub fn level(text: &str) -> Result<Level, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    number
        .parse::<f64>()
        .ok()
        .and_then(|level| Level::new(level / whole).ok())
        .ok_or_else(|| "give a probability from 0.0001 to 0.5, such as 0.05 or 5%".into())
}

/// Whole numbers written like `1..12` or `5,10,20..25`.
#[derive(Debug, Clone)]
pub struct Counts(pub Vec<usize>);

impl FromStr for Counts {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            let (first, last) = (first.trim().parse::<usize>().ok()?, last.trim().parse::<usize>().ok()?);
            (first > 0 && last.checked_sub(first)? < LONGEST_RANGE).then_some(first..=last)
        };
        let ranges = text.split(',').map(range).collect::<Option<Vec<_>>>();
        let help =
            || format!("give positive numbers and ranges like 1..12 or 5,10,20, of at most {LONGEST_RANGE} values");
        let counts: Vec<usize> = ranges.ok_or_else(help)?.into_iter().flatten().take(LONGEST_RANGE + 1).collect();
        if counts.len() > LONGEST_RANGE { Err(help()) } else { Ok(Self(counts)) }
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let range = |run: &[usize]| match run {
            [first, .., last] => format!("{first}..{last}"),
            _ => run[0].to_string(),
        };
        formatter
            .write_str(&self.0.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(range).collect::<Vec<_>>().join(","))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// The VAR order in levels, or the rule that chooses it: auto, aic, bic, hq
    #[arg(long, default_value_t = Spec::default().lags, value_name = "N|RULE")]
    lags: Lags,
    /// The deterministic terms; an r in front restricts the last one to the relations
    #[arg(long, default_value_t = Spec::default().trend, value_parser = choice::<Trend>(TRENDS))]
    trend: Trend,
    /// Centred dummies for N seasons
    #[arg(long, value_name = "N")]
    seasonal: Option<usize>,
    /// Columns that enter as unrestricted regressors
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    exog: Vec<String>,
    /// I(1) columns that enter the relations but have no equation
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    weakly_exogenous: Vec<String>,
    /// The first date of a new level (with --trend rconstant) or level and trend (rtrend); `unknown` searches for it
    #[arg(long = "break", value_delimiter = ',', value_name = "DATE")]
    breaks: Vec<String>,
}

impl From<ModelOptions> for Spec {
    fn from(ModelOptions { lags, trend, seasonal, exog, weakly_exogenous, breaks }: ModelOptions) -> Self {
        Self { trend, lags, seasonal, exog, weakly_exogenous, breaks }
    }
}

/// How the rank is decided.
#[derive(Args)]
#[command(next_help_heading = "Test")]
pub struct VerdictOptions {
    /// The test that decides; the bootstrap holds its level at any K and under changing volatility
    #[arg(long, default_value_t = RankTest::default().method, value_parser = choice::<Method>(&["bootstrap", "johansen", "high-dim"]))]
    method: Method,
    /// The significance level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    /// Exactly N draws for each rank [default: stop once the verdict is certain]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// trace, max-eigen, or sum-M for rank r against r + M [default: max-eigen; trace with --method johansen]
    #[arg(long)]
    statistic: Option<Statistic>,
    /// wild and iid are the unweighted bootstraps of Cavaliere, Rahbek and Taylor
    #[arg(long, default_value_t = RankTest::default().bootstrap, value_name = "KIND", value_parser = choice::<Resampling>(&["weighted", "wild", "iid"]))]
    bootstrap: Resampling,
    #[command(flatten)]
    model: ModelOptions,
}

impl From<VerdictOptions> for RankTest {
    fn from(VerdictOptions { method, level, draws, statistic, bootstrap, model }: VerdictOptions) -> Self {
        Self { spec: model.into(), method, level, draws, statistic, bootstrap, ..Self::default() }
    }
}

pub fn inference() -> impl clap::builder::TypedValueParser<Value = coint::Inference> {
    choice(&["bootstrap", "asymptotic"])
}
