//! Least squares on eight draws at once. The data itself takes the same route, as eight copies.

use coint_linalg::batch::{Batch, LANES, Lanes, one_at_a_time, vectorised};
use coint_linalg::{Factor, Mat};

/// Rows are gathered so many at a time, which stay in the cache.
const CHUNK_ROWS: usize = 32;
/// Where the earlier columns leave less than this share of a column's squares, one pass keeps under nine digits.
const LEAST_PIVOT: f64 = 1e-7;

/// The lower triangular L with LL' = X'X. Its rows have the cross-products of the columns of X, and can stand in for
/// them. It is NaN in a lane whose columns are dependent.
pub(crate) struct Triangle {
    lower: Batch,
    order: usize,
}

impl Triangle {
    /// Factors columns of equal length.
    pub fn of(columns: &[&[Lanes]]) -> Self {
        let (order, rows) = (columns.len(), columns[0].len());
        let (mut lower, mut chunk) = (Batch::zeros(order, order), Batch::zeros(CHUNK_ROWS.min(rows), order));
        for first in (0..rows).step_by(CHUNK_ROWS) {
            let count = CHUNK_ROWS.min(rows - first);
            vectorised(
                #[inline(always)]
                || {
                    for (j, column) in columns.iter().enumerate() {
                        for (t, value) in column[first..first + count].iter().enumerate() {
                            chunk[(t, j)] = *value;
                        }
                    }
                },
            );
            lower.add_gram(&chunk, count);
        }
        let squares: Vec<Lanes> = (0..order).map(|j| lower[(j, j)]).collect();
        lower.cholesky(0..order);
        (0..order).for_each(|i| lower.row_mut(i)[i + 1..].fill(Lanes::ZERO));
        for lane in 0..LANES {
            if !(0..order).all(|j| lower[(j, j)].0[lane].powi(2) > LEAST_PIVOT * squares[j].0[lane]) {
                let own = Mat::from_fn(rows, order, |t, j| columns[j][t].0[lane]);
                let accurate = own.is_all_finite().then(|| Factor::of(own.as_ref()).ok()).flatten();
                for (i, j) in (0..order).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                    lower[(i, j)].0[lane] = accurate.as_ref().map_or(f64::NAN, |factor| factor.lower()[(i, j)]);
                }
            }
        }
        Self { lower, order }
    }

    /// The factor of the `columns` in this order, once the first so many are `taken_out`.
    pub fn reordered(&self, taken_out: usize, columns: impl Iterator<Item = usize>) -> Self {
        Self::of(&columns.map(|j| &self.row(j)[taken_out..]).collect::<Vec<_>>())
    }

    pub fn order(&self) -> usize {
        self.order
    }

    pub fn batch(&self) -> &Batch {
        &self.lower
    }

    pub fn row(&self, row: usize) -> &[Lanes] {
        self.lower.row(row)
    }

    /// The coefficients of the `target` column on the first so many `regressors`.
    pub fn coefficients(&self, regressors: usize, target: usize) -> Vec<Lanes> {
        back_substituted(&self.lower, regressors, target)
    }

    /// The regression of the `target` column on all before it, of which the last is the lagged level.
    pub fn pull(&self, target: usize, freedom: usize) -> Pull {
        let (length, along) = (self.lower[(target - 1, target - 1)], self.lower[(target, target - 1)]);
        let variance = squared(self.lower[(target, target)]) * (freedom as f64).recip();
        Pull { cross: length * along, squares: squared(length), variance }
    }
}

/// L⁻ᵀ times the start of the row `target`, where L is the first so many `regressors` of `lower`.
pub(crate) fn back_substituted(lower: &Batch, regressors: usize, target: usize) -> Vec<Lanes> {
    let mut solution = lower.row(target)[..regressors].to_vec();
    for i in (0..regressors).rev() {
        let known = (i + 1..regressors).fold(Lanes::ZERO, |sum, j| sum + lower[(j, i)] * solution[j]);
        solution[i] = (solution[i] - known) / lower[(i, i)];
    }
    solution
}

/// How a change depends on the lagged level, once all other regressors are taken out of both.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    /// Σ level·change.
    pub cross: Lanes,
    /// Σ level².
    pub squares: Lanes,
    /// That of the errors.
    pub variance: Lanes,
}

impl Pull {
    pub fn coefficient(self) -> Lanes {
        self.cross / self.squares
    }

    pub fn t_ratio(self) -> Lanes {
        self.cross / (root(self.squares) * root(self.variance))
    }
}

