//! Long runs: checkpoints and shards.

use crate::{command, output, refusal};
use serde_json::{Value, json};
use std::time::Duration;

const JOB: &str = "table johansen --trend rtrend --dimension 1,2 --draws 3001 --seed 9";

#[test]
fn a_killed_run_resumes_to_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut draws) = (folder.path().join("run.json"), 400_000);
    let saved = || serde_json::from_slice::<serde_json::Value>(&std::fs::read(&file).ok()?).unwrap()["done"].as_u64();
    // A fast machine may finish before the first checkpoint, and then gets a longer job.
    let job = loop {
        let job = format!("table johansen --dimension 10 --draws {draws} --format json");
        let mut child = command(&format!("{job} --threads 1 --checkpoint {}", file.display()))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while saved().unwrap_or(0) == 0 {
            std::thread::sleep(Duration::from_millis(20));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        if saved() < Some(draws) {
            break job;
        }
        std::fs::remove_file(&file).unwrap();
        draws *= 4;
    };
    assert!(refusal(&format!("table merge {}", file.display()), 1).contains("cut short"));
    assert!(refusal(&format!("{job} --seed 2 --checkpoint {}", file.display()), 1).contains("another run"));
    assert_eq!(output(&format!("{job} --checkpoint {}", file.display())), output(&job));
}

#[test]
fn shards_merge_to_exactly_the_single_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    let [one, two, three] = [1, 2, 3].map(|shard| file(&format!("{shard}.json")));
    for (shard, path) in [(1, &one), (2, &two), (3, &three)] {
        output(&format!("{JOB} --shard {shard}/3 --checkpoint {path}"));
    }
    assert_eq!(
        output(&format!("table merge {three} {one} {two} --format json")),
        output(&format!("{JOB} --format json"))
    );

    let (other, cut) = (file("other.json"), file("cut.json"));
    output(&format!("{JOB} --statistic max-eigen --shard 2/3 --checkpoint {other}"));
    std::fs::write(&cut, &std::fs::read(&two).unwrap()[..999]).unwrap();
    for (second, words) in [
        ("", "shard 2/3 is missing"),
        (&one, "shard 1/3 is given twice"),
        (&other, "other.json is from another design"),
        (&cut, "cut.json is cut short"),
    ] {
        assert!(refusal(&format!("table merge {one} {second} {three}"), 1).contains(words), "{words}");
    }
}

#[test]
fn a_stored_file_of_format_1_still_opens() {
    let table: serde_json::Value =
        serde_json::from_str(&output("table merge tests/fixtures/checkpoint-format-1.json --format json")).unwrap();
    assert!(table["draws"] == 2000 && (table["rows"][1]["quantile"].as_f64().unwrap() - 12.7125628945).abs() < 1e-9);
}

fn stored(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn second_quantile(line: &str) -> f64 {
    let table: Value = serde_json::from_str(&output(&format!("{line} --format json"))).unwrap();
    table["rows"][1]["quantile"].as_f64().unwrap()
}

/// Each fixture is the first of two shards, and its number is what its version of coint gave for the whole run.
/// If this fails because a sampler's draws have changed, raise the version in that family's `Identity`.
#[test]
fn stored_files_of_every_family_resume_and_merge_to_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    for (name, expected) in [
        ("format-1/johansen-limit", 53.4271152648613),
        ("format-1/johansen-drift", 18.19447887881733),
        ("format-1/johansen-finite", 16.549296654874823),
        ("format-1/airy", -1.0004848649063214),
        ("format-1/cca", 0.2611500026210642),
        ("format-1/high-dim", 1.1231419134284304),
        ("format-1/high-dim-jacobi", 0.2829268469624371),
        ("format-1/tau", -3.4603634917514348),
        ("format-1/df-gls", -1.9267055691123343),
        ("format-1/kpss", 0.14076301811752528),
        ("checkpoint-format-2", 53.4271152648613),
    ] {
        let first = format!("tests/fixtures/{name}.json");
        let [second, half] = ["second", "half"].map(|own| folder.path().join(own).display().to_string());
        let mut state = stored(&first);
        let job = state["command"].as_str().unwrap().strip_prefix("coint ").unwrap().to_string();
        output(&format!("{job} --shard 2/2 --checkpoint {second}"));
        assert!((second_quantile(&format!("table merge {first} {second}")) - expected).abs() < 1e-9, "{name}");
        std::fs::remove_file(second).unwrap();
        if state["format"] == 1 {
            // The first shard's draws are those of a whole run that was killed halfway.
            state["shard"]["count"] = 1.into();
            std::fs::write(&half, state.to_string()).unwrap();
            assert!((second_quantile(&format!("{job} --checkpoint {half}")) - expected).abs() < 1e-9, "{name}");
            assert_eq!(stored(&half)["format"], 2);
        }
    }
}

