//! The findings in words and tables.

use crate::{PanelCointegration, PanelFindings, PanelRoot, PanelSlopes, PanelTest, UnitRelation};
use coint_core::{Cell, Document, Figure, Report, Table, Test, Warning, counted, listed, row, stated_p_value};
use coint_single_equation::Deterministic;

impl PanelTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "unit-roots cointegration units slopes ranks dependence coverage";
    /// The names of the plots.
    pub const FIGURES: &str = "gaps units slopes";
}

fn p_value(test: &Test) -> String {
    let doubt = if test.is_close_call { ", a close call" } else { "" };
    format!("{}{doubt}", stated_p_value(test.p_value))
}

fn cells(test: Option<Test>) -> Vec<Cell> {
    test.map_or(vec![Cell::Empty; 2], |test| row![test.statistic, Cell::PValue(test.p_value)])
}

impl PanelFindings {
    /// The numbers of the units, with the strongest evidence of cointegration first.
    pub(crate) fn ranked(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.units.len()).collect();
        let key = |unit: usize| (self.units[unit].p_value, self.units[unit].statistic);
        order.sort_by(|&a, &b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        order
    }

    fn on_dependence(&self) -> String {
        let finding =
            if self.dependence.rejects(self.level) { "move together" } else { "show no sign of moving together" };
        let (statistic, correlation) = (self.dependence.statistic, self.mean_correlation);
        format!(
            "1. The units {finding}: CD is {statistic:.2} ({}), and their mean correlation {correlation:.2}.",
            p_value(&self.dependence)
        )
    }

