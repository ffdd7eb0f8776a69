use crate::RankTest;
use coint_core::{Result, Table, percent, row};
use coint_high_dim::{LargeKDesign, TracyWidom};
use coint_johansen::{JohansenLaw, Statistic};
use coint_monte_carlo::{Law, Sampler, Stream, Worker, fill_signs, quantile_of_sorted, sign_flipped};
use coint_var_model::Design;
use serde::Serialize;

/// How often the published tests find cointegration in copies of the data that have none.
///
/// A copy gives each date's centred changes a random sign. That keeps the volatility and the correlations
/// of every date, and destroys any pull towards a relation. A sound test rejects as often as its level.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Placebo {
    /// The number of copies.
    pub copies: usize,
    /// The share in which Johansen's trace test rejects rank 0.
    pub trace: f64,
    /// The share in which his max-eigenvalue test does.
    pub max_eigen: f64,
    /// The share in which the large-K test does, if the sample is long enough for it.
    pub high_dim: Option<f64>,
    /// The 5% and 95% points of Johansen's largest eigenvalue.
    pub johansen_band: [f64; 2],
    /// Those of the large-K test's largest eigenvalue.
    pub high_dim_band: Option<[f64; 2]>,
}

/// Draws Σ −ln(1 − λ) and the first term of it, and the first term of the large-K test.
struct Copies<'a>(&'a Design, Option<LargeKDesign>);

impl Sampler for Copies<'_> {
    fn width(&self) -> usize {
        3
    }

    fn batch(&self) -> usize {
        1
    }

    fn worker(&self) -> Worker<'_> {
        let Self(design, large) = *self;
        let mut signs = vec![0.0; design.series().rows()];
        Box::new(move |rng, out| {
            fill_signs(rng, &mut signs);
            let copy = design
                .series()
                .with_values(design.series().columns().map(|levels| sign_flipped(levels, &signs, &[])).collect());
            let large = large.and_then(|large| large.canonical(&copy.columns().collect::<Vec<_>>()).ok());
            // A copy that is exactly collinear has a correlation of 1.
            let terms = design
                .with_series(copy)
                .regress()
                .map_or(vec![f64::MAX], |regression| regression.canonical().log_terms());
            out.copy_from_slice(&[
                terms.iter().sum(),
                terms[0],
                large.map_or(f64::MAX, |canonical| canonical.log_terms()[0]),
            ]);
        })
    }
}

impl Placebo {
    pub(crate) fn new(design: &Design, copies: usize, settings: &RankTest) -> Result<Self> {
        let (count, level) = (design.series().series(), settings.level.get());
        let large =
            LargeKDesign::new(count, design.series().rows() - 1, design.lags(), settings.finite_sample_correction).ok();
        let draws = settings.run.collect(Stream::PlaceboCopies, &Copies(design, large), copies)?;
        let sorted = |statistic: usize| {
            let mut values: Vec<f64> = draws[statistic..].iter().step_by(3).copied().collect();
            values.sort_by(f64::total_cmp);
            values
        };
        let share = |statistic: usize, rejects: &dyn Fn(f64) -> bool| {
            sorted(statistic).into_iter().filter(|&value| rejects(value)).count() as f64 / copies as f64
        };
        let band = |statistic: usize| [0.05, 0.95].map(|p| -(-quantile_of_sorted(&sorted(statistic), p)).exp_m1());
        let laws =
            JohansenLaw::many(&design.into(), &[Statistic::Trace, Statistic::MaxEigen], &[count], &settings.run)?;
        let scale = (design.observations() - if settings.reinsel_ahn { count * design.lags() } else { 0 }) as f64;
        let [trace, max_eigen] = [0, 1].map(|i| share(i, &|value| scale * value >= laws[i].quantile(1.0 - level)));
        let critical = TracyWidom.quantile(1.0 - level);
        let high_dim = large.map(|large| share(2, &|value| large.airy_point(value) >= critical));
        Ok(Self { copies, trace, max_eigen, high_dim, johansen_band: band(1), high_dim_band: large.map(|_| band(2)) })
    }

    pub(crate) fn table(&self) -> Table {
        let title =
            format!("False alarms on {} copies of this data with a random sign on each date's changes", self.copies);
        let tests = [
            ("Johansen trace", Some(self.trace)),
            ("Johansen max-eigenvalue", Some(self.max_eigen)),
            ("large-K", self.high_dim),
        ];
        let rows = tests.into_iter().filter_map(|(name, share)| Some(row![name, percent(share?)]));
        Table::new("placebo", title, ["test", "finds cointegration in"], rows)
    }
}
