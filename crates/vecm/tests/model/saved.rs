use crate::{assert_near, fit, panel, spec};
use coint_core::{Code, Panel, Preparation, Stamp};
use coint_linalg::Matrix;
use coint_var_model::{Spec, Trend};
use coint_vecm::{Applied, SavedModel};

fn reloaded(model: SavedModel) -> SavedModel {
    SavedModel::from_json(model.to_json().as_bytes()).unwrap()
}

fn specs() -> Vec<Spec> {
    let full =
        |trend| Spec { seasonal: Some(7), exog: vec!["y2".into()], weakly_exogenous: vec!["y4".into()], ..spec(trend) };
    let broken = |trend| Spec { breaks: vec!["2000-04-01".into()], ..full(trend) };
    Trend::ALL.map(full).into_iter().chain([Trend::RestrictedConstant, Trend::RestrictedTrend].map(broken)).collect()
}

#[test]
fn on_its_own_sample_a_saved_model_is_the_fitted_one() {
    let data = panel(4, 1);
    for (own, rank) in specs().iter().flat_map(|own| [(own, 0), (own, 1), (own, 2)]) {
        let model = fit(&data, own, rank, "");
        let applied = reloaded(model.saved()).apply(&data).unwrap();
        for j in 0..rank {
            assert_near(&applied.spreads.column_vec(j), model.spreads().column(j), 1e-9);
            assert_near(&applied.z.column_vec(j), model.z_scores().column(j), 1e-9);
        }
        let (found, expected) = (applied.forecast.unwrap(), model.forecast(12));
        assert_near(&found.upper.concat(), &expected.upper.concat(), 1e-7);
        assert!(found.dates == expected.dates && applied.alarm.is_none());
    }
}

#[test]
fn it_does_not_matter_how_much_of_the_past_the_new_data_holds() {
    let data = panel(4, 1);
    for own in specs() {
        let saved = reloaded(fit(&data.slice(20..250), &own, 1, "").saved());
        let whole = saved.apply(&data).unwrap();
        for first in [20, 100, 247, 250] {
            let part = saved.apply(&data.slice(first..300)).unwrap();
            assert_near(&part.z.column_vec(0), &whole.z.column_vec(0)[first..], 1e-9);
            let numbers = |own: &Applied| {
                [own.forecast.as_ref().unwrap().upper.concat(), vec![own.relations[0].p_value]].concat()
            };
            assert_near(&numbers(&part), &numbers(&whole), 1e-8);
            assert!(part.relations[0].new_rows == 50 && part.warnings.iter().all(|own| own.code != Code::OtherData));
        }
        // After a hole the trend still counts the dates, and the hole is named.
        let later = saved.apply(&data.slice(280..300)).unwrap();
        assert_near(&later.z.column_vec(0), &whole.z.column_vec(0)[280..], 1e-9);
        assert_near(&later.forecast.unwrap().mean.concat(), &whole.forecast.unwrap().mean.concat(), 1e-8);
        assert!(later.warnings.iter().any(|own| own.message.contains("has not seen the dates between")));
    }
}

#[test]
fn undated_rows_are_placed_by_their_values() {
    let undated = |rows| Panel::from_matrix(panel(2, 1).slice(rows).to_matrix().as_ref()).unwrap();
    let saved = fit(&undated(0..250), &spec(Trend::RestrictedTrend), 1, "").saved();
    let (whole, new) = (saved.apply(&undated(0..300)).unwrap(), saved.apply(&undated(250..300)).unwrap());
    assert_near(&new.z.column_vec(0), &whole.z.column_vec(0)[250..], 1e-9);
    assert!(new.dates[0] == Stamp::Row(251) && whole.warnings.is_empty() && new.warnings[0].code == Code::Undated);
}

#[test]
fn the_definitions_and_logs_go_with_the_model() {
    let data = panel(3, 1);
    let prices = data.with_values(data.columns().map(|own| own.iter().map(|x| (x / 50.0).exp()).collect()).collect());
    let define = ["ratio = y1 / y2", "other = y3 / y2", "event = impulse(2000-03-01)"].map(String::from).to_vec();
    let preparation =
        Preparation { define, columns: vec!["ratio".into(), "other".into()], log: true, ..Default::default() };
    let (model, preparation) =
        (Spec { exog: vec!["event".into()], ..spec(Trend::Constant) }, preparation.with_exog(&["event".into()]));
    let fitted = fit(&preparation.panel(&prices.slice(0..250)).unwrap(), &model, 1, "beta[1] = (1, -1)");
    let saved = reloaded(fitted.saved().prepared_by(&preparation));
    let expected: Vec<f64> = (250..300).map(|t| (data.column(0)[t] - data.column(2)[t]) / 50.0).collect();
    assert_near(&saved.apply(&prices.slice(250..300)).unwrap().spreads.column_vec(0), &expected, 1e-9);

    let sums = Preparation { define: vec!["y3 = rises(y3) + falls(y3)".into()], ..Default::default() };
    let saved =
        fit(&sums.panel(&data.slice(0..250)).unwrap(), &spec(Trend::Constant), 1, "").saved().prepared_by(&sums);
    assert!(
        saved.apply(&data).is_ok()
            && saved.apply(&data.slice(100..300)).unwrap_err().help().contains("the whole history")
    );
}

