use crate::{Rng, Stream};
use coint_core::{Error, Result};
use coint_linalg::batch::{LANES, is_inside_draw, on_this_thread};
use rayon::prelude::*;
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The seed that is used unless another is given.
pub const DEFAULT_SEED: u64 = 1;

/// Rounds grow until they take this long: enough to hide the threads' meeting, too little to waste.
const ROUND: Duration = Duration::from_millis(25);
const LARGEST_ROUND: usize = 2048;

/// Fills a batch: the statistics of its first draw, then those of the second, and so on.
pub type Worker<'a> = Box<dyn FnMut(&mut Rng, &mut [f64]) + Send + 'a>;

/// Something random with one or more statistics.
pub trait Sampler: Sync {
    /// The number of statistics in one draw.
    fn width(&self) -> usize {
        1
    }

    /// The number of draws that a worker makes at once.
    fn batch(&self) -> usize {
        LANES
    }

    /// A worker with its own scratch memory. A batch must depend on the generator alone.
    fn worker(&self) -> Worker<'_>;
}

/// Independent samplers side by side, as one.
pub struct Stack<'a>(pub Vec<Box<dyn Sampler + 'a>>);

impl Sampler for Stack<'_> {
    fn width(&self) -> usize {
        self.0.iter().map(|sampler| sampler.width()).sum()
    }

    fn worker(&self) -> Worker<'_> {
        let mut parts: Vec<_> =
            self.0.iter().map(|sampler| (sampler.width(), sampler.batch(), sampler.worker())).collect();
        let (total, mut own) = (self.width(), vec![]);
        Box::new(move |rng, out| {
            let mut offset = 0;
            for (width, batch, worker) in &mut parts {
                own.resize(*width * *batch, 0.0);
                for draws in out.chunks_mut(total * *batch) {
                    worker(rng, &mut own);
                    for (draw, values) in draws.chunks_mut(total).zip(own.chunks(*width)) {
                        draw[offset..offset + *width].copy_from_slice(values);
                    }
                }
                offset += *width;
            }
        })
    }
}

/// How far a task has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress<'a> {
    /// What is being done.
    pub task: &'a str,
    /// The share that is done, from 0 to 1.
    pub share: f64,
}

type Observer = Arc<dyn Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync>;

/// The seed of a computation, and who watches it. Work runs on the current rayon pool.
///
/// ```
/// use coint_monte_carlo::{Run, Sampler, Worker, normal};
/// struct Gaussian;
/// impl Sampler for Gaussian {
///     fn worker(&self) -> Worker<'_> {
///         Box::new(|rng, out| out.fill_with(|| normal(rng)))
///     }
/// }
/// let draws = Run::seeded(7).collect("example", &Gaussian, 10_000)?;
/// assert!((draws.iter().sum::<f64>() / 1e4).abs() < 0.04);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Run {
    /// The seed.
    pub seed: u64,
    observer: Option<Observer>,
}

impl Default for Run {
    fn default() -> Self {
        Self::seeded(DEFAULT_SEED)
    }
}

impl std::fmt::Debug for Run {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Run").field("seed", &self.seed).finish_non_exhaustive()
    }
}

