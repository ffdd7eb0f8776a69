use crate::input::Input;
use crate::options::{ModelOptions, inference, level};
use crate::output::Session;
use clap::Args;
use coint::{Command, Inference, Level, Result, StabilityTest};

#[derive(Args)]
pub struct Stability {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    model: ModelOptions,
    /// The number of relations [default: the verdict of `coint rank`, and at least 1]
    #[arg(long, value_name = "R", help_heading = "Model")]
    rank: Option<usize>,
    /// Use the verdict's volatility weights with --inference asymptotic too; the bootstrap always does
    #[arg(long, help_heading = "Model")]
    weighted: bool,
    /// Where p-values come from; `asymptotic` takes the limit laws
    #[arg(long, default_value_t, value_parser = inference(), help_heading = "Test")]
    inference: Inference,
    /// Exactly so many bootstrap draws; 0 takes the limit laws [default: until the verdict is certain]
    #[arg(long, value_name = "N", help_heading = "Test")]
    draws: Option<usize>,
    /// The significance level
    #[arg(long, default_value_t, value_parser = level, help_heading = "Test")]
    level: Level,
}

impl Stability {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { input, model, rank, weighted, inference, draws, level } = self;
        let test = StabilityTest { spec: model.into(), rank, weighted, inference, draws, level, ..Default::default() };
        session.answer(Command::Stability(test), Some(&input))
    }
}
