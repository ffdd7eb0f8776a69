//! From the bytes of a file to its series.

use crate::sheet::Sheet;
pub(crate) use crate::sheet::Source as Origin;
use crate::{Layout, frame, text, workbook};
use coint_core::{Contents, Demand, Error, Result};
use std::io::Read;
use std::path::Path;

/// A file is held in memory, and takes up to three times its size there.
const LARGEST_FILE: u64 = 8 << 30;

pub(crate) struct Old<'a> {
    layout: &'a Layout,
    pub demand: &'a Demand,
}

impl std::ops::Deref for Old<'_> {
    type Target = Layout;
    fn deref(&self) -> &Layout {
        self.layout
    }
}

impl Old<'_> {
    pub fn wants(&self, name: &str, origin: &Origin) -> bool {
        self.demand.wants(name) || self.demand.wants(&format!("{}.{name}", origin.stem))
    }
}

pub(crate) fn contents(bytes: Vec<u8>, origin: &Origin, layout: &Layout, demand: &Demand) -> Result<Contents> {
    let reader = Old { layout, demand };
    sheet_of(&reader, bytes, origin)?.into_series(&reader, origin)
}

pub(crate) fn of_frame(frame: &polars::prelude::DataFrame, layout: &Layout, demand: &Demand) -> Result<Contents> {
    let (reader, origin) = (Old { layout, demand }, Origin { name: "the data frame".into(), stem: "series".into() });
    frame::sheet(frame, &reader, &origin)?.into_series(&reader, &origin)
}

pub(crate) fn matrix(bytes: Vec<u8>, origin: &Origin, layout: &Layout) -> Result<(Contents, Option<Vec<String>>)> {
    let reader = Old { layout, demand: &Demand::default() };
    let sheet = sheet_of(&reader, bytes, origin)?;
    let labels = sheet.texts.first().map(|labels| labels.entries.clone());
    Ok((sheet.into_series(&reader, origin)?, labels))
}

fn sheet_of(reader: &Old, bytes: Vec<u8>, source: &Origin) -> Result<Sheet> {
    reader.date_format.as_deref().map_or(Ok(()), crate::date_column::check_format)?;
    match frame::decode(bytes) {
        Ok(frame) => {
            frame::sheet(&frame.map_err(|cause| Error::file("read", source.name.as_ref(), cause))?, reader, source)
        }
        Err(bytes) if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") => {
            let (csv, note) = workbook::to_csv(bytes, reader.sheet.as_deref(), source)?;
            let layout = &Layout { encoding: None, ..reader.layout.clone() };
            let mut sheet = text::sheet(csv, &Old { layout, demand: reader.demand }, source)?;
            sheet.notes.extend(note);
            Ok(sheet)
        }
        Err(bytes) => text::sheet(bytes, reader, source),
    }
}

impl Origin {
    pub fn of(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self { name: "standard input".into(), stem: "stdin".into() };
        }
        Self { name: path.display().to_string(), stem: path.file_stem().unwrap_or_default().to_string_lossy().into() }
    }
}

pub(crate) fn load(path: &Path) -> Result<Vec<u8>> {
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
