use crate::input::Input;
use crate::options::VerdictOptions;
use crate::output::Session;
use clap::Args;
use coint::{RankTest, Result};

#[derive(Args)]
pub struct Rank {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    verdict: VerdictOptions,
    /// Count the published tests' false alarms on sign-flipped copies of the data [default N: 200]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "200", help_heading = "Test")]
    placebo: Option<usize>,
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
        let test = RankTest {
            placebo,
            reinsel_ahn,
            finite_sample_correction,
            bootstrap_high_dim,
            ..verdict.into_test(session.run())
        };
        session.emit(&test.run(&input.panel(&test.spec)?)?)
    }
}
