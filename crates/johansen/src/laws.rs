//! The limit laws of Johansen's statistics, for any dimension.

use crate::limit::LimitSampler;
use crate::{Statistic, many_trends};
use coint_core::{Error, Opt, Result, ensure};
use coint_high_dim::AirySum;
use coint_linalg::dot;
use coint_monte_carlo::{BuiltIn, GRID, Law, Run, Stream, Tabulated, chi_squared_sf, normal_quantile, weighted_fit};
use coint_var_model::{Design, Trend};
use std::borrow::Cow;
use std::sync::OnceLock;

static SMALL: BuiltIn = BuiltIn::new(include_str!("../tables/small.csv"), true);
static LARGE: BuiltIn = BuiltIn::new(include_str!("../tables/large.csv"), true);

/// The tabulated dimensions from which the form for all larger ones is fitted.
const FITTED_ON: [usize; 12] = [8, 9, 10, 11, 12, 16, 20, 25, 32, 40, 50, 64];
/// A law that is not built in is simulated with about this many operations, a second or so.
const SIMULATION_WORK: f64 = 2e10;

/// What the limit law depends on, besides the statistic and the dimension.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LimitDesign {
    /// The deterministic case.
    pub trend: Trend,
    /// The number of weakly exogenous I(1) series. With any, the cases `constant` and `trend` are those
    /// of Pesaran, Shin and Smith (2000), whose series have no drift of the next order.
    pub weakly_exogenous: usize,
    /// Breaks as increasing shares of the sample (Johansen, Mosconi and Nielsen 2000).
    pub breaks: Vec<f64>,
}

impl From<Trend> for LimitDesign {
    fn from(trend: Trend) -> Self {
        Self { trend, ..Self::default() }
    }
}

impl From<&Design> for LimitDesign {
    fn from(design: &Design) -> Self {
        Self {
            trend: design.trend(),
            weakly_exogenous: design.model().weakly_exogenous.len(),
            breaks: design.break_fractions(),
        }
    }
}

impl LimitDesign {
    pub(crate) fn validate(&self) -> Result<()> {
        ensure(Opt::WeaklyExogenous, self.weakly_exogenous, 0..=500)?;
        ensure("the number of breaks", self.breaks.len(), 0..=100)?;
        if ![&[0.0], &self.breaks[..], &[1.0]].concat().is_sorted_by(|a, b| a < b) {
            return Err(Error::usage(
                "breaks must be increasing shares of the sample",
                format!("give them like {} {}", Opt::Break.set(0.3), Opt::Break.set(0.7)),
            ));
        }
        self.trend.check_breaks(self.breaks.len())
    }
}

/// The limit law of a likelihood ratio when `dimension` = K − r common trends remain.
///
/// Dimensions up to 12 are tabulated. For larger ones each quantile is its known leading term plus a
/// remainder that is fitted on tables up to dimension 64:
///
/// - trace: 2d² + c·d + √3·d·z_p + θ₀ + θ₁/d + θ₂/d², with c = −1, 2, 1, 4, 3 in the five cases;
/// - max-eigen: (3 + 2√2)·d + 2.885·d^⅓·TW_p + θ₀ + θ₁d^(−⅓) + θ₂d^(−⅔), from the Wachter edge.
///
/// ```
/// use coint_johansen::{JohansenLaw, Statistic};
/// use coint_monte_carlo::{Law, Run};
/// use coint_var_model::Trend;
/// let law = JohansenLaw::new(&Trend::Constant.into(), Statistic::Trace, 5, &Run::default())?;
/// assert!((law.quantile(0.95) - 69.82).abs() < 0.1); // MacKinnon, Haug and Michelis (1999)
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct JohansenLaw(
    /// `None` stands for χ²(1), which is exact for one drifting trend.
    Option<Cow<'static, Tabulated>>,
);

impl JohansenLaw {
    /// The law: built in for the five textbook cases, and simulated for other designs and sums. With breaks or weakly
    /// exogenous series and a dimension above 32, it is the built-in law, moved by the effect that they have in the limit
    /// of many trends. Its quantiles are then off by up to a tenth of a standard deviation, or by a fifth for the
    /// max-eigenvalue if regimes are shorter than 1/d of the sample.
    pub fn new(design: &LimitDesign, statistic: Statistic, dimension: usize, run: &Run) -> Result<Self> {
        Ok(Self::many(design, &[statistic], &[dimension], run)?.remove(0))
    }

    /// The laws for each statistic and then each dimension. Those that need a simulation share one.
    pub fn many(design: &LimitDesign, statistics: &[Statistic], dimensions: &[usize], run: &Run) -> Result<Vec<Self>> {
        dimensions.iter().try_for_each(|&dimension| ensure(Opt::Dimension, dimension, 1..=1_000_000))?;
        design.validate()?;
        let cell = |statistic: Statistic, d: usize| {
            let moved = || many_trends::suits(design, d).then(|| many_trends::law(design, statistic, d)).flatten();
            Self::built_in(design, statistic, d).or_else(|| Some(Self(Some(Cow::Owned(moved()?)))))
        };
        let mut laws: Vec<Vec<_>> =
            statistics.iter().map(|&statistic| dimensions.iter().map(|&d| cell(statistic, d)).collect()).collect();
        let open: Vec<usize> = (0..dimensions.len()).filter(|&i| laws.iter().any(|row| row[i].is_none())).collect();
        if !open.is_empty() {
            let simulated =
                Self::simulate(design, statistics, &open.iter().map(|&i| dimensions[i]).collect::<Vec<_>>(), run)?;
            for (number, law) in simulated.into_iter().enumerate() {
                laws[number / open.len()][open[number % open.len()]].get_or_insert(Self(Some(Cow::Owned(law))));
            }
        }
        Ok(laws.into_iter().flatten().flatten().collect())
    }

