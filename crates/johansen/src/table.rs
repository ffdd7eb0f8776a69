use crate::limit::LimitSampler;
use crate::{JohansenLaw, LimitDesign, Statistic};
use coint_bootstrap::LikelihoodRatios;
use coint_core::{Error, Opt, Panel, Result, ensure};
use coint_linalg::Mat;
use coint_monte_carlo::{Family, Identity, Law, Plan, Sampler, Stack};
use coint_var_model::{Design, Dynamics, Lags, Process, Shocks, Spec, Trend};
use serde_json::Value;

/// The rows times the series of one simulated panel.
const LARGEST_PANEL: usize = 50_000_000;

/// Critical values of Johansen's statistics, in the limit or in finite samples.
///
/// ```
/// use coint_johansen::JohansenTable;
/// use coint_monte_carlo::Tabulation;
/// let family = JohansenTable { dimensions: vec![2], weakly_exogenous: 1, ..Default::default() };
/// let table = Tabulation { draws: Some(20_000), ..Default::default() }.table(&family)?;
/// assert_eq!(table.rows.len(), 3);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct JohansenTable {
    /// The deterministic cases.
    pub trends: Vec<Trend>,
    /// The statistics.
    pub statistics: Vec<Statistic>,
    /// The values of K − r.
    pub dimensions: Vec<usize>,
    /// The number of weakly exogenous I(1) series.
    pub weakly_exogenous: usize,
    /// Breaks as increasing shares of the sample.
    pub breaks: Vec<f64>,
    /// Sample sizes T, for Gaussian walks that start at 0. With none, the limit.
    pub observations: Vec<usize>,
    /// The VAR order in levels that is fitted to those walks.
    pub lags: usize,
    /// Give the walks the drift that the limit law assumes in the cases `constant` and `trend`.
    pub drift: bool,
}

impl Default for JohansenTable {
    fn default() -> Self {
        let (weakly_exogenous, breaks, observations, drift) = Default::default();
        let (trends, statistics, dimensions) = (vec![Trend::default()], vec![Statistic::Trace], (1..=12).collect());
        Self { trends, statistics, dimensions, weakly_exogenous, breaks, observations, lags: 1, drift }
    }
}

impl JohansenTable {
    fn designs(&self) -> Vec<LimitDesign> {
        let design = |&trend: &Trend| LimitDesign {
            trend,
            weakly_exogenous: self.weakly_exogenous,
            breaks: self.breaks.clone(),
        };
        self.trends.iter().map(design).collect()
    }

    fn cells(&self) -> impl Iterator<Item = (Trend, Statistic, usize)> {
        let of_trend =
            move |trend| self.statistics.iter().flat_map(move |&s| self.dimensions.iter().map(move |&d| (trend, s, d)));
        self.trends.iter().copied().flat_map(of_trend)
    }

    /// Rows of weight 0 come first, so that the lagged changes of the first observation are random too.
    fn finite_sample(
        &self,
        trend: Trend,
        statistic: Statistic,
        dimension: usize,
        size: usize,
    ) -> Result<LikelihoodRatios> {
        ensure(Opt::Dimension, dimension, 1..=10_000)?;
        ensure(Opt::Lags, self.lags, 1..=1000)?;
        let (lags, steps) = (self.lags, size.saturating_add(self.lags - 1));
        ensure(Opt::Observations, size, 1..=LARGEST_PANEL / dimension)?;
        let zeros = Panel::from_matrix(Mat::zeros(steps + lags, dimension).as_ref())?;
        let breaks =
            self.breaks.iter().map(|share| lags - 1 + (share * (size + lags) as f64).round() as usize).collect();
        let design = Design::with_breaks(&zeros, &Spec { trend, lags: Lags::Levels(lags), ..Spec::default() }, breaks);
        let design = match design {
            Ok(design) if design.blocks().total() <= size => design,
            Ok(_) | Err(Error::TooFewRows { .. }) => {
                let message =
                    format!("{size} observations are too few for dimension {dimension} with {}", Opt::Lags.set(lags));
                return Err(Error::usage(
                    message,
                    format!("use {} or more", Opt::Observations.set(dimension * (lags + 1) + 2)),
                ));
            }
            Err(other) => return Err(other),
        };
        let weights: Vec<f64> = (0..steps + lags - 1).map(|t| f64::from(t >= 2 * (lags - 1))).collect();
        let push = |series: usize, t: usize| match trend {
            Trend::Constant if self.drift && series == 0 => 100.0,
            Trend::Trend if self.drift && series == 0 => 100.0 * t as f64 / steps as f64,
            _ => 0.0,
        };
        let (dynamics, forcing) = (Dynamics::random_walks(dimension, lags), Mat::from_fn(dimension, steps, push));
        let process = Process { dynamics, forcing, start: Mat::zeros(dimension, lags), shocks: Shocks::Gaussian };
        Ok(LikelihoodRatios::new(&design.weighted(&weights), process, vec![statistic.terms(0, dimension)]))
    }
}

