//! What the fuzz targets share: data, a reading of results, and mutations that keep JSON well formed.

use coint_bootstrap::Specified;
use coint_core::{Inference, Panel, Report, Result};
use coint_monte_carlo::rand::RngExt;
use coint_monte_carlo::{CriticalValues, Family, Identity, Plan, Run, Sampler, Tabulation, Worker, normal};
use coint_var_model::{Lags, Simulation, Spec, Trend};
use coint_vecm::{Outlook, Vecm};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::LazyLock;

/// Four daily series with two relations. The seeds of `model` are fitted to its first 60 rows.
pub static PANEL: LazyLock<Panel> =
    LazyLock::new(|| Simulation { series: 4, rank: 2, rows: 80, ..Default::default() }.run().unwrap());

/// A VECM of [`PANEL`], without any draws.
pub fn vecm(rank: usize, restrictions: &[String]) -> Result<Vecm> {
    static SPECIFIED: LazyLock<Specified> = LazyLock::new(|| {
        let spec = Spec { trend: Trend::RestrictedConstant, lags: Lags::Levels(2), ..Spec::default() };
        Specified::new(&PANEL, &spec, None).unwrap()
    });
    let inference = Inference::Asymptotic;
    let outlook = Outlook { horizon: 2, draws: Some(0), diagnostics: false, inference, ..Outlook::default() };
    Vecm::new(&SPECIFIED, rank, restrictions, false, outlook, &Run::default())
}

/// A law that costs next to nothing to draw.
struct Normal;

impl Sampler for Normal {
    fn worker(&self) -> Worker<'_> {
        Box::new(|rng, out| out.fill_with(|| normal(rng)))
    }
}

impl Family for Normal {
    fn plan(&self) -> Result<Plan> {
        Ok(Plan::new(Identity::new("normal", 1), "The normal law", &["mean"], vec![vec![0.into()]], false))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        Ok(Box::new(Self))
    }
}

/// A table that resumes from the `checkpoint`, if there is one.
pub fn small_table(checkpoint: &Path) -> Result<CriticalValues> {
    Tabulation { draws: Some(200), checkpoint: Some(checkpoint.into()), ..Tabulation::default() }.table(&Normal)
}

/// Builds the text, the tables and the plots of a result, or the words of its error.
pub fn show(outcome: Result<impl Report>) {
    match outcome {
        Ok(result) => {
            let document = result.document();
            assert!(!document.to_string().is_empty());
            document.table_names().into_iter().for_each(|name| drop(document.only(name).unwrap()));
            result.figures();
        }
        Err(error) => assert!(!error.to_string().is_empty() && !error.help().is_empty()),
    }
}

/// A value at a random depth. Each key is as likely as the next, however long its array is.
fn descend<'a>(value: &'a mut Value, rng: &mut impl RngExt) -> &'a mut Value {
    let children = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    if children == 0 || rng.random_ratio(1, 8) {
        return value;
    }
    let index = rng.random_range(0..children);
    let child = match value {
        Value::Object(fields) => fields.values_mut().nth(index).unwrap(),
        items => &mut items[index],
    };
    descend(child, rng)
}

fn mutate_value(value: &mut Value, other: Value, rng: &mut impl RngExt) {
    const COUNTS: [u64; 10] = [0, 1, 2, 3, 7, 1000, 1 << 31, 1 << 40, i64::MAX as u64, u64::MAX];
    const NUMBERS: [f64; 8] = [0.0, -1.0, 0.5, 1e-300, 1e-30, 1e30, 1e300, -1e300];
    match (rng.random_range(0..8), value) {
        (0, value) => *value = other,
        (1, value) => *value = [Value::Null, json!([]), json!(true), json!("")][rng.random_range(0..4)].clone(),
        (2..5, Value::Array(items)) if !items.is_empty() => drop(items.remove(rng.random_range(0..items.len()))),
        (_, Value::Array(items)) => items.push(items.last().cloned().unwrap_or(other)),
        (_, Value::String(text)) => {
            let (length, mut bytes) = (text.len(), std::mem::take(text).into_bytes());
            bytes.resize(length + 16, 0);
            let length = libfuzzer_sys::fuzzer_mutate(&mut bytes, length, length + 16);
            *text = String::from_utf8_lossy(&bytes[..length]).into();
        }
        (_, Value::Bool(flag)) => *flag ^= true,
        (2..5, value) if !value.is_f64() => *value = COUNTS[rng.random_range(0..COUNTS.len())].into(),
        (5, value) if value.is_i64() => *value = value.as_i64().map(|own| own.wrapping_add(1).wrapping_neg()).into(),
        (6, value) if value.is_i64() => *value = value.as_i64().map(|own| own.wrapping_add(1)).into(),
        (_, value) => *value = NUMBERS[rng.random_range(0..NUMBERS.len())].into(),
    }
}

/// Mostly changes one value of a JSON text, since a change of its bytes seldom gets past the syntax.
pub fn mutate_json(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Run::seeded(seed.into()).rng("fuzzing", 0);
    if let Ok(mut tree) = serde_json::from_slice::<Value>(&data[..size])
        && rng.random_ratio(7, 8)
    {
        let other = descend(&mut tree, &mut rng).clone();
        mutate_value(descend(&mut tree, &mut rng), other, &mut rng);
        let text = tree.to_string();
        if text.len() <= most {
            data[..text.len()].copy_from_slice(text.as_bytes());
            return text.len();
        }
    }
    libfuzzer_sys::fuzzer_mutate(data, size, most)
}
