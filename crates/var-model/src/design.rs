use crate::terms::{Term, Terms};
use crate::{Lags, Layout, Model, Regression, Spec, Trend};
use coint_core::{Code, Error, Opt, Panel, Result, Warning, counted, ensure};
use coint_linalg::{Blocks, Mat, mean};
use coint_regress::{Column, Columns, Series};
use std::ops::Range;
use std::sync::Arc;

/// Far above any order in use, and low enough that no size overflows.
pub(crate) const MOST_LAGS: usize = 1000;

/// One variable of the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variable {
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

#[derive(Debug, Clone, Copy)]
struct Moments {
    mean: f64,
    drift: f64,
    size: f64,
}

fn moments(panel: &Panel) -> Vec<Moments> {
    let of = |x: &[f64]| Moments {
        mean: mean(x),
        drift: (x[x.len() - 1] - x[0]) / (x.len() - 1) as f64,
        size: Series::new("", x).size,
    };
    panel.columns().map(of).collect()
}

/// A model laid over a panel, with a fixed lag order and perhaps a weight on each row.
///
/// Each row from the k-th on has an equation. One whose change or lagged changes span a closed market, or a dropped
/// period of a seasonal model, has the weight 0 and is no observation.
///
/// Variables are centred wherever the model's constant makes that harmless, which keeps prices
/// near 10⁹ as accurate as prices near 1.
#[derive(Debug, Clone)]
pub struct Design {
    terms: Arc<Terms>,
    series: Panel,
    moments: Vec<Moments>,
    lags: usize,
    unrestricted: Vec<Term>,
    restricted: Vec<Term>,
    /// One for each change, so the first belongs to row 1.
    change_weights: Option<Arc<[f64]>>,
    /// One for each equation, with 0 at the gaps.
    weights: Option<Arc<[f64]>>,
    observations: usize,
}

impl Design {
    /// The design of `spec`, with one lag if a rule is yet to choose the order.
    pub fn new(panel: &Panel, spec: &Spec) -> Result<Self> {
        Self::with_breaks(panel, spec, Terms::break_rows(panel, spec)?)
    }

    /// The same, with new regimes from these rows on in place of the dates in `spec`.
    pub fn with_breaks(panel: &Panel, spec: &Spec, breaks: Vec<usize>) -> Result<Self> {
        let lags = if let Lags::Levels(order) = spec.lags { order } else { 1 };
        Self::assemble(Arc::new(Terms::new(panel, spec, breaks)?), lags, None)
    }

    fn assemble(terms: Arc<Terms>, lags: usize, change_weights: Option<Arc<[f64]>>) -> Result<Self> {
        ensure(Opt::Lags, lags, 1..=MOST_LAGS)?;
        terms.check_regimes(lags)?;
        let design = Self::of_terms(terms, lags, change_weights);
        let (rows, columns) = (design.series.rows(), design.blocks().total());
        if design.observations < columns {
            let purpose = format!("a model of {} series with {}", design.series.series(), Opt::Lags.set(lags));
            return Err(Error::TooFewRows { rows, needed: rows.max(lags) + columns - design.observations, purpose });
        }
        design.series.check_size(columns)?;
        Ok(design)
    }

    fn of_terms(terms: Arc<Terms>, lags: usize, change_weights: Option<Arc<[f64]>>) -> Self {
        let (series, unrestricted, restricted) = (terms.endogenous(), terms.unrestricted(lags), terms.restricted());
        let (moments, weights, observations) = (moments(&series), None, 0);
        Self { terms, series, moments, lags, unrestricted, restricted, change_weights, weights, observations }
            .with_gaps()
    }

    /// What it takes to lay the same variables over other rows.
    pub fn layout(&self) -> Layout {
        self.terms.layout(self.series.names().to_vec(), self.lags)
    }

    /// The raw variables of a fitted design on another `panel`, which has the [`Layout::columns`] and at least k rows.
    /// Its first row is `origin` rows after the first fitted one. Such a design is for [`Equations`](crate::Equations),
    /// and not for a new fit.
    pub fn continued(layout: &Layout, panel: &Panel, origin: isize) -> Self {
        assert!(panel.names() == layout.columns() && panel.rows() >= layout.lags, "the layout's series and lags");
        Self::of_terms(Arc::new(Terms::continued(layout, panel, origin)), layout.lags, None)
    }

    /// The number of its first row among those that were fitted, from 0.
    pub fn origin(&self) -> isize {
        self.terms.origin()
    }