    fn on_unit_roots(&self) -> String {
        let named = |rejects: bool| -> Vec<&String> {
            self.unit_roots.iter().filter(|own| own.test.rejects(self.level) == rejects).map(|own| &own.name).collect()
        };
        let (stationary, walks) = (named(true), named(false));
        let verb = if stationary.len() == 1 { "is" } else { "are" };
        let findings = [
            (!walks.is_empty()).then(|| format!("a unit root is not rejected for {}", listed(&walks))),
            (!stationary.is_empty())
                .then(|| format!("{} {verb} stationary in at least some units", listed(&stationary))),
        ];
        format!("2. By the mean ADF, {}.", findings.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }

    fn on_cointegration(&self, tests: &PanelCointegration) -> String {
        let (first, others) = (&self.sample.columns[0], listed(&self.sample.columns[1..]));
        let finding = match (tests.test.rejects(self.level), self.unit_roots[0].test.rejects(self.level)) {
            (false, _) => format!("`{first}` shows no evidence of cointegration with {others}"),
            (true, false) => format!("`{first}` is cointegrated with {others} in at least some units"),
            (true, true) => format!(
                "The gap between `{first}` and {others} is stationary in at least some units, but so is `{first}` \
                 alone, so this need not be cointegration"
            ),
        };
        format!(
            "3. {finding} (Westerlund's Ga, {}); the mean trace, which also counts a stationary variable or a relation \
             among the others, gives rank {}.",
            p_value(&tests.test),
            tests.rank
        )
    }

    fn on_units(&self) -> String {
        let found =
            self.ranked().into_iter().map(|unit| &self.units[unit]).filter(|unit| unit.cointegrated == Some(true));
        let names: Vec<&String> = found.map(|unit| &unit.name).collect();
        let (control, all) = (format!("With false discoveries held to {}", self.level), self.units.len());
        match names.len() {
            0 => format!("4. {control}, no single unit shows a relation."),
            count if count == all => format!("4. {control}, all {all} units show a relation."),
            1 => format!("4. {control}, 1 of {all} units shows a relation: {}.", listed(&names)),
            count => format!("4. {control}, {count} of {all} units show a relation: {}.", listed(&names)),
        }
    }

    fn on_slopes(&self, shared: &Test, tests: &PanelCointegration) -> String {
        let (finding, method, own) = match shared.rejects(self.level) {
            false => ("may share their long-run slopes", "the pooled mean group", &self.pmg),
            true => ("differ in their long-run slopes", "their mean", &self.mean_group),
        };
        let slope = |(name, slope): (&String, &f64)| format!("{} on `{name}`", coint_core::format_number(*slope));
        let slopes: Vec<String> =
            self.sample.columns[1..].iter().zip(own.iter().flat_map(|own| &own.slopes)).map(slope).collect();
        let doubt =
            if tests.test.rejects(self.level) { "" } else { ", but without a relation such slopes may be spurious" };
        format!("5. The units {finding} ({}); {method} is {}{doubt}.", p_value(shared), slopes.join(", "))
    }

    fn on_sample(&self) -> String {
        let units =
            counted(self.units.len(), "unit") + &self.by.as_ref().map_or(String::new(), |by| format!(" by `{by}`"));
        let (least, most) = coint_core::extremes(self.units.iter().map(|unit| unit.rows as f64));
        let lengths = match least as usize == self.sample.rows {
            true => String::new(),
            false if least == most => format!("; a unit has {least} of these rows"),
            false => format!("; a unit has {least} to {most} of these rows"),
        };
        let terms = match self.trend {
            Deterministic::None => "no deterministic term",
            Deterministic::Constant => "a constant",
            Deterministic::Trend => "a constant, a trend",
        };
        let (lags, reason) = (counted(self.lag_choice.lags, "lag"), &self.lag_choice.reason);
        format!(
            "Sample: {units}, with {}{lengths}. Each unit has {terms} and {lags} in levels ({reason}). Tests are at \
             the {} level. P-values and intervals come from a wild bootstrap that keeps the dependence among units.",
            self.sample, self.level
        )
    }

    fn roots_table(&self) -> Table {
        let row = |own: &PanelRoot| [row![&own.name, own.lags], cells(Some(own.mean_adf)), cells(own.cips)].concat();
        let title = "Tests of a unit root in every unit. The mean ADF decides; CIPS first takes out what the units have in common.";
        Table::new(
            "unit-roots",
            title,
            ["variable", "lags", "mean ADF", "p ADF", "CIPS", "p CIPS"],
            self.unit_roots.iter().map(row),
        )
    }

    fn units_table(&self) -> Table {
        let row = |unit: &UnitRelation| {
            let verdict = if unit.cointegrated == Some(true) { "yes" } else { "no" };
            let test = row![
                &unit.name,
                unit.statistic,
                unit.p_value.map(Cell::PValue),
                unit.q_value.map(Cell::PValue),
                verdict
            ];
            [test, row![unit.adjustment], unit.slopes.iter().map(|&slope| slope.into()).collect()].concat()
        };
        let slopes = self.sample.columns[1..].iter().map(|name| format!("on {name}"));
        let header =
            ["unit", "Ga", "p-value", "q-value", "relation", "adjustment"].map(String::from).into_iter().chain(slopes);
        let title = "Each unit's test of no cointegration, and its own adjustment and long-run slopes.";
        Table::new("units", title, header, self.ranked().into_iter().map(|unit| row(&self.units[unit]))).on_screen(20)
    }

    fn slopes_table(&self) -> Table {
        let methods = [
            ("pooled mean group", &self.pmg),
            ("mean group", &self.mean_group),
            ("CCE", &self.cce),
            ("static", &self.r#static),
        ];
        let row = |j: usize, method: &str, own: &PanelSlopes| {
            let (name, interval) = (&self.sample.columns[j + 1], &own.slopes_interval);
            row![
                name,
                method,
                own.slopes[j],
                own.standard_errors[j],
                interval.lower[j],
                interval.upper[j],
                Cell::PValue(own.p_values[j])
            ]
        };
        let of_regressor =
            |j: usize| methods.into_iter().filter_map(move |(method, own)| Some(row(j, method, own.as_ref()?)));
        let title = format!(
            "Long-run slopes of `{}`, with {} intervals that hold if there is a relation.",
            self.sample.columns[0],
            self.level.coverage()
        );
        let header = ["regressor", "method", "slope", "s.e.", "lower", "upper", "p-value"];
        Table::new("slopes", title, header, (0..self.sample.columns.len() - 1).flat_map(of_regressor))
    }
}

impl PanelCointegration {
    fn table(&self) -> Table {
        let (pedroni, westerlund) = (&self.pedroni, &self.westerlund);
        let rows = [
            ("Westerlund Ga, Pa", Some(westerlund.ga), Some(westerlund.pa)),
            ("Westerlund Gt, Pt", Some(westerlund.gt), Some(westerlund.pt)),
            ("Pedroni ADF", Some(pedroni.group_adf), Some(pedroni.panel_adf)),
            ("Pedroni PP", Some(pedroni.group_pp), Some(pedroni.panel_pp)),
            ("Pedroni rho", Some(pedroni.group_rho), Some(pedroni.panel_rho)),
            ("Pedroni v", None, Some(pedroni.panel_v)),
            ("mean trace", Some(self.mean_trace[0]), None),
        ];
        let rows = rows.map(|(name, group, pooled)| [row![name], cells(group), cells(pooled)].concat());
        let title = "Tests of no cointegration in any unit. Westerlund's Ga decides.";
        Table::new("cointegration", title, ["test", "group", "p group", "pooled", "p pooled"], rows)
    }
}

impl Report for PanelFindings {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        let relation = self.cointegration.as_ref().zip(self.shared_slopes.as_ref());
        document.say(self.on_dependence());
        document.say(self.on_unit_roots());
        if let Some((tests, shared)) = relation {
            [self.on_cointegration(tests), self.on_units(), self.on_slopes(shared, tests)]
                .into_iter()
                .for_each(|line| document.say(line));
        }
        document.say(self.on_sample());
        document.show(self.roots_table());
        if let Some((tests, _)) = relation {
            [tests.table(), self.units_table(), self.slopes_table()].into_iter().for_each(|table| document.show(table));
            document.offer("ranks", |name| {
                let rows =
                    tests.mean_trace.iter().enumerate().map(|(rank, test)| [row![rank], cells(Some(*test))].concat());
                Table::new(
                    name,
                    "Tests that no unit has more relations than the rank.",
                    ["rank", "mean trace", "p-value"],
                    rows,
                )
            });
        }
        document.offer("dependence", |name| {
            let (test, header) = (self.dependence, ["mean correlation", "CD", "p-value", "textbook p"]);
            let row = [row![self.mean_correlation], cells(Some(test)), row![test.asymptotic_p_value.map(Cell::PValue)]];
            Table::new(name, "Pesaran's test that the residuals of the units are independent.", header, [row.concat()])
        });
        document.offer("coverage", |name| {
            let rows = self.units.iter().map(|unit| row![&unit.name, unit.start, unit.end, unit.rows]);
            Table::new(name, "The dates of each unit.", ["unit", "starts", "ends", "rows"], rows)
        });
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        crate::figures::all(self)
    }
}

coint_core::display_as_document!(PanelFindings);
