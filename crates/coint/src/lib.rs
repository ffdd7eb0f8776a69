#![doc = include_str!("../README.md")]

mod outcome;
mod outline;
mod request;
mod study;
mod table_request;

pub use coint_ardl::{Ardl, ArdlFit, Orders};
pub use coint_cca::{Analysis, Cca, CcaMethod, Kernel, Sensitivity, SensitivityRanking};
pub use coint_core::{
    Code, Contents, Dataset, Demand, Document, Error, Figure, Frequency, Inference, Level, Missing, Opt, Panel, Part,
    Period, Preparation, Ragged, Report, Result, Sample, Scenario, Source, Spelling, Stamp, Table, Test, Warning,
    select, spell_options,
};
#[cfg(feature = "io")]
pub use coint_io::{Cell, Decimal, Files, Frame, Layout, Reader, Values, polars, read};
pub use coint_johansen::Statistic;
pub use coint_linalg::{Mat, MatRef};
pub use coint_monte_carlo::{DEFAULT_SEED, Progress, Run, Stream};
pub use coint_panel::{LongPanel, PanelFindings, PanelTest};
pub use coint_rank::{Method, Rank, RankTest, Resampling, VecmFit};
pub use coint_screen::{Discoveries, Picked, Rolling, Scan, ScanMethod, Windows};
pub use coint_single_equation::{Deterministic, EngleGranger, EngleGrangerTest, Shift, UnitRootTest, UnitRoots};
pub use coint_stability::{Stability, StabilityTest, Threshold, ThresholdTest};
pub use coint_var_model::{Errors, Lags, Simulation, Spec, Trend};
pub use coint_vecm::{Applied, Apply, ModelSource, Outlook, SavedModel, Var, VarFit, VarReport, Vecm, VecmReport};
pub use outcome::Outcome;
pub use outline::Outline;
pub use request::{Command, CovarianceRequest, HOLDOUT_SHARE, PLACEBO_COPIES, ReportRequest, Request};
pub use study::{Findings, Study};
pub use table_request::{Laws, TableRequest};

/// The parts of results.
pub mod results {
    pub use crate::study::Variant;
    pub use coint_ardl::{
        BoundsTest, BoundsVerdict, CriticalBounds, Cusum, ErrorCorrection, LongRunSlopes, Multipliers, OrderSearch,
        ResidualTests, Symmetry,
    };
    pub use coint_bootstrap::Volatility;
    pub use coint_cca::{
        Detection, Geometry, Independence, Regularisation, RootLaws, Scores, Side, Signal, SignalModel, Subset, Wilks,
    };
    pub use coint_core::{Interval, PValueSource};
    pub use coint_high_dim::HighDim;
    pub use coint_johansen::{Johansen, RankHypothesis};
    pub use coint_panel::{PanelCointegration, PanelRoot, PanelSlopes, Pedroni, UnitRelation, Westerlund};
    pub use coint_rank::{Bootstrap, Carriers, DetectionLimit, Placebo, RankBreakSearch, RankStep};
    pub use coint_screen::{
        Basket, BasketClass, Delisting, FollowedBasket, Holdout, Walk, WalkStep, WalkTotals, Window,
    };
    pub use coint_single_equation::{BreakSearch, Coefficients, SeriesRoots, StatisticPath};
    pub use coint_stability::{CoefficientChange, LongRunMatrix, RecursiveEstimates, ThresholdRegime};
    pub use coint_var_model::{LagChoice, LagSelection, Model};
    pub use coint_vecm::{
        Accuracy, Band, BasketForecast, ChiSquared, Diagnostics, Endurance, Estimate, Forecast, Granger, GrangerTests,
        LargeResidual, LazyResponses, LongRun, MatrixInterval, OutOfSample, PriceShare, Projections, RankEvidence,
        ResponseBands, Responses, RestrictionTest, SeriesTests, Structural, WatchedRelation,
    };
}

/// Null laws, with density, distribution, quantile and sampling.
pub mod laws {
    pub use coint_high_dim::{AirySum, Jacobi, TracyWidom, Wachter};
    pub use coint_johansen::{JohansenLaw, LimitDesign};
    pub use coint_monte_carlo::{Law, Tabulated, rand, statrs};
    pub use coint_single_equation::UnitRootLaw;
}

/// Tables of critical values.
pub mod tables {
    pub use coint_ardl::{BoundsStatistic, BoundsTable};
    pub use coint_high_dim::{AiryTable, CcaTable, HighDimTable, WachterTable};
    pub use coint_johansen::JohansenTable;
    pub use coint_monte_carlo::{CriticalValues, Family, GRID, Shard, Tabulation, is_checkpoint, merge};
    pub use coint_single_equation::{BreakTable, UnitRootTable};
}

/// Results as Markdown, LaTeX, HTML, CSV and plots.
pub mod render {
    pub use coint_core::{Block, Cell, Chart, Destination, Layer, write_atomically};
    pub use coint_report::*;
}
