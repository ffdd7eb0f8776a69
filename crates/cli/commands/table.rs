use crate::options::{Counts, SHIFTS, TERMS, TRENDS, choice};
use crate::output::{Session, typed_command};
use clap::{Args, Subcommand};
use coint::laws::UnitRootLaw;
use coint::tables::{AiryTable, CcaTable, GRID, HighDimTable, JohansenTable, Shard, Tabulation, UnitRootTable};
use coint::{Command, Deterministic, Laws, Result, Statistic, TableRequest, Trend};
use coint::{Shift, tables::BreakTable};
use std::path::PathBuf;

#[derive(Args)]
pub struct Table {
    #[command(subcommand)]
    law: Law,
}

#[derive(Clone)]
struct Probabilities(Vec<f64>);

fn probabilities(text: &str) -> std::result::Result<Probabilities, std::num::ParseFloatError> {
    if text == "grid" {
        return Ok(Probabilities(GRID.to_vec()));
    }
    text.split(',').map(|number| number.trim().parse()).collect::<std::result::Result<_, _>>().map(Probabilities)
}

#[derive(Args)]
#[command(next_help_heading = "Simulation")]
struct How {
    /// The quantiles to give; `grid` stands for the 23 of the built-in tables [default: the 10%, 5% and 1% critical values]
    #[arg(long, value_parser = probabilities, value_name = "P,P")]
    probabilities: Option<Probabilities>,
    /// Also give the p-value of this statistic
    #[arg(long, value_name = "STATISTIC", allow_negative_numbers = true)]
    p_value: Option<f64>,
    /// Simulate N draws [default: exact or built-in values, else 100000]
    #[arg(long, value_name = "N")]
    draws: Option<u64>,
    /// Simulate until every standard error is at most this
    #[arg(long, value_name = "ERROR")]
    precision: Option<f64>,
    /// Save progress to this file every few seconds, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do part i of n, and leave it in the checkpoint file for `coint table merge`
    #[arg(long, value_name = "I/N", requires = "checkpoint")]
    shard: Option<Shard>,
}

#[derive(Args)]
struct BreakModels {
    /// The deterministic terms; they gain those that shift
    #[arg(long, default_values_t = BreakTable::default().terms, value_delimiter = ',', value_parser = choice::<Deterministic>(TERMS))]
    trend: Vec<Deterministic>,
    /// What changes at the break; regime adds the slopes of a relation
    #[arg(long, default_values_t = BreakTable::default().shifts, value_delimiter = ',', value_parser = choice::<Shift>(SHIFTS))]
    shift: Vec<Shift>,
    /// The rows of the Gaussian walks; three or more sizes also give response surfaces
    #[arg(long, default_value_t = Counts(BreakTable::default().observations), value_name = "T")]
    observations: Counts,
    /// The lagged changes in the test
    #[arg(long, default_value_t = BreakTable::default().diff_lags, value_name = "N")]
    diff_lags: usize,
}

impl BreakModels {
    fn with_regressors(self, regressors: Vec<usize>) -> Laws {
        let Self { trend: terms, shift: shifts, observations, diff_lags } = self;
        Laws::BreakSearch(BreakTable { terms, shifts, regressors, observations: observations.0, diff_lags })
    }
}

