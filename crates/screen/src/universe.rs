//! The series that a scan draws its baskets from.

use coint_core::{Code, Missing, Panel, Ragged, Result, Stamp, Warning, listed};
use coint_linalg::{dot, mean};
use std::collections::HashMap;

/// A series, or a basket's common sample, with fewer rows is left out.
pub(crate) const LEAST_ROWS: usize = 30;

#[derive(Clone)]
pub(crate) struct Universe {
    pub names: Vec<String>,
    pub stamps: Vec<Stamp>,
    /// NaN where a series is blank.
    pub columns: Vec<Vec<f64>>,
}

fn present(column: &[f64]) -> Vec<f64> {
    column.iter().copied().filter(|value| !value.is_nan()).collect()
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
    /// The first `rows` rows of the series that can be tested, and a warning that names the others.
    pub fn new(data: &Ragged, rows: usize) -> (Self, Vec<Warning>) {
        let (mut short, mut constant, mut signatures) = (vec![], vec![], vec![]);
        let own = |j: usize| present(&data.column(j)[..rows]);
        // Copies of a series have the same projection on any fixed vector, which finds them without comparing all pairs.
        let probe: Vec<f64> = (0..rows).map(|t| ((t * t + 1) as f64).sin()).collect();
        for (j, name) in data.names().iter().enumerate() {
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
                let same_dates = |other: usize| {
                    data.column(j).iter().zip(data.column(other)).take(rows).all(|(a, b)| a.is_nan() == b.is_nan())
                };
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
        let (names, columns) = kept.iter().map(|&j| (data.names()[j].clone(), data.column(j)[..rows].to_vec())).unzip();
        (
            Self { names, stamps: data.stamps()[..rows].to_vec(), columns },
            warnings.into_iter().map(|text| Warning::new(Code::SkippedColumn, text)).collect(),
        )
    }

    /// The largest set of series that have values on the very same dates.
    pub fn core(&self) -> Vec<usize> {
        let mut patterns: HashMap<Vec<bool>, Vec<usize>> = HashMap::new();
        for (j, column) in self.columns.iter().enumerate() {
            patterns.entry(column.iter().map(|value| value.is_nan()).collect()).or_default().push(j);
        }
        patterns.into_values().max_by_key(|members| (members.len(), members[0])).unwrap_or_default()
    }

    /// Some series on the dates on which all of them have a value.
    pub fn panel(&self, members: &[usize]) -> Result<Panel> {
        let (names, columns) = members.iter().map(|&j| (self.names[j].clone(), self.columns[j].clone())).unzip();
        Ragged::new(names, self.stamps.clone(), columns)?.complete(Missing::Drop)
    }
}