#[test]
fn other_data_is_refused_or_named() {
    let data = panel(2, 1);
    let saved = fit(&data.slice(0..250), &spec(Trend::Constant), 1, "").saved();
    let refusal = |other: &Panel| saved.apply(other).unwrap_err().to_string();
    assert_eq!(refusal(&data.take(&[0])), "there is no column `y2`");
    let weekly = Preparation { resample: "weekly".parse().ok(), ..Default::default() }.panel(&data).unwrap();
    assert_eq!(refusal(&weekly), "the model was fitted to daily rows, and the data is weekly");
    assert_eq!(
        refusal(&Panel::from_matrix(data.to_matrix().as_ref()).unwrap()),
        "the model has dates, and the data has none"
    );
    let split = data.with_values(vec![data.column(0).iter().map(|x| x / 2.0).collect(), data.column(1).to_vec()]);
    assert!(saved.apply(&split).unwrap().warnings[0].message.starts_with("`y1` is "));
}

#[test]
fn no_damage_to_a_file_is_a_panic() {
    let data = panel(4, 1);
    let stored: serde_json::Value =
        serde_json::from_str(&fit(&data.slice(0..250), &specs()[6], 1, "").saved().to_json()).unwrap();
    fn places(value: &serde_json::Value, path: String) -> Vec<String> {
        let inner: Vec<(String, &serde_json::Value)> = match value {
            serde_json::Value::Object(own) => own.iter().map(|(key, value)| (key.clone(), value)).collect(),
            serde_json::Value::Array(own) => own.iter().take(1).map(|value| ("0".into(), value)).collect(),
            _ => vec![],
        };
        inner
            .into_iter()
            .flat_map(|(key, value)| places(value, format!("{path}/{key}")))
            .chain([path.clone()])
            .collect()
    }
    let damages = serde_json::json!([
        null,
        0,
        -1,
        1,
        3,
        1e300,
        4_000_000_000u64,
        "y1",
        "2000-01-01",
        "1999-01-01T00:00:00",
        [],
        [[]],
        [0]
    ]);
    let (mut refused, mut all) = (0, 0);
    for (place, damage) in places(&stored, String::new())
        .iter()
        .flat_map(|own| damages.as_array().unwrap().iter().map(move |damage| (own, damage)))
    {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(place).unwrap() = damage.clone();
        let applied = SavedModel::from_json(damaged.to_string().as_bytes()).and_then(|model| model.apply(&data));
        (refused, all) = (refused + usize::from(applied.is_err()), all + 1);
    }
    assert!(2 * refused > all, "{refused} of {all}");
    let newer = stored.to_string().replace("\"format\":1", "\"format\":99");
    assert!(SavedModel::from_json(newer.as_bytes()).unwrap_err().to_string().contains("format version 99"));
}

#[test]
fn holdout_errors_are_those_of_forecasts_from_each_origin() {
    let (data, own) = (panel(3, 1), spec(Trend::RestrictedTrend));
    let [model, differences] = [1, 0].map(|rank| fit(&data.slice(0..260), &own, rank, ""));
    let found = model.out_of_sample(&data).unwrap();
    let error = |model: &coint_vecm::Vecm| {
        let miss = |end: usize| {
            data.column(0)[end + 2] - model.apply(&data.slice(0..end)).unwrap().forecast.unwrap().mean[2][0]
        };
        ((260..298).map(|end| miss(end).powi(2)).sum::<f64>() / 38.0).sqrt()
    };
    let walk =
        ((260..298).map(|end| (data.column(0)[end + 2] - data.column(0)[end - 1]).powi(2)).sum::<f64>() / 38.0).sqrt();
    let third = found.series_accuracy.iter().find(|own| own.step == 3).unwrap();
    assert_near(
        &[third.error, third.differences_error, third.walk_error],
        &[error(&model), error(&differences), walk],
        1e-9,
    );
    assert!(third.forecasts == 38 && found.rows == 40 && found.start == data.stamps()[260]);
}
