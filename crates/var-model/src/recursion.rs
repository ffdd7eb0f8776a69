//! The one place where a VECM runs forward.

use crate::Process;
use coint_linalg::batch::{Lanes, one_at_a_time};
use coint_linalg::{Mat, Matrix, beside};

/// With more series than this and a rank below half of them, α(β'X) takes fewer operations than (αβ')X.
const FEW_SERIES: usize = 16;

/// ΔX_t = αβ'X_{t−1} + Σ Γᵢ ΔX_{t−i} + input, on eight paths in SIMD lanes. Call it inside
/// [`vectorised`](coint_linalg::batch::vectorised).
#[derive(Debug, Clone)]
pub struct Recursion {
    /// \[Γ_{k−1} … Γ₁, αβ'\]', or without the last block if that is 0 or factored.
    feedback: Mat<f64>,
    /// β and α'.
    factors: Option<[Mat<f64>; 2]>,
    start: Vec<Lanes>,
    past: Vec<Lanes>,
    relations: Vec<Lanes>,
}

impl Recursion {
    /// Paths at the start of `process`.
    pub fn new(process: &Process) -> Self {
        let (dynamics, (series, lags)) = (&process.dynamics, process.start.shape());
        let is_factored = dynamics.rank() > 0 && series > FEW_SERIES && 2 * dynamics.rank() < series;
        let is_dense = dynamics.rank() > 0 && !is_factored;
        let long_run = if is_dense { dynamics.alpha.times_t(&dynamics.beta) } else { Mat::zeros(series, 0) };
        let feedback = beside(&dynamics.gamma.iter().rev().chain([&long_run]).map(Mat::as_ref).collect::<Vec<_>>());
        let first = |i: usize| {
            let (level, date) = (process.start.row(i % series), i / series);
            Lanes::splat(if date + 1 < lags { level[date + 1] - level[date] } else { level[date] })
        };
        let start: Vec<Lanes> = (0..series * lags).map(first).collect();
        Self {
            feedback: if feedback.norm_max() > 0.0 { feedback.transpose().to_owned() } else { Mat::zeros(0, series) },
            factors: is_factored.then(|| [dynamics.beta.clone(), dynamics.alpha.transpose().to_owned()]),
            past: start.clone(),
            start,
            relations: vec![Lanes::ZERO; dynamics.rank()],
        }
    }

    /// Whether the past moves the changes at all.
    pub fn has_feedback(&self) -> bool {
        self.feedback.nrows() > 0 || self.factors.is_some()
    }

    /// Goes back to the start.
    pub fn restart(&mut self) {
        self.past.copy_from_slice(&self.start);
    }

    /// The lagged changes, oldest first, and then the levels.
    #[inline(always)]
    pub fn past(&self) -> &[Lanes] {
        &self.past
    }

    /// Turns the input of this date into its change.
    #[inline(always)]
    pub fn feed_back(&mut self, change: &mut [Lanes]) {
        add_products(change, &self.feedback, &self.past);
        if let Some([beta, alpha]) = &self.factors {
            self.relations.fill(Lanes::ZERO);
            add_products(&mut self.relations, beta, &self.past[self.past.len() - change.len()..]);
            add_products(change, alpha, &self.relations);
        }
    }

    /// Moves on to the next date.
    #[inline(always)]
    pub fn advance(&mut self, change: &[Lanes]) {
        let (series, lagged) = (change.len(), self.past.len() - change.len());
        for i in 0..lagged {
            one_at_a_time();
            self.past[i] = if i + series < lagged { self.past[i + series] } else { change[i + series - lagged] };
        }
        for (level, change) in self.past[lagged..].iter_mut().zip(change) {
            one_at_a_time();
            *level += *change;
        }
    }
}

/// Adds to each output the product of its column of `coefficients` and the first `inputs`.
#[inline(always)]
fn add_products(outputs: &mut [Lanes], coefficients: &Mat<f64>, inputs: &[Lanes]) {
    let (inputs, mut first) = (&inputs[..coefficients.nrows()], 0);
    while first < outputs.len() && !inputs.is_empty() {
        first += match outputs.len() - first {
            8.. => add_tile::<8>(outputs, coefficients, inputs, first),
            6..8 => add_tile::<6>(outputs, coefficients, inputs, first),
            5 => add_tile::<5>(outputs, coefficients, inputs, first),
            4 => add_tile::<4>(outputs, coefficients, inputs, first),
            3 => add_tile::<3>(outputs, coefficients, inputs, first),
            2 => add_tile::<2>(outputs, coefficients, inputs, first),
            _ => add_tile::<1>(outputs, coefficients, inputs, first),
        };
    }
}

/// Several outputs at once, so that their sums do not wait on one another. Returns their number.
#[inline(always)]
fn add_tile<const OUTPUTS: usize>(
    outputs: &mut [Lanes],
    coefficients: &Mat<f64>,
    inputs: &[Lanes],
    first: usize,
) -> usize {
    let columns: [&[f64]; OUTPUTS] = std::array::from_fn(|i| &coefficients.col_as_slice(first + i)[..inputs.len()]);
    let mut sums = [Lanes::ZERO; OUTPUTS];
    for (j, input) in inputs.iter().enumerate() {
        for i in 0..OUTPUTS {
            sums[i] = input.mul_add(Lanes::splat(columns[i][j]), sums[i]);
        }
    }
    for i in 0..OUTPUTS {
        outputs[first + i] += sums[i];
    }
    OUTPUTS
}
