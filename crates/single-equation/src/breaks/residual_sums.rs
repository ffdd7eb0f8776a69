//! The Dickey–Fuller regression of a cointegrating residual, at every date of a break and in one pass over the rows.
//!
//! With z_t the orthonormal columns of (terms, regressors, y), the residual is e_t = z_t'c₁ before the break and z_t'c₂
//! from it on. So each S_h = Σ e_t·e_{t−h} is a quadratic form in sums of z_t·z'_{t−h}, which gain one row from each
//! date to the next, but for the h products that straddle the break. The regression's cross-products are these S_h,
//! less a few rows at the ends of the sample.
//!
//! Each SIMD lane takes an eighth of the dates.

use super::BreakModel;
use coint_linalg::batch::{Batch, LANES, Lanes, vectorised};
use coint_linalg::{Mat, dot};
use coint_regress::{LeastSquares, Sandwich, Shift, unless_collinear};
use std::ops::Range;

pub(super) struct ResidualSums {
    model: BreakModel,
    rows: usize,
    /// The highest lag of the residual, one more than that of its changes.
    reach: usize,
    /// The trend t + 1 is in proportion to these times the first two of z, where the constant is the first alone.
    trend: [f64; 2],
    /// The first date of each lane.
    starts: Lanes,
    /// z from `reach` rows before that date on, and 0 outside the sample.
    window: Batch,
    /// z on the first `reach` rows, and on the last ones backwards.
    ends: Batch,
    /// For each h, the lower triangle of Σ (z_t·z'_{t−h} + z_{t−h}·z_t'), over the rows before the date and over all.
    before: Batch,
    total: Batch,
    /// c₁, c₂ and c₁ − c₂.
    coefficients: Batch,
    shifted: Batch,
    shift_gram: Batch,
    forms: Batch,
    residuals: Batch,
    levels: Batch,
    gram: Batch,
}

fn packed(i: usize, j: usize) -> usize {
    i.max(j) * (i.max(j) + 1) / 2 + i.min(j)
}

/// The share of its squares that the residual of `fit` keeps with a break at each of the `dates`, and its t-ratio.
pub(super) fn search(
    model: BreakModel,
    fit: &LeastSquares<'_>,
    diff_lags: usize,
    dates: Range<usize>,
) -> [Vec<f64>; 2] {
    let length = dates.len().div_ceil(LANES);
    let mut sums = ResidualSums::new(model, fit, diff_lags + 1, &dates);
    let mut found = [(); 2].map(|()| vec![0.0; length * LANES]);
    vectorised(
        #[inline(always)]
        || {
            for step in 0..length {
                let values = [sums.fit(step), sums.t_ratio(step)];
                for (found, values) in found.iter_mut().zip(values) {
                    (0..LANES).for_each(|lane| found[lane * length + step] = values.0[lane]);
                }
                sums.advance(step);
            }
        },
    );
    found.iter_mut().for_each(|values| values.truncate(dates.len()));
    found
}

