//! Maximum likelihood under linear restrictions, by the switching algorithm of Boswijk and Doornik (2004).

use crate::restrictions::{Affine, Restrictions, stacked};
use coint_core::{Error, Opt, Result};
use coint_linalg::{Mat, MatRef, Matrix, Svd, beside, inverse, null_space};
use coint_monte_carlo::{Run, Stream, normal};
use coint_var_model::{Column, Design, Fit, Regression};

const MOST_ITERATIONS: usize = 5000;
const RANDOM_STARTS: usize = 4;

/// Johansen's R₀ and R₁: the changes and the raw relation columns, with the regressors taken out,
/// compressed to a few rows and scaled to unit length.
pub(crate) struct Moments {
    changes: Mat<f64>,
    levels: Mat<f64>,
    /// Times its row's scale, an entry of α or β is in these working units.
    pub scales: [Vec<f64>; 2],
    /// Takes a raw β to the design's centred columns.
    centring: Mat<f64>,
    observations: f64,
}

/// α and β in working units.
#[derive(Debug, Clone)]
pub(crate) struct Point {
    pub alpha: Mat<f64>,
    pub beta: Mat<f64>,
}

/// The map from a raw β to the design's centred columns, or with `sign` −1 its inverse.
pub(crate) fn centring(design: &Design, sign: f64) -> Mat<f64> {
    let blocks = design.blocks();
    let mut map = Mat::identity(blocks.right, blocks.right);
    if let Some(Column::Restricted(constant)) = design.constant() {
        design
            .relation_columns()
            .enumerate()
            .for_each(|(j, column)| map[(blocks.left + constant, j)] += sign * design.centre(column));
    }
    map
}

fn rows_scaled(matrix: &Mat<f64>, scales: &[f64], power: i32) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)] * scales[i].powi(power))
}

fn kronecker(a: &Mat<f64>, b: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(a.nrows() * b.nrows(), a.ncols() * b.ncols(), |i, j| {
        a[(i / b.nrows(), j / b.ncols())] * b[(i % b.nrows(), j % b.ncols())]
    })
}

/// Solves `curvature`·step = `slope`. A trace of ridge leaves unidentified directions where they are.
fn newton_step(mut curvature: Mat<f64>, slope: Mat<f64>) -> Option<Mat<f64>> {
    let floor = 1e-20 * curvature.norm_max();
    (0..curvature.nrows()).for_each(|i| curvature[(i, i)] += 1e-12 * curvature[(i, i)] + floor);
    curvature.cholesky().map(|lower| lower.solve_lower_t(lower.solve_lower(slope)))
}

