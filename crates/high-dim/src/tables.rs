//! The laws of this crate as tables of critical values.

use crate::{AirySum, Jacobi, LargeKDesign, TracyWidom, Wachter};
use coint_core::{Error, Opt, Result, ensure};
use coint_linalg::batch::{LANES, Tridiagonal};
use coint_monte_carlo::{Family, Identity, Law, Plan, Sampler, Stack, Worker, normal};

/// Directly simulated panels are held in memory, one per thread.
const LARGEST_PANEL: usize = 50_000_000;

/// Sums of the largest Airy₁ points.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct AiryTable {
    /// The numbers of terms.
    pub terms: Vec<usize>,
}

impl Default for AiryTable {
    fn default() -> Self {
        Self { terms: (1..=10).collect() }
    }
}

impl Family for AiryTable {
    fn plan(&self) -> Result<Plan> {
        let cells = self.terms.iter().map(|&terms| vec![terms.into()]).collect();
        Ok(Plan::new(Identity::new("airy", 1), "Sums of the largest Airy points", &["terms"], cells, false))
    }

    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        let law = |&terms: &usize| match terms {
            1 => Some(Box::new(TracyWidom) as Box<dyn Law>),
            _ => Some(Box::new(AirySum::built_in(terms)?.clone()) as _),
        };
        Some((
            self.terms.iter().map(law).collect::<Option<_>>()?,
            "Fredholm determinant for one term, built-in table for more",
        ))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        Ok(Box::new(AirySum::new(&self.terms)?))
    }
}

/// The Wachter law itself.
#[derive(Debug, Clone)]
pub struct WachterTable(pub Wachter);

impl Family for WachterTable {
    fn plan(&self) -> Result<Plan> {
        let Wachter { p, q, lower, upper } = self.0;
        let title = format!("The Wachter law, from {lower:.6} to {upper:.6}");
        Ok(Plan::new(Identity::new("wachter", 1), title, &["p", "q"], vec![vec![p.into(), q.into()]], true))
    }

    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        Some((vec![Box::new(self.0)], "exact"))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        Err(Error::usage(
            "the Wachter law is exact, and needs no simulation",
            format!("leave out {}, {} and {}", Opt::Draws, Opt::Precision, Opt::Checkpoint),
        ))
    }
}

/// The largest squared canonical correlation between independent Gaussian blocks.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct CcaTable {
    /// The number of variables in one block.
    pub left: usize,
    /// The number in the other.
    pub right: usize,
    /// The numbers of rows, which are centred.
    pub observations: Vec<usize>,
}

impl Family for CcaTable {
    fn plan(&self) -> Result<Plan> {
        let cells =
            self.observations.iter().map(|&rows| vec![self.left.into(), self.right.into(), rows.into()]).collect();
        let title = "The largest squared canonical correlation of independent blocks";
        Ok(Plan::new(Identity::new("cca", 1), title, &["left", "right", "observations"], cells, true))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        let one = |&rows: &usize| Ok(Box::new(Jacobi::of_blocks(self.left, self.right, rows.saturating_sub(1))?) as _);
        Ok(Box::new(Stack(self.observations.iter().map(one).collect::<Result<_>>()?)))
    }
}

/// The large-K statistic in a finite sample of Gaussian random walks.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct HighDimTable {
    /// The number of series, K.
    pub series: usize,
    /// The sample sizes T, each one less than the rows.
    pub observations: Vec<usize>,
    /// The VAR order in levels, k.
    pub lags: usize,
    /// The numbers of terms in the statistic.
    pub terms: Vec<usize>,
    /// Whether the statistic has the finite-sample correction.
    pub finite_sample_correction: bool,
    /// Draw from J(K; K/2, (T − (k + 1)K)/2) at O(K) a draw, in place of whole panels.
    /// Each term then comes out about 1.2·K^(−⅓) too low.
    pub jacobi: bool,
}

