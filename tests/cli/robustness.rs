//! Hostile names, degenerate data, absurd options and failing outputs.

use crate::{analyses, command, output, refusal, run};
use std::process::Stdio;

fn write_panel(folder: &tempfile::TempDir, header: &str, rows: impl Iterator<Item = String>) -> String {
    let path = folder.path().join("panel.csv");
    std::fs::write(&path, rows.fold(format!("{header}\n"), |text, row| text + &row + "\n")).unwrap();
    path.display().to_string()
}

/// A result with no NaN in it, or an error that says what to do.
#[track_caller]
fn assert_ends_well(line: &str) {
    let result = run(line);
    let (out, error) = (String::from_utf8_lossy(&result.stdout), String::from_utf8_lossy(&result.stderr));
    match result.status.code() {
        Some(0) => assert!(!out.is_empty() && !out.contains("NaN") && !out.contains(" inf "), "{line}: {out}"),
        Some(1 | 2) => assert!(error.starts_with("error: ") && error.contains("help"), "{line}: {error}"),
        _ => panic!("{line}: {error}"),
    }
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
    let short = [0, 1, 2, 5, 9].map(|rows| (rows, plain));
    for (rows, shape) in shapes.map(|shape| (160, shape)).into_iter().chain(short) {
        let file = write_panel(
            &folder,
            "a,b,c",
            (0..rows).map(|t| format!("{:e},{:e},{:e}", shape(t, 0), shape(t, 1), shape(t, 2))),
        );
        let plot = folder.path().join("plot.svg").display().to_string();
        analyses(&file, ["a", "b", "c"]).iter().for_each(|line| assert_ends_well(&format!("{line} --plot {plot}")));
    }
}

#[test]
fn absurd_values_end_in_a_result_or_a_clear_error() {
    let options = [
        ("rank sample:danish", "lags seasonal level draws placebo threads from statistic"),
        ("vecm sample:danish --draws 0", "rank horizon restrict break"),
        ("var sample:danish", "max-lags draws"),
        ("engle-granger sample:danish", "leads diff-lags bandwidth"),
        ("unit-root sample:danish", "diff-lags bandwidth"),
        ("scan sample:danish", "size top holdout draws lags"),
        ("rolling sample:danish --window 40 --method johansen", "step relations lags"),
        ("cca sample:danish --left lrm --right i* --method kernel", "degree components penalty draws"),
        ("simulate", "series rows rank adjustment momentum drift correlation beta"),
        ("table johansen --dimension 2", "draws precision probabilities p-value observations weakly-exogenous break"),
        ("table johansen --draws 100", "dimension"),
        ("table airy", "terms"),
        ("table wachter", "q"),
        ("table unit-root", "series"),
        ("table high-dim --series 3 --draws 100", "observations"),
        ("table high-dim --observations 50 --draws 100", "series"),
        ("table cca --right 2 --observations 30", "left"),
    ];
    for (line, names) in options {
        for name in names.split(' ') {
            ["0", "-1", "nan", "1e300", "18446744073709551615"]
                .iter()
                .for_each(|value| assert_ends_well(&format!("{line} --{name}={value}")));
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
