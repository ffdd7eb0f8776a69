//! The largest LM statistic over the thresholds, for eight draws at a time.
//!
//! The regressors w are orthonormal, and z are those that switch. Sums with the index 1 run over the lower regime:
//!
//! M = Σ₁ z w', S = Σ₁ e ⊗ z, and for each pair of equations Ω₁ = Σ₁ e_a e_b z w' and Ω = Σ e_a e_b w w'.
//!
//! The regressors leave z·1{lower} − Mw of the new columns, so each block of the variance of S is
//!
//! V = Ω₁,zz − Ω₁M' − MΩ₁' + MΩM', and LM = S'V⁻¹S.
//!
//! If all regressors switch, that is Hansen and Seo's (d₁ − d₂)'(V₁ + V₂)⁻¹(d₁ − d₂), with no inverse of a regime's
//! moments. A row that joins the lower regime adds zg' + gz' to V, where, with M and Ω₁ as they were before it,
//!
//! g = (M + zw'/2)Ωw − Ω₁w + e_a e_b (z/2 − (M + zw')w).
//!
//! So a draw is linear in the rows. The draws are those of the fixed-regressor bootstrap: each row's residuals get a
//! random sign, and are regressed on w again.

use super::sorted::{LEAST_PIVOT, Sorted};
use coint_linalg::batch::{Batch, LANES, Lanes, one_at_a_time, vectorised};
use coint_linalg::dot;
use coint_monte_carlo::{Sampler, Worker, sign_lanes};

pub(super) struct SupLm<'a> {
    sorted: &'a Sorted,
    /// (M + zw')w − z/2 of each row, which no draw changes.
    projections: Vec<f64>,
}

/// The sums of one pair of equations.
struct Pair {
    equations: (usize, usize),
    /// Ω and Ω₁.
    whole: Batch,
    lower: Batch,
    /// The lower triangle of its block of V.
    variance: Batch,
}

struct Sweep<'a> {
    statistic: &'a SupLm<'a>,
    pairs: Vec<Pair>,
    /// The coefficients of the signed residuals on w, by equation.
    refit: Batch,
    /// M, by rows.
    moments: Vec<f64>,
    /// V, and S in a row below it. They are factored in place.
    system: Batch,
    scores: Vec<Lanes>,
    residuals: Vec<Lanes>,
    /// Ωw and g.
    spread: Vec<Lanes>,
    step: Vec<Lanes>,
    /// D⁻¹, and one row of L.
    inverses: Vec<Lanes>,
    row_of_factor: Vec<Lanes>,
}

/// Σ aᵢbᵢ for numbers b that all lanes share.
#[inline(always)]
fn weighted_sum(lanes: &[Lanes], weights: &[f64]) -> Lanes {
    let mut sum = Lanes::ZERO;
    for (lanes, &weight) in lanes.iter().zip(weights) {
        sum = lanes.mul_add(Lanes::splat(weight), sum);
    }
    sum
}

/// Adds `factor`·bᵢ to each aᵢ.
#[inline(always)]
fn add_scaled(lanes: &mut [Lanes], factor: Lanes, weights: &[f64]) {
    for (lanes, &weight) in lanes.iter_mut().zip(weights) {
        one_at_a_time();
        *lanes = factor.mul_add(Lanes::splat(weight), *lanes);
    }
}

#[inline(always)]
fn add_row(moments: &mut [f64], regressors: &[f64]) {
    for (row, z) in moments.chunks_exact_mut(regressors.len()).zip(regressors) {
        row.iter_mut().zip(regressors).for_each(|(sum, w)| *sum += z * w);
    }
}

impl<'a> SupLm<'a> {
    pub fn new(sorted: &'a Sorted) -> Self {
        let (mut moments, mut projections) = (vec![0.0; sorted.switching * sorted.regressors], vec![]);
        for (regressors, _) in (0..sorted.gaps.len()).map(|i| sorted.row(i)) {
            add_row(&mut moments, regressors);
            projections.extend(
                moments.chunks_exact(regressors.len()).zip(regressors).map(|(row, z)| dot(row, regressors) - z / 2.0),
            );
        }
        Self { sorted, projections }
    }

    /// Each threshold at which the statistic of the data is defined, and that statistic.
    pub fn observed(&self) -> Vec<(f64, f64)> {
        let mut found = vec![];
        Sweep::new(self)
            .run(|| || Lanes::splat(1.0), |below, statistic| found.push((self.sorted.gaps[below - 1], statistic.0[0])));
        found.retain(|(_, statistic)| statistic.is_finite());
        found
    }
}

impl Sampler for SupLm<'_> {
    fn worker(&self) -> Worker<'_> {
        let mut sweep = Sweep::new(self);
        Box::new(move |rng, out| {
            // Each pass over the rows draws the same signs again, so that none are stored.
            let signs = || {
                let mut rng = rng.clone();
                move || sign_lanes(&mut rng)
            };
            let mut largest = Lanes::splat(f64::NAN);
            sweep.run(signs, |_, statistic| largest = largest.zip(statistic, f64::max));
            out[..LANES].copy_from_slice(&largest.0);
        })
    }
}

impl<'a> Sweep<'a> {
    fn new(statistic: &'a SupLm<'a>) -> Self {
        let (count, Sorted { regressors, switching, .. }) = (statistic.sorted.series(), statistic.sorted);
        let (regressors, switching, order) = (*regressors, *switching, count * switching);
        let pair = |equations| Pair {
            equations,
            whole: Batch::zeros(regressors, regressors),
            lower: Batch::zeros(switching, regressors),
            variance: Batch::zeros(switching, switching),
        };
        let [scores, residuals, spread, step, inverses, row_of_factor] =
            [order, count, regressors, switching, order, order].map(|size| vec![Lanes::ZERO; size]);
        Self {
            statistic,
            pairs: (0..count).flat_map(|a| (0..=a).map(move |b| (a, b))).map(pair).collect(),
            refit: Batch::zeros(count, regressors),
            moments: vec![0.0; switching * regressors],
            system: Batch::zeros(order + 1, order),
            scores,
            residuals,
            spread,
            step,
            inverses,
            row_of_factor,
        }
    }

