use crate::{Error, Result};
use std::collections::{HashMap, HashSet};

fn matches(pattern: &str, name: &str) -> bool {
    pattern == name || (pattern.contains('*') && wildmatch::WildMatchPattern::<'*', '\0'>::new(pattern).matches(name))
}

/// Whether `name` matches one of the patterns, in which `*` stands for any text.
pub fn matches_any<Pattern: AsRef<str>>(patterns: &[Pattern], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern.as_ref(), name))
}

/// The positions of the names that match, in the order of the patterns and each once.
///
/// ```
/// let names = ["gold", "silver", "steel"].map(String::from);
/// assert_eq!(coint_core::select(&names, &["s*", "gold", "steel"]).unwrap(), [1, 2, 0]);
/// ```
pub fn select<Pattern: AsRef<str>>(names: &[String], patterns: &[Pattern]) -> Result<Vec<usize>> {
    let exact: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let (mut chosen, mut seen) = (Vec::new(), HashSet::new());
    for pattern in patterns.iter().map(AsRef::as_ref) {
        let found: Vec<usize> = match exact.get(pattern) {
            Some(&position) => vec![position],
            None => (0..names.len()).filter(|&i| matches(pattern, &names[i])).collect(),
        };
        if found.is_empty() {
            return Err(Error::UnknownColumn { name: pattern.into(), available: names.to_vec() });
        }
        chosen.extend(found.into_iter().filter(|&position| seen.insert(position)));
    }
    Ok(chosen)
}
