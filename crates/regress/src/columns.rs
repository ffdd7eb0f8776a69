use crate::Column;
use coint_core::{Error, Result};
use coint_linalg::{Factor, Implied, Mat, add_gram, solve_lower_in_place};
use std::ops::Range;

/// Rows are written out so many at a time, which stay in the cache.
const CHUNK_ROWS: usize = 512;
/// Fewer lagged columns than this are multiplied out as fast as they are left out.
const FEW_LAGGED: usize = 32;

/// Columns over a range of rows, each of which may have a weight. A row of weight 0 is no observation.
#[derive(Debug, Clone)]
pub struct Columns<'a> {
    /// The columns, in the order in which they are regressed out.
    pub columns: Vec<Column<'a>>,
    /// The rows of the series that they cover.
    pub rows: Range<usize>,
    /// What each of those rows is multiplied by.
    pub weights: Option<&'a [f64]>,
}

impl<'a> Columns<'a> {
    /// Columns without weights.
    pub fn new(columns: Vec<Column<'a>>, rows: Range<usize>) -> Self {
        Self { columns, rows, weights: None }
    }

    /// The same with one weight for each row, or with none.
    pub fn weighted(self, weights: Option<&'a [f64]>) -> Self {
        assert!(weights.is_none_or(|weights| weights.len() == self.rows.len()), "one weight for each row");
        Self { weights, ..self }
    }

    /// The number of rows that count, T.
    pub fn observations(&self) -> usize {
        self.weights.map_or(self.rows.len(), |weights| weights.iter().filter(|&&weight| weight > 0.0).count())
    }

    /// Writes one weighted column, from the `first` of the rows on.
    pub fn write(&self, column: usize, first: usize, out: &mut [f64]) {
        self.columns[column].write(self.rows.start + first, out);
        out.iter_mut()
            .zip(self.weights.map_or(&[][..], |weights| &weights[first..]))
            .for_each(|(out, weight)| *out *= weight);
    }

    /// A `part` of the weighted rows, counted from the first.
    pub fn matrix(&self, part: Range<usize>) -> Mat<f64> {
        let mut matrix = Mat::zeros(part.len(), self.columns.len());
        (0..self.columns.len()).for_each(|j| self.write(j, part.start, matrix.col_as_slice_mut(j)));
        matrix
    }

    /// All weighted rows.
    pub fn to_matrix(&self) -> Mat<f64> {
        self.matrix(0..self.rows.len())
    }

    /// A `part` of the weighted rows in short pieces, each with the number of its first row.
    pub fn chunks(&self, part: Range<usize>) -> impl Iterator<Item = (usize, Mat<f64>)> {
        part.clone().step_by(CHUNK_ROWS).map(move |first| (first, self.matrix(first..part.end.min(first + CHUNK_ROWS))))
    }

    /// All weighted rows in short pieces that are transposed, so that the values of one row lie together.
    pub fn by_rows(&self) -> impl Iterator<Item = Mat<f64>> {
        self.chunks(0..self.rows.len()).map(|(_, rows)| rows.transpose().to_owned())
    }

    /// The same for the orthonormal columns XL⁻ᵀ, where L is their `factor`.
    pub fn orthonormal_by_rows(&self, factor: &Factor) -> impl Iterator<Item = Mat<f64>> {
        self.chunks(0..self.rows.len()).map(|(_, mut rows)| {
            solve_lower_in_place(factor.lower(), rows.as_mut().transpose_mut());
            rows.transpose().to_owned()
        })
    }

    /// The lower triangle of the cross-products over a `part` of the rows.
    pub fn gram(&self, part: Range<usize>) -> Mat<f64> {
        let mut gram = Mat::zeros(self.columns.len(), self.columns.len());
        self.chunks(part).for_each(|(_, rows)| add_gram(gram.as_mut(), rows.as_ref(), 1.0));
        gram
    }

    /// The triangular factor of the weighted columns. A dependency is refused by name.
    pub fn factor(&self) -> Result<Factor> {
        self.factor_with(None)
    }

    /// The same, where each column of `block` is the one so many `places` before it, lagged once more. Without weights
    /// their cross-products differ by the first and the last row alone, so the work is linear in the lags.
    pub fn factor_of_lags(&self, block: Range<usize>, places: usize) -> Result<Factor> {
        if self.weights.is_some() || block.len() < FEW_LAGGED {
            return self.factor();
        }
        let (first, last) = (self.matrix(0..1), self.matrix(self.rows.len() - 1..self.rows.len()));
        let complete = |gram: &mut Mat<f64>| {
            for (i, j) in block.clone().flat_map(|j| (j..block.end).map(move |i| (i, j))) {
                let ends = first[(0, i)] * first[(0, j)] - last[(0, i - places)] * last[(0, j - places)];
                gram[(i, j)] = gram[(i - places, j - places)] + ends;
            }
        };
        self.factor_with(Some(Implied { block: block.clone(), complete: &complete }))
    }

    /// The same, where a block of the cross-products is `implied` by the others.
    pub fn factor_with(&self, implied: Option<Implied<'_>>) -> Result<Factor> {
        let sizes: Vec<f64> =
            self.columns.iter().map(|column| column.series().map_or(0.0, |series| series.size)).collect();
        Factor::streamed(self.rows.len(), &sizes, &|column, first, out| self.write(column, first, out), implied)
            .map_err(|cause| Error::dependent(&cause, |j| Some(self.columns[j].series()?.name)))
    }
}
