use crate::data::Data;
use crate::pairs::{Pairs, split, whitened_cross, whitening};
use crate::randomisation::SignFlips;
use crate::{Analysis, Cca, Detection, Geometry, Independence, SignalModel};
use coint_core::{Code, Opt, Result, Test, Warning, counted};
use coint_linalg::{Mat, Matrix, Svd};
use coint_monte_carlo::{Stream, bootstrap_tests};

const SAME: f64 = 1e-9;

pub(crate) fn analyse(data: Data, settings: &Cca) -> Result<Analysis> {
    let progress = |share: f64| settings.run.report("finding the pairs", share);
    progress(0.0)?;
    let root = data.root();
    progress(0.3)?;
    let roots = split(&root, data.preparation.left);
    let whitenings = roots.map(whitening);
    // The correlations are the singular values of W_x'S_xy W_y, for any W with W'SW = I.
    let cross = whitened_cross(roots, &whitenings);
    progress(0.6)?;
    let pairs = Pairs::new(&cross, &whitenings);
    progress(1.0)?;
    let (left, right) = cross.shape();
    let squares: Vec<f64> = pairs.values.iter().map(|value| value.min(1.0).powi(2)).collect();
    let shape = data.freedom.filter(|&freedom| left + right <= freedom).map(|freedom| [left, right, freedom]);
    let warnings = degeneracies(&squares, [left, right], &data);

    let flips = (shape.is_some() && data.panel.is_some() && settings.draws != Some(0))
        .then(|| SignFlips::new(&data.rows, &whitenings));
    let tests = flips
        .map(|flips| bootstrap_tests(&settings.run, Stream::Signs, &flips, &squares, settings.draws, settings.level))
        .transpose()?;
    let mut analysis = Analysis::new(data, roots, pairs.truncated(settings.components.unwrap_or(usize::MAX)), settings);
    // Any whitening is W = S^(−½)Q, and the rotation is Q = UV' for W = UDV'.
    let [left_rotation, right_rotation]: [Mat<f64>; 2] =
        whitenings.map(|whitening| Svd::new(whitening.as_ref())).map(|svd| svd.u.times_t(svd.v));
    analysis.geometry = Geometry {
        whitened_cross_covariance: Some(left_rotation.times(cross).times_t(right_rotation).to_rows()),
        joint_determinant: Some(squares.iter().map(|square| 1.0 - square).product()),
    };
    analysis.warnings.extend(warnings);
    if let Some(shape) = shape {
        let (independence, model) =
            (Independence::new(&squares, shape, settings)?, SignalModel::new(left, right, shape[2])?);
        let laws = independence.largest_root_gaussian;
        let gaussian = Test::new(squares[0], laws.jacobi.unwrap_or(laws.tracy_widom));
        let is_clear = |i: usize| {
            tests.as_ref().is_none_or(|tests| tests[i].rejects(settings.level))
                && model.p_value(squares[i]) <= settings.level.get()
        };
        let signals =
            (0..squares.len()).take_while(|&i| is_clear(i)).map_while(|i| model.signal(squares[i].sqrt())).collect();
        analysis.largest_root = Some(tests.map_or(gaussian, |tests| tests[0]));
        analysis.independence = Some(independence);
        analysis.detection =
            Detection { signals, detectable_correlation: Some(model.detectable()), shape: Some(shape) };
    }
    Ok(analysis)
}

fn degeneracies(squares: &[f64], ranks: [usize; 2], data: &Data) -> Vec<Warning> {
    let mut findings = vec![];
    for ((name, count), rank) in
        [("left", data.preparation.left), ("right", data.preparation.right)].into_iter().zip(ranks)
    {
        if rank < count {
            findings.push(format!(
                "the {count} {name} columns span only {}, so other weights give the same scores",
                counted(rank, "dimension")
            ));
        }
    }
    let forced = data.freedom.map_or(0, |freedom| (ranks[0] + ranks[1]).saturating_sub(freedom));
    if forced > 0 {
        let forced = counted(forced, "correlation");
        findings.push(format!(
            "there are more variables than rows, which forces {forced} to 1 and rules out every test; use {}",
            Opt::Method.set("ridge")
        ));
    } else if squares[0] > 1.0 - SAME {
        findings.push(
            "a correlation of 1 means that a combination of one block is exactly a combination of the other".into(),
        );
    }
    let is_tied = |&i: &usize| squares[i - 1].sqrt() - squares[i].sqrt() < SAME && squares[i] > SAME;
    if let Some(i) = (forced + 1..squares.len()).find(is_tied) {
        findings
            .push(format!("correlations {i} and {} are equal, so only the span of their weights is determined", i + 1));
    }
    findings.into_iter().map(|message| Warning::new(Code::Degenerate, message)).collect()
}
