//! A simulation in progress, or one shard of it.

use crate::checkpoint_file::{damaged, load};
use crate::tally::Tally;
use crate::{CriticalValues, Plan};
use coint_core::{Error, Opt, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

pub(crate) const MOST_DRAWS: u64 = 1_000_000_000_000;

/// Part `index` of `count`, counted from 1 and written `3/8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let parse =
            || text.split_once('/').and_then(|(i, n)| Some(Self { index: i.parse().ok()?, count: n.parse().ok()? }));
        parse()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| Error::usage(format!("`{text}` is not a shard from 1/n to n/n"), "write it like 3/8"))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// This shard's share of the numbered draws.
    pub(crate) fn of(self, draws: u64) -> Result<std::ops::Range<u64>> {
        ensure("the number of shards", self.count.into(), 1..=draws / 100)?;
        ensure("the shard", self.index, 1..=self.count)?;
        let edge = |index: u32| (u128::from(draws) * u128::from(index) / u128::from(self.count)) as u64;
        Ok(edge(self.index - 1)..edge(self.index))
    }
}

/// Everything that decides a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub plan: Plan,
    pub seed: u64,
    pub draws: u64,
    pub precision: Option<f64>,
    pub probabilities: Vec<f64>,
    pub p_value_of: Option<f64>,
}

impl Job {
    pub fn validate(&self) -> Result<()> {
        Plan::check_count(&[self.plan.cells.len()])?;
        ensure(format_args!("the number of {}", Opt::Probabilities), self.probabilities.len(), 1..=1000)?;
        self.probabilities.iter().try_for_each(|&p| ensure("a probability", p, 1e-12..=1.0 - 1e-12))?;
        ensure(Opt::Draws, self.draws, 100..=MOST_DRAWS)?;
        self.precision.map_or(Ok(()), |precision| ensure(Opt::Precision, precision, 1e-6..=1e6))?;
        self.p_value_of.map_or(Ok(()), |statistic| ensure(Opt::PValue, statistic, -1e12..=1e12))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub version: String,
    pub command: String,
    pub job: Job,
    pub shard: Shard,
    pub done: u64,
    pub tallies: Vec<Tally>,
}

impl State {
    pub fn new(tallies: Vec<Tally>, job: Job, shard: Shard, command: &str) -> Self {
        Self { version: env!("CARGO_PKG_VERSION").into(), command: command.into(), job, shard, done: 0, tallies }
    }

    /// Whether a run could have left this state. Files of format 1 have no other guard.
    pub fn is_whole(&self) -> bool {
        let Plan { cells, parameters, is_positive, .. } = &self.job.plan;
        self.job.validate().is_ok()
            && self.shard.of(self.job.draws).is_ok_and(|draws| self.done <= draws.end - draws.start)
            && self.tallies.len() == cells.len()
            && cells.iter().all(|cell| cell.len() == parameters.len())
            && self.tallies.iter().all(|tally| tally.is_positive == *is_positive && tally.is_whole(self.done))
    }

    fn check_sampler(&self, path: &Path, job: &Job) -> Result<()> {
        let (own, other) = (self.job.plan.identity.sampler, job.plan.identity.sampler);
        if self.job != *job || own == other {
            return Ok(());
        }
        Err(Error::input(
            format!(
                "{} holds draws of sampler {own}, which cannot be mixed with those of sampler {other}",
                path.display()
            ),
            format!("do the whole run with coint {}, which wrote it, or delete it and start again", self.version),
        ))
    }

    /// Swaps this fresh state for the one that an earlier run of the same job left at `path`.
    pub fn resume(self, path: &Path) -> Result<Self> {
        let stored = load(path)?;
        if stored.job != self.job || stored.shard != self.shard {
            let message =
                format!("{} belongs to another run: shard {} of `{}`", path.display(), stored.shard, stored.command);
            let help = format!("repeat that command to resume it, or name another {} file", Opt::Checkpoint);
            return Err(Error::input(message, help));
        }
        stored.check_sampler(path, &self.job)?;
        if !stored.tallies.iter().zip(&self.tallies).all(|(stored, fresh)| stored.has_nearly_bins_of(fresh)) {
            return Err(damaged(path));
        }
        Ok(Self { job: self.job, ..stored })
    }

    pub fn largest_error(&self) -> f64 {
        let errors =
            self.tallies.iter().flat_map(|tally| self.job.probabilities.iter().map(|&p| tally.standard_error(p)));
        errors.fold(0.0, f64::max)
    }
}

/// Joins the files of all shards of a run into exactly the table that a single run gives.
pub fn merge<File: AsRef<Path>>(files: &[File]) -> Result<CriticalValues> {
    let mut merged: Option<State> = None;
    let mut seen = std::collections::BTreeMap::new();
    for path in files.iter().map(AsRef::as_ref) {
        let (state, name) = (load(path)?, path.display());
        let draws = state.shard.of(state.job.draws)?;
        if state.done != draws.end - draws.start {
            let message = format!(
                "{name} is cut short: shard {} has {} of {} draws",
                state.shard,
                state.done,
                draws.end - draws.start
            );
            return Err(Error::input(message, "run that shard again; it resumes from the file"));
        }
        if let Some(total) = &merged {
            state.check_sampler(path, &total.job)?;
            let same_bins = total.tallies.iter().zip(&state.tallies).all(|(a, b)| a.has_bins_of(b));
            if total.job != state.job || total.shard.count != state.shard.count || !same_bins {
                let message =
                    format!("{name} is from another design, seed or split than {}", files[0].as_ref().display());
                return Err(Error::input(
                    message,
                    format!("it is shard {} of `{}`; merge the shards of one run", state.shard, state.command),
                ));
            }
        }
        if let Some(earlier) = seen.insert(state.shard.index, path) {
            let message = format!("shard {} is given twice, as {} and {name}", state.shard, earlier.display());
            return Err(Error::input(message, "give each shard once"));
        }
        match &mut merged {
            Some(total) => {
                total.tallies.iter_mut().zip(&state.tallies).for_each(|(tally, more)| tally.absorb(more));
                total.done += state.done;
            }
            None => merged = Some(state),
        }
    }
    let mut total = merged.ok_or_else(|| Error::usage("there is nothing to merge", "give the file of each shard"))?;
    let count = total.shard.count;
    if let Some(index) = (1..=count).find(|index| !seen.contains_key(index)) {
        let message = format!("shard {index}/{count} is missing ({} of {count} are given)", seen.len());
        return Err(Error::input(message, "run it, and give its file too"));
    }
    total.shard = Shard::default();
    Ok(CriticalValues::of_state(&total))
}
