//! The wild bootstrap of one equation.
//!
//! The regressors keep their observed values, so nothing has to be assumed about their orders of integration. Orders
//! that were searched for are searched for again in every draw.

use crate::effects::{Effect, Effects};
use crate::equation::{Equation, Levels, Rows};
use crate::variables::{Role, Variables};
use crate::{ArdlFit, Cusum, OrderSearch, ResidualTests};
use coint_bootstrap::{Engine, INTERVAL_DRAWS, Studentised, studentised};
use coint_core::{Error, Inference, Level, Opt, PValueSource, Panel, Result, Test};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::statrs::distribution::{ContinuousCDF, StudentsT};
use coint_monte_carlo::{Stream, draws_for};
use coint_regress::Sandwich;
use coint_var_model::{Process, Shocks};

/// The multiplications of one draw, of which a thousand take a few seconds.
const DRAW_BUDGET: usize = 10_000_000;
/// Each row of a draw costs about so many besides its regressors' cross-products.
const ROW_WORK: usize = 400;
/// With so many rows for each coefficient, the limit laws hold.
const ROWS_PER_COEFFICIENT: usize = 20;
/// From here on Student's quantiles are the normal ones to five digits.
const NORMAL_DF: usize = 200_000;
/// The t-ratios of all draws may take 800 MB.
const MOST_RATIOS: usize = 100_000_000;

/// A model that can be fitted again to other values of y.
#[derive(Clone, Copy)]
pub(crate) struct Refit<'a> {
    pub variables: &'a Variables,
    pub orders: &'a [usize],
    pub search: Option<&'a OrderSearch>,
    pub settings: &'a ArdlFit,
}

/// An estimate with its interval.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Inferred {
    pub value: f64,
    /// The textbook t-ratio.
    pub ratio: f64,
    pub found: Studentised,
}

/// All estimates of a model.
pub(crate) struct Estimates {
    pub effects: Effects<Inferred>,
    pub coefficients: Vec<Inferred>,
    pub source: PValueSource,
    /// The statistics of the residual tests in each draw.
    pub checks: Vec<Checks>,
}

/// The statistics of Breusch-Godfrey, RESET and CUSUM.
pub(crate) type Checks = [Option<f64>; 3];

/// The test of an `observed` statistic against one of the `checks`. A draw that fails counts as an exceedance.
pub(crate) fn against_draws(observed: f64, checks: &[Checks], which: usize, level: Level) -> Test {
    let mut drawn: Vec<f64> = checks.iter().map(|own| own[which].unwrap_or(f64::MAX)).collect();
    let (draws, exceedances) = (drawn.len(), drawn.iter().filter(|&&own| own >= observed).count());
    let beyond = (((draws + 1) as f64 * level.get() + 1e-9) as usize).max(1);
    let critical_value = Some(*drawn.select_nth_unstable_by(draws - beyond, f64::total_cmp).1);
    Test { critical_value, ..Test::simulated(observed, (1 + exceedances) as f64 / (1 + draws) as f64, draws, level) }
}

impl Equation<'_> {
    /// The process that runs this equation forward, with the residuals over √(1 − leverage) as wild shocks. Besides
    /// its own past, the columns that `pushes` accepts move y. A change across a gap keeps its residual.
    pub fn process(&self, pushes: impl Fn(Role) -> bool) -> Process {
        let (data, count) = (self.fit.columns.clone().weighted(None).to_matrix(), self.roles.len());
        let is_own = |role: Role| matches!(role, Role::Level { series: 0, .. } | Role::Change { series: 0, .. });
        let part = |is_in: &dyn Fn(Role) -> bool| {
            let coefficients =
                Mat::from_fn(count, 1, |i, _| if is_in(self.roles[i]) { self.coefficients[i] } else { 0.0 });
            data.subcols(0, count).times(coefficients).column_vec(0)
        };
        let (fitted, mut forcing) = (part(&|_| true), part(&|role| !is_own(role) && pushes(role)));
        let leverage = self.rows().sandwich.leverage(count);
        let mut shocks = vec![0.0; fitted.len()];
        for t in 0..fitted.len() {
            let residual = data[(t, count)] - fitted[t];
            if self.design.weights().is_some_and(|weights| weights[t] == 0.0) {
                forcing[t] += residual;
            } else {
                shocks[t] = residual * Sandwich::inflation(leverage[t]);
            }
        }
        let centre = self.variables.centre(self.design, Role::Level { series: 0, lag: 1 });
        Process {
            dynamics: self.dynamics().stabilised(fitted.len()).0,
            forcing: coint_linalg::from_rows(&[forcing]),
            start: Mat::from_fn(1, self.design.lags(), |_, t| self.variables.dependent()[t] - centre),
            shocks: Shocks::Wild(coint_linalg::from_rows(&[shocks])),
        }
    }
}

