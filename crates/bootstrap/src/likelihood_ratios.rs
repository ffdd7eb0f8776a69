use crate::grams::Grams;
use crate::narrow::Narrow;
use crate::wide::Wide;
use coint_linalg::batch::{Batch, LANES, Lanes, Spectrum};
use coint_linalg::{Canonical, Factor, Inertia, Mat};
use coint_monte_carlo::{Sampler, Worker};
use coint_var_model::{Design, Process, Regression};
use std::ops::Range;

/// Draws Johansen's likelihood ratios −T Σ ln(1 − λᵢ) on paths of a [`Process`].
///
/// It is the fast path of [`Engine::of_moments`](crate::Engine::of_moments) for rank tests and their tables: it needs
/// no eigenvector, and for a bootstrap of many series no eigenvalue either.
#[derive(Debug, Clone)]
pub struct LikelihoodRatios {
    grams: Grams,
    /// The eigenvalues that each statistic sums.
    sums: Vec<Range<usize>>,
    observations: f64,
    /// If set, a draw need only say on which side of its bound each statistic falls.
    bounds: Option<Vec<f64>>,
}

impl LikelihoodRatios {
    /// Tests paths of `process`, whose levels are centred like those of `design`, with that design's terms and weights.
    pub fn new(design: &Design, process: Process, sums: Vec<Range<usize>>) -> Self {
        Self { grams: Grams::new(design, process), sums, observations: design.observations() as f64, bounds: None }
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
    fn write(&self, mut statistic: impl FnMut(usize) -> f64, draw: &mut [f64]) {
        match &self.bounds {
            Some(bounds) => {
                let is_below = bounds.iter().enumerate().all(|(i, &bound)| statistic(i) < bound);
                draw[0] = if is_below { f64::NEG_INFINITY } else { f64::INFINITY };
            }
            None => draw.iter_mut().enumerate().for_each(|(i, value)| *value = statistic(i)),
        }
    }

    fn narrow_worker(&self) -> Worker<'_> {
        let (mut narrow, blocks) = (Narrow::new(&self.grams), self.grams.blocks);
        let (mut gram, mut spectrum) = (Batch::zeros(blocks.total(), blocks.total()), Spectrum::new(blocks));
        Box::new(move |rng, out| {
            narrow.draw(rng, &mut gram);
            spectrum.load_gram(&mut gram);
            let sums: Vec<Lanes> =
                self.sums.iter().map(|sum| spectrum.log_sum(sum.clone()) * self.observations).collect();
            for (lane, draw) in out.chunks_mut(out.len() / LANES).enumerate() {
                self.write(|i| sums[i].0[lane], draw);
            }
        })
    }

    fn wide_worker(&self) -> Worker<'_> {
        let (mut wide, mut inertia) = (Wide::new(&self.grams), Inertia::new(self.grams.blocks));
        let is_counted = |sum: &Range<usize>| sum.len() == 1 || sum.len() == self.grams.blocks.left;
        let bounds = self.bounds.as_deref().filter(|_| self.sums.iter().all(is_counted));
        Box::new(move |rng, out| {
            wide.draw(rng, |path, gram| {
                let draw = &mut out[path * self.width()..][..self.width()];
                match bounds {
                    Some(bounds) => self.compare(inertia.load(gram.as_mut()), bounds, draw),
                    None => self.solve(gram.clone(), draw),
                }
            })
        })
    }

    fn compare(&self, mut pencil: Option<&mut Inertia>, bounds: &[f64], draw: &mut [f64]) {
        let mut side = |i: usize| {
            let (pencil, sum) = (pencil.as_mut()?, &self.sums[i]);
            if sum.len() > 1 {
                return Some(self.observations * pencil.log_sum()?);
            }
            let above = pencil.count_above(-(-bounds[i].max(1e-9) / self.observations).exp_m1())?;
            Some(if above > sum.start { f64::INFINITY } else { f64::NEG_INFINITY })
        };
        self.write(|i| side(i).unwrap_or(f64::NAN), draw);
    }

    fn solve(&self, gram: Mat<f64>, draw: &mut [f64]) {
        let log_terms =
            Factor::of_simulated_gram(gram).map(|factor| Canonical::new(&factor, self.grams.blocks).log_terms());
        let sum = |terms: &Vec<f64>, i: usize| self.observations * terms[self.sums[i].clone()].iter().sum::<f64>();
        self.write(|i| log_terms.as_ref().map_or(f64::NAN, |terms| sum(terms, i)), draw);
    }
}

