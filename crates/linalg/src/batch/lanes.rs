use std::array::from_fn;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// The number of problems in a batch. It is the same on every processor, and so are the results.
pub const LANES: usize = 8;

/// One number from each of the [`LANES`] problems.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

/// Runs `work` compiled for the widest vector instructions of this processor.
/// Mark the closure `#[inline(always)]`, or it is compiled for the baseline.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Call this in a simple loop over [`Lanes`]. With AVX-512 the compiler would else vectorise across the loop, by
/// gathers that are several times slower.
#[inline(always)]
pub fn one_at_a_time() {
    std::hint::black_box(());
}

/// How many [`Lanes`] the processor's vector registers hold.
pub(super) fn registers() -> usize {
    struct Count;
    impl pulp::WithSimd for Count {
        type Output = usize;
        fn with_simd<S: pulp::Simd>(self, _: S) -> usize {
            S::REGISTER_COUNT * S::F64_LANES / LANES
        }
    }
    pulp::Arch::new().dispatch(Count)
}

impl Lanes {
    /// Zero in every lane.
    pub const ZERO: Self = Self::splat(0.0);

    /// The same value in every lane.
    #[inline(always)]
    pub const fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    /// Lane i holds `value(i)`.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self {
        let mut lanes = [0.0; LANES];
        for (lane, slot) in lanes.iter_mut().enumerate() {
            *slot = value(lane);
        }
        Self(lanes)
    }

    /// Applies `function` to each lane.
    #[inline(always)]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::from_fn(|i| function(self.0[i]))
    }

    /// Applies `function` to each pair of lanes.
    #[inline(always)]
    pub fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        Self::from_fn(|i| function(self.0[i], other.0[i]))
    }

    /// self·`factor` + `term`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        let mut result = term;
        for i in 0..LANES {
            result.0[i] = self.0[i].mul_add(factor.0[i], term.0[i]);
        }
        result
    }

    /// Σ aᵢbᵢ in each lane.
    #[inline(always)]
    pub fn dot(a: &[Self], b: &[Self]) -> Self {
        let mut sum = Self::ZERO;
        for (a, b) in a.iter().zip(b) {
            sum = a.mul_add(*b, sum);
        }
        sum
    }

    /// 1 in the lanes where the two differ in sign, else 0.
    #[inline(always)]
    pub(super) fn sign_changes(self, other: Self) -> [u64; LANES] {
        from_fn(|i| (self.0[i].to_bits() ^ other.0[i].to_bits()) >> 63)
    }
}

impl Add for Lanes {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Lanes {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul for Lanes {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }
}

impl Mul<f64> for Lanes {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self.map(|a| a * factor)
    }
}

impl Div for Lanes {
    type Output = Self;
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        self.zip(other, |a, b| a / b)
    }
}

impl Neg for Lanes {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.map(|a| -a)
    }
}
