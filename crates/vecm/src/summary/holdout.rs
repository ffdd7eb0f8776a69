use crate::{Accuracy, Endurance, OutOfSample};
use coint_core::{Cell, Document, Level, Sample, Table, Test, counted, row, stated_p_value};

fn accuracy_table(name: &str, title: &str, all: &[Accuracy]) -> Table {
    let row = |own: &Accuracy| {
        let p_value = |test: Option<Test>| test.map(|test| Cell::PValue(test.p_value));
        let against = row![
            own.error / own.walk_error,
            p_value(own.against_walk),
            own.error / own.differences_error,
            p_value(own.against_differences)
        ];
        [row![own.step], own.series.iter().map(Cell::from).collect(), row![own.error], against].concat()
    };
    let series = all.first().and_then(|own| own.series.as_ref()).map(|_| "series");
    let header =
        ["step"].into_iter().chain(series).chain(["error", "over walk", "p walk", "over differences", "p differences"]);
    Table::new(name, title, header, all.iter().map(row))
}

impl Accuracy {
    fn sentence(&self, level: Level) -> String {
        let against = |rival: &str, error: f64, test: Option<Test>| {
            let (change, side) = (
                format!("{:.1}%", 100.0 * (self.error / error - 1.0).abs()),
                if self.error < error { "below" } else { "above" },
            );
            let verdict = test.map(|test| {
                format!(
                    " ({}{})",
                    stated_p_value(test.p_value),
                    if test.rejects(level) { "" } else { ", within chance" }
                )
            });
            format!("{change} {side} those of {rival}{}", verdict.unwrap_or_default())
        };
        format!(
            "{} ahead, the errors are {}, and {}.",
            counted(self.step, "step"),
            against("a random walk", self.walk_error, self.against_walk),
            against("a VAR in differences", self.differences_error, self.against_differences)
        )
    }
}

impl Endurance {
    fn sentence(&self, number: usize, level: Level, sample: &Sample) -> String {
        let life = |own: Option<f64>| own.map_or("without end".into(), |rows| sample.duration(rows));
        let lives = format!(
            "its half-life is {} in its own sample and {} after it",
            life(self.half_life_before),
            life(self.half_life_after)
        );
        match self.alarm {
            Some(date) => format!("Relation {number} does not last: it had broken by {date}, and {lives}."),
            None if self.unit_root.is_some_and(|test| test.rejects(level)) => {
                format!("Relation {number} lasts: {lives}.")
            }
            None => format!("The holdout neither confirms nor breaks relation {number}: {lives}."),
        }
    }
}

impl OutOfSample {
    pub(super) fn describe<'a>(&'a self, level: Level, sample: &Sample, document: &mut Document<'a>) {
        let verdicts = self.relations.iter().enumerate().take(5).map(|(j, own)| own.sentence(j + 1, level, sample));
        let opening =
            format!("Holdout: the {} from {} on had no part in the fit.", counted(self.rows, "row"), self.start);
        let sentences =
            [opening].into_iter().chain(verdicts).chain(self.accuracy.first().map(|own| own.sentence(level)));
        document.say(sentences.collect::<Vec<_>>().join(" "));
        if !self.relations.is_empty() {
            let rows = self.relations.iter().enumerate().map(|(j, own)| {
                row![
                    j + 1,
                    own.half_life_before,
                    own.half_life_after,
                    own.spread_ratio,
                    own.unit_root.map(|test| Cell::PValue(test.p_value)),
                    own.alarm
                ]
            });
            let header = ["relation", "half-life before", "half-life after", "spread ratio", "p unit root", "alarm"];
            document.show(
                Table::new(
                    "holdout",
                    format!("The relations in the holdout, with half-lives in {}", sample.unit()),
                    header,
                    rows,
                )
                .on_screen(10),
            );
        }
        if !self.accuracy.is_empty() {
            let title = "Root mean square errors in the holdout, in one-step deviations of the fit, and as ratios to those of a random walk and of a VAR in differences";
            document.show(accuracy_table("accuracy", title, &self.accuracy).on_screen(12));
            document.offer("series-accuracy", |name| {
                accuracy_table(name, "Root mean square errors of each series in the holdout", &self.series_accuracy)
            });
        }
    }
}
