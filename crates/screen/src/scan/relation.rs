//! One basket under the accurate kernel: its weights, and which members matter.

use super::layout::{Layout, Source};
use super::universe::Universe;
use coint_core::{Panel, Result};
use coint_linalg::{Factor, Mat, Matrix};
use coint_regress::ReducedRank;
use coint_var_model::Regression;

/// A part of a basket accounts for it if its own relation is at least this strong.
const ACCOUNTS_FOR: f64 = 0.75;

pub(crate) struct Relation {
    layout: Layout,
    regression: Regression,
}

impl Relation {
    pub fn fit(layout: Layout, universe: &Universe, members: &[usize]) -> Result<Self> {
        Ok(Self { layout, regression: layout.design(universe, members)?.regress()? })
    }

    /// The members on their common dates.
    pub fn panel(&self) -> &Panel {
        self.regression.design().series()
    }

    fn observations(&self) -> f64 {
        self.regression.design().observations() as f64
    }

    /// Johansen's trace statistic at rank 0.
    pub fn statistic(&self) -> f64 {
        self.observations() * self.regression.gain(self.panel().series())
    }

    /// The weights of the strongest relation, of which the first is 1.
    pub fn weights(&self) -> Vec<f64> {
        let relation = self.regression.relations(1).column_vec(0);
        relation[..self.panel().series()].iter().map(|weight| weight / relation[0]).collect()
    }

    /// The max-eigenvalue statistic of a `part` of the members, on the same rows.
    fn strength(&self, part: &[usize]) -> f64 {
        let is_kept = |source: &Source| !matches!(source, Source::Member { member, .. } if !part.contains(member));
        let sources = self.layout.sources(self.panel().series());
        let (kept, lower): (Vec<usize>, _) =
            ((0..sources.len()).filter(|&i| is_kept(&sources[i])).collect(), self.regression.factor().lower());
        let compressed = Mat::from_fn(sources.len(), kept.len(), |i, j| lower[(kept[j], i)]);
        let gain = |factor| ReducedRank::new(factor, self.layout.blocks(part.len())).gain(1);
        self.observations() * Factor::of(compressed.as_ref()).map_or(0.0, gain)
    }

    /// Backward elimination: drops the member that adds least, of those from `fixed` on, as long as the rest account
    /// for the basket, lose less than `most_loss`, and are `least` or more. Returns each part on the way.
    fn eliminated(&self, fixed: usize, least: usize, most_loss: f64) -> Vec<Vec<usize>> {
        let (mut parts, whole) = (vec![], self.observations() * self.regression.gain(1));
        let (mut part, mut strength): (Vec<usize>, _) = ((0..self.panel().series()).collect(), whole);
        while part.len() > least {
            let without = |i: usize| [&part[..i], &part[i + 1..]].concat();
            let options = (fixed..part.len()).map(without).map(|rest| (self.strength(&rest), rest));
            let best = options.max_by(|a, b| a.0.total_cmp(&b.0));
            let Some(next) = best.filter(|(own, _)| *own >= ACCOUNTS_FOR * whole && strength - own < most_loss) else {
                break;
            };
            (strength, part) = next;
            parts.push(part.clone());
        }
        parts
    }

    /// Ever smaller parts of the basket, without the members that add nothing.
    ///
    /// A member that was picked from so many `candidates` has to add ln T + 2 ln(candidates) to twice the
    /// log-likelihood, which is the extended BIC of Chen and Chen (2008).
    pub fn sparser(&self, fixed: usize, least: usize, candidates: usize) -> Vec<Vec<usize>> {
        self.eliminated(fixed, least, self.observations().ln() + 2.0 * (candidates as f64).ln())
    }

    /// The smallest part that accounts for the basket, if there is one.
    pub fn explained_by(&self) -> Option<Vec<usize>> {
        let (size, whole) = (self.panel().series(), self.observations() * self.regression.gain(1));
        let pairs = (0..size).filter(|_| size > 2).flat_map(|j| (0..j).map(move |i| vec![i, j]));
        let small = (0..size).map(|i| vec![i]).chain(pairs).find(|part| self.strength(part) >= ACCOUNTS_FOR * whole);
        small.or_else(|| self.eliminated(0, 3, f64::INFINITY).pop())
    }
}
