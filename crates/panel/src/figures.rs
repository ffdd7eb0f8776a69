//! The findings as plots.

use crate::{PanelFindings, UnitRelation};
use coint_core::{Chart, Figure, Layer, stated_p_value};

/// A page holds so many small charts.
const MOST_CHARTS: usize = 24;

pub(crate) fn all(findings: &PanelFindings) -> Vec<Figure> {
    [Some(gaps(findings)), findings.cointegration.as_ref().map(|_| units(findings)), slopes(findings)]
        .into_iter()
        .flatten()
        .collect()
}

/// The residuals of each unit, or of those with the strongest evidence. A relation has a shaded background.
fn gaps(findings: &PanelFindings) -> Figure {
    let chart = |unit: usize| {
        let (own, stamps) = (&findings.units[unit], findings.gaps[unit].stamps());
        let title = own.q_value.map_or(own.name.clone(), |q| format!("{}, q{}", own.name, &stated_p_value(q)[1..]));
        let (first, last) = (findings.sample.start.position(), findings.sample.end.position());
        let mut chart = Chart::over_time(title, stamps, "");
        if own.cointegrated == Some(true) {
            chart = chart.with("", Layer::Span(first, last));
        }
        let gap = Layer::series(stamps, findings.gaps[unit].column(0).iter().copied());
        chart.with("", Layer::Guide(vec![(first, 0.0), (last, 0.0)])).with("", gap)
    };
    let charts: Vec<Chart> = findings.ranked().into_iter().take(MOST_CHARTS).map(chart).collect();
    Figure::grid("gaps", charts.len().isqrt().clamp(2, 4), charts)
}

/// A value of each unit against its place in the table, with those that show a relation marked.
fn by_unit(findings: &PanelFindings, chart: Chart, value: impl Fn(&UnitRelation) -> f64) -> Chart {
    let points = |cointegrated: bool| {
        let ranked = findings.ranked().into_iter().map(|unit| &findings.units[unit]).zip(1..);
        let own = ranked.filter(|(unit, _)| unit.cointegrated == Some(cointegrated));
        own.map(|(unit, place)| (f64::from(place), value(unit))).collect()
    };
    chart.with("no relation shown", Layer::Points(points(false))).with("relation", Layer::Marks(points(true)))
}

fn across(findings: &PanelFindings) -> [f64; 2] {
    [0.5, findings.units.len() as f64 + 0.5]
}

const PLACE: &str = "place in the table of units";

fn units(findings: &PanelFindings) -> Figure {
    let mean = findings.cointegration.iter().flat_map(|tests| across(findings).map(|x| (x, tests.test.statistic)));
    let chart = Chart::new("The test of no cointegration in each unit", PLACE, "scaled adjustment");
    let chart = chart.with("their mean, Ga", Layer::Guide(mean.collect()));
    Figure::stacked("units", [by_unit(findings, chart, |unit| unit.statistic.unwrap_or(f64::NAN))])
}

fn slopes(findings: &PanelFindings) -> Option<Figure> {
    let (pooled, names) = (findings.pmg.as_ref()?, &findings.sample.columns);
    let chart = |j: usize| {
        let band = across(findings).map(|x| (x, pooled.slopes_interval.lower[j], pooled.slopes_interval.upper[j]));
        let chart = Chart::new(format!("The long-run slope of {} on {}", names[0], names[j + 1]), PLACE, "slope")
            .with(format!("{} interval", findings.level.coverage()), Layer::Band(band.into()))
            .with("pooled mean group", Layer::Guide(across(findings).map(|x| (x, pooled.slopes[j])).into()));
        by_unit(findings, chart, |unit| unit.slopes[j])
    };
    Some(Figure::stacked("slopes", (0..pooled.slopes.len()).map(chart)))
}
