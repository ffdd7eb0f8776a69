use crate::airy_function::airy;
use coint_monte_carlo::Law;
use std::f64::consts::PI;
use std::sync::{LazyLock, Mutex};

const NODES: usize = 56;
/// Outside this range the distribution is 0 or 1 to every digit of an `f64`'s probability.
const RANGE: (f64, f64) = (-10.5, 105.0);

/// Gauss–Legendre nodes on [0, 1] and the square roots of their weights.
static QUADRATURE: LazyLock<[(f64, f64); NODES]> = LazyLock::new(|| {
    let n = NODES as f64;
    std::array::from_fn(|i| {
        let (mut x, mut slope) = ((PI * (i as f64 + 0.75) / (n + 0.5)).cos(), 0.0);
        for _ in 0..5 {
            let next =
                |(before, last): (f64, f64), j: f64| (last, ((2.0 * j - 1.0) * x * last - (j - 1.0) * before) / j);
            let (before, legendre) = (1..=NODES).map(|j| j as f64).fold((0.0, 1.0), next);
            slope = n * (x * legendre - before) / (x * x - 1.0);
            x -= legendre / slope;
        }
        ((1.0 - x) / 2.0, ((1.0 - x * x) * slope * slope).sqrt().recip())
    })
});

/// The Tracy–Widom law F₁ of the largest Airy₁ point.
///
/// F₁(s) = det(I − Ai(s + x + y)) on L²(0, ∞), by Gauss–Legendre quadrature (Bornemann 2010).
/// The upper tail keeps its relative accuracy.
///
/// ```
/// use coint_high_dim::TracyWidom;
/// use coint_monte_carlo::Law;
/// assert!((TracyWidom.quantile(0.95) - 0.979_316_053_47).abs() < 1e-9);
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct TracyWidom;

fn ln_distribution(s: f64) -> f64 {
    if !(s > RANGE.0 && s < RANGE.1) {
        return if s > 0.0 { 0.0 } else { f64::NEG_INFINITY };
    }
    // Past this length the kernel is below 10⁻¹³ of its largest value.
    let length = (s.max(0.0).powf(1.5) + 48.0).powf(2.0 / 3.0) - s;
    let nodes = &*QUADRATURE;
    let mut kernel = [[0.0; NODES]; NODES];
    for (i, (x, v)) in nodes.iter().enumerate() {
        for (j, (y, w)) in nodes.iter().enumerate().skip(i) {
            kernel[i][j] = length * v * w * airy(s + length * (x + y));
        }
    }
    // Eliminating on K, not on I − K, keeps the tiny deviations of the pivots from 1.
    let mut sum = 0.0;
    for i in 0..NODES {
        let (row, pivot) = (kernel[i], 1.0 - kernel[i][i]);
        if pivot <= 0.0 {
            return f64::NEG_INFINITY;
        }
        sum += (-row[i]).ln_1p();
        for j in i + 1..NODES {
            let factor = row[j] / pivot;
            kernel[j][j..].iter_mut().zip(&row[j..]).for_each(|(entry, above)| *entry += factor * above);
        }
    }
    sum
}

impl Law for TracyWidom {
    fn support(&self) -> (f64, f64) {
        (f64::NEG_INFINITY, f64::INFINITY)
    }

    fn survival(&self, x: f64) -> f64 {
        ln_distribution(x).exp_m1().abs()
    }

    fn distribution(&self, x: f64) -> f64 {
        ln_distribution(x).exp()
    }

    fn density(&self, x: f64) -> f64 {
        let (below, above) = (ln_distribution(x - 1e-4), ln_distribution(x + 1e-4));
        if below.is_finite() { below.exp() * (above - below).exp_m1().max(0.0) / 2e-4 } else { 0.0 }
    }

    /// Inverts the built-in table, since each exact quantile takes a dozen determinants.
    fn draw_at(&self, uniform: f64) -> f64 {
        crate::AirySum::built_in(1).expect("built in").quantile(uniform)
    }

    fn quantile(&self, probability: f64) -> f64 {
        // Tests on many windows or panels ask for the same critical value again and again.
        static LAST: Mutex<(f64, f64)> = Mutex::new((f64::NAN, f64::NAN));
        let last = || LAST.lock().expect("nothing panics under this lock");
        let (known, quantile) = *last();
        if known == probability {
            return quantile;
        }
        let (low, high) = if probability < 0.5 { (RANGE.0, -1.0) } else { (-1.5, 16.0) };
        let quantile = self.solve_quantile(probability, low, high);
        *last() = (probability, quantile);
        quantile
    }
}

coint_monte_carlo::standard_traits!(TracyWidom);
