//! Maximum likelihood under linear restrictions, by the switching algorithm of Boswijk and Doornik (2004).
//!
//! With Z₂ taken out the model is R₀ = R₁βα' + E, and −2 ln L = T ln det(E'E) up to a constant. Given α it is linear in
//! β, and given β in α. So each in turn takes a step of generalised least squares within its restrictions.

use super::affine::{Affine, stacked};
use super::equations::Restrictions;
use super::sweeps::Sweeps;
use coint_core::{Error, Result};
use coint_linalg::{Mat, MatRef, Matrix, Svd, inverse, null_space};
use coint_monte_carlo::{Run, Stream, normal};
use coint_regress::{Fit, ReducedRank};
use coint_var_model::Regression;

/// A flat likelihood, near a normalisation that the data reject, can take thousands.
const MOST_SWITCHES: usize = 5000;
/// A draw starts near its maximum. One that still crawls after so many gains less than its simulation error.
const MOST_WARM_SWITCHES: usize = 200;
/// Each extrapolation doubles the move, so this allows 4,096 times the plain one.
const MOST_DOUBLINGS: usize = 12;
/// With two relations or more the likelihood can have several maxima, which differ in how they are rotated.
const RANDOM_STARTS: usize = 4;
/// From so many entries of β on, each start is first swept, and two that reach one maximum end the search.
const LARGE: usize = 48;
/// The switch stops once it gains less than this for each observation, which is near the rounding of ln det.
const PRECISION: f64 = 1e-12;

/// Units in which each column of R₀ and R₁ has length 1 on the data, so that one tolerance suits every entry.
/// Draws keep those of the data, and so the same restrictions and estimates apply to them.
#[derive(Debug, Clone)]
pub(super) struct Units {
    /// Times its row's scale, an entry of α is in these units.
    pub alpha: Vec<f64>,
    /// The same for β.
    pub beta: Vec<f64>,
    /// Takes a raw β to the design's centred variables, and back.
    centring: [Mat<f64>; 2],
    observations: f64,
}

/// α and β in those units.
#[derive(Debug, Clone)]
pub(super) struct Point {
    pub alpha: Mat<f64>,
    pub beta: Mat<f64>,
}

fn inverted(scales: &[f64]) -> Vec<f64> {
    scales.iter().map(|scale| scale.recip()).collect()
}

impl Units {
    pub fn of(regression: &Regression) -> Self {
        let (design, (r0, r1)) = (regression.design(), regression.concentrated());
        let centring = [1.0, -1.0].map(|sign| design.centring(sign));
        let (alpha, beta) = (inverted(&r0.column_lengths()), r1.times(&centring[0]).column_lengths());
        Self { alpha, beta, centring, observations: design.observations() as f64 }
    }

    /// Rows of R₀, or of the residuals, and of the centred R₁ in these units.
    pub fn scaled(&self, r0: MatRef<'_, f64>, r1: MatRef<'_, f64>) -> [Mat<f64>; 2] {
        let columns_scaled =
            |rows: MatRef<'_, f64>, by: &[f64]| Mat::from_fn(rows.nrows(), by.len(), |t, j| rows[(t, j)] * by[j]);
        [columns_scaled(r0, &self.alpha), columns_scaled(r1.times(&self.centring[0]).as_ref(), &inverted(&self.beta))]
    }

    /// The raw α and β of a point.
    pub fn raw(&self, point: &Point) -> [Mat<f64>; 2] {
        [point.alpha.rows_scaled(&inverted(&self.alpha)), point.beta.rows_scaled(&inverted(&self.beta))]
    }

    pub fn fit(&self, regression: &ReducedRank, point: &Point) -> Result<Fit> {
        let [alpha, beta] = self.raw(point);
        regression.fit(self.centring[0].times(beta))?.with_alpha(alpha)
    }
}

#[derive(Clone, Copy)]
enum Side {
    Alpha,
    Beta,
}

/// Solves `information`·step = `score`. A trace of ridge leaves unidentified directions where they are.
pub(crate) fn newton_step(mut information: Mat<f64>, score: Mat<f64>) -> Option<Mat<f64>> {
    let floor = 1e-20 * information.norm_max();
    (0..information.nrows()).for_each(|i| information[(i, i)] += 1e-12 * information[(i, i)] + floor);
    information.cholesky().map(|lower| lower.solve_lower_t(lower.solve_lower(score)))
}

/// The concentrated likelihood of one sample.
pub(super) struct Likelihood<'a> {
    r0: Mat<f64>,
    r1: Mat<f64>,
    units: &'a Units,
}

impl<'a> Likelihood<'a> {
    pub fn new(regression: &ReducedRank, units: &'a Units) -> Self {
        let (r0, r1) = regression.concentrated();
        let [r0, r1] = units.scaled(r0, r1);
        Self { r0, r1, units }
    }

