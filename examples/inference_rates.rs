//! How often each p-value, interval and band is wrong at the 5% level, and how often each test finds a weak effect.
//! It prints the tables in `docs/inference.md`.
//!
//!     cargo run --release --example inference_rates [RUNS]

use coint::results::MatrixInterval;
use coint::{
    EngleGrangerTest, Errors, Inference, Lags, Level, Outlook, Panel, Result, Run, Simulation, Test, Trend,
    UnitRootTest, VarFit, VecmFit,
};

const AHEAD: usize = 8;
const CORRELATION: f64 = 0.3;
const MOMENTUM: f64 = 0.3;
const EXACT: &str = "long_run[*,1] = 0; long_run[y2,3] = 0";
/// Each series has a shock of its own, which the correlation of the innovations makes false.
const UNCORRELATED: &str =
    "impact[y1,2] = 0; impact[y1,3] = 0; impact[y2,1] = 0; impact[y2,3] = 0; impact[y3,1] = 0; impact[y3,2] = 0";

/// For each claim, whether it was rejected. A name that starts with "power" is of a false claim.
type Trials = Vec<(&'static str, bool)>;

/// One simulated setting.
#[derive(Clone, Copy)]
struct Trial {
    rows: usize,
    errors: Errors,
    inference: Inference,
    seed: u64,
}

fn rejects(test: Test) -> bool {
    test.rejects(Level::default())
}

fn misses(interval: &MatrixInterval, entry: (usize, usize), truth: f64) -> bool {
    !(interval.lower[entry]..=interval.upper[entry]).contains(&truth)
}

impl Trial {
    fn walks(self, series: usize) -> Simulation {
        let Self { rows, errors, seed, .. } = self;
        Simulation { series, rows, errors, seed, momentum: MOMENTUM, correlation: CORRELATION, ..Default::default() }
    }

    /// The share of a gap that closes in a row. It shrinks as the sample grows, so that the effect stays weak.
    fn weak(self) -> f64 {
        20.0 / self.rows as f64
    }

    /// The root of the shocks' mean variance in the sample, which is the start of so many `simulated` rows.
    fn shock_size(self, simulated: usize) -> f64 {
        (1.0 + f64::from(self.errors == Errors::Break) * 8.0 * (simulated / 4) as f64 / self.rows as f64).sqrt()
    }

    fn fit(self) -> VecmFit {
        let fit = VecmFit { outlook: self.outlook(), ..VecmFit::new() }.rank(1).lags(Lags::Levels(2)).seed(self.seed);
        fit.trend(Trend::RestrictedConstant)
    }

    fn outlook(self) -> Outlook {
        Outlook { horizon: AHEAD, inference: self.inference, ..Outlook::default() }
    }

    fn unit_roots(self) -> Result<Trials> {
        let settings = UnitRootTest { inference: self.inference, run: Run::seeded(self.seed), ..Default::default() };
        let test = |model: Simulation| Result::Ok(settings.run(&model.run()?)?.series.remove(0));
        let stationary = |adjustment| test(Simulation { rank: 1, adjustment, momentum: 0.0, ..self.walks(1) });
        let (walk, calm, slow) = (test(self.walks(1))?, stationary(0.5)?, stationary(self.weak())?);
        Ok(vec![
            ("ADF", rejects(walk.adf)),
            ("DF-GLS", rejects(walk.df_gls)),
            ("Phillips–Perron", rejects(walk.phillips_perron)),
            ("KPSS", rejects(calm.kpss)),
            ("power: ADF", rejects(slow.adf)),
            ("power: KPSS", rejects(walk.kpss)),
        ])
    }

    fn single_equation(self) -> Result<Trials> {
        let settings =
            EngleGrangerTest { inference: self.inference, run: Run::seeded(self.seed), ..Default::default() };
        let tied = Simulation { rank: 1, adjustment: self.weak().max(0.15), ..self.walks(2) };
        let (apart, tied) = (settings.run(&self.walks(2).run()?)?, settings.run(&tied.run()?)?);
        let [dols, fmols] = [&tied.dols, &tied.fmols].map(|fit| {
            fit.slopes_interval.iter().all(|interval| !(interval.lower[0]..=interval.upper[0]).contains(&1.0))
        });
        Ok(vec![
            ("Engle–Granger", rejects(apart.test)),
            ("Phillips–Ouliaris", rejects(apart.phillips_ouliaris)),
            ("DOLS slope", dols),
            ("FMOLS slope", fmols),
            ("power: Engle–Granger", rejects(tied.test)),
        ])
    }

    /// y1 − y3 is stationary, only y1 adjusts to it, and y2 has no part in it.
    fn vecm(self) -> Result<Trials> {
        let (rows, adjustment) = (self.rows, self.weak().max(0.15));
        let whole: Panel = Simulation { rank: 1, adjustment, rows: rows + AHEAD, ..self.walks(3) }.run()?;
        let (fit, panel) = (self.fit(), whole.slice(0..rows));
        let model = fit.run(&panel)?.report()?;
        let restriction = fit.restrict("beta[1,y1] + beta[1,y3] = 0").run(&panel)?.restriction.expect("restricted");

        // The response of y1 to the first Cholesky shock, whose size follows the mean variance.
        let size = self.shock_size(rows + AHEAD);
        let (mut level, mut change) = ([size, size * CORRELATION], [size, size * CORRELATION]);
        for _ in 0..AHEAD {
            change = [MOMENTUM * change[0] - adjustment * (level[0] - level[1]), MOMENTUM * change[1]];
            level = [level[0] + change[0], level[1] + change[1]];
        }
        let (outlook, tests) = (&model.projections, &model.series_tests);
        let band = &outlook.responses.bands.as_ref().expect("a small model has bands").impulse_response;
        let outside = |step: usize, truth: f64| !(band.lower[step][(0, 0)]..=band.upper[step][(0, 0)]).contains(&truth);
        let unforeseen = |step: usize| {
            !(outlook.forecast.lower[step][0]..=outlook.forecast.upper[step][0]).contains(&whole.column(0)[rows + step])
        };
        let [beta, alpha] = [&model.beta_interval, &model.alpha_interval].map(|own| own.as_ref().expect("identified"));
        let diagnostics = outlook.diagnostics.as_ref().expect("on by default");
        let [exclusion, exogeneity, portmanteau, lm, excluded, exogenous] = [
            tests[1].exclusion,
            tests[2].weak_exogeneity,
            diagnostics.portmanteau,
            diagnostics.lm,
            tests[2].exclusion,
            tests[0].weak_exogeneity,
        ]
        .map(|own| own.is_some_and(|own| rejects(own.test)));
        Ok(vec![
            ("β", misses(beta, (2, 0), -1.0)),
            ("α", misses(alpha, (0, 0), -adjustment)),
            ("Γ", misses(&model.short_run_interval, (1, 1), MOMENTUM)),
            ("restriction on β", rejects(restriction.test.test)),
            ("exclusion", exclusion),
            ("weak exogeneity", exogeneity),
            ("portmanteau", portmanteau),
            ("LM", lm),
            ("band on impact", outside(0, size)),
            ("band at step 8", outside(AHEAD, level[0])),
            ("forecast at step 1", unforeseen(0)),
            ("forecast at step 8", unforeseen(AHEAD - 1)),
            ("power: exclusion", excluded),
            ("power: weak exogeneity", exogenous),
        ])
    }

    /// In the same model, shock 1 is transitory and moves y1 alone, and shock 3 has no lasting effect on y2.
    fn structural(self) -> Result<Trials> {
        let panel = Simulation { rank: 1, adjustment: self.weak().max(0.15), ..self.walks(3) }.run()?;
        let report = |zeros: &str| {
            let fit = self.fit().restrict(zeros);
            VecmFit { outlook: Outlook { diagnostics: false, ..fit.outlook }, ..fit }.run(&panel)?.report()
        };
        let overidentified = |zero: &str| {
            Result::Ok(report(zero)?.fit.structural.and_then(|own| own.test).is_some_and(|own| rejects(own.test)))
        };
        let (exact, size) = (report(EXACT)?, self.shock_size(self.rows) * (1.0 - CORRELATION.powi(2)).sqrt());
        let shocks = exact.structural.as_ref().expect("restricted");
        let [impact, long_run] =
            [&shocks.impact_interval, &shocks.long_run_interval].map(|own| own.as_ref().expect("drawn"));
        let (band, later) =
            (&exact.projections.responses.bands.as_ref().expect("drawn").impulse_response, AHEAD as i32 + 1);
        let response = size * (1.0 - MOMENTUM.powi(later)) / (1.0 - MOMENTUM);
        Ok(vec![
            ("structural impact", misses(impact, (2, 0), 0.0)),
            ("structural long run", misses(long_run, (2, 2), size / (1.0 - MOMENTUM))),
            ("structural band at step 8", !(band.lower[AHEAD][(2, 2)]..=band.upper[AHEAD][(2, 2)]).contains(&response)),
            ("overidentification", overidentified(&format!("{EXACT}; impact[y2,3] = 0"))?),
            ("power: overidentification", overidentified(UNCORRELATED)?),
        ])
    }

    /// A pair is watched for twice as long as it was fitted. If it breaks, it does so at once.
    fn later_rows(self) -> Result<Trials> {
        let (rows, adjustment) = (self.rows, self.weak().max(0.15));
        let whole = Simulation { rank: 1, adjustment, rows: 3 * rows, ..self.walks(2) }.run()?;
        let walks = Simulation { rows: 3 * rows, ..self.walks(2) }.run()?;
        let loose = |(tied, walk): (&[f64], &[f64])| {
            let later = walk[rows..].iter().map(|level| level - walk[rows - 1] + tied[rows - 1]);
            tied[..rows].iter().copied().chain(later).collect()
        };
        let (loose, fitted) =
            (whole.with_values(whole.columns().zip(walks.columns()).map(loose).collect()), whole.slice(0..rows));
        let model = self.fit().run(&fitted)?;
        let path = whole.column(1)[rows..rows + AHEAD].iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let given = VecmFit { path: vec![format!("y2 = {path}")], ..self.fit() }.run(&fitted)?.forecast(AHEAD);
        let [lower, upper] = [&given.lower, &given.upper].map(|own| own[AHEAD - 1][0]);
        Ok(vec![
            ("conditional forecast at step 8", !(lower..=upper).contains(&whole.column(0)[rows + AHEAD - 1])),
            ("alarm", model.apply(&whole)?.alarm.is_some()),
            ("power: alarm", model.apply(&loose)?.alarm.is_some()),
        ])
    }

    fn var(self) -> Result<Trials> {
        let report = |lags: usize, lead: f64| {
            let panel = Simulation { gamma: vec![vec![MOMENTUM, lead, 0.0, MOMENTUM]], ..self.walks(2) }.run()?;
            let outlook = Outlook { horizon: 0, ..self.outlook() };
            VarFit { outlook, ..VarFit::new() }.lags(Lags::Levels(lags)).seed(self.seed).run(&panel)?.report()
        };
        let causes =
            |lead| Result::Ok(report(2, lead)?.granger.iter().any(|own| own.effect == "y1" && rejects(own.test)));
        let lm =
            report(1, 0.0)?.projections.diagnostics.and_then(|tests| tests.lm).is_some_and(|own| rejects(own.test));
        Ok(vec![
            ("Granger", causes(0.0)?),
            ("power: Granger", causes(5.0 / (self.rows as f64).sqrt())?),
            ("power: LM", lm),
        ])
    }
}

/// The share of `runs` panels in which each claim is rejected.
pub fn rates(rows: usize, errors: Errors, inference: Inference, runs: usize) -> Result<Vec<(&'static str, f64)>> {
    let all = Run::default().map("panels", runs, |run| {
        let trial = Trial { rows, errors, inference, seed: run as u64 };
        Ok([
            trial.unit_roots()?,
            trial.single_equation()?,
            trial.vecm()?,
            trial.structural()?,
            trial.later_rows()?,
            trial.var()?,
        ]
        .concat())
    })?;
    let share = |claim: usize| all.iter().filter(|trials| trials[claim].1).count() as f64 / runs as f64;
    Ok(all[0].iter().enumerate().map(|(claim, (name, _))| (*name, share(claim))).collect())
}

fn main() -> Result<()> {
    let runs = std::env::args().nth(1).and_then(|runs| runs.parse().ok()).unwrap_or(400);
    let designs =
        [(35, Errors::Gaussian), (100, Errors::Gaussian), (250, Errors::Break), (400, Errors::Garch), (400, Errors::T)];
    let both = |(rows, errors)| {
        Ok([rates(rows, errors, Inference::Bootstrap, runs)?, rates(rows, errors, Inference::Asymptotic, runs)?])
    };
    let columns = designs.into_iter().map(both).collect::<Result<Vec<_>>>()?;
    for is_power in [false, true] {
        let headings = designs.map(|(rows, errors)| format!("{rows} rows, {errors:?}")).join(" | ");
        println!(
            "| {} | {headings} |\n|---|{}",
            if is_power { "found" } else { "wrong" },
            "---:|".repeat(designs.len())
        );
        for (claim, (name, _)) in
            columns[0][0].iter().enumerate().filter(|(_, (name, _))| name.starts_with("power") == is_power)
        {
            let cells = columns
                .iter()
                .map(|[own, textbook]| format!("{:.0}% ({:.0}%)", 100.0 * own[claim].1, 100.0 * textbook[claim].1));
            println!("| {} | {} |", name.trim_start_matches("power: "), cells.collect::<Vec<_>>().join(" | "));
        }
        println!();
    }
    Ok(())
}
