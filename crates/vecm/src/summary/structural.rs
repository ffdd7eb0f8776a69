use super::figures::PLOTTED_SERIES;
use crate::{Estimate, MatrixInterval, Structural};
use coint_core::{Cell, Chart, Document, Figure, Layer, Panel, Table, row, stated_p_value};
use coint_linalg::Mat;

impl Structural {
    fn sentence(&self, estimate: &Estimate) -> String {
        let Some(test) = self.test else {
            return "The zeros identify the structural shocks exactly, so there is nothing to test.".into();
        };
        format!(
            "The zeros overidentify the structural shocks, and are {} at the {} level: LR = {:.3} on {} df, {} {}.",
            if test.rejects(estimate.level) { "rejected" } else { "not rejected" },
            estimate.level,
            test.statistic,
            test.df,
            test.source,
            stated_p_value(test.p_value)
        )
    }

    pub(super) fn describe<'a>(&'a self, estimate: &'a Estimate, document: &mut Document<'a>) {
        let (names, shocks) = (estimate.design().series().names(), estimate.shock_names());
        document.say(self.sentence(estimate));
        document.show(Table::of_matrix(
            "impact",
            "The effect of each shock on impact",
            names,
            &shocks,
            self.impact.as_ref(),
        ));
        document.show(Table::of_matrix(
            "lasting",
            "The lasting effect of each shock",
            names,
            &shocks,
            self.long_run.as_ref(),
        ));
        if let Some((impact, long_run)) = self.impact_interval.as_ref().zip(self.long_run_interval.as_ref()) {
            document.offer("effects", move |name| {
                let rows = |(when, values, ends): (&'static str, &'a Mat<f64>, &'a MatrixInterval)| {
                    let entries = (0..names.len()).flat_map(|j| (0..names.len()).map(move |i| (i, j)));
                    entries
                        .map(move |at| row![when, at.1 + 1, &names[at.0], values[at], ends.lower[at], ends.upper[at]])
                };
                let rows = [("impact", &self.impact, impact), ("long run", &self.long_run, long_run)]
                    .into_iter()
                    .flat_map(rows);
                let title = format!("The effects of the shocks, with {} intervals", estimate.level.coverage());
                Table::new(name, title, ["effect", "shock", "series", "estimate", "lower", "upper"], rows)
            });
        }
        document.offer("history", move |name| {
            let rows = |(series, parts): (&String, Panel)| {
                let mut rows = parts.table("", "").rows;
                rows.iter_mut().for_each(|row| row.insert(1, Cell::from(series)));
                rows
            };
            let header = ["date".into(), "series".into()].into_iter().chain(shocks.clone()).chain(["baseline".into()]);
            Table::new(
                name,
                "Each shock's part in each series",
                header,
                names.iter().zip(estimate.history(0..names.len())).flat_map(rows),
            )
        });
    }
}

pub(super) fn history_figure(estimate: &Estimate) -> Figure {
    let names = estimate.design().series().names();
    let chart = |(j, parts): (usize, Panel)| {
        let chart = Chart::over_time(format!("Each structural shock's part in {}", names[j]), parts.stamps(), "");
        parts.names().iter().zip(parts.columns()).take(names.len()).fold(chart, |chart, (shock, values)| {
            chart.with(if j == 0 { shock } else { "" }, Layer::series(parts.stamps(), values.iter().copied()))
        })
    };
    Figure::stacked("history", estimate.history(0..names.len().min(PLOTTED_SERIES)).into_iter().enumerate().map(chart))
}
