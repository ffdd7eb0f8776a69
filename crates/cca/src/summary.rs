//! An [`Analysis`] in words, tables and plots.

use crate::{Analysis, CcaMethod, Independence, Scores, Side, SignalModel};
use coint_core::{
    Cell, Chart, Document, Figure, Layer, Report, Table, Warning, counted, format_number, listed, row, stated_p_value,
};
use coint_high_dim::spectrum_chart;
use coint_linalg::Matrix;

const SHOWN_PAIRS: usize = 5;

impl Analysis {
    fn headline(&self) -> String {
        let first =
            format!("The first pair of scores has a correlation of {:.3}", self.correlations.first().unwrap_or(&0.0));
        let Some(test) = self.largest_root else {
            let held_out = self
                .regularisation
                .cross_validated_correlation
                .map(|correlation| format!(", and of {correlation:.3} on rows that were held out"));
            return format!("{first}{}.", held_out.unwrap_or_default());
        };
        let how = match (test.draws, self.method) {
            (None, _) => "for Gaussian rows",
            (_, CcaMethod::Kernel) => "by permutation",
            _ => "by random signs",
        };
        let finding =
            if test.rejects(self.level) { "which is more than noise" } else { "which noise alone could give" };
        format!("{first}, {finding} at the {} level ({} {how}).", self.level, stated_p_value(test.p_value))
    }

    fn description(&self) -> String {
        let mut text = format!(
            "Method: {}, {} against {}",
            self.method,
            counted(self.left.columns.len(), "column"),
            self.right.columns.len()
        );
        if !self.given.is_empty() {
            text += &format!(", given {}", listed(&self.given));
        }
        text.extend(self.regularisation.kernel.map(|kernel| format!(", {kernel} kernel")));
        text.extend(
            self.regularisation
                .penalty
                .map(|[x, y]| format!(", penalties {} and {}", format_number(x), format_number(y))),
        );
        text.extend(self.regularisation.cross_validated_correlation.map(|_| " by cross-validation"));
        let returns = if self.scoring.preparation.returns { " (as returns)" } else { "" };
        text + &self
            .sample
            .as_ref()
            .map_or(". From a covariance matrix.".into(), |sample| format!(". Sample{returns}: {sample}."))
    }

    fn pairs_table(&self) -> Table {
        let pairs = 0..self.correlations.len();
        let table = match (&self.independence, self.method) {
            (Some(tests), _) => {
                let row = |i: usize| {
                    row![
                        i + 1,
                        self.correlations[i],
                        self.angles[i],
                        tests.wilks[i].lambda,
                        Cell::PValue(tests.wilks[i].p_value)
                    ]
                };
                let title = "Canonical correlations, with Wilks' test that this one and all below are zero";
                Table::new("pairs", title, ["pair", "correlation", "angle", "lambda", "p-value"], pairs.map(row))
            }
            (_, CcaMethod::Classical) => Table::new(
                "pairs",
                "Canonical correlations",
                ["pair", "correlation", "angle"],
                pairs.map(|i| row![i + 1, self.correlations[i], self.angles[i]]),
            ),
            _ => {
                let row = |i: usize| row![i + 1, self.associations[i], self.covariances[i], self.correlations[i]];
                let title =
                    "Pairs of scores. The association is what the method maximises, and need not be a correlation.";
                Table::new("pairs", title, ["pair", "association", "covariance", "correlation"], pairs.map(row))
            }
        };
        table.on_screen(10)
    }

    fn signals_table(&self) -> Table {
        let row = |(i, signal): (usize, &crate::Signal)| {
            row![i + 1, signal.sample_correlation, signal.correlation, signal.left_angle, signal.right_angle]
        };
        let title = "Signals, with the bias removed and the angle by which each estimated variable is off";
        Table::new(
            "signals",
            title,
            ["pair", "in sample", "true", "left angle", "right angle"],
            self.detection.signals.iter().enumerate().map(row),
        )
        .on_screen(10)
    }

    fn side_table(&self, name: &str, title: &str, matrix: fn(&Side) -> &coint_linalg::Mat<f64>, pairs: usize) -> Table {
        let header =
            ["block".into(), "column".into()].into_iter().chain((1..=pairs).map(|pair| format!("pair {pair}")));
        let rows = [("left", &self.left), ("right", &self.right)].into_iter().flat_map(|(block, side)| {
            let values = side.columns.iter().zip(matrix(side).subcols(0, pairs).to_rows());
            values.map(move |(column, values)| {
                row![block, column].into_iter().chain(values.into_iter().map(Cell::from)).collect()
            })
        });
        Table::new(name, title, header, rows)
    }
}

