//! Before any work: every file to write can be written, and none of them is needed for something else.

use clap::ArgMatches;
use coint::render::Destination;
use coint::{Error, Files, Result};
use same_file::Handle;
use std::path::{Path, PathBuf};

/// The arguments that name a file to write. Every other path on a command line is read.
const WRITTEN: [&str; 4] = ["checkpoint", "plot", "save", "output"];

/// A regular file. One that exists is known by what the system calls it, so that links of both kinds are seen through.
#[derive(PartialEq)]
enum Place {
    Existing(Handle),
    New(PathBuf),
}

impl Place {
    fn of(path: &Path) -> Option<Self> {
        // Opening a named pipe would block.
        path.is_file().then(|| Handle::from_path(path).ok()).flatten().map(Self::Existing)
    }

    fn of_stream(handle: std::io::Result<Handle>) -> Option<Self> {
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|own| own.is_file())).map(Self::Existing)
    }
}

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether `path` is `-`, `/dev/stdout` or another name of standard output.
pub fn is_standard_output(path: &Path) -> bool {
    is_dash(path) || Destination::checked(path) == Ok(Destination::StandardOutput)
}

/// The paths among the arguments of the command that was chosen, with the name of each one's argument.
fn paths(matches: &ArgMatches) -> Vec<(&str, &PathBuf)> {
    if let Some((_, inner)) = matches.subcommand() {
        return paths(inner);
    }
    let of = |id| matches.try_get_many::<PathBuf>(id).into_iter().flatten().flatten().map(move |path| (id, path));
    matches.ids().map(clap::Id::as_str).flat_map(of).collect()
}

pub fn check(matches: &ArgMatches) -> Result<()> {
    let (mut written, read): (Vec<_>, Vec<_>) = paths(matches).into_iter().partition(|(id, _)| WRITTEN.contains(id));
    written.retain(|(id, path)| *id != "output" || !is_standard_output(path));
    let mut places = vec![];
    if written.iter().all(|(id, _)| *id != "output") {
        places.extend(Place::of_stream(Handle::stdout()).map(|place| ("standard output".to_string(), place)));
    }
    for (id, path) in written {
        let name = format!("--{id} {}", path.display());
        if id == "checkpoint" && (is_standard_output(path) || (path.exists() && !path.is_file())) {
            return Err(Error::usage(format!("{name} is no regular file, so no run could resume"), "name a file"));
        }
        if id != "checkpoint" && coint::tables::is_checkpoint(path) {
            let message = format!("{name} would overwrite the draws in a checkpoint");
            return Err(Error::usage(message, "name another file, or delete that one first"));
        }
        if let Destination::File(target) = Destination::checked(path)? {
            let place = Place::of(&target).unwrap_or(Place::New(target));
            if let Some((other, _)) = places.iter().find(|(_, taken)| *taken == place) {
                return Err(Error::usage(format!("{other} and {name} are the same file"), "give each its own"));
            }
            places.push((name, place));
        }
    }
    // A pattern that matches nothing is left for the reader to report.
    let expanded = |path: &PathBuf| Files { paths: vec![path.clone()], ..Files::default() }.expanded();
    for path in read.into_iter().filter(|_| !places.is_empty()).flat_map(|(_, path)| expanded(path)).flatten() {
        let path = &path;
        let input = if is_dash(path) { Place::of_stream(Handle::stdin()) } else { Place::of(path) };
        if let Some((name, _)) = places.iter().find(|(_, place)| Some(place) == input.as_ref()) {
            let input = if is_dash(path) { "standard input".into() } else { format!("the input {}", path.display()) };
            return Err(Error::usage(format!("{name} is the same file as {input}"), "write to another file"));
        }
    }
    Ok(())
}