#[derive(Subcommand)]
enum Law {
    /// Johansen's likelihood ratios, in the limit or in finite samples
    #[command(
        after_help = "Examples:\n  coint table johansen --statistic max-eigen --dimension 1..20\n  coint table johansen --dimension 4 --observations 50,100,200,400 --lags 2"
    )]
    Johansen {
        /// trace, max-eigen, or sum-M for rank r against r + M
        #[arg(long, default_values_t = JohansenTable::default().statistics, value_delimiter = ',')]
        statistic: Vec<Statistic>,
        /// The deterministic cases
        #[arg(long, default_values_t = JohansenTable::default().trends, value_delimiter = ',', value_parser = choice::<Trend>(TRENDS))]
        trend: Vec<Trend>,
        /// K - r, the number of common trends
        #[arg(long, default_value_t = Counts(JohansenTable::default().dimensions))]
        dimension: Counts,
        /// The number of weakly exogenous I(1) series
        #[arg(long, default_value_t = 0, value_name = "N")]
        weakly_exogenous: usize,
        /// Breaks, as shares of the sample
        #[arg(long = "break", value_delimiter = ',', value_name = "SHARE")]
        breaks: Vec<f64>,
        /// Finite samples of Gaussian walks that start at 0; three or more sizes also give response surfaces
        #[arg(long, value_name = "T")]
        observations: Option<Counts>,
        /// The VAR order in levels that is fitted to them
        #[arg(long, default_value_t = JohansenTable::default().lags, requires = "observations")]
        lags: usize,
        /// Give them the drift that the limits of `constant` and `trend` assume
        #[arg(long, requires = "observations")]
        drift: bool,
        #[command(flatten)]
        how: How,
    },
    /// Sums of the largest Airy points; one term is the Tracy-Widom law
    #[command(after_help = "Example:\n  coint table airy --terms 1..3 --p-value -0.28")]
    Airy {
        /// The numbers of terms
        #[arg(long, default_value_t = Counts(AiryTable::default().terms))]
        terms: Counts,
        #[command(flatten)]
        how: How,
    },
    /// The large-K statistic in finite samples
    #[command(after_help = "Example:\n  coint table high-dim --series 92 --observations 521 --jacobi")]
    HighDim {
        /// The number of series
        #[arg(long, value_name = "K")]
        series: usize,
        /// The sample sizes, each one less than the rows
        #[arg(long, value_name = "T")]
        observations: Counts,
        /// The VAR order in levels
        #[arg(long, default_value_t = HighDimTable::default().lags)]
        lags: usize,
        /// The numbers of terms
        #[arg(long, default_value_t = Counts(HighDimTable::default().terms))]
        terms: Counts,
        /// Take 2/K from the parameters of the test
        #[arg(long)]
        finite_sample_correction: bool,
        /// Use the Jacobi approximation, at O(K) a draw, in place of whole panels; its values are a little too low
        #[arg(long)]
        jacobi: bool,
        #[command(flatten)]
        how: How,
    },
    /// The Wachter law of the eigenvalues: give --series and --observations, or --p and --q
    #[command(after_help = "Example:\n  coint table wachter --series 92 --observations 521 --plot wachter.svg")]
    Wachter {
        /// The number of series of a large-K test
        #[arg(long, value_name = "K", requires = "observations", required_unless_present = "q")]
        series: Option<usize>,
        /// Its sample size
        #[arg(long, value_name = "T", requires = "series")]
        observations: Option<usize>,
        /// Its VAR order in levels
        #[arg(long, default_value_t = HighDimTable::default().lags)]
        lags: usize,
        /// The first shape parameter; M/K for blocks of K and M variables
        #[arg(long, default_value_t = 2.0, requires = "q")]
        p: f64,
        /// The second shape parameter; (rows - 1 - M)/K for such blocks
        #[arg(long, conflicts_with = "series")]
        q: Option<f64>,
        #[command(flatten)]
        how: How,
    },
    /// The largest squared canonical correlation of independent Gaussian blocks
    #[command(after_help = "Example:\n  coint table cca --left 10 --right 20 --observations 250")]
    Cca {
        /// The number of variables in one block
        #[arg(long, value_name = "K")]
        left: usize,
        /// The number in the other
        #[arg(long, value_name = "M")]
        right: usize,
        /// The numbers of rows, which are centred
        #[arg(long, value_name = "N")]
        observations: Counts,
        #[command(flatten)]
        how: How,
    },
    /// The laws of the unit-root and single-equation tests
    #[command(
        after_help = "Examples:\n  coint table unit-root --series 1..6\n  coint table unit-root --statistic kpss --trend constant,trend"
    )]
    UnitRoot {
        /// tau is the t-ratio of ADF and Phillips-Perron, and with more series of Engle-Granger and Phillips-Ouliaris
        #[arg(long, default_value_t = UnitRootTable::default().law, value_parser = choice::<UnitRootLaw>(&["tau", "df-gls", "kpss"]))]
        statistic: UnitRootLaw,
        /// The deterministic terms
        #[arg(long, default_values_t = UnitRootTable::default().terms, value_delimiter = ',', value_parser = choice::<Deterministic>(TERMS))]
        trend: Vec<Deterministic>,
        /// The numbers of series in the regression
        #[arg(long, default_value_t = Counts(UnitRootTable::default().series))]
        series: Counts,
        #[command(flatten)]
        how: How,
    },
    /// The least t-ratio of `unit-root --break unknown`
    #[command(after_help = "Example:\n  coint table zivot-andrews --trend trend --shift level,trend,both")]
    ZivotAndrews {
        #[command(flatten)]
        models: BreakModels,
        #[command(flatten)]
        how: How,
    },
    /// The least t-ratio of `engle-granger --break unknown`
    #[command(after_help = "Example:\n  coint table gregory-hansen --shift regime --regressors 6 --observations 80")]
    GregoryHansen {
        /// The numbers of regressors, each one less than the series
        #[arg(long, default_value = "1..4")]
        regressors: Counts,
        #[command(flatten)]
        models: BreakModels,
        #[command(flatten)]
        how: How,
    },
    /// The F and t bounds of the ARDL test, in the limit or in finite samples
    #[command(after_help = "Example:\n  coint table bounds --regressors 1..4 --trend rconstant --observations 50")]
    Bounds {
        #[command(flatten)]
        laws: super::ardl::BoundsOptions,
        #[command(flatten)]
        how: How,
    },
    /// Join the files of all shards into the table of the whole run
    #[command(after_help = "Example:\n  coint table merge shards/*.json --format latex")]
    Merge {
        /// The checkpoint file of each shard
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

impl Table {
    pub fn run(self, session: &Session) -> Result<()> {
        let (laws, how) = match self.law {
            Law::Merge { files } => return session.answer(Command::Merge(files), None),
            Law::Johansen { statistic, trend, dimension, weakly_exogenous, breaks, observations, lags, drift, how } => {
                let (trends, statistics, dimensions) = (trend, statistic, dimension.0);
                let observations = observations.map_or(vec![], |sizes| sizes.0);
                let family = JohansenTable {
                    trends,
                    statistics,
                    dimensions,
                    weakly_exogenous,
                    breaks,
                    observations,
                    lags,
                    drift,
                };
                (Laws::Johansen(family), how)
            }
            Law::UnitRoot { statistic, trend, series, how } => {
                (Laws::UnitRoot(UnitRootTable { law: statistic, terms: trend, series: series.0 }), how)
            }
            Law::ZivotAndrews { models, how } => (models.with_regressors(vec![0]), how),
            Law::GregoryHansen { regressors, models, how } => (models.with_regressors(regressors.0), how),
            Law::Bounds { laws, how } => (Laws::Bounds(laws.into()), how),
            Law::Airy { terms, how } => (Laws::Airy(AiryTable { terms: terms.0 }), how),
            Law::HighDim { series, observations, lags, terms, finite_sample_correction, jacobi, how } => {
                let (observations, terms) = (observations.0, terms.0);
                (
                    Laws::HighDim(HighDimTable { series, observations, lags, terms, finite_sample_correction, jacobi }),
                    how,
                )
            }
            Law::Wachter { p, q: Some(q), how, .. } => (Laws::Wachter { p, q }, how),
            Law::Wachter { series, observations, lags, how, .. } => {
                let (series, observations) = series.zip(observations).expect("clap requires them without --q");
                (Laws::WachterOfTest { series, observations, lags }, how)
            }
            Law::Cca { left, right, observations, how } => {
                (Laws::Cca(CcaTable { left, right, observations: observations.0 }), how)
            }
        };
        let How { probabilities, p_value: p_value_of, draws, precision, checkpoint, shard } = how;
        let (probabilities, command) = (probabilities.map_or(vec![], |given| given.0), typed_command());
        let tabulation = Tabulation {
            probabilities,
            draws,
            precision,
            p_value_of,
            checkpoint,
            shard,
            command,
            ..Default::default()
        };
        session.answer(Command::Table(TableRequest { laws, tabulation }), None)
    }
}
