//! The kernel against its defining identities, and each fast path against the accurate one.

use coint_linalg::batch::{Batch, LANES, Lanes, Spectrum};
use coint_linalg::{
    Blocks, Canonical, Dependent, Factor, Inertia, Mat, Matrix, symmetric_eigen, symmetric_eigenvalues,
};

/// A fixed matrix with no structure.
fn scattered(rows: usize, columns: usize, seed: usize) -> Mat<f64> {
    Mat::from_fn(rows, columns, |i, j| (((i * 7919 + j * 104_729 + seed * 31) as f64).sin() * 43_758.545).fract())
}

fn canonical(x: &Mat<f64>, blocks: Blocks) -> Canonical {
    Canonical::new(&Factor::of(x.as_ref()).unwrap(), blocks)
}

#[test]
fn factor_reproduces_the_gram_matrix_across_panels_and_chunks() {
    let x = scattered(1100, 530, 1);
    let factor = Factor::of(x.as_ref()).unwrap();
    assert!((factor.lower().times_t(factor.lower()) - x.t_times(&x)).norm_max() < 1e-9);
}

#[test]
fn correlations_survive_a_nearly_singular_change_of_basis() {
    let blocks = Blocks { regressors: 2, left: 3, right: 4 };
    let x = scattered(200, 9, 2);
    let expected = canonical(&x, blocks).eigenvalues();
    for gap in [1e-3, 1e-6, 1e-9] {
        let twins = Mat::from_fn(200, 9, |i, j| if j == 8 { x[(i, 7)] + gap * x[(i, 8)] } else { x[(i, j)] });
        for (got, want) in canonical(&twins, blocks).eigenvalues().iter().zip(&expected) {
            assert!((got - want).abs() < 1e-15 / gap, "{got} against {want} at {gap}");
        }
    }
}

#[test]
fn right_vectors_give_orthonormal_scores() {
    let x = scattered(60, 5, 3);
    let vectors = canonical(&x, Blocks { regressors: 0, left: 2, right: 3 }).right_vectors(2);
    let scores = x.get(.., 2..).times(&vectors);
    assert!((scores.t_times(&scores) - Mat::<f64>::identity(2, 2)).norm_max() < 1e-12);
}

#[test]
fn a_few_vectors_are_the_first_of_all() {
    let problem = canonical(&scattered(90, 15, 8), Blocks { regressors: 1, left: 6, right: 8 });
    let (few, all) = (problem.right_vectors(3), problem.right_vectors(6));
    for j in 0..3 {
        let sign = (few[(0, j)] * all[(0, j)]).signum();
        assert!((0..8).all(|i| (sign * few[(i, j)] - all[(i, j)]).abs() < 1e-12));
    }
}

#[test]
fn an_exact_combination_is_named_with_its_parts() {
    let x = scattered(80, 5, 4);
    let summed = Mat::from_fn(80, 5, |i, j| if j == 3 { 0.3 * x[(i, 0)] - 7.0 * x[(i, 2)] } else { x[(i, j)] });
    assert_eq!(Factor::of(summed.as_ref()).unwrap_err(), Dependent { column: 3, on: vec![0, 2] });
}

#[test]
fn bisection_agrees_with_the_qr_algorithm() {
    for matrix in [scattered(90, 37, 5).gram(), Mat::identity(20, 20), Mat::zeros(3, 3), scattered(4, 1, 6).gram()] {
        let expected = symmetric_eigen(matrix.as_ref()).0;
        for (got, want) in symmetric_eigenvalues(matrix.as_ref(), matrix.nrows()).iter().zip(&expected) {
            assert!((got - want).abs() < 1e-12, "{got} against {want}");
        }
    }
}

#[test]
fn fast_paths_agree_with_the_accurate_one() {
    for (regressors, left, right) in [(0, 1, 1), (1, 2, 3), (4, 5, 5), (3, 11, 12)] {
        let blocks = Blocks { regressors, left, right };
        let order = blocks.total();
        let data: Vec<_> = (0..LANES).map(|lane| scattered(70, order, lane)).collect();
        let (mut rows, mut gram) = (Batch::zeros(70, order), Batch::zeros(order, order));
        (0..70).for_each(|i| (0..order).for_each(|j| rows[(i, j)] = Lanes::from_fn(|lane| data[lane][(i, j)])));
        gram.add_gram(&rows, 70);
        let mut spectrum = Spectrum::new(blocks);
        spectrum.load_gram(&mut gram);
        for (lane, x) in data.iter().enumerate() {
            let exact = canonical(x, blocks);
            for indices in [0..left, 0..1, left - 1..left] {
                let want: f64 = exact.log_terms()[indices.clone()].iter().sum();
                assert!((spectrum.log_sum(indices).0[lane] - want).abs() < 1e-8);
            }
            for (index, value) in exact.eigenvalues().iter().enumerate() {
                let count = |threshold| Inertia::new(blocks).load(x.gram().as_mut())?.count_above(threshold);
                assert_eq!((count(value * 1.0001), count(value * 0.9999)), (Some(index), Some(index + 1)));
            }
        }
    }
}

#[test]
fn a_walk_in_pairs_has_the_products_of_all_its_rows() {
    for rows in [1, 6, 801] {
        let mut x = scattered(rows, 6, 9);
        (1..rows).for_each(|t| (0..3).for_each(|j| x[(t, 3 + j)] = x[(t - 1, 3 + j)] + x[(t - 1, j)]));
        let fill =
            |j: usize, first: usize, out: &mut [f64]| out.copy_from_slice(&x.col_as_slice(j)[first..][..out.len()]);
        let mut gram = Mat::zeros(6, 6);
        coint_linalg::add_walk_products(gram.as_mut(), rows, &fill);
        assert!((gram.get(3.., ..) - x.gram().get(3.., ..)).norm_max() < 1e-8, "{rows}");
    }
}

#[test]
fn squared_lengths_are_those_of_the_whitened_rows() {
    let x = scattered(1300, 150, 10);
    let factor = Factor::of(x.as_ref()).unwrap();
    let fill = |j: usize, first: usize, out: &mut [f64]| out.copy_from_slice(&x.col_as_slice(j)[first..][..out.len()]);
    let expected = factor.lower().solve_lower(x.transpose()).get(2.., ..).column_lengths();
    assert!(factor.squared_lengths(1300, 2, &fill).iter().zip(expected).all(|(a, b)| (a - b * b).abs() < 1e-13));
}
