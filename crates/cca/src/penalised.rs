//! Ridge, PLS and sparse CCA.

use crate::data::Data;
use crate::pairs::{Pairs, Roots, split};
use crate::sparse::{self, MOST_ITERATIONS};
use crate::whitener::Whitener;
use crate::{Analysis, Cca, CcaMethod, Regularisation};
use coint_core::{Code, Error, Opt, Result, Warning};
use coint_linalg::{Mat, MatRef};

const FOLDS: usize = 5;
const SPARSE_COMPONENTS: usize = 3;
/// Ridge penalties as multiples of a block's mean variance, and L1 bounds.
const RIDGE_GRID: [f64; 6] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0];
const SPARSE_GRID: [f64; 6] = [0.1, 0.2, 0.3, 0.45, 0.65, 1.0];

pub(crate) fn analyse(mut data: Data, settings: &Cca) -> Result<Analysis> {
    settings.run.report("finding the pairs", 0.0)?;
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
    settings.run.report("finding the pairs", 0.2)?;
    let problem = Problem::new(roots, settings);
    settings.run.report("finding the pairs", 0.5)?;
    let (pairs, converged) = problem.fit(penalty.unwrap_or_default(), components);
    if !converged {
        let message = format!(
            "the sparse weights were still moving after {MOST_ITERATIONS} rounds; two pairs may be nearly tied"
        );
        data.warnings.push(Warning::new(Code::Approximate, message));
    }
    let regularisation = Regularisation { penalty, cross_validated_correlation: held_out, kernel: None };
    let mut analysis = Analysis { regularisation, ..Analysis::new(data, roots, pairs, settings) };
    if let (Some(penalty), Problem::Ridge(blocks)) = (penalty, &problem) {
        [analysis.left.condition, analysis.right.condition] = [0, 1].map(|side| blocks[side].conditions(penalty[side]));
    }
    settings.run.report("finding the pairs", 1.0)?;
    Ok(analysis)
}

/// Two blocks, with the part of a method's work that all penalties share.
enum Problem<'a> {
    Ridge([Whitener<'a>; 2]),
    Pls([Whitener<'a>; 2]),
    Sparse(Roots<'a>, Mat<f64>),
}

impl<'a> Problem<'a> {
    fn new(roots: Roots<'a>, settings: &Cca) -> Self {
        let whiteners = || roots.map(|root| Whitener::new(root, settings.smooth));
        match settings.method {
            CcaMethod::Sparse => Self::Sparse(roots, sparse::start(roots)),
            CcaMethod::Ridge => Self::Ridge(whiteners()),
            _ => Self::Pls(whiteners()),
        }
    }

    /// The pairs, and whether their iteration converged.
    fn fit(&self, penalty: [f64; 2], components: usize) -> (Pairs, bool) {
        let whitened = match self {
            Self::Sparse(roots, start) => {
                return sparse::fit(*roots, start, penalty, components.min(roots[0].nrows()));
            }
            Self::Ridge(blocks) => [0, 1].map(|side| blocks[side].ridge(penalty[side])),
            Self::Pls(blocks) => blocks.each_ref().map(Whitener::plain),
        };
        let components = components.min(whitened[0].scores.nrows());
        (Pairs::of(whitened, components), true)
    }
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
    let trainings = settings.run.map("preparing the folds", FOLDS, |fold| Ok(training(fold)))?;
    let problems = settings
        .run
        .map("preparing the folds", FOLDS, |fold| Ok(Problem::new(split(&trainings[fold], left), settings)))?;
    let mut best = ([0, 0], f64::MIN);
    for moving in [[true, true], [true, false], [false, true]] {
        let start = best.0;
        let steps = |step: usize| [0, 1].map(|side| if moving[side] { step } else { start[side] });
        let score = |unit: usize| {
            let (step, fold) = (unit / FOLDS, unit % FOLDS);
            let pairs = problems[fold].fit(penalty(steps(step)), 1).0;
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
