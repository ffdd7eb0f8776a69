use crate::{danish, textbook, with_column};
use coint_ardl::{ArdlFit, BoundsTable, Orders};
use coint_core::Panel;
use coint_monte_carlo::Family;

#[track_caller]
fn refuses(fit: ArdlFit, panel: &Panel, words: &str) {
    let error = fit.run(panel).unwrap_err();
    assert!(format!("{error}; {}", error.help()).contains(words), "{error}; {}", error.help());
}

#[test]
fn useless_columns_are_named() {
    let panel = danish();
    for orders in ["aic", "2"] {
        refuses(textbook(orders), &with_column(&panel, "flat", |_| 3.0), "`flat` is constant");
        refuses(textbook(orders), &with_column(&panel, "line", |row| row as f64), "`line` is constant");
        refuses(
            textbook(orders),
            &with_column(&panel, "copy", |row| 2.0 * panel.column(1)[row]),
            "`copy` repeats `lry`",
        );
        refuses(textbook(orders), &with_column(&panel, "flat", |_| 3.0).take(&[4, 1]), "`flat` is constant");
        refuses(textbook(orders), &panel.take(&[0]), "needs a regressor beside `lrm`");
    }
    let rising = with_column(&panel, "up", |row| (row * row) as f64);
    refuses(ArdlFit { asymmetric: vec!["up".into()], ..textbook("1") }, &rising, "`up` never falls");
    refuses(ArdlFit { asymmetric: vec!["lrm".into()], ..textbook("1") }, &panel, "no long-run regressor");
    refuses(ArdlFit { exog: vec!["*".into()], ..textbook("1") }, &panel, "every series");
}

#[test]
fn options_out_of_range_are_named() {
    let panel = danish();
    refuses(textbook("1,2"), &panel, "has 2 numbers, and the model has 4 series");
    refuses(textbook("0,1,1,1"), &panel, "the order of `lrm` cannot be 0");
    refuses(textbook("1,1,18446744073709551615,1"), &panel, "the order of `ibo` cannot be");
    refuses(textbook("100"), &panel, "the sample has 55");
    refuses(ArdlFit { max_lags: Some(12), ..textbook("aic") }, &panel, "needs at least 67 rows");
    refuses(ArdlFit { max_lags: Some(0), ..textbook("aic") }, &panel, "`max_lags` cannot be 0");
    refuses(ArdlFit { max_lags: Some(2), ..textbook("1") }, &panel, "has no effect");
    refuses(ArdlFit { horizon: usize::MAX, ..textbook("1") }, &panel, "`horizon` cannot be");
    refuses(ArdlFit { draws: Some(5), ..Default::default() }, &panel, "can never reject");
    assert!("1;2".parse::<Orders>().is_err() && "".parse::<Orders>().is_err());
    assert!(BoundsTable { regressors: vec![4], observations: vec![9], ..Default::default() }.plan().is_err());
}

#[test]
fn a_short_sample_gives_finite_figures_or_asks_for_rows() {
    for rows in 1..24 {
        let fit = ArdlFit { draws: Some(19), ..Default::default() };
        match fit.run(&danish().take(&[0, 1, 2]).slice(0..rows)) {
            Ok(model) => assert!(rows >= 10 && !format!("{model:?}").contains("NaN"), "{model:?}"),
            Err(error) => assert!(rows < 10 && error.to_string().contains("needs at least"), "{rows}: {error}"),
        }
    }
}

#[test]
fn a_dummy_near_the_start_shortens_the_default_search() {
    let panel = with_column(&danish(), "early", |row| f64::from(row == 2));
    let model = ArdlFit { exog: vec!["early".into()], ..textbook("aic") }.run(&panel).unwrap();
    assert_eq!(model.order_search.unwrap().max_lags, 2);
}
