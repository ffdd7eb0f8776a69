//! Scans against the test of one basket at a time, and on markets whose relations are known.

mod markets;

use coint_core::{Cell, Missing, Panel, Ragged, Report};
use coint_monte_carlo::{Run, normal};
use coint_rank::{Method, RankTest};
use coint_screen::{Basket, Discoveries, Scan, ScanMethod};
use coint_var_model::{Errors, Lags, Simulation, Trend};
use markets::{edited, market, tie};

fn trace(test: &RankTest, panel: &Panel) -> f64 {
    test.run(panel).unwrap().johansen.unwrap().tests[0].trace.statistic
}

#[test]
fn the_strongest_baskets_are_those_of_one_test_at_a_time() {
    let panel = Simulation { series: 7, rows: 160, rank: 1, ..Default::default() }.run().unwrap();
    let data =
        edited(&panel, |j, column| column[[0..0, 0..50, 0..0, 70..74, 130..160, 0..0, 0..0][j].clone()].fill(f64::NAN));
    for (case, trend) in Trend::ALL.into_iter().enumerate() {
        let (size, lags) = (2 + case % 3, Lags::Levels(1 + case % 2));
        let scan =
            |top| Scan { size, top, trend, lags, method: ScanMethod::Johansen, ..Scan::default() }.run(&data).unwrap();
        let all = scan(100);
        assert_eq!(all.baskets.len(), if size == 2 { 21 } else { 35 });
        for (top, basket) in (1..).zip(&all.baskets) {
            let own = data.clone().select(&basket.columns).unwrap().complete(Missing::Drop).unwrap();
            assert!(
                (trace(&RankTest::new().method(Method::Johansen).trend(trend).lags(lags), &own) / basket.statistic
                    - 1.0)
                    .abs()
                    < 1e-9
            );
            // The fast path alone decides which baskets make the cut.
            assert_eq!(scan(top).baskets[top - 1].columns, basket.columns);
        }
        assert!(scan(3).discoveries.abs_diff(all.discoveries) <= 1);
    }
}

#[test]
fn a_bid_ask_bounce_is_no_discovery() {
    let discovers = |seed: usize| {
        let (panel, mut rng) = (
            Simulation { series: 30, rows: 600, errors: Errors::Garch, seed: seed as u64, ..Default::default() }
                .run()?,
            Run::seeded(seed as u64).rng("bounce", 0),
        );
        let bounced = edited(&panel, |j, column| {
            column.iter_mut().for_each(|price| *price += (j % 3) as f64 * normal(&mut rng).signum())
        });
        Ok(Scan::default().run(&bounced)?.discoveries > 0)
    };
    let wrong = Run::default().map("test", 40, discovers).unwrap().iter().filter(|&&found| found).count();
    assert!(wrong <= 6, "{wrong} of 40");
}

#[test]
fn stationary_members_are_flagged_and_hide_nothing() {
    let panel = Simulation { series: 15, rows: 800, rank: 1, ..Default::default() }.run().unwrap();
    let mut rng = Run::default().rng("peg", 0);
    let data = edited(&panel, |j, column| match j {
        3 => column.fill_with(|| 1.0 + 0.001 * normal(&mut rng)),
        4 => column.fill(1.0),
        5 => *column = panel.column(6).iter().map(|price| 2.0 * price).collect(),
        _ => {}
    });
    let found = Scan { holdout: Some("0.25".into()), ..Scan::default() }.run(&data).unwrap();
    assert_eq!(found.tested, 13 * 12 / 2);
    assert!(
        ["`y5`", "`y7`, which repeats `y6`"]
            .iter()
            .all(|name| found.warnings.iter().any(|warning| warning.message.contains(name)))
    );
    assert!(found.baskets[..12].iter().all(|basket| basket.explained_by == ["y4"]));
    let real = &found.baskets[12];
    assert!(
        real.columns == ["y1", "y15"]
            && real.explained_by.is_empty()
            && real.q_value <= 0.05
            && (real.weights[1] + 1.0).abs() < 0.1
    );
    assert!((real.half_life.unwrap() - 3.1).abs() < 1.0 && real.holdout.as_ref().unwrap().p_value.unwrap() < 0.01);
    let triples = Scan { size: 3, with: vec!["y1".into()], method: ScanMethod::Johansen, ..Scan::default() }
        .run(&(&panel).into())
        .unwrap();
    assert!(triples.tested == 91 && triples.baskets[0].explained_by == ["y1", "y15"]);
}

#[test]
fn bid_ask_noise_does_not_shorten_a_half_life() {
    let adjustment = 1.0 - 0.5f64.powf(1.0 / 30.0);
    let panel = Simulation { series: 2, rows: 20_000, rank: 1, adjustment, ..Default::default() }.run().unwrap();
    let mut rng = Run::default().rng("bounce", 0);
    // A tenth of the spread's variance is noise, so its autocorrelation is 0.9·2^(−lag/30), and halves at lag 25.
    let data = edited(&panel, |_, column| column.iter_mut().for_each(|price| *price += 1.57 * normal(&mut rng)));
    let found = Scan { method: ScanMethod::Johansen, lags: Lags::Levels(1), ..Scan::default() }.run(&data).unwrap();
    assert!((found.baskets[0].half_life.unwrap() - 25.4).abs() < 5.0, "{:?}", found.baskets[0].half_life);
}

