//! Which baskets a scan tests, and how its error budget is split among them.

use super::baskets::{Baskets, Pools};
use super::hedges::{Hedged, grow};
use super::universe::Universe;
use super::{Scan, ScanMethod};
use coint_core::{Code, Error, Opt, Result, Warning, ensure, listed, select};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// A single size up to this one is always listed.
const LARGEST_LISTED: usize = 4;
/// Any other size is listed while its baskets times its square, which is about their cost, are at most this.
const MOST_LISTED_WORK: f64 = 1e6;
/// The hedged baskets get this share of their size's error budget.
const HEDGED_SHARE: f64 = 0.8;
/// Of a listed size, at most one basket in so many counts as hedged.
const HEDGED_ONE_IN: u64 = 5;
/// Among fewer baskets, nothing is faint.
const FEWEST_TO_SPLIT: u64 = 20;

/// Baskets of one size that are judged against the same placebo baskets.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct BasketClass {
    /// The number of series in each.
    pub size: usize,
    /// Whether forward selection on the changes picked them. If a size has no other class, it was not listed in full.
    pub is_hedged: bool,
    /// The number that were tested.
    pub tested: u64,
    /// Their share of the chance of a false discovery.
    pub share: f64,
}

/// The baskets of one size.
pub(crate) struct OfSize {
    pub size: usize,
    pub baskets: Baskets,
    pub count: u64,
    /// The number of its first class. If it has two, the second holds the baskets that are not `hedged`.
    class: usize,
    hedged: BTreeSet<Vec<usize>>,
    /// For each series, those that share a hedged basket with it. That rules out most baskets at once.
    partners: Vec<Vec<usize>>,
}

impl OfSize {
    #[inline]
    pub fn class(&self, members: &[usize]) -> usize {
        let Some(partners) = self.partners.get(members[self.size - 1]) else { return self.class };
        let is_hedged = partners.contains(&members[self.size - 2]) && {
            let mut sorted = members.to_vec();
            sorted.sort_unstable();
            self.hedged.contains(&sorted)
        };
        self.class + usize::from(!is_hedged)
    }
}

pub(crate) struct Candidates {
    pub sizes: Vec<OfSize>,
    /// Here `tested` is the number of baskets, testable or not.
    pub classes: Vec<BasketClass>,
}

impl Scan {
    pub(super) fn pools(&self, universe: &Universe, warnings: &mut Vec<Warning>) -> Result<Pools> {
        let fixed = select(&universe.names, &self.with)?;
        ensure(format!("the number of series in {}", Opt::With), fixed.len(), 0..=self.size - 1)?;
        let (mut pools, mut ungrouped) = (BTreeMap::<_, Vec<usize>>::new(), vec![]);
        for (j, name) in universe.names.iter().enumerate().filter(|(j, _)| !fixed.contains(j)) {
            match self.groups.get(name) {
                None if !self.groups.is_empty() => ungrouped.push(name),
                group => pools.entry(group).or_default().push(j),
            }
        }
        warnings.extend(
            (!ungrouped.is_empty())
                .then(|| Warning::new(Code::SkippedColumn, format!("skipped {}, in no group", listed(&ungrouped)))),
        );
        let pools = Pools { fixed, pools: pools.into_values().collect() };
        if pools.count(self.size) == 0 {
            let skipped = warnings.iter().filter(|warning| warning.code == Code::SkippedColumn);
            let causes: String = skipped.map(|warning| format!("; {}", warning.message)).collect();
            return Err(Error::input(
                format!("there is no basket of {} series to test{causes}", self.size),
                format!("give more series, larger groups or a smaller {}", Opt::Size),
            ));
        }
        Ok(pools)
    }

    /// Whether every basket of this size is tested, and not only those that forward selection grows.
    pub(super) fn lists(&self, size: usize, pools: &Pools) -> bool {
        size == 2
            || (size <= LARGEST_LISTED && self.largest_size() == self.size)
            || pools.count(size) as f64 * (size * size) as f64 <= MOST_LISTED_WORK
    }

    pub(super) fn candidates(&self, universe: &Universe, pools: &Pools) -> Result<Candidates> {
        let sizes: Vec<usize> = (self.size..=self.largest_size()).filter(|&size| pools.count(size) > 0).collect();
        let is_split = |size: usize| self.method == ScanMethod::Placebo && pools.count(size) >= FEWEST_TO_SPLIT;
        let mut grown: Vec<Hedged> = vec![];
        if let Some(&largest) = sizes.iter().rfind(|&&size| is_split(size) || !self.lists(size, pools)) {
            for pool in &pools.pools {
                grown.extend(grow(universe, &pools.fixed, pool, largest, &self.run)?);
            }
            grown.sort_by(|a, b| a.unhedged.total_cmp(&b.unhedged));
        }
        let mut all = Candidates { sizes: vec![], classes: vec![] };
        for &size in &sizes {
            let (is_listed, mut hedged) = (self.lists(size, pools), BTreeSet::new());
            let most = match (is_listed, is_split(size)) {
                (false, _) => u64::MAX,
                (true, true) => pools.count(size) / HEDGED_ONE_IN,
                (true, false) => 0,
            };
            for basket in grown.iter().filter(|basket| basket.members.len() == size) {
                hedged.extend(((hedged.len() as u64) < most).then(|| basket.members.clone()));
            }
            let (picked, class, mut partners) = (hedged.len() as u64, all.classes.len(), vec![]);
            let count = if is_listed { pools.count(size) } else { picked };
            let mut add = |is_hedged, tested, share| all.classes.push(BasketClass { size, is_hedged, tested, share });
            match (is_listed, picked) {
                (false, 0) => continue,
                (false, _) | (true, 0) => add(!is_listed, count, 1.0),
                (true, _) => {
                    add(true, picked, HEDGED_SHARE);
                    add(false, count - picked, 1.0 - HEDGED_SHARE);
                    partners = vec![vec![]; universe.names.len()];
                    hedged.iter().for_each(|members| members.iter().for_each(|&j| partners[j].extend(members)));
                }
            }
            let named = || Baskets::Named(hedged.iter().map(|members| pools.arranged(members)).collect());
            let baskets = if is_listed { pools.listed(size, universe) } else { named() };
            all.sizes.push(OfSize { size, baskets, count, class, hedged, partners });
        }
        all.classes.iter_mut().for_each(|class| class.share /= all.sizes.len() as f64);
        Ok(all)
    }
}
