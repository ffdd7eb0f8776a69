//! Random panels, written in random layouts, read back as they were.

use chrono::{Datelike, Duration, Months, NaiveDate};
use coint_core::{Missing, Stamp};
use coint_io::Reader;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use std::io::Write;

type Rows = Vec<Vec<String>>;

/// The dates, each as it is written in one column or two, and the names and values of the series.
struct Truth {
    dates: Vec<NaiveDate>,
    written: Vec<Vec<String>>,
    date_names: Vec<String>,
    names: Vec<String>,
    values: Vec<Vec<f64>>,
}

fn texts(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

fn truth(rng: &mut Rng) -> Truth {
    let (rows, months) = (rng.random_range(40..160), *[0, 0, 1, 3, 12].choose(rng).unwrap());
    let start = NaiveDate::from_ymd_opt(if months == 12 { 1850 } else { rng.random_range(1975..1985) }, 1, 1).unwrap();
    let first_day = start + Duration::days(rng.random_range(0..15_000));
    let dates: Vec<NaiveDate> = match months {
        0 => first_day.iter_days().filter(|day| day.weekday().number_from_monday() <= 5).take(rows).collect(),
        _ => (0..rows as u32).map(|row| start + Months::new(row * months)).collect(),
    };
    let patterns: &[&str] = match months {
        0 => &["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%y", "%d-%b-%Y", "%Y%m%d", "%Y/%m/%d"],
        1 => &["%Y-%m", "%YM%m", "%Y:%m", "%b %Y", "%Y|%-m", "%Y|%b", "%Y-%m-%d", "%Y%m"],
        3 => &["%YQ%q", "%Y-Q%q", "%Y:%q", "%Y|%q", "%Y|Q%q", "%Y-%m-%d"],
        _ => &["%Y", "%Y-%m-%d"],
    };
    let pattern = patterns.choose(rng).unwrap();
    let written =
        dates.iter().map(|date| date.format(pattern).to_string().split('|').map(String::from).collect()).collect();
    let date_names = match pattern.contains('|') {
        true => texts(&["year", if months == 1 { "month" } else { "quarter" }]),
        false => texts(&[["date", "TIME_PERIOD", "Datum"].choose(rng).unwrap()]),
    };
    let names = texts(&["gold", "tin", "Côte d'Or", "AAPL", "x1", "oil spot"][..rng.random_range(2..=6)]);
    let mut walk = |_| {
        let mut cents: i64 = rng.random_range(5000..900_000);
        let step = |_| {
            cents += rng.random_range(-30..=30);
            cents as f64 / 100.0
        };
        (0..rows).map(step).collect()
    };
    Truth { dates, written, date_names, values: names.iter().map(&mut walk).collect(), names }
}

/// The header and the rows of one layout. `number` writes a value.
fn table(truth: &Truth, number: &dyn Fn(f64) -> String, rng: &mut Rng) -> (Rows, Rows) {
    let Truth { written, date_names, names, values, .. } = truth;
    let mut order: Vec<usize> = (0..written.len()).collect();
    if rng.random_bool(0.3) {
        order.reverse();
    }
    let wide = |cells: &dyn Fn(usize, usize) -> Vec<String>, is_dated_once: bool| -> Rows {
        let row = |&i: &usize| {
            written[i]
                .iter()
                .take_while(|_| is_dated_once)
                .cloned()
                .chain((0..names.len()).flat_map(|j| cells(i, j)))
                .collect()
        };
        order.iter().map(row).collect()
    };
    let is_spelled_out = date_names.len() == 1 && (written[0][0].len() == 4 || written[0][0].parse::<f64>().is_err());
    match rng.random_range(0..6) {
        0 if is_spelled_out => {
            let header =
                texts(&["Country", "Indicator"]).into_iter().chain(order.iter().map(|&i| written[i][0].clone()));
            let row = |j: usize| {
                [names[j].clone(), "GDP".into()]
                    .into_iter()
                    .chain(order.iter().map(|&i| number(values[j][i])))
                    .collect()
            };
            (vec![header.collect()], (0..names.len()).map(row).collect())
        }
        1 if date_names.len() == 1 => {
            let header = names.iter().flat_map(|name| [date_names[0].clone(), name.clone()]).collect();
            // Each series lists the dates from a row of its own on.
            let shifted = |i: usize, j: usize| (i + 3 * j) % written.len();
            (
                vec![header],
                wide(&|i, j| vec![written[shifted(i, j)][0].clone(), number(values[j][shifted(i, j)])], false),
            )
        }
        2 | 3 => {
            let value = ["Value", "OBS_VALUE", "close"].choose(rng).unwrap();
            let header = [
                texts(&["FREQ", ["symbol", "REF_AREA", "what"].choose(rng).unwrap()]),
                date_names.clone(),
                texts(&[value, "flag"]),
            ]
            .concat();
            let mut cells: Vec<(usize, usize)> =
                order.iter().flat_map(|&i| (0..names.len()).map(move |j| (i, j))).collect();
            match rng.random_range(0..3) {
                0 => cells.sort_by_key(|&(_, j)| j),
                1 if !written[0][0].contains('/') && written[0].len() == 1 => cells.shuffle(rng),
                _ => {}
            }
            let row = |&(i, j): &(usize, usize)| {
                let flag = if i % 37 == 36 { "p" } else { "" };
                [texts(&["A", &names[j]]), written[i].clone(), vec![number(values[j][i]), flag.into()]].concat()
            };
            (vec![header], cells.iter().map(row).collect())
        }
        4 if date_names.len() == 1 => {
            let symbols =
                std::iter::once("Ticker".into()).chain(names.iter().flat_map(|name| [name.clone(), name.clone()]));
            let fields = texts(&["Date"]).into_iter().chain(names.iter().flat_map(|_| texts(&["Open", "Close"])));
            (
                vec![symbols.collect(), fields.collect()],
                wide(&|i, j| vec![number(values[j][i] + 1.0), number(values[j][i])], true),
            )
        }
        _ => (vec![[date_names.clone(), names.clone()].concat()], wide(&|i, j| vec![number(values[j][i])], true)),
    }
}

fn text(truth: &Truth, rng: &mut Rng) -> String {
    let delimiter = *[",", ",", ";", "\t", "|", "   "].choose(rng).unwrap();
    let (has_commas, quotes_all) = (delimiter == ";" && rng.random_bool(0.7), rng.random_bool(0.2));
    let number = |value: f64| format!("{value:.2}").replace('.', if has_commas { "," } else { "." });
    let (header, rows) = table(truth, &number, rng);
    let cell = |cell: &String| {
        let needs_quotes = delimiter == "   " && (cell.is_empty() || cell.contains(' '));
        if quotes_all || needs_quotes { format!("\"{cell}\"") } else { cell.clone() }
    };
    let mut lines: Vec<String> =
        header.iter().chain(&rows).map(|row| row.iter().map(cell).collect::<Vec<_>>().join(delimiter)).collect();
    if rng.random_bool(0.3) {
        lines.splice(..0, texts(&["Indicators", ""]));
    }
    if rng.random_bool(0.3) {
        lines.extend(texts(&["", "Source: made up"]));
    }
    lines.join(["\n", "\r\n"].choose(rng).unwrap())
}

#[test]
fn any_panel_survives_any_layout() {
    let (mut rng, mut faults) = (Rng::seed_from_u64(17), vec![]);
    for case in 0..800 {
        let truth = truth(&mut rng);
        let text = text(&truth, &mut rng);
        let mut bytes = text.clone().into_bytes();
        if rng.random_bool(0.1) {
            let mut encoder = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
            encoder.write_all(&bytes).unwrap();
            bytes = encoder.finish().unwrap();
        }
        if let Err(fault) = compare(bytes, &truth) {
            faults.push(format!("case {case}: {fault}\n{}", text.chars().take(300).collect::<String>()));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(10)].join("\n\n"));
}

fn compare(bytes: Vec<u8>, truth: &Truth) -> Result<(), Box<dyn std::error::Error>> {
    let panel = Reader::default().bytes("file.csv", bytes)?.complete(Missing::default())?;
    let has_dates = panel.stamps().iter().copied().eq(truth.dates.iter().map(|&date| Stamp::from(date)));
    let has_values = panel.series() == truth.names.len() && panel.select(&truth.names)?.columns().eq(&truth.values);
    if has_dates && has_values { Ok(()) } else { Err(format!("misread as {}", panel.sample()).into()) }
}
