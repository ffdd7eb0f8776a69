//! Each fast route against the accurate one.

use super::*;
use crate::{Engine, Wild, volatility_weights};
use coint_core::Panel;
use coint_monte_carlo::Run;
use coint_var_model::{Errors, Lags, Shocks, Simulation, Spec, Trend};

fn first_draw(
    regression: &Regression,
    process: &Process,
    sum: Range<usize>,
    is_narrow: bool,
    bound: Option<f64>,
) -> f64 {
    let mut sampler = LikelihoodRatios::new(regression.design(), process.clone(), vec![sum]);
    sampler.grams.is_narrow = is_narrow;
    sampler.wanted = bound.map_or(Wanted::Values, |bound| Wanted::Side(vec![bound]));
    let sampler = sampler.in_orthonormal_basis(regression);
    let is_walk =
        process.dynamics.rank() + process.dynamics.gamma.len() == 0 && matches!(process.shocks, Shocks::Wild(_));
    assert_eq!(sampler.walks.is_some(), is_walk && !is_narrow);
    Run::default().collect("test", &sampler, 1).unwrap()[0]
}

#[test]
fn a_wide_wild_draw_has_the_statistic_of_its_own_path() {
    let panel = Simulation { series: 4, rows: 90, drift: 0.5, ..Default::default() }.run().unwrap();
    let weights: Vec<f64> = (0..89).map(|t| f64::from(t % 4)).collect();
    for trend in Trend::ALL {
        let spec = Spec { trend, seasonal: Some(3), ..Default::default() };
        let design = Design::new(&panel, &spec).unwrap().weighted(&weights);
        let regression = design.regress().unwrap();
        let process = Wild::new(&regression, regression.of_rank(0).unwrap()).fitted_process();
        let mut paths = process.paths(1);
        paths.draw(&mut Run::default().rng("test", 0));
        let exact = 66.0 * design.with_series(paths.panel(&design, 0)).regress().unwrap().gain(1);
        let draw = |bound| first_draw(&regression, &process, 0..1, false, bound);
        assert!((draw(None) - exact).abs() < 1e-8, "{trend}");
        assert_eq!([-0.1, -1e-7, 1e-7, 0.1].map(|margin| draw(Some(exact + margin)) > 0.0), [true, true, false, false]);
    }
}

/// Fed the fit's own residuals, a process retraces the data, so both routes must return its statistics.
#[test]
fn both_routes_retrace_the_data() {
    for (case, trend) in Trend::ALL.into_iter().enumerate() {
        let (count, rank, lags) = ([3, 19][case % 2], case % 3, Lags::Levels(1 + case % 4));
        let model =
            Simulation { series: count + 1, rows: 150, rank: 1, momentum: 0.3, drift: 0.2, ..Default::default() };
        let spec = Spec { trend, lags, seasonal: Some(4), weakly_exogenous: vec!["y2".into()], ..Default::default() };
        let weights: Vec<f64> = (0..149).map(|t| 1.0 + f64::from(t % 5)).collect();
        let design = Design::new(&model.run().unwrap(), &spec).unwrap().weighted(&weights);
        let regression = design.regress().unwrap();
        let fit = regression.of_rank(rank).unwrap();
        let residuals = fit.residuals(&design.columns(design.variables()).weighted(None));
        let shocks = Shocks::Fixed(residuals.transpose().to_owned());
        let process = Process { shocks, ..Process::of_fit(&design, &fit, design.dynamics(&fit)) };
        for (sum, is_narrow) in [(rank..count, true), (rank..count, false), (1..2, true), (1..2, false)] {
            let exact = design.observations() as f64 * (regression.gain(sum.end) - regression.gain(sum.start));
            let draw = |bound| first_draw(&regression, &process, sum.clone(), is_narrow, bound);
            assert!((draw(None) / exact - 1.0).abs() < 1e-6, "{trend}: {} against {exact}", draw(None));
            assert_eq!([-0.01, 0.01].map(|margin| draw(Some(exact + margin))), [f64::INFINITY, f64::NEG_INFINITY]);
        }
    }
}

