//! The statistics of a batch of draws, from Gram matrices in single or in double precision.

use crate::LikelihoodRatios;
use crate::narrow::Narrow;
use crate::pairs::Pairs;
use crate::wide::Wide;
use coint_linalg::batch::{Batch, LANES, Lanes, Spectrum};
use coint_linalg::{Canonical, Factor, Float, Inertia, Mat, MatRef, condition};
use coint_monte_carlo::{Rng, Sampler, Worker, fill_signs};
use coint_var_model::Paths;

/// A first look costs over half a second one. A worker stops taking it once it has failed this often more than it has
/// succeeded, which moves no draw to the other side of its bound.
const MOST_FAILURES: i64 = 4;

/// Tries single precision first, while that pays.
struct Tally {
    failures: i64,
    /// Values do depend on the precision, so for them each batch starts afresh, whichever worker draws it.
    at_each_batch: Option<i64>,
}

impl Tally {
    fn new(ratios: &LikelihoodRatios) -> Self {
        match (ratios.allows_single(), ratios.has_bounds()) {
            (false, _) => Self { failures: MOST_FAILURES, at_each_batch: None },
            (true, has_bounds) => Self { failures: 0, at_each_batch: (!has_bounds).then_some(MOST_FAILURES - 1) },
        }
    }

    fn begin_batch(&mut self) {
        self.failures = self.at_each_batch.unwrap_or(self.failures);
    }

    /// Whether `first_look` was taken, and settled its draws.
    fn settles(&mut self, first_look: impl FnOnce() -> bool) -> bool {
        if self.failures >= MOST_FAILURES {
            return false;
        }
        let is_settled = first_look();
        self.failures += if is_settled { -1 } else { 1 };
        is_settled
    }
}

/// Eight draws at a time. If one of them needs a second look, all get it.
pub(crate) fn narrow_worker(ratios: &LikelihoodRatios) -> Worker<'_> {
    let (mut single, mut double, mut tally) =
        (narrow_look::<f32>(ratios), narrow_look::<f64>(ratios), Tally::new(ratios));
    Box::new(move |rng, out| {
        tally.begin_batch();
        if !tally.settles(|| single(&mut rng.clone(), out)) {
            double(rng, out);
        }
    })
}

/// Writes a batch, and tells whether all of it is sure.
fn narrow_look<T: Float>(ratios: &LikelihoodRatios) -> impl FnMut(&mut Rng, &mut [f64]) -> bool + Send {
    let (blocks, mut workspace) = (ratios.grams.blocks, None);
    move |rng, out| {
        let (narrow, gram, spectrum) = workspace.get_or_insert_with(|| {
            let gram = Batch::zeros(blocks.total(), blocks.total());
            (Narrow::<T::Vector>::new(&ratios.grams), gram, Spectrum::new(blocks))
        });
        narrow.draw(rng, gram);
        spectrum.load_gram(gram);
        let conditions = if T::IS_SINGLE { gram.condition() } else { Lanes::ZERO };
        let sums: Vec<Lanes> = ratios.sums.iter().map(|sum| spectrum.log_sum(sum.clone())).collect();
        let write = |(lane, draw)| ratios.write(|i| sums[i].0[lane], ratios.error::<T>(conditions.0[lane]), draw);
        out.chunks_mut(out.len() / LANES).enumerate().map(write).fold(true, |all, is_sure| all & is_sure)
    }
}

/// One draw at a time.
pub(crate) fn wide_worker(ratios: &LikelihoodRatios) -> Worker<'_> {
    let (mut draws, mut tally) = (Draws::new(ratios), Tally::new(ratios));
    let (mut single, mut double) = (Products::<f32>::default(), Products::<f64>::default());
    Box::new(move |rng, out| {
        draws.renew(rng);
        tally.begin_batch();
        for (path, draw) in out.chunks_mut(ratios.width()).enumerate() {
            if !tally.settles(|| draws.look(&mut single, path, draw)) {
                draws.look(&mut double, path, draw);
            }
        }
    })
}

/// The workspaces of one precision, which are made when they are first needed.
struct Products<T>(Option<Wide<T>>, Option<Pairs<T>>);

impl<T> Default for Products<T> {
    fn default() -> Self {
        Self(None, None)
    }
}

/// A batch of wide draws.
struct Draws<'a> {
    ratios: &'a LikelihoodRatios,
    /// Walks need only their signs.
    paths: Option<Paths<'a>>,
    signs: Vec<f64>,
    gram: Mat<f64>,
    inertia: Option<Inertia>,
}

impl<'a> Draws<'a> {
    fn new(ratios: &'a LikelihoodRatios) -> Self {
        let (grams, order) = (&ratios.grams, ratios.grams.blocks.total());
        Self {
            ratios,
            paths: ratios.walks.is_none().then(|| grams.process.paths(grams.batch())),
            signs: vec![1.0; grams.process.steps()],
            gram: ratios.walks.as_ref().map_or_else(|| Mat::zeros(order, order), |walks| walks.fixed.clone()),
            inertia: ratios.needs_no_eigenvalue().then(|| Inertia::new(grams.blocks)),
        }
    }

    fn renew(&mut self, rng: &mut Rng) {
        match &mut self.paths {
            Some(paths) => paths.draw(rng),
            None => fill_signs(rng, &mut self.signs),
        }
    }

    /// Writes the `draw` of one path, and tells whether it is sure.
    fn look<T: Float>(&mut self, products: &mut Products<T>, path: usize, draw: &mut [f64]) -> bool {
        let Self { ratios, paths, signs, gram, inertia } = self;
        let grams = &ratios.grams;
        let rounded = match (&ratios.walks, paths) {
            (Some(walks), _) => {
                products.1.get_or_insert_with(|| Pairs::new(grams, walks)).write(grams, walks, signs, gram)
            }
            (_, Some(paths)) => {
                products.0.get_or_insert_with(|| Wide::new(grams)).write(grams, paths.changes(path), gram)
            }
            _ => unreachable!("a process has its paths unless it is a walk"),
        };
        // The factor is known from the column `first` on.
        let error = |lower: MatRef<'_, f64>, first: usize| {
            ratios.error::<T>(if T::IS_SINGLE {
                condition(lower.get(first.., first..), &rounded[first..])
            } else {
                0.0
            })
        };
        let is_sure = match inertia {
            Some(inertia) if ratios.walks.is_some() => inertia
                .load_orthonormal(gram.as_mut())
                .map(|inertia| ratios.count(error(gram.as_ref(), grams.blocks.right_start()), inertia, draw)),
            Some(inertia) => {
                inertia.load(gram.as_mut()).map(|inertia| ratios.count(error(gram.as_ref(), 0), inertia, draw))
            }
            None => Factor::of_simulated_gram(gram.clone()).map(|factor| {
                let terms = Canonical::new(&factor, grams.blocks).log_terms();
                ratios.write(|i| terms[ratios.sums[i].clone()].iter().sum(), error(factor.lower(), 0), draw)
            }),
        };
        is_sure.unwrap_or_else(|| ratios.write(|_| f64::NAN, 0.0, draw))
    }
}
