//! The options that messages name, and how a front end spells them.

use std::fmt;
use std::sync::OnceLock;

/// An option of some command. It displays as the running front end spells it.
///
/// ```
/// use coint_core::Opt;
/// let help = format!("lower {}, or use {}", Opt::MaxLags, Opt::Method.set("ridge"));
/// assert_eq!(help, "lower `max_lags`, or use `method: ridge`");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "each is the option of that name in the manual")]
#[non_exhaustive]
#[rustfmt::skip]
pub enum Opt {
    // Files and their layout
    Date, DateFormat, Decimal, Delimiter, Encoding, Field, HeaderRow, Key, Na, Sheet,
    // Preparation
    Columns, Define, From, Log, Missing, Resample, To,
    // Models
    Break, Exog, Lags, MaxLags, Rank, Restrict, Seasonal, Trend, WeaklyExogenous, Weighted,
    Asymmetric, By, Orders, Shift, Trim,
    // Saved models and scenarios
    Model, Path, Save,
    // Tests and intervals
    Bandwidth, Bootstrap, BootstrapHighDim, DiffLags, Draws, FiniteSampleCorrection, Horizon, Inference, Leads, Level,
    Method, Placebo, ReinselAhn, Statistic,
    // Scans and windows
    Cost, Entry, Expanding, Groups, HalfLife, Holdout, MaxWeight, OppositeSigns, Relations, Size, Step, Top,
    WalkForward, Window, With,
    // Canonical correlations
    Components, Covariance, Degree, Given, Inputs, Kernel, Left, MaxSize, Outputs, Penalty, Returns, Right, Smooth,
    Standardize,
    // Simulation
    Adjustment, Alpha, Beta, Correlation, Drift, Gamma, Momentum, Rows, Series,
    // Tables of critical values
    Checkpoint, Dimension, Jacobi, Observations, PValue, Precision, Probabilities, Regressors, Shard, Terms,
    // Output
    Figure, Format, Plot, Seed, Table, Threads,
}

/// Writes an option, and its value if it has one, as the users of a front end would.
pub type Spelling = fn(Opt, Option<&str>) -> String;

static SPELLING: OnceLock<Spelling> = OnceLock::new();

/// Sets how every later message spells options. Like a locale it holds for the process, and the first call decides.
/// Without it, options are spelled as the fields of the settings types.
pub fn spell_options(spelling: Spelling) {
    SPELLING.get_or_init(|| spelling);
}

fn as_field(option: Opt, value: Option<&str>) -> String {
    let name = if option == Opt::Break { "breaks" } else { option.name() };
    value.map_or_else(|| format!("`{name}`"), |value| format!("`{name}: {value}`"))
}

impl Opt {
    /// Every option.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is only ever on or off.
    pub fn is_switch(self) -> bool {
        use Opt::*;
        [
            Log,
            BootstrapHighDim,
            FiniteSampleCorrection,
            ReinselAhn,
            Expanding,
            Covariance,
            Returns,
            Smooth,
            Standardize,
            Jacobi,
            OppositeSigns,
            WalkForward,
        ]
        .contains(&self)
    }

    /// The option with a value, such as `--method ridge` in a shell and `method="ridge"` in Python.
    pub fn set(self, value: impl fmt::Display) -> String {
        self.spelled(Some(&value.to_string()))
    }

    fn spelled(self, value: Option<&str>) -> String {
        SPELLING.get().copied().unwrap_or(as_field)(self, value)
    }
}

impl fmt::Display for Opt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spelled(None))
    }
}
