use crate::{Design, Estimate, LagChoice, LagSelection, Model, Outlook, Regression, Spec};
use coint_core::{Array, Cell, Document, Figure, Panel, Report, Result, Sample, Table, Warning, row};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::{Run, f_sf};
use serde::{Deserialize, Serialize};

/// The settings of a VAR in levels, fitted by least squares.
///
/// ```
/// use coint_var_model::{Lags, Simulation, VarFit};
/// let panel = Simulation { series: 2, rank: 2, ..Default::default() }.run()?;
/// let model = VarFit::new().lags(Lags::Levels(1)).run(&panel)?;
/// assert!((model.estimate.coefficients[0][(0, 0)] - 0.8).abs() < 0.1);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VarFit {
    /// The model.
    #[serde(flatten)]
    pub spec: Spec,
    /// What to compute from it.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// The highest order that the information criteria compare.
    pub max_lags: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// The F test that no lag of one series is in the equation of another.
///
/// With unit roots its law can be off; fit one lag more than needed to be safe (Toda and Yamamoto 1995).
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Granger {
    /// The series whose lags are tested.
    pub cause: String,
    /// The series whose equation they are in.
    pub effect: String,
    /// The F statistic.
    pub statistic: f64,
    /// Its p-value.
    pub p_value: f64,
}

/// A fitted VAR in levels.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Var {
    /// The VAR order.
    pub lags: usize,
    /// How it was chosen.
    pub lag_choice: LagChoice,
    /// What the information criteria would choose.
    pub lag_selection: LagSelection,
    /// The estimates, responses and forecasts.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The standard errors of the coefficients, with T less the regressors as divisor.
    #[serde(with = "Array")]
    pub coefficient_errors: Vec<Mat<f64>>,
    /// The names of the deterministic and exogenous terms.
    pub terms: Vec<String>,
    /// Their coefficients, by equation.
    #[serde(with = "Array")]
    pub term_coefficients: Mat<f64>,
    /// Whether every root is inside the unit circle.
    pub is_stable: bool,
    /// Granger causality between every two series.
    pub granger: Vec<Granger>,
    /// The model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of the bootstrap.
    pub seed: u64,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

impl VarFit {
    crate::spec_setters!();

    /// Fits the panel.
    pub fn run(&self, panel: &Panel) -> Result<Var> {
        let (design, lag_choice) = Design::with_most_lags(panel, &self.spec, self.max_lags)?;
        let lag_selection = LagSelection::up_to(&design, self.max_lags)?;
        // Every level is a relation of its own. Restricted terms are then as free as the others.
        let (blocks, regression) = (design.blocks(), design.regress()?);
        let refit = |regression: &Regression| regression.fit(regression.relations(blocks.left));
        let estimate = Estimate::new(&regression, refit(&regression)?, &refit, self.outlook, &self.run)?;
        let (beta, short_run) = estimate.fit.uncentred(&design);
        let restricted = estimate.fit.alpha.times_t(beta.get(blocks.left.., ..));
        let (coefficient_errors, granger) = inference(&design, &estimate)?;
        Ok(Var {
            lags: design.lags(),
            lag_choice,
            lag_selection,
            coefficient_errors,
            terms: design
                .unrestricted()
                .chain(design.relation_columns().skip(blocks.left))
                .map(|column| design.name(column))
                .collect(),
            term_coefficients: coint_linalg::beside(&[
                short_run.subcols(0, design.unrestricted().len()),
                restricted.as_ref(),
            ]),
            is_stable: estimate.roots.iter().all(|root| root.0.hypot(root.1) < 1.0),
            granger,
            model: design.model(),
            sample: panel.sample(),
            seed: self.run.seed,
            warnings: estimate.warnings(),
            estimate,
        })
    }
}

/// The standard errors of A₁ … A_k, and the Granger tests.
fn inference(design: &Design, estimate: &Estimate) -> Result<(Vec<Mat<f64>>, Vec<Granger>)> {
    let (count, lags, names) = (design.series().series(), design.lags(), design.series().names());
    let fixed = design.unrestricted().chain(design.relation_columns().skip(count));
    let columns: Vec<_> = design.relation_columns().take(count).chain(design.changes(1..lags)).chain(fixed).collect();
    let (inverse, spare) =
        (design.factor(&columns)?.inverse_gram(columns.len()), (design.observations() - columns.len()) as f64);
    let variance = |equation: usize| estimate.sigma[(equation, equation)] * design.observations() as f64 / spare;
    // One series' (A₁, …, A_k) is this map of its (Π, Γ₁, …, Γ_{k−1}), but for the identity in A₁.
    let map = Mat::from_fn(lags, lags, |i, j| if j == i + 1 || i + j == 0 { 1.0 } else { -f64::from(i == j) });
    let spread = |series: usize| {
        map.times(Mat::from_fn(lags, lags, |i, j| inverse[(i * count + series, j * count + series)])).times_t(&map)
    };
    let spreads: Vec<Mat<f64>> = (0..count).map(spread).collect();
    let errors =
        (0..lags).map(|lag| Mat::from_fn(count, count, |i, j| (variance(i) * spreads[j][(lag, lag)]).sqrt())).collect();
    let mut granger = vec![];
    for (cause, lower) in spreads.iter().enumerate().filter_map(|(cause, spread)| Some((cause, spread.cholesky()?))) {
        let scores =
            lower.solve_lower(Mat::from_fn(lags, count, |lag, effect| estimate.coefficients[lag][(effect, cause)]));
        granger.extend((0..count).filter(|&effect| effect != cause).map(|effect| {
            let statistic = scores.col(effect).squared_norm_l2() / variance(effect) / lags as f64;
            Granger {
                cause: names[cause].clone(),
                effect: names[effect].clone(),
                statistic,
                p_value: f_sf(statistic, lags as f64, spare),
            }
        }));
    }
    Ok((errors, granger))
}

impl Report for Var {
    fn document(&self) -> Document<'_> {
        let (mut document, LagSelection { aic, bic, hq, criteria, .. }) = (Document::default(), &self.lag_selection);
        let stability = if self.is_stable { "every root is inside the unit circle" } else { "it is not stable" };
        document.say(format!("{}; {stability}. Lags: {}.", self.model, self.lag_choice.reason));
        document.say(format!("Sample: {}.", self.sample));
        let levels = self.estimate.levels_table(Some(&self.coefficient_errors));
        document.show(levels.on_screen(if self.lags * self.model.series.len().pow(2) <= 18 { 18 } else { 0 }));
        let rows = criteria.iter().enumerate().map(|(i, [aic, bic, hq])| row![i + 1, *aic, *bic, *hq]);
        document.show(Table::new(
            "lags",
            format!("Lag selection: AIC chooses {aic}, BIC {bic} and HQ {hq}."),
            ["lags", "AIC", "BIC", "HQ"],
            rows,
        ));
        let rows =
            self.granger.iter().map(|test| row![&test.cause, &test.effect, test.statistic, Cell::PValue(test.p_value)]);
        document.show(
            Table::new("granger", "Tests of no Granger causality", ["cause", "effect", "F", "p-value"], rows)
                .on_screen(12),
        );
        self.estimate.describe(&mut document);
        let terms = Table::of_matrix(
            "terms",
            "Deterministic and exogenous terms",
            &self.model.series,
            &self.terms,
            self.term_coefficients.as_ref(),
        );
        document.show(terms.on_screen(0));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        self.estimate.figures()
    }
}

coint_core::display_as_document!(Var);
