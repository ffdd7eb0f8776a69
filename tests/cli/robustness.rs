//! Hostile names, degenerate data, absurd options and failing outputs.

use crate::{analyses, command, output, refusal, run};
use std::process::Stdio;

fn write_panel(folder: &tempfile::TempDir, header: &str, rows: impl Iterator<Item = String>) -> String {
    let path = folder.path().join("panel.csv");
    std::fs::write(&path, rows.fold(format!("{header}\n"), |text, row| text + &row + "\n")).unwrap();
    path.display().to_string()
}

/// A result with no NaN in it, or an error that says what to do. Tells whether it was a result.
#[track_caller]
#[must_use = "a test in which everything is refused checks nothing"]
fn ends_well(line: &str) -> bool {
    let result = run(line);
    let (out, error) = (String::from_utf8_lossy(&result.stdout), String::from_utf8_lossy(&result.stderr));
    match result.status.code() {
        Some(0) => assert!(!out.is_empty() && !out.contains("NaN") && !out.contains(" inf "), "{line}: {out}"),
        Some(1 | 2) => assert!(error.starts_with("error: ") && error.contains("help"), "{line}: {error}"),
        _ => panic!("{line}: {error}"),
    }
    result.status.success()
}

#[test]
fn names_stay_text_in_every_format() {
    let (folder, data) = (tempfile::tempdir().unwrap(), output("simulate --series 4 --rows 200 --rank 1"));
    let file =
        write_panel(&folder, "date,<script>x</script>,=1+1,a_b%|c,\"d,e\"", data.lines().skip(1).map(String::from));
    let plot = folder.path().join("plot.svg").display().to_string();
    for line in analyses(&file, ["<script>x</script>", "=1+1", "a_b%|c"]) {
        let [text, csv, markdown, latex] =
            ["text", "csv", "markdown", "latex"].map(|format| output(&format!("{line} --format {format}")));
        assert!(!line.starts_with("report") || !text.contains("<script"), "{line}");
        assert!(!markdown.contains("<script") && !markdown.contains("%|c"), "{line}");
        assert!(!csv.contains(",=") && !csv.contains("\n=") && !csv.contains("\"="), "{line}: {csv}");
        assert!(!latex.replace("\\_", "").replace("\\%", "").contains(['_', '%']), "{line}: {latex}");
        if !line.starts_with("sensitivity") {
            output(&format!("{line} --plot {plot}"));
            assert!(!std::fs::read_to_string(&plot).unwrap().contains("<script"), "{line}");
        }
    }
}

#[test]
fn names_beyond_ascii_give_valid_svg_and_latex() {
    let (folder, data) = (tempfile::tempdir().unwrap(), output("simulate --rows 100"));
    let file = write_panel(&folder, "date,Δ₹,«é»,日a\u{FFFE}b\u{FFFF}", data.lines().skip(1).map(String::from));
    let plot = folder.path().join("plot.svg");
    let latex = output(&format!("data {file} --format latex --plot {}", plot.display()));
    let names =
        [r"$\mathrm{\Delta}$\cointchar{₹}{INR}", r"\cointlatin{«}é\cointlatin{»}", r"\cointchar{日}{(U+65E5)}a b"];
    assert!(names.iter().all(|name| latex.contains(name)) && latex.matches("\\providecommand").count() == 2, "{latex}");
    let svg = std::fs::read_to_string(plot).unwrap();
    assert!(svg.contains("Δ₹") && svg.contains("日ab") && !svg.contains(['\u{FFFE}', '\u{FFFF}']));
}

#[test]
fn degenerate_data_ends_in_a_result_or_a_clear_error() {
    let (folder, data) = (tempfile::tempdir().unwrap(), output("simulate --rows 160"));
    let walks: Vec<Vec<f64>> =
        data.lines().skip(1).map(|line| line.split(',').skip(1).map(|cell| cell.parse().unwrap()).collect()).collect();
    let shapes: [&dyn Fn(usize, usize) -> f64; 11] = [
        &|_, _| 0.0,
        &|t, _| walks[t][0],
        &|t, j| walks[t][j] * 1e-170,
        &|t, j| walks[t][j] * 1e98,
        &|t, j| walks[t][j] * [1e-98, 1.0, 1e-98][j],
        &|t, j| walks[t / 40 * 40][j],
        &|t, j| if (t, j) == (80, 1) { 1e12 } else { walks[t][j] },
        &|t, j| 1.2f64.powi(t as i32) * (j + 1) as f64 + walks[t][j],
        &|t, j| (t as f64 * (j + 1) as f64).sin(),
        &|t, j| if t % 3 == j { f64::NAN } else { walks[t][j] },
        &|t, j| walks[t.saturating_sub(j)][0],
    ];
    let plain: &dyn Fn(usize, usize) -> f64 = &|t, j| walks[t][j];
    let plot = folder.path().join("plot.svg").display().to_string();
    let results = |rows: usize, shape: &dyn Fn(usize, usize) -> f64| {
        let row = |t| format!("{:e},{:e},{:e}", shape(t, 0), shape(t, 1), shape(t, 2));
        let lines = analyses(&write_panel(&folder, "a,b,c", (0..rows).map(row)), ["a", "b", "c"]);
        let plotted = |line: &String| {
            if line.starts_with("sensitivity") { line.clone() } else { format!("{line} --plot {plot}") }
        };
        lines.iter().map(|line| ends_well(&plotted(line))).collect::<Vec<bool>>()
    };
    assert!(!results(160, plain).contains(&false), "every command takes ordinary data");
    assert!(!results(0, plain).contains(&true), "no command takes an empty file");
    let short = [1, 2, 5, 9].map(|rows| (rows, plain));
    let all: Vec<_> = shapes.map(|shape| (160, shape)).into_iter().chain(short).map(|(n, s)| results(n, s)).collect();
    for command in 0..all[0].len() {
        let taken = all.iter().filter(|results| results[command]).count();
        assert!((3..all.len()).contains(&taken), "command {command} takes {taken} of {} odd panels", all.len());
    }
}

