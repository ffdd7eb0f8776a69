use super::figures::{PLOTTED_SERIES, z_chart};
use crate::{Applied, Forecast};
use coint_core::{Cell, Document, Figure, Layer, Report, Table, Warning, counted, row};

impl Applied {
    fn forecasts(&self) -> impl Iterator<Item = (&Forecast, &coint_core::Panel)> {
        self.forecast.iter().chain(self.basket_forecasts.iter().map(|own| &own.forecast)).zip(&self.series)
    }

    /// Whether the relations have held, in words.
    pub fn headline(&self) -> String {
        let rows = self.relations.iter().map(|own| own.new_rows).max().unwrap_or(0);
        let (broken, end) = (self.relations.iter().filter(|own| own.alarm.is_some()).count(), self.fitted_to);
        let first = self.relations.iter().position(|own| own.alarm.is_some() && own.alarm == self.alarm);
        match first.zip(self.alarm) {
            _ if self.relations.is_empty() => "The model has no relation to watch.".into(),
            None if rows == 0 => format!(
                "The data has no row after {end}, where the model's sample ends, so there is nothing to watch yet."
            ),
            None if let Some(start) = self.relations.iter().find_map(|own| own.unseen_until) => format!(
                "No alarm in the {} from {start} on. The dates between that and {end}, where the model's sample ends, were not watched; give them too.",
                counted(rows, "row")
            ),
            None => format!("No alarm in the {} since {end}, where the model's sample ends.", counted(rows, "row")),
            Some((first, date)) => format!(
                "Alarm: relation {} had broken by {date}{}. An intact model sets off an alarm with a chance of at most {}, however long it is watched.",
                first + 1,
                if broken > 1 { format!(", and {} since", counted(broken - 1, "other")) } else { String::new() },
                self.level
            ),
        }
    }
}

impl Report for Applied {
    fn document(&self) -> Document<'_> {
        let mut document = Document::default();
        document.say(self.headline());
        document.context(format!("Data: {}.", self.sample));
        if !self.relations.is_empty() {
            let rows = self.relations.iter().enumerate().map(|(j, own)| {
                row![j + 1, &own.relation, own.date, own.z_score, own.half_life, Cell::PValue(own.p_value), own.alarm]
            });
            let header = ["relation", "spread", "last date", "z", "half-life", "p-value", "alarm"];
            document.show(
                Table::new(
                    "relations",
                    format!("Where each relation stands, with its fitted half-life in {}", self.sample.unit()),
                    header,
                    rows,
                )
                .on_screen(20),
            );
        }
        let tables = self.forecasts().map(|(own, series)| own.table(series.names(), self.level));
        let tables = tables.enumerate().map(|(j, mut table)| {
            if self.forecast.is_none() {
                table.header.insert(0, "relation".into());
                table.rows.iter_mut().for_each(|row| row.insert(0, (j + 1).into()));
                table.screen_rows = 0;
            }
            table
        });
        let joined = tables.reduce(|mut all, next| {
            all.rows.extend(next.rows);
            all
        });
        joined.filter(|table| !table.rows.is_empty()).into_iter().for_each(|table| document.show(table));
        document.offer("spreads", |name| self.spread_panel().table(name, "The spreads"));
        document.offer("z", |name| self.z_panel().table(name, "The spreads as z-scores"));
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        let chart = |(j, own): (usize, &crate::WatchedRelation)| {
            let chart = z_chart(format!("Relation {}: {}", j + 1, own.relation), &self.dates, self.z.col_as_slice(j));
            let end = (self.dates[0] <= self.fitted_to).then(|| Layer::Threshold(self.fitted_to.position()));
            let broken = own
                .alarm
                .filter(|date| *date >= self.dates[0])
                .map(|date| Layer::Span(date.position(), own.date.position()));
            let marks = [("end of the fit", end), ("since the alarm", broken)]
                .into_iter()
                .filter_map(|(label, layer)| Some((label, layer?)));
            marks.fold(chart, |chart, (label, layer)| chart.with(label, layer))
        };
        let scores = Figure::stacked("z", self.relations.iter().enumerate().take(PLOTTED_SERIES).map(chart));
        let forecast = self.forecasts().next().map(|(own, series)| own.figure(series, &self.level.coverage()));
        Some(scores).filter(|own| !own.charts.is_empty()).into_iter().chain(forecast).collect()
    }
}

coint_core::display_as_document!(Applied);
