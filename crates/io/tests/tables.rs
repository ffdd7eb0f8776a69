//! Long tables, tables with several readings, and what users can state about them.

use coint_core::{Missing, Result};
use coint_io::Reader;

/// The range and the last value of each series, or the error and its help.
fn outcome(reader: &Reader, text: &str) -> String {
    let describe = || -> Result<String> {
        let panel = reader.bytes("file.csv", text.into())?.complete(Missing::default())?;
        let series = panel
            .names()
            .iter()
            .zip(panel.columns())
            .map(|(name, values)| format!(" {name}={}", values[values.len() - 1]));
        Ok(format!("{}..{}{}", panel.sample().start.exact(), panel.sample().end.exact(), series.collect::<String>()))
    };
    describe().unwrap_or_else(|error| format!("{error} {}", error.help()))
}

fn texts(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

fn rows(header: &str, count: usize, row: impl Fn(usize) -> String) -> String {
    std::iter::once(header.into()).chain((0..count).map(row)).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_says(reader: &Reader, text: &str, words: &[&str]) {
    let outcome = outcome(reader, text);
    assert!(words.iter().all(|word| outcome.contains(word)), "{outcome}");
}

#[test]
fn units_below_one_another_are_never_one_series() {
    let country = |i: usize| ["north", "south"][i / 10];
    let counted = rows("country,time,y,x", 20, |i| format!("{},{},{i}.5,-{i}.5", country(i), i % 10 + 1));
    let dated = rows("firm,year,y,x", 20, |i| format!("{},{},{i}.5,-{i}.5", 7 + i / 10, 2000 + i % 10));
    let bare = rows("group,y,x", 20, |i| format!("{},{i}.5,-{i}.5", country(i)));
    let (all, pooled) = (Reader::default(), Reader { columns: texts(&["y", "x"]), ..Reader::default() });
    assert_says(&pooled, &counted, &["`y` holds a series for each `country`", "`north.y`"]);
    assert_says(&pooled, &dated, &["for each `firm`"]);
    assert_says(&pooled, &bare, &["grouped by `group`", "`key: none`"]);
    assert_eq!(outcome(&all, &counted), "row 1..row 10 north.y=9.5 north.x=-9.5 south.y=19.5 south.x=-19.5");
    assert_eq!(outcome(&all, &dated), "2000-01-01..2009-01-01 7.y=9.5 7.x=-9.5 8.y=19.5 8.x=-19.5");
    assert_eq!(outcome(&Reader { key: texts(&["none"]), ..pooled }, &bare), "row 1..row 20 y=19.5 x=-19.5");
    assert_says(&Reader { key: texts(&["group"]), ..all }, &bare, &["row 1..row 10 north.y=9.5"]);
}

#[test]
fn venues_are_told_apart_though_they_share_no_time() {
    let tick = |i: usize| {
        format!(
            "2024-03-11 09:30:{:02}.{:03},{},{},{i}.5,{}",
            i / 3,
            300 * (i % 3) + i,
            ["A", "B"][i % 2],
            ["buy", "sell"][i / 2 % 2],
            i % 7
        )
    };
    let seconds = Reader { resample: Some("1s".parse().unwrap()), ..Reader::default() };
    let expected = "2024-03-11T09:30:00..2024-03-11T09:30:19 A=58.5 B=59.5";
    assert_eq!(outcome(&seconds, &rows("time,venue,side,price,size", 60, tick)), expected);
    let unknown = rows("time,px_src,side,price,size", 60, tick);
    assert_says(&seconds, &unknown, &["differ in `px_src`", "`key: px_src`"]);
    assert_eq!(outcome(&Reader { key: texts(&["px_src"]), ..seconds }, &unknown), expected);
}

#[test]
fn statistical_offices_tables_read_as_they_come() {
    let cases = [
        (
            "freq,unit,geo\\TIME_PERIOD\t2020-Q1 \t2020-Q2 \t2020-Q3 \nQ,EUR,AT\t1.5 \t2.5 b\t3.5 p\nQ,EUR,BE\t: c\t5.5 \t6.5 \n",
            "2020-04-01..2020-07-01 AT=3.5 BE=6.5",
        ),
        (
            "Series Name,Country Name,2001 [YR2001],2002 [YR2002],2003 [YR2003]\nGDP,North,1,2,3\nCPI,North,..,5,6\n,,,,\nLast Updated: 01/02/2024,,,,\n",
            "2002-01-01..2003-01-01 GDP=3 CPI=6",
        ),
        (
            "series_id\tyear\tperiod\tvalue\nCU1\t2020\tM11\t1.5\nCU1\t2020\tM12\t2.5\nCU1\t2020\tM13\t9.5\nCU1\t2021\tM01\t3.5\n",
            "2020-11-01..2021-01-01 CU1=3.5",
        ),
        ("Month,2001,2002,2003\nQ1,1,5,9\nQ2,2,6,10\nQ3,3,7,11\nQ4,4,8,12\n", "2001-01-01..2003-10-01 file=12"),
        ("Jahr;Quartal;BIP\n1990;3. Quartal;1\n1990;4. Quartal;2\n1991;1. Quartal;3\n", "1990-07-01..1991-01-01 BIP=3"),
        ("# time a\n2024-01-02 09:30 1\n2024-01-02 09:31 2\n", "2024-01-02T09:30:00..2024-01-02T09:31:00 a=2"),
        (
            "Date,a,,,b\n2020-06-18,1,,44001,4\n2020-06-19,2,,44002,5\n2020-06-20,3,,44003,6\n",
            "2020-06-19..2020-06-20 a=3 b=5",
        ),
        (
            "flow;unit;geo;TIME;Value\nX(1.0);I15;AA;2020-01;1,5\nX(1.0);I15;AA;2020-02;2,5\n",
            "2020-01-01..2020-02-01 file=2.5",
        ),
        ("year,month,day,a\n2020,1,30,1\n2020,1,31,2\n2020,2,1,3\n", "2020-01-30..2020-02-01 a=3"),
        ("time,a\n1990.5,1\n1990.75,2\n1991,3\n", "1990-07-01..1991-01-01 a=3"),
        ("Year,a\n1998-99,1\n1999-00,2\n2000-01,3\n", "1998-01-01..2000-01-01 a=3"),
        ("Monat;a\nOkt 2020;1,5\nDez 2020;2,5\nFebruar 2021;3,5\n", "2020-10-01..2021-02-01 a=3.5"),
        (
            "date,time,a\n20240102,930,1\n20240102,935,2\n20240102,1000,3\n",
            "2024-01-02T09:30:00..2024-01-02T10:00:00 a=3",
        ),
        (
            "AAA Equity,,,BBB Equity,\nDate,PX_LAST,,Date,PX_LAST\n2024-01-02,1,,2024-01-03,4\n2024-01-03,2,,2024-01-04,5\n2024-01-04,3,,,\n",
            "2024-01-03..2024-01-04 AAA Equity=3 BBB Equity=5",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(outcome(&Reader::default(), text), expected);
    }
}

#[test]
fn a_table_with_two_readings_names_the_option_that_decides() {
    let text = "start,a,b,finish,c\n2024-01-02,1,2,2024-01-03,3\n2024-01-03,4,5,2024-01-04,6\n";
    assert_says(&Reader::default(), text, &["`date: start`", "`date: start,finish`"]);
    let stated = |date: &[&str]| outcome(&Reader { date: texts(date), ..Reader::default() }, text);
    assert_eq!(stated(&["start"]), "2024-01-02..2024-01-03 a=4 b=5 c=6");
    assert_eq!(stated(&["start", "finish"]), "2024-01-03..2024-01-03 a=4 b=5 c=3");
    assert!(stated(&["begin"]).contains("no column `begin`"));
    assert_says(&Reader::default(), "date,a\n2021-11,1\n2021-12,2\n2021-13,3\n", &["`2021-13` is not a date"]);
}

#[test]
fn series_that_keep_their_order_are_no_candles() {
    let level = |i: usize| (i as f64 / 3.0).sin();
    let text = rows("date,a,b,c,d", 100, |i| {
        format!("{},{},{},{},{}", 1900 + i, level(i) + 2.0, level(i) + 1.0, level(i), level(i) - 1.0)
    });
    assert_says(&Reader::default(), &text, &[" a=", " b=", " c=", " d="]);
}

#[test]
fn dates_that_are_valid_but_not_credible_are_refused() {
    let day = |i: usize| chrono::NaiveDate::from_yo_opt(2021, i as u32 + 4).unwrap();
    let swapped = |i: usize| day(i).format(if chrono::Datelike::day(&day(i)) > 12 { "%d/%m/%Y" } else { "%m/%d/%Y" });
    let text = rows("date,a", 100, |i| format!("{},{i}.5", swapped(i)));
    assert_says(&Reader::default(), &text, &["swapped, such as 2021-04-01 for 2021-01-04"]);
    assert_says(&Reader { date_format: Some("dmy".into()), ..Reader::default() }, &text, &["2021-01-02..2021-12-04"]);
    let text = rows("date,a", 100, |i| format!("{},{i}.5", day(i))).replace("2021-02-10", "2012-02-10");
    assert_says(&Reader::default(), &text, &["2012-02-10 stands between 2021-02-09 and 2021-02-11"]);
}

#[test]
fn numbers_that_resemble_dates_or_keys_stay_what_they_are() {
    let all = Reader::default();
    let money = rows("m2,y", 50, |i| format!("{},{i}.5", 1_500_000_000 + 3_000_000 * i + i * i % 7 * 1000));
    assert_says(&all, &money, &["row 1..row 50 m2="]);
    assert_says(
        &all,
        &rows("year,Time deposits", 50, |i| format!("{},{}", 1950 + i, 1200 + 3 * i)),
        &["Time deposits=1347"],
    );
    let trades = rows("id,price,time", 50, |i| format!("{},{i}.5,{}", 9000 + i, 1_700_000_000_000 + i / 2 * 700));
    assert_says(&Reader { resample: Some("1s".parse().unwrap()), ..all }, &trades, &[":36 file=49.5"]);
    let regimes = rows("year,state,a", 50, |i| format!("{},{},{i}.5", 1950 + i, ["bull", "bear"][i / 7 % 2]));
    assert_eq!(outcome(&Reader::default(), &regimes), "1950-01-01..1999-01-01 a=49.5");
    let ticker = |i: usize| ["OLD", "NEW", "IBM", "IBM"][i / 10];
    let renamed =
        rows("permno,year,ticker,price", 40, |i| format!("{},{},{},{i}.5", 1 + i / 20, 2000 + i % 20, ticker(i)));
    assert_says(&Reader::default(), &renamed, &[" 1=19.5 2=39.5"]);
}

#[test]
fn a_long_table_that_would_spread_past_the_limit_is_refused() {
    let text = rows("symbol,time,price", 60_000, |i| format!("s{},{},1.5", i / 2, 1_700_000_000 + 60 * i));
    let reader = Reader { key: texts(&["symbol"]), ..Reader::default() };
    assert_says(&reader, &text, &["30000 columns", "exceed the limit"]);
}