/// It has no series and no sample size yet.
impl Default for HighDimTable {
    fn default() -> Self {
        let (series, observations, finite_sample_correction, jacobi) = Default::default();
        Self { series, observations, lags: 1, terms: vec![1], finite_sample_correction, jacobi }
    }
}

impl Family for HighDimTable {
    fn plan(&self) -> Result<Plan> {
        Plan::check_count(&[self.observations.len(), self.terms.len()])?;
        let cell = |size: usize, terms: usize| [self.series, size, self.lags, terms].map(Into::into).to_vec();
        let cells =
            self.observations.iter().flat_map(|&size| self.terms.iter().map(move |&terms| cell(size, terms))).collect();
        let corrected = if self.finite_sample_correction { " with the finite-sample correction" } else { "" };
        let route = if self.jacobi { "by the Jacobi approximation" } else { "on Gaussian random walks" };
        let identity = Identity::new("high-dim", 1)
            .with("finite_sample_correction", self.finite_sample_correction)
            .with("jacobi", self.jacobi);
        Ok(Plan::new(
            identity,
            format!("The large-K statistic{corrected}, {route}"),
            &["series", "observations", "lags", "terms"],
            cells,
            false,
        ))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        self.terms.iter().try_for_each(|&terms| ensure(Opt::Terms, terms, 1..=self.series))?;
        let one = |&size: &usize| {
            let design = LargeKDesign::new(self.series, size, self.lags, self.finite_sample_correction)?;
            let spare = size - (self.lags + 1) * self.series;
            let jacobi = self
                .jacobi
                .then(|| Jacobi::new(self.series, self.series as f64 / 2.0, spare as f64 / 2.0))
                .transpose()?;
            if !self.jacobi {
                let cells = size.saturating_mul(self.series * self.lags);
                ensure(format_args!("series × observations × lags without {}", Opt::Jacobi), cells, 1..=LARGEST_PANEL)?;
            }
            Ok(Box::new(NullStatistics { design, jacobi, terms: &self.terms }) as _)
        };
        Ok(Box::new(Stack(self.observations.iter().map(one).collect::<Result<_>>()?)))
    }
}

struct NullStatistics<'a> {
    design: LargeKDesign,
    jacobi: Option<Jacobi>,
    terms: &'a [usize],
}

impl NullStatistics<'_> {
    fn write(&self, log_term: impl Fn(usize) -> f64, draw: &mut [f64]) {
        let sum = |terms: usize| (0..terms).map(|i| self.design.airy_point(log_term(i))).sum();
        draw.iter_mut().zip(self.terms).for_each(|(value, &terms)| *value = sum(terms));
    }
}

impl Sampler for NullStatistics<'_> {
    fn width(&self) -> usize {
        self.terms.len()
    }

    fn worker(&self) -> Worker<'_> {
        let (series, observations, _) = self.design.shape();
        if let Some(jacobi) = &self.jacobi {
            let (mut matrix, mut roots) = (Tridiagonal::new(series), vec![]);
            return Box::new(move |rng, out| {
                jacobi.fill_batch(rng, &mut matrix);
                roots.clear();
                roots.extend((0..*self.terms.iter().max().unwrap_or(&0)).map(|i| matrix.eigenvalues([i; LANES], 30)));
                for (lane, draw) in out.chunks_mut(self.width()).enumerate() {
                    self.write(|i| -(-roots[i].0[lane]).ln_1p(), draw);
                }
            });
        }
        let mut walks = vec![0.0; series * (observations + 1)];
        Box::new(move |rng, out| {
            for draw in out.chunks_mut(self.width()) {
                for walk in walks.chunks_mut(observations + 1) {
                    (1..walk.len()).for_each(|t| walk[t] = walk[t - 1] + normal(rng));
                }
                let canonical = self.design.canonical(&walks.chunks(observations + 1).collect::<Vec<_>>());
                let log_terms = canonical.map_or(vec![f64::NAN; series], |canonical| canonical.log_terms());
                self.write(|i| log_terms[i], draw);
            }
        })
    }
}
