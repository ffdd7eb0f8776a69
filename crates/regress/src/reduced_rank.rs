//! Reduced-rank regression (Anderson 1951), in the names of Johansen (1995, chapter 6):
//!
//! Z₀ = Z₁βα' + Z₂Ψ' + ε, with the columns in the order \[Z₂, Z₀, Z₁\].

use crate::Columns;
use coint_core::{Error, Result};
use coint_linalg::{Blocks, Canonical, Factor, Mat, MatRef, Matrix, add_product, concat};
use std::sync::OnceLock;

/// The triangular factor of \[Z₂, Z₀, Z₁\]. Estimates cost nothing more in T.
///
/// ```
/// use coint_linalg::{Blocks, Factor, from_rows};
/// let data = from_rows(&[[2.0, 1.0, 0.0], [-2.0, 0.0, 1.0], [0.1, 1.0, 1.0]]);
/// let blocks = Blocks { regressors: 0, left: 1, right: 2 };
/// let regression = coint_regress::ReducedRank::new(Factor::of(data.as_ref()).unwrap(), blocks);
/// let fit = regression.of_rank(1)?;
/// assert!((fit.beta[(0, 0)] / fit.beta[(1, 0)] + 61.0 / 59.0).abs() < 1e-12);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ReducedRank {
    factor: Factor,
    blocks: Blocks,
    canonical: OnceLock<Canonical>,
}

/// Least-squares estimates for given relations.
#[derive(Debug, Clone)]
pub struct Fit {
    /// The loadings α, with a row for each column of Z₀.
    pub alpha: Mat<f64>,
    /// The relations β, with a row for each column of Z₁.
    pub beta: Mat<f64>,
    /// Ψ, with a row for each column of Z₀.
    pub short_run: Mat<f64>,
    /// The factor of \[Z₂, Z₁β, Z₀\].
    pub factor: Factor,
    /// The factor of the residuals' cross-products.
    residual_root: Mat<f64>,
}

fn factor_of(columns: Mat<f64>) -> Result<Factor> {
    Factor::of(columns.as_ref()).map_err(|_| {
        Error::input("the relations are not linearly independent", "lower the rank, or change the restrictions")
    })
}

impl ReducedRank {
    /// Joins a factor and the widths of its blocks.
    pub fn new(factor: Factor, blocks: Blocks) -> Self {
        Self { factor, blocks, canonical: OnceLock::new() }
    }

    /// The regression of `z0` on `z1`, given `z2`; `None` if the columns are dependent.
    pub fn of(z2: MatRef<'_, f64>, z0: MatRef<'_, f64>, z1: MatRef<'_, f64>) -> Option<Self> {
        let blocks = Blocks { regressors: z2.ncols(), left: z0.ncols(), right: z1.ncols() };
        Some(Self::new(Factor::of(concat![[z2, z0, z1]].as_ref()).ok()?, blocks))
    }

    /// The factor of all columns.
    pub fn factor(&self) -> &Factor {
        &self.factor
    }

    /// The widths of Z₂, Z₀ and Z₁.
    pub fn blocks(&self) -> Blocks {
        self.blocks
    }

    /// Z₂, Z₀ and Z₁ in a few rows: those of L' have the cross-products of the data, and can stand in for it.
    pub fn compressed(&self) -> [MatRef<'_, f64>; 3] {
        split(self.factor.lower().transpose(), self.blocks)
    }

    /// R₀ and R₁, which are Z₀ and Z₁ with Z₂ taken out, in a few rows.
    pub fn concentrated(&self) -> (MatRef<'_, f64>, MatRef<'_, f64>) {
        let Blocks { regressors, left, .. } = self.blocks;
        self.factor.lower().get(regressors.., regressors..).transpose().split_at_col(left)
    }

    /// The solutions of |λS₁₁ − S₁₀S₀₀⁻¹S₀₁| = 0, the canonical correlations between R₀ and R₁.
    pub fn canonical(&self) -> &Canonical {
        self.canonical.get_or_init(|| Canonical::new(&self.factor, self.blocks))
    }

    /// −Σ ln(1 − λᵢ) over the `rank` largest, which is 2/T times what those relations add to the log-likelihood.
    pub fn gain(&self, rank: usize) -> f64 {
        self.canonical().log_terms()[..rank].iter().sum()
    }

