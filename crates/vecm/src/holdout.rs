//! How a fitted model fares on the rows that it did not see.

use crate::saved::as_panel;
use crate::{Vecm, WatchedRelation};
use coint_core::{Inference, PValueSource, Panel, Result, Stamp, Test};
use coint_linalg::{Mat, dot, mean};
use coint_monte_carlo::{Stream, f_sf};
use coint_single_equation::{Adf, Deterministic, UnitRootTest};
use coint_var_model::{Design, Equations};
use serde::Serialize;

/// The fewest rows on either side of the split.
pub const LEAST_HOLDOUT_ROWS: usize = 12;
/// The test of equal accuracy cuts the forecasts into so many blocks. It is exact under any volatility up to the last.
const BLOCKS: std::ops::RangeInclusive<usize> = 3..=14;
/// The errors of so many forecasts are held at once.
const ERRORS_AT_ONCE: usize = 1 << 20;

/// The errors of forecasts at one step, beside those of two rivals.
///
/// A test is the t-ratio of the mean difference in squared errors (Diebold and Mariano 1995), with its error from the
/// means of a few long blocks (Ibragimov and Müller 2010). It is negative where the VECM is the better. The estimates are
/// held fixed, so it compares the models as they were fitted (Giacomini and White 2006).
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Accuracy {
    /// The step, from 1.
    pub step: usize,
    /// The series, or `None` for all together, each in units of its own shocks.
    pub series: Option<String>,
    /// The number of forecasts.
    pub forecasts: usize,
    /// The root mean square error of the VECM.
    pub error: f64,
    /// That of a random walk, which expects no change.
    pub walk_error: f64,
    /// That of the same model without relations, which is a VAR in differences.
    pub differences_error: f64,
    /// The test of equal accuracy against the random walk, if the holdout is long enough for this step.
    pub against_walk: Option<Test>,
    /// The same against the VAR in differences.
    pub against_differences: Option<Test>,
}

/// One relation, in its sample and after it.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Endurance {
    /// The spread's half-life in the fitted rows, by its own autoregression.
    pub half_life_before: Option<f64>,
    /// The same in the holdout.
    pub half_life_after: Option<f64>,
    /// The root mean square of its z-scores in the holdout. Near 1 is good.
    pub spread_ratio: f64,
    /// The ADF test of a unit root in the holdout.
    pub unit_root: Option<Test>,
    /// The first date at which the alarm of a saved model would have found it broken.
    pub alarm: Option<Stamp>,
}

/// A model on the rows that were held out of its fit. Forecasts start from each of them in turn, with the estimates
/// fixed and with the exogenous series as they turned out.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct OutOfSample {
    /// The first date of the holdout.
    pub start: Stamp,
    /// Its number of rows.
    pub rows: usize,
    /// The errors of all series together, by step.
    pub accuracy: Vec<Accuracy>,
    /// Those of each series, by step.
    pub series_accuracy: Vec<Accuracy>,
    /// Whether each relation lasts.
    pub relations: Vec<Endurance>,
}

/// The sums of squared errors of the VECM, the walk and the VAR in differences, and the number of forecasts.
type Losses = ([f64; 3], usize);

fn accuracy(step: usize, series: Option<String>, blocks: &[Losses]) -> Accuracy {
    let forecasts: usize = blocks.iter().map(|own| own.1).sum();
    let [error, walk_error, differences_error] =
        [0, 1, 2].map(|model| (blocks.iter().map(|own| own.0[model]).sum::<f64>() / forecasts as f64).sqrt());
    let [against_walk, against_differences] = [1, 2].map(|rival| {
        let gains: Vec<f64> = blocks
            .iter()
            .filter(|own| own.1 > 0)
            .map(|(sums, count)| (sums[0] - sums[rival]) / *count as f64)
            .collect();
        let (centre, count) = (mean(&gains), gains.len() as f64);
        let variance = gains.iter().map(|gain| (gain - centre).powi(2)).sum::<f64>() / (count - 1.0) / count;
        let ratio = centre / variance.sqrt();
        let test = Test { source: PValueSource::Sandwich, ..Test::new(ratio, f_sf(ratio * ratio, 1.0, count - 1.0)) };
        (gains.len() >= *BLOCKS.start() && ratio.is_finite()).then_some(test)
    });
    Accuracy { step, series, forecasts, error, walk_error, differences_error, against_walk, against_differences }
}

