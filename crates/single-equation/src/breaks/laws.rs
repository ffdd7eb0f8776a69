//! The null laws of the searches, from the code of the tests on Gaussian walks.

use super::BreakModel;
use super::gregory_hansen::MOST_REGRESSORS;
use crate::Deterministic;
use crate::sieve::cumulated;
use coint_core::{Error, Opt, Panel, Result, ensure};
use coint_monte_carlo::{
    BuiltIn, Family, Identity, Law, Plan, Rng, Run, Sampler, Stack, Stream, Tabulated, Worker, normal,
};
use coint_regress::Shift;
use std::borrow::Cow;

static ZIVOT_ANDREWS: BuiltIn = BuiltIn::new(include_str!("../../tables/zivot-andrews.csv"), false);
static GREGORY_HANSEN: BuiltIn = BuiltIn::new(include_str!("../../tables/gregory-hansen.csv"), false);

/// A least value over dates has no short expansion, so the textbook law is that of so many rows, as in Zivot and Andrews.
const LONG_SAMPLE: usize = 1000;
const MOST_ROWS: usize = 1_000_000;

/// Critical values of Zivot and Andrews's test, or with regressors of Gregory and Hansen's. Small values reject.
///
/// ```
/// use coint_monte_carlo::{Law, Run};
/// use coint_single_equation::{BreakTable, Deterministic};
/// let model_a = BreakTable { terms: vec![Deterministic::Trend], ..Default::default() };
/// assert!((model_a.law(&Run::default())?.quantile(0.05) + 4.80).abs() < 0.05);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct BreakTable {
    /// The deterministic terms. They gain those that shift.
    pub terms: Vec<Deterministic>,
    /// What changes at the break.
    pub shifts: Vec<Shift>,
    /// The numbers of regressors; 0 for Zivot and Andrews's test.
    pub regressors: Vec<usize>,
    /// The numbers of rows of the Gaussian walks.
    pub observations: Vec<usize>,
    /// The lagged changes in the test.
    pub diff_lags: usize,
}

impl Default for BreakTable {
    fn default() -> Self {
        let (terms, shifts) = (vec![Deterministic::default()], vec![Shift::default()]);
        Self { terms, shifts, regressors: vec![0], observations: vec![LONG_SAMPLE], diff_lags: 0 }
    }
}

impl BreakModel {
    pub(super) fn built_in(self) -> Option<&'static Tabulated> {
        let Self { terms, shift, regressors } = self;
        let table = if regressors == 0 { &ZIVOT_ANDREWS } else { &GREGORY_HANSEN };
        table.law(&format!("{terms},{shift},{regressors},{LONG_SAMPLE}"))
    }

    /// The law in a long sample.
    pub(super) fn law(self, run: &Run) -> Result<Cow<'static, Tabulated>> {
        let Self { terms, shift, regressors } = self;
        BreakTable { terms: vec![terms], shifts: vec![shift], regressors: vec![regressors], ..Default::default() }
            .law(run)
    }
}

