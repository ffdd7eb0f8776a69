//! Polynomial kernel correlations of many subsets of the same inputs.
//!
//! Without a penalty, only the span of a kernel's features counts, and a polynomial's is that of the monomials.
//! One Gram matrix of them serves every subset, which then costs nothing in the number of rows.

use coint_core::Panel;
use coint_linalg::{Blocks, Canonical, Factor, Mat, add_gram, mean};
use std::collections::BTreeMap;

const CHUNK_ROWS: usize = 512;

/// The columns whose product it is, in increasing order and with repeats.
type Monomial = Vec<usize>;

/// All monomials of degree 1 to `degree` in the sorted `columns`.
fn monomials(columns: &[usize], degree: u32) -> Vec<Monomial> {
    let raised = |lower: &Vec<Monomial>| {
        let next = |own: &Monomial| {
            let later = columns.iter().filter(|&column| Some(column) >= own.last());
            later.map(|&column| [&own[..], &[column]].concat()).collect::<Vec<_>>()
        };
        Some(lower.iter().flat_map(next).collect())
    };
    std::iter::successors(Some(vec![vec![]]), raised).skip(1).take(degree as usize).flatten().collect()
}

/// The mean of a column, and the reciprocal of its standard deviation.
pub(crate) fn standardisation(values: &[f64]) -> (f64, f64) {
    let centre = mean(values);
    let variance = values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / values.len() as f64;
    (centre, variance.sqrt().recip())
}

/// The Gram matrix of the monomials in some sets of standardised columns.
pub(crate) struct Monomials {
    degree: u32,
    positions: BTreeMap<Monomial, usize>,
    gram: Mat<f64>,
}

impl Monomials {
    pub fn new<'a>(
        panel: &Panel,
        standardisation: &[(f64, f64)],
        sets: impl Iterator<Item = &'a Vec<usize>>,
        degree: u32,
    ) -> Self {
        let mut positions: BTreeMap<Monomial, usize> =
            sets.flat_map(|set| monomials(set, degree)).chain([vec![]]).map(|monomial| (monomial, 0)).collect();
        positions.values_mut().enumerate().for_each(|(i, position)| *position = i);
        // In sorted order, a monomial comes after the one that lacks its last factor, and the constant first.
        let step = |monomial: &Monomial| {
            let (&column, parent) = monomial.split_last()?;
            let (centre, scale) = standardisation[column];
            Some((positions[parent], panel.column(column), centre, scale))
        };
        let (steps, width): (Vec<_>, _) = (positions.keys().filter_map(step).collect(), positions.len());
        let (mut gram, mut chunk) = (Mat::zeros(width, width), vec![1.0; CHUNK_ROWS * width]);
        for first in (0..panel.rows()).step_by(CHUNK_ROWS) {
            for (i, &(parent, values, centre, scale)) in steps.iter().enumerate() {
                let (earlier, own) = chunk.split_at_mut((i + 1) * CHUNK_ROWS);
                for ((out, factor), value) in
                    own.iter_mut().zip(&earlier[parent * CHUNK_ROWS..][..CHUNK_ROWS]).zip(&values[first..])
                {
                    *out = factor * (value - centre) * scale;
                }
            }
            let rows = coint_linalg::MatRef::from_column_major_slice(&chunk, CHUNK_ROWS, width);
            add_gram(gram.as_mut(), rows.subrows(0, CHUNK_ROWS.min(panel.rows() - first)), 1.0);
        }
        Self { degree, positions, gram }
    }

    /// The first canonical correlation between two of the sets; `None` if their monomials are nearly dependent.
    pub fn correlation(&self, left: &[usize], right: &[usize]) -> Option<f64> {
        let [left, right] = [left, right].map(|set| monomials(set, self.degree));
        let (narrow, wide) = if left.len() <= right.len() { (left, right) } else { (right, left) };
        let picks: Vec<usize> = [vec![]].iter().chain(&narrow).chain(&wide).map(|own| self.positions[own]).collect();
        let entry = |i: usize, j: usize| self.gram[(picks[i].max(picks[j]), picks[i].min(picks[j]))];
        let factor = Factor::of_gram(Mat::from_fn(picks.len(), picks.len(), entry))?;
        let blocks = Blocks { regressors: 1, left: narrow.len(), right: wide.len() };
        Some(Canonical::new(&factor, blocks).eigenvalues()[0].sqrt())
    }
}
