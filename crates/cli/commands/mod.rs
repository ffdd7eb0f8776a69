//! One module for each family of commands.

mod ardl;
mod cca;
mod data;
mod model;
mod panel;
mod rank;
mod screen;
mod shell;
mod single_equation;
mod stability;
mod table;
mod threshold;

use crate::output::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Test how many cointegrating relations the series have
    #[command(
        after_help = "Examples:\n  coint rank sample:treasury --columns 3M,1Y\n  coint rank prices/*.csv --log --placebo --plot spectrum.svg"
    )]
    Rank(rank::Rank),
    /// Fit a vector error-correction model, test restrictions, and forecast
    #[command(
        after_help = "Example:\n  coint vecm sample:treasury --columns 3M,1Y --trend rconstant --restrict 'beta[1,3M] + beta[1,1Y] = 0'"
    )]
    Vecm(model::Vecm),
    /// Follow a saved model on new rows: spreads, z-scores, forecasts, and an alarm if a relation breaks
    #[command(
        after_help = "Example:\n  coint vecm sample:treasury --columns 3M,1Y --to 2010 --save model.json\n  coint apply sample:treasury --model model.json --plot z.svg"
    )]
    Apply(model::Apply),
    /// Write a whole study as one HTML page
    #[command(
        after_help = "Example:\n  coint report sample:treasury --columns 3M,1Y,10Y --trend rconstant -o study.html"
    )]
    Report(model::Report),
    /// Search a market for cointegrated pairs or larger baskets, and walk them forward
    #[command(after_help = "Example:\n  coint scan sample:fx --log --top 5 --holdout 0.3")]
    Scan(screen::Scan),
    /// Repeat the rank test on moving windows
    #[command(
        after_help = "Example:\n  coint rolling sample:treasury --columns 3M,1Y --window 240 --step 12 --plot rank.svg"
    )]
    Rolling(screen::Rolling),
    /// Test each series for a unit root: ADF, DF-GLS, Phillips-Perron and KPSS
    #[command(after_help = "Example:\n  coint unit-root sample:treasury")]
    UnitRoot(single_equation::UnitRoot),
    /// Regress the first series on the others: Engle-Granger, Phillips-Ouliaris, DOLS and FMOLS
    #[command(after_help = "Example:\n  coint engle-granger sample:treasury --columns 3M,1Y")]
    EngleGranger(single_equation::EngleGranger),
    /// Test for a long-run relation of the first series with others that may be I(0) or I(1): the bounds test
    #[command(after_help = "Example:\n  coint ardl sample:danish --columns lrm,lry,ibo,ide")]
    Ardl(ardl::Ardl),
    /// Test whether the relations or their adjustment have changed, and when
    #[command(after_help = "Example:\n  coint stability sample:treasury --columns 3M,1Y --trend rconstant")]
    Stability(stability::Stability),
    /// Test whether adjustment depends on the size of the gap, and fit two regimes
    #[command(after_help = "Example:\n  coint threshold sample:treasury --columns 10Y,1Y --plot adjustment.svg")]
    Threshold(threshold::Threshold),
    /// Test for cointegration across countries or firms, and estimate their long-run slopes
    #[command(after_help = "Example:\n  coint panel sample:exchange-rates --by country")]
    Panel(panel::Panel),
    /// Fit a VAR in levels, with lag selection and Granger causality
    #[command(after_help = "Example:\n  coint var sample:treasury --columns 3M,10Y --plot responses.svg")]
    Var(model::Var),
    /// Show how the files were understood, or write them as one clean panel
    #[command(
        after_help = "Examples:\n  coint data sample:treasury-daily\n  coint data btc.csv eth.csv --format csv -o clean.csv"
    )]
    Data(data::Data),
    /// Draw a dated panel from a stated model
    #[command(after_help = "Example:\n  coint simulate --series 5 --rank 2 --errors garch | coint rank -")]
    Simulate(data::Simulate),
    /// Make tables of critical values
    #[command(after_help = "Example:\n  coint table johansen --trend rconstant --dimension 1..20 --format latex")]
    Table(table::Table),
    /// Find the combinations of two blocks of columns that move together
    #[command(after_help = "Example:\n  coint cca sample:fx --returns --left AUD,NZD,CAD --right BRL,MXN,ZAR")]
    Cca(cca::Cca),
    /// Rank a model's inputs by their kernel correlation with its outputs
    #[command(after_help = "Example:\n  coint sensitivity runs.csv --inputs 'x*' --outputs e1,e2 --degree 2")]
    Sensitivity(cca::Sensitivity),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  coint completions bash > ~/.local/share/bash-completion/completions/coint")]
    Completions(shell::Completions),
    /// Print the manual page
    #[command(after_help = "Example:\n  coint man | man -l -")]
    Man(shell::Man),
}

impl Command {
    pub fn run(self, session: &Session) -> coint::Result<()> {
        match self {
            Self::Rank(command) => command.run(session),
            Self::Vecm(command) => command.run(session),
            Self::Apply(command) => command.run(session),
            Self::Report(command) => command.run(session),
            Self::Scan(command) => command.run(session),
            Self::Rolling(command) => command.run(session),
            Self::UnitRoot(command) => command.run(session),
            Self::EngleGranger(command) => command.run(session),
            Self::Ardl(command) => command.run(session),
            Self::Stability(command) => command.run(session),
            Self::Threshold(command) => command.run(session),
            Self::Panel(command) => command.run(session),
            Self::Var(command) => command.run(session),
            Self::Data(command) => command.run(session),
            Self::Simulate(command) => command.run(session),
            Self::Table(command) => command.run(session),
            Self::Cca(command) => command.run(session),
            Self::Sensitivity(command) => command.run(session),
            Self::Completions(command) => command.run(session),
            Self::Man(command) => command.run(session),
        }
    }
}