impl Independence {
    fn table(&self, largest: f64) -> Table {
        let laws = self.largest_root_gaussian;
        let rows = [
            ("Wilks", self.wilks[0].lambda, Some(self.wilks[0].p_value)),
            ("Pillai", self.pillai.statistic, Some(self.pillai.p_value)),
            (
                "Hotelling-Lawley",
                self.hotelling_lawley.map_or(0.0, |test| test.statistic),
                self.hotelling_lawley.map(|test| test.p_value),
            ),
            ("largest root, exact (Jacobi)", largest, laws.jacobi),
            ("largest root, few variables (Wishart)", largest, laws.wishart),
            ("largest root, many variables (Tracy-Widom)", largest, Some(laws.tracy_widom)),
        ];
        let rows = rows
            .into_iter()
            .filter_map(|(name, statistic, p_value)| Some(row![name, statistic, Cell::PValue(p_value?)]));
        Table::new(
            "gaussian-tests",
            "Tests of independence that assume Gaussian rows",
            ["test", "statistic", "p-value"],
            rows,
        )
    }
}

impl Report for Analysis {
    fn document(&self) -> Document<'_> {
        let (mut document, pairs) = (Document::default(), self.correlations.len());
        document.say(self.headline());
        document.say(self.description());
        document.show(self.pairs_table());
        if let Some(detectable) = self.detection.detectable_correlation {
            document.say(format!(
                "Clear of the noise: {}. A true correlation below {detectable:.3} would not show in this sample.",
                counted(self.detection.signals.len(), "signal")
            ));
        }
        if !self.detection.signals.is_empty() {
            document.show(self.signals_table());
        }
        if let Some((left, right)) = self.left.condition.zip(self.right.condition) {
            let shown = |conditions: [Option<f64>; 2]| {
                conditions.map(|condition| condition.map_or("singular".into(), format_number)).join(" to ")
            };
            document.say(format!(
                "The penalty takes the condition number from {} on the left, and from {} on the right.",
                shown(left),
                shown(right)
            ));
        }
        self.independence.iter().for_each(|tests| document.show(tests.table(self.correlations[0].powi(2))));
        let is_short = self.left.columns.len() + self.right.columns.len() <= 16 && pairs <= SHOWN_PAIRS;
        let is_linear = self.regularisation.kernel.is_none();
        let weights = move |name: &str| self.side_table(name, "Weights", |side| &side.weights, pairs);
        let title = "Loadings: the correlation of each column with its own block's scores";
        let loadings = move |name: &str| self.side_table(name, title, |side| &side.loadings, pairs);
        match (is_linear, is_short) {
            (true, true) => document.show(weights("weights")),
            (true, false) => document.offer("weights", weights),
            (false, _) => {}
        }
        if is_short && !is_linear {
            document.show(loadings("loadings"))
        } else {
            document.offer("loadings", loadings)
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let mut figures: Vec<Figure> =
            self.scoring.panel.iter().flat_map(|panel| self.scores_of(panel, 1).figures()).collect();
        if let Some((model, count)) = self
            .detection
            .shape
            .and_then(|[left, right, freedom]| Some((SignalModel::new(left, right, freedom).ok()?, left.min(right))))
        {
            let squares: Vec<f64> = self.correlations.iter().map(|correlation| correlation * correlation).collect();
            if squares.len() == count {
                let spectrum = Figure::stacked(
                    "spectrum",
                    [spectrum_chart(&squares, &model.wachter, self.detection.signals.len())],
                );
                figures.insert(if count >= 10 { 0 } else { figures.len() }, spectrum);
            }
            figures.push(model.figure(&self.detection.signals));
        }
        figures
    }
}

impl Report for Scores {
    fn document(&self) -> Document<'_> {
        let pairs = self.left.ncols();
        let header = std::iter::once("date".into())
            .chain((1..=pairs).flat_map(|pair| [format!("left {pair}"), format!("right {pair}")]));
        let row = |(i, &date): (usize, &coint_core::Stamp)| {
            row![date].into_iter().chain((0..pairs).flat_map(|j| row![self.left[(i, j)], self.right[(i, j)]])).collect()
        };
        let mut document = Document::default();
        document.show(Table::new("scores", "Scores", header, self.dates.iter().enumerate().map(row)).on_screen(20));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let points = (0..self.left.nrows())
            .filter(|_| self.left.ncols() > 0)
            .map(|i| (self.left[(i, 0)], self.right[(i, 0)]))
            .collect();
        vec![Figure::stacked(
            "scores",
            [Chart::new("The first pair of scores", "left score", "right score").with("", Layer::Points(points))],
        )]
    }
}

coint_core::display_as_document!(Analysis);
coint_core::display_as_document!(Scores);
