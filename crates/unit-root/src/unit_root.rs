use crate::dickey_fuller::phillips_perron;
use crate::laws::LOCAL_ROOTS;
use crate::long_run::{bandwidth, long_run_variance};
use crate::{Adf, Deterministic, UnitRootLaw};
use coint_core::{Cell, Document, Figure, Level, Panel, Report, Result, Sample, Table, Test, Warning, row};
use coint_linalg::{Mat, Matrix, dot};
use coint_monte_carlo::Run;
use serde::{Deserialize, Serialize};

/// The settings of the four unit-root tests.
///
/// ```
/// let walks = coint_var_model::Simulation::default().run()?;
/// let tests = coint_unit_root::UnitRootTest::default().run(&walks.changes()?)?;
/// assert!(tests.series.iter().all(|series| series.adf.p_value < 0.001));
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct UnitRootTest {
    /// The deterministic terms. DF-GLS and KPSS always have at least a constant.
    pub trend: Deterministic,
    /// The lagged changes in ADF and DF-GLS \[default: by Akaike's criterion\].
    pub diff_lags: Option<usize>,
    /// The Bartlett bandwidth of Phillips–Perron and KPSS \[default: by Newey and West's rule\].
    pub bandwidth: Option<usize>,
    /// The level of the critical values and verdicts.
    pub level: Level,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// The tests of one series, with asymptotic p-values.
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
    /// The lagged changes of ADF and DF-GLS.
    pub diff_lags: usize,
    /// The bandwidth of Phillips–Perron.
    pub phillips_perron_bandwidth: usize,
    /// The bandwidth of KPSS.
    pub kpss_bandwidth: usize,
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
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    panel: Panel,
}

/// A series less the terms that are fitted to its quasi-differences y_t − root·y_{t−1}.
fn detrended(values: &[f64], terms: Deterministic, root: f64) -> Vec<f64> {
    let (count, width) = (values.len(), terms as usize);
    let data = Mat::from_fn(count, width + 1, |t, j| {
        if j == width { values[t] - values[0] } else { (t as f64 / count as f64).powi(j as i32) }
    });
    let quasi = Mat::from_fn(count, width + 1, |t, j| data[(t, j)] - if t > 0 { root * data[(t - 1, j)] } else { 0.0 });
    let (regressors, target) = quasi.split_at_col(width);
    let lower = regressors.gram().cholesky().expect("a constant and a trend on three or more rows");
    (data.get(.., width..)
        - data.get(.., ..width).times(lower.solve_lower_t(lower.solve_lower(regressors.t_times(target)))))
    .column_vec(0)
}

impl UnitRootTest {
    /// Tests each series of the panel.
    pub fn run(&self, panel: &Panel) -> Result<UnitRoots> {
        let series = self.run.map("testing series", panel.series(), |j| self.series(&panel.take(&[j])))?;
        Ok(UnitRoots {
            series,
            trend: self.trend,
            level: self.level,
            sample: panel.sample(),
            warnings: panel.notes().to_vec(),
            panel: panel.clone(),
        })
    }

    fn series(&self, panel: &Panel) -> Result<SeriesRoots> {
        let (values, size) = (panel.column(0), panel.rows() as f64);
        let test = |law: UnitRootLaw, statistic: f64, terms: Deterministic| {
            law.test(statistic, terms, 1, self.level, &self.run)
        };
        let (adf, (corrected, phillips_perron_bandwidth)) =
            (Adf::new(panel, self.trend, self.diff_lags)?, phillips_perron(panel, self.trend, self.bandwidth)?);

        let terms = if self.trend == Deterministic::None { Deterministic::Constant } else { self.trend };
        let local = panel.with_values(vec![detrended(values, terms, 1.0 + LOCAL_ROOTS[terms as usize - 1] / size)]);
        let residuals = detrended(values, terms, 0.0);
        let sums: Vec<f64> =
            residuals.iter().scan(0.0, |sum, residual| Some(*sum + residual).inspect(|next| *sum = *next)).collect();
        let kpss_bandwidth = bandwidth(&residuals, self.bandwidth)?;
        Ok(SeriesRoots {
            name: panel.names()[0].clone(),
            adf: test(UnitRootLaw::Tau, adf.statistic, self.trend)?,
            df_gls: test(
                UnitRootLaw::DfGls,
                Adf::new(&local, Deterministic::None, Some(adf.diff_lags))?.statistic,
                terms,
            )?,
            phillips_perron: test(UnitRootLaw::Tau, corrected, self.trend)?,
            kpss: test(
                UnitRootLaw::Kpss,
                dot(&sums, &sums) / (size * size * long_run_variance(&residuals, kpss_bandwidth)),
                terms,
            )?,
            diff_lags: adf.diff_lags,
            phillips_perron_bandwidth,
            kpss_bandwidth,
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

impl Report for UnitRoots {
    fn document(&self) -> Document<'_> {
        let count = |verdict: &str| self.series.iter().filter(|series| series.verdict(self.level) == verdict).count();
        let (roots, stationary, mut document) = (count("unit root"), count("stationary"), Document::default());
        let (total, level) = (self.series.len(), self.level);
        document.say(format!(
            "Of {total} series at the {level} level: {roots} with a unit root, {stationary} stationary, {} unclear.",
            total - roots - stationary
        ));
        document.say(format!("Sample: {}. The regressions have {}.", self.sample, self.trend.trend().description()));
        let row = |series: &SeriesRoots| {
            let tests = [series.adf, series.df_gls, series.phillips_perron, series.kpss]
                .map(|test| row![test.statistic, Cell::PValue(test.p_value)]);
            [row![&series.name, series.diff_lags], tests.concat(), row![series.verdict(level)]].concat()
        };
        let header = ["series", "lags", "ADF", "p ADF", "DF-GLS", "p GLS", "PP", "p PP", "KPSS", "p KPSS", "verdict"];
        let title = "ADF, DF-GLS and Phillips-Perron test for a unit root, and KPSS for stationarity. The verdict joins ADF and KPSS.";
        document.show(Table::new("unit-roots", title, header, self.series.iter().map(row)).on_screen(30));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        vec![Figure::stacked("series", [self.panel.chart()])]
    }
}

coint_core::display_as_document!(UnitRoots);
