//! The limit laws of the tests, as functionals of Brownian motion.

use crate::Deterministic;
use coint_core::{Error, Level, Opt, Result, Test, ensure};
use coint_linalg::batch::{Batch, LANES, Lanes};
use coint_monte_carlo::{BrownianMoments, BuiltIn, Family, Law, Plan, Run, Sampler, Stream, Tabulated, Worker};

static TAU: BuiltIn = BuiltIn::new(include_str!("../tables/tau.csv"), false);
static DF_GLS: BuiltIn = BuiltIn::new(include_str!("../tables/df-gls.csv"), false);
static KPSS: BuiltIn = BuiltIn::new(include_str!("../tables/kpss.csv"), true);

/// Elliott, Rothenberg and Stock's local alternatives, for a constant and for a trend.
pub(crate) const LOCAL_ROOTS: [f64; 2] = [-7.0, -13.5];

/// A family of null laws.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum UnitRootLaw {
    /// The t-ratio of Dickey–Fuller and Phillips–Perron for one series, and of Engle–Granger and
    /// Phillips–Ouliaris for the residual of several. Small values reject.
    Tau,
    /// The t-ratio after GLS detrending. Small values reject.
    DfGls,
    /// The statistic of Kwiatkowski, Phillips, Schmidt and Shin. Large values reject.
    Kpss,
}

impl UnitRootLaw {
    fn built_in(self, terms: Deterministic, series: usize) -> Option<&'static Tabulated> {
        [&TAU, &DF_GLS, &KPSS][self as usize].law(&format!("{terms},{series}"))
    }

    /// The law for so many `series`: built in up to 12, and simulated beyond.
    ///
    /// ```
    /// use coint_monte_carlo::{Law, Run};
    /// use coint_single_equation::{Deterministic, UnitRootLaw};
    /// let law = UnitRootLaw::Tau.law(Deterministic::Constant, 1, &Run::default())?;
    /// assert!((law.quantile(0.05) + 2.862).abs() < 0.005); // MacKinnon (2010)
    /// # Ok::<(), coint_core::Error>(())
    /// ```
    pub fn law(self, terms: Deterministic, series: usize, run: &Run) -> Result<std::borrow::Cow<'static, Tabulated>> {
        if let Some(law) = self.built_in(terms, series) {
            return Ok(std::borrow::Cow::Borrowed(law));
        }
        let table = UnitRootTable { law: self, terms: vec![terms], series: vec![series] };
        let draws = (1e9 / (series as f64).powi(3)).clamp(1000.0, 100_000.0) as u64;
        Ok(std::borrow::Cow::Owned(
            Tabulated::simulate(run, Stream::NullLaw, &*table.sampler()?, draws, false)?.remove(0),
        ))
    }

    pub(crate) fn test(
        self,
        statistic: f64,
        terms: Deterministic,
        series: usize,
        level: Level,
        run: &Run,
    ) -> Result<Test> {
        let law = self.law(terms, series, run)?;
        Ok(if self == Self::Kpss { law.test(statistic, level) } else { lower_test(&law, statistic, level) })
    }
}

/// The test of a statistic that rejects when it is small.
pub(crate) fn lower_test(law: &Tabulated, statistic: f64, level: Level) -> Test {
    Test { critical_value: Some(law.quantile(level.get())), ..Test::new(statistic, law.distribution(statistic)) }
}

/// Critical values of a [`UnitRootLaw`], in the limit.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct UnitRootTable {
    /// The family.
    pub law: UnitRootLaw,
    /// The deterministic terms.
    pub terms: Vec<Deterministic>,
    /// The numbers of series in the regression; more than one only for [`UnitRootLaw::Tau`].
    pub series: Vec<usize>,
}

impl Default for UnitRootTable {
    fn default() -> Self {
        Self { law: UnitRootLaw::Tau, terms: vec![Deterministic::default()], series: vec![1] }
    }
}

impl UnitRootTable {
    fn cells(&self) -> impl Iterator<Item = (Deterministic, usize)> {
        self.terms.iter().flat_map(|&terms| self.series.iter().map(move |&series| (terms, series)))
    }
}

