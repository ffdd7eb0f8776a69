//! The coefficients on parts of the sample: before and after a date, and up to each date.

use super::ratios::{Ratios, changing};
use coint_core::{Array, Stamp};
use coint_linalg::{Blocks, Factor, Mat, Matrix, add_gram, concat};
use coint_regress::ReducedRank;
use coint_var_model::Regression;
use coint_vecm::normalised;
use serde::Serialize;

const MOST_ENDS: usize = 100;
/// The estimates start from so many rows for each column. With fewer, every eigenvalue is near 1.
const ROWS_PER_COLUMN: usize = 3;

/// The estimates on the rows up to each of at most 100 dates, with the short-run terms held at those of the whole sample
/// (Hansen and Johansen 1999). Under constancy they settle.
#[derive(Debug, Clone, Default, Serialize, schemars::JsonSchema)]
pub struct RecursiveEstimates {
    /// The last date of each sample.
    pub dates: Vec<Stamp>,
    /// The r largest eigenvalues, by date.
    pub eigenvalues: Vec<Vec<f64>>,
    /// β, by date, series and relation.
    #[serde(with = "Array")]
    pub beta: Vec<Mat<f64>>,
    /// α, likewise.
    #[serde(with = "Array")]
    pub alpha: Vec<Mat<f64>>,
}

/// The rows of β that belong to series, and not to deterministic terms.
pub(super) fn series_rows(regression: &Regression) -> usize {
    regression.blocks().left + regression.design().model().weakly_exogenous.len()
}

impl RecursiveEstimates {
    /// From so many equations on as `first` says. A sample in which a dummy is still 0 is left out.
    pub(super) fn new(regression: &Regression, ratios: &Ratios<'_>, rank: usize, first: usize) -> Self {
        let (design, blocks, shown) = (regression.design(), regression.blocks(), series_rows(regression));
        let (given, order, last) = (blocks.regressors, blocks.left + blocks.right, design.rows().len());
        let first = first.max(ROWS_PER_COLUMN * order).min(last);
        let step = (last - first + 1).div_ceil(MOST_ENDS);
        let mut ends = (first + (last - first) % step..=last).step_by(step).peekable();
        let (mut found, mut gram, mut done) = (Self::default(), Mat::zeros(order, order), 0);
        for piece in ratios.pieces() {
            let (rows, start) = (piece.get(given.., ..).transpose(), done);
            while done < start + rows.nrows() {
                let end = ends.peek().map_or(last, |&end| end).min(start + rows.nrows());
                add_gram(gram.as_mut(), rows.get(done - start..end - start, ..), 1.0);
                done = end;
                let estimated = |_| {
                    let columns =
                        regression.factor().lower().get(given.., given..).times(Factor::of_gram(gram.clone())?.lower());
                    let own =
                        ReducedRank::new(Factor::of(columns.transpose()).ok()?, Blocks { regressors: 0, ..blocks });
                    Some((own.fit(normalised(own.relations(rank), regression)).ok()?, own.canonical().eigenvalues()))
                };
                if let Some((fit, eigenvalues)) = ends.next_if_eq(&end).and_then(estimated) {
                    found.dates.push(design.series().stamps()[design.lags() + end - 1]);
                    found.eigenvalues.push(eigenvalues[..rank].to_vec());
                    found.beta.push(fit.beta.subrows(0, shown).to_owned());
                    found.alpha.push(fit.alpha);
                }
            }
        }
        found
    }
}

/// The `columns` from the equation `cut` on, and 0 before it.
fn after(mut columns: Mat<f64>, cut: usize) -> Mat<f64> {
    columns.subrows_mut(0, cut).fill(0.0);
    columns
}

/// β before and after a change at `cut`.
pub(super) fn split_beta(regression: &Regression, rank: usize, cut: usize) -> Option<[Mat<f64>; 2]> {
    let (design, blocks, shown) = (regression.design(), regression.blocks(), series_rows(regression));
    let (data, columns) = (design.columns(design.variables()).to_matrix(), changing(design).collect::<Vec<_>>());
    let added = after(Mat::from_fn(data.nrows(), columns.len(), |t, j| data[(t, columns[j])]), cut);
    let wider = Blocks { right: blocks.right + columns.len(), ..blocks };
    let beta = ReducedRank::new(Factor::of(concat![[data, added]].as_ref()).ok()?, wider).relations(rank);
    let (old, change) =
        (beta.subrows(0, shown), beta.subrows(blocks.right + design.trend().unrestricted_terms(), shown));
    Some([old.to_owned(), old + change].map(|beta| normalised(beta, regression)))
}

/// α before and after a change at `cut`.
pub(super) fn split_alpha(
    regression: &Regression,
    ratios: &Ratios<'_>,
    rank: usize,
    cut: usize,
) -> Option<[Mat<f64>; 2]> {
    let (design, given) = (regression.design(), regression.blocks().regressors);
    let coordinates = ratios.gaps(&normalised(regression.relations(rank), regression));
    let data = design.columns(design.variables()).to_matrix();
    let gaps = data.times(regression.factor().lower().solve_lower_t(coordinates));
    let (short_run, changes) = (data.subcols(0, given), data.subcols(given, regression.blocks().left));
    let (columns, used) = (concat![[short_run, gaps, after(gaps.clone(), cut), changes]], given + 2 * rank);
    let coefficients = Factor::of(columns.as_ref()).ok()?.regress(used, used..columns.ncols());
    let (old, change) = coefficients.get(given.., ..).transpose().split_at_col(rank);
    Some([old.to_owned(), old + change])
}
