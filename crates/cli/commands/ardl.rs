use crate::input::Input;
use crate::options::{Counts, TRENDS, choice, inference, level};
use crate::output::Session;
use clap::Args;
use coint::Orders;
use coint::tables::{BoundsStatistic, BoundsTable};
use coint::{ArdlFit, Command, Inference, Level, Result, Trend};

#[derive(Args)]
#[command(next_help_heading = "Model")]
struct EquationOptions {
    /// The highest lag in levels of each series, or one for all; or aic or bic, which compare all combinations
    #[arg(long, default_value_t, value_name = "P,Q,..|RULE")]
    orders: Orders,
    /// The highest order that aic or bic tries [default: 4, more in a long sample and fewer in a short one]
    #[arg(long, value_name = "N")]
    max_lags: Option<usize>,
    /// The deterministic terms, cases I to V; an r in front restricts the last one to the long run
    #[arg(long, default_value_t = ArdlFit::default().trend, value_parser = choice::<Trend>(TRENDS))]
    trend: Trend,
    /// Centred dummies for N seasons
    #[arg(long, value_name = "N")]
    seasonal: Option<usize>,
    /// Columns that enter as they are, with no lags and no part in the long run
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    exog: Vec<String>,
    /// Regressors whose rises and falls have effects of their own
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    asymmetric: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Inference and multipliers")]
struct InferenceOptions {
    /// Where p-values and intervals come from; `asymptotic` gives the textbook figures
    #[arg(long, default_value_t, value_parser = inference())]
    inference: Inference,
    /// Exactly so many bootstrap draws [default: 499 for intervals, and for a test until its verdict is certain]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// The significance level; intervals cover 1 - level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    /// The number of steps of the multipliers
    #[arg(long, default_value_t = ArdlFit::default().horizon, value_name = "H")]
    horizon: usize,
}

#[derive(Args)]
pub struct Ardl {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    equation: EquationOptions,
    #[command(flatten)]
    inference: InferenceOptions,
}

impl Ardl {
    pub fn run(self, session: &Session) -> Result<()> {
        let EquationOptions { orders, max_lags, trend, seasonal, exog, asymmetric } = self.equation;
        let (InferenceOptions { inference, draws, level, horizon }, run) = (self.inference, Default::default());
        let fit =
            ArdlFit { orders, max_lags, trend, seasonal, exog, asymmetric, horizon, level, inference, draws, run };
        session.answer(Command::Ardl(fit), Some(&self.input))
    }
}

/// The flags of `coint table bounds`.
#[derive(Args)]
pub struct BoundsOptions {
    /// f tests all levels, and t that of the first series
    #[arg(long, default_value_t, value_parser = choice::<BoundsStatistic>(&["f", "t"]))]
    statistic: BoundsStatistic,
    /// The numbers of regressors, which do not count the first series
    #[arg(long, default_value_t = Counts(BoundsTable::default().regressors), value_name = "K")]
    regressors: Counts,
    /// The deterministic cases, I to V
    #[arg(long, default_values_t = BoundsTable::default().trends, value_delimiter = ',', value_parser = choice::<Trend>(TRENDS))]
    trend: Vec<Trend>,
    /// Finite samples in place of the limit; three or more sizes also give response surfaces
    #[arg(long, value_name = "T")]
    observations: Option<Counts>,
}

impl From<BoundsOptions> for BoundsTable {
    fn from(BoundsOptions { statistic, regressors, trend, observations }: BoundsOptions) -> Self {
        let observations = observations.map_or(vec![], |sizes| sizes.0);
        Self { statistic, trends: trend, regressors: regressors.0, observations }
    }
}
