use crate::UnitRootLaw;
use crate::long_run::{bandwidth, long_run_variance};
use coint_core::{Level, Opt, Panel, Result, Test};
use coint_linalg::dot;
use coint_monte_carlo::Run;
use coint_var_model::{Design, LagSelection, Lags, Spec, Trend};
use serde::{Deserialize, Serialize};

/// The deterministic terms of a single equation.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    schemars::JsonSchema,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Deterministic {
    /// None.
    None,
    /// A constant.
    #[default]
    Constant,
    /// A constant and a linear trend.
    Trend,
}

impl From<Trend> for Deterministic {
    /// The terms that the relations of such a model have.
    fn from(trend: Trend) -> Self {
        [Self::None, Self::Constant, Self::Trend][trend.unrestricted_terms() + usize::from(trend.has_restricted_term())]
    }
}

impl Deterministic {
    pub(crate) fn trend(self) -> Trend {
        Trend::ALL[2 * self as usize]
    }
}

/// The augmented Dickey–Fuller regression of one series: Δy_t on y_{t−1}, lagged changes and the terms.
///
/// ```
/// use coint_unit_root::{Adf, Deterministic};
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
    /// The length of y_{t−1} once the other regressors are taken out.
    spread: f64,
}

impl Adf {
    /// Regresses the first series of `panel`. By default Akaike's criterion picks up to 12(rows/100)^¼ lagged changes.
    pub fn new(panel: &Panel, terms: Deterministic, diff_lags: Option<usize>) -> Result<Self> {
        let spec = Spec { trend: terms.trend(), lags: Lags::differences(diff_lags.unwrap_or(0)), ..Spec::default() };
        diff_lags.map_or(Ok(()), |lags| coint_core::ensure(Opt::DiffLags, lags, 0..=999))?;
        let mut design = Design::new(&panel.take(&[0]), &spec)?.0;
        if diff_lags.is_none() {
            let most = (12.0 * (panel.rows() as f64 / 100.0).powf(0.25)).min(panel.rows() as f64 / 4.0 - 1.0) as usize;
            design = design.with_lags(
                LagSelection::up_to(&design, Some(most + 1)).or_else(|_| LagSelection::up_to(&design, None))?.aic,
            )?;
        }
        let columns: Vec<_> = design
            .unrestricted()
            .chain(design.changes(1..design.lags()))
            .chain(design.relation_columns())
            .chain(design.changes(0..1))
            .collect();
        let (factor, last) = (design.factor(&columns)?, columns.len() - 1);
        let lower = factor.lower();
        let statistic = lower[(last, last - 1)] / lower[(last, last)] * ((design.observations() - last) as f64).sqrt();
        Ok(Self { statistic, diff_lags: design.lags() - 1, terms, spread: lower[(last - 1, last - 1)], design })
    }

    /// The asymptotic p-value of a unit root.
    pub fn p_value(&self) -> f64 {
        UnitRootLaw::Tau
            .test(self.statistic, self.terms, 1, Level::default(), &Run::default())
            .map(|test: Test| test.p_value)
            .expect("built in")
    }

    /// The design of the regression.
    pub fn design(&self) -> &Design {
        &self.design
    }
}

/// Phillips and Perron's Z_τ, which corrects the plain t-ratio by a long-run variance, and its bandwidth.
pub(crate) fn phillips_perron(panel: &Panel, terms: Deterministic, given: Option<usize>) -> Result<(f64, usize)> {
    let plain = Adf::new(panel, terms, Some(0))?;
    let regression = plain.design.regress()?;
    let residuals = regression.residuals(&regression.fit(regression.relations(1))?).0;
    let (residuals, size) = (residuals.col_as_slice(0), residuals.nrows() as f64);
    let bandwidth = bandwidth(residuals, given)?;
    let (short, long) = (dot(residuals, residuals) / size, long_run_variance(residuals, bandwidth));
    Ok((
        (short / long).sqrt() * plain.statistic - (long - short) * size / (2.0 * long.sqrt() * plain.spread),
        bandwidth,
    ))
}
