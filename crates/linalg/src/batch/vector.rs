//! What a [`Batch`] holds: a value for each of eight problems, or two in single precision.

use super::{Batch, LANES, Lanes};

/// One or more rows of each problem, side by side. A sum over rows is then the sum of those parts.
pub trait Vector: Copy + Send + Sync + 'static {
    /// The number of rows.
    const PARTS: usize;
    /// Zero everywhere.
    const ZERO: Self;

    /// Writes one of the parts.
    fn set(&mut self, part: usize, values: Lanes);

    /// The sum of the parts.
    fn total(self) -> Lanes;

    /// self + `other`.
    fn plus(self, other: Self) -> Self;

    /// self·`factor` + `term`, rounded once.
    fn fused(self, factor: Self, term: Self) -> Self;

    /// Adds X'Y, or the lower triangle of X'X, to `sums`. As a method it is compiled once for the whole workspace.
    fn add_products(sums: &mut Batch<Self>, x: &Batch<Self>, y: &Batch<Self>, rows: usize, is_gram: bool);
}

/// Two rows of each problem in single precision, which take the time of one in double.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Singles([f32; 2 * LANES]);

macro_rules! vector {
    ($vector:ident, $float:ty, $parts:expr) => {
        impl Vector for $vector {
            const PARTS: usize = $parts;
            const ZERO: Self = Self([0.0; $parts * LANES]);

            #[inline(always)]
            fn set(&mut self, part: usize, values: Lanes) {
                let mut rounded = [0.0; LANES];
                for lane in 0..LANES {
                    rounded[lane] = values.0[lane] as $float;
                }
                self.0.as_chunks_mut().0[part] = rounded;
            }

            #[inline(always)]
            fn total(self) -> Lanes {
                let mut total = Lanes::ZERO;
                for part in self.0.as_chunks::<LANES>().0 {
                    total += Lanes::from_fn(|lane| part[lane].into());
                }
                total
            }

            #[inline(always)]
            fn plus(mut self, other: Self) -> Self {
                for i in 0..$parts * LANES {
                    self.0[i] += other.0[i];
                }
                self
            }

            #[inline(always)]
            fn fused(self, factor: Self, mut term: Self) -> Self {
                for i in 0..$parts * LANES {
                    term.0[i] = self.0[i].mul_add(factor.0[i], term.0[i]);
                }
                term
            }

            #[inline(never)]
            fn add_products(sums: &mut Batch<Self>, x: &Batch<Self>, y: &Batch<Self>, rows: usize, is_gram: bool) {
                sums.add_products(x, y, rows, is_gram);
            }
        }
    };
}

vector!(Lanes, f64, 1);
vector!(Singles, f32, 2);
