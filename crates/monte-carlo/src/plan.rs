//! Which laws a table holds.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What a checkpoint knows a family of laws by. No part of it is prose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    family: String,
    settings: Map<String, Value>,
    pub(crate) sampler: u32,
}

impl Identity {
    /// `sampler` is the version of the code that draws. Raise it with any change to the draws that a seed gives,
    /// so that the draws of two samplers never mix in one table.
    pub fn new(family: &str, sampler: u32) -> Self {
        Self { family: family.into(), settings: Map::new(), sampler }
    }

    /// Adds a setting that all the laws share. One at its default is left out, so that a new setting leaves stored
    /// files valid.
    pub fn with<T: Default + PartialEq + Into<Value>>(mut self, name: &str, value: T) -> Self {
        self.settings.extend((value != T::default()).then(|| (name.into(), value.into())));
        self
    }
}

/// The laws that a table holds.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The family and its shared settings.
    pub identity: Identity,
    /// What is tabulated, in words that may change freely.
    pub title: String,
    /// The names of the parameters. One called `observations` gets response surfaces.
    pub parameters: Vec<String>,
    /// Their values for each law.
    pub cells: Vec<Vec<Value>>,
    /// Whether the statistic is always positive.
    pub is_positive: bool,
    /// Whether small values reject, and not large ones.
    pub rejects_low: bool,
}

/// Plans are equal if their laws are, whatever their titles and whichever sampler draws them.
impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        (&self.identity.family, &self.identity.settings) == (&other.identity.family, &other.identity.settings)
            && (&self.parameters, &self.cells) == (&other.parameters, &other.cells)
            && (self.is_positive, self.rejects_low) == (other.is_positive, other.rejects_low)
    }
}

impl Plan {
    /// A plan from its parts.
    pub fn new(
        identity: Identity,
        title: impl Into<String>,
        parameters: &[&str],
        cells: Vec<Vec<Value>>,
        is_positive: bool,
    ) -> Self {
        let parameters = parameters.iter().map(|&name| name.into()).collect();
        Self { identity, title: title.into(), parameters, cells, is_positive, rejects_low: false }
    }

    /// Refuses a table of more than 2,000 laws, given the number of values of each parameter.
    /// Each law keeps a histogram of 32 kB.
    pub fn check_count(values: &[usize]) -> coint_core::Result<()> {
        let laws = values.iter().copied().fold(1, usize::saturating_mul);
        coint_core::ensure("the number of laws in one table", laws, 1..=2000)
    }

    pub(crate) fn named(&self, cell: usize) -> Map<String, Value> {
        self.parameters.iter().cloned().zip(self.cells[cell].iter().cloned()).collect()
    }
}