    fn with_gaps(self) -> Self {
        let (rows, first) = (self.rows(), self.lags - 1);
        let weights: Option<Arc<[f64]>> =
            match (self.terms.gaps.weights(rows.clone(), 0..self.lags as isize), &self.change_weights) {
                (Some(open), Some(own)) => Some(open.iter().zip(own.iter().skip(first)).map(|(a, b)| a * b).collect()),
                (Some(open), None) => Some(open.into()),
                (None, own) => own.as_ref().map(|own| own.get(first..).unwrap_or_default().into()),
            };
        Self { observations: Columns::new(vec![], rows).weighted(weights.as_deref()).observations(), weights, ..self }
    }

    /// The same model with another VAR order in levels.
    pub fn with_lags(&self, lags: usize) -> Result<Self> {
        Self::assemble(self.terms.clone(), lags, self.change_weights.clone())
    }

    /// The same model with each row multiplied by a weight. There is one for each change in the panel.
    pub fn weighted(&self, weights: &[f64]) -> Self {
        assert_eq!(weights.len() + 1, self.series.rows(), "one weight for each change");
        Self { change_weights: Some(weights.into()), ..self.clone() }.with_gaps()
    }

    /// The same model without those weights.
    pub fn unweighted(&self) -> Self {
        Self { change_weights: None, ..self.clone() }.with_gaps()
    }

    /// The same model and weights on other series of the same length.
    pub fn with_series(&self, series: Panel) -> Self {
        assert_eq!(series.rows(), self.series.rows(), "the same dates");
        Self { moments: moments(&series), series, ..self.clone() }
    }

