//! The limit laws with breaks or weakly exogenous series, where the common trends are too many to simulate.
//!
//! For a large dimension d, A'M⁻¹A has about the spectrum of a Wishart matrix with some ν degrees of freedom, and the
//! design acts through ν alone. So its law is the built-in one, moved and stretched from that law's ν to its own.
//!
//! Let there be p walks, and let C be the covariance operator of a Brownian motion less all deterministic terms. The
//! projection on the walks is on average C(C + ω⁻²)⁻¹, with the ω that gives it the trace p. Leaving out one walk at a
//! time then gives ν = p + (restricted terms) + ω²/4p, up to a constant that all designs share.

use crate::{JohansenLaw, LimitDesign, Statistic};
use coint_monte_carlo::{GRID, Law, Tabulated};
use coint_var_model::Trend;

/// Up to this dimension a simulation of about a second is the more accurate.
const MOST_SIMULATED: usize = 32;
/// The error grows with the regimes for each trend. At so few it was within a tenth of the law's standard deviation
/// at dimension 33, and within a fifth for the max-eigenvalue with two regimes of length 1/2d.
const TRENDS_PER_REGIME: usize = 6;
const ERROR_IN_DEVIATIONS: f64 = 0.05;

/// Whether [`law`] is accurate at this dimension.
pub(crate) fn suits(design: &LimitDesign, dimension: usize) -> bool {
    dimension > MOST_SIMULATED && dimension >= TRENDS_PER_REGIME * (design.breaks.len() + 1)
}

/// The law of the trace or of the max-eigenvalue statistic.
pub(crate) fn law(design: &LimitDesign, statistic: Statistic, dimension: usize) -> Option<Tabulated> {
    // With weakly exogenous series no walk drifts, as in the case that has a restricted term more.
    let textbook = LimitDesign::from(match design.trend {
        Trend::Constant => Trend::RestrictedConstant,
        Trend::Trend => Trend::RestrictedTrend,
        trend => trend,
    });
    let (known, d) = (JohansenLaw::built_in(&textbook, statistic, dimension)?, dimension as f64);
    let centre_and_scale = |design: &LimitDesign| {
        let nu = degrees_of_freedom(design, dimension);
        if statistic.terms(0, dimension).len() == dimension {
            return (d * nu, (d * (2.0 * nu - d)).sqrt());
        }
        // The edge of a Wishart matrix's spectrum.
        let (a, b) = ((d - 0.5).sqrt(), (nu - 0.5).sqrt());
        ((a + b).powi(2), (a + b) * (1.0 / a + 1.0 / b).cbrt())
    };
    let ((from, unit), (to, scale)) = (centre_and_scale(&textbook), centre_and_scale(design));
    let moved = |p: f64| to + (known.quantile(p) - from) * scale / unit;
    let error = ERROR_IN_DEVIATIONS * (moved(0.84) - moved(0.16)) / 2.0;
    Some(Tabulated::new(GRID.iter().map(|&p| (p, moved(p), error.hypot(known.standard_error(p)))), true))
}

/// ν.
fn degrees_of_freedom(design: &LimitDesign, dimension: usize) -> f64 {
    let (walks, edges) = ((dimension + design.weakly_exogenous) as f64, [&[0.0], &design.breaks[..], &[1.0]].concat());
    let trace = |omega: f64| -> f64 {
        edges.windows(2).map(|edge| regime_trace(design.trend, omega * (edge[1] - edge[0]))).sum()
    };
    // A regime of length h adds between ωh/2 − 3/2 and ωh/2.
    let (mut low, mut high) = (2.0 * walks, 2.0 * walks + 3.0 * edges.len() as f64);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        *(if trace(middle) < walks { &mut low } else { &mut high }) = middle;
    }
    let restricted = if design.trend.has_restricted_term() { edges.len() - 1 } else { 0 };
    walks + restricted as f64 + low * low / (4.0 * walks)
}

/// Σ y²/(y² + x²) over the frequencies x of a Brownian motion on one regime, for y = ωh. They are (k − ½)π for the
/// motion itself, kπ if it is demeaned, and 2kπ and the roots of tan(x/2) = x/2 if it is detrended.
fn regime_trace(trend: Trend, y: f64) -> f64 {
    let excess = |y: f64| y / y.tanh() - 1.0;
    match trend.unrestricted_terms() + usize::from(trend.has_restricted_term()) {
        0 => y * y.tanh() / 2.0,
        1 => excess(y) / 2.0,
        _ if y < 0.1 => y * y / 15.0,
        _ => (excess(y / 2.0) + y * y / 4.0 / excess(y / 2.0) - 3.0) / 2.0,
    }
}

#[test]
fn it_agrees_with_the_simulated_laws_even_at_a_low_dimension() {
    use coint_monte_carlo::Run;
    let designs = [
        (Trend::RestrictedTrend, vec![0.3], 0),
        (Trend::RestrictedConstant, vec![0.02, 0.6], 0),
        (Trend::RestrictedConstant, vec![0.5], 3),
        (Trend::Trend, vec![], 6),
        (Trend::None, vec![], 2),
    ];
    for (trend, breaks, weakly_exogenous) in designs {
        let (design, statistics) =
            (LimitDesign { trend, weakly_exogenous, breaks }, [Statistic::Trace, Statistic::MaxEigen]);
        let sampler = crate::limit::LimitSampler::new(vec![design.clone()], &statistics, &[18]).unwrap();
        let simulated = Tabulated::simulate(&Run::default(), "test", &sampler, 4000, true).unwrap();
        for (statistic, simulated) in statistics.into_iter().zip(simulated) {
            let law = law(&design, statistic, 18).unwrap();
            for (p, tolerance) in [(0.5, 0.06), (0.95, 0.02)] {
                let found = simulated.distribution(law.quantile(p));
                assert!((found - p).abs() < tolerance, "{design:?}, {statistic}: {found} for {p}");
            }
        }
    }
}
