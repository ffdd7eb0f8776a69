use crate::input::Input;
use crate::options::{TRENDS, VerdictOptions, choice, level};
use crate::output::Session;
use clap::Args;
use coint::{Command, HOLDOUT_SHARE, Lags, Level, Result, ScanMethod, Trend};
use std::path::PathBuf;

fn sizes(text: &str) -> std::result::Result<(usize, Option<usize>), &'static str> {
    let number = |text: &str| text.trim().parse().map_err(|_| "give a number such as 3, or a range such as 2..10");
    text.split_once("..")
        .map_or_else(|| Ok((number(text)?, None)), |(low, high)| Ok((number(low)?, Some(number(high)?))))
}

fn half_lives(text: &str) -> std::result::Result<(f64, f64), &'static str> {
    const HELP: &str = "give a range of rows, such as 2..30, 2.. or ..30";
    let end = |text: &str, open: f64| if text.is_empty() { Ok(open) } else { text.parse().map_err(|_| HELP) };
    let (low, high) = text.split_once("..").ok_or(HELP)?;
    Ok((end(low.trim(), 0.0)?, end(high.trim(), f64::INFINITY)?))
}

#[derive(Args)]
pub struct Scan {
    /// The number of series in a basket, up to 20; a range such as 2..10 finds sparse relations of all those sizes
    #[arg(long, default_value = "2", value_name = "N|A..B", value_parser = sizes)]
    size: (usize, Option<usize>),
    /// The number of baskets to show
    #[arg(long, default_value_t = coint::Scan::default().top, value_name = "N")]
    top: usize,
    /// Calibrate on placebo panels, or trust Johansen's limit law
    #[arg(long, default_value_t = coint::Scan::default().method, value_parser = choice::<ScanMethod>(&["placebo", "johansen"]))]
    method: ScanMethod,
    /// Series that every basket holds
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    with: Vec<String>,
    /// Keep baskets within a group; the file has a series and its group on each line
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// Pick on the earlier rows, and check on the last ones: their share, or their first date [default SHARE: 0.3]
    #[arg(long, value_name = "SHARE|DATE")]
    holdout: Option<Option<String>>,
    /// Where the p-values of the holdout or the walk come from
    #[arg(long, default_value_t, value_parser = crate::options::inference())]
    inference: coint::Inference,
    /// The VAR order in levels, or the rule that chooses it: auto, aic, bic, hq
    #[arg(long, default_value_t = coint::Scan::default().lags, value_name = "N|RULE")]
    lags: Lags,
    /// The deterministic terms
    #[arg(long, default_value_t = coint::Scan::default().trend, value_parser = choice::<Trend>(TRENDS))]
    trend: Trend,
    /// Exactly N placebo panels [default: up to 99]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// The false discovery rate
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    /// Write the baskets that are shown to this file, for `coint apply`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    walk: Walk,
    #[command(flatten)]
    input: Input,
}

#[derive(Args)]
#[command(next_help_heading = "Filters, which the placebo panels get too")]
struct Filters {
    /// Count only baskets whose half-life is in this range of rows, such as 2..30
    #[arg(long, value_name = "A..B", value_parser = half_lives)]
    half_life: Option<(f64, f64)>,
    /// Count only baskets with a long and a short leg
    #[arg(long)]
    opposite_signs: bool,
    /// Count only baskets in which no weight is more than W times another
    #[arg(long, value_name = "W")]
    max_weight: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Walk forward")]
struct Walk {
    /// Pick baskets on a window, trade them through the next rows beside random ones, and move on
    #[arg(long)]
    walk_forward: bool,
    /// The rows on which baskets are picked [default: 250]
    #[arg(long, value_name = "ROWS")]
    window: Option<usize>,
    /// The rows through which they are followed [default: half a window]
    #[arg(long, value_name = "ROWS")]
    step: Option<usize>,
    /// Open a position at this z-score; it is closed at 0 [default: 2]
    #[arg(long, value_name = "Z")]
    entry: Option<f64>,
    /// The cost of each trade, as a share of the value traded [default: 0.001]
    #[arg(long, value_name = "SHARE")]
    cost: Option<f64>,
}

impl Scan {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self {
            size,
            top,
            method,
            with,
            groups,
            holdout,
            inference,
            lags,
            trend,
            draws,
            level,
            save,
            filters,
            walk,
            input,
        } = self;
        let ((size, max_size), Filters { half_life, opposite_signs, max_weight }) = (size, filters);
        let Walk { walk_forward, window, step, entry, cost } = walk;
        let groups = groups.map(|path| input.source()?.groups(&path)).transpose()?.unwrap_or_default();
        let holdout = holdout.map(|size| size.unwrap_or_else(|| HOLDOUT_SHARE.to_string()));
        let scan = coint::Scan {
            size,
            max_size,
            top,
            method,
            trend,
            lags,
            with,
            groups,
            half_life,
            opposite_signs,
            max_weight,
            holdout,
            walk_forward,
            window,
            step,
            entry,
            cost,
            inference,
            draws,
            level,
            ..Default::default()
        };
        session.answer_and_save(Command::Scan(scan), Some(&input), save)
    }
}

#[derive(Args)]
pub struct Rolling {
    /// The rows in a window, or in the first one with --expanding
    #[arg(long, value_name = "ROWS")]
    window: usize,
    /// The rows from one window to the next
    #[arg(long, default_value_t = coint::Rolling::default().step, value_name = "ROWS")]
    step: usize,
    /// Keep the start of every window at the first row
    #[arg(long)]
    expanding: bool,
    /// The number of relations whose weights are tracked
    #[arg(long, default_value_t = coint::Rolling::default().relations, value_name = "R")]
    relations: usize,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    verdict: VerdictOptions,
}

impl Rolling {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { window, step, expanding, relations, input, verdict } = self;
        let rolling = coint::Rolling { window, step, expanding, relations, test: verdict.into() };
        session.answer(Command::Rolling(rolling), Some(&input))
    }
}
