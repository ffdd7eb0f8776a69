use crate::{Dynamics, Process, Shocks};
use coint_core::{Error, Opt, Panel, Result, Stamp, ensure};
use coint_linalg::{Mat, from_rows};
use coint_monte_carlo::{DEFAULT_SEED, Rng, Run, Stream, normal};
use rand::distr::Distribution;
use serde::{Deserialize, Serialize};

const MOST_VALUES: usize = 100_000_000;
/// Daily dates from 2000 on reach the year 9999 after so many rows; longer panels are hourly.
const MOST_DAYS: usize = 2_900_000;

/// The innovations of a [`Simulation`]. All have unit variance, but for a break.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Errors {
    /// Normal.
    #[default]
    Gaussian,
    /// Multivariate t with 4 degrees of freedom.
    T,
    /// GARCH(1, 1) with variance 0.02 + 0.1ε² + 0.88σ² in each factor.
    Garch,
    /// Normal, with three times the volatility in the first quarter of the sample.
    Break,
}

/// A panel from a stated VECM, ΔX_t = αβ'X_{t−1} + Σ Γᵢ ΔX_{t−i} + drift + ε_t, that starts at 0.
///
/// By default relation i is yᵢ − y_K, and yᵢ closes the share `adjustment` of it each day.
///
/// ```
/// let panel = coint_var_model::Simulation { series: 4, rank: 2, ..Default::default() }.run()?;
/// assert_eq!((panel.series(), panel.rows()), (4, 500));
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Simulation {
    /// The number of series, K.
    pub series: usize,
    /// The number of dates.
    pub rows: usize,
    /// The number of relations, unless `beta` gives them.
    pub rank: usize,
    /// The default loading.
    pub adjustment: f64,
    /// The relations, each with K coefficients.
    pub beta: Vec<Vec<f64>>,
    /// The K loadings of each relation.
    pub alpha: Vec<Vec<f64>>,
    /// Γ₁ = momentum·I, unless `gamma` gives the short-run terms.
    pub momentum: f64,
    /// Γ₁, Γ₂, …, each with its K² entries row by row.
    pub gamma: Vec<Vec<f64>>,
    /// The constant in every equation.
    pub drift: f64,
    /// The correlation between any two innovations.
    pub correlation: f64,
    /// Their law.
    pub errors: Errors,
    /// The seed.
    pub seed: u64,
}

impl Default for Simulation {
    fn default() -> Self {
        let (rank, beta, alpha, momentum, gamma, drift, correlation, errors) = Default::default();
        Self {
            series: 3,
            rows: 500,
            rank,
            adjustment: 0.2,
            beta,
            alpha,
            momentum,
            gamma,
            drift,
            correlation,
            errors,
            seed: DEFAULT_SEED,
        }
    }
}

impl Simulation {
    /// Draws the panel. Its series are `y1`, `y2`, …, on days from 2000-01-01.
    pub fn run(&self) -> Result<Panel> {
        ensure(Opt::Series, self.series, 1..=10_000)?;
        ensure(Opt::Rows, self.rows, 2..=MOST_VALUES / self.series)?;
        ensure(Opt::Correlation, self.correlation, 0.0..=0.999_999)?;
        ensure(Opt::Drift, self.drift, -1e9..=1e9)?;
        let dynamics = self.dynamics()?;
        if let Some(root) = dynamics.root_above(1.0 + 20.0 / self.rows as f64) {
            let message = format!("the stated model explodes: it has a root of modulus {root:.3}");
            return Err(Error::usage(
                message,
                format!(
                    "check the signs of {}, or lower {}, {} or {}",
                    Opt::Alpha,
                    Opt::Adjustment,
                    Opt::Momentum,
                    Opt::Gamma
                ),
            ));
        }
        let (lags, shocks) = (
            dynamics.gamma.len() + 1,
            Shocks::Fixed(self.shocks(&mut Run::seeded(self.seed).rng(Stream::Simulation, 0))),
        );
        let process = Process {
            dynamics,
            forcing: Mat::full(self.series, self.rows, self.drift),
            start: Mat::zeros(self.series, lags),
            shocks,
        };
        let columns = process.only_path();
        let first = Stamp::day(2000, 1, 1).expect("a real date").micros();
        let instant = |row: i64, hours: i64| Stamp::Instant(first + row * hours * 3_600_000_000);
        let stamps = (0..self.rows as i64)
            .map(|row| if self.rows <= MOST_DAYS { instant(row, 24).to_day() } else { instant(row, 1) });
        Panel::new((1..=self.series).map(|i| format!("y{i}")).collect(), stamps.collect(), columns)
    }

