use crate::input::Input;
use crate::options::{choice, level};
use crate::output::Session;
use clap::Args;
use coint::{Command, Deterministic, Lags, Level, PanelTest, Result};

#[derive(Args)]
pub struct Panel {
    /// The column that names the countries or firms [default: the only one that could]
    #[arg(long, value_name = "UNIT")]
    by: Option<String>,
    /// The order in levels of every unit's model, or the rule that chooses it: auto, aic, bic, hq
    #[arg(long, default_value_t = PanelTest::default().lags, value_name = "N|RULE")]
    lags: Lags,
    /// The deterministic terms of each unit
    #[arg(long, default_value_t = PanelTest::default().trend, value_parser = choice::<Deterministic>(&["none", "constant", "trend"]))]
    trend: Deterministic,
    /// The bandwidth of the Bartlett kernel in Pedroni's and Westerlund's statistics [default: by the sample size]
    #[arg(long, value_name = "N")]
    bandwidth: Option<usize>,
    /// Exactly so many draws in each bootstrap [default: 499, or until a verdict is certain]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// The significance level, and the rate of false discoveries among the units
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    #[command(flatten)]
    input: Input,
}

impl Panel {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { by, lags, trend, bandwidth, draws, level, input } = self;
        let test = PanelTest { by, lags, trend, bandwidth, draws, level, ..Default::default() };
        session.answer(Command::Panel(test), Some(&input))
    }
}