/// By step, series and block. The error of a forecast h steps ahead is Σᵢ Ψᵢ·e_{t+h−i} for the one-step errors e.
fn losses(model: &Vecm, design: &Design, steps: usize) -> Result<Vec<Vec<Vec<Losses>>>> {
    let (estimate, fitted) = (&model.estimate, model.estimate.design());
    let (count, first, rows) =
        (model.model.series.len(), fitted.series().rows(), design.series().rows() - fitted.series().rows());
    let rivals = [&estimate.fitted.fit, &estimate.regression.of_rank(0)?].map(|fit| {
        let equations = Equations::uncentred(fitted, fit);
        (equations.residuals(design), equations.dynamics(design))
    });
    // Errors that lie fewer than h rows apart overlap, so a block is several times that long.
    let blocks = |h: usize| ((rows - h) / (4 * h + 6)).clamp(1, *BLOCKS.end());
    let mut losses: Vec<_> = (0..steps).map(|h| vec![vec![Losses::default(); blocks(h)]; count]).collect();
    let (lags, at_once) = (design.lags(), (ERRORS_AT_ONCE / (steps * count).max(1)).max(1));
    let is_observed = |row: usize| design.weights().is_none_or(|weights| weights[row - lags] > 0.0);
    for start in (0..rows).step_by(at_once) {
        estimate.run.report("forecasting the holdout", start as f64 / rows as f64)?;
        let origins = start..rows.min(start + at_once);
        let [own, differences] = rivals.each_ref().map(|(residuals, dynamics)| {
            let later = |i: usize, origin: usize| {
                Some(origin + i / count).filter(|&t| t < rows).map_or(0.0, |t| residuals[(first - lags + t, i % count)])
            };
            dynamics.propagated(Mat::from_fn(steps * count, origins.len(), |i, column| later(i, start + column)))
        });
        for (column, origin) in origins.enumerate() {
            for h in (0..steps.min(rows - origin)).take_while(|h| is_observed(first + origin + h)) {
                for (j, levels) in design.series().columns().enumerate() {
                    let change = levels[first + origin + h] - levels[first + origin - 1];
                    let errors = [own[(h * count + j, column)], change, differences[(h * count + j, column)]];
                    let (sums, forecasts) = &mut losses[h][j][origin * blocks(h) / (rows - h)];
                    (0..3).for_each(|i| sums[i] += errors[i] * errors[i]);
                    *forecasts += 1;
                }
            }
        }
    }
    Ok(losses)
}

/// The half-life of a spread, as its own autoregression implies it. Bid–ask noise needs the lags: the first
/// autocorrelation alone takes it for quick reversion.
pub fn half_life(spread: &Panel) -> Option<f64> {
    let adf = Adf::new(spread, Deterministic::Constant, None).ok()?;
    let fit = adf.design().regress().and_then(|regression| regression.fit(Mat::identity(1, 1))).ok()?;
    adf.design().dynamics(&fit).half_lives(&Mat::identity(1, 1))[0]
}

impl Vecm {
    /// How the model fares on the rows of `whole` that follow its own, which are the first rows of `whole`.
    pub fn out_of_sample(&self, whole: &Panel) -> Result<OutOfSample> {
        let (estimate, layout, first) = (&self.estimate, self.estimate.design().layout(), self.sample.rows);
        if whole.names() != self.sample.columns || whole.rows() <= first || whole.stamps()[first - 1] != self.sample.end
        {
            let message = format!("the data does not go on from the model's own {}", self.sample);
            return Err(coint_core::Error::input(message, "give the fitted rows of the same series, and later ones"));
        }
        crate::LazyResponses::check(estimate)?;
        let (design, rows) =
            (Design::continued(&layout, &crate::saved::in_order(whole, &layout.columns()), 0), whole.rows() - first);
        let (mut pooled, mut series_accuracy) = (vec![], vec![]);
        for (h, by_series) in losses(self, &design, estimate.outlook.horizon.min(rows))?.iter().enumerate() {
            let mut all: Vec<Losses> = by_series[0].iter().map(|own| ([0.0; 3], own.1)).collect();
            if all.iter().all(|own| own.1 == 0) {
                break;
            }
            for (j, blocks) in by_series.iter().enumerate() {
                let unit = estimate.sigma[(j, j)] * by_series.len() as f64;
                all.iter_mut().zip(blocks).for_each(|(all, own)| (0..3).for_each(|i| all.0[i] += own.0[i] / unit));
                series_accuracy.push(accuracy(h + 1, Some(self.model.series[j].clone()), blocks));
            }
            pooled.push(accuracy(h + 1, None, &all));
        }

        let settings = crate::Apply { horizon: 0, level: estimate.level, ..Default::default() };
        let applied = settings.of(&self.saved(), &Default::default(), whole)?;
        let inference =
            if estimate.outlook.draws == Some(0) { Inference::Asymptotic } else { estimate.outlook.inference };
        let test = UnitRootTest { inference, level: estimate.level, run: estimate.run.clone(), ..Default::default() };
        let endurance = |j: usize| {
            let (scores, WatchedRelation { alarm, .. }) =
                (as_panel(whole, applied.z.col_as_slice(j)), &applied.relations[j]);
            let [before, after] = [0..first, first..whole.rows()].map(|own| scores.slice(own));
            let adf = Adf::under(inference, &after, Deterministic::Constant, None).ok();
            Ok(Endurance {
                half_life_before: half_life(&before),
                half_life_after: half_life(&after),
                spread_ratio: (dot(after.column(0), after.column(0)) / rows as f64).sqrt(),
                unit_root: adf.map(|adf| adf.test(&test, Stream::UnitRoot(0))).transpose()?,
                alarm: *alarm,
            })
        };
        let relations = estimate.run.map("testing the holdout", self.rank, endurance)?;
        Ok(OutOfSample { start: whole.stamps()[first], rows, accuracy: pooled, series_accuracy, relations })
    }
}

#[test]
fn equal_accuracy_is_rejected_at_its_level_whatever_the_volatility() {
    use coint_monte_carlo::{Run, normal};
    let mut rng = Run::default().rng("test", 0);
    let mut rejections = |edge: f64| {
        let mut block = |size: f64| {
            let mut loss = |scale: f64| (0..10).map(|_| (scale * size * normal(&mut rng)).powi(2)).sum();
            ([loss(1.0), loss(edge), 1.0], 10)
        };
        let mut test =
            || accuracy(1, None, &[3.0, 3.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0].map(&mut block)).against_walk;
        (0..2000).filter(|_| test().unwrap().p_value <= 0.05).count()
    };
    let [equal, worse] = [1.0, 1.5].map(&mut rejections);
    assert!((20..=110).contains(&equal) && worse > 600, "{equal} and {worse} of 2000");
}
