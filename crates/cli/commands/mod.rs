//! One module for each family of commands.

mod cca;
mod data;
mod rank;
mod shell;
mod table;

use crate::output::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Test how many cointegrating relations the series have
    #[command(
        after_help = "Examples:\n  coint rank sample:treasury --columns 3M,1Y\n  coint rank prices/*.csv --log --placebo --plot spectrum.svg"
    )]
    Rank(rank::Rank),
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
