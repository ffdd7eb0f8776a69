use crate::input::Input;
use crate::options::{ModelOptions, VerdictOptions, inference, level};
use crate::output::{Session, typed_command};
use clap::Args;
use coint::{Command, HOLDOUT_SHARE, Inference, Level, ModelSource, Outlook, ReportRequest, Result, VarFit, VecmFit};
use std::path::PathBuf;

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

#[derive(Args)]
struct Paths {
    /// Future values of one series, in the units of the file, for a conditional forecast; a blank leaves a step open.
    /// Rows past the end of the other series do the same
    #[arg(long, value_name = "'NAME = V,V,..'")]
    path: Vec<String>,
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
    /// A linear restriction, such as "beta[1] = (1, -1, 0)", "beta[1,x] + beta[1,y] = 0" or "alpha[*,x] = 0"; or a
    /// zero in the effect of a structural shock, such as "impact[x,2] = 0" or "long_run[*,3] = 0"; repeat for more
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
    #[command(flatten)]
    paths: Paths,
    /// Fit the earlier rows, and check the relations and the forecasts on the last ones: their share, or their first
    /// date [default SHARE: 0.3]
    #[arg(long, value_name = "SHARE|DATE")]
    holdout: Option<Option<String>>,
    /// Write the model to this file, for `coint apply`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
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
            path: self.paths.path,
            holdout: self.holdout.map(|size| size.unwrap_or_else(|| HOLDOUT_SHARE.to_string())),
            ..Default::default()
        };
        session.answer_and_save(Command::Vecm(fit), Some(&self.input), self.save)
    }
}

#[derive(Args)]
pub struct Apply {
    /// The file that `coint vecm --save` or `coint scan --save` wrote
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// The number of steps of the forecasts
    #[arg(long, default_value_t = coint::Apply::default().horizon, value_name = "H")]
    horizon: usize,
    /// The chance of any false alarm, however long the watch; forecast intervals cover 1 - level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    input: Input,
}

impl Apply {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { model, horizon, level, paths: Paths { path }, input } = self;
        let settings = coint::Apply { model: Some(ModelSource::File(model)), horizon, level, path };
        session.answer(Command::Apply(settings), Some(&input))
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
    #[command(flatten)]
    paths: Paths,
}

impl Var {
    pub fn run(self, session: &Session) -> Result<()> {
        let fit = VarFit {
            spec: self.model.into(),
            outlook: self.outlook.into(),
            max_lags: self.max_lags,
            weighted: self.weighted,
            path: self.paths.path,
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
