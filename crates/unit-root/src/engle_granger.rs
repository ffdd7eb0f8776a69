use crate::cointegrating::Equation;
use crate::dickey_fuller::phillips_perron;
use crate::{Adf, Coefficients, Deterministic, UnitRootLaw};
use coint_core::{
    Cell, Chart, Document, Error, Figure, Layer, Level, Opt, Panel, Report, Result, Sample, Table, Test, Warning,
    format_p_value, listed, row,
};
use coint_monte_carlo::Run;
use serde::{Deserialize, Serialize};

/// The settings of the single-equation analysis: the first series regressed on the others.
///
/// ```
/// let pair = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let result = coint_unit_root::EngleGrangerTest::default().run(&pair)?;
/// assert!(result.test.p_value < 0.001 && (result.dols.slopes[0] - 1.0).abs() < 0.1);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EngleGrangerTest {
    /// The deterministic terms of the regression.
    pub trend: Deterministic,
    /// The lagged changes in the test \[default: by Akaike's criterion\].
    pub diff_lags: Option<usize>,
    /// The Bartlett bandwidth \[default: by Newey and West's rule\].
    pub bandwidth: Option<usize>,
    /// The leads, and as many lags, of DOLS \[default: rows^⅓/2, if the sample allows\].
    pub leads: Option<usize>,
    /// The level of the tests.
    pub level: Level,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

/// The result of an [`EngleGrangerTest`]. The null hypothesis of both tests is no cointegration.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct EngleGranger {
    /// Engle and Granger's (1987) ADF test of the OLS residuals.
    pub test: Test,
    /// Phillips and Ouliaris's (1990) Z_t.
    pub phillips_ouliaris: Test,
    /// Ordinary least squares.
    pub ols: Coefficients,
    /// Dynamic OLS.
    pub dols: Coefficients,
    /// Fully modified OLS.
    pub fmols: Coefficients,
    /// The lagged changes in the test.
    pub diff_lags: usize,
    /// The bandwidth of Z_t.
    pub bandwidth: usize,
    /// The leads and lags of DOLS.
    pub leads: usize,
    /// The deterministic terms.
    pub trend: Deterministic,
    /// The level.
    pub level: Level,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    residuals: Panel,
}

impl EngleGrangerTest {
    /// Tests and estimates the relation.
    pub fn run(&self, panel: &Panel) -> Result<EngleGranger> {
        let (rows, count) = (panel.rows(), panel.series());
        if count < 2 {
            return Err(Error::input(
                "a cointegrating regression needs two series or more",
                "give more, or use `coint unit-root` for one",
            ));
        }
        self.leads.map_or(Ok(()), |leads| coint_core::ensure(Opt::Leads, leads, 0..=1000))?;
        let leads =
            self.leads.unwrap_or((((rows as f64).cbrt() / 2.0) as usize).min((rows / (8 * count)).saturating_sub(1)));
        let plain = Equation::new(panel, self.trend, 0..rows, 0..0)?;
        let dynamic = Equation::new(
            panel,
            self.trend,
            leads + 1..rows.saturating_sub(leads),
            -(leads as isize)..leads as isize + 1,
        )?;
        let residuals = panel.take(&[0]).with_values(vec![plain.residuals()]);
        let adf = Adf::new(&residuals, Deterministic::None, self.diff_lags)?;
        let (corrected, bandwidth) = phillips_perron(&residuals, Deterministic::None, self.bandwidth)?;
        let law = UnitRootLaw::Tau.law(self.trend, count, &self.run)?;
        Ok(EngleGranger {
            test: crate::laws::lower_test(&law, adf.statistic, self.level),
            phillips_ouliaris: crate::laws::lower_test(&law, corrected, self.level),
            ols: plain.plain(),
            dols: dynamic.dynamic(self.bandwidth)?,
            fmols: Equation::new(panel, self.trend, 1..rows, 0..0)?
                .fully_modified(residuals.column(0), self.bandwidth)?,
            diff_lags: adf.diff_lags,
            bandwidth,
            leads,
            trend: self.trend,
            level: self.level,
            sample: panel.sample(),
            warnings: panel.notes().to_vec(),
            residuals,
        })
    }
}

impl Report for EngleGranger {
    fn document(&self) -> Document<'_> {
        let (mut document, names) = (Document::default(), &self.sample.columns);
        let finding =
            if self.test.rejects(self.level) { "is cointegrated" } else { "shows no evidence of cointegration" };
        document.say(
            format!(
                "At the {} level, `{}` {finding} with {} (p = {}).",
                self.level,
                names[0],
                listed(&names[1..]),
                format_p_value(self.test.p_value)
            )
            .replace("= <", "< "),
        );
        document.say(format!("Sample: {}. The regression has {}.", self.sample, self.trend.trend().description()));
        let tests = [
            (format!("Engle-Granger, {} lagged changes", self.diff_lags), self.test),
            (format!("Phillips-Ouliaris, bandwidth {}", self.bandwidth), self.phillips_ouliaris),
        ];
        let rows =
            tests.map(|(name, test)| row![name, test.statistic, test.critical_value, Cell::PValue(test.p_value)]);
        document.show(Table::new(
            "tests",
            "Tests of no cointegration",
            ["test", "statistic", &format!("{} critical", self.level), "p-value"],
            rows,
        ));
        let fits = [&self.ols, &self.dols, &self.fmols];
        let slopes = names[1..].iter().enumerate().map(|(j, name)| {
            [row![name], fits.map(|fit| row![fit.slopes[j], fit.standard_errors[j]]).concat()].concat()
        });
        let terms = (0..self.ols.deterministic.len()).map(|j| {
            [row![["const", "trend"][j]], fits.map(|fit| row![fit.deterministic[j], Cell::Empty]).concat()].concat()
        });
        let title = format!(
            "Estimates. DOLS has {} leads and lags; only its and FMOLS's standard errors are valid for tests.",
            self.leads
        );
        document.show(
            Table::new(
                "estimates",
                title,
                ["regressor", "OLS", "s.e. OLS", "DOLS", "s.e. DOLS", "FMOLS", "s.e. FMOLS"],
                slopes.chain(terms),
            )
            .on_screen(20),
        );
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let (stamps, title) = (self.residuals.stamps(), format!("The OLS residual of {}", self.sample.columns[0]));
        vec![Figure::stacked(
            "residuals",
            [Chart::over_time(title, stamps, "residual")
                .with("", Layer::series(stamps, self.residuals.column(0).iter().copied()))],
        )]
    }
}

coint_core::display_as_document!(EngleGranger);
