use coint_linalg::batch::Lanes;
use rand::{Rng as _, RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// The generator inside one batch of draws.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// ChaCha keyed by seed and task makes the batches' starting points independent.
pub(crate) fn stream(seed: u64, task: &str, batch: u64) -> Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    task.bytes().enumerate().for_each(|(i, byte)| key[8 + i % 24] ^= byte);
    let mut parent = rand_chacha::ChaCha8Rng::from_seed(key);
    parent.set_stream(batch);
    Rng::from_rng(&mut parent)
}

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

/// A placebo of a series: its changes, less their mean, times the sign of their row. The mean change
/// is put back, so the drift stays. Blanks (NaN) stay blank, and a change spans the blanks before it.
pub fn sign_flipped(levels: &[f64], signs: &[f64]) -> Vec<f64> {
    let present = || levels.iter().copied().filter(|level| !level.is_nan());
    let (first, last) = (present().next().unwrap_or(0.0), present().next_back().unwrap_or(0.0));
    let drift = (last - first) / (present().count().max(2) - 1) as f64;
    let (mut previous, mut copy) = (None, first);
    let flip = |(&level, sign): (&f64, &f64)| {
        if level.is_nan() {
            return level;
        }
        copy += previous.replace(level).map_or(0.0, |previous| drift + sign * (level - previous - drift));
        copy
    };
    levels.iter().zip(signs).map(flip).collect()
}
