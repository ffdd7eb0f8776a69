//! Made-up numbers in the layouts of real sources. Beside each file in `layouts/` lies its right panel.

use coint_core::{Dataset, Frequency, Opt, Preparation, Result};
use coint_io::{Files, Layout};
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
    let dates: Vec<String> = read.panel.stamps().iter().map(ToString::to_string).collect();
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
