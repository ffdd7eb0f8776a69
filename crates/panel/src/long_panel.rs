use coint_core::{Code, Error, Opt, Panel, Result, Stamp, Warning, listed};

/// Of the warnings of one kind about single units, so many are given in full.
const MOST_NOTES: usize = 3;

/// The same variables for several units, each on its own dates.
///
/// ```
/// use coint_core::Panel;
/// let north = Panel::from_columns([("wage", [1.0, 2.0, 4.0]), ("price", [3.0, 2.0, 1.0])])?;
/// let south = Panel::from_columns([("price", [7.0, 8.0]), ("wage", [5.0, 6.0])])?;
/// let regions = coint_panel::LongPanel::new([("north", north), ("south", south)])?;
/// assert_eq!(regions.units()[1].1.column(0), [5.0, 6.0]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LongPanel {
    pub(crate) units: Vec<(String, Panel)>,
    /// The column that named the units.
    pub(crate) by: Option<String>,
    pub(crate) is_logged: bool,
    pub(crate) skipped: Skipped,
    pub(crate) notes: Vec<Warning>,
}

impl LongPanel {
    /// Units with their names. They are put in the order of those, and their variables in the order of the first.
    pub fn new<Name: Into<String>>(units: impl IntoIterator<Item = (Name, Panel)>) -> Result<Self> {
        let mut units: Vec<(String, Panel)> = units.into_iter().map(|(name, panel)| (name.into(), panel)).collect();
        let Some((first, model)) = units.first().cloned() else {
            return Err(Error::input("the panel has no units", "give at least two"));
        };
        for (name, panel) in &mut units {
            let position = |variable: &String| panel.names().iter().position(|own| own == variable);
            let order: Option<Vec<usize>> = model.names().iter().map(position).collect();
            let Some(order) = order.filter(|order| order.len() == panel.series()) else {
                let message =
                    format!("`{name}` has {}, and `{first}` has {}", listed(panel.names()), listed(model.names()));
                return Err(Error::input(
                    message,
                    format!("select the variables that all units have with {}", Opt::Columns),
                ));
            };
            if panel.stamps()[0].is_dated() != model.stamps()[0].is_dated() {
                return Err(Error::input(format!("only one of `{first}` and `{name}` has dates"), "date all units"));
            }
            *panel = panel.take(&order);
        }
        // Codes go by their value, so that 2 comes before 10.
        units.sort_by_cached_key(|(name, _)| (name.parse::<i64>().ok(), name.clone()));
        if let Some(pair) = units.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::input(format!("two units are called `{}`", pair[0].0), "rename one of them"));
        }
        let notes = of_units(units.iter().map(|(name, panel)| (name.as_str(), panel.notes().to_vec())));
        Ok(Self { is_logged: model.is_logged(), units, by: None, skipped: Skipped::default(), notes })
    }

    /// The name and the series of each unit.
    pub fn units(&self) -> &[(String, Panel)] {
        &self.units
    }

    /// The names of the variables.
    pub fn variables(&self) -> &[String] {
        self.units[0].1.names()
    }
}

/// The dates on which any unit has a row, in order.
pub(crate) fn calendar<'a>(units: impl Iterator<Item = &'a [Stamp]>) -> Vec<Stamp> {
    let mut last: &[Stamp] = &[];
    let mut all: Vec<Stamp> =
        units.filter(|&own| std::mem::replace(&mut last, own) != own).flatten().copied().collect();
    all.sort();
    all.dedup();
    all
}

/// The place of each of the `stamps` in a `calendar` that has them all.
pub(crate) fn places(stamps: &[Stamp], calendar: &[Stamp]) -> Vec<usize> {
    stamps.iter().map(|stamp| calendar.partition_point(|other| other < stamp)).collect()
}

/// The warnings of single units under their names. Beyond the first few of a kind, only the units are listed.
pub(crate) fn of_units<'a>(units: impl Iterator<Item = (&'a str, Vec<Warning>)>) -> Vec<Warning> {
    let mut kinds: Vec<(Code, Vec<(&str, String)>)> = vec![];
    for (name, Warning { code, message }) in units.flat_map(|(name, all)| all.into_iter().map(move |one| (name, one))) {
        match kinds.iter_mut().find(|(known, _)| *known == code) {
            Some((_, notes)) => notes.push((name, message)),
            None => kinds.push((code, vec![(name, message)])),
        }
    }
    let of_kind = |(code, notes): (Code, Vec<(&str, String)>)| {
        let mut rest: Vec<&str> = notes.iter().skip(MOST_NOTES).map(|(name, _)| *name).collect();
        rest.dedup();
        let rest = (!rest.is_empty()).then(|| format!("likewise in {}", listed(&rest)));
        let first = notes.into_iter().take(MOST_NOTES).map(|(name, message)| format!("in `{name}`, {message}"));
        first.chain(rest).map(move |message| Warning::new(code, message)).collect::<Vec<_>>()
    };
    kinds.into_iter().flat_map(of_kind).collect()
}

/// The units that were left out, by reason.
#[derive(Debug, Clone, Default)]
pub(crate) struct Skipped(Vec<(Reason, Vec<String>)>);

/// Why a unit cannot be used, in words that follow its name, and the way out.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reason {
    pub cause: String,
    pub help: String,
}

impl Skipped {
    pub fn add(&mut self, unit: &str, reason: Reason) {
        match self.0.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, units)) => units.push(unit.into()),
            None => self.0.push((reason, vec![unit.into()])),
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().flat_map(|(_, units)| units.clone()).collect()
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.0.iter().map(|(Reason { cause, .. }, units)| {
            Warning::new(Code::SkippedUnit, format!("left out {}, where {cause}", listed(units)))
        })
    }

    /// Refuses a panel in which only these units `remain`, for the reason that cost most.
    pub fn check<'a>(&self, mut remain: impl ExactSizeIterator<Item = &'a String>) -> Result<()> {
        match self.0.iter().max_by_key(|(_, units)| units.len()) {
            _ if remain.len() >= 2 => Ok(()),
            Some((Reason { cause, help }, units)) => {
                let message = match (remain.next(), &self.0[..]) {
                    (None, [_]) => format!("in every unit, {cause}"),
                    (None, _) => format!("no unit can be used: in {}, {cause}", listed(units)),
                    (Some(only), _) => format!("only the unit `{only}` can be used: in {}, {cause}", listed(units)),
                };
                Err(Error::input(message, help))
            }
            None => {
                let only = remain.next().map_or("", String::as_str);
                let help = format!("check {}; for one unit, use the rank test, Engle-Granger or ARDL", Opt::By);
                Err(Error::input(format!("a panel needs two units, and the data has only `{only}`"), help))
            }
        }
    }
}
