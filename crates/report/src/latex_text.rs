//! Any text as LaTeX that compiles without a package, under pdfLaTeX as under the Unicode engines.

use crate::markup::escape;

/// pdfLaTeX stops at a character that it does not know, so the rest of Unicode shows only where the engine or
/// the document's font encodings have it.
const IF_KNOWN: (&str, &str) =
    ("\\cointchar", r"[2]{\ifdefined\Umathcode#1\else\ifcsname u8:\detokenize{#1}\endcsname#1\else#2\fi\fi}");
/// pdfLaTeX knows these characters, and still stops at them in its default font encoding.
const ONLY_IN_T1: &str = "«»‹›‚„ðÐþÞđĐŋŊąĄęĘįĮųŲǪǫ˛";
const IN_T1: (&str, &str) = ("\\cointlatin", r"[1]{\ifdefined\Umathcode#1\else{\fontencoding{T1}\selectfont#1}\fi}");

/// From Α and from α on, in the order of Unicode.
const CAPITAL_GREEK: &str =
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega";
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";

fn as_math(c: char) -> Option<String> {
    let offset = |first: char| c as usize - first as usize;
    let symbol = match c {
        'Α'..='Ω' => return Some(format!("\\mathrm{{{}}}", CAPITAL_GREEK.split(' ').nth(offset('Α'))?)),
        'α'..='ω' => SMALL_GREEK.split(' ').nth(offset('α'))?,
        '₀'..='₉' => return Some(format!("_{}", offset('₀'))),
        '<' | '>' | '|' => return Some(c.into()),
        '∆' => "\\Delta",
        '−' => "-",
        '≤' => "\\le",
        '≥' => "\\ge",
        '≠' => "\\ne",
        '≈' => "\\approx",
        '∞' => "\\infty",
        _ => return None,
    };
    Some(symbol.into())
}

fn replacement(c: char) -> Option<String> {
    let or_else = |fallback: &str| format!("{}{{{c}}}{{{fallback}}}", IF_KNOWN.0);
    Some(match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        // After \\ these would start its options.
        '[' | '*' => format!("{{{c}}}"),
        '`' => "'".into(),
        _ if let Some(math) = as_math(c) => format!("${math}$"),
        _ if ONLY_IN_T1.contains(c) => format!("{}{{{c}}}", IN_T1.0),
        ..='ÿ' => return None,
        '₹' => or_else("INR"),
        '₽' => or_else("RUB"),
        '₺' => or_else("TRY"),
        '₿' => or_else("BTC"),
        _ => or_else(&format!("(U+{:04X})", u32::from(c))),
    })
}

/// A number as coint writes a very small or large one, such as `8.70e-12`, as a power of ten.
fn as_power(word: &str) -> Option<String> {
    let number = word.trim_start_matches('(').trim_end_matches([')', ',', '.', ';']);
    let (digits, exponent) = number.split_once('e').filter(|(digits, _)| digits.contains('.'))?;
    let (before, after) = word.split_once(number)?;
    digits
        .parse::<f64>()
        .ok()
        .zip(exponent.parse::<i32>().ok())
        .map(|(_, power)| format!("{before}${digits}\\times10^{{{power}}}${after}"))
}

pub(crate) fn escape_latex(text: &str) -> String {
    let word = |word: &str| {
        as_power(word).unwrap_or_else(|| {
            let escaped = escape(word, replacement);
            match escaped
                .strip_prefix('-')
                .filter(|rest| rest.is_empty() || rest.trim_end_matches([')', ',', ';']).parse::<f64>().is_ok())
            {
                Some(size) => format!("$-${size}"),
                None => escaped.replace("--", "-{}-"),
            }
        })
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn numbers_are_set_as_numbers() {
    assert_eq!(
        escape_latex("a - 8.70e-12 b (1.20e-5) -0.5 1e5"),
        r"a $-$ $8.70\times10^{-12}$ b ($1.20\times10^{-5}$) $-$0.5 1e5"
    );
}

/// `body`, after the definitions that it uses.
pub(crate) fn with_definitions(body: String) -> String {
    let used = [IF_KNOWN, IN_T1].into_iter().filter(|(name, _)| body.contains(name));
    used.map(|(name, definition)| format!("\\providecommand{{{name}}}{definition}\n")).collect::<String>() + &body
}
