//! Maximum likelihood under zeros, by the scoring algorithm of Amisano and Giannini (1997).
//!
//! With Σ = LL' and B = LQ, a zero keeps a column of Q orthogonal to a row of L or of CL, and −2 ln L is
//! T·(ln det QQ' + tr (QQ')⁻¹) up to a constant. That is least, at T·K, for an orthogonal Q.

use super::zeros::Zero;
use coint_linalg::{Mat, Matrix, Svd, dot, inverse, null_space};
use coint_monte_carlo::{Rng, normal};

/// In units of a series' own shocks, a long-run effect below this is the rounding error of a zero.
const NEGLIGIBLE: f64 = 1e-8;
/// The excess over an orthogonal Q that is rounding error, and the gain at which the scoring stops.
const PRECISION: f64 = 1e-12;
const MOST_STEPS: usize = 500;
const MOST_HALVINGS: usize = 30;

/// For each shock, an orthonormal basis of the columns of Q that its zeros allow.
pub(super) struct Spaces(Vec<Mat<f64>>);

/// ln det QQ' + tr (QQ')⁻¹ − K, which is the likelihood ratio over T.
fn excess(rotation: &Mat<f64>) -> f64 {
    let of_root = |root: Mat<f64>| {
        let order = root.nrows();
        root.ln_det_of_square() + root.solve_lower(Mat::<f64>::identity(order, order)).squared_norm_l2() - order as f64
    };
    rotation.gram().cholesky().map(of_root).filter(|own| own.is_finite()).unwrap_or(f64::INFINITY)
}

impl Spaces {
    /// `root` is L, and `long_run` is C.
    pub fn new(zeros: &[Zero], root: &Mat<f64>, long_run: &Mat<f64>) -> Self {
        let units: Vec<f64> = root.transpose().column_lengths().into_iter().map(f64::recip).collect();
        let effects = [root.rows_scaled(&units), long_run.times(root).rows_scaled(&units)];
        let space = |shock: usize| {
            let own: Vec<&Zero> = zeros.iter().filter(|zero| zero.shock == shock).collect();
            let rows = Mat::from_fn(own.len(), units.len(), |i, j| {
                effects[usize::from(own[i].is_long_run)][(own[i].series, j)]
            });
            if own.iter().all(|zero| !zero.is_long_run) {
                return null_space(rows.as_ref());
            }
            let svd = Svd::new(rows.as_ref());
            let rank = svd.values.iter().filter(|&&value| value > NEGLIGIBLE * svd.values[0].max(1.0)).count();
            null_space(svd.v.subcols(0, rank).transpose())
        };
        Self((0..units.len()).map(space).collect())
    }

    /// The number of free parameters of each shock.
    pub fn dimensions(&self) -> Vec<usize> {
        self.0.iter().map(Mat::ncols).collect()
    }

    /// The allowed Q that is nearest to `rotation`.
    pub fn nearest(&self, rotation: &Mat<f64>) -> Mat<f64> {
        let mut nearest = rotation.clone();
        for (j, basis) in self.0.iter().enumerate() {
            nearest.subcols_mut(j, 1).copy_from(basis.times(basis.t_times(rotation.subcols(j, 1))));
        }
        nearest
    }

    /// An allowed Q at random.
    pub fn random(&self, rng: &mut Rng) -> Mat<f64> {
        self.nearest(&Mat::from_fn(self.0.len(), self.0.len(), |_, _| normal(rng)))
    }

    /// The most restricted shock first, and each further one as nearly orthogonal to those before as it can be. Under
    /// exact identification that is the solution (Rubio-Ramírez, Waggoner and Zha 2010).
    pub fn sequential(&self) -> Mat<f64> {
        let (count, mut order) = (self.0.len(), (0..self.0.len()).collect::<Vec<_>>());
        order.sort_by_key(|&j| self.0[j].ncols());
        let (mut rotation, mut taken) = (Mat::zeros(count, count), Mat::zeros(count, count));
        for (done, &j) in order.iter().enumerate().filter(|(_, j)| self.0[**j].ncols() > 0) {
            let overlaps = taken.subcols(0, done).t_times(&self.0[j]);
            let weights = match overlaps.ncols() > done {
                true => null_space(overlaps.as_ref()),
                false => Svd::new(overlaps.as_ref()).v,
            };
            let column = self.0[j].times(weights.subcols(weights.ncols() - 1, 1));
            taken.subcols_mut(done, 1).copy_from(&column);
            rotation.subcols_mut(j, 1).copy_from(&column);
        }
        rotation
    }

