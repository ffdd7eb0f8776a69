//! A kernel as a few explicit features, by pivoted Cholesky (Fine and Scheinberg 2001).

use coint_linalg::{Mat, MatRef, Matrix, beside, dot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The features of one block are never more than this, or a Gaussian kernel's than the second.
pub(crate) const MOST_FEATURES: usize = 1000;
const MOST_GAUSSIAN_FEATURES: usize = 150;
pub(crate) const MOST_DEGREE: u32 = 10;
const CHUNK_ROWS: usize = 2048;
const BANDWIDTH_ROWS: usize = 300;

/// The similarity between two rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kernel {
    /// x'y, which gives classical CCA.
    Linear,
    /// (x'y + 1)^degree.
    Polynomial,
    /// exp(−‖x − y‖²/(2h²)), with h the median distance between rows.
    Gaussian,
}

/// φ(x) = L⁻¹k(pivots, x), so that φ(x)'φ(y) is the kernel up to the part that the pivots miss.
#[derive(Debug, Clone)]
pub(crate) struct Features {
    kernel: Kernel,
    degree: i32,
    /// Inputs are divided by these.
    scales: Vec<f64>,
    /// A column for each pivot.
    pivots: Mat<f64>,
    lower: Mat<f64>,
}

impl Features {
    /// Picks pivots among `rows` until they explain every row. Only a chunk of rows is held at a time.
    ///
    /// Without a penalty only the span of the features counts, and that of a polynomial does not depend
    /// on units. So its inputs are then standardised, which keeps the low powers from drowning in the high ones.
    pub fn new(rows: MatRef<'_, f64>, kernel: Kernel, degree: u32, is_penalised: bool) -> Self {
        let (count, width) = rows.shape();
        let scales = match kernel {
            Kernel::Gaussian => vec![median_distance(rows) * 2f64.sqrt(); width],
            _ if is_penalised => vec![1.0; width],
            _ => rows.column_lengths().iter().map(|length| length * (width as f64 / count as f64).sqrt()).collect(),
        };
        let mut features =
            Self { kernel, degree: degree as i32, scales, pivots: Mat::zeros(width, 0), lower: Mat::zeros(0, 0) };
        let (most, tolerance) = match kernel {
            Kernel::Gaussian => (MOST_GAUSSIAN_FEATURES, 1e-5),
            _ => (Self::dimension(kernel, degree, width).min(MOST_FEATURES), 1e-11),
        };
        // Each chunk is spread over the whole sample, so the first one finds nearly all pivots.
        let chunks = count.div_ceil(CHUNK_ROWS);
        for chunk in (0..chunks).take(if kernel == Kernel::Gaussian { 4 } else { chunks }) {
            if features.count() < most {
                let points = Mat::from_fn(width, (count - chunk).div_ceil(chunks), |j, i| {
                    rows[(chunk + i * chunks, j)] / features.scales[j]
                });
                features.add_pivots(&points, most, tolerance);
            }
        }
        features
    }

    /// The dimension of a polynomial's feature space, C(width + degree, degree).
    pub fn dimension(kernel: Kernel, degree: u32, width: usize) -> usize {
        match kernel {
            Kernel::Linear => width,
            Kernel::Polynomial => {
                (1..=degree as usize).fold(1.0, |count, i| count * (width + i) as f64 / i as f64).round() as usize
            }
            Kernel::Gaussian => MOST_GAUSSIAN_FEATURES,
        }
    }

    pub fn count(&self) -> usize {
        self.pivots.ncols()
    }

    fn value(&self, product: f64, squares: f64) -> f64 {
        match self.kernel {
            Kernel::Linear => product,
            Kernel::Polynomial => (product + 1.0).powi(self.degree),
            Kernel::Gaussian => (2.0 * product - squares).exp(),
        }
    }

    /// The kernel between each column of `a` and each of `b`.
    fn between(&self, a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
        let squares =
            |points: MatRef<'_, f64>| points.col_iter().map(|point| point.squared_norm_l2()).collect::<Vec<_>>();
        let (products, a, b) = (a.t_times(b), squares(a), squares(b));
        Mat::from_fn(a.len(), b.len(), |i, j| self.value(products[(i, j)], a[i] + b[j]))
    }

    fn add_pivots(&mut self, points: &Mat<f64>, most: usize, tolerance: f64) {
        let own: Vec<f64> =
            points.col_iter().map(|point| self.value(point.squared_norm_l2(), 2.0 * point.squared_norm_l2())).collect();
        let mut found = self.lower.solve_lower(self.between(self.pivots.as_ref(), points.as_ref()));
        let mut missed: Vec<f64> = (0..own.len()).map(|i| own[i] - found.col(i).squared_norm_l2()).collect();
        while self.count() < most {
            let share = |i: usize| missed[i] / own[i].max(f64::MIN_POSITIVE);
            let Some(pivot) =
                (0..own.len()).max_by(|&a, &b| share(a).total_cmp(&share(b))).filter(|&i| share(i) > tolerance)
            else {
                return;
            };
            let (known, root, row) =
                (self.count(), missed[pivot].sqrt(), self.between(points.subcols(pivot, 1), points.as_ref()));
            let next: Vec<f64> = (0..own.len())
                .map(|i| (row[(0, i)] - dot(found.col_as_slice(i), found.col_as_slice(pivot))) / root)
                .collect();
            found.resize_with(known + 1, own.len(), |_, i| next[i]);
            missed.iter_mut().zip(&next).for_each(|(missed, next)| *missed -= next * next);
            self.lower.resize_with(known + 1, known + 1, |i, j| if i == known { found[(j, pivot)] } else { 0.0 });
            self.pivots.resize_with(points.nrows(), known + 1, |j, _| points[(j, pivot)]);
        }
    }

    /// The features of two blocks that lie side by side in `rows`, less their `means`.
    pub fn centred_pair(maps: &[Self; 2], rows: &Mat<f64>, means: &[f64]) -> Mat<f64> {
        let of = |map: &Self, rows: MatRef<'_, f64>| {
            let points = Mat::from_fn(rows.ncols(), rows.nrows(), |j, i| rows[(i, j)] / map.scales[j]);
            map.lower.solve_lower(map.between(map.pivots.as_ref(), points.as_ref()))
        };
        let [left, right] = crate::pairs::split(rows, maps[0].scales.len());
        let mut features = beside(&[of(&maps[0], left).transpose(), of(&maps[1], right).transpose()]);
        features
            .col_iter_mut()
            .zip(means)
            .for_each(|(column, mean)| column.iter_mut().for_each(|value| *value -= mean));
        features
    }
}

fn median_distance(rows: MatRef<'_, f64>) -> f64 {
    let picked: Vec<usize> = (0..rows.nrows()).step_by(rows.nrows().div_ceil(BANDWIDTH_ROWS)).collect();
    let distance = |a: usize, b: usize| {
        rows.row(a).iter().zip(rows.row(b).iter()).map(|(x, y)| (x - y) * (x - y)).sum::<f64>().sqrt()
    };
    let pairs = picked.iter().enumerate().flat_map(|(i, &a)| picked[..i].iter().map(move |&b| distance(a, b)));
    let mut distances: Vec<f64> = pairs.filter(|&distance| distance > 0.0).collect();
    distances.sort_by(f64::total_cmp);
    distances.get(distances.len() / 2).copied().unwrap_or_else(|| rows.norm_max())
}
