//! Arrays from Python to a panel.

use coint::{Contents, Demand, Part, Preparation, Result, Source, Stamp};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

pub fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&chunk| f64::from_ne_bytes(chunk)).collect()
}

fn integers(bytes: &[u8]) -> Vec<i64> {
    bytes.as_chunks().0.iter().map(|&chunk| i64::from_ne_bytes(chunk)).collect()
}

fn selection(options: &Bound<'_, PyAny>) -> PyResult<Preparation> {
    Ok(pythonize::depythonize(options)?)
}

/// The names, the values column after column, the local and UTC microseconds of the dates, and what to select.
#[derive(FromPyObject)]
pub struct Data(
    Vec<String>,
    PyBackedBytes,
    Option<PyBackedBytes>,
    Option<PyBackedBytes>,
    #[pyo3(from_py_with = selection)] Preparation,
);

impl Data {
    pub fn len(&self) -> usize {
        self.1.len() / 8
    }

    pub fn series(&self) -> usize {
        self.0.len()
    }

    /// How the caller wants the series shaped.
    pub fn preparation(&self) -> Preparation {
        self.4.clone()
    }
}

impl Source for Data {
    fn contents(&self, _: &Demand) -> Result<Contents> {
        let Self(names, values, local, utc, _) = self;
        let rows = self.len() / names.len().max(1);
        let zoned = |(local, utc): (i64, i64)| Stamp::Zoned(utc, ((local - utc) / 1_000_000) as i32);
        let stamps = match (local.as_deref().map(integers), utc.as_deref().map(integers)) {
            (Some(local), Some(utc)) => local.into_iter().zip(utc).map(zoned).collect(),
            (Some(local), None) => local.into_iter().map(Stamp::Instant).collect(),
            _ => Stamp::row_numbers(rows),
        };
        let columns = values.chunks(8 * rows.max(1)).map(floats).collect();
        let part = Part { source: "the data".into(), names: names.clone(), stamps, columns };
        Ok(Contents { parts: vec![part], ..Contents::default() })
    }
}
