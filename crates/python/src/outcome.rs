//! Any result, as Python sees it.

use crate::data::Data;
use crate::work::{Work, raised};
use coint::render::{self, Cell};
use coint::{Analysis, Document, Error, Figure, Findings, Report, Warning};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::path::PathBuf;

trait Exposed: Report + Any + Send + Sync {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>>;
}

impl<T: Report + Serialize + Any + Send + Sync> Exposed for T {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self)?)
    }
}

/// What a result shows, which is all that a pickle needs beside its fields.
#[derive(Serialize, Deserialize)]
struct Snapshot<'a>(Document<'a>, Vec<Figure>);

impl Report for Snapshot<'_> {
    fn document(&self) -> Document<'_> {
        self.0.clone()
    }

    fn warnings(&self) -> &[Warning] {
        &[]
    }

    fn figures(&self) -> Vec<Figure> {
        self.1.clone()
    }
}

/// A result that is held in Rust.
#[pyclass(frozen, module = "coint._native")]
pub struct Outcome(Box<dyn Exposed>);

impl Outcome {
    pub fn new(result: impl Report + Serialize + Any + Send + Sync) -> Self {
        Self(Box::new(result))
    }

    fn live<T: Any>(&self) -> PyResult<&T> {
        (&*self.0 as &dyn Any)
            .downcast_ref()
            .ok_or_else(|| raised(Error::usage("this result holds no model", "fit it again")))
    }

    fn document(&self, table: Option<&str>) -> PyResult<Document<'_>> {
        table.map_or_else(|| Ok(self.0.document()), |name| self.0.document().only(name)).map_err(raised)
    }
}

#[pymethods]
impl Outcome {
    #[new]
    fn restore(snapshot: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self::new(depythonize::<Snapshot<'static>>(snapshot)?))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>,)> {
        Ok((pythonize(py, &Snapshot(self.0.document(), self.0.figures()))?,))
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.0.fields(py)
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.0.warnings())?)
    }

    fn render(&self, format: &str, table: Option<&str>) -> PyResult<String> {
        let document = self.document(table)?;
        match format {
            "text" => Ok(document.to_string()),
            "markdown" => Ok(render::markdown(&document)),
            "latex" => Ok(render::latex(&document)),
            "html" => Ok(render::html(&document)),
            "screen" => Ok(render::html(&document.abridged())),
            _ => {
                Err(raised(Error::usage(format!("there is no format `{format}`"), "use text, markdown, latex or html")))
            }
        }
    }

    fn table_names(&self) -> Vec<String> {
        self.0.document().table_names().into_iter().map(String::from).collect()
    }

    /// The heading and the cells of each column.
    fn table(&self, py: Python<'_>, name: Option<&str>) -> PyResult<Vec<(String, Vec<Py<PyAny>>)>> {
        let cell = |cell: &Cell| match cell {
            Cell::Empty => Ok(py.None()),
            Cell::Text(text) => text.into_py_any(py),
            Cell::Count(count) => count.into_py_any(py),
            Cell::Number(value) | Cell::Exact(value) | Cell::PValue(value) => value.into_py_any(py),
        };
        let document = self.document(name)?;
        let columns = document
            .tables()
            .take(1)
            .flat_map(|table| table.header.iter().enumerate().map(move |(j, heading)| (table, j, heading)));
        columns
            .map(|(table, j, heading)| {
                Ok((heading.clone(), table.rows.iter().map(|row| cell(&row[j])).collect::<PyResult<_>>()?))
            })
            .collect()
    }

    fn figure_names(&self) -> Vec<String> {
        self.0.figures().into_iter().map(|figure| figure.name).collect()
    }

    fn svg(&self, name: Option<&str>) -> PyResult<String> {
        Figure::pick(self.0.figures(), name).and_then(|figure| render::svg(&figure)).map_err(raised)
    }

    fn save_plot(&self, path: PathBuf, name: Option<&str>) -> PyResult<()> {
        Figure::pick(self.0.figures(), name).and_then(|figure| render::save_plot(&figure, path)).map_err(raised)
    }

    fn page(&self) -> PyResult<String> {
        self.live::<Findings>()?.html().map_err(raised)
    }

    fn score(&self, py: Python<'_>, data: Data, work: Work) -> PyResult<Self> {
        let analysis: &Analysis = self.live()?;
        work.run(py, |_| {
            analysis
                .score(&data.named(&[&analysis.left.columns, &analysis.right.columns, &analysis.given])?)
                .map(Self::new)
        })
    }
}
