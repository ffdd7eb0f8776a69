//! P-values from simulation, and from the textbook laws.

use crate::{Run, Sampler, Stream};
use coint_core::{Error, Level, Opt, Result, Test, ensure};
use statrs::function::{beta::beta_reg, gamma::gamma_ur};
use std::ops::ControlFlow;

/// The most draws that a bootstrap takes.
pub const MOST_DRAWS: usize = 100_000_000;

/// Exceedances that settle a non-rejection. At the 5% level the usual run has 999 draws.
const SETTLED: usize = 50;
/// A run of this many over the level, with no exceedance at all, settles a rejection.
const CLEAR_RUN: f64 = 10.0;
/// A close call gets up to so many usual runs, which cuts its simulation error to a third.
const CLOSE_CALL_RUNS: usize = 10;

/// Compares `observed` with simulated statistics: p = (1 + exceedances)/(1 + draws).
/// A draw that fails counts as an exceedance.
///
/// Without `draws`, the usual run is 50/level − 1 long, and it stops once its verdict is certain:
///
/// - at an exceedance from the 50th on, with p = exceedances/draws (Besag and Clifford 1991).
/// - after 10/level − 1 draws with no exceedance. The chance that the full run would disagree with
///   this rejection is below 5·10⁻⁶ times the level.
///
/// It does not stop on a [close call](Test::is_close_call), but goes on for up to ten such runs.
pub fn bootstrap_test<'a>(
    run: &Run,
    stream: impl Into<Stream<'a>>,
    sampler: &dyn Sampler,
    observed: f64,
    draws: Option<usize>,
    level: Level,
) -> Result<Test> {
    Ok(bootstrap_tests(run, stream, sampler, &[observed], draws, level)?[0])
}

/// [`bootstrap_test`] of several values against the same draws. The first decides when to stop.
pub fn bootstrap_tests<'a>(
    run: &Run,
    stream: impl Into<Stream<'a>>,
    sampler: &dyn Sampler,
    observed: &[f64],
    draws: Option<usize>,
    level: Level,
) -> Result<Vec<Test>> {
    let run_of = |count: f64| (count / level.get() - 1e-9).ceil() as usize - 1;
    if let Some(draws) = draws {
        ensure(Opt::Draws, draws, 0..=MOST_DRAWS)?;
        if draws < run_of(1.0) {
            let message = format!("{draws} draws can never reject at the {level} level");
            return Err(Error::usage(message, format!("use {} or more, or leave it out", Opt::Draws.set(run_of(1.0)))));
        }
    }
    let (usual, may_stop) = (run_of(SETTLED as f64) + 1, draws.is_none());
    let (mut done, mut counts, mut extra) = (0usize, vec![0; observed.len()], 1);
    let test = |observed: f64, count: usize, done: usize, extra: usize| {
        Test::simulated(observed, (count + extra) as f64 / (done + extra) as f64, done, level)
    };
    run.draw(stream, sampler, 0..draws.unwrap_or(CLOSE_CALL_RUNS * usual - 1) as u64, |draw| {
        let exceeds = |observed: f64| draw[0] >= observed || draw[0].is_nan();
        done += 1;
        counts.iter_mut().zip(observed).for_each(|(count, &observed)| *count += usize::from(exceeds(observed)));
        let is_lost = exceeds(observed[0]) && counts[0] >= SETTLED && counts[0] as f64 > level.get() * done as f64;
        let is_due = is_lost || (done + 1).is_multiple_of(usual);
        let is_certain = (counts[0] == 0 && done == run_of(CLEAR_RUN))
            || (is_due && !test(observed[0], counts[0], done, usize::from(!is_lost)).is_close_call);
        if !(may_stop && is_certain) {
            return ControlFlow::Continue(());
        }
        extra = usize::from(!is_lost);
        ControlFlow::Break(())
    })?;
    let test = |(&observed, count): (&f64, usize)| test(observed, count, done, extra);
    Ok(observed.iter().zip(counts).map(test).collect())
}

/// The quantile of sorted values, interpolated between the two nearest.
pub fn quantile_of_sorted(sorted: &[f64], probability: f64) -> f64 {
    let position = probability * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + position.fract() * (above - below)
}

/// P(χ² > x) with `df` degrees of freedom.
pub fn chi_squared_sf(x: f64, df: f64) -> f64 {
    match x {
        f64::INFINITY => 0.0,
        _ if x > 1e-300 && df > 0.0 => gamma_ur(df / 2.0, x / 2.0),
        _ => 1.0,
    }
}

/// P(F > x) with these degrees of freedom.
pub fn f_sf(x: f64, numerator: f64, denominator: f64) -> f64 {
    if x > 0.0 && numerator > 0.0 && denominator > 0.0 {
        beta_reg(denominator / 2.0, numerator / 2.0, denominator / (denominator + numerator * x))
    } else {
        1.0
    }
}

#[test]
fn a_close_call_gets_more_draws_and_the_level_holds() {
    struct Uniform;
    impl Sampler for Uniform {
        fn worker(&self) -> crate::Worker<'_> {
            Box::new(|rng, out| out.fill_with(|| rand::RngExt::random(rng)))
        }
    }
    let test = |p_value: f64, seed: u64| {
        bootstrap_test(&Run::seeded(seed), "test", &Uniform, 1.0 - p_value, None, Level::default()).unwrap()
    };
    let [clear, near, close, lost] = [1e-9, 0.035, 0.05, 0.5].map(|p_value| test(p_value, 1));
    assert_eq!((clear.draws, close.draws, close.is_close_call), (Some(199), Some(9999), true));
    assert!(!near.is_close_call && lost.draws < Some(150) && !lost.is_close_call);
    assert!((0..200).all(|seed| test(0.04, seed).p_value <= 0.05 && test(0.06, seed).p_value > 0.05));
}
