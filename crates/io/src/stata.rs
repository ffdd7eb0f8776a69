//! Stata's `.dta` files.

use crate::date_cell::period;
use crate::dating::months_after;
use crate::table::{Cell, Table, Task};
use crate::{Frame, Values};
use coint_core::{Result, Stamp, check_cells};
use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::value::Value;
use dta::stata::dta::variable_type::VariableType;
use dta::stata::temporal::TemporalKind;
use std::collections::HashMap;

/// Stata counts from 1 January 1960.
const EPOCH: Stamp = Stamp::Day(-3653);

pub(crate) fn table(bytes: &[u8], task: Task<'_>) -> Result<Table> {
    let failed = |cause: DtaError| task.origin.unreadable(cause);
    let mut reader = DtaReader::new();
    if task.layout.encoding.is_some() {
        reader = reader.encoding(task.layout.text_encoding()?);
    }
    let schema = reader.from_reader(std::io::Cursor::new(bytes)).read_header().map_err(failed)?;
    let (count, rows) = (schema.header().variable_count() as usize, schema.header().observation_count() as usize);
    check_cells(count, rows)?;
    if count.saturating_mul(rows.max(1)) > bytes.len() {
        return Err(task.origin.unreadable("it is shorter than its header says"));
    }
    let mut records = schema
        .read_schema()
        .and_then(|mut characteristics| {
            characteristics.skip_to_end()?;
            characteristics.into_record_reader()
        })
        .map_err(failed)?;
    let variables = records.schema().variables().to_vec();
    let (mut numbers, mut texts) = (vec![vec![]; variables.len()], vec![vec![]; variables.len()]);
    while let Some(record) = records.read_record().map_err(failed)? {
        for (j, value) in record.values().iter().enumerate() {
            match value {
                Value::String(text) => texts[j].push(Cell::Text(text.to_string().into())),
                other => numbers[j].push(number(other).unwrap_or(f64::NAN)),
            }
        }
    }
    let mut sets = records
        .into_long_string_reader()
        .and_then(|mut strings| {
            strings.skip_to_end()?;
            strings.into_value_label_reader()
        })
        .map_err(failed)?;
    let mut labels: HashMap<String, HashMap<i32, String>> = HashMap::new();
    while let Some(set) = sets.read_value_label_set().map_err(failed)? {
        labels.insert(
            set.name().into(),
            set.entries().iter().map(|entry| (entry.value(), entry.label().into())).collect(),
        );
    }

    let mut frame = Frame::default();
    for ((variable, numbers), texts) in variables.iter().zip(numbers).zip(texts) {
        // Codes whose every value has a label, such as countries, are keys. A labelled dummy is still a series.
        let is_dummy = numbers.iter().all(|number| number.is_nan() || [0.0, 1.0].contains(number));
        let set = labels.get(variable.value_label_name()).filter(|_| !is_dummy);
        let label = |number: &f64| {
            Some(Cell::Text(if number.is_nan() { "".into() } else { set?.get(&(*number as i32))?.as_str().into() }))
        };
        let labelled = set.and_then(|_| numbers.iter().map(label).collect::<Option<Vec<_>>>());
        let values = match (TemporalKind::from_format(variable.format()), labelled) {
            _ if variable.variable_type() == VariableType::LongString => Values::Other,
            _ if !texts.is_empty() => Values::Cells(texts),
            (Some(kind), _) if kind != TemporalKind::Year => {
                Values::Times(numbers.iter().map(|&count| stamp(kind, count)).collect())
            }
            (_, Some(cells)) => Values::Cells(cells),
            _ => Values::Numbers(numbers),
        };
        frame.push([variable.name()], values);
    }
    frame.table(task)
}

fn number(value: &Value<'_>) -> Option<f64> {
    match value {
        Value::Byte(value) => value.present().map(f64::from),
        Value::Int(value) => value.present().map(f64::from),
        Value::Long(value) => value.present().map(f64::from),
        Value::Float(value) => value.present().map(f64::from),
        Value::Double(value) => value.present(),
        Value::String(_) | Value::LongStringRef(_) => None,
    }
}

fn stamp(kind: TemporalKind, count: f64) -> Option<Stamp> {
    let count = (count.abs() < 1e14).then_some(count.floor() as i64)?;
    let day = |micros: i64| Stamp::Instant(micros).to_day();
    match kind {
        TemporalKind::Date => Some(day(EPOCH.micros().checked_add(count.checked_mul(86_400_000_000)?)?)),
        TemporalKind::DateTime | TemporalKind::DateTimeLeap => Some(Stamp::Instant(EPOCH.micros() + count * 1000)),
        // Every year has 52 weeks, and the first starts on 1 January.
        TemporalKind::Week => {
            let year = period((1960 + count.div_euclid(52)).try_into().ok()?, 1, 1)?.start()?;
            Some(day(year + count.rem_euclid(52) * 7 * 86_400_000_000))
        }
        TemporalKind::Month => months_after(EPOCH, count),
        TemporalKind::Quarter => months_after(EPOCH, 3 * count),
        TemporalKind::HalfYear => months_after(EPOCH, 6 * count),
        _ => None,
    }
}
