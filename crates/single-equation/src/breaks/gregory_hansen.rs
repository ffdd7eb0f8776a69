//! The test of Gregory and Hansen (1996): the least Dickey–Fuller t-ratio, over the dates of a break, of the residual
//! of a cointegrating regression that shifts at that date.

use super::{Break, BreakModel, Candidates, Found, residual_sums};
use crate::cointegrating::Equation;
use crate::sieve::Sieve;
use crate::{Adf, Deterministic, EngleGrangerTest};
use coint_core::{Error, Inference, Opt, Panel, Result, ensure};
use coint_monte_carlo::Stream;
use coint_regress::candidate_rows;

/// A search holds the products of all pairs of series at every lag, and a draw of this many takes about 0.1 s.
pub(super) const MOST_REGRESSORS: usize = 100;
/// The multiplications of one search that take about a minute.
const MOST_WORK: f64 = 1e12;

/// The share of the squares that is left at each date, and the t-ratio.
fn search(model: BreakModel, panel: &Panel, diff_lags: usize) -> Result<[Candidates; 2]> {
    ensure(Opt::DiffLags, diff_lags, 0..=999)?;
    let (rows, changing, width) = (panel.rows(), model.changing(), model.terms as usize + panel.series());
    let needed = (width + changing + 1).max(2 * diff_lags + 4);
    if rows < needed {
        return Err(Error::TooFewRows { rows, needed, purpose: "a search for a break".into() });
    }
    if rows as f64 * (diff_lags + 2) as f64 * ((diff_lags.pow(2) / 6 + 2 * width.pow(2)) as f64) > MOST_WORK {
        let message = format!("a search of {rows} rows with {diff_lags} lagged changes would take too long");
        return Err(Error::input(message, format!("lower {}, or use {}", Opt::DiffLags, Opt::Resample)));
    }
    let dates = candidate_rows(rows, changing + 1, changing + 1)?;
    let equation = Equation::new(panel, model.terms, None, 0..rows)?;
    let found = residual_sums::search(model, &equation.fit, diff_lags, dates.clone());
    Ok(found.map(|values| Candidates { first: dates.start, values }))
}

/// The t-ratio at each date.
pub(super) fn t_ratios(model: BreakModel, panel: &Panel, diff_lags: usize) -> Result<Candidates> {
    search(model, panel, diff_lags).map(|[_, ratios]| ratios)
}

/// Tests the regression of the first series on the others.
///
/// The lags are chosen once, on the residual at the date of the least squares. A change across a closed market counts
/// like any other, in the statistic and in the draws.
pub(crate) fn gregory_hansen(model: BreakModel, dated: &Panel, settings: &EngleGrangerTest) -> Result<Found> {
    let EngleGrangerTest { inference, draws, level, run, .. } = settings;
    if model.regressors > MOST_REGRESSORS {
        let message =
            format!("a search for a break takes up to {MOST_REGRESSORS} regressors, not {}", model.regressors);
        return Err(Error::input(message, format!("choose fewer with {}", Opt::Columns)));
    }
    let panel = &Panel::from_columns(dated.names().iter().zip(dated.columns()))?;
    let adf_at = |row: usize, diff_lags: Option<usize>| {
        let residuals = Equation::new(panel, model.terms, Some(Break { model, row }), 0..panel.rows())?.residuals();
        Adf::under(*inference, &panel.take(&[0]).with_values(vec![residuals]), Deterministic::None, diff_lags)
    };
    let closest = search(model, panel, 0)?[0].best(panel)?.0;
    let Adf { statistic, diff_lags, .. } = adf_at(closest, settings.diff_lags)?;
    let ratios = t_ratios(model, panel, diff_lags)?;
    // Where a shift dwarfs the residual, the sums have no digits left at its very date.
    let best = ratios.best(panel)?.0;
    let other = adf_at(best, Some(diff_lags))?.statistic;
    let (row, statistic) = if other <= statistic { (best, other) } else { (closest, statistic) };

    let test = model.test(statistic, (*inference, *level, run), |textbook| {
        let sieve = Sieve::new(&settings.system(panel, model.terms)?, true)?;
        let statistic = |draw: &Panel| Some([model.statistic(draw, sieve.scaled(diff_lags)).ok()?]);
        sieve.tests([textbook], statistic, *draws, *level, Stream::BreakSearch, run).map(|[test]| test)
    })?;
    let found = ratios.found(model, dated, row, diff_lags, test);
    // The published date is that of the least t-ratio. It tends to miss a large shift by a row or two, since the spike
    // that this leaves in the residual looks like fast adjustment. The least squares do not.
    let row = if *inference == Inference::Asymptotic { row } else { closest };
    Ok(Found { at: Break { model, row }, date: dated.stamps()[row], ..found })
}
