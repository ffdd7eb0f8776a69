//! A long table is read once, and each unit then goes through the one [`Preparation`].

use crate::long_panel::{LongPanel, Reason, Skipped, calendar, of_units, places};
use coint_core::{
    Contents, Demand, Error, Missing, Opt, Panel, Part, Period, Preparation, Ragged, Result, Source, Stamp,
};
use std::collections::{BTreeMap, HashSet};

/// No model fits so few values, and preparing them could fail for want of any.
const TOO_FEW_VALUES: usize = 4;
/// A column that has a value on every date of the calendar. No file can have this name.
const CALENDAR: &str = "\0calendar";

/// What was read of one unit.
struct OneUnit<'a> {
    parts: Vec<Part>,
    unread: &'a [String],
}

impl Source for OneUnit<'_> {
    fn contents(&self, _: &Demand) -> Result<Contents> {
        Ok(Contents { parts: self.parts.clone(), unread: self.unread.to_vec(), ..Contents::default() })
    }
}

impl LongPanel {
    /// The units of a long table, which the column `by` names. Without it, the table must have just one such column.
    ///
    /// Each unit is prepared by itself, so that lags and changes never reach into another. A date that a unit lacks
    /// between its first and its last, and that another has, counts as a blank.
    pub fn read(by: Option<&str>, data: &Preparation, source: &(impl Source + ?Sized)) -> Result<Self> {
        let (Contents { parts, unread, notes, readings, .. }, owners) =
            source.contents_by_unit(by, &data.demands()?)?;
        let (variables, unread) = (distinct(parts.iter().flat_map(|part| &part.names)), distinct(&unread));
        if variables.is_empty() {
            // No column was wanted, and the preparation knows which name is wrong.
            data.ragged(&OneUnit { parts: vec![], unread: &unread })?;
        }
        let mut stored: BTreeMap<String, Vec<Part>> = BTreeMap::new();
        owners.into_iter().zip(parts).for_each(|(unit, part)| stored.entry(unit).or_default().push(part));

        let (mut prepared, mut skipped) = (vec![], Skipped::default());
        for (name, mut parts) in stored {
            parts.sort_by_key(|part| variables.iter().position(|variable| *variable == part.names[0]));
            if let Some(variable) = scarce(&variables, &parts, data)? {
                skipped.add(&name, too_few_values(&format!("`{variable}` has too few values")));
                continue;
            }
            let own = data.ragged(&OneUnit { parts, unread: &unread }).map_err(|cause| within(&name, cause))?;
            let is_whole = |row: &usize| (0..own.names().len()).all(|j| !own.column(j)[*row].is_nan());
            if (0..own.stamps().len()).filter(is_whole).count() <= TOO_FEW_VALUES {
                skipped.add(&name, too_few_values("too few dates have all variables"));
                continue;
            }
            prepared.push((name, own));
        }
        skipped.check(prepared.iter().map(|(name, _)| name))?;

        let dates = calendar(prepared.iter().map(|(_, own)| own.stamps()));
        let complete = |(name, own): (String, Ragged)| {
            completed(own, &dates, data.missing).map_err(|cause| within(&name, cause)).map(|own| (name, own))
        };
        let panel = Self::new(prepared.into_iter().map(complete).collect::<Result<Vec<_>>>()?)?;
        let own_notes = of_units(panel.units.iter().map(|(name, own)| (name.as_str(), own.notes().to_vec())));
        let mut stated = readings.into_iter().flat_map(|reading| reading.options);
        let by = stated.find(|stated| stated.option == Opt::By).map(|stated| stated.value);
        Ok(Self { by, is_logged: data.log, skipped, notes: [notes, own_notes].concat(), ..panel })
    }
}

fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.into_iter().filter(|&name| seen.insert(name)).cloned().collect()
}

fn too_few_values(cause: &str) -> Reason {
    let help = format!("check {}, {} and {}, and that {} names the units", Opt::Columns, Opt::From, Opt::To, Opt::By);
    Reason { cause: cause.into(), help }
}

/// The first of the `variables` of which these `parts` have hardly a value in the range.
fn scarce<'a>(variables: &'a [String], parts: &[Part], data: &Preparation) -> Result<Option<&'a String>> {
    let period = |text: &Option<String>| text.as_ref().map(|text| Period::parse(text, parts[0].stamps[0].is_dated()));
    let (from, to) = (period(&data.from).transpose()?, period(&data.to).transpose()?);
    let is_inside =
        |stamp: Stamp| from.is_none_or(|from| from.has_started(stamp)) && to.is_none_or(|to| !to.has_ended(stamp));
    let values = |variable: &String| {
        let of_part = |part: &Part| {
            let column = &part.columns[part.names.iter().position(|name| name == variable)?];
            Some(part.stamps.iter().zip(column).filter(|(stamp, value)| is_inside(**stamp) && !value.is_nan()).count())
        };
        parts.iter().filter_map(of_part).sum::<usize>()
    };
    Ok(variables.iter().find(|variable| values(variable) <= TOO_FEW_VALUES))
}

fn within(unit: &str, cause: Error) -> Error {
    match cause {
        Error::Input { message, help } => Error::input(format!("in `{unit}`, {message}"), help),
        other => other,
    }
}

/// One unit without blanks, on those of the `dates` that the rule for `missing` values leaves it.
fn completed(own: Ragged, dates: &[Stamp], missing: Missing) -> Result<Panel> {
    let (rows, count) = (places(own.stamps(), dates), own.names().len());
    let span = &dates[rows[0]..=rows[rows.len() - 1]];
    if missing == Missing::ShortGaps && 3 * rows.len() < 2 * span.len() {
        let message = format!(
            "only {} of the {} dates that the units have between {} and {} have a row",
            rows.len(),
            span.len(),
            span[0],
            span[span.len() - 1]
        );
        let help = format!(
            "if the units differ in frequency or in their day of the period, use {}; else {} or {}",
            Opt::Resample,
            Opt::Missing.set("drop"),
            Opt::Missing.set("fill")
        );
        return Err(Error::input(message, help));
    }
    let spread = |j: usize| {
        let mut column = vec![f64::NAN; span.len()];
        rows.iter().zip(own.column(j)).for_each(|(row, value)| column[row - rows[0]] = *value);
        column
    };
    // Beside the calendar, a date without any value is a gap like any other. Blank rows at the ends are just padding.
    let columns: Vec<Vec<f64>> = (0..count).map(spread).chain([vec![0.0; span.len()]]).collect();
    let has_value = |row: &usize| columns[..count].iter().any(|column| !column[*row].is_nan());
    let used = (0..span.len()).find(has_value).unwrap_or(0)..=(0..span.len()).rfind(has_value).unwrap_or(0);
    let columns = columns.iter().map(|column| column[used.clone()].to_vec()).collect();
    let names = own.names().iter().cloned().chain([CALENDAR.into()]).collect();
    let whole = Ragged::new(names, span[used].to_vec(), columns)?.with_notes(own.notes().to_vec());
    Ok(whole.complete(missing)?.take(&(0..count).collect::<Vec<_>>()))
}
