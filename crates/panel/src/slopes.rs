//! The long-run slopes of the first variable on the others, and their intervals.

use crate::PanelTest;
use crate::draws::{Means, Paths, Statistics, observed, of_data, signs, systems};
use crate::lanes::{Path, less, mean, root, squared};
use crate::members::Members;
use crate::pooled::{LongRun, Pooled};
use crate::regressions::{ErrorCorrection, in_levels};
use coint_bootstrap::studentised;
use coint_core::{Interval, Level, Result, Test};
use coint_linalg::batch::{LANES, Lanes};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::{Rng, Stream, normal, quantile_of_sorted};
use coint_single_equation::Deterministic;
use serde::Serialize;

/// A draw's pooled slopes are within a hundredth of a standard error of their maximum.
const DRAW_TOLERANCE: f64 = 1e-4;
/// In short samples a unit's likelihood ratio is about this much for each slope, although its slopes are the shared ones.
const RATIO_BY_CHANCE: f64 = 2.0;
/// A mean's standard error up to this quantile of the draws' is no sign of a spread among the true slopes.
const ERROR_BY_CHANCE: f64 = 0.9;
/// In T rows, least squares overstates the share of a gap that closes by about this over T (Kendall 1954).
const ADJUSTMENT_BIAS: f64 = 4.0;
/// The draws that are kept have at most so many values (160 MB).
const MOST_VALUES: usize = 20_000_000;

/// One estimate of the long-run slopes of the first variable on the others.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct PanelSlopes {
    /// One for each further variable.
    pub slopes: Vec<f64>,
    /// The errors that would give the intervals under the normal law.
    pub standard_errors: Vec<f64>,
    /// The symmetric bootstrap-t intervals.
    pub slopes_interval: Interval,
    /// Those of a slope of 0.
    pub p_values: Vec<f64>,
    /// The errors that other programs print, which take the units for independent.
    pub textbook_errors: Vec<f64>,
}

/// All that is found about the slopes.
pub(crate) struct Slopes {
    pub pmg: PanelSlopes,
    pub mean_group: PanelSlopes,
    pub in_levels: PanelSlopes,
    pub cce: Option<PanelSlopes>,
    pub shared: Test,
    /// The adjustment and the long-run slopes of each unit.
    pub units: Vec<(f64, Vec<f64>)>,
}

/// The slopes of each unit, by each method.
#[derive(Default)]
struct UnitSlopes {
    long_runs: Vec<LongRun>,
    dynamic: Vec<Vec<Lanes>>,
    in_levels: Vec<Vec<Lanes>>,
    /// Beside the cross-sectional means; empty if none is used.
    augmented: Vec<Vec<Lanes>>,
}

impl UnitSlopes {
    /// CCE has the means of the `averaged` variables.
    fn of(members: &Members<'_>, paths: Paths<'_>, lags: usize, averaged: &[usize]) -> Self {
        let (means, mut all) = ((!averaged.is_empty()).then(|| Means::of(members, paths)), Self::default());
        for (unit, member) in members.all.iter().enumerate() {
            let own = paths(unit);
            let model = ErrorCorrection::new(members, &own, lags);
            let long_run = LongRun { triangle: model.long_run(), observations: model.observations as f64 };
            all.dynamic.push(long_run.slopes());
            all.long_runs.push(long_run);
            all.in_levels.push(in_levels(members, &own, &[]).0);
            if let Some(means) = &means {
                let means: Vec<_> = averaged.iter().map(|&variable| means.beside(member, variable)).collect();
                all.augmented.push(in_levels(members, &own, &means).0);
            }
        }
        all
    }

    /// The mean group, the static mean and perhaps CCE: of each its slopes, and then their errors.
    fn means(&self) -> Vec<Lanes> {
        let groups = [&self.dynamic, &self.in_levels, &self.augmented].into_iter().filter(|group| !group.is_empty());
        groups.flat_map(|group| group_mean(group)).flatten().collect()
    }

    /// The likelihood may have several maxima. Each lane starts elsewhere: from the two mean groups, from the median
    /// slopes, and from those of five single units.
    fn starts(&self) -> Vec<Lanes> {
        let [in_levels, dynamic] = [&self.in_levels, &self.dynamic].map(|group| group_mean(group)[0].clone());
        let start = |j: usize| {
            let median = quantile(self.dynamic.iter().map(|unit| unit[j].0[0]), 0.5);
            let of_unit = |lane: usize| self.dynamic[(lane - 3) * self.dynamic.len() / (LANES - 3)][j].0[0];
            Lanes::from_fn(|lane| {
                [in_levels[j].0[0], dynamic[j].0[0], median].get(lane).copied().unwrap_or_else(|| of_unit(lane))
            })
        };
        (0..dynamic.len()).map(start).collect()
    }

