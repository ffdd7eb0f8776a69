//! Any checkpoint merges and resumes to finite quantiles, or gives an error.
#![no_main]

use coint_monte_carlo::merge;
use serde_json::Value;
use std::sync::LazyLock;
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

/// With a checksum that fits, which would otherwise turn every mutation away.
fn resealed(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut stored: Value = serde_json::from_slice(bytes).ok()?;
    stored.as_object_mut()?.remove("checksum")?;
    let text = stored.to_string();
    let body = text.strip_suffix('}')?;
    Some(format!(r#"{body},"checksum":"{:08x}"}}"#, crc32fast::hash(body.as_bytes())).into())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FILE.path(), resealed(bytes).as_deref().unwrap_or(bytes)).unwrap();
    for table in [merge(&[FILE.path()]), coint_fuzz::small_table(FILE.path())] {
        let mut rows = table.iter().flat_map(|table| &table.rows);
        assert!(rows.all(|row| row.quantile.is_finite() && row.standard_error.is_finite()));
        coint_fuzz::show(table);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    coint_fuzz::mutate_json(data, size, most, seed)
});
