use crate::checkpoint::{Job, State};
use crate::{Law, Plan, Shard, Surface, Tabulated};
use coint_core::{Cell, Chart, Code, Document, Figure, Layer, Opt, Report, Table, Warning, row};
use serde::Serialize;
use serde_json::{Map, Value};

/// One quantile of one law.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct QuantileRow {
    /// The parameters of the law.
    #[serde(flatten)]
    pub parameters: Map<String, Value>,
    /// The probability of a value at most `quantile`.
    pub probability: f64,
    /// The quantile.
    pub quantile: f64,
    /// Its simulation error; zero if it is exact.
    pub standard_error: f64,
}

/// The p-value of a statistic under one law.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TailRow {
    /// The parameters of the law.
    #[serde(flatten)]
    pub parameters: Map<String, Value>,
    /// The statistic.
    pub value: f64,
    /// The probability of a more extreme one.
    pub p_value: f64,
}

/// What made a table.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Provenance {
    /// The version of coint.
    pub version: String,
    /// "simulation", or the kind of exact or built-in values.
    pub source: String,
    /// The seed of a simulation.
    pub seed: Option<u64>,
    /// Its number of draws.
    pub draws: Option<u64>,
    /// The command that gives the table again.
    pub command: String,
}

/// A table of critical values.
#[derive(Serialize)]
pub struct CriticalValues {
    /// What is tabulated.
    pub title: String,
    /// The quantiles, by law and then by probability.
    pub rows: Vec<QuantileRow>,
    /// The p-values that were asked for.
    pub p_values: Vec<TailRow>,
    /// Response surfaces over the sample size.
    pub surfaces: Vec<Surface>,
    /// What made it.
    #[serde(flatten)]
    pub provenance: Provenance,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    plan: Plan,
    #[serde(skip)]
    laws: Vec<Box<dyn Law>>,
}

impl CriticalValues {
    pub(crate) fn of_laws(job: &Job, laws: Vec<Box<dyn Law>>, source: &str, command: &str) -> Self {
        let (version, source, command) = (env!("CARGO_PKG_VERSION").into(), source.into(), command.into());
        let quantile = |cell: usize, p: f64| (laws[cell].quantile(p), laws[cell].standard_error(p));
        let rows = quantile_rows(job, quantile);
        Self::new(job, rows, laws, Provenance { version, source, seed: None, draws: None, command })
    }

    pub(crate) fn of_state(state: &State) -> Self {
        let State { job, tallies, .. } = state;
        let laws = tallies.iter().map(|tally| Box::new(Tabulated::of_tally(tally)) as _).collect();
        let rows = quantile_rows(job, |cell, p| (tallies[cell].quantile(p), tallies[cell].standard_error(p)));
        let (version, command) = (state.version.clone(), state.command.clone());
        let provenance =
            Provenance { version, source: "simulation".into(), seed: Some(job.seed), draws: Some(state.done), command };
        let mut table = Self::new(job, rows, laws, provenance);
        table.surfaces = crate::surface::fit_surfaces(&table.rows);
        if state.shard != Shard::default() {
            let message = format!("these values use shard {} alone; `coint table merge` joins all shards", state.shard);
            table.warnings.push(Warning::new(Code::FewDraws, message));
        }
        if let Some(goal) = job.precision.filter(|&goal| state.largest_error() > goal) {
            table.warnings.push(Warning::new(
                Code::FewDraws,
                format!("{} ended the run short of {}", Opt::Draws, Opt::Precision.set(goal)),
            ));
        }
        table
    }

    fn new(job: &Job, rows: Vec<QuantileRow>, laws: Vec<Box<dyn Law>>, provenance: Provenance) -> Self {
        let plan = job.plan.clone();
        let tail = |value: f64, cell: usize| TailRow {
            parameters: plan.named(cell),
            value,
            p_value: if plan.rejects_low { laws[cell].distribution(value) } else { laws[cell].survival(value) },
        };
        let p_values =
            job.p_value_of.iter().flat_map(|&value| (0..laws.len()).map(move |cell| tail(value, cell))).collect();
        Self { title: plan.title.clone(), rows, p_values, surfaces: vec![], provenance, warnings: vec![], plan, laws }
    }

    /// The laws themselves, in the order of the rows.
    pub fn laws(&self) -> &[Box<dyn Law>] {
        &self.laws
    }

    /// A table whose rows start with the parameters that `first` has.
    fn table<'a>(
        &self,
        name: &str,
        title: &str,
        header: &[&str],
        rows: impl Iterator<Item = (&'a Map<String, Value>, Vec<Cell>)>,
    ) -> Table {
        let mut rows = rows.peekable();
        let first = rows.peek().map(|row| row.0);
        let names: Vec<&str> = self
            .plan
            .parameters
            .iter()
            .map(String::as_str)
            .filter(|&name| first.is_some_and(|row| row.contains_key(name)))
            .collect();
        let rows = rows.map(|(parameters, rest)| {
            names.iter().map(|&name| parameter_cell(&parameters[name])).chain(rest).collect()
        });
        Table::new(name, title, names.iter().chain(header), rows)
    }

