use crate::breaks::{BreakModel, zivot_andrews};
use crate::laws::LOCAL_ROOTS;
use crate::regressions::Regressions;
use crate::sieve::Sieve;
use crate::{Adf, BreakSearch, Deterministic, UnitRootLaw, kpss};
use coint_core::{Gaps, Inference, Level, Panel, Result, Sample, Stamp, Test, Warning};
use coint_monte_carlo::{Run, Stream};
use coint_regress::{Shift, UNKNOWN};
use serde::{Deserialize, Serialize};

/// The settings of the four unit-root tests, and of Zivot and Andrews's with a break.
///
/// ```
/// let walks = coint_var_model::Simulation::default().run()?;
/// let tests = coint_single_equation::UnitRootTest::default().run(&walks.changes()?)?;
/// assert!(tests.series.iter().all(|series| series.order == Some(0)));
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct UnitRootTest {
    /// The deterministic terms. DF-GLS and KPSS always have at least a constant.
    pub trend: Deterministic,
    /// The lagged changes in ADF and DF-GLS \[default: by the modified AIC, or by AIC under asymptotic inference\].
    pub diff_lags: Option<usize>,
    /// The Bartlett bandwidth of Phillips–Perron and KPSS \[default: by Newey and West's rule\].
    pub bandwidth: Option<usize>,
    /// `["unknown"]` also tests with one break, whose date is searched for.
    pub breaks: Vec<String>,
    /// What changes at that break \[default: the level\].
    pub shift: Option<Shift>,
    /// The level of the critical values and verdicts.
    pub level: Level,
    /// Where the p-values come from.
    pub inference: Inference,
    /// Exactly so many bootstrap draws. With `None`, a test stops once its verdict is certain.
    pub draws: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// The tests of one series.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct SeriesRoots {
    /// The series.
    pub name: String,
    /// Said and Dickey (1984). The null hypothesis is a unit root.
    pub adf: Test,
    /// Elliott, Rothenberg and Stock (1996). The null hypothesis is a unit root.
    pub df_gls: Test,
    /// Phillips and Perron (1988). The null hypothesis is a unit root.
    pub phillips_perron: Test,
    /// Kwiatkowski, Phillips, Schmidt and Shin (1992). The null hypothesis is stationarity.
    pub kpss: Test,
    /// ADF of the series' changes, unless there are too few.
    pub adf_of_changes: Option<Test>,
    /// The order of integration: 0 if ADF rejects in levels, 1 if it rejects in changes, and else 2.
    pub order: Option<usize>,
    /// The lagged changes of ADF and DF-GLS.
    pub diff_lags: usize,
    /// The bandwidth of Phillips–Perron.
    pub phillips_perron_bandwidth: usize,
    /// The bandwidth of KPSS.
    pub kpss_bandwidth: usize,
    /// Zivot and Andrews (1992), if a break was searched for. The null hypothesis is a unit root, and under the
    /// bootstrap that walk may have a break too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zivot_andrews: Option<Test>,
    /// The first date of its new regime.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_date: Option<Stamp>,
    /// Its model, and its statistic at each date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_search: Option<BreakSearch>,
}

/// The result of a [`UnitRootTest`].
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct UnitRoots {
    /// The tests of each series.
    pub series: Vec<SeriesRoots>,
    /// The deterministic terms.
    pub trend: Deterministic,
    /// The level.
    pub level: Level,
    /// The seed of the bootstraps.
    pub seed: u64,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) panel: Panel,
}

fn locally_detrended(values: &[f64], terms: Deterministic) -> Vec<f64> {
    terms.detrended(values, 1.0 + LOCAL_ROOTS[terms as usize - 1] / values.len() as f64)
}

/// The changes of one series, without those across a closed market.
fn changes(panel: &Panel) -> Result<Panel> {
    let (gaps, values) = (Gaps::of_closures(panel.stamps()).0, panel.column(0));
    let rows = (1..panel.rows()).filter(|row| gaps.binary_search(row).is_err());
    let (stamps, changes) = rows.map(|row| (panel.stamps()[row], values[row] - values[row - 1])).unzip();
    Panel::new(panel.names().to_vec(), stamps, vec![changes])
}