#[test]
fn the_inference_of_a_scan_is_that_of_its_holdout() {
    use coint_core::{Inference, PValueSource};
    let market = Ragged::from(&Simulation { rank: 1, ..Default::default() }.run().unwrap());
    let scan = |inference, holdout: Option<&str>| {
        Scan { inference, holdout: holdout.map(Into::into), draws: Some(19), ..Scan::default() }.run(&market)
    };
    let [own, textbook] = [Inference::Bootstrap, Inference::Asymptotic]
        .map(|inference| scan(inference, Some("0.3")).unwrap().baskets[0].holdout.clone().unwrap());
    assert_eq!((own.source, textbook.source), (Some(PValueSource::Bootstrap), Some(PValueSource::Asymptotic)));
    assert!(own.p_value.unwrap().max(textbook.p_value.unwrap()) <= 0.05 && scan(Inference::Asymptotic, None).is_err());
}

fn count(runs: usize, holds: impl Fn(u64) -> bool + Sync) -> usize {
    Run::default().map("test", runs, |seed| Ok(holds(seed as u64))).unwrap().into_iter().filter(|&own| own).count()
}

fn leads(found: &Discoveries, members: &[&str]) -> bool {
    found.discoveries > 0 && found.baskets[0].columns == members
}

#[test]
fn a_faint_twin_is_found_and_so_is_a_pair_whose_changes_are_unrelated() {
    let scan = Scan { draws: Some(19), lags: Lags::Levels(1), top: 1, ..Scan::default() };
    let twin = |seed| {
        let found = scan.run(&tie(&market(80, 1000, seed), &[(0, 1.0)], 0.9, 0.5, seed)).unwrap();
        leads(&found, &["y1", "y80"]) && found.baskets[0].is_hedged
    };
    assert!(count(8, twin) >= 6);
    let panel = Simulation { series: 40, rank: 1, adjustment: 0.2, correlation: 0.0, ..Default::default() };
    let found = scan.run(&(&panel.run().unwrap()).into()).unwrap();
    assert!(leads(&found, &["y1", "y40"]) && !found.baskets[0].is_hedged);
    assert_eq!(found.classes.iter().map(|class| class.tested).sum::<u64>(), 780);
}

#[test]
fn with_more_series_than_rows_a_sparse_relation_is_found_once_and_none_by_chance() {
    let scan = Scan { max_size: Some(6), draws: Some(19), lags: Lags::Levels(1), ..Scan::default() };
    let tied = tie(&market(130, 120, 1), &[(0, 1.0), (1, 1.0), (2, -1.0)], 0.0, 0.3, 1);
    let found = scan.run(&tied).unwrap();
    assert!(leads(&found, &["y1", "y2", "y3", "y130"]) && found.discoveries == 1, "{found}");
    assert!((found.classes.iter().map(|class| class.share).sum::<f64>() - 1.0).abs() < 1e-12);
    let wrong = count(12, |seed| scan.run(&(&market(130, 60, seed)).into()).unwrap().discoveries > 0);
    assert!(wrong <= 2, "{wrong} of 12");
}

#[test]
fn grown_baskets_keep_to_their_group_and_hold_the_fixed_series() {
    let tied = tie(&market(90, 200, 2), &[(0, 1.0), (2, 1.0), (4, -1.0)], 0.0, 0.3, 2);
    let groups = (1..90).map(|j| (format!("y{j}"), (j % 2).to_string())).collect();
    let scan =
        Scan { max_size: Some(7), with: vec!["y90".into()], groups, method: ScanMethod::Johansen, ..Scan::default() };
    let found = scan.run(&tied).unwrap();
    assert!(leads(&found, &["y90", "y1", "y3", "y5"]), "{found}");
    for Basket { columns, .. } in &found.baskets {
        assert!(columns[0] == "y90" && columns[1..].iter().all(|name| scan.groups[name] == scan.groups[&columns[1]]));
    }
}

#[test]
fn filters_keep_just_the_baskets_that_show_such_figures_and_thin_out_the_placebo_too() {
    let data = Ragged::from(&market(12, 300, 3));
    let plain = Scan { top: 66, draws: Some(19), ..Scan::default() };
    let strict = Scan { half_life: Some((5.0, 25.0)), opposite_signs: true, max_weight: Some(3.0), ..plain.clone() };
    let (all, kept) = (plain.run(&data).unwrap(), strict.run(&data).unwrap());
    let passes = |own: &&Basket| {
        own.half_life.is_some_and(|rows| (5.0..=25.0).contains(&rows)) && (-3.0..=-1.0 / 3.0).contains(&own.weights[1])
    };
    let expected: Vec<&Basket> = all.baskets.iter().filter(passes).collect();
    assert!(kept.tested == 66 && kept.baskets.len() == expected.len() && (5..50).contains(&expected.len()));
    let before = |own: &Basket| expected.iter().find(|other| other.columns == own.columns).unwrap().p_value;
    assert!(kept.baskets.iter().all(|own| own.p_value <= before(own)));
    assert!(kept.baskets.iter().any(|own| own.p_value < 0.7 * before(own)));

    let none = Scan { half_life: Some((0.0, 0.1)), ..plain }.run(&data).unwrap();
    assert!(none.baskets.is_empty() && none.discoveries == 0 && none.to_string().contains("filters"));
}