    /// One row for each quantile. The first also records what made the table.
    fn long_table(&self) -> Table {
        let Provenance { version, source, seed, draws, command } = &self.provenance;
        let rows = self.rows.iter().enumerate().map(|(i, row)| {
            let made = row![seed.map(Cell::Count), draws.map(Cell::Count), source, version, command];
            let mut cells = row![Cell::Exact(row.probability), row.quantile, row.standard_error];
            cells.extend(if i == 0 { made } else { vec![Cell::Empty; made.len()] });
            (&row.parameters, cells)
        });
        let header = ["probability", "quantile", "standard_error", "seed", "draws", "source", "version", "command"];
        self.table("rows", &self.title, &header, rows).on_screen(0)
    }

    /// One row for each law, as papers print it.
    fn wide_table(&self) -> Table {
        let laws = self.rows.chunks(self.rows.len() / self.laws.len());
        let percent = |row: &QuantileRow| format!("{}%", (row.probability * 1e14).round() / 1e12);
        let mut header: Vec<String> = laws.clone().next().into_iter().flatten().map(percent).collect();
        header.push("largest s.e.".into());
        let rows = laws.map(|rows| {
            let error = rows.iter().map(|row| row.standard_error).fold(0.0, f64::max);
            (&rows[0].parameters, rows.iter().map(|row| row.quantile).chain([error]).map(Cell::from).collect())
        });
        self.table("quantiles", &self.title, &header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
    }
}

fn quantile_rows(job: &Job, quantile: impl Fn(usize, f64) -> (f64, f64)) -> Vec<QuantileRow> {
    let cells = (0..job.plan.cells.len()).flat_map(|cell| job.probabilities.iter().map(move |&p| (cell, p)));
    let row = |(cell, probability)| {
        let (quantile, standard_error) = quantile(cell, probability);
        QuantileRow { parameters: job.plan.named(cell), probability, quantile, standard_error }
    };
    cells.map(row).collect()
}

fn parameter_cell(value: &Value) -> Cell {
    match (value.as_u64(), value.as_f64()) {
        (Some(count), _) => Cell::Count(count),
        (_, Some(number)) => Cell::Exact(number),
        _ => value.as_str().into(),
    }
}

impl Report for CriticalValues {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        let tails =
            self.p_values.iter().map(|row| (&row.parameters, row![Cell::Exact(row.value), Cell::PValue(row.p_value)]));
        if !self.p_values.is_empty() {
            document.show(self.table("p-values", "The chance of a more extreme value", &["value", "p_value"], tails));
        }
        document.show(self.long_table());
        document.show(self.wide_table());
        if !self.surfaces.is_empty() {
            let rows = self.surfaces.iter().map(
                |Surface { parameters, probability, coefficients: c, standard_errors, largest_residual }| {
                    (
                        parameters,
                        row![Cell::Exact(*probability), c[0], standard_errors[0], c[1], c[2], *largest_residual],
                    )
                },
            );
            let header = ["probability", "a", "s.e. of a", "b", "c", "largest residual/s.e."];
            document.show(self.table("surfaces", "Response surfaces: quantile = a + b/T + c/T^2", &header, rows));
        }
        let Provenance { version, source, seed, draws, command } = &self.provenance;
        let run = seed.zip(*draws).map(|(seed, draws)| format!(", {draws} draws, seed {seed}")).unwrap_or_default();
        document.say(format!("Source: {source}{run}; coint {version}."));
        if !command.is_empty() {
            document.say(format!("Command: {command}"));
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let Plan { parameters, cells, .. } = &self.plan;
        let varies = |j: &usize| cells.len() == 1 || cells.iter().any(|cell| cell[*j] != cells[0][*j]);
        let mut chart = Chart::new(&self.title, "statistic", "density");
        for (cell, law) in cells.iter().zip(&self.laws).take(12) {
            let part = |j: usize| match cell[j].as_f64() {
                Some(number) => format!("{} {}", parameters[j], (number * 1e4).round() / 1e4),
                None => format!("{} {}", parameters[j], cell[j].as_str().unwrap_or_default()),
            };
            let label = (0..parameters.len()).filter(varies).map(part).collect::<Vec<_>>().join(", ");
            // A density with a pole at zero would flatten every other curve.
            let is_steep = law.density(law.quantile(0.0005)) > 4.0 * law.density(law.quantile(0.5));
            let low = law.quantile(if is_steep { 0.4 } else { 0.0005 });
            chart = chart.with(label, Layer::graph(low, law.quantile(0.9995), |x| law.density(x)));
        }
        vec![Figure::stacked("density", [chart])]
    }
}

coint_core::display_as_document!(CriticalValues);