impl Refit<'_> {
    /// The orders that the model would have on another `dependent` series.
    fn orders_on(&self, dependent: &[f64]) -> Option<Vec<usize>> {
        self.search.map_or_else(|| Some(self.orders.to_vec()), |search| search.again(self.variables, dependent).ok())
    }

    /// The orders at which the levels are tested. Where a search chose 0, a level may only stand in for a change that
    /// matters, and the tests would mistake it for a long run. So the change comes back.
    pub fn tested(&self, orders: &[usize]) -> Vec<usize> {
        orders.iter().map(|&order| order.max(usize::from(self.search.is_some()))).collect()
    }

    /// Whether the default bootstrap would take long, on a sample that is long enough to do without it.
    pub fn is_large(&self, equation: &Equation<'_>) -> bool {
        let searched = self.search.map_or(0, |search| self.orders.len() * (search.max_lags + 1));
        let (rows, used) = (equation.design.observations(), equation.roles.len());
        let work = rows.saturating_mul(searched.max(used).pow(2) + ROW_WORK);
        self.settings.draws.is_none() && work > DRAW_BUDGET && rows >= ROWS_PER_COEFFICIENT * used
    }

    /// Tests `observed` statistics, whose large values reject, on draws from the `process` of a `null` model.
    pub fn tests<const N: usize>(
        &self,
        null: &Equation<'_>,
        process: Process,
        observed: [f64; N],
        statistics: fn([f64; 3]) -> [f64; N],
        stream: &str,
    ) -> Result<[Test; N]> {
        let (regression, ArdlFit { draws, level, run, .. }) = (null.design.regress()?, self.settings);
        let engine = Engine::new(&regression, process);
        let drawn = engine.of_series(|panel| {
            let orders = self.tested(&self.orders_on(panel.column(0))?);
            Some(statistics(Equation::new(self.variables, panel.column(0), &orders, Levels::All).ok()?.statistics()))
        });
        drawn.tests(observed, *draws, *level, stream, run)
    }

    /// Intervals for everything that is read off the fitted `equation`.
    pub fn estimates(&self, equation: &Equation<'_>, rows: &Rows) -> Result<Estimates> {
        let ArdlFit { inference, horizon, draws, level, .. } = *self.settings;
        let (effects, coefficients) = (equation.effects(horizon), equation.raw_coefficients());
        let all = [equation.effects(horizon).into_vec(), coefficients.clone()].concat();
        let gradients = Effect::gradients(&all);
        let textbook = equation.errors(&gradients, None);
        if !all.iter().zip(&textbook).all(|(effect, error)| (effect.value + error * error).is_finite()) {
            let message = format!("the model is explosive, and its multipliers overflow within {horizon} steps");
            return Err(Error::input(message, format!("lower {}, or take logarithms ({})", Opt::Horizon, Opt::Log)));
        }
        // A process that had to be damped would not have these estimates as its truth.
        let is_explosive = equation.dynamics().stabilised(equation.design.rows().len()).1.is_some();
        let (source, drawn) = match inference {
            Inference::Asymptotic => (PValueSource::Asymptotic, vec![]),
            _ if is_explosive || self.is_large(equation) => (PValueSource::Sandwich, vec![]),
            _ => {
                let count = draws.unwrap_or(INTERVAL_DRAWS.max(draws_for(25, level)));
                let drawn = self.draws(equation, &all, count)?;
                (if drawn.is_empty() { PValueSource::Sandwich } else { PValueSource::Bootstrap }, drawn)
            }
        };
        let (ratios, checks): (Vec<_>, Vec<_>) = drawn.into_iter().unzip();
        let errors =
            if inference == Inference::Asymptotic { textbook.clone() } else { equation.errors(&gradients, Some(rows)) };
        let student = StudentsT::new(0.0, 1.0, equation.residual_df().min(NORMAL_DF) as f64).expect("spare rows");
        let quantile = student.inverse_cdf(1.0 - level.get() / 2.0);
        let mut position = 0..;
        let mut inferred = |Effect { value, .. }: Effect| {
            let i = position.next().expect("an endless range");
            let (error, ratio) = (errors[i].max(f64::MIN_POSITIVE), value / textbook[i].max(f64::MIN_POSITIVE));
            let found = match inference {
                Inference::Asymptotic => {
                    Studentised { half_width: quantile * error, error, p_value: equation.two_sided(ratio) }
                }
                Inference::Bootstrap => studentised(value, error, ratios.iter().map(|draw| draw[i]).collect(), level),
            };
            Inferred { value, ratio, found }
        };
        let effects = effects.map(&mut inferred);
        Ok(Estimates { effects, coefficients: coefficients.into_iter().map(inferred).collect(), source, checks })
    }

    /// Draws from the fitted model. Each has its checks, and |b* − b|/error* of the effects and then the coefficients,
    /// which are `truth`.
    fn draws(&self, equation: &Equation<'_>, truth: &[Effect], draws: usize) -> Result<Vec<(Vec<f64>, Checks)>> {
        if draws.saturating_mul(truth.len()) > MOST_RATIOS {
            let message = format!("{draws} draws of {} estimates would not fit in memory", truth.len());
            return Err(Error::usage(
                message,
                format!("use {} or fewer, or a lower {}", Opt::Draws.set(MOST_RATIOS / truth.len()), Opt::Horizon),
            ));
        }
        let with_errors = |own: &Equation<'_>, rows: &Rows, effects: Vec<Effect>| {
            let errors = own.errors(&Effect::gradients(&effects), Some(rows));
            effects.into_iter().map(|effect| effect.value).zip(errors).collect::<Vec<_>>()
        };
        let draw = |panel: &Panel| {
            let fit = |orders: &[usize]| Equation::new(self.variables, panel.column(0), orders, Levels::All).ok();
            let own = fit(&self.orders_on(panel.column(0))?)?;
            let (effects, rows) = (own.effects(self.settings.horizon).into_vec(), own.rows());
            // The coefficient of a change has its meaning only at the orders that are shown.
            let found = if own.orders == self.orders {
                with_errors(&own, &rows, [effects, own.raw_coefficients()].concat())
            } else {
                let shown = fit(self.orders)?;
                [with_errors(&own, &rows, effects), with_errors(&shown, &shown.rows(), shown.raw_coefficients())]
                    .concat()
            };
            let ratio = |((value, error), truth): (&(f64, f64), &Effect)| {
                (value - truth.value).abs() / error.max(f64::MIN_POSITIVE)
            };
            let ratios: Vec<f64> = found.iter().zip(truth).map(ratio).collect();
            let [lm, reset] = ResidualTests::statistics(&own, &rows);
            ratios.iter().all(|own| own.is_finite()).then(|| (ratios, [lm, reset, Cusum::statistic(&own, &rows)]))
        };
        let regression = equation.design.regress()?;
        Engine::new(&regression, equation.process(|_| true)).of_series(draw).collect(
            draws,
            Stream::Bands,
            &self.settings.run,
        )
    }
}
