use coint_linalg::Mat;
use coint_regress::{Fit, Sandwich};
use coint_var_model::{Design, Dynamics, Process, Regression, Shocks};

/// The residuals of a fit, ready to be drawn again.
///
/// In the wild bootstrap (Wu 1986; Cavaliere, Rahbek and Taylor 2010) each date keeps its own residuals, over
/// √(1 − leverage), and gets one random sign. So the draws have the volatility and the correlations of every date.
/// A change across a gap is no observation, and keeps its residual as it is.
#[derive(Debug, Clone)]
pub struct Wild<'a> {
    /// The design that was fitted.
    pub design: &'a Design,
    /// The fit.
    pub fit: Fit,
    /// A column for each date.
    shocks: Mat<f64>,
    jumps: Vec<(usize, Vec<f64>)>,
}

impl<'a> Wild<'a> {
    /// Takes the residuals of a `fit` of `regression`.
    pub fn new(regression: &'a Regression, fit: Fit) -> Self {
        let (design, columns) = (regression.design(), regression.design().columns(regression.design().variables()));
        let mut inflation: Vec<f64> = fit.leverage(&columns).into_iter().map(Sandwich::inflation).collect();
        let residuals = fit.residuals(&columns.weighted(None));
        let gaps = design.weights().into_iter().flatten().enumerate().filter(|(_, weight)| **weight == 0.0);
        let jumps: Vec<_> = gaps.map(|(t, _)| (t, residuals.row(t).iter().copied().collect())).collect();
        jumps.iter().for_each(|(t, _)| inflation[*t] = 0.0);
        let shocks = Mat::from_fn(residuals.ncols(), residuals.nrows(), |j, t| residuals[(t, j)] * inflation[t]);
        Self { design, fit, shocks, jumps }
    }

    /// The process with the feedback `dynamics` in place of the fit's own.
    pub fn process_with(&self, dynamics: Dynamics) -> Process {
        let mut process = Process::of_fit(self.design, &self.fit, dynamics);
        for (t, jump) in &self.jumps {
            process.forcing.col_mut(*t).iter_mut().zip(jump).for_each(|(push, jump)| *push += jump);
        }
        Process { shocks: Shocks::Wild(self.shocks.clone()), ..process }
    }

    /// The fitted process as it is, for intervals.
    pub fn fitted_process(&self) -> Process {
        self.process_with(self.design.dynamics(&self.fit))
    }

    /// The process of a null hypothesis, which has no explosive root; and the root, if one had to be damped.
    pub fn null_process(&self) -> (Process, Option<f64>) {
        let (dynamics, root) = self.design.dynamics(&self.fit).stabilised(self.design.observations());
        (self.process_with(dynamics), root)
    }

    /// The shocks of the iid bootstrap: the same residuals, centred and drawn with replacement.
    pub fn resampled(&self) -> Shocks {
        let dates: Vec<usize> = self.design.observed().collect();
        let mut pool = Mat::from_fn(self.shocks.nrows(), dates.len(), |j, i| self.shocks[(j, dates[i])]);
        for row in pool.row_iter_mut() {
            let mean = row.as_ref().sum() / row.ncols() as f64;
            row.iter_mut().for_each(|residual| *residual -= mean);
        }
        Shocks::Resampled(pool)
    }
}
