use crate::{JohansenLaw, Statistic};
use coint_core::{Cell, Level, Result, Table, Test, row};
use coint_monte_carlo::{Law, Run};
use coint_var_model::Regression;
use serde::Serialize;

/// The settings of [`Johansen`]'s tests.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct JohansenOptions {
    /// The level of the critical values and of the chosen ranks.
    pub level: Level,
    /// Multiply the statistics by (T − Kk)/T (Reinsel and Ahn 1992).
    pub reinsel_ahn: bool,
    /// Also test each rank r against rank at most r + m, for this m.
    pub sum_of: Option<usize>,
}

/// The tests of one hypothesis, rank ≤ r.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RankHypothesis {
    /// r.
    pub rank: usize,
    /// Against any higher rank.
    pub trace: Test,
    /// Against rank r + 1.
    pub max_eigen: Test,
    /// Against rank at most r + m, if that was asked for.
    pub sum: Option<Test>,
}

/// Johansen's (1988, 1991) tests of the cointegration rank, with asymptotic p-values for a fixed K.
///
/// trace(r) = −T Σ_{i>r} ln(1 − λᵢ) and max-eigen(r) = −T ln(1 − λ_{r+1}).
///
/// ```
/// use coint_johansen::Johansen;
/// use coint_var_model::{Design, Simulation, Spec};
/// let panel = Simulation { rank: 1, drift: 0.2, ..Default::default() }.run()?;
/// let regression = Design::new(&panel, &Spec::default())?.regress()?;
/// let test = Johansen::new(&regression, Default::default(), &Default::default())?;
/// assert!(test.tests[0].trace.p_value < 0.001);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Johansen {
    /// T = rows − k.
    pub observations: usize,
    /// The squared canonical correlations λ, largest first.
    pub eigenvalues: Vec<f64>,
    /// The tests of rank 0, 1, …, K − 1.
    pub tests: Vec<RankHypothesis>,
    /// The first rank that the trace test does not reject.
    pub trace_rank: usize,
    /// The first rank that the max-eigenvalue test does not reject.
    pub max_eigen_rank: usize,
    /// Whether the statistics have the Reinsel–Ahn correction.
    pub reinsel_ahn: bool,
    /// The m of [`RankHypothesis::sum`].
    pub sum_of: Option<usize>,
}

impl Johansen {
    /// Tests every rank. `run` is used only if the design's law has to be simulated.
    pub fn new(regression: &Regression, options: JohansenOptions, run: &Run) -> Result<Self> {
        let JohansenOptions { level, reinsel_ahn, sum_of } = options;
        let (design, log_terms) = (regression.design(), regression.canonical().log_terms());
        let (count, observations) = (log_terms.len(), design.observations());
        let statistics: Vec<_> =
            [Statistic::Trace, Statistic::MaxEigen].into_iter().chain(sum_of.map(Statistic::Sum)).collect();
        let laws = JohansenLaw::many(&design.into(), &statistics, &(1..=count).rev().collect::<Vec<_>>(), run)?;
        let scale = (observations - if reinsel_ahn { count * design.lags() } else { 0 }) as f64;
        let test = |which: usize, rank: usize| {
            let statistic = scale * log_terms[statistics[which].terms(rank, count)].iter().sum::<f64>();
            laws[which * count + rank].test(statistic, level)
        };
        let hypothesis = |rank| RankHypothesis {
            rank,
            trace: test(0, rank),
            max_eigen: test(1, rank),
            sum: sum_of.map(|_| test(2, rank)),
        };
        let tests: Vec<_> = (0..count).map(hypothesis).collect();
        let trace_rank = tests.iter().take_while(|test| test.trace.rejects(level)).count();
        let max_eigen_rank = tests.iter().take_while(|test| test.max_eigen.rejects(level)).count();
        Ok(Self {
            observations,
            eigenvalues: regression.canonical().eigenvalues(),
            tests,
            trace_rank,
            max_eigen_rank,
            reinsel_ahn,
            sum_of,
        })
    }

    /// The tests of rank 0, 1, … by one statistic. A sum is there only if it was asked for.
    pub fn tests_by(&self, statistic: Statistic) -> impl Iterator<Item = Test> {
        self.tests.iter().filter_map(move |hypothesis| match statistic {
            Statistic::Trace => Some(hypothesis.trace),
            Statistic::MaxEigen => Some(hypothesis.max_eigen),
            Statistic::Sum(_) => hypothesis.sum,
        })
    }

    /// The tests as a table.
    pub fn table(&self, level: Level) -> Table {
        let corrected = if self.reinsel_ahn { " with the Reinsel-Ahn correction" } else { "" };
        let title = format!(
            "Johansen's tests{corrected}: rank {} by trace, {} by max-eigenvalue.",
            self.trace_rank, self.max_eigen_rank
        );
        let mut header = vec!["rank".to_string(), "eigenvalue".into()];
        for name in ["trace".to_string(), "max-eigen".into()].into_iter().chain(self.sum_of.map(|m| format!("sum-{m}")))
        {
            header.extend([name.clone(), format!("{level} {name}"), format!("p {name}")]);
        }
        let row = |(hypothesis, &eigenvalue): (&RankHypothesis, &f64)| {
            let tests = [hypothesis.trace, hypothesis.max_eigen].into_iter().chain(hypothesis.sum);
            let cells = tests.flat_map(|test| row![test.statistic, test.critical_value, Cell::PValue(test.p_value)]);
            row![hypothesis.rank, eigenvalue].into_iter().chain(cells).collect()
        };
        Table::new("johansen", title, header, self.tests.iter().zip(&self.eigenvalues).map(row))
    }
}
