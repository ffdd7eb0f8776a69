//! Libraries name options by [`coint::Opt`], and only the command line spells flags.

use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs" || extension == "py")).collect()
}

#[test]
fn no_library_spells_a_flag() {
    let is_flag = |word: &str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    let mut found = vec![];
    for path in sources(Path::new("crates")) {
        if path.starts_with("crates/cli") || path.iter().any(|part| part == "tests") || path.ends_with("_generated.py")
        {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let flags = code.flat_map(|line| line.split([' ', '"', '(', '`'])).filter(|word| is_flag(word));
        found.extend(flags.map(|flag| format!("{}: {flag}", path.display())));
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn every_option_that_a_message_can_name_is_a_flag() {
    let script = crate::output("completions bash");
    let flags = coint::Opt::ALL.iter().map(|option| format!("--{}", option.name().replace('_', "-")));
    assert_eq!(flags.filter(|flag| !script.split([' ', '"']).any(|word| word == flag)).collect::<Vec<_>>(), [""; 0]);
}
