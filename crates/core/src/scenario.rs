//! What is known or assumed of the dates after a panel's last row.

use crate::calendar::{DAY, typical_gap};
use crate::{Error, Frequency, Opt, Panel, Ragged, Result, Stamp, matches_any};
use std::sync::Arc;

/// No forecast is longer.
const MOST_STEPS: usize = 10_000;
/// So many dates show a rhythm.
const RHYTHM: usize = 60;

/// Values of some series on the dates that follow a panel, one date for each step of a forecast.
///
/// ```
/// use coint_core::Panel;
/// let metals = Panel::from_columns([("gold", [1.0, 2.0]), ("silver", [3.0, 2.0])])?;
/// let assumed = metals.with_paths(&["silver = 2.5, , 4"], &[])?;
/// assert_eq!([0, 1, 2].map(|step| assumed.scenario().value("silver", step)), [Some(2.5), None, Some(4.0)]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scenario {
    /// The dates that rows of the data gave to the first steps.
    dates: Vec<Stamp>,
    /// By step, with NaN where nothing is given.
    paths: Vec<(String, Vec<f64>)>,
    /// The number of rows of the data that lay past the panel.
    rows: usize,
}

impl Scenario {
    /// The rows of `data` from `first` on. A period that they skip is a step with no value, but a holiday is none.
    pub(crate) fn of_rows(data: &Ragged, first: usize) -> Self {
        let mut dates = data.stamps[first.saturating_sub(RHYTHM)..first].to_vec();
        let (known, usual) = (dates.len(), typical_gap(&dates).unwrap_or(DAY));
        let longest = match Frequency::of(&dates) {
            Some(Frequency::Intraday) => i64::MAX,
            Some(Frequency::Daily) => 5 * DAY,
            _ => usual + usual / 2,
        };
        let mut rows = vec![];
        for (row, &stamp) in data.stamps.iter().enumerate().skip(first) {
            let gap = stamp.micros() - dates[dates.len() - 1].micros();
            if gap > longest {
                let later = Stamp::following(&dates, ((gap / usual) as usize).min(MOST_STEPS));
                dates.extend(later.into_iter().take_while(|own| own.micros() < stamp.micros() - usual / 2));
                rows.resize(dates.len() - known, None);
            }
            if rows.len() >= MOST_STEPS {
                break;
            }
            dates.push(stamp);
            rows.push(Some(row));
        }
        let path = |column: &Vec<f64>| rows.iter().map(|row| row.map_or(f64::NAN, |row| column[row])).collect();
        let paths = data.names.iter().cloned().zip(data.columns.iter().map(path)).collect();
        Self { dates: dates.split_off(known), paths, rows: data.stamps.len() - first }
    }

    /// The path of the series `name`, by step from 0, with NaN where nothing is given.
    pub fn path(&self, name: &str) -> &[f64] {
        self.paths.iter().find(|(own, _)| own == name).map_or(&[], |(_, path)| path)
    }

    /// Its value at one step.
    pub fn value(&self, name: &str, step: usize) -> Option<f64> {
        self.path(name).get(step).copied().filter(|value| !value.is_nan())
    }

    /// The number of steps up to its last value.
    pub fn reach(&self, name: &str) -> usize {
        self.path(name).iter().rposition(|value| !value.is_nan()).map_or(0, |last| last + 1)
    }

    /// The number of rows of the data that lay past the panel.
    pub fn rows(&self) -> usize {
        self.rows
    }
}

impl Panel {
    /// What is given of the dates after the last row.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The dates of so many `steps` past the last row: those of the scenario, and then at the data's rhythm.
    pub fn dates_ahead(&self, steps: usize) -> Vec<Stamp> {
        let dates = match &self.scenario.dates[..steps.min(self.scenario.dates.len())] {
            [] => Stamp::following(self.stamps(), steps),
            given => [given, &Stamp::following(&[self.stamps(), given].concat(), steps - given.len())].concat(),
        };
        dates.into_iter().map(|date| date.like(self.stamps[0])).collect()
    }

