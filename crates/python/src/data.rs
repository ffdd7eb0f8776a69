//! Arrays from Python to a panel.

use coint::{Frequency, Missing, Panel, Ragged, Result, Spec, Stamp};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

pub fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&chunk| f64::from_ne_bytes(chunk)).collect()
}

fn integers(bytes: &[u8]) -> Vec<i64> {
    bytes.as_chunks().0.iter().map(|&chunk| i64::from_ne_bytes(chunk)).collect()
}

#[derive(serde::Deserialize, Default)]
#[serde(default)]
struct Selection {
    columns: Vec<String>,
    #[serde(rename = "from_")]
    from: Option<String>,
    to: Option<String>,
    log: bool,
    resample: Option<Frequency>,
    missing: Missing,
}

fn selection(options: &Bound<'_, PyAny>) -> PyResult<Selection> {
    Ok(pythonize::depythonize(options)?)
}

/// The names, the values column after column, the local and UTC microseconds of the dates, and what to select.
#[derive(FromPyObject)]
pub struct Data(
    Vec<String>,
    PyBackedBytes,
    Option<PyBackedBytes>,
    Option<PyBackedBytes>,
    #[pyo3(from_py_with = selection)] Selection,
);

impl Data {
    pub fn len(&self) -> usize {
        self.1.len() / 8
    }

    pub fn series(&self) -> usize {
        self.0.len()
    }

    /// The series that match `patterns`, or all if there are none.
    fn ragged(&self, patterns: &[String], log_optional: &[String]) -> Result<Ragged> {
        let Self(names, values, local, utc, Selection { from, to, log, resample, .. }) = self;
        let rows = self.len() / names.len().max(1);
        let stamps = local.as_deref().map(integers).map_or_else(
            || Stamp::row_numbers(rows),
            |local| {
                Stamp::of_times(&local, &utc.as_deref().map_or_else(|| local.clone(), integers), resample.is_some())
            },
        );
        let range = Stamp::between(from.as_deref(), to.as_deref(), local.is_some())?;
        let kept: Vec<usize> = (0..rows).filter(|&row| range.contains(&stamps[row].micros())).collect();
        let chosen = if patterns.is_empty() { (0..names.len()).collect() } else { coint::select(names, patterns)? };
        let cells = values.as_chunks::<8>().0;
        let column =
            |j: usize| (names[j].clone(), kept.iter().map(|row| f64::from_ne_bytes(cells[j * rows + row])).collect());
        let (names, columns) = chosen.into_iter().map(column).unzip();
        let mut ragged = Ragged::new(names, kept.iter().map(|&row| stamps[row]).collect(), columns)?;
        if let Some(frequency) = resample {
            ragged = ragged.resample(*frequency)?;
        }
        if *log { ragged.log(log_optional) } else { Ok(ragged) }
    }

    fn besides(&self, more: &[&[String]]) -> Vec<String> {
        if self.4.columns.is_empty() { vec![] } else { [&self.4.columns[..], &more.concat()].concat() }
    }

    pub fn panel(&self, spec: &Spec) -> Result<Panel> {
        self.ragged(&self.besides(&[&spec.exog, &spec.weakly_exogenous]), &spec.exog)?.complete(self.4.missing)
    }

    /// Only the named columns, so that blanks in the others cost no rows.
    pub fn named(&self, blocks: &[&[String]]) -> Result<Panel> {
        self.ragged(&if self.4.columns.is_empty() { blocks.concat() } else { self.4.columns.clone() }, &[])?
            .complete(self.4.missing)
    }

    pub fn for_scan(&self, with: &[String]) -> Result<Ragged> {
        self.ragged(&self.besides(&[with]), &[])?.uneven(self.4.missing)
    }
}
