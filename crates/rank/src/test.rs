use crate::unknown_break::{Search, broken_at, shift_of};
use crate::{Bootstrap, BootstrapOptions, Carriers, Placebo, RankBreakSearch, Resampling, bootstrap, mistakes};
use coint_bootstrap::Specified;
use coint_core::{Code, Error, Level, Opt, Panel, Result, Sample, Stamp, Test, Warning, ensure};
use coint_high_dim::HighDim;
use coint_johansen::{Johansen, JohansenOptions, Statistic};
use coint_monte_carlo::Run;
use coint_regress::{Shift, UNKNOWN};
use coint_var_model::{LagChoice, Model, Spec, Trend};
use serde::{Deserialize, Serialize};

/// From so many series on, a scan of small baskets sees relations that a test of all series cannot.
pub(crate) const SCANNED_SERIES: usize = 6;

/// Which test decides the rank.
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
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// The bootstrap, which holds its level at any K and under changing volatility.
    #[default]
    Bootstrap,
    /// Johansen's tests with asymptotic p-values.
    Johansen,
    /// The large-K test of Bykhovskaya and Gorin.
    HighDim,
}

/// The settings of a test of the cointegration rank.
///
/// ```
/// use coint_rank::RankTest;
/// use coint_var_model::{Errors, Simulation, Trend};
/// let panel = Simulation { series: 4, rank: 2, errors: Errors::Break, ..Default::default() }.run()?;
/// let test = RankTest::new().trend(Trend::RestrictedConstant).run(&panel)?;
/// assert_eq!(test.rank, 2);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RankTest {
    /// The model.
    #[serde(flatten)]
    pub spec: Spec,
    /// What changes at a break whose date is `unknown`. The trend decides that, so this only confirms it.
    pub shift: Option<Shift>,
    /// Which test decides.
    pub method: Method,
    /// The level of every test.
    pub level: Level,
    /// The statistic that decides: by default the stronger of max-eigenvalue and trace for the verdict, and trace for
    /// Johansen's method and the published bootstraps.
    pub statistic: Option<Statistic>,
    /// Exactly so many bootstrap draws for each rank. With `None`, a test stops once its verdict is certain.
    pub draws: Option<usize>,
    /// The kind of bootstrap.
    pub bootstrap: Resampling,
    /// Apply the Reinsel–Ahn correction to Johansen's statistics.
    pub reinsel_ahn: bool,
    /// Apply the finite-sample correction to the large-K test.
    pub finite_sample_correction: bool,
    /// Also give the large-K statistic a wild-bootstrap p-value.
    pub bootstrap_high_dim: bool,
    /// Run the published tests on so many sign-flipped copies of the data.
    pub placebo: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// The cointegration rank of a panel, and the evidence for it.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Rank {
    /// The number of cointegrating relations, by `method`.
    pub rank: usize,
    /// The number of random walks that drive the series: K − rank, and one for each weakly exogenous series.
    pub common_trends: usize,
    /// With the bootstrap, the series that carry each relation.
    pub carriers: Vec<Carriers>,
    /// The test that decided.
    pub method: Method,
    /// Its statistic, unless it is the large-K test or takes the stronger of two.
    pub statistic: Option<Statistic>,
    /// The level of every test.
    pub level: Level,
    /// The VAR order in levels.
    pub lags: usize,
    /// How that order was chosen.
    pub lag_choice: LagChoice,
    /// The model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of every simulation.
    pub seed: u64,
    /// The first date of the new regime, if a break was searched for. `model` has it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_date: Option<Stamp>,
    /// That search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_search: Option<RankBreakSearch>,
    /// The bootstrap tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<Bootstrap>,
    /// Johansen's tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub johansen: Option<Johansen>,
    /// The large-K test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_dim: Option<HighDim>,
    /// The one-term large-K statistic with its wild-bootstrap p-value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_dim_bootstrap: Option<Test>,
    /// How the published tests fare on copies without cointegration.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placebo: Option<Placebo>,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) specified: Specified,
    #[serde(skip)]
    pub(crate) settings: RankTest,
}

impl RankTest {
    coint_var_model::spec_setters!();