/// Designs from plain to nearly singular, each with its name.
fn trying_regressions(series: usize, rows: usize) -> Vec<(&'static str, Regression)> {
    let model = Simulation { series, rows, ..Default::default() };
    let walks = model.run().unwrap();
    let changed = |value: &dyn Fn(usize, usize) -> f64| {
        walks.with_values((0..series).map(|j| (0..rows).map(|t| value(j, t)).collect()).collect())
    };
    let (x, noise) = (|j: usize, t: usize| walks.column(j)[t], |j: usize, t: usize| ((t * t * (j + 3)) as f64).sin());
    let panels = [
        ("walks", walks.clone(), Trend::Constant),
        ("trends", Simulation { drift: 3.0, ..model.clone() }.run().unwrap(), Trend::RestrictedTrend),
        ("drift", Simulation { drift: 20.0, ..model.clone() }.run().unwrap(), Trend::Constant),
        ("relations", Simulation { rank: 2, momentum: 0.8, ..model.clone() }.run().unwrap(), Trend::RestrictedConstant),
        ("volatility", Simulation { errors: Errors::Garch, ..model.clone() }.run().unwrap(), Trend::Trend),
        ("far from 0", changed(&|j, t| 300.0 + x(j, t)), Trend::None),
        ("twins", changed(&|j, t| if j == 1 { x(0, t) + 1e-8 * noise(j, t) } else { x(j, t) }), Trend::Constant),
        ("one factor", changed(&|j, t| x(0, t) + 1e-3 * x(j, t)), Trend::Constant),
        ("units", changed(&|j, t| x(j, t) * 1e9f64.powi(j as i32 % 3 - 1)), Trend::RestrictedConstant),
        ("smooth", changed(&|j, t| if j < 2 { walks.column(j)[..t].iter().sum() } else { x(j, t) }), Trend::Constant),
        ("jump", changed(&|j, t| x(j, t) + if j == 0 && t > rows / 2 { 300.0 } else { 0.0 }), Trend::Constant),
        ("stale", changed(&|j, t| x(j, if t < rows / 5 { 0 } else { t })), Trend::Constant),
    ];
    let regress = |(name, panel, trend): &(&'static str, Panel, Trend), lags: usize| {
        let design =
            Design::new(panel, &Spec { trend: *trend, lags: Lags::Levels(lags), ..Default::default() }).unwrap();
        (*name, design.weighted(&volatility_weights(panel).unwrap()).regress().unwrap().well_conditioned().unwrap())
    };
    panels.iter().flat_map(|panel| [1, 2].map(|lags| regress(panel, lags))).collect()
}

/// The samplers of both statistics under rank 0 and rank 2, by both routes.
fn null_samplers(regression: &Regression) -> [LikelihoodRatios; 4] {
    [(0, true), (0, false), (2, true), (2, false)].map(|(rank, is_narrow)| {
        let process = Wild::new(regression, regression.of_rank(rank).unwrap()).null_process().0;
        let mut sampler =
            LikelihoodRatios::new(regression.design(), process, vec![rank..rank + 1, rank..regression.blocks().left]);
        sampler.grams.is_narrow = is_narrow;
        sampler.in_orthonormal_basis(regression)
    })
}

fn draws(sampler: &LikelihoodRatios, wanted: Wanted) -> Vec<f64> {
    Run::default().collect("test", &LikelihoodRatios { wanted, ..sampler.clone() }, 8).unwrap()
}

#[test]
fn single_precision_stays_well_inside_its_bound() {
    let mut rounded = 0;
    for (name, regression) in [trying_regressions(4, 60), trying_regressions(11, 601)].concat() {
        for sampler in null_samplers(&regression) {
            let (exact, mut is_used) = (draws(&sampler, Wanted::Values), false);
            for tolerance in (0..9).map(|power| 0.25f64.powi(power)) {
                let fast = draws(&sampler, Wanted::Within(vec![tolerance; 2]));
                is_used |= fast != exact;
                assert!(fast.iter().zip(&exact).all(|(a, b)| (a - b).abs() < tolerance / 3.0), "{name} at {tolerance}");
            }
            rounded += usize::from(is_used);
        }
    }
    assert!(rounded > 170, "single precision was used in only {rounded} of 192 designs");
}

/// Each bound is nearer to one of the draws than single precision could tell.
#[test]
fn every_draw_falls_on_the_side_that_double_precision_gives() {
    for (name, regression) in trying_regressions(9, 300) {
        for sampler in null_samplers(&regression) {
            let exact = draws(&sampler, Wanted::Values);
            for (near, value) in exact.iter().enumerate() {
                let mut bounds = vec![1.2 * exact[0], 1.2 * exact[1]];
                bounds[near % 2] = value * if near % 4 < 2 { 1.0 + 1e-7 } else { 1.0 - 1e-7 };
                let expected: Vec<bool> =
                    exact.chunks(2).map(|draw| draw[0] >= bounds[0] || draw[1] >= bounds[1]).collect();
                let found: Vec<bool> = draws(&sampler, Wanted::Side(bounds)).iter().map(|&side| side > 0.0).collect();
                assert_eq!(found, expected, "{name}");
            }
        }
    }
}

#[test]
fn the_basis_moves_no_statistic() {
    for (name, regression) in trying_regressions(5, 200) {
        let process = Wild::new(&regression, regression.of_rank(1).unwrap()).null_process().0;
        let (engine, design) = (Engine::new(&regression, process.clone()), regression.design());
        let trace = |panel: &Panel| {
            let own = design.with_series(panel.clone()).regress().ok()?;
            Some(design.observations() as f64 * (own.gain(5) - own.gain(1)))
        };
        let exact = engine.of_series(trace).collect(1, "test", &Run::default()).unwrap()[0];
        assert!((first_draw(&regression, &process, 1..5, false, None) / exact - 1.0).abs() < 1e-7, "{name}");
    }
}
