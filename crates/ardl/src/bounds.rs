//! The bounds of Pesaran, Shin and Smith (2001), in the limit and at any sample size.

use crate::laws::Draws;
use crate::variables::MOST_REGRESSORS;
use coint_core::{Level, Opt, Result, Test, ensure};
use coint_monte_carlo::{BuiltIn, Family, GRID, Identity, Law, Plan, Run, Sampler, Stream, Tabulated};
use coint_var_model::Trend;
use serde::{Deserialize, Serialize};

static F: BuiltIn = BuiltIn::new(include_str!("../tables/f.csv"), true);
static T: BuiltIn = BuiltIn::new(include_str!("../tables/t.csv"), false);

const BOUNDS: [&str; 2] = ["lower", "upper"];
/// The 5% bounds of so many draws are off by about 0.6% of themselves.
const DRAWS: u64 = 20_000;
/// A model with many regressors gets fewer, in which its narrower laws are as accurate.
const DRAWS_TIMES_SERIES: u64 = 120_000;
const MOST_OBSERVATIONS: usize = 100_000;

/// F and t from the last row of the triangular factor of \[…, restricted term, levels of x, level of y, Δy\].
/// `tested` are its entries from the restricted term to the level of y, and `variance` is s².
pub(crate) fn f_and_t(tested: impl ExactSizeIterator<Item = f64>, variance: f64) -> [f64; 2] {
    let count = tested.len() as f64;
    let (squares, last) = tested.fold((0.0, 0.0), |(squares, _), entry| (squares + entry * entry, entry));
    [squares / count / variance, last / variance.sqrt()]
}

/// One of the two statistics of the bounds test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum BoundsStatistic {
    /// F of all levels and a restricted term. Large values reject.
    #[default]
    F,
    /// t of the level of the first series. Small values reject.
    T,
}

impl BoundsStatistic {
    fn built_in(self, trend: Trend, regressors: usize, bound: &str) -> Option<&'static Tabulated> {
        match self {
            Self::F => F.law(&format!("{trend},{regressors},{bound}")),
            // Restricting a term changes the hypothesis of F, but not the regression.
            Self::T => T.law(&format!("{},{regressors},{bound}", Trend::ALL[(trend as usize).next_multiple_of(2)])),
        }
    }
}

/// The critical values of a statistic if every regressor is stationary, and if every one is a random walk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct CriticalBounds {
    /// The critical value with stationary regressors.
    pub lower: f64,
    /// The one with random walks, which is further from 0.
    pub upper: f64,
    /// The p-value of the statistic with stationary regressors.
    pub lower_p_value: f64,
    /// Its p-value with random walks.
    pub upper_p_value: f64,
    /// The sample size that they are for; none in the limit.
    pub observations: Option<usize>,
}

/// A test of no long-run relation. Its textbook p-value is that of the upper bound in the limit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct BoundsTest {
    /// The statistic and the p-value that decides.
    #[serde(flatten)]
    pub test: Test,
    /// The bounds at the chosen level. They assume constant volatility.
    pub bounds: CriticalBounds,
}

impl std::ops::Deref for BoundsTest {
    type Target = Test;
    fn deref(&self) -> &Test {
        &self.test
    }
}

/// The lower and the upper law of F, and those of t.
pub(crate) struct BoundsLaws {
    cell: Cell,
    laws: Vec<Tabulated>,
}

/// One design. Without observations it is the limit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell {
    pub trend: Trend,
    pub regressors: usize,
    pub observations: Option<usize>,
}

const BOTH: [BoundsStatistic; 2] = [BoundsStatistic::F, BoundsStatistic::T];

impl BoundsLaws {
    fn simulated(cell: Cell, run: &Run) -> Result<Self> {
        let (sampler, draws) =
            (Draws::new(vec![cell], &BOTH), DRAWS.min(DRAWS_TIMES_SERIES / (cell.regressors as u64 + 1)));
        Ok(Self { cell, laws: Tabulated::simulate(run, Stream::NullLaw, &sampler, draws, false)? })
    }

    /// Built in for up to ten regressors, and simulated beyond.
    pub fn limit(trend: Trend, regressors: usize, run: &Run) -> Result<Self> {
        let cell = Cell { trend, regressors, observations: None };
        let known = BOTH.iter().flat_map(|own| BOUNDS.map(|bound| own.built_in(trend, regressors, bound).cloned()));
        known.collect::<Option<_>>().map_or_else(|| Self::simulated(cell, run), |laws| Ok(Self { cell, laws }))
    }

