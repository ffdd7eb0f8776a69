use crate::terms::{Term, Terms};
use crate::{LagChoice, Model, Regression, Spec, Trend};
use coint_core::{Error, Opt, Panel, Result, ensure};
use coint_linalg::{Blocks, Factor, Mat, dot, mean};
use std::sync::Arc;

const MOST_LAGS: usize = 1000;

/// One column of the regression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    /// A deterministic or exogenous regressor outside the relations.
    Unrestricted(usize),
    /// ΔX_{t−lag} of one series.
    Change {
        /// The position of the series.
        series: usize,
        /// 0 for the dependent variable.
        lag: usize,
    },
    /// X_{t−1} of one series.
    Level(usize),
    /// A deterministic or weakly exogenous regressor inside the relations.
    Restricted(usize),
}

/// A model laid over a panel, with a fixed lag order and perhaps a weight on each row.
///
/// Columns are centred wherever the model's constant makes that harmless, which keeps prices
/// near 10⁹ as accurate as prices near 1.
#[derive(Debug, Clone)]
pub struct Design {
    terms: Arc<Terms>,
    series: Panel,
    lags: usize,
    unrestricted: Vec<Term>,
    restricted: Vec<Term>,
    /// One for each change, so the first belongs to row 1.
    weights: Option<Arc<[f64]>>,
    /// The mean and the root mean square of each series.
    moments: Vec<(f64, f64)>,
}

impl Design {
    /// The design that `spec` asks for, with the lag order chosen by its rule.
    pub fn new(panel: &Panel, spec: &Spec) -> Result<(Self, LagChoice)> {
        Self::with_most_lags(panel, spec, None)
    }

    /// The same, with the highest order that the rule may choose.
    pub fn with_most_lags(panel: &Panel, spec: &Spec, most: Option<usize>) -> Result<(Self, LagChoice)> {
        most.map_or(Ok(()), |most| ensure(Opt::MaxLags, most, 1..=MOST_LAGS))?;
        let order = if let crate::Lags::Levels(order) = spec.lags { order } else { 1 };
        let design = Self::assemble(Arc::new(Terms::new(panel, spec)?), order)?;
        let choice = LagChoice::new(&design, spec.lags, most)?;
        Ok((if choice.lags == order { design } else { design.with_lags(choice.lags)? }, choice))
    }

    fn assemble(terms: Arc<Terms>, lags: usize) -> Result<Self> {
        ensure(Opt::Lags, lags, 1..=MOST_LAGS)?;
        terms.check_regimes(lags)?;
        let series = terms.endogenous();
        let (unrestricted, restricted) = (terms.unrestricted(lags), terms.restricted());
        let design = Self { moments: moments(&series), terms, series, lags, unrestricted, restricted, weights: None };
        let (rows, needed) = (design.series.rows(), design.blocks().total() + lags);
        if rows < needed {
            let purpose = format!("a model of {} series with {}", design.series.series(), Opt::Lags.set(lags));
            return Err(Error::TooFewRows { rows, needed, purpose });
        }
        design.series.check_size(design.blocks().total())?;
        Ok(design)
    }

    /// The same model with another VAR order in levels.
    pub fn with_lags(&self, lags: usize) -> Result<Self> {
        Ok(Self { weights: self.weights.clone(), ..Self::assemble(self.terms.clone(), lags)? })
    }

    /// The same model with each row multiplied by a weight. There is one for each change in the panel.
    pub fn weighted(&self, weights: &[f64]) -> Self {
        assert_eq!(weights.len() + 1, self.series.rows(), "one weight for each change");
        Self { weights: Some(weights.into()), ..self.clone() }
    }

    /// The same model and weights on other series of the same length.
    pub fn with_series(&self, series: Panel) -> Self {
        assert_eq!(series.rows(), self.series.rows(), "the same dates");
        Self { moments: moments(&series), series, ..self.clone() }
    }

    /// The series that have an equation.
    pub fn series(&self) -> &Panel {
        &self.series
    }

    /// The whole panel, exogenous series included.
    pub fn panel(&self) -> &Panel {
        &self.terms.panel
    }

