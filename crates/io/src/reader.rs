//! The options of the command line as one value.

use crate::container;
use crate::table::{By, Origin, Task};
use crate::{Decimal, Files, Layout};
use coint_core::{Contents, Demand, Frequency, Missing, Panel, Preparation, Ragged, Result, Source};
use polars::prelude::DataFrame;
use std::collections::BTreeMap;
use std::path::Path;

/// Reads one file with the default settings.
pub fn read(path: impl AsRef<Path>) -> Result<Panel> {
    Reader::default().panel(&[path])
}

/// How to turn files or a frame into a panel: a [`Layout`] and a [`Preparation`] in one value.
///
/// ```
/// let text = "Date;Gold;Silver\n03.01.2024;2.041,50;23,00\n02.01.2024;2.059,00;23,65\n";
/// let reader = coint_io::Reader { date_format: Some("dmy".into()), ..Default::default() };
/// let panel = reader.bytes("metals.csv", text.into())?.complete(reader.missing)?;
/// assert_eq!(panel.column(0), [2059.0, 2041.5]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Reader {
    /// The series to keep, in this order; `*` stands for any text. With none, all.
    pub columns: Vec<String>,
    /// The first date, or period such as `2020` or `2020Q3`.
    pub from: Option<String>,
    /// The last date or period.
    pub to: Option<String>,
    /// Take natural logarithms.
    pub log: bool,
    /// New columns, each as `NAME = EXPRESSION`.
    pub define: Vec<String>,
    /// Keep the last value of each period.
    pub resample: Option<Frequency>,
    /// What to do about blanks.
    pub missing: Missing,
    /// The column to take from a price file, in place of the adjusted close, close or price.
    pub field: Option<String>,
    /// The column or columns of dates, `across` or `none`.
    pub date: Vec<String>,
    /// The columns that tell the series of a long table apart, or `none`.
    pub key: Vec<String>,
    /// The lines of the header, counted from 1. `[0]` says that there is none.
    pub header_row: Vec<usize>,
    /// What separates the cells of text: one character, `tab` or `space`.
    pub delimiter: Option<String>,
    /// Further marks for a missing value.
    pub na: Vec<String>,
    /// `dmy`, `mdy`, `ymd`, or a chrono pattern such as `%d/%m/%Y`.
    pub date_format: Option<String>,
    /// The decimal mark, where a file does not show it.
    pub decimal: Option<Decimal>,
    /// The encoding of text without a byte-order mark, if it is not UTF-8.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Contents that stand in for the files of these names.
    pub embedded: &'static [(&'static str, &'static [u8])],
}

impl Reader {
    /// How the series are shaped.
    pub fn preparation(&self) -> Preparation {
        let Self { field, define, columns, from, to, log, resample, missing, .. } = self.clone();
        Preparation { field, define, columns, from, to, log, resample, missing, ..Preparation::default() }
    }

    /// What is stated about the tables.
    pub fn layout(&self) -> Layout {
        let Self { date, key, header_row, delimiter, na, date_format, decimal, encoding, sheet, .. } = self.clone();
        Layout { date, key, header_row, delimiter, na, date_format, decimal, encoding, sheet }
    }

    fn files<File: AsRef<Path>>(&self, paths: &[File]) -> Files {
        Files { layout: self.layout(), embedded: self.embedded, ..Files::new(paths) }
    }

    /// The series of all files on the dates that all of them cover.
    pub fn panel<File: AsRef<Path>>(&self, files: &[File]) -> Result<Panel> {
        self.preparation().panel(&self.files(files))
    }

    /// The series of all files on the union of their dates.
    pub fn ragged<File: AsRef<Path>>(&self, files: &[File]) -> Result<Ragged> {
        self.preparation().ragged(&self.files(files))
    }

    /// The series in the contents of a file called `name`.
    pub fn bytes(&self, name: &str, bytes: Vec<u8>) -> Result<Ragged> {
        let (bytes, origin) = (std::cell::Cell::new(bytes), Origin::of(name.as_ref()));
        let (layout, origin) = (&self.layout(), &origin);
        let read =
            |demand: &Demand| container::contents(bytes.take(), Task { layout, demand, origin, by: By::Nothing });
        self.preparation().ragged(&With(|demand: &Demand| Ok(read(demand)?.0)))
    }

    /// The series in a polars frame, under the same rules as for a file.
    pub fn frame(&self, frame: &DataFrame) -> Result<Ragged> {
        self.preparation().ragged(&self.source(frame))
    }

    /// A polars frame under this layout, for any [`Preparation`] to read.
    pub fn source<'a>(&self, frame: &'a DataFrame) -> impl Source + use<'a> {
        Polars(frame, self.layout())
    }

    /// The names and rows of a square matrix; see [`Files::matrix`].
    pub fn matrix(&self, path: &Path) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
        self.files(&[path]).matrix(path)
    }

    /// The group of each series; see [`Files::groups`].
    pub fn groups(&self, path: &Path) -> Result<BTreeMap<String, String>> {
        self.files(&[path]).groups(path)
    }
}

struct Polars<'a>(&'a DataFrame, Layout);

impl Source for Polars<'_> {
    fn contents(&self, demand: &Demand) -> Result<Contents> {
        Ok(crate::arrow::of_polars(self.0, &self.1, By::Nothing, demand)?.0)
    }

    fn contents_by_unit(&self, by: Option<&str>, demand: &Demand) -> Result<(Contents, Vec<String>)> {
        crate::arrow::of_polars(self.0, &self.1, by.into(), demand)
    }
}

/// A function as a source.
pub(crate) struct With<Read>(pub Read);

impl<Read: Fn(&Demand) -> Result<Contents>> Source for With<Read> {
    fn contents(&self, demand: &Demand) -> Result<Contents> {
        self.0(demand)
    }
}
