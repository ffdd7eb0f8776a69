//! A [`Walk`] in words, tables and plots.

use super::{FollowedBasket, Walk, WalkStep, WalkTotals, step_return};
use crate::scan::summary::{legs, legs_header};
use coint_core::{Cell, Chart, Document, Figure, Layer, Level, Stamp, Table, counted, row};
use coint_monte_carlo::statrs::distribution::{ContinuousCDF, StudentsT};
use coint_vecm::written;

fn in_percent(share: Option<f64>) -> Cell {
    share.map(|share| 100.0 * share).into()
}

impl Walk {
    fn verdict(&self, level: Level) -> String {
        let Self { picked, random, .. } = self;
        let lasted = match picked.tested {
            0 => "No basket had the 30 later rows that a test of its spread needs.".into(),
            tested => format!(
                "Of the picked baskets, {} of {tested} stayed stationary on the rows after their window, against {} of {} random ones.",
                picked.stationary, random.stationary, random.tested
            ),
        };
        let Some((own, other)) = picked.mean_return.zip(random.mean_return) else { return lasted };
        let steps = self.steps.iter().filter(|step| !step.random.is_empty()).count();
        let law = StudentsT::new(0.0, 1.0, steps as f64 - 1.0).ok();
        let judged = match self.excess_return.zip(self.excess_error).zip(law) {
            Some(((excess, error), law)) => format!(
                "The difference has a standard error of {:.2}%, and is {}significant at the {level} level.",
                100.0 * error,
                if excess.abs() > law.inverse_cdf(1.0 - level.get() / 2.0) * error { "" } else { "not " }
            ),
            None => "One step cannot tell that difference from chance.".into(),
        };
        let (own, other) = (100.0 * own, 100.0 * other);
        format!(
            "{lasted} After costs, the rule returned {own:.2}% a step on them and {other:.2}% on random ones. {judged}"
        )
    }

    pub(in crate::scan) fn describe<'a>(&'a self, document: &mut Document<'a>, level: Level) {
        document.say(self.verdict(level));
        document.say(format!(
            "Walk: {} of {} rows, each after a window of {}. The rule enters at a z-score of ±{}, leaves at 0, trades a row late, and pays {}% of the value traded.",
            counted(self.steps.len(), "step"),
            self.step,
            self.window,
            self.entry,
            (self.cost * 1e8).round() / 1e6
        ));
        let totals = |(name, own): (&str, &WalkTotals)| {
            let (mean, error) = (in_percent(own.mean_return), in_percent(own.standard_error));
            row![name, own.baskets, own.tested, own.stationary, own.delisted, own.trades, mean, error]
        };
        document.show(Table::new(
            "walk",
            "The baskets on the rows after their windows",
            ["kind", "baskets", "tested", "stationary", "delisted", "trades", "% a step", "standard error"],
            [("discoveries", &self.discoveries), ("picked", &self.picked), ("random", &self.random)].map(totals),
        ));
        document.offer("steps", move |name| {
            let lasted =
                |all: &[FollowedBasket]| all.iter().filter(|own| own.p_value.is_some_and(|p| p <= level.get())).count();
            let row = |WalkStep { start, end, discoveries, picked, random, .. }: &WalkStep| {
                let (own, other) = (in_percent(step_return(picked)), in_percent(step_return(random)));
                row![*start, *end, *discoveries as usize, picked.len(), lasted(picked), own, lasted(random), other]
            };
            let header = [
                "start",
                "end",
                "discoveries",
                "picked",
                "stationary",
                "return %",
                "random stationary",
                "random return %",
            ];
            Table::new(name, "Each step of the walk", header, self.steps.iter().map(row))
        });
        document.offer("picks", |name| self.picks(name));
    }

    fn picks(&self, name: &str) -> Table {
        let all = || {
            self.steps.iter().flat_map(|step| {
                let picked = step
                    .picked
                    .iter()
                    .map(move |own| (step, if own.is_discovery { "discovery" } else { "picked" }, own));
                picked.chain(step.random.iter().map(move |own| (step, "random", own)))
            })
        };
        let size = all().map(|(.., basket)| basket.columns.len()).max().unwrap_or(0);
        let row = |(step, kind, own): (&WalkStep, &str, &FollowedBasket)| {
            let (spread, p_value) = (written(&own.columns, &own.weights, usize::MAX), own.p_value.map(Cell::PValue));
            let (net, delisted) = (in_percent(Some(own.net_return)), own.delisted.as_ref().map(|end| end.date));
            [
                row![step.start, step.end, kind, spread, p_value, own.trades, net, delisted],
                legs(&own.columns, &own.weights, size),
            ]
            .concat()
        };
        let header = ["start", "end", "kind", "spread", "p ADF", "trades", "return %", "delisted"].map(String::from);
        Table::new(name, "Every basket of the walk", header.into_iter().chain(legs_header(size)), all().map(row))
    }

    pub(in crate::scan) fn figure(&self) -> Figure {
        let dates: Vec<Stamp> =
            self.steps.iter().take(1).map(|step| step.start).chain(self.steps.iter().map(|step| step.end)).collect();
        let summed = |baskets: fn(&WalkStep) -> &[FollowedBasket]| {
            let returns = self.steps.iter().map(|step| 100.0 * step_return(baskets(step)).unwrap_or(0.0));
            Layer::series(
                &dates,
                [0.0].into_iter().chain(returns).scan(0.0, |sum, own| Some(*sum + own).inspect(|next| *sum = *next)),
            )
        };
        let chart = Chart::over_time("The rule's summed return after costs", &dates, "%")
            .with("picked baskets", summed(|step| &step.picked))
            .with("random baskets", summed(|step| &step.random));
        Figure::stacked("walk", [chart])
    }
}
