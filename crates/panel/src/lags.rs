//! One lag order for all units.

use crate::members::{Member, Members, design, least_rows};
use coint_bootstrap::volatility_weights;
use coint_core::{Panel, Result};
use coint_monte_carlo::Run;
use coint_regress::nested_ln_dets;
use coint_var_model::{LagChoice, Lags};

/// The two-sided 1% point of the normal law.
const CLEAR_SCORE: f64 = 2.58;

/// What one unit says about each order from 1 on.
struct Evidence {
    observations: f64,
    /// ln det of the residuals' cross-products.
    ln_dets: Vec<f64>,
    /// The mean coefficient of each series on its own change at the first lag that the order leaves out.
    next_lags: Vec<f64>,
}

impl Evidence {
    fn of(series: &Panel, members: &Members<'_>, most: usize, is_weighted: bool) -> Result<Self> {
        let design = design(series, members.terms, most)?;
        let design = if is_weighted { design.weighted(&volatility_weights(series)?) } else { design };
        let variables = design.unrestricted().chain(design.in_relations()).chain(design.changes(1..most));
        let factor = design.columns(variables.chain(design.changes(0..1))).factor()?;
        let (count, width) = (series.series(), design.blocks().total());
        let sizes = (1..=most).map(|lags| width - count * (most - lags + 1));
        let own_lag = |used: usize| {
            let last = factor.regress(used, width - count..width).get(used - count.., ..).to_owned();
            last.diagonal().column_vector().sum() / count as f64
        };
        Ok(Self {
            observations: design.observations() as f64,
            ln_dets: nested_ln_dets(&factor, count, sizes.clone()),
            next_lags: sizes.skip(1).map(own_lag).collect(),
        })
    }
}

/// Applies `rule` to these `variables`, with the criterion summed over the units.
///
/// A mean over N units moves by √N times what an omitted lag does to one unit, so a criterion alone is too lenient. The
/// default rule therefore starts from Akaike's order, with at least one lagged change, and goes on while the units share a
/// coefficient on the next lag.
pub(crate) fn choose(rule: Lags, members: &Members<'_>, variables: &[usize], run: &Run) -> Result<LagChoice> {
    if let Lags::Levels(lags) = rule {
        return Ok(LagChoice { lags, rule, reason: "as given".into() });
    }
    let (rows, count) = (members.median_rows(), variables.len());
    let usual = (5.0 * (rows as f64 / 100.0).powf(0.25)) as usize + usize::from(count == 1);
    // Where the regressors take over a third of the rows, every criterion asks for more of them.
    let is_affordable = |&lags: &usize| rows >= least_rows(count, members.terms, lags).max(3 * count * lags + lags + 3);
    let most = (2..=usual.min(12)).rev().find(is_affordable).unwrap_or(1);
    let of = |Member { series, .. }: &Member<'_>| {
        let is_long = most > 1 && series.rows() >= least_rows(count, members.terms, most);
        is_long.then(|| Evidence::of(&series.take(variables), members, most, rule == Lags::Auto).ok())?
    };
    let found = run.map("choosing the lags", members.all.len(), |unit| Ok(of(&members.all[unit])))?;
    let found: Vec<Evidence> = found.into_iter().flatten().collect();
    if found.is_empty() {
        return Ok(LagChoice { lags: 1, rule, reason: "the units are too short for more".into() });
    }
    let (name, penalty): (_, fn(f64) -> f64) = match rule {
        Lags::Bic => ("Schwarz's criterion", f64::ln),
        Lags::Hq => ("Hannan-Quinn", |size| 2.0 * size.ln().ln()),
        _ => ("Akaike's criterion", |_| 2.0),
    };
    let criterion = |lags: usize| {
        let of = |own: &Evidence| {
            own.observations * own.ln_dets[lags - 1] + penalty(own.observations) * (count * count * lags) as f64
        };
        found.iter().map(of).sum::<f64>()
    };
    let least = if rule == Lags::Auto { 2 } else { 1 };
    let start = (least..=most).min_by(|&a, &b| criterion(a).total_cmp(&criterion(b))).unwrap_or(1);
    let size: f64 = found.iter().map(|own| own.observations).sum();
    // No number of units cures the bias of least squares: from −1/T, up to about 1/T for each level and term.
    let (step, noise) = (found.len() as f64 / size, CLEAR_SCORE / (size * count as f64).sqrt());
    let by_chance = -step - noise..(count + members.terms as usize + 1) as f64 * step + noise;
    let is_shared = |&lags: &usize| {
        let mean = found.iter().map(|own| own.observations * own.next_lags[lags - 1]).sum::<f64>() / size;
        !by_chance.contains(&mean)
    };
    let lags = start + (start..most).take_while(|lags| rule == Lags::Auto && is_shared(lags)).count();
    let mut reason = format!("{name} chose {start} from {least} to {most}");
    if lags > start {
        reason += &format!(", and an autocorrelation that the units share raised it to {lags}");
    }
    Ok(LagChoice { lags, rule, reason })
}