    fn simulate(
        design: &LimitDesign,
        statistics: &[Statistic],
        dimensions: &[usize],
        run: &Run,
    ) -> Result<Vec<Tabulated>> {
        let sampler = LimitSampler::new(vec![design.clone()], statistics, dimensions)?;
        let cube = |d: &usize| ((d + design.weakly_exogenous + 3) as f64).powi(3);
        let work = 30.0 * (design.breaks.len() + 1) as f64 * dimensions.iter().map(cube).fold(0.0, f64::max)
            + 3.0 * dimensions.iter().map(cube).sum::<f64>();
        let draws = (SIMULATION_WORK / work).clamp(1000.0, 200_000.0) as u64;
        Tabulated::simulate(run, Stream::NullLaw, &sampler, draws, true)
    }

    pub(crate) fn built_in(design: &LimitDesign, statistic: Statistic, dimension: usize) -> Option<Self> {
        let statistic = match statistic.terms(0, dimension).len() {
            _ if *design != LimitDesign::from(design.trend) || dimension == 0 => return None,
            terms if terms == dimension => Statistic::Trace,
            1 => Statistic::MaxEigen,
            _ => return None,
        };
        Some(Self(match dimension {
            1 if matches!(design.trend, Trend::Constant | Trend::Trend) => None,
            ..=12 => Some(Cow::Borrowed(tabulated(design.trend, statistic, dimension))),
            _ => Some(Cow::Owned(fitted(design.trend, statistic, dimension))),
        }))
    }
}

fn tabulated(trend: Trend, statistic: Statistic, dimension: usize) -> &'static Tabulated {
    let table = if dimension <= 12 { &SMALL } else { &LARGE };
    table.law(&format!("{trend},{statistic},{dimension}")).expect("the built-in tables are whole")
}

fn fitted(trend: Trend, statistic: Statistic, dimension: usize) -> Tabulated {
    type Remainder = (Vec<f64>, coint_linalg::Mat<f64>);
    static FITS: [[OnceLock<Vec<Remainder>>; 2]; 5] = [const { [const { OnceLock::new() }; 2] }; 5];
    let (is_trace, tracy_widom) = (statistic == Statistic::Trace, AirySum::built_in(1).expect("built in"));
    let leading = |d: f64, p: f64| {
        if is_trace {
            return d * (2.0 * d + [-1.0, 2.0, 1.0, 4.0, 3.0][trend as usize] + 3f64.sqrt() * normal_quantile(p));
        }
        let edge = 3.0 + 8f64.sqrt();
        edge * d + (edge * edge * d / 2f64.sqrt()).cbrt() * tracy_widom.quantile(p)
    };
    let basis = |d: f64| [0, 1, 2].map(|power| if is_trace { d.powi(-power) } else { d.cbrt().powi(-power) });
    let fits = FITS[trend as usize][usize::from(is_trace)].get_or_init(|| {
        let laws = FITTED_ON.map(|d| (d as f64, tabulated(trend, statistic, d)));
        let points = |p: f64| laws.map(|(d, law)| (basis(d), law.quantile(p) - leading(d, p), law.standard_error(p)));
        GRID.iter().map(|&p| weighted_fit(&points(p)).expect("twelve distinct dimensions")).collect()
    });
    let (d, x) = (dimension as f64, basis(dimension as f64));
    let quantile = |(&p, (coefficients, covariance)): (&f64, &Remainder)| {
        let variance: f64 = (0..3).map(|j| x[j] * dot(covariance.col_as_slice(j), &x)).sum();
        (p, leading(d, p) + dot(coefficients, &x), variance.sqrt())
    };
    Tabulated::new(GRID.iter().zip(fits).map(quantile), true)
}

impl Law for JohansenLaw {
    fn support(&self) -> (f64, f64) {
        (0.0, f64::INFINITY)
    }

    fn survival(&self, x: f64) -> f64 {
        self.0.as_ref().map_or_else(|| chi_squared_sf(x, 1.0), |law| law.survival(x))
    }

    fn density(&self, x: f64) -> f64 {
        let chi_squared = || if x > 0.0 { (-x / 2.0).exp() / (std::f64::consts::TAU * x).sqrt() } else { 0.0 };
        self.0.as_ref().map_or_else(chi_squared, |law| law.density(x))
    }

    fn quantile(&self, probability: f64) -> f64 {
        self.0
            .as_ref()
            .map_or_else(|| normal_quantile((1.0 - probability) / 2.0).powi(2), |law| law.quantile(probability))
    }

    fn standard_error(&self, probability: f64) -> f64 {
        self.0.as_ref().map_or(0.0, |law| law.standard_error(probability))
    }
}

coint_monte_carlo::standard_traits!(JohansenLaw);
