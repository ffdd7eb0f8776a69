//! Any result, as Python sees it.

use crate::data::Data;
use crate::panics::guarded;
use crate::work::{Work, raised};
use coint::render::{self, Cell};
use coint::{Document, Error, Figure, Report, Warning};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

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

enum Held {
    Live(Box<coint::Outcome>),
    Unpickled(Snapshot<'static>),
}

/// A result that is held in Rust.
#[pyclass(frozen, dict, module = "coint._native")]
pub struct Outcome(Held);

impl Outcome {
    pub fn new(outcome: coint::Outcome) -> Self {
        Self(Held::Live(Box::new(outcome)))
    }

    fn live(&self) -> PyResult<&coint::Outcome> {
        match &self.0 {
            Held::Live(outcome) => Ok(outcome),
            Held::Unpickled(_) => Err(raised(Error::usage("this result holds no model", "fit it again"))),
        }
    }

    fn report(&self) -> &dyn Report {
        match &self.0 {
            Held::Live(outcome) => &**outcome,
            Held::Unpickled(snapshot) => snapshot,
        }
    }

    fn document(&self, table: Option<&str>) -> PyResult<Document<'_>> {
        let whole = self.report().document();
        if let Some(name) = table { guarded(|| whole.only(name).map_err(raised)) } else { Ok(whole) }
    }

    fn figures(&self) -> PyResult<Vec<Figure>> {
        guarded(|| Ok(self.report().figures()))
    }
}

#[pymethods]
impl Outcome {
    #[new]
    fn restore(snapshot: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(Held::Unpickled(depythonize(snapshot)?)))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>,)> {
        Ok((pythonize(py, &Snapshot(self.report().document(), self.figures()?))?,))
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.live()?)?)
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.report().warnings())?)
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
        self.report().document().table_names().into_iter().map(String::from).collect()
    }

    /// The heading and the cells of each column.
    fn table(&self, py: Python<'_>, name: Option<&str>) -> PyResult<Vec<(String, Vec<Py<PyAny>>)>> {
        let cell = |cell: &Cell| match cell {
            Cell::Empty => Ok(py.None()),
            Cell::Text(text) | Cell::Period(text, _) => text.into_py_any(py),
            Cell::Count(count) => count.into_py_any(py),
            Cell::Number(value) | Cell::Error(value) | Cell::Exact(value) | Cell::PValue(value) => {
                value.into_py_any(py)
            }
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

    fn figure_names(&self) -> PyResult<Vec<String>> {
        Ok(self.figures()?.into_iter().map(|figure| figure.name).collect())
    }

    fn svg(&self, name: Option<&str>) -> PyResult<String> {
        Figure::pick(self.figures()?, name).and_then(|figure| render::svg(&figure)).map_err(raised)
    }

    fn save_plot(&self, path: PathBuf, name: Option<&str>) -> PyResult<()> {
        Figure::pick(self.figures()?, name).and_then(|figure| render::save_plot(&figure, path)).map_err(raised)
    }

    fn page(&self) -> PyResult<Option<String>> {
        let coint::Outcome::Study(findings) = self.live()? else { return Ok(None) };
        guarded(|| findings.html().map(Some).map_err(raised))
    }

    /// The text of the model's file. `options` are those that prepared its data.
    fn saved(&self, options: &Bound<'_, PyAny>) -> PyResult<String> {
        let (fit, data) = (self.live()?, depythonize(options)?);
        guarded(|| Ok(options.py().detach(|| fit.saved(&data)).map_err(raised)?.to_json()))
    }

    fn score(&self, py: Python<'_>, data: Data, work: Work) -> PyResult<Self> {
        let fit = self.live()?;
        work.run(py, |_| fit.score(data.preparation(), &data).map(Self::new))
    }
}
