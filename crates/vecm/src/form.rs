//! The three forms of a model: how each is estimated, which coefficients it shows, and their standard errors.

use crate::normalised;
use crate::restricted::{Restricted, Solution};
use coint_core::Result;
use coint_linalg::{Factor, Mat, Matrix, concat};
use coint_regress::{Fit, Sandwich};
use coint_var_model::{Design, Regression};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub(crate) enum Form {
    /// A VECM of this rank. It shows β, α and Ψ.
    Rank(usize),
    /// The same under restrictions.
    Restricted(Arc<Restricted>),
    /// A VAR. It shows A₁ … A_k.
    Levels,
}

#[derive(Debug, Clone)]
pub(crate) struct Fitted {
    pub fit: Fit,
    pub solution: Option<Solution>,
}

/// A fit on the weighted rows themselves, which robust variances and tests of the residuals need.
pub(crate) struct Rows {
    /// \[Z₂, Z₀, Z₁\].
    pub data: Mat<f64>,
    /// \[Z₂, Z₁β\].
    pub regressors: Mat<f64>,
    pub residuals: Mat<f64>,
}

impl Rows {
    pub fn new(design: &Design, fit: &Fit) -> Self {
        let data = design.columns(design.variables()).to_matrix();
        let (regressors, residuals) = fit.on_rows(data.as_ref());
        Self { data, regressors, residuals }
    }
}

/// The standard errors of each matrix that a form shows; `None` for one that is not identified.
pub(crate) type Errors = Vec<Option<Mat<f64>>>;

impl Form {
    pub fn fit(&self, regression: &Regression) -> Result<Fitted> {
        let fit = match self {
            Self::Rank(rank) => regression.fit(normalised(regression.relations(*rank), regression))?,
            Self::Restricted(model) => return model.refit(regression),
            // Every level is a relation of its own. Restricted terms are then as free as the others.
            Self::Levels => regression.of_rank(regression.blocks().left)?,
        };
        Ok(Fitted { fit, solution: None })
    }

    /// The matrices that it shows, for the raw variables.
    pub fn coefficients(&self, design: &Design, fitted: &Fitted) -> Vec<Mat<f64>> {
        if let Self::Levels = self {
            return design.dynamics(&fitted.fit).in_levels();
        }
        let ((mut beta, short_run), mut alpha) = (design.uncentred(&fitted.fit), fitted.fit.alpha.clone());
        fitted.solution.iter().for_each(|solution| solution.clean(&mut alpha, &mut beta));
        vec![beta, alpha, short_run]
    }

    /// The sandwich errors from the `rows`, or without them those of the textbook.
    pub fn errors(&self, regression: &Regression, fitted: &Fitted, rows: Option<&Rows>) -> Errors {
        let (design, fit) = (regression.design(), &fitted.fit);
        if let Self::Levels = self {
            return level_errors(regression, fit, rows).unwrap_or_else(|| vec![None; design.lags()]);
        }
        let (given, rank) = (fit.short_run.ncols(), fit.rank());
        let picks =
            concat![[design.uncentring(fit), Mat::<f64>::identity(given + rank, given + rank).get(.., given..)]];
        let robust = rows.map(|rows| {
            let sandwich = Sandwich::new(rows.regressors.clone(), &fit.factor);
            let corrected = sandwich.corrected(rows.residuals.clone(), fit.regressors());
            (sandwich.errors(&picks, &corrected), corrected)
        });
        let (given_beta, corrected) = robust.unzip();
        let given_beta =
            given_beta.unwrap_or_else(|| Sandwich::textbook_errors(&fit.factor, &picks, &deviations(design, fit)));
        let robust = rows.zip(corrected.as_ref());
        let [beta, alpha] = match (self, &fitted.solution) {
            (Self::Restricted(model), Some(solution)) => model.errors(regression, solution, robust),
            _ => beta_errors(regression, fit, robust).map(|beta| [beta, given_beta.get(.., given..).to_owned()]),
        }
        .map_or([None, None], |errors| errors.map(Some));
        vec![beta, alpha, Some(given_beta.get(.., ..given).to_owned())]
    }
}

/// The standard deviation of each series' residuals, over T.
fn deviations(design: &Design, fit: &Fit) -> Vec<f64> {
    fit.sigma_root(design.observations()).transpose().column_lengths()
}

