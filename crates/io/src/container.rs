//! From the bytes of a file to its series. The first bytes, and not the name, tell what a file is.

use crate::plan::Plan;
use crate::table::{By, Cells, Origin, Table, Task};
use crate::{Layout, arrow, series, stata, text, workbook};
use coint_core::{Code, Contents, Demand, Error, Opt, Result, Stated, Warning, listed};
use std::io::{Cursor, Read};
use std::path::Path;

/// A file is held in memory, and takes up to three times its size there.
const LARGEST_FILE: u64 = 8 << 30;
/// An archive may hold a compressed file, which may be a workbook.
const DEEPEST: usize = 2;

#[derive(PartialEq)]
enum Format {
    Gzip,
    Zip,
    Workbook,
    Parquet,
    Arrow,
    Stata,
    Text,
}

impl Format {
    fn of(bytes: &[u8]) -> Self {
        let is_workbook = || {
            let is_part = |name: &str| name.starts_with("xl/") || name == "content.xml";
            zip::ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| archive.file_names().any(is_part))
        };
        match bytes {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'P', b'K', 3, 4, ..] if !is_workbook() => Self::Zip,
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Workbook,
            [b'P', b'A', b'R', b'1', ..] => Self::Parquet,
            [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xff, 0xff, 0xff, 0xff, ..] => Self::Arrow,
            // Before release 117 a file starts with its release, its byte order and a 1.
            [102..=115, 0..=2, 1, ..] => Self::Stata,
            _ if bytes.starts_with(b"<stata_dta>") => Self::Stata,
            _ => Self::Text,
        }
    }
}

/// The series, and the unit of each part if they are read by unit.
pub(crate) fn contents(bytes: Vec<u8>, task: Task<'_>) -> Result<(Contents, Vec<String>)> {
    let mut origin = task.origin.clone();
    let (table, plan) = table(bytes, &mut origin, task.layout, task.demand, task.by, 0)?;
    series::contents(table, plan, Task { origin: &origin, ..task })
}

/// The columns of a matrix, and the labels of its rows if it has any.
pub(crate) fn matrix(bytes: Vec<u8>, origin: &Origin, layout: &Layout) -> Result<(Contents, Option<Vec<String>>)> {
    let (none, mut origin, mut demand) = (|| vec!["none".to_string()], origin.clone(), Demand::default());
    let layout = &Layout { date: none(), key: none(), ..layout.clone() };
    demand.field = Some("*".into());
    let (table, plan) = table(bytes, &mut origin, layout, &demand, By::Nothing, 0)?;
    let labels = table
        .columns
        .iter()
        .find_map(|column| if let Cells::Labels(labels) = &column.cells { Some(labels.entries.clone()) } else { None });
    Ok((series::contents(table, plan, Task { layout, demand: &demand, origin: &origin, by: By::Nothing })?.0, labels))
}

/// A file in an archive takes the place of the `origin`.
fn table(
    bytes: Vec<u8>,
    origin: &mut Origin,
    layout: &Layout,
    demand: &Demand,
    by: By<'_>,
    depth: usize,
) -> Result<(Table, Plan)> {
    layout.date_format.as_deref().map_or(Ok(()), crate::date_column::check_format)?;
    let (format, task) = (Format::of(&bytes), Task { layout, demand, origin, by });
    let typed = |table: Table| Plan::new(&table, task).map(|plan| (table, plan));
    match format {
        Format::Gzip | Format::Zip if depth >= DEEPEST => Err(origin.unreadable("it holds archives within archives")),
        Format::Gzip => {
            let inner =
                read_all(flate2::read::MultiGzDecoder::new(&bytes[..]), 0).map_err(|cause| origin.unreadable(cause))?;
            drop(bytes);
            table(inner, origin, layout, demand, by, depth + 1)
        }
        Format::Zip => {
            let (name, inner, note) = member(&bytes, task)?;
            drop(bytes);
            *origin = Origin { name: format!("{} ({name})", origin.name), ..Origin::of(name.as_ref()) };
            let sheet = layout.sheet.clone().filter(|sheet| *sheet != name);
            let (mut table, plan) = table(inner, origin, &Layout { sheet, ..layout.clone() }, demand, by, depth + 1)?;
            table.reading.extend(note.is_some().then_some(Stated { option: Opt::Sheet, value: name }));
            table.notes.extend(note);
            Ok((table, plan))
        }
        Format::Workbook => workbook::table(&bytes, task),
        Format::Parquet => typed(arrow::parquet(bytes, task)?),
        Format::Arrow => typed(arrow::ipc(&bytes, task)?),
        Format::Stata => typed(stata::table(&bytes, task)?),
        Format::Text => text::table(bytes, task),
    }
}

