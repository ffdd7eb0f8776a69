use crate::{Error, Frequency, Opt, Ragged, Result, Scenario, Stamp, Table, Warning};
use coint_linalg::{Mat, MatRef};
use serde::Serialize;
use std::sync::Arc;

/// The Gram matrix of so many columns takes 3.2 GB.
const MOST_COLUMNS: usize = 20_000;

/// Named series with a finite value on every date. Cloning shares the data.
///
/// ```
/// let panel = coint_core::Panel::from_columns([("gold", [1.0, 2.0, 4.0]), ("silver", [3.0, 2.0, 1.0])])?;
/// assert_eq!(panel.select(["s*"])?.column(0), [3.0, 2.0, 1.0]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Panel {
    pub(crate) names: Vec<String>,
    pub(crate) stamps: Arc<Vec<Stamp>>,
    pub(crate) columns: Vec<Arc<Vec<f64>>>,
    pub(crate) is_logged: bool,
    pub(crate) notes: Vec<Warning>,
    pub(crate) scenario: Arc<Scenario>,
}

/// The data that a result was computed from.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Sample {
    /// The names of the series.
    pub columns: Vec<String>,
    /// The number of dates.
    pub rows: usize,
    /// The first date.
    pub start: Stamp,
    /// The last date.
    pub end: Stamp,
    /// The spacing of the dates, if it is a usual one.
    pub frequency: Option<Frequency>,
    /// Whether logarithms were taken.
    pub log: bool,
}

impl Sample {
    pub(crate) fn new(names: &[String], stamps: &[Stamp], log: bool) -> Self {
        let (start, end) = (stamps[0], stamps[stamps.len() - 1]);
        Self { columns: names.to_vec(), rows: stamps.len(), start, end, frequency: Frequency::of(stamps), log }
    }

    /// What its rows are called as a length of time, such as "months".
    pub fn unit(&self) -> &'static str {
        match self.frequency {
            Some(Frequency::Daily) => "days",
            Some(Frequency::Weekly) => "weeks",
            Some(Frequency::Monthly) => "months",
            Some(Frequency::Quarterly) => "quarters",
            Some(Frequency::Yearly) => "years",
            _ => "rows",
        }
    }

    /// So many `rows` as a length of time, such as "4.2 months".
    pub fn duration(&self, rows: f64) -> String {
        format!("{rows:.*} {}", usize::from(rows < 10.0), self.unit())
    }

    /// The sample without the `regressors`, such as dummies, which a reader does not count among the series.
    pub fn without(&self, regressors: &[String]) -> Self {
        Self { columns: self.columns.iter().filter(|own| !regressors.contains(own)).cloned().collect(), ..self.clone() }
    }
}

impl std::fmt::Display for Sample {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = if self.columns.len() <= 8 { format!(" ({})", self.columns.join(", ")) } else { String::new() };
        let logs = if self.log { " in logs" } else { "" };
        let frequency = self.frequency.map(|frequency| format!("{frequency} ")).unwrap_or_default();
        write!(
            formatter,
            "{} series{names}{logs}, {}",
            self.columns.len(),
            crate::counted(self.rows, &format!("{frequency}row"))
        )?;
        if self.start.is_dated() { write!(formatter, " from {} to {}", self.start, self.end) } else { Ok(()) }
    }
}

impl Panel {
    /// A dated panel. Every value must be finite; [`Ragged`] takes data with blanks.
    pub fn new(names: Vec<String>, stamps: Vec<Stamp>, columns: Vec<Vec<f64>>) -> Result<Self> {
        let ragged = Ragged::new(names, stamps, columns)?;
        for (name, column) in ragged.names.iter().zip(&ragged.columns) {
            if let Some(row) = column.iter().position(|value| value.is_nan()) {
                let message = format!("`{name}` is NaN on {}", ragged.stamps[row]);
                return Err(Error::input(message, "build a `Ragged` and call `complete` to align data with blanks"));
            }
        }
        Ok(ragged.into_panel())
    }

    /// An undated panel from (name, values) pairs.
    pub fn from_columns<Name: Into<String>, Values: AsRef<[f64]>>(
        series: impl IntoIterator<Item = (Name, Values)>,
    ) -> Result<Self> {
        let (names, columns): (_, Vec<_>) = series.into_iter().map(|(n, v)| (n.into(), v.as_ref().to_vec())).unzip();
        Self::new(names, Stamp::row_numbers(columns.first().map_or(0, Vec::len)), columns)
    }

    /// An undated panel from a matrix with a row per date. The series are called `y1`, `y2`, ….
    pub fn from_matrix(matrix: MatRef<'_, f64>) -> Result<Self> {
        let column = |j: usize| (format!("y{}", j + 1), matrix.col(j).iter().copied().collect::<Vec<_>>());
        Self::from_columns((0..matrix.ncols()).map(column))
    }

    /// The names of the series.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The label of each row.
    pub fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    /// The number of dates.
    pub fn rows(&self) -> usize {
        self.stamps.len()
    }

    /// The number of series, K.
    pub fn series(&self) -> usize {
        self.names.len()
    }

