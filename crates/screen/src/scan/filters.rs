//! What a basket must be like to count. The placebo panels get the same filters.

use super::Scan;
use super::layout::Layout;
use super::relation::Relation;
use super::spread::Spread;
use super::universe::Universe;
use coint_core::{Error, Opt, Result, extremes};

impl Scan {
    pub(super) fn check_filters(&self) -> Result<()> {
        if let Some((low, high)) = self.half_life.filter(|&(low, high)| !(0.0 <= low && low < high)) {
            let message = format!("{} cannot run from {low} to {high}", Opt::HalfLife);
            return Err(Error::usage(message, "give the shortest and then the longest, in rows, such as 2..30"));
        }
        if let Some(most) = self.max_weight.filter(|most| !(*most > 1.0 && most.is_finite())) {
            let help = "it is the largest weight over the smallest, so give a number above 1";
            return Err(Error::usage(format!("{} cannot be {most}", Opt::MaxWeight), help));
        }
        Ok(())
    }

    /// The filters in words.
    pub(super) fn filters(&self) -> Vec<String> {
        let half_life = self.half_life.map(|(low, high)| match high.is_finite() {
            true => format!("a half-life of {low} to {high} rows"),
            false => format!("a half-life of at least {low} rows"),
        });
        let signs = self.opposite_signs.then(|| "weights of both signs".into());
        let weights = self.max_weight.map(|most| format!("no weight above {most} times another"));
        [half_life, signs, weights].into_iter().flatten().collect()
    }

    /// Whether a basket passes, by the very figures that would be shown for it.
    pub(super) fn admits(&self, layout: Layout, universe: &Universe, members: &[usize]) -> bool {
        let Ok(relation) = Relation::fit(layout, universe, members) else { return false };
        let (weights, panel) = (relation.weights(), relation.panel());
        let (smallest, largest) = extremes(weights.iter().map(|weight| weight.abs()));
        let half_life = || Spread::new(panel.clone(), panel.rows(), &weights, self.trend).half_life();
        (!self.opposite_signs || weights.iter().any(|&weight| weight < 0.0))
            && self.max_weight.is_none_or(|most| largest <= most * smallest)
            && self.half_life.is_none_or(|(low, high)| half_life().is_some_and(|own| (low..=high).contains(&own)))
    }
}