/// β̂ − β is the regression of s_t = (α'Σ⁻¹α)⁻¹α'Σ⁻¹e_t on the free rows F_t of Z₁.
///
/// The textbook variance is (α'Σ⁻¹α)⁻¹ ⊗ (F'F)⁻¹, with Z₂ taken out of F (Johansen 1995, 13.3). The sandwich takes
/// out Z₁β too (Boswijk, Cavaliere, Rahbek and Taylor 2016).
fn beta_errors(regression: &Regression, fit: &Fit, robust: Option<(&Rows, &Mat<f64>)>) -> Option<Mat<f64>> {
    let (design, rank, [z2, _, z1]) = (regression.design(), fit.rank(), regression.compressed());
    if rank == 0 || fit.beta.subrows(0, rank) != Mat::<f64>::identity(rank, rank) {
        return (rank == 0).then(|| fit.beta.clone());
    }
    let root = fit.sigma_root(design.observations());
    let (loadings, uncentring) = (root.solve_lower(&fit.alpha), design.centring(-1.0));
    let variance = Factor::of(loadings.as_ref()).ok()?.inverse_gram(rank);
    let picks =
        |before: usize| concat![[Mat::<f64>::zeros(before, z1.ncols())], [uncentring.get(.., rank..).transpose()]];
    let errors = match robust {
        Some((rows, corrected)) => {
            let factor = Factor::of(concat![[z2, z1.times(&fit.beta), z1.get(.., rank..)]].as_ref()).ok()?;
            let free = rows.data.get(.., regression.blocks().right_start() + rank..);
            let scores = corrected.times(root.solve_lower_t(loadings.times(variance)));
            Sandwich::new(concat![[rows.regressors, free]], &factor).errors(&picks(fit.regressors()), &scores)
        }
        None => {
            let (factor, scores) = (
                Factor::of(concat![[z2, z1.get(.., rank..)]].as_ref()).ok()?,
                (0..rank).map(|j| variance[(j, j)].sqrt()),
            );
            Sandwich::textbook_errors(&factor, &picks(z2.ncols()), &scores.collect::<Vec<_>>())
        }
    };
    Some(errors.transpose().to_owned())
}

/// The P with BP = \[A₁ − I, A₂, …, A_k\] for the coefficients B of \[Z₂, Z₁\]: Aᵢ = Γᵢ − Γᵢ₋₁, with Γ₀ = −Π and Γ_k = 0.
pub(crate) fn level_picks(design: &Design) -> Mat<f64> {
    let (blocks, terms, count) = (design.blocks(), design.unrestricted().len(), design.series().series());
    let mut picks = Mat::zeros(blocks.regressors + blocks.right, count * design.lags());
    for entry in 0..count * (design.lags() - 1) {
        (picks[(terms + entry, entry)], picks[(terms + entry, entry + count)]) = (1.0, -1.0);
    }
    (0..count).for_each(|series| picks[(blocks.regressors + series, series)] = 1.0);
    picks
}

/// Least squares on \[Z₂, Z₁\]. The textbook errors divide by T less the regressors.
fn level_errors(regression: &Regression, fit: &Fit, rows: Option<&Rows>) -> Option<Errors> {
    let (design, blocks, [z2, _, z1]) = (regression.design(), regression.blocks(), regression.compressed());
    let (factor, picks) = (Factor::of(concat![[z2, z1]].as_ref()).ok()?, level_picks(design));
    let errors = match rows {
        Some(Rows { data, residuals, .. }) => {
            let sandwich = Sandwich::new(
                concat![[data.get(.., ..blocks.regressors), data.get(.., blocks.right_start()..)]],
                &factor,
            );
            sandwich.errors(&picks, &sandwich.corrected(residuals.clone(), picks.nrows()))
        }
        None => {
            let inflation = (design.observations() as f64 / (design.observations() - picks.nrows()) as f64).sqrt();
            Sandwich::textbook_errors(&factor, &picks, &deviations(design, fit)).scaled(inflation)
        }
    };
    Some((0..design.lags()).map(|lag| Some(errors.subcols(lag * blocks.left, blocks.left).to_owned())).collect())
}

/// The ratio of the sandwich to the textbook variance of the unrestricted β and α, where an entry has one.
pub(crate) struct VarianceRatios([Vec<Vec<f64>>; 2]);

impl VarianceRatios {
    pub fn new(regression: &Regression, rank: usize) -> Result<Self> {
        let (form, fitted) = (Form::Rank(rank), Form::Rank(rank).fit(regression)?);
        let rows = Rows::new(regression.design(), &fitted.fit);
        let [robust, textbook] = [Some(&rows), None].map(|rows| form.errors(regression, &fitted, rows));
        let of_row = |(a, b): (Vec<f64>, Vec<f64>)| {
            a.iter().zip(b).filter(|(_, b)| *b > 0.0).map(|(a, b)| (a / b).powi(2)).collect()
        };
        let by_row = |(a, b): (&Mat<f64>, &Mat<f64>)| a.to_rows().into_iter().zip(b.to_rows()).map(of_row).collect();
        Ok(Self([0, 1].map(|i| robust[i].as_ref().zip(textbook[i].as_ref()).map_or(vec![], by_row))))
    }

    /// Those of one row of β, or of all rows if none is named or that one is fixed.
    pub fn of_beta(&self, row: Option<usize>) -> Vec<f64> {
        row.and_then(|row| self.0[0].get(row))
            .filter(|own| !own.is_empty())
            .cloned()
            .unwrap_or_else(|| self.0[0].concat())
    }

    /// Those of one row of α, or of all.
    pub fn of_alpha(&self, row: Option<usize>) -> Vec<f64> {
        row.and_then(|row| self.0[1].get(row)).cloned().unwrap_or_else(|| self.0[1].concat())
    }
}
