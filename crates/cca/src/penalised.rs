//! Ridge, PLS and sparse CCA.

use crate::data::Data;
use crate::pairs::{Pairs, Roots, penalised_covariance, split};
use crate::{Analysis, Cca, CcaMethod, Regularisation};
use coint_core::{Code, Error, Opt, Result, Warning};
use coint_linalg::{Mat, MatRef, Matrix, Svd, add_product, symmetric_eigenvalues};

const FOLDS: usize = 5;
const SPARSE_COMPONENTS: usize = 3;
const MOST_ITERATIONS: usize = 5000;
/// Ridge penalties as multiples of a block's mean variance, and L1 bounds.
const RIDGE_GRID: [f64; 6] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0];
const SPARSE_GRID: [f64; 6] = [0.1, 0.2, 0.3, 0.45, 0.65, 1.0];

pub(crate) fn analyse(mut data: Data, settings: &Cca) -> Result<Analysis> {
    let root = data.root();
    let roots = split(&root, data.preparation.left);
    let (penalty, held_out) = match settings.penalty {
        None if settings.method != CcaMethod::Pls => {
            cross_validate(&data, roots, settings).map(|(penalty, score)| (Some(penalty), Some(score)))?
        }
        given => (given, None),
    };
    let components = settings.components.unwrap_or(if settings.method == CcaMethod::Sparse {
        SPARSE_COMPONENTS
    } else {
        usize::MAX
    });
    let (pairs, converged) = fit(roots, penalty.unwrap_or_default(), components, settings);
    if !converged {
        let message = format!(
            "the sparse weights were still moving after {MOST_ITERATIONS} rounds; two pairs may be nearly tied"
        );
        data.warnings.push(Warning::new(Code::Approximate, message));
    }
    let regularisation = Regularisation { penalty, cross_validated_correlation: held_out, kernel: None };
    let mut analysis = Analysis { regularisation, ..Analysis::new(data, roots, pairs, settings) };
    if let Some(penalty) = penalty.filter(|_| settings.method == CcaMethod::Ridge) {
        let conditions = |side: usize| {
            Some(
                [0.0, penalty[side]]
                    .map(|penalty| condition(penalised_covariance(roots[side], penalty, settings.smooth))),
            )
        };
        (analysis.left.condition, analysis.right.condition) = (conditions(0), conditions(1));
    }
    Ok(analysis)
}

fn condition(covariance: Mat<f64>) -> Option<f64> {
    let values = symmetric_eigenvalues(covariance.as_ref(), covariance.nrows());
    Some(values[0] / values[values.len() - 1]).filter(|ratio| (0.0..1e14).contains(ratio))
}

/// The pairs, and whether their iteration converged.
fn fit(roots: Roots<'_>, penalty: [f64; 2], components: usize, settings: &Cca) -> (Pairs, bool) {
    let components = components.min(roots[0].nrows());
    match settings.method {
        CcaMethod::Sparse => sparse(roots[0].t_times(roots[1]), penalty, components),
        CcaMethod::Ridge => (Pairs::ridge(roots, penalty, settings.smooth).truncated(components), true),
        _ => {
            let Svd { u, values, v } = Svd::new(roots[0].t_times(roots[1]).as_ref());
            (Pairs { values, weights: [u, v] }.truncated(components), true)
        }
    }
}

/// Alternates between the two weight vectors, and then takes the pair off the cross-covariance.
fn sparse(mut cross: Mat<f64>, penalty: [f64; 2], components: usize) -> (Pairs, bool) {
    let components = components.min(cross.nrows()).min(cross.ncols());
    let mut pairs =
        Pairs { values: vec![], weights: [cross.nrows(), cross.ncols()].map(|count| Mat::zeros(count, components)) };
    let mut all_converged = true;
    for pair in 0..components {
        let (mut left, mut right) = (Mat::zeros(cross.nrows(), 1), Svd::new(cross.as_ref()).v.subcols(0, 1).to_owned());
        all_converged &= (0..MOST_ITERATIONS).any(|_| {
            left = soft_threshold(cross.times(&right), penalty[0]);
            let before = std::mem::replace(&mut right, soft_threshold(cross.t_times(&left), penalty[1]));
            (before - &right).norm_max() < 1e-9
        });
        let value = left.t_times(cross.times(&right))[(0, 0)];
        add_product(cross.as_mut(), left.as_ref(), right.transpose(), -value);
        pairs.values.push(value);
        pairs
            .weights
            .iter_mut()
            .zip([left, right])
            .for_each(|(weights, own)| weights.subcols_mut(pair, 1).copy_from(own));
    }
    (pairs, all_converged)
}