    fn dynamics(&self) -> Result<Dynamics> {
        let count = self.series;
        let rank = if self.beta.is_empty() { self.rank.max(self.alpha.len()) } else { self.beta.len() };
        ensure(Opt::Rank, rank, 0..=count)?;
        ensure(Opt::Adjustment, self.adjustment, 1e-9..=2.0)?;
        ensure(Opt::Momentum, self.momentum, -1.0..=1.0)?;
        for (option, lists, length) in
            [(Opt::Alpha, &self.alpha, count), (Opt::Beta, &self.beta, count), (Opt::Gamma, &self.gamma, count * count)]
        {
            ensure(
                format!("the length of each {option}"),
                lists.iter().map(Vec::len).find(|&own| own != length).unwrap_or(length),
                length..=length,
            )?;
            lists.iter().flatten().try_for_each(|&value| ensure(option, value, -1e9..=1e9))?;
        }
        if (self.rank != 0 && self.rank != rank) || ![0, rank].contains(&self.alpha.len()) {
            return Err(Error::usage(
                format!("{}, {} and {} disagree on the number of relations", Opt::Rank, Opt::Alpha, Opt::Beta),
                format!("give {} and {} once for each", Opt::Alpha, Opt::Beta),
            ));
        }
        let given = |lists: &[Vec<f64>]| (!lists.is_empty()).then(|| from_rows(lists).transpose().to_owned());
        let spread = |i: usize, j: usize| if i == j { 1.0 } else { -f64::from(i + 1 == count) };
        let beta = given(&self.beta).unwrap_or_else(|| Mat::from_fn(count, rank, spread));
        let alpha = given(&self.alpha)
            .unwrap_or_else(|| Mat::from_fn(count, rank, |i, j| if i == j { -self.adjustment } else { 0.0 }));
        let mut gamma: Vec<_> =
            self.gamma.iter().map(|entries| Mat::from_fn(count, count, |i, j| entries[i * count + j])).collect();
        if gamma.is_empty() && self.momentum != 0.0 {
            gamma.push(Mat::from_fn(count, count, |i, j| if i == j { self.momentum } else { 0.0 }));
        }
        Ok(Dynamics { alpha, beta, gamma })
    }

    fn shocks(&self, rng: &mut Rng) -> Mat<f64> {
        let tails = rand_distr::ChiSquared::new(4.0).expect("positive degrees of freedom");
        let (mut shocks, mut factors, mut variances) =
            (Mat::zeros(self.series, self.rows), vec![0.0; self.series + 1], vec![1.0; self.series + 1]);
        for t in 0..self.rows {
            let scale: f64 = match self.errors {
                Errors::T => f64::sqrt(2.0 / tails.sample(rng)),
                Errors::Break if t < self.rows / 4 => 3.0,
                _ => 1.0,
            };
            for (factor, variance) in factors.iter_mut().zip(&mut variances) {
                *factor = scale * f64::sqrt(*variance) * normal(rng);
                if self.errors == Errors::Garch {
                    *variance = 0.02 + 0.1 * *factor * *factor + 0.88 * *variance;
                }
            }
            let mix = |own: &f64| self.correlation.sqrt() * factors[0] + (1.0 - self.correlation).sqrt() * own;
            shocks.col_mut(t).iter_mut().zip(&factors[1..]).for_each(|(shock, own)| *shock = mix(own));
        }
        shocks
    }
}
