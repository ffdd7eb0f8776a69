//! Draws from Johansen's limit laws, without a random walk.
//!
//! The statistics tend to sums of eigenvalues of A'M⁻¹A, with M = ∫FF' and A = ∫F dB'. In the Legendre
//! basis of [`BrownianMoments`], a constant or a trend is one basis vector on each regime. So all
//! cases and dimensions share one set of moments, and differ only in their first few coefficients.

use crate::{LimitDesign, Statistic};
use coint_core::{Opt, Result, ensure};
use coint_linalg::Blocks;
use coint_linalg::batch::{Batch, LANES, Lanes, Spectrum};
use coint_monte_carlo::{BrownianMoments, Sampler, Worker};
use coint_var_model::Trend;

/// The moments of one batch take 130·dimension² bytes.
const LARGEST_DIMENSION: usize = 1000;

/// One statistic for each trend, statistic and dimension, in that order.
pub(crate) struct LimitSampler {
    designs: Vec<LimitDesign>,
    statistics: Vec<Statistic>,
    dimensions: Vec<usize>,
}

impl LimitSampler {
    /// The `designs` may differ only in their trend.
    pub fn new(designs: Vec<LimitDesign>, statistics: &[Statistic], dimensions: &[usize]) -> Result<Self> {
        designs.iter().try_for_each(LimitDesign::validate)?;
        let most = LARGEST_DIMENSION - designs[0].weakly_exogenous;
        dimensions
            .iter()
            .try_for_each(|&dimension| ensure(format!("a simulated {}", Opt::Dimension), dimension, 1..=most))?;
        Ok(Self { designs, statistics: statistics.to_vec(), dimensions: dimensions.to_vec() })
    }
}

impl Sampler for LimitSampler {
    fn width(&self) -> usize {
        self.designs.len() * self.statistics.len() * self.dimensions.len()
    }

    fn worker(&self) -> Worker<'_> {
        let largest = self.dimensions.iter().copied().max().unwrap_or(1) + self.designs[0].weakly_exogenous;
        let mut moments = BrownianMoments::new(largest, &self.designs[0].breaks);
        Box::new(move |rng, out| {
            moments.draw(rng);
            for (case, design) in self.designs.iter().enumerate() {
                moments.project_off(design.trend.unrestricted_terms());
                for (column, &dimension) in self.dimensions.iter().enumerate() {
                    let mut spectrum = spectrum(&moments, design, dimension);
                    for (row, statistic) in self.statistics.iter().enumerate() {
                        let value = spectrum.sum(statistic.terms(0, dimension));
                        let cell = (case * self.statistics.len() + row) * self.dimensions.len() + column;
                        (0..LANES).for_each(|lane| out[lane * self.width() + cell] = value.0[lane]);
                    }
                }
            }
        })
    }
}

/// Lays out \[A | M\] with the deterministic regressors first, and solves for the spectrum.
fn spectrum(moments: &BrownianMoments, design: &LimitDesign, dimension: usize) -> Spectrum {
    // An unrestricted term accumulates to the next power of t, which takes the place of one coordinate.
    let is_drifting = matches!(design.trend, Trend::Constant | Trend::Trend) && design.weakly_exogenous == 0;
    let stochastic = dimension + design.weakly_exogenous - usize::from(is_drifting);
    let deterministic = if is_drifting || design.trend.has_restricted_term() { design.breaks.len() + 1 } else { 0 };
    let blocks = Blocks { regressors: 0, left: dimension, right: deterministic + stochastic };
    let mut factor = Batch::zeros(blocks.total(), blocks.total());
    let first = dimension + deterministic;
    for regime in 0..deterministic {
        let (level, noise) = moments.coefficients(regime, design.trend.unrestricted_terms());
        factor.row_mut(dimension + regime)[..dimension].copy_from_slice(&noise[..dimension]);
        factor[(dimension + regime, dimension + regime)] = Lanes::splat(1.0);
        (0..stochastic).for_each(|i| factor[(first + i, dimension + regime)] = level[i]);
    }
    for i in 0..stochastic {
        let row = factor.row_mut(first + i);
        row[..dimension].copy_from_slice(&moments.cross().row(i)[..dimension]);
        row[first..=first + i].copy_from_slice(&moments.square().row(i)[..=i]);
    }
    factor.cholesky(dimension..blocks.total());
    let mut spectrum = Spectrum::new(blocks);
    spectrum.load_factor(&factor);
    spectrum
}
