use crate::restricted::{Moments, Point, freedom};
use crate::restrictions::Restrictions;
use crate::{LongRun, SeriesTests, normalised};
use coint_core::{Array, Code, Opt, Result, Sample, Test, Warning, ensure};
use coint_linalg::{Factor, Mat, Matrix};
use coint_monte_carlo::{Run, Sampler, Stream, Worker, bootstrap_test};
use coint_var_model::{ChiSquared, Design, Estimate, Fit, Forecast, LagChoice, Model, Outlook, Process, Regression};
use serde::Serialize;

/// The tests of single series take K⁴ operations.
const MOST_TESTED_SERIES: usize = 60;

/// The likelihood-ratio test of the restrictions, given the rank.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RestrictionTest {
    /// The restrictions as they were written.
    pub restrictions: Vec<String>,
    /// The statistic against its χ² law.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// The same statistic against a wild bootstrap of the restricted model.
    pub bootstrap: Option<Test>,
    /// Whether the restrictions determine α and β, once the scale of each relation is fixed.
    pub is_identified: bool,
}

/// A vector error-correction model, fitted by Gaussian maximum likelihood (Johansen 1995).
///
/// Standard errors are asymptotic, with Σ over T; an entry that is fixed has 0.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Vecm {
    /// The number of relations.
    pub rank: usize,
    /// The VAR order in levels.
    pub lags: usize,
    /// How that order was chosen.
    pub lag_choice: LagChoice,
    /// The names of the rows of β: the series, then the restricted terms.
    pub beta_names: Vec<String>,
    /// The relations, one in each column. Without restrictions the first r rows are the identity.
    #[serde(with = "Array")]
    pub beta: Mat<f64>,
    /// The standard errors of β, if it is identified.
    pub beta_errors: Option<Vec<Vec<f64>>>,
    /// The relations as equations.
    pub relations: Vec<String>,
    /// How each series adjusts to each relation.
    #[serde(with = "Array")]
    pub alpha: Mat<f64>,
    /// The standard errors of α, if it is identified.
    pub alpha_errors: Option<Vec<Vec<f64>>>,
    /// Γ₁ … Γ_{k−1}, by equation and series.
    #[serde(with = "Array")]
    pub gamma: Vec<Mat<f64>>,
    /// The names of the unrestricted terms and then the lagged changes.
    pub short_run_names: Vec<String>,
    /// Their coefficients, by equation.
    #[serde(with = "Array")]
    pub short_run: Mat<f64>,
    /// The standard errors of those.
    #[serde(with = "Array")]
    pub short_run_errors: Mat<f64>,
    /// The test of the restrictions.
    pub restriction: Option<RestrictionTest>,
    /// Tests of exclusion, stationarity and weak exogeneity, for up to 60 series.
    pub series_tests: Vec<SeriesTests>,
    /// Common trends, half-lives and price discovery.
    #[serde(flatten)]
    pub long_run: LongRun,
    /// The likelihood, responses and forecasts.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of the bootstraps.
    pub seed: u64,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

/// A restricted model, which can be estimated again on other samples.
struct Restricted {
    restrictions: Restrictions,
    scales: [Vec<f64>; 2],
    point: Point,
}

impl Restricted {
    /// The likelihood ratio and the fit on another sample, starting from this one's estimates.
    fn refit(&self, regression: &Regression) -> Result<(f64, Fit)> {
        let moments = Moments::new(regression, Some(&self.scales));
        let free = moments.point(&regression.relations(self.point.beta.ncols()));
        let climbed = moments.climb(self.point.clone(), &self.restrictions);
        let (deviance, point) = climbed.map_or_else(|| moments.maximise(&free, &self.restrictions), Ok)?;
        Ok((deviance - moments.deviance(&free), moments.fit(regression, &point)?))
    }
}

struct RestrictedDraws<'a>(&'a Restricted, &'a Design, Process);

impl Sampler for RestrictedDraws<'_> {
    fn batch(&self) -> usize {
        self.2.batch()
    }

    fn worker(&self) -> Worker<'_> {
        let mut paths = self.2.paths(self.batch());
        Box::new(move |rng, out| {
            paths.draw(rng);
            for (path, ratio) in out.iter_mut().enumerate() {
                *ratio = paths
                    .regression(self.1, path)
                    .and_then(|regression| self.0.refit(&regression))
                    .map_or(f64::NAN, |(ratio, _)| ratio);
            }
        })
    }
}

