//! All baskets of one size, numbered in units of work so that none has to be stored.

use super::universe::Universe;
use coint_monte_carlo::Rng;
use coint_monte_carlo::rand::RngExt;
use coint_monte_carlo::rand::seq::IndexedRandom;

/// A pair's first series may be blank on one in so many of its stage's dates. Each blank costs a few products.
const PAIR_BLANK_IN: usize = 20;
/// The first series of a larger basket may lack so many of them, where a late start counts too.
const MOST_LACKING: usize = 8;

/// What a basket may hold: the `fixed` series, and more from one of the `pools`.
pub(crate) struct Pools {
    pub fixed: Vec<usize>,
    pub pools: Vec<Vec<usize>>,
}

fn choose(count: usize, chosen: usize) -> u64 {
    const MOST: u128 = u64::MAX as u128 >> 8;
    let ways =
        (0..chosen).fold(1, |ways, i| (ways * count.saturating_sub(i) as u128 / (i + 1) as u128).min(MOST << 24));
    ways.min(MOST) as u64
}

impl Pools {
    /// The number of baskets of this size.
    pub fn count(&self, size: usize) -> u64 {
        self.pools.iter().fold(0, |count, pool| count.saturating_add(choose(pool.len(), size - self.fixed.len())))
    }

    /// The fixed members, and then the others in the order of the data.
    pub fn arranged(&self, members: &[usize]) -> Vec<usize> {
        let mut free: Vec<usize> = members.iter().copied().filter(|j| !self.fixed.contains(j)).collect();
        free.sort_unstable();
        [&self.fixed[..], &free].concat()
    }

    /// One of the baskets of this size, each as likely as any other.
    pub fn random(&self, size: usize, rng: &mut Rng) -> Vec<usize> {
        let (free, mut number) = (size - self.fixed.len(), rng.random_range(0..self.count(size)));
        let holds =
            |pool: &&Vec<usize>| number.checked_sub(choose(pool.len(), free)).map(|rest| number = rest).is_none();
        let pool = self.pools.iter().find(holds).expect("a number in range");
        self.arranged(&pool.sample(rng, free).copied().collect::<Vec<_>>())
    }

    /// Every basket of this size.
    pub fn listed(&self, size: usize, universe: &Universe) -> Baskets {
        let free = size - self.fixed.len();
        if free == 1 {
            return Baskets::Named(self.pools.iter().flatten().map(|&j| self.arranged(&[j])).collect());
        }
        let dates = universe.dates(self.fixed.iter().copied());
        Baskets::Listed(self.pools.iter().flat_map(|pool| self.stages(pool, free, &dates, universe)).collect())
    }

    /// Orders the series by their number of values, and starts a stage wherever the next one has other dates.
    fn stages(&self, pool: &[usize], free: usize, dates: &[usize], universe: &Universe) -> Vec<Stage> {
        let presence = |&j: &usize| (j, dates.iter().map(|&t| !universe.columns[j][t].is_nan()).collect());
        let mut order: Vec<(usize, Vec<bool>)> = pool.iter().map(presence).collect();
        let held = |marks: &[bool]| marks.iter().filter(|&&is_held| is_held).count();
        order.sort_by_cached_key(|(_, present)| held(present));
        let (mut stages, mut rest) = (vec![], &order[..]);
        while rest.len() >= free {
            let first = &rest[0].1;
            // The dates before a pair's start and after its end cost nothing.
            let (span, most) = match self.fixed.len() + free {
                2 => {
                    let start = first.iter().position(|&is_held| is_held).unwrap_or(0);
                    let end = first.iter().rposition(|&is_held| is_held).unwrap_or(0);
                    (start..end, held(first) + held(first) / PAIR_BLANK_IN)
                }
                _ => (0..first.len(), held(first) + MOST_LACKING),
            };
            let (mut calendar, mut anchors) = (first.clone(), 1);
            for (_, next) in &rest[1..] {
                let joined: Vec<bool> = calendar.iter().zip(next).map(|(a, b)| a | b).collect();
                if held(&joined[span.clone()]) > most {
                    break;
                }
                (calendar, anchors) = (joined, anchors + 1);
            }
            stages.push(Stage {
                dates: dates.iter().zip(calendar).filter_map(|(&t, is_held)| is_held.then_some(t)).collect(),
                series: self.fixed.iter().copied().chain(rest.iter().map(|(j, _)| *j)).collect(),
                fixed: self.fixed.len(),
                anchors,
                free,
            });
            rest = &rest[anchors..];
        }
        stages
    }
}

/// Baskets of one size.
pub(crate) enum Baskets {
    /// All there are, in stages that each share a Gram matrix.
    Listed(Vec<Stage>),
    /// A few, each of which is scored by itself.
    Named(Vec<Vec<usize>>),
}

/// The baskets whose shortest series is one of a few `anchors`. All their dates are among the anchors' `dates`.
pub(crate) struct Stage {
    pub dates: Vec<usize>,
    /// The fixed series, the anchors, and all longer series of their pool.
    pub series: Vec<usize>,
    pub fixed: usize,
    pub anchors: usize,
    /// The members of a basket beside the fixed ones; at least two.
    pub free: usize,
}

impl Stage {
    /// A unit fixes all members but the last.
    pub fn units(&self) -> u64 {
        let count = self.series.len() - self.fixed;
        choose(count, self.free - 1) - choose(count - self.anchors, self.free - 1)
    }

    /// Appends the baskets of one unit to `out`, as positions among the stage's series.
    pub fn unit(&self, mut unit: u64, out: &mut Vec<usize>) {
        let (mut prefix, mut next, end): (Vec<usize>, _, _) =
            ((0..self.fixed).collect(), self.fixed, self.series.len());
        for remaining in (1..self.free).rev() {
            // So many units come before those whose next member is `position`.
            let before = |position: usize| choose(end - next, remaining) - choose(end - position, remaining);
            let (mut low, mut high) = (next, end);
            while high - low > 1 {
                let middle = low.midpoint(high);
                (low, high) = if before(middle) <= unit { (middle, high) } else { (low, middle) };
            }
            (unit, next) = (unit - before(low), low + 1);
            prefix.push(low);
        }
        for last in next..end {
            out.extend(prefix.iter().copied().chain([last]));
        }
    }
}

#[test]
fn units_cover_every_basket_once() {
    let column =
        |j: usize| (0..200).map(move |t| if t < j * 7 % 13 * 5 || (j < 3 && t % 4 == 0) { f64::NAN } else { 1.0 });
    let columns = (0..14).map(|j| column(j).collect()).collect();
    let universe = Universe { names: vec![], stamps: coint_core::Stamp::row_numbers(200), columns, weights: None };
    for (fixed, size) in [(vec![], 2), (vec![], 4), (vec![13], 3), (vec![13], 6)] {
        let pools = Pools { fixed, pools: vec![(0..7).collect(), vec![7], (8..13).collect()] };
        let (Baskets::Listed(stages), mut all) = (pools.listed(size, &universe), vec![]) else { unreachable!() };
        for stage in &stages {
            let mut own = vec![];
            (0..stage.units()).for_each(|unit| stage.unit(unit, &mut own));
            for positions in own.chunks(size) {
                let members: Vec<usize> = positions.iter().map(|&i| stage.series[i]).collect();
                assert!(universe.dates(members.iter().copied()).iter().all(|date| stage.dates.contains(date)));
                all.push(pools.arranged(&members));
            }
        }
        let distinct: std::collections::HashSet<_> = all.iter().collect();
        assert!(stages.len() > 2 && all.len() == distinct.len() && all.len() as u64 == pools.count(size));
    }
}
