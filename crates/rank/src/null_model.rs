//! The model that the bootstrap draws from.

use crate::Resampling;
use coint_core::Result;
use coint_linalg::Mat;
use coint_monte_carlo::Run;
use coint_var_model::{Dynamics, Process, Regression, leftover_echo};

/// The bias of Γ is measured on about this many series in all, and at least two panels.
const BIAS_SERIES: usize = 200;
const MOST_BIAS_PANELS: usize = 16;

pub(crate) struct NullModel {
    pub process: Process,
    pub explosive_root: Option<f64>,
}

impl NullModel {
    pub fn new(regression: &Regression, rank: usize, resampling: Resampling, run: &Run) -> Result<Self> {
        let design = regression.design();
        let fit = regression.fit(regression.relations(rank))?;
        let (dynamics, explosive_root) = fit.dynamics(design).stabilised(design.observations());
        let mut process = Process::wild(regression, &fit, dynamics);
        if resampling == Resampling::Iid {
            process = process.resampled(1);
        }
        if resampling == Resampling::Weighted && design.lags() > 1 {
            let dynamics = without_bias(regression, &process, run)?.stabilised(design.observations()).0;
            process = Process {
                shocks: process.shocks,
                ..Process::of_fit(design, &fit, dynamics, design.lags()..design.series().rows())
            };
        }
        if resampling == Resampling::Weighted
            && let Some(echo) = leftover_echo(regression, &fit)
        {
            process = process.echoing(echo);
        }
        Ok(Self { process, explosive_root })
    }
}

/// Least squares shrinks a momentum that all series share by about Kk/T, and a bootstrap with too little
/// momentum rejects too often. The shrinkage of each Γ's mean eigenvalue is measured by fitting simulated
/// panels, and added back (after Kilian 1998). Correcting every entry would add more noise than it removes.
fn without_bias(regression: &Regression, process: &Process, run: &Run) -> Result<Dynamics> {
    let (design, truth) = (regression.design(), &process.dynamics);
    let (count, task) = (truth.series(), format!("bias under rank {}", truth.rank()));
    let mean_root = |gamma: &Mat<f64>| gamma.diagonal().column_vector().sum() / count as f64;
    let refit = |regression: Regression| -> Result<Vec<f64>> {
        Ok(regression.fit(regression.relations(truth.rank()))?.dynamics(design).gamma.iter().map(mean_root).collect())
    };
    let estimate = |panel: usize| {
        let mut paths = process.paths(1);
        paths.draw(&mut run.rng(&task, panel as u64));
        Ok(paths.regression(design, 0).and_then(refit).ok())
    };
    let estimates: Vec<Vec<f64>> =
        run.map(&task, (BIAS_SERIES / count).clamp(2, MOST_BIAS_PANELS), estimate)?.into_iter().flatten().collect();
    let mut corrected = truth.clone();
    for (lag, gamma) in corrected.gamma.iter_mut().enumerate() {
        let bias: f64 =
            estimates.iter().map(|estimate| (estimate[lag] - mean_root(gamma)) / estimates.len() as f64).sum();
        (0..count).for_each(|i| gamma[(i, i)] -= bias);
    }
    Ok(corrected)
}
