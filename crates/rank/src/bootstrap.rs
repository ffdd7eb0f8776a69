use crate::null_model::{NullModel, critical_score};
use crate::{DetectionLimit, RankTest};
use coint_bootstrap::{Engine, Volatility, Wild};
use coint_core::{Code, Level, Opt, Result, Test, Warning};
use coint_high_dim::{HighDim, LargeKDesign};
use coint_johansen::{JohansenLaw, Statistic};
use coint_monte_carlo::{Law, Run, Stream};
use coint_var_model::{Design, Regression, prewhitened};
use serde::{Deserialize, Serialize};

/// The search tries the ranks that cut its span into so many parts, the highest first. Under a lower true rank such a
/// test is conservative, as long as it keeps a fifth of the common trends, and at least three.
const PARTS: usize = 5;
const LEAST_TRENDS: usize = 3;
/// Fewer ranks than this are tested faster than they are searched.
const LEAST_SEARCH: usize = 8;

/// The kind of bootstrap.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    schemars::JsonSchema,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Resampling {
    /// The wild bootstrap on volatility-weighted rows, with an allowance for error in Γ.
    #[default]
    Weighted,
    /// The wild bootstrap of Cavaliere, Rahbek and Taylor (2014), with random signs.
    Wild,
    /// The iid bootstrap of Cavaliere, Rahbek and Taylor (2012).
    Iid,
}

/// The settings of a [`Bootstrap`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BootstrapOptions {
    /// The kind of bootstrap.
    pub resampling: Resampling,
    /// The statistic; with `None`, the stronger of the max-eigenvalue and the trace statistic.
    pub statistic: Option<Statistic>,
    /// Exactly so many draws for each rank, or as many as its verdict needs.
    pub draws: Option<usize>,
    /// The level.
    pub level: Level,
    /// Whether to find the [`DetectionLimit`].
    pub finds_limit: bool,
}

/// The bootstrap test of one rank.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RankStep {
    /// The statistic that decided, and the p-value. A rank that was passed over has 0 draws, and the p-value of the
    /// higher rank whose rejection implies its own.
    #[serde(flatten)]
    pub test: Test,
    /// Which statistic that is.
    pub decided_by: Statistic,
    /// The max-eigenvalue statistic, on the rows as the bootstrap weights them.
    pub max_eigen: f64,
    /// The trace statistic on those rows.
    pub trace: f64,
}

impl std::ops::Deref for RankStep {
    type Target = Test;
    fn deref(&self) -> &Test {
        &self.test
    }
}

/// Bootstrap tests of rank 0, 1, … up to the first that is not rejected.
///
/// For each rank the model is fitted under that rank, each date's residuals get a random sign, the series
/// are rebuilt from their first k rows, and the statistic is computed again with the same weights.
///
/// "At most r relations" implies "at most r + 1", so a rejection holds for every lower rank. Among many series the
/// default therefore searches for a high rank that is rejected. That saves time, and it saves power: the model of a
/// middle rank overstates its weak relations, and its test may fail where that of a higher rank does not.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Bootstrap {
    /// The first rank that is not rejected.
    pub rank: usize,
    /// The tests of rank 0 up to that one.
    pub tests: Vec<RankStep>,
    /// The ranks among them that were not bootstrapped, since a higher one is rejected.
    pub passed_over: Vec<usize>,
    /// The slowest further relation that the test would have found.
    pub detection_limit: Option<DetectionLimit>,
    /// The kind of bootstrap.
    pub resampling: Resampling,
    /// The statistic, if only one was used.
    pub statistic: Option<Statistic>,
    /// How much the volatility moved.
    pub volatility: Volatility,
    /// The autocorrelation that all series share beyond the model's lags, and that was filtered out.
    pub common_autocorrelation: f64,
    /// The explosive root of the last model that was fitted, if it had to be damped.
    pub explosive_root: Option<f64>,
}

