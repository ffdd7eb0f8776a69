//! Which columns of numbers are series, and what they are called.

use crate::candles::Candle;
use crate::dating::is_newest_first;
use crate::table::{Cells, Table, Task};
use crate::timeline::When;
use crate::vocabulary::{Field, squeezed, words};
use coint_core::{Code, Error, Opt, Result, Warning, listed};

/// A column that holds a series. One without a name is called after its symbol or its file.
pub(crate) struct Value {
    pub column: usize,
    pub name: Option<String>,
}

pub(crate) struct Choice {
    pub values: Vec<Value>,
    /// The field, if one was picked from several.
    pub field: Option<String>,
    pub note: Option<Warning>,
}

/// The `numeric` columns of a table, and the field that each one's heading names.
struct Columns<'a> {
    table: &'a Table,
    numeric: &'a [usize],
    fields: Vec<Option<(Field, String)>>,
}

impl Columns<'_> {
    fn name(&self, i: usize) -> &str {
        self.table.columns[self.numeric[i]].name()
    }

    fn symbol(&self, i: usize) -> Option<&String> {
        self.table.columns[self.numeric[i]].heading.symbol.as_ref()
    }

    fn matching(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.numeric.len()).filter(|&i| test(i)).collect()
    }

    fn field(&self, i: usize) -> Option<Field> {
        self.fields[i].as_ref().map(|(field, _)| *field)
    }

    /// The best price of a table whose headings are those of a price file.
    fn prices(&self) -> Vec<usize> {
        let Some(best) =
            (0..self.numeric.len()).filter_map(|i| self.field(i)).min().filter(|&best| best <= Field::Price)
        else {
            return vec![];
        };
        let is_bare = |i: usize| {
            self.fields[i].as_ref().is_some_and(|(field, rest)| rest.is_empty() || *field == Field::Activity)
        };
        let has_range = self.matching(|i| self.field(i) == Some(Field::Range)).len() >= 2;
        let has_symbols = (0..self.numeric.len()).any(|i| self.symbol(i).is_some());
        if !(has_symbols || has_range || (0..self.numeric.len()).all(|i| self.name(i).is_empty() || is_bare(i))) {
            return vec![];
        }
        let bare = self.matching(|i| self.field(i) == Some(best) && is_bare(i));
        match bare.first() {
            Some(_) if has_symbols => bare,
            // Of `Close` and `Settle` in one file, the first is the series.
            Some(&first) => vec![first],
            None => self.matching(|i| self.field(i) == Some(best)),
        }
    }

    /// The observations of a statistical table, whose other numbers are codes such as the decimals or the unit.
    fn observations(&self) -> Vec<usize> {
        let has_labels = self.table.columns.iter().any(|column| matches!(column.cells, Cells::Labels(_)));
        let is_code = |i: usize| {
            let mut values =
                self.table.columns[self.numeric[i]].head().unwrap_or_default().iter().filter(|value| !value.is_nan());
            let first = values.next();
            values.all(|value| Some(value) == first)
        };
        let is_value = |i: usize| match squeezed(self.name(i)).as_str() {
            "obsvalue" | "obsvalueobservationvalue" => true,
            "value" => has_labels && (0..self.numeric.len()).all(|other| other == i || is_code(other)),
            _ => false,
        };
        self.matching(|i| has_labels && is_value(i))
    }

    /// The columns that a stated field names: by their heading, by their place in a candle, or by a word.
    fn stated(&self, wanted: &str, candle: Option<Candle>, is_price_file: bool) -> Vec<usize> {
        let in_candle = candle.and_then(|Candle { open, high, low, close }| {
            let last = open.max(high).max(low).max(close);
            let places = [("open", open), ("high", high), ("low", low), ("close", close), ("volume", last + 1)];
            places.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, column)| column)
        });
        let (plain, column) = (squeezed(wanted), self.table.find(wanted).or(in_candle));
        let choices = [
            self.matching(|i| squeezed(self.name(i)) == plain),
            self.matching(|i| Some(self.numeric[i]) == column),
            self.matching(|i| is_price_file && words(self.name(i)).any(|word| word.eq_ignore_ascii_case(wanted))),
        ];
        choices.into_iter().find(|chosen| !chosen.is_empty()).unwrap_or_default()
    }

    fn all(&self) -> Vec<Value> {
        let value = |(i, &column): (usize, &usize)| {
            let name = match (self.name(i), self.symbol(i)) {
                ("", _) => (self.numeric.len() > 1).then(|| format!("column{}", column + 1)),
                (name, Some(symbol)) => Some(format!("{symbol}.{name}")),
                (name, None) => Some(name.into()),
            };
            Value { column, name }
        };
        self.numeric.iter().enumerate().map(value).collect()
    }
}

