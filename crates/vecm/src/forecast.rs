use crate::Estimate;
use crate::conditional::{Condition, condition};
use crate::estimate::observed_rows;
use crate::form::Rows;
use crate::volatility::Variance;
use coint_core::{Inference, Level, PValueSource, Stamp};
use coint_linalg::{Factor, Mat, Matrix, concat, dot, mean, null_space};
use coint_monte_carlo::statrs::distribution::{ContinuousCDF, StudentsT};
use coint_monte_carlo::{Run, Stream, fill_signs, normal_quantile};
use coint_regress::Sandwich;
use coint_var_model::{Design, Dynamics, Equations, Process};
use serde::{Deserialize, Serialize};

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
///
/// Where a scenario gives values of modelled series, the forecasts are conditional on them (Waggoner and Zha 1999).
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
    /// The modelled series whose path is given, at some steps or all.
    pub given: Vec<String>,
    /// Where the intervals came from.
    pub source: PValueSource,
}

/// How uncertain a model's forecasts are, beyond Σ.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ForecastLaw {
    Textbook,
    Filtered {
        /// The variance of all series together, in units of Σ.
        common: Variance,
        /// That of each series, in units of the common one.
        own: Vec<Variance>,
        /// What the error of the estimates adds to the textbook variance, as a share of it, by step and series.
        #[serde(with = "coint_core::Array")]
        estimation: Mat<f64>,
        /// The degrees of freedom of the shocks' t law.
        degrees: f64,
        /// The observations less the regressors.
        spare: f64,
    },
}

/// What the shocks of one date add to the variance of each series, by the number of steps since.
pub(crate) fn added_variances(dynamics: &Dynamics, root: &Mat<f64>, steps: usize) -> Mat<f64> {
    let mut added = vec![0.0; (steps + 1) * root.nrows()];
    for shock in dynamics.responses(root, steps).col_iter() {
        added.iter_mut().zip(shock.iter()).for_each(|(sum, response)| *sum += response * response);
    }
    Mat::from_fn(steps, root.nrows(), |h, j| added[h * root.nrows() + j])
}

pub(crate) fn cumulated(mut rows: Mat<f64>) -> Mat<f64> {
    (0..rows.ncols()).for_each(|j| (1..rows.nrows()).for_each(|h| rows[(h, j)] += rows[(h - 1, j)]));
    rows
}

/// The mean square of each row of `shocks` in units of Σ, whose factor is `root`.
fn common_squares(shocks: &Mat<f64>, root: &Mat<f64>) -> Vec<f64> {
    root.solve_lower(shocks.transpose()).column_lengths().iter().map(|size| size * size / root.nrows() as f64).collect()
}

impl Forecast {
    pub(crate) fn new(estimate: &Estimate, steps: usize) -> Self {
        let added = added_variances(&estimate.dynamics(), &estimate.root, steps);
        let (law, equations) = (ForecastLaw::new(estimate, &added), (&estimate.fitted.fit).into());
        Self::under(&law, estimate.design(), equations, &estimate.root, added, estimate.level)
    }

    /// From the last row of `design`, and given its scenario. `added` has the [`added_variances`] of each step.
    pub(crate) fn under(
        law: &ForecastLaw,
        design: &Design,
        equations: Equations,
        root: &Mat<f64>,
        added: Mat<f64>,
        level: Level,
    ) -> Self {
        let (dynamics, count, names) = (equations.dynamics(design), root.nrows(), design.series().names());
        let steps = added.nrows();
        let mut levels = Process::forecast(design, equations, steps);
        let (textbook, conditions, mut given) =
            (cumulated(added.clone()), Condition::all(design, steps), vec![false; count]);
        let (mut variances, reach) = (law.variances(&added, &textbook), law.quantile(1.0 - level.get() / 2.0));
        if let Some(explained) = condition(&mut levels, &conditions, &dynamics, root) {
            variances = Mat::from_fn(steps, count, |h, j| {
                variances[(h, j)] * (1.0 - explained[(h, j)] / textbook[(h, j)]).max(0.0)
            });
            conditions.iter().for_each(|own| (variances[(own.step, own.series)], given[own.series]) = (0.0, true));
        }
        let by_step = |value: &dyn Fn(usize, usize) -> f64| {
            (0..steps).map(|h| (0..count).map(|j| value(h, j)).collect()).collect()
        };
        let shifted = |by: f64| by_step(&|h, j| levels[j][h] + by * variances[(h, j)].sqrt());
        Self {
            dates: design.panel().dates_ahead(steps),
            mean: by_step(&|h, j| levels[j][h]),
            lower: shifted(-reach),
            upper: shifted(reach),
            standard_error: by_step(&|h, j| variances[(h, j)].sqrt()),
            given: names.iter().zip(given).filter(|own| own.1).map(|own| own.0.clone()).collect(),
            source: if let ForecastLaw::Textbook = law { PValueSource::Asymptotic } else { PValueSource::Sandwich },
        }
    }
}