    /// The laws of this limit at a sample size. Past 60 + 20k observations a quantile is linear in 1/T to within its
    /// simulation error, so it is interpolated between that size and the limit.
    pub fn at(&self, observations: usize, run: &Run) -> Result<Self> {
        let size = observations.min(60 + 20 * self.cell.regressors);
        let (share, near) =
            (size as f64 / observations as f64, Self::simulated(Cell { observations: Some(size), ..self.cell }, run)?);
        let between = |(near, limit): (&Tabulated, &Tabulated)| {
            let knot =
                |&p: &f64| (p, share * near.quantile(p) + (1.0 - share) * limit.quantile(p), near.standard_error(p));
            Tabulated::new(GRID.iter().filter(|p| (0.001..=0.999).contains(*p)).map(knot), false)
        };
        let laws = near.laws.iter().zip(&self.laws).map(between).collect();
        Ok(Self { cell: Cell { observations: Some(observations), ..self.cell }, laws })
    }

    /// The tests of F and t by their upper bounds.
    pub fn tests(&self, statistics: [f64; 2], level: Level) -> [BoundsTest; 2] {
        BOTH.map(|which| {
            let statistic = statistics[which as usize];
            let [(lower, lower_p_value), (upper, upper_p_value)] = [0, 1].map(|bound| {
                let law = &self.laws[2 * which as usize + bound];
                match which {
                    BoundsStatistic::F => (law.quantile(1.0 - level.get()), law.survival(statistic)),
                    BoundsStatistic::T => (law.quantile(level.get()), law.distribution(statistic)),
                }
            });
            BoundsTest {
                test: Test { critical_value: Some(upper), ..Test::new(statistic, upper_p_value) },
                bounds: CriticalBounds {
                    lower,
                    upper,
                    lower_p_value,
                    upper_p_value,
                    observations: self.cell.observations,
                },
            }
        })
    }
}

/// The bounds of the ARDL test, for any number of regressors and any sample size.
///
/// The lower bound has stationary regressors and the upper one random walks, and the model has no lagged changes.
///
/// ```
/// use coint_ardl::BoundsTable;
/// let family = BoundsTable { regressors: vec![4], ..Default::default() };
/// let table = coint_monte_carlo::Tabulation { probabilities: vec![0.95], ..Default::default() }.table(&family)?;
/// // Pesaran, Shin and Smith (2001) give 2.86 and 4.01.
/// assert!((table.rows[0].quantile - 2.86).abs() < 0.05 && (table.rows[1].quantile - 4.01).abs() < 0.05);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct BoundsTable {
    /// F or t.
    pub statistic: BoundsStatistic,
    /// The deterministic cases.
    pub trends: Vec<Trend>,
    /// The numbers k of regressors, which do not count the first series.
    pub regressors: Vec<usize>,
    /// The sample sizes; with none, the limit.
    pub observations: Vec<usize>,
}

impl Default for BoundsTable {
    fn default() -> Self {
        let (statistic, trends) = (BoundsStatistic::default(), vec![Trend::default()]);
        Self { statistic, trends, regressors: (1..=10).collect(), observations: vec![] }
    }
}

impl BoundsTable {
    fn cells(&self) -> Vec<Cell> {
        let sizes: Vec<_> = if self.observations.is_empty() {
            vec![None]
        } else {
            self.observations.iter().copied().map(Some).collect()
        };
        let designs = self.trends.iter().flat_map(|&trend| self.regressors.iter().map(move |&count| (trend, count)));
        designs
            .flat_map(|(trend, regressors)| {
                sizes.iter().map(move |&observations| Cell { trend, regressors, observations })
            })
            .collect()
    }
}

impl Family for BoundsTable {
    fn plan(&self) -> Result<Plan> {
        Plan::check_count(&[self.trends.len(), self.regressors.len(), self.observations.len().max(1), BOUNDS.len()])?;
        let mut cells = vec![];
        for Cell { trend, regressors, observations } in self.cells() {
            ensure(Opt::Regressors, regressors, 1..=MOST_REGRESSORS)?;
            observations.map_or(Ok(()), |size| ensure(Opt::Observations, size, regressors + 6..=MOST_OBSERVATIONS))?;
            for bound in BOUNDS {
                let design = [trend.to_string().into(), regressors.into(), bound.into()];
                cells.push(design.into_iter().chain(observations.map(Into::into)).collect());
            }
        }
        let is_f = self.statistic == BoundsStatistic::F;
        let title = format!(
            "The {} bounds of the ARDL test: lower with stationary regressors, upper with random walks",
            if is_f { "F" } else { "t" }
        );
        let parameters =
            &["trend", "regressors", "bound", "observations"][..3 + usize::from(!self.observations.is_empty())];
        let identity = Identity::new(&format!("bounds-{}", self.statistic), 1);
        Ok(Plan { rejects_low: !is_f, ..Plan::new(identity, title, parameters, cells, is_f) })
    }

    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        self.observations.is_empty().then_some(())?;
        let laws = self.cells().into_iter().flat_map(|cell| {
            BOUNDS.map(|bound| {
                Some(Box::new(self.statistic.built_in(cell.trend, cell.regressors, bound)?.clone()) as Box<dyn Law>)
            })
        });
        Some((laws.collect::<Option<_>>()?, "built-in table"))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        self.plan()?;
        Ok(Box::new(Draws::new(self.cells(), std::slice::from_ref(&self.statistic))))
    }
}
