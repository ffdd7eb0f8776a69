//! The program as users run it.

mod files;
mod options;
mod robustness;
mod tables;

use std::process::{Command, Output};

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coint"));
    command.args(shlex::split(line).expect("a well-quoted line"));
    command
}

fn run(line: &str) -> Output {
    command(line).output().expect("the program starts")
}

#[track_caller]
fn output(line: &str) -> String {
    let result = run(line);
    assert!(result.status.success(), "{line}: {}", String::from_utf8_lossy(&result.stderr));
    String::from_utf8(result.stdout).expect("the output is UTF-8")
}

#[track_caller]
fn refusal(line: &str, status: i32) -> String {
    let result = run(line);
    assert_eq!((result.status.code(), result.stdout.len()), (Some(status), 0), "{line}");
    String::from_utf8_lossy(&result.stderr).into()
}

/// A quick use of every analysis, on `file`, whose first three series are `names`.
fn analyses(file: &str, [a, b, c]: [&str; 3]) -> Vec<String> {
    let options = [
        "data".to_string(),
        "rank --placebo 20".into(),
        "vecm --rank 1 --draws 39 --horizon 3".into(),
        "var --draws 39 --horizon 3".into(),
        "unit-root".into(),
        "engle-granger".into(),
        "vecm --rank 1 --draws 39 --horizon 3 --holdout 0.3".into(),
        "unit-root --break unknown --draws 19".into(),
        "engle-granger --break unknown --draws 19".into(),
        "rank --break unknown --trend rconstant --draws 19".into(),
        "ardl --draws 39".into(),
        "stability --rank 1 --draws 19".into(),
        "threshold --rank 1 --draws 19".into(),
        "scan --draws 19 --holdout 0.3".into(),
        "rolling --window 100 --step 40 --draws 19".into(),
        format!("cca --left '{a}' --right '{b},{c}'"),
        format!("cca --left '{a}' --right '{b},{c}' --method kernel --draws 19"),
        format!("sensitivity --inputs '{a},{b}' --outputs '{c}'"),
        "report --draws 39 --horizon 3".into(),
    ];
    options.map(|line| format!("{line} {file}")).into()
}

#[test]
fn the_readme_shows_real_output() {
    let text = output("rank sample:treasury --columns 3M,1Y");
    assert!(include_str!("../../README.md").contains(text.split("\n\nJohansen").next().unwrap()), "{text}");
}

#[test]
fn a_simulated_panel_reads_back_and_has_its_rank() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("panel.csv").display().to_string();
    output(&format!("simulate --beta 1,-2,0 --alpha -0.2,0.1,0 --momentum 0.3 --errors t -o {file}"));
    assert_eq!(output(&format!("data {file} --format csv")), std::fs::read_to_string(&file).unwrap());
    let piped = command("vecm - --draws 0 --format json").stdin(std::fs::File::open(&file).unwrap()).output().unwrap();
    let model: serde_json::Value = serde_json::from_slice(&piped.stdout).unwrap();
    assert!(
        model["rank"] == 1 && model["lags"] == 2 && (model["beta"][1][0].as_f64().unwrap() + 2.0).abs() < 0.05,
        "{model}"
    );
}

#[test]
fn a_simulation_that_outlasts_the_millennium_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("long.csv").display().to_string();
    output(&format!("simulate --series 1 --rows 366000 -o {file}"));
    assert!(output(&format!("data {file} --from 3000")).contains("3000-01-01"));
}

#[test]
fn output_is_the_same_at_any_number_of_threads() {
    let wide = [
        "rank sample:fx --log --lags 2",
        "scan sample:fx --log --size 3 --draws 19",
        "panel sample:exchange-rates --by country --draws 39",
        "vecm sample:danish --columns lrm,ibo --rank 1 --draws 39 --restrict long_run[*,2]=0",
        "table johansen --dimension 1..3 --draws 3000",
    ];
    for line in analyses("sample:treasury --to 1975", ["3M", "1Y", "3Y"]).into_iter().chain(wide.map(String::from)) {
        assert_eq!(
            output(&format!("{line} --format json --threads 1")),
            output(&format!("{line} --format json --threads 3")),
            "{line}"
        );
    }
}

#[test]
fn every_command_has_an_example_a_manual_page_and_completions() {
    let help = output("--help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert_eq!(commands.len(), 20);
    let completions = output("completions bash");
    for name in commands {
        assert!(
            output(&format!("{name} --help")).contains(&format!("  coint {name} ")) && completions.contains(name),
            "{name}"
        );
        assert!(output(&format!("man {name}")).contains(".TH"));
    }
}

#[test]
fn the_commands_in_the_docs_run() {
    let folder = tempfile::tempdir().unwrap();
    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let text: String = pages
        .chain(["README.md".into()])
        .map(|path| std::fs::read_to_string(path).unwrap().replace("\\\n", ""))
        .collect();
    let lines: Vec<&str> =
        text.lines().filter_map(|line| line.strip_prefix("coint ")).filter(|line| line.contains("sample:")).collect();
    assert!(lines.len() > 20);
    for line in lines {
        let result = command(line).current_dir(folder.path()).output().unwrap();
        assert!(result.status.success(), "{line}: {}", String::from_utf8_lossy(&result.stderr));
    }
}

#[test]
fn a_model_of_format_1_gives_what_it_gave_when_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let stored = std::fs::read_to_string("tests/fixtures/model-format-1.command").unwrap();
    let fresh = folder.path().join("model.json").display().to_string();
    let spreads = output(&format!("{} --save {fresh} --table spreads --format csv", stored.trim()));
    for model in ["tests/fixtures/model-format-1.json", &fresh] {
        let applied = output(&format!("apply sample:danish --model {model} --table spreads --format csv"));
        let value = |line: &str| {
            line.split_once(',').map(|(date, own)| (date.to_string(), own.parse::<f64>().unwrap())).unwrap()
        };
        let rows = spreads.lines().zip(applied.lines()).skip(1).map(|(a, b)| (value(a), value(b)));
        assert!(rows.clone().count() == 44 && rows.into_iter().all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-7));
    }
    assert!(refusal(&format!("apply sample:fx --model {fresh}"), 1).contains("there is no column"));
    assert!(refusal("apply sample:fx --model data/danish_money.csv", 1).contains("is not a model that coint saved"));
    assert!(refusal(&format!("apply sample:danish --model {fresh} -o {fresh}"), 2).contains("same file"));
}

#[test]
fn the_baskets_of_a_scan_are_followed_on_later_rows() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("baskets.json").display().to_string();
    let json = |line: String| serde_json::from_str::<serde_json::Value>(&output(&(line + " --format json"))).unwrap();
    let scan = json(format!("scan sample:fx --log --to 2020 --top 3 --draws 19 --save {model}"));
    let (then, now) =
        (json(format!("apply sample:fx --to 2020 --model {model}")), json(format!("apply sample:fx --model {model}")));
    for j in 0..3 {
        let [own, applied] = [&scan["baskets"][j], &then["relations"][j]].map(|own| own["z_score"].as_f64().unwrap());
        assert!((own - applied).abs() < 1e-6 && now["relations"][j]["new_rows"].as_u64() > Some(50));
    }
}
