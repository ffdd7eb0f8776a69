//! The seeded JSON of every command, so that moving code cannot move a number unseen.
//!
//! After a change that is meant, `COINT_PIN=1 cargo test --test pinned` writes the files again.

use serde_json::Value;

const DANISH: &str = "sample:danish --columns lrm,lry,ibo,ide";
const RATES: &str = "sample:treasury --columns 3M,1Y,10Y --to 1985";
const CURRENCIES: &str = "sample:fx --log --from 2019";

fn jobs() -> Vec<(&'static str, String)> {
    let restricted = "--rank 1 --lags 2 --seasonal 4 --trend rconstant --restrict beta[1,lrm]+beta[1,lry]=0";
    vec![
        ("rank", format!("rank {RATES} --placebo 20 --bootstrap-high-dim")),
        ("rank-wide", format!("rank {CURRENCIES} --lags 2 --draws 39")),
        ("rank-iid", format!("rank {DANISH} --trend rtrend --break 1983Q1 --lags 2 --bootstrap iid --draws 99")),
        ("rank-partial", format!("rank {DANISH} --weakly-exogenous ibo --exog lpy --method johansen --lags 2")),
        ("vecm", format!("vecm {RATES} --horizon 2 --draws 39")),
        ("vecm-textbook", format!("vecm {RATES} --horizon 2 --rank 2 --trend rtrend --draws 0 --inference asymptotic")),
        ("vecm-restricted", format!("vecm {DANISH} {restricted} --horizon 1 --draws 39")),
        ("vecm-structural", "vecm sample:danish --columns lrm,ibo --rank 1 --lags 2 --horizon 1 --draws 39 --restrict long_run[*,2]=0 --holdout 0.3".into()),
        ("apply", "apply sample:danish --model tests/fixtures/model-format-1.json --horizon 2 --path ibo=0.12,0.13".into()),
        ("ardl", format!("ardl {DANISH} --horizon 2 --draws 39")),
        ("breaks", "unit-root sample:danish --columns lrm --break unknown --draws 39".into()),
        ("stability", "stability sample:danish --columns lrm,ibo --rank 1 --draws 39".into()),
        ("threshold", "threshold sample:treasury --columns 10Y,1Y --to 1965 --rank 1 --draws 39".into()),
        ("panel", "panel sample:exchange-rates --by country --draws 39".into()),
        ("var", format!("var {RATES} --horizon 2 --draws 39")),
        ("unit-root", format!("unit-root {RATES} --trend trend")),
        ("engle-granger", format!("engle-granger {RATES} --trend trend")),
        ("scan", format!("scan {CURRENCIES} --top 3 --holdout 0.3 --draws 19")),
        ("rolling", format!("rolling {RATES} --window 200 --step 90 --draws 39")),
        ("report", "report sample:danish --columns lrm,ibo --horizon 1 --draws 39".into()),
        ("cca", format!("cca {CURRENCIES} --left AUD,NZD --right BRL,ZAR --draws 39")),
        ("sensitivity", format!("sensitivity {DANISH} --inputs lry,ibo --outputs lrm")),
        ("simulate", "simulate --rows 12 --rank 1 --momentum 0.3 --errors garch".into()),
        ("table", "table johansen --dimension 2,30 --observations 120 --lags 2 --draws 200".into()),
    ]
}

/// The path of the first pinned value that is missing or has moved. Keys may be added, and words may change.
fn moved(pinned: &Value, found: &Value, path: String) -> Option<String> {
    match (pinned, found) {
        (Value::Object(pinned), _) => pinned
            .iter()
            .filter(|(key, _)| !["message", "reason", "version", "command"].contains(&key.as_str()))
            .find_map(|(key, value)| moved(value, &found[key], format!("{path}.{key}"))),
        (Value::Array(pinned), Value::Array(found)) if pinned.len() == found.len() => {
            pinned.iter().zip(found).enumerate().find_map(|(i, (a, b))| moved(a, b, format!("{path}.{i}")))
        }
        _ => {
            let is_near =
                pinned.as_f64().zip(found.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 + 1e-5 * a.abs());
            (!is_near && pinned != found).then(|| format!("{path} was {pinned}, and is {found}"))
        }
    }
}

#[test]
fn every_command_gives_its_pinned_output() {
    let check = |(name, line): (&str, String)| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_coint"));
        let output = command.args(line.split(' ')).args(["--format", "json"]).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        let path = format!("tests/pinned/{name}.json");
        if std::env::var_os("COINT_PIN").is_some() {
            std::fs::write(&path, &output.stdout).unwrap();
        }
        let [pinned, found] =
            [std::fs::read(path).unwrap(), output.stdout].map(|bytes| serde_json::from_slice(&bytes).unwrap());
        moved(&pinned, &found, name.into())
    };
    let changes: Vec<String> = jobs().into_iter().filter_map(check).collect();
    assert!(changes.is_empty(), "{changes:#?}");
}