    /// The shock of each parameter, and its direction v = Q⁻¹·basis vector. A step in it adds D = v·eⱼ' to Q⁻¹Q.
    fn directions(&self, inverse: &Mat<f64>) -> (Vec<usize>, Mat<f64>) {
        let shocks = self.0.iter().enumerate().flat_map(|(j, basis)| std::iter::repeat_n(j, basis.ncols())).collect();
        (shocks, inverse.times(coint_linalg::beside(&self.0.iter().map(Mat::as_ref).collect::<Vec<_>>())))
    }

    /// Half of the inner products of the parameters' D + D'.
    fn information(shocks: &[usize], directions: &Mat<f64>) -> Mat<f64> {
        Mat::from_fn(shocks.len(), shocks.len(), |a, b| {
            let (v, w) = (directions.col_as_slice(a), directions.col_as_slice(b));
            v[shocks[b]] * w[shocks[a]] + if shocks[a] == shocks[b] { dot(v, w) } else { 0.0 }
        })
    }

    /// The rank condition at a `generic` Q: the number of directions that change no QQ', and the shocks that they move.
    /// `None` if the zeros make every Q singular.
    pub fn unidentified(&self, generic: &Mat<f64>) -> Option<(usize, Vec<usize>)> {
        let svd = Svd::new(generic.as_ref());
        (svd.rank(NEGLIGIBLE) == self.0.len()).then_some(())?;
        let (shocks, directions) = self.directions(&inverse(generic.as_ref())?);
        let count = self.0.len();
        let jacobian = Mat::from_fn(count * count, shocks.len(), |entry, a| {
            let part = |i: usize, j: usize| if j == shocks[a] { directions[(i, a)] } else { 0.0 };
            part(entry / count, entry % count) + part(entry % count, entry / count)
        });
        let flat = null_space(jacobian.as_ref());
        let mut moved: Vec<usize> =
            (0..shocks.len()).filter(|&a| flat.row(a).norm_l2() > 1e-6).map(|a| shocks[a]).collect();
        moved.dedup();
        Some((flat.ncols(), moved))
    }

    /// The scoring step: least squares of (Q'Q)⁻¹ − I on the parameters' D + D'.
    fn step(&self, rotation: &Mat<f64>) -> Option<Mat<f64>> {
        let (inverse, count) = (inverse(rotation.as_ref())?, self.0.len());
        let (misfit, (shocks, directions)) =
            (inverse.times_t(&inverse) - Mat::<f64>::identity(count, count), self.directions(&inverse));
        let score =
            Mat::from_fn(shocks.len(), 1, |a, _| dot(misfit.col_as_slice(shocks[a]), directions.col_as_slice(a)));
        let lengths = crate::restricted::newton_step(Self::information(&shocks, &directions), score)?;
        Some(rotation.times(
            directions.times(Mat::from_fn(shocks.len(), count, |a, j| f64::from(shocks[a] == j) * lengths[(a, 0)])),
        ))
    }

    /// The least excess that scoring reaches from `rotation`, and its Q; `None` from a singular start.
    pub fn maximise(&self, mut rotation: Mat<f64>) -> Option<(f64, Mat<f64>)> {
        let mut least = Some(excess(&rotation)).filter(|own| own.is_finite())?;
        for _ in 0..if least < PRECISION { 0 } else { MOST_STEPS } {
            let Some(step) = self.step(&rotation) else { break };
            let tried = (0..MOST_HALVINGS).map(|halvings| &rotation + step.scaled(0.5f64.powi(halvings as i32)));
            let Some((lower, next)) = tried.map(|own| (excess(&own), own)).find(|own| own.0 < least) else { break };
            let gain = std::mem::replace(&mut least, lower) - lower;
            rotation = next;
            if gain < PRECISION {
                break;
            }
        }
        Some((least.max(0.0), rotation))
    }
}
