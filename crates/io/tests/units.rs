//! Long tables that are read by unit.

use coint_core::{Demand, Result, Source};
use coint_io::{Cell, Files, Frame, Layout, Values};

const UNITS: usize = 130;
const DATES: usize = 6;

fn described((contents, units): (coint_core::Contents, Vec<String>)) -> String {
    let last = &units[units.len() - 1];
    let own = contents.parts.iter().zip(&units).filter(|(_, unit)| *unit == last).map(|(part, _)| part);
    let parts = own.map(|part| format!(" {} from {}", part.names.join("+"), part.stamps[0].position()));
    format!(
        "{last}:{}{}",
        parts.collect::<String>(),
        contents.notes.iter().map(|note| format!(" {:?}", note.code)).collect::<String>()
    )
}

/// The last unit, with its variables and first date; or the error and its help.
fn outcome(texts: &[String], by: Option<&str>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..texts.len()).map(|file| folder.path().join(format!("{file}.csv"))).collect();
    paths.iter().zip(texts).for_each(|(path, text)| std::fs::write(path, text).unwrap());
    let found = Files::new(paths).contents_by_unit(by, &Demand::default());
    found.map_or_else(|error| format!("{error} {}", error.help()), described)
}

/// The same rows unit by unit, and date by date. `start` writes the first cells of a unit and a date.
fn both_orders(header: &str, start: impl Fn(usize, usize) -> String) -> [String; 2] {
    let line = |(unit, date): (usize, usize)| {
        format!("{},{}.5,{}.25\n", start(unit, date), unit * date % 11, (unit + date) % 7)
    };
    let rows = || 0..UNITS * DATES;
    let by_unit: String = rows().map(|row| (row / DATES, row % DATES)).map(line).collect();
    let by_date: String = rows().map(|row| (row % UNITS, row / UNITS)).map(line).collect();
    [by_unit, by_date].map(|lines| format!("{header}\n{lines}"))
}

#[test]
fn units_keep_the_bare_names_of_their_variables_in_either_order() {
    let cases = [
        (
            both_orders("country,year,price,volume", |unit, date| format!("c{unit},{}", 1970 + date)),
            "c129: price+volume from 0",
        ),
        (both_orders("firm,year,y,x", |unit, date| format!("{},{}", 1871 + unit, 1970 + date)), "2000: y+x from 0"),
        (both_orders("id,t,y,x", |unit, date| format!("{},{}", unit + 1, date + 3)), "130: y+x from 3"),
        (both_orders("time,firm,y,x", |unit, date| format!("{date},{unit}")), "129: y+x from 0"),
    ];
    for (texts, expected) in cases {
        for text in texts {
            let by = text.split(',').find(|name| ["country", "firm", "id"].contains(name));
            assert_eq!(outcome(std::slice::from_ref(&text), by), expected);
            assert_eq!(outcome(std::slice::from_ref(&text), None), expected);
        }
    }
}

#[test]
fn a_further_key_names_the_variables_and_a_further_file_adds_some() {
    let table =
        |header: &str, line: &dyn Fn(usize) -> String| format!("{header}\n{}", (0..24).map(line).collect::<String>());
    let stacked = table("country,year,indicator,value", &|row| {
        format!("{},{},{},{}.5\n", ["US", "NA"][row / 12], 1970 + row % 6, ["gdp", "cpi"][row / 6 % 2], row * row % 13)
    });
    let more = table("country,year,oil", &|row| {
        format!("{},{},{}.5\n", ["US", "NA"][row / 12], 1970 + row % 12, row * row % 7)
    });
    assert_eq!(outcome(&[stacked.clone(), more], Some("country")), "NA: gdp from 0 cpi from 0 oil from 0");
    assert!(outcome(&[stacked], None).contains("differ in `country` and `indicator`"));
}

#[test]
fn tables_without_units_or_time_are_refused() {
    let wide =
        format!("year,US,UK\n{}", (0..9).map(|row| format!("{},{row}.5,1.{row}\n", 1970 + row)).collect::<String>());
    for (by, words) in [
        (None, "no column that tells units apart"),
        (Some("country"), "no column `country`"),
        (Some("year"), "both the dates and the units"),
    ] {
        assert!(outcome(std::slice::from_ref(&wide), by).contains(words));
    }
    let [undated, _] = both_orders("country,y,x", |unit, _| format!("c{unit}"));
    assert_eq!(outcome(std::slice::from_ref(&undated), Some("country")), "c129: y+x from 1 Undated");
    assert!(outcome(&[undated + "c0,1.5,2.5\n"], Some("country")).contains("its units differ in length"));
}

#[test]
fn of_two_levels_of_an_index_one_is_time_and_the_other_the_unit() -> Result<()> {
    let numbers = |number: fn(usize) -> usize| Values::Numbers((0..60).map(|row| number(row) as f64).collect());
    let names = || Values::Cells((0..60).map(|row| Cell::Text(["a", "b", "c"][row / 20].into())).collect());
    let indices = [
        ([("", names()), ("", numbers(|row| row % 20 + 1))], "c: y from 1"),
        ([("", numbers(|row| row / 20)), ("", numbers(|row| row % 20))], "2: y from 0"),
        ([("t", numbers(|row| row / 3 + 5)), ("plant", numbers(|row| row % 3))], "2: y from 5"),
        ([("year", numbers(|row| row % 20 + 1970)), ("", names())], "c: y from 0"),
        ([("plant", numbers(|row| row / 20 + 101)), ("year", numbers(|row| row % 20 + 1970))], "103: y from 0"),
    ];
    for (levels, expected) in indices {
        let mut frame = Frame::default();
        levels.into_iter().for_each(|(name, values)| frame.push_index(name, values));
        frame.push(["y"], Values::Numbers((0..60).map(|row| f64::from(row).sin()).collect()));
        assert_eq!(described(frame.contents_by_unit(&Layout::default(), None, &Demand::default())?), expected);
    }
    Ok(())
}
