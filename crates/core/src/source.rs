//! What a preparation asks of a file or frame, and what it gets.

use crate::{Error, Frequency, Opt, Panel, Period, Ragged, Result, Stamp, Warning, matches_any};
use serde::Serialize;

/// Anything that holds series: files, frames, or a panel.
pub trait Source {
    /// The series as they are stored. Those that `demand` does not want may be left unread.
    fn contents(&self, demand: &Demand) -> Result<Contents>;

    /// The variables of a long table under their bare names, and the unit that each [`Part`] belongs to. `by` is the
    /// column that names the units; without it, the table must have just one that could.
    fn contents_by_unit(&self, by: Option<&str>, demand: &Demand) -> Result<(Contents, Vec<String>)> {
        let _ = (by, demand);
        let help = format!("give a table with a row for each unit and date, and its column of units with {}", Opt::By);
        Err(Error::input("the data has series side by side, and no units", help))
    }
}

/// The part of a source that a [`Preparation`](crate::Preparation) uses.
#[derive(Debug, Clone, Default)]
pub struct Demand {
    /// The patterns of the series. With none, all are wanted.
    pub columns: Vec<String>,
    /// The column that holds the values of a price file or a long table.
    pub field: Option<String>,
    /// The frequency that the series will be brought to.
    pub resample: Option<Frequency>,
    /// Whether rows without dates are separate observations, so that groups of them may lie below one another.
    pub is_cross_section: bool,
    /// The columns that definitions read.
    pub(crate) inputs: Vec<String>,
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
}

impl Demand {
    /// Whether `name` is asked for as it is written, with no wildcard.
    pub fn names(&self, name: &str) -> bool {
        self.columns.iter().chain(&self.inputs).any(|own| own == name)
    }

    /// Whether the series called `name` may be needed.
    pub fn wants(&self, name: &str) -> bool {
        // A list on the command line is split at its commas, also within a name.
        self.columns.is_empty()
            || self.names(name)
            || matches_any(&self.columns, name)
            || name.split_once(',').is_some_and(|(head, _)| matches_any(&self.columns, head.trim()))
    }

    /// A test of whether the row at a stamp is needed, for data that is `dated` or not.
    pub fn range(&self, dated: bool) -> Result<impl Fn(Stamp) -> bool + use<>> {
        let period = |text: &Option<String>| text.as_ref().map(|text| Period::parse(text, dated)).transpose();
        let (from, to) = (period(&self.from)?, period(&self.to)?);
        Ok(move |stamp| from.is_none_or(|from| from.has_started(stamp)) && to.is_none_or(|to| !to.has_ended(stamp)))
    }
}

/// Series that share their stamps, as a source stores them: in any order, with repeats, and with NaN for blanks.
/// A long table has a part for each unit.
#[derive(Debug, Clone)]
pub struct Part {
    /// What messages call the source.
    pub source: String,
    /// The names of the series.
    pub names: Vec<String>,
    /// The label of each row.
    pub stamps: Vec<Stamp>,
    /// The values of each series.
    pub columns: Vec<Vec<f64>>,
}

/// What a [`Source`] holds.
#[derive(Debug, Clone, Default)]
pub struct Contents {
    /// The series that were read.
    pub parts: Vec<Part>,
    /// The names of those that were not wanted.
    pub unread: Vec<String>,
    /// What was skipped.
    pub notes: Vec<Warning>,
    /// How each table was understood.
    pub readings: Vec<Reading>,
    /// Whether the values are logarithms already.
    pub is_logged: bool,
}

/// How a table was understood.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Reading {
    /// The file.
    pub source: String,
    /// The options that would state this reading outright.
    pub options: Vec<Stated>,
}

/// One option of a [`Reading`].
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Stated {
    /// The option.
    #[serde(serialize_with = "by_name")]
    #[schemars(with = "String")]
    pub option: Opt,
    /// Its value.
    pub value: String,
}

fn by_name<S: serde::Serializer>(option: &Opt, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(option.name())
}

impl Source for Ragged {
    fn contents(&self, _: &Demand) -> Result<Contents> {
        Ok(self.clone().into())
    }
}

impl Source for Panel {
    fn contents(&self, _: &Demand) -> Result<Contents> {
        Ok(Ragged::from(self).into())
    }
}

impl From<Ragged> for Contents {
    fn from(Ragged { names, stamps, columns, is_logged, notes }: Ragged) -> Self {
        let parts = vec![Part { source: "the data".into(), names, stamps, columns }];
        Self { parts, notes, is_logged, ..Self::default() }
    }
}