#[test]
fn absurd_values_end_in_a_result_or_a_clear_error() {
    // Each option comes with a value that works, so that a refusal is due to the absurd one.
    let options = [
        ("rank sample:danish", "lags=2 seasonal=4 level=0.1 draws=19 placebo=20 threads=1 from=1975 statistic=trace"),
        ("vecm sample:danish --draws 0", "rank=1 horizon=2"),
        ("vecm sample:danish --draws 0 --rank 1 --trend rconstant", "restrict=alpha[1,lry]=0 break=1980"),
        ("var sample:danish", "max-lags=2 draws=39"),
        ("engle-granger sample:danish", "leads=1 diff-lags=1 bandwidth=2"),
        ("unit-root sample:danish", "diff-lags=1 bandwidth=2"),
        ("scan sample:danish", "size=3 top=1 draws=19 lags=1"),
        ("scan sample:treasury --draws 19", "holdout=0.25"),
        ("rolling sample:danish --window 40 --method johansen", "step=5 relations=2 lags=1"),
        ("cca sample:danish --left lrm --right i* --method kernel", "degree=2 components=1 penalty=1 draws=19"),
        ("simulate", "series=2 rows=9 rank=1 adjustment=0.5 momentum=0.1 drift=1 correlation=0.1"),
        ("simulate --series 1 --alpha -0.5", "beta=1"),
        ("table johansen --dimension 2", "draws=200 precision=1 probabilities=0.5 p-value=3"),
        ("table johansen --dimension 2 --trend rtrend --draws 200", "observations=30 weakly-exogenous=1 break=0.5"),
        ("table johansen --dimension 2 --observations 30 --draws 200", "lags=2"),
        ("table johansen --draws 200", "dimension=2"),
        ("table johansen", "dimension=200"),
        ("table airy", "terms=2"),
        ("table wachter", "q=3"),
        ("table wachter --series 5", "observations=50"),
        ("table wachter --observations 50", "series=5"),
        ("table unit-root", "series=2"),
        ("table high-dim --series 3 --draws 200", "observations=30"),
        ("table high-dim --observations 50 --draws 200", "series=3"),
        ("table high-dim --series 3 --observations 50 --draws 200", "lags=2 terms=2"),
        ("table cca --right 2 --observations 30 --draws 200", "left=2"),
    ];
    for (line, settings) in options {
        for setting in settings.split_whitespace() {
            assert!(ends_well(&format!("{line} --{setting}")), "{line} --{setting}");
            let name = setting.split('=').next().unwrap();
            let absurd = ["0", "-1", "nan", "1e300", "100000000000000000", "18446744073709551615"];
            let results = absurd.map(|value| ends_well(&format!("{line} --{name}={value}")));
            assert!(!results[2], "{line} takes --{name}=nan");
        }
    }
}

#[test]
fn the_exit_status_tells_bad_input_from_bad_usage() {
    assert!(refusal("rank sample:treasury --columns 3M,10y", 1).contains("did you mean `10Y`?"));
    assert!(
        refusal("rank sample:treasury --to 1953-10 --lags 2", 1).contains("at least 18 rows, and the sample has 7")
    );
    assert!(refusal("rank sample:treasury --break 1980", 2).contains("--trend rconstant"));
    assert!(
        refusal("vecm sample:danish --rank 1 --restrict 'beta[1,lrm] = 1; beta[1,lrm] = 2'", 2).contains("contradict")
    );
}

#[test]
fn a_failed_run_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_panel(&folder, "precious", std::iter::empty());
    refusal(&format!("rank sample:treasury --table nothing -o {file}"), 2);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "precious\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["csv", "json"] {
        let mut child = command(&format!("simulate --rows 50000 --format {format}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let result = child.wait_with_output().unwrap();
        assert!(result.status.success() && result.stderr.is_empty());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let result = command("rank sample:danish").stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert!(result.status.code() == Some(1) && String::from_utf8_lossy(&result.stderr).contains("No space left"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_is_reported() {
    let script = "ulimit -v 700000 && exec \"$0\" simulate --series 10000 --rows 10000";
    let result = std::process::Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_coint")]).output().unwrap();
    assert!(result.status.code() == Some(1) && String::from_utf8_lossy(&result.stderr).contains("more memory"));
}
