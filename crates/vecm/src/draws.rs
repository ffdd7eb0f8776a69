//! The one set of bootstrap draws behind the intervals, the bands and the tests of the residuals of a model.

use crate::diagnostics::serial_statistics;
use crate::form::{Errors, Form, Rows};
use crate::{Estimate, Outlook};
use coint_bootstrap::{Engine, INTERVAL_DRAWS, Wild, studentised, volatility_weights};
use coint_core::{Array, Code, Error, Inference, Level, Opt, PValueSource, Panel, Result, Warning, ensure};
use coint_linalg::Mat;
use coint_monte_carlo::{Stream, draws_for, quantile_of_sorted};
use coint_var_model::{Design, Dynamics};
use serde::Serialize;

/// The multiplications that a default bootstrap may take: about three seconds on two cores.
pub(crate) const BUDGET: f64 = 5e10;
/// Bands have no sandwich to fall back on, so their plain refits may take longer.
const BANDS_BUDGET: f64 = 8.0 * BUDGET;
/// The coefficients and t-ratios of all draws take at most 2 GB.
const MOST_VALUES: usize = 125_000_000;

/// So many draws give the mean and the spread of the residual tests of a large model, whose law is then normal.
const PILOT_DRAWS: usize = 19;
/// The [`crowding`] up to which the sandwich serves the residual tests: by default, and where draws were declined.
const MOST_CROWDING: [f64; 2] = [0.3, 3.0];

/// About how many standard deviations the fit itself adds to the residual tests: each of their 16K² terms grows by the
/// share of the regressors in the rows.
fn crowding(estimate: &Estimate) -> f64 {
    estimate.fitted.fit.regressors() as f64 / estimate.observations as f64 * 8f64.sqrt() * estimate.sigma.nrows() as f64
}

/// The multiplications in one fit: the Gram matrix, and the factors and eigenvalues that follow from it.
pub(crate) fn fit_work(design: &Design) -> f64 {
    let columns = design.blocks().total() as f64;
    columns * columns * (design.rows().len() as f64 / 2.0 + 4.0 * columns)
}

/// The ends of intervals, each in the shape of the estimates.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct MatrixInterval {
    /// The lower ends.
    #[serde(with = "Array")]
    pub lower: Mat<f64>,
    /// The upper ends.
    #[serde(with = "Array")]
    pub upper: Mat<f64>,
}

/// How well one matrix of coefficients is known.
pub(crate) struct Uncertainty {
    pub errors: Mat<f64>,
    pub interval: MatrixInterval,
    /// `None` for an entry that is fixed.
    pub p_values: Vec<Vec<Option<f64>>>,
}

/// What is kept of one draw.
pub(crate) struct Draw {
    pub dynamics: Dynamics,
    /// |b* − b|/error* for each matrix that the model shows.
    ratios: Errors,
    /// The portmanteau and LM statistics.
    pub serial: [Option<f64>; 2],
}

pub(crate) struct Draws {
    pub all: Vec<Draw>,
    /// Where the intervals and the tests of the residuals come from.
    pub source: PValueSource,
    /// The fit on the real rows, unless nothing needs it.
    pub rows: Option<Rows>,
    /// The volatility weights of the equations, under which the draws test their residuals.
    pub weights: Option<Vec<f64>>,
    /// Where the sandwich cannot serve the portmanteau and LM tests: their statistics on a few draws, or on none.
    pub pilots: Option<Vec<[Option<f64>; 2]>>,
    pub warnings: Vec<Warning>,
}

