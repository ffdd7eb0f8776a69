//! Columns from Python as a source of series, and series back as buffers.

use crate::work::Work;
use coint::{Cell, Contents, Demand, Files, Frame, Layout, Part, Preparation, Ragged, Result, Source, Stamp, Values};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyList, PyString, PyTuple};
use pythonize::depythonize;

pub fn floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&chunk| f64::from_ne_bytes(chunk)).collect()
}

fn integers(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes.as_chunks().0.iter().map(|&chunk| i64::from_ne_bytes(chunk))
}

/// `Values` in `_data.py`.
enum Column {
    Numbers(usize),
    Times(PyBackedBytes, Option<PyBackedBytes>),
    Cells(Vec<Cell<'static>>),
    Other,
}

impl FromPyObject<'_, '_> for Column {
    type Error = PyErr;

    fn extract(values: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let cell = |entry: Bound<'_, PyAny>| match entry.cast::<PyString>() {
            Ok(text) => Ok(Cell::Text(text.to_string_lossy().into_owned().into())),
            Err(_) => entry.extract().map(Cell::Number),
        };
        if values.is_instance_of::<PyInt>() {
            values.extract().map(Self::Numbers)
        } else if values.is_instance_of::<PyTuple>() {
            values.extract().map(|(times, offsets)| Self::Times(times, offsets))
        } else if let Ok(cells) = values.cast::<PyList>() {
            cells.iter().map(cell).collect::<PyResult<_>>().map(Self::Cells)
        } else {
            Ok(Self::Other)
        }
    }
}

/// One mapping holds the options of both.
fn options(options: &Bound<'_, PyAny>) -> PyResult<(Preparation, Layout)> {
    Ok((depythonize(options)?, depythonize(options)?))
}

/// `Buffers` in `_data.py`, and the options.
#[derive(FromPyObject)]
pub struct Data(
    Vec<(String, Column)>,
    Vec<(Vec<String>, Column)>,
    PyBackedBytes,
    bool,
    #[pyo3(from_py_with = options)] (Preparation, Layout),
);

impl Data {
    fn all(&self) -> impl Iterator<Item = &Column> {
        self.0.iter().map(|(_, column)| column).chain(self.1.iter().map(|(_, column)| column))
    }

    fn rows(&self) -> usize {
        self.2.len() / 8 / self.all().filter(|column| matches!(column, Column::Numbers(_))).count().max(1)
    }

    fn frame(&self) -> Frame<'_> {
        let (Self(index, columns, numbers, ..), rows, mut frame) = (self, self.rows(), Frame::default());
        index.iter().for_each(|(name, column)| frame.push_index(name, values(column, numbers, rows)));
        columns.iter().for_each(|(levels, column)| frame.push(levels, values(column, numbers, rows)));
        frame
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.2.len() / 8
            + self.all().map(|column| if let Column::Cells(cells) = column { cells.len() } else { 0 }).sum::<usize>()
    }

    /// The most series that the data may give: any number, if a column could hold the keys of a long table.
    pub fn series(&self) -> usize {
        let has_keys = self.0.len() > 1 || self.1.iter().any(|(_, column)| matches!(column, Column::Cells(_)));
        if has_keys { self.len() } else { self.1.len() + self.4.0.define.len() }
    }

    /// How the caller wants the series shaped.
    pub fn preparation(&self) -> Preparation {
        self.4.0.clone()
    }
}

impl Source for Data {
    fn contents(&self, demand: &Demand) -> Result<Contents> {
        let (Self(index, columns, numbers, is_panel, (_, layout)), rows) = (self, self.rows());
        let values = |column| values(column, numbers, rows);
        if *is_panel && *layout == Layout::default() && rows > 0 {
            let stamps = match index.first().map(|(_, dates)| values(dates)) {
                Some(Values::Times(times)) => times.into_iter().collect(),
                _ => Some(Stamp::row_numbers(rows)),
            };
            if let Some(stamps) = stamps {
                let names = columns.iter().map(|(levels, _)| levels.concat()).collect();
                let part = Part {
                    source: "the data".into(),
                    names,
                    stamps,
                    columns: numbers.chunks(8 * rows).map(floats).collect(),
                };
                return Ok(Contents { parts: vec![part], ..Contents::default() });
            }
        }
        self.frame().contents(layout, demand)
    }

