use crate::responses::{by_step, generalised_impact};
use crate::structural::Effects;
use crate::volatility::clustering;
use crate::{Estimate, MatrixInterval, Structural};
use coint_bootstrap::{Tails, block_length};
use coint_core::{Array, Error, Level, Opt, Result, Test, ensure};
use coint_linalg::{Mat, Matrix, dot};
use coint_monte_carlo::{Rng, Run, Stream, normal};
use coint_var_model::Dynamics;
use serde::Serialize;

/// The kept tails of all responses take at most 9 GB, which lets the default draws reach every allowed horizon.
const MOST_KEPT: usize = 1_100_000_000;
/// With fewer blocks the t law's tail makes a band useless, and more than the most change nothing.
const BLOCKS: std::ops::RangeInclusive<usize> = 5..=48;
/// Blocks that do not overlap, with no taper, need to be so many times as long as those of Politis and White.
const BLOCK_STRETCH: usize = 3;
/// Their rule misses a weak but lasting dependence in the squares, which is that of a market's volatility.
const LEAST_BLOCK: usize = 80;

/// The ends of intervals for a list of matrices: by horizon, response and shock, or by lag, equation and series.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Band {
    /// The lower ends.
    #[serde(with = "Array")]
    pub lower: Vec<Mat<f64>>,
    /// The upper ends.
    #[serde(with = "Array")]
    pub upper: Vec<Mat<f64>>,
}

/// Pointwise intervals of the impulse responses Ψ_h·L.
///
/// The coefficients come from the model's wild bootstrap, mirrored about the estimate as in Hall's (1992) interval,
/// which turns their bias into a correction, and stretched as far as their t-ratios exceed the normal law.
/// Random signs leave each date's squares, and so L, nearly the same in every
/// draw. So L is drawn apart: the sample is cut into blocks, longer if volatility clusters, and Σ moves by a random
/// combination of the blocks' own covariances, with the tail of the t law for so many blocks (after Ibragimov and
/// Müller 2010). Structural shocks are identified again in every draw, and their draws are not mirrored.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct ResponseBands {
    /// The band of the responses to the Cholesky or structural shocks.
    pub impulse_response: Band,
    /// The band of the generalised responses.
    pub generalised_response: Band,
    /// The number of draws.
    pub draws: usize,
    /// The number of consecutive residuals in a block.
    pub block_length: usize,
}

/// All that bands at any horizon need.
#[derive(Debug)]
pub(crate) struct BandDraws {
    dynamics: Vec<Dynamics>,
    /// What the draws' errors are multiplied by, since they are not studentised.
    stretch: f64,
    /// The factor of Σ over T less the regressors.
    root: Mat<f64>,
    /// Each block's part in Σ less its fair share, in units where Σ = I.
    blocks: Vec<Mat<f64>>,
    block_length: usize,
    level: Level,
    seed: u64,
    /// The structural impact matrix of each draw: under the fitted dynamics, and under its own.
    impacts: Vec<[Mat<f64>; 2]>,
}

impl BandDraws {
    pub fn new(estimate: &Estimate, dynamics: Vec<Dynamics>, stretch: f64) -> Result<Self> {
        let (count, size, level) = (estimate.root.nrows(), estimate.observations, estimate.level);
        let longest = MOST_KEPT / (4 * count * count * Tails::kept(dynamics.len(), level));
        ensure(format!("{} for these bands", Opt::Horizon), estimate.outlook.horizon, 0..=longest)?;
        let standard = estimate.root.solve_lower(estimate.residuals().transpose());
        let parts = (size / LEAST_BLOCK.max(BLOCK_STRETCH * block_length(&standard)))
            .clamp(*BLOCKS.start(), *BLOCKS.end())
            .min(size);
        let block = |part: usize| {
            let own = standard.get(.., part * size / parts..(part + 1) * size / parts);
            (own.times_t(own) - Mat::<f64>::identity(count, count).scaled(own.ncols() as f64)).scaled(1.0 / size as f64)
        };
        // Few blocks can agree by chance. No entry of Σ is known better than in a Gaussian sample with such clustering.
        let squares: Vec<f64> = standard.column_lengths().iter().map(|length| length * length / count as f64).collect();
        let diagonal = 2.0 + clustering(&squares);
        let blocks: Vec<Mat<f64>> = (0..parts).map(block).collect();
        let raised = Mat::from_fn(count, count, |i, j| {
            let variance = blocks.iter().map(|block| block[(i, j)].powi(2)).sum::<f64>().max(f64::MIN_POSITIVE);
            (if i == j { diagonal } else { 1.0 } * (parts - 1) as f64 / (parts * size) as f64 / variance)
                .max(1.0)
                .sqrt()
                .min(1e8)
        });
        let (fit, design) = (&estimate.fitted.fit, estimate.design());
        let spent = fit.regressors() as f64 + (fit.rank() * (design.blocks().right - fit.rank())) as f64 / count as f64;
        Ok(Self {
            dynamics,
            stretch,
            root: estimate.root.scaled((size as f64 / (size as f64 - spent)).sqrt()),
            blocks: blocks
                .iter()
                .map(|block| Mat::from_fn(count, count, |i, j| block[(i, j)] * raised[(i, j)]))
                .collect(),
            block_length: size / parts,
            level,
            seed: estimate.run.seed,
            impacts: vec![],
        })
    }

