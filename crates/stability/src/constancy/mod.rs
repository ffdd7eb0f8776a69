//! Whether β or α of a VECM changed at some date.

mod estimates;
mod limit;
mod ratios;
mod summary;

pub use estimates::RecursiveEstimates;

use coint_bootstrap::{Engine, Wild, volatility_weights};
use coint_core::{
    Array, Code, Error, Inference, Level, Opt, Panel, Preparation, Result, Sample, Source, Stamp, Test, Warning,
};
use coint_linalg::Mat;
use coint_monte_carlo::{Law, Run, Scales, Stream};
use coint_rank::VecmFit;
use coint_regress::StatisticPath;
use coint_var_model::{Design, Model, Regression, Spec};
use coint_vecm::{Outlook, Vecm};
use ratios::{Ratios, largest};
use serde::{Deserialize, Serialize};

/// With so many columns a draw takes about a tenth of a second. 100 series with one lagged change have 402.
const MOST_COLUMNS: usize = 450;
/// The rows times the square of the columns, at which a test takes about a second.
const BRIEF_WORK: usize = 20_000_000;

/// The settings of a test of whether the relations β or the loadings α of a VECM changed at some date.
///
/// ```
/// let pair = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let (y, x) = (pair.column(0), pair.column(1));
/// let steeper = (0..500).map(|t| y[t] + f64::from(t >= 250) * (x[t] - x[250])).collect();
/// let test = coint_stability::StabilityTest::new().rank(1);
/// assert!(test.run(&pair)?.test.p_value > 0.05);
/// assert!(test.run(&pair.with_values(vec![steeper, x.to_vec()]))?.beta.test.p_value < 0.05);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StabilityTest {
    /// The model.
    #[serde(flatten)]
    pub spec: Spec,
    /// The number of relations \[default: the verdict of the rank test, and at least 1\].
    pub rank: Option<usize>,
    /// Weight each row by its volatility under the textbook laws too. The bootstrap always does.
    pub weighted: bool,
    /// Where the p-values come from.
    pub inference: Inference,
    /// Exactly so many bootstrap draws; 0 takes the textbook laws. With `None`, a test stops once its verdict is certain.
    pub draws: Option<usize>,
    /// The level of the tests.
    pub level: Level,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// One of the two matrices whose constancy is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, schemars::JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LongRunMatrix {
    /// The relations, with their mean and trend.
    Beta,
    /// The loadings.
    Alpha,
}

/// The test of a change in β alone, or in α alone.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct CoefficientChange {
    /// The largest likelihood ratio over the dates of `path`. Its p-value pays for the search.
    pub test: Test,
    /// The first date of the most likely new regime.
    pub break_date: Stamp,
    /// The coefficients before that date, by series and relation.
    #[serde(with = "Array")]
    pub before: Mat<f64>,
    /// Those from that date on.
    #[serde(with = "Array")]
    pub after: Mat<f64>,
    /// The ratio at each date; in a long or wide sample, at an even choice of them.
    pub path: StatisticPath,
}

/// The result of a [`StabilityTest`]. The null hypothesis is that β and α are constant.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Stability {
    /// The stronger of the two tests. Its p-value pays for that choice too.
    pub test: Test,
    /// Which one that is.
    pub decided_by: LongRunMatrix,
    /// Its date.
    pub break_date: Stamp,
    /// The test of the relations.
    pub beta: CoefficientChange,
    /// The test of the loadings.
    pub alpha: CoefficientChange,
    /// The estimates on growing samples.
    pub recursive: RecursiveEstimates,
    /// The series that the rows of β belong to. The first of them are those of α.
    pub beta_names: Vec<String>,
    /// The number of relations.
    pub rank: usize,
    /// Whether the rows were weighted by their volatility.
    pub is_weighted: bool,
    /// The level.
    pub level: Level,
    /// The model.
    pub model: Model,
    /// The data.
    pub sample: Sample,
    /// The seed of the simulations.
    pub seed: u64,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

impl StabilityTest {
    coint_var_model::spec_setters!();

    /// Sets the number of relations.
    pub fn rank(self, rank: usize) -> Self {
        Self { rank: Some(rank), ..self }
    }

    /// The series of `source` that it needs.
    pub fn read(&self, data: Preparation, source: &dyn Source) -> Result<Panel> {
        data.with_exog(&self.spec.exog).keeping(&self.spec.weakly_exogenous).panel(source)
    }

    /// Fits the VECM and tests it.
    pub fn run(&self, panel: &Panel) -> Result<Stability> {
        let Self { spec, rank, weighted, inference, level, run, .. } = self.clone();
        inference.check_draws(self.draws)?;
        check_size(&Design::new(panel, &Spec { breaks: vec![], ..spec.clone() })?)?;
        let outlook = Outlook { inference, level, horizon: 0, ..Outlook::default() };
        let fit = VecmFit { spec, outlook, rank, weighted, run, ..VecmFit::default() };
        let model = fit.run(panel)?;
        if model.rank > 0 || rank.is_some() {
            return self.of(&model);
        }
        let mut result = self.of(&fit.rank(1).run(panel)?)?;
        let message =
            "the rank test finds no relation, as can happen when one has changed; the best candidate is tested";
        result.warnings.push(Warning::new(Code::NotIdentified, message));
        Ok(result)
    }

    /// Whether `model` has a relation to test, and is small enough for that to take about a second at most.
    pub fn suits(model: &Vecm) -> bool {
        let design = model.estimate.regression().design();
        model.rank > 0
            && ratios::candidates(design).is_ok()
            && design.rows().len() * ratios::order(design).pow(2) <= BRIEF_WORK
    }

