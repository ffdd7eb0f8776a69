//! Forecasts given the future values of some of the modelled series (Waggoner and Zha 1999).

use coint_core::{Code, Opt, Warning, counted, listed};
use coint_linalg::{Factor, Mat, Matrix};
use coint_regress::Sandwich;
use coint_var_model::{Design, Dynamics};

/// The given values times the forecast ones: 400 MB, and a few seconds.
const MOST_WORK: usize = 25_000_000;

/// One given value of a series that has an equation.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Condition {
    pub step: usize,
    pub series: usize,
    pub value: f64,
}

/// The given values within so many `steps`, earliest first, and the most of them that can be used.
fn given(design: &Design, steps: usize) -> (Vec<Condition>, usize) {
    let (scenario, mut all) = (design.panel().scenario(), vec![]);
    for (series, name) in design.series().names().iter().enumerate() {
        let values = scenario.path(name).iter().take(steps).enumerate().filter(|(_, value)| !value.is_nan());
        all.extend(values.map(|(step, &value)| Condition { step, series, value }));
    }
    all.sort_by_key(|own| own.step);
    (all, (MOST_WORK / steps.saturating_mul(design.series().series()).max(1)).min(2000))
}

impl Condition {
    pub fn all(design: &Design, steps: usize) -> Vec<Self> {
        let (mut all, most) = given(design, steps);
        all.truncate(most);
        all
    }
}

/// Moves the `levels`, by series and step, by the least shocks that meet the `conditions`. Returns the part of each
/// textbook variance, by step and series, that they explain.
///
/// The errors are Mu for the standard shocks u of all steps. With R the rows of M at the conditions and R' = QL', the
/// errors have the mean MQL⁻¹(given − expected), and lose the variance MQQ'M'.
pub(crate) fn condition(
    levels: &mut [Vec<f64>],
    conditions: &[Condition],
    dynamics: &Dynamics,
    root: &Mat<f64>,
) -> Option<Mat<f64>> {
    let (count, steps, last) = (levels.len(), levels[0].len(), conditions.last()?.step);
    let responses = dynamics.responses(root, last);
    let rows = Mat::from_fn((last + 1) * count, conditions.len(), |i, c| {
        let Condition { step, series, .. } = conditions[c];
        step.checked_sub(i / count).map_or(0.0, |delay| responses[(delay * count + series, i % count)])
    });
    let factor = Factor::of(rows.as_ref()).ok()?;
    let (shocks, mut inputs) = (Sandwich::new(rows, &factor).orthonormal, Mat::zeros(steps * count, conditions.len()));
    (0..=last).for_each(|step| {
        inputs.subrows_mut(step * count, count).copy_from(root.times(shocks.subrows(step * count, count)))
    });
    let effects = dynamics.propagated(inputs);
    let surprises = Mat::from_fn(conditions.len(), 1, |c, _| {
        conditions[c].value - levels[conditions[c].series][conditions[c].step]
    });
    let moves = effects.times(factor.lower().solve_lower(surprises));
    (0..steps * count).for_each(|i| levels[i % count][i / count] += moves[(i, 0)]);
    conditions.iter().for_each(|own| levels[own.series][own.step] = own.value);
    Some(Mat::from_fn(steps, count, |h, j| effects.row(h * count + j).squared_norm_l2()))
}

/// What forecasts of so many `steps` take from the scenario of `design`, and what they assume where it is silent.
pub(crate) fn notes(design: &Design, steps: usize) -> Vec<Warning> {
    let (panel, mut notes) = (design.panel(), vec![]);
    let (scenario, names) = (panel.scenario(), panel.names());
    if let rows @ 1.. = scenario.rows() {
        let ended: Vec<&String> = names.iter().filter(|name| scenario.value(name, 0).is_none()).collect();
        let end = panel.stamps()[panel.rows() - 1];
        let message = format!(
            "took the {} after {end}, where the values of {} end, for a scenario and not for data",
            counted(rows, "row"),
            listed(&ended)
        );
        notes.push(Warning::new(Code::DroppedDates, message));
    }
    let (mut assumptions, (conditions, most)) = (design.exogenous_futures(steps), given(design, steps));
    let conditioned: Vec<&String> = design
        .series()
        .names()
        .iter()
        .enumerate()
        .filter(|(j, _)| conditions.iter().any(|own| own.series == *j))
        .map(|own| own.1)
        .collect();
    // A path that was typed is no news.
    if !conditioned.is_empty() && scenario.rows() > 0 {
        assumptions.push(format!("the path of {} is given", listed(&conditioned)));
    }
    if let Some(first) = conditions.get(most) {
        assumptions.push(format!("only the first {most} values are used, up to step {}", first.step + 1));
    }
    let reach = names.iter().map(|name| scenario.reach(name)).max().unwrap_or(0);
    if reach > steps && assumptions.is_empty() {
        assumptions.push(format!("the path is cut after {}", counted(steps, "step")));
    }
    if steps > 0 && !assumptions.is_empty() {
        let unused = (reach > steps).then(|| format!("; {} would use the whole scenario", Opt::Horizon.set(reach)));
        let code = if reach > 0 { Code::Scenario } else { Code::Approximate };
        notes.push(Warning::new(
            code,
            format!("in the forecasts, {}{}", assumptions.join(", "), unused.unwrap_or_default()),
        ));
    }
    notes
}
