use coint_core::{Opt, Result, ensure};
use coint_linalg::batch::{LANES, Lanes, Tridiagonal};
use coint_monte_carlo::{BuiltIn, Run, Sampler, Stream, Tabulated, Worker, fill_normal};
use std::f64::consts::PI;

static TABLE: BuiltIn = BuiltIn::new(include_str!("../tables/airy.csv"), false);

const MOST_TERMS: usize = 1000;
/// The order of the matrix whose edge stands for the Airy₁ points.
const ORDER: f64 = 1e5;

/// Draws sums a₁ + … + aₘ of the largest Airy₁ points.
///
/// They are the edge of a tridiagonal matrix with N(0, 2) on the diagonal and χ_{N−1}, χ_{N−2}, … beside
/// it (Dumitriu and Edelman 2002), of which only a corner of order N^⅓ matters. The eigenvalues are
/// unfolded by the semicircle law, which removes the bias of a finite N from the deeper points.
///
/// ```
/// use coint_high_dim::AirySum;
/// use coint_monte_carlo::{Law, Run};
/// let law = AirySum::law(3, &Run::default())?;
/// assert!((law.quantile(0.95) + 4.90).abs() < 0.03); // Bykhovskaya and Gorin (2024)
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct AirySum {
    terms: Vec<usize>,
}

impl AirySum {
    /// A sampler with one statistic for each number of `terms`.
    pub fn new(terms: &[usize]) -> Result<Self> {
        terms.iter().try_for_each(|&terms| ensure(Opt::Terms, terms, 1..=MOST_TERMS))?;
        Ok(Self { terms: terms.to_vec() })
    }

    /// The built-in law of the sum of 1 to 20 terms.
    pub fn built_in(terms: usize) -> Option<&'static Tabulated> {
        TABLE.law(&terms.to_string())
    }

    /// The law of the sum of any number of terms: built in, or else from 20,000 fresh draws.
    pub fn law(terms: usize, run: &Run) -> Result<Tabulated> {
        match Self::built_in(terms) {
            Some(law) => Ok(law.clone()),
            None => Ok(Tabulated::simulate(run, Stream::AirySums, &Self::new(&[terms])?, 20_000, false)?.remove(0)),
        }
    }
}

/// Where the point with `index` larger ones lies on average: close to a zero of Ai.
fn typical_point(index: usize) -> f64 {
    -(1.5 * PI * (index as f64 + 0.25)).powf(2.0 / 3.0)
}

impl Sampler for AirySum {
    fn width(&self) -> usize {
        self.terms.len()
    }

    fn worker(&self) -> Worker<'_> {
        let most = self.terms.iter().copied().max().unwrap_or(1);
        // An eigenvector dies out soon after the row at which its eigenvalue leaves the local spectrum.
        let corner = ((10.0 - typical_point(most)) * ORDER.cbrt()) as usize;
        let (edge, unit) = (2.0 * (ORDER - 0.5).sqrt(), ORDER.powf(-1.0 / 6.0));
        let (mut matrix, mut sums) = (Tridiagonal::new(corner), vec![Lanes::ZERO; most + 1]);
        Box::new(move |rng, out| {
            fill_normal(rng, &mut matrix.diagonal);
            fill_normal(rng, &mut matrix.beside_squared);
            matrix.diagonal.iter_mut().for_each(|entry| *entry = *entry * 2f64.sqrt());
            for (row, entry) in matrix.beside_squared.iter_mut().enumerate() {
                // Wilson and Hilferty's cube matches χ² to 10⁻⁶ standard deviations at so many degrees of freedom.
                let freedom = ORDER - row as f64;
                let (variance, deviation) = (2.0 / (9.0 * freedom), (2.0 / (9.0 * freedom)).sqrt());
                *entry = entry.map(|z| freedom * (1.0 - variance + deviation * z).powi(3));
            }
            matrix.beside_squared[0] = Lanes::ZERO;
            matrix.normalise();
            for index in 0..most {
                let centre = edge + unit * typical_point(index);
                let value = matrix.eigenvalue_between(index, centre - 8.0 * unit, centre + 14.0 * unit, 14);
                let unfolded =
                    |excess: f64| edge / unit * excess * (1.0 + excess / 10.0 - 2.0 * excess * excess / 175.0);
                sums[index + 1] = sums[index] + value.map(|value| unfolded(value / edge - 1.0));
            }
            for (lane, draw) in (0..LANES).zip(out.chunks_mut(self.terms.len())) {
                draw.iter_mut().zip(&self.terms).for_each(|(value, &terms)| *value = sums[terms].0[lane]);
            }
        })
    }
}
