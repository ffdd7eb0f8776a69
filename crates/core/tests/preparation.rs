//! Defining, cutting, resampling and aligning series.

use coint_core::{Contents, Demand, Frequency, Panel, Part, Period, Preparation, Result, Source, Stamp};

const BLANK: f64 = f64::NAN;
const SECOND: i64 = 1_000_000;

/// Series with stamps of their own.
struct Parts(Vec<(&'static str, Vec<(Stamp, f64)>)>);

impl Source for Parts {
    fn contents(&self, _: &Demand) -> Result<Contents> {
        let part = |(name, rows): &(&str, Vec<(Stamp, f64)>)| {
            let (stamps, values) = rows.iter().copied().unzip();
            Part { source: "test".into(), names: vec![name.to_string()], stamps, columns: vec![values] }
        };
        Ok(Contents { parts: self.0.iter().map(part).collect(), ..Contents::default() })
    }
}

fn yearly(series: &[(&'static str, &[f64])]) -> Parts {
    let dated =
        |values: &[f64]| (2001..).map(|year| Stamp::day(year, 1, 1).unwrap()).zip(values.iter().copied()).collect();
    Parts(series.iter().map(|(name, values)| (*name, dated(values))).collect())
}

fn texts(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

fn defining(formula: &str) -> Preparation {
    Preparation { define: vec![format!("new = {formula}")], columns: texts(&["new"]), ..Preparation::default() }
}

fn refusal(outcome: Result<Panel>) -> String {
    let error = outcome.unwrap_err();
    format!("{error} {}", error.help())
}

fn dates(panel: &Panel) -> Vec<String> {
    panel.stamps().iter().map(Stamp::to_string).collect()
}

#[test]
fn every_operator_and_function_has_its_value() {
    let data = yearly(&[("3M", &[1.0, 4.0, 2.0, 8.0]), ("gold price", &[2.0, 2.0, 4.0, 1.0])]);
    let cases: [(&str, &[f64]); 12] = [
        ("1 + 3M * 2 - -1", &[4.0, 10.0, 6.0, 18.0]),
        ("8 - 3M - 1", &[6.0, 3.0, 5.0, -1.0]),
        ("(1 + 3M) / 'gold price' / 2", &[0.5, 1.25, 0.375, 4.5]),
        ("5e-1 * 3M", &[0.5, 2.0, 1.0, 4.0]),
        ("log(3M)", &[0.0, 4f64.ln(), 2f64.ln(), 8f64.ln()]),
        ("diff(3M)", &[3.0, -2.0, 6.0]),
        ("diff(diff(3M))", &[-5.0, 8.0]),
        ("lag(3M, 2)", &[1.0, 4.0]),
        ("rises(3M)", &[3.0, 3.0, 9.0]),
        ("falls(3M)", &[0.0, -2.0, -2.0]),
        ("impulse(2002)", &[0.0, 1.0, 0.0, 0.0]),
        ("step(2002-06-30)", &[0.0, 0.0, 1.0, 1.0]),
    ];
    for (formula, expected) in cases {
        let panel = defining(formula).panel(&data).unwrap();
        assert_eq!((panel.column(0), panel.sample().end), (expected, Stamp::day(2004, 1, 1).unwrap()), "{formula}");
    }
}

#[test]
fn faulty_definitions_are_named() {
    let data = yearly(&[("x", &[1.0, 0.0, 2.0])]);
    let deep = format!("{}x{}", "(".repeat(100_000), ")".repeat(100_000));
    let cases = [
        ("log(x)", "takes the logarithm of 0 on 2002-01-01"),
        ("1 / x", "divides by 0 on 2002-01-01"),
        ("y + 1", "no column `y`"),
        ("exp(x)", "no function `exp`"),
        ("lag(x, -1)", "whole number"),
        ("lag(x, 3)", "`new` has no values"),
        ("x +", "missing at the end"),
        ("x x", "an operator"),
        ("impulse(2002-05-01)", "needs a row on 2002-05-01"),
        ("1e99 * 1e99", "not a usable number"),
        (&deep, "limit"),
    ];
    for (formula, words) in cases {
        let message = refusal(defining(formula).panel(&data));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn lags_reach_before_the_range_and_over_a_holiday() {
    let data = yearly(&[("x", &[-1.0, 1.0, 2.0, BLANK, 8.0, 16.0])]);
    let growth =
        Preparation { from: Some("2003".into()), to: Some("2005".into()), ..defining("diff(log(x)) / log(2)") };
    let panel = growth.panel(&data).unwrap();
    assert_eq!(dates(&panel), ["2003-01-01", "2005-01-01"]);
    assert!(panel.column(0).iter().zip([1.0, 2.0]).all(|(value, expected)| (value - expected).abs() < 1e-12));
}

#[test]
fn logs_never_touch_exogenous_regressors() {
    let data = yearly(&[("x", &[1.0, 2.0]), ("oil", &[3.0, 4.0]), ("other", &[-1.0, 0.0])]);
    let logs = Preparation { log: true, columns: texts(&["x"]), ..Preparation::default() }.with_exog(&texts(&["oil"]));
    let panel = logs.panel(&data).unwrap();
    assert_eq!((panel.column(0), panel.column(1)), (&[0.0, 2f64.ln()][..], &[3.0, 4.0][..]));
    let defined = Preparation { define: texts(&["oil = log(oil)"]), ..logs };
    assert_eq!(defined.panel(&data).unwrap().column(1), [3f64.ln(), 4f64.ln()]);
}

#[test]
fn a_name_may_hold_a_comma_and_the_short_series_is_named() {
    let data =
        yearly(&[("Oil, north", &[1.0, 2.0, 3.0]), ("Oil, south", &[BLANK, 4.0, 5.0]), ("Tea", &[6.0, 7.0, 8.0])]);
    let panel =
        Preparation { columns: texts(&["Tea", "Oil", " south"]), ..Preparation::default() }.panel(&data).unwrap();
    assert_eq!(panel.names(), ["Tea", "Oil, south"]);
    assert!(panel.notes()[0].message.contains("`Oil, south` starts on 2002-01-01"));
}

/// Seconds after 09:30 on a day of March 2024 in New York's summer time.
fn new_york(day: u32, seconds: f64) -> Stamp {
    Stamp::Zoned(Stamp::day(2024, 3, day).unwrap().micros() + 48_600 * SECOND + (seconds * 1e6) as i64, -4 * 3600)
}

fn every(interval: &str) -> Preparation {
    Preparation { resample: Some(interval.parse().unwrap()), ..Preparation::default() }
}

#[test]
fn ticks_are_carried_within_open_hours_only() {
    let ticks =
        |rows: &[(u32, f64, f64)]| rows.iter().map(|&(day, seconds, price)| (new_york(day, seconds), price)).collect();
    let venues = Parts(vec![
        ("a", ticks(&[(11, 0.2, 1.0), (11, 0.2, 2.0), (11, 3.5, 3.0), (12, 0.1, 4.0), (12, 2.9, 5.0)])),
        ("b", ticks(&[(11, 0.9, 10.0), (11, 1.1, 20.0), (12, 1.5, 30.0)])),
    ]);
    let panel = every("1s").panel(&venues).unwrap();
    let times = ["11T09:30:00", "11T09:30:01", "11T09:30:02", "11T09:30:03", "12T09:30:01", "12T09:30:02"];
    assert_eq!(dates(&panel), times.map(|time| format!("2024-03-{time}-04:00")));
    assert_eq!(panel.column(0), [2.0, 2.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(panel.column(1), [10.0, 20.0, 20.0, 20.0, 30.0, 30.0]);

    let changes = Preparation { resample: every("1s").resample, ..defining("diff(a)") }.panel(&venues).unwrap();
    assert_eq!(changes.column(0), [0.0, 0.0, 1.0, 0.0, 1.0]);
    assert!(refusal(Preparation::default().panel(&venues)).contains("`resample: 1s`"));
    assert!(
        refusal(
            every("1us")
                .panel(&Parts(vec![("a", (0..9).map(|i| (new_york(11, f64::from(i * i * 50)), 1.0)).collect())]))
        )
        .contains("limit")
    );
}

#[test]
fn a_venue_is_not_carried_over_its_own_night() {
    let minutes =
        |count: u32, day: u32| (0..count).map(move |minute| (new_york(day, f64::from(60 * minute)), f64::from(minute)));
    let venues = Parts(vec![
        ("always", minutes(1500, 11).collect()),
        ("by day", minutes(60, 11).chain(minutes(60, 12)).collect()),
    ]);
    let panel = every("5min").panel(&venues).unwrap();
    assert_eq!((panel.rows(), panel.column(0)[12], panel.column(1)[12]), (24, 1444.0, 4.0));
    assert!(refusal(every("1s").panel(&venues)).contains("`resample: 1min`"));
}

#[test]
fn days_and_typed_dates_are_local() {
    let sydney = |day: u32, hour: i64| {
        Stamp::Zoned(Stamp::day(2021, 3, day).unwrap().micros() + (hour - 11) * 3600 * SECOND, 11 * 3600)
    };
    let rows = [(1, 9), (1, 19), (2, 9), (2, 19), (3, 9)]
        .map(|(day, hour)| (sydney(day, hour), f64::from(100 * day) + hour as f64));
    let data = Parts(vec![("a", rows.to_vec())]);
    assert_eq!(every("daily").panel(&data).unwrap().column(0), [119.0, 219.0, 309.0]);
    let until = |to: &str| Preparation { to: Some(to.into()), ..Preparation::default() }.panel(&data).unwrap().rows();
    assert_eq!(
        ["2021-03-02", "2021-03-02T09:00", "2021-03-02T09:00Z", "2021-03-02 09:00:00+11:00"].map(until),
        [4, 3, 4, 3]
    );
    let stamps = rows.map(|(stamp, _)| stamp);
    assert_eq!(Period::parse(&stamps[3].to_string(), true).unwrap().first_row(&stamps), 3);
}

#[test]
fn an_interval_prints_as_it_is_typed() {
    for text in ["250ms", "1s", "90s", "5min", "4h", "2d", "weekly"] {
        assert_eq!(text.parse::<Frequency>().unwrap().to_string(), text);
    }
    assert!(["0s", "5m", "-1h", "min", "99999999999999999999d"].iter().all(|text| text.parse::<Frequency>().is_err()));
}