impl Run {
    /// A run that nobody watches.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, observer: None }
    }

    /// Calls `observer` many times a second. If it breaks, the run ends with [`Error::Interrupted`].
    pub fn observed(self, observer: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The generator of one batch of a stream.
    pub fn rng<'a>(&self, stream: impl Into<Stream<'a>>, batch: u64) -> Rng {
        stream.into().rng(self.seed, batch)
    }

    /// Tells the observer how far `task` has come, and fails with [`Error::Interrupted`] if it wants to stop.
    /// It costs about as much as a lock, so a loop that draws nothing can call it in every iteration.
    pub fn report(&self, task: &str, share: f64) -> Result<()> {
        match &self.observer {
            Some(observer) if observer(Progress { task, share }).is_break() => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    /// Does the `units` of a task in parallel, and hands their outputs to `sink` in order until it breaks.
    /// Workspaces and outputs are reused.
    pub fn for_each<Workspace: Send, Output: Default + Send>(
        &self,
        task: &str,
        units: Range<u64>,
        workspace: impl Fn() -> Workspace + Sync,
        work: impl Fn(&mut Workspace, u64, &mut Output) + Sync,
        mut sink: impl FnMut(u64, &mut Output) -> ControlFlow<()>,
    ) -> Result<()> {
        let threads = if is_inside_draw() || units.end <= units.start + 1 { 1 } else { rayon::current_num_threads() };
        let workspaces: Vec<Mutex<Option<Workspace>>> = (0..threads).map(|_| Mutex::new(None)).collect();
        let (mut next, mut size, mut outputs) = (units.start, threads, Vec::<Output>::new());
        while next < units.end {
            let started = Instant::now();
            outputs.resize_with((size as u64).min(units.end - next) as usize, Output::default);
            let one = |(offset, output): (usize, &mut Output)| {
                let slot = &workspaces[rayon::current_thread_index().unwrap_or(0) % threads];
                // After a panic in one unit, a second one here would hide its cause.
                let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
                on_this_thread(|| work(slot.get_or_insert_with(&workspace), next + offset as u64, output));
            };
            if threads == 1 {
                outputs.iter_mut().enumerate().for_each(one);
            } else {
                outputs.par_iter_mut().enumerate().for_each(one);
            }
            if started.elapsed() < ROUND && size < LARGEST_ROUND {
                size *= 2;
            }
            let flow = (next..).zip(&mut outputs).try_for_each(|(unit, output)| sink(unit, output));
            next = if flow.is_break() { units.end } else { next + outputs.len() as u64 };
            self.report(task, (next - units.start) as f64 / (units.end - units.start) as f64)?;
        }
        Ok(())
    }

    /// The results of `work` for 0 … `count` − 1, computed in parallel, or its first error.
    pub fn map<T: Send>(&self, task: &str, count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(count);
        self.for_each(
            task,
            0..count as u64,
            || (),
            |(), unit, slot| *slot = Some(work(unit as usize)),
            |_, slot| {
                results.extend(Option::take(slot));
                if results.last().is_some_and(Result::is_err) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        results.into_iter().collect()
    }

    /// Hands the statistics of the numbered `draws` to `sink` in order, until it breaks.
    pub fn draw<'a>(
        &self,
        stream: impl Into<Stream<'a>>,
        sampler: &dyn Sampler,
        draws: Range<u64>,
        mut sink: impl FnMut(&[f64]) -> ControlFlow<()>,
    ) -> Result<()> {
        let (stream, width, batch) = (stream.into(), sampler.width(), sampler.batch() as u64);
        let fill = |worker: &mut Worker<'_>, index: u64, values: &mut Vec<f64>| {
            values.resize(width * batch as usize, 0.0);
            worker(&mut self.rng(stream, index), values);
        };
        self.for_each(
            &stream.label(),
            draws.start / batch..draws.end.div_ceil(batch),
            || sampler.worker(),
            fill,
            |index, values| {
                let numbered = (index * batch..).zip(values.chunks(width));
                numbered.filter(|(number, _)| draws.contains(number)).try_for_each(|(_, draw)| sink(draw))
            },
        )
    }

    /// The statistics of the first `draws` draws, one draw after another.
    pub fn collect<'a>(&self, stream: impl Into<Stream<'a>>, sampler: &dyn Sampler, draws: usize) -> Result<Vec<f64>> {
        let mut values = Vec::with_capacity(draws * sampler.width());
        self.draw(stream, sampler, 0..draws as u64, |draw| {
            values.extend(draw);
            ControlFlow::Continue(())
        })?;
        Ok(values)
    }
}
