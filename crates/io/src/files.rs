//! Files as a source of series.

use crate::Layout;
use crate::container;
use crate::number::clean;
use crate::reader::With;
use crate::table::{By, Origin, Task};
use coint_core::{Contents, Demand, Error, Missing, Preparation, Result, Source};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// Files whose series are joined on their dates. `-` is standard input, and `*` or `?` in a path that does not
/// exist is a wildcard.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Files {
    /// Where they are.
    pub paths: Vec<PathBuf>,
    /// What is stated about their tables.
    pub layout: Layout,
    /// Contents that stand in for the files of these names.
    #[serde(skip)]
    pub embedded: &'static [(&'static str, &'static [u8])],
}

impl Source for Files {
    fn contents(&self, demand: &Demand) -> Result<Contents> {
        let tables = self.tables(By::Nothing, demand)?.into_iter().map(|(contents, _, origin)| (contents, origin));
        Ok(together(told_apart(tables.collect())))
    }

    /// Further files bring further units, or further variables of the same ones.
    fn contents_by_unit(&self, by: Option<&str>, demand: &Demand) -> Result<(Contents, Vec<String>)> {
        let (tables, units): (Vec<_>, Vec<_>) =
            self.tables(by.into(), demand)?.into_iter().map(|(contents, units, _)| (contents, units)).unzip();
        Ok((together(tables), units.concat()))
    }
}

impl Files {
    /// The files at `paths`, with nothing stated about them.
    pub fn new<File: AsRef<Path>>(paths: impl IntoIterator<Item = File>) -> Self {
        Self { paths: paths.into_iter().map(|path| path.as_ref().into()).collect(), ..Self::default() }
    }

    /// The paths with their wildcards expanded, which the shells of Windows leave to the program.
    pub fn expanded(&self) -> Result<Vec<PathBuf>> {
        let mut paths = vec![];
        for path in &self.paths {
            let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists()) else {
                paths.push(path.clone());
                continue;
            };
            let before = paths.len();
            // Brackets are part of names here, as they are in those shells.
            let found = glob::glob(&pattern.replace('[', "[[]")).map_err(|cause| Error::file("read", path, cause))?;
            for entry in found {
                paths.push(entry.map_err(|cause| Error::file("read", path, cause))?);
            }
            if paths.len() == before {
                return Err(Error::file("read", path, "no file matches"));
            }
        }
        Ok(paths)
    }

    /// The names and rows of a square matrix, such as a covariance matrix, whose header names its columns.
    pub fn matrix(&self, path: &Path) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
        let (contents, labels) = container::matrix(self.load(path)?, &Origin::of(path), &self.layout)?;
        let panel = Preparation { missing: Missing::Drop, ..Preparation::default() }
            .panel(&With(|_: &Demand| Ok(contents.clone())))?;
        let row_of = |(i, name): (usize, &String)| {
            labels.as_ref().map_or(Some(i), |labels| labels.iter().position(|label| label == name))
        };
        let rows: Option<Vec<usize>> = panel.names().iter().enumerate().map(row_of).collect();
        let rows = rows.filter(|_| panel.rows() == panel.series()).ok_or_else(|| {
            let message = format!("{} is not a square matrix without blanks", path.display());
            Error::input(message, "give it one row for each column, under the same name")
        })?;
        let row = |&row: &usize| panel.columns().map(|column| column[row]).collect();
        Ok((panel.names().to_vec(), rows.iter().map(row).collect()))
    }

    /// The group of each series, from a text file with a name and then its group on each line.
    pub fn groups(&self, path: &Path) -> Result<BTreeMap<String, String>> {
        let (bytes, mut groups) = (self.load(path)?, BTreeMap::new());
        let text = self.layout.text_encoding()?.decode(&bytes).0;
        let lines_with = |mark: &u8| text.lines().filter(|line| line.contains(char::from(*mark))).count();
        let delimiter = b",;\t".iter().copied().max_by_key(lines_with).unwrap_or(b',');
        for record in
            crate::lines::records(text.as_bytes(), delimiter).byte_records().map_while(std::result::Result::ok)
        {
            let [name, group] = [0, 1].map(|column| clean(record.get(column).unwrap_or_default()).into_owned());
            let other = (!group.is_empty()).then(|| groups.insert(name.clone(), group.clone())).flatten();
            if let Some(other) = other.filter(|other| *other != group) {
                let message = format!("{}: `{name}` is in both `{other}` and `{group}`", path.display());
                return Err(Error::input(message, "give each series one group"));
            }
        }
        if groups.is_empty() {
            let help = "write a series and its group on each line, as in AAPL,technology";
            return Err(Error::input(format!("{} names no group", path.display()), help));
        }
        Ok(groups)
    }

    fn tables(&self, by: By<'_>, demand: &Demand) -> Result<Vec<(Contents, Vec<String>, Origin)>> {
        let paths = self.expanded()?;
        let one = |path: &PathBuf| {
            let origin = Origin::of(path);
            let task = Task { layout: &self.layout, demand, origin: &origin, by };
            let (contents, units) = container::contents(self.load(path)?, task)?;
            Ok((contents, units, origin))
        };
        let tables: Vec<Result<_>> =
            if paths.len() == 1 { paths.iter().map(one).collect() } else { paths.par_iter().map(one).collect() };
        tables.into_iter().collect()
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>> {
        let embedded = self.embedded.iter().find(|(name, _)| Path::new(name) == path);
        embedded.map_or_else(|| container::load(path), |(_, bytes)| Ok(bytes.to_vec()))
    }
}

/// A name that several files share is prefixed with its file's.
fn told_apart(mut tables: Vec<(Contents, Origin)>) -> Vec<Contents> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for (contents, _) in tables.iter().filter(|_| tables.len() > 1) {
        for name in contents.parts.iter().flat_map(|part| &part.names).chain(&contents.unread) {
            *uses.entry(name.clone()).or_default() += 1;
        }
    }
    for (contents, origin) in &mut tables {
        let names = contents.parts.iter_mut().flat_map(|part| &mut part.names).chain(&mut contents.unread);
        for name in names.filter(|name| uses.get(*name).is_some_and(|&uses| uses > 1)) {
            *name = if *name == origin.stem { origin.name.clone() } else { format!("{}.{name}", origin.stem) };
        }
    }
    tables.into_iter().map(|(contents, _)| contents).collect()
}

fn together(tables: Vec<Contents>) -> Contents {
    let mut all = Contents::default();
    for contents in tables {
        all.parts.extend(contents.parts);
        all.unread.extend(contents.unread);
        all.notes.extend(contents.notes);
        all.readings.extend(contents.readings);
    }
    all
}
