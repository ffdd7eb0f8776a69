use crate::block_length::block_length;
use crate::estimate::responses;
use crate::resamples::{Resampler, Resamples};
use crate::{Fit, Outlook, Process, Regression};
use coint_core::{Array, Error, Opt, Result, ensure};
use coint_linalg::batch::{LANES, Lanes, vectorised};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::{Run, Stream};
use serde::Serialize;
use std::ops::ControlFlow;

const DEFAULT_DRAWS: usize = 499;
/// The kept tails of all responses take at most 2 GB.
const MOST_KEPT: usize = 250_000_000;

/// Estimates a model on another sample.
pub type Refit<'a> = dyn Fn(&Regression) -> Result<Fit> + Sync + 'a;

/// The ends of pointwise intervals, by horizon, response and shock.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Band {
    /// The lower ends.
    #[serde(with = "Array")]
    pub lower: Vec<Mat<f64>>,
    /// The upper ends.
    #[serde(with = "Array")]
    pub upper: Vec<Mat<f64>>,
}

/// Hall's (1992) percentile intervals of the impulse responses, from a bootstrap of the residuals in which
/// the whole model is estimated again.
///
/// Residuals are drawn with replacement, in blocks if their volatility clusters (Brüggemann, Jentsch and Trenkler
/// 2016). Random signs would leave each date's squares, and so the impact of a shock, the same in every draw.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct ResponseBands {
    /// The band of the Cholesky responses.
    pub impulse_response: Band,
    /// The band of the generalised responses.
    pub generalised_response: Band,
    /// The number of draws.
    pub draws: usize,
    /// The number of consecutive residuals that were drawn together.
    pub block_length: usize,
}

/// The few smallest values that each entry has taken, so that memory follows the tails and not the draws.
struct Smallest {
    kept: usize,
    /// For each group of entries, its kept values in increasing order.
    values: Vec<Lanes>,
    /// The largest kept values, apart so that most draws touch nothing else.
    bounds: Vec<Lanes>,
}

impl Smallest {
    fn new(kept: usize, entries: usize) -> Self {
        let (unseen, groups) = (Lanes::splat(f64::MAX), entries.div_ceil(LANES));
        Self { kept, values: vec![unseen; kept * groups], bounds: vec![unseen; groups] }
    }

    /// Adds `sign` times a draw, which is padded to whole groups.
    fn add(&mut self, draw: &[f64], sign: f64) {
        let groups = draw.as_chunks().0.iter().zip(&mut self.bounds).zip(self.values.chunks_exact_mut(self.kept));
        vectorised(
            #[inline(always)]
            || {
                for ((&group, bound), sorted) in groups {
                    let mut rest = Lanes(group) * sign;
                    if (0..LANES).fold(false, |is_new, lane| is_new | (rest.0[lane] < bound.0[lane])) {
                        for kept in sorted {
                            *bound = rest.zip(*kept, |a, b| if a < b { a } else { b });
                            (rest, *kept) = (rest.zip(*kept, |a, b| if a < b { b } else { a }), *bound);
                        }
                    }
                }
            },
        );
    }

    fn bound(&self, entry: usize) -> f64 {
        self.bounds[entry / LANES].0[entry % LANES]
    }
}

impl ResponseBands {
    pub(crate) fn new(
        regression: &Regression,
        fit: &Fit,
        refit: &Refit<'_>,
        outlook: Outlook,
        run: &Run,
    ) -> Result<Self> {
        let (design, tail) = (regression.design(), outlook.level.get() / 2.0);
        let (count, size, least) = (design.series().series(), design.observations(), (1.0 / tail).ceil() as usize - 1);
        let (entries, draws) =
            (2 * (outlook.horizon + 1) * count * count, outlook.draws.unwrap_or(DEFAULT_DRAWS.max(least)));
        ensure(
            format!("{} for these bands", Opt::Draws),
            draws,
            least..=((MOST_KEPT / (2 * entries)) as f64 / tail).min(1e6) as usize,
        )?;
        let kept = ((draws + 1) as f64 * tail).round().max(1.0) as usize;
        let mut tails = [(); 2].map(|()| Smallest::new(kept, entries));
        let flattened = |fit: &Fit, out: &mut Vec<f64>| {
            let responses = responses(&fit.dynamics(design), fit, size, outlook.horizon);
            if responses.iter().all(Mat::is_all_finite) {
                for response in &responses {
                    (0..count).for_each(|shock| out.extend(response.col_as_slice(shock)));
                }
                out.resize(out.len().next_multiple_of(LANES), 0.0);
            }
        };

        // Bands describe the fitted model, so one that grows is drawn as it is.
        let block_length = block_length(&fit.sigma_root(size).solve_lower(regression.residuals(fit).0.transpose()));
        let (process, mut done) = (Process::wild(regression, fit, fit.dynamics(design)).resampled(block_length), 0);
        let resamples = Resamples::new(regression, process);
        let batch = resamples.batch();
        let draw = |worker: &mut Resampler<'_>, index: u64, out: &mut Vec<f64>| {
            let mut wanted = index as usize * batch..draws;
            out.clear();
            worker(&mut run.rng(Stream::Bands, index), &mut |regression| {
                if let Some(Ok(fit)) = wanted.next().and(regression).map(|regression| refit(&regression)) {
                    flattened(&fit, out);
                }
            });
        };
        run.for_each(
            "bootstrapping bands",
            0..draws.div_ceil(batch) as u64,
            || resamples.worker(),
            draw,
            |_, out| {
                for draw in out.chunks_exact(entries.next_multiple_of(LANES)) {
                    tails[0].add(draw, -1.0);
                    tails[1].add(draw, 1.0);
                    done += 1;
                }
                ControlFlow::Continue(())
            },
        )?;
        if 10 * done < 9 * draws {
            let message = format!("the model could be estimated on only {done} of {draws} bootstrap samples");
            return Err(Error::input(
                message,
                format!("use {} to go without bands, or a simpler model", Opt::Draws.set(0)),
            ));
        }

        let mut estimate = vec![];
        flattened(fit, &mut estimate);
        // Hall's interval mirrors the draws about the estimate, which turns their bias into a correction.
        let end = |kind: usize, side: usize, sign: f64| {
            let entry = |h: usize, i: usize, j: usize| ((kind * count + j) * (outlook.horizon + 1) + h) * count + i;
            let matrix = |h: usize| {
                Mat::from_fn(count, count, |i, j| {
                    2.0 * estimate[entry(h, i, j)] + sign * tails[side].bound(entry(h, i, j))
                })
            };
            (0..=outlook.horizon).map(matrix).collect()
        };
        let [impulse_response, generalised_response] =
            [0, 1].map(|kind| Band { lower: end(kind, 0, 1.0), upper: end(kind, 1, -1.0) });
        Ok(Self { impulse_response, generalised_response, draws: done, block_length })
    }
}
