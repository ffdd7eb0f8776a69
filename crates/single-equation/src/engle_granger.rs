use crate::breaks::{Break, BreakModel, gregory_hansen};
use crate::cointegrating::Equation;
use crate::laws::lower_test;
use crate::regressions::Regressions;
use crate::sieve::{Sieve, sieve_spec};
use crate::slopes::Estimators;
use crate::{Adf, BreakSearch, Coefficients, Deterministic, UnitRootLaw};
use coint_bootstrap::Specified;
use coint_core::{Code, Error, Inference, Level, Opt, Panel, Result, Sample, Stamp, Test, Warning, ensure};
use coint_linalg::{dot, mean};
use coint_monte_carlo::{Run, Stream};
use coint_regress::{Shift, UNKNOWN};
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
    /// The leads, and as many lags, of DOLS \[default: rows^⅓/2, or fewer in a very short or very large sample\].
    pub leads: Option<usize>,
    /// `["unknown"]` lets the relation have one break, whose date is searched for.
    pub breaks: Vec<String>,
    /// What changes at that break \[default: the level\].
    pub shift: Option<Shift>,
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
    /// Engle and Granger's (1987) ADF test of the OLS residuals; with a break, Gregory and Hansen's (1996).
    pub test: Test,
    /// Phillips and Ouliaris's (1990) Z_t, which allows for no break.
    pub phillips_ouliaris: Test,
    /// The first date of the new regime, if a break was searched for: that of the least squares, or under asymptotic
    /// inference that of the least t-ratio. The estimates are those with that break.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_date: Option<Stamp>,
    /// The model of that search, and its statistic at each date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_search: Option<BreakSearch>,
    /// Beside such a search, Engle and Granger's test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_break: Option<Test>,
    /// Whether the test rejects only because the first series is stationary by itself.
    pub is_stationary_alone: bool,
    /// Ordinary least squares.
    pub ols: Coefficients,
    /// Dynamic OLS.
    pub dols: Coefficients,
    /// Fully modified OLS.
    pub fmols: Coefficients,
    /// The names of their slopes: the regressors, and then the changes at a break.
    pub slope_names: Vec<String>,
    /// The names of their deterministic terms, likewise.
    pub deterministic_names: Vec<String>,
    /// The date of each row.
    pub dates: Vec<Stamp>,
    /// What OLS makes of the first series on each date.
    pub fitted: Vec<f64>,
    /// The first series less that: the residual that is tested.
    pub spread: Vec<f64>,
    /// The spread in standard deviations from its mean, both of the whole sample.
    pub z: Vec<f64>,
    /// The lagged changes in Engle and Granger's test.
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
    pub(crate) first: Panel,
}

/// The names of the slopes and of the deterministic terms.
fn names(panel: &Panel, terms: Deterministic, at: Option<Break>) -> (Vec<String>, Vec<String>) {
    let (regressors, change) = (&panel.names()[1..], |name: &str| format!("change in {name}"));
    let slopes = regressors.iter().take(at.map_or(0, Break::slopes)).map(|name| change(name));
    let shifts = at.into_iter().flat_map(Break::terms).map(|(name, _)| change(name));
    let terms = ["const", "trend"][..terms as usize].iter().map(|name| name.to_string());
    (regressors.iter().cloned().chain(slopes).collect(), terms.chain(shifts).collect())
}

fn standardised(values: &[f64]) -> Vec<f64> {
    let centre = mean(values);
    let mut scores: Vec<f64> = values.iter().map(|value| value - centre).collect();
    let deviation = (dot(&scores, &scores) / (values.len() - 1) as f64).sqrt().max(f64::MIN_POSITIVE);
    scores.iter_mut().for_each(|score| *score /= deviation);
    scores
}

impl EngleGrangerTest {
    /// Lets the relation have one break of this kind, whose date is searched for.
    pub fn unknown_break(self, shift: Shift) -> Self {
        Self { breaks: vec![UNKNOWN.into()], shift: Some(shift), ..self }
    }