/// The name and contents of the stated file in an archive, or else of the first that holds dated series.
fn member(bytes: &[u8], task: Task<'_>) -> Result<(String, Vec<u8>, Option<Warning>)> {
    let Task { layout, origin, .. } = task;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| origin.unreadable(cause))?;
    let is_file = |name: &&str| !name.ends_with('/') && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store");
    let names: Vec<String> = archive.file_names().filter(is_file).map(String::from).collect();
    let mut read = |name: &str| {
        let file = archive.by_name(name).map_err(|cause| origin.unreadable(cause))?;
        let size = file.size();
        read_all(file, size).map_err(|cause| origin.unreadable(cause))
    };
    let stated = names.iter().find(|name| Some(*name) == layout.sheet.as_ref());
    if let Some(name) = stated.or(names.first().filter(|_| names.len() == 1)) {
        return Ok((name.clone(), read(name)?, None));
    }
    for name in names.iter().filter(|_| layout.sheet.is_none()) {
        let inner = read(name)?;
        let is_dated = || {
            text::head(&inner, task)
                .is_ok_and(|head| Plan::new(&head, task).is_ok_and(|plan| plan.has_dated_series(&head)))
        };
        if Format::of(&inner) != Format::Text || is_dated() {
            let message = format!("{}: read `{name}` of {}; {} picks another", origin.name, listed(&names), Opt::Sheet);
            return Ok((name.clone(), inner, Some(Warning::new(Code::SkippedLines, message))));
        }
    }
    let sought = layout.sheet.as_ref().map_or("with dated series".into(), |name| format!("`{name}`"));
    Err(Error::input(
        format!("{} has no file {sought}", origin.name),
        format!("pick one of {} with {}", listed(&names), Opt::Sheet),
    ))
}

impl Origin {
    pub fn of(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self { name: "standard input".into(), stem: "stdin".into() };
        }
        let inner = if path.extension().is_some_and(|end| end == "gz") { path.with_extension("") } else { path.into() };
        Self { name: path.display().to_string(), stem: inner.file_stem().unwrap_or_default().to_string_lossy().into() }
    }

    pub fn unreadable(&self, cause: impl std::fmt::Display) -> Error {
        Error::file("read", self.name.as_ref(), cause)
    }
}

/// Reads an `input` of about this `size`, unless it is past the limit.
fn read_all(input: impl Read, size: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= LARGEST_FILE {
        bytes.try_reserve_exact(size as usize + 1)?;
        input.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > LARGEST_FILE {
        return Err(std::io::Error::other(format!("it is larger than the limit of {} GB", LARGEST_FILE >> 30)));
    }
    Ok(bytes)
}

pub(crate) fn load(path: &Path) -> Result<Vec<u8>> {
    if path.is_dir() {
        let help = format!("name the files in it, as in {}", path.join("*.csv").display());
        return Err(Error::input(format!("{} is a folder", path.display()), help));
    }
    let read = || match path == Path::new("-") {
        true => read_all(std::io::stdin(), 0),
        false => read_all(std::fs::File::open(path)?, path.metadata()?.len()),
    };
    read().map_err(|cause| Error::file("read", path, cause))
}