    /// The values of one series.
    pub fn column(&self, series: usize) -> &[f64] {
        &self.columns[series]
    }

    /// The values of each series.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.columns.iter().map(|column| column.as_slice())
    }

    /// The values with a row per date.
    pub fn to_matrix(&self) -> Mat<f64> {
        Mat::from_fn(self.rows(), self.series(), |i, j| self.columns[j][i])
    }

    /// What was dropped, filled or skipped on the way here. Results repeat these among their warnings.
    pub fn notes(&self) -> &[Warning] {
        &self.notes
    }

    /// Whether [`Panel::log`] was applied.
    pub fn is_logged(&self) -> bool {
        self.is_logged
    }

    /// A description for results.
    pub fn sample(&self) -> Sample {
        Sample::new(&self.names, &self.stamps, self.is_logged)
    }

    /// Refuses a regression of so many `columns` if its matrices would not fit a computer.
    pub fn check_size(&self, columns: usize) -> Result<()> {
        if columns <= MOST_COLUMNS {
            return Ok(());
        }
        let message =
            format!("a model of {} series would have {columns} columns; the limit is {MOST_COLUMNS}", self.series());
        Err(Error::input(message, format!("use fewer series ({}) or fewer lags ({})", Opt::Columns, Opt::Lags)))
    }

    /// The series whose names match, in the order of the patterns. `*` stands for any text.
    pub fn select<Pattern: AsRef<str>>(&self, patterns: impl IntoIterator<Item = Pattern>) -> Result<Self> {
        let positions = crate::select(&self.names, &patterns.into_iter().collect::<Vec<_>>())?;
        if positions.is_empty() {
            return Err(Error::usage("no series is selected", "name at least one column"));
        }
        Ok(self.take(&positions))
    }

    /// The series at these positions.
    pub fn take(&self, positions: &[usize]) -> Self {
        Self {
            names: positions.iter().map(|&j| self.names[j].clone()).collect(),
            columns: positions.iter().map(|&j| self.columns[j].clone()).collect(),
            stamps: self.stamps.clone(),
            is_logged: self.is_logged,
            notes: self.notes.clone(),
            scenario: self.scenario.clone(),
        }
    }

    /// The same names and dates with other values, such as a simulated copy.
    pub fn with_values(&self, columns: Vec<Vec<f64>>) -> Self {
        assert!(
            columns.len() == self.series() && columns.iter().all(|column| column.len() == self.rows()),
            "the same shape"
        );
        Self { columns: columns.into_iter().map(Arc::new).collect(), ..self.clone() }
    }

    /// Series that a model derives, such as spreads. `values` has a row for each date and a column for each name.
    pub fn derived(stamps: &[Stamp], names: Vec<String>, values: MatRef<'_, f64>) -> Self {
        assert_eq!(values.shape(), (stamps.len(), names.len()), "a value for each date and name");
        let columns = values.col_iter().map(|column| Arc::new(column.iter().copied().collect())).collect();
        Self {
            names,
            stamps: Arc::new(stamps.to_vec()),
            columns,
            is_logged: false,
            notes: vec![],
            scenario: Arc::default(),
        }
    }

    /// The panel as a table, with a row for each date. A NaN is an empty cell.
    pub fn table(&self, name: &str, title: impl Into<String>) -> Table {
        let row = |(t, &stamp): (usize, &Stamp)| {
            std::iter::once(stamp.into()).chain(self.columns().map(|column| column[t].into())).collect()
        };
        let header = std::iter::once("date").chain(self.names.iter().map(String::as_str));
        Table::new(name, title, header, self.stamps.iter().enumerate().map(row))
    }

    /// A non-empty stretch of rows.
    pub fn slice(&self, rows: std::ops::Range<usize>) -> Self {
        let columns = self.columns().map(|column| Arc::new(column[rows.clone()].to_vec())).collect();
        Self { stamps: Arc::new(self.stamps[rows].to_vec()), columns, scenario: Arc::default(), ..self.clone() }
    }

    /// The natural logarithm of every value.
    pub fn log(&self) -> Result<Self> {
        Ok(Ragged::from(self).log(&[] as &[&str])?.into_panel())
    }

    /// The change from each row to the next; after [`Panel::log`], the log returns.
    pub fn changes(&self) -> Result<Self> {
        if self.rows() < 2 {
            return Err(Error::TooFewRows { rows: self.rows(), needed: 2, purpose: "taking changes".into() });
        }
        let differences = |column: &[f64]| Arc::new(column.windows(2).map(|pair| pair[1] - pair[0]).collect());
        let (stamps, columns) = (Arc::new(self.stamps[1..].to_vec()), self.columns().map(differences).collect());
        Ok(Self { stamps, columns, scenario: Arc::default(), ..self.clone() })
    }
}

impl From<&Panel> for Ragged {
    fn from(panel: &Panel) -> Self {
        Self {
            names: panel.names.clone(),
            stamps: panel.stamps.to_vec(),
            columns: panel.columns().map(<[f64]>::to_vec).collect(),
            is_logged: panel.is_logged,
            notes: panel.notes.clone(),
        }
    }
}
