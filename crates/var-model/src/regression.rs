use crate::{Design, Dynamics, Equations, Variable};
use coint_core::Result;
use coint_linalg::{Factor, Mat, MatRef, Matrix};
use coint_regress::{Fit, ReducedRank};

/// Where a series has only this share to itself, the fitted dynamics keep half of their digits.
const COLLINEAR: f64 = 1e-4;

/// A [`Design`] with the [`ReducedRank`] regression of its centred variables.
#[derive(Debug, Clone)]
pub struct Regression {
    design: Design,
    reduced: ReducedRank,
}

impl std::ops::Deref for Regression {
    type Target = ReducedRank;
    fn deref(&self) -> &ReducedRank {
        &self.reduced
    }
}

impl Regression {
    /// Joins a design and the factor of its [`Design::variables`].
    pub fn new(design: Design, factor: Factor) -> Self {
        Self { reduced: ReducedRank::new(factor, design.blocks()), design }
    }

    /// The design.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The triangular factor of the levels, once all earlier columns are taken out.
    pub fn level_factor(&self) -> MatRef<'_, f64> {
        let blocks = self.blocks();
        self.factor().lower().submatrix(blocks.right_start(), blocks.right_start(), blocks.left, blocks.left)
    }

    /// The same regression on combinations of the series that are far from collinear, if its own are not.
    ///
    /// No test depends on the basis. But the coefficients of series that differ by 10⁻⁸ are near 10⁸ and
    /// cancel, so a model in that basis cannot be simulated.
    pub fn well_conditioned(self) -> Result<Self> {
        let (basis, panel) = (self.level_factor(), self.design.series());
        let lengths = basis.transpose().column_lengths();
        if lengths.iter().enumerate().all(|(j, length)| basis[(j, j)].abs() > COLLINEAR * length) {
            return Ok(self);
        }
        let combined = basis.solve_lower(panel.to_matrix().transpose());
        self.design.with_series(panel.with_values(combined.to_rows())).regress()
    }

    /// The weighted residuals of `fit`, a row for each equation.
    pub fn residuals(&self, fit: &Fit) -> Mat<f64> {
        fit.residuals(&self.design.columns(self.design.variables()))
    }
}

impl Design {
    /// The part of a fit that feeds the series back into themselves.
    pub fn dynamics(&self, fit: &Fit) -> Dynamics {
        Equations::from(fit).dynamics(self)
    }

    /// The map from a β of the raw variables to that of the centred ones, or with `sign` −1 its inverse.
    /// Centring moves only a restricted constant.
    pub fn centring(&self, sign: f64) -> Mat<f64> {
        let blocks = self.blocks();
        let mut map = Mat::identity(blocks.right, blocks.right);
        if let Some(Variable::Restricted(constant)) = self.constant() {
            self.in_relations()
                .enumerate()
                .for_each(|(j, own)| map[(blocks.left + constant, j)] += sign * self.centre(own));
        }
        map
    }

    /// The P that takes a fit's coefficients B = \[Ψ, α\] to the Ψ of the raw variables, which is BP but for the drift
    /// in the constant.
    pub fn uncentring(&self, fit: &Fit) -> Mat<f64> {
        let mut picks = Mat::identity(fit.regressors(), fit.short_run.ncols());
        if let Some(Variable::Unrestricted(constant)) = self.constant() {
            let centres: Vec<f64> = self.in_relations().map(|own| self.centre(own)).collect();
            let relations = fit.beta.col_iter().map(|beta| beta.iter().zip(&centres).map(|(a, b)| a * b).sum());
            let centres = self.short_run().map(|own| self.centre(own)).chain(relations);
            picks.col_mut(constant).iter_mut().zip(centres).for_each(|(pick, centre)| *pick -= centre);
        }
        picks
    }

    /// The β and Ψ of a fit, for the raw variables.
    pub fn uncentred(&self, fit: &Fit) -> (Mat<f64>, Mat<f64>) {
        let (mut beta, mut short_run) = (fit.beta.clone(), fit.short_run.clone());
        match self.constant() {
            Some(Variable::Unrestricted(constant)) => {
                let raw =
                    coint_linalg::concat![[fit.short_run, fit.alpha]].times(self.uncentring(fit).subcols(constant, 1));
                for (series, change) in self.changes(0..1).enumerate() {
                    short_run[(series, constant)] = raw[(series, 0)] + self.centre(change);
                }
            }
            Some(_) => beta = self.centring(-1.0).times(&fit.beta),
            None => {}
        }
        (beta, short_run)
    }
}
