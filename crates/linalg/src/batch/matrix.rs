use super::{Lanes, vectorised};
use std::ops::{Index, IndexMut};

/// One matrix in each lane, stored by rows.
#[derive(Debug, Clone)]
pub struct Batch {
    columns: usize,
    entries: Vec<Lanes>,
}

impl Batch {
    /// Matrices of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, entries: vec![Lanes::ZERO; rows * columns] }
    }

    /// Sets every entry to zero.
    pub fn clear(&mut self) {
        self.entries.fill(Lanes::ZERO);
    }

    /// Copies matrices of the same shape.
    pub fn copy_from(&mut self, other: &Self) {
        self.entries.copy_from_slice(&other.entries);
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.entries[row * self.columns..][..self.columns]
    }

    /// One row, to write.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Lanes] {
        &mut self.entries[row * self.columns..][..self.columns]
    }

    /// Adds X'Y over the first `rows` rows of X and Y.
    pub fn add_cross(&mut self, x: &Self, y: &Self, rows: usize) {
        self.add_products(x, y, rows, |_| y.columns);
    }

    /// Adds X'X over the first `rows` rows of X to the lower triangle.
    pub fn add_gram(&mut self, x: &Self, rows: usize) {
        self.add_products(x, x, rows, |end| end);
    }

    /// Works through the largest tiles whose sums fit the registers. The sums do not depend on the tiling.
    #[inline(always)]
    fn add_products(&mut self, x: &Self, y: &Self, rows: usize, width_up_to: impl Fn(usize) -> usize) {
        let (tall, wide) = if super::lanes::registers() >= 32 { (4, 4) } else { (3, 2) };
        vectorised(
            #[inline(always)]
            || {
                for i in (0..x.columns).step_by(tall) {
                    let end = x.columns.min(i + tall);
                    match end - i {
                        4 => self.add_strip::<4>(x, y, rows, i, width_up_to(end), wide),
                        3 => self.add_strip::<3>(x, y, rows, i, width_up_to(end), wide),
                        2 => self.add_strip::<2>(x, y, rows, i, width_up_to(end), wide),
                        _ => self.add_strip::<1>(x, y, rows, i, width_up_to(end), wide),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_strip<const HEIGHT: usize>(&mut self, x: &Self, y: &Self, rows: usize, i: usize, width: usize, wide: usize) {
        let mut j = 0;
        while j < width {
            j += match wide.min(width - j) {
                4 => self.add_tile::<HEIGHT, 4>(x, y, rows, i, j),
                2 | 3 => self.add_tile::<HEIGHT, 2>(x, y, rows, i, j),
                _ => self.add_tile::<HEIGHT, 1>(x, y, rows, i, j),
            };
        }
    }

    /// Returns its width.
    #[inline(always)]
    fn add_tile<const HEIGHT: usize, const WIDTH: usize>(
        &mut self,
        x: &Self,
        y: &Self,
        rows: usize,
        i: usize,
        j: usize,
    ) -> usize {
        let mut sums = [[Lanes::ZERO; WIDTH]; HEIGHT];
        let x_rows = x.entries[..rows * x.columns].chunks_exact(x.columns);
        for (x_row, y_row) in x_rows.zip(y.entries.chunks_exact(y.columns)) {
            let (x_row, y_row) = (&x_row[i..i + HEIGHT], &y_row[j..j + WIDTH]);
            for a in 0..HEIGHT {
                for b in 0..WIDTH {
                    sums[a][b] = x_row[a].mul_add(y_row[b], sums[a][b]);
                }
            }
        }
        for a in 0..HEIGHT {
            for b in 0..WIDTH {
                self[(i + a, j + b)] += sums[a][b];
            }
        }
        WIDTH
    }

    /// Replaces the lower triangle of the diagonal block `block` by its Cholesky factor.
    pub fn cholesky(&mut self, block: std::ops::Range<usize>) {
        vectorised(
            #[inline(always)]
            || {
                let start = block.start;
                for j in block.clone() {
                    let done = &self.row(j)[start..j];
                    let pivot = (self[(j, j)] - Lanes::dot(done, done)).map(f64::sqrt);
                    self[(j, j)] = pivot;
                    let inverse = pivot.map(f64::recip);
                    for i in j + 1..block.end {
                        let sum = Lanes::dot(&self.row(i)[start..j], &self.row(j)[start..j]);
                        self[(i, j)] = (self[(i, j)] - sum) * inverse;
                    }
                }
            },
        );
    }
}

impl Index<(usize, usize)> for Batch {
    type Output = Lanes;
    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &Lanes {
        &self.entries[row * self.columns + column]
    }
}

impl IndexMut<(usize, usize)> for Batch {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut Lanes {
        &mut self.entries[row * self.columns + column]
    }
}