pub(crate) fn squared(value: Lanes) -> Lanes {
    value * value
}

pub(crate) fn root(value: Lanes) -> Lanes {
    value.map(f64::sqrt)
}

pub(crate) fn mean(values: impl ExactSizeIterator<Item = Lanes>) -> Lanes {
    let count = values.len() as f64;
    values.fold(Lanes::ZERO, |sum, value| sum + value) * count.recip()
}

pub(crate) fn dot(a: &[Lanes], b: &[Lanes]) -> Lanes {
    vectorised(
        #[inline(always)]
        || Lanes::dot(a, b),
    )
}

/// `target` less each of the `columns` times its coefficient.
pub(crate) fn less(target: &[Lanes], columns: &[&[Lanes]], coefficients: &[Lanes]) -> Vec<Lanes> {
    let mut rest = target.to_vec();
    vectorised(
        #[inline(always)]
        || {
            for (column, &coefficient) in columns.iter().zip(coefficients) {
                for (rest, value) in rest.iter_mut().zip(*column) {
                    one_at_a_time();
                    *rest = (-coefficient).mul_add(*value, *rest);
                }
            }
        },
    );
    rest
}

/// The coefficients and the residuals of `target` on the `regressors`.
pub(crate) fn regress(target: &[Lanes], regressors: &[&[Lanes]]) -> (Vec<Lanes>, Vec<Lanes>) {
    let coefficients = Triangle::of(&[regressors, &[target]].concat()).coefficients(regressors.len(), regressors.len());
    let residuals = less(target, regressors, &coefficients);
    (coefficients, residuals)
}

/// [`coint_regress::long_run_variance`] in each lane.
pub(crate) fn long_run_variance(values: &[Lanes], bandwidth: usize) -> Lanes {
    vectorised(
        #[inline(always)]
        || {
            let (mut sum, mut squares) = (Lanes::ZERO, Lanes::ZERO);
            for t in 0..values.len() + bandwidth {
                if t < values.len() {
                    sum += values[t];
                }
                if t > bandwidth {
                    sum = sum - values[t - bandwidth - 1];
                }
                squares = sum.mul_add(sum, squares);
            }
            squares * (((bandwidth + 1) * values.len()) as f64).recip()
        },
    )
}

/// One variable of one unit.
pub(crate) struct Path {
    pub levels: Vec<Lanes>,
    /// That from row t to t + 1 is at t.
    pub changes: Vec<Lanes>,
}

impl Path {
    pub fn new(levels: Vec<Lanes>) -> Self {
        let changes = less(&levels[1..], &[&levels], &[Lanes::splat(1.0)]);
        Self { levels, changes }
    }

    /// x_{t−1} in the equations of a model of the order `lags`.
    pub fn level(&self, lags: usize) -> &[Lanes] {
        &self.levels[lags - 1..self.changes.len()]
    }

    /// Δx_{t−lag} in those equations.
    pub fn change(&self, lag: usize, lags: usize) -> &[Lanes] {
        &self.changes[lags - 1 - lag..self.changes.len() - lag]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use coint_monte_carlo::{Run, normal};

    fn noise(rows: usize, stream: &str) -> Vec<Lanes> {
        let mut rng = Run::default().rng(stream, 0);
        (0..rows).map(|_| Lanes::from_fn(|_| normal(&mut rng))).collect()
    }

    #[test]
    fn each_lane_has_the_accurate_factor_however_collinear() {
        let (x, noise) = (noise(70, "x"), noise(70, "y"));
        let y = less(&x, &[&noise], &[Lanes::from_fn(|lane| if lane == 7 { 0.0 } else { 0.1f64.powi(lane as i32) })]);
        let found = Triangle::of(&[&x, &y]).row(1)[1];
        for lane in 0..7 {
            let own = Mat::from_fn(70, 2, |t, j| [&x, &y][j][t].0[lane]);
            assert!((found.0[lane] / Factor::of(own.as_ref()).unwrap().lower()[(1, 1)] - 1.0).abs() < 1e-8);
        }
        assert!(found.0[7].is_nan());
    }

    #[test]
    fn long_run_variances_are_those_of_one_series() {
        let values = noise(20, "x");
        for bandwidth in [0, 3, 19, 30] {
            let own = coint_regress::long_run_variance(&values.iter().map(|x| x.0[5]).collect::<Vec<_>>(), bandwidth);
            assert!((long_run_variance(&values, bandwidth).0[5] - own).abs() < 1e-12);
        }
    }
}
