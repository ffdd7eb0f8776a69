//! Files as providers and spreadsheets write them.

use coint_core::{Frequency, Missing, Panel, Result};
use coint_io::Reader;
use coint_io::polars::prelude::{Column, DataFrame, DataType, IpcWriter, ParquetWriter, SerWriter};
use rand::{RngExt, SeedableRng};

fn read(text: impl AsRef<[u8]>) -> Result<Panel> {
    Reader::default().bytes("file.csv", text.as_ref().to_vec())?.complete(Missing::default())
}

fn describe(panel: &Panel) -> String {
    let series = panel.names().iter().zip(panel.columns()).map(|(name, values)| format!("{name}={values:?}"));
    format!("{}..{} {}", panel.sample().start, panel.sample().end, series.collect::<Vec<_>>().join(" "))
}

fn refusal(outcome: Result<Panel>) -> String {
    outcome
        .map(|panel| describe(&panel))
        .map_or_else(|error| format!("{error} {}", error.help()), |read| panic!("read as {read}"))
}

const METALS: &str = "2024-01-15..2024-01-17 gold=[2050.5, 2028.0, 2006.25] tin=[-1.5, 2.0, 3.0]";

const LAYOUTS: [&str; 14] = [
    "date,gold,tin\n2024-01-15,2050.5,-1.5\n2024-01-16,2028,2\n2024-01-17,2006.25,3",
    "\"\",\"date\",\"gold\",\"tin\"\n\"1\",2024-01-15,2050.5,-1.5\n\"2\",2024-01-16,2028,2\n\"3\",2024-01-17,2006.25,3\n",
    "gold\ttin\n2024-01-15\t2050.5\t-1.5\n2024-01-16\t2028\t2\n2024-01-17\t2006.25\t3\n",
    "\u{feff}sep=;\r\nDatum;gold;tin;\r\n17.01.2024;2.006,25;3;\r\n16.01.2024;2.028;2;\r\n;;;\r\n15.01.2024;2.050,50;-1,5;\r\n",
    "Metal prices\nUpdated,2024-02-01\n\nDay , gold , tin\nUnit,USD,USD\n1/15/24,\"$2,050.50\",(1.5)\n1/16/24,\"$2,028\",2\n1/17/24,\"$2,006.25\",3\nSource: a vault\n",
    "symbol,date,value\ngold,20240115,2050.5\ntin,20240115,-1.5\ngold,20240116,2028\ntin,20240116,2\ngold,20240117,2006.25\ntin,20240117,3\n",
    "Price,Close,Close,Open,Open\nTicker,gold,tin,gold,tin\nDate,,,,\n2024-01-15,2050.5,-1.5,1,1\n2024-01-16,2028,2,1,1\n2024-01-17,2006.25,3,1,1\n",
    "t,gold_open,gold_low,gold_close,tin_open,tin_close\n1705276800,1,1,2050.5,1,-1.5\n1705363200,1,1,2028,1,2\n1705449600,1,1,2006.25,1,3\n",
    "date,gold,flag,tin\n2024-01-12,,,0\n2024-01-15,2050.5,P,-1.5\n2024-01-16,2028,,2\n2024-01-16,2028,,2\n2024-01-17,2006.25,E,3\n2024-01-18,N/A,,.\n",
    "date,gold,tin\n2024-01-15,2050.5,-1.5\n2024-01-16,2028,2\n2024-01-17,2006.25,3\n\nYearly means\ndate,gold,tin\n2023,1943,1\n",
    "date,gold,tin\n2024-01-15,2050.5,-1.5\ndate,gold,tin\n2024-01-16,2028,2\n2024-01-17,2006.25,3\nAverage,2028,1\n",
    "unix,time,gold,tin\n1,2024-01-15 00:00:00+09:00,2050.5,-1.5\n2,2024-01-16 00:00:00+09:00,2028,2\n3,2024-01-17 00:00:00+09:00,2006.25,3\n",
    "gold,tin,when\r2050.5,-1.5,\"Jan 15, 2024\"\r2028,2,\"Jan 16, 2024\"\r2006.25,3,\"Jan 17, 2024\"\r",
    "date,time,gold,tin\n2024.01.15,16:00,2050.5,-1.5\n2024.01.16,16:00,2028,2\n2024.01.17,16:00,2006.25,3\n",
];