    /// The panel with future `paths`, each as `NAME = 4, 4.5, , 5`, where a blank leaves a step open.
    /// If the panel is in logarithms, so are the paths made, but for those of series that match `unlogged`.
    pub fn with_paths(&self, paths: &[impl AsRef<str>], unlogged: &[String]) -> Result<Self> {
        let mut panel = self.clone();
        for text in paths.iter().map(AsRef::as_ref) {
            let refuse = |fault: String| {
                let help = "write NAME = and then a value for each step, such as `rate = 4, 4.5, , 5`";
                Error::usage(format!("{} `{text}` {fault}", Opt::Path), help)
            };
            let (name, values) = text.rsplit_once('=').ok_or_else(|| refuse("has no `=`".into()))?;
            let name = name.trim().trim_matches(['"', '\'', '`']);
            if !self.names.iter().any(|own| own == name) {
                return Err(Error::UnknownColumn { name: name.into(), available: self.names.clone() });
            }
            let is_logged = self.is_logged && !matches_any(unlogged, name);
            let value = |cell: &str| match cell.trim() {
                "" => Ok(f64::NAN),
                cell => match cell.parse::<f64>().ok().filter(|value| value.abs() <= crate::ragged::LARGEST_VALUE) {
                    None => Err(refuse(format!("has `{cell}`, which is not a usable number"))),
                    Some(..=0.0) if is_logged => Err(refuse(format!("has {cell}, which has no logarithm"))),
                    Some(value) => Ok(if is_logged { value.ln() } else { value }),
                },
            };
            let path = values.trim().trim_matches(['(', ')']).split(',').map(value).collect::<Result<Vec<_>>>()?;
            if path.iter().all(|value| value.is_nan()) {
                return Err(refuse("has no value".into()));
            }
            let paths = &mut Arc::make_mut(&mut panel.scenario).paths;
            paths.retain(|(own, _)| own != name);
            paths.push((name.into(), path));
        }
        Ok(panel)
    }

    /// The panel with its rows numbered from `first`, in place of their labels.
    pub fn renumbered(&self, first: i64) -> Self {
        let scenario = Scenario { dates: vec![], ..(*self.scenario).clone() }.into();
        Self { stamps: Arc::new((first..).take(self.rows()).map(Stamp::Row).collect()), scenario, ..self.clone() }
    }

    /// The panel below the `earlier` rows of the same series.
    pub fn after(&self, earlier: &Self) -> Self {
        assert_eq!(earlier.names, self.names, "the same series");
        let columns = earlier.columns().zip(self.columns()).map(|(a, b)| Arc::new([a, b].concat())).collect();
        let mut stamps = [earlier.stamps(), self.stamps()].concat();
        Stamp::mark_periods(&mut stamps);
        Self { stamps: Arc::new(stamps), columns, ..self.clone() }
    }
}

#[test]
fn a_skipped_month_is_a_step_and_a_holiday_is_none() {
    let steps = |stamps: Vec<Stamp>| {
        let blank = f64::NAN;
        let columns = vec![vec![1.0, 2.0, 3.0, 4.0, blank, blank], vec![1.0, 1.0, 2.0, 2.0, 7.0, 8.0]];
        let data = Ragged::new(vec!["y".into(), "x".into()], stamps, columns).unwrap();
        let panel = crate::Preparation::default().panel_and_scenario(&data).unwrap();
        assert!(panel.rows() == 4 && panel.notes().is_empty() && panel.scenario().reach("y") == 0);
        ([0, 1, 2].map(|step| panel.scenario().value("x", step)), panel.dates_ahead(4)[3].to_string())
    };
    let months = [1, 2, 3, 4, 5, 7].map(|month| Stamp::day(2024, month, 1).unwrap());
    assert_eq!(steps(months.into()), ([Some(7.0), None, Some(8.0)], "2024-08".into()));
    let days = [9, 10, 11, 12, 16, 17].map(|day| Stamp::day(2024, 1, day).unwrap());
    assert_eq!(steps(days.into()), ([Some(7.0), Some(8.0), None], "2024-01-19".into()));
}
