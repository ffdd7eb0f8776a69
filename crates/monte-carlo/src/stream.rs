//! The random streams of a seed.

use crate::Rng;
use rand::SeedableRng;

/// One use of random numbers. Under one seed, different streams are independent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stream<'a> {
    /// The draws of a table of critical values.
    Table,
    /// The pilot draws that place a table's bins.
    Pilot,
    /// A limit law that is not built in.
    NullLaw,
    /// The Jacobi ensemble.
    JacobiEnsemble,
    /// Sums of Airy points that are not built in.
    AirySums,
    /// The bootstrap under this rank.
    RankTest(usize),
    /// This group of the pilot draws that scale the statistics of a rank test.
    RankPilot(usize),
    /// The panels on which a rank test estimates its short-run coefficients again.
    Refits,
    /// The bootstrap under a unit root in a series or a residual, after so many differences.
    UnitRoot(usize),
    /// The bootstrap under the stationarity of a series.
    Stationarity,
    /// The bootstrap of a single equation's search for a break.
    BreakSearch,
    /// The bootstrap of the constancy of a VECM.
    Constancy,
    /// The pilot draws that scale its two statistics.
    ConstancyPilot,
    /// The bootstrap of this numbered hypothesis about one series of a VECM.
    SeriesTest(usize),
    /// The changes to Σ in the bootstrap of responses.
    Covariances,
    /// The signs that sum up the error of a forecast's coefficients.
    ForecastErrors,
    /// The bootstrap of the large-K statistic.
    LargeK,
    /// The sign-flipped copies of a rank test's data.
    PlaceboCopies,
    /// The placebo panels of a scan.
    PlaceboPanels,
    /// The bootstrap under restrictions on α and β.
    Restrictions,
    /// The starting points of a restricted fit.
    Starts,
    /// The generic point at which identification is judged.
    Identification,
    /// The refits behind bands and intervals.
    Bands,
    /// The shocks of a simulated panel.
    Simulation,
    /// The sign flips of a test of independence.
    Signs,
    /// The permutations of a kernel test of independence.
    Permutations,
    /// The parameters of the example model of a sensitivity ranking.
    Parameters,
    /// A stream of the caller's own, with this key. Any `&str` converts to one.
    Custom(&'a str),
}

impl<'a, Key: AsRef<str> + ?Sized> From<&'a Key> for Stream<'a> {
    fn from(key: &'a Key) -> Self {
        Self::Custom(key.as_ref())
    }
}

impl Stream<'_> {
    /// What progress is reported under. It may be reworded freely.
    pub fn label(self) -> String {
        match self {
            Self::RankTest(rank) => return format!("testing rank {rank}"),
            Self::RankPilot(_) | Self::Refits | Self::ConstancyPilot => "pilot draws",
            Self::BreakSearch | Self::Constancy => "searching for a break",
            Self::UnitRoot(_) | Self::Stationarity | Self::SeriesTest(_) => "testing each series",
            Self::Pilot => "placing the bins",
            Self::NullLaw | Self::JacobiEnsemble | Self::AirySums => "simulating the null law",
            Self::LargeK => "bootstrapping the large-K test",
            Self::PlaceboCopies | Self::PlaceboPanels => "testing placebos",
            Self::Restrictions => "testing the restrictions",
            Self::Bands => "bootstrapping the bands",
            Self::Signs | Self::Permutations => "testing independence",
            _ => "simulating",
        }
        .into()
    }

    /// The bytes that key the generator. Nobody reads them, and they never change: the built-in tables, stored
    /// checkpoints and every seeded result depend on them.
    fn key(self) -> Vec<u8> {
        let indexed = |key: &[u8], index: usize| [key, index.to_string().as_bytes()].concat();
        match self {
            Self::Table => b"simulating".into(),
            Self::Pilot => b"placing the bins".into(),
            Self::NullLaw => b"simulating the null law".into(),
            Self::JacobiEnsemble => b"Jacobi ensemble".into(),
            Self::AirySums => b"Airy sums".into(),
            Self::RankTest(rank) => indexed(b"testing rank ", rank),
            Self::RankPilot(group) => indexed(b"pilot ", group),
            Self::Refits => b"refit".into(),
            Self::UnitRoot(order) => indexed(b"unit root ", order),
            Self::Stationarity => b"stationarity".into(),
            Self::BreakSearch => b"break search".into(),
            Self::Constancy => b"constancy".into(),
            Self::ConstancyPilot => b"constancy pilot".into(),
            Self::SeriesTest(number) => indexed(b"series test ", number),
            Self::Covariances => b"covariances".into(),
            Self::ForecastErrors => b"forecast errors".into(),
            Self::LargeK => b"large-K bootstrap".into(),
            Self::PlaceboCopies => b"placebo copies".into(),
            Self::PlaceboPanels => b"placebo panel".into(),
            Self::Restrictions => b"testing the restrictions".into(),
            Self::Starts => b"starts".into(),
            Self::Identification => b"identification".into(),
            Self::Bands => b"bands".into(),
            Self::Simulation => b"simulate".into(),
            Self::Signs => b"random signs".into(),
            Self::Permutations => b"permuting".into(),
            Self::Parameters => b"parameters".into(),
            Self::Custom(key) => key.into(),
        }
    }

    /// ChaCha keyed by seed and stream makes the batches' starting points independent.
    pub(crate) fn rng(self, seed: u64, batch: u64) -> Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        self.key().iter().enumerate().for_each(|(i, byte)| key[8 + i % 24] ^= byte);
        let mut parent = rand_chacha::ChaCha8Rng::from_seed(key);
        parent.set_stream(batch);
        Rng::from_rng(&mut parent)
    }
}
