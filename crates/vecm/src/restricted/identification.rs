//! What restrictions leave open. The likelihood depends on αβ' alone, which no rotation α → αQ', β → βQ⁻¹ changes.

use super::affine::Affine;
use super::equations::Restrictions;
use super::switching::{Point, Units};
use coint_core::{Error, Opt, Result};
use coint_linalg::{Mat, Matrix, Svd, concat, inverse};
use coint_monte_carlo::{Run, Stream, normal};

/// An entry below this share of its relation's largest is the rounding error of a zero, and cannot be made 1.
const LEAST_PIVOT: f64 = 1e-7;

pub(super) struct Freedom {
    /// The number of free parameters in αβ'.
    pub parameters: usize,
    /// Whether they determine α and β.
    pub is_identified: bool,
}

impl Freedom {
    /// The rank of the Jacobian at a random point (Boswijk and Doornik 2004, theorem 2). It is the number of parameters
    /// less that of the small rotations α → α(I − Q'), β → β(I + Q) that stay inside the restrictions.
    pub fn of(restrictions: &Restrictions) -> Result<Self> {
        let mut rng = Run::default().rng(Stream::Identification, 0);
        let mut random = |set: &Affine| {
            set.at(&Mat::from_fn(set.basis.ncols(), 1, |_, _| normal(&mut rng) * set.offset.norm_max().max(1e-3)))
        };
        let point = Point { alpha: random(&restrictions.alpha), beta: random(&restrictions.beta) };
        let rank = point.beta.ncols();
        if !point.is_full_rank() {
            let message = format!("the restrictions do not allow {rank} distinct relations");
            return Err(Error::usage(message, format!("relax them, or lower {}", Opt::Rank)));
        }
        // vec(MQ) = (I ⊗ M) vec Q. What is left of it outside the set is how far each Q breaks the restrictions.
        let breach = |set: &Affine, matrix: &Mat<f64>, is_transposed: bool| {
            let moves = Mat::<f64>::identity(rank, rank).kron(matrix.scaled(matrix.norm_max().recip()));
            let moves = Mat::from_fn(moves.nrows(), rank * rank, |i, q| {
                moves[(i, if is_transposed { q % rank * rank + q / rank } else { q })]
            });
            &moves - set.basis.times(set.basis.t_times(&moves))
        };
        let breaches = concat![
            [breach(&restrictions.alpha, &point.alpha, true)],
            [breach(&restrictions.beta, &point.beta, false)]
        ];
        let rotations = rank * rank - Svd::new(breaches.as_ref()).values.iter().filter(|&&value| value > 1e-10).count();
        let parameters = restrictions.alpha.basis.ncols() + restrictions.beta.basis.ncols() - rotations;
        Ok(Self { parameters, is_identified: rotations == 0 })
    }
}

/// Rotates `point` so that its leading rows of β are the identity or, if the restrictions forbid that, so that each
/// relation leads with 1. Returns the restrictions with those entries fixed too.
pub(super) fn normalise(point: &mut Point, restrictions: &Restrictions, units: &Units) -> Restrictions {
    let ((rows, rank), mut fixed) = (point.beta.shape(), vec![]);
    let mut rotate = |point: &mut Point, rotation: Mat<f64>, entries: Vec<usize>| {
        let rotated = inverse(rotation.as_ref())
            .map(|inverse| Point { alpha: point.alpha.times_t(&rotation), beta: point.beta.times(inverse) });
        let allowed =
            rotated.filter(|own| restrictions.alpha.contains(&own.alpha) && restrictions.beta.contains(&own.beta));
        allowed.map(|own| (*point = own, fixed.extend(entries))).is_some()
    };
    let (leading, raw) =
        (leading_rows(&point.beta), |point: &Point, i: usize, j: usize| point.beta[(i, j)] / units.beta[i]);
    let entries = (0..rank).flat_map(|j| leading.iter().map(move |row| j * rows + row)).collect();
    if leading.len() < rank || !rotate(point, Mat::from_fn(rank, rank, |i, j| raw(point, leading[i], j)), entries) {
        for j in 0..rank {
            let row =
                (0..rows).find(|&i| point.beta[(i, j)].abs() > LEAST_PIVOT * point.beta.col(j).norm_max()).unwrap_or(0);
            let mut scaling = Mat::identity(rank, rank);
            scaling[(j, j)] = raw(point, row, j);
            rotate(point, scaling, vec![j * rows + row]);
        }
    }
    Restrictions { alpha: restrictions.alpha.clone(), beta: restrictions.beta.with_fixed(&fixed, &point.beta) }
}

/// The first rows of β that are linearly independent.
fn leading_rows(beta: &Mat<f64>) -> Vec<usize> {
    (0..beta.nrows()).fold(vec![], |mut leading, row| {
        let trial = Mat::from_fn(leading.len() + 1, beta.ncols(), |i, j| {
            beta[(*leading.get(i).unwrap_or(&row), j)] / beta.col(j).norm_max()
        });
        let is_new = leading.len() < beta.ncols() && Svd::new(trial.as_ref()).values[leading.len()] > LEAST_PIVOT;
        leading.extend(is_new.then_some(row));
        leading
    })
}
