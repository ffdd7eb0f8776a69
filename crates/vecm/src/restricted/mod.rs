//! The VECM under linear restrictions on α and β: their equations, the estimator, identification and the test.

mod affine;
mod equations;
mod identification;
mod sweeps;
mod switching;

use crate::draws::{BUDGET, fit_work};
use crate::form::{Fitted, Rows, VarianceRatios};
use crate::{ChiSquared, Outlook};
use coint_bootstrap::{Engine, INTERVAL_DRAWS, Wild};
use coint_core::{Inference, Result, Test};
use coint_linalg::{Mat, Matrix, mean};
use coint_monte_carlo::{Run, Stream};
use coint_regress::ReducedRank;
use coint_var_model::Regression;
use equations::Restrictions;
use identification::{Freedom, normalise};
use serde::Serialize;
pub(crate) use switching::newton_step;
use switching::{Likelihood, Point, Units};

/// From the estimates on the data, a draw takes about so many switches.
const USUAL_SWITCHES: f64 = 10.0;

/// The likelihood-ratio test of the restrictions, given the rank.
///
/// Its p-value is from a wild bootstrap of the restricted model (Boswijk, Cavaliere, Rahbek and Taylor 2016).
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct RestrictionTest {
    /// The restrictions as they were written.
    pub restrictions: Vec<String>,
    /// The statistic, and the p-value that decides.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// That bootstrap, if it ran.
    pub bootstrap: Option<Test>,
    /// Whether the restrictions determine α and β, once the scale of each relation is fixed.
    pub is_identified: bool,
}

/// A restricted model, which can be estimated again on other samples.
#[derive(Debug)]
pub(crate) struct Restricted {
    restrictions: Restrictions,
    units: Units,
    /// The estimates on the data, from which a draw starts.
    start: Point,
    is_identified: bool,
}

/// Restricted estimates, and the restrictions with the entries that normalise them.
#[derive(Debug, Clone)]
pub(crate) struct Solution {
    point: Point,
    normalised: Restrictions,
}

impl Solution {
    /// Zeroes the entries that are restricted or normalised to zero, which carry the rounding error of an iteration.
    pub fn clean(&self, alpha: &mut Mat<f64>, beta: &mut Mat<f64>) {
        self.normalised.alpha.clean(alpha);
        self.normalised.beta.clean(beta);
    }

    /// The rows of β that are fixed in every relation.
    pub fn fixed_rows(&self) -> impl Iterator<Item = usize> {
        let (rows, rank) = self.point.beta.shape();
        (0..rows).filter(move |row| (0..rank).all(|j| !self.normalised.beta.moves(j * rows + row)))
    }
}

impl Restricted {
    /// Fits and tests the `equations`, in which the rows of β have these `names`.
    pub fn new(
        regression: &Regression,
        rank: usize,
        equations: &[String],
        names: &[String],
        outlook: &Outlook,
        run: &Run,
    ) -> Result<(Self, Fitted, RestrictionTest)> {
        let units = Units::of(regression);
        let restrictions = Restrictions::parse(equations, names, [&units.alpha, &units.beta], rank)?;
        let df = (units.alpha.len() + names.len() - rank) * rank - Freedom::of(&restrictions)?.parameters;
        let likelihood = Likelihood::new(regression, &units);
        let free = likelihood.point(&crate::normalised(regression.relations(rank), regression));
        let (deviance, mut point) = likelihood.maximise(&free, &restrictions, run)?;
        let normalised = normalise(&mut point, &restrictions, &units);
        let (mut test, fit) =
            (ChiSquared::new(deviance - likelihood.deviance(&free), df), units.fit(regression, &point)?);
        let is_identified = Freedom::of(&normalised)?.is_identified;
        let model = Self { restrictions, units, start: point.clone(), is_identified };

        let (mut bootstrap, work) = (None, INTERVAL_DRAWS as f64 * (fit_work(regression.design()) + model.work()));
        if df > 0 && outlook.affords(work, BUDGET) {
            let engine = Engine::new(regression, Wild::new(regression, fit.clone()).null_process().0);
            let ratios = engine.of_moments(|own| Some([model.solve(own).ok()?.0]));
            let [own] = ratios.tests([test.statistic], outlook.draws, outlook.level, Stream::Restrictions, run)?;
            (test, bootstrap) = (test.decided_by(own), Some(own));
        } else if df > 0 && outlook.inference == Inference::Bootstrap {
            let (ratios, sets) = (VarianceRatios::new(regression, rank)?, &model.restrictions);
            let touched = [(&sets.alpha, ratios.of_alpha(None)), (&sets.beta, ratios.of_beta(None))];
            let largest =
                touched.iter().filter(|(set, _)| !set.is_free()).map(|(_, own)| mean(own)).fold(0.0, f64::max);
            test = test.by_sandwich(&[largest]);
        }
        let fitted = Fitted { fit, solution: Some(Solution { point, normalised }) };
        Ok((model, fitted, RestrictionTest { restrictions: equations.to_vec(), test, bootstrap, is_identified }))
    }

    /// The multiplications in one fit of a draw, each switch of which solves for all of α and of β.
    pub fn work(&self) -> f64 {
        USUAL_SWITCHES * 5.0 * ((self.start.beta.nrows() * self.start.beta.ncols()) as f64).powi(3)
    }

    /// The likelihood ratio and the estimates on another sample.
    fn solve(&self, regression: &ReducedRank) -> Result<(f64, Point)> {
        let (likelihood, quiet) = (Likelihood::new(regression, &self.units), Run::default());
        let free = likelihood.point(&regression.relations(self.start.beta.ncols()));
        let warm = likelihood.switch(self.start.clone(), &self.restrictions, true, &quiet)?;
        let (deviance, point) = warm.map_or_else(|| likelihood.maximise(&free, &self.restrictions, &quiet), Ok)?;
        Ok((deviance - likelihood.deviance(&free), point))
    }

    pub fn refit(&self, regression: &Regression) -> Result<Fitted> {
        let mut point = self.solve(regression)?.1;
        let normalised = normalise(&mut point, &self.restrictions, &self.units);
        Ok(Fitted { fit: self.units.fit(regression, &point)?, solution: Some(Solution { point, normalised }) })
    }

    /// The standard errors of β and α, if they are identified: by the sandwich on the `robust` rows and residuals, or
    /// else of the textbook.
    pub fn errors(
        &self,
        regression: &Regression,
        solution: &Solution,
        robust: Option<(&Rows, &Mat<f64>)>,
    ) -> Option<[Mat<f64>; 2]> {
        self.is_identified.then_some(())?;
        let blocks = regression.blocks();
        let rows = robust.map(|(rows, residuals)| {
            let slopes = regression.factor().regress(blocks.regressors, blocks.right_start()..blocks.total());
            let r1 = rows.data.get(.., blocks.right_start()..) - rows.data.get(.., ..blocks.regressors).times(slopes);
            self.units.scaled(residuals.as_ref(), r1.as_ref())
        });
        let errors =
            Likelihood::new(regression, &self.units).errors(&solution.point, &solution.normalised, rows.as_ref())?;
        let [alpha, beta] = self.units.raw(&errors);
        Some([beta, alpha])
    }
}
