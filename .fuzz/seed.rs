//! Puts real inputs into `corpus/`, where `cargo fuzz` starts from.

use coint_bootstrap::Specified;
use coint_core::Preparation;
use coint_fuzz::{PANEL, small_table};
use coint_monte_carlo::Run;
use coint_var_model::{Lags, Spec, Trend};
use coint_vecm::{Outlook, SavedModel, Vecm};
use std::path::{Path, PathBuf};

const DEFINITIONS: [&str; 7] = [
    "ratio = log(y1 / lag(y1, 2))",
    "growth = 100 * diff(log(y1))\nreal = 3M - growth",
    "'a spread' = -(\"S&P 500\" + 1.5e-2 * `y2`)",
    "up = rises(y2)\ndown = falls(3M)",
    "crash = impulse(2000-01-02)\nlater = step(2000-01) + step(2000Q1) + step('2000-01-02 10:00')",
    "row = impulse(3) + step(5)",
    "path y1 = 4, 4.5, , 5\npath 'y2' = (-1e2, 0)",
];

const RESTRICTIONS: [&str; 9] = [
    "1beta[1,y1] + 2*beta[1,y2] = 0",
    "2alpha[*,y3] = 0; beta[2,const] == -0.5",
    "1beta[1] = (1, 0, 0, -1)",
    "2beta[1] = (1, 0, *, -1, *)\nbeta[2] = [0, 1, -1, *]'",
    "1alpha[1] = (*, 0, 0, *)",
    "2long_run[*,3] = 0; long_run[*,4] = 0; long_run[y1,2] = 0; impact[y2,4] = 0",
    "0impact[y1,2] = 0; impact[y1,3] = 0; impact[y1,4] = 0; impact[y2,3] = 0; impact[y2,4] = 0; long-run[y3,4] = 0",
    "3long_run[*,2]=0;long_run[*,3]=0;long_run[*,4]=0;impact[y1,3]=0;impact[y1,4]=0;impact[y2,4]=0;impact[y3,2]=0",
    "2beta[1,y1] = 1; beta[1,y2] = 0; beta[2,y1] = 0; beta[2,y2] = 1; alpha[1,y4] - alpha[2,y4] = 0",
];

fn models() -> coint_core::Result<Vec<SavedModel>> {
    let (rows, plain) = (PANEL.slice(0..60), Spec { lags: Lags::Levels(2), ..Spec::default() });
    let fit = |spec: &Spec, rank| {
        let specified = Specified::new(&rows, spec, None)?;
        Vecm::new(&specified, rank, &[], false, Outlook::default(), &Run::default()).map(|model| model.saved())
    };
    let full = Spec {
        trend: Trend::RestrictedTrend,
        seasonal: Some(3),
        exog: vec!["y2".into()],
        weakly_exogenous: vec!["y4".into()],
        breaks: vec!["2000-02-01".into()],
        ..plain.clone()
    };
    let defined =
        Preparation { define: vec!["y3 = y3 + 0 * y1".into()], from: Some("2000".into()), ..Default::default() };
    let basket = |members: [usize; 2]| Ok((rows.take(&members), plain.clone(), vec![1.0, -1.0]));
    Ok(vec![
        fit(&plain, 0)?,
        fit(&Spec { trend: Trend::Trend, ..plain.clone() }, 2)?.prepared_by(&defined),
        fit(&full, 1)?,
        SavedModel::of_baskets([[0, 3], [1, 2]].map(basket))?,
    ])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let write = |target: &str, seeds: Vec<String>| {
        let folder = here.join("corpus").join(target);
        std::fs::create_dir_all(&folder)?;
        seeds.iter().enumerate().try_for_each(|(i, seed)| std::fs::write(folder.join(format!("seed-{i}")), seed))
    };
    write("definitions", DEFINITIONS.map(String::from).into())?;
    write("restrictions", RESTRICTIONS.map(String::from).into())?;
    write("model", models()?.iter().map(SavedModel::to_json).collect())?;

    let (fixtures, scratch) = (here.join("../tests/fixtures"), tempfile::tempdir()?);
    let mut files: Vec<PathBuf> = vec![scratch.path().join("normal.json"), fixtures.join("checkpoint-format-2.json")];
    small_table(&files[0])?;
    for entry in fixtures.join("format-1").read_dir()? {
        files.push(entry?.path());
    }
    Ok(write("checkpoint", files.iter().map(std::fs::read_to_string).collect::<Result<_, _>>()?)?)
}
