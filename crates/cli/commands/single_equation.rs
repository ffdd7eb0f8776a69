use crate::input::Input;
use crate::options::{SHIFTS, TERMS, choice, inference, level};
use crate::output::Session;
use clap::Args;
use coint::Shift;
use coint::{Command, Deterministic, EngleGrangerTest, Inference, Level, Result, UnitRootTest};

#[derive(Args)]
pub struct UnitRoot {
    /// The deterministic terms
    #[arg(long, default_value_t = UnitRootTest::default().trend, value_parser = choice::<Deterministic>(TERMS))]
    trend: Deterministic,
    /// Allow one break, and search for its date: the test of Zivot and Andrews, or of Gregory and Hansen
    #[arg(long = "break", value_delimiter = ',', value_name = "unknown")]
    breaks: Vec<String>,
    /// What changes at that break; regime adds the slopes of a relation [default: level]
    #[arg(long, value_parser = choice::<Shift>(SHIFTS))]
    shift: Option<Shift>,
    /// The lagged changes in the Dickey-Fuller regression [default: by the modified AIC, or by AIC if asymptotic]
    #[arg(long, value_name = "N")]
    diff_lags: Option<usize>,
    /// The bandwidth of the Bartlett kernel [default: by Newey and West's rule]
    #[arg(long, value_name = "N")]
    bandwidth: Option<usize>,
    /// Where p-values and intervals come from; `asymptotic` gives the textbook figures
    #[arg(long, default_value_t, value_parser = inference())]
    inference: Inference,
    /// Exactly so many bootstrap draws [default: until the verdict is certain]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// The significance level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    #[command(flatten)]
    input: Input,
}

impl UnitRoot {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { trend, breaks, shift, diff_lags, bandwidth, inference, draws, level, input } = self;
        let test =
            UnitRootTest { trend, breaks, shift, diff_lags, bandwidth, inference, draws, level, ..Default::default() };
        session.answer(Command::UnitRoot(test), Some(&input))
    }
}

#[derive(Args)]
pub struct EngleGranger {
    /// The leads, and as many lags, of DOLS [default: by the sample size]
    #[arg(long, value_name = "N")]
    leads: Option<usize>,
    #[command(flatten)]
    test: UnitRoot,
}

impl EngleGranger {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self {
            leads,
            test: UnitRoot { trend, breaks, shift, diff_lags, bandwidth, inference, draws, level, input },
        } = self;
        let test = EngleGrangerTest {
            trend,
            breaks,
            shift,
            diff_lags,
            bandwidth,
            leads,
            inference,
            draws,
            level,
            ..Default::default()
        };
        session.answer(Command::EngleGranger(test), Some(&input))
    }
}
