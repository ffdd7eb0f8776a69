//! The ARDL model and its bounds tests.

use coint_core::{Document, Error, Panel, Preparation, Report, Result, Source, Warning};
use coint_monte_carlo::Run;
use serde::{Deserialize, Serialize};

/// The settings.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ArdlFit {
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl ArdlFit {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "";
    /// The names of the plots.
    pub const FIGURES: &str = "";

    /// The series of `source` that it needs.
    pub fn read(&self, data: Preparation, source: &dyn Source) -> Result<Panel> {
        data.panel(source)
    }

    /// Runs it.
    pub fn run(&self, _: &Panel) -> Result<Ardl> {
        Err(Error::usage("this command is not built yet", "use another"))
    }
}

/// The result.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Ardl {
    /// What the reader should know.
    pub warnings: Vec<Warning>,
}

impl Report for Ardl {
    fn document(&self) -> Document<'_> {
        Document::default()
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