    /// The same, centred as the design's own series are, so that the estimates are in the same terms.
    pub fn with_values(&self, series: Panel) -> Self {
        Self { series, ..self.clone() }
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

    /// The rows that have an equation.
    pub fn rows(&self) -> Range<usize> {
        self.lags..self.series.rows()
    }

    /// The number T of those that are observations.
    pub fn observations(&self) -> usize {
        self.observations
    }

    /// The weight of each equation.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The equations that are observations, counted from 0.
    pub fn observed(&self) -> impl Iterator<Item = usize> {
        (0..self.rows().len()).filter(|&t| self.weights().is_none_or(|weights| weights[t] > 0.0))
    }

    /// Where the breaks fall, as shares of the sample.
    pub fn break_fractions(&self) -> Vec<f64> {
        self.terms.breaks.iter().map(|&row| row as f64 / self.series.rows() as f64).collect()
    }

    /// A description for results.
    pub fn model(&self) -> Model {
        self.terms.model(self.series.names().to_vec(), self.lags)
    }

    /// The notes of the data, its wild cells, and the rows that the model leaves out.
    pub fn notes(&self) -> Vec<Warning> {
        let gaps = self.terms.gaps.0.first().map(|&first| {
            let message = format!(
                "left out {} whose change or lags span a closed market or a missing period, the first being {}",
                counted(self.rows().len() - self.observations, "row"),
                self.series.stamps()[first]
            );
            Warning::new(Code::DroppedDates, message)
        });
        [self.panel().notes(), gaps.as_slice(), &self.series.wild_cells()].concat()
    }

    /// What forecasts of so many `steps` assume of each exogenous series, in words.
    pub fn exogenous_futures(&self, steps: usize) -> Vec<String> {
        self.terms.futures(steps)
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

    /// The deterministic and exogenous variables outside the relations.
    pub fn unrestricted(&self) -> impl ExactSizeIterator<Item = Variable> + use<> {
        (0..self.unrestricted.len()).map(Variable::Unrestricted)
    }

    /// Those, and then the ones inside the relations: all that a bootstrap holds fixed.
    pub fn fixed(&self) -> impl Iterator<Item = Variable> + use<> {
        self.unrestricted().chain((0..self.restricted.len()).map(Variable::Restricted))
    }

    /// The changes of every series at each of these lags.
    pub fn changes(&self, lags: Range<usize>) -> impl Iterator<Item = Variable> + use<> {
        let count = self.series.series();
        lags.flat_map(move |lag| (0..count).map(move |series| Variable::Change { series, lag }))
    }

    /// Z₁: the levels, then the restricted terms.
    pub fn in_relations(&self) -> impl Iterator<Item = Variable> + use<> {
        (0..self.series.series()).map(Variable::Level).chain((0..self.restricted.len()).map(Variable::Restricted))
    }

    /// Z₂: the unrestricted terms, then the lagged changes.
    pub fn short_run(&self) -> impl Iterator<Item = Variable> + use<> {
        self.unrestricted().chain(self.changes(1..self.lags))
    }

    /// Z₂, Z₀ and Z₁.
    pub fn variables(&self) -> impl Iterator<Item = Variable> + use<> {
        self.short_run().chain(self.changes(0..1)).chain(self.in_relations())
    }

    /// The name of a variable in tables.
    pub fn name(&self, variable: Variable) -> String {
        match variable {
            Variable::Level(series) => self.series.names()[series].clone(),
            Variable::Change { series, lag } => format!("d.{}(-{lag})", self.series.names()[series]),
            Variable::Unrestricted(i) => self.terms.name(self.unrestricted[i]),
            Variable::Restricted(i) => self.terms.name(self.restricted[i]),
        }
    }

    /// The constant, wherever the model has it.
    pub fn constant(&self) -> Option<Variable> {
        match self.trend() {
            Trend::None => None,
            Trend::RestrictedConstant => {
                self.restricted.iter().position(|&term| term == Term::Constant).map(Variable::Restricted)
            }
            _ => Some(Variable::Unrestricted(0)),
        }
    }

    /// What is taken off a variable before it is used.
    pub fn centre(&self, variable: Variable) -> f64 {
        match (self.trend(), variable) {
            _ if !self.terms.is_centred() => 0.0,
            (Trend::None, _) | (Trend::RestrictedConstant, Variable::Change { .. } | Variable::Unrestricted(_)) => 0.0,
            (_, Variable::Level(series)) => self.moments[series].mean,
            (_, Variable::Change { series, .. }) => self.moments[series].drift,
            (_, Variable::Unrestricted(i)) => self.terms.centre(self.unrestricted[i]),
            (_, Variable::Restricted(i)) => self.terms.centre(self.restricted[i]),
        }
    }

    /// The centred `variables`, from the values of each series and the column of each term.
    fn laid_out<'a>(
        &'a self,
        variables: impl IntoIterator<Item = Variable>,
        values: impl Fn(usize) -> &'a [f64],
        term: impl Fn(Term) -> Column<'a>,
    ) -> Vec<Column<'a>> {
        let series = |j: usize| Series { name: &self.series.names()[j], values: values(j), size: self.moments[j].size };
        let column = |variable| match variable {
            Variable::Level(j) => Column::level(series(j)).lagged(1),
            Variable::Change { series: j, lag } => Column::change(series(j)).lagged(lag as isize),
            Variable::Unrestricted(i) => term(self.unrestricted[i]),
            Variable::Restricted(i) => term(self.restricted[i]),
        };
        variables.into_iter().map(|variable| column(variable).less(self.centre(variable))).collect()
    }

    /// The centred, weighted `variables` in every equation.
    pub fn columns(&self, variables: impl IntoIterator<Item = Variable>) -> Columns<'_> {
        let columns = self.laid_out(variables, |j| self.series.column(j), |term| self.terms.column(term, None));
        Columns::new(columns, self.rows()).weighted(self.weights())
    }

    /// The raw variables of Z₁ on every date, each at that date and not at the one before.
    pub fn dated_relations(&self) -> Columns<'_> {
        let lagged = self.columns(self.in_relations()).columns.into_iter().zip(self.in_relations());
        Columns::new(
            lagged.map(|(own, variable)| own.lagged(-1).less(-self.centre(variable))).collect(),
            0..self.series.rows(),
        )
    }

    /// The centred `variables` in so many `steps` past the last row, over which the series take the `later` values.
    pub fn ahead(&self, variables: impl IntoIterator<Item = Variable>, later: &[Vec<f64>], steps: usize) -> Mat<f64> {
        let whole: Vec<Vec<f64>> = self.series.columns().zip(later).map(|(own, later)| [own, later].concat()).collect();
        let (extended, end) = (self.terms.extended(steps), self.series.rows());
        let columns = self.laid_out(variables, |j| &whole[j], |term| self.terms.column(term, Some(&extended)));
        Columns::new(columns, end..end + steps).to_matrix()
    }

    /// Reduces the data to what estimation needs.
    pub fn regress(&self) -> Result<Regression> {
        Ok(Regression::new(self.clone(), self.columns(self.variables()).factor()?))
    }
}