#[test]
fn a_setting_that_only_the_title_of_format_1_held_still_tells_runs_apart() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.json").display().to_string();
    for (name, own, other) in [
        ("johansen-limit", "0.3,0.7", "0.3,0.8"),
        ("johansen-limit", "exogenous 1", "exogenous 2"),
        ("johansen-drift", " --drift", ""),
        ("high-dim", " --finite-sample-correction", ""),
        ("high-dim-jacobi", " --jacobi", ""),
        ("df-gls", "df-gls", "tau"),
    ] {
        std::fs::copy(format!("tests/fixtures/format-1/{name}.json"), &copy).unwrap();
        let job = stored(&copy)["command"].as_str().unwrap().replace("coint ", "").replace(own, other);
        assert!(refusal(&format!("{job} --shard 1/2 --checkpoint {copy}"), 1).contains("another run"), "{job}");
    }
}

/// The JSON pointer of every value, but only of the first few in each list.
fn pointers(value: &Value, path: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(list) => list.iter().enumerate().take(2).map(|(i, value)| (i.to_string(), value)).collect(),
        _ => vec![],
    };
    inner.into_iter().flat_map(|(key, value)| pointers(value, format!("{path}/{key}"))).chain([path.clone()]).collect()
}

#[test]
fn no_edit_to_a_file_of_format_1_crashes() {
    let folder = tempfile::tempdir().unwrap();
    let (file, whole) = (folder.path().join("edited.json"), stored("tests/fixtures/checkpoint-format-1.json"));
    let edits =
        [json!(0), json!(-1), json!(2f64.powi(-100)), json!(2f64.powi(100)), json!(u64::MAX), json!([]), json!(false)];
    for pointer in pointers(&whole, String::new()) {
        for edit in &edits {
            let mut state = whole.clone();
            *state.pointer_mut(&pointer).unwrap() = edit.clone();
            std::fs::write(&file, state.to_string()).unwrap();
            match coint::tables::merge(&[&file]) {
                Ok(table) => {
                    assert!(
                        !pointer.starts_with("/tallies") || state == whole || pointer.ends_with("centre"),
                        "{pointer}"
                    );
                    assert!(!table.to_string().contains("NaN"), "{pointer} = {edit}");
                    assert_eq!(coint::Report::figures(&table).len(), 1);
                }
                Err(error) => {
                    assert!(error.to_string().contains("edited.json") || pointer.contains("shard"), "{error}")
                }
            }
        }
    }
}

#[test]
fn one_changed_digit_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    output(&format!("table johansen --dimension 2 --draws 200 --checkpoint {}", file.display()));
    let is_refused = |whole: &[u8], position: usize| {
        let mut bytes = whole.to_vec();
        bytes[position] = if bytes[position] == b'1' { b'2' } else { b'1' };
        std::fs::write(&file, bytes).unwrap();
        coint::tables::merge(&[&file]).is_err()
    };
    let whole = std::fs::read(&file).unwrap();
    assert!(coint::tables::merge(&[&file]).is_ok());
    let positions = (0..800).chain((800..whole.len()).step_by(97)).chain(whole.len() - 30..whole.len());
    assert!(positions.filter(|&i| whole[i].is_ascii_digit()).all(|i| is_refused(&whole, i)));

    // Format 1 has no checksum, but its bins have only the digits of an f32.
    let old = std::fs::read_to_string("tests/fixtures/checkpoint-format-1.json").unwrap();
    let centre = old.find("1.631560206413269").unwrap();
    assert!((centre + 3..centre + 12).all(|i| is_refused(old.as_bytes(), i)));
}

#[test]
fn a_long_latex_table_continues_on_further_pages() {
    let text = output("table johansen --dimension 1..100 --format latex");
    assert_eq!((text.matches("\\begin{table}").count(), text.matches("constant & trace").count()), (3, 100));
}

#[test]
fn every_format_says_what_made_the_table() {
    for format in ["text", "json", "csv", "markdown", "latex"] {
        let text = output(&format!("{JOB} --format {format}")).replace("{}", "");
        assert!([JOB, env!("CARGO_PKG_VERSION"), "seed", "draws"].iter().all(|part| text.contains(part)), "{text}");
    }
}