impl UnitRootTest {
    /// Also tests with one break of this kind, whose date is searched for.
    pub fn unknown_break(self, shift: Shift) -> Self {
        Self { breaks: vec![UNKNOWN.into()], shift: Some(shift), ..self }
    }

    /// Tests each series of the panel.
    pub fn run(&self, panel: &Panel) -> Result<UnitRoots> {
        self.inference.check_draws(self.draws)?;
        let broken = BreakModel::asked(self.trend, &self.breaks, self.shift, 0)?;
        Ok(UnitRoots {
            series: self.run.map("testing each series", panel.series(), |j| self.series(&panel.take(&[j]), broken))?,
            trend: self.trend,
            level: self.level,
            seed: self.run.seed,
            sample: panel.sample(),
            warnings: [panel.notes(), &panel.wild_cells()].concat(),
            panel: panel.clone(),
        })
    }

    /// Every series draws the same signs, so that its p-values do not depend on which others are tested.
    fn series(&self, panel: &Panel, broken: Option<BreakModel>) -> Result<SeriesRoots> {
        let Self { trend, inference, draws, level, run, .. } = self;
        let terms = if *trend == Deterministic::None { Deterministic::Constant } else { *trend };
        let own = Regressions::new(Adf::under(*inference, panel, *trend, self.diff_lags)?, self.bandwidth)?;
        let detrended = panel.with_values(vec![locally_detrended(panel.column(0), terms)]);
        let local = Adf::new(&detrended, Deterministic::None, Some(own.augmented.diff_lags))?;
        let (corrected, phillips_perron_bandwidth) = own.corrected()?;
        let mut tests = [
            UnitRootLaw::Tau.test(own.augmented.statistic, *trend, 1, *level, run)?,
            UnitRootLaw::DfGls.test(local.statistic, terms, 1, *level, run)?,
            UnitRootLaw::Tau.test(corrected, *trend, 1, *level, run)?,
        ];
        if *inference == Inference::Bootstrap {
            let sieve = Sieve::of_series(&own.augmented)?;
            let (drawn, local) = (own.in_draws(&sieve)?, local.in_draws(&sieve)?);
            let statistics = |draw: &Panel| {
                let [augmented, corrected] = drawn.again(draw.column(0).to_vec())?;
                Some([augmented, local.again(locally_detrended(draw.column(0), terms))?, corrected])
            };
            tests = sieve.tests(tests, statistics, *draws, *level, Stream::UnitRoot(0), run)?;
        }
        let ([adf, df_gls, phillips_perron], (kpss, kpss_bandwidth)) =
            (tests, kpss::test(panel, terms, self, Stream::Stationarity)?);

        // Changes are far from a unit root, where the modified criterion would spend the test's power on lags.
        let constant = if *trend == Deterministic::None { *trend } else { Deterministic::Constant };
        let differenced = changes(panel).and_then(|changes| Adf::new(&changes, constant, self.diff_lags)).ok();
        let adf_of_changes = differenced.map(|adf| adf.test(self, Stream::UnitRoot(1))).transpose()?;
        let order = if adf.rejects(*level) {
            Some(0)
        } else {
            adf_of_changes.map(|test| 2 - usize::from(test.rejects(*level)))
        };
        let (name, diff_lags) = (panel.names()[0].clone(), own.augmented.diff_lags);
        let found = broken.map(|model| zivot_andrews(model, panel, self)).transpose()?;
        Ok(SeriesRoots {
            name,
            adf,
            df_gls,
            phillips_perron,
            kpss,
            adf_of_changes,
            order,
            diff_lags,
            phillips_perron_bandwidth,
            kpss_bandwidth,
            zivot_andrews: found.as_ref().map(|found| found.test),
            break_date: found.as_ref().map(|found| found.date),
            break_search: found.map(|found| found.search),
        })
    }
}

impl SeriesRoots {
    /// What ADF and KPSS, whose null hypotheses are opposite, say together.
    pub fn verdict(&self, level: Level) -> &'static str {
        match (self.adf.rejects(level), self.kpss.rejects(level)) {
            (false, true) => "unit root",
            (true, false) => "stationary",
            (false, false) => "cannot tell",
            (true, true) => "tests disagree",
        }
    }
}
