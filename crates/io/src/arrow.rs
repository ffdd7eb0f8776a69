//! Parquet and Arrow files, and polars frames.

use crate::dating::months_after;
use crate::table::{By, Cell, Table, Task};
use crate::{Frame, Layout, Values};
use chrono::{Offset, TimeZone};
use coint_core::{Contents, Demand, Error, Result, Stamp, check_cells};
use polars::prelude::{DataFrame, DataType, ParquetReader, PolarsResult, SerReader, Series};
use polars_arrow::array::{Array, PrimitiveArray};
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema, Field, TimeUnit};
use polars_arrow::io::ipc::read as ipc;
use serde_json::Value;
use std::io::Cursor;
use std::sync::Arc;

/// A column as polars holds it, with what polars would lose or refuse.
struct Stored {
    name: String,
    /// None if its type can hold no series, date or key.
    series: Option<Series>,
    /// The microseconds in a tick as a fraction, and the zone, if its whole numbers are moments.
    clock: Option<((i64, i64), Option<String>)>,
    /// The pandas frequency, if its whole numbers count periods from 1970.
    frequency: Option<String>,
}

fn storage(kind: &ArrowDataType) -> &ArrowDataType {
    if let ArrowDataType::Extension(extension) = kind { storage(&extension.inner) } else { kind }
}

/// polars panics on types that it was built without, so only these reach it.
fn is_plain(kind: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    match storage(kind) {
        Dictionary(_, values, _) => is_plain(values) && !matches!(**values, Timestamp(..)),
        Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64 | Float32 | Float64 | Decimal(..) | Boolean => {
            true
        }
        Utf8 | LargeUtf8 | Utf8View | Date32 | Date64 | Timestamp(..) => true,
        _ => false,
    }
}

impl Stored {
    fn new(field: &Field, series: Option<Series>) -> Self {
        let clock = match storage(&field.dtype) {
            ArrowDataType::Timestamp(unit, zone) => Some((tick(*unit), zone.as_ref().map(|zone| zone.to_string()))),
            _ => None,
        };
        let metadata = match &field.dtype {
            ArrowDataType::Extension(extension) => extension.metadata.as_ref(),
            _ => field.metadata.as_ref().and_then(|metadata| metadata.get("ARROW:extension:metadata")),
        };
        let frequency =
            metadata.and_then(|text| Some(serde_json::from_str::<Value>(text).ok()?["freq"].as_str()?.into()));
        Self { name: field.name.to_string(), series, clock, frequency }
    }

    fn of_polars(series: Series) -> Self {
        let clock = if let DataType::Datetime(unit, zone) = series.dtype() {
            Some((tick(unit.to_arrow()), zone.as_ref().map(|zone| zone.to_string())))
        } else {
            None
        };
        Self { name: series.name().to_string(), series: Some(series), clock, frequency: None }
    }

    /// The series as whole numbers, numbers or text.
    fn simplified(mut self) -> PolarsResult<Self> {
        let Some(series) = &self.series else { return Ok(self) };
        match series.dtype() {
            DataType::Date => self.frequency = Some("D".into()),
            DataType::Datetime(unit, _) => {
                self.clock = Some((tick(unit.to_arrow()), self.clock.and_then(|(_, zone)| zone)))
            }
            _ => {}
        }
        let kind = series.dtype();
        self.series = match kind {
            _ if self.clock.is_some() || self.frequency.is_some() => {
                Some(series.to_physical_repr().cast(&DataType::Int64)?)
            }
            _ if kind.is_primitive_numeric() || kind.is_decimal() || kind.is_bool() => {
                Some(series.cast(&DataType::Float64)?)
            }
            _ if kind.is_string() || kind.is_categorical() || kind.is_enum() => Some(series.cast(&DataType::String)?),
            _ => None,
        };
        Ok(self)
    }

    fn values(&self) -> PolarsResult<Values<'_>> {
        let Some(series) = &self.series else { return Ok(Values::Other) };
        let times = |stamp: &dyn Fn(i64) -> Option<Stamp>| {
            Ok(Values::Times(series.i64()?.iter().map(|ticks| stamp(ticks?)).collect()))
        };
        match (&self.clock, &self.frequency) {
            (Some(((times_by, over), None)), _) => {
                times(&|ticks| Some(Stamp::Instant(ticks.checked_mul(*times_by)?.div_euclid(*over))))
            }
            (Some(((times_by, over), Some(zone))), _) => {
                let offset = offsets(zone)?;
                times(&|ticks| {
                    let utc = ticks.checked_mul(*times_by)?.div_euclid(*over);
                    Some(Stamp::Zoned(utc, offset(chrono::DateTime::from_timestamp_micros(utc)?.naive_utc())))
                })
            }
            (_, Some(frequency)) if period_start(frequency, 0).is_none() => Ok(Values::Other),
            (_, Some(frequency)) => times(&|count| period_start(frequency, count)),
            _ if series.dtype().is_string() => Ok(Values::Cells(
                series.str()?.iter().map(|text| Cell::Text(text.unwrap_or_default().into())).collect(),
            )),
            _ => Ok(Values::Numbers(match series.f64()?.cont_slice() {
                Ok(values) => values.to_vec(),
                Err(_) => series.f64()?.iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
            })),
        }
    }
}