impl Sampler for LikelihoodRatios {
    fn width(&self) -> usize {
        if self.bounds.is_some() { 1 } else { self.sums.len() }
    }

    fn batch(&self) -> usize {
        self.grams.batch()
    }

    fn worker(&self) -> Worker<'_> {
        if self.grams.is_narrow { self.narrow_worker() } else { self.wide_worker() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Wild;
    use coint_monte_carlo::Run;
    use coint_var_model::{Lags, Shocks, Simulation, Spec, Trend};

    fn first_draw(
        regression: &Regression,
        process: &Process,
        sum: Range<usize>,
        is_narrow: bool,
        bound: Option<f64>,
    ) -> f64 {
        let mut sampler = LikelihoodRatios::bootstrap(regression, process.clone(), vec![sum]);
        (sampler.grams.is_narrow, sampler.bounds) = (is_narrow, bound.map(|bound| vec![bound]));
        Run::default().collect("test", &sampler, 1).unwrap()[0]
    }

    #[test]
    fn a_wide_wild_draw_has_the_statistic_of_its_own_path() {
        let panel = Simulation { series: 4, rows: 90, drift: 0.5, ..Default::default() }.run().unwrap();
        let weights: Vec<f64> = (0..89).map(|t| f64::from(t % 4)).collect();
        for trend in Trend::ALL {
            let spec = Spec { trend, seasonal: Some(3), ..Default::default() };
            let design = Design::new(&panel, &spec).unwrap().weighted(&weights);
            let regression = design.regress().unwrap();
            let process = Wild::new(&regression, regression.of_rank(0).unwrap()).fitted_process();
            let mut paths = process.paths(1);
            paths.draw(&mut Run::default().rng("test", 0));
            let exact = 66.0 * design.with_series(paths.panel(&design, 0)).regress().unwrap().gain(1);
            assert!((first_draw(&regression, &process, 0..1, false, None) - exact).abs() < 1e-8, "{trend}");
        }
    }

    /// Fed the fit's own residuals, a process retraces the data, so both routes must return its statistics.
    #[test]
    fn both_routes_retrace_the_data() {
        for (case, trend) in Trend::ALL.into_iter().enumerate() {
            let (count, rank, lags) = ([3, 19][case % 2], case % 3, Lags::Levels(1 + case % 4));
            let model =
                Simulation { series: count + 1, rows: 150, rank: 1, momentum: 0.3, drift: 0.2, ..Default::default() };
            let spec =
                Spec { trend, lags, seasonal: Some(4), weakly_exogenous: vec!["y2".into()], ..Default::default() };
            let weights: Vec<f64> = (0..149).map(|t| 1.0 + f64::from(t % 5)).collect();
            let design = Design::new(&model.run().unwrap(), &spec).unwrap().weighted(&weights);
            let regression = design.regress().unwrap();
            let fit = regression.of_rank(rank).unwrap();
            let residuals = fit.residuals(&design.columns(design.variables()).weighted(None));
            let shocks = Shocks::Fixed(residuals.transpose().to_owned());
            let process = Process { shocks, ..Process::of_fit(&design, &fit, design.dynamics(&fit)) };
            for (sum, is_narrow) in [(rank..count, true), (rank..count, false), (1..2, true), (1..2, false)] {
                let exact = design.observations() as f64 * (regression.gain(sum.end) - regression.gain(sum.start));
                let draw = |bound| first_draw(&regression, &process, sum.clone(), is_narrow, bound);
                assert!((draw(None) / exact - 1.0).abs() < 1e-6, "{trend}: {} against {exact}", draw(None));
                assert_eq!([-0.01, 0.01].map(|margin| draw(Some(exact + margin))), [f64::INFINITY, f64::NEG_INFINITY]);
            }
        }
    }
}
