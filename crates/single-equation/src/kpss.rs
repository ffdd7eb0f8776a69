//! The test of stationarity of Kwiatkowski, Phillips, Schmidt and Shin (1992).

use crate::sieve::unforced;
use crate::{Adf, Deterministic, UnitRootLaw, UnitRootTest};
use coint_bootstrap::{Engine, Wild};
use coint_core::{Inference, Panel, Result, Test};
use coint_linalg::Mat;
use coint_monte_carlo::Stream;
use coint_regress::{bandwidth, long_run_variance};

/// The draws' largest root is at most 1 − this/√T (Kurozumi and Tanaka 2010). Without a bound, a walk would be compared
/// with walks, and never be rejected.
const LEAST_PULL: f64 = 1.65;

/// Σ S_t²/(T²ω²) for the partial sums S of the detrended values, and the bandwidth of ω².
fn statistic(values: &[f64], terms: Deterministic, given: Option<usize>) -> Result<(f64, usize)> {
    let (residuals, size) = (terms.detrended(values, 0.0), values.len() as f64);
    let (_, squares) =
        residuals.iter().fold((0.0, 0.0), |(sum, squares), own| (sum + own, squares + (sum + own).powi(2)));
    let bandwidth = bandwidth(&residuals, given)?;
    Ok((squares / (size * size * long_run_variance(&residuals, bandwidth)), bandwidth))
}

/// The test and its bandwidth. The bootstrap is that of Cavaliere and Taylor (2005), from a stationary autoregression.
pub(crate) fn test(
    panel: &Panel,
    terms: Deterministic,
    settings: &UnitRootTest,
    stream: Stream<'_>,
) -> Result<(Test, usize)> {
    let UnitRootTest { bandwidth: given, draws, level, run, .. } = settings;
    let (observed, bandwidth) = statistic(panel.column(0), terms, *given)?;
    let textbook = UnitRootLaw::Kpss.test(observed, terms, 1, *level, run)?;
    if settings.inference == Inference::Asymptotic {
        return Ok((textbook, bandwidth));
    }
    let residuals = panel.with_values(vec![terms.detrended(panel.column(0), 0.0)]);
    let regression = Adf::new(&residuals, Deterministic::Constant, settings.diff_lags)?.design().regress()?;
    let (design, wild) = (regression.design(), Wild::new(&regression, regression.fit(Mat::identity(1, 1))?));
    let (mut dynamics, size) = (design.dynamics(&wild.fit), design.observations());
    let damping = 1.0 - dynamics.gamma.iter().map(|gamma| gamma[(0, 0)]).sum::<f64>();
    dynamics.alpha[(0, 0)] = dynamics.alpha[(0, 0)].min(-damping.max(0.0) * LEAST_PULL / (size as f64).sqrt());
    let engine = Engine::new(&regression, unforced(wild.process_with(dynamics.stabilised(size).0), design));
    let statistics = engine.of_series(|panel| Some([statistic(panel.column(0), terms, *given).ok()?.0]));
    let [bootstrap] = statistics.tests([observed], *draws, *level, stream, run)?;
    Ok((textbook.decided_by(bootstrap), bandwidth))
}
