use crate::scorer::Scorer;
use crate::universe::{LEAST_ROWS, Universe};
use coint_core::{Missing, PValueSource, Panel, Ragged, Result, Stamp};
use coint_linalg::{Mat, Matrix, dot, mean};
use coint_monte_carlo::Stream;
use coint_single_equation::{Adf, Deterministic, UnitRootTest};
use coint_var_model::Design;
use serde::Serialize;

/// A part of a basket accounts for it if its own relation is at least this strong.
const ACCOUNTS_FOR: f64 = 0.75;

/// How a basket's fixed weights fared on the rows that the scan did not see.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Holdout {
    /// The number of those rows.
    pub rows: usize,
    /// The ADF p-value of a unit root in the spread.
    pub p_value: f64,
    /// Where that p-value came from.
    pub source: PValueSource,
    /// The spread's half-life in rows.
    pub half_life: Option<f64>,
    /// Its root mean square about the earlier mean, in earlier standard deviations. Near 1 is good.
    pub spread_ratio: f64,
}

/// One basket of a scan.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Basket {
    /// Its series.
    pub columns: Vec<String>,
    /// Johansen's trace statistic at rank 0.
    pub statistic: f64,
    /// The chance of so large a statistic in one basket without cointegration.
    pub p_value: f64,
    /// The share of false discoveries to expect if this basket and all stronger ones are accepted.
    pub q_value: f64,
    /// The weights of its spread; the first is 1, and for a pair the second is minus the hedge ratio.
    pub weights: Vec<f64>,
    /// The lag at which the spread's autocorrelation, as its own autoregression implies it, first falls to ½.
    pub half_life: Option<f64>,
    /// The spread's standard deviation.
    pub volatility: f64,
    /// Its last value, in standard deviations from its mean.
    pub z_score: f64,
    /// A member that is stationary by itself, or a smaller basket, that accounts for the score.
    pub explained_by: Vec<String>,
    /// The number of dates on which all its series have a value.
    pub rows: usize,
    /// The first of them.
    pub start: Stamp,
    /// The last of them.
    pub end: Stamp,
    /// The test on the later rows.
    pub holdout: Option<Holdout>,
    /// The z-score on every date, later rows included.
    #[serde(skip)]
    pub(crate) path: Option<Panel>,
}

/// The half-life of a spread, as its own autoregression implies it. Bid–ask noise needs the lags: the first
/// autocorrelation alone takes it for quick reversion.
fn half_life(spread: &Panel) -> Option<f64> {
    let adf = Adf::new(spread, Deterministic::Constant, None).ok()?;
    let fit = adf.design().regress().and_then(|regression| regression.fit(Mat::identity(1, 1))).ok()?;
    adf.design().dynamics(&fit).half_lives(&Mat::identity(1, 1))[0]
}

fn strongest_term(design: &Design) -> Result<f64> {
    Ok(design.regress()?.canonical().log_terms()[0])
}

impl Basket {
    /// Describes a basket with the accurate kernel. `whole` may have later rows than the universe, for `later_test`.
    pub(crate) fn new(
        members: &[usize],
        scorer: &Scorer<'_>,
        universe: &Universe,
        whole: &Ragged,
        later_test: &UnitRootTest,
        keeps_path: bool,
    ) -> Result<Self> {
        let design = scorer.design(universe, members)?;
        let (regression, panel) = (design.regress()?, design.series());
        let (relation, terms) = (regression.relations(1).column_vec(0), regression.canonical().log_terms());
        let weights: Vec<f64> = relation[..members.len()].iter().map(|weight| weight / relation[0]).collect();

        let position = |name: &String| whole.names().iter().position(|own| own == name).expect("a series of the data");
        let (columns, stamps): (Vec<&[f64]>, _) =
            (panel.names().iter().map(|name| whole.column(position(name))).collect(), whole.stamps());
        let spread = (0..stamps.len())
            .map(|t| columns.iter().zip(&weights).map(|(column, weight)| column[t] * weight).sum())
            .collect();
        let spread = Ragged::new(vec!["spread".into()], stamps.to_vec(), vec![spread])?.complete(Missing::Drop)?;
        let deterministic = Deterministic::from(scorer.trend);
        let (centre, slope) = line(&spread.column(0)[..panel.rows()], deterministic);
        let gaps: Vec<f64> =
            spread.column(0).iter().enumerate().map(|(t, value)| value - centre - slope * t as f64).collect();
        let (seen, later) = gaps.split_at(panel.rows());
        let volatility = (dot(seen, seen) / (seen.len() - 1) as f64).sqrt();
        let spread = spread.with_values(vec![gaps.clone()]);
        let held = (later.len() >= LEAST_ROWS).then(|| spread.slice(panel.rows()..gaps.len()));
        let holdout = |(held, adf): (Panel, Adf)| {
            let test = adf.test(later_test, Stream::UnitRoot(0))?;
            let spread_ratio = (dot(later, later) / later.len() as f64).sqrt() / volatility;
            Result::Ok(Holdout {
                rows: later.len(),
                p_value: test.p_value,
                source: test.source,
                half_life: half_life(&held),
                spread_ratio,
            })
        };
        let tested = held.and_then(|held| {
            Adf::under(later_test.inference, &held, Deterministic::Constant, None).ok().map(|adf| (held, adf))
        });

        let mut parts: Vec<Vec<usize>> = (1..(1usize << members.len()) - 1)
            .map(|mask| (0..members.len()).filter(|i| mask >> i & 1 == 1).collect())
            .collect();
        parts.sort_by_key(Vec::len);
        let accounts = |part: &&Vec<usize>| {
            strongest_term(&design.with_series(panel.take(part))).is_ok_and(|term| term >= ACCOUNTS_FOR * terms[0])
        };
        Ok(Self {
            columns: panel.names().to_vec(),
            statistic: design.observations() as f64 * terms.iter().sum::<f64>(),
            p_value: 1.0,
            q_value: 1.0,
            half_life: half_life(&spread.slice(0..panel.rows())),
            z_score: gaps[gaps.len() - 1] / volatility,
            explained_by: parts.iter().find(accounts).map_or(vec![], |part| panel.take(part).names().to_vec()),
            rows: panel.rows(),
            start: panel.stamps()[0],
            end: panel.stamps()[panel.rows() - 1],
            holdout: tested.map(holdout).transpose()?,
            path: keeps_path.then(|| spread.with_values(vec![gaps.iter().map(|gap| gap / volatility).collect()])),
            weights,
            volatility,
        })
    }
}

/// The intercept and slope of the terms that the relation may have.
fn line(values: &[f64], terms: Deterministic) -> (f64, f64) {
    let middle = (values.len() - 1) as f64 / 2.0;
    let times: Vec<f64> = (0..values.len()).map(|t| t as f64 - middle).collect();
    let slope = if terms == Deterministic::Trend { dot(&times, values) / dot(&times, &times) } else { 0.0 };
    (if terms == Deterministic::None { 0.0 } else { mean(values) - slope * middle }, slope)
}
