//! The wild bootstrap of a panel. A unit's paths are made when they are needed, so memory does not grow with the units.

use crate::lanes::Path;
use crate::members::{Member, Members, design};
use coint_bootstrap::Wild;
use coint_core::{Panel, Result};
use coint_linalg::batch::{LANES, Lanes, one_at_a_time, vectorised};
use coint_linalg::{Mat, Matrix, dot, inverse, mean};
use coint_monte_carlo::{Rng, Run, Sampler, Worker, sign_lanes};
use coint_regress::{Fit, long_run_variance};
use coint_single_equation::Deterministic;
use coint_var_model::{Process, Recursion, Regression, Shocks};

/// The paths of the unit with this number, one for each variable.
pub(crate) type Paths<'a> = &'a dyn Fn(usize) -> Vec<Path>;

/// Series in every lane.
pub(crate) fn observed(series: &Panel) -> Vec<Path> {
    series.columns().map(|column| Path::new(column.iter().copied().map(Lanes::splat).collect())).collect()
}

/// A sign for each of so many `dates`.
pub(crate) fn signs(dates: usize, rng: &mut Rng) -> Vec<Lanes> {
    (0..dates).map(|_| sign_lanes(rng)).collect()
}

/// The model from which one unit is drawn.
pub(crate) struct UnitProcess {
    recursion: Recursion,
    start: Mat<f64>,
    /// A column for each equation.
    shocks: Mat<f64>,
    /// What the drift adds to each change.
    push: Vec<f64>,
}

impl UnitProcess {
    /// The `fit` of a VAR to `series`, with this `drift` in place of its own. An explosive root is damped.
    pub fn new(
        series: &Panel,
        terms: Deterministic,
        lags: usize,
        drift: &[f64],
        fit: impl Fn(&Regression) -> Result<Fit>,
    ) -> Result<Self> {
        let regression = design(series, terms, lags)?.regress()?;
        let process = Wild::new(&regression, fit(&regression)?).null_process().0;
        let (recursion, Process { dynamics, start, shocks, .. }) = (Recursion::new(&process), process);
        let Shocks::Wild(shocks) = shocks else { unreachable!("the process is a wild one") };
        // The relations cannot drift: d − Dβ(β'Dβ)⁻¹β'd, with the variances of the shocks in D.
        let mut drift = Mat::from_fn(series.series(), 1, |j, _| drift[j]);
        if dynamics.rank() > 0 {
            let variances: Vec<f64> =
                shocks.transpose().column_lengths().iter().map(|length| length * length).collect();
            let weighted = dynamics.beta.rows_scaled(&variances);
            if let Some(inverse) = inverse(dynamics.beta.t_times(&weighted).as_ref()) {
                drift -= weighted.times(inverse.times(dynamics.beta.t_times(&drift)));
            }
        }
        let push = dynamics.gamma.iter().fold(drift.clone(), |rest, gamma| rest - gamma.times(&drift)).column_vec(0);
        Ok(Self { recursion, start, shocks, push })
    }

    /// The levels of each series, when the shocks of row t have the sign `sign(t)`.
    pub fn levels(&self, sign: impl Fn(usize) -> Lanes) -> Vec<Vec<Lanes>> {
        let ((count, lags), steps) = (self.start.shape(), self.shocks.ncols());
        let started = |j: usize| {
            let mut levels = Vec::with_capacity(lags + steps);
            levels.extend(self.start.row(j).iter().copied().map(Lanes::splat));
            levels
        };
        let mut levels: Vec<Vec<Lanes>> = (0..count).map(started).collect();
        let (mut recursion, mut change) = (self.recursion.clone(), vec![Lanes::ZERO; count]);
        vectorised(
            #[inline(always)]
            || {
                for step in 0..steps {
                    let sign = sign(lags + step);
                    for ((change, &shock), &push) in
                        change.iter_mut().zip(self.shocks.col_as_slice(step)).zip(&self.push)
                    {
                        one_at_a_time();
                        *change = sign.mul_add(Lanes::splat(shock), Lanes::splat(push));
                    }
                    recursion.feed_back(&mut change);
                    recursion.advance(&change);
                    for (levels, level) in levels.iter_mut().zip(&recursion.past()[count * (lags - 1)..]) {
                        levels.push(*level);
                    }
                }
            },
        );
        levels
    }

    /// The paths of a `member` under `signs` for the dates of the calendar, which all units share.
    pub fn paths(&self, member: &Member<'_>, signs: &[Lanes]) -> Vec<Path> {
        self.levels(|row| signs[member.dates[row]]).into_iter().map(Path::new).collect()
    }
}

