use crate::draws::{BUDGET, fit_work};
use crate::form::VarianceRatios;
use crate::{ChiSquared, Estimate};
use coint_bootstrap::{Engine, Wild};
use coint_core::{Inference, Result};
use coint_linalg::{Mat, MatRef, Matrix, concat};
use coint_monte_carlo::Stream;
use coint_regress::{Fit, ReducedRank};
use serde::Serialize;

/// The tests of all series take K⁴ operations.
const MOST_SERIES: usize = 60;
const MOST_SWITCHES: usize = 200;
/// The switch stops once it adds less than this to a likelihood ratio: of the data, and of a draw.
const PRECISIONS: [f64; 2] = [1e-9, 0.05];
/// A test that stops once its verdict is certain takes about so many draws.
const USUAL_DRAWS: f64 = 400.0;

/// Three likelihood-ratio tests of one series' role in the relations (Johansen and Juselius 1990, 1992). Each is
/// bootstrapped from the model that is fitted under its own hypothesis.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct SeriesTests {
    /// The series.
    pub series: String,
    /// It is in no relation: its row of β is 0.
    pub exclusion: Option<ChiSquared>,
    /// It is a relation by itself, with the restricted deterministic terms.
    pub stationarity: Option<ChiSquared>,
    /// It adjusts to no relation: its row of α is 0.
    pub weak_exogeneity: Option<ChiSquared>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Excluded,
    Stationary,
    WeaklyExogenous,
}

#[derive(Debug, Clone, Copy)]
struct Hypothesis {
    role: Role,
    series: usize,
    rank: usize,
    /// The columns of Z₁ that are not deterministic.
    stochastic: usize,
    observations: f64,
}

fn without(matrix: MatRef<'_, f64>, column: usize) -> Mat<f64> {
    concat![[matrix.get(.., ..column), matrix.get(.., column + 1..)]]
}

impl Hypothesis {
    /// The [`ReducedRank::gain`] of the best relations under the hypothesis, and if `needs_beta` those relations.
    fn maximise(self, regression: &ReducedRank, precision: f64, needs_beta: bool) -> Option<(f64, Mat<f64>)> {
        let ((r0, r1), Self { series, rank, .. }) = (regression.concentrated(), self);
        let (none, identity) = (r0.get(.., ..0), Mat::<f64>::identity(r1.ncols(), r1.ncols()));
        let others = without(identity.as_ref(), series);
        let (own, basis) = match self.role {
            Role::Excluded => (ReducedRank::of(none, r0, without(r1, series).as_ref())?, others),
            Role::WeaklyExogenous => {
                (ReducedRank::of(r0.subcols(series, 1), without(r0, series).as_ref(), r1)?, identity)
            }
            Role::Stationary => {
                let alone = concat![[identity.subcols(series, 1), identity.get(.., self.stochastic..)]];
                let (gain, first, rest) =
                    self.switch(r0, [r1.times(&alone), without(r1, series)], precision, needs_beta)?;
                return Some((
                    gain,
                    if needs_beta { concat![[alone.times(first), others.times(rest)]] } else { Mat::new() },
                ));
            }
        };
        Some((own.gain(rank), if needs_beta { basis.times(own.relations(rank)) } else { Mat::new() }))
    }

    /// One relation from the columns `own` and the rest from `others`, each the best given the other. They share the
    /// deterministic terms, which makes the plain switch crawl, so each move is doubled while that helps.
    fn switch(
        self,
        r0: MatRef<'_, f64>,
        [own, others]: [Mat<f64>; 2],
        precision: f64,
        needs_beta: bool,
    ) -> Option<(f64, Mat<f64>, Mat<f64>)> {
        let (none, is_settled, least) =
            (r0.get(.., ..0), self.rank == 1 || own.ncols() == 1, precision / self.observations);
        let completed = |first: &Mat<f64>| {
            let first = own.times(first);
            let alone = ReducedRank::of(none, r0, first.as_ref())?.gain(1);
            if self.rank == 1 {
                return Some((alone, Mat::zeros(others.ncols(), 0)));
            }
            let rest = ReducedRank::of(first.as_ref(), r0, others.as_ref())?;
            Some((
                alone + rest.gain(self.rank - 1),
                if needs_beta || !is_settled { rest.relations(self.rank - 1) } else { Mat::new() },
            ))
        };
        let mut first =
            if own.ncols() == 1 { Mat::identity(1, 1) } else { ReducedRank::of(none, r0, own.as_ref())?.relations(1) };
        let (mut best, mut rest) = completed(&first)?;
        for _ in 0..MOST_SWITCHES {
            let before = best;
            if !is_settled {
                let (next, scores) =
                    (ReducedRank::of(others.times(&rest).as_ref(), r0, own.as_ref())?.relations(1), own.times(&first));
                let mut step =
                    next.scaled(scores.squared_norm_l2() / own.times(&next).t_times(&scores)[(0, 0)]) - &first;
                while let Some(better) = completed(&(&first + &step)).filter(|(gain, _)| *gain > best + least / 100.0) {
                    (first, step, (best, rest)) = (&first + &step, step.scaled(2.0), better);
                }
            }
            if best < before + least {
                return Some((best, first, rest));
            }
        }
        None
    }