fn tick(unit: TimeUnit) -> (i64, i64) {
    match unit {
        TimeUnit::Second => (1_000_000, 1),
        TimeUnit::Millisecond => (1000, 1),
        TimeUnit::Microsecond => (1, 1),
        TimeUnit::Nanosecond => (1, 1000),
    }
}

/// The seconds by which a zone is ahead of UTC at each moment.
fn offsets(zone: &str) -> PolarsResult<Box<dyn Fn(chrono::NaiveDateTime) -> i32>> {
    if let Ok(named) = zone.parse::<chrono_tz::Tz>() {
        return Ok(Box::new(move |utc| named.offset_from_utc_datetime(&utc).fix().local_minus_utc()));
    }
    let fixed = polars_arrow::temporal_conversions::parse_offset(zone)?;
    Ok(Box::new(move |_| fixed.local_minus_utc()))
}

/// The start of the pandas period with this ordinal. A frequency such as `Q-MAR` names the month in which its year ends.
fn period_start(frequency: &str, count: i64) -> Option<Stamp> {
    let (unit, anchor) = frequency.split_once('-').unwrap_or((frequency, "DEC"));
    let months = |length: i64| {
        let early = 12 - i64::from(crate::date_cell::part_of_year(anchor)?.0);
        months_after(Stamp::Day(0), count.checked_mul(length)?.checked_sub(early)?)
    };
    let day = |day: i64| Some(Stamp::Day(day)).filter(|_| day.abs() < 1 << 24);
    let seconds = |length: i64| count.checked_mul(length * 1_000_000).map(Stamp::Instant);
    match unit {
        "Y" | "A" => months(12),
        "Q" => months(3),
        "M" => months(1),
        // Week 1 ends on the first such weekday from Sunday, 4 January 1970, on.
        "W" => {
            let end =
                ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"].iter().position(|name| *name == anchor).unwrap_or(0);
            day(count.checked_mul(7)?.checked_add(end as i64 - 10)?)
        }
        "D" => day(count),
        "B" => day(count.checked_add(3)?.div_euclid(5).checked_mul(7)? + (count + 3).rem_euclid(5) - 3),
        "h" | "H" => seconds(3600),
        "min" | "T" => seconds(60),
        "s" | "S" => seconds(1),
        _ => None,
    }
}

/// pandas writes a heading of several levels as `('Close', 'AAPL')`.
fn levels(name: &str) -> Vec<&str> {
    let inner = name.strip_prefix("('").and_then(|name| name.strip_suffix("')"));
    inner.map_or(vec![name], |inner| inner.split("', '").collect())
}