/// A process for each unit, of all its variables and with its drift.
pub(crate) fn systems(
    members: &Members<'_>,
    lags: usize,
    run: &Run,
    fit: impl Fn(usize, &Regression) -> Result<Fit> + Sync,
) -> Result<Vec<UnitProcess>> {
    let drifts: Vec<_> = (0..members.variables()).map(|variable| drifts(members, variable)).collect();
    run.map("fitting each unit", members.all.len(), |unit| {
        let drift: Vec<f64> = drifts.iter().map(|all| all[unit]).collect();
        UnitProcess::new(&members.all[unit].series, members.terms, lags, &drift, |own| fit(unit, own))
    })
}

/// The drift of a variable in each unit. Only a model with a constant and no trend has statistics that depend on it.
///
/// A walk without drift has a mean change too, and drawing with that would shift each unit's statistic the same way.
/// Since E t² = 1 + (drift/error)², the mean changes of a variable are shrunk by √(1 − 1/mean t²).
pub(crate) fn drifts(members: &Members<'_>, variable: usize) -> Vec<f64> {
    if members.terms != Deterministic::Constant {
        return vec![0.0; members.all.len()];
    }
    let estimate = |member: &Member<'_>| {
        let mut changes: Vec<f64> = member.series.column(variable).windows(2).map(|pair| pair[1] - pair[0]).collect();
        let (drift, bandwidth) = (mean(&changes), crate::test::usual_bandwidth(changes.len()));
        changes.iter_mut().for_each(|change| *change -= drift);
        // Removing the mean takes about (bandwidth + 1)/T of the variance with it.
        let variance = long_run_variance(&changes, bandwidth) / (changes.len() - bandwidth - 1) as f64;
        (drift, drift / variance.max(f64::MIN_POSITIVE).sqrt())
    };
    let (drifts, ratios): (Vec<f64>, Vec<f64>) = members.all.iter().map(estimate).unzip();
    let share = (1.0 - ratios.len() as f64 / dot(&ratios, &ratios)).max(0.0).sqrt();
    drifts.into_iter().map(|drift| share * drift).collect()
}

/// So many statistics of eight draws, as a sampler.
pub(crate) struct Statistics<Draw>(pub usize, pub Draw);

impl<Draw: Fn(&mut Rng) -> Vec<Lanes> + Sync> Sampler for Statistics<Draw> {
    fn width(&self) -> usize {
        self.0
    }

    fn worker(&self) -> Worker<'_> {
        Box::new(|rng, out| {
            for (statistic, values) in self.1(rng).iter().enumerate() {
                (0..LANES).for_each(|lane| out[lane * self.0 + statistic] = values.0[lane]);
            }
        })
    }
}

/// The statistics of the data, which are the same in every lane.
pub(crate) fn of_data(statistics: &[Lanes]) -> Vec<f64> {
    statistics.iter().map(|lanes| lanes.0[0]).collect()
}

/// The cross-sectional mean of each variable, on the calendar.
///
/// It adds up the mean changes of the units that are under way. In a balanced panel that is the plain mean, and in any
/// other it does not jump when a unit enters or leaves.
pub(crate) struct Means(Vec<Vec<Lanes>>);

impl Means {
    pub fn of(members: &Members<'_>, paths: Paths<'_>) -> Self {
        let (dates, mut sums) = (members.calendar.len(), vec![]);
        let mut counts = vec![0.0f64; dates];
        for (unit, member) in members.all.iter().enumerate() {
            let (own, first) = (paths(unit), member.dates[0]);
            sums.resize_with(own.len(), || vec![Lanes::ZERO; dates]);
            let under_way = first + usize::from(first > 0)..=member.dates[member.dates.len() - 1];
            counts[under_way].iter_mut().for_each(|count| *count += 1.0);
            for (sums, path) in sums.iter_mut().zip(&own) {
                sums[0] += if first == 0 { path.levels[0] } else { Lanes::ZERO };
                member.dates[1..].iter().zip(&path.changes).for_each(|(&date, change)| sums[date] += *change);
            }
        }
        for sums in &mut sums {
            let mut level = Lanes::ZERO;
            for (sum, count) in sums.iter_mut().zip(&counts) {
                level += *sum * count.max(1.0).recip();
                *sum = level;
            }
        }
        Self(sums)
    }

    /// The mean of one variable on the dates of a `member`.
    pub fn beside(&self, member: &Member<'_>, variable: usize) -> Vec<Lanes> {
        member.dates.iter().map(|&date| self.0[variable][date]).collect()
    }
}
