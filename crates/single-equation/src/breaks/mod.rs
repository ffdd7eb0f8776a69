//! Tests that search for the date of one break: the least t-ratio over all dates, of a series or of a residual.

mod gregory_hansen;
mod laws;
mod null_path;
mod residual_sums;
mod zivot_andrews;

pub(crate) use gregory_hansen::gregory_hansen;
pub use laws::BreakTable;
pub(crate) use zivot_andrews::zivot_andrews;

use crate::Deterministic;
use crate::laws::lower_test;
use coint_core::{Error, Inference, Level, Opt, Panel, Result, Stamp, Test};
use coint_monte_carlo::Run;
use coint_regress::{Column, Regime, Shift, StatisticPath, UNKNOWN};
use serde::Serialize;

/// A search for the date of a break.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct BreakSearch {
    /// What changes at the break.
    pub shift: Shift,
    /// The deterministic terms. They include those that shift.
    pub trend: Deterministic,
    /// The lagged changes in the test, which are the same at every date.
    pub diff_lags: usize,
    /// The t-ratio at each date.
    pub path: StatisticPath,
}

/// The outcome of a search.
pub(crate) struct Found {
    pub test: Test,
    pub at: Break,
    pub date: Stamp,
    pub search: BreakSearch,
}

/// A regression of one series on its terms and perhaps on other series, of which some shift.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct BreakModel {
    pub terms: Deterministic,
    pub shift: Shift,
    /// 0 for Zivot and Andrews's test.
    pub regressors: usize,
}

impl BreakModel {
    /// The `terms` gain those that shift.
    pub fn new(terms: Deterministic, shift: Shift, regressors: usize) -> Result<Self> {
        if shift == Shift::Regime && regressors == 0 {
            let message =
                format!("{} changes the slopes of a relation, and one series has none", Opt::Shift.set(shift));
            return Err(Error::usage(message, format!("use {}, trend or both", Opt::Shift.set(Shift::Level))));
        }
        let has_trend = terms == Deterministic::Trend || matches!(shift, Shift::Trend | Shift::Both);
        Ok(Self { terms: if has_trend { Deterministic::Trend } else { Deterministic::Constant }, shift, regressors })
    }

    /// The model that the settings of a test ask for, if they ask for a search.
    pub fn asked(
        terms: Deterministic,
        breaks: &[String],
        shift: Option<Shift>,
        regressors: usize,
    ) -> Result<Option<Self>> {
        if Shift::is_sought(breaks, shift)? {
            return Self::new(terms, shift.unwrap_or_default(), regressors).map(Some);
        }
        breaks.first().map_or(Ok(None), |date| {
            let help = format!("use {}; `coint rank` takes a known date", Opt::Break.set(UNKNOWN));
            Err(Error::usage(format!("this test finds the date of its break, and cannot take `{date}`"), help))
        })
    }

    /// The number of coefficients that change.
    pub fn changing(self) -> usize {
        match self.shift {
            Shift::Level | Shift::Trend => 1,
            Shift::Both => 2,
            Shift::Regime => self.terms as usize + self.regressors,
        }
    }

    /// The least t-ratio on `panel`, which is all that a draw needs.
    pub fn statistic(self, panel: &Panel, diff_lags: usize) -> Result<f64> {
        let ratios = match self.regressors {
            0 => zivot_andrews::t_ratios(self, panel, diff_lags)?,
            _ => gregory_hansen::t_ratios(self, panel, diff_lags)?,
        };
        Ok(ratios.best(panel)?.1)
    }

    /// The test of the `statistic`, by its law or by the `bootstrap` of the textbook test.
    fn test(
        self,
        statistic: f64,
        (inference, level, run): (Inference, Level, &Run),
        bootstrap: impl FnOnce(Test) -> Result<Test>,
    ) -> Result<Test> {
        match (inference, self.built_in()) {
            (Inference::Asymptotic, _) => Ok(lower_test(&*self.law(run)?, statistic, level)),
            (_, Some(law)) => bootstrap(lower_test(law, statistic, level)),
            (_, None) => Ok(Test { asymptotic_p_value: None, ..bootstrap(Test::new(statistic, 1.0))? }),
        }
    }
}

/// A value for each row on which the new regime may start.
pub(crate) struct Candidates {
    first: usize,
    values: Vec<f64>,
}

impl Candidates {
    /// The row of the least value, and that value.
    fn best(&self, panel: &Panel) -> Result<(usize, f64)> {
        let (position, value) = coint_regress::least(self.values.iter().copied()).ok_or_else(|| {
            let message =
                format!("no date leaves `{}` a regression that can be fitted in both regimes", panel.names()[0]);
            let help = format!("use a longer sample, or leave out with {} a series that seldom moves", Opt::Columns);
            Error::input(message, help)
        })?;
        Ok((self.first + position, value))
    }

    /// The outcome, whose date is at `row`.
    fn found(mut self, model: BreakModel, panel: &Panel, row: usize, diff_lags: usize, test: Test) -> Found {
        if let Some(value) = row.checked_sub(self.first).and_then(|position| self.values.get_mut(position)) {
            *value = test.statistic;
        }
        let path = StatisticPath::new(panel.stamps(), (self.first..).zip(self.values));
        let search = BreakSearch { shift: model.shift, trend: model.terms, diff_lags, path };
        Found { test, at: Break { model, row }, date: panel.stamps()[row], search }
    }
}

/// A model whose new regime starts at `row`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Break {
    pub model: BreakModel,
    pub row: usize,
}

impl Break {
    /// The deterministic columns that it adds, with their names: a step, and a trend that is 1 on its first row.
    pub fn terms(self) -> Vec<(&'static str, Column<'static>)> {
        let (BreakModel { terms, shift, .. }, regime) = (self.model, Regime::From(self.row));
        let step = (shift != Shift::Trend).then_some(("const", Column::constant().within(regime)));
        let trend = (shift != Shift::Level && terms == Deterministic::Trend)
            .then_some(("trend", Column::trend().lagged(self.row as isize - 1).within(regime)));
        step.into_iter().chain(trend).collect()
    }

    /// The number of slopes that change.
    pub fn slopes(self) -> usize {
        if self.model.shift == Shift::Regime { self.model.regressors } else { 0 }
    }
}
