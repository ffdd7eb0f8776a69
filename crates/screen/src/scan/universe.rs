//! The series that a scan draws its baskets from.

use coint_core::{Code, Panel, Ragged, Result, Stamp, Warning, listed};
use coint_linalg::{dot, mean};
use std::ops::Range;

/// A series, or a basket's common sample, with fewer rows is left out.
pub(crate) const LEAST_ROWS: usize = 30;
/// So many blank rows at the end may be a holiday or a late quote.
const LONGEST_PAUSE: usize = 5;

#[derive(Debug, Clone)]
pub(crate) struct Universe {
    pub names: Vec<String>,
    pub stamps: Vec<Stamp>,
    /// NaN where a series is blank.
    pub columns: Vec<Vec<f64>>,
    /// The weight of the change that ends on each date, if the dates are weighted by their volatility.
    pub weights: Option<Vec<f64>>,
}

/// Whether a series has been blank at its end for longer than a pause, and than twice its usual spacing.
pub(crate) fn is_delisted(column: &[f64]) -> bool {
    let Some(last) = column.iter().rposition(|value| !value.is_nan()) else { return true };
    let span = column[..=last].iter().skip_while(|value| value.is_nan()).count();
    let silence = column.len() - 1 - last;
    silence > LONGEST_PAUSE && silence > 2 * span / present(column).len()
}

fn present(column: &[f64]) -> Vec<f64> {
    column.iter().copied().filter(|value| !value.is_nan()).collect()
}

/// The mean change from each value to the next, across any blanks.
pub(crate) fn drift(column: &[f64]) -> f64 {
    let present = || column.iter().filter(|value| !value.is_nan());
    let ends = present().next().zip(present().next_back());
    ends.map_or(0.0, |(first, last)| (last - first) / (present().count() - 1).max(1) as f64)
}

/// The centred changes at unit length, or `None` if they are rounding error alone.
fn shape(values: &[f64]) -> Option<Vec<f64>> {
    let mut changes: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let drift = mean(&changes);
    changes.iter_mut().for_each(|change| *change -= drift);
    let length = dot(&changes, &changes).sqrt();
    (length > 1e-14 * dot(values, values).sqrt()).then(|| changes.iter().map(|change| change / length).collect())
}

impl Universe {
    /// Some `rows` of some `series`.
    pub fn of(data: &Ragged, series: &[usize], rows: Range<usize>) -> Self {
        let own = |&j: &usize| (data.names()[j].clone(), data.column(j)[rows.clone()].to_vec());
        let (names, columns) = series.iter().map(own).unzip();
        Self { names, stamps: data.stamps()[rows].to_vec(), columns, weights: None }
    }

    /// Those of the `series` that can be tested on these `rows`, and warnings that name the others.
    pub fn testable(data: &Ragged, series: &[usize], rows: Range<usize>) -> (Vec<usize>, Vec<Warning>) {
        let (mut short, mut constant, mut signatures) = (vec![], vec![], vec![]);
        let column = |j: usize| &data.column(j)[rows.clone()];
        let own = |j: usize| present(column(j));
        // Copies of a series have the same projection on any fixed vector, which finds them without comparing all pairs.
        let probe: Vec<f64> = (0..rows.len()).map(|t| ((t * t + 1) as f64).sin()).collect();
        for (j, name) in series.iter().map(|&j| (j, &data.names()[j])) {
            match Some(own(j)).filter(|values| values.len() >= LEAST_ROWS).map(|values| shape(&values)) {
                None => short.push(name),
                Some(None) => constant.push(name),
                Some(Some(shape)) => signatures.push((dot(&shape, &probe).abs(), j)),
            }
        }
        signatures.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut kept, mut warnings) = (vec![], vec![]);
        for near in signatures.chunk_by_mut(|a, b| b.0 - a.0 < 1e-9) {
            near.sort_by_key(|&(_, j)| j);
            let first = kept.len();
            for &(_, j) in &*near {
                let same_dates =
                    |other: usize| column(j).iter().zip(column(other)).all(|(a, b)| a.is_nan() == b.is_nan());
                let same_shape = |other: usize| {
                    shape(&own(j)).zip(shape(&own(other))).is_some_and(|(a, b)| dot(&a, &b).abs() > 1.0 - 1e-14)
                };
                match kept[first..].iter().copied().find(|&other| same_dates(other) && same_shape(other)) {
                    Some(other) => {
                        warnings.push(format!("skipped `{}`, which repeats `{}`", data.names()[j], data.names()[other]))
                    }
                    None => kept.push(j),
                }
            }
        }
        kept.sort_unstable();
        warnings.extend(
            (!short.is_empty()).then(|| format!("skipped {}, with fewer than {LEAST_ROWS} values", listed(&short))),
        );
        warnings.extend(
            (!constant.is_empty()).then(|| format!("skipped {}, constant or a straight line", listed(&constant))),
        );
        (kept, warnings.into_iter().map(|text| Warning::new(Code::SkippedColumn, text)).collect())
    }

    /// The rows on which all `members` have a value.
    pub fn dates(&self, members: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut dates: Vec<usize> = (0..self.stamps.len()).collect();
        members.into_iter().for_each(|j| dates.retain(|&t| !self.columns[j][t].is_nan()));
        dates
    }

    /// Some series on the dates on which all of them have a value.
    pub fn panel(&self, members: &[usize]) -> Result<Panel> {
        let dates = self.dates(members.iter().copied());
        let own = |&j: &usize| (self.names[j].clone(), dates.iter().map(|&t| self.columns[j][t]).collect());
        let (names, columns) = members.iter().map(own).unzip();
        Panel::new(names, dates.iter().map(|&t| self.stamps[t]).collect(), columns)
    }

    /// The positions of the series with these `names`.
    pub fn positions(&self, names: &[String]) -> Vec<usize> {
        names.iter().filter_map(|name| self.names.iter().position(|own| own == name)).collect()
    }
}