impl Bootstrap {
    /// Tests `design`, whose [`volatility_weights`](coint_bootstrap::volatility_weights) are `weights`.
    pub fn new(design: &Design, weights: &[f64], options: BootstrapOptions, run: &Run) -> Result<Self> {
        let BootstrapOptions { resampling, statistic, draws, level, finds_limit } = options;
        let (regression, common_autocorrelation) = match resampling {
            Resampling::Weighted => prewhitened(design.weighted(weights).regress()?.well_conditioned()?)?,
            _ => (design.regress()?.well_conditioned()?, 0.0),
        };
        let (count, statistics) =
            (design.series().series(), statistic.map_or(vec![Statistic::MaxEigen, Statistic::Trace], |one| vec![one]));
        let null = |rank: usize| NullModel::new(&regression, rank, resampling, &statistics, run);
        let step = |rank: usize, test: Test, decided_by: Statistic| {
            let of = |statistic: Statistic| statistic.of(&regression, rank);
            let test = Test { statistic: of(decided_by), ..test };
            RankStep { test, decided_by, max_eigen: of(Statistic::MaxEigen), trace: of(Statistic::Trace) }
        };
        let tested = |model: &NullModel<'_>| {
            model.test(draws, level, run).map(|test| step(model.rank(), test, model.stronger()))
        };

        let mut model = null(0)?;
        let mut tests = vec![tested(&model)?];
        let mut ceiling = if resampling == Resampling::Weighted && tests[0].rejects(level) { count } else { 0 };
        while ceiling >= model.rank() + LEAST_SEARCH {
            let (floor, span) = (model.rank(), ceiling - model.rank());
            for rank in (1..PARTS).rev().map(|part| floor + part * span / PARTS) {
                if rank + LEAST_TRENDS <= count
                    && limit_laws_reject(&regression, rank, level, run)
                    && let higher = null(rank)?
                    && higher.excess() >= critical_score(level)
                    && let last = tested(&higher)?
                    && last.rejects(level)
                    && !last.is_close_call
                {
                    let implied = Test { draws: Some(0), ..last.test };
                    tests.extend((floor + 1..rank).map(|passed| step(passed, implied, last.decided_by)).chain([last]));
                    model = higher;
                    break;
                }
                ceiling = rank;
            }
        }
        while tests.len() < count && tests[tests.len() - 1].rejects(level) {
            model = null(tests.len())?;
            tests.push(tested(&model)?);
        }
        let rank = tests.iter().filter(|test| test.rejects(level)).count();
        Ok(Self {
            detection_limit: (finds_limit && rank < count)
                .then(|| DetectionLimit::new(&model, level, run))
                .transpose()?,
            rank,
            passed_over: (0..tests.len()).filter(|&rank| tests[rank].draws == Some(0)).collect(),
            tests,
            resampling,
            statistic,
            volatility: Volatility::of(weights),
            common_autocorrelation,
            explosive_root: model.explosive_root,
        })
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        let message = format!(
            "the fitted model has an explosive root of {:.3}, which was damped for the bootstrap; \
             a bubble or exponential growth can pass for a relation, and {} may remove it",
            self.explosive_root?,
            Opt::Log
        );
        Some(Warning::new(Code::Explosive, message))
    }
}

/// The limit laws over-reject, so a rank that they keep is not worth a bootstrap.
fn limit_laws_reject(regression: &Regression, rank: usize, level: Level, run: &Run) -> bool {
    let (trend, trends) = (regression.design().trend().into(), regression.design().series().series() - rank);
    [Statistic::Trace, Statistic::MaxEigen].into_iter().any(|statistic| {
        JohansenLaw::new(&trend, statistic, trends, run)
            .is_ok_and(|law| law.survival(statistic.of(regression, rank)) <= level.get())
    })
}

/// The wild bootstrap of the one-term large-K statistic, under rank 0.
pub(crate) fn large_k(design: &Design, test: &HighDim, settings: &RankTest) -> Result<Test> {
    let (regression, RankTest { run, draws, level, .. }) = (design.regress()?.well_conditioned()?, settings);
    let large =
        LargeKDesign::new(design.series().series(), test.observations, design.lags(), test.finite_sample_correction)?;
    let engine = Engine::new(&regression, Wild::new(&regression, regression.of_rank(0)?).null_process().0);
    let points = engine.of_series(|panel| {
        Some([large.airy_point(large.canonical(&panel.columns().collect::<Vec<_>>()).ok()?.log_terms()[0])])
    });
    points.tests([test.tests[0].statistic], *draws, *level, Stream::LargeK, run).map(|[test]| test)
}
