use coint_core::{Cell, Table, row};
use coint_linalg::{Blocks, Canonical, Factor, Mat, MatRef, Matrix, beside};
use coint_var_model::{ChiSquared, Regression};
use serde::Serialize;

const MOST_SWITCHES: usize = 200;

/// Three likelihood-ratio tests of one series' role in the relations (Johansen and Juselius 1990, 1992).
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct SeriesTests {
    /// The series.
    pub series: String,
    /// It is in no relation.
    pub exclusion: Option<ChiSquared>,
    /// It is a relation by itself, with the restricted deterministic terms.
    pub stationarity: Option<ChiSquared>,
    /// It adjusts to no relation.
    pub weak_exogeneity: Option<ChiSquared>,
}

/// Σ −ln(1 − λ) over the `rank` best combinations of `right`, and their weights.
fn reduced_rank(
    given: MatRef<'_, f64>,
    left: MatRef<'_, f64>,
    right: MatRef<'_, f64>,
    rank: usize,
    needs_weights: bool,
) -> Option<(f64, Mat<f64>)> {
    let blocks = Blocks { regressors: given.ncols(), left: left.ncols(), right: right.ncols() };
    let canonical = Canonical::new(&Factor::of(beside(&[given, left, right]).as_ref()).ok()?, blocks);
    let weights = if needs_weights { canonical.right_vectors(rank) } else { Mat::new() };
    Some((canonical.log_terms()[..rank].iter().sum(), weights))
}

fn without(matrix: MatRef<'_, f64>, column: usize) -> Mat<f64> {
    beside(&[matrix.get(.., ..column), matrix.get(.., column + 1..)])
}

impl SeriesTests {
    /// The tests of each series, for a rank from 1 to K − 1.
    pub(crate) fn all(regression: &Regression, rank: usize) -> Vec<Self> {
        let (design, blocks) = (regression.design(), regression.design().blocks());
        let (changes, levels) = regression.concentrated();
        let (free, none) = (regression.canonical().log_terms()[..rank].iter().sum::<f64>(), changes.get(.., ..0));
        let test = |restricted: Option<f64>, df: usize| {
            restricted.map(|sum| ChiSquared::new(design.observations() as f64 * (free - sum), df))
        };
        let stochastic = blocks.left + design.model().weakly_exogenous.len();
        let of = |(j, series): (usize, &String)| {
            let (own, others) = (beside(&[levels.subcols(j, 1), levels.get(.., stochastic..)]), without(levels, j));
            let excluded = reduced_rank(none, changes, others.as_ref(), rank, false);
            let exogenous = reduced_rank(changes.subcols(j, 1), without(changes, j).as_ref(), levels, rank, false);
            Self {
                series: series.clone(),
                exclusion: test(excluded.map(|(sum, _)| sum), rank),
                stationarity: test(stationary(changes, own.as_ref(), others.as_ref(), rank), stochastic - rank),
                weak_exogeneity: test(exogenous.map(|(sum, _)| sum), rank),
            }
        };
        design.series().names().iter().enumerate().map(of).collect()
    }

    pub(crate) fn table(tests: &[Self]) -> Table {
        let row = |tests: &Self| {
            let cells = [tests.exclusion, tests.stationarity, tests.weak_exogeneity].into_iter();
            let cells = cells
                .flat_map(|test| row![test.map(|test| test.statistic), test.map(|test| Cell::PValue(test.p_value))]);
            row![&tests.series].into_iter().chain(cells).collect()
        };
        let header =
            ["series", "excluded", "p excluded", "stationary", "p stationary", "weakly exogenous", "p exogenous"];
        Table::new(
            "series-tests",
            "Likelihood-ratio tests of each series, without the restrictions",
            header,
            tests.iter().map(row),
        )
        .on_screen(10)
    }
}

/// One relation from `own` and the rest from `others`, by switching between the two. They share the
/// deterministic terms, which makes the plain switch crawl, so each move is doubled while that helps.
fn stationary(changes: MatRef<'_, f64>, own: MatRef<'_, f64>, others: MatRef<'_, f64>, rank: usize) -> Option<f64> {
    let (none, is_settled) = (changes.get(.., ..0), rank == 1 || own.ncols() == 1);
    let completed = |first: &Mat<f64>| {
        let first = own.times(first);
        let alone = reduced_rank(none, changes, first.as_ref(), 1, false)?.0;
        let (rest, weights) = reduced_rank(first.as_ref(), changes, others, rank - 1, !is_settled)?;
        Some((alone + rest, weights))
    };
    let mut first = reduced_rank(none, changes, own, 1, true)?.1;
    let (mut best, mut rest) = completed(&first)?;
    if is_settled {
        return Some(best);
    }
    for _ in 0..MOST_SWITCHES {
        let (before, next) = (best, reduced_rank(others.times(&rest).as_ref(), changes, own, 1, true)?.1);
        let scores = own.times(&first);
        let mut step = next.scaled(scores.squared_norm_l2() / own.times(&next).t_times(&scores)[(0, 0)]) - &first;
        while let Some(better) = completed(&(&first + &step)).filter(|(sum, _)| *sum > best + 1e-13) {
            (first, step, (best, rest)) = (&first + &step, step.scaled(2.0), better);
        }
        if best < before + 1e-11 {
            return Some(best);
        }
    }
    None
}
