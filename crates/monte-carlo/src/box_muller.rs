//! Normal numbers in SIMD lanes. The ziggurat branches on every number, and is several times slower.

use crate::Rng;
use coint_linalg::batch::{LANES, Lanes, vectorised};
use rand::Rng as _;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2};

const MANTISSA: u64 = (1 << 52) - 1;
/// Each step is taken for this many pairs before the next, so that no instruction waits on the last.
const PAIRS: usize = 2 * LANES;
type Group = [f64; PAIRS];

/// Fills every lane with standard normal numbers, by the transform of Box and Muller (1958).
pub fn fill_normal(rng: &mut Rng, target: &mut [Lanes]) {
    let mut local = rng.clone();
    vectorised(
        #[inline(always)]
        || {
            for group in target.chunks_mut(2 * PAIRS / LANES) {
                let mut bits = [[0; PAIRS]; 2];
                bits.as_flattened_mut().fill_with(|| local.next_u64());
                let normals = pairs(&bits[0], &bits[1]);
                for (lanes, normals) in group.iter_mut().zip(normals.as_flattened().as_chunks().0) {
                    lanes.0 = *normals;
                }
            }
        },
    );
    *rng = local;
}

#[inline(always)]
fn each(value: impl Fn(usize) -> f64) -> Group {
    let mut group = [0.0; PAIRS];
    for i in 0..PAIRS {
        group[i] = value(i);
    }
    group
}

/// The top 52 bits as a number in [1, 2).
#[inline(always)]
fn one_to_two(bits: u64) -> f64 {
    f64::from_bits(1f64.to_bits() | bits >> 12)
}

#[inline(always)]
fn pairs(radial: &[u64; PAIRS], angular: &[u64; PAIRS]) -> [Group; 2] {
    let logs = ln(each(|i| 2.0 - one_to_two(radial[i])));
    let radius = each(|i| (2.0 * logs[i]).abs().sqrt());
    // An angle within ±π/4 suits short series; two spare bits turn it into any quadrant.
    let angle = each(|i| (one_to_two(angular[i]) - 1.5) * FRAC_PI_2);
    let square = each(|i| -angle[i] * angle[i]);
    let sine = series(square, [1.0, 6.0, 120.0, 5040.0, 362_880.0, 39_916_800.0, 6_227_020_800.0]);
    let cosine = series(square, [1.0, 2.0, 24.0, 720.0, 40_320.0, 3_628_800.0, 479_001_600.0]);
    let x = each(|i| radius[i] * f64::from_bits(cosine[i].to_bits() | (angular[i] >> 10) << 63));
    let y = each(|i| radius[i] * angle[i] * sine[i]);
    let swap = |i: usize| (x[i].to_bits() ^ y[i].to_bits()) & ((angular[i] >> 11) & 1).wrapping_neg();
    [each(|i| f64::from_bits(x[i].to_bits() ^ swap(i))), each(|i| f64::from_bits(y[i].to_bits() ^ swap(i)))]
}

/// Σ xⁱ/divisors\[i\].
#[inline(always)]
fn series(x: Group, divisors: [f64; 7]) -> Group {
    let mut sum = [1.0 / divisors[6]; PAIRS];
    for power in (0..6).rev() {
        for i in 0..PAIRS {
            sum[i] = sum[i].mul_add(x[i], 1.0 / divisors[power]);
        }
    }
    sum
}

/// ln x = e·ln 2 + 2 atanh((m − 1)/(m + 1)) for x = m·2ᵉ with m within a factor √2 of 1.
#[inline(always)]
fn ln(x: Group) -> Group {
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let shifted = |i: usize| x[i].to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = each(|i| f64::from_bits(TWO_TO_52.to_bits() | shifted(i) >> 52) - (TWO_TO_52 + 1023.0));
    let mantissa = each(|i| f64::from_bits((shifted(i) & MANTISSA) + FRAC_1_SQRT_2.to_bits()));
    let ratio = each(|i| (mantissa[i] - 1.0) / (mantissa[i] + 1.0));
    let sum = series(each(|i| ratio[i] * ratio[i]), [1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0]);
    each(|i| exponent[i] * LN_2 + 2.0 * ratio[i] * sum[i])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_has_the_radius_of_its_uniform_number() {
        let mut rng = crate::Run::default().rng("test", 0);
        for radial in (0..10_000).map(|_| rng.next_u64()).chain([0, u64::MAX]) {
            let [[x, ..], [y, ..]] = pairs(&[radial; PAIRS], &[radial.rotate_left(17); PAIRS]);
            assert!((x * x + y * y + 2.0 * (2.0 - one_to_two(radial)).ln()).abs() < 1e-10);
        }
    }

    #[test]
    fn the_numbers_are_normal_and_uncorrelated() {
        let mut lanes = vec![Lanes::ZERO; 25_001];
        fill_normal(&mut crate::Run::default().rng("test", 1), &mut lanes);
        let mut values: Vec<f64> = lanes.iter().flat_map(|lanes| lanes.0).collect();
        let count = values.len() as f64;
        for lag in [1, LANES] {
            assert!((coint_linalg::dot(&values, &values[lag..]) / count.sqrt()).abs() < 3.5);
        }
        values.sort_by(f64::total_cmp);
        let gaps = values.iter().enumerate().map(|(i, &z)| (crate::normal_sf(-z) - i as f64 / count).abs());
        assert!(gaps.fold(0.0, f64::max) * count.sqrt() < 1.95, "the 0.1% point of Kolmogorov's law");
    }
}
