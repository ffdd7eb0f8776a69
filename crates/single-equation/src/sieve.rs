//! The bootstrap under a unit root, or under no cointegration.

use crate::{Adf, Deterministic};
use coint_bootstrap::{Engine, Wild};
use coint_core::{Level, Panel, Result, Test};
use coint_monte_carlo::{Run, Stream};
use coint_var_model::{Design, Lags, Process, Regression, Spec, Trend};

/// So many steps, and 50 for each series, give the limit law of these tests within simulation error.
const LIMIT_STEPS: usize = 1000;
const STEPS_PER_SERIES: usize = 50;

/// The sieve wild bootstrap (Cavaliere and Taylor 2009): an autoregression of the changes, whose residuals get random
/// signs.
///
/// In a long sample only the path of the volatility still matters. From twice [`LIMIT_STEPS`] rows on, the residuals
/// are therefore summed in blocks, and the draws are walks of those sums.
pub(crate) struct Sieve {
    regression: Regression,
    keeps_drift: bool,
    /// If the draws are walks of block sums, the share of a lasting change in the first series that its shock makes.
    damping: Option<f64>,
}

/// `process` without what its terms add to each observed change.
pub(crate) fn unforced(mut process: Process, design: &Design) -> Process {
    design.observed().for_each(|t| process.forcing.col_mut(t).fill(0.0));
    process
}

/// The running sums of the `steps`.
pub(crate) fn cumulated(steps: impl IntoIterator<Item = f64>) -> Vec<f64> {
    steps.into_iter().scan(0.0, |level, step| Some(*level + step).inspect(|next| *level = *next)).collect()
}

/// The model of the changes has a constant, unless the test has no terms.
pub(crate) fn sieve_spec(terms: Deterministic, lags: Lags) -> Spec {
    Spec { trend: if terms == Deterministic::None { Trend::None } else { Trend::Constant }, lags, ..Spec::default() }
}

impl Sieve {
    /// One series, with the lags of its test. Its null hypothesis has no drift, or a trend that takes it out.
    pub fn of_series(adf: &Adf) -> Result<Self> {
        let design = adf.design();
        Self::new(
            &Design::new(design.series(), &sieve_spec(design.trend().into(), Lags::Levels(design.lags())))?,
            false,
        )
    }

    pub fn new(design: &Design, keeps_drift: bool) -> Result<Self> {
        let (regression, names) = (design.regress()?.well_conditioned()?, design.series().names());
        let block = design.observations() / LIMIT_STEPS.max(STEPS_PER_SERIES * names.len());
        if block < 2 {
            return Ok(Self { regression, keeps_drift, damping: None });
        }
        let fit = regression.of_rank(0)?;
        let (residuals, observed) = (regression.residuals(&fit), design.observed().collect::<Vec<_>>());
        let damping = Some(1.0 - design.dynamics(&fit).gamma.iter().map(|gamma| gamma[(0, 0)]).sum::<f64>());
        let walk = |series: usize| {
            cumulated(observed.chunks(block).map(|rows| rows.iter().map(|&t| residuals[(t, series)]).sum::<f64>()))
        };
        let walks = Panel::from_columns(names.iter().enumerate().map(|(series, name)| (name, walk(series))))?;
        let regression = Design::new(&walks, &sieve_spec(Deterministic::None, Lags::Levels(1)))?.regress()?;
        Ok(Self { regression, keeps_drift: false, damping })
    }

    /// Series with the rows of a draw.
    pub fn series(&self) -> &Panel {
        self.regression.design().series()
    }

    /// What a number of lags or a bandwidth is in a draw. Walks of block sums need none.
    pub fn scaled(&self, lags: usize) -> usize {
        if self.damping.is_some() { 0 } else { lags }
    }

    /// What a deterministic `path` of the first series is in a draw.
    pub fn on_draw_rows(&self, path: &[f64]) -> Vec<f64> {
        let (rows, scale) = (self.series().rows(), self.damping.unwrap_or(1.0));
        (1..=rows).map(|row| scale * path[row * path.len() / rows - 1]).collect()
    }

    /// The same for a bandwidth that a rule may choose.
    pub fn bandwidth(&self, given: Option<usize>) -> Option<usize> {
        if self.damping.is_some() { Some(0) } else { given }
    }

    /// The `textbook` tests, whose small values reject, decided by the `statistics` of the draws.
    pub fn tests<const N: usize>(
        &self,
        textbook: [Test; N],
        statistics: impl Fn(&Panel) -> Option<[f64; N]> + Sync,
        draws: Option<usize>,
        level: Level,
        stream: Stream<'_>,
        run: &Run,
    ) -> Result<[Test; N]> {
        let process = Wild::new(&self.regression, self.regression.of_rank(0)?).null_process().0;
        let process = if self.keeps_drift { process } else { unforced(process, self.regression.design()) };
        let engine = Engine::new(&self.regression, process);
        let negated = engine.of_series(|panel| Some(statistics(panel)?.map(|value| -value)));
        let tests = negated.tests(textbook.map(|test| -test.statistic), draws, level, stream, run)?;
        Ok(std::array::from_fn(|i| textbook[i].decided_by(tests[i])))
    }
}
