//! Kernel CCA: linear CCA between explicit features, streamed so that memory does not grow with the rows.

use crate::data::{Data, square_root};
use crate::features::{Features, MOST_FEATURES};
use crate::pairs::{Pairs, ridge_whitening, split};
use crate::randomisation::Permutations;
use crate::whitener::Whitener;
use crate::{Analysis, Cca, Kernel, Regularisation};
use coint_core::{Code, Error, Opt, Result, Warning};
use coint_linalg::{Mat, Matrix, add_gram, mean};
use coint_monte_carlo::{Stream, bootstrap_test};

const CHUNK_ROWS: usize = 2048;
const COMPONENTS: usize = 3;
/// The permutation test uses at most this many rows, evenly spread. It stays exact.
const TESTED_ROWS: usize = 20_000;

pub(crate) fn analyse(mut data: Data, settings: &Cca) -> Result<Analysis> {
    let panel = data.panel.clone().expect("kernels are refused for a covariance matrix");
    let (count, kernel, degree) = (panel.rows(), settings.kernel(), settings.degree.unwrap_or(2));
    data.rows = data.preparation.apply(&panel, 0..count);
    let blocks = split(&data.rows, data.preparation.left);
    let dimensions = blocks.map(|block| Features::dimension(kernel, degree, block.ncols()));
    if let Some(dimension) = dimensions.into_iter().find(|&dimension| dimension.min(count) > MOST_FEATURES) {
        let message = format!("this kernel has {dimension} features in one block; the limit is {MOST_FEATURES}");
        return Err(Error::usage(
            message,
            format!("use a lower {}, fewer columns, or {}", Opt::Degree, Opt::Kernel.set("gaussian")),
        ));
    }
    // Features that nearly span the rows would correlate perfectly with anything.
    let is_crowded = kernel == Kernel::Gaussian || dimensions[0].saturating_add(dimensions[1]) > count / 2;
    let is_penalised = settings.penalty.map_or(is_crowded, |penalty| penalty != [0.0; 2]);
    let progress = |share: f64| settings.run.report("finding the pairs", share);
    progress(0.0)?;
    let maps = blocks.map(|block| Features::new(block, kernel, degree, is_penalised));

    if maps.iter().any(|map| map.count() == 0) {
        return Err(overflow());
    }
    progress(0.3)?;
    let (means, covariance) = moments(&maps, &data.rows);
    progress(0.8)?;
    let root = covariance
        .is_all_finite()
        .then(|| square_root(&covariance))
        .flatten()
        .filter(|root| root.nrows() > 0)
        .ok_or_else(overflow)?;
    let roots = split(&root, maps[0].count());
    let automatic =
        |side: usize| if is_crowded { roots[side].squared_norm_l2() * (1.0 / count as f64).max(1e-3) } else { 0.0 };
    let penalty = settings.penalty.unwrap_or_else(|| [0, 1].map(automatic));
    if is_crowded && kernel != Kernel::Gaussian && settings.penalty.is_none() {
        let message = format!(
            "{} features would fit {count} rows by chance, so a penalty was set",
            dimensions[0].saturating_add(dimensions[1])
        );
        data.warnings.push(Warning::new(Code::Degenerate, message));
    }
    let whiteners = roots.map(|root| Whitener::new(root, false));
    let whitened = [0, 1].map(|side| whiteners[side].ridge(penalty[side]));
    let pairs = Pairs::of(whitened, settings.components.unwrap_or(COMPONENTS));
    progress(1.0)?;
    let test = |permutations: Permutations| {
        bootstrap_test(
            &settings.run,
            Stream::Permutations,
            &permutations,
            permutations.observed(),
            settings.draws,
            settings.level,
        )
    };
    let largest_root =
        (settings.draws != Some(0)).then(|| test(permutations(&maps, &data.rows, penalty)?)).transpose()?;

    let rows = std::mem::replace(&mut data.rows, Mat::new());
    let mut analysis = Analysis::new(data, roots, pairs, settings);
    analysis.regularisation = Regularisation { penalty: Some(penalty), kernel: Some(kernel), ..Default::default() };
    (analysis.largest_root, analysis.scoring.features) = (largest_root, Some((maps, means)));
    let scores = analysis.scores_of(&panel, usize::MAX);
    let [left, right] = split(&rows, analysis.scoring.preparation.left);
    (analysis.left.loadings, analysis.right.loadings) = (
        crate::pairs::correlations(left, scores.left.as_ref()),
        crate::pairs::correlations(right, scores.right.as_ref()),
    );
    Ok(analysis)
}

fn overflow() -> Error {
    Error::input(
        "the kernel's values are too large to compute with",
        format!("use {}, or a lower {}", Opt::Standardize, Opt::Degree),
    )
}

/// The means of the features, and the lower triangle of their covariance.
fn moments(maps: &[Features; 2], rows: &Mat<f64>) -> (Vec<f64>, Mat<f64>) {
    let (count, width) = (rows.nrows(), maps[0].count() + maps[1].count());
    let chunks =
        || (0..count).step_by(CHUNK_ROWS).map(|first| rows.subrows(first, CHUNK_ROWS.min(count - first)).to_owned());
    let (mut means, mut covariance) = (vec![0.0; width], Mat::zeros(width, width));
    for features in chunks().map(|chunk| Features::centred_pair(maps, &chunk, &[])) {
        (0..width).for_each(|j| means[j] += mean(features.col_as_slice(j)) * features.nrows() as f64 / count as f64);
    }
    chunks().for_each(|chunk| {
        add_gram(covariance.as_mut(), Features::centred_pair(maps, &chunk, &means).as_ref(), 1.0 / (count - 1) as f64)
    });
    // A feature that is constant holds rounding error alone, which must not be scaled up to a variable.
    for j in (0..width).filter(|&j| covariance[(j, j)] < 1e-24 * means[j] * means[j]).collect::<Vec<_>>() {
        covariance.row_mut(j).fill(0.0);
        covariance.col_mut(j).fill(0.0);
    }
    (means, covariance)
}

fn permutations(maps: &[Features; 2], rows: &Mat<f64>, penalty: [f64; 2]) -> Result<Permutations> {
    let count = rows.nrows().min(TESTED_ROWS);
    let rows = Mat::from_fn(count, rows.ncols(), |i, j| rows[(i * rows.nrows() / count, j)]);
    let (means, covariance) = moments(maps, &rows);
    let (root, features) =
        (square_root(&covariance).ok_or_else(overflow)?, Features::centred_pair(maps, &rows, &means));
    let whitened = |side: usize| {
        let whitening = ridge_whitening(split(&root, maps[0].count())[side], penalty[side], false)
            .scaled(((count - 1) as f64).sqrt().recip());
        if whitening.ncols() == 0 {
            Mat::zeros(1, count)
        } else {
            whitening.transpose().times_t(split(&features, maps[0].count())[side])
        }
    };
    Ok(Permutations([0, 1].map(whitened)))
}
