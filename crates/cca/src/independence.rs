use crate::{Cca, SignalModel};
use coint_core::{Result, Test};
use coint_high_dim::Jacobi;
use coint_monte_carlo::{Law, f_sf};
use schemars::JsonSchema;
use serde::Serialize;

const JACOBI_DRAWS: u64 = 4000;
/// With so many degrees of freedom, S times the Jacobi ensemble is the Wishart one.
const ENDLESS: usize = 1_000_000_000;

/// Wilks' test that the correlations from one on are all zero, by Rao's (1951) F.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Wilks {
    /// Λ = Π(1 − c²) over those correlations.
    pub lambda: f64,
    /// Its p-value.
    pub p_value: f64,
}

/// P-values of the largest squared correlation for Gaussian rows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct RootLaws {
    /// By its exact law, simulated.
    pub jacobi: Option<f64>,
    /// By its limit for fixed numbers of variables, simulated.
    pub wishart: Option<f64>,
    /// By its limit for many variables.
    pub tracy_widom: f64,
}

/// The tests of independence for Gaussian rows. Their approximations match the exact mean and variance,
/// and so hold for many variables too.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Independence {
    /// Wilks' tests from the first, second, … correlation on.
    pub wilks: Vec<Wilks>,
    /// Pillai's trace Σc², against a Beta law (Muller 1998).
    pub pillai: Test,
    /// The Hotelling–Lawley trace Σc²/(1 − c²), against McKeon's (1974) F; `None` if that has no variance.
    pub hotelling_lawley: Option<Test>,
    /// The largest root.
    pub largest_root_gaussian: RootLaws,
}

impl Independence {
    pub(crate) fn new(squares: &[f64], [left, right, freedom]: [usize; 3], settings: &Cca) -> Result<Self> {
        let (k, m, s) = (left.min(right) as f64, left.max(right) as f64, freedom as f64);
        let wilks = |i: usize| {
            let (ln_lambda, a, b) =
                (squares[i..].iter().map(|square| (-square).ln_1p()).sum::<f64>(), k - i as f64, m - i as f64);
            let t = if a * a + b * b > 5.0 { ((a * a * b * b - 4.0) / (a * a + b * b - 5.0)).sqrt() } else { 1.0 };
            let df = (s - (k + m + 1.0) / 2.0) * t - a * b / 2.0 + 1.0;
            Wilks { lambda: ln_lambda.exp(), p_value: f_sf((-ln_lambda / t).exp_m1() * df / (a * b), a * b, df) }
        };

        let (share, mean) = (squares.iter().sum::<f64>() / k, m / s);
        let size = mean * (1.0 - mean) / (2.0 * m * (s - k) * (s - m) / (k * s * s * (s - 1.0) * (s + 2.0))) - 1.0;
        let pillai = f_sf(share / (1.0 - share) * (1.0 - mean) / mean, 2.0 * mean * size, 2.0 * (1.0 - mean) * size);

        let (trace, spare) = (squares.iter().map(|square| square / (1.0 - square)).sum::<f64>(), s - m - k);
        let df = 4.0 + (k * m + 2.0) / ((s - k - 1.0) * (s - m - 1.0) / ((spare - 3.0) * spare) - 1.0);
        let hotelling_lawley = (spare > 3.0 && trace.is_finite())
            .then(|| Test::new(trace, f_sf(trace * df * (spare - 1.0) / (k * m * (df - 2.0)), k * m, df)));

        let simulated = |freedom: usize| -> Result<f64> {
            Ok(Jacobi::of_blocks(left, right, freedom)?
                .largest(JACOBI_DRAWS, &settings.run)?
                .survival(squares[0] * s / freedom as f64))
        };
        let [jacobi, wishart] =
            [freedom, ENDLESS].map(|freedom| (settings.draws != Some(0)).then(|| simulated(freedom)).transpose());
        Ok(Self {
            wilks: (0..squares.len()).map(wilks).collect(),
            pillai: Test::new(share * k, pillai),
            hotelling_lawley,
            largest_root_gaussian: RootLaws {
                jacobi: jacobi?,
                wishart: wishart?,
                tracy_widom: SignalModel::new(left, right, freedom)?.p_value(squares[0]),
            },
        })
    }
}
