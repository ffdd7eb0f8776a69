use crate::sieve::Sieve;
use crate::{Deterministic, UnitRootLaw, UnitRootTest};
use coint_bootstrap::volatility_weights;
use coint_core::{Inference, Level, Opt, Panel, Result, Test, ensure};
use coint_linalg::dot;
use coint_monte_carlo::{Run, Stream};
use coint_regress::{LeastSquares, bandwidth, long_run_variance, nested_ln_dets};
use coint_var_model::{Design, LagSelection, Lags, Spec};

/// The modified criterion stays between Schwarz's order and so many lags above Akaike's. Near a unit root it needs
/// those for a moving average. Far from one it would take every lag it can get, and lose the test's power.
const SPARE_LAGS: usize = 3;

/// The augmented Dickey–Fuller regression of one series: Δy_t on y_{t−1}, lagged changes and the terms.
///
/// ```
/// use coint_single_equation::{Adf, Deterministic};
/// let series = coint_var_model::Simulation { series: 1, rank: 1, ..Default::default() }.run()?;
/// assert!(Adf::new(&series, Deterministic::Constant, None)?.p_value() < 0.001);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Adf {
    /// The t-ratio of y_{t−1}.
    pub statistic: f64,
    /// The number of lagged changes.
    pub diff_lags: usize,
    terms: Deterministic,
    design: Design,
}

/// The regression of Δy_t on the terms, the lagged changes and last y_{t−1}.
pub(crate) fn regression(design: &Design) -> Result<LeastSquares<'_>> {
    LeastSquares::new(design.columns(design.short_run().chain(design.in_relations()).chain(design.changes(0..1))), 1)
}

pub(crate) fn design(panel: &Panel, terms: Deterministic, diff_lags: usize) -> Result<Design> {
    ensure(Opt::DiffLags, diff_lags, 0..=999)?;
    Design::new(
        &panel.take(&[0]),
        &Spec { trend: terms.trend(), lags: Lags::differences(diff_lags), ..Spec::default() },
    )
}

/// Akaike's criterion for up to 12(rows/100)^¼ lagged changes (Schwert 1989), or as many as gaps allow.
fn criteria(design: &Design) -> Result<LagSelection> {
    let rows = design.series().rows() as f64;
    let most = (12.0 * (rows / 100.0).powf(0.25)).min(rows / 4.0 - 1.0) as usize + 1;
    let keeps_half = |&lags: &usize| design.with_lags(lags).is_ok_and(|own| 2 * own.observations() > own.rows().len());
    LagSelection::up_to(design, (1..=most).rev().find(keeps_half)).or_else(|_| LagSelection::up_to(design, None))
}

/// The order in levels that minimises ln σ²_k + 2(k + τ_k)/T, with τ_k = π_k²·Σy²_{t−1}/σ²_k (Ng and Perron 2001).
/// Rows are weighted by their volatility, which would else ask for far too many lags (Cavaliere, Phillips, Smeekes and
/// Taylor 2015).
pub(crate) fn modified_akaike(design: &Design) -> Result<usize> {
    let weighted = design.weighted(&volatility_weights(design.series())?);
    let plain = criteria(&weighted)?;
    let longest = weighted.with_lags(plain.criteria.len())?;
    let allowed = plain.bic..=plain.aic + SPARE_LAGS;
    let variables = longest.unrestricted().chain(longest.in_relations()).chain(longest.changes(1..longest.lags()));
    let factor = longest.columns(variables.chain(longest.changes(0..1))).factor()?;
    let (level, size) = (longest.unrestricted().len(), longest.observations() as f64);
    let sizes = level + 1..level + 1 + longest.lags();
    let criterion = |(used, ln_squares): (usize, f64)| {
        let pull = factor.regress(used, sizes.end - 1..sizes.end)[(level, 0)] * factor.lower()[(level, level)];
        (used - level, ln_squares + 2.0 * (used as f64 / size + pull * pull / ln_squares.exp()))
    };
    let criteria = sizes.clone().zip(nested_ln_dets(&factor, 1, sizes.clone())).map(criterion);
    Ok(criteria
        .filter(|(lags, _)| allowed.contains(lags))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(1, |(lags, _)| lags))
}

