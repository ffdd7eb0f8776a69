//! The wild bootstrap of one equation.
//!
//! The regressors keep their observed values, so nothing has to be assumed about their orders of integration. Orders
//! that were searched for are searched for again in every draw.

use crate::effects::{Effect, Effects};
use crate::equation::{Equation, Levels, Rows};
use crate::variables::{Role, Variables};
use crate::{ArdlFit, OrderSearch};
use coint_bootstrap::{Engine, INTERVAL_DRAWS, Studentised, studentised};
use coint_core::{Error, Inference, Opt, PValueSource, Panel, Result, Test};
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
    pub draws: usize,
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

impl<'a> Refit<'a> {
    /// The model as the data gave it, on another `dependent` series.
    pub fn on<'b>(&self, dependent: &'b [f64]) -> Option<Equation<'b>>
    where
        'a: 'b,
    {
        let chosen = self.search.map(|search| search.again(self.variables, dependent)).transpose().ok()?;
        Equation::new(self.variables, dependent, chosen.as_deref().unwrap_or(self.orders), Levels::All).ok()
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
        let drawn = engine.of_series(|panel| Some(statistics(self.on(panel.column(0))?.statistics())));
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
        let (source, ratios) = match inference {
            Inference::Asymptotic => (PValueSource::Asymptotic, vec![]),
            _ if is_explosive || self.is_large(equation) => (PValueSource::Sandwich, vec![]),
            _ => {
                let count = draws.unwrap_or(INTERVAL_DRAWS.max(draws_for(25, level)));
                (PValueSource::Bootstrap, self.ratios(equation, &all, count)?)
            }
        };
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
        Ok(Estimates {
            effects,
            coefficients: coefficients.into_iter().map(inferred).collect(),
            source,
            draws: ratios.len(),
        })
    }

    /// |b* − b|/error* on draws from the fitted model, of the effects and then the coefficients, which are `truth`.
    fn ratios(&self, equation: &Equation<'_>, truth: &[Effect], draws: usize) -> Result<Vec<Vec<f64>>> {
        if draws.saturating_mul(truth.len()) > MOST_RATIOS {
            let message = format!("{draws} draws of {} estimates would not fit in memory", truth.len());
            return Err(Error::usage(
                message,
                format!("use {} or fewer, or a lower {}", Opt::Draws.set(MOST_RATIOS / truth.len()), Opt::Horizon),
            ));
        }
        let with_errors = |own: &Equation<'_>, effects: Vec<Effect>| {
            let errors = own.errors(&Effect::gradients(&effects), Some(&own.rows()));
            effects.into_iter().map(|effect| effect.value).zip(errors).collect::<Vec<_>>()
        };
        let ratios = |panel: &Panel| {
            let own = self.on(panel.column(0))?;
            let effects = own.effects(self.settings.horizon).into_vec();
            // A coefficient has its meaning only at the orders that are shown.
            let found = if own.orders == self.orders {
                with_errors(&own, [effects, own.raw_coefficients()].concat())
            } else {
                let shown = Equation::new(self.variables, panel.column(0), self.orders, Levels::All).ok()?;
                [with_errors(&own, effects), with_errors(&shown, shown.raw_coefficients())].concat()
            };
            let ratio = |((value, error), truth): (&(f64, f64), &Effect)| {
                (value - truth.value).abs() / error.max(f64::MIN_POSITIVE)
            };
            Some(found.iter().zip(truth).map(ratio).collect::<Vec<f64>>())
                .filter(|all| all.iter().all(|own| own.is_finite()))
        };
        let regression = equation.design.regress()?;
        Engine::new(&regression, equation.process(|_| true)).of_series(ratios).collect(
            draws,
            Stream::Bands,
            &self.settings.run,
        )
    }
}