impl Moments {
    /// With `scales` from another sample, that sample's restrictions and estimates apply unchanged.
    pub fn new(regression: &Regression, scales: Option<&[Vec<f64>; 2]>) -> Self {
        let (design, blocks) = (regression.design(), regression.design().blocks());
        let centring = centring(design, 1.0);
        let (changes, levels) = regression.concentrated();
        let levels = levels.times(&centring);
        let lengths = |matrix: MatRef<'_, f64>, power: i32| {
            matrix.col_iter().map(|column| column.norm_l2().powi(power)).collect()
        };
        let scales = scales.cloned().unwrap_or_else(|| [lengths(changes, -1), lengths(levels.as_ref(), 1)]);
        let changes = Mat::from_fn(changes.nrows(), blocks.left, |i, j| changes[(i, j)] * scales[0][j]);
        let levels = Mat::from_fn(levels.nrows(), blocks.right, |i, j| levels[(i, j)] / scales[1][j]);
        Self { changes, levels, scales, centring, observations: design.observations() as f64 }
    }

    /// The working form of a centred β, with its least-squares α.
    pub fn point(&self, centred: &Mat<f64>) -> Point {
        let raw = centred.scaled(2.0) - self.centring.times(centred);
        let beta = rows_scaled(&raw, &self.scales[1], 1);
        let relations = self.levels.times(&beta);
        let alpha = newton_step(relations.gram(), relations.t_times(&self.changes));
        Point {
            alpha: alpha
                .map_or_else(|| Mat::zeros(self.changes.ncols(), beta.ncols()), |alpha| alpha.transpose().to_owned()),
            beta,
        }
    }

    /// The raw α and β of a point.
    pub fn raw(&self, point: &Point) -> [Mat<f64>; 2] {
        [rows_scaled(&point.alpha, &self.scales[0], -1), rows_scaled(&point.beta, &self.scales[1], -1)]
    }

    pub fn fit(&self, regression: &Regression, point: &Point) -> Result<Fit> {
        let [alpha, beta] = self.raw(point);
        regression.fit(self.centring.times(beta).as_ref())?.with_alpha(alpha)
    }

    fn residuals(&self, point: &Point) -> Mat<f64> {
        &self.changes - self.levels.times(&point.beta).times_t(&point.alpha)
    }

    /// −2 times the log-likelihood, up to a constant.
    pub fn deviance(&self, point: &Point) -> f64 {
        self.residuals(point)
            .gram()
            .cholesky()
            .map_or(f64::INFINITY, |lower| self.observations * lower.ln_det_of_square())
    }

    /// The information per observation about β or α, given the other, and its score.
    fn information(&self, point: &Point, of_beta: bool) -> Option<(Mat<f64>, Mat<f64>)> {
        let residuals = self.residuals(point);
        let precision = inverse(residuals.t_times(&residuals).as_ref())?;
        let weighted = residuals.times(&precision);
        if of_beta {
            let curvature =
                kronecker(&point.alpha.t_times(&precision).times(&point.alpha), &self.levels.t_times(&self.levels));
            return Some((curvature, stacked(&self.levels.t_times(weighted).times(&point.alpha))));
        }
        let relations = self.levels.times(&point.beta);
        Some((kronecker(&relations.t_times(&relations), &precision), stacked(&weighted.t_times(relations))))
    }

    /// Generalised least squares for one matrix, given the other.
    fn improve(&self, point: &mut Point, restrictions: &Restrictions, of_beta: bool) -> Option<()> {
        let (curvature, slope) = self.information(point, of_beta)?;
        let (set, matrix) =
            if of_beta { (&restrictions.beta, &mut point.beta) } else { (&restrictions.alpha, &mut point.alpha) };
        let step = newton_step(set.basis.t_times(curvature).times(&set.basis), set.basis.t_times(slope))?;
        *matrix += set.unstacked(&set.basis.times(step));
        Some(())
    }

    /// Switches between α and β, and extrapolates along each move (Doornik 2018), until the likelihood rests.
    pub fn climb(&self, start: Point, restrictions: &Restrictions) -> Option<(f64, Point)> {
        let mut point =
            Point { alpha: restrictions.alpha.nearest(&start.alpha), beta: restrictions.beta.nearest(&start.beta) };
        self.improve(&mut point, restrictions, false)?;
        let mut deviance = self.deviance(&point);
        for _ in 0..MOST_ITERATIONS {
            let (before, previous) = (point.clone(), deviance);
            self.improve(&mut point, restrictions, true)?;
            self.improve(&mut point, restrictions, false)?;
            deviance = self.deviance(&point);
            for _ in 0..12 {
                let mut further = Point {
                    alpha: point.alpha.scaled(2.0) - &before.alpha,
                    beta: point.beta.scaled(2.0) - &before.beta,
                };
                match self.improve(&mut further, restrictions, false).map(|()| self.deviance(&further)) {
                    Some(lower) if lower < deviance - 1e-9 => (point, deviance) = (further, lower),
                    _ => break,
                }
            }
            if previous - deviance < 1e-12 * (100.0 + self.observations) {
                return (deviance.is_finite() && is_full_rank(&point)).then_some((deviance, point));
            }
        }
        None
    }

    /// The best of several starts: the unrestricted relations, turned to fit the restrictions as well as they can.
    pub fn maximise(&self, free: &Point, restrictions: &Restrictions) -> Result<(f64, Point)> {
        let (set, rank) = (&restrictions.beta, free.beta.ncols());
        let (forbidden, mut rng) = (null_space(set.basis.transpose()), Run::default().rng(Stream::Starts, 0));
        let system = forbidden.t_times(kronecker(&Mat::identity(rank, rank), &free.beta));
        let mut best: Option<(f64, Point)> = None;
        for attempt in 0..2 * (1 + RANDOM_STARTS * usize::from(rank > 1)) {
            let guess = Mat::from_fn(rank, rank, |i, j| if attempt < 2 { f64::from(i == j) } else { normal(&mut rng) });
            let pull = free.beta.squared_norm_l2() * if attempt % 2 == 0 { 1e-8 } else { 1e3 };
            let curvature = system.gram() + Mat::<f64>::identity(rank * rank, rank * rank).scaled(pull);
            let Some(turn) =
                newton_step(curvature, system.t_times(forbidden.t_times(&set.offset)) + stacked(&guess).scaled(pull))
            else {
                continue;
            };
            let beta = set.nearest(&free.beta.times(Mat::from_fn(rank, rank, |i, j| turn[(j * rank + i, 0)])));
            let start = self.point(&self.centring.times(rows_scaled(&beta, &self.scales[1], -1)));
            best = best.into_iter().chain(self.climb(start, restrictions)).min_by(|a, b| a.0.total_cmp(&b.0));
        }
        best.ok_or_else(|| {
            let message = format!("the restricted estimates did not converge to rank {rank} in {MOST_ITERATIONS} iterations from any start");
            Error::input(message, "the data may want a coefficient that is fixed at 1 to be 0; normalise on another series, or relax a restriction")
        })
    }

    /// The standard errors of raw α and β. The two are asymptotically independent.
    pub fn standard_errors(&self, point: &Point, restrictions: &Restrictions) -> Option<[Mat<f64>; 2]> {
        let errors = |set: &Affine, of_beta: bool| {
            let curvature = set.basis.t_times(self.information(point, of_beta)?.0).times(&set.basis);
            let spread = curvature.cholesky()?.solve_lower(set.basis.transpose());
            let error = |i: usize| {
                if set.basis.row(i).norm_l2() > 1e-9 { spread.col(i).norm_l2() / self.observations.sqrt() } else { 0.0 }
            };
            Some(set.unstacked(&Mat::from_fn(spread.ncols(), 1, |i, _| error(i))))
        };
        Some(self.raw(&Point { alpha: errors(&restrictions.alpha, false)?, beta: errors(&restrictions.beta, true)? }))
    }

    /// Fixes what the restrictions leave open of the relations' scale, or of their whole basis: leading
    /// coefficients become 1, or the identity. Returns the restrictions with those entries fixed too.
    pub fn normalise(&self, point: &mut Point, restrictions: &Restrictions) -> Restrictions {
        let (rows, rank) = point.beta.shape();
        let mut fixed = vec![];
        let mut turn_by = |point: &mut Point, turn: Mat<f64>, entries: Vec<usize>| {
            let turned = inverse(turn.as_ref())
                .map(|inverse| Point { alpha: point.alpha.times_t(&turn), beta: point.beta.times(inverse) });
            let turned = turned.filter(|turned| {
                restrictions.alpha.contains(&turned.alpha) && restrictions.beta.contains(&turned.beta)
            });
            turned.map(|turned| (*point = turned, fixed.extend(entries))).is_some()
        };
        let mut pivots: Vec<usize> = vec![];
        for row in 0..rows {
            let trial = Mat::from_fn(pivots.len() + 1, rank, |i, j| {
                point.beta[(*pivots.get(i).unwrap_or(&row), j)] / point.beta.col(j).norm_max()
            });
            pivots.extend(
                (Svd::new(trial.as_ref()).values.get(pivots.len()).is_some_and(|&least| least > 1e-7)).then_some(row),
            );
        }
        let raw = |point: &Point, i: usize, j: usize| point.beta[(i, j)] / self.scales[1][i];
        let entries = (0..rank).flat_map(|j| pivots.iter().map(move |row| j * rows + row)).collect();
        if pivots.len() < rank || !turn_by(point, Mat::from_fn(rank, rank, |i, j| raw(point, pivots[i], j)), entries) {
            for j in 0..rank {
                let row =
                    (0..rows).find(|&i| point.beta[(i, j)].abs() > 1e-7 * point.beta.col(j).norm_max()).unwrap_or(0);
                turn_by(
                    point,
                    Mat::from_fn(
                        rank,
                        rank,
                        |a, b| if (a, b) == (j, j) { raw(point, row, j) } else { f64::from(a == b) },
                    ),
                    vec![j * rows + row],
                );
            }
        }
        Restrictions { alpha: restrictions.alpha.clone(), beta: restrictions.beta.with_fixed(&fixed, &point.beta) }
    }
}

