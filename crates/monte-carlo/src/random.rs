use coint_linalg::batch::Lanes;
use rand::{Rng as _, RngExt};
use rand_distr::StandardNormal;

/// The generator inside one batch of draws.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// One standard normal number.
#[inline]
pub fn normal(rng: &mut Rng) -> f64 {
    rng.sample(StandardNormal)
}

#[inline(always)]
fn sign(bits: u64, position: usize) -> f64 {
    f64::from_bits(1f64.to_bits() | ((bits >> position) << 63))
}

/// Fills `target` with independent signs ±1.
pub fn fill_signs(rng: &mut Rng, target: &mut [f64]) {
    for chunk in target.chunks_mut(64) {
        let bits = rng.next_u64();
        chunk.iter_mut().enumerate().for_each(|(i, value)| *value = sign(bits, i));
    }
}

/// An independent sign ±1 in each lane.
#[inline(always)]
pub fn sign_lanes(rng: &mut Rng) -> Lanes {
    let bits = rng.next_u64();
    Lanes::from_fn(|lane| sign(bits, lane))
}

/// A placebo of a series: its shocks times the sign of their row.
///
/// The shocks are its changes less their mean and an `autoregression` on earlier changes, and the copy
/// gets both back. Blanks (NaN) stay blank, and a change spans the blanks before it.
pub fn sign_flipped(levels: &[f64], signs: &[f64], autoregression: &[f64]) -> Vec<f64> {
    let rows: Vec<usize> = (0..levels.len()).filter(|&row| !levels[row].is_nan()).collect();
    let drift = rows
        .first()
        .zip(rows.last())
        .map_or(0.0, |(&first, &last)| (levels[last] - levels[first]) / (rows.len() - 1) as f64);
    let (mut copy, mut real, mut flipped) =
        (levels.to_vec(), Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
    let expected = |changes: &[f64]| {
        autoregression.iter().zip(changes.iter().rev()).map(|(weight, change)| weight * change).sum::<f64>()
    };
    for pair in rows.windows(2) {
        let change = levels[pair[1]] - levels[pair[0]] - drift;
        let own = expected(&flipped) + signs[pair[1]] * (change - expected(&real));
        copy[pair[1]] = copy[pair[0]] + drift + own;
        real.push(change);
        flipped.push(own);
    }
    copy
}
