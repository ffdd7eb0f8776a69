//! The VECM that follows from a verdict. The model itself is `coint_vecm`'s.

use crate::{Method, Rank, RankTest};
use coint_bootstrap::Specified;
use coint_core::{Error, Inference, Opt, Panel, Result, Warning, holdout_start};
use coint_monte_carlo::Run;
use coint_var_model::{Lags, Spec};
use coint_vecm::{LEAST_HOLDOUT_ROWS, Outlook, RankEvidence, Vecm};
use serde::{Deserialize, Serialize};

/// The settings of a [`Vecm`].
///
/// ```
/// use coint_rank::VecmFit;
/// let panel = coint_var_model::Simulation { rank: 1, ..Default::default() }.run()?;
/// let model = VecmFit::new().rank(1).restrict("beta[1,y2] = 0").restrict("beta[1,y1] + beta[1,y3] = 0").run(&panel)?;
/// assert_eq!(model.relations, ["y1 - y3"]);
/// assert_eq!(model.restriction.unwrap().test.df, 2);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VecmFit {
    /// The model.
    #[serde(flatten)]
    pub spec: Spec,
    /// What to compute from it.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// The number of relations \[default: the verdict of [`RankTest`], or Johansen's under asymptotic inference\].
    pub rank: Option<usize>,
    /// Linear restrictions, such as `beta[1,x] + beta[1,y] = 0`, `beta[2] = (0, 1, -1)` or `alpha[*,x] = 0`; and zeros
    /// that identify structural shocks, such as `impact[x,2] = 0` or `long_run[*,3] = 0`.
    pub restrict: Vec<String>,
    /// Weight each row by its volatility, as the verdict does.
    pub weighted: bool,
    /// Future paths of some series for the forecasts, each as `NAME = 4, 4.5, 5`.
    pub path: Vec<String>,
    /// Fit the earlier rows alone, and check the model on the last ones: their share, or their first date.
    pub holdout: Option<String>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl VecmFit {
    coint_var_model::spec_setters!();

    /// Sets the number of relations.
    pub fn rank(self, rank: usize) -> Self {
        Self { rank: Some(rank), ..self }
    }

    /// Adds a restriction.
    pub fn restrict(mut self, equation: impl Into<String>) -> Self {
        self.restrict.push(equation.into());
        self
    }

    /// Fits the panel.
    pub fn run(&self, panel: &Panel) -> Result<Vecm> {
        let Some(holdout) = &self.holdout else { return self.on(&panel.with_paths(&self.path, &self.spec.exog)?) };
        if !self.path.is_empty() {
            let message =
                format!("with {}, the rows after the fit are data, so they have no {}", Opt::Holdout, Opt::Path);
            return Err(Error::usage(message, "leave out one of the two"));
        }
        let mut model = self.on(&panel.slice(0..holdout_start(holdout, panel.stamps(), LEAST_HOLDOUT_ROWS)?))?;
        model.holdout = Some(model.out_of_sample(panel)?);
        Ok(model)
    }

    fn on(&self, panel: &Panel) -> Result<Vecm> {
        if let Some(rank) = self.rank {
            return self.fit(&crate::specified_at_rank(panel, &self.spec, rank)?, rank);
        }
        let Outlook { level, inference, .. } = self.outlook;
        let method = if inference == Inference::Asymptotic { Method::Johansen } else { Method::Bootstrap };
        self.after(
            &RankTest { spec: self.spec.clone(), method, level, run: self.run.clone(), ..RankTest::default() }
                .test(panel, false)?,
        )
    }

    /// Fits the very data and model of `verdict`, with its rank unless another is set.
    pub fn after(&self, verdict: &Rank) -> Result<Vecm> {
        let mut model = self.fit(&verdict.specified, self.rank.unwrap_or(verdict.rank))?;
        model.rank_test = self.rank.is_none().then(|| verdict.evidence());
        model.warnings = Warning::merged([&model.warnings[..], &verdict.warnings]);
        Ok(model)
    }

    fn fit(&self, specified: &Specified, rank: usize) -> Result<Vecm> {
        Vecm::new(specified, rank, &self.restrict, self.weighted, self.outlook, &self.run)
    }
}

impl Rank {
    /// The settings of the VECM with this rank, lag order and deterministic terms.
    pub fn vecm_fit(&self) -> VecmFit {
        let spec = Spec { lags: Lags::Levels(self.lags), ..self.settings.spec.clone() };
        let outlook = Outlook { level: self.level, ..Outlook::default() };
        VecmFit { spec, outlook, rank: Some(self.rank), run: self.settings.run.clone(), ..VecmFit::default() }
    }

    /// That VECM, fitted to `panel`.
    pub fn vecm(&self, panel: &Panel) -> Result<Vecm> {
        self.vecm_fit().run(panel)
    }

    fn evidence(&self) -> RankEvidence {
        let tests = match (&self.bootstrap, &self.johansen, self.statistic) {
            (Some(bootstrap), ..) => bootstrap.tests.iter().map(|step| step.test).collect(),
            (_, Some(johansen), Some(statistic)) => johansen.tests_by(statistic).take(self.rank + 1).collect(),
            _ => self.high_dim.iter().flat_map(|test| test.tests.first().copied()).collect(),
        };
        RankEvidence { finding: self.headline(), tests }
    }
}
