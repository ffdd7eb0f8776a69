use crate::number::{Decimal, clean};
use crate::sheet::{Series, Sheet, Source};
use crate::{frame, text, workbook};
use coint_core::{Code, Error, Frequency, Missing, Panel, Ragged, Result, Warning, matches_any};
use polars::prelude::DataFrame;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;

/// A file is held in memory, and takes up to three times its size there.
const LARGEST_FILE: u64 = 8 << 30;

/// Reads one file with the default settings.
pub fn read(path: impl AsRef<Path>) -> Result<Panel> {
    Reader::default().panel(&[path])
}

/// How to turn files into a panel: delimited text, spreadsheets, Parquet and Arrow. `-` is standard input.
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
    /// Series that `log` leaves as they are unless they are always positive, such as dummies.
    pub log_optional: Vec<String>,
    /// Keep the last value of each period.
    pub resample: Option<Frequency>,
    /// What to do about blanks.
    pub missing: Missing,
    /// The column to take from a price file, in place of the adjusted close, close or price.
    pub field: Option<String>,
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
    /// The series of all files on the dates that all of them cover.
    pub fn panel<File: AsRef<Path>>(&self, files: &[File]) -> Result<Panel> {
        self.ragged(files)?.complete(self.missing)
    }

    /// The series of all files on the union of their dates.
    pub fn ragged<File: AsRef<Path>>(&self, files: &[File]) -> Result<Ragged> {
        let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
        let one = |path: &&Path| {
            let source = source(path);
            Ok((self.sheet_of(self.load(path)?, &source)?.into_series(self, &source)?, source))
        };
        let tables: Vec<Result<_>> =
            if files.len() == 1 { files.iter().map(one).collect() } else { files.par_iter().map(one).collect() };
        self.joined(tables.into_iter().collect::<Result<_>>()?)
    }

    /// The series in the contents of a file called `name`.
    pub fn bytes(&self, name: &str, bytes: Vec<u8>) -> Result<Ragged> {
        let source = source(name.as_ref());
        self.joined(vec![(self.sheet_of(bytes, &source)?.into_series(self, &source)?, source)])
    }

    /// The series in a polars frame, under the same rules as for a file.
    pub fn frame(&self, frame: &DataFrame) -> Result<Ragged> {
        let source = Source { name: "the data frame".into(), stem: "series".into() };
        self.joined(vec![(frame::sheet(frame, self, &source)?.into_series(self, &source)?, source)])
    }

    /// The names and rows of a square matrix, such as a covariance matrix, whose header names its columns.
    pub fn matrix(&self, path: &Path) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
        let source = source(path);
        let whole = Self { columns: vec![], log: false, ..self.clone() };
        let sheet = whole.sheet_of(self.load(path)?, &source)?;
        let labels = sheet.texts.first().cloned();
        let panel = whole.joined(vec![(sheet.into_series(&whole, &source)?, source)])?.complete(Missing::Drop)?;
        let row_of = |(i, name): (usize, &String)| {
            labels.as_ref().map_or(Some(i), |labels| labels.entries.iter().position(|label| label == name))
        };
        let rows = panel
            .names()
            .iter()
            .enumerate()
            .map(row_of)
            .collect::<Option<Vec<_>>>()
            .filter(|_| panel.rows() == panel.series());
        let rows = rows.ok_or_else(|| {
            Error::input(
                format!("{} is not a square matrix without blanks", path.display()),
                "give it one row for each column, under the same name",
            )
        })?;
        Ok((
            panel.names().to_vec(),
            rows.iter().map(|&row| panel.columns().map(|column| column[row]).collect()).collect(),
        ))
    }

    /// The group of each series, from a text file with a name and then its group on each line.
    pub fn groups(&self, path: &Path) -> Result<BTreeMap<String, String>> {
        let (bytes, mut groups) = (self.load(path)?, BTreeMap::new());
        let text = self.text_encoding()?.decode(&bytes).0;
        let delimiter = b",;\t"
            .iter()
            .copied()
            .max_by_key(|&mark| text.lines().filter(|line| line.contains(char::from(mark))).count());
        for record in crate::layout::records(text.as_bytes(), delimiter.unwrap_or(b','))
            .byte_records()
            .map_while(std::result::Result::ok)
        {
            let [name, group] = [0, 1].map(|column| clean(record.get(column).unwrap_or_default()).into_owned());
            if let Some(other) = (!group.is_empty())
                .then(|| groups.insert(name.clone(), group.clone()))
                .flatten()
                .filter(|other| *other != group)
            {
                return Err(Error::input(
                    format!("{}: `{name}` is in both `{other}` and `{group}`", path.display()),
                    "give each series one group",
                ));
            }
        }
        if groups.is_empty() {
            return Err(Error::input(
                format!("{} names no group", path.display()),
                "write a series and its group on each line, as in AAPL,technology",
            ));
        }
        Ok(groups)
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>> {
        self.embedded
            .iter()
            .find(|(name, _)| Path::new(name) == path)
            .map_or_else(|| load(path), |(_, bytes)| Ok(bytes.to_vec()))
    }

    fn sheet_of(&self, bytes: Vec<u8>, source: &Source) -> Result<Sheet> {
        self.date_format.as_deref().map_or(Ok(()), crate::date_column::check_format)?;
        match frame::decode(bytes) {
            Ok(frame) => {
                frame::sheet(&frame.map_err(|cause| Error::file("read", source.name.as_ref(), cause))?, self, source)
            }
            Err(bytes) if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") => {
                let (csv, note) = workbook::to_csv(bytes, self.sheet.as_deref(), source)?;
                let mut sheet = text::sheet(csv, &Self { encoding: None, ..self.clone() }, source)?;
                sheet.notes.extend(note);
                Ok(sheet)
            }
            Err(bytes) => text::sheet(bytes, self, source),
        }
    }

    /// A name that several files share is prefixed with its file's.
    fn joined(&self, tables: Vec<(Series, Source)>) -> Result<Ragged> {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for (series, _) in &tables {
            series.parts.iter().flat_map(Ragged::names).for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        }
        let (mut parts, mut available, mut notes) = (vec![], vec![], vec![]);
        for (series, source) in tables {
            if series.parts.is_empty() && series.unread.is_empty() {
                return Err(Error::input(
                    format!("{} has no column of numbers", source.name),
                    "check the file, or leave it out",
                ));
            }
            if series.parts.first().is_some_and(|part| !part.stamps()[0].is_dated()) {
                notes.push(Warning::new(
                    Code::Undated,
                    format!("{} has no dates, so its rows are taken in order", source.name),
                ));
            }
            let distinct = |name: &str| match uses[name] {
                1 => name.into(),
                _ if name == source.stem => source.name.clone(),
                _ => format!("{}.{name}", source.stem),
            };
            parts.extend(series.parts.into_iter().map(|part| part.renamed(distinct)));
            available.extend(series.unread);
            notes.extend(series.notes);
        }
        available.splice(..0, parts.iter().flat_map(Ragged::names).cloned());
        coint_core::select(&available, &self.columns)?;
        let mut ragged = Ragged::join(parts)?.with_notes(notes);
        if !self.columns.is_empty() {
            ragged = ragged.select(&self.columns)?;
        }
        if self.log { ragged.log(&self.log_optional) } else { Ok(ragged) }
    }

    pub(crate) fn wants(&self, name: &str, source: &Source) -> bool {
        self.columns.is_empty()
            || matches_any(&self.columns, name)
            || self.columns.contains(&format!("{}.{name}", source.stem))
    }

    pub(crate) fn text_encoding(&self) -> Result<&'static encoding_rs::Encoding> {
        let label = self.encoding.as_deref().unwrap_or("utf-8");
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            Error::usage(format!("`{label}` is not an encoding"), "use a name such as utf-8, windows-1252 or shift_jis")
        })
    }
}

fn source(path: &Path) -> Source {
    if path == Path::new("-") {
        return Source { name: "standard input".into(), stem: "stdin".into() };
    }
    Source { name: path.display().to_string(), stem: path.file_stem().unwrap_or_default().to_string_lossy().into() }
}

fn load(path: &Path) -> Result<Vec<u8>> {
    if path.is_dir() {
        let help = format!("name the files in it, as in {}", path.join("*.csv").display());
        return Err(Error::input(format!("{} is a folder", path.display()), help));
    }
    let read = || {
        let too_large = || std::io::Error::other(format!("it is larger than the limit of {} GB", LARGEST_FILE >> 30));
        let (input, size): (Box<dyn Read>, u64) = match path == Path::new("-") {
            true => (Box::new(std::io::stdin()), 0),
            false => (Box::new(std::fs::File::open(path)?), path.metadata()?.len()),
        };
        let mut bytes = Vec::new();
        if size <= LARGEST_FILE {
            bytes.try_reserve_exact(size as usize + 1)?;
            input.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > LARGEST_FILE { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|cause: std::io::Error| Error::file("read", path, cause))
}
