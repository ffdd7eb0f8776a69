//! One serialisable request for each command. A front end builds one, and shows its [`Outcome`].

use crate::{
    Analysis, Apply, ArdlFit, Cca, CcaMethod, Dataset, EngleGrangerTest, Error, Inference, Method, Missing, Opt,
    Outcome, Outlook, PanelTest, Preparation, RankTest, Result, Rolling, Run, Scan, Sensitivity, Simulation, Source,
    Spec, StabilityTest, Study, TableRequest, ThresholdTest, UnitRootTest, VarFit, VecmFit,
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The copies of a placebo that is asked for without a number.
pub const PLACEBO_COPIES: usize = 200;
/// The share of the rows in a holdout that is asked for without a size.
pub const HOLDOUT_SHARE: f64 = 0.3;

/// A command, and how its data is prepared. What is left out of its serialised form has its default.
///
/// A whole front end can be this short:
///
/// ```
/// use coint::{Request, Run, Simulation};
/// let request: Request = serde_json::from_str(r#"{"rank": {"lags": "2"}, "data": {"columns": ["y1", "y3"]}}"#)?;
/// let source = Simulation { rank: 1, ..Default::default() }.run()?;
/// let outcome = request.run(Some(&source), Run::default())?;
/// assert_eq!(serde_json::to_value(&outcome)?["sample"]["columns"][1], "y3");
/// println!("{outcome}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    /// What to do.
    #[serde(flatten)]
    pub command: Command,
    /// The selection, range and shape of the series. The command adds what it needs besides.
    #[serde(default)]
    pub data: Preparation,
}

/// Each command with its settings.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// The cointegration rank.
    Rank(RankTest),
    /// A vector error-correction model.
    Vecm(VecmFit),
    /// A saved model on new rows.
    Apply(Apply),
    /// A VAR in levels.
    Var(VarFit),
    /// A whole study.
    Report(ReportRequest),
    /// Unit-root tests of each series.
    UnitRoot(UnitRootTest),
    /// A cointegrating regression and its tests.
    EngleGranger(EngleGrangerTest),
    /// An ARDL model and its bounds tests.
    Ardl(ArdlFit),
    /// Tests of whether a VECM's coefficients have changed.
    Stability(StabilityTest),
    /// A test for a threshold in the adjustment, and the VECM with two regimes.
    Threshold(ThresholdTest),
    /// Unit roots, cointegration and slopes across the units of a panel.
    Panel(PanelTest),
    /// A search for cointegrated baskets.
    Scan(Scan),
    /// The rank test on moving windows.
    Rolling(Rolling),
    /// Canonical correlations of rows.
    Cca(Cca),
    /// Canonical correlations of a covariance matrix. It needs no source.
    Covariance(CovarianceRequest),
    /// A ranking of a model's inputs.
    Sensitivity(Sensitivity),
    /// The prepared panel itself.
    Data {},
    /// A panel from a stated model. It needs no source.
    Simulate(Simulation),
    /// Critical values. They need no source.
    Table(TableRequest),
    /// The table of all the shards in these files. It needs no source.
    Merge(Vec<PathBuf>),
}

/// The settings of a [`Study`] whose model has the level and the draws of its rank test.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct ReportRequest {
    /// The rank test.
    #[serde(flatten)]
    pub test: RankTest,
    /// The rank of the VECM, if it is not to follow that test.
    pub rank: Option<usize>,
    /// Restrictions on the VECM.
    pub restrict: Vec<String>,
    /// The number of steps of the responses and forecasts.
    pub horizon: usize,
    /// Where the p-values and intervals of the unit roots and the VECM come from.
    pub inference: Inference,
    /// Estimate the VECM with volatility weights.
    pub weighted: bool,
    /// The command that gives the study again.
    pub command: String,
}

impl Default for ReportRequest {
    fn default() -> Self {
        let (test, rank, restrict, inference, weighted, command) = Default::default();
        Self { test, rank, restrict, horizon: Outlook::default().horizon, inference, weighted, command }
    }
}

impl From<ReportRequest> for Study {
    fn from(ReportRequest { test, rank, restrict, horizon, inference, weighted, command }: ReportRequest) -> Self {
        let outlook = Outlook { horizon, draws: test.draws, inference, level: test.level, ..Outlook::default() };
        Self { test, rank, restrict, weighted, outlook, command }
    }
}

/// A canonical correlation analysis, and the covariance matrix that it is of.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CovarianceRequest {
    /// The analysis.
    #[serde(flatten)]
    pub cca: Cca,
    /// The names of the matrix's columns.
    pub names: Vec<String>,
    /// Its rows.
    pub matrix: Vec<Vec<f64>>,
    /// The number of rows of data behind it, which the tests need.
    pub observations: Option<usize>,
}

impl CovarianceRequest {
    fn run(self, data: &Preparation, run: Run) -> Result<Analysis> {
        let of_rows = [
            (Opt::Log, data.log),
            (Opt::Define, !data.define.is_empty()),
            (Opt::From, data.from.is_some()),
            (Opt::To, data.to.is_some()),
            (Opt::Resample, data.resample.is_some()),
        ];
        if let Some((option, _)) = of_rows.iter().find(|(_, is_given)| *is_given) {
            let message = format!("{option} needs the rows, not their covariance");
            return Err(Error::usage(message, "leave it out, or give the data itself"));
        }
        if self.matrix.iter().any(|row| row.len() != self.names.len()) {
            return Err(Error::input("the covariance matrix is not square", "give each row an entry for each name"));
        }
        let matrix = coint_linalg::from_rows(&self.matrix);
        Cca { run, ..self.cca }.run_covariance(&self.names, matrix.as_ref(), self.observations)
    }
}

