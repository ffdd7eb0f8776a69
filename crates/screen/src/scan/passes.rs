//! The passes over all candidates: one on the data, and one on each placebo panel.

use super::Scan;
use super::candidates::Candidates;
use super::evidence::{Counts, Scale, best_score};
use super::layout::Layout;
use super::placebo::Placebos;
use super::scorer::Scorer;
use super::universe::Universe;
use coint_core::{Code, Error, Opt, Result, Warning, counted, listed};
use coint_johansen::JohansenLaw;
use coint_monte_carlo::{Law, Run, Stream};
use std::ops::ControlFlow;

/// By default the best basket must beat all but fewer than this many placebo panels.
pub(super) const ALLOWED_LOSSES: usize = 5;
const LEAST_PANELS: usize = 19;
/// A filter takes a whole fit. So a basket fails unseen if by Johansen's law chance puts so many of its size above it.
const MOST_FILTERED: f64 = 500.0;

/// A basket with its fast statistic.
#[derive(Clone)]
pub(crate) struct Scored {
    pub members: Vec<usize>,
    pub statistic: f64,
    pub class: usize,
}

pub(crate) struct Passes<'a> {
    pub scan: &'a Scan,
    pub layout: Layout,
    pub candidates: &'a Candidates,
    /// Johansen's law for each size from the smallest on.
    pub laws: &'a [JohansenLaw],
}

/// The placebo panels together.
pub(crate) struct Chance {
    pub counts: Vec<Counts>,
    pub scales: Vec<Scale>,
    pub panels: usize,
    /// The number whose best basket is at least as good as the best real one.
    pub losses: usize,
}

