//! A threshold in the adjustment of a VECM (Hansen and Seo 2002). With the gap w = β'X,
//!
//! ΔX_t = A₁'z_t + common terms + ε_t if w_{t−1} ≤ γ, and A₂'z_t + common terms + ε_t otherwise,
//!
//! where z_t = (w_{t−1}, 1, ΔX_{t−1}, …, ΔX_{t−k+1}).

mod regimes;
mod sorted;
mod summary;
mod sup_lm;

pub use regimes::ThresholdRegime;

use coint_bootstrap::Specified;
use coint_core::{
    Array, Code, Error, Level, Opt, Panel, Preparation, Result, Sample, Source, Stamp, Test, Warning, ensure,
};
use coint_linalg::Mat;
use coint_monte_carlo::{Run, bootstrap_test, check_draws};
use coint_rank::VecmFit;
use coint_var_model::{Design, Lags, Model, Spec};
use coint_vecm::{Outlook, Vecm};
use regimes::{Gapped, TwoRegimes};
use serde::{Deserialize, Serialize};
use sorted::Sorted;
use sup_lm::SupLm;

/// The settings of a [`Threshold`] test.
///
/// ```
/// use coint_stability::ThresholdTest;
/// let pair = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let result = ThresholdTest { rank: Some(1), ..Default::default() }.run(&pair)?;
/// assert!(!result.test.rejects(result.level));
/// assert_eq!(result.regimes[0].observations + result.regimes[1].observations, result.dates.len());
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct ThresholdTest {
    /// The linear model.
    #[serde(flatten)]
    pub spec: Spec,
    /// The number of relations \[default: the verdict of the rank test, but at least 1\]. The first has the threshold.
    pub rank: Option<usize>,
    /// Linear restrictions under which β is estimated, such as `beta[1,x] + beta[1,y] = 0`.
    pub restrict: Vec<String>,
    /// Weight each row by its volatility.
    pub weighted: bool,
    /// The least share of the observations in each regime.
    pub trim: f64,
    /// The level of the test. Intervals cover 1 − level.
    pub level: Level,
    /// Exactly so many bootstrap draws. With `None`, the test stops once its verdict is certain.
    pub draws: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl Default for ThresholdTest {
    fn default() -> Self {
        let (spec, rank, restrict, weighted, level, draws, run) = Default::default();
        Self { spec, rank, restrict, weighted, trim: 0.05, level, draws, run }
    }
}

/// Hansen and Seo's test of linear adjustment, and the VECM with two regimes. β is that of the linear model.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Threshold {
    /// The test of one regime against two: the largest robust LM statistic over the thresholds.
    pub test: Test,
    /// The gap up to which the lower regime holds, by maximum likelihood.
    pub threshold: f64,
    /// The lower and the upper regime.
    pub regimes: Vec<ThresholdRegime>,
    /// The names of the coefficients that differ between them. The gaps come first.
    pub coefficient_names: Vec<String>,
    /// The number of relations.
    pub rank: usize,
    /// The names of the rows of β.
    pub beta_names: Vec<String>,
    /// The relations, one in each column. The first is the gap that sets the regime.
    #[serde(with = "Array")]
    pub beta: Mat<f64>,
    /// The relations as equations.
    pub relations: Vec<String>,
    /// The covariance of the residuals of the two regimes, over T.
    #[serde(with = "Array")]
    pub sigma: Mat<f64>,
    /// The thresholds that were tried.
    pub candidates: Vec<f64>,
    /// The LM statistic at each.
    pub statistics: Vec<f64>,
    /// The dates of the observations, which the next five fields follow.
    pub dates: Vec<Stamp>,
    /// The gap on the row before each.
    pub gap: Vec<f64>,
    /// That gap in standard deviations from its mean.
    pub z: Vec<f64>,
    /// 0 in the lower regime, and 1 in the upper.
    pub regime: Vec<u32>,
    /// The series as the two regimes predict them, a row for each date.
    #[serde(with = "Array")]
    pub fitted: Mat<f64>,
    /// The series less that.
    #[serde(with = "Array")]
    pub residuals: Mat<f64>,
    /// The least share of the observations in each regime.
    pub trim: f64,
    /// Whether the rows were weighted by their volatility.
    pub is_weighted: bool,
    /// The level.
    pub level: Level,
    /// The linear model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of the bootstrap.
    pub seed: u64,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

impl ThresholdTest {
    coint_var_model::spec_setters!();

    /// The series of `source` that it needs.
    pub fn read(&self, data: Preparation, source: &dyn Source) -> Result<Panel> {
        data.with_exog(&self.spec.exog).keeping(&self.spec.weakly_exogenous).panel(source)
    }

    /// Tests for a threshold, and fits the two regimes.
    pub fn run(&self, panel: &Panel) -> Result<Threshold> {
        ensure(Opt::Trim, self.trim, 0.01..=0.45)?;
        self.draws.map_or(Ok(()), |draws| check_draws(draws, self.level))?;
        let (linear, doubt) = self.linear(panel)?;
        let breaks = linear.model.breaks.iter().map(Stamp::to_string).collect();
        let specified =
            Specified::new(panel, &Spec { lags: Lags::Levels(linear.lags), breaks, ..self.spec.clone() }, None)?;
        let design = if self.weighted { specified.design.weighted(specified.weights()?) } else { specified.design };
        let gapped = Gapped::new(&design, &linear.beta);
        let sorted = Sorted::new(&gapped, self.trim)?;

        let statistic = SupLm::new(&sorted);
        let (candidates, statistics): (Vec<f64>, Vec<f64>) = statistic.observed().into_iter().unzip();
        let largest = statistics.iter().copied().reduce(f64::max).ok_or_else(sorted::no_candidate)?;
        let threshold = sorted.most_likely()?;
        let TwoRegimes { regimes, regime, fitted, residuals, sigma } = gapped.fit(threshold, self.level)?;
        let gap: Vec<f64> = gapped.observed().map(|row| gapped.gap(row)).collect();
        Ok(Threshold {
            test: bootstrap_test(&self.run, "threshold", &statistic, largest, self.draws, self.level)?,
            threshold,
            regimes,
            coefficient_names: gapped.names(),
            rank: linear.rank,
            sigma,
            candidates,
            statistics,
            dates: gapped.observed().map(|row| panel.stamps()[row]).collect(),
            z: coint_linalg::standardised(&gap),
            gap,
            regime,
            fitted,
            residuals,
            trim: self.trim,
            is_weighted: self.weighted,
            level: self.level,
            model: design.model(),
            sample: panel.sample(),
            seed: self.run.seed,
            warnings: Warning::merged([&linear.warnings[..], doubt.as_slice()]),
            beta_names: linear.beta_names,
            beta: linear.beta,
            relations: linear.relations,
        })
    }

    /// The linear VECM, and a warning if the rank test does not bear out its rank.
    fn linear(&self, panel: &Panel) -> Result<(Vecm, Option<Warning>)> {
        let model = Design::new(panel, &Spec { lags: Lags::Levels(1), breaks: vec![], ..self.spec.clone() })?.model();
        let most = model.series.len() - usize::from(model.weakly_exogenous.is_empty());
        if most == 0 {
            return Err(Error::input(
                "a threshold in a relation needs two series or more",
                format!("select more with {}", Opt::Columns),
            ));
        }
        self.rank.map_or(Ok(()), |rank| ensure(Opt::Rank, rank, 1..=most))?;
        let Self { spec, restrict, weighted, level, run, .. } = self.clone();
        let outlook = Outlook { horizon: 0, draws: Some(0), level, ..Outlook::default() };
        let mut fit = VecmFit { spec, outlook, rank: self.rank, weighted, run, ..VecmFit::default() };
        let found = self.rank.map_or_else(|| fit.run(panel).map(|model| model.rank), Ok)?;
        let rank = found.clamp(1, most);
        let doubt = (rank != found).then(|| match found {
            0 => Warning::new(
                Code::Approximate,
                "the rank test finds no relation, and the test for a threshold takes one for granted",
            ),
            _ => Warning::new(
                Code::LooksStationary,
                "the rank test finds every series stationary, so any combination would do as the gap",
            ),
        });
        (fit.rank, fit.restrict) = (Some(rank), restrict);
        Ok((fit.run(panel)?, doubt))
    }
}
