//! The file that holds a simulation in progress, or one shard of it.

use crate::tally::Tally;
use crate::{CriticalValues, Plan};
use coint_core::{Error, Result, ensure, write_atomically};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Raise this with any change to the file or to the bins, and keep reading the older versions.
const FORMAT: u32 = 1;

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

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    format: u32,
    pub version: String,
    pub command: String,
    pub job: Job,
    pub shard: Shard,
    pub done: u64,
    pub tallies: Vec<Tally>,
}

impl State {
    pub fn new(tallies: Vec<Tally>, job: Job, shard: Shard, command: &str) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            command: command.into(),
            job,
            shard,
            done: 0,
            tallies,
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, &serde_json::to_vec(self).expect("a state has only text keys"))
    }

    fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let bytes = std::fs::read(path).map_err(|cause| Error::file("read", path, cause))?;
        let damaged = || {
            let message = format!("{} is cut short, damaged, or not a checkpoint of coint", path.display());
            Error::input(message, "if it is one, delete it and run its command again")
        };
        let format = serde_json::from_slice::<Header>(&bytes).map_err(|_| damaged())?.format;
        if format != FORMAT {
            let message = format!("{} has format version {format}, and this coint reads {FORMAT}", path.display());
            return Err(Error::input(message, "use the version of coint that wrote it, or a newer one"));
        }
        let is_whole = |state: &Self| {
            let Plan { cells, parameters, .. } = &state.job.plan;
            state.shard.of(state.job.draws).is_ok_and(|draws| state.done <= draws.end - draws.start)
                && state.tallies.len() == cells.len()
                && cells.iter().all(|cell| cell.len() == parameters.len())
                && state.job.probabilities.iter().all(|&p| p > 0.0 && p < 1.0)
                && state.tallies.iter().all(|tally| tally.is_whole(state.done))
        };
        serde_json::from_slice(&bytes).ok().filter(is_whole).ok_or_else(damaged)
    }

    pub fn resume(path: &Path, job: &Job, shard: Shard) -> Result<Self> {
        let state = Self::load(path)?;
        if state.job != *job || state.shard != shard {
            let message =
                format!("{} belongs to another run: shard {} of `{}`", path.display(), state.shard, state.command);
            return Err(Error::input(message, "repeat that command to resume it, or name another --checkpoint file"));
        }
        Ok(state)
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
        let (state, name) = (State::load(path)?, path.display());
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