impl Draws {
    /// Estimates the whole model again on wild-bootstrap paths of the fitted one, as far as its size allows.
    pub fn new(estimate: &Estimate) -> Result<Self> {
        let (Estimate { regression, form, fitted, outlook, run, .. }, design) = (estimate, estimate.design());
        let (count, least) = (design.series().series(), draws_for(2, outlook.level));
        let (draws, most) =
            (outlook.draws.unwrap_or(INTERVAL_DRAWS.max(least)), MOST_VALUES / (count * design.blocks().total()));
        let refit = fit_work(design) + if let Form::Restricted(model) = form { model.work() } else { 0.0 };
        // The sandwich, and the LM test's regression on 4K lagged residuals.
        let robust = 3.0 * fit_work(design)
            + f64::from(outlook.diagnostics) * 30.0 * (count * count * design.rows().len()) as f64;
        // Bands have no textbook form, and are drawn under either inference.
        let is_drawn = outlook.draws.map_or(draws <= most && draws as f64 * refit <= BANDS_BUDGET, |draws| draws > 0);
        let is_studentised = is_drawn && outlook.affords(draws as f64 * (refit + robust), BUDGET);
        let source = match outlook.inference {
            Inference::Asymptotic => PValueSource::Asymptotic,
            Inference::Bootstrap if is_studentised => PValueSource::Bootstrap,
            Inference::Bootstrap => PValueSource::Sandwich,
        };
        let weights = (is_studentised && outlook.diagnostics && !estimate.is_weighted)
            .then(|| volatility_weights(design.series()));
        let (mut all, weights) = (vec![], weights.transpose()?.map(|all| all[design.lags() - 1..].to_vec()));
        if is_drawn {
            ensure(format!("{} for these intervals", Opt::Draws), draws, least..=most.min(1_000_000))?;
            let (truth, wild) = (form.coefficients(design, fitted), Wild::new(regression, fitted.fit.clone()));
            let draw = |panel: &Panel| {
                Draw::new(
                    &design.with_values(panel.clone()),
                    form,
                    is_studentised.then_some(&truth),
                    outlook,
                    weights.as_deref(),
                )
            };
            // Intervals describe the fitted model, so one that grows is drawn as it is.
            all = Engine::new(regression, wild.fitted_process()).of_series(draw).collect(draws, Stream::Bands, run)?;
            if 10 * all.len() < 9 * draws {
                let message =
                    format!("the model could be estimated on only {} of {draws} bootstrap samples", all.len());
                return Err(Error::input(
                    message,
                    format!("use {} to go without them, or a simpler model", Opt::Draws.set(0)),
                ));
            }
        }
        let warning = ((source == PValueSource::Sandwich || !is_drawn) && outlook.draws.is_none()).then(|| {
            let loss = match (source, is_drawn) {
                (PValueSource::Asymptotic, _) => "responses have no bands",
                (_, true) => "intervals and tests use the sandwich",
                _ => "intervals and tests use the sandwich, and its responses have no bands",
            };
            let message = format!(
                "the model is too large to bootstrap in seconds, so its {loss}; {} bootstraps them",
                Opt::Draws.set(INTERVAL_DRAWS.min(most).max(least))
            );
            Warning::new(Code::Approximate, message)
        });
        let rows = (source != PValueSource::Asymptotic || outlook.diagnostics).then(|| Rows::new(design, &fitted.fit));
        let is_crowded = crowding(estimate) > MOST_CROWDING[usize::from(outlook.draws.is_some())];
        let mut pilots = (source == PValueSource::Sandwich && outlook.diagnostics && is_crowded).then(Vec::new);
        let mut warnings: Vec<Warning> = warning.into_iter().collect();
        // The roots of a crowded VAR in levels are so far from the truth that its draws would mislead too.
        if pilots.is_some()
            && !matches!(form, Form::Levels)
            && outlook.affords(PILOT_DRAWS as f64 * (refit + robust), BANDS_BUDGET)
        {
            let statistics = |panel: &Panel| {
                let design = design.with_values(panel.clone());
                let fit = form.fit(&design.regress().ok()?).ok()?.fit;
                Some(serial_statistics(&design, &fit, &Rows::new(&design, &fit), None))
            };
            let engine = Engine::new(regression, Wild::new(regression, fitted.fit.clone()).fitted_process());
            pilots = Some(engine.of_series(statistics).collect(PILOT_DRAWS, Stream::Refits, run)?);
        } else if pilots.is_some() {
            let message = "the tests for autocorrelation are left out, since a model with so many coefficients for its rows would fail them by chance";
            warnings.push(Warning::new(Code::Asymptotic, message));
        }
        Ok(Self { all, source, rows, weights, pilots, warnings })
    }

    /// The draws that have t-ratios and statistics.
    pub fn studentised(&self) -> &[Draw] {
        if self.source == PValueSource::Bootstrap { &self.all } else { &[] }
    }

    /// How much further the t-ratios of all coefficients reach than the normal law, at the `level`.
    pub fn stretch(&self, level: Level) -> f64 {
        let matrices = self.studentised().iter().flat_map(|draw| draw.ratios.iter().flatten());
        let ratios = matrices.flat_map(|own| own.col_iter().flat_map(|column| column.iter().copied()));
        studentised(0.0, 1.0, ratios.filter(|ratio| ratio.is_finite()).collect(), level).error
    }

