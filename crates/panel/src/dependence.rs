//! Pesaran's (2004) test of whether the units move together.

use crate::PanelTest;
use crate::draws::{Statistics, UnitProcess, signs};
use crate::lanes::{dot, less, mean, root, squared};
use crate::members::Members;
use coint_core::{Error, Opt, Panel, Result, Test};
use coint_linalg::batch::Lanes;
use coint_monte_carlo::{Stream, bootstrap_test, normal_sf, sign_lanes};
use coint_single_equation::Deterministic;

/// Σ_{i<j} Σ_t z_it·z_jt, where z is a unit's residual with mean 0 and variance 1. It is half of
/// Σ_t (Σ_i z_it)² − Σz², which takes one pass over the units.
fn cross_products(members: &Members<'_>, mut residuals: impl FnMut(usize) -> Vec<Lanes>) -> Lanes {
    let (mut sums, mut own_squares) = (vec![Lanes::ZERO; members.calendar.len()], 0.0);
    for (unit, member) in members.all.iter().enumerate() {
        let (own, rows) = (residuals(unit), member.dates.len());
        let centred = less(&own, &[&vec![Lanes::splat(1.0); rows]], &[mean(own.iter().copied())]);
        let scale = root(Lanes::splat(rows as f64) / dot(&centred, &centred));
        member.dates.iter().zip(centred).for_each(|(&date, value)| sums[date] += value * scale);
        own_squares += rows as f64;
    }
    (sums.into_iter().fold(Lanes::ZERO, |total, sum| total + squared(sum)) - Lanes::splat(own_squares)) * 0.5
}

/// CD = √(T/pairs)·Σ_{i<j} ρ_ij of the `residuals`, and their mean correlation. Each pair counts by the dates it shares.
///
/// The null hypothesis is independence, so here alone each unit has signs of its own. Its draws are an autoregression,
/// since persistent residuals show large correlations by chance, and the textbook p-value takes those for dependence.
pub(crate) fn test(
    members: &Members<'_>,
    residuals: &[Panel],
    lags: usize,
    settings: &PanelTest,
) -> Result<(Test, f64)> {
    let mut present = vec![0.0; members.calendar.len()];
    members.all.iter().flat_map(|member| &member.dates).for_each(|&date| present[date] += 1.0);
    let pairs: f64 = present.iter().map(|units| units * (units - 1.0) / 2.0).sum();
    if pairs == 0.0 {
        let help = format!("check that {} names the units, and {} the column of time", Opt::By, Opt::Date);
        return Err(Error::input("no two units have a date in common", help));
    }
    let found =
        cross_products(members, |unit| residuals[unit].column(0).iter().copied().map(Lanes::splat).collect()).0[0];
    let PanelTest { draws, level, run, .. } = settings;
    let fitted =
        |unit: usize| UnitProcess::new(&residuals[unit], Deterministic::None, lags, &[0.0], |own| own.unrestricted());
    let processes = run.map("fitting each unit", residuals.len(), fitted)?;
    let sampler = Statistics(1, |rng: &mut _| {
        let drawn = |unit: usize| {
            // One more sign for the whole path, or the starting values would keep their correlation.
            let (signs, whole) = (signs(residuals[unit].rows(), rng), sign_lanes(rng));
            processes[unit].levels(|row| signs[row]).remove(0).into_iter().map(|level| level * whole).collect()
        };
        vec![cross_products(members, drawn).map(f64::abs)]
    });
    let statistic = found / pairs.sqrt();
    let textbook = Test::new(statistic, 2.0 * normal_sf(statistic.abs()));
    Ok((
        textbook.decided_by(bootstrap_test(run, Stream::Signs, &sampler, found.abs(), *draws, *level)?),
        (found / pairs).clamp(-1.0, 1.0),
    ))
}
