//! A [`Rank`] in words and tables.

use crate::figures::MANY_SERIES;
use crate::test::SCANNED_SERIES;
use crate::{Bootstrap, Carriers, Method, Rank, RankStep, Resampling};
use coint_core::{Cell, Document, Figure, Report, Table, Test, Warning, counted, row, stated_p_value};
use coint_johansen::Statistic;

/// Volatility that varies by more than this is beyond chance, and enough to mislead the published tests.
const UNSTEADY: f64 = 1.7;
/// Spreads that are worth a search halve in days or weeks. A test that sees none slower than this has said little.
const USEFUL_HALF_LIFE: f64 = 20.0;
/// With fewer series, the relations as equations say as much as a list of their members.
const LISTED_FROM: usize = 8;

impl crate::RankTest {
    /// The names of the tables that its result can have.
    pub const TABLES: &str = "bootstrap carriers johansen high-dim placebo dates eigenvectors";
    /// The names of the plots.
    pub const FIGURES: &str = "relations spectrum qq breaks";
}

impl Rank {
    /// The tests of rank 0, 1, … that decided; none for the large-K test.
    fn deciding_tests(&self) -> Vec<Test> {
        match (&self.bootstrap, self.johansen.as_ref().zip(self.statistic)) {
            (Some(bootstrap), _) => bootstrap.tests.iter().map(|step| step.test).collect(),
            (_, Some((johansen, statistic))) => johansen.tests_by(statistic).collect(),
            _ => vec![],
        }
    }

    /// The verdict in one sentence.
    pub fn headline(&self) -> String {
        let (rank, count, level) = (self.rank, self.model.series.len(), self.level);
        let (relations, trends) =
            (counted(rank, "cointegrating relation"), counted(self.common_trends, "common trend"));
        let finding = match rank {
            0 if count == 1 && self.common_trends == 1 => "no evidence that the series is stationary".into(),
            0 if count == 1 => "no evidence that the series is cointegrated with the weakly exogenous ones".into(),
            0 => format!("no evidence of cointegration among the {} series", self.common_trends),
            _ if self.common_trends == 0 => "every series is stationary".into(),
            _ => format!("the {} series have {relations} and {trends}", rank + self.common_trends),
        };
        let p = |test: &Test| {
            let is_floor = test.draws.is_some_and(|draws| test.p_value * (draws + 1) as f64 <= 1.0001);
            stated_p_value(test.p_value).replace('=', if is_floor { "<=" } else { "=" })
        };
        let tests = self.deciding_tests();
        let rejected =
            rank.checked_sub(1).and_then(|below| Some(format!("rank {below} is rejected, {}", p(tests.get(below)?))));
        let kept = tests
            .get(rank)
            .map(|test| format!("rank {rank} is not{}, {}", if rank == 0 { " rejected" } else { "" }, p(test)));
        let evidence = match self.high_dim.as_ref().filter(|_| self.method == Method::HighDim) {
            Some(test) => format!(
                "{} beyond the Wachter edge; the largest eigenvalue has {}",
                counted(rank, "spike"),
                p(&test.tests[0])
            ),
            None => rejected.into_iter().chain(kept).collect::<Vec<_>>().join("; "),
        };
        format!("Rank {rank} at the {level} level: {finding} ({evidence}).")
    }

    /// Which test was too close to call, and what the next rank is if another seed turns it.
    fn close_call(&self) -> Option<String> {
        let (rank, test) = self.deciding_tests().into_iter().enumerate().find(|(_, test)| test.is_close_call)?;
        Some(format!(
            "This is a close call: after {} draws, the p-value of rank {rank} is within simulation error of {}. \
             Another seed may {} it.",
            test.draws?,
            self.level,
            if test.rejects(self.level) { "keep" } else { "reject" }
        ))
    }

    /// What the search for a break found.
    fn break_finding(&self) -> Option<String> {
        Some(format!(
            "The most likely break in {} starts its new regime on {}. The verdict pays for the search of that date, and \
             holds whether or not the break is real. The published tests are left out, since they take a date as known.",
            self.break_search.as_ref()?.shift.description(),
            self.break_date?
        ))
    }

    /// What the sample cannot show.
    fn blind_spot(&self) -> Option<String> {
        let (limit, count) = (self.bootstrap.as_ref()?.detection_limit?, self.model.series.len());
        let relation = if self.rank == 0 { "a relation" } else { "one more relation" };
        let sentence = match limit.half_life {
            Some(rows) => format!(
                "What this sample cannot show: {relation} with a half-life of {} would be found half of the \
                 time, and a slower one less often.",
                self.sample.duration(rows)
            ),
            None => format!(
                "What this sample cannot show: most of the time it would miss {relation}, even one whose gap closes \
                 within a row."
            ),
        };
        let is_short = count >= SCANNED_SERIES && limit.half_life.is_none_or(|rows| rows < USEFUL_HALF_LIFE);
        Some(sentence + if is_short { " `coint scan` sees slower relations among a few series at a time." } else { "" })
    }