impl ForecastLaw {
    /// At the end of the sample, for as many steps as there are `added` variances.
    pub fn new(estimate: &Estimate, added: &Mat<f64>) -> Self {
        let steps = added.nrows();
        if estimate.outlook.inference == Inference::Asymptotic || steps == 0 {
            return Self::Textbook;
        }
        let (design, fit, count) = (estimate.design(), &estimate.fitted.fit, estimate.root.nrows());
        let Rows { data, regressors, residuals } = Rows::new(design, fit);
        let sandwich = Sandwich::new(regressors, &fit.factor);
        let corrected = sandwich.corrected(residuals, fit.regressors());
        let future = design.ahead(design.variables(), &Process::forecast(design, fit, steps), steps);
        let ahead = Sandwich::new(fit.on_rows(future.as_ref()).0, &fit.factor).orthonormal;
        let mut parts = vec![(sandwich.orthonormal, ahead, corrected.clone())];
        parts.extend(free_levels(estimate, [&data, &future], &corrected));
        let (errors, textbook) = (estimation_variances(estimate, &parts), cumulated(added.clone()));

        let unweighted = design
            .weights()
            .map(|weights| corrected.rows_scaled(&weights.iter().map(|w| w.recip()).collect::<Vec<_>>()));
        let shocks = observed_rows(design, unweighted.unwrap_or(corrected));
        let ((common, shared), mut kurtosis) = (Variance::new(&common_squares(&shocks, &estimate.root)), 0.0);
        let of_series = |j: usize| {
            let squares = shocks.col_as_slice(j).iter().zip(&shared).map(|(e, v)| e * e / (v * estimate.sigma[(j, j)]));
            let squares: Vec<f64> = squares.collect();
            let (own, past) = Variance::new(&squares);
            let filtered: Vec<f64> = squares.iter().zip(past).map(|(square, variance)| square / variance).collect();
            kurtosis += dot(&filtered, &filtered) / (filtered.len() * count) as f64 / mean(&filtered).powi(2);
            own
        };
        Self::Filtered {
            common,
            own: (0..count).map(of_series).collect(),
            estimation: Mat::from_fn(steps, count, |h, j| errors[(h, j)] / textbook[(h, j)]),
            // A t law has the kurtosis 3 + 6/(ν − 4).
            degrees: (4.0 + 6.0 / (kurtosis - 3.0).max(1e-9)).clamp(*DEGREES.start(), *DEGREES.end()),
            spare: (estimate.observations - fit.regressors()) as f64,
        }
    }

    /// Whether a model of `count` series can have it, which one from a file need not.
    pub fn is_valid(&self, count: usize) -> bool {
        let Self::Filtered { own, estimation, degrees, spare, .. } = self else { return true };
        own.len() == count && estimation.ncols() == count && DEGREES.contains(degrees) && *spare >= 1.0
    }

    /// Takes in the one-step errors of further rows. If they do not follow the earlier ones, it `restarts`.
    pub fn update(&mut self, shocks: &Mat<f64>, root: &Mat<f64>, restarts: bool) {
        let Self::Filtered { common, own, .. } = self else { return };
        own.iter_mut().chain([&mut *common]).filter(|_| restarts).for_each(Variance::restart);
        let deviations = root.transpose().column_lengths();
        for (t, square) in common_squares(shocks, root).into_iter().enumerate() {
            let shared = common.update(square);
            for (j, own) in own.iter_mut().enumerate() {
                own.update((shocks[(t, j)] / deviations[j]).powi(2) / shared);
            }
        }
    }

    /// By step and series. Beyond the steps that it was made for, the error of the estimates keeps its last share.
    fn variances(&self, added: &Mat<f64>, textbook: &Mat<f64>) -> Mat<f64> {
        let Self::Filtered { common, own, estimation, .. } = self else { return textbook.clone() };
        let (steps, common) = (added.nrows(), common.ahead(added.nrows()));
        let latest_first =
            |own: &Variance| common.iter().zip(own.ahead(steps)).rev().map(|(common, own)| common * own).collect();
        let latest_first: Vec<Vec<f64>> = own.iter().map(latest_first).collect();
        Mat::from_fn(steps, added.ncols(), |h, j| {
            dot(added.col_as_slice(j), &latest_first[j][steps - 1 - h..])
                + textbook[(h, j)] * estimation[(h.min(estimation.nrows() - 1), j)]
        })
    }

    /// The quantile of an error of unit variance. A t law has the variance ν/(ν − 2), and estimating it costs degrees too.
    fn quantile(&self, probability: f64) -> f64 {
        let Self::Filtered { degrees, spare, .. } = *self else { return normal_quantile(probability) };
        let quantile =
            |degrees: f64| StudentsT::new(0.0, 1.0, degrees).expect("positive degrees").inverse_cdf(probability);
        quantile(degrees) * (1.0 - 2.0 / degrees).sqrt() * quantile(spare.min(1e4)) / normal_quantile(probability)
    }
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
