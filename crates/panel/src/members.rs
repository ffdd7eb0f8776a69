//! The units that can be used, as the statistics see them.

use crate::long_panel::{LongPanel, Reason, Skipped, calendar, places};
use coint_core::{Error, Opt, Panel, Result, Stamp};
use coint_linalg::batch::Lanes;
use coint_monte_carlo::Run;
use coint_regress::{Column, Columns, LeastSquares, Series};
use coint_single_equation::Deterministic;
use coint_var_model::{Design, Lags, Spec, Trend};

/// The degrees of freedom that each regression must keep. With fewer, a t-ratio has no stable variance.
const LEAST_FREEDOM: usize = 4;

/// One unit.
pub(crate) struct Member<'a> {
    pub name: &'a String,
    /// Its series as they were given.
    pub given: &'a Panel,
    /// The same less their deterministic terms, which changes no statistic and saves digits.
    pub series: Panel,
    /// The place of each of its rows in the calendar.
    pub dates: Vec<usize>,
}

/// The units, and what their regressions share.
pub(crate) struct Members<'a> {
    pub all: Vec<Member<'a>>,
    pub calendar: Vec<Stamp>,
    pub terms: Deterministic,
    pub skipped: Skipped,
    /// 1 and t, as far as the model has them.
    term_columns: Vec<Vec<Lanes>>,
}

/// The fewest rows for the regressions of so many `variables`, each with or without their cross-sectional means.
pub(crate) fn least_rows(variables: usize, terms: Deterministic, lags: usize) -> usize {
    let system = variables * (lags + 1);
    lags + terms as usize + system.max(system - 1 + LEAST_FREEDOM).max(2 * lags + 1 + LEAST_FREEDOM)
}

/// The VAR of one unit. A trend lies in the relations, so that the series have no quadratic one.
pub(crate) fn design(series: &Panel, terms: Deterministic, lags: usize) -> Result<Design> {
    let trend = [Trend::None, Trend::Constant, Trend::RestrictedTrend][terms as usize];
    Design::new(series, &Spec { trend, lags: Lags::Levels(lags), ..Spec::default() })
}

fn undated(names: &[String], columns: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Result<Panel> {
    Panel::from_columns(names.iter().zip(columns))
}

fn detrended(given: &Panel, terms: Deterministic) -> Result<Panel> {
    let residuals = |(name, values): (&String, &[f64])| {
        if terms == Deterministic::None {
            return Ok(values.to_vec());
        }
        let target = Column::level(Series::new(name, values)).less(coint_linalg::mean(values));
        let columns = [Column::constant(), Column::trend()].into_iter().take(terms as usize).chain([target]);
        let fit = LeastSquares::new(Columns::new(columns.collect(), 0..values.len()), 1)?;
        Ok(fit.residuals().col_as_slice(0).to_vec())
    };
    undated(given.names(), given.names().iter().zip(given.columns()).map(residuals).collect::<Result<Vec<_>>>()?)
}

/// Whether the VAR of this order can be fitted to the series as they were given, with the rounding error of those.
fn check(given: &Panel, terms: Deterministic, lags: usize) -> std::result::Result<(), Reason> {
    let needed = least_rows(given.series(), terms, lags);
    if given.rows() < needed {
        let cause = format!("there are fewer than the {needed} rows that the model needs with {}", Opt::Lags.set(lags));
        return Err(Reason {
            cause,
            help: Error::TooFewRows { rows: given.rows(), needed, purpose: String::new() }.help(),
        });
    }
    let fit = || design(&undated(given.names(), given.columns())?, terms, lags)?.regress();
    fit().map(drop).map_err(Reason::from)
}

impl From<Error> for Reason {
    fn from(cause: Error) -> Self {
        Self { cause: cause.to_string(), help: cause.help() }
    }
}

impl<'a> Members<'a> {
    /// The units to which a model of the order `lags` can be fitted.
    pub fn new(panel: &'a LongPanel, terms: Deterministic, lags: usize, run: &Run) -> Result<Self> {
        let member = |unit: usize| {
            let (name, given) = &panel.units[unit];
            let series = check(given, terms, lags).and_then(|()| Ok(detrended(given, terms)?));
            Ok(series.map(|series| Member { name, given, series, dates: vec![] }))
        };
        let (mut all, mut skipped) = (vec![], panel.skipped.clone());
        for (found, (name, _)) in
            run.map("checking the units", panel.units.len(), member)?.into_iter().zip(&panel.units)
        {
            found.map_or_else(|reason| skipped.add(name, reason), |member| all.push(member));
        }
        Self { all, calendar: vec![], terms, skipped, term_columns: vec![] }.placed()
    }

    /// Those that also bear the order `lags`, and each variable alone its own of the `root_lags`.
    pub fn bearing(mut self, lags: usize, root_lags: &[usize]) -> Result<Self> {
        self.all.retain(|Member { name, given, .. }| {
            let alone = |(j, &lags): (usize, &usize)| check(&given.take(&[j]), self.terms, lags);
            let found = check(given, self.terms, lags).and_then(|()| root_lags.iter().enumerate().try_for_each(alone));
            found.map_err(|reason| self.skipped.add(name, reason)).is_ok()
        });
        self.placed()
    }

    fn placed(mut self) -> Result<Self> {
        self.skipped.check(self.all.iter().map(|member| member.name))?;
        self.calendar = calendar(self.all.iter().map(|member| member.given.stamps()));
        self.all.iter_mut().for_each(|member| member.dates = places(member.given.stamps(), &self.calendar));
        let longest = self.all.iter().map(|member| member.dates.len()).max().unwrap_or(0);
        let power = |power: i32| (0..longest).map(|t| Lanes::splat((t as f64).powi(power))).collect();
        self.term_columns = (0..self.terms as i32).map(power).collect();
        Ok(self)
    }

    pub fn variables(&self) -> usize {
        self.all[0].series.series()
    }

    pub fn median_rows(&self) -> usize {
        let mut rows: Vec<usize> = self.all.iter().map(|member| member.dates.len()).collect();
        *rows.select_nth_unstable(self.all.len() / 2).1
    }

    /// The deterministic terms over so many `rows`.
    pub fn term_columns(&self, rows: usize) -> Vec<&[Lanes]> {
        self.term_columns.iter().map(|column| &column[..rows]).collect()
    }

    /// Whether all units have the same value of a variable on each date, as they would of an oil price.
    pub fn share(&self, variable: usize) -> bool {
        let mut seen = vec![None; self.calendar.len()];
        self.all.iter().all(|member| {
            let mut values = member.dates.iter().zip(member.given.column(variable));
            values.all(|(&date, value)| *seen[date].get_or_insert(value) == value)
        })
    }
}
