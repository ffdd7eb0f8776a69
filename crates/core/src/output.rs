//! Writing files without losing any.

use crate::{Error, Result};
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Linux gives up on a chain of links at this length.
const MOST_LINKS: usize = 40;

/// What a path leads to, once its links are followed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    /// Standard output, as `/dev/stdout` names it.
    StandardOutput,
    /// A device, a pipe or a descriptor that is already open. It is appended to, and never replaced.
    Stream(PathBuf),
    /// A regular file, which need not exist yet, by its canonical path.
    File(PathBuf),
}

impl Destination {
    /// Finds where `path` leads, and checks that it can be written, so that a long job does not learn so at its end.
    pub fn checked(path: &Path) -> Result<Self> {
        let check = || {
            let destination = Self::of(path)?;
            if let Self::File(target) = &destination {
                draft(target)?;
            }
            Ok(destination)
        };
        check().map_err(|cause: io::Error| Error::file("write", path, cause))
    }

    /// `canonicalize` would not do: it fails on a dangling link, and takes `/dev/stdout` to the file behind it.
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
            let name = path.file_name().filter(|_| !is_folder).ok_or_else(|| io::Error::other("it is a folder"))?;
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let folder = folder.canonicalize().map_err(|cause| match cause.kind() {
                io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
                _ => cause,
            })?;
            let target = folder.join(name);
            if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd")) {
                target.metadata()?;
                return Ok(if name == "1" { Self::StandardOutput } else { Self::Stream(target) });
            }
            match target.symlink_metadata() {
                Ok(found) if found.is_symlink() => path = folder.join(target.read_link()?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(target)),
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                _ => return Ok(Self::File(target)),
            }
        }
        Err(io::Error::other("its links form a loop"))
    }
}

/// An empty file beside `target` that can take its place.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().expect("a destination is in a folder");
    let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if target.exists() {
        // Renaming would replace even a file that is protected from writing.
        let existing = OpenOptions::new().append(true).open(target)?;
        draft.as_file().set_permissions(existing.metadata()?.permissions())?;
    }
    Ok(draft)
}

/// Writes a file through a temporary one beside it, so that a failed run leaves the old file whole.
/// Links are followed, and devices and open descriptors are written in place.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || match Destination::of(path)? {
        Destination::StandardOutput => io::stdout().write_all(contents).and_then(|()| io::stdout().flush()),
        Destination::Stream(target) => OpenOptions::new().append(true).open(target)?.write_all(contents),
        Destination::File(target) => {
            let mut file = draft(&target)?;
            file.write_all(contents)?;
            file.as_file().sync_all()?;
            file.persist(&target).map(drop).map_err(|failure| failure.error)
        }
    };
    write().map_err(|cause| Error::file("write", path, cause))
}