impl BreakTable {
    /// The first law of the table: built in for 1,000 rows and up to four regressors, and else simulated.
    pub fn law(&self, run: &Run) -> Result<Cow<'static, Tabulated>> {
        let (model, rows) = self.cells()?[0];
        if let Some(law) = self.built_in((model, rows)) {
            return Ok(Cow::Borrowed(law));
        }
        let work = rows as f64 * ((model.regressors + self.diff_lags + 4) as f64).powi(2);
        let (sampler, draws) = (Walks::new(model, rows, self.diff_lags)?, (5e8 / work).clamp(1000.0, 50_000.0));
        Ok(Cow::Owned(Tabulated::simulate(run, Stream::NullLaw, &sampler, draws as u64, false)?.remove(0)))
    }

    fn built_in(&self, (model, rows): (BreakModel, usize)) -> Option<&'static Tabulated> {
        model.built_in().filter(|_| rows == LONG_SAMPLE && self.diff_lags == 0)
    }

    /// Each model once, with each number of rows.
    fn cells(&self) -> Result<Vec<(BreakModel, usize)>> {
        Plan::check_count(&[self.terms.len(), self.shifts.len(), self.regressors.len(), self.observations.len()])?;
        self.regressors.iter().try_for_each(|&count| ensure(Opt::Regressors, count, 0..=MOST_REGRESSORS))?;
        self.observations.iter().try_for_each(|&rows| ensure(Opt::Observations, rows, 1..=MOST_ROWS))?;
        ensure(Opt::DiffLags, self.diff_lags, 0..=999)?;
        let mut models = vec![];
        for (&shift, &terms) in self.shifts.iter().flat_map(|shift| self.terms.iter().map(move |terms| (shift, terms)))
        {
            for &regressors in &self.regressors {
                let model = BreakModel::new(terms, shift, regressors)?;
                models.extend((!models.contains(&model)).then_some(model));
            }
        }
        Ok(models.into_iter().flat_map(|model| self.observations.iter().map(move |&rows| (model, rows))).collect())
    }
}

impl Family for BreakTable {
    fn plan(&self) -> Result<Plan> {
        let cell = |(BreakModel { terms, shift, regressors }, rows): (BreakModel, usize)| {
            vec![terms.to_string().into(), shift.to_string().into(), regressors.into(), rows.into()]
        };
        let cells = self.cells()?.into_iter().map(cell).collect();
        let test = match (self.regressors.contains(&0), self.regressors.iter().any(|&count| count > 0)) {
            (true, true) => "Zivot-Andrews (no regressor) or Gregory-Hansen",
            (true, false) => "Zivot-Andrews",
            _ => "Gregory-Hansen",
        };
        let lags = coint_core::counted(self.diff_lags, "lagged change");
        let title = format!("The least t-ratio of {test}, with {lags}, on Gaussian walks");
        let identity = Identity::new("break-search", 1).with("diff_lags", self.diff_lags);
        let plan = Plan::new(identity, title, &["trend", "shift", "regressors", "observations"], cells, false);
        Ok(Plan { rejects_low: true, ..plan })
    }

    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        let law = |cell| Some(Box::new(self.built_in(cell)?.clone()) as Box<dyn Law>);
        Some((self.cells().ok()?.into_iter().map(law).collect::<Option<_>>()?, "built-in table"))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        let sampler = |(model, rows)| Ok(Box::new(Walks::new(model, rows, self.diff_lags)?) as _);
        Ok(Box::new(Stack(self.cells()?.into_iter().map(sampler).collect::<Result<_>>()?)))
    }
}

/// The statistic on independent Gaussian walks.
struct Walks {
    model: BreakModel,
    shape: Panel,
    diff_lags: usize,
}

impl Walks {
    fn new(model: BreakModel, rows: usize, diff_lags: usize) -> Result<Self> {
        let shape = Panel::from_columns((0..=model.regressors).map(|j| (format!("y{j}"), vec![0.0; rows])))?;
        let walks = Self { model, shape, diff_lags };
        match walks.draw(&mut Run::default().rng(Stream::Pilot, 0)) {
            Err(Error::TooFewRows { needed, .. }) => Err(Error::usage(
                format!("{rows} observations are too few for this test"),
                format!("use {} or more", Opt::Observations.set(needed.max(2 * (diff_lags + model.changing()) + 8))),
            )),
            outcome => outcome.map(|_| walks),
        }
    }

    fn draw(&self, rng: &mut Rng) -> Result<f64> {
        let mut walk = || cumulated((0..self.shape.rows()).map(|_| normal(rng)));
        self.model
            .statistic(&self.shape.with_values((0..self.shape.series()).map(|_| walk()).collect()), self.diff_lags)
    }
}

impl Sampler for Walks {
    fn worker(&self) -> Worker<'_> {
        Box::new(|rng, out| out.fill_with(|| self.draw(rng).unwrap_or(f64::NAN)))
    }
}