    /// The VAR order in levels, k.
    pub fn lags(&self) -> usize {
        self.lags
    }

    /// The deterministic case.
    pub fn trend(&self) -> Trend {
        self.terms.trend
    }

    /// T = rows − k.
    pub fn observations(&self) -> usize {
        self.series.rows() - self.lags
    }

    /// Where the breaks fall, as shares of the sample.
    pub fn break_fractions(&self) -> Vec<f64> {
        self.terms.breaks.iter().map(|&row| row as f64 / self.series.rows() as f64).collect()
    }

    /// A description for results.
    pub fn model(&self) -> Model {
        let Terms { trend, seasonal, panel, exog, weak, breaks, .. } = &*self.terms;
        let names = |positions: &[usize]| positions.iter().map(|&j| panel.names()[j].clone()).collect();
        Model {
            series: self.series.names().to_vec(),
            trend: *trend,
            lags: self.lags,
            seasonal: *seasonal,
            exog: names(exog),
            weakly_exogenous: names(weak),
            breaks: breaks.iter().map(|&row| panel.stamps()[row]).collect(),
        }
    }

    /// What forecasts assume of each exogenous series, in words.
    pub fn exogenous_futures(&self) -> Vec<String> {
        let Terms { panel, exog, weak, futures, .. } = &*self.terms;
        exog.iter().chain(weak).map(|&series| format!("`{}` {}", panel.names()[series], futures[series])).collect()
    }

    /// The widths of Johansen's Z₂ (regressors), Z₀ (changes) and Z₁ (levels and restricted terms).
    pub fn blocks(&self) -> Blocks {
        let count = self.series.series();
        Blocks {
            regressors: self.unrestricted.len() + count * (self.lags - 1),
            left: count,
            right: count + self.restricted.len(),
        }
    }

    /// The deterministic and exogenous columns outside the relations.
    pub fn unrestricted(&self) -> impl ExactSizeIterator<Item = Column> + use<> {
        (0..self.unrestricted.len()).map(Column::Unrestricted)
    }

    /// The changes of every series at each of these lags.
    pub fn changes(&self, lags: std::ops::Range<usize>) -> impl Iterator<Item = Column> + use<> {
        let count = self.series.series();
        lags.flat_map(move |lag| (0..count).map(move |series| Column::Change { series, lag }))
    }

    /// The columns of the relations: the levels, then the restricted terms.
    pub fn relation_columns(&self) -> impl Iterator<Item = Column> + use<> {
        (0..self.series.series()).map(Column::Level).chain((0..self.restricted.len()).map(Column::Restricted))
    }

    /// All columns, in the order of [`Design::blocks`].
    pub fn columns(&self) -> Vec<Column> {
        self.unrestricted()
            .chain(self.changes(1..self.lags))
            .chain(self.changes(0..1))
            .chain(self.relation_columns())
            .collect()
    }

    fn term(&self, column: Column) -> Option<Term> {
        match column {
            Column::Unrestricted(i) => Some(self.unrestricted[i]),
            Column::Restricted(i) => Some(self.restricted[i]),
            _ => None,
        }
    }

    /// The name of a column in tables.
    pub fn name(&self, column: Column) -> String {
        match column {
            Column::Level(series) => self.series.names()[series].clone(),
            Column::Change { series, lag } => format!("d.{}(-{lag})", self.series.names()[series]),
            Column::Unrestricted(i) => self.terms.name(self.unrestricted[i]),
            Column::Restricted(i) => self.terms.name(self.restricted[i]),
        }
    }

    /// The constant, wherever the model has it.
    pub fn constant(&self) -> Option<Column> {
        match self.trend() {
            Trend::None => None,
            Trend::RestrictedConstant => Some(Column::Restricted(self.terms.weak.len())),
            _ => Some(Column::Unrestricted(0)),
        }
    }

    /// The raw value of a column in the equation of `row`. Terms go on past the last row.
    pub fn value(&self, column: Column, row: usize) -> f64 {
        match column {
            Column::Level(series) => self.series.column(series)[row - 1],
            Column::Change { series, lag } => {
                self.series.column(series)[row - lag] - self.series.column(series)[row - lag - 1]
            }
            Column::Unrestricted(i) => self.terms.value(self.unrestricted[i], row),
            Column::Restricted(i) => self.terms.value(self.restricted[i], row),
        }
    }

