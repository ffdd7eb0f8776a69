//! The work on each window, and on groups of windows that share their sums.

use super::hedge::Strongest;
use super::{Rolling, Window};
use coint_bootstrap::{Specified, volatility_weights};
use coint_core::{Panel, Result, select};
use coint_high_dim::HighDim;
use coint_johansen::{JohansenLaw, Statistic};
use coint_linalg::{Canonical, Factor, Mat, Matrix, Svd};
use coint_monte_carlo::{Law, Run};
use coint_rank::{Bootstrap, Method, RankTest};
use coint_regress::{Columns, for_each_gram};
use coint_var_model::{Design, Lags, Spec, Trend};
use std::ops::Range;

/// A band's allowance for changing volatility takes a pass over the window. Within a group it is measured again only
/// so many times while the window moves by its own length.
const REFRESHES: usize = 10;

/// That allowance, and the end of the window in which it was measured.
struct Allowance {
    end: usize,
    variance_ratio: f64,
}

/// What every window shares.
pub(super) struct Plan<'a> {
    pub rolling: &'a Rolling,
    pub panel: &'a Panel,
    pub spec: Spec,
    pub statistic: Statistic,
    /// For Johansen's method, the law and critical value of each rank.
    pub laws: Vec<(JohansenLaw, f64)>,
    /// The critical value of χ²(1).
    pub chi_squared: f64,
}

/// The model on some rows, without the dummies that are idle there: still zero, or one with the constant.
pub(super) fn window_design(panel: &Panel, rows: Range<usize>, spec: &Spec) -> Result<Specified> {
    let (panel, presample) = (panel.slice(rows), if let Lags::Levels(lags) = spec.lags { lags } else { 1 });
    let is_idle = |&series: &usize| match panel.column(series).get(presample..) {
        Some([first, rest @ ..]) => {
            rest.iter().all(|value| value == first) && (*first == 0.0 || spec.trend != Trend::None)
        }
        _ => false,
    };
    let (idle, active): (Vec<usize>, Vec<usize>) = select(panel.names(), &spec.exog)?.into_iter().partition(is_idle);
    let spec = Spec { exog: active.iter().map(|&series| panel.names()[series].clone()).collect(), ..spec.clone() };
    Specified::new(
        &panel.take(&(0..panel.series()).filter(|series| !idle.contains(series)).collect::<Vec<_>>()),
        &spec,
        None,
    )
}

impl Plan<'_> {
    fn rows(&self, index: usize) -> Range<usize> {
        self.rolling.rows(index, self.panel)
    }

    fn design(&self, rows: Range<usize>) -> Result<Design> {
        Ok(window_design(self.panel, rows, &self.spec)?.design)
    }

    pub fn group(&self, indices: Range<usize>) -> Vec<Result<Window>> {
        let span = self.rows(indices.start).start..self.rows(indices.end - 1).end;
        let design = match self.design(span.clone()) {
            Ok(design) => design,
            Err(cause) => return vec![Err(cause)],
        };
        let equations =
            |index: usize| self.rows(index).start - span.start..self.rows(index).end - span.start - design.lags();
        let (mut windows, equations) = (vec![], indices.clone().map(equations).collect::<Vec<_>>());
        let (columns, mut allowance) = (design.columns(design.variables()), None);
        for_each_gram(&columns, &equations, |i, gram| {
            let rows = self.rows(indices.start + i);
            windows.push(match Factor::of_gram(gram) {
                Some(factor) => self.window(rows, &design, (&columns, equations[i].clone()), &factor, &mut allowance),
                None => self.design(rows.clone()).and_then(|own| {
                    let columns = own.columns(own.variables());
                    self.window(rows, &own, (&columns, 0..own.rows().len()), &columns.factor()?, &mut allowance)
                }),
            });
        });
        windows
    }

    /// `factor` is that of some `equations` of the design's `columns`. They are all of them unless the method is
    /// Johansen's.
    fn window(
        &self,
        rows: Range<usize>,
        design: &Design,
        (columns, equations): (&Columns<'_>, Range<usize>),
        factor: &Factor,
        allowance: &mut Option<Allowance>,
    ) -> Result<Window> {
        let counted = |weights: &[f64]| weights[equations.clone()].iter().filter(|&&weight| weight > 0.0).count();
        let (observations, blocks) = (design.weights().map_or(equations.len(), counted), design.blocks());
        let canonical = Canonical::new(factor, blocks);
        let RankTest { method, level, run, finite_sample_correction, .. } = &self.rolling.test;
        let spent = if self.rolling.test.reinsel_ahn { design.series().series() * design.lags() } else { 0 };
        let scale = (observations - spent) as f64;
        let max_eigen: Vec<f64> = canonical.log_terms().iter().map(|term| term * scale).collect();
        let sum =
            |statistic: Statistic, rank: usize| max_eigen[statistic.terms(rank, max_eigen.len())].iter().sum::<f64>();
        let (rank, statistic, p_value) = match method {
            Method::Johansen => {
                let rank = self
                    .laws
                    .iter()
                    .enumerate()
                    .take_while(|(rank, (_, critical))| sum(self.statistic, *rank) >= *critical)
                    .count();
                (rank, sum(self.statistic, 0), self.laws[0].0.survival(sum(self.statistic, 0)))
            }
            Method::HighDim => HighDim::new(design.series(), design.lags(), *finite_sample_correction, *level)
                .map(|test| (test.spikes, test.tests[0].statistic, test.tests[0].p_value))?,
            Method::Bootstrap => {
                let test = Bootstrap::new(
                    design,
                    &volatility_weights(design.series())?,
                    self.rolling.test.bootstrap_options(),
                    &Run::seeded(run.seed),
                )?;
                (test.rank, test.tests[0].statistic, test.tests[0].p_value)
            }
        };
        let (start, end, trace) = (
            self.panel.stamps()[rows.start],
            self.panel.stamps()[rows.end - 1],
            (0..max_eigen.len()).map(|rank| sum(Statistic::Trace, rank)).collect(),
        );
        let vectors = canonical.right_vectors(self.rolling.relations);
        let (lags, beta) = (design.lags(), vectors.col_as_slice(0));
        let strongest = Strongest { columns, equations, observations, factor, blocks, lags, beta };
        let mut band = || {
            allowance.take_if(|known| rows.end - known.end >= rows.len() / REFRESHES);
            if allowance.is_none() {
                *allowance = Some(Allowance { end: rows.end, variance_ratio: strongest.variance_ratio()? });
            }
            let terms: Vec<f64> = max_eigen.iter().map(|own| own / scale * observations as f64).collect();
            strongest.band(&terms, self.chi_squared * allowance.as_ref()?.variance_ratio)
        };
        let hedge_ratios_interval = if rank > 0 && blocks.left > 1 { band() } else { None };
        let (hedge_ratios, (half_life, z_score)) = (strongest.ratios(), strongest.half_life_and_z());
        let beta = polar(&vectors.get(..blocks.left, ..).to_owned());
        Ok(Window {
            start,
            end,
            rank,
            statistic,
            p_value,
            trace,
            beta,
            max_eigen,
            hedge_ratios,
            hedge_ratios_interval,
            half_life,
            z_score,
        })
    }
}

/// The nearest matrix with orthonormal columns.
pub(super) fn polar(matrix: &Mat<f64>) -> Mat<f64> {
    if matrix.ncols() == 1 {
        return matrix.scaled(matrix.norm_l2().max(f64::MIN_POSITIVE).recip());
    }
    let svd = Svd::new(matrix.as_ref());
    svd.u.times_t(svd.v)
}
