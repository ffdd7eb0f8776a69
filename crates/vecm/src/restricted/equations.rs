//! Linear restrictions on α and β, written by name.

use super::affine::Affine;
use coint_core::{Error, Opt, Result, listed};

/// The restricted estimator solves for all free parameters at once.
const MOST_PARAMETERS: usize = 2500;
const SYNTAX: &str = "write it like \"beta[1,x] + 2*beta[1,y] = 0\", \"beta[1] = (1, -1, 0)\" or \"alpha[*,x] = 0\": the relation first, or * for all, then the series";

/// Restrictions as the sets of α and β that satisfy them, in units where each variable has `scales` 1.
#[derive(Debug, Clone)]
pub(super) struct Restrictions {
    pub alpha: Affine,
    pub beta: Affine,
}

/// `coefficient`·`matrix`\[`relation`, `name`\], or a number alone.
struct Term<'a> {
    coefficient: f64,
    entry: Option<(bool, &'a str, &'a str)>,
}

/// The terms of an equation, all moved to its left side.
fn terms(text: &str) -> Option<Vec<Term<'_>>> {
    let (mut rest, mut side, mut terms, mut needs_sign) = (text.trim(), 1.0, vec![], false);
    while !rest.is_empty() {
        if let Some(right) = rest.strip_prefix('=').filter(|_| side > 0.0 && needs_sign) {
            (rest, side, needs_sign) = (right.trim_start_matches('=').trim_start(), -1.0, false);
        }
        let unsigned = rest.strip_prefix(['+', '-']).or(Some(rest).filter(|_| !needs_sign))?.trim_start();
        let digits = (1..=unsigned.len().min(30))
            .rev()
            .find(|&end| unsigned.get(..end).is_some_and(|head| head.parse().is_ok_and(f64::is_finite)))
            .unwrap_or(0);
        let coefficient =
            side * if rest.starts_with('-') { -1.0 } else { 1.0 } * unsigned[..digits].parse().unwrap_or(1.0);
        rest = unsigned[digits..].trim_start();
        let entry = match rest.trim_start_matches(['*', ' ']).split_once('[') {
            Some((matrix @ ("alpha" | "beta"), inside)) => {
                let (inside, after) = inside.split_once(']')?;
                rest = after.trim_start();
                inside.split_once(',').map(|(relation, name)| Some((matrix == "beta", relation.trim(), name.trim())))?
            }
            _ => (digits > 0).then_some(None)?,
        };
        terms.push(Term { coefficient, entry });
        needs_sign = true;
    }
    (side < 0.0).then_some(terms)
}

/// The equations of a known vector such as `beta[1] = (1, -1, *)`, where `*` leaves an entry free; `None` if the text
/// is none. The first so many `names` are series, and the others may be left out.
fn vector<'a>(text: &'a str, names: &'a [String], series: usize) -> Option<Result<Vec<Vec<Term<'a>>>>> {
    let ((matrix, rest), open) = (text.split_once('[')?, ['(', '[']);
    let (relation, values) =
        rest.split_once(']').filter(|own| ["alpha", "beta"].contains(&matrix.trim()) && !own.0.contains(','))?;
    let values = values.trim().strip_prefix('=')?.trim().trim_start_matches(open).trim_end_matches([')', ']', '\'']);
    let (is_beta, values) = (matrix.trim() == "beta", values.split(',').map(str::trim).collect::<Vec<_>>());
    let names = &names[..if is_beta { names.len() } else { series }];
    let refuse = |fault: String| {
        let help = format!("give a number, or * for a free entry, for each of {}", listed(names));
        Error::usage(format!("the restriction `{text}` {fault}"), help)
    };
    if !(series..=names.len()).contains(&values.len()) {
        return Some(Err(refuse(format!("has {} entries", values.len()))));
    }
    let equation = |(value, name): (&&str, &'a String)| {
        let value = value
            .parse()
            .ok()
            .filter(|own: &f64| own.is_finite())
            .ok_or_else(|| refuse(format!("has `{value}`, which is no number")))?;
        let entry = Some((is_beta, relation.trim(), name.as_str()));
        Ok(vec![Term { coefficient: 1.0, entry }, Term { coefficient: -value, entry: None }])
    };
    Some(values.iter().zip(names).filter(|(value, _)| **value != "*").map(equation).collect())
}

impl Restrictions {
    /// `names` are the rows of β; the first `scales[0].len()` of them are the rows of α too.
    /// An entry times its row's scale is its value in the working units.
    pub fn parse<'a>(texts: &'a [String], names: &'a [String], scales: [&[f64]; 2], rank: usize) -> Result<Self> {
        if rank == 0 {
            return Err(Error::usage(
                "a model of rank 0 has no relation to restrict",
                format!("give {} or more", Opt::Rank.set(1)),
            ));
        }
        coint_core::ensure("the rank times the series of a restricted model", rank * names.len(), 1..=MOST_PARAMETERS)?;
        let mut equations = [vec![], vec![]];
        let of_text = |text: &'a String| match vector(text, names, scales[0].len()) {
            Some(known) => known.map(|equations| equations.into_iter().map(|terms| (text, Some(terms))).collect()),
            None => Ok(vec![(text, terms(text))]),
        };
        for (text, terms) in texts.iter().map(of_text).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            let refuse =
                |fault: String, help: &str| Error::usage(format!("the restriction `{}` {fault}", text.trim()), help);
            let terms = terms.ok_or_else(|| refuse("is not a linear equation".into(), SYNTAX))?;
            let entries: Vec<_> = terms.iter().filter_map(|term| term.entry).collect();
            let is_beta = entries.first().ok_or_else(|| refuse("names no parameter".into(), SYNTAX))?.0;
            if entries.iter().any(|entry| entry.0 != is_beta) {
                return Err(refuse("mixes alpha and beta".into(), "restrict each in its own equation"));
            }
            let scales = scales[usize::from(is_beta)];
            for every in 0..if entries.iter().any(|entry| entry.1 == "*") { rank } else { 1 } {
                let mut equation = vec![0.0; scales.len() * rank + 1];
                for Term { coefficient, entry } in &terms {
                    let Some((_, relation, name)) = entry else {
                        equation[scales.len() * rank] -= coefficient;
                        continue;
                    };
                    let column = if *relation == "*" {
                        Some(every)
                    } else {
                        relation.parse::<usize>().ok().and_then(|number| number.checked_sub(1))
                    };
                    let column = column
                        .filter(|&column| column < rank)
                        .ok_or_else(|| refuse(format!("names relation {relation}, and the rank is {rank}"), SYNTAX))?;
                    let known = &names[..scales.len()];
                    let row = known.iter().position(|own| own == name).ok_or_else(|| {
                        refuse(format!("names `{name}`, which is not in the model"), &format!("use {}", listed(known)))
                    })?;
                    equation[column * scales.len() + row] += coefficient / scales[row];
                }
                equations[usize::from(is_beta)].push(equation);
            }
        }
        let solve = |i: usize| {
            Affine::solve(&equations[i], scales[i].len(), rank)
                .ok_or_else(|| Error::usage("the restrictions contradict one another", "remove one of them"))
        };
        Ok(Self { alpha: solve(0)?, beta: solve(1)? })
    }
}