    fn errors(&self, estimate: &Estimate) -> Errors {
        let rows = self.rows.as_ref().filter(|_| self.source != PValueSource::Asymptotic);
        estimate.form.errors(&estimate.regression, &estimate.fitted, rows)
    }

    /// The uncertainty of each matrix that the model shows; `None` for one that is not identified.
    pub fn uncertainties(&self, estimate: &Estimate) -> Vec<Option<Uncertainty>> {
        let of_matrix = |(index, (values, errors)): (usize, (Mat<f64>, Option<Mat<f64>>))| {
            let (errors, (rows, columns)) = (errors?, values.shape());
            let ratios: Vec<&Mat<f64>> =
                self.studentised().iter().filter_map(|draw| draw.ratios[index].as_ref()).collect();
            let entry = |at: (usize, usize)| {
                let own = ratios.iter().map(|ratios| ratios[at]).filter(|ratio| ratio.is_finite()).collect();
                (errors[at] > 0.0).then(|| studentised(values[at], errors[at], own, estimate.level))
            };
            let entries: Vec<Vec<_>> = (0..rows).map(|i| (0..columns).map(|j| entry((i, j))).collect()).collect();
            let end = |sign: f64| {
                Mat::from_fn(rows, columns, |i, j| {
                    values[(i, j)] + entries[i][j].map_or(0.0, |own| sign * own.half_width)
                })
            };
            Some(Uncertainty {
                errors: Mat::from_fn(rows, columns, |i, j| entries[i][j].map_or(0.0, |own| own.error)),
                interval: MatrixInterval { lower: end(-1.0), upper: end(1.0) },
                p_values: entries
                    .iter()
                    .map(|row| row.iter().map(|own| own.map(|own| own.p_value)).collect())
                    .collect(),
            })
        };
        let values = estimate.form.coefficients(estimate.design(), &estimate.fitted);
        values.into_iter().zip(self.errors(estimate)).enumerate().map(of_matrix).collect()
    }

    /// The typical ratio of the errors of β, or of A₁, with volatility weights to those without.
    pub fn weighted_error_ratio(&self, estimate: &Estimate) -> Option<f64> {
        let Estimate { form, outlook, is_weighted, .. } = estimate;
        (outlook.diagnostics && outlook.inference == Inference::Bootstrap && !is_weighted).then_some(())?;
        // The weights and a second fit are some ten fits' work, which a hint is not worth in a large model.
        (100.0 * fit_work(estimate.design()) <= BUDGET).then_some(())?;
        let plain = self.errors(estimate).swap_remove(0).filter(|errors| errors.ncols() > 0)?;
        let regression =
            estimate.design().weighted(&volatility_weights(estimate.design().series()).ok()?).regress().ok()?;
        let fitted = form.fit(&regression).ok()?;
        let weighted =
            form.errors(&regression, &fitted, Some(&Rows::new(regression.design(), &fitted.fit))).swap_remove(0)?;
        let entries = (0..plain.ncols()).flat_map(|j| weighted.col_as_slice(j).iter().zip(plain.col_as_slice(j)));
        let mut ratios: Vec<f64> =
            entries.map(|(weighted, plain)| weighted / plain).filter(|ratio| ratio.is_normal()).collect();
        ratios.sort_by(f64::total_cmp);
        (!ratios.is_empty()).then(|| quantile_of_sorted(&ratios, 0.5))
    }
}

impl Draw {
    fn new(
        design: &Design,
        form: &Form,
        truth: Option<&Vec<Mat<f64>>>,
        outlook: &Outlook,
        weights: Option<&[f64]>,
    ) -> Option<Self> {
        let regression = design.regress().ok()?;
        let fitted = form.fit(&regression).ok()?;
        let mut draw = Self { dynamics: design.dynamics(&fitted.fit), ratios: vec![], serial: [None; 2] };
        if let Some(truth) = truth {
            let rows = Rows::new(design, &fitted.fit);
            let (found, errors) = (form.coefficients(design, &fitted), form.errors(&regression, &fitted, Some(&rows)));
            let ratios = |(matrix, errors): (usize, Option<Mat<f64>>)| {
                let (errors, misses) = (errors?, &found[matrix] - &truth[matrix]);
                Some(Mat::from_fn(misses.nrows(), misses.ncols(), |i, j| misses[(i, j)].abs() / errors[(i, j)]))
            };
            draw.ratios = errors.into_iter().enumerate().map(ratios).collect();
            if outlook.diagnostics {
                draw.serial = serial_statistics(design, &fitted.fit, &rows, weights);
            }
        }
        Some(draw)
    }
}