    /// The maximum-likelihood relations under `rank`, in an arbitrary normalisation.
    pub fn relations(&self, rank: usize) -> Mat<f64> {
        if rank == 0 { Mat::zeros(self.blocks.right, 0) } else { self.canonical().right_vectors(rank) }
    }

    /// The maximum-likelihood fit under `rank`.
    pub fn of_rank(&self, rank: usize) -> Result<Fit> {
        self.fit(self.relations(rank))
    }

    /// Plain least squares, in which every column of Z₁ is a relation.
    pub fn unrestricted(&self) -> Result<Fit> {
        self.fit(Mat::identity(self.blocks.right, self.blocks.right))
    }

    /// Regresses Z₀ on Z₁β and Z₂.
    pub fn fit(&self, beta: impl Matrix) -> Result<Fit> {
        let (beta, [z2, z0, z1]) = (beta.view(), self.compressed());
        let (factor, used) = (factor_of(concat![[z2, z1.times(beta), z0]])?, z2.ncols() + beta.ncols());
        let coefficients = factor.regress(used, used..used + z0.ncols());
        Ok(Fit {
            residual_root: factor.lower().get(used.., used..).to_owned(),
            alpha: coefficients.get(z2.ncols().., ..).transpose().to_owned(),
            beta: beta.to_owned(),
            short_run: coefficients.get(..z2.ncols(), ..).transpose().to_owned(),
            factor,
        })
    }
}

fn split(data: MatRef<'_, f64>, blocks: Blocks) -> [MatRef<'_, f64>; 3] {
    [
        data.get(.., ..blocks.regressors),
        data.subcols(blocks.regressors, blocks.left),
        data.get(.., blocks.right_start()..),
    ]
}

impl Fit {
    /// The number of relations.
    pub fn rank(&self) -> usize {
        self.beta.ncols()
    }

    /// The number of regressors, which are Z₂ and Z₁β.
    pub fn regressors(&self) -> usize {
        self.short_run.ncols() + self.rank()
    }

    /// The lower Cholesky factor of the residuals' covariance, over so many `observations`.
    pub fn sigma_root(&self, observations: usize) -> Mat<f64> {
        self.residual_root.scaled((observations as f64).sqrt().recip())
    }

    /// The same fit with other loadings, and the Ψ and residuals that go with them.
    pub fn with_alpha(self, alpha: Mat<f64>) -> Result<Self> {
        let (given, used, data) = (self.short_run.ncols(), self.regressors(), self.factor.lower().transpose());
        let corrected = data.get(.., used..) - data.get(.., given..used).times_t(&alpha);
        let own = factor_of(concat![[data.get(.., ..given), corrected]])?;
        let short_run = own.regress(given, given..given + alpha.nrows()).transpose().to_owned();
        Ok(Self { alpha, short_run, residual_root: own.lower().get(given.., given..).to_owned(), ..self })
    }

    /// The regressors \[Z₂, Z₁β\] and the residuals, on rows of \[Z₂, Z₀, Z₁\].
    pub fn on_rows(&self, data: MatRef<'_, f64>) -> (Mat<f64>, Mat<f64>) {
        let blocks = Blocks { regressors: self.short_run.ncols(), left: self.alpha.nrows(), right: self.beta.nrows() };
        let [z2, z0, z1] = split(data, blocks);
        let (regressors, mut residuals) = (concat![[z2, z1.times(&self.beta)]], z0.to_owned());
        add_product(residuals.as_mut(), regressors.as_ref(), concat![[self.short_run, self.alpha]].transpose(), -1.0);
        (regressors, residuals)
    }

    /// The residuals on all rows of `columns`, with their weights.
    pub fn residuals(&self, columns: &Columns<'_>) -> Mat<f64> {
        let mut residuals = Mat::zeros(columns.rows.len(), self.alpha.nrows());
        for (first, data) in columns.chunks(0..columns.rows.len()) {
            residuals.subrows_mut(first, data.nrows()).copy_from(self.on_rows(data.as_ref()).1);
        }
        residuals
    }

    /// The leverage z'(Z'Z)⁻¹z of each row of the `columns` that were fitted.
    pub fn leverage(&self, columns: &Columns<'_>) -> Vec<f64> {
        let of = |(_, data): (usize, Mat<f64>)| {
            crate::Sandwich::new(self.on_rows(data.as_ref()).0, &self.factor).leverage(self.regressors())
        };
        columns.chunks(0..columns.rows.len()).flat_map(of).collect()
    }
}
