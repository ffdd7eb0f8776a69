use crate::input::Input;
use crate::options::{SHIFTS, VerdictOptions, choice};
use crate::output::Session;
use clap::Args;
use coint::Shift;
use coint::{Command, PLACEBO_COPIES, RankTest, Result};

#[derive(Args)]
pub struct Rank {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    verdict: VerdictOptions,
    /// What changes at an unknown break: level needs --trend rconstant, and both rtrend [default: by --trend]
    #[arg(long, value_parser = choice::<Shift>(SHIFTS), hide_possible_values = true, help_heading = "Model")]
    shift: Option<Shift>,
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
        let Self { input, verdict, shift, placebo, reinsel_ahn, finite_sample_correction, bootstrap_high_dim } = self;
        let placebo = placebo.map(|copies| copies.unwrap_or(PLACEBO_COPIES));
        let test =
            RankTest { shift, placebo, reinsel_ahn, finite_sample_correction, bootstrap_high_dim, ..verdict.into() };
        session.answer(Command::Rank(test), Some(&input))
    }
}