pub(crate) fn values(table: &Table, numeric: &[usize], when: &When, task: Task<'_>) -> Result<Choice> {
    let Task { demand, origin, .. } = task;
    let columns =
        Columns { table, numeric, fields: numeric.iter().map(|&j| Field::of(table.columns[j].name())).collect() };
    let every =
        |note| Ok(Choice { values: columns.all(), field: demand.field.clone().filter(|field| field == "*"), note });
    let is_asked_by_name = (0..numeric.len()).any(|i| columns.symbol(i).is_none() && demand.names(columns.name(i)));
    // In a panel, a price is one variable among others.
    let are_variables = task.is_by_unit() && columns.observations().is_empty();
    if demand.field.as_deref().map_or(is_asked_by_name || are_variables, |field| field == "*") {
        return every(None);
    }
    let mut chosen = Some(columns.observations()).filter(|found| !found.is_empty()).unwrap_or_else(|| columns.prices());
    let candle = (chosen.is_empty() && when.anchor().is_some()).then(|| Candle::find(table, numeric)).flatten();
    let candle = candle.map(|candle| if is_newest_first(when, table, task) { candle.reversed() } else { candle });
    // A price file's other fields need no mention, but a series that stands beside them does.
    let is_series =
        |i: usize| columns.field(i).is_none() && !columns.name(i).is_empty() && !table.columns[numeric[i]].is_whole();
    let others = columns.matching(|i| {
        chosen.first().is_some_and(|&price| columns.symbol(price).is_none()) && is_series(i) && !chosen.contains(&i)
    });
    let mut note = (!others.is_empty() && demand.field.is_none() && demand.columns.is_empty()).then(|| {
        let (names, all) = (listed(&others.iter().map(|&i| columns.name(i)).collect::<Vec<_>>()), Opt::Field.set("*"));
        Warning::new(
            Code::SkippedColumn,
            format!("{}: read `{}`, and skipped {names}; {all} reads all", origin.name, columns.name(chosen[0])),
        )
    });
    if let Some(Candle { close, .. }) = candle {
        chosen = columns.matching(|i| numeric[i] == close);
        let (name, field, all) = (table.columns[close].name(), Opt::Field, Opt::Field.set("*"));
        let message = format!(
            "{} holds candles, and `{name}` is their close; {field} picks another column, and {all} all",
            origin.name
        );
        note = (!name.is_empty() && demand.field.is_none()).then(|| Warning::new(Code::SkippedColumn, message));
    }
    if let Some(wanted) = &demand.field {
        let is_price_file = !chosen.is_empty();
        chosen = columns.stated(wanted, candle, is_price_file);
        let message = format!("{} has no field `{wanted}`", origin.name);
        if chosen.is_empty() && is_price_file {
            let mut names: Vec<String> = numeric
                .iter()
                .map(|&j| {
                    table.columns[j]
                        .heading
                        .symbol
                        .as_ref()
                        .map_or_else(|| table.label(j), |_| table.columns[j].name().into())
                })
                .collect();
            names.dedup();
            return Err(Error::input(message, format!("its fields are {}", listed(&names))));
        }
        // Among several files, the field is meant for the price files.
        note = (chosen.is_empty() && numeric.len() > 1)
            .then(|| Warning::new(Code::SkippedColumn, message + ", so all its columns were read"));
    }
    let Some(&first) = chosen.first() else { return every(note) };
    let owner = |i: usize| {
        columns.symbol(i).cloned().or_else(|| Some(columns.fields[i].as_ref()?.1.clone()).filter(|_| chosen.len() > 1))
    };
    let values = chosen
        .iter()
        .map(|&i| Value { column: numeric[i], name: owner(i).filter(|owner| !owner.is_empty()) })
        .collect();
    let field = match chosen.iter().all(|&i| columns.name(i) == columns.name(first)) {
        true if columns.name(first).is_empty() => Some(table.label(numeric[first])),
        true => Some(columns.name(first).to_string()),
        false => words(columns.name(first)).find(|word| Field::is_price(word)).map(String::from),
    };
    Ok(Choice { values, field: demand.field.clone().or(field), note })
}
