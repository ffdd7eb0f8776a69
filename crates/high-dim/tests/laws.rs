//! The random-matrix laws against published values and against their definitions.

use coint_high_dim::{AirySum, HighDimTable, Jacobi, LargeKDesign, TracyWidom, Wachter};
use coint_linalg::{Blocks, Canonical, Factor, Mat};
use coint_monte_carlo::statrs::distribution::{Beta, Continuous, ContinuousCDF};
use coint_monte_carlo::{Law, Run, Tabulation, normal};
use rand::distr::Distribution;

fn integral(low: f64, high: f64, steps: u32, function: impl Fn(f64) -> f64) -> f64 {
    let width = (high - low) / f64::from(steps);
    (0..steps).map(|i| function(low + (f64::from(i) + 0.5) * width)).sum::<f64>() * width
}

#[test]
fn tracy_widom_has_its_published_moments() {
    // Bornemann (2010), table 9.
    let moment = |power| integral(-10.0, 12.0, 110, |s| (s + 1.206_533_574_582).powi(power) * TracyWidom.pdf(s));
    assert!((moment(0) - 1.0).abs() < 1e-8 && moment(1).abs() < 1e-8 && (moment(2) - 1.607_781_034_581).abs() < 1e-7);
}

#[test]
fn the_tracy_widom_tail_keeps_its_digits() {
    let leading = |s: f64| (-2.0 / 3.0 * s.powf(1.5)).exp() / (4.0 * std::f64::consts::PI.sqrt() * s.powf(0.75));
    assert!((TracyWidom.sf(60.0) / leading(60.0) - 1.0).abs() < 0.003);
}

#[test]
fn the_simulated_table_agrees_with_the_determinant() {
    let table = AirySum::built_in(1).unwrap();
    for s in [-4.0, -1.0, 0.98, 2.5, 4.0] {
        assert!((table.sf(s) / TracyWidom.sf(s) - 1.0).abs() < 0.004 / TracyWidom.sf(s).sqrt() + 0.002, "{s}");
    }
    assert!((table.sf(10.0).ln() / TracyWidom.sf(10.0).ln() - 1.0).abs() < 0.1, "the gamma tail, at 3e-11");
}

#[test]
fn the_wachter_distribution_is_the_integral_of_its_density() {
    for (p, q) in [(2.0, 4.7), (1.3, 1.1), (40.0, 900.0)] {
        let law = Wachter::new(p, q).unwrap();
        for probability in [0.05, 0.5, 0.999] {
            assert!(
                (integral(law.lower, law.quantile(probability), 200_000, |x| law.pdf(x)) - probability).abs() < 1e-5
            );
        }
    }
}

#[test]
fn the_jacobi_ensemble_is_the_law_of_gaussian_canonical_correlations() {
    let (mut rng, ensemble) = (Run::default().rng("test", 0), Jacobi::of_blocks(3, 5, 14).unwrap());
    let mut direct = || {
        let data = Mat::from_fn(14, 8, |_, _| normal(&mut rng));
        Canonical::new(&Factor::of(data.as_ref()).unwrap(), Blocks { regressors: 0, left: 3, right: 5 }).eigenvalues()
    };
    let direct: Vec<Vec<f64>> = (0..8000).map(|_| direct()).collect();
    let drawn: Vec<Vec<f64>> = (0..8000).map(|_| ensemble.sample(&mut rng)).collect();
    for (root, power) in [(0, 1), (1, 1), (2, 1), (0, 4), (2, 2)] {
        let moment = |draws: &[Vec<f64>]| draws.iter().map(|draw| draw[root].powi(power)).sum::<f64>() / 8000.0;
        assert!((moment(&direct) - moment(&drawn)).abs() < 0.01, "root {root}, power {power}");
    }
}

#[test]
fn the_jacobi_density_is_normalised() {
    assert!(
        (Jacobi::new(1, 2.0, 3.5).unwrap().ln_density(&[0.3]) - Beta::new(2.0, 3.5).unwrap().ln_pdf(0.3)).abs() < 1e-12
    );
    let pair = Jacobi::new(2, 2.0, 3.0).unwrap();
    assert!(
        (integral(0.0, 1.0, 300, |x| integral(0.0, x, 300, |y| pair.ln_density(&[x, y]).exp())) - 1.0).abs() < 1e-3
    );
}

#[test]
fn the_finite_sample_laws_agree_with_dense_simulation() {
    let median = |jacobi| {
        let family = HighDimTable {
            series: 20,
            observations: vec![150],
            lags: 1,
            terms: vec![1],
            finite_sample_correction: false,
            jacobi,
        };
        Tabulation { probabilities: vec![0.5], draws: Some(3000), ..Default::default() }.table(&family).unwrap().rows[0]
            .quantile
    };
    // NumPy, 3,000 draws each: QR and SVD of the detrended walks, and of Gaussian blocks of 20 and 39 columns.
    for (jacobi, expected) in [(false, -1.098), (true, -1.535)] {
        assert!((median(jacobi) - expected).abs() < 0.12, "{} against {expected}", median(jacobi));
    }
}

#[test]
fn the_large_k_eigenvalues_follow_their_definition() {
    let mut rng = Run::default().rng("test", 1);
    // Fifty columns of changes take the shortcut for the Gram matrix, and further lags wrap around.
    for (series, lags) in [(50, 1), (25, 2), (13, 4), (4, 3)] {
        let mut walk = || {
            (0..=160)
                .scan(5.0, |level, _| Some(*level + 0.1 + normal(&mut rng)).inspect(|next| *level = *next))
                .collect::<Vec<f64>>()
        };
        let x: Vec<Vec<f64>> = (0..series).map(|_| walk()).collect();
        let entry = |t: usize, column: usize| {
            let Some((block, x)) = column.checked_sub(1).map(|own| (own / series, &x[own % series])) else {
                return 1.0;
            };
            let s = (t + 160 - if block == lags { lags - 1 } else { (block + 1) % lags }) % 160;
            if block == lags { x[s] - s as f64 / 160.0 * (x[160] - x[0]) } else { x[s + 1] - x[s] }
        };
        let blocks = Blocks { regressors: 1 + series * (lags - 1), left: series, right: series };
        let expected = Canonical::new(&Factor::of(Mat::from_fn(160, blocks.total(), entry).as_ref()).unwrap(), blocks)
            .eigenvalues();
        let found = LargeKDesign::new(series, 160, lags, false)
            .unwrap()
            .canonical(&x.iter().map(Vec::as_slice).collect::<Vec<_>>())
            .unwrap();
        assert!(found.eigenvalues().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-10));
    }
}
