//! Intervals for the slopes of a cointegrating regression.

use crate::cointegrating::Equation;
use crate::{Coefficients, Deterministic, EngleGrangerTest};
use coint_bootstrap::{Engine, INTERVAL_DRAWS, Wild, studentised};
use coint_core::{Gaps, Interval, PValueSource, Panel, Result};
use coint_linalg::Mat;
use coint_monte_carlo::{Stream, draws_for};
use coint_var_model::{Design, Lags, Spec, Trend};

/// The multiplications of all draws that take about two seconds.
const BUDGET: f64 = 1e10;
/// Each row of a draw costs about so many besides its regressors' cross-products.
const ROW_WORK: usize = 400;

/// DOLS and FMOLS on panels with the same dates.
pub(crate) struct Estimators<'a> {
    settings: &'a EngleGrangerTest,
    pub leads: usize,
    /// For each of the two, 0 on the rows whose changes span a closed market.
    weights: [Option<Vec<f64>>; 2],
}

impl<'a> Estimators<'a> {
    pub fn new(panel: &Panel, settings: &'a EngleGrangerTest) -> Self {
        let (rows, gaps) = (panel.rows(), Gaps::of_closures(panel.stamps()));
        let open = rows / (gaps.0.len() + 1);
        let leads = settings
            .leads
            .unwrap_or((((rows as f64).cbrt() / 2.0) as usize).min((open / (8 * panel.series())).saturating_sub(1)));
        let dynamic = gaps.weights(leads + 1..rows.saturating_sub(leads), -(leads as isize)..leads as isize + 1);
        Self { settings, leads, weights: [dynamic, gaps.weights(1..rows, 0..1)] }
    }

    /// The two estimates, with the textbook errors or with the sandwich.
    pub fn of(&self, panel: &Panel, is_robust: bool) -> Result<[Coefficients; 2]> {
        let (EngleGrangerTest { trend, bandwidth, .. }, [dynamic, modified]) = (self.settings, &self.weights);
        let residuals = Equation::new(panel, *trend, 0..panel.rows())?.residuals();
        Ok([
            Equation::with_changes(panel, *trend, self.leads, dynamic.as_deref())?.dynamic(*bandwidth, is_robust)?,
            Equation::new(panel, *trend, 1..panel.rows())?.fully_modified(
                &residuals,
                modified.as_deref(),
                *bandwidth,
                is_robust,
            )?,
        ])
    }

    /// Adds intervals to the `estimates`: the textbook ones without a `system`, and else the symmetric bootstrap-t.
    pub fn with_intervals(
        &self,
        mut estimates: [Coefficients; 2],
        panel: &Panel,
        system: Option<&Design>,
    ) -> Result<[Coefficients; 2]> {
        let (EngleGrangerTest { draws, level, .. }, mut ratios) = (self.settings, vec![]);
        let (count, width) =
            (draws.unwrap_or(INTERVAL_DRAWS.max(draws_for(25, *level))), panel.series() * (2 * self.leads + 3));
        match system {
            Some(_)
                if draws.is_none() && (count * panel.rows()) as f64 * (width * width + ROW_WORK) as f64 > BUDGET =>
            {
                estimates = self.of(panel, true)?
            }
            Some(system) => ratios = self.ratios(&estimates[0], system.lags(), panel, count)?,
            None => {}
        }
        for (estimator, own) in estimates.iter_mut().enumerate() {
            let (mut lower, mut upper) = (vec![], vec![]);
            for (j, (slope, error)) in own.slopes.iter().zip(&mut own.standard_errors).enumerate() {
                let found = studentised(*slope, *error, ratios.iter().map(|draw| draw[estimator][j]).collect(), *level);
                lower.push(slope - found.half_width);
                upper.push(slope + found.half_width);
                *error = found.error;
            }
            own.slopes_interval = Some(Interval { lower, upper });
            own.source = if ratios.is_empty() { own.source } else { PValueSource::Bootstrap };
        }
        Ok(estimates)
    }

    /// |b* − b|/error* on draws from the VECM whose one relation is the `truth`.
    fn ratios(&self, truth: &Coefficients, lags: usize, panel: &Panel, draws: usize) -> Result<Vec<[Vec<f64>; 2]>> {
        let terms = self.settings.trend;
        let trend = if terms == Deterministic::Trend { Trend::RestrictedTrend } else { terms.trend() };
        let regression = Design::new(panel, &Spec { trend, lags: Lags::Levels(lags), ..Spec::default() })?.regress()?;
        let others: Vec<f64> = truth.slopes.iter().chain(truth.deterministic.get(1)).copied().collect();
        let relation = Mat::from_fn(others.len() + 1, 1, |i, _| if i == 0 { 1.0 } else { -others[i - 1] });
        let engine = Engine::new(&regression, Wild::new(&regression, regression.fit(relation)?).null_process().0);
        let ratios = |own: Coefficients| {
            let misses = own.slopes.iter().zip(&truth.slopes).map(|(found, truth)| (found - truth).abs());
            misses.zip(own.standard_errors).map(|(miss, error)| miss / error.max(f64::MIN_POSITIVE)).collect()
        };
        engine.of_series(|panel| Some(self.of(panel, false).ok()?.map(ratios))).collect(
            draws,
            Stream::Bands,
            &self.settings.run,
        )
    }
}
