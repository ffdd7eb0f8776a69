//! The usual ways in which a rank misleads, and the signs of each.

use crate::{Method, RankTest};
use coint_core::{Code, Opt, Warning, listed};
use coint_johansen::{JohansenLaw, Statistic};
use coint_linalg::{dot, mean};
use coint_monte_carlo::Law;
use coint_var_model::{Design, Lags, Spec, Trend};

/// A series is called stationary only at this level, shared among all series.
const STATIONARY_LEVEL: f64 = 0.01;
/// Logs are suggested if they raise a random walk's log-likelihood by this much a row.
const LOG_GAIN: f64 = 0.1;
/// From this share of regressors among the observations on, the trace test rejects twice as often as it should.
const CROWDED: f64 = 0.05;

/// The variances of a series, its changes and their changes.
fn variances(levels: &[f64]) -> [f64; 3] {
    let changes: Vec<f64> = levels.iter().zip(&levels[1..]).map(|(a, b)| b - a).collect();
    let (count, ends) = (levels.len() as f64, changes[0].powi(2) + changes[changes.len() - 1].powi(2));
    let (rise, squares) = (levels[levels.len() - 1] - levels[0], dot(&changes, &changes));
    let shifted: Vec<f64> = levels.iter().map(|level| level - levels[0]).collect();
    let spread = dot(&shifted, &shifted) - count * mean(&shifted).powi(2);
    [spread, squares - rise * rise / (count - 1.0), 2.0 * (squares - dot(&changes, &changes[1..])) - ends]
}

fn log_gain(levels: &[f64]) -> f64 {
    let (low, high) = coint_core::extremes(levels.iter().copied());
    if low <= 0.0 || high < 1.5 * low {
        return if low <= 0.0 { f64::NEG_INFINITY } else { 0.0 };
    }
    let logs: Vec<f64> = levels.iter().map(|level| level.ln()).collect();
    (variances(levels)[1] / variances(&logs)[1]).ln() / 2.0 - mean(&logs)
}

fn is_stationary(design: &Design, series: usize, settings: &RankTest) -> bool {
    let trend = if design.trend().unrestricted_terms() + usize::from(design.trend().has_restricted_term()) == 2 {
        Trend::RestrictedTrend
    } else {
        Trend::RestrictedConstant
    };
    let p_value = || {
        let spec = Spec { trend, lags: Lags::Levels(design.lags()), ..Spec::default() };
        let alone = Design::new(&design.series().take(&[series]), &spec)?;
        let statistic = alone.observations() as f64 * alone.regress()?.canonical().log_terms()[0];
        JohansenLaw::new(&trend.into(), Statistic::Trace, 1, &settings.run).map(|law| law.survival(statistic))
    };
    p_value().is_ok_and(|p_value| p_value < STATIONARY_LEVEL / design.series().series() as f64)
}

pub(crate) fn notice(design: &Design, rank: usize, settings: &RankTest) -> Vec<Warning> {
    let (panel, mut warnings) = (design.series(), vec![]);
    let (count, rows) = (panel.series(), panel.rows() as f64);
    let named = |is_named: &dyn Fn(usize) -> bool| {
        (0..count).filter(|&j| is_named(j)).map(|j| &panel.names()[j]).collect::<Vec<_>>()
    };
    // 1 − Var(Δx)/(2 Var(x)) is the autocorrelation of x.
    let persistence: Vec<[f64; 2]> =
        panel.columns().map(variances).map(|v| [0, 1].map(|i| 1.0 - v[i + 1] / (2.0 * v[i]))).collect();

    if persistence.iter().all(|[levels, _]| *levels < 0.5) {
        let message = "the series look like returns or changes, not prices; the tests need the levels";
        warnings.push(Warning::new(Code::LooksStationary, message));
    } else if rank == count && design.model().weakly_exogenous.is_empty() {
        let message = "full rank means that every series is stationary by itself, which is not cointegration";
        warnings.push(Warning::new(Code::LooksStationary, message));
    } else if rank > 0 {
        // The cheap bound spares a regression for series that no unit-root test could reject.
        let stationary = named(&|j| {
            rows * (1.0 - persistence[j][0]) > 12.0 + 2.0 * (count as f64).ln() && is_stationary(design, j, settings)
        });
        if !stationary.is_empty() {
            let message = format!(
                "stationary by itself, and so a relation that ties no series together: {}",
                listed(&stationary)
            );
            warnings.push(Warning::new(Code::StationarySeries, message));
        }
    }

    let twice = named(&|j| persistence[j][1] > (1.0 - 30.0 / rows).clamp(0.8, 0.98));
    if !twice.is_empty() {
        let message = format!(
            "the changes of {} wander like a random walk; the tests do not hold for I(2) series, so try logs or growth rates",
            listed(&twice)
        );
        warnings.push(Warning::new(Code::LooksI2, message));
    }

    if !panel.is_logged() {
        let gains: Vec<f64> = panel.columns().step_by(count.div_ceil(25)).map(log_gain).collect();
        if mean(&gains) > LOG_GAIN {
            warnings.push(Warning::new(
                Code::WantsLog,
                format!("the series move in proportion to their level, as prices do; consider {}", Opt::Log),
            ));
        }
    }

    let crowding = (count * design.lags()) as f64 / design.observations() as f64;
    if settings.method == Method::Johansen && rank > 0 && count > 2 && crowding > CROWDED && !settings.reinsel_ahn {
        let message = format!(
            "with K x lags / T = {crowding:.2}, Johansen's p-values are too small; the default method corrects for that"
        );
        warnings.push(Warning::new(Code::Asymptotic, message));
    }
    warnings
}
