//! The result of any [`Request`](crate::Request).

use crate::results::Scores;
use crate::tables::CriticalValues;
use crate::{
    Analysis, Applied, Ardl, Dataset, Discoveries, Document, EngleGranger, Error, Figure, Findings, PanelFindings,
    Preparation, Rank, Report, Result, SavedModel, SensitivityRanking, Source, Stability, Threshold, UnitRoots,
    VarReport, VecmReport, Warning, Windows,
};
use serde::Serialize;

/// The result of a [`Request`](crate::Request). It serialises, prints and plots as the result inside it does.
/// Python's result classes are generated from the variants that have a schema.
#[derive(Serialize, schemars::JsonSchema)]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
#[non_exhaustive]
pub enum Outcome {
    /// The cointegration rank, and the evidence for it.
    Rank(Rank),
    /// A vector error-correction model. Each relation is a column of `beta`, whose rows are `beta_names`.
    Vecm(VecmReport),
    /// A saved model on new rows: its spreads, z-scores, alarm and forecasts.
    Applied(Applied),
    /// A VAR in levels.
    Var(VarReport),
    /// A whole study.
    Study(Findings),
    /// The unit-root tests of each series.
    UnitRoots(UnitRoots),
    /// A cointegrating regression and its tests.
    EngleGranger(EngleGranger),
    /// An ARDL model and its bounds tests.
    Ardl(Ardl),
    /// Whether a VECM's coefficients have changed, and when.
    Stability(Stability),
    /// A test for a threshold, and the VECM with two regimes.
    Threshold(Threshold),
    /// Unit roots, cointegration and slopes across the units of a panel.
    Units(PanelFindings),
    /// The strongest baskets of a scan.
    Scan(Discoveries),
    /// The rank test on moving windows.
    Rolling(Windows),
    /// A canonical correlation analysis.
    Cca(Analysis),
    /// The canonical variables on some rows.
    Scores(Scores),
    /// A ranking of a model's inputs.
    Sensitivity(SensitivityRanking),
    /// A prepared or simulated panel.
    #[schemars(skip)]
    Data(Dataset),
    /// Critical values.
    #[schemars(skip)]
    Table(CriticalValues),
}

impl Outcome {
    fn report(&self) -> &dyn Report {
        match self {
            Self::Rank(result) => result,
            Self::Vecm(result) => result,
            Self::Applied(result) => result,
            Self::Var(result) => result,
            Self::Study(result) => result,
            Self::UnitRoots(result) => result,
            Self::EngleGranger(result) => result,
            Self::Ardl(result) => result,
            Self::Stability(result) => result,
            Self::Threshold(result) => result,
            Self::Units(result) => result,
            Self::Scan(result) => result,
            Self::Rolling(result) => result,
            Self::Cca(result) => result,
            Self::Scores(result) => result,
            Self::Sensitivity(result) => result,
            Self::Data(result) => result,
            Self::Table(result) => result,
        }
    }

    /// Its VECM or its baskets without the data, which `data` prepared.
    pub fn saved(&self, data: &Preparation) -> Result<SavedModel> {
        let model = match self {
            Self::Vecm(report) => report.saved(),
            Self::Study(findings) => findings.vecm.saved(),
            Self::Scan(found) => found.saved()?,
            _ => return Err(Error::usage("this result has no model to save", "fit a VECM, or scan for baskets")),
        };
        Ok(model.prepared_by(data))
    }

    /// The scores of all rows of `source` under a canonical correlation analysis. `data` is the preparation of the
    /// fitted rows, whose range of dates does not apply to the new ones.
    pub fn score(&self, data: Preparation, source: &dyn Source) -> Result<Self> {
        let Self::Cca(analysis) = self else {
            return Err(Error::usage("this result cannot score rows", "fit a canonical correlation analysis"));
        };
        let blocks: [&[String]; 3] = [&analysis.left.columns, &analysis.right.columns, &analysis.given];
        analysis
            .score(&Preparation { from: None, to: None, ..data }.for_blocks(&blocks).panel(source)?)
            .map(Self::Scores)
    }
}

impl Report for Outcome {
    fn document(&self) -> Document<'_> {
        self.report().document()
    }

    fn warnings(&self) -> &[Warning] {
        self.report().warnings()
    }

    fn figures(&self) -> Vec<Figure> {
        self.report().figures()
    }
}

coint_core::display_as_document!(Outcome);
