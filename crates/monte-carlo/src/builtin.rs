use crate::Tabulated;
use std::collections::HashMap;
use std::sync::OnceLock;

/// The probabilities at which built-in tables hold quantiles.
pub const GRID: [f64; 23] = [
    0.0001, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.975, 0.99,
    0.995, 0.999, 0.9995, 0.9999,
];

/// For each key, its lines and the law that they give.
type Cells = HashMap<&'static str, (Vec<&'static str>, OnceLock<Tabulated>)>;

/// A table that `coint table --format csv` wrote and the build embedded. It is parsed on first use.
pub struct BuiltIn {
    csv: &'static str,
    is_positive: bool,
    cells: OnceLock<Cells>,
}

impl BuiltIn {
    /// Wraps the text of such a table.
    pub const fn new(csv: &'static str, is_positive: bool) -> Self {
        Self { csv, is_positive, cells: OnceLock::new() }
    }

    /// The law of the rows whose parameter columns read `key`, such as `constant,trace,3`.
    pub fn law(&self, key: &str) -> Option<&Tabulated> {
        let (lines, law) = self.cells.get_or_init(|| self.index()).get(key)?;
        let quantile = |line: &&str| {
            let mut numbers = line[key.len() + 1..].split(',').map(|field| field.parse().expect("a generated number"));
            let mut next = || numbers.next().expect("a generated row");
            (next(), next(), next())
        };
        Some(law.get_or_init(|| Tabulated::new(lines.iter().map(quantile), self.is_positive)))
    }

    fn index(&self) -> Cells {
        let mut lines = self.csv.lines();
        let parameters =
            lines.next().map_or(0, |header| header.split(',').take_while(|&name| name != "probability").count());
        let lines: Vec<&str> = lines.collect();
        let cell = |lines: &[&'static str]| {
            let end = lines[0].match_indices(',').nth(parameters - 1).map_or(0, |(position, _)| position);
            (&lines[0][..end], (lines.to_vec(), OnceLock::new()))
        };
        lines.chunks(GRID.len()).map(cell).collect()
    }
}
