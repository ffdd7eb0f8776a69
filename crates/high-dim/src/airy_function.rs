//! The Airy function Ai, to about 14 digits from −16 on.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// From here on the asymptotic series reaches full precision.
const FAR: f64 = 12.0;
const SPACING: f64 = 0.125;
const ANCHORS: usize = 225;

/// (Ai, Ai') at FAR, FAR − SPACING, …. Stepping left is stable, since Ai is the solution that grows that way.
static TABLE: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    let step = |(i, at): &(usize, (f64, f64))| Some((i + 1, taylor(FAR - *i as f64 * SPACING, *at, -SPACING, 20)));
    std::iter::successors(Some((0, asymptotic(FAR))), step).take(ANCHORS).map(|(_, at)| at).collect()
});

pub(crate) fn airy(x: f64) -> f64 {
    if x >= FAR {
        return asymptotic(x).0;
    }
    let nearest = (((FAR - x) / SPACING + 0.5) as usize).min(ANCHORS - 1);
    let anchor = FAR - nearest as f64 * SPACING;
    taylor(anchor, TABLE[nearest], x - anchor, 12).0
}

/// Moves (y, y') from x to x + h by the power series of y'' = xy.
#[inline(always)]
fn taylor(x: f64, (value, slope): (f64, f64), h: f64, terms: usize) -> (f64, f64) {
    let (mut third_last, mut second_last, mut last) = (0.0, value, slope);
    let (mut sum, mut derivative, mut power) = (value + slope * h, slope, h);
    for n in 2..terms {
        let next = (x * second_last + third_last) * (1.0 / (n * (n - 1)) as f64);
        derivative += n as f64 * next * power;
        power *= h;
        sum += next * power;
        (third_last, second_last, last) = (second_last, last, next);
    }
    (sum, derivative)
}

/// DLMF 9.7.5 and 9.7.6.
fn asymptotic(x: f64) -> (f64, f64) {
    let zeta = 2.0 / 3.0 * x * x.sqrt();
    let (mut term, mut value, mut slope, step) = (1.0, 1.0, 1.0, -1.0 / zeta);
    for k in (1..=16).map(f64::from) {
        term *= (6.0 * k - 5.0) * (6.0 * k - 1.0) / (72.0 * k) * step;
        value += term;
        slope += term * ((6.0 * k + 1.0) / (1.0 - 6.0 * k));
    }
    let (front, root) = ((-zeta).exp() / (2.0 * PI.sqrt()), x.sqrt().sqrt());
    (front / root * value, -front * root * slope)
}

#[test]
fn matches_the_value_at_zero_and_the_tabulated_zeros() {
    // DLMF 9.2.3 and table 9.9.1.
    assert!((airy(0.0) - 0.355_028_053_887_817_2).abs() < 1e-14);
    for zero in [-2.338_107_410_5, -5.520_559_828_1, -12.828_776_752_9] {
        assert!(airy(zero).abs() < 1e-10);
    }
}
