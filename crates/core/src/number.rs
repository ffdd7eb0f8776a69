//! Numbers and lists as they appear in sentences.

/// A number with about five significant digits.
pub fn format_number(value: f64) -> String {
    format_beside(value, value.abs())
}

/// A number with as many decimals as suit the `largest` in its column.
pub(crate) fn format_beside(value: f64, largest: f64) -> String {
    let magnitude = if largest > 0.0 { largest.log10().floor() as i32 } else { 0 };
    let decimals = (4 - magnitude.max(-1) - i32::from(magnitude < 0)).clamp(2, 4) + (-1 - magnitude).clamp(0, 2);
    let vanishes = value.abs() < 0.5 * 10f64.powi(-decimals);
    if value.abs() >= 1e9 || (vanishes && value.abs() > 1e-12 * largest) || (value != 0.0 && largest < 1e-4) {
        return format!("{value:.2e}");
    }
    format!("{:.*}", decimals as usize, if vanishes { 0.0 } else { value })
}

/// A p-value with three decimals, or "<0.001".
pub fn format_p_value(p_value: f64) -> String {
    if p_value < 0.001 { "<0.001".into() } else { format!("{p_value:.3}") }
}

/// "p = 0.012" or "p < 0.001".
pub fn stated_p_value(p_value: f64) -> String {
    if p_value < 0.001 { "p < 0.001".into() } else { format!("p = {p_value:.3}") }
}

/// A share as a whole percentage.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "`a`, `b` and `c`", cut short after twelve names.
pub fn listed<Name: AsRef<str>>(names: &[Name]) -> String {
    let mut parts: Vec<String> = names.iter().take(12).map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > parts.len() {
        parts.push(format!("{} more", names.len() - parts.len()));
    }
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        only => only.unwrap_or_else(|| "none".into()),
    }
}

/// The least and the greatest of the values that are not NaN. Without any, the first is above the second.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}
