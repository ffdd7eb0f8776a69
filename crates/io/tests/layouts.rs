//! Made-up numbers in the layouts of real sources. Beside each file in `layouts/` lies its right panel.

use coint_core::{Dataset, Frequency, Opt, Preparation, Result};
use coint_io::{Files, Layout, Reader};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::io::Write;
use std::path::{Path, PathBuf};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/layouts")
}

fn read(path: &Path, layout: Layout, preparation: &Preparation) -> Result<Dataset> {
    preparation.dataset(&Files { layout, ..Files::new([path]) })
}

fn refusal(outcome: Result<Dataset>) -> String {
    outcome.map_or_else(|error| format!("{error} {}", error.help()), |read| panic!("read as {}", read.panel.sample()))
}

/// The dates and the series of a plain file, which is parsed here so that the reader does not vouch for itself.
fn assert_is(read: &Dataset, expected: &Path) {
    let records: Vec<_> =
        csv::Reader::from_path(expected).unwrap().into_records().map(|record| record.unwrap()).collect();
    let dates: Vec<String> = read.panel.stamps().iter().map(|stamp| stamp.exact().to_string()).collect();
    assert_eq!(dates, records.iter().map(|record| &record[0]).collect::<Vec<_>>(), "{expected:?}");
    assert_eq!(read.panel.series(), records[0].len() - 1, "{expected:?}");
    for (j, column) in read.panel.columns().enumerate() {
        let is_near = |(value, record): (&f64, &csv::StringRecord)| {
            (value / record[j + 1].parse::<f64>().unwrap() - 1.0).abs() < 1e-6
        };
        assert!(column.iter().zip(&records).all(is_near), "{expected:?}");
    }
}

#[test]
fn each_layout_gives_its_panel_and_again_when_its_reading_is_stated() {
    let paths = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<PathBuf> = paths.filter(|path| !path.to_string_lossy().ends_with(".expected.csv")).collect();
    assert!(paths.len() >= 40);
    for path in paths {
        let kind = path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let (mut layout, mut preparation) = (Layout::default(), Preparation::default());
        match kind {
            "comma-in-name" => preparation.columns = vec!["Oil".into(), " south".into()],
            "local-days" => preparation.resample = Some(Frequency::Daily),
            "sentinel" | "single-precision-mark" => {
                assert!(refusal(read(&path, layout.clone(), &preparation)).contains("`na: -99.99`"));
                layout.na = vec!["-99.99".into()];
            }
            "unclosed-quote" => {
                assert!(refusal(read(&path, layout, &preparation)).contains("line 11: a quote opens"));
                continue;
            }
            _ => {}
        }
        let expected = folder().join(format!("{kind}.expected.csv"));
        let inferred = read(&path, layout.clone(), &preparation).unwrap_or_else(|error| panic!("{kind}: {error}"));
        assert_is(&inferred, &expected);
        for stated in &inferred.readings[0].options {
            let (text, list) = (Some(stated.value.clone()), stated.value.split(',').map(String::from));
            match stated.option {
                Opt::Date => layout.date = list.collect(),
                Opt::Key => layout.key = list.collect(),
                Opt::HeaderRow => layout.header_row = list.map(|row| row.parse().unwrap()).collect(),
                Opt::Field => preparation.field = text,
                Opt::Sheet => layout.sheet = text,
                Opt::Delimiter => layout.delimiter = text,
                other => panic!("{other}"),
            }
        }
        let stated = read(&path, layout, &preparation).unwrap_or_else(|error| panic!("{kind}, stated: {error}"));
        assert_is(&stated, &expected);
        assert_eq!((stated.panel.names(), &stated.readings), (inferred.panel.names(), &inferred.readings), "{kind}");
    }
}

#[test]
fn an_archive_gives_its_table_and_a_wildcard_its_files() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("download.zip");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    let table = std::fs::read(folder().join("dates-across.csv")).unwrap();
    for (name, bytes) in [("Metadata.csv", &b"Code,Region\nNOR,North\nSOU,South\n"[..]), ("data/API.csv", &table)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
    let found = read(&scratch.path().join("*.zip"), Layout::default(), &Preparation::default()).unwrap();
    assert_is(&found, &folder().join("dates-across.expected.csv"));
    let other = Layout { sheet: Some("other.csv".into()), ..Layout::default() };
    assert!(refusal(read(&path, other, &Preparation::default())).contains("`data/API.csv`"));
    assert!(
        refusal(read(&scratch.path().join("*.csv"), Layout::default(), &Preparation::default()))
            .contains("no file matches")
    );
}

#[test]
fn a_container_that_is_cut_short_is_refused_by_name() {
    let scratch = tempfile::tempdir().unwrap();
    for name in ["compressed.csv.gz", "stats-format.dta", "stream.arrow", "odd-column.feather", "merged-header.xlsx"] {
        let (bytes, path) = (std::fs::read(folder().join(name)).unwrap(), scratch.path().join(name));
        for share in [2, 5, 8] {
            std::fs::write(&path, &bytes[..bytes.len() * share / 10]).unwrap();
            assert!(refusal(read(&path, Layout::default(), &Preparation::default())).contains(name));
        }
    }
}

#[test]
fn damaged_text_in_any_layout_gives_a_finite_panel_or_an_error() {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !path.to_string_lossy().contains(".expected."));
    paths.sort();
    let texts: Vec<String> = paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    const ROUNDS: usize = 3000;
    let noise = [
        "", "", ",", ";", "\"", "\n", "\n\n", " ", "0", "99999999", "-", ":", "Q", "é", "date", "1e300", "2020", ",,,",
    ];
    let (mut rng, mut read_well) = (rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(6), 0);
    for _ in 0..ROUNDS {
        let lines = texts.choose(&mut rng).unwrap().lines().take(rng.random_range(1..30));
        let mut bytes = lines.collect::<Vec<_>>().join("\n").into_bytes();
        for _ in 0..rng.random_range(0..5) {
            let reach = if rng.random_bool(0.5) { bytes.len().min(60) } else { bytes.len() };
            let start = rng.random_range(0..=reach);
            bytes.splice(
                start..bytes.len().min(start + rng.random_range(0..6)),
                noise.choose(&mut rng).unwrap().bytes(),
            );
        }
        let mut stated = |choices: &[&str]| {
            choices.choose(&mut rng).into_iter().flat_map(|list| list.split_terminator(',')).map(String::from).collect()
        };
        let dates = [
            "",
            "",
            "",
            "",
            "none",
            "across",
            "column1",
            "column1,column2",
            "column2,across",
            "column1,column2,column3",
        ];
        let (date, key) = (stated(&dates), stated(&["", "", "", "", "none", "column1", "column2,column2"]));
        let header_row = Vec::from_iter(rng.random_bool(0.2).then(|| rng.random_range(0..4)));
        let resample =
            [None, None, None, Some(Frequency::Monthly), "5min".parse().ok()].choose(&mut rng).copied().flatten();
        let reader = Reader { date, key, header_row, resample, ..Reader::default() };
        if let Ok(panel) = reader.bytes("file.csv", bytes).and_then(|ragged| ragged.complete(reader.missing)) {
            assert!(panel.columns().flatten().all(|value| value.is_finite()));
            read_well += 1;
        }
    }
    assert!((ROUNDS / 20..ROUNDS / 2).contains(&read_well), "{read_well}");
}
