//! Structural shocks, from zeros in their effects on impact and in the long run.

mod rotation;
mod zeros;

pub(crate) use zeros::is_structural;

use crate::long_run::long_run_impact;
use crate::{ChiSquared, Estimate, MatrixInterval};
use coint_core::{Array, Error, Opt, Result, counted, ensure};
use coint_linalg::{Mat, Matrix};
use coint_monte_carlo::{Run, Stream};
use coint_var_model::Dynamics;
use rotation::Spaces;
use serde::Serialize;
use zeros::Zero;

/// The rank condition and a scoring step take K⁶ operations. So many series need 780 zeros.
const MOST_SERIES: usize = 40;
/// An overidentified likelihood can have several maxima.
const RANDOM_STARTS: usize = 8;

/// Shocks u_t of unit variance with ε_t = B·u_t, whose lasting effects are CB (Lütkepohl 2005, chapter 9).
///
/// B maximises the likelihood, given the other estimates, under zeros in B and in CB. Its diagonal is positive; a shock
/// whose entry there is 0 raises the series that it moves most.
///
/// ```
/// use coint_bootstrap::Specified;
/// let panel = coint_var_model::Simulation { series: 2, rank: 1, ..Default::default() }.run()?;
/// let (specified, transitory) = (Specified::new(&panel, &Default::default(), None)?, ["long_run[*,2] = 0".into()]);
/// let model = coint_vecm::Vecm::new(&specified, 1, &transitory, false, Default::default(), &Default::default())?;
/// let shocks = model.structural.unwrap();
/// assert!(shocks.long_run[(0, 1)] == 0.0 && shocks.impact[(1, 1)] > 0.0 && shocks.test.is_none());
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Structural {
    /// The zeros as they were written.
    pub restrictions: Vec<String>,
    /// B, by series and shock.
    #[serde(with = "Array")]
    pub impact: Mat<f64>,
    /// Its intervals, in a report with draws.
    pub impact_interval: Option<MatrixInterval>,
    /// CB, by series and shock.
    #[serde(with = "Array")]
    pub long_run: Mat<f64>,
    /// Its intervals.
    pub long_run_interval: Option<MatrixInterval>,
    /// The likelihood ratio T·ln(det BB'/det Σ) of the zeros beyond those that identify the shocks. A report gives it a
    /// p-value from the draws of the bands, which allows for changing volatility and for the error in C.
    pub test: Option<ChiSquared>,
    #[serde(skip)]
    zeros: Vec<Zero>,
}

/// B and CB on one sample, and how far BB' is from Σ.
pub(crate) struct Effects {
    pub impact: Mat<f64>,
    pub long_run: Mat<f64>,
    /// The likelihood ratio over T.
    pub excess: f64,
}

impl Effects {
    fn new(zeros: &[Zero], impact: Mat<f64>, long_run: &Mat<f64>, excess: f64) -> Self {
        let mut effects = Self { long_run: long_run.times(&impact), impact, excess };
        for &Zero { is_long_run, series, shock } in zeros {
            (if is_long_run { &mut effects.long_run } else { &mut effects.impact })[(series, shock)] = 0.0;
        }
        effects
    }
}

fn with_signs(rotation: &Mat<f64>, sign: impl Fn(usize) -> f64) -> Mat<f64> {
    let signs: Vec<f64> = (0..rotation.ncols()).map(|j| sign(j).signum()).collect();
    Mat::from_fn(rotation.nrows(), rotation.ncols(), |i, j| signs[j] * rotation[(i, j)])
}

