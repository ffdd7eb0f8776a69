use crate::Adf;
use crate::sieve::Sieve;
use coint_core::Result;

/// The two regressions that test one series, or one residual, for a unit root: that with lagged changes, and that
/// without them which Phillips and Perron correct.
pub(crate) struct Regressions {
    pub augmented: Adf,
    plain: Adf,
    bandwidth: Option<usize>,
}

impl Regressions {
    pub fn new(augmented: Adf, bandwidth: Option<usize>) -> Result<Self> {
        Ok(Self { plain: Adf::new(augmented.design().series(), augmented.terms(), Some(0))?, augmented, bandwidth })
    }

    /// The same regressions on the rows of a draw.
    pub fn in_draws(&self, sieve: &Sieve) -> Result<Self> {
        Self::new(self.augmented.in_draws(sieve)?, sieve.bandwidth(self.bandwidth))
    }

    /// Z_τ of the series itself, and its bandwidth.
    pub fn corrected(&self) -> Result<(f64, usize)> {
        self.plain.phillips_perron(self.plain.design().series().column(0).to_vec(), self.bandwidth)
    }

    /// The t-ratio and Z_τ of other values.
    pub fn again(&self, values: Vec<f64>) -> Option<[f64; 2]> {
        Some([self.augmented.again(values.clone())?, self.plain.phillips_perron(values, self.bandwidth).ok()?.0])
    }
}