    /// Sets the test that decides.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the level.
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Allows one break, whose date is searched for. The trend must be a restricted constant or a restricted trend.
    pub fn unknown_break(mut self) -> Self {
        self.spec.breaks = vec![UNKNOWN.into()];
        self
    }

    /// Takes exactly so many bootstrap draws for each rank.
    pub fn draws(self, draws: usize) -> Self {
        Self { draws: Some(draws), ..self }
    }

    /// The settings of the bootstrap alone.
    pub fn bootstrap_options(&self) -> BootstrapOptions {
        let statistic = self.statistic.or((self.bootstrap != Resampling::Weighted).then_some(Statistic::Trace));
        BootstrapOptions {
            resampling: self.bootstrap,
            statistic,
            draws: self.draws,
            level: self.level,
            finds_limit: false,
        }
    }

    /// Tests the panel.
    pub fn run(&self, panel: &Panel) -> Result<Rank> {
        self.test(panel, true)
    }

    /// The rank alone, as [`RankTest::run`] finds it.
    pub fn rank(&self, panel: &Panel) -> Result<usize> {
        Ok(Self { placebo: None, bootstrap_high_dim: false, ..self.clone() }.test(panel, false)?.rank)
    }

    pub(crate) fn test(&self, panel: &Panel, finds_limit: bool) -> Result<Rank> {
        self.validate()?;
        let (specified, searched) = self.specified(panel).map_err(|cause| match cause {
            Error::TooFewRows { rows, .. } if rows <= 2 * panel.series() && panel.series() >= SCANNED_SERIES => {
                Error::input(
                    cause.to_string(),
                    format!("`coint scan` finds pairs and baskets among any number of series; or {}", cause.help()),
                )
            }
            other => other,
        })?;
        let design = &specified.design;
        let (lags, mut warnings) = (design.lags(), design.notes());
        let sum_of = if let Some(Statistic::Sum(terms)) = self.statistic { Some(terms) } else { None };
        let options = JohansenOptions { level: self.level, reinsel_ahn: self.reinsel_ahn, sum_of };
        let regression = (self.method != Method::HighDim).then(|| design.regress()).transpose()?;
        // The published tests would take a date that was searched for as known.
        let is_published = searched.is_none();
        let johansen = regression
            .as_ref()
            .filter(|_| is_published)
            .map(|own| Johansen::new(own, options, &self.run))
            .transpose()?;
        let large_k = || HighDim::new(design.series(), lags, self.finite_sample_correction, self.level);
        let high_dim = match self.method {
            Method::Johansen => None,
            _ if !is_published => None,
            Method::HighDim => Some(large_k()?),
            Method::Bootstrap => large_k()
                .inspect_err(|cause| {
                    warnings.push(Warning::new(Code::Asymptotic, format!("the large-K test is left out: {cause}")))
                })
                .ok(),
        };
        let (bootstrap, break_search) = match searched {
            Some((bootstrap, search)) => (Some(bootstrap), Some(search)),
            None if self.method == Method::Bootstrap => {
                let options = BootstrapOptions { finds_limit, ..self.bootstrap_options() };
                (Some(Bootstrap::new(design, specified.weights()?, options, &self.run)?), None)
            }
            None => (None, None),
        };
        let break_date = break_search.as_ref().map(|_| design.model().breaks[0]);
        let settings = break_date.map_or_else(
            || self.clone(),
            |date| Self { spec: broken_at(&self.spec, date), shift: None, ..self.clone() },
        );

        let (rank, statistic) = match (&bootstrap, &johansen) {
            (Some(bootstrap), _) => (bootstrap.rank, bootstrap.statistic),
            (_, Some(johansen)) => {
                let statistic = self.statistic.unwrap_or(Statistic::Trace);
                (johansen.tests_by(statistic).take_while(|test| test.rejects(self.level)).count(), Some(statistic))
            }
            _ => (high_dim.as_ref().map_or(0, |test| test.spikes), None),
        };
        let high_dim_bootstrap =
            high_dim.as_ref().filter(|_| self.bootstrap_high_dim).map(|test| bootstrap::large_k(design, test, self));
        warnings.extend(bootstrap.as_ref().and_then(Bootstrap::warning));
        warnings.extend(mistakes::notice(design, rank, self));
        Ok(Rank {
            rank,
            common_trends: design.series().series() - rank + design.model().weakly_exogenous.len(),
            carriers: regression.filter(|_| bootstrap.is_some()).map_or(vec![], |own| Carriers::of(&own, rank)),
            method: self.method,
            statistic,
            level: self.level,
            lags,
            lag_choice: specified.lag_choice.clone(),
            model: design.model(),
            sample: panel.sample(),
            seed: self.run.seed,
            high_dim_bootstrap: high_dim_bootstrap.transpose()?,
            placebo: self.placebo.map(|copies| Placebo::new(design, copies, self)).transpose()?,
            break_date,
            break_search,
            bootstrap,
            johansen,
            high_dim,
            warnings,
            specified,
            settings,
        })
    }

