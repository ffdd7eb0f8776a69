use crate::cointegrating::Equation;
use crate::laws::lower_test;
use crate::sieve::{Sieve, sieve_spec};
use crate::slopes::Estimators;
use crate::{Adf, Coefficients, Deterministic, UnitRootLaw};
use coint_bootstrap::Specified;
use coint_core::{Code, Error, Inference, Level, Opt, Panel, Result, Sample, Test, Warning, ensure};
use coint_monte_carlo::{Run, Stream};
use coint_var_model::{Design, Lags};
use serde::{Deserialize, Serialize};

/// Below this textbook p-value the first series is stationary, even under changing volatility.
const STATIONARY_LEVEL: f64 = 1e-4;
/// With so many rows for each series, one lagged change too many costs less than one too few.
const ROWS_PER_SERIES: usize = 15;

/// The settings of the single-equation analysis: the first series regressed on the others.
///
/// ```
/// let pair = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let result = coint_single_equation::EngleGrangerTest::default().run(&pair)?;
/// assert!(result.test.p_value < 0.01 && (result.dols.slopes[0] - 1.0).abs() < 0.1);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EngleGrangerTest {
    /// The deterministic terms of the regression.
    pub trend: Deterministic,
    /// The lagged changes in the test \[default: by the modified AIC, or by AIC under asymptotic inference\].
    pub diff_lags: Option<usize>,
    /// The Bartlett bandwidth \[default: by Newey and West's rule\].
    pub bandwidth: Option<usize>,
    /// The leads, and as many lags, of DOLS \[default: rows^⅓/2, if the sample allows\].
    pub leads: Option<usize>,
    /// The level of the tests.
    pub level: Level,
    /// Where the p-values and intervals come from.
    pub inference: Inference,
    /// Exactly so many bootstrap draws. With `None`, a test stops once its verdict is certain.
    pub draws: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// The result of an [`EngleGrangerTest`]. The null hypothesis of both tests is no cointegration.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct EngleGranger {
    /// Engle and Granger's (1987) ADF test of the OLS residuals.
    pub test: Test,
    /// Phillips and Ouliaris's (1990) Z_t.
    pub phillips_ouliaris: Test,
    /// Whether the test rejects only because the first series is stationary by itself.
    pub is_stationary_alone: bool,
    /// Ordinary least squares.
    pub ols: Coefficients,
    /// Dynamic OLS.
    pub dols: Coefficients,
    /// Fully modified OLS.
    pub fmols: Coefficients,
    /// The lagged changes in the test.
    pub diff_lags: usize,
    /// The bandwidth of Z_t.
    pub bandwidth: usize,
    /// The leads and lags of DOLS.
    pub leads: usize,
    /// The deterministic terms.
    pub trend: Deterministic,
    /// The level.
    pub level: Level,
    /// The seed of the bootstraps.
    pub seed: u64,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) residuals: Panel,
}

/// The two regressions of a residual.
struct Regressions {
    augmented: Adf,
    plain: Adf,
    terms: Deterministic,
    bandwidth: Option<usize>,
}

impl Regressions {
    fn new(augmented: Adf, terms: Deterministic, bandwidth: Option<usize>) -> Result<Self> {
        Ok(Self {
            plain: Adf::new(augmented.design().series(), Deterministic::None, Some(0))?,
            augmented,
            terms,
            bandwidth,
        })
    }

    fn again(&self, panel: &Panel) -> Option<[f64; 2]> {
        let residuals = Equation::new(panel, self.terms, 0..panel.rows()).ok()?.residuals();
        Some([self.augmented.again(residuals.clone())?, self.plain.phillips_perron(residuals, self.bandwidth).ok()?.0])
    }
}

impl EngleGrangerTest {
    /// Tests and estimates the relation.
    pub fn run(&self, panel: &Panel) -> Result<EngleGranger> {
        let (rows, count, Self { trend, inference, draws, level, run, .. }) = (panel.rows(), panel.series(), self);
        if count < 2 {
            return Err(Error::input(
                "a cointegrating regression needs two series or more",
                "give more, or use `coint unit-root` for one",
            ));
        }
        inference.check_draws(*draws)?;
        self.leads.map_or(Ok(()), |leads| ensure(Opt::Leads, leads, 0..=1000))?;
        let equation = Equation::new(panel, *trend, 0..rows)?;
        let (ols, residuals) = (equation.plain(), panel.take(&[0]).with_values(vec![equation.residuals()]));
        let estimators = Estimators::new(panel, self);
        let estimates = estimators.of(panel, false)?;
        let own = Regressions::new(
            Adf::under(*inference, &residuals, Deterministic::None, self.diff_lags)?,
            *trend,
            self.bandwidth,
        )?;
        let (corrected, bandwidth) = own.plain.phillips_perron(residuals.column(0).to_vec(), self.bandwidth)?;
        let law = UnitRootLaw::Tau.law(*trend, count, run)?;
        let mut tests = [own.augmented.statistic, corrected].map(|statistic| lower_test(&law, statistic, *level));

        let system = (*inference == Inference::Bootstrap).then(|| self.system(panel)).transpose()?;
        if let Some(system) = &system {
            let sieve = Sieve::new(system, true)?;
            let augmented = Adf::new(sieve.series(), Deterministic::None, Some(sieve.scaled(own.augmented.diff_lags)))?;
            let drawn = Regressions::new(augmented, *trend, sieve.bandwidth(self.bandwidth))?;
            tests = sieve.tests(tests, |panel| drawn.again(panel), *draws, *level, Stream::UnitRoot(0), run)?;
        }
        let ([test, phillips_ouliaris], [dols, fmols]) =
            (tests, estimators.with_intervals(estimates, panel, system.as_ref())?);
        let is_stationary_alone =
            test.rejects(*level) && Adf::new(panel, *trend, None).is_ok_and(|adf| adf.p_value() < STATIONARY_LEVEL);
        let stationary = is_stationary_alone.then(|| {
            let message = format!(
                "`{}` has no unit root, and so the test says nothing of a relation; returns must be given as levels",
                panel.names()[0]
            );
            Warning::new(Code::LooksStationary, message)
        });
        Ok(EngleGranger {
            test,
            phillips_ouliaris,
            is_stationary_alone,
            ols,
            dols,
            fmols,
            diff_lags: own.augmented.diff_lags,
            bandwidth,
            leads: estimators.leads,
            trend: *trend,
            level: *level,
            seed: run.seed,
            sample: panel.sample(),
            warnings: [panel.notes(), &panel.wild_cells(), stationary.as_slice()].concat(),
            residuals,
        })
    }

    /// The VAR of all series that the bootstraps draw from. It has a lagged change wherever the rows allow.
    fn system(&self, panel: &Panel) -> Result<Design> {
        let design = Specified::new(panel, &sieve_spec(self.trend, Lags::Auto), None)
            .map_err(|cause| match cause {
                Error::TooFewRows { .. } => {
                    let help = format!("use fewer series, or {}", Opt::Inference.set(Inference::Asymptotic));
                    Error::input(format!("the bootstrap draws from a model of all series, and {cause}"), help)
                }
                other => other,
            })?
            .design;
        let has_room = design.lags() == 1 && design.observations() >= ROWS_PER_SERIES * panel.series();
        Ok(has_room.then(|| design.with_lags(2).ok().filter(|own| own.regress().is_ok())).flatten().unwrap_or(design))
    }
}
