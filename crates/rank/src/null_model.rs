//! The model that the bootstrap of one rank draws from, and the scale on which its statistics are compared.

use crate::Resampling;
use coint_bootstrap::{LikelihoodRatios, Wild};
use coint_core::{Level, Result, Test};
use coint_johansen::Statistic;
use coint_linalg::batch::LANES;
use coint_linalg::mean;
use coint_monte_carlo::{Run, Stream, bootstrap_test};
use coint_var_model::{Dynamics, Process, Regression, Shocks};

/// Pilot draws come in groups of eight. Their error moves the level between the two statistics, but adds none.
const PILOT_GROUPS: usize = 4;
/// Up to so many series, twice as many pilot draws cost next to nothing.
const FEW_SERIES: usize = 24;
/// The shift that estimating Γ causes is measured at an estimate whose momentum is already shrunk. At K/T = 0.2 and a
/// momentum of 0.2 to 0.9, the true shift was 1.4 to 1.9 times the measured one.
const ALLOWANCE: f64 = 2.0;
/// The median of a few draws has an error of a third of their deviation, so rounding may add this much.
const MEDIAN_TOLERANCE: f64 = 0.1;

/// Where a statistic lies under the null hypothesis.
#[derive(Debug, Clone, Copy)]
struct Scale {
    centre: f64,
    deviation: f64,
}

/// The VECM of one rank, with the statistics that test it.
pub(crate) struct NullModel<'a> {
    pub regression: &'a Regression,
    pub wild: Wild<'a>,
    pub process: Process,
    pub explosive_root: Option<f64>,
    statistics: Vec<Statistic>,
    scales: Vec<Scale>,
    /// How far each statistic of the draws falls short, because their Γ is only an estimate.
    allowances: Vec<f64>,
}

impl<'a> NullModel<'a> {
    pub fn new(
        regression: &'a Regression,
        rank: usize,
        resampling: Resampling,
        statistics: &[Statistic],
        run: &Run,
    ) -> Result<Self> {
        let design = regression.design();
        let wild = Wild::new(regression, regression.of_rank(rank)?);
        let (process, explosive_root) = wild.null_process();
        let process =
            if resampling == Resampling::Iid { Process { shocks: wild.resampled(), ..process } } else { process };
        let statistics = statistics[..if rank + 1 == design.series().series() { 1 } else { statistics.len() }].to_vec();
        let mut model =
            Self { regression, wild, process, explosive_root, statistics, scales: vec![], allowances: vec![] };
        model.calibrate(resampling == Resampling::Weighted && design.lags() > 1, &pilot(run))?;
        Ok(model)
    }

    pub fn rank(&self) -> usize {
        self.wild.fit.beta.ncols()
    }

    /// The same terms, start and residuals with another feedback.
    pub fn process_with(&self, dynamics: Dynamics) -> Process {
        let dynamics = dynamics.stabilised(self.regression.design().observations()).0;
        let process = self.wild.process_with(dynamics);
        match &self.process.shocks {
            Shocks::Wild(_) => process,
            other => Process { shocks: other.clone(), ..process },
        }
    }

    fn sampler(&self, process: Process) -> LikelihoodRatios {
        let terms = |statistic: &Statistic| statistic.terms(self.rank(), self.wild.fit.alpha.nrows());
        LikelihoodRatios::bootstrap(self.regression, process, self.statistics.iter().map(terms).collect())
    }

    /// The draws of each statistic in one numbered group of the pilot. The same number gives the same signs.
    fn pilot_group(sampler: &LikelihoodRatios, group: usize, run: &Run) -> Result<Vec<f64>> {
        run.collect(Stream::RankPilot(group), sampler, LANES)
    }

    fn pilot_groups(&self) -> usize {
        PILOT_GROUPS * if self.wild.fit.alpha.nrows() <= FEW_SERIES { 2 } else { 1 }
    }

    /// The finite draws of one statistic.
    fn column(&self, draws: &[f64], statistic: usize) -> Vec<f64> {
        draws.iter().skip(statistic).step_by(self.statistics.len()).copied().filter(|draw| draw.is_finite()).collect()
    }