    /// Tests and estimates the relation.
    pub fn run(&self, panel: &Panel) -> Result<EngleGranger> {
        let (rows, count, Self { inference, draws, level, run, .. }) = (panel.rows(), panel.series(), self);
        if count < 2 {
            return Err(Error::input(
                "a cointegrating regression needs two series or more",
                "give more, or use `coint unit-root` for one",
            ));
        }
        inference.check_draws(*draws)?;
        self.leads.map_or(Ok(()), |leads| ensure(Opt::Leads, leads, 0..=1000))?;
        let broken = BreakModel::asked(self.trend, &self.breaks, self.shift, count - 1)?;
        let (trend, first) = (broken.map_or(self.trend, |model| model.terms), panel.take(&[0]));
        let plain = Equation::new(panel, trend, None, 0..rows)?;
        let found = broken.map(|model| gregory_hansen(model, panel, self)).transpose()?;
        let (at, residuals) = (found.as_ref().map(|found| found.at), first.with_values(vec![plain.residuals()]));
        let shifted = at.map(|at| Equation::new(panel, trend, Some(at), 0..rows)).transpose()?;
        let spread = shifted.as_ref().map_or_else(|| residuals.column(0).to_vec(), Equation::residuals);
        let estimators = Estimators::new(panel, trend, at, self);
        let estimates = estimators.of(panel, &spread, false)?;

        let own =
            Regressions::new(Adf::under(*inference, &residuals, Deterministic::None, self.diff_lags)?, self.bandwidth)?;
        let ((corrected, bandwidth), law) = (own.corrected()?, UnitRootLaw::Tau.law(trend, count, run)?);
        let mut tests = [own.augmented.statistic, corrected].map(|statistic| lower_test(&law, statistic, *level));
        let system = (*inference == Inference::Bootstrap).then(|| self.system(panel, trend)).transpose()?;
        if let Some(system) = &system {
            let sieve = Sieve::new(system, true)?;
            let drawn = own.in_draws(&sieve)?;
            let statistics =
                |draw: &Panel| drawn.again(Equation::new(draw, trend, None, 0..draw.rows()).ok()?.residuals());
            tests = sieve.tests(tests, statistics, *draws, *level, Stream::UnitRoot(0), run)?;
        }
        let ([unbroken, phillips_ouliaris], [dols, fmols]) =
            (tests, estimators.with_intervals(estimates, panel, &spread, system.as_ref())?);
        let test = found.as_ref().map_or(unbroken, |found| found.test);
        let is_stationary_alone =
            test.rejects(*level) && Adf::new(panel, trend, None).is_ok_and(|adf| adf.p_value() < STATIONARY_LEVEL);
        let stationary = is_stationary_alone.then(|| {
            let message = format!(
                "`{}` has no unit root, and so the test says nothing of a relation; returns must be given as levels",
                panel.names()[0]
            );
            Warning::new(Code::LooksStationary, message)
        });
        let (slope_names, deterministic_names) = names(panel, trend, at);
        Ok(EngleGranger {
            test,
            phillips_ouliaris,
            break_date: found.as_ref().map(|found| found.date),
            without_break: found.is_some().then_some(unbroken),
            break_search: found.map(|found| found.search),
            is_stationary_alone,
            ols: shifted.unwrap_or(plain).plain(),
            dols,
            fmols,
            slope_names,
            deterministic_names,
            dates: panel.stamps().to_vec(),
            fitted: panel.column(0).iter().zip(&spread).map(|(value, spread)| value - spread).collect(),
            z: standardised(&spread),
            spread,
            diff_lags: own.augmented.diff_lags,
            bandwidth,
            leads: estimators.leads,
            trend,
            level: *level,
            seed: run.seed,
            sample: panel.sample(),
            warnings: [panel.notes(), &panel.wild_cells(), stationary.as_slice()].concat(),
            first,
        })
    }

    /// The VAR of all series that the bootstraps draw from. It has a lagged change wherever the rows allow.
    pub(crate) fn system(&self, panel: &Panel, terms: Deterministic) -> Result<Design> {
        let design = Specified::new(panel, &sieve_spec(terms, Lags::Auto), None)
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
