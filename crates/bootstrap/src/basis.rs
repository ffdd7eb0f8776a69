//! The basis of the series in which paths are drawn. No likelihood ratio depends on it, but its rounding error does.

use coint_linalg::{Mat, MatRef, Matrix, principal_axes};
use coint_var_model::{Dynamics, Process, Regression, Shocks};

/// Shocks are transformed in place, so many at a time.
const CHUNK_DATES: usize = 256;

/// The process of Q'L⁻¹X. With L the `lower` factor of the changes, they are orthonormal. The rotation Q then gives a
/// drift or a tight relation an axis of its own, on which its scale does no harm.
pub(crate) fn in_basis(process: Process, lower: MatRef<'_, f64>, regression: &Regression) -> Process {
    let axes = principal_axes(lower.solve_lower(regression.level_factor()).as_ref());
    let (to_old, to_new) = (lower.times(&axes), lower.solve_lower_t(&axes).transpose().to_owned());
    let new = |mut matrix: Mat<f64>| {
        for first in (0..matrix.ncols()).step_by(CHUNK_DATES) {
            let count = CHUNK_DATES.min(matrix.ncols() - first);
            let dates = to_new.times(matrix.subcols(first, count));
            matrix.subcols_mut(first, count).copy_from(dates);
        }
        matrix
    };
    let Process { dynamics: Dynamics { alpha, beta, gamma }, forcing, start, shocks } = process;
    let gamma = gamma.iter().map(|gamma| new(gamma.times(&to_old))).collect();
    let shocks = match shocks {
        Shocks::Wild(shocks) => Shocks::Wild(new(shocks)),
        Shocks::Resampled(shocks) => Shocks::Resampled(new(shocks)),
        Shocks::Fixed(shocks) => Shocks::Fixed(new(shocks)),
        Shocks::Gaussian => Shocks::Gaussian,
    };
    let dynamics = Dynamics { alpha: new(alpha), beta: to_old.t_times(beta), gamma };
    Process { dynamics, shocks, forcing: new(forcing), start: new(start) }
}
