use crate::Estimate;
use crate::estimate::observed_rows;
use crate::form::Rows;
use crate::volatility::Variance;
use coint_core::{Inference, PValueSource, Stamp};
use coint_linalg::{Factor, Mat, Matrix, concat, dot, mean, null_space};
use coint_monte_carlo::statrs::distribution::{ContinuousCDF, StudentsT};
use coint_monte_carlo::{Run, Stream, fill_signs, normal_quantile};
use coint_regress::Sandwich;
use coint_var_model::Process;
use serde::Serialize;

/// The error in the estimates is the variance of so many signed sums of the scores. It is a small part of the whole,
/// and they give it within a quarter.
const SIGNED_SUMS: usize = 32;
/// Fewer degrees of freedom would have no fourth moment to be matched to, and more are as good as normal.
const DEGREES: std::ops::RangeInclusive<f64> = 5.0..=200.0;

/// Forecasts of the levels, by step and series.
///
/// The textbook variance at step h is Σ_{i<h} ΨᵢΣΨᵢ', with Gaussian intervals (Lütkepohl 2005, 6.5). By default each
/// term is scaled by the variance that a GARCH filter of the residuals expects at its date, first for all series
/// together and then for each. The sandwich error of the estimates is added, and the law is the t that has the
/// kurtosis of the filtered residuals.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Forecast {
    /// The dates after the sample, at its own rhythm.
    pub dates: Vec<Stamp>,
    /// The expected levels.
    pub mean: Vec<Vec<f64>>,
    /// The lower ends of the intervals.
    pub lower: Vec<Vec<f64>>,
    /// Their upper ends.
    pub upper: Vec<Vec<f64>>,
    /// Their standard errors.
    pub standard_error: Vec<Vec<f64>>,
    /// Where the intervals came from.
    pub source: PValueSource,
}

impl Forecast {
    pub(crate) fn new(estimate: &Estimate, steps: usize) -> Self {
        let (design, count) = (estimate.design(), estimate.root.nrows());
        let levels = Process::forecast(design, &estimate.fitted.fit, steps);
        // What the shocks of one date add to the variance of each series, so many steps later.
        let mut added = vec![0.0; (steps + 1) * count];
        for shock in estimate.dynamics().responses(&estimate.root, steps).col_iter() {
            added.iter_mut().zip(shock.iter()).for_each(|(sum, response)| *sum += response * response);
        }
        let added = Mat::from_fn(steps, count, |h, j| added[h * count + j]);
        let (probability, is_textbook) =
            (1.0 - estimate.level.get() / 2.0, estimate.outlook.inference == Inference::Asymptotic);
        let (variances, reach) = if is_textbook || steps == 0 {
            let mut sums = added;
            (0..count).for_each(|j| (1..steps).for_each(|h| sums[(h, j)] += sums[(h - 1, j)]));
            (sums, normal_quantile(probability))
        } else {
            robust_variances(estimate, &levels, &added, probability)
        };
        let by_step = |value: &dyn Fn(usize, usize) -> f64| {
            (0..steps).map(|h| (0..count).map(|j| value(h, j)).collect()).collect()
        };
        let shifted = |by: f64| by_step(&|h, j| levels[j][h] + by * variances[(h, j)].sqrt());
        Self {
            dates: Stamp::following(design.series().stamps(), steps),
            mean: by_step(&|h, j| levels[j][h]),
            lower: shifted(-reach),
            upper: shifted(reach),
            standard_error: by_step(&|h, j| variances[(h, j)].sqrt()),
            source: if is_textbook { PValueSource::Asymptotic } else { PValueSource::Sandwich },
        }
    }
}