#[test]
fn every_layout_gives_the_same_panel() {
    for text in LAYOUTS {
        assert_eq!(read(text).map(|panel| describe(&panel)).as_deref(), Ok(METALS), "{text}");
    }
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(LAYOUTS[2].encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(describe(&read(utf16).unwrap()), METALS);
    assert_eq!(describe(&read(include_bytes!("metals.xlsx")).unwrap()), METALS);
}

#[test]
fn parquet_and_arrow_follow_the_same_rules() {
    let dates = Column::new("day".into(), [19_739, 19_737, 19_738]).cast(&DataType::Date).unwrap();
    let columns = vec![
        Column::new("gold".into(), [2006.25, 2050.5, 2028.0]),
        dates,
        Column::new("tin".into(), [3.0f32, -1.5, 2.0]),
    ];
    let (mut frame, mut parquet, mut arrow) = (DataFrame::new(3, columns).unwrap(), vec![], vec![]);
    ParquetWriter::new(&mut parquet).finish(&mut frame).unwrap();
    IpcWriter::new(&mut arrow).finish(&mut frame).unwrap();
    assert_eq!([&parquet, &arrow].map(|bytes| describe(&read(bytes).unwrap())), [METALS; 2]);
    assert!(refusal(read(&parquet[..parquet.len() / 2])).contains("file.csv"));
}

#[test]
fn a_price_file_gives_one_series_named_after_its_symbol_or_file() {
    let prices = "Date,Open,High,Low,Close,Adj Close,Volume\n2024-01-15,1,4,1,3,2.5,100\n2024-01-16,3,5,2,4,3.5,200\n";
    assert!(describe(&read(prices).unwrap()).ends_with(" file=[2.5, 3.5]"));
    let opens = Reader { field: Some("open".into()), ..Reader::default() }.bytes("ACME.csv", prices.into()).unwrap();
    assert_eq!((&opens.names()[0][..], opens.column(0)), ("ACME", &[1.0, 3.0][..]));
    assert!(
        describe(&read("date,symbol,price,volume\n2024-01-15,XYZ,3,1\n2024-01-16,XYZ,4,1\n").unwrap())
            .ends_with(" XYZ=[3.0, 4.0]")
    );
    let candles = "1705276800000,10,13,9,12,5\n1705363200000,12,12.5,7,8,6\n1705449600000,8,11,8,10,7\n1705536000000,10,15,9,14,8\n";
    assert_eq!(describe(&read(candles).unwrap()), "2024-01-15..2024-01-18 file=[12.0, 8.0, 10.0, 14.0]");
}

#[test]
fn faults_are_named_with_their_way_out() {
    let faults: [(&[u8], &[&str]); 10] = [
        (b"date,a\n2024-01-15,1\n2024-01-16,halted\n", &["`a`", "halted", "2024-01-16", "`na: halted`"]),
        (b"date,a\n2024-01-15,1\n2024-01-16,inf\n", &["`a`", "2024-01-16"]),
        (b"date,a\n2024-01-15,1\n2024-01-15,2\n", &["two values", "2024-01-15"]),
        (b"date,a,b\n2024-01-15,1,2\n2024-01-16,1\n2024-01-17,1,2\n", &["line 3", "2 cells"]),
        (b"date,a\n2024-01-15,1\n2024-02-30,2\n2024-03-01,3\n", &["line 3", "2024-02-30"]),
        (b"date,a\n2024-01-1x,1\n2024-01-16,2\n2024-01-17,3\n", &["line 2", "2024-01-1x"]),
        (b"date,a\n2024-01-15,1\n,2\n2024-01-17,3\n", &["line 3", "no date"]),
        (b"date,a\n01/02/2024,1\n02/03/2024,2\n03/04/2024,3\n", &["`date_format`"]),
        (b"date,a\n2024-01-15,\"1,234\"\n2024-01-16,\"1,240\"\n", &["`decimal: comma`"]),
        (b"date,a\n2024-01-15,1\n2024-01-16,\xa32\n", &["`encoding: windows-1252`"]),
    ];
    for (text, words) in faults {
        let message = refusal(read(text));
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn files_are_joined_on_their_dates() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, days: &mut dyn Iterator<Item = u32>| {
        let path = folder.path().join(name);
        std::fs::write(
            &path,
            days.fold("Date,Close\n".to_string(), |text, day| text + &format!("2024-01-{day:02},{day}\n")),
        )
        .unwrap();
        path
    };
    let (all, weekdays) =
        (file("coin.csv", &mut (1..=31)), file("stock.csv", &mut (3..=31).filter(|day| day % 7 != 6 && day % 7 != 0)));
    let (halted, weekly) =
        (file("halted.csv", &mut (1..=9).chain(20..=31)), file("weekly.csv", &mut (5..=31).step_by(7)));
    let joined = Reader::default().panel(&[&all, &weekdays]).unwrap();
    assert!(joined.names() == ["coin", "stock"] && joined.column(0) == joined.column(1) && joined.rows() == 21);
    assert!(joined.notes().iter().any(|note| note.message.contains("dropped 8 dates")));
    assert!(
        refusal(Reader::default().panel(&[&all, &halted])).contains("`halted` is blank for 10 rows, from 2024-01-10")
    );
    assert_eq!(
        Reader { missing: Missing::Fill, ..Reader::default() }.panel(&[&all, &halted]).unwrap().column(1)[15],
        9.0
    );
    assert!(refusal(Reader::default().panel(&[&all, &weekly])).contains("resample: weekly"));
    let resampled = Reader { resample: Some(Frequency::Weekly), ..Reader::default() }.panel(&[&all, &weekly]).unwrap();
    assert_eq!(
        describe(&resampled),
        "2024-01-05..2024-01-26 coin=[7.0, 14.0, 21.0, 28.0] weekly=[5.0, 12.0, 19.0, 26.0]"
    );
}

#[test]
fn a_long_file_reads_the_same_with_and_without_quotes() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(4);
    let values: Vec<f64> = (0..60_000)
        .map(|_| f64::from(rng.random_range(-99_999..9_999_999)) / 10f64.powi(rng.random_range(0..7)))
        .collect();
    for quote in ["", "\""] {
        let rows = values
            .chunks(2)
            .enumerate()
            .map(|(i, row)| format!("{},{quote}{}{quote},{}\r\n", 1_700_000_000 + 60 * i, row[0], row[1]));
        let panel = read("time,a,b\r\n".to_string() + &rows.collect::<String>()).unwrap();
        assert!(values.iter().enumerate().all(|(i, &value)| panel.column(i % 2)[i / 2] == value));
    }
}

#[test]
fn damaged_files_give_a_finite_panel_or_an_error() {
    let (mut rng, mut read_well) = (rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(5), 0);
    for _ in 0..6000 {
        let mut bytes = LAYOUTS[rng.random_range(0..LAYOUTS.len())].as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let (start, noise) =
                (rng.random_range(0..bytes.len() - 3), b"0199,;\"\n\t:/-.eQ \xff\xc3"[rng.random_range(0..18)]);
            bytes.splice(start..start + rng.random_range(0..3), vec![noise; rng.random_range(0..3)]);
        }
        read_well += usize::from(
            read(&bytes).inspect(|panel| assert!(panel.columns().flatten().all(|value| value.is_finite()))).is_ok(),
        );
    }
    assert!((600..5400).contains(&read_well));
}