impl Adf {
    /// Regresses the first series of `panel`. By default Akaike's criterion picks up to 12(rows/100)^¼ lagged changes.
    pub fn new(panel: &Panel, terms: Deterministic, diff_lags: Option<usize>) -> Result<Self> {
        let design = design(panel, terms, diff_lags.unwrap_or(0))?;
        Self::of(if diff_lags.is_some() { design } else { design.with_lags(criteria(&design)?.aic)? }, terms)
    }

    /// The same, but under the bootstrap the default order is that of the modified criterion.
    pub fn under(inference: Inference, panel: &Panel, terms: Deterministic, diff_lags: Option<usize>) -> Result<Self> {
        if diff_lags.is_some() || inference == Inference::Asymptotic {
            return Self::new(panel, terms, diff_lags);
        }
        let design = design(panel, terms, 0)?;
        Self::of(design.with_lags(modified_akaike(&design)?)?, terms)
    }

    fn of(design: Design, terms: Deterministic) -> Result<Self> {
        Ok(Self { statistic: regression(&design)?.last_t_ratio(), diff_lags: design.lags() - 1, terms, design })
    }

    pub(crate) fn terms(&self) -> Deterministic {
        self.terms
    }

    /// The same regression on the rows of a draw.
    pub(crate) fn in_draws(&self, sieve: &Sieve) -> Result<Self> {
        Self::new(sieve.series(), self.terms, Some(sieve.scaled(self.diff_lags)))
    }

    /// The statistic of the same regression on other values.
    pub(crate) fn again(&self, values: Vec<f64>) -> Option<f64> {
        Some(regression(&self.design.with_series(self.design.series().with_values(vec![values]))).ok()?.last_t_ratio())
    }

    /// The asymptotic p-value of a unit root.
    pub fn p_value(&self) -> f64 {
        let test = UnitRootLaw::Tau.test(self.statistic, self.terms, 1, Level::default(), &Run::default());
        test.expect("built in").p_value
    }

    /// The test of a unit root, with the inference, draws, level and seed of `settings`.
    pub fn test(&self, settings: &UnitRootTest, stream: Stream<'_>) -> Result<Test> {
        let UnitRootTest { inference, draws, level, run, .. } = settings;
        let textbook = UnitRootLaw::Tau.test(self.statistic, self.terms, 1, *level, run)?;
        if *inference == Inference::Asymptotic {
            return Ok(textbook);
        }
        let sieve = Sieve::of_series(self)?;
        let own = self.in_draws(&sieve)?;
        let [test] = sieve.tests(
            [textbook],
            |panel| Some([own.again(panel.column(0).to_vec())?]),
            *draws,
            *level,
            stream,
            run,
        )?;
        Ok(test)
    }

    /// The design of the regression.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Phillips and Perron's Z_τ of other `values`, for a regression without lags, and its bandwidth:
    /// √(γ₀/ω²)·t − (ω² − γ₀)·T/(2ω·|y_{t−1}|), with the terms taken out of y.
    pub(crate) fn phillips_perron(&self, values: Vec<f64>, given: Option<usize>) -> Result<(f64, usize)> {
        let design = self.design.with_series(self.design.series().with_values(vec![values]));
        let (fit, size) = (regression(&design)?, design.observations() as f64);
        let residuals = fit.residuals();
        let (residuals, rows) = (residuals.col_as_slice(0), residuals.nrows() as f64);
        let bandwidth = bandwidth(residuals, given)?;
        let (short, long) = (dot(residuals, residuals) / size, long_run_variance(residuals, bandwidth) * rows / size);
        let bias = (long - short) * size / (2.0 * long.sqrt() * fit.last_length());
        Ok(((short / long).sqrt() * fit.last_t_ratio() - bias, bandwidth))
    }
}