    /// The model. The date of an unknown break depends on the rank, so the verdict then comes with it.
    fn specified(&self, panel: &Panel) -> Result<(Specified, Option<(Bootstrap, RankBreakSearch)>)> {
        if !Shift::is_sought(&self.spec.breaks, self.shift)? {
            return Ok((Specified::new(panel, &self.spec, None)?, None));
        }
        let shift = shift_of(self.spec.trend, self.shift)?;
        let search = Search::new(panel, &self.spec, self.bootstrap == Resampling::Weighted)?;
        let verdict = search.verdict(self.bootstrap_options(), &self.run)?;
        let (specified, paths) = (search.specified(verdict.rank)?, search.paths(verdict.rank, shift));
        Ok((specified, Some((verdict, paths))))
    }

    /// Refuses an option that the method would ignore, so that nobody believes it was applied.
    pub fn validate(&self) -> Result<()> {
        self.placebo.map_or(Ok(()), |copies| ensure(Opt::Placebo, copies, 20..=1_000_000))?;
        let Spec { trend, seasonal, exog, weakly_exogenous, breaks, .. } = &self.spec;
        let (bootstrap, johansen, high_dim) =
            [Method::Bootstrap, Method::Johansen, Method::HighDim].map(|m| m == self.method).into();
        if Shift::is_sought(breaks, self.shift)? && !high_dim {
            let search = Opt::Break.set(UNKNOWN);
            if johansen {
                let message = format!("Johansen's tables are for a known date, and would not pay for {search}");
                return Err(Error::usage(
                    message,
                    format!("leave the rank to the bootstrap, or give {} a date", Opt::Break),
                ));
            }
            let published = [
                (Opt::Placebo, self.placebo.is_some()),
                (Opt::ReinselAhn, self.reinsel_ahn),
                (Opt::FiniteSampleCorrection, self.finite_sample_correction),
                (Opt::BootstrapHighDim, self.bootstrap_high_dim),
            ];
            if let Some((option, _)) = published.iter().find(|(_, is_given)| *is_given) {
                let message = format!("{option} is for the published tests, which cannot take {search}");
                return Err(Error::usage(message, "leave out one of the two"));
            }
        }
        let ignored = [
            (Opt::Trend, high_dim && *trend != Trend::default()),
            (Opt::Seasonal, high_dim && seasonal.is_some()),
            (Opt::Exog, high_dim && !exog.is_empty()),
            (Opt::WeaklyExogenous, high_dim && !weakly_exogenous.is_empty()),
            (Opt::Break, high_dim && !breaks.is_empty()),
            (Opt::Statistic, high_dim && self.statistic.is_some()),
            (Opt::ReinselAhn, high_dim && self.reinsel_ahn),
            (Opt::FiniteSampleCorrection, johansen && self.finite_sample_correction),
            (Opt::BootstrapHighDim, johansen && self.bootstrap_high_dim),
            (Opt::Bootstrap, !bootstrap && self.bootstrap != Resampling::default()),
        ];
        ignored.iter().find(|(_, is_ignored)| *is_ignored).map_or(Ok(()), |(option, _)| {
            Err(Error::usage(
                format!("{option} has no effect on {}", Opt::Method.set(self.method)),
                "leave out one of the two",
            ))
        })
    }
}
