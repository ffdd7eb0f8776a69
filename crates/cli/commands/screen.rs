use crate::input::Input;
use crate::options::{TRENDS, VerdictOptions, choice, level};
use crate::output::Session;
use clap::Args;
use coint::{Command, HOLDOUT_SHARE, Lags, Level, Result, ScanMethod, Trend};
use std::path::PathBuf;

#[derive(Args)]
pub struct Scan {
    /// The number of series in a basket, from 2 to 4
    #[arg(long, default_value_t = coint::Scan::default().size)]
    size: usize,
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
    /// Where the p-values of the holdout come from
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
    #[command(flatten)]
    input: Input,
}

impl Scan {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { size, top, method, with, groups, holdout, inference, lags, trend, draws, level, input } = self;
        let groups = groups.map(|path| input.source()?.groups(&path)).transpose()?.unwrap_or_default();
        let holdout = holdout.map(|size| size.unwrap_or_else(|| HOLDOUT_SHARE.to_string()));
        let scan = coint::Scan {
            size,
            top,
            method,
            trend,
            lags,
            with,
            groups,
            holdout,
            inference,
            draws,
            level,
            ..Default::default()
        };
        session.answer(Command::Scan(scan), Some(&input))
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
