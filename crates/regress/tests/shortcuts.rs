//! Each recursion against the sums that it stands for.

use coint_linalg::{Mat, Matrix};
use coint_regress::{Column, Columns, Series, long_run_covariance};

fn patternless(rows: usize, columns: usize) -> Mat<f64> {
    Mat::from_fn(rows, columns, |t, j| (((t * t + 7 * t * j + j) as f64).sin() * 1e4).fract())
}

#[test]
fn the_factor_of_many_lags_is_that_of_their_products() {
    let data = patternless(700, 2);
    let series = [0, 1].map(|j| Series::new("x", data.col_as_slice(j)));
    let changes = (-12..=12).flat_map(|lag| series.map(|own| Column::change(own).lagged(lag)));
    let columns =
        Columns::new([Column::constant()].into_iter().chain(changes).chain([Column::trend()]).collect(), 13..688);
    let (fast, plain) = (columns.factor_of_lags(3..51, 2).unwrap(), columns.factor().unwrap());
    assert!((fast.lower() - plain.lower()).norm_max() < 1e-8);
}

#[test]
fn the_long_run_covariance_is_the_weighted_sum_of_its_lags() {
    let rows = patternless(50, 2);
    for bandwidth in [0, 1, 7, 49, 80] {
        let lagged = |lag: usize| rows.get(lag.., ..).t_times(rows.get(..50 - lag, ..));
        let term = |lag: usize| lagged(lag).scaled((1.0 - lag as f64 / (bandwidth + 1) as f64) / 50.0);
        let expected = (1..=bandwidth.min(49)).fold(term(0), |sum, lag| sum + term(lag));
        assert!((&long_run_covariance(rows.as_ref(), bandwidth)[0] - expected).norm_max() < 1e-12);
    }
}
