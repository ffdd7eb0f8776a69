#![doc = include_str!("../README.md")]

mod outcome;
mod outline;
mod request;
mod study;
mod table_request;

pub use coint_cca::{Analysis, Cca, CcaMethod, Kernel, Sensitivity, SensitivityRanking};
pub use coint_core::{
    Code, Contents, Dataset, Demand, Document, Error, Figure, Frequency, Level, Missing, Opt, Panel, Part, Period,
    Preparation, Ragged, Report, Result, Sample, Source, Spelling, Stamp, Table, Test, Warning, select, spell_options,
};
#[cfg(feature = "io")]
pub use coint_io::{Cell, Decimal, Files, Frame, Layout, Reader, Values, polars, read};
pub use coint_johansen::{Statistic, Vecm};
pub use coint_linalg::{Mat, MatRef};
pub use coint_monte_carlo::{DEFAULT_SEED, Progress, Run, Stream};
pub use coint_rank::{Method, Rank, RankTest, Resampling, VecmFit};
pub use coint_screen::{Discoveries, Rolling, Scan, ScanMethod, Windows};
pub use coint_unit_root::{Deterministic, EngleGranger, EngleGrangerTest, UnitRootTest, UnitRoots};
pub use coint_var_model::{Errors, Lags, Outlook, Simulation, Spec, Trend, Var, VarFit};
pub use outcome::Outcome;
pub use outline::Outline;
pub use request::{Command, CovarianceRequest, HOLDOUT_SHARE, PLACEBO_COPIES, ReportRequest, Request};
pub use study::{Findings, Study};
pub use table_request::{Laws, TableRequest};

/// The parts of results.
pub mod results {
    pub use crate::study::Variant;
    pub use coint_cca::{
        Detection, Geometry, Independence, Regularisation, RootLaws, Scores, Side, Signal, SignalModel, Subset, Wilks,
    };
    pub use coint_high_dim::HighDim;
    pub use coint_johansen::{Johansen, LongRun, PriceShare, RankHypothesis, RestrictionTest, SeriesTests};
    pub use coint_rank::{Bootstrap, Carriers, DetectionLimit, Placebo, RankStep};
    pub use coint_screen::{Basket, Holdout, Window};
    pub use coint_unit_root::{Coefficients, SeriesRoots};
    pub use coint_var_model::{
        Band, ChiSquared, Diagnostics, Estimate, Forecast, Granger, LagChoice, LagSelection, Model, ResponseBands,
        Volatility,
    };
}

/// Null laws, with density, distribution, quantile and sampling.
pub mod laws {
    pub use coint_high_dim::{AirySum, Jacobi, TracyWidom, Wachter};
    pub use coint_johansen::{JohansenLaw, LimitDesign};
    pub use coint_monte_carlo::{Law, Tabulated, rand, statrs};
    pub use coint_unit_root::UnitRootLaw;
}

/// Tables of critical values.
pub mod tables {
    pub use coint_high_dim::{AiryTable, CcaTable, HighDimTable, WachterTable};
    pub use coint_johansen::JohansenTable;
    pub use coint_monte_carlo::{CriticalValues, Family, GRID, Shard, Tabulation, is_checkpoint, merge};
    pub use coint_unit_root::UnitRootTable;
}

/// Results as Markdown, LaTeX, HTML, CSV and plots.
pub mod render {
    pub use coint_core::{Block, Cell, Chart, Destination, Layer, write_atomically};
    pub use coint_report::*;
}
