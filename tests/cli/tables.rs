//! Long runs: checkpoints and shards.

use crate::{command, output, refusal};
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