    /// Hands on the statistic at each split; NaN where V is singular. `signs` starts the rows' signs from the first.
    fn run<Signs: FnMut() -> Lanes>(&mut self, signs: impl Fn() -> Signs, mut visit: impl FnMut(usize, Lanes)) {
        let sorted = self.statistic.sorted;
        self.refit.clear();
        self.moments.fill(0.0);
        self.scores.fill(Lanes::ZERO);
        self.pairs
            .iter_mut()
            .flat_map(|pair| [&mut pair.whole, &mut pair.lower, &mut pair.variance])
            .for_each(Batch::clear);
        vectorised(
            #[inline(always)]
            || {
                let mut sign = signs();
                for i in 0..sorted.gaps.len() {
                    let ((regressors, residuals), sign) = (sorted.row(i), sign());
                    for (equation, &residual) in residuals.iter().enumerate() {
                        add_scaled(self.refit.row_mut(equation), sign * residual, regressors);
                    }
                }
                sign = signs();
                for i in 0..sorted.gaps.len() {
                    let regressors = self.load(i, sign());
                    for Pair { equations: (a, b), whole, .. } in &mut self.pairs {
                        let product = self.residuals[*a] * self.residuals[*b];
                        for (j, &w) in regressors.iter().enumerate() {
                            add_scaled(&mut whole.row_mut(j)[..=j], product * w, regressors);
                        }
                    }
                }
                for Pair { whole, .. } in &mut self.pairs {
                    (0..sorted.regressors).for_each(|j| (0..j).for_each(|l| whole[(l, j)] = whole[(j, l)]));
                }
                let (mut sign, mut done) = (signs(), 0);
                for &below in &sorted.splits {
                    for i in done..below {
                        self.join(i, sign());
                    }
                    done = below;
                    visit(below, self.quadratic_form());
                }
            },
        );
    }

    /// Sets the residuals of a row, and returns its regressors.
    #[inline(always)]
    fn load(&mut self, i: usize, sign: Lanes) -> &'a [f64] {
        let (regressors, residuals) = self.statistic.sorted.row(i);
        for (equation, &residual) in residuals.iter().enumerate() {
            self.residuals[equation] = sign * residual - weighted_sum(self.refit.row(equation), regressors);
        }
        regressors
    }

    /// Moves a row to the lower regime.
    #[inline(always)]
    fn join(&mut self, i: usize, sign: Lanes) {
        let (regressors, switching) = (self.load(i, sign), self.step.len());
        let (own, projection) = (&regressors[..switching], &self.statistic.projections[i * switching..][..switching]);
        for (scores, &residual) in self.scores.chunks_exact_mut(switching).zip(&self.residuals) {
            add_scaled(scores, residual, own);
        }
        for Pair { equations: (a, b), whole, lower, variance } in &mut self.pairs {
            let product = self.residuals[*a] * self.residuals[*b];
            for (j, spread) in self.spread.iter_mut().enumerate() {
                *spread = weighted_sum(whole.row(j), regressors);
            }
            let half_square = weighted_sum(&self.spread, regressors) * 0.5;
            for (j, moments) in self.moments.chunks_exact(regressors.len()).enumerate() {
                let from_sums = weighted_sum(&self.spread, moments) - weighted_sum(lower.row(j), regressors);
                self.step[j] = from_sums + half_square * own[j] - product * projection[j];
                add_scaled(lower.row_mut(j), product * own[j], regressors);
                let (step, weight) = (self.step[j], Lanes::splat(own[j]));
                for ((entry, earlier), &z) in variance.row_mut(j).iter_mut().zip(&self.step[..=j]).zip(own) {
                    one_at_a_time();
                    *entry = earlier.mul_add(weight, step.mul_add(Lanes::splat(z), *entry));
                }
            }
        }
        add_row(&mut self.moments, regressors);
    }

    /// S'V⁻¹S by V = LDL', which takes no square root. S is one more row of the factorisation.
    #[inline(always)]
    fn quadratic_form(&mut self) -> Lanes {
        let (switching, order) = (self.step.len(), self.scores.len());
        for Pair { equations: (a, b), variance, .. } in &self.pairs {
            for j in 0..switching {
                for (l, &entry) in variance.row(j)[..=j].iter().enumerate() {
                    one_at_a_time();
                    self.system[(a * switching + j, b * switching + l)] = entry;
                    self.system[(a * switching + l, b * switching + j)] = entry;
                }
            }
        }
        self.system.row_mut(order).copy_from_slice(&self.scores);
        // The entries of V are about 1/T, as both factors of a score are orthonormal.
        let (least, mut total) = (LEAST_PIVOT / self.statistic.sorted.gaps.len() as f64, Lanes::ZERO);
        for j in 0..order {
            // Below the diagonal the columns hold LD.
            for l in 0..j {
                one_at_a_time();
                self.row_of_factor[l] = self.system[(j, l)] * self.inverses[l];
            }
            for i in j..=order {
                let row = self.system.row_mut(i);
                row[j] = row[j] - Lanes::dot(&row[..j], &self.row_of_factor);
            }
            self.inverses[j] = self.system[(j, j)].map(|pivot| if pivot > least { pivot.recip() } else { f64::NAN });
            total = (self.system[(order, j)] * self.system[(order, j)]).mul_add(self.inverses[j], total);
        }
        total
    }
}
