//! No run loses a file, and none works for hours before it finds that it cannot show its result.
#![cfg(unix)]

use std::fs::read_to_string;
use std::os::unix::fs::PermissionsExt;
use tempfile::TempDir;

/// It would not end within the life of any test.
const ENDLESS: &str = "coint table johansen --draws 1000000000000";

/// Runs a shell script in `folder`, and gives its exit status and its standard error.
fn shell(folder: &TempDir, script: &str) -> (Option<i32>, String) {
    let result = std::process::Command::new("sh")
        .args(["-c", &format!("coint() {{ \"$0\" \"$@\"; }}; {script}"), env!("CARGO_BIN_EXE_coint")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    (result.status.code(), String::from_utf8_lossy(&result.stderr).into())
}

fn folder_after(script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (status, error) = shell(&folder, &format!("set -e; coint simulate --rows 80 > in.csv; {script}"));
    assert_eq!(status, Some(0), "{script}: {error}");
    folder
}

fn contents(folder: &TempDir) -> std::collections::BTreeMap<std::path::PathBuf, Option<String>> {
    let paths = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), read_to_string(path).ok())).collect()
}

#[test]
fn no_output_takes_the_place_of_another_file_of_the_run() {
    let shard = "coint table airy --terms 1 --draws 200 --shard";
    let folder = folder_after(&format!(
        "ln -s in.csv soft.svg; ln in.csv hard.csv; cp in.csv other.csv; mkdir sub; ln -s new.svg dangling
         {shard} 1/2 --checkpoint 1.json; {shard} 2/2 --checkpoint 2.json"
    ));
    let before = contents(&folder);
    for line in [
        "coint rank in.csv -o in.csv",
        "coint -o sub/../in.csv data in.csv --format csv",
        "coint rank in.csv -o hard.csv",
        "coint rank 'o*.csv' -o other.csv",
        "coint rank in.csv --plot soft.svg",
        "coint rank - -o in.csv < in.csv",
        "coint rank in.csv >> in.csv",
        "coint scan in.csv --groups other.csv -o other.csv",
        "coint cca in.csv --left y1 --right y2 --score other.csv -o other.csv",
        "coint rank in.csv -o new.svg --plot ./new.svg",
        "coint rank in.csv -o dangling --plot new.svg",
        "coint table airy --checkpoint new.json -o new.json",
        "coint table airy --checkpoint -",
        "coint table merge 1.json 2.json -o 1.json",
        &format!("{shard} 1/2 --checkpoint 1.json -o 2.json"),
    ] {
        let (status, error) = shell(&folder, line);
        assert!(status == Some(2) && error.contains("file"), "{line}: {error}");
        assert_eq!(contents(&folder), before, "{line}");
    }
}

#[test]
fn open_streams_are_written_in_place() {
    for output in ["- >> log", "/dev/stdout >> log", "/dev/fd/1 >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        let folder = folder_after(&format!("echo kept > log; coint data in.csv -o {output}"));
        let log = read_to_string(folder.path().join("log")).unwrap();
        assert!(log.starts_with("kept\nThe panel has") && contents(&folder).len() == 2, "{output}: {log}");
    }
    folder_after("coint rank in.csv -o /dev/null; test -c /dev/null");
}

#[test]
fn links_are_followed_even_if_they_dangle() {
    folder_after(
        "mkdir sub; ln -s target sub/link; ln -s sub/link outer
         coint data in.csv -o outer; test -L outer; test -L sub/link; grep -q panel sub/target
         coint rank in.csv -o outer; test -L outer; grep -q Rank sub/target",
    );
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let folder = folder_after("mkdir sub sub.svg; ln -s loop loop; ln -s nowhere/file lost; echo kept > locked");
    let locked = folder.path().join("locked");
    std::fs::set_permissions(&locked, std::fs::Permissions::from_mode(0o444)).unwrap();
    // Nothing is locked for root.
    let is_locked = std::fs::OpenOptions::new().append(true).open(&locked).is_err();
    let long = format!("-o {}", "x".repeat(300));
    let outputs =
        ["-o sub", "-o new/", "-o nowhere/file", "-o in.csv/file", "-o loop", "-o lost", "--plot sub.svg", &long];
    for output in outputs.into_iter().chain(["--checkpoint nowhere/file"]).chain(is_locked.then_some("-o locked")) {
        let (status, error) = shell(&folder, &format!("{ENDLESS} {output}"));
        assert!(status == Some(1) && error.contains("cannot write"), "{output}: {error}");
    }
}

#[test]
fn a_mistyped_table_or_plot_is_refused_before_the_work() {
    let folder = folder_after("true");
    for (line, help) in [
        (&*format!("{ENDLESS} --table quantile"), "its tables are quantiles, rows"),
        (&format!("{ENDLESS} --plot a.svg --figure densty"), "its plots are density"),
        ("coint rank missing.csv --table Johansen", "johansen"),
        ("coint cca missing.csv --left a --right b --score in.csv --table pairs", "its tables are scores"),
        ("coint sensitivity missing.csv --inputs a --outputs b --plot a.svg", "leave out --plot"),
    ] {
        let (status, error) = shell(&folder, line);
        assert!(status == Some(2) && error.contains(help), "{line}: {error}");
    }
}