impl Request {
    /// Reads what the command needs from `source`, and does it. `run` has the seed and the observer.
    pub fn run(self, source: Option<&dyn Source>, run: Run) -> Result<Outcome> {
        let Self { command, data } = self;
        let source = || source.ok_or_else(|| Error::usage("this command needs data", "give it a source"));
        let of_model = |spec: &Spec| data.clone().with_exog(&spec.exog).keeping(&spec.weakly_exogenous);
        let for_model = |spec: &Spec| of_model(spec).panel(source()?);
        let for_forecasts = |spec: &Spec| of_model(spec).panel_and_scenario(source()?);
        let for_blocks = |blocks: &[&[String]]| data.clone().for_blocks(blocks).panel(source()?);
        match command {
            Command::Rank(own) => {
                let test = RankTest { run, ..own };
                test.run(&for_model(&test.spec)?).map(Outcome::Rank)
            }
            Command::Vecm(own) => {
                let fit = VecmFit { run, ..own };
                let panel = if fit.holdout.is_some() { for_model(&fit.spec) } else { for_forecasts(&fit.spec) };
                fit.run(&panel?)?.report().map(Outcome::Vecm)
            }
            Command::Var(own) => {
                let fit = VarFit { run, ..own };
                fit.run(&for_forecasts(&fit.spec)?)?.report().map(Outcome::Var)
            }
            Command::Apply(own) => own.run(&data, source()?).map(Outcome::Applied),
            Command::Report(own) => {
                let study = Study::from(ReportRequest { test: RankTest { run, ..own.test }, ..own });
                study.run(&for_forecasts(&study.test.spec)?).map(Outcome::Study)
            }
            Command::Rolling(own) => {
                let rolling = Rolling { test: RankTest { run, ..own.test }, ..own };
                rolling.run(&for_model(&rolling.test.spec)?).map(Outcome::Rolling)
            }
            Command::UnitRoot(own) => UnitRootTest { run, ..own }.run(&data.panel(source()?)?).map(Outcome::UnitRoots),
            Command::EngleGranger(own) => {
                EngleGrangerTest { run, ..own }.run(&data.panel(source()?)?).map(Outcome::EngleGranger)
            }
            Command::Ardl(own) => {
                let series = own.read(data, source()?)?;
                ArdlFit { run, ..own }.run(&series).map(Outcome::Ardl)
            }
            Command::Stability(own) => {
                let series = own.read(data, source()?)?;
                StabilityTest { run, ..own }.run(&series).map(Outcome::Stability)
            }
            Command::Threshold(own) => {
                let series = own.read(data, source()?)?;
                ThresholdTest { run, ..own }.run(&series).map(Outcome::Threshold)
            }
            Command::Panel(own) => {
                let series = own.read(data, source()?)?;
                PanelTest { run, ..own }.run(&series).map(Outcome::Units)
            }
            Command::Scan(own) => {
                let market = data.keeping(&own.with).uneven(source()?)?;
                Scan { run, ..own }.run(&market).map(Outcome::Scan)
            }
            Command::Cca(own) => {
                let panel = for_blocks(&[&own.left, &own.right, &own.given])?;
                Cca { run, ..own }.run(&panel).map(Outcome::Cca)
            }
            Command::Covariance(own) => own.run(&data, run).map(Outcome::Cca),
            Command::Sensitivity(own) => {
                let panel = for_blocks(&[&own.inputs, &own.outputs])?;
                Sensitivity { run, ..own }.run(&panel).map(Outcome::Sensitivity)
            }
            Command::Data {} => data.dataset(source()?).map(Outcome::Data),
            Command::Simulate(own) => {
                let panel = Simulation { seed: run.seed, ..own }.run()?;
                Dataset::new((&panel).into(), Missing::default()).map(Outcome::Data)
            }
            Command::Table(own) => own.run(run).map(Outcome::Table),
            Command::Merge(files) => crate::tables::merge(&files).map(Outcome::Table),
        }
    }
}

impl Command {
    /// Whether it simulates nothing, so that on little data it is over before another thread would have woken.
    pub fn is_brief(&self, series: usize) -> bool {
        match self {
            Self::Rank(test) => {
                let has_built_in_law =
                    test.statistic.is_none() && test.spec.breaks.is_empty() && test.spec.weakly_exogenous.is_empty();
                test.method != Method::Bootstrap
                    && test.placebo.is_none()
                    && !test.bootstrap_high_dim
                    && has_built_in_law
            }
            Self::Apply(_) => true,
            Self::Vecm(fit) => fit.rank.is_some() && fit.outlook.draws == Some(0),
            Self::Var(fit) => fit.outlook.draws == Some(0),
            Self::UnitRoot(test) => test.inference == Inference::Asymptotic,
            Self::Cca(cca) => cca.draws == Some(0) && cca.method == CcaMethod::Classical,
            // Each further input doubles the subsets.
            Self::Sensitivity(_) => series <= 6,
            _ => false,
        }
    }
}
