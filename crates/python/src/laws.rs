//! The null laws, on flat arrays.

use crate::data::floats;
use crate::work::{Work, raised};
use coint::laws::rand::distr::Distribution;
use coint::laws::{self, AirySum, Jacobi, JohansenLaw, LimitDesign, TracyWidom, UnitRootLaw, Wachter};
use coint::{Deterministic, Statistic, Stream, Trend};
use coint::{Shift, tables::BreakTable};
use pyo3::prelude::*;

#[derive(serde::Deserialize)]
#[serde(tag = "law", rename_all = "snake_case")]
enum Recipe {
    Johansen { dimension: usize, statistic: Statistic, trend: Trend, weakly_exogenous: usize, breaks: Vec<f64> },
    Airy { terms: usize },
    Wachter { p: f64, q: f64 },
    Cca { left: usize, right: usize, observations: usize, draws: u64 },
    UnitRoot { statistic: UnitRootLaw, trend: Deterministic, series: usize },
    BreakSearch { trend: Deterministic, shift: Shift, regressors: usize, observations: usize, diff_lags: usize },
}

/// A law on the real line.
#[pyclass(frozen, module = "coint._native")]
pub struct Law(Box<dyn laws::Law>);

#[pymethods]
impl Law {
    #[new]
    fn new(py: Python<'_>, recipe: &Bound<'_, PyAny>, work: Work) -> PyResult<Self> {
        let recipe = pythonize::depythonize(recipe)?;
        work.run(py, |run| {
            Ok(Self(match recipe {
                Recipe::Johansen { dimension, statistic, trend, weakly_exogenous, breaks } => Box::new(
                    JohansenLaw::new(&LimitDesign { trend, weakly_exogenous, breaks }, statistic, dimension, &run)?,
                ),
                Recipe::Airy { terms: 1 } => Box::new(TracyWidom),
                Recipe::Airy { terms } => Box::new(AirySum::law(terms, &run)?),
                Recipe::Wachter { p, q } => Box::new(Wachter::new(p, q)?),
                Recipe::Cca { left, right, observations, draws } => {
                    Box::new(Jacobi::of_blocks(left, right, observations.saturating_sub(1))?.largest(draws, &run)?)
                }
                Recipe::UnitRoot { statistic, trend, series } => {
                    Box::new(statistic.law(trend, series, &run)?.into_owned())
                }
                Recipe::BreakSearch { trend, shift, regressors, observations, diff_lags } => {
                    let (terms, shifts, regressors) = (vec![trend], vec![shift], vec![regressors]);
                    let table = BreakTable { terms, shifts, regressors, observations: vec![observations], diff_lags };
                    Box::new(table.law(&run)?.into_owned())
                }
            }))
        })
    }

    fn apply(&self, py: Python<'_>, function: &str, values: &[u8]) -> Vec<u8> {
        let one = |x: f64| match function {
            _ if x.is_nan() => x,
            "cdf" => self.0.distribution(x),
            "sf" => self.0.survival(x),
            "pdf" => self.0.density(x),
            "ppf" if (0.0..=1.0).contains(&x) => self.0.quantile(x),
            "rvs" => self.0.draw_at(x),
            _ => f64::NAN,
        };
        py.detach(|| floats(values).into_iter().flat_map(|x| one(x).to_ne_bytes()).collect())
    }
}

/// `count` draws of the Jacobi ensemble, one after another.
#[pyfunction]
pub fn jacobi_draws(py: Python<'_>, order: usize, p: f64, q: f64, count: usize, work: Work) -> PyResult<Vec<u8>> {
    let ensemble = Jacobi::new(order, p, q).map_err(raised)?;
    crate::panics::check_room(order.saturating_mul(count))?;
    let draws = work.run(py, |run| {
        run.map("drawing", count, |i| Ok(ensemble.sample(&mut run.rng(Stream::JacobiEnsemble, i as u64))))
    })?;
    Ok(draws.into_iter().flatten().flat_map(f64::to_ne_bytes).collect())
}

/// The logarithm of its joint density.
#[pyfunction]
pub fn jacobi_density(order: usize, p: f64, q: f64, values: Vec<f64>) -> PyResult<f64> {
    Ok(Jacobi::new(order, p, q).map_err(raised)?.ln_density(&values))
}