impl Passes<'_> {
    pub fn law(&self, size: usize) -> &JohansenLaw {
        &self.laws[size - self.scan.size]
    }

    /// The counts of each class. `sink` gets the baskets that pass the filters, and those that cannot be tested.
    fn pass(&self, universe: &Universe, run: &Run, mut sink: impl FnMut(&[usize], f64, usize)) -> Result<Vec<Counts>> {
        let mut counts = vec![Counts::default(); self.candidates.classes.len()];
        let is_filtered = !self.scan.filters().is_empty();
        for own in &self.candidates.sizes {
            let (share, mut pending) = (MOST_FILTERED / own.count as f64, vec![]);
            let bar = if is_filtered && share < 1.0 { self.law(own.size).quantile(1.0 - share) } else { 0.0 };
            Scorer::new(self.layout, universe, own.size).score(&own.baskets, run, |members, statistic| {
                let class = own.class(members);
                if statistic.is_nan() {
                    sink(members, statistic, class);
                } else if !is_filtered {
                    counts[class].add(statistic);
                    sink(members, statistic, class);
                } else if statistic >= bar {
                    pending.push(Scored { members: members.to_vec(), statistic, class });
                } else {
                    counts[class].total += 1;
                }
            })?;
            let admits = |i: usize| Ok(self.scan.admits(self.layout, universe, &pending[i].members));
            for (basket, is_admitted) in pending.iter().zip(run.map("filtering baskets", pending.len(), admits)?) {
                if is_admitted {
                    counts[basket.class].add(basket.statistic);
                    sink(&basket.members, basket.statistic, basket.class);
                } else {
                    counts[basket.class].total += 1;
                }
            }
        }
        Ok(counts)
    }

    /// The counts of the real statistics, and the `kept` strongest baskets of each class.
    pub fn real(
        &self,
        universe: &Universe,
        kept: usize,
        warnings: &mut Vec<Warning>,
    ) -> Result<(Vec<Counts>, Vec<Scored>)> {
        let (mut best, mut untested) = (vec![(f64::MIN, vec![]); self.candidates.classes.len()], None);
        let prune = |best: &mut Vec<Scored>| {
            best.sort_by(|a, b| b.statistic.total_cmp(&a.statistic));
            best.truncate(kept);
        };
        let counts = self.pass(universe, &self.scan.run, |members, statistic, class| {
            let (bar, best) = &mut best[class];
            if statistic.is_nan() {
                untested.get_or_insert_with(|| members.to_vec());
            } else if statistic > *bar {
                best.push(Scored { members: members.to_vec(), statistic, class });
                if best.len() >= 2 * kept {
                    prune(best);
                    *bar = best[kept - 1].statistic;
                }
            }
        })?;
        let tested: u64 = counts.iter().map(|own| own.total).sum();
        let count = self.candidates.sizes.iter().map(|own| own.count).sum::<u64>() - tested;
        let first = |mut members: Vec<usize>| {
            members.sort_unstable();
            format!(", the first being {}", listed(&members.iter().map(|&j| &universe.names[j]).collect::<Vec<_>>()))
        };
        let cause =
            format!("had too few common dates or exactly dependent series{}", untested.map_or(String::new(), first));
        if tested == 0 {
            let help = format!("use a longer sample, a smaller {} or fewer {}", Opt::Size, Opt::Lags);
            return Err(Error::input(format!("every basket {cause}"), help));
        }
        if count > 0 {
            warnings.push(Warning::new(Code::SkippedColumn, format!("{} {cause}", counted(count as usize, "basket"))));
        }
        best.iter_mut().for_each(|(_, own)| prune(own));
        Ok((counts, best.into_iter().flat_map(|(_, own)| own).collect()))
    }

    /// The scale of each class by Johansen's law.
    pub fn textbook_scales(&self) -> Vec<Scale> {
        match &self.candidates.classes[..] {
            [_] => vec![Scale::IDENTITY],
            classes => classes.iter().map(|own| Scale::of_law(self.law(own.size), own.tested, own.share)).collect(),
        }
    }

    /// Scans up to `most` placebo panels. Unless their number was given, it stops once the `real` one has lost.
    pub fn placebos(&self, universe: &Universe, real: &[Counts], most: usize) -> Result<Chance> {
        let (run, textbook) = (&self.scan.run, self.textbook_scales());
        let (placebos, quiet) = (Placebos::new(universe, self.layout.trend, run)?, Run::seeded(run.seed));
        let scan = |_: &mut (), panel: u64, counts: &mut Vec<Counts>| {
            let copy = placebos.draw(&mut quiet.rng(Stream::PlaceboPanels, panel));
            *counts = self.pass(&copy, &quiet, |_, _, _| ()).expect("nothing interrupts an unobserved run");
        };
        // A row for each panel, the real one first.
        let largest_of = |counts: &[Counts]| counts.iter().map(|own| own.largest).collect::<Vec<f64>>();
        let judge = |largest: &[Vec<f64>]| {
            let fitted = |class: usize| textbook[class].fitted(largest.iter().map(|own| own[class]).collect());
            let scales = if textbook.len() == 1 { textbook.clone() } else { (0..textbook.len()).map(fitted).collect() };
            let best = best_score(&scales, &largest[0]);
            (largest[1..].iter().filter(|own| best_score(&scales, own) >= best).count(), scales)
        };
        let (mut all, mut largest) = (vec![Counts::default(); real.len()], vec![largest_of(real)]);
        let mut next_look = if self.scan.draws.is_none() { LEAST_PANELS } else { usize::MAX };
        run.for_each(
            "scanning placebo panels",
            0..most as u64,
            || (),
            scan,
            |panel, counts| {
                all.iter_mut().zip(&*counts).for_each(|(all, own)| all.absorb(own));
                largest.push(largest_of(counts));
                let done = panel as usize + 1;
                if done < next_look {
                    return ControlFlow::Continue(());
                }
                next_look = done + 1 + done / 50;
                if judge(&largest).0 >= ALLOWED_LOSSES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        let (losses, scales) = judge(&largest);
        Ok(Chance { counts: all, scales, panels: largest.len() - 1, losses })
    }
}
