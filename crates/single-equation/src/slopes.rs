//! Intervals for the slopes of a cointegrating regression.

use crate::breaks::Break;
use crate::cointegrating::Equation;
use crate::{Coefficients, Deterministic, EngleGrangerTest};
use coint_bootstrap::{Engine, INTERVAL_DRAWS, Wild, studentised};
use coint_core::{Gaps, Interval, PValueSource, Panel, Result};
use coint_linalg::{Mat, dot};
use coint_monte_carlo::{Stream, draws_for};
use coint_regress::Columns;
use coint_var_model::{Design, Lags, Spec, Trend};

/// The multiplications of all draws that take about two seconds.
const BUDGET: f64 = 1e10;
/// Each row of a draw costs about so many besides its regressors' cross-products.
const ROW_WORK: usize = 400;

/// By default the rows times the square of DOLS's columns stay below this. It binds from a million rows of a pair on,
/// where further leads change the slope by far less than its error; but never below a few leads.
const DOLS_WORK: f64 = 1e10;
const FEW_LEADS: usize = 8;

/// DOLS and FMOLS on panels with the same dates.
pub(crate) struct Estimators<'a> {
    settings: &'a EngleGrangerTest,
    trend: Deterministic,
    at: Option<Break>,
    pub leads: usize,
    /// For each of the two, 0 on the rows whose changes span a closed market.
    weights: [Option<Vec<f64>>; 2],
}

impl<'a> Estimators<'a> {
    pub fn new(panel: &Panel, trend: Deterministic, at: Option<Break>, settings: &'a EngleGrangerTest) -> Self {
        let (rows, gaps) = (panel.rows(), Gaps::of_closures(panel.stamps()));
        let open = rows / (gaps.0.len() + 1);
        // Leads and lags cost rows at both ends, of which each regime must keep enough for its own coefficients.
        let spare = at.map_or(rows, |at| at.row.min(rows - at.row).saturating_sub(at.model.changing() + 1) / 2);
        let affordable = ((DOLS_WORK / rows as f64).sqrt() as usize / (2 * (panel.series() - 1))).max(FEW_LEADS);
        let most = (open / (8 * panel.series())).saturating_sub(1).min(spare).min(affordable);
        let leads = settings.leads.unwrap_or((((rows as f64).cbrt() / 2.0) as usize).min(most));
        let dynamic = gaps.weights(leads + 1..rows.saturating_sub(leads), -(leads as isize)..leads as isize + 1);
        Self { settings, trend, at, leads, weights: [dynamic, gaps.weights(1..rows, 0..1)] }
    }

    /// The two estimates, with the textbook errors or with the sandwich. `residuals` are those of OLS.
    pub fn of(&self, panel: &Panel, residuals: &[f64], is_robust: bool) -> Result<[Coefficients; 2]> {
        let (&Self { trend, at, leads, .. }, [dynamic, modified]) = (self, &self.weights);
        let (bandwidth, later) = (self.settings.bandwidth, Equation::new(panel, trend, at, 1..panel.rows()));
        Ok([
            Equation::with_changes(panel, trend, at, leads, dynamic.as_deref())?.dynamic(bandwidth, is_robust)?,
            later?.fully_modified(residuals, modified.as_deref(), bandwidth, is_robust)?,
        ])
    }

    /// Adds intervals to the `estimates`: the textbook ones without a `system`, and else the symmetric bootstrap-t.
    pub fn with_intervals(
        &self,
        mut estimates: [Coefficients; 2],
        panel: &Panel,
        residuals: &[f64],
        system: Option<&Design>,
    ) -> Result<[Coefficients; 2]> {
        let (EngleGrangerTest { draws, level, .. }, mut ratios) = (self.settings, vec![]);
        let (count, width) =
            (draws.unwrap_or(INTERVAL_DRAWS.max(draws_for(25, *level))), panel.series() * (2 * self.leads + 3));
        match system {
            Some(_)
                if draws.is_none() && (count * panel.rows()) as f64 * (width * width + ROW_WORK) as f64 > BUDGET =>
            {
                estimates = self.of(panel, residuals, true)?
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

    /// The series, with the first as it would be had the `estimates` no break.
    fn without_break(&self, panel: &Panel, estimates: &Coefficients) -> Panel {
        let Some(at) = self.at else { return panel.clone() };
        let terms =
            Columns::new(at.terms().into_iter().map(|(_, column)| column).collect(), 0..panel.rows()).to_matrix();
        let shifts =
            [&estimates.deterministic[self.trend as usize..], &estimates.slopes[panel.series() - 1..]].concat();
        let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
        for row in at.row..panel.rows() {
            let shifted: Vec<f64> =
                terms.row(row).iter().copied().chain(panel.columns().skip(1).map(|x| x[row])).collect();
            columns[0][row] -= dot(&shifts, &shifted);
        }
        panel.with_values(columns)
    }

    /// |b* − b|/error* on draws from the VECM whose one relation is the `truth`. The ratios do not depend on the size
    /// of a break, so the draws have none, and only their regressions do.
    fn ratios(&self, truth: &Coefficients, lags: usize, panel: &Panel, draws: usize) -> Result<Vec<[Vec<f64>; 2]>> {
        let (terms, panel, slopes) =
            (self.trend, &self.without_break(panel, truth), &truth.slopes[..panel.series() - 1]);
        let trend = if terms == Deterministic::Trend { Trend::RestrictedTrend } else { terms.trend() };
        let regression = Design::new(panel, &Spec { trend, lags: Lags::Levels(lags), ..Spec::default() })?.regress()?;
        let others: Vec<f64> = slopes.iter().chain(truth.deterministic[..terms as usize].get(1)).copied().collect();
        let relation = Mat::from_fn(others.len() + 1, 1, |i, _| if i == 0 { 1.0 } else { -others[i - 1] });
        let engine = Engine::new(&regression, Wild::new(&regression, regression.fit(relation)?).null_process().0);
        let ratios = |own: Coefficients| {
            let misses = own.slopes.iter().enumerate().map(|(j, found)| (found - slopes.get(j).unwrap_or(&0.0)).abs());
            misses.zip(own.standard_errors).map(|(miss, error)| miss / error.max(f64::MIN_POSITIVE)).collect()
        };
        let estimated = |draw: &Panel| {
            let residuals = Equation::new(draw, terms, self.at, 0..draw.rows()).ok()?.residuals();
            Some(self.of(draw, &residuals, false).ok()?.map(ratios))
        };
        engine.of_series(estimated).collect(draws, Stream::Bands, &self.settings.run)
    }
}
