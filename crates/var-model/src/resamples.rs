//! Regressions on simulated paths, for bootstraps that estimate the whole model again.

use crate::{Design, NullSampler, Process, Regression, narrow};
use coint_linalg::batch::{Batch, LANES};
use coint_linalg::{Factor, Mat, Matrix};
use coint_monte_carlo::Rng;

/// Draws a batch of paths, and hands on the regression of each, or `None` if it is singular.
pub(crate) type Resampler<'a> = Box<dyn FnMut(&mut Rng, &mut dyn FnMut(Option<Regression>)) + Send + 'a>;

pub(crate) struct Resamples<'a> {
    design: &'a Design,
    sampler: NullSampler,
}

impl<'a> Resamples<'a> {
    /// Small models run in SIMD lanes, unless their columns are too collinear for one Cholesky pass.
    pub fn new(regression: &'a Regression, process: Process) -> Self {
        let (design, lower) = (regression.design(), regression.factor().lower());
        let mut sampler = NullSampler::new(design, process, vec![]);
        sampler.is_narrow = sampler.is_narrow && Factor::of_gram(lower.transpose().gram()).is_some();
        Self { design, sampler }
    }

    pub fn batch(&self) -> usize {
        coint_monte_carlo::Sampler::batch(&self.sampler)
    }

    pub fn worker(&self) -> Resampler<'_> {
        let Self { design, sampler } = self;
        if !sampler.is_narrow {
            let mut paths = sampler.process.paths(self.batch());
            return Box::new(move |rng, visit| {
                paths.draw(rng);
                (0..self.batch()).for_each(|path| visit(paths.regression(design, path).ok()));
            });
        }
        let (blocks, terms) = (sampler.blocks, sampler.unrestricted());
        let mut order: Vec<usize> = (0..blocks.total()).collect();
        order[terms..blocks.regressors].reverse();
        order[terms..blocks.regressors].chunks_mut(blocks.left).for_each(<[usize]>::reverse);
        let (mut draw, mut gram) = (narrow::grams(sampler), Batch::zeros(order.len(), order.len()));
        Box::new(move |rng, visit| {
            draw(rng, &mut gram);
            for lane in 0..LANES {
                let entry = |i: usize, j: usize| gram[(order[i].max(order[j]), order[i].min(order[j]))].0[lane];
                let factor = Factor::of_simulated_gram(Mat::from_fn(order.len(), order.len(), entry));
                visit(factor.map(|factor| Regression::new(Design::clone(design), factor)));
            }
        })
    }
}

/// Fed the fit's own residuals, a process retraces the data, so both routes must return its estimates.
#[test]
fn both_routes_retrace_the_estimates() {
    use crate::{Lags, Shocks, Simulation, Spec, Trend};
    let panel = Simulation { rows: 150, rank: 1, momentum: 0.3, drift: 0.2, ..Default::default() }.run().unwrap();
    for (trend, is_narrow) in Trend::ALL.into_iter().flat_map(|trend| [(trend, true), (trend, false)]) {
        let design = Design::new(&panel, &Spec { trend, lags: Lags::Levels(4), ..Default::default() }).unwrap().0;
        let regression = design.regress().unwrap();
        let fit = regression.fit(regression.relations(1)).unwrap();
        let shocks = Shocks::Fixed(regression.residuals(&fit).0.transpose().to_owned());
        let process = Process { shocks, ..Process::of_fit(&design, &fit, fit.dynamics(&design), 4..150) };
        let mut resamples = Resamples::new(&regression, process);
        resamples.sampler.is_narrow = is_narrow;
        resamples.worker()(&mut coint_monte_carlo::Run::default().rng("test", 0), &mut |own| {
            let own = own.unwrap();
            let found = own.fit(own.relations(1)).unwrap().dynamics(&design).in_levels();
            assert!(found.iter().zip(fit.dynamics(&design).in_levels()).all(|(a, b)| (a - b).norm_max() < 1e-7));
        });
    }
}
