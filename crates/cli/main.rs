//! The `coint` command: arguments in, results out.

mod commands;
mod files;
mod input;
mod memory;
mod options;
mod output;

use clap::{CommandFactory, FromArgMatches, Parser};
use std::io::Write;
use std::process::ExitCode;

/// Cointegration tests that hold at any number of series, critical values, and canonical correlation analysis.
#[derive(Parser)]
#[command(name = "coint", version, max_term_width = 110)]
#[command(after_help = "Example:\n  coint rank sample:treasury --columns 3M,1Y")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    output: output::Output,
}

fn as_flag(option: coint::Opt, value: Option<&str>) -> String {
    let flag = format!("--{}", option.name().replace('_', "-"));
    let is_plain = |value: &str| value.chars().all(|c| c.is_alphanumeric() || ",.:_-+/%=".contains(c));
    match value {
        Some(value) if is_plain(value) => format!("{flag} {value}"),
        Some(value) => format!("{flag} {}", shlex::try_quote(value).unwrap_or(value.into())),
        None => flag,
    }
}

fn main() -> ExitCode {
    coint::spell_options(as_flag);
    let matches = Cli::command().get_matches();
    let Cli { command, output } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = files::check(&matches).and_then(|()| command.run(&output.start()?));
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let message = format!("error: {error}\n  help: {}", error.help());
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{}", output::printable(&message));
    ExitCode::from(if matches!(error, coint::Error::Usage { .. }) { 2 } else { 1 })
}
