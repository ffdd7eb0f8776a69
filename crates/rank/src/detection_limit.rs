//! What a sample cannot show.

use crate::null_model::{NullModel, critical_score};
use coint_core::{Level, Result};
use coint_linalg::{Mat, Matrix, concat, null_space};
use coint_monte_carlo::Run;
use coint_var_model::Dynamics;
use serde::Serialize;

/// Each round of false position costs half a pilot, and three leave less error than those draws have.
const ROUNDS: usize = 3;

/// The slowest relation, beyond those that were found, that the test would find half of the time.
///
/// A relation b'X is added to the fitted model, with the loading −a·Σb/(b'Σb). Its gap then closes by the share a in
/// each row, and its shocks are uncorrelated with those of the common trends, which is the hardest case. The share is
/// tuned until the median draw of that model just rejects.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, schemars::JsonSchema)]
pub struct DetectionLimit {
    /// Its half-life in rows; `None` if even a gap that closes within a row would mostly be missed.
    pub half_life: Option<f64>,
}

impl DetectionLimit {
    pub(crate) fn new(model: &NullModel<'_>, level: Level, run: &Run) -> Result<Self> {
        let (size, Dynamics { alpha, beta, gamma }) =
            (model.regression.design().observations(), &model.process.dynamics);
        let root = model.wild.fit.sigma_root(size);
        // With b'α = 0 the new gap is one of the common trends, and the old relations do not move it.
        let free = null_space(root.solve_lower(alpha).transpose());
        let direction = free.times(Mat::full(free.ncols(), 1, (free.ncols() as f64).sqrt().recip()));
        let planted = |share: f64| Dynamics {
            alpha: concat![[alpha, root.times(&direction).scaled(-share)]],
            beta: concat![[beta, root.solve_lower_t(&direction)]],
            gamma: gamma.clone(),
        };
        let critical = critical_score(level);
        let miss = |share: f64| {
            // The gap starts at rest and has no drift. A start far from its mean would give it away.
            let (mut process, relation) = (model.process_with(planted(share)), root.solve_lower_t(&direction));
            let start = relation.t_times(&process.start)[(0, process.start.ncols() - 1)];
            let pushes = Mat::full(1, process.steps(), share * start) - relation.t_times(&process.forcing);
            process.forcing += root.times(&direction).times(pushes);
            Result::Ok(model.median_excess(process, run)? - critical)
        };

        // A gap that closes by the share a has the eigenvalue a/2, and is found if that alone is above the next one.
        let next = model.regression.canonical().eigenvalues()[model.rank()];
        let (mut low, mut high) = ((0.0, -critical), (2.0 * next.max(12.0 / size as f64)).min(1.0));
        let mut high = loop {
            match miss(high)? {
                above if above > 0.0 => break (high, above),
                _ if high == 1.0 => return Ok(Self { half_life: None }),
                below => (low, high) = ((high, below), (2.0 * high).min(1.0)),
            }
        };
        // The score grows like the square of the share.
        let between = |low: (f64, f64), high: (f64, f64)| {
            ((low.0.powi(2) * high.1 - high.0.powi(2) * low.1) / (high.1 - low.1)).sqrt()
        };
        for _ in 1..ROUNDS {
            let share = between(low, high);
            let point = (share, miss(share)?);
            *(if point.1 > 0.0 { &mut high } else { &mut low }) = point;
        }
        let model = planted(between(low, high)).stabilised(size).0;
        Ok(Self { half_life: model.half_lives(&root.times_t(&root)).pop().flatten() })
    }
}
