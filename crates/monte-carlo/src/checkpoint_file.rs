//! The bytes of a checkpoint, in the current format and in older ones.

use crate::Identity;
use crate::checkpoint::State;
use coint_core::{Error, Result, write_atomically};
use serde::Serialize;
use serde_json::Value;
use std::io::Read;
use std::path::Path;

/// Raise this with any change to the file or to the bins, and keep reading the older versions.
const FORMAT: u64 = 2;
/// 2,000 laws of 4,096 counts of up to 13 digits take less.
const LARGEST_FILE: u64 = 1 << 28;
const SEAL_BYTES: usize = r#","checksum":"00000000"}"#.len();

/// The end of the file: the CRC-32 of every byte before it, as the last key.
fn seal(body: &[u8]) -> String {
    format!(r#","checksum":"{:08x}"}}"#, crc32fast::hash(body))
}

fn is_sealed(bytes: &[u8]) -> bool {
    let parts = bytes.trim_ascii_end().split_last_chunk::<SEAL_BYTES>();
    parts.is_some_and(|(body, end)| seal(body).as_bytes() == end)
}

/// Whether the file at `path` starts like a checkpoint or a shard.
pub fn is_checkpoint(path: &Path) -> bool {
    let mut head = [0; 22];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head.starts_with(br#"{"format":"#)
        && head.ends_with(br#","version":"#)
}

pub(crate) fn damaged(path: &Path) -> Error {
    let message = format!("{} is cut short, damaged, or not a checkpoint of coint", path.display());
    Error::input(message, "if it is one, delete it and run its command again")
}

pub(crate) fn save(state: &State, path: &Path) -> Result<()> {
    #[derive(Serialize)]
    struct Stored<'a> {
        format: u64,
        #[serde(flatten)]
        state: &'a State,
    }
    let mut bytes = serde_json::to_vec(&Stored { format: FORMAT, state }).expect("a state has only text keys");
    bytes.pop();
    bytes.extend(seal(&bytes).bytes());
    write_atomically(path, &bytes)
}

pub(crate) fn load(path: &Path) -> Result<State> {
    let mut bytes = vec![];
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
        .map_err(|cause| Error::file("read", path, cause))?;
    let mut stored: Value = serde_json::from_slice(&bytes).map_err(|_| damaged(path))?;
    let is_intact = match stored["format"].as_u64() {
        Some(1) if stored.get("checksum").is_none() => upgrade_format_1(&mut stored).is_some(),
        Some(FORMAT) => is_sealed(&bytes),
        Some(format) if format > FORMAT => {
            let message = format!("{} has format version {format}, and this coint reads 1 to {FORMAT}", path.display());
            return Err(Error::input(message, "use the version of coint that wrote it, or a newer one"));
        }
        _ => false,
    };
    let state = is_intact.then(|| serde_json::from_value(stored).ok()).flatten();
    state.filter(State::is_whole).ok_or_else(|| damaged(path))
}

/// Format 1 told its laws apart by their titles. The words below are the ones that it wrote, whatever a title says
/// today, and all its draws are from version 1 of their sampler.
fn upgrade_format_1(stored: &mut Value) -> Option<()> {
    let plan = stored.pointer_mut("/job/plan")?.as_object_mut()?;
    let title = plan.get("title")?.as_str()?;
    let families = [
        ("Johansen's likelihood ratio", "johansen"),
        ("Sums of the largest Airy points", "airy"),
        ("The largest squared canonical correlation", "cca"),
        ("The large-K statistic", "high-dim"),
        ("The t-ratio of Dickey-Fuller", "tau"),
        ("The DF-GLS t-ratio", "df-gls"),
        ("The KPSS statistic", "kpss"),
    ];
    let family = families.iter().find(|(start, _)| title.starts_with(start))?.1;
    let clauses = || title.split(", with ").skip(1);
    let exogenous = clauses().find_map(|clause| clause.strip_suffix(" weakly exogenous series")?.parse().ok());
    let breaks: Vec<f64> = clauses().filter_map(|clause| clause.strip_prefix("a break at ")?.parse().ok()).collect();
    let identity = Identity::new(family, 1)
        .with("drift", title.contains("with the drift of their case"))
        .with("weakly_exogenous", exogenous.unwrap_or(0usize))
        .with("breaks", breaks)
        .with("finite_sample_correction", title.contains("with the finite-sample correction"))
        .with("jacobi", title.contains("by the Jacobi approximation"));
    plan.insert("identity".into(), serde_json::to_value(identity).ok()?);
    Some(())
}