    /// What is taken off a column before it is used.
    pub fn centre(&self, column: Column) -> f64 {
        let is_in_relations = matches!(column, Column::Level(_) | Column::Restricted(_));
        let rows = self.series.rows();
        match (self.constant(), column) {
            (None, _) => 0.0,
            (Some(Column::Restricted(_)), _) if !is_in_relations => 0.0,
            (_, Column::Level(series)) => self.moments[series].0,
            (_, Column::Change { series, .. }) => {
                (self.series.column(series)[rows - 1] - self.series.column(series)[0]) / (rows - 1) as f64
            }
            _ => match self.term(column) {
                Some(Term::Trend) => rows as f64 / 2.0,
                Some(Term::Exog(series) | Term::WeakLevel(series)) => mean(self.terms.panel.column(series)),
                _ => 0.0,
            },
        }
    }

    /// The weight of each observation.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref().map(|weights| &weights[self.lags - 1..])
    }

    /// Writes a column less its `centre`, from observation `first` on.
    fn fill(&self, column: Column, centre: f64, first: usize, out: &mut [f64]) {
        let row = first + self.lags;
        match column {
            Column::Level(series) => {
                out.iter_mut().zip(&self.series.column(series)[row - 1..]).for_each(|(out, x)| *out = x - centre);
            }
            Column::Change { series, lag } => {
                let x = &self.series.column(series)[row - lag - 1..];
                out.iter_mut().zip(x.iter().zip(&x[1..])).for_each(|(out, (a, b))| *out = b - a - centre);
            }
            _ if Some(column) == self.constant() => out.fill(1.0 - centre),
            _ => out.iter_mut().zip(row..).for_each(|(out, row)| *out = self.value(column, row) - centre),
        }
    }

    /// The centred, unweighted `columns` for a stretch of observations.
    pub fn matrix(&self, columns: &[Column], observations: std::ops::Range<usize>) -> Mat<f64> {
        let mut matrix = Mat::zeros(observations.len(), columns.len());
        for (j, &column) in columns.iter().enumerate() {
            self.fill(column, self.centre(column), observations.start, matrix.col_as_slice_mut(j));
        }
        matrix
    }

    /// The triangular factor of the centred, weighted `columns`. A dependency is refused by name.
    pub fn factor(&self, columns: &[Column]) -> Result<Factor> {
        let source = |column: Column| match column {
            Column::Level(series) | Column::Change { series, .. } => {
                Some((&self.series.names()[series], self.moments[series].1))
            }
            _ => {
                let (panel, series) = (&self.terms.panel, self.terms.source(self.term(column)?)?);
                Some((&panel.names()[series], root_mean_square(panel.column(series))))
            }
        };
        let magnitudes: Vec<f64> = columns.iter().map(|&column| source(column).map_or(0.0, |(_, size)| size)).collect();
        let centres: Vec<f64> = columns.iter().map(|&column| self.centre(column)).collect();
        let fill = |j: usize, first: usize, out: &mut [f64]| {
            self.fill(columns[j], centres[j], first, out);
            out.iter_mut()
                .zip(self.weights().map_or(&[][..], |weights| &weights[first..]))
                .for_each(|(out, weight)| *out *= weight);
        };
        Factor::streamed(self.observations(), &magnitudes, &fill, None)
            .map_err(|cause| Error::dependent(&cause, |i| source(columns[i]).map(|(name, _)| name.as_str())))
    }

    /// Reduces the data to what estimation needs.
    pub fn regress(&self) -> Result<Regression> {
        Ok(Regression::new(self.clone(), self.factor(&self.columns())?))
    }
}

fn root_mean_square(values: &[f64]) -> f64 {
    (dot(values, values) / values.len() as f64).sqrt()
}

fn moments(panel: &Panel) -> Vec<(f64, f64)> {
    panel.columns().map(|column| (mean(column), root_mean_square(column))).collect()
}
