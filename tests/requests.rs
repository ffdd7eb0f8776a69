//! Requests, as a third front end would make them.

use coint::{Command, Outline, Panel, Report, Request, Run, Simulation};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

fn panel(series: usize, rank: usize) -> Panel {
    Simulation { series, rank, rows: 300, momentum: 0.3, ..Default::default() }.run().unwrap()
}

/// Between them, the requests of each command show all that it can.
fn requests() -> Vec<(Value, Panel)> {
    let restricted = json!({"restrict": ["beta[1,y2] = 0"], "rank": 1, "draws": 39});
    let matrix = json!([[1.0, 0.2, 0.8, 0.0], [0.2, 1.0, 0.1, 0.0], [0.8, 0.1, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]);
    let blocks = json!({"left": ["y1", "y2"], "right": ["y3", "y4"]});
    let mut covariance = blocks.clone();
    let more = json!({"names": ["y1", "y2", "y3", "y4"], "matrix": matrix, "observations": 200});
    covariance.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let sizes = json!({"dimensions": [1], "observations": [20, 40, 80]});
    let (zeros, broken) = (["long_run[*,2] = 0"], json!({"breaks": ["unknown"], "trend": "rconstant", "draws": 39}));
    let saved = coint::VecmFit::new().rank(1).run(&panel(2, 1).slice(0..200)).unwrap().saved();
    vec![
        (json!({"rank": {"placebo": 20}}), panel(4, 1)),
        (json!({"rank": {"draws": 19}}), panel(10, 0)),
        (json!({"vecm": {"draws": 39}}), panel(3, 2)),
        (json!({"vecm": restricted}), panel(3, 1)),
        (json!({"var": {"draws": 39}}), panel(3, 1)),
        (json!({"report": {"draws": 39, "placebo": 20}}), panel(3, 2)),
        (json!({"report": restricted}), panel(10, 1)),
        (json!({"report": {"draws": 39}}), panel(3, 0)),
        (json!({"vecm": {"rank": 1, "draws": 39, "holdout": "0.3", "restrict": zeros}}), panel(2, 1)),
        (json!({"report": {"rank": 1, "draws": 39, "restrict": zeros}}), panel(2, 1)),
        (json!({"apply": {"model": saved}}), panel(2, 1)),
        (json!({"rank": broken}), panel(2, 1)),
        (json!({"report": broken}), panel(2, 1)),
        (json!({"unit_root": {"breaks": ["unknown"], "draws": 19}}), panel(2, 0)),
        (json!({"engle_granger": {"breaks": ["unknown"], "draws": 19}}), panel(2, 1)),
        (json!({"ardl": {"asymmetric": ["y2"], "draws": 39}}), panel(2, 1)),
        (json!({"stability": {"rank": 1, "draws": 19}}), panel(2, 1)),
        (json!({"threshold": {"rank": 1, "draws": 19}}), panel(2, 1)),
        (json!({"scan": {"walk_forward": true, "window": 100, "draws": 19, "top": 2}}), panel(4, 1)),
        (json!({"unit_root": {}}), panel(2, 0)),
        (json!({"engle_granger": {}}), panel(2, 1)),
        (json!({"scan": {"holdout": "0.3", "draws": 19}}), panel(4, 1)),
        (json!({"rolling": {"window": 100, "step": 50, "draws": 19}}), panel(2, 1)),
        (json!({"cca": blocks}), panel(4, 3)),
        (json!({"covariance": covariance}), panel(1, 0)),
        (json!({"sensitivity": {"inputs": ["y1"], "outputs": ["y2"]}}), panel(2, 0)),
        (json!({"simulate": {}}), panel(1, 0)),
        (json!({"table": {"johansen": sizes, "draws": 200, "p_value_of": 3.0}}), panel(1, 0)),
    ]
}

fn names(result: &impl Report) -> BTreeSet<String> {
    let document = result.document();
    let tables = document.table_names().into_iter().map(|name| format!("table {name}"));
    tables.chain(result.figures().iter().map(|figure| format!("plot {}", figure.name))).collect()
}

fn listed(Outline { tables, figures }: Outline) -> BTreeSet<String> {
    let tables = tables.iter().map(|name| format!("table {name}"));
    tables.chain(figures.iter().map(|name| format!("plot {name}"))).collect()
}

#[test]
fn each_outline_lists_exactly_what_its_command_shows() {
    let mut commands: BTreeMap<String, (Outline, BTreeSet<String>)> = BTreeMap::new();
    for (written, source) in requests() {
        let request: Request = serde_json::from_value(written.clone()).unwrap();
        let name = written.as_object().unwrap().keys().next().unwrap().clone();
        let (_, shown) = commands.entry(name).or_insert((request.command.outline(), BTreeSet::new()));
        let outcome = request.run(Some(&source), Run::default()).unwrap_or_else(|error| panic!("{written}: {error}"));
        shown.extend(names(&outcome));
        if let Ok(scores) = outcome.score(Default::default(), &panel(4, 0)) {
            assert_eq!(names(&scores), listed(Outline::of_scores()));
        }
    }
    let differences = |(name, (outline, shown)): (String, (Outline, BTreeSet<String>))| {
        let listed = listed(outline);
        let unlisted = shown.difference(&listed).map(|own| format!("{name}: its outline lacks {own}"));
        let unseen = listed.difference(&shown).map(|own| format!("{name}: no request here shows {own}"));
        unlisted.chain(unseen).collect::<Vec<_>>()
    };
    assert_eq!(commands.into_iter().flat_map(differences).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_request_survives_serialisation_with_its_defaults_filled_in() {
    for (written, _) in requests() {
        let full = serde_json::to_value(serde_json::from_value::<Request>(written.clone()).unwrap()).unwrap();
        assert_eq!(serde_json::to_value(serde_json::from_value::<Request>(full.clone()).unwrap()).unwrap(), full);
        let (command, settings) = written.as_object().unwrap().iter().next().unwrap();
        for (key, value) in settings.as_object().unwrap().iter().filter(|(_, value)| !value.is_object()) {
            assert_eq!(&full[command][key], value, "{command}.{key}");
        }
    }
}

#[test]
fn a_request_is_checked_whoever_makes_it() {
    let refusal = |request: Request| request.run(None, Run::default()).err().unwrap().to_string();
    assert_eq!(refusal(Request { command: Command::Data {}, data: Default::default() }), "this command needs data");
    let logged = serde_json::from_value(json!({"covariance": {}, "data": {"log": true}})).unwrap();
    assert_eq!(refusal(logged), "`log` needs the rows, not their covariance");
    let limit = serde_json::from_value(json!({"table": {"johansen": {"drift": true}}})).unwrap();
    assert_eq!(refusal(limit), "`lags` and `drift` have no effect on the limit law");
    let ragged = json!({"covariance": {"names": ["a", "b"], "matrix": [[1.0, 0.0], [0.0]]}});
    assert_eq!(refusal(serde_json::from_value(ragged).unwrap()), "the covariance matrix is not square");
}