impl Family for UnitRootTable {
    fn plan(&self) -> Result<Plan> {
        Plan::check_count(&[self.terms.len(), self.series.len()])?;
        let title = match self.law {
            UnitRootLaw::Tau => {
                "The t-ratio of Dickey-Fuller and Phillips-Perron (1 series), or Engle-Granger and Phillips-Ouliaris (more)"
            }
            UnitRootLaw::DfGls => "The DF-GLS t-ratio",
            UnitRootLaw::Kpss => "The KPSS statistic",
        };
        let cells = self.cells().map(|(terms, series)| vec![terms.to_string().into(), series.into()]).collect();
        let is_kpss = self.law == UnitRootLaw::Kpss;
        let identity = coint_monte_carlo::Identity::new(&self.law.to_string(), 1);
        Ok(Plan { rejects_low: !is_kpss, ..Plan::new(identity, title, &["trend", "series"], cells, is_kpss) })
    }

    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        let law = |(terms, series)| Some(Box::new(self.law.built_in(terms, series)?.clone()) as Box<dyn Law>);
        Some((self.cells().map(law).collect::<Option<_>>()?, "built-in table"))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        let is_tau = self.law == UnitRootLaw::Tau;
        self.series
            .iter()
            .try_for_each(|&series| ensure("the number of series", series, 1..=if is_tau { 500 } else { 1 }))?;
        if !is_tau && self.terms.contains(&Deterministic::None) {
            return Err(Error::usage(
                format!("{} needs a deterministic term", self.law),
                format!("use {} or trend", Opt::Trend.set("constant")),
            ));
        }
        Ok(Box::new(Draws(self)))
    }
}

struct Draws<'a>(&'a UnitRootTable);

impl Sampler for Draws<'_> {
    fn width(&self) -> usize {
        self.0.cells().count()
    }

    fn worker(&self) -> Worker<'_> {
        let UnitRootTable { law, series, .. } = self.0;
        // The single-series laws reach far into their tails, and so get the longer expansion of three series.
        let mut moments = BrownianMoments::new(series.iter().copied().max().unwrap_or(1).max(3), &[]);
        Box::new(move |rng, out| {
            moments.draw(rng);
            for (cell, (terms, series)) in self.0.cells().enumerate() {
                moments.project_off(if *law == UnitRootLaw::Tau { terms as usize } else { 0 });
                let value = match law {
                    UnitRootLaw::Tau => tau(&moments, series),
                    UnitRootLaw::DfGls => df_gls(&moments, terms),
                    UnitRootLaw::Kpss => kpss(&moments, terms),
                };
                (0..LANES).for_each(|lane| out[lane * self.width() + cell] = value.0[lane]);
            }
        })
    }
}

/// ∫Q dQ/√(∫Q²·κ'κ) for the residual Q = κ'B of the last coordinate on the others.
fn tau(moments: &BrownianMoments, series: usize) -> Lanes {
    let (mut factor, last) = (Batch::zeros(series, series), series - 1);
    (0..series).for_each(|i| factor.row_mut(i)[..=i].copy_from_slice(&moments.square().row(i)[..=i]));
    factor.cholesky(0..series);
    let mut weights = vec![Lanes::splat(1.0); series];
    for i in (0..last).rev() {
        weights[i] = -(i + 1..series).fold(Lanes::ZERO, |sum, j| sum + factor[(j, i)] * weights[j]) / factor[(i, i)];
    }
    let inner = |a: &[Lanes], b: &[Lanes]| a.iter().zip(b).fold(Lanes::ZERO, |sum, (a, b)| sum + *a * *b);
    let drift = (0..series).fold(Lanes::ZERO, |sum, i| sum + weights[i] * inner(moments.cross().row(i), &weights));
    drift / factor[(last, last)] / inner(&weights, &weights).map(f64::sqrt)
}

/// ∫(W − f)² for a polynomial f with the Legendre `coefficients`.
fn square_less(moments: &BrownianMoments, coefficients: [Lanes; 3]) -> Lanes {
    let change = |(degree, f): (usize, Lanes)| f * (f - moments.coefficients(0, degree).0[0] * 2.0);
    coefficients.into_iter().enumerate().map(change).fold(moments.square()[(0, 0)], |sum, change| sum + change)
}

/// (V(1)² − 1)/(2√∫V²), where GLS leaves V = W, or W less a line through the origin.
fn df_gls(moments: &BrownianMoments, terms: Deterministic) -> Lanes {
    let (end, c, tilt) = (moments.coefficients(0, 0).1[0], LOCAL_ROOTS[1], 12f64.sqrt().recip());
    let (share, moment) = (
        (1.0 - c) / (1.0 - c + c * c / 3.0),
        moments.coefficients(0, 0).0[0] * 0.5 + moments.coefficients(0, 1).0[0] * tilt,
    );
    let slope = if terms == Deterministic::Trend { end * share + moment * (3.0 * (1.0 - share)) } else { Lanes::ZERO };
    (end - slope).zip(square_less(moments, [slope * 0.5, slope * tilt, Lanes::ZERO]), |end, square| {
        (end * end - 1.0) / (2.0 * square.sqrt())
    })
}

/// ∫V² for the first- or second-level Brownian bridge V, the integral of dW less its projection.
fn kpss(moments: &BrownianMoments, terms: Deterministic) -> Lanes {
    let level = moments.coefficients(0, 0).1[0];
    let slope = if terms == Deterministic::Trend { moments.coefficients(0, 1).1[0] } else { Lanes::ZERO };
    let (first, second) = (12f64.sqrt().recip(), 60f64.sqrt().recip());
    square_less(moments, [level * 0.5 - slope * first, level * first, slope * second])
}
