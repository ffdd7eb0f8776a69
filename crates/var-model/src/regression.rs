use crate::{Column, Design, Dynamics};
use coint_core::{Error, Result};
use coint_linalg::{Canonical, Factor, Mat, MatRef, Matrix, add_product, beside};
use std::sync::OnceLock;

const CHUNK_ROWS: usize = 512;
/// Where a series has only this share to itself, the fitted dynamics keep half of their digits.
const COLLINEAR: f64 = 1e-4;

/// A [`Design`] with the triangular factor of its columns. Estimates cost nothing more in T.
#[derive(Debug, Clone)]
pub struct Regression {
    design: Design,
    factor: Factor,
    canonical: OnceLock<Canonical>,
}

/// Least-squares estimates for given relations, on the design's centred columns.
#[derive(Debug, Clone)]
pub struct Fit {
    /// The loadings α, K × r.
    pub alpha: Mat<f64>,
    /// The relations β: a row for each series and then each restricted term.
    pub beta: Mat<f64>,
    /// The coefficients of the unrestricted terms and then the lagged changes, a row for each equation.
    pub short_run: Mat<f64>,
    /// The factor of \[regressors, relations, changes\].
    pub factor: Factor,
    /// The factor of the residuals' cross-products.
    residual_root: Mat<f64>,
}

fn dependent_relations() -> Error {
    Error::input("the relations are not linearly independent", "lower the rank, or change the restrictions")
}

impl Regression {
    /// Joins a design and the factor of its [`Design::columns`].
    pub fn new(design: Design, factor: Factor) -> Self {
        Self { design, factor, canonical: OnceLock::new() }
    }

    /// The design.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The factor of all columns.
    pub fn factor(&self) -> &Factor {
        &self.factor
    }

    /// Johansen's R₀ and R₁, the changes and the relations' columns with the regressors taken out, in a few rows.
    pub fn concentrated(&self) -> (MatRef<'_, f64>, MatRef<'_, f64>) {
        let blocks = self.design.blocks();
        self.factor.lower().get(blocks.regressors.., blocks.regressors..).transpose().split_at_col(blocks.left)
    }

    /// The triangular factor of the levels, once all earlier columns are taken out.
    pub(crate) fn level_factor(&self) -> MatRef<'_, f64> {
        let blocks = self.design.blocks();
        self.factor.lower().submatrix(blocks.right_start(), blocks.right_start(), blocks.left, blocks.left)
    }

    /// The same regression on combinations of the series that are far from collinear, if its own are not.
    ///
    /// No test depends on the basis. But the coefficients of series that differ by 10⁻⁸ are near 10⁸ and
    /// cancel, so a model in that basis cannot be simulated.
    pub fn well_conditioned(self) -> Result<Self> {
        let (basis, panel) = (self.level_factor(), self.design.series());
        if basis
            .transpose()
            .column_lengths()
            .iter()
            .enumerate()
            .all(|(j, length)| basis[(j, j)].abs() > COLLINEAR * length)
        {
            return Ok(self);
        }
        let combined = basis.solve_lower(panel.to_matrix().transpose());
        self.design.with_series(panel.with_values(combined.to_rows())).regress()
    }

    /// The canonical correlations between changes and levels: Johansen's eigenvalue problem.
    pub fn canonical(&self) -> &Canonical {
        self.canonical.get_or_init(|| Canonical::new(&self.factor, self.design.blocks()))
    }

    /// The maximum-likelihood relations under `rank`, in an arbitrary normalisation.
    pub fn relations(&self, rank: usize) -> Mat<f64> {
        if rank == 0 { Mat::zeros(self.design.blocks().right, 0) } else { self.canonical().right_vectors(rank) }
    }

    /// Regresses the changes on the relations `beta` and everything unrestricted.
    pub fn fit(&self, beta: impl Matrix) -> Result<Fit> {
        let (beta, blocks) = (beta.view(), self.design.blocks());
        let (regressors, start, rank) = (blocks.regressors, blocks.right_start(), beta.ncols());
        // The rows of L' have the same cross-products as the data, and can stand in for it.
        let data = self.factor.lower().transpose();
        let stacked = beside(&[
            data.get(.., ..regressors),
            data.get(.., start..).times(beta).as_ref(),
            data.get(.., regressors..start),
        ]);
        let factor = Factor::of(stacked.as_ref()).map_err(|_| dependent_relations())?;
        let coefficients = factor.regress(regressors + rank, regressors + rank..start + rank);
        let block = |rows: std::ops::Range<usize>| coefficients.get(rows, ..).transpose().to_owned();
        let residual_root = factor.lower().get(regressors + rank.., regressors + rank..).to_owned();
        Ok(Fit {
            residual_root,
            alpha: block(regressors..regressors + rank),
            beta: beta.to_owned(),
            short_run: block(0..regressors),
            factor,
        })
    }

    /// The unweighted residuals of `fit`, a row for each observation, and the leverage of each row.
    pub fn residuals(&self, fit: &Fit) -> (Mat<f64>, Vec<f64>) {
        let (design, blocks) = (&self.design, self.design.blocks());
        let (columns, used) = (design.columns(), blocks.regressors + fit.beta.ncols());
        let coefficients = beside(&[fit.short_run.as_ref(), fit.alpha.as_ref()]);
        let (mut residuals, mut leverage) = (Mat::zeros(design.observations(), blocks.left), vec![]);
        for first in (0..design.observations()).step_by(CHUNK_ROWS) {
            let data = design.matrix(&columns, first..design.observations().min(first + CHUNK_ROWS));
            let regressors = beside(&[
                data.get(.., ..blocks.regressors),
                data.get(.., blocks.right_start()..).times(&fit.beta).as_ref(),
            ]);
            residuals.subrows_mut(first, data.nrows()).copy_from(data.subcols(blocks.regressors, blocks.left));
            add_product(
                residuals.subrows_mut(first, data.nrows()),
                regressors.as_ref(),
                coefficients.transpose(),
                -1.0,
            );
            let whitened = fit.factor.lower().get(..used, ..used).solve_lower(regressors.transpose());
            leverage.extend(whitened.col_iter().map(|row| row.squared_norm_l2()));
        }
        if let Some(weights) = design.weights() {
            leverage.iter_mut().zip(weights).for_each(|(leverage, weight)| *leverage *= weight * weight);
        }
        (residuals, leverage)
    }
}

