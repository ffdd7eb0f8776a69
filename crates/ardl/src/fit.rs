use crate::draws::{Estimates, Inferred, Refit};
use crate::equation::{Equation, Levels};
use crate::level_tests::LevelTests;
use crate::variables::{Role, Variables};
use crate::{
    Ardl, BoundsVerdict, Cusum, ErrorCorrection, LongRunSlopes, Multipliers, OrderSearch, Orders, ResidualTests,
    Symmetry,
};
use coint_core::{
    Code, Inference, Interval, Level, Opt, PValueSource, Panel, Preparation, Result, Source, Test, Warning, ensure,
};
use coint_linalg::{dot, mean};
use coint_monte_carlo::{Run, check_draws};
use coint_var_model::Trend;
use serde::{Deserialize, Serialize};

const MOST_STEPS: usize = 1000;
/// Autocorrelation is worth a warning below this p-value.
const PLAIN_EVIDENCE: f64 = 0.01;

/// The settings of an [`Ardl`] model: the first series on its own lags, and on the others with theirs.
///
/// ```
/// use coint_ardl::{ArdlFit, Orders};
/// let pair = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let model = ArdlFit { orders: Orders::Bic, ..Default::default() }.run(&pair)?;
/// assert!(model.cointegrated && (model.long_run.slopes[0] - 1.0).abs() < 0.1);
/// println!("{model}");
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct ArdlFit {
    /// The lag orders, or the criterion that chooses them.
    pub orders: Orders,
    /// The highest order that the criterion tries \[default: 4, more in a long sample and fewer in a short one\].
    pub max_lags: Option<usize>,
    /// The deterministic case, I to V.
    pub trend: Trend,
    /// The period of centred seasonal dummies.
    pub seasonal: Option<usize>,
    /// Columns that enter as they are, with no lags and no part in the long run.
    pub exog: Vec<String>,
    /// Regressors whose rises and falls have effects of their own.
    pub asymmetric: Vec<String>,
    /// The number of steps of the multipliers.
    pub horizon: usize,
    /// The level of the tests. Intervals cover 1 − level.
    pub level: Level,
    /// Where the p-values and intervals come from.
    pub inference: Inference,
    /// Exactly so many bootstrap draws. With `None`, intervals have 499 and a test stops once its verdict is certain.
    pub draws: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl Default for ArdlFit {
    fn default() -> Self {
        let (orders, max_lags, trend, seasonal, exog, asymmetric, level, inference, draws, run) = Default::default();
        let horizon = coint_vecm::Outlook::default().horizon;
        Self { orders, max_lags, trend, seasonal, exog, asymmetric, horizon, level, inference, draws, run }
    }
}

impl ArdlFit {
    /// The series of `source` that it needs.
    pub fn read(&self, data: Preparation, source: &dyn Source) -> Result<Panel> {
        data.keeping(&self.asymmetric).with_exog(&self.exog).panel(source)
    }

    /// The order of each series, without fitting or testing the model.
    pub fn select_orders(&self, panel: &Panel) -> Result<Vec<usize>> {
        Ok(self.orders.resolve(&Variables::new(panel, self)?, self.max_lags, &self.run)?.0)
    }

    /// Fits and tests the model.
    pub fn run(&self, panel: &Panel) -> Result<Ardl> {
        self.inference.check_draws(self.draws)?;
        self.draws.map_or(Ok(()), |draws| check_draws(draws, self.level))?;
        ensure(Opt::Horizon, self.horizon, 0..=MOST_STEPS)?;
        let variables = Variables::new(panel, self)?;
        let (orders, order_search) = self.orders.resolve(&variables, self.max_lags, &self.run)?;
        let equation = Equation::new(&variables, variables.dependent(), &orders, Levels::All)?;
        let (refit, rows) = (
            Refit { variables: &variables, orders: &orders, search: order_search.as_ref(), settings: self },
            equation.rows(),
        );
        let (tests, estimates) = (LevelTests::new(refit, &equation)?, refit.estimates(&equation, &rows)?);
        let (verdict, diagnostics) =
            (tests.verdict(self.level), ResidualTests::new(&equation, &rows, &estimates, self.level));

        let (design, long_run) = (equation.design, long_run(&estimates));
        let observed: Vec<usize> = design.observed().map(|t| design.lags() + t).collect();
        let (dependent, residuals) = (variables.dependent(), equation.observed(rows.residuals.col_as_slice(0)));
        let gap: Vec<f64> = observed.iter().map(|&row| gap_at(&variables, &long_run, row)).collect();
        let changes: Vec<f64> = observed.iter().map(|&row| dependent[row] - dependent[row - 1]).collect();
        let (size, squares) = (observed.len() as f64, dot(&residuals, &residuals));
        let drift = if self.trend == Trend::None { 0.0 } else { mean(&changes) };
        let regressors: Vec<String> = (1..orders.len()).map(|j| variables.series(j).name.into()).collect();
        let warnings = warnings(panel, &equation, order_search.as_ref(), &diagnostics);
        Ok(Ardl {
            cointegrated: verdict == BoundsVerdict::Relation,
            verdict,
            f: tests.f,
            t: tests.t,
            regressors_f: tests.regressors_f,
            dependent: variables.series(0).name.into(),
            adjustment: equation.adjustment(),
            long_run,
            error_correction: error_correction(&equation, &estimates),
            multipliers: regressors
                .iter()
                .zip(&estimates.effects.multipliers)
                .map(|(name, own)| multipliers(name, own))
                .collect(),
            regressors,
            symmetry: symmetry(&equation, &estimates, self.level),
            diagnostics,
            cusum: Cusum::new(&equation, &rows, &estimates, self)?,
            dates: observed.iter().map(|&row| panel.stamps()[row]).collect(),
            z: coint_linalg::standardised(&gap),
            gap,
            fitted: observed.iter().zip(&residuals).map(|(&row, residual)| dependent[row] - residual).collect(),
            residuals,
            observations: observed.len(),
            residual_deviation: equation.fit.variance().sqrt(),
            r_squared: 1.0 - squares / changes.iter().map(|change| (change - drift).powi(2)).sum::<f64>(),
            log_likelihood: -size / 2.0 * (1.0 + (std::f64::consts::TAU * squares / size).ln()),
            trend: self.trend,
            seasonal: self.seasonal,
            exog: design.model().exog,
            level: self.level,
            seed: self.run.seed,
            sample: panel.sample(),
            warnings,
            orders,
            order_search,
        })
    }
}

fn gap_at(variables: &Variables, long_run: &LongRunSlopes, row: usize) -> f64 {
    let explained: f64 =
        long_run.slopes.iter().zip(1..).map(|(slope, j)| slope * variables.series(j).values[row]).sum();
    variables.dependent()[row] - explained - dot(&long_run.deterministic, &[1.0, row as f64])
}

/// The values, the standard errors and the intervals.
fn parts(estimates: &[Inferred]) -> (Vec<f64>, Vec<f64>, Interval) {
    let ends = |sign: f64| estimates.iter().map(|own| own.value + sign * own.found.half_width).collect();
    let (values, errors) = estimates.iter().map(|own| (own.value, own.found.error)).unzip();
    (values, errors, Interval { lower: ends(-1.0), upper: ends(1.0) })
}

fn long_run(Estimates { effects, source, .. }: &Estimates) -> LongRunSlopes {
    let ((slopes, standard_errors, slopes_interval), (deterministic, deterministic_errors, _)) =
        (parts(&effects.slopes), parts(&effects.deterministic));
    let p_values = effects.slopes.iter().map(|own| own.found.p_value).collect();
    LongRunSlopes {
        slopes,
        standard_errors,
        slopes_interval,
        p_values,
        deterministic,
        deterministic_errors,
        source: *source,
    }
}

fn error_correction(equation: &Equation<'_>, estimates: &Estimates) -> ErrorCorrection {
    // A level is there at any orders, so its interval can allow for their choice.
    let column = |(&role, &own): (&Role, &Inferred)| match role {
        Role::Level { series, .. } => (role, estimates.effects.levels[series]),
        _ => (role, own),
    };
    let mut columns: Vec<(Role, Inferred)> = equation.roles.iter().zip(&estimates.coefficients).map(column).collect();
    columns.sort_by_key(|(role, _)| match *role {
        Role::Level { series, .. } => (0, series),
        Role::Change { series, .. } => (1, series),
        Role::Fixed(term) => (2, usize::from(Some(term) != equation.design.constant())),
    });
    let (coefficients, standard_errors, coefficients_interval) =
        parts(&columns.iter().map(|own| own.1).collect::<Vec<_>>());
    ErrorCorrection {
        names: columns.iter().map(|&(role, _)| equation.variables.name(equation.design, role)).collect(),
        coefficients,
        standard_errors,
        coefficients_interval,
        p_values: columns
            .iter()
            .map(|(role, own)| (!matches!(role, Role::Level { .. })).then_some(own.found.p_value))
            .collect(),
    }
}

fn multipliers(regressor: &str, steps: &[Inferred]) -> Multipliers {
    let (cumulative, _, cumulative_interval) = parts(steps);
    Multipliers { regressor: regressor.into(), cumulative, cumulative_interval }
}

fn symmetry(
    equation: &Equation<'_>,
    Estimates { effects, source, checks, .. }: &Estimates,
    level: Level,
) -> Vec<Symmetry> {
    let test = |Inferred { ratio, found, .. }: Inferred| {
        let textbook = Test::new(ratio * ratio, equation.two_sided(ratio));
        match source {
            PValueSource::Bootstrap => {
                textbook.decided_by(Test::simulated(textbook.statistic, found.p_value, checks.len(), level))
            }
            PValueSource::Sandwich => textbook.by_sandwich(found.p_value),
            _ => textbook,
        }
    };
    let differences = &effects.multipliers[effects.slopes.len()..];
    let of = |(i, (name, _)): (usize, &(String, usize))| {
        let [long_run, short_run] = effects.asymmetries[i].map(test);
        Symmetry { regressor: name.clone(), long_run, short_run, difference: multipliers(name, &differences[i]) }
    };
    equation.variables.splits.iter().enumerate().map(of).collect()
}

fn warnings(
    panel: &Panel,
    equation: &Equation<'_>,
    search: Option<&OrderSearch>,
    tests: &ResidualTests,
) -> Vec<Warning> {
    let mut own = panel.wild_cells();
    if let Some(root) = equation.dynamics().stabilised(equation.design.rows().len()).1 {
        let message = format!("the model has an explosive root of modulus {root:.3}, so it has no long run");
        own.push(Warning::new(Code::Explosive, message));
    }
    if search.is_some_and(|search| !search.is_exact) {
        let message = format!(
            "the orders are the best that the search found, but it could not rule out all others; a lower {} may let it",
            Opt::MaxLags
        );
        own.push(Warning::new(Code::Approximate, message));
    }
    if tests.lm.is_some_and(|test| test.p_value < PLAIN_EVIDENCE) {
        let remedy =
            if search.is_some_and(|search| search.criterion == Orders::Aic) { Opt::MaxLags } else { Opt::Orders };
        let message =
            format!("the residuals are autocorrelated, which misleads the tests; try more lags with {remedy}");
        own.push(Warning::new(Code::SerialDependence, message));
    }
    let of_rows: Vec<Warning> =
        equation.design.notes().into_iter().filter(|note| note.code != Code::WildCell).collect();
    Warning::merged([&of_rows[..], &own])
}
