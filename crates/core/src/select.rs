use crate::{Error, Result};
use std::collections::{HashMap, HashSet};

fn matches(pattern: &str, name: &str) -> bool {
    pattern == name || (pattern.contains('*') && wildmatch::WildMatchPattern::<'*', '\0'>::new(pattern).matches(name))
}

/// Whether `name` matches one of the patterns, in which `*` stands for any text.
pub fn matches_any<Pattern: AsRef<str>>(patterns: &[Pattern], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern.as_ref(), name))
}

/// A list is split at its commas. This puts together again the pieces of a name that holds one.
pub(crate) fn rejoined<Pattern: AsRef<str>>(names: &[String], patterns: &[Pattern]) -> Vec<String> {
    let with_commas: Vec<&String> = names.iter().filter(|name| name.contains(',')).collect();
    let is_known = |pattern: &str| names.iter().any(|name| name == pattern);
    let (mut whole, mut rest) = (vec![], patterns);
    while let Some(first) = rest.first().map(AsRef::as_ref) {
        let pieces = |name: &str| name.split(',').count();
        let typed = |name: &str| rest.iter().take(pieces(name)).map(|piece| piece.as_ref().trim());
        let is_spelled = |name: &&&String| name.split(',').map(str::trim).eq(typed(name)) && !typed(name).all(is_known);
        let name = with_commas.iter().filter(is_spelled).max_by_key(|name| pieces(name));
        let single = if first.trim() == first || is_known(first) { first } else { first.trim() };
        whole.push(name.map_or(single, |name| name).to_string());
        rest = &rest[name.map_or(1, |name| pieces(name))..];
    }
    whole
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
    for pattern in rejoined(names, patterns).iter().map(String::as_str) {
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
