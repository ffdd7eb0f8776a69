use crate::data::Data;
use crate::{Analysis, Kernel, classical, kernel, penalised};
use coint_core::{Error, Level, Opt, Panel, Result, ensure};
use coint_linalg::MatRef;
use coint_monte_carlo::Run;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the two blocks are whitened.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CcaMethod {
    /// Hotelling (1936): the singular values of S_xx^(−½) S_xy S_yy^(−½).
    #[default]
    Classical,
    /// Vinod (1976): the same with S_xx + λ_x·I and S_yy + λ_y·I.
    Ridge,
    /// Partial least squares: the singular values of S_xy itself.
    Pls,
    /// Witten, Tibshirani and Hastie (2009): PLS with a bound on the L1 norm of the weights.
    Sparse,
    /// Bach and Jordan (2002): CCA between the feature spaces of two kernels.
    Kernel,
}

/// The settings of a canonical correlation analysis.
///
/// ```
/// use coint_cca::Cca;
/// let x = [1.0, 2.0, 4.0, 3.0, 7.0, 5.0];
/// let panel = coint_core::Panel::from_columns([("x", x), ("y", x.map(|x| 3.0 - 2.0 * x))])?;
/// assert!((Cca::new(["x"], ["y"]).run(&panel)?.correlations[0] - 1.0).abs() < 1e-12);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cca {
    /// The columns of one block; `*` stands for any text.
    pub left: Vec<String>,
    /// The columns of the other.
    pub right: Vec<String>,
    /// Columns that are regressed out of both.
    pub given: Vec<String>,
    /// The method.
    pub method: CcaMethod,
    /// Turn prices into log returns first.
    pub returns: bool,
    /// Scale each column to unit variance first.
    pub standardize: bool,
    /// The penalty on each block. Ridge and kernel: what is added to the covariance's diagonal.
    /// Sparse: the L1 bound as a share of √(variables), so smaller is sparser.
    /// Left out, ridge and sparse choose it by cross-validation.
    pub penalty: Option<[f64; 2]>,
    /// With ridge, penalise the second differences of the weights, for ordered variables such as maturities.
    pub smooth: bool,
    /// The number of pairs to keep \[default: all, or 3 for sparse and kernel\].
    pub components: Option<usize>,
    /// The kernel \[default: Gaussian\].
    pub kernel: Option<Kernel>,
    /// The degree of the polynomial kernel \[default: 2\].
    pub degree: Option<u32>,
    /// Exactly so many draws for the default p-value; 0 skips every simulation.
    pub draws: Option<usize>,
    /// The level of the tests.
    pub level: Level,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl Cca {
    /// Classical CCA between two blocks of columns.
    pub fn new<Name: Into<String>>(
        left: impl IntoIterator<Item = Name>,
        right: impl IntoIterator<Item = Name>,
    ) -> Self {
        Self {
            left: left.into_iter().map(Into::into).collect(),
            right: right.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Sets the method.
    pub fn method(self, method: CcaMethod) -> Self {
        Self { method, ..self }
    }

    /// Analyses the rows of a panel.
    pub fn run(&self, panel: &Panel) -> Result<Analysis> {
        self.validate()?;
        self.analyse(Data::of_panel(panel, self)?)
    }

    /// Analyses a covariance matrix. With the number of `rows` behind it, the Gaussian tests are given too.
    pub fn run_covariance(
        &self,
        names: &[String],
        covariance: MatRef<'_, f64>,
        rows: Option<usize>,
    ) -> Result<Analysis> {
        self.validate()?;
        if self.returns || self.method == CcaMethod::Kernel {
            return Err(Error::usage(
                format!("{} and kernels need the rows, not their covariance", Opt::Returns),
                "give the data itself",
            ));
        }
        self.analyse(Data::of_covariance(names, covariance, rows, self)?)
    }

    fn analyse(&self, data: Data) -> Result<Analysis> {
        match self.method {
            CcaMethod::Classical => classical::analyse(data, self),
            CcaMethod::Kernel => kernel::analyse(data, self),
            _ => penalised::analyse(data, self),
        }
    }

    fn validate(&self) -> Result<()> {
        self.components.map_or(Ok(()), |components| ensure(Opt::Components, components, 1..=100_000))?;
        self.degree.map_or(Ok(()), |degree| ensure(Opt::Degree, degree, 1..=crate::features::MOST_DEGREE))?;
        let range = if self.method == CcaMethod::Sparse { 0.001..=1.0 } else { 0.0..=1e100 };
        self.penalty.iter().flatten().try_for_each(|&penalty| ensure(Opt::Penalty, penalty, range.clone()))?;
        let is_kernel = self.method == CcaMethod::Kernel;
        let ignored = [
            (
                Opt::Penalty,
                self.penalty.is_some() && matches!(self.method, CcaMethod::Classical | CcaMethod::Pls),
                format!("{}, sparse or kernel", Opt::Method.set("ridge")),
            ),
            (Opt::Smooth, self.smooth && self.method != CcaMethod::Ridge, Opt::Method.set("ridge")),
            (Opt::Kernel, self.kernel.is_some() && !is_kernel, Opt::Method.set("kernel")),
            (
                Opt::Degree,
                self.degree.is_some() && !(is_kernel && self.kernel() == Kernel::Polynomial),
                format!("{} {}", Opt::Method.set("kernel"), Opt::Kernel.set("polynomial")),
            ),
            (Opt::Given, !self.given.is_empty() && is_kernel, "a linear method".into()),
        ];
        ignored.iter().find(|(_, is_ignored, _)| *is_ignored).map_or(Ok(()), |(option, _, need)| {
            Err(Error::usage(format!("{option} needs {need}"), format!("leave out {option}, or use {need}")))
        })
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.kernel.unwrap_or(if self.degree.is_some() { Kernel::Polynomial } else { Kernel::Gaussian })
    }
}