    /// The slopes of each unit, drawn towards the `pooled` ones by the part of its likelihood ratio that chance explains.
    fn shrunk(&self, pooled: &[Lanes]) -> Vec<Vec<f64>> {
        let of = |(long_run, own): (&LongRun, &Vec<Lanes>)| {
            let chance = RATIO_BY_CHANCE * pooled.len() as f64;
            let share = 1.0 - chance / long_run.likelihood_ratio(pooled).0[0].max(chance);
            own.iter().zip(pooled).map(|(own, pooled)| pooled.0[0] + share * (own.0[0] - pooled.0[0])).collect()
        };
        self.long_runs.iter().zip(&self.dynamic).map(of).collect()
    }
}

fn quantile(values: impl Iterator<Item = f64>, probability: f64) -> f64 {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_by(f64::total_cmp);
    quantile_of_sorted(&sorted, probability)
}

/// The mean of the units' slopes, and its error from their spread (Pesaran and Smith 1995).
fn group_mean(units: &[Vec<Lanes>]) -> [Vec<Lanes>; 2] {
    let of = |j: usize| {
        let centre = mean(units.iter().map(|unit| unit[j]));
        (centre, root(mean(units.iter().map(|unit| squared(unit[j] - centre))) * (units.len() as f64 - 1.0).recip()))
    };
    <(Vec<_>, Vec<_>)>::from_iter((0..units[0].len()).map(of)).into()
}

/// So many `statistics` of each draw, in which each unit follows a VECM whose one relation has its `truths` as slopes.
///
/// The unit's y is then replaced by its gap from that relation. So every slope is truly 0, and an estimate is its error.
fn draws(
    members: &Members<'_>,
    lags: usize,
    truths: &[Vec<f64>],
    settings: &PanelTest,
    Statistics(width, statistics): Statistics<impl Fn(Paths<'_>) -> Vec<Lanes> + Sync>,
) -> Result<Vec<Vec<f64>>> {
    // The series have lost their trends, so the relation has none.
    let rows = members.variables() + usize::from(members.terms == Deterministic::Trend);
    let relation =
        |unit: usize| Mat::from_fn(rows, 1, |i, _| if i == 0 { 1.0 } else { -truths[unit].get(i - 1).unwrap_or(&0.0) });
    // Draws that adjust as fast as the estimates say would find their slopes more easily than the data does.
    let models = systems(members, lags, &settings.run, |unit, own| {
        let fit = own.fit(relation(unit))?;
        let speed = -fit.beta.subrows(0, fit.alpha.nrows()).t_times(&fit.alpha)[(0, 0)];
        let bias = ADJUSTMENT_BIAS / members.all[unit].dates.len() as f64;
        let alpha = fit.alpha.scaled(if speed > 0.0 { (1.0 - bias / speed).max(0.5) } else { 1.0 });
        fit.with_alpha(alpha)
    })?;
    let sampler = Statistics(width, |rng: &mut _| {
        let signs = signs(members.calendar.len(), rng);
        statistics(&|unit| {
            let mut levels = models[unit].levels(|row| signs[members.all[unit].dates[row]]);
            let slopes: Vec<Lanes> = truths[unit].iter().copied().map(Lanes::splat).collect();
            levels[0] = less(&levels[0], &levels[1..].iter().map(Vec::as_slice).collect::<Vec<_>>(), &slopes);
            levels.into_iter().map(Path::new).collect()
        })
    });
    let values = settings.run.collect(Stream::Bands, &sampler, settings.fixed_draws().min(MOST_VALUES / width))?;
    Ok(values.chunks(width).map(<[f64]>::to_vec).collect())
}

/// Estimates the slopes. The `averaged` variables are those that differ among the units.
///
/// The draws have the pooled slopes in every unit. If the test rejects that, the means get draws with each unit's own.
pub(crate) fn estimate(members: &Members<'_>, lags: usize, averaged: &[usize], settings: &PanelTest) -> Result<Slopes> {
    let (PanelTest { level, run, .. }, count, units) = (settings, members.variables() - 1, members.all.len());
    let sample = |unit: usize| observed(&members.all[unit].series);
    let mut own = UnitSlopes::of(members, &sample, lags, if averaged.first() == Some(&0) { averaged } else { &[] });
    if own.augmented.iter().flatten().any(|slope| !slope.0[0].is_finite()) {
        own.augmented.clear();
    }
    let averaged = if own.augmented.is_empty() { &[] } else { averaged };
    // The means, and then the pooled slopes, their errors and their likelihood ratio.
    let all = |own: &UnitSlopes, pooled: &Pooled, paths: Paths<'_>| {
        [own.means(), pooled.slopes.clone(), pooled.errors(members, paths, lags), vec![pooled.likelihood_ratio]]
            .concat()
    };
    let pooled = Pooled::highest(&own.long_runs, own.starts());
    let found = of_data(&all(&own, &pooled, &sample));
    let sums: Vec<f64> = own.dynamic.iter().map(|slopes| of_data(slopes).iter().sum()).collect();
    crate::test::check_defined(members, &found, &sums)?;

    let (last, means) = (found.len() - 1, found.len() - 1 - 2 * count);
    let of_draw = |paths: Paths<'_>| {
        let drawn = UnitSlopes::of(members, paths, lags, averaged);
        let [start, _] = group_mean(&drawn.in_levels);
        all(&drawn, &Pooled::new(&drawn.long_runs, start, DRAW_TOLERANCE), paths)
    };
    let mut drawn =
        draws(members, lags, &vec![of_data(&pooled.slopes); units], settings, Statistics(found.len(), of_draw))?;
    let exceedances = drawn.iter().filter(|draw| draw[last] >= found[last] || draw[last].is_nan()).count();
    let shared = Test::simulated(found[last], (1 + exceedances) as f64 / (1 + drawn.len()) as f64, drawn.len(), *level);

    let from = |first: usize, drawn: &[Vec<f64>], differing: Option<usize>| {
        let mut rng = run.rng("slopes of units", first as u64);
        let slope = |j: usize| {
            let pair = |values: &Vec<f64>| (values[first + j], values[first + count + j]);
            (pair(&found), ratios(pair(&found).1, drawn.iter().map(pair).collect(), differing, &mut rng))
        };
        with_intervals((0..count).map(slope), *level)
    };
    let pmg = PanelSlopes { textbook_errors: of_data(&pooled.textbook_errors()), ..from(means, &drawn, None) };
    let differing = shared.rejects(*level).then_some(units);
    if differing.is_some() {
        let of_draw = |paths: Paths<'_>| UnitSlopes::of(members, paths, lags, averaged).means();
        drawn = draws(members, lags, &own.shrunk(&pooled.slopes), settings, Statistics(means, of_draw))?;
    }
    let mean = |method: usize| from(2 * count * method, &drawn, differing);
    let unit = |(long_run, slopes): (&LongRun, &Vec<Lanes>)| {
        (long_run.triangle.pull(count + 1, 1).coefficient().0[0], of_data(slopes))
    };
    let units = own.long_runs.iter().zip(&own.dynamic).map(unit).collect();
    Ok(Slopes {
        pmg,
        mean_group: mean(0),
        in_levels: mean(1),
        cce: (!averaged.is_empty()).then(|| mean(2)),
        shared,
        units,
    })
}

