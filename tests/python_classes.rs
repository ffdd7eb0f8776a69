//! Python's result classes are generated from the Rust types. After a change to a result, run
//!
//! ```sh
//! REGENERATE=1 cargo test --test python_classes
//! ```

use serde_json::{Map, Value};
use std::collections::BTreeSet;

const FILE: &str = "crates/python/python/coint/results/_generated.py";
const HEAD: &str = r#""""The fields of every result.

Generated from the Rust types by `REGENERATE=1 cargo test --test python_classes`. Do not edit.
"""

from __future__ import annotations

from typing import Literal

from .._result import Array, Part, Result
"#;
const WIDTH: usize = 112;
/// Types whose Python name is not their Rust name.
const RENAMED: [(&str, &str); 3] =
    [("Warning", "Note"), ("ResponseBands", "Bands"), ("RestrictionTest", "Restriction")];
const KEYWORDS: [&str; 6] = ["break", "class", "from", "in", "lambda", "with"];
/// `_extended.py` makes these outcomes from their fields.
const EXTENDED: [&str; 4] = ["Cca", "Scan", "Study", "Vecm"];

struct Generator<'a> {
    definitions: &'a Map<String, Value>,
    /// The Python name and the Rust type of each outcome.
    results: Vec<(&'a str, &'a str)>,
    /// The records that some annotation has named.
    used: BTreeSet<&'a str>,
}

fn referent(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

fn union(mut parts: Vec<String>) -> String {
    parts.dedup();
    let literals: Option<Vec<&str>> =
        parts.iter().map(|part| part.strip_prefix("Literal[")?.strip_suffix(']')).collect();
    literals.map_or_else(|| parts.join(" | "), |values| format!("Literal[{}]", values.join(", ")))
}

/// The first paragraph of a doc comment.
fn docstring(schema: &Value) -> String {
    let Some(text) = schema["description"].as_str().and_then(|text| text.split("\n\n").next()) else {
        return String::new();
    };
    let text = text.replace("[`", "`").replace("`]", "`").replace('\\', "").replace('"', "'");
    let mut lines: Vec<String> = vec![];
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH - 2 => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    format!("    \"\"\"{}\"\"\"\n", lines.join("\n    "))
}

impl<'a> Generator<'a> {
    /// The fields of an outcome get a class of their own, since a study holds them without their tables and plots.
    fn class_name(&self, rust: &str) -> String {
        match self.results.iter().find(|result| result.1 == rust) {
            Some((name, _)) => format!("{name}Fields"),
            None => RENAMED.iter().find(|pair| pair.0 == rust).map_or(rust, |pair| pair.1).into(),
        }
    }

    fn annotation(&mut self, schema: &'a Value) -> String {
        if let Some(name) = referent(schema) {
            if self.definitions[name].get("properties").is_some() {
                self.used.insert(name);
                return self.class_name(name);
            }
            return if name == "Array" { name.into() } else { self.annotation(&self.definitions[name]) };
        }
        if let Some(options) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            return union(options.iter().map(|option| self.annotation(option)).collect());
        }
        if let Some(values) =
            schema.get("const").map(std::slice::from_ref).or(schema["enum"].as_array().map(Vec::as_slice))
        {
            return union(values.iter().map(|value| format!("Literal[{value}]")).collect());
        }
        let kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        union(kinds.iter().map(|kind| self.of_kind(kind.as_str().unwrap_or_default(), schema)).collect())
    }

    fn of_kind(&mut self, kind: &str, schema: &'a Value) -> String {
        match kind {
            "null" => "None".into(),
            "boolean" => "bool".into(),
            "integer" => "int".into(),
            "number" => "float".into(),
            "string" => "str".into(),
            "array" => {
                let items =
                    schema["prefixItems"].as_array().map_or(std::slice::from_ref(&schema["items"]), Vec::as_slice);
                let item = union(items.iter().map(|item| self.annotation(item)).collect());
                if item == "float" || item == "Array" { "Array".into() } else { format!("list[{item}]") }
            }
            "object" if schema["additionalProperties"].is_object() => {
                format!("dict[str, {}]", self.annotation(&schema["additionalProperties"]))
            }
            _ => panic!("no Python type is known for {schema}"),
        }
    }

    fn class(&mut self, rust: &str) -> String {
        let schema = &self.definitions[rust];
        let mut text = format!("\n\nclass {}(Part):\n{}\n", self.class_name(rust), docstring(schema));
        for (key, field) in schema["properties"].as_object().unwrap() {
            let mut kind = self.annotation(field);
            let is_required = schema["required"].as_array().is_some_and(|keys| keys.contains(&key.as_str().into()));
            if !is_required && !kind.ends_with("| None") {
                kind += " | None";
            }
            let suffix = if KEYWORDS.contains(&key.as_str()) { "_" } else { "" };
            text += &format!("    {key}{suffix}: {kind}\n{}", docstring(field));
        }
        text
    }
}

fn module() -> String {
    let mut settings = schemars::generate::SchemaSettings::default().for_serialize();
    settings.untagged_enum_variant_titles = true;
    let schema = settings.into_generator().into_root_schema_for::<coint::Outcome>().to_value();
    let variants = schema["anyOf"].as_array().unwrap().iter();
    let results: Vec<_> =
        variants.clone().map(|variant| (variant["title"].as_str().unwrap(), referent(variant).unwrap())).collect();
    let used = results.iter().map(|result| result.1).collect();
    let mut generator = Generator { definitions: schema["$defs"].as_object().unwrap(), results, used };
    let mut classes = std::collections::BTreeMap::new();
    while let Some(rust) =
        generator.used.iter().copied().find(|rust| !classes.contains_key(&generator.class_name(rust)))
    {
        classes.insert(generator.class_name(rust), generator.class(rust));
    }
    let mut text: String = classes.values().map(String::as_str).collect();
    for (variant, (name, _)) in variants.zip(&generator.results).filter(|(_, own)| !EXTENDED.contains(&own.0)) {
        assert!(!classes.contains_key(*name), "an outcome and a part of one are both called {name}");
        text += &format!("\n\nclass {name}({name}Fields, Result):\n{}", docstring(variant));
    }
    let outcomes = generator.results.iter().map(|own| own.0).filter(|name| !EXTENDED.contains(name));
    let names: BTreeSet<&str> = classes.keys().map(String::as_str).chain(outcomes).collect();
    let exports: String = names.iter().map(|name| format!("    \"{name}\",\n")).collect();
    format!("{HEAD}\n__all__ = [\n{exports}]\n{text}")
}

#[test]
fn the_python_classes_are_those_of_the_rust_types() {
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(FILE, module()).unwrap();
    }
    let is_fresh = std::fs::read_to_string(FILE).is_ok_and(|stored| stored.lines().eq(module().lines()));
    assert!(is_fresh, "{FILE} is stale: run `REGENERATE=1 cargo test --test python_classes`");
}
