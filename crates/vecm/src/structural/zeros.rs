//! Zeros in the impact and long-run matrices, written by name.

use coint_core::{Error, Result, listed};

const SYNTAX: &str =
    "write it like \"impact[x,2] = 0\" or \"long_run[x,2] = 0\": the series first, then the shock from 1, or * for all";

/// One entry of B or of CB that is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Zero {
    pub is_long_run: bool,
    pub series: usize,
    pub shock: usize,
}

/// Whether `text` restricts the shocks, and not α or β.
pub(crate) fn is_structural(text: &str) -> bool {
    text.split_once('[')
        .is_some_and(|(head, _)| ["impact", "long_run", "long-run"].iter().any(|name| head.contains(name)))
}

impl Zero {
    /// The zeros of one restriction on the shocks to the series with these `names`.
    pub fn parse(text: &str, names: &[String]) -> Result<Vec<Self>> {
        let refuse = |fault: String, help: &str| Error::usage(format!("the restriction `{text}` {fault}"), help);
        let parts = || {
            let ((entry, value), count) =
                (text.rsplit_once('=')?, text.matches("impact[").count() + text.matches("run[").count());
            let (matrix, inside) = entry.trim_end_matches('=').trim().strip_suffix(']')?.split_once('[')?;
            let is_zero = count <= 1 && value.trim().parse() == Ok(0.0);
            let is_known = ["impact", "long_run", "long-run"].contains(&matrix.trim());
            inside
                .rsplit_once(',')
                .filter(|_| is_zero && is_known)
                .map(|(name, shock)| (matrix.trim() != "impact", name.trim(), shock.trim()))
        };
        let (is_long_run, name, shock) = parts().ok_or_else(|| refuse("does not set one entry to 0".into(), SYNTAX))?;
        let series = match names.iter().position(|own| own == name) {
            Some(row) => row..row + 1,
            None if name == "*" => 0..names.len(),
            None if names.iter().any(|own| own == shock) => return Err(refuse("names the shock first".into(), SYNTAX)),
            None => {
                return Err(refuse(
                    format!("names `{name}`, which has no equation"),
                    &format!("use {}", listed(names)),
                ));
            }
        };
        let shocks = match shock.parse::<usize>() {
            Ok(number) if (1..=names.len()).contains(&number) => number - 1..number,
            _ if shock == "*" => 0..names.len(),
            _ => return Err(refuse(format!("names shock {shock}, and the shocks are 1 to {}", names.len()), SYNTAX)),
        };
        Ok(series.flat_map(|series| shocks.clone().map(move |shock| Self { is_long_run, series, shock })).collect())
    }
}
