use schemars::JsonSchema;
use serde::Serialize;

/// Something that the reader of a result should know.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Warning {
    /// The kind, for programs.
    pub code: Code,
    /// The finding in words.
    pub message: String,
}

impl Warning {
    /// The warnings of several results, each once.
    pub fn merged<'a>(lists: impl IntoIterator<Item = &'a [Self]>) -> Vec<Self> {
        lists.into_iter().flatten().fold(vec![], |mut all, next| {
            all.extend((!all.contains(next)).then(|| next.clone()));
            all
        })
    }

    /// A warning of the kind `code`.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// The kinds of [`Warning`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// A column was left out.
    SkippedColumn,
    /// Lines of a file that are not data were left out.
    SkippedLines,
    /// Dates were left out because of blanks or repeats.
    DroppedDates,
    /// Blanks were filled with the last known value.
    FilledGaps,
    /// One series covers far fewer dates than the others.
    ShortSeries,
    /// A unit of a panel was left out.
    SkippedUnit,
    /// The file has no dates.
    Undated,
    /// The text is not valid in its assumed encoding.
    Encoding,
    /// One value is far from both of its neighbours.
    WildCell,
    /// The series look like returns, not prices.
    LooksStationary,
    /// A single stationary series accounts for a relation.
    StationarySeries,
    /// A series seems to need differencing twice.
    LooksI2,
    /// The series vary in proportion to their level.
    WantsLog,
    /// A fitted model has explosive roots.
    Explosive,
    /// An asymptotic p-value is used where it is known to be off.
    Asymptotic,
    /// There are too few draws for what was asked.
    FewDraws,
    /// The rows are plainly not independent.
    SerialDependence,
    /// Some canonical correlations are 1, tied or undefined.
    Degenerate,
    /// Parameters are not identified.
    NotIdentified,
    /// Forecasts take given values for some series.
    Scenario,
    /// The data differs from what a saved model was fitted on.
    OtherData,
    /// An approximation stopped short of full accuracy.
    Approximate,
}
