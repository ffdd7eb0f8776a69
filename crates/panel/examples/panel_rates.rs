//! How often each panel test rejects at 5%, and each 95% interval misses: the tables of docs/panel.md.
//!
//!     cargo run --release -p coint-panel --example panel_rates -- [SAMPLES [STUDIES [DESIGN…]]]
//!
//! The studies are any of `level,weak,sparse,reversed,slopes`.

#[path = "../tests/designs/mod.rs"]
mod designs;

use coint_core::{Result, Test};
use coint_monte_carlo::Run;
use coint_panel::{LongPanel, PanelFindings, PanelTest};
use designs::{Design, SLOPE, USUAL};

const DESIGNS: [(&str, Design); 11] = [
    ("usual", USUAL),
    ("break", Design { early_volatility: 3.0, ..USUAL }),
    ("long", Design { rows: 250, ..USUAL }),
    ("few", Design { units: 4, ..USUAL }),
    ("many", Design { units: 100, rows: 30, ..USUAL }),
    ("independent", Design { units: 50, factor: 0.0, feedback: 0.7, ..USUAL }),
    ("drift", Design { units: 30, factor: 0.3, drift: 0.5, ..USUAL }),
    ("bounce", Design { units: 30, momentum: -0.2, ..USUAL }),
    ("three", Design { regressors: 3, ..USUAL }),
    ("uneven", Design { is_uneven: true, ..USUAL }),
    ("differing", Design { units: 30, spread: 0.7, ..USUAL }),
];

type Events = Vec<(&'static str, f64)>;

fn rejects(test: &Test) -> f64 {
    f64::from(test.p_value <= 0.05)
}

fn unit_root(found: &PanelFindings) -> Events {
    let root = &found.unit_roots[0];
    vec![("mean ADF", rejects(&root.mean_adf)), ("CIPS", root.cips.as_ref().map_or(f64::NAN, rejects))]
}

fn cointegration(found: &PanelFindings) -> Events {
    let tests = found.cointegration.as_ref().expect("two variables");
    let (pedroni, westerlund) = (&tests.pedroni, &tests.westerlund);
    let all = [
        ("group ADF", &pedroni.group_adf),
        ("group PP", &pedroni.group_pp),
        ("group rho", &pedroni.group_rho),
        ("panel ADF", &pedroni.panel_adf),
        ("panel PP", &pedroni.panel_pp),
        ("panel rho", &pedroni.panel_rho),
        ("panel v", &pedroni.panel_v),
        ("Gt", &westerlund.gt),
        ("Ga", &westerlund.ga),
        ("Pt", &westerlund.pt),
        ("Pa", &westerlund.pa),
        ("mean trace", &tests.mean_trace[0]),
    ];
    all.map(|(name, test)| (name, rejects(test))).into()
}

fn events(study: &str, design: &Design, seed: u64) -> Result<Events> {
    let run =
        |panel: LongPanel| PanelTest { draws: Some(99), run: Run::seeded(seed), ..Default::default() }.run(&panel);
    Ok(match study {
        "level" => {
            let found = run(design.panel(0, seed))?;
            let any = found.units.iter().any(|unit| unit.cointegrated == Some(true));
            let others = vec![("any unit", f64::from(any)), ("CD", rejects(&found.dependence))];
            [unit_root(&found), cointegration(&found), others].concat()
        }
        // Half the usual pull in all units.
        "weak" => {
            let weak = Design { pull: design.pull / 2.0, ..*design };
            [unit_root(&run(weak.stationary(seed))?), cointegration(&run(weak.panel(design.units, seed))?)].concat()
        }
        // Twice the usual pull in a quarter of the units.
        "sparse" => cointegration(&run(Design { pull: design.pull * 2.0, ..*design }.panel(design.units / 4, seed))?),
        // The same weak relation, with a first variable that is a walk and leaves the adjustment to another.
        "reversed" => {
            let panel = Design { pull: design.pull / 2.0, ..*design }.panel(design.units, seed);
            let order: Vec<usize> = (0..=design.regressors).rev().collect();
            cointegration(&run(LongPanel::new(panel.units().iter().map(|(name, own)| (name, own.take(&order))))?)?)
        }
        _ => {
            let found = run(design.panel(design.units, seed))?;
            let methods = [
                ("PMG", &found.pmg),
                ("mean group", &found.mean_group),
                ("CCE", &found.cce),
                ("static", &found.r#static),
            ];
            let misses = methods.map(|(name, own)| {
                let interval = &own.as_ref().expect("two variables").slopes_interval;
                (name, f64::from(!(interval.lower[0]..=interval.upper[0]).contains(&SLOPE)))
            });
            let rank = found.cointegration.as_ref().map_or(0, |tests| tests.rank);
            let others = [
                ("shared slopes", found.shared_slopes.as_ref().map_or(0.0, rejects)),
                ("rank above 1", f64::from(rank > 1)),
                ("CD", rejects(&found.dependence)),
            ];
            [&misses[..], &others].concat()
        }
    })
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let samples = arguments.first().map_or(400, |count| count.parse().expect("a number of samples"));
    let chosen = arguments.get(2..).unwrap_or_default();
    let designs: Vec<_> =
        DESIGNS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name)).collect();
    for study in arguments.get(1).map_or("level,weak,sparse,reversed,slopes", String::as_str).split(',') {
        let measure = |(_, design): &&(&str, Design)| {
            Run::default().map(study, samples, |seed| events(study, design, seed as u64))
        };
        let found = designs.iter().map(measure).collect::<Result<Vec<_>>>()?;
        println!(
            "{study:14}{}{:>12}",
            designs.iter().map(|(name, _)| format!("{name:>12}")).collect::<String>(),
            "mean"
        );
        for (i, (name, _)) in found[0][0].iter().enumerate() {
            let mut shares: Vec<f64> =
                found.iter().map(|own| own.iter().map(|events| events[i].1).sum::<f64>() / samples as f64).collect();
            shares.push(shares.iter().sum::<f64>() / shares.len() as f64);
            println!("{name:14}{}", shares.iter().map(|share| format!("{:12.1}", 100.0 * share)).collect::<String>());
        }
    }
    Ok(())
}