    /// The point of a β of the centred variables.
    pub fn point(&self, centred: &Mat<f64>) -> Point {
        self.completed(self.units.centring[1].times(centred).rows_scaled(&self.units.beta))
    }

    /// β with its least-squares α = R₀'R₁β(β'R₁'R₁β)⁻¹.
    fn completed(&self, beta: Mat<f64>) -> Point {
        let relations = self.r1.times(&beta);
        let alpha = newton_step(relations.gram(), relations.t_times(&self.r0));
        Point {
            alpha: alpha.map_or_else(|| Mat::zeros(self.r0.ncols(), beta.ncols()), |own| own.transpose().to_owned()),
            beta,
        }
    }

    fn residuals(&self, point: &Point) -> Mat<f64> {
        &self.r0 - self.r1.times(&point.beta).times_t(&point.alpha)
    }

    /// T ln det(E'E).
    pub fn deviance(&self, point: &Point) -> f64 {
        self.residuals(point)
            .gram()
            .cholesky()
            .map_or(f64::INFINITY, |lower| self.units.observations * lower.ln_det_of_square())
    }

    /// With Ω = E'E, the score of vec β is Σ_t (α'Ω⁻¹e_t) ⊗ R₁_t, and that of vec α is Σ_t (β'R₁_t) ⊗ (Ω⁻¹e_t).
    /// Returns the two factors of each row of `residuals` and `r1`.
    fn score_factors(
        point: &Point,
        side: Side,
        precision: &Mat<f64>,
        [residuals, r1]: [&Mat<f64>; 2],
    ) -> [Mat<f64>; 2] {
        match side {
            Side::Beta => [residuals.times(precision.times(&point.alpha)), r1.clone()],
            Side::Alpha => [r1.times(&point.beta), residuals.times(precision)],
        }
    }

    /// Ω⁻¹, the score, and the information over T: α'Ω⁻¹α ⊗ R₁'R₁ for β, and β'R₁'R₁β ⊗ Ω⁻¹ for α.
    fn derivatives(&self, point: &Point, side: Side) -> Option<[Mat<f64>; 3]> {
        let residuals = self.residuals(point);
        let precision = inverse(residuals.t_times(&residuals).as_ref())?;
        let [left, right] = Self::score_factors(point, side, &precision, [&residuals, &self.r1]);
        Some([precision, stacked(&right.t_times(&left)), left.t_times(&left).kron(right.t_times(&right))])
    }

    /// Generalised least squares for one matrix, given the other: vec += H(H'IH)⁻¹H'·score, for the basis H of its set.
    fn step(&self, point: &mut Point, restrictions: &Restrictions, side: Side) -> Option<()> {
        let [_, score, information] = self.derivatives(point, side)?;
        let (set, matrix) = match side {
            Side::Beta => (&restrictions.beta, &mut point.beta),
            Side::Alpha => (&restrictions.alpha, &mut point.alpha),
        };
        let step = newton_step(set.basis.t_times(information).times(&set.basis), set.basis.t_times(score))?;
        *matrix += set.unstacked(&set.basis.times(step));
        Some(())
    }

    /// One step for β and one for α, and then as far along that move as the likelihood rises (Doornik 2018).
    fn advance(&self, before: &Point, restrictions: &Restrictions) -> Option<(f64, Point)> {
        let mut point = before.clone();
        self.step(&mut point, restrictions, Side::Beta)?;
        self.step(&mut point, restrictions, Side::Alpha)?;
        let mut deviance = self.deviance(&point);
        for _ in 0..MOST_DOUBLINGS {
            let mut further =
                Point { alpha: point.alpha.scaled(2.0) - &before.alpha, beta: point.beta.scaled(2.0) - &before.beta };
            match self.step(&mut further, restrictions, Side::Alpha).map(|()| self.deviance(&further)) {
                Some(lower) if lower < deviance - 1e-9 => (point, deviance) = (further, lower),
                _ => break,
            }
        }
        Some((deviance, point))
    }

    /// Switches from `start` until the likelihood rests; `None` if it loses rank, or does not rest and the start is not `warm`.
    pub fn switch(
        &self,
        start: Point,
        restrictions: &Restrictions,
        is_warm: bool,
        run: &Run,
    ) -> Result<Option<(f64, Point)>> {
        let mut point =
            Point { alpha: restrictions.alpha.nearest(&start.alpha), beta: restrictions.beta.nearest(&start.beta) };
        let Some(mut deviance) = self.step(&mut point, restrictions, Side::Alpha).map(|()| self.deviance(&point))
        else {
            return Ok(None);
        };
        for switch in 0..MOST_SWITCHES {
            run.report("fitting the restrictions", switch as f64 / MOST_SWITCHES as f64)?;
            let Some((lower, next)) = self.advance(&point, restrictions) else { break };
            if deviance - lower < PRECISION * (100.0 + self.units.observations)
                || (is_warm && switch == MOST_WARM_SWITCHES)
            {
                return Ok((lower.is_finite() && next.is_full_rank()).then_some((lower, next)));
            }
            (deviance, point) = (lower, next);
        }
        Ok(None)
    }