impl Structural {
    pub(crate) fn new(estimate: &Estimate, restrictions: Vec<String>) -> Result<Self> {
        let (names, root, dynamics) = (estimate.design().series().names(), &estimate.root, estimate.dynamics());
        ensure("the series of a structural model", names.len(), 1..=MOST_SERIES)?;
        let mut zeros = restrictions.iter().map(|text| Zero::parse(text, names)).collect::<Result<Vec<_>>>()?.concat();
        zeros.sort_by_key(|zero| (zero.shock, zero.is_long_run, zero.series));
        zeros.dedup();
        let long_run = long_run_impact(&dynamics, &estimate.sigma).ok_or_else(|| {
            Error::input(
                "the fitted model is I(2), so its shocks have no long-run effects",
                format!("change {}", Opt::Rank),
            )
        })?;
        let (spaces, mut rng) = (Spaces::new(&zeros, root, &long_run), Run::default().rng(Stream::Identification, 0));
        check_identification(&spaces, &spaces.random(&mut rng), dynamics.rank())?;

        let df = names.len() * (names.len() + 1) / 2 - spaces.dimensions().iter().sum::<usize>();
        let first = spaces.maximise(spaces.sequential());
        let further = if df == 0 && first.as_ref().is_some_and(|own| own.0 < 1e-9) { 0 } else { RANDOM_STARTS };
        let others = (0..further).filter_map(|_| spaces.maximise(spaces.random(&mut rng)));
        // Of maxima that are equal but for rounding, the first stands.
        let best =
            first.into_iter().chain(others).reduce(|best, next| if next.0 < best.0 - 1e-9 { next } else { best });
        let (excess, rotation) = best.filter(|own| df > 0 || own.0 < 1e-6).ok_or_else(|| {
            let help = "with these estimates the zeros have no solution; give one shock K - 1 zeros, the next K - 2, and so on";
            Error::input("no shocks with these zeros have the covariance of the residuals", help)
        })?;
        let units: Vec<f64> = root.transpose().column_lengths().into_iter().map(f64::recip).collect();
        let standard = root.times(&rotation).rows_scaled(&units);
        let largest =
            |j: usize| standard.col(j).iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
        let rotation =
            with_signs(&rotation, |j| if standard[(j, j)].abs() > 1e-9 { standard[(j, j)] } else { largest(j) });
        let Effects { impact, long_run, .. } = Effects::new(&zeros, root.times(rotation), &long_run, excess);
        let test = (df > 0).then(|| ChiSquared::new(estimate.observations as f64 * excess, df));
        Ok(Self { restrictions, impact, impact_interval: None, long_run, long_run_interval: None, test, zeros })
    }

    /// The same shocks under other estimates, each with the sign that is nearer to its own (Waggoner and Zha 2003).
    pub(crate) fn again(&self, dynamics: &Dynamics, root: &Mat<f64>) -> Option<Effects> {
        let long_run = long_run_impact(dynamics, &root.times_t(root))?;
        let (spaces, own) = (Spaces::new(&self.zeros, root, &long_run), root.solve_lower(&self.impact));
        let exact = self.test.is_none().then(|| spaces.maximise(spaces.sequential())).flatten();
        let (excess, rotation) = exact.filter(|own| own.0 < 1e-9).or_else(|| spaces.maximise(spaces.nearest(&own)))?;
        let rotation = with_signs(&rotation, |j| coint_linalg::dot(own.col_as_slice(j), rotation.col_as_slice(j)));
        Some(Effects::new(&self.zeros, root.times(rotation), &long_run, excess))
    }
}

fn check_identification(spaces: &Spaces, generic: &Mat<f64>, rank: usize) -> Result<()> {
    let count = generic.nrows();
    let Some((missing, shocks)) = spaces.unidentified(generic) else {
        let message = match spaces.dimensions().iter().position(|&free| free == 0) {
            Some(shock) => format!("the zeros leave shock {} no effect on any series", shock + 1),
            None => "the zeros make some shock a combination of the others".into(),
        };
        let help = format!(
            "remove some; at rank {rank}, at most {} can be without any lasting effect, and the impact of those follows from alpha",
            counted(rank, "shock")
        );
        return Err(Error::usage(message, help));
    };
    if missing == 0 {
        return Ok(());
    }
    let shocks: Vec<String> = shocks.iter().map(|shock| (shock + 1).to_string()).collect();
    let help = format!(
        "add {} for them; {count} shocks need {} that are independent, and at rank {rank} one column of long_run gives at most {} of them",
        counted(missing, "more zero"),
        count * (count - 1) / 2,
        count - rank
    );
    Err(Error::usage(format!("the zeros do not identify the shocks: {} can be mixed", shocks.join(", ")), help))
}
