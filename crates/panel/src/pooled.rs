//! The pooled mean group estimator (Pesaran, Shin and Smith 1999): maximum likelihood in
//!
//! Δy_it = φ_i(y_{i,t−1} − θ'x_{i,t−1}) + the unit's own short run + e_it, with Var e_it = σ_i².

use crate::draws::Paths;
use crate::lanes::{Triangle, back_substituted, dot, less, root, squared};
use crate::members::Members;
use crate::regressions::ErrorCorrection;
use coint_linalg::batch::{Batch, LANES, Lanes};

/// A well-defined maximum takes about ten.
const MOST_STEPS: usize = 300;
/// Without a relation the likelihood may rise towards infinite slopes, where the gap is x alone. A climb stops where the
/// gap's squares are so many times those of y.
const MOST_REMOTE: f64 = 1e8;

/// One unit's x_{t−1}, y_{t−1} and Δy_t, with its short run taken out.
pub(crate) struct LongRun {
    pub triangle: Triangle,
    pub observations: f64,
}

impl LongRun {
    fn regressors(&self) -> usize {
        self.triangle.order() - 2
    }

    /// The unit's own slopes, −λ/φ.
    pub fn slopes(&self) -> Vec<Lanes> {
        let count = self.regressors();
        let coefficients = self.triangle.coefficients(count + 1, count + 1);
        coefficients[..count].iter().map(|&pull| -pull / coefficients[count]).collect()
    }

    fn x(&self) -> Vec<&[Lanes]> {
        (0..self.regressors()).map(|j| self.triangle.row(j)).collect()
    }

    /// The gap y − θ'x, the adjustment to it, and the residuals.
    fn fit(&self, slopes: &[Lanes]) -> (Vec<Lanes>, Lanes, Vec<Lanes>) {
        let (gap, change) =
            (less(self.triangle.row(slopes.len()), &self.x(), slopes), self.triangle.row(slopes.len() + 1));
        let adjustment = dot(&gap, change) / dot(&gap, &gap);
        let residuals = less(change, &[&gap], &[adjustment]);
        (gap, adjustment, residuals)
    }

    fn ratio_of(&self, squares: Lanes) -> Lanes {
        let last = self.regressors() + 1;
        (squares / squared(self.triangle.row(last)[last])).map(f64::ln) * self.observations
    }

    /// The likelihood ratio of these `slopes` against the unit's own.
    pub fn likelihood_ratio(&self, slopes: &[Lanes]) -> Lanes {
        let residuals = self.fit(slopes).2;
        self.ratio_of(dot(&residuals, &residuals))
    }
}

/// The squares of the gap over those of y, in the unit in which that is least.
fn remoteness(units: &[LongRun], slopes: &[Lanes]) -> Lanes {
    let of = |unit: &LongRun| {
        let (gap, y) = (unit.fit(slopes).0, unit.triangle.row(slopes.len()));
        dot(&gap, &gap) / dot(y, y)
    };
    units.iter().map(of).fold(Lanes::splat(f64::MAX), |least, own| least.zip(own, f64::min))
}

/// The estimate in each lane.
pub(crate) struct Pooled {
    pub slopes: Vec<Lanes>,
    /// The inverse of the information matrix, row by row. It takes the units for independent.
    covariance: Vec<Lanes>,
    /// That of shared slopes against each unit's own.
    pub likelihood_ratio: Lanes,
    /// The Gauss–Newton step from here, and what it promises to take off that ratio.
    step: Vec<Lanes>,
    gain: Lanes,
}

impl Pooled {
    /// With x̃ the part of x that the gap does not explain, the information is Σ φ²x̃'x̃/σ² and the score −Σ φx'e/σ².
    fn at(units: &[LongRun], slopes: Vec<Lanes>) -> Self {
        // Below the information lie the score and an identity matrix, so that its Cholesky factor solves for both.
        let (count, mut likelihood_ratio) = (slopes.len(), Lanes::ZERO);
        let mut system = Batch::zeros(2 * count + 1, 2 * count + 1);
        for unit in units {
            let ((gap, adjustment, residuals), x) = (unit.fit(&slopes), unit.x());
            let (squares, gap_squares) = (dot(&residuals, &residuals), dot(&gap, &gap));
            let weight = adjustment * unit.observations / squares;
            for i in 0..count {
                let free = less(x[i], &[&gap], &[dot(x[i], &gap) / gap_squares]);
                (0..=i).for_each(|j| system[(i, j)] += weight * dot(&free, x[j]) * adjustment);
                system[(count, i)] += -weight * dot(x[i], &residuals);
            }
            likelihood_ratio += unit.ratio_of(squares);
        }
        (0..count).for_each(|j| system[(count + 1 + j, j)] = Lanes::splat(1.0));
        system.cholesky(0..2 * count + 1);
        let solved = |row: usize| back_substituted(&system, count, row);
        let (covariance, score) = ((count + 1..=2 * count).flat_map(solved).collect(), &system.row(count)[..count]);
        Self { slopes, covariance, likelihood_ratio, step: solved(count), gain: dot(score, score) }
    }

