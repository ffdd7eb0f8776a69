//! How matrices and dates appear in JSON and in Python.

use coint_linalg::{Mat, Matrix};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use std::borrow::Cow;

/// A matrix, or lists of them to any depth.
pub trait Matrices {
    /// Writes each matrix as a list of rows.
    fn serialize_rows<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

struct ByRows<'a, T>(&'a T);

impl<T: Matrices> Serialize for ByRows<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize_rows(serializer)
    }
}

impl Matrices for Mat<f64> {
    fn serialize_rows<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.to_rows())
    }
}

impl<T: Matrices> Matrices for Vec<T> {
    fn serialize_rows<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(ByRows))
    }
}

/// `#[serde(with = "Array")]` on a `Mat` or a `Vec<Mat>` gives lists of rows in JSON, and a NumPy array in Python.
pub struct Array;

impl Array {
    /// Writes the rows.
    pub fn serialize<S: Serializer>(matrices: &impl Matrices, serializer: S) -> Result<S::Ok, S::Error> {
        matrices.serialize_rows(serializer)
    }

    /// Reads one matrix.
    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Mat<f64>, D::Error> {
        let rows: Vec<Vec<f64>> = serde::Deserialize::deserialize(deserializer)?;
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            return Err(serde::de::Error::custom("the rows of a matrix differ in length"));
        }
        Ok(coint_linalg::from_rows(&rows))
    }
}

impl JsonSchema for Array {
    fn schema_name() -> Cow<'static, str> {
        "Array".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array", "items": {"type": ["number", "array"]}})
    }
}

/// [`Array`] for an `Option`.
#[derive(JsonSchema)]
#[schemars(inline)]
pub struct OptionalArray(#[allow(dead_code, reason = "it gives the schema")] Option<Array>);

impl OptionalArray {
    /// Writes the rows, or null.
    pub fn serialize<S: Serializer>(matrices: &Option<impl Matrices>, serializer: S) -> Result<S::Ok, S::Error> {
        matrices.as_ref().map(ByRows).serialize(serializer)
    }
}

impl JsonSchema for crate::Stamp {
    fn schema_name() -> Cow<'static, str> {
        "Stamp".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "integer"]})
    }
}