#[test]
fn a_delisted_basket_is_closed_and_stays_in_the_holdout() {
    let panel = Simulation { series: 4, rank: 1, ..Default::default() }.run().unwrap();
    for (end, later) in [(300, 0), (360, 10), (420, 70), (497, 147)] {
        let data = edited(&panel, |j, column| column[if j == 0 { end } else { 500 }..].fill(f64::NAN));
        let found = Scan { holdout: Some("0.3".into()), draws: Some(19), ..Scan::default() }.run(&data).unwrap();
        let (best, z) = (&found.baskets[0], found.z(0).unwrap());
        let holdout = best.holdout.as_ref().unwrap();
        assert_eq!((holdout.rows, holdout.p_value.is_some(), z.rows()), (later, later >= 30, end));
        // Three blank rows are a pause.
        let closed = best.delisted.as_ref().map(|own| (own.columns.join(" "), own.date, own.z_score));
        assert_eq!(closed, (end < 497).then(|| ("y1".into(), panel.stamps()[end - 1], z.column(0)[end - 1])));
        assert_eq!(best.z_score.is_none(), closed.is_some());
        assert_eq!(found.document().only("holdout").unwrap().tables().next().unwrap().rows.len(), 6);
    }
}

#[test]
fn the_tables_hold_the_legs_and_the_dated_series() {
    let panel = Simulation { series: 3, rank: 1, ..Default::default() }.run().unwrap();
    let data = edited(&panel, |j, column| column[[0..20, 0..0, 99..100][j].clone()].fill(f64::NAN));
    let found = Scan { holdout: Some("0.3".into()), draws: Some(19), ..Scan::default() }.run(&data).unwrap();
    let (document, best, picked) = (found.document(), &found.baskets[0], found.picked(0).unwrap());
    let main = document.tables().next().unwrap();
    let cell = |heading: &str| &main.rows[0][main.header.iter().position(|own| own == heading).unwrap()];
    assert_eq!(
        [cell("member 2"), cell("weight 2"), cell("holdout rows")],
        [&"y3".into(), &best.weights[1].into(), &Cell::Count(150)]
    );

    let table = |name: &str| document.only(name).unwrap().tables().next().unwrap().clone();
    let (spreads, z) = (table("spreads"), table("z"));
    assert_eq!(
        [&spreads.rows[19][1], &spreads.rows[99][1], &z.rows[499][1]],
        [&Cell::Empty, &Cell::Empty, &best.z_score.into()]
    );
    assert_eq!(
        spreads.rows[100][..2],
        [panel.stamps()[100].into(), (panel.column(0)[100] + best.weights[1] * panel.column(2)[100]).into()]
    );
    let seen = found.z(0).unwrap().column(0)[..best.rows].to_vec();
    assert!(coint_linalg::mean(&seen).abs() < 1e-12 && (coint_linalg::dot(&seen, &seen) - 328.0).abs() < 1e-9);
    assert_eq!(
        (picked.panel.rows(), picked.panel.sample().end, picked.spec.lags),
        (329, best.end, Lags::Levels(found.lags))
    );
    assert!(found.spread(3).is_err());
}

#[test]
fn options_without_a_meaning_are_refused_by_name() {
    let data = Ragged::from(&market(4, 300, 1));
    let (plain, walk) = (Scan::default, || Scan { walk_forward: true, ..Scan::default() });
    for (scan, name) in [
        (Scan { size: 4, max_size: Some(3), ..plain() }, "size"),
        (Scan { max_size: Some(usize::MAX), ..plain() }, "size"),
        (Scan { half_life: Some((30.0, 2.0)), ..plain() }, "half_life"),
        (Scan { half_life: Some((f64::NAN, 2.0)), ..plain() }, "half_life"),
        (Scan { max_weight: Some(0.5), ..plain() }, "max_weight"),
        (Scan { cost: Some(0.0), ..plain() }, "walk_forward"),
        (Scan { holdout: Some("0.3".into()), ..walk() }, "walk_forward"),
        (Scan { window: Some(300), ..walk() }, "window"),
        (Scan { window: Some(0), ..walk() }, "window"),
        (Scan { step: Some(0), ..walk() }, "step"),
        (Scan { entry: Some(f64::NAN), ..walk() }, "entry"),
        (Scan { cost: Some(-1.0), ..walk() }, "cost"),
    ] {
        assert!(scan.run(&data).unwrap_err().to_string().contains(name), "{name}");
    }
    assert_eq!(Scan { max_size: Some(10), draws: Some(19), ..plain() }.run(&data).unwrap().max_size, 4);
}
