use crate::{Opt, listed};

/// The result of anything in coint that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an analysis could not run. The message names the cause, and [`Error::help`] the way out.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A selected column does not exist.
    #[error("there is no column `{name}`")]
    UnknownColumn {
        /// What was asked for.
        name: String,
        /// The columns that exist.
        available: Vec<String>,
    },
    /// The sample is too short for the model.
    #[error("{purpose} needs at least {needed} rows, and the sample has {rows}")]
    TooFewRows {
        /// The rows in the sample.
        rows: usize,
        /// The least that would do.
        needed: usize,
        /// What they are needed for.
        purpose: String,
    },
    /// A column holds nothing that the other columns and the deterministic terms do not.
    #[error("`{column}` {}, so the result is undefined", dependence(on))]
    Dependent {
        /// The dependent column.
        column: String,
        /// The columns that explain it; none if it is constant or deterministic.
        on: Vec<String>,
    },
    /// Any other data that cannot be used.
    #[error("{message}")]
    Input {
        /// What is wrong, and where.
        message: String,
        /// The way out.
        help: String,
    },
    /// An option is out of range, or contradicts another.
    #[error("{message}")]
    Usage {
        /// What is wrong.
        message: String,
        /// The way out.
        help: String,
    },
    /// The caller asked a long run to stop.
    #[error("interrupted")]
    Interrupted,
}

fn dependence(on: &[String]) -> String {
    match on {
        [] => "is constant, or follows a fixed pattern such as a straight line".into(),
        [other] => format!("repeats `{other}`, up to scale, shift or delay"),
        _ => format!("is an exact combination of {}", listed(on)),
    }
}

impl Error {
    /// An [`Error::Input`].
    pub fn input(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Input { message: message.into(), help: help.into() }
    }

    /// An [`Error::Usage`].
    pub fn usage(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Usage { message: message.into(), help: help.into() }
    }

    /// Names the columns of a dependency. `name` gives the series behind each column of the
    /// regression, or `None` for a deterministic term.
    pub fn dependent<'a>(cause: &coint_linalg::Dependent, name: impl Fn(usize) -> Option<&'a str>) -> Self {
        let mut on: Vec<String> = vec![];
        for involved in cause.on.iter().chain([&cause.column]).rev().filter_map(|&column| name(column)) {
            if !on.iter().any(|known| known == involved) {
                on.insert(0, involved.into());
            }
        }
        match on.pop() {
            Some(column) => Self::Dependent { column, on },
            None => Self::usage(
                "the deterministic terms repeat one another",
                format!("use fewer {} dummies or breaks", Opt::Seasonal),
            ),
        }
    }

    /// A failure to `action` (read, write) the file at `path`.
    pub fn file(action: &str, path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::input(
            format!("cannot {action} {}: {cause}", path.display()),
            if action == "write" {
                "check the folder, its permissions and its free space"
            } else {
                "check the path, its permissions and its contents"
            },
        )
    }

    /// What the user can do about it.
    pub fn help(&self) -> String {
        match self {
            Self::UnknownColumn { name, available } => {
                let likeness = |other: &&String| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
                let closest = available.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let guess =
                    closest.filter(|other| likeness(other) > 0.8).map(|other| format!("did you mean `{other}`? "));
                format!("{}the columns are {}", guess.unwrap_or_default(), listed(available))
            }
            Self::TooFewRows { .. } => {
                format!("use a longer sample, fewer series ({}) or fewer lags ({})", Opt::Columns, Opt::Lags)
            }
            Self::Dependent { on, .. } if on.is_empty() => format!("leave it out with {}", Opt::Columns),
            Self::Dependent { .. } => format!("leave one of them out with {}", Opt::Columns),
            Self::Input { help, .. } | Self::Usage { help, .. } => help.clone(),
            Self::Interrupted => "run it again to get a result".into(),
        }
    }
}

/// Checks that `value` lies in `range`. `option` is an [`Opt`], or words for a quantity that is none.
pub fn ensure<T: PartialOrd + std::fmt::Display>(
    option: impl std::fmt::Display,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let help = format!("choose a value from {} to {}", range.start(), range.end());
    Err(Error::usage(format!("{option} cannot be {value}"), help))
}