/// The unit vector most aligned with `target` whose L1 norm is at most `share`·√length, or 1.
fn soft_threshold(target: Mat<f64>, share: f64) -> Mat<f64> {
    let bound = (share * (target.nrows() as f64).sqrt()).max(1.0 + 1e-12);
    let shrunk = |cut: f64| Mat::from_fn(target.nrows(), 1, |i, _| target[(i, 0)] - target[(i, 0)].clamp(-cut, cut));
    let fits = |cut: f64| shrunk(cut).norm_l1() <= bound * shrunk(cut).norm_l2();
    let (mut low, mut high) = (0.0, if fits(0.0) { 0.0 } else { target.norm_max() * (1.0 - 1e-9) });
    while high - low > 1e-13 * high {
        let middle = (low + high) / 2.0;
        *(if fits(middle) { &mut high } else { &mut low }) = middle;
    }
    shrunk(high).scaled(shrunk(high).norm_l2().max(f64::MIN_POSITIVE).recip())
}

/// The penalties whose first pair correlates best on held-out runs of rows, and that correlation.
/// The grid is searched along its diagonal, and then along each block's own penalty.
fn cross_validate(data: &Data, roots: Roots<'_>, settings: &Cca) -> Result<([f64; 2], f64)> {
    let (count, left) = (data.rows.nrows(), data.preparation.left);
    if data.panel.is_none() || count < 3 * FOLDS {
        return Err(Error::usage(
            format!("choosing the penalty needs at least {} rows of data", 3 * FOLDS + 1),
            format!("give it with {}", Opt::Penalty),
        ));
    }
    let mean_variance = |root: MatRef<'_, f64>| root.squared_norm_l2() / root.ncols() as f64;
    let penalty = |steps: [usize; 2]| {
        [0, 1].map(|side| {
            if settings.method == CcaMethod::Sparse {
                SPARSE_GRID[steps[side]]
            } else {
                RIDGE_GRID[steps[side]] * mean_variance(roots[side])
            }
        })
    };
    let held = |fold: usize| fold * count / FOLDS..(fold + 1) * count / FOLDS;
    let training = |fold: usize| {
        let (gap, rows) = (held(fold), count - held(fold).len());
        crate::data::compressed(
            Mat::from_fn(rows, data.rows.ncols(), |i, j| data.rows[(if i < gap.start { i } else { i + gap.len() }, j)])
                .as_ref(),
        )
    };
    let trainings: Vec<Mat<f64>> = (0..FOLDS).map(training).collect();
    let mut best = ([0, 0], f64::MIN);
    for moving in [[true, true], [true, false], [false, true]] {
        let start = best.0;
        let steps = |step: usize| [0, 1].map(|side| if moving[side] { step } else { start[side] });
        let score = |unit: usize| {
            let (step, fold) = (unit / FOLDS, unit % FOLDS);
            let pairs = fit(split(&trainings[fold], left), penalty(steps(step)), 1, settings).0;
            Ok(pairs
                .moments(split(&data.rows, left).map(|block| block.get(held(fold), ..)))
                .1
                .first()
                .copied()
                .unwrap_or(0.0))
        };
        let scores: Vec<f64> = settings
            .run
            .map("cross-validating", RIDGE_GRID.len() * FOLDS, score)?
            .chunks(FOLDS)
            .map(coint_linalg::mean)
            .collect();
        best = (0..scores.len())
            .map(|step| (steps(step), scores[step]))
            .fold(best, |best, next| if next.1 > best.1 { next } else { best });
    }
    Ok((penalty(best.0), best.1))
}
