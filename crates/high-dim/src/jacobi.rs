use coint_core::{Error, Opt, Result, ensure};
use coint_linalg::batch::{LANES, Lanes, Tridiagonal};
use coint_monte_carlo::{Run, Sampler, Stream, Tabulated, Worker};
use rand::distr::Distribution;
use rand_distr::Beta;
use statrs::function::gamma::ln_gamma;

const LARGEST_ORDER: usize = 100_000;

/// The Jacobi ensemble J(K; p, q), with density ∝ Π|xᵢ − xⱼ| Π xᵢ^(p−1) (1 − xᵢ)^(q−1) on \[0, 1\]ᴷ.
///
/// It is the exact law of the squared canonical correlations between independent Gaussian blocks.
/// A draw takes O(K) numbers: the values are the squared singular values of a bidiagonal matrix of
/// Beta variables (Edelman and Sutton 2008). As a [`Sampler`] it draws the largest value.
///
/// ```
/// use coint_high_dim::Jacobi;
/// use coint_monte_carlo::{Run, rand::distr::Distribution};
/// let roots = Jacobi::of_blocks(3, 5, 49)?.sample(&mut Run::default().rng("example", 0));
/// assert!(roots.len() == 3 && roots[0] < 1.0 && roots[0] > roots[1]);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Jacobi {
    p: f64,
    q: f64,
    /// The laws of u_j² and v_{j−1}² for j = K down to 1.
    rows: Vec<(Beta<f64>, Option<Beta<f64>>)>,
}

impl Jacobi {
    /// The ensemble of `order` values with positive p and q.
    pub fn new(order: usize, p: f64, q: f64) -> Result<Self> {
        ensure("the number of variables", order, 1..=LARGEST_ORDER)?;
        ensure("Jacobi's p", p, 1e-3..=1e12)?;
        ensure("Jacobi's q", q, 1e-3..=1e12)?;
        let row = |below: usize| {
            let half = below as f64 / 2.0;
            (Beta::new(p + half, q + half).expect("positive shapes"), Beta::new(half, p + q + half - 0.5).ok())
        };
        Ok(Self { p, q, rows: (0..order).rev().map(row).collect() })
    }

    /// The ensemble for blocks of K ≤ M variables and S degrees of freedom (rows, less one if centred):
    /// p = (M − K + 1)/2 and q = (S − K − M + 1)/2.
    pub fn of_blocks(left: usize, right: usize, freedom: usize) -> Result<Self> {
        let Some(spare) = freedom.checked_sub(left.saturating_add(right)) else {
            let message = format!(
                "with {left} + {right} variables and {freedom} degrees of freedom the largest correlation is always 1"
            );
            return Err(Error::usage(message, "use more observations than variables"));
        };
        Self::new(left.min(right), (left.abs_diff(right) + 1) as f64 / 2.0, (spare + 1) as f64 / 2.0)
    }

    /// The law of the largest value, from `draws` fresh draws.
    pub fn largest(&self, draws: u64, run: &Run) -> Result<Tabulated> {
        ensure(Opt::Draws, draws, 1000..=u64::MAX)?;
        Ok(Tabulated::simulate(run, Stream::JacobiEnsemble, self, draws, true)?.remove(0))
    }

    /// The logarithm of the joint density of the ordered values, normalised by Selberg's integral.
    pub fn ln_density(&self, values: &[f64]) -> f64 {
        let (order, p, q) = (self.rows.len(), self.p, self.q);
        if values.len() != order || !values.iter().all(|&x| x > 0.0 && x < 1.0) {
            return f64::NEG_INFINITY;
        }
        let term = |(j, &x): (usize, &f64)| {
            let half = j as f64 / 2.0;
            let selberg = ln_gamma(p + half) + ln_gamma(q + half) + ln_gamma(1.5 + half)
                - ln_gamma(p + q + half + (order - 1) as f64 / 2.0)
                - ln_gamma(1.5);
            let repulsion: f64 = values[..j].iter().map(|other| (x - other).abs().ln()).sum();
            repulsion + (p - 1.0) * x.ln() + (q - 1.0) * (-x).ln_1p() - selberg + (j as f64).ln_1p()
        };
        values.iter().enumerate().map(term).sum()
    }

    /// Writes B'B of one bidiagonal draw into `lanes` of `matrix`.
    fn fill<R: rand::Rng + ?Sized>(&self, rng: &mut R, matrix: &mut Tridiagonal, lanes: std::ops::Range<usize>) {
        let (mut v, mut on_diagonal, mut beside) = (0.0, 0.0, 0.0);
        for (i, (u_law, v_law)) in self.rows.iter().enumerate() {
            let u = u_law.sample(rng);
            matrix.beside_squared[i].0[lanes.clone()].fill(on_diagonal * beside);
            on_diagonal = u * (1.0 - v);
            matrix.diagonal[i].0[lanes.clone()].fill(on_diagonal + beside);
            v = v_law.map_or(0.0, |law| law.sample(rng));
            beside = (1.0 - u) * v;
        }
    }

    /// Draws a batch into `matrix`, ready for its eigenvalues to be taken.
    pub(crate) fn fill_batch(&self, rng: &mut coint_monte_carlo::Rng, matrix: &mut Tridiagonal) {
        (0..LANES).for_each(|lane| self.fill(rng, matrix, lane..lane + 1));
        matrix.normalise();
    }
}

impl Distribution<Vec<f64>> for Jacobi {
    /// All K values, largest first.
    fn sample<R: rand::Rng + ?Sized>(&self, rng: &mut R) -> Vec<f64> {
        let mut matrix = Tridiagonal::new(self.rows.len());
        self.fill(rng, &mut matrix, 0..LANES);
        matrix.normalise();
        matrix.largest_of_copies(self.rows.len())
    }
}

impl Sampler for Jacobi {
    fn worker(&self) -> Worker<'_> {
        let mut matrix = Tridiagonal::new(self.rows.len());
        Box::new(move |rng, out| {
            self.fill_batch(rng, &mut matrix);
            let Lanes(largest) = matrix.eigenvalues([0; LANES], 30);
            out.copy_from_slice(&largest);
        })
    }
}
