use crate::input::Input;
use crate::options::VerdictOptions;
use crate::output::Session;
use clap::Args;
use coint::{Command, PLACEBO_COPIES, RankTest, Result};

#[derive(Args)]
pub struct Rank {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    verdict: VerdictOptions,
    /// Count the published tests' false alarms on sign-flipped copies of the data [default N: 200]
    #[arg(long, value_name = "N", help_heading = "Test")]
    placebo: Option<Option<usize>>,
    /// Scale Johansen's statistics by (T - Kk)/T
    #[arg(long, help_heading = "Test")]
    reinsel_ahn: bool,
    /// Take 2/K from the parameters of the large-K test
    #[arg(long, help_heading = "Test")]
    finite_sample_correction: bool,
    /// Also give the large-K statistic a wild-bootstrap p-value
    #[arg(long, help_heading = "Test")]
    bootstrap_high_dim: bool,
}

impl Rank {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { input, verdict, placebo, reinsel_ahn, finite_sample_correction, bootstrap_high_dim } = self;
        let placebo = placebo.map(|copies| copies.unwrap_or(PLACEBO_COPIES));
        let test = RankTest { placebo, reinsel_ahn, finite_sample_correction, bootstrap_high_dim, ..verdict.into() };
        session.answer(Command::Rank(test), Some(&input))
    }
}