impl Fit {
    /// The lower Cholesky factor of the residuals' covariance, over so many `observations`.
    pub fn sigma_root(&self, observations: usize) -> Mat<f64> {
        self.residual_root.scaled((observations as f64).sqrt().recip())
    }

    /// The same fit with other loadings, and the short-run coefficients and residuals that go with them.
    pub fn with_alpha(self, alpha: Mat<f64>) -> Result<Self> {
        let (regressors, used) = (self.short_run.ncols(), self.short_run.ncols() + alpha.ncols());
        let mut data = self.factor.lower().transpose().to_owned();
        let corrected = data.get(.., used..) - data.get(.., regressors..used).times_t(&alpha);
        data = beside(&[data.get(.., ..regressors), corrected.as_ref()]);
        let own = Factor::of(data.as_ref()).map_err(|_| dependent_relations())?;
        let short_run = own.regress(regressors, regressors..data.ncols()).transpose().to_owned();
        Ok(Self { alpha, short_run, residual_root: own.lower().get(regressors.., regressors..).to_owned(), ..self })
    }
    /// The standard errors of the raw short-run coefficients, given β and with Σ over T.
    pub fn short_run_errors(&self, design: &Design) -> Mat<f64> {
        let (regressors, rank, columns) = (self.short_run.ncols(), self.beta.ncols(), design.columns());
        let mut picks = Mat::identity(regressors + rank, regressors);
        if let Some(Column::Unrestricted(constant)) = design.constant() {
            let relations = self.beta.t_times(Mat::from_fn(self.beta.nrows(), 1, |i, _| {
                design.centre(columns[design.blocks().right_start() + i])
            }));
            let centres = columns[..regressors]
                .iter()
                .map(|&column| design.centre(column))
                .chain(relations.col(0).iter().copied());
            picks.col_mut(constant).iter_mut().zip(centres).for_each(|(pick, centre)| *pick -= centre);
        }
        let spread = self.factor.lower().get(..regressors + rank, ..regressors + rank).solve_lower(picks);
        let (deviations, spreads) =
            (self.sigma_root(design.observations()).transpose().column_lengths(), spread.column_lengths());
        Mat::from_fn(deviations.len(), regressors, |i, j| deviations[i] * spreads[j])
    }

    /// The part of the fit that feeds the series back into themselves.
    pub fn dynamics(&self, design: &Design) -> Dynamics {
        let (count, terms) = (self.alpha.nrows(), design.unrestricted().len());
        let gamma =
            (0..design.lags() - 1).map(|lag| self.short_run.subcols(terms + lag * count, count).to_owned()).collect();
        Dynamics { alpha: self.alpha.clone(), beta: self.beta.subrows(0, count).to_owned(), gamma }
    }

    /// The relations and short-run coefficients for the raw columns: centring moves only the constant.
    pub fn uncentred(&self, design: &Design) -> (Mat<f64>, Mat<f64>) {
        let (blocks, columns) = (design.blocks(), design.columns());
        let centres = Mat::from_fn(columns.len(), 1, |i, _| design.centre(columns[i]));
        let relation_centres = self.beta.t_times(centres.get(blocks.right_start().., ..));
        let (mut beta, mut short_run) = (self.beta.clone(), self.short_run.clone());
        match design.constant() {
            Some(Column::Restricted(i)) => {
                (0..beta.ncols()).for_each(|j| beta[(blocks.left + i, j)] -= relation_centres[(j, 0)])
            }
            Some(_) => {
                let explained =
                    self.alpha.times(&relation_centres) + self.short_run.times(centres.subrows(0, blocks.regressors));
                (0..blocks.left)
                    .for_each(|i| short_run[(i, 0)] += centres[(blocks.regressors + i, 0)] - explained[(i, 0)]);
            }
            None => {}
        }
        (beta, short_run)
    }
}