impl ResidualSums {
    fn new(model: BreakModel, fit: &LeastSquares<'_>, reach: usize, dates: &Range<usize>) -> Self {
        let z: Mat<f64> = Sandwich::new(fit.columns.to_matrix(), &fit.factor).orthonormal;
        let ((rows, width), length) = (z.shape(), dates.len().div_ceil(LANES));
        let (start, pairs) = (|lane: usize| (dates.start + lane * length).min(rows), packed(width, 0));
        let (mut window, mut ends) = (Batch::zeros(length + 2 * reach, width), Batch::zeros(2 * reach, width));
        let (mut before, mut total) = (Batch::zeros(reach + 1, pairs), Batch::zeros(reach + 1, pairs));
        for i in 0..width {
            let own = z.col_as_slice(i);
            for row in 0..length + 2 * reach {
                let value = |lane: usize| own.get((start(lane) + row).wrapping_sub(reach)).copied().unwrap_or(0.0);
                window[(row, i)] = Lanes::from_fn(value);
            }
            for row in 0..reach {
                (ends[(row, i)], ends[(reach + row, i)]) = (Lanes::splat(own[row]), Lanes::splat(own[rows - 1 - row]));
            }
            for (lag, j) in (0..=reach).flat_map(|lag| (0..width).map(move |j| (lag, j))) {
                let (mut sum, mut done, times) = (0.0, lag, if i == j { 2.0 } else { 1.0 });
                let mut up_to = |end: usize| {
                    let from = std::mem::replace(&mut done, end.max(lag));
                    sum += times * dot(&own[from..done], &z.col_as_slice(j)[from - lag..]);
                    sum
                };
                before[(lag, packed(i, j))] += Lanes::from_fn(|lane| up_to(start(lane)));
                total[(lag, packed(i, j))] += Lanes::splat(up_to(rows));
            }
        }
        let (lower, changing) = (fit.factor.lower(), model.changing());
        Self {
            model,
            rows,
            reach,
            trend: [lower[(1, 0)] / lower[(0, 0)], lower[(1, 1)] / lower[(0, 0)]],
            starts: Lanes::from_fn(|lane| start(lane) as f64),
            window,
            ends,
            before,
            total,
            coefficients: Batch::zeros(3, width),
            shifted: Batch::zeros(changing, width),
            shift_gram: Batch::zeros(changing, changing),
            forms: Batch::zeros(2, pairs),
            residuals: Batch::zeros(4, reach),
            levels: Batch::zeros(reach + 1, reach + 1),
            gram: Batch::zeros(reach + 1, reach + 1),
        }
    }

    /// Regresses on the columns that shift, before the break. Sets the coefficients, and returns the squares.
    #[inline(always)]
    fn fit(&mut self, step: usize) -> Lanes {
        let Self { before, shifted, shift_gram: gram, coefficients, .. } = self;
        let (changing, last) = (self.model.changing(), shifted.row(0).len() - 1);
        let is_kink = self.model.shift == Shift::Trend;
        // A broken trend without a jump is the combination of the first two columns that is 0 on the last old row.
        let kink = [Lanes::splat(self.trend[0] - step as f64) - self.starts, Lanes::splat(self.trend[1])];
        for i in 0..changing {
            for j in 0..=last {
                let own = before[(0, packed(i, j))];
                shifted[(i, j)] = if is_kink { kink[0] * own + kink[1] * before[(0, packed(1, j))] } else { own } * 0.5;
            }
        }
        let product = |i: usize, j: usize| if is_kink { Lanes::dot(&kink, shifted.row(0)) } else { shifted[(i, j)] };
        for i in 0..changing {
            for j in 0..=i {
                gram[(i, j)] = product(i, j) - Lanes::dot(&shifted.row(i)[..last], shifted.row(j));
            }
        }
        gram.cholesky(0..changing);
        let (shift, mut squares) = (coefficients.row_mut(2), Lanes::splat(1.0));
        for i in 0..changing {
            gram[(i, i)] = unless_collinear(gram[(i, i)] * gram[(i, i)], product(i, i)).map(f64::sqrt);
            shift[i] = (shifted[(i, last)] - Lanes::dot(&gram.row(i)[..i], shift)) / gram[(i, i)];
            squares = squares - shift[i] * shift[i];
        }
        for i in (0..changing).rev() {
            for j in i + 1..changing {
                shift[i] = shift[i] - gram[(j, i)] * shift[j];
            }
            shift[i] = shift[i] / gram[(i, i)];
        }
        for j in 0..last {
            coefficients[(1, j)] = Lanes::ZERO;
            for i in 0..changing {
                coefficients[(1, j)] = coefficients[(2, i)].mul_add(shifted[(i, j)], coefficients[(1, j)]);
            }
        }
        coefficients[(1, last)] = Lanes::splat(1.0);
        let first = coefficients[(2, 0)];
        if is_kink {
            (coefficients[(2, 0)], coefficients[(2, 1)]) = (first * kink[0], first * kink[1]);
        }
        for j in 0..=last {
            coefficients[(2, j)] =
                if j < changing || (is_kink && j == 1) { -coefficients[(2, j)] } else { Lanes::ZERO };
            coefficients[(0, j)] = coefficients[(1, j)] + coefficients[(2, j)];
        }
        squares
    }