    fn contents_by_unit(&self, by: Option<&str>, demand: &Demand) -> Result<(Contents, Vec<String>)> {
        self.frame().contents_by_unit(&self.4.1, by, demand)
    }
}

fn values<'a>(column: &'a Column, numbers: &[u8], rows: usize) -> Values<'a> {
    let borrowed =
        |cell: &'a Cell<'_>| if let Cell::Text(text) = cell { Cell::Text(text.as_ref().into()) } else { cell.clone() };
    match column {
        Column::Numbers(position) => {
            Values::Numbers(numbers.chunks(8 * rows.max(1)).nth(*position).map(floats).unwrap_or_default())
        }
        Column::Times(times, offsets) => {
            let mut offsets = integers(offsets.as_deref().unwrap_or_default());
            // NumPy's least time is its mark for a missing one.
            let stamp = |micros: i64| {
                Some(offsets.next().map_or(Stamp::Instant(micros), |ahead| Stamp::Zoned(micros, ahead as i32)))
                    .filter(|_| micros != i64::MIN)
            };
            Values::Times(integers(times).map(stamp).collect())
        }
        Column::Cells(cells) => Values::Cells(cells.iter().map(borrowed).collect()),
        Column::Other => Values::Other,
    }
}

/// The names, the microseconds of the dates, their offsets, the values column after column, and the warnings.
type Series<'py> =
    (Vec<String>, Option<Bound<'py, PyBytes>>, Option<Bound<'py, PyBytes>>, Bound<'py, PyByteArray>, Vec<String>);

/// The series in files or a frame, on the dates that all cover if they are to be `aligned`.
#[pyfunction]
pub fn read<'py>(py: Python<'py>, data: &Bound<'py, PyTuple>, aligned: bool, work: Work) -> PyResult<Series<'py>> {
    let (preparation, source): (_, Box<dyn Source + Sync>) = if data.len() == 2 {
        let (preparation, layout) = options(&data.get_item(1)?)?;
        (preparation, Box::new(Files { paths: data.get_item(0)?.extract()?, layout, ..Files::default() }))
    } else {
        let data: Data = data.extract()?;
        (data.preparation(), Box::new(data))
    };
    let source = &*source;
    let series = work.run(py, |_| {
        if aligned { preparation.panel(source).map(|panel| Ragged::from(&panel)) } else { preparation.uneven(source) }
    })?;
    let (names, stamps) = (series.names(), series.stamps());
    let packed = |number: &dyn Fn(&Stamp) -> i64| {
        PyBytes::new(py, &stamps.iter().flat_map(|stamp| number(stamp).to_ne_bytes()).collect::<Vec<u8>>())
    };
    let dates = stamps[0].is_dated().then(|| packed(&|stamp| stamp.micros()));
    let is_zoned = stamps.iter().any(|stamp| matches!(stamp, Stamp::Zoned(..)));
    let offsets = is_zoned.then(|| packed(&|stamp| (stamp.local_micros() - stamp.micros()) / 1_000_000));
    let values = packed_columns(py, (0..names.len()).map(|j| series.column(j)), stamps.len())?;
    Ok((names.to_vec(), dates, offsets, values, series.notes().iter().map(|note| note.message.clone()).collect()))
}

/// Columns of so many `rows`, one after the other.
pub fn packed_columns<'py, 'a>(
    py: Python<'py>,
    columns: impl ExactSizeIterator<Item = &'a [f64]>,
    rows: usize,
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, 8 * rows * columns.len(), |bytes| {
        bytes.as_chunks_mut().0.iter_mut().zip(columns.flatten()).for_each(|(cell, value)| *cell = value.to_ne_bytes());
        Ok(())
    })
}
