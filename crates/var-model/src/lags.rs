//! Choosing the order of the VAR.

use crate::{CommonAutocorrelation, Design, Lags};
use coint_core::{Opt, Result, ensure};
use coint_regress::nested_ln_dets;
use serde::Serialize;

/// The VAR order that was used, and why.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct LagChoice {
    /// The order in levels.
    pub lags: usize,
    /// The rule that was asked for.
    pub rule: Lags,
    /// The reason in words.
    pub reason: String,
}

impl LagChoice {
    /// Applies `rule` to `design`, up to the order `most`. The default rule runs on the design that `weighted` gives.
    pub fn new(
        design: &Design,
        rule: Lags,
        most: Option<usize>,
        weighted: impl FnOnce() -> Result<Design>,
    ) -> Result<Self> {
        most.map_or(Ok(()), |most| ensure(Opt::MaxLags, most, 1..=crate::design::MOST_LAGS))?;
        if let Lags::Levels(lags) = rule {
            return Ok(Self { lags, rule, reason: "as given".into() });
        }
        if most.is_none() && LagSelection::default_most(design) == 1 {
            return Ok(Self { lags: 1, rule, reason: "the sample is too short for more".into() });
        }
        let design = &if rule == Lags::Auto { weighted()? } else { design.clone() };
        let selection = LagSelection::up_to(design, most)?;
        let (start, criterion) = match rule {
            Lags::Aic => (selection.aic, "Akaike's criterion"),
            Lags::Bic => (selection.bic, "Schwarz's criterion"),
            Lags::Hq => (selection.hq, "Hannan-Quinn"),
            _ => (selection.corrected_hq, "Hannan-Quinn on volatility-weighted data"),
        };
        let (mut lags, most) = (start, selection.criteria.len());
        while rule == Lags::Auto
            && lags < most
            && CommonAutocorrelation::asks_for_a_lag(&design.with_lags(lags)?.regress()?)?
        {
            lags += 1;
        }
        let mut reason = format!("{criterion} chose {start} of at most {most}");
        if lags > start {
            reason += &format!(", and a common autocorrelation in the residuals raised it to {lags}");
        }
        Ok(Self { lags, rule, reason })
    }
}

/// The highest order that leaves half as many rows again as the model has columns.
fn affordable(design: &Design) -> usize {
    (2 * design.series().rows() / (3 * design.series().series())).saturating_sub(1)
}

/// Information criteria of the VAR in levels, on the sample that the highest order leaves.
///
/// Each is ln det Σ + c·(parameters)/T, with c = 2 (AIC), ln T (BIC) or 2 ln ln T (HQ); see Lütkepohl (2005), 4.3.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct LagSelection {
    /// The order that Akaike's criterion chooses.
    pub aic: usize,
    /// The order that Schwarz's criterion chooses.
    pub bic: usize,
    /// The order that Hannan–Quinn chooses.
    pub hq: usize,
    /// \[AIC, BIC, HQ\] for the orders 1, 2, ….
    pub criteria: Vec<[f64; 3]>,
    /// Hannan–Quinn with T − regressors − K − 1 in place of T, which does not run away when K is large.
    #[serde(skip)]
    corrected_hq: usize,
}

impl LagSelection {
    /// min(12, 4(rows/100)^¼, rows/(1.5K) − 1), and no more than the rows allow. Gaps may cost half of them.
    fn default_most(design: &Design) -> usize {
        let most =
            ((4.0 * (design.series().rows() as f64 / 100.0).powf(0.25)) as usize).min(affordable(design)).min(12);
        (2..=most)
            .rev()
            .find(|&lags| design.with_lags(lags).is_ok_and(|own| 2 * own.observations() > own.rows().len()))
            .unwrap_or(1)
    }

    /// Compares the orders up to `most`, or by default as many as the sample allows.
    pub fn up_to(design: &Design, most: Option<usize>) -> Result<Self> {
        // A dummy near the start, or a delayed copy of a series, can rule out the higher orders.
        let feasible = || (2..=Self::default_most(design)).rev().find_map(|most| Self::new(design, most).ok());
        most.map_or_else(feasible, |_| None).map_or_else(|| Self::new(design, most.unwrap_or(1)), Ok)
    }

    /// Compares the orders 1 to `most`.
    fn new(design: &Design, most: usize) -> Result<Self> {
        let design = design.with_lags(most)?;
        let variables = design.unrestricted().chain(design.in_relations()).chain(design.changes(1..most));
        let factor = design.columns(variables.chain(design.changes(0..1))).factor()?;
        let (count, size) = (design.series().series(), design.observations() as f64);
        let sizes = || (1..=most).map(|lags| design.blocks().total() - count * (most - lags + 1));
        let fit = |(used, ln_det): (usize, f64)| {
            let (ln_det, parameters, hq) =
                (ln_det - count as f64 * size.ln(), (count * used) as f64, 2.0 * size.ln().ln());
            let spare = (size - (used + count + 1) as f64).max(1e-9);
            [2.0 / size, size.ln() / size, hq / size, hq / spare].map(|penalty| ln_det + penalty * parameters)
        };
        let criteria: Vec<[f64; 4]> = sizes().zip(nested_ln_dets(&factor, count, sizes())).map(fit).collect();
        let best = |i: usize| (0..most).min_by(|&a, &b| criteria[a][i].total_cmp(&criteria[b][i])).unwrap_or(0) + 1;
        let shown = criteria.iter().map(|&[aic, bic, hq, _]| [aic, bic, hq]).collect();
        Ok(Self { aic: best(0), bic: best(1), hq: best(2), corrected_hq: best(3), criteria: shown })
    }
}