/// The columns as a frame. The `pandas` metadata says which of them were the index.
fn with_frame<T>(
    columns: Vec<Stored>,
    pandas: Option<&str>,
    source: &str,
    then: impl FnOnce(Frame<'_>) -> Result<T>,
) -> Result<T> {
    let failed = |cause| Error::file("read", source.as_ref(), cause);
    let columns = columns.into_iter().map(Stored::simplified).collect::<PolarsResult<Vec<_>>>().map_err(failed)?;
    let pandas: Value = pandas.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    let (index, mut frame) = (pandas["index_columns"].as_array().map_or(&[][..], Vec::as_slice), Frame::default());
    let rows = columns.iter().find_map(|column| column.series.as_ref()).map_or(0, |series| series.len());
    // An index that counts evenly, as years do, is stored as its start and step alone.
    for range in index.iter().filter(|range| range["start"].as_f64().is_some_and(|start| start >= 1000.0)) {
        let number = |key: &str| range[key].as_f64().unwrap_or(1.0);
        let values = (0..rows).map(|row| number("start") + row as f64 * number("step")).collect();
        frame.push_index(range["name"].as_str().unwrap_or_default(), Values::Numbers(values));
    }
    for column in &columns {
        let (name, values) = (column.name.as_str(), column.values().map_err(failed)?);
        match (name.starts_with("__index_level_"), index.iter().any(|level| level == name)) {
            (true, _) => frame.push_index("", values),
            (_, true) => frame.push_index(name, values),
            _ => frame.push(levels(name), values),
        }
    }
    then(frame)
}

pub(crate) fn of_polars(
    frame: &DataFrame,
    layout: &Layout,
    by: By<'_>,
    demand: &Demand,
) -> Result<(Contents, Vec<String>)> {
    let columns = frame.columns().iter().map(|column| Stored::of_polars(column.as_materialized_series().clone()));
    with_frame(columns.collect(), None, "the data", |frame| frame.read(layout, by, demand))
}

/// The decoders panic on some damaged files.
fn decoded<T>(task: Task<'_>, decode: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    outcome.map_err(|_| task.origin.unreadable("it is damaged"))?.map_err(|cause| task.origin.unreadable(cause))
}

fn plain_columns(schema: &ArrowSchema) -> Vec<usize> {
    schema.iter_values().enumerate().filter(|(_, field)| is_plain(&field.dtype)).map(|(j, _)| j).collect()
}

pub(crate) fn parquet(bytes: Vec<u8>, task: Task<'_>) -> Result<Table> {
    let mut reader = ParquetReader::new(Cursor::new(&bytes[..]));
    let (schema, mut metadata) = decoded(task, || Ok((reader.schema()?, (**reader.get_metadata()?).clone())))?;
    let plain = plain_columns(&schema);
    check_cells(plain.len(), metadata.num_rows)?;
    // Without the Arrow schema, polars meets no zone and no extension that it does not know.
    let entries = metadata.key_value_metadata.take().unwrap_or_default();
    let pandas = entries.iter().find(|entry| entry.key == "pandas").and_then(|entry| entry.value.as_deref());
    drop(reader);
    let mut bare = ParquetReader::new(Cursor::new(bytes));
    bare.set_metadata(Arc::new(metadata));
    let frame = decoded(task, || bare.with_projection(Some(plain)).finish())?;
    let series = |field: &Field| frame.column(&field.name).ok().map(|column| column.as_materialized_series().clone());
    let columns = schema.iter_values().map(|field| Stored::new(field, series(field))).collect();
    with_frame(columns, pandas, &task.origin.name, |frame| frame.table(task))
}

/// An Arrow file, which is Feather too, or an Arrow stream.
pub(crate) fn ipc(bytes: &[u8], task: Task<'_>) -> Result<Table> {
    let mut input = Cursor::new(bytes);
    let (columns, pandas) = decoded(task, || {
        let (schema, metadata, batches): (_, _, Vec<_>) = if bytes.starts_with(b"ARROW1") {
            let file = ipc::read_file_metadata(&mut input)?;
            let (schema, metadata) = ((*file.schema).clone(), file.custom_schema_metadata.as_deref().cloned());
            let batches = ipc::FileReader::new(input, file, Some(plain_columns(&schema)), None);
            (schema, metadata, batches.collect::<PolarsResult<_>>()?)
        } else {
            let stream = ipc::read_stream_metadata(&mut input)?;
            let (schema, metadata) = (stream.schema.clone(), stream.custom_schema_metadata.clone());
            let states = ipc::StreamReader::new(input, stream, Some(plain_columns(&schema)));
            let batch = |state: PolarsResult<_>| {
                state
                    .map(|state| if let ipc::StreamState::Some(batch) = state { Some(batch) } else { None })
                    .transpose()
            };
            (schema, metadata, states.map_while(batch).collect::<PolarsResult<_>>()?)
        };
        let mut positions = 0..;
        let column = |field: &Field| {
            let position = is_plain(&field.dtype).then(|| positions.next()).flatten().filter(|_| !batches.is_empty());
            let chunks = position.map(|j| batches.iter().map(|batch| bare(&*batch.arrays()[j])).collect());
            Ok(Stored::new(
                field,
                chunks.map(|chunks| Series::from_arrow_chunks(field.name.clone(), chunks)).transpose()?,
            ))
        };
        let columns = schema.iter_values().map(column).collect::<PolarsResult<Vec<_>>>()?;
        Ok((columns, metadata.and_then(|metadata| Some(metadata.get("pandas")?.to_string()))))
    })?;
    with_frame(columns, pandas.as_deref(), &task.origin.name, |frame| frame.table(task))
}

/// Moments and periods as the whole numbers that store them.
fn bare(array: &dyn Array) -> Box<dyn Array> {
    let is_counted = matches!(storage(array.dtype()), ArrowDataType::Timestamp(..) | ArrowDataType::Int64);
    let counts = array.as_any().downcast_ref::<PrimitiveArray<i64>>().filter(|_| is_counted);
    counts.map_or_else(|| array.to_boxed(), |counts| counts.clone().to(ArrowDataType::Int64).boxed())
}
