//! Which of many series a relation ties together.

use coint_core::{Table, row};
use coint_linalg::{Mat, Matrix, inverse};
use coint_var_model::Regression;
use serde::Serialize;

/// A series is listed if its weight is at least this share of the largest.
const LEAST_WEIGHT: f64 = 0.25;
const MOST_LISTED: usize = 5;

/// The series with the largest weights in one relation, each weight being taken per standard deviation of its changes.
///
/// Any combination of relations is a relation. The one that is shown has a leading series, which is in no other;
/// pivoted QR picks the leaders that the relations tell apart best.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Carriers {
    /// Those series, the leading one first.
    pub series: Vec<String>,
    /// Their coefficients in their own units; the first is 1.
    pub weights: Vec<f64>,
    /// Their share of the sum of all squared weights.
    pub share: f64,
}

impl Carriers {
    pub(crate) fn of(regression: &Regression, rank: usize) -> Vec<Self> {
        let (names, relations) = (regression.design().series().names(), regression.relations(rank));
        let sizes = regression.concentrated().0.column_lengths();
        let weights = Mat::from_fn(names.len(), rank, |i, j| relations[(i, j)] * sizes[i]);
        let mut leaders = coint_linalg::pivot_columns(weights.transpose());
        leaders.sort_unstable();
        let Some(basis) = inverse(Mat::from_fn(rank, rank, |i, j| weights[(leaders[i], j)]).as_ref()) else {
            return vec![];
        };
        let weights = weights.times(basis);
        let relation = |(j, &leader): (usize, &usize)| {
            let (own, largest) = (weights.col_as_slice(j), weights.col(j).norm_max());
            let mut members: Vec<usize> =
                (0..own.len()).filter(|&i| i != leader && own[i].abs() >= LEAST_WEIGHT * largest).collect();
            members.sort_by(|&a, &b| own[b].abs().total_cmp(&own[a].abs()));
            members.insert(0, leader);
            members.truncate(MOST_LISTED);
            Self {
                series: members.iter().map(|&i| names[i].clone()).collect(),
                weights: members.iter().map(|&i| own[i] / own[leader] * sizes[leader] / sizes[i]).collect(),
                share: members.iter().map(|&i| own[i].powi(2)).sum::<f64>() / weights.col(j).squared_norm_l2(),
            }
        };
        leaders.iter().enumerate().map(relation).collect()
    }

    pub(crate) fn table(all: &[Self]) -> Table {
        let row = |(j, own): (usize, &Self)| {
            row![j + 1, coint_vecm::written(&own.series, &own.weights, usize::MAX), coint_core::percent(own.share)]
        };
        let header = ["relation", "largest terms", "share of its weight"];
        Table::new("carriers", "The series that carry each relation", header, all.iter().enumerate().map(row))
    }
}
