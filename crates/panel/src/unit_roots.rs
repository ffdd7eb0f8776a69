//! Whether a variable has a unit root in every unit.

use crate::PanelTest;
use crate::draws::{Means, Paths, Statistics, UnitProcess, drifts, observed, signs};
use crate::lanes::{Path, Triangle, mean};
use crate::members::{Member, Members};
use coint_core::{Result, Test};
use coint_linalg::batch::Lanes;
use coint_monte_carlo::{Stream, bootstrap_test};
use serde::Serialize;

/// The tests of one variable. Their null hypothesis is a unit root in every unit.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct PanelRoot {
    /// The variable.
    pub name: String,
    /// The test to act on, which is the mean ADF.
    pub test: Test,
    /// The mean of the units' ADF t-ratios (Im, Pesaran and Shin 2003).
    pub mean_adf: Test,
    /// The same beside the cross-sectional mean (Pesaran 2007), so it tests what is left once a common factor is
    /// taken out. It is undefined for a variable that all units share.
    pub cips: Option<Test>,
    /// The order in levels, which is one more than the lagged changes.
    pub lags: usize,
}

/// Minus the mean t-ratio of y_{t−1} in Δy_t = terms + Σ a_i Δy_{t−i} + φy_{t−1} + e_t. For CIPS, the regression also has
/// ȳ_{t−1} and Δȳ_t … Δȳ_{t−k+1}.
fn statistic(members: &Members<'_>, paths: Paths<'_>, lags: usize, is_cips: bool) -> Lanes {
    let means = is_cips.then(|| Means::of(members, paths));
    let t_ratio = |(unit, member): (usize, &Member<'_>)| {
        let (own, observations) = (paths(unit).remove(0), member.dates.len() - lags);
        let mean = means.as_ref().map(|means| Path::new(means.beside(member, 0)));
        let mut columns = members.term_columns(observations);
        columns
            .extend(mean.iter().flat_map(|mean| (0..lags).map(|lag| mean.change(lag, lags)).chain([mean.level(lags)])));
        columns.extend((1..lags).map(|lag| own.change(lag, lags)).chain([own.level(lags), own.change(0, lags)]));
        Triangle::of(&columns).pull(columns.len() - 1, observations + 1 - columns.len()).t_ratio()
    };
    -mean(members.all.iter().enumerate().map(t_ratio))
}

/// Draws each unit from an autoregression of its changes.
///
/// The draws of the mean ADF have no drift, as in the test of one series, so that growth that slows down does not pass
/// for a pull towards a mean. Those of CIPS need the drifts, which turn the cross-sectional mean into a trend.
pub(crate) fn test(members: &Members<'_>, variable: usize, lags: usize, settings: &PanelTest) -> Result<PanelRoot> {
    let PanelTest { draws, level, run, .. } = settings;
    let series = |unit: usize| members.all[unit].series.take(&[variable]);
    let of_sample = |is_cips| statistic(members, &|unit| observed(&series(unit)), lags, is_cips).0[0];
    let test = |found: f64, is_cips: bool| {
        let drifts = if is_cips { drifts(members, variable) } else { vec![0.0; members.all.len()] };
        let walk =
            |unit: usize| UnitProcess::new(&series(unit), members.terms, lags, &[drifts[unit]], |own| own.of_rank(0));
        let walks = run.map("fitting each unit", members.all.len(), walk)?;
        let sampler = Statistics(1, |rng: &mut _| {
            let signs = signs(members.calendar.len(), rng);
            vec![statistic(members, &|unit| walks[unit].paths(&members.all[unit], &signs), lags, is_cips)]
        });
        bootstrap_test(run, Stream::UnitRoot(0), &sampler, found, *draws, *level)
            .map(|test| Test { statistic: -found, ..test })
    };
    let mean_adf = test(of_sample(false), false)?;
    let cips = (!members.share(variable)).then(|| of_sample(true)).filter(|found| found.is_finite());
    let cips = cips.map(|found| test(found, true)).transpose()?;
    Ok(PanelRoot { name: series(0).names()[0].clone(), test: mean_adf, mean_adf, cips, lags })
}
