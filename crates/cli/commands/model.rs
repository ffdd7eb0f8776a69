use crate::input::Input;
use crate::options::{ModelOptions, VerdictOptions, inference, level};
use crate::output::{Session, typed_command};
use clap::Args;
use coint::{Command, Inference, Level, Outlook, ReportRequest, Result, VarFit, VecmFit};

#[derive(Args)]
#[command(next_help_heading = "Inference, responses and forecasts")]
struct OutlookOptions {
    /// Where p-values and intervals come from; `asymptotic` gives the textbook figures
    #[arg(long, default_value_t, value_parser = inference())]
    inference: Inference,
    /// The number of steps of the responses and forecasts
    #[arg(long, default_value_t = Outlook::default().horizon, value_name = "H")]
    horizon: usize,
    /// Bootstrap draws; 0 takes the sandwich and skips the bands [default: 499, unless the model is large]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// Bands and intervals cover 1 - level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    /// Skip the tests of the residuals and of single series
    #[arg(long)]
    no_diagnostics: bool,
}

impl From<OutlookOptions> for Outlook {
    fn from(OutlookOptions { inference, horizon, draws, level, no_diagnostics }: OutlookOptions) -> Self {
        Self { inference, horizon, draws, level, diagnostics: !no_diagnostics }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Relations")]
struct RelationOptions {
    /// The number of relations [default: the verdict of `coint rank`]
    #[arg(long, value_name = "R")]
    rank: Option<usize>,
    /// A linear restriction, such as "beta[1,x] + beta[1,y] = 0" or "alpha[*,x] = 0"; repeat for more
    #[arg(long, value_name = "EQUATION", allow_hyphen_values = true)]
    #[allow(rustdoc::broken_intra_doc_links)]
    restrict: Vec<String>,
    /// Estimate with the verdict's volatility weights, which narrows intervals where volatility changes
    #[arg(long)]
    weighted: bool,
}

#[derive(Args)]
pub struct Vecm {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    relations: RelationOptions,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    outlook: OutlookOptions,
}

impl Vecm {
    pub fn run(self, session: &Session) -> Result<()> {
        let RelationOptions { rank, restrict, weighted } = self.relations;
        let fit = VecmFit {
            spec: self.model.into(),
            outlook: self.outlook.into(),
            rank,
            restrict,
            weighted,
            ..Default::default()
        };
        session.answer(Command::Vecm(fit), Some(&self.input))
    }
}

#[derive(Args)]
pub struct Var {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    model: ModelOptions,
    /// The highest order that the information criteria compare
    #[arg(long, value_name = "N", help_heading = "Model")]
    max_lags: Option<usize>,
    /// Estimate with the verdict's volatility weights, which narrows intervals where volatility changes
    #[arg(long, help_heading = "Model")]
    weighted: bool,
    #[command(flatten)]
    outlook: OutlookOptions,
}

impl Var {
    pub fn run(self, session: &Session) -> Result<()> {
        let fit = VarFit {
            spec: self.model.into(),
            outlook: self.outlook.into(),
            max_lags: self.max_lags,
            weighted: self.weighted,
            ..Default::default()
        };
        session.answer(Command::Var(fit), Some(&self.input))
    }
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    verdict: VerdictOptions,
    #[command(flatten)]
    relations: RelationOptions,
    /// The number of steps of the responses and forecasts
    #[arg(long, default_value_t = Outlook::default().horizon, value_name = "H")]
    horizon: usize,
    /// Where p-values and intervals come from; `asymptotic` gives the textbook figures
    #[arg(long, default_value_t, value_parser = inference())]
    inference: Inference,
}

impl Report {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { input, verdict, relations: RelationOptions { rank, restrict, weighted }, horizon, inference } = self;
        let command = typed_command() + " -o study.html";
        let study = ReportRequest { test: verdict.into(), rank, restrict, horizon, inference, weighted, command };
        session.answer(Command::Report(study), Some(&input))
    }
}
