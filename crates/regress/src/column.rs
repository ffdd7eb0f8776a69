use coint_linalg::dot;

/// A named series that columns are made from.
#[derive(Debug, Clone, Copy)]
pub struct Series<'a> {
    /// What errors call it.
    pub name: &'a str,
    /// Its value on each row.
    pub values: &'a [f64],
    /// Their root mean square, which sets their rounding error.
    pub size: f64,
}

impl<'a> Series<'a> {
    /// Measures the values.
    pub fn new(name: &'a str, values: &'a [f64]) -> Self {
        Self { name, values, size: (dot(values, values) / values.len() as f64).sqrt() }
    }
}

/// The rows on which a column is on. Elsewhere it is 0.
#[derive(Debug, Clone, Copy)]
pub enum Regime<'a> {
    /// This row and all later ones.
    From(usize),
    /// This row alone.
    Only(usize),
    /// The rows that have this label, such as a season or a side of a threshold.
    Labelled(&'a [u32], u32),
}

impl Regime<'_> {
    fn holds(self, row: usize) -> bool {
        match self {
            Self::From(first) => row >= first,
            Self::Only(only) => row == only,
            Self::Labelled(labels, label) => labels[row] == label,
        }
    }
}

#[derive(Debug, Clone, Copy)]
enum Term<'a> {
    Constant,
    Trend,
    Level(Series<'a>),
    Change(Series<'a>),
}

/// One column of a regression. Nothing is stored until it is written out.
///
/// ```
/// use coint_regress::{Column, Columns, Regime, Series};
/// let x = Series::new("x", &[1.0, 2.0, 4.0, 8.0]);
/// let columns = vec![Column::change(x).lagged(1), Column::level(x).within(Regime::From(3))];
/// let matrix = Columns::new(columns, 2..4).matrix(0..2);
/// assert_eq!([matrix.col_as_slice(0), matrix.col_as_slice(1)], [[1.0, 2.0], [0.0, 8.0]]);
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    term: Term<'a>,
    lag: isize,
    regime: Option<Regime<'a>>,
    centre: f64,
    slope: f64,
    is_circular: bool,
}

impl<'a> Column<'a> {
    fn of(term: Term<'a>) -> Self {
        Self { term, lag: 0, regime: None, centre: 0.0, slope: 0.0, is_circular: false }
    }

    /// 1.
    pub fn constant() -> Self {
        Self::of(Term::Constant)
    }

    /// The number t of the row, counted from 0.
    pub fn trend() -> Self {
        Self::of(Term::Trend)
    }

    /// x_t.
    pub fn level(series: Series<'a>) -> Self {
        Self::of(Term::Level(series))
    }

    /// x_t − x_{t−1}.
    pub fn change(series: Series<'a>) -> Self {
        Self::of(Term::Change(series))
    }

    /// The same, so many rows earlier; a negative lag is a lead.
    pub fn lagged(self, lag: isize) -> Self {
        Self { lag: self.lag + lag, ..self }
    }

    /// The same within a regime, and 0 outside it.
    pub fn within(self, regime: Regime<'a>) -> Self {
        Self { regime: Some(regime), ..self }
    }

    /// The same less a constant, on every row. Beside a constant that changes no fit, and it saves digits.
    pub fn less(self, centre: f64) -> Self {
        Self { centre: self.centre + centre, ..self }
    }

    /// A level less `slope` times the number of the row that it comes from.
    pub fn less_slope(self, slope: f64) -> Self {
        Self { slope, ..self }
    }

    /// A lag that reaches before the series' start goes on from its end.
    pub fn circular(self) -> Self {
        Self { is_circular: true, ..self }
    }

    /// The series behind it, unless it is deterministic.
    pub fn series(&self) -> Option<&Series<'a>> {
        if let Term::Level(series) | Term::Change(series) = &self.term { Some(series) } else { None }
    }

    /// Writes its values from `row` on.
    pub fn write(&self, row: usize, out: &mut [f64]) {
        let (source, centre) = (row as isize - self.lag, self.centre);
        match self.term {
            Term::Constant => out.fill(1.0 - centre),
            Term::Trend => out.iter_mut().zip(source..).for_each(|(out, t)| *out = t as f64 - centre),
            Term::Level(series) | Term::Change(series) if self.is_circular => {
                let first = usize::from(matches!(self.term, Term::Change(_)));
                let start =
                    first + (source - first as isize).rem_euclid((series.values.len() - first) as isize) as usize;
                let (head, tail) = out.split_at_mut(out.len().min(series.values.len() - start));
                self.copy(series.values, start, head);
                self.copy(series.values, first, tail);
            }
            Term::Level(series) | Term::Change(series) => self.copy(series.values, source as usize, out),
        }
        if let Some(regime) = self.regime {
            out.iter_mut().zip(row..).filter(|(_, row)| !regime.holds(*row)).for_each(|(out, _)| *out = -centre);
        }
    }

    fn copy(&self, values: &[f64], source: usize, out: &mut [f64]) {
        let (now, Self { centre, slope, .. }) = (&values[source..source + out.len()], *self);
        if let Term::Change(_) = self.term {
            out.iter_mut().zip(now.iter().zip(&values[source - 1..])).for_each(|(out, (b, a))| *out = b - a - centre);
        } else if slope == 0.0 {
            out.iter_mut().zip(now).for_each(|(out, x)| *out = x - centre);
        } else {
            // A 32-bit counter converts in vector registers.
            out.iter_mut()
                .zip(now)
                .zip(source as i32..)
                .for_each(|((out, x), t)| *out = x - centre - slope * f64::from(t));
        }
    }
}
