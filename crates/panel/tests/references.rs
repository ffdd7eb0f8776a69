//! The exchange-rate panel, against other programs: `rate` on `money` and `output`, with three lags in levels.

use coint_core::{Panel, Stamp, Test};
use coint_panel::{LongPanel, PanelFindings, PanelTest};
use coint_single_equation::Deterministic;
use coint_var_model::Lags;
use std::ops::Range;

/// `kept` gives the rows of each country, by its place in the alphabet.
fn findings(trend: Deterministic, kept: fn(usize) -> Range<usize>) -> PanelFindings {
    let text =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/exchange_rate_panel.csv")).unwrap();
    let mut rows: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split(',').collect()).collect();
    rows.sort_by_key(|cells| cells[1]);
    let country = |(place, rows): (usize, &[Vec<&str>])| {
        let columns = (2..5).map(|j| rows.iter().map(|cells| cells[j].parse().unwrap()).collect()).collect();
        let whole = Panel::new(["rate", "money", "output"].map(String::from).into(), Stamp::row_numbers(156), columns);
        (rows[0][1].to_string(), whole.unwrap().slice(kept(place)))
    };
    let panel = LongPanel::new(rows.chunks(156).enumerate().map(country)).unwrap();
    PanelTest { trend, lags: Lags::Levels(3), bandwidth: Some(4), draws: Some(19), ..Default::default() }
        .run(&panel)
        .unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}

fn statistics(tests: &[Test]) -> Vec<f64> {
    tests.iter().map(|test| test.statistic).collect()
}

/// The Python package Westerlund 0.1.2, which follows Stata's xtwest, with `lags=2, leads=0, lrwindow=4`.
#[test]
fn westerlunds_statistics_are_those_of_xtwest() {
    let of = |trend, kept| {
        let own = findings(trend, kept).cointegration.unwrap().westerlund;
        statistics(&[own.gt, own.ga, own.pt, own.pa])
    };
    assert_near(
        &of(Deterministic::Constant, |_| 0..156),
        &[-1.983561032, -7.599371265, -8.352200958, -5.645990840],
        1e-7,
    );
    assert_near(&of(Deterministic::None, |_| 0..156), &[-1.254217770, -3.032003342, -3.881081674, -0.895445133], 1e-7);
    let uneven = of(Deterministic::Constant, |place| place % 4 * 10..156 - place % 3 * 10);
    assert_near(&uneven, &[-1.952861435, -6.996440147, -8.214333205, -4.981709971], 1e-7);
    // Beside a trend, its other three depend on the drift of x.
    assert_near(&of(Deterministic::Trend, |_| 0..156)[..1], &[-2.161853801], 1e-7);
}

/// From the formulas of the papers, in NumPy, with statsmodels' `adfuller` and SciPy's Nelder–Mead.
struct Reference {
    trend: Deterministic,
    pedroni: [f64; 7],
    /// CD, the mean correlation, and the mean ADF and CIPS of `rate`.
    first_questions: [f64; 4],
    mean_trace: [f64; 3],
    /// Static, CCE, its textbook errors, and mean group.
    means: [[f64; 2]; 4],
    /// The slopes, their textbook errors and the likelihood ratio.
    pooled: [f64; 5],
}

const REFERENCES: [Reference; 2] = [
    Reference {
        trend: Deterministic::Constant,
        pedroni: [10.41644308, -8.08946684, -2.01439592, -1.72542352, -11.41318098, -2.29599467, -2.00406327],
        first_questions: [46.49290167, 0.28465990, -1.62164901, -2.41054085],
        mean_trace: [35.56000622, 11.12617742, 1.31535068],
        means: [
            [0.40302850, -0.90901185],
            [0.37644771, -0.03192079],
            [0.20238003, 0.17146402],
            [2.36304766, -2.98762993],
        ],
        pooled: [0.46678225, -1.75125964, 0.05535959, 0.17144737, 83.72310007],
    },
    Reference {
        trend: Deterministic::Trend,
        pedroni: [13.61718872, -11.63813733, -2.46617564, -2.18782405, -14.34369239, -2.66628193, -2.38755436],
        first_questions: [38.90889205, 0.23822564, -1.05263970, -2.77572222],
        mean_trace: [49.06199763, 19.34683698, 6.30961328],
        means: [
            [0.03186822, -0.84035438],
            [0.22780024, -0.01750816],
            [0.17915222, 0.16473098],
            [0.44797215, -2.15757745],
        ],
        pooled: [1.72231019, -0.72505801, 0.21630404, 0.18898622, 77.01617359],
    },
];

#[test]
fn every_other_statistic_follows_its_formula() {
    for expected in REFERENCES {
        let found = findings(expected.trend, |_| 0..156);
        let (tests, root) = (found.cointegration.unwrap(), &found.unit_roots[0]);
        let own = &tests.pedroni;
        let pedroni =
            [own.panel_v, own.panel_rho, own.panel_pp, own.panel_adf, own.group_rho, own.group_pp, own.group_adf];
        assert_near(&statistics(&pedroni), &expected.pedroni, 1e-7);
        let first =
            [found.dependence.statistic, found.mean_correlation, root.mean_adf.statistic, root.cips.unwrap().statistic];
        assert_near(&first, &expected.first_questions, 1e-7);
        assert!(tests.mean_trace.len() >= 2);
        assert_near(&statistics(&tests.mean_trace), &expected.mean_trace[..tests.mean_trace.len()], 1e-6);
        let (cce, pmg) = (found.cce.unwrap(), found.pmg.unwrap());
        let means = [found.r#static.unwrap().slopes, cce.slopes, cce.textbook_errors, found.mean_group.unwrap().slopes];
        assert_near(&means.concat(), &expected.means.concat(), 1e-7);
        let pooled = [pmg.slopes, pmg.textbook_errors, vec![found.shared_slopes.unwrap().statistic]];
        assert_near(&pooled.concat(), &expected.pooled, 1e-5);
    }
}