impl Vecm {
    /// Fits `design` under `rank` and the `restrictions`, such as `beta[1,x] + beta[1,y] = 0` or `alpha[*,x] = 0`.
    pub fn new(
        design: &Design,
        lag_choice: LagChoice,
        rank: usize,
        restrictions: &[String],
        outlook: Outlook,
        run: &Run,
    ) -> Result<Self> {
        let (count, regression) = (design.series().series(), design.regress()?);
        ensure(Opt::Rank, rank, 0..=count)?;
        let beta_names: Vec<String> = design.relation_columns().map(|column| design.name(column)).collect();
        let unrestricted = |regression: &Regression| regression.fit(regression.relations(rank));
        let mut fit = regression.fit(normalised(regression.relations(rank), &regression))?;
        let (mut restricted, mut restriction, mut warnings) = (None, None, vec![]);
        let errors = if restrictions.is_empty() {
            unrestricted_errors(&regression, &fit)
        } else {
            let moments = Moments::new(&regression, None);
            let parsed =
                Restrictions::parse(restrictions, &beta_names, [&moments.scales[0], &moments.scales[1]], rank)?;
            let (df, free) = ((count + beta_names.len() - rank) * rank - freedom(&parsed)?.0, moments.point(&fit.beta));
            let (deviance, mut point) = moments.maximise(&free, &parsed)?;
            let pinned = moments.normalise(&mut point, &parsed);
            let (test, is_identified) = (ChiSquared::new(deviance - moments.deviance(&free), df), freedom(&pinned)?.1);
            fit = moments.fit(&regression, &point)?;
            let errors = moments.standard_errors(&point, &pinned).filter(|_| is_identified);
            let model = restricted.insert(Restricted { restrictions: parsed, scales: moments.scales, point });
            let bootstrap = (df > 0 && outlook.draws != Some(0)).then(|| {
                let process =
                    Process::wild(&regression, &fit, fit.dynamics(design).stabilised(design.observations()).0);
                bootstrap_test(
                    run,
                    Stream::Restrictions,
                    &RestrictedDraws(model, design, process),
                    test.statistic,
                    outlook.draws,
                    outlook.level,
                )
            });
            restriction = Some(RestrictionTest {
                restrictions: restrictions.to_vec(),
                test,
                bootstrap: bootstrap.transpose()?,
                is_identified,
            });
            errors
        };
        if errors.is_none() {
            let message = "alpha and beta are not identified, so they have no standard errors; tests, responses and forecasts still hold";
            warnings.push(Warning::new(Code::NotIdentified, message));
        }

        let (mut beta, short_run) = fit.uncentred(design);

        let mut alpha = fit.alpha.clone();
        if let Some(Restricted { restrictions, .. }) = &restricted {
            restrictions.alpha.clean(&mut alpha);
            restrictions.beta.clean(&mut beta);
        }
        let (dynamics, short_run_errors) = (fit.dynamics(design), fit.short_run_errors(design));
        let refit = |regression: &Regression| {
            restricted.as_ref().map_or_else(|| unrestricted(regression), |model| Ok(model.refit(regression)?.1))
        };
        let estimate = Estimate::new(&regression, fit, &refit, outlook, run)?;
        let is_tested = outlook.diagnostics && (1..count).contains(&rank) && count <= MOST_TESTED_SERIES;
        let (alpha_errors, beta_errors) = errors.map(|[alpha, beta]| (alpha.to_rows(), beta.to_rows())).unzip();
        Ok(Self {
            rank,
            lags: design.lags(),
            lag_choice,
            relations: (0..rank).map(|j| crate::written(&beta_names, &beta.column_vec(j), usize::MAX)).collect(),
            beta_names,
            beta,
            beta_errors,
            alpha,
            alpha_errors,
            short_run_names: design.columns()[..short_run.ncols()].iter().map(|&column| design.name(column)).collect(),
            short_run,
            short_run_errors,
            restriction,
            series_tests: if is_tested { SeriesTests::all(&regression, rank) } else { vec![] },
            long_run: LongRun::new(&dynamics, &estimate.sigma, design.series().names()),
            gamma: dynamics.gamma,
            model: design.model(),
            sample: design.panel().sample(),
            seed: run.seed,
            warnings: [estimate.warnings(), warnings].concat(),
            estimate,
        })
    }

    /// Forecasts for any number of steps.
    pub fn forecast(&self, steps: usize) -> Forecast {
        self.estimate.forecast(steps)
    }
}

/// Var(α) = Σ ⊗ (β'R₁'R₁β)⁻¹, and for the free rows of β, (α'Σ⁻¹α)⁻¹ ⊗ (R₁'R₁)⁻¹ over those rows.
fn unrestricted_errors(regression: &Regression, fit: &Fit) -> Option<[Mat<f64>; 2]> {
    let (design, (rows, rank)) = (regression.design(), fit.beta.shape());
    if fit.beta.subrows(0, rank) != Mat::<f64>::identity(rank, rank) {
        return None;
    }
    let (blocks, root) = (design.blocks(), fit.sigma_root(design.observations()));
    let spread = |matrix: coint_linalg::MatRef<'_, f64>| Some(Factor::of(matrix).ok()?.inverse_gram(matrix.ncols()));
    let levels = regression.factor().lower().get(blocks.right_start().., blocks.regressors..).transpose();
    let (of_relations, of_loadings) =
        (spread(levels.times(&fit.beta).as_ref())?, spread(root.solve_lower(&fit.alpha).as_ref())?);
    let uncentring = crate::restricted::centring(design, -1.0);
    let free = uncentring.get(.., rank..);
    let of_rows = free.times(spread(levels.get(.., rank..))?).times_t(free);
    let deviations = root.transpose().column_lengths();
    let alpha = Mat::from_fn(blocks.left, rank, |i, j| deviations[i] * of_relations[(j, j)].sqrt());
    Some([alpha, Mat::from_fn(rows, rank, |i, j| (of_rows[(i, i)] * of_loadings[(j, j)]).sqrt())])
}