    /// Climbs from `start` until no step promises more than `tolerance`. A step that loses is halved.
    pub fn new(units: &[LongRun], start: Vec<Lanes>, tolerance: f64) -> Self {
        let mut best = Self::at(units, start);
        for _ in 0..MOST_STEPS {
            if !best.gain.0.iter().any(|&gain| gain > tolerance) {
                break;
            }
            let next =
                Self::at(units, best.slopes.iter().zip(&best.step).map(|(&slope, &step)| slope + step).collect());
            let remote = remoteness(units, &next.slopes);
            for lane in 0..LANES {
                let is_defined = next.gain.0[lane].is_finite() && remote.0[lane] < MOST_REMOTE;
                if is_defined && next.likelihood_ratio.0[lane] <= best.likelihood_ratio.0[lane] {
                    best.copy_lane(&next, lane);
                } else {
                    best.step.iter_mut().chain([&mut best.gain]).for_each(|value| value.0[lane] /= 2.0);
                }
            }
        }
        best
    }

    fn copy_lane(&mut self, other: &Self, lane: usize) {
        let own = self.slopes.iter_mut().chain(&mut self.covariance).chain(&mut self.step);
        let others = other.slopes.iter().chain(&other.covariance).chain(&other.step);
        let pairs = own
            .chain([&mut self.likelihood_ratio, &mut self.gain])
            .zip(others.chain([&other.likelihood_ratio, &other.gain]));
        pairs.for_each(|(own, other)| own.0[lane] = other.0[lane]);
    }

    pub fn textbook_errors(&self) -> Vec<Lanes> {
        self.covariance.iter().step_by(self.slopes.len() + 1).copied().map(root).collect()
    }

    /// The sandwich errors in which the scores of one date are summed over the units. With the textbook errors, a
    /// t-ratio would depend on how alike the units are, and fitted units are less alike than real ones.
    pub fn errors(&self, members: &Members<'_>, paths: Paths<'_>, lags: usize) -> Vec<Lanes> {
        let count = self.slopes.len();
        let mut scores = vec![Lanes::ZERO; count * members.calendar.len()];
        for (unit, member) in members.all.iter().enumerate() {
            let own = paths(unit);
            let columns = ErrorCorrection::columns(members, &own, lags);
            let (short_run, long_run) = columns.split_at(columns.len() - count - 2);
            let gap = less(long_run[count], long_run, &self.slopes);
            let regressors = [short_run, &[&gap]].concat();
            let targets = [&long_run[..count], &long_run[count + 1..]].concat();
            let (triangle, used) = (Triangle::of(&[&regressors[..], &targets].concat()), regressors.len());
            let rest = |j: usize| less(targets[j], &regressors, &triangle.coefficients(used, used + j));
            let (residuals, adjustment) = (rest(count), triangle.coefficients(used, used + count)[used - 1]);
            let weight = adjustment * residuals.len() as f64 / dot(&residuals, &residuals);
            for j in 0..count {
                for ((date, x), residual) in member.dates[lags..].iter().zip(rest(j)).zip(&residuals) {
                    scores[date * count + j] += x * weight * *residual;
                }
            }
        }
        let error =
            |row: &[Lanes]| root(scores.chunks(count).fold(Lanes::ZERO, |sum, score| sum + squared(dot(row, score))));
        self.covariance.chunks(count).map(error).collect()
    }

    /// The highest of the maxima that the lanes have reached, in every lane.
    pub fn highest(units: &[LongRun], starts: Vec<Lanes>) -> Self {
        // Slopes of +∞ and −∞ are the same gap, so a climb that has run far out goes on from the other side.
        let mut all = Self::new(units, starts, 1e-12);
        let side = remoteness(units, &all.slopes).map(|remote| if remote > MOST_REMOTE.sqrt() { -1.0 } else { 1.0 });
        let beyond = Self::new(units, all.slopes.iter().map(|&slope| slope * side).collect(), 1e-12);
        for lane in 0..LANES {
            if beyond.likelihood_ratio.0[lane] < all.likelihood_ratio.0[lane] {
                all.copy_lane(&beyond, lane);
            }
        }
        let ratio = |lane: &usize| all.likelihood_ratio.0[*lane];
        let reached = (0..LANES).filter(|lane| ratio(lane).is_finite() && all.gain.0[*lane].is_finite());
        let best = reached.min_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap_or(0);
        Self::at(units, all.slopes.iter().map(|slope| Lanes::splat(slope.0[best])).collect())
    }
}

#[test]
fn a_climb_towards_infinite_slopes_ends_at_the_maximum_beyond_them() {
    let columns = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-0.5, -0.01, 1.0]].map(|column| column.map(Lanes::splat));
    let units = [LongRun { triangle: Triangle::of(&[&columns[0], &columns[1], &columns[2]]), observations: 50.0 }];
    let found = Pooled::highest(&units, vec![Lanes::splat(3.0)]);
    assert!((found.slopes[0].0[0] + 50.0).abs() < 0.01 && found.textbook_errors()[0].0[0].is_finite());
}