fn is_full_rank(point: &Point) -> bool {
    let unit = |matrix: &Mat<f64>| {
        let lengths = matrix.column_lengths();
        Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)] / lengths[j].max(1e-150))
    };
    [&point.alpha, &point.beta]
        .iter()
        .all(|matrix| matrix.is_all_finite() && Svd::new(unit(matrix).as_ref()).rank(1e-10) == matrix.ncols())
}

/// How many parameters of αβ' the restrictions leave free, and whether those determine α and β.
///
/// It is the rank of the Jacobian at a random point (Boswijk and Doornik 2004, theorem 2), found as the
/// number of parameters less that of the turns α → α(I − Q'), β → β(I + Q) that stay inside the restrictions.
pub(crate) fn freedom(restrictions: &Restrictions) -> Result<(usize, bool)> {
    let mut rng = Run::default().rng(Stream::Identification, 0);
    let mut random = |set: &Affine| {
        set.at(&Mat::from_fn(set.basis.ncols(), 1, |_, _| normal(&mut rng) * set.offset.norm_max().max(1e-3)))
    };
    let point = Point { alpha: random(&restrictions.alpha), beta: random(&restrictions.beta) };
    let rank = point.beta.ncols();
    if !is_full_rank(&point) {
        return Err(Error::usage(
            format!("the restrictions do not allow {rank} distinct relations"),
            format!("relax them, or lower {}", Opt::Rank),
        ));
    }
    let escape = |set: &Affine, matrix: &Mat<f64>, is_transposed: bool| {
        let moves = kronecker(&Mat::identity(rank, rank), &matrix.scaled(matrix.norm_max().recip()));
        let moves = Mat::from_fn(moves.nrows(), rank * rank, |i, q| {
            moves[(i, if is_transposed { q % rank * rank + q / rank } else { q })]
        });
        (&moves - set.basis.times(set.basis.t_times(&moves))).transpose().to_owned()
    };
    let escapes = beside(&[
        escape(&restrictions.alpha, &point.alpha, true).as_ref(),
        escape(&restrictions.beta, &point.beta, false).as_ref(),
    ]);
    let turns = rank * rank - Svd::new(escapes.as_ref()).values.iter().filter(|&&value| value > 1e-10).count();
    Ok((restrictions.alpha.basis.ncols() + restrictions.beta.basis.ncols() - turns, turns == 0))
}