    fn ratio(self, regression: &ReducedRank, precision: f64) -> Option<f64> {
        Some(self.observations * (regression.gain(self.rank) - self.maximise(regression, precision, false)?.0))
    }

    /// Given β, setting αⱼ to 0 takes Σᵢⱼ/Σⱼⱼ times it off each other row.
    fn null_fit(self, regression: &ReducedRank) -> Option<Fit> {
        let fit = regression.fit(self.maximise(regression, PRECISIONS[0], true)?.1).ok()?;
        if self.role != Role::WeaklyExogenous {
            return Some(fit);
        }
        let (root, j) = (fit.sigma_root(1), self.series);
        let covariances = root.times_t(root.subrows(j, 1));
        let alpha = &fit.alpha - covariances.scaled(covariances[(j, 0)].recip()).times(fit.alpha.subrows(j, 1));
        fit.with_alpha(alpha).ok()
    }
}

impl SeriesTests {
    /// The tests of each series, if the rank is from 1 to K − 1. They ignore any restrictions of the model.
    pub(crate) fn all(estimate: &Estimate) -> Result<Vec<Self>> {
        let (Estimate { regression, outlook, run, .. }, design, rank) =
            (estimate, estimate.design(), estimate.fitted.fit.rank());
        let (names, count) = (design.series().names(), design.series().series());
        if !outlook.diagnostics || !(1..count).contains(&rank) || count > MOST_SERIES {
            return Ok(vec![]);
        }
        let (stochastic, observations) = (count + design.model().weakly_exogenous.len(), design.observations() as f64);
        let is_drawn = outlook
            .affords(3.0 * count as f64 * USUAL_DRAWS * (fit_work(design) + 2000.0 * (count * count) as f64), BUDGET);
        let ratios = (!is_drawn && outlook.inference == Inference::Bootstrap)
            .then(|| VarianceRatios::new(regression, rank))
            .transpose()?;
        let test = |number: usize| {
            let (role, series) = ([Role::Excluded, Role::Stationary, Role::WeaklyExogenous][number % 3], number / 3);
            let hypothesis = Hypothesis { role, series, rank, stochastic, observations };
            let Some(ratio) = hypothesis.ratio(regression, PRECISIONS[0]) else { return Ok(None) };
            let test = ChiSquared::new(ratio, if role == Role::Stationary { stochastic - rank } else { rank });
            if !is_drawn {
                return Ok(Some(ratios.as_ref().map_or(test, |ratios| {
                    test.by_sandwich(&match role {
                        Role::WeaklyExogenous => ratios.of_alpha(Some(series)),
                        _ => ratios.of_beta((role == Role::Excluded).then_some(series)),
                    })
                })));
            }
            let Some(fit) = hypothesis.null_fit(regression) else { return Ok(None) };
            let engine = Engine::new(regression, Wild::new(regression, fit).null_process().0);
            let ratios = engine.of_moments(move |own| Some([hypothesis.ratio(own, PRECISIONS[1])?]));
            let [bootstrap] = ratios.tests([ratio], outlook.draws, outlook.level, Stream::SeriesTest(number), run)?;
            Ok(Some(test.decided_by(bootstrap)))
        };
        let tests = run.map("testing each series", 3 * count, test)?;
        let of = |(series, &[exclusion, stationarity, weak_exogeneity]): (&String, &[Option<ChiSquared>; 3])| Self {
            series: series.clone(),
            exclusion,
            stationarity,
            weak_exogeneity,
        };
        Ok(names.iter().zip(tests.as_chunks::<3>().0).map(of).collect())
    }
}