    /// Sets the lower triangle of Σ e_{t−i}·e_{t−j}, over the rows that have all lags.
    #[inline(always)]
    fn multiply_lags(&mut self, step: usize) {
        let Self { coefficients, forms, residuals, levels, window, ends, .. } = self;
        let (reach, date) = (self.reach, self.starts + Lanes::splat(step as f64));
        let [old, new, gap] = [coefficients.row(0), coefficients.row(1), coefficients.row(2)];
        for i in 0..old.len() {
            for j in 0..=i {
                let times = if i == j { 0.5 } else { 1.0 };
                forms[(1, packed(i, j))] = new[i] * new[j] * times;
                forms[(0, packed(i, j))] = old[i] * old[j] * times - forms[(1, packed(i, j))];
            }
        }
        let (head, tail, after, missed) = (0, 1, 2, 3);
        for i in 0..reach {
            for (side, row, z) in [(head, i, ends.row(i)), (tail, self.rows - 1 - i, ends.row(reach + i))] {
                let is_old = date.map(|date| f64::from((row as f64) < date));
                residuals[(side, i)] = Lanes::dot(z, new) + is_old * Lanes::dot(z, gap);
            }
            residuals[(after, i)] = Lanes::dot(window.row(step + reach + i), new);
            residuals[(missed, i)] = Lanes::dot(window.row(step + i), gap);
        }
        let [head, tail, after, missed] =
            [residuals.row(head), residuals.row(tail), residuals.row(after), residuals.row(missed)];
        for lag in 0..=reach {
            let whole = Lanes::dot(forms.row(0), self.before.row(lag)) + Lanes::dot(forms.row(1), self.total.row(lag));
            levels[(lag, 0)] = whole + Lanes::dot(after, &missed[reach - lag..]) - Lanes::dot(&head[lag..], head);
        }
        for i in 0..reach {
            for j in 0..=i {
                levels[(i + 1, j + 1)] = levels[(i, j)] + head[reach - 1 - i] * head[reach - 1 - j] - tail[i] * tail[j];
            }
        }
    }

    /// The t-ratio of e_{t−1}, from the factor of \[Δe_{t−1}, …, e_{t−1}, Δe_t\].
    #[inline(always)]
    fn t_ratio(&mut self, step: usize) -> Lanes {
        self.multiply_lags(step);
        let (levels, gram, reach) = (&self.levels, &mut self.gram, self.reach);
        let (level, target) = (reach - 1, reach);
        let of = |i: usize, j: usize| levels[(i.max(j), i.min(j))];
        for i in 0..=reach {
            let own = if i == target { 0 } else { i + 1 };
            for j in 0..=i {
                let other = if j == target { 0 } else { j + 1 };
                gram[(i, j)] = match (i == level, j == level) {
                    (true, true) => of(1, 1),
                    (true, false) => of(1, other) - of(1, other + 1),
                    (false, true) => of(own, 1) - of(own + 1, 1),
                    _ => (of(own, other) - of(own + 1, other)) - (of(own, other + 1) - of(own + 1, other + 1)),
                };
            }
        }
        gram.cholesky(0..reach + 1);
        gram[(target, level)] / gram[(target, target)] * ((self.rows - 2 * reach) as f64).sqrt()
    }

    /// Moves the row of this date into the old regime.
    #[inline(always)]
    fn advance(&mut self, step: usize) {
        let now = self.window.row(step + self.reach);
        for lag in 0..=self.reach {
            let (past, mut sums) = (self.window.row(step + self.reach - lag), self.before.row_mut(lag).iter_mut());
            for i in 0..now.len() {
                for (j, sum) in (0..=i).zip(&mut sums) {
                    *sum = now[i].mul_add(past[j], now[j].mul_add(past[i], *sum));
                }
            }
        }
    }
}
