//! A change of units turns PLS, and leaves CCA where it was.
//!
//!     cargo run --release --example units

use coint::{Cca, CcaMethod, Mat};

fn main() -> coint::Result<()> {
    let names = ["x1", "x2", "y1", "y2"].map(String::from);
    let correlation = [[1.0, 0.0, 0.5, 0.0], [0.0, 1.0, 0.0, 0.8], [0.5, 0.0, 1.0, 0.0], [0.0, 0.8, 0.0, 1.0]];
    println!("x1 and y1 have a correlation of 0.5, and x2 and y2 one of 0.8.");
    for unit in [1.0, 2.0] {
        let scale = |i: usize| if i == 0 { unit } else { 1.0 };
        let covariance = Mat::from_fn(4, 4, |i, j| correlation[i][j] * scale(i) * scale(j));
        for method in [CcaMethod::Classical, CcaMethod::Pls] {
            let fit = Cca::new(["x*"], ["y*"]).method(method).run_covariance(&names, covariance.as_ref(), None)?;
            let leader = if fit.left.loadings[(0, 0)] > fit.left.loadings[(1, 0)] { "x1" } else { "x2" };
            println!(
                "With x1 times {unit}, {method} leads with {leader}, at a correlation of {:.1}.",
                fit.correlations[0]
            );
        }
    }
    Ok(())
}