    /// Least squares shrinks momentum by about Kk/T, and a bootstrap with too little momentum rejects too often: the
    /// trace nearly always, at K/T = 0.2. So the bootstrap is tried on itself. Γ is estimated again on a few of its own
    /// panels, and the fall in each statistic, on the same signs, is the error that it makes.
    fn calibrate(&mut self, allows_for_gamma: bool, run: &Run) -> Result<()> {
        let (design, sampler) = (self.regression.design(), self.sampler(self.process.clone()));
        let refitted = |group: usize| {
            let mut paths = self.process.paths(1);
            paths.draw(&mut run.rng(Stream::Refits, group as u64));
            let own = design.with_series(paths.panel(design, 0)).regress().ok()?;
            let gamma = design.dynamics(&own.of_rank(self.rank()).ok()?).gamma;
            Some(self.sampler(self.process_with(Dynamics { gamma, ..self.process.dynamics.clone() })))
        };
        let group = |group: usize| {
            let first = Self::pilot_group(&sampler, group, run)?;
            let second = allows_for_gamma.then(|| refitted(group)).flatten();
            let second = second.map_or_else(|| Ok(first.clone()), |sampler| Self::pilot_group(&sampler, group, run))?;
            Ok((first.iter().zip(second).map(|(first, second)| first - second).collect(), first))
        };
        let (falls, draws): (Vec<Vec<f64>>, Vec<Vec<f64>>) =
            run.map("pilot draws", self.pilot_groups(), group)?.into_iter().unzip();
        for statistic in 0..self.statistics.len() {
            let draws = self.column(&draws.concat(), statistic);
            let centre = mean(&draws);
            let deviation = mean(&draws.iter().map(|draw| (draw - centre).powi(2)).collect::<Vec<_>>()).sqrt();
            self.scales.push(if deviation > 0.0 {
                Scale { centre, deviation }
            } else {
                Scale { centre: 0.0, deviation: 1.0 }
            });
            self.allowances.push((ALLOWANCE * mean(&self.column(&falls.concat(), statistic))).max(0.0));
        }
        Ok(())
    }

    /// How many standard deviations a `value` of one statistic, less its allowance, lies above its mean.
    fn score(&self, statistic: usize, value: f64) -> f64 {
        (value - self.allowances[statistic] - self.scales[statistic].centre) / self.scales[statistic].deviation
    }

    /// The position and the score of the stronger statistic on the data.
    fn observed(&self) -> (usize, f64) {
        let score = |i: usize| (i, self.score(i, self.statistics[i].of(self.regression, self.rank())));
        (1..self.statistics.len()).map(score).fold(score(0), |best, next| if next.1 > best.1 { next } else { best })
    }

    pub fn stronger(&self) -> Statistic {
        self.statistics[self.observed().0]
    }

    /// The score of that statistic.
    pub fn excess(&self) -> f64 {
        self.observed().1
    }

    /// The share of draws in which either statistic scores as high. So the p-value pays for taking the stronger one.
    pub fn test(&self, draws: Option<usize>, level: Level, run: &Run) -> Result<Test> {
        let bounds = self.scales.iter().map(|scale| scale.centre + self.excess() * scale.deviation).collect();
        let sampler = self.sampler(self.process.clone()).exceeding(bounds);
        bootstrap_test(run, Stream::RankTest(self.rank()), &sampler, 0.0, draws, level)
    }

    /// The median score of the stronger statistic, were the data drawn from `process`.
    pub fn median_excess(&self, process: Process, run: &Run) -> Result<f64> {
        let tolerances = self.scales.iter().map(|scale| MEDIAN_TOLERANCE * scale.deviation).collect();
        let (sampler, run) = (self.sampler(process).within(tolerances), pilot(run));
        let groups = run.map("finding the limit of detection", self.pilot_groups() / 2, |group| {
            Self::pilot_group(&sampler, group, &run)
        })?;
        let excess =
            |draw: &[f64]| draw.iter().enumerate().map(|(i, &value)| self.score(i, value)).fold(f64::MIN, f64::max);
        let mut scores: Vec<f64> = groups.concat().chunks(self.statistics.len()).map(excess).collect();
        scores.sort_by(f64::total_cmp);
        Ok(coint_monte_carlo::quantile_of_sorted(&scores, 0.5))
    }
}

/// The larger of two scores that are skewed to the right has about this critical value.
pub(crate) fn critical_score(level: Level) -> f64 {
    coint_monte_carlo::normal_quantile(1.0 - level.get() / 2.0)
}

/// Pilots are part of the statistic, so they ignore the seed. A p-value then varies with it by its own error alone.
fn pilot(run: &Run) -> Run {
    let mut pilot = run.clone();
    pilot.seed = coint_monte_carlo::DEFAULT_SEED;
    pilot
}