/// The variances by step and series, and the quantile at `probability` of an error of unit variance.
fn robust_variances(estimate: &Estimate, levels: &[Vec<f64>], added: &Mat<f64>, probability: f64) -> (Mat<f64>, f64) {
    let (design, fit, (steps, count)) = (estimate.design(), &estimate.fitted.fit, added.shape());
    let Rows { data, regressors, residuals } = Rows::new(design, fit);
    let sandwich = Sandwich::new(regressors, &fit.factor);
    let corrected = sandwich.corrected(residuals, fit.regressors());
    let future = design.ahead(design.variables(), levels, steps);
    let mut parts = vec![(
        sandwich.orthonormal,
        Sandwich::new(fit.on_rows(future.as_ref()).0, &fit.factor).orthonormal,
        corrected.clone(),
    )];
    parts.extend(free_levels(estimate, [&data, &future], &corrected));
    let mut variances = estimation_variances(estimate, &parts);

    let unweighted =
        design.weights().map(|weights| corrected.rows_scaled(&weights.iter().map(|w| w.recip()).collect::<Vec<_>>()));
    let shocks = observed_rows(design, unweighted.unwrap_or(corrected));
    let sizes = estimate.root.solve_lower(shocks.transpose()).column_lengths();
    let common = Variance::new(&sizes.iter().map(|size| size * size / count as f64).collect::<Vec<_>>(), steps);
    let mut kurtosis = 0.0;
    for j in 0..count {
        let squares: Vec<f64> = shocks
            .col_as_slice(j)
            .iter()
            .zip(&common.past)
            .map(|(e, v)| e * e / (v * estimate.sigma[(j, j)]))
            .collect();
        let own = Variance::new(&squares, steps);
        let latest_first: Vec<f64> =
            common.ahead.iter().zip(&own.ahead).rev().map(|(common, own)| common * own).collect();
        (0..steps).for_each(|h| variances[(h, j)] += dot(added.col_as_slice(j), &latest_first[steps - 1 - h..]));
        let filtered: Vec<f64> = squares.iter().zip(&own.past).map(|(square, variance)| square / variance).collect();
        kurtosis += dot(&filtered, &filtered) / (filtered.len() * count) as f64 / mean(&filtered).powi(2);
    }
    // A t law has the kurtosis 3 + 6/(ν − 4) and the variance ν/(ν − 2). Estimating the variance costs degrees too.
    let degrees = (4.0 + 6.0 / (kurtosis - 3.0).max(1e-9)).clamp(*DEGREES.start(), *DEGREES.end());
    let spare = (estimate.observations - fit.regressors()) as f64;
    let quantile = |degrees: f64| StudentsT::new(0.0, 1.0, degrees).expect("positive degrees").inverse_cdf(probability);
    (
        variances,
        quantile(degrees) * (1.0 - 2.0 / degrees).sqrt() * quantile(spare.min(1e4)) / normal_quantile(probability),
    )
}

/// Orthonormal regressors in the sample and ahead of it, and the residuals that their coefficients take up.
type Part = (Mat<f64>, Mat<f64>, Mat<f64>);

/// The part of β: the levels outside the relations, which take up α(α'Σ⁻¹α)⁻¹α'Σ⁻¹e_t.
fn free_levels(estimate: &Estimate, rows: [&Mat<f64>; 2], residuals: &Mat<f64>) -> Option<Part> {
    let (fit, blocks) = (&estimate.fitted.fit, estimate.design().blocks());
    (1..blocks.right).contains(&fit.rank()).then_some(())?;
    let outside = null_space(fit.beta.transpose());
    let [past, future] =
        rows.map(|own| concat![[fit.on_rows(own.as_ref()).0, own.get(.., blocks.right_start()..).times(&outside)]]);
    let factor = Factor::of(past.as_ref()).ok()?;
    let [past, future] =
        [past, future].map(|own| Sandwich::new(own, &factor).orthonormal.get(.., fit.regressors()..).to_owned());
    let loadings = estimate.root.solve_lower(&fit.alpha);
    let basis = Sandwich::new(loadings.clone(), &Factor::of(loadings.as_ref()).ok()?).orthonormal;
    Some((past, future, residuals.times(estimate.root.solve_lower_t(&basis)).times_t(estimate.root.times(&basis))))
}

/// An error δB in the coefficients moves the forecast by Σᵢ Ψ_{h−i}·δB·z_{T+i}, and δB = Σ_t e_t z_t'(Z'Z)⁻¹.
fn estimation_variances(estimate: &Estimate, parts: &[Part]) -> Mat<f64> {
    let (steps, (rows, count)) = (parts[0].1.nrows(), parts[0].2.shape());
    let mut inputs = Mat::zeros(steps * count, SIGNED_SUMS);
    for (past, future, residuals) in parts {
        // The products are taken in the order that has the fewer columns.
        let leverages = (steps < future.ncols()).then(|| past.times_t(future));
        let (mut rng, mut signs) = (Run::default().rng(Stream::ForecastErrors, 0), vec![0.0; rows]);
        for sum in 0..SIGNED_SUMS {
            fill_signs(&mut rng, &mut signs);
            let signed = residuals.rows_scaled(&signs);
            let pushes =
                leverages.as_ref().map_or_else(|| signed.t_times(past).times_t(future), |own| signed.t_times(own));
            let pushes = (0..steps).flat_map(|h| pushes.col_as_slice(h));
            inputs.col_as_slice_mut(sum).iter_mut().zip(pushes).for_each(|(input, push)| *input += push);
        }
    }
    let errors = estimate.dynamics().propagated(inputs);
    Mat::from_fn(steps, count, |h, j| errors.row(h * count + j).squared_norm_l2() / SIGNED_SUMS as f64)
}
