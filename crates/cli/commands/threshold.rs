use crate::input::Input;
use crate::options::{ModelOptions, level};
use crate::output::Session;
use clap::Args;
use coint::{Command, Level, Result, ThresholdTest};

#[derive(Args)]
#[command(next_help_heading = "Threshold")]
struct ThresholdOptions {
    /// The number of relations, of which the first has the threshold [default: the verdict of `coint rank`, but at least 1]
    #[arg(long, value_name = "R")]
    rank: Option<usize>,
    /// A linear restriction under which beta is estimated, such as "beta[1,x] + beta[1,y] = 0"; repeat for more
    #[arg(long, value_name = "EQUATION", allow_hyphen_values = true)]
    #[allow(rustdoc::broken_intra_doc_links)]
    restrict: Vec<String>,
    /// Weight each row by its volatility, which finds more where volatility changes
    #[arg(long)]
    weighted: bool,
    /// The least share of the observations in each regime
    #[arg(long, default_value_t = ThresholdTest::default().trim, value_name = "SHARE")]
    trim: f64,
    /// Exactly so many bootstrap draws [default: until the verdict is certain]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// The significance level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
}

#[derive(Args)]
pub struct Threshold {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    own: ThresholdOptions,
    #[command(flatten)]
    model: ModelOptions,
}

impl Threshold {
    pub fn run(self, session: &Session) -> Result<()> {
        let (ThresholdOptions { rank, restrict, weighted, trim, draws, level }, spec) = (self.own, self.model.into());
        let test = ThresholdTest { spec, rank, restrict, weighted, trim, draws, level, ..Default::default() };
        session.answer(Command::Threshold(test), Some(&self.input))
    }
}