    /// Tests a fitted `model`, with its own terms, lags and rank, but without its restrictions. Of the settings only the
    /// inference, the draws, the level and the seed count.
    ///
    /// The bootstrap weights the rows by their volatility. Without that, a turbulent spell costs it half of its power,
    /// and in a short sample doubles its level.
    pub fn of(&self, model: &Vecm) -> Result<Stability> {
        let (fitted, rank) = (model.estimate.regression(), model.rank);
        let (design, is_textbook) = (fitted.design(), self.inference == Inference::Asymptotic || self.draws == Some(0));
        if rank == 0 {
            let help = format!("use {} or more", Opt::Rank.set(1));
            return Err(Error::usage("a model of rank 0 has no relation whose constancy could be tested", help));
        }
        check_size(design)?;
        let regression = &if is_textbook || model.estimate.is_weighted {
            fitted.clone()
        } else {
            design.weighted(&volatility_weights(design.series())?).regress()?
        };
        let (candidates, ratios) = (ratios::candidates(design)?, Ratios::new(regression, rank));
        let cuts = ratios::grid(candidates.clone(), ratios::order(design));
        let undefined = || {
            let help = format!("use a longer sample, or leave out with {} a series that seldom moves", Opt::Columns);
            Error::input("no date leaves a model that can be fitted in both regimes", help)
        };
        let search = |matrix: LongRunMatrix| {
            let at = |cuts: &[usize]| {
                if matrix == LongRunMatrix::Beta { ratios.of_beta(cuts) } else { ratios.of_alpha(cuts) }
            };
            let path = at(&cuts)?;
            let (position, statistic) = largest(&path)?;
            // The test keeps to the grid, as its draws do. The date is then sought between the neighbours on it.
            let first = position.checked_sub(1).map_or(candidates.start, |before| cuts[before]);
            let near: Vec<usize> = (first..cuts.get(position + 1).copied().unwrap_or(candidates.end)).collect();
            let cut = near[largest(&at(&near)?)?.0];
            let [before, after] = match matrix {
                LongRunMatrix::Beta => estimates::split_beta(regression, rank, cut)?,
                LongRunMatrix::Alpha => estimates::split_alpha(regression, &ratios, rank, cut)?,
            };
            let stamps = &design.series().stamps()[design.lags()..];
            let path = StatisticPath::new(stamps, cuts.iter().copied().zip(path));
            Some(CoefficientChange { test: Test::new(statistic, 1.0), break_date: stamps[cut], before, after, path })
        };
        let (mut beta, mut alpha) =
            search(LongRunMatrix::Beta).zip(search(LongRunMatrix::Alpha)).ok_or_else(undefined)?;
        let observed = [beta.test.statistic, alpha.test.statistic];
        let (stronger, tests) = if is_textbook {
            self.textbook(design, rank, observed)?
        } else {
            self.bootstrap(regression, rank, &cuts, observed)?
        };
        (beta.test, alpha.test) = (tests[0], tests[1]);
        Ok(Stability {
            test: Test { statistic: observed[stronger], ..tests[2] },
            decided_by: [LongRunMatrix::Beta, LongRunMatrix::Alpha][stronger],
            break_date: [beta.break_date, alpha.break_date][stronger],
            beta,
            alpha,
            recursive: RecursiveEstimates::new(regression, &ratios, rank, candidates.start),
            beta_names: model.beta_names[..estimates::series_rows(regression)].to_vec(),
            rank,
            is_weighted: !is_textbook || model.estimate.is_weighted,
            level: self.level,
            model: model.model.clone(),
            sample: model.sample.clone(),
            seed: self.run.seed,
            warnings: model.warnings.clone(),
        })
    }

    /// Which test is the stronger; and those of β, of α and of either. In the limit the two are nearly independent.
    fn textbook(&self, design: &Design, rank: usize, observed: [f64; 2]) -> Result<(usize, [Test; 3])> {
        let laws = limit::laws(design, rank, &self.run)?;
        let [beta, alpha] = [0, 1].map(|i| laws[i].test(observed[i], self.level));
        let (stronger, least) = (usize::from(alpha.p_value < beta.p_value), alpha.p_value.min(beta.p_value));
        Ok((stronger, [beta, alpha, Test::new(observed[stronger], least * (2.0 - least))]))
    }

    /// The same from the wild bootstrap of the constant model.
    fn bootstrap(
        &self,
        regression: &Regression,
        rank: usize,
        cuts: &[usize],
        observed: [f64; 2],
    ) -> Result<(usize, [Test; 3])> {
        let null = regression.clone().well_conditioned()?;
        let engine = Engine::new(&null, Wild::new(&null, null.of_rank(rank)?).null_process().0);
        let statistics = |draw: &Panel| {
            let own = null.design().with_series(draw.clone()).regress().ok()?;
            let ratios = Ratios::new(&own, rank);
            Some([largest(&ratios.of_beta(cuts)?)?.1, largest(&ratios.of_alpha(cuts)?)?.1])
        };
        let scales =
            Scales::of(&engine.of_series(statistics).collect(Scales::<2>::DRAWS, Stream::ConstancyPilot, &self.run)?);
        let scored = |both: [f64; 2]| [both[0], both[1], scales.strongest(both).1];
        let draws = engine.of_series(|draw| statistics(draw).map(scored));
        Ok((
            scales.strongest(observed).0,
            draws.tests(scored(observed), self.draws, self.level, Stream::Constancy, &self.run)?,
        ))
    }
}

fn check_size(design: &Design) -> Result<()> {
    let (columns, series) = (ratios::order(design), design.series().series());
    if columns <= MOST_COLUMNS {
        return Ok(());
    }
    let message =
        format!("a model of {series} series with a change in beta has {columns} columns; the limit is {MOST_COLUMNS}");
    Err(Error::input(message, format!("use fewer series ({}) or fewer lags ({})", Opt::Columns, Opt::Lags)))
}
