//! How many dates a bootstrap must keep together for the volatility to stay as persistent as it is.

use coint_linalg::{Mat, Matrix, dot, mean};

/// An autocorrelation has died out once so many in a row are insignificant.
const QUIET_LAGS: usize = 5;

/// The rule of Politis and White (2004) for circular blocks, on the lengths of the `standardised` residuals,
/// which have a column for each date. It gives 1 if their volatility does not cluster.
pub fn block_length(standardised: &Mat<f64>) -> usize {
    let mut sizes = standardised.column_lengths();
    let (centre, dates) = (mean(&sizes), sizes.len() as f64);
    sizes.iter_mut().for_each(|size| *size -= centre);
    let (longest, variance) = ((3.0 * dates.sqrt()).min(dates / 8.0).max(1.0), dot(&sizes, &sizes));
    let correlation = |lag: usize| dot(&sizes, sizes.get(lag..).unwrap_or_default()) / variance;
    let is_quiet = |lag: usize| correlation(lag).abs() < 2.0 * (dates.log10() / dates).sqrt();
    let most = dates.sqrt() as usize;
    let reach = 2 * (0..most).find(|&last| (last + 1..=last + QUIET_LAGS).all(is_quiet)).unwrap_or(most);
    let tapered = |lag: usize| 2.0 * correlation(lag) * (2.0 - 2.0 * lag as f64 / reach as f64).min(1.0);
    let level = 1.0 + (1..reach).map(tapered).sum::<f64>();
    let slope: f64 = (1..reach).map(|lag| lag as f64 * tapered(lag)).sum();
    ((1.5 * (slope / level).powi(2) * dates).cbrt().min(longest) as usize).max(1)
}

#[test]
fn blocks_are_long_only_where_volatility_clusters() {
    let length = |errors| {
        let changes =
            coint_var_model::Simulation { rows: 2000, errors, ..Default::default() }.run().unwrap().changes().unwrap();
        block_length(&changes.to_matrix().transpose().to_owned())
    };
    assert_eq!(length(coint_var_model::Errors::T), 1);
    assert!(length(coint_var_model::Errors::Garch) > 30);
}
