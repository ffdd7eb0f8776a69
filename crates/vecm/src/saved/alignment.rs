//! Where new data stands to the sample that a model was fitted on: it may hold all of it, some of it or none.

use super::System;
use coint_core::{Code, Error, Frequency, Opt, Panel, Result, Stamp, Warning, format_number};
use coint_var_model::Design;

/// A value that has moved by this share of a typical shock was revised, and not merely rounded.
const REVISION: f64 = 0.1;
/// So many rows show their frequency.
const RHYTHM: usize = 4;

/// The series with exactly these `names`, which it has.
pub(crate) fn in_order(panel: &Panel, names: &[String]) -> Panel {
    let position = |name: &String| panel.names().iter().position(|own| own == name).expect("a series of the model");
    panel.take(&names.iter().map(position).collect::<Vec<_>>())
}

/// The last fitted rows.
pub(super) fn tail(system: &System) -> Panel {
    Panel::derived(&system.last_dates, system.layout.columns(), system.last_values.as_ref())
}

/// New data under a saved model.
pub(super) struct Aligned {
    /// Over the data, below any fitted rows that lead up to it.
    pub design: Design,
    /// The number of those rows.
    pub lead: usize,
    /// The first row after the model's sample.
    pub first_new: usize,
    /// Whether the rows go on from the last fitted one.
    pub is_joined: bool,
}

/// The last modelled value that the data and the fitted rows differ on; or `Err` if they share no date.
fn revision(system: &System, data: &Panel) -> std::result::Result<Option<String>, ()> {
    let shared =
        system.last_dates.iter().enumerate().filter_map(|(i, date)| Some((i, data.stamps().binary_search(date).ok()?)));
    let shared: Vec<(usize, usize)> = shared.rev().collect();
    shared.first().ok_or(())?;
    let differs = |(i, t): (usize, usize), j: usize| {
        let (then, now) = (system.last_values[(i, j)], data.column(j)[t]);
        let tolerance = if j < system.root.nrows() {
            REVISION * system.root.row(j).norm_l2()
        } else {
            1e-3 * then.abs().max(now.abs())
        };
        ((now - then).abs() > tolerance).then(|| {
            let (name, date, [now, then]) = (&data.names()[j], data.stamps()[t], [now, then].map(format_number));
            format!("`{name}` is {now} on {date}, and was {then} when the model was fitted")
        })
    };
    Ok(shared.into_iter().find_map(|rows| (0..data.series()).find_map(|j| differs(rows, j))))
}

fn check_rhythm(system: &System, data: &Panel) -> Result<()> {
    let (own, end) = (data.stamps()[0], system.end());
    if own.is_dated() != end.is_dated() {
        let (with, without) = if own.is_dated() { ("data", "model") } else { ("model", "data") };
        return Err(Error::input(
            format!("the {with} has dates, and the {without} has none"),
            "give data like that of the fit",
        ));
    }
    let found = Frequency::of(data.stamps()).filter(|_| data.rows() >= RHYTHM || (own.has_time() && !end.has_time()));
    match system.frequency.zip(found) {
        Some((fitted, found)) if fitted != found => {
            let message = format!("the model was fitted to {fitted} rows, and the data is {found}");
            let help = if found < fitted {
                format!("use {}", Opt::Resample.set(fitted))
            } else {
                format!("give {fitted} data")
            };
            Err(Error::input(message, help))
        }
        _ if own.has_time() != end.has_time() => Err(Error::input(
            "only one of the model and the data has times of day",
            "give at least two rows, dated as those of the fit were",
        )),
        _ => Ok(()),
    }
}

impl Aligned {
    /// If `has_running_sums`, the series are right only if the data starts where the fitted data did.
    pub fn new(system: &System, data: &Panel, has_running_sums: bool, warnings: &mut Vec<Warning>) -> Result<Self> {
        let (layout, end, mut data) = (&system.layout, system.end(), in_order(data, &system.layout.columns()));
        check_rhythm(system, &data)?;
        let mut revised = revision(system, &data);
        if let (Stamp::Row(last), false) = (end, revised == Ok(None)) {
            let message = format!(
                "the data has no dates and does not repeat the model's last rows, so its first row is taken for row {}",
                last + 1
            );
            warnings.push(Warning::new(Code::Undated, message));
            data = data.renumbered(last + 1);
            revised = Err(());
        }
        if has_running_sums && revised != Ok(None) {
            let message =
                "the model sums rises or falls from the first row of its data, and this data gives other sums";
            return Err(Error::input(message, "give the whole history, from the same first date"));
        }
        if let Ok(Some(difference)) = revised {
            warnings.push(Warning::new(
                Code::OtherData,
                format!("{difference}; if the series was rescaled or adjusted, fit the model again"),
            ));
        }
        let (first, last) = (data.stamps()[0], data.stamps()[data.rows() - 1]);
        let spacing = (end.micros() - system.start.micros()) as f64 / (layout.rows - 1) as f64;
        let holidays = if system.frequency == Some(Frequency::Daily) { 5.0 * 86.4e9 } else { 1.5 * spacing };
        let reach = if first.has_time() { system.longest_step as f64 } else { holidays };
        let is_near = (first.micros() - end.micros()) as f64 <= reach;
        let lead = if is_near { system.last_dates.partition_point(|&date| date < first) } else { 0 };
        if lead > 0 {
            data = data.after(&tail(system).slice(0..lead));
        }
        if !is_near {
            let message = format!(
                "the model ends on {end} and the data starts on {first}, so the alarm has not seen the dates between"
            );
            warnings.push(Warning::new(Code::OtherData, message));
        }
        if data.rows() < layout.lags {
            return Err(Error::input(
                format!("a model with {} needs as many rows", Opt::Lags.set(layout.lags)),
                "give more of the data",
            ));
        }
        let first_new = data.stamps().partition_point(|&date| date <= end);
        // Trends and breaks count rows. Where the data leaves out some, their number follows from the dates.
        let row_of =
            |date: Stamp| layout.rows as isize - 1 + ((date.micros() - end.micros()) as f64 / spacing).round() as isize;
        let origin = match data.stamps().binary_search(&system.start) {
            Ok(row) if last < end => -(row as isize),
            _ => row_of(data.stamps()[first_new.saturating_sub(1)]) - first_new.saturating_sub(1) as isize,
        };
        Ok(Self {
            design: Design::continued(layout, &data, origin),
            lead,
            first_new,
            is_joined: is_near && last >= end,
        })
    }
}
