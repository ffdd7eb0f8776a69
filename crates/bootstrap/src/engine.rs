use crate::grams::Grams;
use crate::narrow::Narrow;
use coint_core::{Level, Panel, Result, Test};
use coint_linalg::batch::{Batch, LANES};
use coint_linalg::{Factor, Mat, Matrix};
use coint_monte_carlo::{Rng, Run, Sampler, Stream, Worker, bootstrap_each};
use coint_regress::ReducedRank;
use coint_var_model::{Design, Process, Regression};
use std::ops::ControlFlow;

/// Draws a batch of paths, and hands on the statistic of each; `None` if it cannot be computed.
type Drawer<'a, T> = Box<dyn FnMut(&mut Rng, &mut dyn FnMut(Option<T>)) + Send + 'a>;

/// A process that was fitted to a design.
///
/// ```
/// use coint_bootstrap::{Engine, Wild};
/// use coint_monte_carlo::Run;
/// use coint_var_model::{Design, Simulation, Spec};
/// // Does the first series end further from its start than a walk without drift would?
/// let panel = Simulation { drift: 0.3, ..Default::default() }.run()?;
/// let rise = |panel: &coint_core::Panel| Some([(panel.column(0)[499] - panel.column(0)[0]).abs()]);
/// let regression = Design::new(&panel, &Spec { trend: "none".parse().unwrap(), ..Default::default() })?.regress()?;
/// let walk = Engine::new(&regression, Wild::new(&regression, regression.of_rank(0)?).null_process().0);
/// let [test] = walk.of_series(rise).tests(rise(&panel).unwrap(), None, Default::default(), "rise", &Run::default())?;
/// assert!(test.p_value < 0.01);
/// # Ok::<(), coint_core::Error>(())
/// ```
pub struct Engine<'a> {
    regression: &'a Regression,
    grams: Grams,
}

/// A statistic on the paths of an [`Engine`].
pub struct Statistics<'a, T> {
    batch: usize,
    drawer: Box<dyn Fn() -> Drawer<'a, T> + Sync + 'a>,
}

impl<'a> Engine<'a> {
    /// `process` has the centred levels of the design of `regression`.
    pub fn new(regression: &'a Regression, process: Process) -> Self {
        Self { regression, grams: Grams::new(regression.design(), process) }
    }

    fn design(&self) -> &'a Design {
        self.regression.design()
    }

    /// Any statistic of the series.
    pub fn of_series<T>(&self, statistic: impl Fn(&Panel) -> Option<T> + Copy + Send + Sync + 'a) -> Statistics<'_, T> {
        let (process, design) = (&self.grams.process, self.design());
        let drawer = move || -> Drawer<'_, T> {
            let mut paths = process.paths(process.batch());
            Box::new(move |rng, visit| {
                paths.draw(rng);
                (0..process.batch()).for_each(|path| visit(statistic(&paths.panel(design, path))));
            })
        };
        Statistics { batch: process.batch(), drawer: Box::new(drawer) }
    }

    /// A statistic of the design's cross-products alone, with the variables centred as in the design.
    /// Small models never store their paths, unless they are too collinear for one Cholesky pass.
    pub fn of_moments<T>(
        &self,
        statistic: impl Fn(&ReducedRank) -> Option<T> + Copy + Send + Sync + 'a,
    ) -> Statistics<'_, T> {
        let (grams, design) = (&self.grams, self.design());
        if !grams.is_narrow || Factor::of_gram(self.regression.factor().lower().transpose().gram()).is_none() {
            return self.of_series(move |panel| statistic(&*design.with_values(panel.clone()).regress().ok()?));
        }
        let drawer = move || -> Drawer<'_, T> {
            let (at, order) = (grams.positions(), grams.blocks.total());
            let (mut narrow, mut gram) = (<Narrow<'_>>::new(grams), Batch::zeros(order, order));
            Box::new(move |rng, visit| {
                narrow.draw(rng, &mut gram);
                for lane in 0..LANES {
                    let own = Mat::from_fn(order, order, |i, j| gram[(at[i].max(at[j]), at[i].min(at[j]))].0[lane]);
                    visit(
                        Factor::of_simulated_gram(own)
                            .and_then(|factor| statistic(&ReducedRank::new(factor, grams.blocks))),
                    );
                }
            })
        };
        Statistics { batch: LANES, drawer: Box::new(drawer) }
    }
}

impl<T: Send> Statistics<'_, T> {
    /// The statistic on those of so many `draws` on which it can be computed.
    pub fn collect<'s>(&self, draws: usize, stream: impl Into<Stream<'s>>, run: &Run) -> Result<Vec<T>> {
        let (stream, mut all) = (stream.into(), Vec::with_capacity(draws));
        let work = |drawer: &mut Drawer<'_, T>, index: u64, out: &mut Vec<T>| {
            let mut wanted = index as usize * self.batch..draws;
            drawer(&mut run.rng(stream, index), &mut |value| out.extend(wanted.next().and(value)));
        };
        run.for_each(&stream.label(), 0..draws.div_ceil(self.batch) as u64, &self.drawer, work, |_, out| {
            all.append(out);
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }
}

impl<const N: usize> Statistics<'_, [f64; N]> {
    /// The test of each statistic, whose large values reject. `draws` is as for [`bootstrap_each`].
    pub fn tests<'s>(
        &self,
        observed: [f64; N],
        draws: Option<usize>,
        level: Level,
        stream: impl Into<Stream<'s>>,
        run: &Run,
    ) -> Result<[Test; N]> {
        bootstrap_each(run, stream, self, &observed, draws, level).map(|tests| std::array::from_fn(|i| tests[i]))
    }
}

impl<const N: usize> Sampler for Statistics<'_, [f64; N]> {
    fn width(&self) -> usize {
        N
    }

    fn batch(&self) -> usize {
        self.batch
    }

    fn worker(&self) -> Worker<'_> {
        let mut drawer = (self.drawer)();
        Box::new(move |rng, out| {
            let mut draws = out.as_chunks_mut::<N>().0.iter_mut();
            drawer(rng, &mut |values| {
                draws.next().into_iter().for_each(|draw| *draw = values.unwrap_or([f64::NAN; N]))
            });
        })
    }
}

/// Fed the fit's own residuals, a process retraces the data, so both routes must return its estimates.
#[test]
fn both_routes_retrace_the_estimates() {
    use coint_var_model::{Lags, Shocks, Simulation, Spec, Trend};
    let panel = Simulation { rows: 150, rank: 1, momentum: 0.3, drift: 0.2, ..Default::default() }.run().unwrap();
    for (trend, is_narrow) in Trend::ALL.into_iter().flat_map(|trend| [(trend, true), (trend, false)]) {
        let design = Design::new(&panel, &Spec { trend, lags: Lags::Levels(4), ..Default::default() }).unwrap();
        let regression = design.regress().unwrap();
        let fit = regression.of_rank(1).unwrap();
        let shocks = Shocks::Fixed(regression.residuals(&fit).transpose().to_owned());
        let mut engine =
            Engine::new(&regression, Process { shocks, ..Process::of_fit(&design, &fit, design.dynamics(&fit)) });
        engine.grams.is_narrow = is_narrow;
        let refits = engine.of_moments(|own| own.of_rank(1).ok()).collect(3, "test", &Run::default()).unwrap();
        let [found, expected] = [&refits[2], &fit].map(|fit| design.dynamics(fit).in_levels());
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).norm_max() < 1e-7));
    }
}
