use crate::{
    Cell, Chart, Coverage, Document, Figure, Layer, Missing, Panel, Ragged, Reading, Report, Result, Sample, Table,
    Warning, extremes, row,
};
use serde::ser::{Serialize, SerializeMap, Serializer};

const PLOTTED_SERIES: usize = 8;

/// A panel as every analysis sees it, and how it came from its source.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// The aligned panel.
    pub panel: Panel,
    /// Where each series had values before it was aligned.
    pub coverage: Vec<Coverage>,
    /// How each table was understood.
    pub readings: Vec<Reading>,
}

impl Dataset {
    /// Aligns `ragged`.
    pub fn new(ragged: Ragged, missing: Missing) -> Result<Self> {
        Ok(Self { coverage: ragged.coverage(), panel: ragged.complete(missing)?, readings: vec![] })
    }
}

impl Serialize for Dataset {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        /// Streams the rows, which can be many.
        struct Rows<'a>(&'a Panel);
        impl Serialize for Rows<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.collect_seq(
                    (0..self.0.rows()).map(|row| self.0.columns().map(|column| column[row]).collect::<Vec<_>>()),
                )
            }
        }
        let mut map = serializer.serialize_map(Some(6))?;
        map.serialize_entry::<_, Sample>("sample", &self.panel.sample())?;
        map.serialize_entry("coverage", &self.coverage)?;
        map.serialize_entry("readings", &self.readings)?;
        map.serialize_entry("warnings", self.panel.notes())?;
        map.serialize_entry("dates", self.panel.stamps())?;
        map.serialize_entry("values", &Rows(&self.panel))?;
        map.end()
    }
}

impl Report for Dataset {
    fn document(&self) -> Document<'_> {
        let (panel, mut document) = (&self.panel, Document::default());
        document.say(format!("The panel has {}.", panel.sample()));
        let row = |(source, values): (&Coverage, &[f64])| {
            let Coverage { column, start, end, values: count, blanks } = source;
            let shown = |value: f64| {
                if panel.is_logged() || value.to_string().len() > 12 { Cell::Number(value) } else { Cell::Exact(value) }
            };
            row![column, *start, *end, *count, *blanks, shown(values[0]), shown(values[values.len() - 1])]
        };
        let header = ["series", "starts", "ends", "values", "blanks", "first used", "last used"];
        let rows = self.coverage.iter().zip(panel.columns()).map(row);
        document.show(
            Table::new("coverage", "Each series before it was aligned with the others", header, rows).on_screen(40),
        );
        let reading = |Reading { source, options }: &Reading| {
            let options: Vec<String> = options.iter().map(|stated| stated.option.set(&stated.value)).collect();
            row![source, options.join(" ")]
        };
        if !self.readings.is_empty() {
            let (title, rows) = ("How each file was read", self.readings.iter().map(reading));
            document.show(Table::new("readings", title, ["file", "as if with"], rows).on_screen(10));
        }
        document
    }

    fn warnings(&self) -> &[Warning] {
        self.panel.notes()
    }

    fn figures(&self) -> Vec<Figure> {
        vec![Figure::stacked("series", self.panel.charts())]
    }
}

impl Panel {
    /// The first series over time. Those that a common axis would flatten get charts of their own.
    pub fn charts(&self) -> Vec<Chart> {
        let spans: Vec<_> =
            self.columns().take(PLOTTED_SERIES).map(|levels| extremes(levels.iter().copied())).collect();
        let mut groups: Vec<Vec<usize>> = vec![];
        for j in 0..spans.len() {
            let suits = |group: &&mut Vec<usize>| {
                let own = || group.iter().chain([&j]).map(|&i| spans[i]);
                let (low, high) = extremes(own().flat_map(|(low, high)| [low, high]));
                own().all(|span| span.1 - span.0 >= (high - low) / 3.0)
            };
            match groups.iter_mut().find(suits) {
                Some(group) => group.push(j),
                None => groups.push(vec![j]),
            }
        }
        let more = (self.series() > spans.len())
            .then(|| format!(" (the first {} of {} series are shown)", spans.len(), self.series()));
        let chart = |(number, group): (usize, &Vec<usize>)| {
            let title = group.iter().map(|&j| &self.names()[j][..]).collect::<Vec<_>>().join(", ")
                + more.as_deref().filter(|_| number == 0).unwrap_or("");
            let chart = Chart::over_time(title, self.stamps(), if self.is_logged() { "log level" } else { "level" });
            group.iter().fold(chart, |chart, &j| {
                chart.with(
                    if group.len() > 1 { &self.names()[j] } else { "" },
                    Layer::series(self.stamps(), self.column(j).iter().copied()),
                )
            })
        };
        groups.iter().enumerate().map(chart).collect()
    }
}

crate::display_as_document!(Dataset);
