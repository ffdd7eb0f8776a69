//! The Rust column of `bench/run.py`: `library JOB FILE` prints the least seconds that the job takes, without reading the file.

use coint::tables::{JohansenTable, Tabulation};
use coint::{
    Cca, CcaMethod, EngleGrangerTest, Inference, Lags, Method, Outlook, Panel, RankTest, Rolling, Scan, ScanMethod,
    Sensitivity, Simulation, Study, UnitRootTest, VarFit, VecmFit,
};
use std::time::Instant;

fn job(name: &str, file: &str, panel: &Panel) -> coint::Result<()> {
    let (lags, rank) = (Lags::Levels(2), RankTest::new().lags(Lags::Levels(2)));
    let inference = Inference::Asymptotic;
    let textbook = |horizon| Outlook { horizon, draws: Some(0), diagnostics: false, inference, ..Outlook::default() };
    let vecm = |outlook| VecmFit { outlook, ..VecmFit::new() }.lags(lags).rank(1).run(panel)?.report();
    let (blocks, fixed) = (Cca { draws: Some(0), ..Cca::new(["x*"], ["y*"]) }, Some(4));
    match name {
        "data" => coint::read(file).map(drop),
        "johansen" => rank.method(Method::Johansen).run(panel).map(drop),
        "high-dim" => rank.method(Method::HighDim).run(panel).map(drop),
        "verdict" => rank.draws(999).run(panel).map(drop),
        "vecm" | "vecm-bare" => vecm(textbook(0)).map(drop),
        "bands" => {
            let outlook = Outlook { draws: Some(499), diagnostics: false, ..Outlook::default() };
            vecm(outlook).map(|report| assert!(report.projections.responses.bands.is_some()))
        }
        "default-vecm" => vecm(Outlook::default()).map(|report| assert!(report.projections.responses.bands.is_some())),
        "var" => {
            let report =
                VarFit { outlook: textbook(12), max_lags: fixed, ..VarFit::new() }.lags(lags).run(panel)?.report();
            report.map(|report| assert!(report.projections.responses.bands.is_none()))
        }
        "report" => Study { test: rank, ..Study::default() }.run(panel)?.html().map(drop),
        "unit-root" => UnitRootTest { inference, ..Default::default() }.run(panel).map(drop),
        "engle-granger" => EngleGrangerTest { leads: fixed, inference, ..Default::default() }.run(panel).map(drop),
        "scan" => Scan { method: ScanMethod::Johansen, lags, ..Scan::default() }.run(&panel.into()).map(drop),
        "rolling" => {
            Rolling { window: 200, test: rank.method(Method::Johansen), ..Rolling::default() }.run(panel).map(drop)
        }
        "cca" => blocks.run(panel).map(drop),
        "kernel" => Cca { method: CcaMethod::Kernel, degree: Some(2), ..blocks }.run(panel).map(drop),
        "sensitivity" => {
            Sensitivity { inputs: blocks.left, outputs: blocks.right, ..Default::default() }.run(panel).map(drop)
        }
        "simulate" => {
            Simulation { series: panel.series(), rows: panel.rows(), rank: 1, ..Default::default() }.run().map(drop)
        }
        "table" => {
            let family = JohansenTable { dimensions: vec![panel.series()], ..Default::default() };
            Tabulation { draws: Some(panel.rows() as u64), ..Default::default() }.table(&family).map(drop)
        }
        _ => Err(coint::Error::usage(format!("there is no job `{name}`"), "see bench/run.py")),
    }
}

fn main() -> coint::Result<()> {
    let [_, name, file, ..] = &std::env::args().collect::<Vec<_>>()[..] else { return Ok(()) };
    let (panel, start, mut times) = (coint::read(file)?, Instant::now(), vec![]);
    while times.len() < 2 || start.elapsed().as_secs_f64() < 0.5 {
        let begun = Instant::now();
        job(name, file, &panel)?;
        times.push(begun.elapsed().as_secs_f64());
    }
    println!("{}", times.into_iter().fold(f64::MAX, f64::min));
    Ok(())
}