/// |t| in the `draws`, each an estimate of 0 with its error.
///
/// The units of a draw share their slopes. If those of the sample's so many units are `differing`, then what its `error`
/// has beyond that of the draws is their spread, and the draws get normal slopes with that spread.
fn ratios(error: f64, mut draws: Vec<(f64, f64)>, differing: Option<usize>, rng: &mut Rng) -> Vec<f64> {
    draws.retain(|(miss, error)| (miss / error).is_finite());
    if let Some(units) = differing.filter(|_| !draws.is_empty()) {
        let spread = (error * error - quantile(draws.iter().map(|(_, error)| error * error), ERROR_BY_CHANCE)).max(0.0);
        for (miss, error) in &mut draws {
            let chi_squared: f64 = (1..units).map(|_| normal(rng).powi(2)).sum();
            *miss += spread.sqrt() * normal(rng);
            *error = (*error * *error + spread * chi_squared / (units - 1) as f64).sqrt();
        }
    }
    draws.into_iter().map(|(miss, error)| miss.abs() / error).collect()
}

fn with_intervals(slopes: impl Iterator<Item = ((f64, f64), Vec<f64>)>, level: Level) -> PanelSlopes {
    let (estimates, found): (Vec<(f64, f64)>, Vec<_>) = slopes
        .map(|((slope, error), ratios)| {
            ((slope, error), studentised(slope, error.max(f64::MIN_POSITIVE), ratios, level))
        })
        .unzip();
    let (slopes, textbook_errors): (Vec<f64>, _) = estimates.into_iter().unzip();
    let ends = |sign: f64| slopes.iter().zip(&found).map(|(slope, own)| slope + sign * own.half_width).collect();
    PanelSlopes {
        slopes_interval: Interval { lower: ends(-1.0), upper: ends(1.0) },
        standard_errors: found.iter().map(|own| own.error).collect(),
        p_values: found.iter().map(|own| own.p_value).collect(),
        slopes,
        textbook_errors,
    }
}
