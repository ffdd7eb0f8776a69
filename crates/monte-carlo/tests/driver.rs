//! The driver's promises: the same bytes however the work is split, and tests that keep their level.

use coint_core::{Error, Level, Result};
use coint_monte_carlo::{Family, Identity, Plan, Run, Sampler, Tabulation, Worker, bootstrap_test, normal};
use std::ops::ControlFlow;

struct Gaussian;

impl Sampler for Gaussian {
    fn worker(&self) -> Worker<'_> {
        Box::new(|rng, out| out.fill_with(|| normal(rng)))
    }
}

impl Family for Gaussian {
    fn plan(&self) -> Result<Plan> {
        Ok(Plan::new(Identity::new("normal", 1), "normal", &["mean"], vec![vec![0.into()]], false))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        Ok(Box::new(Self))
    }
}

#[test]
fn draws_do_not_depend_on_the_threads() {
    let with = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| Run::seeded(5).collect("t", &Gaussian, 10_001))
    };
    assert_eq!(with(1), with(3));
    assert_ne!(with(1), Run::seeded(6).collect("t", &Gaussian, 10_001));
}

#[test]
fn standard_errors_describe_the_scatter_of_the_quantiles() {
    let score = |seed| {
        let table =
            Tabulation { probabilities: vec![0.95], draws: Some(5000), run: Run::seeded(seed), ..Default::default() }
                .table(&Gaussian)
                .unwrap();
        (table.rows[0].quantile - 1.644_853_627) / table.rows[0].standard_error
    };
    let scores: Vec<f64> = (0..300).map(score).collect();
    let (mean, square) = (coint_linalg::mean(&scores), coint_linalg::dot(&scores, &scores) / 300.0);
    assert!(mean.abs() < 0.2 && (square.sqrt() - 1.0).abs() < 0.15, "mean {mean}, mean square {square}");
}

#[test]
fn precision_is_reached_and_not_much_more() {
    let table = Tabulation { precision: Some(0.01), ..Default::default() }.table(&Gaussian).unwrap();
    assert!((0.008..=0.01).contains(&table.rows[2].standard_error));
}

#[test]
fn stopping_early_changes_no_verdict_and_keeps_the_level() {
    let (level, observed) = (Level::default(), Run::seeded(0).collect("observed", &Gaussian, 4000).unwrap());
    let (mut rejections, mut draws) = (0, 0);
    for (seed, &value) in (0..).zip(&observed) {
        let [early, full] = [None, Some(999)]
            .map(|draws| bootstrap_test(&Run::seeded(seed), "t", &Gaussian, value, draws, level).unwrap());
        assert!(early.rejects(level) == full.rejects(level) || early.draws > full.draws);
        (rejections, draws) = (rejections + usize::from(early.rejects(level)), draws + early.draws.unwrap());
    }
    assert!((160..240).contains(&rejections) && draws < 450 * 4000, "{rejections} rejections, {draws} draws");
}

#[test]
fn an_observer_can_stop_a_run() {
    let run = Run::default().observed(|_| ControlFlow::Break(()));
    assert_eq!(run.draw("t", &Gaussian, 0..u64::MAX / 2, |_| ControlFlow::Continue(())), Err(Error::Interrupted));
}

struct Retitled(&'static str, u32);

impl Family for Retitled {
    fn plan(&self) -> Result<Plan> {
        Ok(Plan::new(Identity::new("normal", self.1), self.0, &["mean"], vec![vec![0.into()]], false))
    }

    fn sampler(&self) -> Result<Box<dyn Sampler + '_>> {
        Ok(Box::new(Gaussian))
    }
}

#[test]
fn a_checkpoint_outlives_a_new_title_but_not_a_new_sampler() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["1", "2"].map(|name| folder.path().join(name));
    let shard = |index: usize, family: Retitled| {
        let (checkpoint, shard) = (Some(files[index - 1].clone()), format!("{index}/2").parse().ok());
        Tabulation { draws: Some(400), checkpoint, shard, ..Default::default() }.table(&family)
    };
    let rows = shard(1, Retitled("Old words", 1)).unwrap().rows;
    assert_eq!(shard(1, Retitled("New words", 1)).unwrap().rows, rows);
    shard(2, Retitled("New words", 2)).unwrap();
    for mixed in [shard(1, Retitled("New words", 2)), coint_monte_carlo::merge(&files)] {
        assert!(mixed.err().unwrap().to_string().contains("cannot be mixed"));
    }
}