impl Family for JohansenTable {
    fn plan(&self) -> Result<Plan> {
        self.designs().iter().try_for_each(LimitDesign::validate)?;
        let count = [self.trends.len(), self.statistics.len(), self.dimensions.len(), self.observations.len().max(1)];
        Plan::check_count(&count)?;
        self.dimensions.iter().try_for_each(|&dimension| ensure(Opt::Dimension, dimension, 1..=1_000_000))?;
        let mut parameters = vec!["trend", "statistic", "dimension"];
        let mut cells: Vec<Vec<Value>> =
            self.cells().map(|(t, s, d)| vec![t.to_string().into(), s.to_string().into(), d.into()]).collect();
        let mut title = "Johansen's likelihood ratio for K - r = dimension, ".to_string();
        if self.observations.is_empty() {
            title += "in the limit";
        } else {
            title += if self.drift {
                "on Gaussian walks with the drift of their case"
            } else {
                "on Gaussian walks without drift"
            };
            parameters.extend(["observations", "lags"]);
            let sized = |cell: &Vec<Value>, size: usize| [&cell[..], &[size.into(), self.lags.into()]].concat();
            cells = cells.iter().flat_map(|cell| self.observations.iter().map(|&size| sized(cell, size))).collect();
        }
        if self.weakly_exogenous > 0 {
            title += &format!(", with {} weakly exogenous series", self.weakly_exogenous);
        }
        self.breaks.iter().for_each(|share| title += &format!(", with a break at {share}"));
        let identity = Identity::new("johansen", 1)
            .with("drift", self.drift && !self.observations.is_empty())
            .with("weakly_exogenous", self.weakly_exogenous)
            .with("breaks", self.breaks.clone());
        Ok(Plan::new(identity, title, &parameters, cells, true))
    }

    fn known(&self) -> Option<(Vec<Box<dyn Law>>, &'static str)> {
        let is_textbook = self.observations.is_empty() && self.weakly_exogenous == 0 && self.breaks.is_empty();
        let law = |(trend, statistic, d): (Trend, _, _)| {
            Some(Box::new(JohansenLaw::built_in(&trend.into(), statistic, d)?) as Box<dyn Law>)
        };
        Some((
            is_textbook.then(|| self.cells().map(law).collect::<Option<_>>())??,
            "built-in tables, fitted beyond dimension 12",
        ))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        if self.observations.is_empty() {
            return Ok(Box::new(LimitSampler::new(self.designs(), &self.statistics, &self.dimensions)?));
        }
        if self.weakly_exogenous > 0 {
            let help = format!(
                "leave out {} for the limit; `coint rank` bootstraps the finite sample of your own data",
                Opt::Observations
            );
            return Err(Error::usage("there is no finite-sample table with weakly exogenous series", help));
        }
        let cells = self.cells().flat_map(|cell| self.observations.iter().map(move |&size| (cell, size)));
        let samplers = cells
            .map(|((trend, statistic, d), size)| Ok(Box::new(self.finite_sample(trend, statistic, d, size)?) as _));
        Ok(Box::new(Stack(samplers.collect::<Result<_>>()?)))
    }
}