    /// Identifies the `structural` shocks in every draw, and gives them their intervals and their p-value.
    ///
    /// The draws of Σ lie about BB', so the zeros hold in the world that they come from.
    pub fn identify(&mut self, estimate: &Estimate, structural: &mut Structural) -> Result<()> {
        let (fitted, count, draws) = (estimate.dynamics(), self.root.nrows(), self.dynamics.len());
        let null = estimate.root.solve_lower(&structural.impact).transpose().gram().cholesky();
        let (null, mut rng) = (self.root.times(null.expect("the shocks are independent")), self.rng());
        let roots: Vec<Mat<f64>> = (0..draws).map(|_| null.times(self.draw_change(&mut rng))).collect();
        let both =
            |i: usize| Ok(structural.again(&fitted, &roots[i]).zip(structural.again(&self.dynamics[i], &roots[i])));
        let found = estimate.run.map("identifying the shocks", draws, both)?;
        let mut is_found = found.iter().map(Option::is_some);
        self.dynamics.retain(|_| is_found.next() == Some(true));
        let found: Vec<(Effects, Effects)> = found.into_iter().flatten().collect();
        if 10 * found.len() < 9 * draws {
            let message =
                format!("the shocks could be identified in only {} of {draws} bootstrap samples", found.len());
            return Err(Error::input(
                message,
                format!("use {} to go without bands, or other zeros", Opt::Draws.set(0)),
            ));
        }
        let interval = |of: fn(&Effects) -> &Mat<f64>| {
            let mut tails = Tails::new(count * count, found.len(), self.level);
            found
                .iter()
                .for_each(|(held, own)| tails.add(&mut self.stretched(of(held), of(own), 1.0).to_rows().concat()));
            let [lower, upper] = [0, 1].map(|side| Mat::from_fn(count, count, |i, j| tails.ends(i * count + j)[side]));
            Some(MatrixInterval { lower, upper })
        };
        (structural.impact_interval, structural.long_run_interval) =
            (interval(|own| &own.impact), interval(|own| &own.long_run));
        if let Some(test) =
            structural.test.as_mut().filter(|_| estimate.outlook.inference == coint_core::Inference::Bootstrap)
        {
            let below =
                found.iter().filter(|(_, own)| own.excess * (estimate.observations as f64) < test.statistic).count();
            let p_value = (draws - below + 1) as f64 / (draws + 1) as f64;
            *test = test.decided_by(Test::simulated(test.statistic, p_value, draws, self.level));
        }
        self.impacts = found.into_iter().map(|(held, own)| [held.impact, own.impact]).collect();
        Ok(())
    }

    /// A draw's `own` values, as far again from those that it has with the coefficients `held` at their estimates as the
    /// t-ratios ask. With `side` −1 they are mirrored too, which would take a structural impact beyond what Σ allows.
    fn stretched(&self, held: &Mat<f64>, own: &Mat<f64>, side: f64) -> Mat<f64> {
        held.scaled(1.0 - side * self.stretch) + own.scaled(side * self.stretch)
    }

    fn rng(&self) -> Rng {
        Run::seeded(self.seed).rng(Stream::Covariances, 0)
    }

    /// The N of a draw L·N, where NN' = I + D to first order and N has a positive diagonal whatever D is.
    fn draw_change(&self, rng: &mut Rng) -> Mat<f64> {
        let (count, parts) = (self.root.nrows(), self.blocks.len());
        let spread: Vec<f64> = (1..parts).map(|_| normal(rng)).collect();
        let tail = (parts as f64 / dot(&spread, &spread)).sqrt();
        let change = self
            .blocks
            .iter()
            .fold(Mat::<f64>::zeros(count, count), |sum, block| sum + block.scaled(tail * normal(rng)));
        let entry = |i: usize, j: usize| match i.cmp(&j) {
            std::cmp::Ordering::Greater => change[(i, j)],
            order => f64::from(order.is_eq()) * (change[(i, j)] / 2.0).min(50.0).exp(),
        };
        Mat::from_fn(count, count, entry)
    }

    pub fn bands(&self, estimate: &Dynamics, horizon: usize) -> ResponseBands {
        let (count, mut rng) = (self.root.nrows(), self.rng());
        let (height, unit) = ((horizon + 1) * count, estimate.responses(&Mat::identity(count, count), horizon));
        let (mut tails, mut entries) = (Tails::new(2 * height * count, self.dynamics.len(), self.level), vec![]);
        for (i, dynamics) in self.dynamics.iter().enumerate() {
            let root = self.root.times(self.draw_change(&mut rng));
            let own = dynamics.responses(&Mat::identity(count, count), horizon);
            let mirrored = self.stretched(&unit, &own, -1.0);
            let identified = match self.impacts.get(i) {
                Some([held, impact]) => self.stretched(&unit.times(held), &own.times(impact), 1.0),
                None => mirrored.times(&root),
            };
            entries.clear();
            for responses in [identified, mirrored.times(generalised_impact(&root))] {
                (0..count).for_each(|shock| entries.extend(responses.col_as_slice(shock)));
            }
            tails.add(&mut entries);
        }
        let end = |kind: usize, side: usize| {
            by_step(&Mat::from_fn(height, count, |i, j| tails.ends((kind * count + j) * height + i)[side]))
        };
        let [impulse_response, generalised_response] =
            [0, 1].map(|kind| Band { lower: end(kind, 0), upper: end(kind, 1) });
        ResponseBands {
            impulse_response,
            generalised_response,
            draws: self.dynamics.len(),
            block_length: self.block_length,
        }
    }
}
