//! The model that all baskets of a scan share, and its columns for the fast scores.

use super::universe::{LEAST_ROWS, Universe, drift};
use coint_core::{Gaps, Result, Stamp};
use coint_linalg::{Blocks, mean};
use coint_regress::{Column, Columns, Series};
use coint_var_model::{Design, Lags, Spec, Trend};
use std::borrow::Cow;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    pub trend: Trend,
    pub lags: usize,
}

/// Where a column of a basket's regression comes from. Each series has its changes, newest first, and then its level.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Term(usize),
    Member { member: usize, column: usize },
}

impl Layout {
    pub fn spec(self) -> Spec {
        Spec { trend: self.trend, lags: Lags::Levels(self.lags), ..Spec::default() }
    }

    /// One basket for the accurate kernel.
    pub fn design(self, universe: &Universe, members: &[usize]) -> Result<Design> {
        let design = Design::new(&universe.panel(members)?, &self.spec())?;
        let Some(weights) = &universe.weights else { return Ok(design) };
        Ok(design
            .weighted(&universe.dates(members.iter().copied())[1..].iter().map(|&t| weights[t]).collect::<Vec<_>>()))
    }

    /// How many of the terms 1 and t the model has.
    pub fn terms(self) -> usize {
        self.trend.unrestricted_terms() + usize::from(self.trend.has_restricted_term())
    }

    /// The columns of one series.
    pub fn width(self) -> usize {
        self.lags + 1
    }

    pub fn blocks(self, size: usize) -> Blocks {
        Blocks {
            regressors: self.trend.unrestricted_terms() + size * (self.lags - 1),
            left: size,
            right: size + usize::from(self.trend.has_restricted_term()),
        }
    }

    /// The columns of a basket, in the order of its blocks.
    pub fn sources(self, size: usize) -> Vec<Source> {
        let outside = self.trend.unrestricted_terms();
        let own = (1..self.lags)
            .chain([0, self.lags])
            .flat_map(|column| (0..size).map(move |member| Source::Member { member, column }));
        (0..outside).map(Source::Term).chain(own).chain((outside..self.terms()).map(Source::Term)).collect()
    }

    /// The position of a column among those of [`Aligned::columns`], for the basket of the series at `positions`.
    #[inline(always)]
    pub fn index(self, source: Source, positions: impl Fn(usize) -> usize) -> usize {
        match source {
            Source::Term(term) => term,
            Source::Member { member, column } => self.terms() + self.width() * positions(member) + column,
        }
    }

    /// The fewest observations on which a basket is tested.
    pub fn least_observations(self, size: usize) -> usize {
        LEAST_ROWS.saturating_sub(self.lags).max(2 * self.blocks(size).total())
    }
}

/// Some series on some dates.
pub(crate) struct Aligned<'a> {
    pub layout: Layout,
    /// NaN where a series is blank.
    pub levels: Vec<Cow<'a, [f64]>>,
    /// What is taken off each series' changes, and off its level.
    pub centres: Vec<(f64, f64)>,
    /// The weight of each equation, with 0 for those that span a closed market.
    pub weights: Option<Vec<f64>>,
    pub rows: usize,
}

/// The positions among the `dates` that follow a closed market.
pub(crate) fn closures(universe: &Universe, dates: &[usize]) -> Gaps {
    let stamps = dates.iter().map(|&t| universe.stamps[t]).take_while(|stamp| stamp.has_time());
    Gaps::of_closures(&stamps.collect::<Vec<Stamp>>())
}

impl<'a> Aligned<'a> {
    /// `None` if the `dates` leave no equation.
    pub fn new(layout: Layout, universe: &'a Universe, series: &[usize], dates: &[usize]) -> Option<Self> {
        let equations = dates.get(layout.lags..).filter(|equations| !equations.is_empty())?;
        let (first, last) = (dates[0], dates[dates.len() - 1]);
        let on_dates = |&j: &usize| match last - first + 1 == dates.len() {
            true => Cow::from(&universe.columns[j][first..=last]),
            false => dates.iter().map(|&t| universe.columns[j][t]).collect(),
        };
        let levels: Vec<Cow<'_, [f64]>> = series.iter().map(on_dates).collect();
        let centres = |values: &Cow<'_, [f64]>| {
            let (change, level) = match mean(values) {
                whole if !whole.is_nan() => ((values[dates.len() - 1] - values[0]) / (dates.len() - 1) as f64, whole),
                _ => {
                    let present = || values.iter().filter(|value| !value.is_nan());
                    (drift(values), present().sum::<f64>() / present().count().max(1) as f64)
                }
            };
            let has_drift = layout.trend.unrestricted_terms() > 0;
            (if has_drift { change } else { 0.0 }, if layout.trend == Trend::None { 0.0 } else { level })
        };
        let mut weights = closures(universe, dates).weights(layout.lags..dates.len(), 0..layout.lags as isize);
        if let Some(own) = &universe.weights {
            let weights = weights.get_or_insert_with(|| vec![1.0; equations.len()]);
            weights.iter_mut().zip(equations).for_each(|(weight, &t)| *weight *= own[t]);
        }
        Some(Self { layout, centres: levels.iter().map(centres).collect(), levels, weights, rows: dates.len() })
    }

    /// The value of the trend on a row.
    pub fn time(&self, row: usize) -> f64 {
        row as f64 - self.rows as f64 / 2.0
    }

    /// The terms, and then the columns of each series.
    pub fn columns(&self) -> Columns<'_> {
        let of_series = self.levels.iter().zip(&self.centres).flat_map(|(values, &(drift, mean))| {
            let series = Series { name: "", values, size: 0.0 };
            let changes = (0..self.layout.lags as isize).map(move |lag| Column::change(series).lagged(lag).less(drift));
            changes.chain([Column::level(series).lagged(1).less(mean)])
        });
        let terms = [Column::constant(), Column::trend().less(-self.time(0))].into_iter().take(self.layout.terms());
        Columns::new(terms.chain(of_series).collect(), self.layout.lags..self.rows).weighted(self.weights.as_deref())
    }
}
