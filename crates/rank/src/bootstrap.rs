use crate::RankTest;
use crate::null_model::NullModel;
use coint_core::{Code, Level, Result, Test, Warning};
use coint_high_dim::{HighDim, LargeKDesign};
use coint_johansen::Statistic;
use coint_monte_carlo::{Run, Sampler, Worker, bootstrap_test};
use coint_var_model::{Design, NullSampler, Process, Volatility};
use serde::{Deserialize, Serialize};

/// The kind of bootstrap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Resampling {
    /// The wild bootstrap on volatility-weighted rows, with the bias of Γ removed.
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
    /// The statistic.
    pub statistic: Statistic,
    /// Exactly so many draws for each rank, or as many as its verdict needs.
    pub draws: Option<usize>,
    /// The level.
    pub level: Level,
}

/// Bootstrap tests of rank 0, 1, … up to the first that is not rejected.
///
/// For each rank the model is fitted under that rank, each date's residuals get a random sign, the series
/// are rebuilt from their first k rows, and the statistic is computed again with the same weights.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Bootstrap {
    /// The first rank that is not rejected.
    pub rank: usize,
    /// The test of each rank that was tried.
    pub tests: Vec<Test>,
    /// The kind of bootstrap.
    pub resampling: Resampling,
    /// The statistic.
    pub statistic: Statistic,
    /// How much the volatility moved.
    pub volatility: Volatility,
    /// The explosive root of the last model that was fitted, if it had to be damped.
    pub explosive_root: Option<f64>,
}

impl Bootstrap {
    /// Tests `design`, whose [`volatility_weights`](coint_var_model::volatility_weights) are `weights`.
    pub fn new(design: &Design, weights: &[f64], options: BootstrapOptions, run: &Run) -> Result<Self> {
        let BootstrapOptions { resampling, statistic, draws, level } = options;
        let regression =
            if resampling == Resampling::Weighted { design.weighted(weights).regress() } else { design.regress() }?;
        let log_terms = regression.canonical().log_terms();
        let regression = regression.well_conditioned()?;
        let (mut tests, mut explosive_root) = (Vec::<Test>::new(), None);
        while tests.len() < log_terms.len() && tests.last().is_none_or(|test| test.rejects(level)) {
            let (rank, terms) = (tests.len(), statistic.terms(tests.len(), log_terms.len()));
            let observed = design.observations() as f64 * log_terms[terms.clone()].iter().sum::<f64>();
            let model = NullModel::new(&regression, rank, resampling, run)?;
            explosive_root = model.explosive_root;
            let sampler = NullSampler::bootstrap(&regression, model.process, terms, observed);
            tests.push(bootstrap_test(run, &format!("testing rank {rank}"), &sampler, observed, draws, level)?);
        }
        let rank = tests.iter().filter(|test| test.rejects(level)).count();
        Ok(Self { rank, tests, resampling, statistic, volatility: Volatility::of(weights), explosive_root })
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
    let process = NullModel::new(&design.regress()?.well_conditioned()?, 0, Resampling::Wild, &settings.run)?.process;
    let large =
        LargeKDesign::new(design.series().series(), test.observations, design.lags(), test.finite_sample_correction)?;
    let RankTest { run, draws, level, .. } = settings;
    bootstrap_test(run, "large-K bootstrap", &LargeK(process, large), test.tests[0].statistic, *draws, *level)
}
