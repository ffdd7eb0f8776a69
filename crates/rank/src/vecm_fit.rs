use crate::{Rank, RankTest};
use coint_core::{Panel, Result, Warning};
use coint_johansen::Vecm;
use coint_monte_carlo::Run;
use coint_var_model::{Design, Lags, Outlook, Spec};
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
    /// The number of relations \[default: the verdict of [`RankTest`]\].
    pub rank: Option<usize>,
    /// Linear restrictions, such as `beta[1,x] + beta[1,y] = 0`, `beta[2,x] = 1` or `alpha[*,x] = 0`.
    pub restrict: Vec<String>,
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
        let Some(rank) = self.rank else {
            let test = RankTest {
                spec: self.spec.clone(),
                level: self.outlook.level,
                run: self.run.clone(),
                ..RankTest::default()
            }
            .run(panel)?;
            let mut model =
                Vecm::new(&test.design, test.lag_choice, test.rank, &self.restrict, self.outlook, &self.run)?;
            model.warnings = Warning::merged([&model.warnings[..], &test.warnings]);
            return Ok(model);
        };
        let (design, lag_choice) = Design::new(panel, &self.spec)?;
        Vecm::new(&design, lag_choice, rank, &self.restrict, self.outlook, &self.run)
    }
}

impl Rank {
    /// The settings of the VECM with this rank, lag order and deterministic terms.
    pub fn vecm_fit(&self) -> VecmFit {
        let spec = Spec { lags: Lags::Levels(self.lags), ..self.settings.spec.clone() };
        let outlook = Outlook { level: self.level, ..Outlook::default() };
        VecmFit { spec, outlook, rank: Some(self.rank), restrict: vec![], run: self.settings.run.clone() }
    }

    /// That VECM, fitted to `panel`.
    pub fn vecm(&self, panel: &Panel) -> Result<Vecm> {
        self.vecm_fit().run(panel)
    }
}
