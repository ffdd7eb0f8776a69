use crate::null_model::NullModel;
use crate::{DetectionLimit, RankTest};
use coint_core::{Code, Level, Result, Test, Warning};
use coint_high_dim::{HighDim, LargeKDesign};
use coint_johansen::{JohansenLaw, Statistic};
use coint_monte_carlo::{Law, Run, Sampler, Worker, bootstrap_test};
use coint_var_model::{Design, Process, Regression, Volatility, prewhitened};
use serde::{Deserialize, Serialize};

/// A statistic so many standard deviations above its pilot draws is beyond doubt.
const BEYOND_DOUBT: f64 = 4.0;
/// The search for such a rank starts at the last one that the limit laws, which over-reject, give so small a p-value.
const FIRST_GUESS: f64 = 1e-5;
/// So few ranks are tested faster than they are searched.
const FEW_RANKS: usize = 4;

/// The kind of bootstrap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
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
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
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
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Bootstrap {
    /// The first rank that is not rejected.
    pub rank: usize,
    /// The tests of rank 0 up to that one.
    pub tests: Vec<RankStep>,
    /// The ranks among them that were not bootstrapped, since a higher one is rejected beyond doubt.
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
    /// Tests `design`, whose [`volatility_weights`](coint_var_model::volatility_weights) are `weights`.
    pub fn new(design: &Design, weights: &[f64], options: BootstrapOptions, run: &Run) -> Result<Self> {
        let BootstrapOptions { resampling, statistic, draws, level, finds_limit } = options;
        let (regression, common_autocorrelation) = match resampling {
            Resampling::Weighted => prewhitened(design.weighted(weights).regress()?.well_conditioned()?)?,
            _ => (design.regress()?.well_conditioned()?, 0.0),
        };
        let (count, statistics) = (design.series().series(), statistic.map_or(vec![Statistic::MaxEigen, Statistic::Trace], |one| vec![one]));
        let null = |rank: usize| NullModel::new(&regression, rank, resampling, &statistics, run);
        let step = |rank: usize, test: Test, decided_by: Statistic| {
            let of = |statistic: Statistic| statistic.of(&regression, rank);
            let test = Test { statistic: of(decided_by), ..test };
            RankStep { test, decided_by, max_eigen: of(Statistic::MaxEigen), trace: of(Statistic::Trace) }
        };
        let tested = |model: &NullModel<'_>| model.test(draws, level, run).map(|test| step(model.rank(), test, model.stronger()));

        let mut model = null(0)?;
        let (mut tests, mut passed_over) = (vec![tested(&model)?], vec![]);
        if tests[0].rejects(level)
            && resampling == Resampling::Weighted
            && let Some(clear) = beyond_doubt(&regression, null, run)?
            && let last = tested(&clear)?
            && last.rejects(level)
        {
            passed_over.extend(1..clear.rank());
            tests.extend(passed_over.iter().map(|&rank| step(rank, Test { draws: Some(0), ..last.test }, last.decided_by)));
            tests.push(last);
            model = clear;
        }
        while tests.len() < count && tests[tests.len() - 1].rejects(level) {
            model = null(tests.len())?;
            tests.push(tested(&model)?);
        }
        let rank = tests.iter().filter(|test| test.rejects(level)).count();
        Ok(Self {
            detection_limit: (finds_limit && rank < count).then(|| DetectionLimit::new(&model, level, run)).transpose()?,
            rank,
            tests,
            passed_over,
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
             a bubble or exponential growth can pass for a relation, and --log may remove it",
            self.explosive_root?
        );
        Some(Warning::new(Code::Explosive, message))
    }
}

/// The null model of a high rank that its pilot draws alone reject beyond doubt. "At most r relations" implies "at
/// most r + 1", so that rejection holds for every lower rank.
fn beyond_doubt<'a>(
    regression: &Regression,
    null: impl Fn(usize) -> Result<NullModel<'a>>,
    run: &Run,
) -> Result<Option<NullModel<'a>>> {
    let (trend, count) = (regression.design().trend().into(), regression.design().series().series());
    let is_plausible = |&rank: &usize| {
        let p_value = |statistic: Statistic| {
            JohansenLaw::new(&trend, statistic, count - rank, run).map(|law| law.survival(statistic.of(regression, rank)))
        };
        [Statistic::Trace, Statistic::MaxEigen].into_iter().any(|own| p_value(own).is_ok_and(|p| p < FIRST_GUESS))
    };
    let mut doubtful = (0..count).take_while(is_plausible).count();
    let (mut clear, mut lowest, mut next) = (None, 0, doubtful.saturating_sub(1));
    while doubtful > lowest + FEW_RANKS {
        let model = null(next)?;
        if model.excess() >= BEYOND_DOUBT {
            (clear, lowest) = (Some(model), next);
        } else {
            doubtful = next;
        }
        next = (lowest + doubtful) / 2;
    }
    Ok(clear)
}

/// The wild bootstrap of the one-term large-K statistic, under rank 0.
pub(crate) fn large_k(design: &Design, test: &HighDim, settings: &RankTest) -> Result<Test> {
    struct LargeK(Process, LargeKDesign);
    impl Sampler for LargeK {
        fn batch(&self) -> usize {
            1
        }

        fn worker(&self) -> Worker<'_> {
            let mut paths = self.0.paths(1);
            Box::new(move |rng, out| {
                paths.draw(rng);
                let canonical = self.1.canonical(&paths.levels(0).iter().map(Vec::as_slice).collect::<Vec<_>>());
                out[0] = canonical.map_or(f64::NAN, |canonical| self.1.airy_point(canonical.log_terms()[0]));
            })
        }
    }
    let regression = design.regress()?.well_conditioned()?;
    let fit = regression.fit(regression.relations(0))?;
    let process = Process::wild(&regression, &fit, fit.dynamics(design).stabilised(design.observations()).0);
    let large =
        LargeKDesign::new(design.series().series(), test.observations, design.lags(), test.finite_sample_correction)?;
    let RankTest { run, draws, level, .. } = settings;
    bootstrap_test(run, "large-K bootstrap", &LargeK(process, large), test.tests[0].statistic, *draws, *level)
}