    /// The best of several starts. Each is βQ for the `free` β, where the rotation Q minimises the distance of βQ
    /// from the restrictions, plus a weak or a strong pull towards a guess.
    pub fn maximise(&self, free: &Point, restrictions: &Restrictions, run: &Run) -> Result<(f64, Point)> {
        let (set, rank) = (&restrictions.beta, free.beta.ncols());
        let (forbidden, mut rng) = (null_space(set.basis.transpose()), Run::default().rng(Stream::Starts, 0));
        let system = forbidden.t_times(Mat::<f64>::identity(rank, rank).kron(&free.beta));
        let mut best: Option<(f64, Point)> = None;
        let sweeps = (set.offset.nrows() >= LARGE).then(|| Sweeps::new(&self.r0, &self.r1, restrictions, rank));
        for attempt in 0..2 * (1 + RANDOM_STARTS * usize::from(rank > 1)) {
            let guess = Mat::from_fn(rank, rank, |i, j| if attempt < 2 { f64::from(i == j) } else { normal(&mut rng) });
            let pull = free.beta.squared_norm_l2() * if attempt % 2 == 0 { 1e-8 } else { 1e3 };
            let information = system.gram() + Mat::<f64>::identity(rank * rank, rank * rank).scaled(pull);
            let score = system.t_times(forbidden.t_times(&set.offset)) + stacked(&guess).scaled(pull);
            let Some(rotation) = newton_step(information, score) else { continue };
            let mut beta = set.nearest(&free.beta.times(Mat::from_fn(rank, rank, |i, j| rotation[(j * rank + i, 0)])));
            if let Some(sweeps) = &sweeps {
                beta = sweeps.run(beta, attempt == 0, PRECISION, run)?;
            }
            let found = self.switch(self.completed(beta), restrictions, false, run)?;
            let is_confirmed = best.as_ref().zip(found.as_ref()).is_some_and(|(a, b)| (a.0 - b.0).abs() < 1e-5);
            best = best.into_iter().chain(found).min_by(|a, b| a.0.total_cmp(&b.0));
            if is_confirmed && sweeps.is_some() && attempt > 1 {
                break;
            }
        }
        best.ok_or_else(|| {
            let message = format!("the restricted estimates did not converge to rank {rank} in {MOST_SWITCHES} iterations from any start");
            Error::input(message, "the data may want a coefficient that is fixed at 1 to be 0; normalise on another series, or relax a restriction")
        })
    }

    /// The standard errors of α and β, which are asymptotically independent. With B = H(H'IH)⁻¹H', the textbook
    /// variance is B/T, and the sandwich is B(Σ_t s_t s_t')B for the scores s_t of the `rows` of residuals and R₁.
    pub fn errors(&self, point: &Point, restrictions: &Restrictions, rows: Option<&[Mat<f64>; 2]>) -> Option<Point> {
        let errors = |set: &Affine, side: Side| {
            let [precision, _, information] = self.derivatives(point, side)?;
            let mut spread =
                set.basis.t_times(information).times(&set.basis).cholesky()?.solve_lower(set.basis.transpose());
            spread = match rows {
                Some(rows) => {
                    let [left, right] = Self::score_factors(point, side, &precision, rows.each_ref());
                    let scores = Mat::from_fn(left.nrows(), spread.ncols(), |t, i| {
                        left[(t, i / set.rows)] * right[(t, i % set.rows)]
                    });
                    scores.times(spread.t_times(&spread))
                }
                None => spread.scaled(self.units.observations.sqrt().recip()),
            };
            let lengths = spread.column_lengths();
            Some(set.unstacked(&Mat::from_fn(lengths.len(), 1, |i, _| if set.moves(i) { lengths[i] } else { 0.0 })))
        };
        Some(Point { alpha: errors(&restrictions.alpha, Side::Alpha)?, beta: errors(&restrictions.beta, Side::Beta)? })
    }
}

impl Point {
    pub fn is_full_rank(&self) -> bool {
        let unit = |matrix: &Mat<f64>| {
            let lengths = matrix.column_lengths();
            Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)] / lengths[j].max(1e-150))
        };
        [&self.alpha, &self.beta]
            .iter()
            .all(|matrix| matrix.is_all_finite() && Svd::new(unit(matrix).as_ref()).rank(1e-10) == matrix.ncols())
    }
}
