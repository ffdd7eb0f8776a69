//! The coefficients of a model apart from its data, and the layout that takes them to other rows.

use crate::future::Future;
use crate::{Design, Dynamics, Trend};
use coint_linalg::{Mat, Matrix, concat};
use coint_regress::Fit;
use serde::{Deserialize, Serialize};

/// The coefficients of Z₀ = Z₁βα' + Z₂Ψ' + ε, in the terms of some [`Design`].
#[derive(Debug, Clone)]
pub struct Equations {
    /// The loadings α.
    pub alpha: Mat<f64>,
    /// The relations β.
    pub beta: Mat<f64>,
    /// Ψ, with a row for each equation.
    pub short_run: Mat<f64>,
}

impl From<&Fit> for Equations {
    fn from(fit: &Fit) -> Self {
        Self { alpha: fit.alpha.clone(), beta: fit.beta.clone(), short_run: fit.short_run.clone() }
    }
}

impl Equations {
    /// Those of a `fit` of `design` for the raw variables, which suit any [`Design::continued`] one.
    pub fn uncentred(design: &Design, fit: &Fit) -> Self {
        let (beta, short_run) = design.uncentred(fit);
        Self { alpha: fit.alpha.clone(), beta, short_run }
    }

    /// The part that feeds the series back into themselves.
    pub fn dynamics(&self, design: &Design) -> Dynamics {
        let (count, terms) = (self.alpha.nrows(), design.unrestricted().len());
        let of_lag = |lag: usize| self.short_run.subcols(terms + lag * count, count).to_owned();
        let gamma = (0..design.lags() - 1).map(of_lag).collect();
        Dynamics { alpha: self.alpha.clone(), beta: self.beta.subrows(0, count).to_owned(), gamma }
    }

    /// The one-step errors in every equation of `design`, without weights.
    pub fn residuals(&self, design: &Design) -> Mat<f64> {
        let block = |variables: Vec<_>| design.columns(variables).weighted(None).to_matrix();
        let regressors =
            concat![[block(design.short_run().collect()), block(design.in_relations().collect()).times(&self.beta)]];
        block(design.changes(0..1).collect()) - regressors.times_t(concat![[self.short_run, self.alpha]])
    }
}

/// All that lays the variables of a fitted [`Design`] over other rows of the same series. Saved models hold it as it
/// serialises, so a change to it is a new version of their format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The series that have an equation.
    pub series: Vec<String>,
    /// The unrestricted regressors.
    pub exog: Vec<String>,
    /// The weakly exogenous series.
    pub weakly_exogenous: Vec<String>,
    /// The deterministic case.
    pub trend: Trend,
    /// The VAR order in levels.
    pub lags: usize,
    /// The number of fitted rows.
    pub rows: usize,
    /// The first row of each new regime, counted from 0.
    pub(crate) breaks: Vec<usize>,
    pub(crate) seasons: Option<Seasons>,
    /// What each exogenous series does after the last row.
    pub(crate) futures: Vec<Future>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seasons {
    pub period: usize,
    /// Those that had an observation.
    pub observed: Vec<usize>,
    /// That of the last fitted row.
    pub last: usize,
}

impl Layout {
    /// All series, in the order that [`Design::continued`] wants.
    pub fn columns(&self) -> Vec<String> {
        [&self.series[..], &self.exog, &self.weakly_exogenous].concat()
    }

    /// How many of the last fitted rows it takes to go on from them.
    pub fn memory(&self) -> usize {
        let periods = self.futures.iter().map(|future| if let Future::Repeats(period) = future { *period } else { 0 });
        periods.chain(self.seasons.iter().map(|own| own.period + 1)).fold(self.lags, usize::max)
    }

    /// Whether some design can have it, which one from a file need not.
    pub fn is_valid(&self) -> bool {
        let has_seasons = |own: &Seasons| {
            (2..=crate::terms::MOST_SEASONS).contains(&own.period)
                && own.observed.iter().chain([&own.last]).all(|&season| season < own.period)
        };
        !self.series.is_empty()
            && (1..=crate::design::MOST_LAGS).contains(&self.lags)
            && (self.lags + 1..=u32::MAX as usize).contains(&self.rows)
            && self.breaks.len() <= self.rows / self.lags
            && self.breaks.iter().all(|&row| row < self.rows)
            && self.seasons.as_ref().is_none_or(has_seasons)
            && self.futures.len() == self.exog.len() + self.weakly_exogenous.len()
            && !self.futures.contains(&Future::Repeats(0))
    }
}
