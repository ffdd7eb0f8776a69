//! The stamp of every row, once it is known which columns hold the dates.

use crate::Layout;
use crate::date_cell::{Clock, DateCell, Written, part_of_year, period};
use crate::date_column::{Stamps, stamps, typed_stamps, unreadable};
use crate::table::{Cells, Column, Dates, Table, Task};
use crate::timeline::When;
use crate::vocabulary::{periods_a_year, squeezed};
use chrono::Datelike;
use coint_core::{Result, Stamp};
use std::borrow::Cow;
use std::cmp::Ordering;

/// A stamp for each row, or for each cell if the dates are spread over columns: those of the first column come first.
pub(crate) fn resolve(when: &When, table: &Table, task: Task<'_>) -> Result<Stamps> {
    let Task { layout, origin, .. } = task;
    let place = |row: usize| format!("{}, row {}", origin.name, row + 1);
    let checked = |j: usize| -> Result<Cow<'_, Dates>> {
        let dates = table.columns[j].dates(table.rows, layout);
        dates.words.first().map_or(Ok(()), |(row, word)| Err(unreadable(&place(*row), word)))?;
        Ok(dates)
    };
    let of = |cells: &[DateCell]| stamps(cells, layout.date_format.as_deref(), &origin.name);
    let year_of = |(row, cell): (usize, &DateCell)| match cell.number() {
        Some(year) if cell.is_year() => Ok(Some(year as u16)),
        _ if cell.is_blank() => Ok(None),
        _ => Err(unreadable(&place(row), &cell.to_string())),
    };
    let years = |j: usize| checked(j)?.values.iter().enumerate().map(year_of).collect::<Result<Vec<_>>>();
    match when {
        When::Rows(_) => {
            let stamp = |row: usize| match table.start {
                Some((start, months)) => months_after(start, row as i64 * i64::from(months)),
                None => Some(Stamp::Row(row as i64 + 1)),
            };
            Ok(Stamps { stamps: (0..table.rows).map(stamp).collect(), months: vec![] })
        }
        When::Column { date, clock: None } => match &table.columns[*date].cells {
            Cells::Times(times) => typed_stamps(times, layout.date_format.as_deref(), &origin.name),
            _ => of(&checked(*date)?.values),
        },
        When::Column { date, clock: Some(clock) } => {
            let (mut cells, times) = (checked(*date)?.into_owned().values, checked(*clock)?);
            let unit = clock_unit(&table.columns[*clock]);
            for (row, (cell, time)) in
                cells.iter_mut().zip(&times.values).enumerate().filter(|(_, (cell, _))| !cell.is_blank())
            {
                let clock =
                    time.number().map_or(time.is_clock().then_some(time.clock), |number| numbered_clock(number * unit));
                cell.clock = clock.ok_or_else(|| unreadable(&place(row), &format!("{cell} {time}")))?;
            }
            of(&cells)
        }
        When::Parts { year, period, day } => {
            let days = day.map(|j| table.columns[j].labels(table.rows));
            of(&composed(
                &years(*year)?,
                &table.columns[*period],
                |row| days.as_ref().map(|days| days.get(row)),
                place,
            )?)
        }
        When::Across { dates, period: Some(period) } => {
            let column = |(_, year): &(usize, DateCell)| {
                composed(&vec![year_of((0, year))?; table.rows], &table.columns[*period], |_| None, place)
            };
            of(&dates.iter().map(column).collect::<Result<Vec<_>>>()?.concat())
        }
        When::Across { dates, period: None } => {
            let Stamps { stamps, months } = of(&dates.iter().map(|&(_, date)| date).collect::<Vec<_>>())?;
            Ok(Stamps { stamps: each_repeated(&stamps, table.rows), months: each_repeated(&months, table.rows) })
        }
        When::Grid { year, months } => {
            let years = years(*year)?;
            let column =
                |&(_, month): &(usize, u16)| years.iter().map(move |year| Stamp::day((*year)?.into(), month.into(), 1));
            Ok(Stamps { stamps: months.iter().flat_map(column).collect(), months: vec![] })
        }
    }
}

