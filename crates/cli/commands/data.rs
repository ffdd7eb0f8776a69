use crate::input::Input;
use crate::options::choice;
use crate::output::Session;
use clap::Args;
use coint::{Command, Errors, Result, Simulation};

#[derive(Args)]
pub struct Data {
    #[command(flatten)]
    input: Input,
}

impl Data {
    pub fn run(self, session: &Session) -> Result<()> {
        session.answer(Command::Data {}, Some(&self.input))
    }
}

#[derive(Clone)]
struct Numbers(Vec<f64>);

fn numbers(text: &str) -> std::result::Result<Numbers, std::num::ParseFloatError> {
    text.split(',').map(|number| number.trim().parse()).collect::<std::result::Result<_, _>>().map(Numbers)
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Simulate {
    /// The number of series
    #[arg(long, default_value_t = Simulation::default().series, value_name = "K")]
    series: usize,
    /// The number of dates
    #[arg(long, default_value_t = Simulation::default().rows, value_name = "N")]
    rows: usize,
    /// The number of relations; relation i is series i less the last series
    #[arg(long, default_value_t = 0, value_name = "R")]
    rank: usize,
    /// The share of relation i that series i closes each day
    #[arg(long, default_value_t = Simulation::default().adjustment, value_name = "SHARE")]
    adjustment: f64,
    /// The K coefficients of one relation; repeat for more
    #[arg(long, value_parser = numbers, allow_hyphen_values = true, value_name = "B1,B2")]
    beta: Vec<Numbers>,
    /// The K loadings of one relation; repeat for more
    #[arg(long, value_parser = numbers, allow_hyphen_values = true, value_name = "A1,A2")]
    alpha: Vec<Numbers>,
    /// The autocorrelation of every series' changes
    #[arg(long, default_value_t = 0.0, conflicts_with = "gamma")]
    momentum: f64,
    /// One short-run matrix, row by row; repeat for further lags
    #[arg(long, value_parser = numbers, allow_hyphen_values = true, value_name = "G11,G12")]
    gamma: Vec<Numbers>,
    /// The constant in every equation
    #[arg(long, default_value_t = 0.0)]
    drift: f64,
    /// The correlation between any two innovations
    #[arg(long, default_value_t = 0.0)]
    correlation: f64,
    /// t has 4 degrees of freedom; break triples the volatility in the first quarter
    #[arg(long, default_value = "gaussian", value_parser = choice::<Errors>(&["gaussian", "t", "garch", "break"]))]
    errors: Errors,
}

impl Simulate {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { series, rows, rank, adjustment, beta, alpha, momentum, gamma, drift, correlation, errors } = self;
        let [beta, alpha, gamma] = [beta, alpha, gamma].map(|lists| lists.into_iter().map(|list| list.0).collect());
        let simulation = Simulation {
            series,
            rows,
            rank,
            adjustment,
            beta,
            alpha,
            momentum,
            gamma,
            drift,
            correlation,
            errors,
            ..Default::default()
        };
        session.answer(Command::Simulate(simulation), None)
    }
}
