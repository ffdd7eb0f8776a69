//! The Rust column of `bench/run.py`. `library JOB FILE REQUEST` prints the least seconds that the job takes, without
//! reading the file, and how often it ran. `REQUEST` is the job as JSON, or `null` for one that is written out here.
//! With `--idle` after it, the job is only prepared.

use coint::tables::{JohansenTable, Tabulation};
use coint::{
    Cca, CcaMethod, Command, EngleGrangerTest, Files, Inference, Lags, Method, ModelSource, Outlook, Panel, RankTest,
    Request, Rolling, Run, SavedModel, Scan, ScanMethod, Sensitivity, Simulation, Study, UnitRootTest, VarFit, VecmFit,
};
use std::time::Instant;

type Job<'a> = Box<dyn Fn() -> coint::Result<()> + 'a>;

fn job(name: &str, file: &str, panel: &Panel, request: Option<&Request>) -> coint::Result<()> {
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
        _ => match request {
            Some(request) => request.clone().run(Some(panel), Run::default()).map(drop),
            None => Err(coint::Error::usage(format!("there is no job `{name}`"), "see bench/run.py")),
        },
    }
}

/// The job, with its data and any saved model in memory.
fn prepared<'a>(name: &'a str, file: &'a str, mut request: Option<Request>) -> coint::Result<Job<'a>> {
    match request.as_mut().map(|request| &mut request.command) {
        Some(Command::Panel(test)) => {
            let (test, units) = (test.clone(), test.read(Default::default(), &Files::new([file]))?);
            return Ok(Box::new(move || test.run(&units).map(drop)));
        }
        Some(Command::Ardl(fit)) if name == "ardl-orders" => {
            let (fit, panel) = (fit.clone(), coint::read(file)?);
            return Ok(Box::new(move || fit.select_orders(&panel).map(drop)));
        }
        Some(Command::Apply(apply)) => {
            if let Some(ModelSource::File(path)) = &apply.model {
                apply.model = Some(ModelSource::Held(SavedModel::load(path)?));
            }
        }
        _ => {}
    }
    let panel = coint::read(file)?;
    Ok(Box::new(move || job(name, file, &panel, request.as_ref())))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, name, file, request, rest @ ..] = &arguments[..] else { return Ok(()) };
    let job = prepared(name, file, serde_json::from_str(request)?)?;
    if rest.iter().any(|flag| flag == "--idle") {
        return Ok(());
    }
    let (start, mut times) = (Instant::now(), vec![]);
    while times.len() < 2 || start.elapsed().as_secs_f64() < 0.5 {
        let begun = Instant::now();
        job()?;
        times.push(begun.elapsed().as_secs_f64());
    }
    println!("{} {}", times.iter().copied().fold(f64::MAX, f64::min), times.len());
    Ok(())
}
