use crate::checkpoint::{Job, MOST_DRAWS, State};
use crate::tally::Tally;
use crate::{CriticalValues, Law, Plan, Run, Sampler, Shard, Stream, checkpoint_file};
use coint_core::{Error, Opt, Result};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const DEFAULT_DRAWS: u64 = 100_000;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
/// Precision is judged only at multiples of this, so that a resumed run stops where an unbroken one does.
const PRECISION_STEP: u64 = 10_000;

/// Related laws that make one table.
pub trait Family {
    /// The title, and the parameters of each law.
    fn plan(&self) -> Result<Plan>;

    /// The laws and where they come from, if all of them are exact or built in.
    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        None
    }

    /// A sampler with one statistic for each law.
    fn sampler(&self) -> Result<Box<dyn Sampler + '_>>;
}

/// How to make a table of critical values.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Tabulation {
    /// The probabilities whose quantiles are wanted. With none, the 10%, 5% and 1% critical values.
    pub probabilities: Vec<f64>,
    /// Simulate this many draws. Without it and `precision`, exact or built-in values are used if they exist.
    pub draws: Option<u64>,
    /// Simulate until every standard error is at most this, or `draws` are reached.
    pub precision: Option<f64>,
    /// Also give the p-value of this statistic under each law.
    pub p_value_of: Option<f64>,
    /// Save progress here, and resume from it.
    pub checkpoint: Option<PathBuf>,
    /// Do only this part of the draws, and leave it in `checkpoint` for [`merge`](crate::merge).
    pub shard: Option<Shard>,
    /// The command to record with the table.
    pub command: String,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl Tabulation {
    /// Makes the table. For a shard it covers that shard's draws alone.
    pub fn table(&self, family: &dyn Family) -> Result<CriticalValues> {
        self.validate()?;
        let plan = family.plan()?;
        let wants_simulation = self.draws.is_some() || self.precision.is_some() || self.checkpoint.is_some();
        let usual = if plan.rejects_low { [0.1, 0.05, 0.01] } else { [0.9, 0.95, 0.99] };
        let job = Job {
            plan,
            seed: self.run.seed,
            draws: self.draws.unwrap_or(if self.precision.is_some() { MOST_DRAWS } else { DEFAULT_DRAWS }),
            precision: self.precision,
            probabilities: if self.probabilities.is_empty() { usual.to_vec() } else { self.probabilities.clone() },
            p_value_of: self.p_value_of,
        };
        job.validate()?;
        if !wants_simulation && let Some((laws, source)) = family.known() {
            return Ok(CriticalValues::of_laws(&job, laws, source, &self.command));
        }
        let rarest = job.probabilities.iter().map(|p| p.min(1.0 - p)).fold(0.5, f64::min);
        if job.draws as f64 * rarest < 0.999 {
            let message = format!("{} draws cannot find a quantile with {rarest:.0e} beyond it", job.draws);
            return Err(Error::usage(message, format!("use {} or more", Opt::Draws.set((100.0 / rarest).round()))));
        }
        Ok(CriticalValues::of_state(&self.simulate(job, &*family.sampler()?, rarest)?))
    }

    fn validate(&self) -> Result<()> {
        if self.shard.is_some() && (self.precision.is_some() || self.checkpoint.is_none()) {
            return Err(Error::usage(
                "a shard needs a file and a fixed number of draws",
                format!("give {} and {}, without {}", Opt::Checkpoint.set("FILE"), Opt::Draws, Opt::Precision),
            ));
        }
        Ok(())
    }

    fn simulate(&self, job: Job, sampler: &dyn Sampler, rarest: f64) -> Result<State> {
        let shard = self.shard.unwrap_or_default();
        let draws = shard.of(job.draws)?;
        let tallies = Tally::calibrated(&self.run, sampler, job.plan.is_positive)?;
        let mut state = State::new(tallies, job, shard, &self.command);
        if let Some(path) = self.checkpoint.as_deref().filter(|path| path.exists()) {
            state = state.resume(path)?;
        }
        let save = |state: &State| self.checkpoint.as_deref().map_or(Ok(()), |path| checkpoint_file::save(state, path));
        save(&state)?;
        // The standard errors themselves are too noisy to stop on before the tail holds 200 draws.
        let is_precise = |state: &State| {
            let is_due = state.done.is_multiple_of(PRECISION_STEP << (state.done / PRECISION_STEP / 16).max(1).ilog2());
            self.precision
                .is_some_and(|goal| is_due && state.done as f64 * rarest >= 200.0 && state.largest_error() <= goal)
        };
        let (mut saved, mut outcome) = (Instant::now(), Ok(()));
        if !is_precise(&state) {
            self.run.draw(Stream::Table, sampler, draws.start + state.done..draws.end, |draw| {
                state.tallies.iter_mut().zip(draw).for_each(|(tally, &value)| tally.add(value));
                state.done += 1;
                if self.checkpoint.is_some() && state.done.is_multiple_of(64) && saved.elapsed() > CHECKPOINT_EVERY {
                    (outcome, saved) = (save(&state), Instant::now());
                }
                let stops = outcome.is_err() || (self.precision.is_some() && is_precise(&state));
                if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        outcome.and_then(|()| save(&state)).map(|()| state)
    }
}
