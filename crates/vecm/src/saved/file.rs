//! The bytes of a saved model: JSON, with its kind and the version of its format first.

use super::{SavedModel, System, alignment};
use coint_core::{Error, Result, write_atomically};
use coint_var_model::Design;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::io::Read;
use std::path::Path;

const KIND: &str = "coint model";
/// Raise this with any change to what is stored or to what it means, and keep reading the older versions.
const FORMAT: u64 = 1;
/// A model of 2,000 series with two lags takes less.
const LARGEST_FILE: u64 = 1 << 29;

#[derive(Serialize)]
struct Stored<'a> {
    kind: &'static str,
    format: u64,
    #[serde(flatten, serialize_with = "fields")]
    model: &'a SavedModel,
}

fn fields<S: Serializer>(model: &&SavedModel, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    SavedModel::serialize(model, serializer)
}

impl Serialize for SavedModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        Stored { kind: KIND, format: FORMAT, model: self }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::of_value(Value::deserialize(deserializer)?, "the model").map_err(serde::de::Error::custom)
    }
}

fn refusal(source: &str, fault: &str) -> Error {
    Error::input(format!("{source} {fault}"), "save the model again, from `vecm` or `scan`")
}

impl System {
    fn is_valid(&self) -> bool {
        let (layout, rank, dates) = (&self.layout, self.relations.len(), &self.last_dates);
        let (count, columns) = (layout.series.len(), layout.columns());
        let has_rows = layout.is_valid()
            && self.last_values.shape() == (dates.len(), columns.len())
            && (layout.lags.max(2)..=layout.rows).contains(&dates.len())
            && dates
                .iter()
                .chain([&self.start])
                .all(|own| own.has_time() == dates[0].has_time() && own.is_dated() == dates[0].is_dated())
            && dates.is_sorted_by(|a, b| a.micros() < b.micros())
            && self.start.micros() <= dates[0].micros()
            && (1..columns.len()).all(|j| !columns[..j].contains(&columns[j]))
            && self.short_run.ncols() + layout.lags >= (columns.len() - layout.exog.len()) * (layout.lags - 1);
        has_rows && {
            let blocks = Design::continued(layout, &alignment::tail(self), 0).blocks();
            [&self.alpha, &self.beta, &self.short_run, &self.root].map(|own| own.shape())
                == [(count, rank), (blocks.right, rank), (count, blocks.regressors), (count, count)]
                && (0..count).all(|j| self.root[(j, j)] != 0.0)
                && self.relations.iter().all(|own| own.scale.deviation > 0.0)
                && self.equilibrium.is_valid(blocks.right)
                && self.forecast_law.is_valid(count)
        }
    }
}

impl SavedModel {
    fn of_value(stored: Value, source: &str) -> Result<Self> {
        match stored["format"].as_u64().filter(|_| stored["kind"] == KIND) {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => {
                let message = format!("{source} has format version {format}, and this coint reads up to {FORMAT}");
                return Err(Error::input(message, "use the version of coint that wrote it, or a newer one"));
            }
            _ => return Err(refusal(source, "is not a model that coint saved")),
        }
        let model = Self::deserialize(stored).map_err(|cause| refusal(source, &format!("is damaged: {cause}")))?;
        let is_whole = !model.systems.is_empty() && model.systems.iter().all(System::is_valid);
        if is_whole { Ok(model) } else { Err(refusal(source, "is damaged: its parts do not fit one another")) }
    }

    fn of_bytes(bytes: &[u8], source: &str) -> Result<Self> {
        let stored = serde_json::from_slice(bytes);
        Self::of_value(stored.map_err(|_| refusal(source, "is cut short, or is not a model that coint saved"))?, source)
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        Self::of_bytes(bytes, "the text")
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a model has only text keys") + "\n"
    }

    /// Reads a file that [`save`](Self::save) wrote, with this or any earlier version of coint.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), vec![]);
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
            .map_err(|cause| Error::file("read", path, cause))?;
        Self::of_bytes(&bytes, &path.display().to_string())
    }

    /// Writes the file. A failure leaves an existing one whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.to_json();
        if text.len() as u64 > LARGEST_FILE {
            let message =
                format!("the model would take {} MB, and the limit is {}", text.len() >> 20, LARGEST_FILE >> 20);
            return Err(Error::input(message, "fit fewer series or fewer lags"));
        }
        write_atomically(path.as_ref(), text.as_bytes())
    }
}
