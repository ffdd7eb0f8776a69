//! The request for a table of critical values.

use crate::laws::Wachter;
use crate::tables::{
    AiryTable, CcaTable, CriticalValues, HighDimTable, JohansenTable, Tabulation, UnitRootTable, WachterTable,
};
use crate::{Error, Opt, Result, Run};
use coint_single_equation::BreakTable;
use serde::{Deserialize, Serialize};

/// Which laws to tabulate, and how.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TableRequest {
    /// The laws.
    #[serde(flatten)]
    pub laws: Laws,
    /// The quantiles, the draws and the checkpoint.
    #[serde(flatten)]
    pub tabulation: Tabulation,
}

/// Each family of laws with its parameters.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Laws {
    /// Johansen's likelihood ratios.
    Johansen(JohansenTable),
    /// Sums of the largest Airy points.
    Airy(AiryTable),
    /// The large-K statistic in finite samples.
    HighDim(HighDimTable),
    /// The largest squared canonical correlation.
    Cca(CcaTable),
    /// The unit-root and single-equation tests.
    UnitRoot(UnitRootTable),
    /// Zivot and Andrews's test, and Gregory and Hansen's.
    BreakSearch(BreakTable),
    /// The bounds of the ARDL test.
    Bounds(coint_ardl::BoundsTable),
    /// The Wachter law with these shapes.
    Wachter {
        /// The first shape.
        p: f64,
        /// The second.
        q: f64,
    },
    /// The Wachter law of a large-K test.
    WachterOfTest {
        /// The number of series.
        series: usize,
        /// The sample size.
        observations: usize,
        /// The VAR order in levels.
        lags: usize,
    },
}

impl TableRequest {
    pub(crate) fn run(self, run: Run) -> Result<CriticalValues> {
        let tabulation = Tabulation { run, ..self.tabulation };
        match self.laws {
            Laws::Johansen(family) if family.observations.is_empty() && (family.drift || family.lags != 1) => {
                let message = format!("{} and {} have no effect on the limit law", Opt::Lags, Opt::Drift);
                Err(Error::usage(message, format!("leave them out, or give {}", Opt::Observations)))
            }
            Laws::Johansen(family) => tabulation.table(&family),
            Laws::Airy(family) => tabulation.table(&family),
            Laws::HighDim(family) => tabulation.table(&family),
            Laws::Bounds(family) => tabulation.table(&family),
            Laws::Cca(family) => tabulation.table(&family),
            Laws::UnitRoot(family) => tabulation.table(&family),
            Laws::BreakSearch(family) => tabulation.table(&family),
            Laws::Wachter { p, q } => tabulation.table(&WachterTable(Wachter::new(p, q)?)),
            Laws::WachterOfTest { series, observations, lags } => {
                tabulation.table(&WachterTable(Wachter::of_test(series, observations, lags)?))
            }
        }
    }
}
