//! Which parameters steer a model's eigenvalues? The test case of Yehia, Saleh, Taha and El-Shishiny.
//!
//!     cargo run --release --example sensitivity

use coint::{Mat, Sensitivity};

/// Their figures for x1, x2, x3, the three pairs and all three, by number of eigenvalues and degree.
const PUBLISHED: [(usize, u32, [f64; 7]); 4] = [
    (1, 1, [0.63, 0.46, 0.46, 0.77, 0.77, 0.65, 0.90]),
    (1, 2, [0.69, 0.47, 0.46, 0.83, 0.84, 0.69, 0.99]),
    (2, 1, [0.88, 0.52, 0.52, 0.89, 0.89, 0.74, 0.93]),
    (2, 2, [0.92, 0.60, 0.59, 0.94, 0.94, 0.94, 0.99]),
];

fn main() -> coint::Result<()> {
    let parameters = ["x1", "x2", "x3"].map(|name| (name, 0.0..1.0));
    let jacobian = |x: &[f64]| Mat::from_fn(2, 2, |i, j| [[x[0] * x[1] * x[2], x[0] * x[1]], [x[0] * x[2], 0.0]][i][j]);
    println!("eigenvalues degree     x1    x2    x3 x1,x2 x1,x3 x2,x3   all  largest gap to the paper");
    for (dominant, degree, published) in PUBLISHED {
        let ranking =
            Sensitivity { degree, ..Default::default() }.of_jacobian(&parameters, jacobian, dominant, 5000)?;
        let row: String = ranking.subsets.iter().map(|subset| format!("{:6.2}", subset.association)).collect();
        let gap = ranking
            .subsets
            .iter()
            .zip(published)
            .map(|(subset, theirs)| (subset.association - theirs).abs())
            .fold(0.0, f64::max);
        println!("{dominant:11} {degree:6} {row}  {gap:.3}");
    }
    Ok(())
}