    /// Why a published test says otherwise, from what was measured on this data.
    fn disagreement(&self) -> Option<String> {
        let (bootstrap, johansen) = (self.bootstrap.as_ref()?, self.johansen.as_ref()?);
        let others = [
            ("Johansen's trace test", Some(johansen.trace_rank)),
            (
                "the large-K test",
                self.high_dim.as_ref().filter(|_| self.model.series.len() >= MANY_SERIES).map(|test| test.spikes),
            ),
        ];
        let others: Vec<_> = others
            .into_iter()
            .filter_map(|(name, rank)| Some((name, rank.filter(|&rank| rank != self.rank)?)))
            .collect();
        let (count, range) = (self.model.series.len(), bootstrap.volatility.range);
        let crowding = (count * self.lags) as f64 / johansen.observations as f64;
        let mut reasons = vec![];
        if others.first()?.0.starts_with("Johansen") && johansen.trace_rank > self.rank && crowding > 0.03 {
            reasons.push(format!("Johansen's tables assume that K x lags / T is near 0, and here it is {crowding:.2}"));
        }
        if range > UNSTEADY {
            reasons.push(format!("the published tests assume constant volatility, and here it varies {range:.1}-fold"));
        }
        if reasons.is_empty() {
            reasons.push(format!(
                "volatility ({range:.1}-fold) and K x lags / T ({crowding:.2}) are mild, so the evidence is borderline"
            ));
        }
        let findings: Vec<_> = others.iter().map(|(name, rank)| format!("{name} finds {rank}")).collect();
        Some(format!("Why {}: {}.", findings.join(" and "), reasons.join("; ")))
    }
}

impl Bootstrap {
    fn table(&self) -> Table {
        let kind = match self.resampling {
            Resampling::Weighted => "Volatility-weighted wild bootstrap",
            Resampling::Wild => "Wild bootstrap",
            Resampling::Iid => "Iid bootstrap",
        };
        let is_both = self.statistic.is_none();
        let row = |(rank, step): (usize, &RankStep)| {
            let verdict = if rank < self.rank { "rejected" } else { "not rejected" }.to_string();
            let verdict = verdict + if step.is_close_call { ", a close call" } else { "" };
            let statistics = if is_both { row![step.max_eigen, step.trace] } else { row![step.statistic] };
            [row![rank], statistics, row![Cell::PValue(step.p_value), step.draws, verdict]].concat()
        };
        let (name, columns) = match self.statistic {
            Some(statistic) => (format!("the {statistic} statistic"), vec!["statistic".into()]),
            None => (
                "the stronger of two statistics".into(),
                [Statistic::MaxEigen, Statistic::Trace].map(|own| own.to_string()).to_vec(),
            ),
        };
        let spans = self.passed_over.chunk_by(|a, b| a + 1 == *b).map(|span| match span {
            [first, .., last] => format!("{first} to {last}"),
            _ => span[0].to_string(),
        });
        let mut title = format!("{kind} of {name}: this decides the rank.");
        if !self.passed_over.is_empty() {
            title +=
                &format!(" Passed over, since a higher rank is rejected: {}.", spans.collect::<Vec<_>>().join(", "));
        }
        let header =
            ["rank".to_string()].into_iter().chain(columns).chain(["p-value", "draws", "verdict"].map(String::from));
        Table::new(
            "bootstrap",
            title,
            header,
            self.tests.iter().enumerate().filter(|(_, step)| step.draws != Some(0)).map(row),
        )
    }
}

impl Report for Rank {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        document.say(self.headline());
        self.close_call()
            .into_iter()
            .chain(self.break_finding())
            .chain(self.blind_spot())
            .for_each(|line| document.say(line));
        let model = match self.method {
            Method::HighDim => format!("VAR({}) in levels, detrended by the test itself", self.lags),
            _ => self.model.to_string(),
        };
        let sample = self.sample.without(&self.model.exog);
        document.context(format!("Sample: {sample}. Model: {model}. Lags: {}.", self.lag_choice.reason));
        let (rows, sums) = if self.method == Method::Bootstrap { (5, 3) } else { (12, 10) };
        let sums = if self.method == Method::HighDim || self.model.series.len() >= MANY_SERIES { sums } else { 0 };
        let tables = [
            self.bootstrap.as_ref().map(|bootstrap| bootstrap.table().on_screen(20)),
            (!self.carriers.is_empty()).then(|| {
                Carriers::table(&self.carriers).on_screen(if self.model.series.len() >= LISTED_FROM { 10 } else { 0 })
            }),
            self.johansen.as_ref().map(|johansen| johansen.table(self.level).on_screen(rows)),
            self.high_dim.as_ref().map(|high_dim| high_dim.table(self.level).on_screen(sums)),
            self.placebo.as_ref().map(crate::Placebo::table),
        ];
        tables.into_iter().flatten().for_each(|table| document.show(table));
        if let Some(search) = &self.break_search {
            document.offer("dates", |name| {
                let points = search.likelihood_ratio.points().zip(&search.trace.statistics);
                let title =
                    "With a new regime from each date: the likelihood ratio of that break, and the trace of rank 0.";
                let rows = points.map(|((date, ratio), &trace)| row![date, ratio, trace]);
                Table::new(name, title, ["date", "likelihood ratio", "trace"], rows)
            });
        }
        if self.johansen.is_some() {
            document.offer("eigenvectors", |name| {
                coint_vecm::eigenvector_table(
                    name,
                    &self.specified.design.regress().expect("Johansen's test was computed from it"),
                )
            });
        }
        if let Some(test) = &self.high_dim_bootstrap {
            let (p_value, draws) = (stated_p_value(test.p_value), test.draws.unwrap_or(0));
            document
                .say(format!("By the wild bootstrap, the one-term large-K statistic has {p_value} ({draws} draws)."));
        }
        self.disagreement().into_iter().for_each(|line| document.say(line));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        crate::figures::figures(self)
    }
}

coint_core::display_as_document!(Rank);
