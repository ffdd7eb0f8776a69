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
const CLEAR_RUN: usize = 10;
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
    let mut tests = Exceedances::each(observed, draws, level)?;
    run.draw(stream, sampler, 0..tests[0].most as u64, |draw| {
        tests.iter_mut().for_each(|test| test.add(draw[0]));
        if tests[0].is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(tests.iter().map(|test| Exceedances { is_lost: tests[0].is_lost, ..*test }.test()).collect())
}

/// [`bootstrap_test`] of each statistic of the sampler, on one set of draws. Each takes as many as it needs.
pub fn bootstrap_each<'a>(
    run: &Run,
    stream: impl Into<Stream<'a>>,
    sampler: &dyn Sampler,
    observed: &[f64],
    draws: Option<usize>,
    level: Level,
) -> Result<Vec<Test>> {
    let mut tests = Exceedances::each(observed, draws, level)?;
    run.draw(stream, sampler, 0..tests[0].most as u64, |draw| {
        tests.iter_mut().zip(draw).filter(|(test, _)| !test.is_settled).for_each(|(test, &value)| test.add(value));
        if tests.iter().all(|test| test.is_settled) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(tests.iter().map(Exceedances::test).collect())
}

/// The fewest draws among which `count` exceedances, the observed statistic included, reject at `level`.
pub fn draws_for(count: usize, level: Level) -> usize {
    (count as f64 / level.get() - 1e-9).ceil() as usize - 1
}

/// Refuses a number of draws that could never reject.
pub fn check_draws(draws: usize, level: Level) -> Result<()> {
    ensure(Opt::Draws, draws, 0..=MOST_DRAWS)?;
    if draws < draws_for(1, level) {
        let message = format!("{draws} draws can never reject at the {level} level");
        return Err(Error::usage(
            message,
            format!("use {} or more, or leave it out", Opt::Draws.set(draws_for(1, level))),
        ));
    }
    Ok(())
}

/// One test in progress.
#[derive(Clone, Copy)]
struct Exceedances {
    observed: f64,
    level: Level,
    most: usize,
    may_stop: bool,
    count: usize,
    done: usize,
    is_settled: bool,
    /// Whether it stopped at an exceedance.
    is_lost: bool,
}

impl Exceedances {
    fn each(observed: &[f64], draws: Option<usize>, level: Level) -> Result<Vec<Self>> {
        draws.map_or(Ok(()), |draws| check_draws(draws, level))?;
        let most = draws.unwrap_or(draws_for(CLOSE_CALL_RUNS * SETTLED, level));
        let start = |&observed: &f64| Self {
            observed,
            level,
            most,
            may_stop: draws.is_none(),
            count: 0,
            done: 0,
            is_settled: false,
            is_lost: false,
        };
        Ok(observed.iter().map(start).collect())
    }

    fn add(&mut self, draw: f64) {
        let exceeds = draw >= self.observed || draw.is_nan();
        (self.done, self.count) = (self.done + 1, self.count + usize::from(exceeds));
        let is_lost = exceeds && self.count >= SETTLED && self.count as f64 > self.level.get() * self.done as f64;
        let is_due = is_lost || (self.done + 1).is_multiple_of(draws_for(SETTLED, self.level) + 1);
        let is_clear = self.count == 0 && self.done == draws_for(CLEAR_RUN, self.level);
        self.is_settled = self.may_stop && (is_clear || (is_due && !Self { is_lost, ..*self }.test().is_close_call));
        self.is_lost = is_lost && self.is_settled;
    }

    fn test(&self) -> Test {
        let own = usize::from(!self.is_lost);
        Test::simulated(self.observed, (self.count + own) as f64 / (self.done + own) as f64, self.done, self.level)
    }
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
