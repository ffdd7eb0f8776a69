use crate::{Column, Design, Process, Regression, narrow, wide};
use coint_linalg::batch::LANES;
use coint_linalg::{Blocks, Mat};
use coint_monte_carlo::{Sampler, Worker};
use std::ops::Range;

/// Up to this many columns, eight Gram matrices in SIMD lanes beat one at a time in faer.
const NARROW_COLUMNS: usize = 72;

/// Draws Johansen's likelihood ratios −T Σ ln(1 − λᵢ) on paths of a [`Process`].
/// It is the engine of the bootstrap and of the finite-sample tables.
#[derive(Debug, Clone)]
pub struct NullSampler {
    pub(crate) process: Process,
    pub(crate) blocks: Blocks,
    /// The unrestricted and then the restricted terms, a column for each date.
    pub(crate) terms: Mat<f64>,
    pub(crate) weights: Vec<f64>,
    /// The eigenvalues that each statistic sums.
    pub(crate) sums: Vec<Range<usize>>,
    pub(crate) scale: f64,
    /// If set, a draw need only say on which side of its bound each statistic falls.
    pub(crate) bounds: Option<Vec<f64>>,
    pub(crate) is_narrow: bool,
}

impl NullSampler {
    /// Tests paths of `process`, whose levels are centred like those of `design`, with that design's terms
    /// and weights. Rows of weight 0 do not count in T.
    pub fn new(design: &Design, process: Process, sums: Vec<Range<usize>>) -> Self {
        let (blocks, size) = (design.blocks(), design.observations());
        let fixed: Vec<Column> = design.unrestricted().chain(design.relation_columns().skip(blocks.left)).collect();
        let terms = design.matrix(&fixed, 0..size).transpose().to_owned();
        let weights = design.weights().map_or_else(|| vec![1.0; size], <[f64]>::to_vec);
        let scale = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        let is_narrow = blocks.total() <= NARROW_COLUMNS;
        Self { process, blocks, terms, weights, sums, scale, bounds: None, is_narrow }
    }

    /// A bootstrap of `regression`.
    ///
    /// The statistics do not depend on the basis of the series, so paths are drawn in one where the levels
    /// are orthonormal. One Cholesky pass is then enough, however collinear the data are.
    pub fn bootstrap(regression: &Regression, process: Process, sums: Vec<Range<usize>>) -> Self {
        Self::new(regression.design(), process.transformed(&regression.level_factor().to_owned()), sums)
    }

    /// A sampler of one value, which is +∞ if any statistic reaches its bound and −∞ if none does.
    pub fn exceeding(self, bounds: Vec<f64>) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// Writes one draw from the value of each statistic. One that failed reaches every bound.
    pub(crate) fn write(&self, mut statistic: impl FnMut(usize) -> f64, draw: &mut [f64]) {
        match &self.bounds {
            Some(bounds) => {
                let is_below = bounds.iter().enumerate().all(|(i, &bound)| statistic(i) < bound);
                draw[0] = if is_below { f64::NEG_INFINITY } else { f64::INFINITY };
            }
            None => draw.iter_mut().enumerate().for_each(|(i, value)| *value = statistic(i)),
        }
    }

    /// The number of unrestricted terms.
    pub(crate) fn unrestricted(&self) -> usize {
        self.terms.nrows() - (self.blocks.right - self.blocks.left)
    }
}

impl Sampler for NullSampler {
    fn width(&self) -> usize {
        if self.bounds.is_some() { 1 } else { self.sums.len() }
    }

    fn batch(&self) -> usize {
        if self.is_narrow { LANES } else { self.process.batch() }
    }

    fn worker(&self) -> Worker<'_> {
        if self.is_narrow { narrow::worker(self) } else { wide::worker(self) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lags, Shocks, Simulation, Spec, Trend};
    use coint_monte_carlo::Run;

    #[test]
    fn a_wide_wild_draw_has_the_statistic_of_its_own_path() {
        let panel = Simulation { series: 4, rows: 90, drift: 0.5, ..Default::default() }.run().unwrap();
        let weights: Vec<f64> = (0..89).map(|t| 1.0 + f64::from(t % 3)).collect();
        for trend in Trend::ALL {
            let spec = Spec { trend, lags: Lags::Levels(1), seasonal: Some(3), ..Default::default() };
            let design = Design::new(&panel, &spec).unwrap().0.weighted(&weights);
            let regression = design.regress().unwrap();
            let fit = regression.fit(regression.relations(0)).unwrap();
            let process = Process::wild(&regression, &fit, fit.dynamics(&design));
            let mut paths = process.paths(1);
            paths.draw(&mut Run::default().rng("test", 0));
            let exact = 89.0
                * design.with_series(panel.with_values(paths.levels(0))).regress().unwrap().canonical().log_terms()[0];
            let largest = std::iter::once(0..1).collect();
            let sampler =
                NullSampler { is_narrow: false, ..NullSampler::bootstrap(&regression, process.clone(), largest) };
            assert!((Run::default().collect("test", &sampler, 1).unwrap()[0] - exact).abs() < 1e-8, "{trend}");
        }
    }

    /// Fed the fit's own residuals, a process retraces the data, so both engines must return its statistics.
    #[test]
    fn both_engines_retrace_the_data() {
        let panel = Simulation { series: 4, rows: 150, rank: 1, momentum: 0.3, drift: 0.2, ..Default::default() }
            .run()
            .unwrap();
        let weights: Vec<f64> = (0..149).map(|t| 1.0 + f64::from(t % 5)).collect();
        for (case, trend) in Trend::ALL.into_iter().enumerate() {
            let (rank, lags) = (case % 3, Lags::Levels(1 + case % 4));
            let spec =
                Spec { trend, lags, seasonal: Some(4), weakly_exogenous: vec!["y4".into()], ..Default::default() };
            let design = Design::new(&panel, &spec).unwrap().0.weighted(&weights);
            let regression = design.regress().unwrap();
            let fit = regression.fit(regression.relations(rank)).unwrap();
            let shocks = Shocks::Fixed(regression.residuals(&fit).0.transpose().to_owned());
            let process =
                Process { shocks, ..Process::of_fit(&design, &fit, fit.dynamics(&design), design.lags()..150) };
            for (sum, is_narrow) in [(rank..3, true), (rank..3, false), (1..2, true), (1..2, false)] {
                let exact =
                    design.observations() as f64 * regression.canonical().log_terms()[sum.clone()].iter().sum::<f64>();
                let sampler =
                    NullSampler { is_narrow, ..NullSampler::bootstrap(&regression, process.clone(), vec![sum]) };
                let draw = |sampler: &NullSampler| Run::default().collect("test", sampler, 1).unwrap()[0];
                assert!((draw(&sampler) - exact).abs() < 1e-5, "{trend}: {} against {exact}", draw(&sampler));
                let sides = [-0.01, 0.01].map(|margin| draw(&sampler.clone().exceeding(vec![exact + margin])));
                assert_eq!(sides, [f64::INFINITY, f64::NEG_INFINITY]);
            }
        }
    }
}
