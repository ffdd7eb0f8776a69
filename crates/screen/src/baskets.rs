//! All baskets of a scan, numbered in units of work so that none has to be stored.

/// Baskets have up to this many series.
pub(crate) const LARGEST_SIZE: usize = 4;

/// The series of a basket; only the first `size` count.
pub(crate) type Members = [u32; LARGEST_SIZE];

/// Every basket of the `fixed` series and `free` more from one of the `pools`.
pub(crate) struct Baskets {
    pub fixed: Vec<u32>,
    pub pools: Vec<Vec<u32>>,
    pub free: usize,
}

fn choose(count: usize, chosen: usize) -> u64 {
    (0..chosen)
        .fold(1u128, |ways, i| ways * count.saturating_sub(i) as u128 / (i + 1) as u128)
        .min(u64::MAX as u128 >> 8) as u64
}

impl Baskets {
    pub fn size(&self) -> usize {
        self.fixed.len() + self.free
    }

    pub fn count(&self) -> u64 {
        self.pools.iter().fold(0, |count, pool| count.saturating_add(choose(pool.len(), self.free)))
    }

    /// A unit fixes all free members but the last.
    pub fn units(&self) -> u64 {
        self.pools.iter().map(|pool| choose(pool.len(), self.free - 1)).sum()
    }

    /// The baskets of one unit.
    pub fn unit(&self, mut unit: u64) -> impl Iterator<Item = Members> {
        let mut pools = self.pools.iter();
        let pool = pools
            .find(|pool| unit.checked_sub(choose(pool.len(), self.free - 1)).map(|rest| unit = rest).is_none())
            .expect("a unit in range");
        let (mut members, mut next) = ([0; LARGEST_SIZE], 0);
        members[..self.fixed.len()].copy_from_slice(&self.fixed);
        for remaining in (1..self.free).rev() {
            while let Some(rest) = unit.checked_sub(choose(pool.len() - next - 1, remaining - 1)) {
                (unit, next) = (rest, next + 1);
            }
            members[self.size() - 1 - remaining] = pool[next];
            next += 1;
        }
        let last = self.size() - 1;
        pool[next..].iter().map(move |&series| std::array::from_fn(|i| if i == last { series } else { members[i] }))
    }
}

#[test]
fn units_cover_every_basket_once() {
    for (fixed, free) in [(vec![], 2), (vec![], 4), (vec![99], 1), (vec![99], 3)] {
        let baskets = Baskets { fixed, pools: vec![(0..7).collect(), vec![7], (8..13).collect()], free };
        let all: Vec<Members> = (0..baskets.units()).flat_map(|unit| baskets.unit(unit)).collect();
        assert_eq!(all.len() as u64, baskets.count());
        assert!(
            all.is_sorted_by(|a, b| a < b)
                && all.iter().all(|members| members[baskets.fixed.len()..baskets.size()].is_sorted_by(|a, b| a < b))
        );
    }
}