/// Whether most steps between the rows go back in time.
pub(crate) fn is_newest_first(when: &When, table: &Table, task: Task<'_>) -> bool {
    // Where the first rows leave the order of day and month open, both orders run the same way.
    let under = |order: &str| {
        resolve(when, table, Task { layout: &Layout { date_format: Some(order.into()), ..Layout::default() }, ..task })
    };
    let stamps =
        resolve(when, table, task).or_else(|_| under("dmy")).or_else(|_| under("mdy")).map_or(vec![], |all| all.stamps);
    let steps = |order: Ordering| stamps.windows(2).filter(|pair| pair[1].cmp(&pair[0]) == order).count();
    steps(Ordering::Less) > steps(Ordering::Greater)
}

/// The first day of the month that comes so many `months` after the day `start`.
pub(crate) fn months_after(start: Stamp, months: i64) -> Option<Stamp> {
    let date = chrono::DateTime::from_timestamp_micros(start.micros())?.date_naive();
    let month = (i64::from(date.year()) * 12 + i64::from(date.month0())).checked_add(months)?;
    Stamp::day(month.div_euclid(12).try_into().ok()?, month.rem_euclid(12) as u32 + 1, 1)
}

fn each_repeated<T: Copy>(items: &[T], times: usize) -> Vec<T> {
    items.iter().flat_map(|&item| std::iter::repeat_n(item, times)).collect()
}

/// The factor that brings times such as `16`, `1600` or `160000` to six digits.
fn clock_unit(column: &Column) -> f64 {
    let Cells::Numbers(numbers) = &column.cells else { return 1.0 };
    match coint_core::extremes(numbers.values.iter().copied()).1 {
        ..=24.0 if squeezed(column.name()) != "time" && !column.name().is_empty() => 1e4,
        ..=2400.0 => 100.0,
        _ => 1.0,
    }
}

fn numbered_clock(digits: f64) -> Option<Clock> {
    let whole = ((0.0..=240_000.0).contains(&digits) && digits.fract() == 0.0).then_some(digits as i64)?;
    let (hour, minute, second) = (whole / 10_000, whole / 100 % 100, whole % 100);
    (minute < 60 && second < 60)
        .then_some(Clock { micros: (hour * 3600 + minute * 60 + second) * 1_000_000, offset: 0 })
}

fn composed<'a>(
    years: &[Option<u16>],
    periods: &Column,
    day: impl Fn(usize) -> Option<&'a str>,
    place: impl Fn(usize) -> String,
) -> Result<Vec<DateCell>> {
    let labels = periods.labels(years.len());
    let parts: Vec<_> = labels.entries.iter().map(|entry| part_of_year(entry)).collect();
    let last = parts.iter().flatten().map(|&(number, _)| number).max().unwrap_or(0);
    let usual = periods_a_year(periods.name()).or([4, 12, 53].into_iter().find(|&count| last <= count));
    let cell = |(row, year): (usize, &Option<u16>)| {
        let Some(year) = *year else { return Ok(DateCell::default()) };
        let written = parts[labels.rows[row] as usize].and_then(|(number, unit)| match (day(row), unit.or(usual)?) {
            (Some(day), _) => crate::date_cell::known(year, number, day.parse().ok()?),
            // The thirteenth month and the fifth quarter are how the BLS writes the year's average.
            (None, count @ (4 | 12)) if unit.is_some() && number == count + 1 => Some(Written::Number(year.into())),
            (None, count) => period(year, number, count),
        });
        let text = || format!("{year} {} {}", labels.get(row), day(row).unwrap_or_default());
        written.map(DateCell::from).ok_or_else(|| unreadable(&place(row), text().trim()))
    };
    years.iter().enumerate().map(cell).collect()
}
