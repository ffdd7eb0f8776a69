use super::{Lanes, Vector, one_at_a_time, vectorised};
use std::ops::{Index, IndexMut, Range};

/// Repeats its body for each row or column of the largest tile.
macro_rules! each_index {
    (|$index:ident| $body:expr) => {
        each_index!($index, $body, 0 1 2 3 4)
    };
    ($index:ident, $body:expr, $($value:literal)*) => {{
        $({
            let $index: usize = $value;
            $body;
        })*
    }};
}

/// One matrix in each lane, stored by rows.
#[derive(Debug, Clone)]
pub struct Batch<V = Lanes> {
    columns: usize,
    entries: Vec<V>,
}

impl<V: Vector> Batch<V> {
    /// Matrices of zeros, in either precision.
    pub fn blank(rows: usize, columns: usize) -> Self {
        Self { columns, entries: vec![V::ZERO; rows * columns] }
    }

    /// Sets every entry to zero.
    pub fn clear(&mut self) {
        self.entries.fill(V::ZERO);
    }

    /// Copies matrices of the same shape.
    pub fn copy_from(&mut self, other: &Self) {
        self.entries.copy_from_slice(&other.entries);
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[V] {
        &self.entries[row * self.columns..][..self.columns]
    }

    /// One row, to write.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [V] {
        &mut self.entries[row * self.columns..][..self.columns]
    }

    /// Works through the largest tiles whose sums fit the registers. The sums do not depend on the tiling.
    #[inline(always)]
    pub(super) fn add_products(&mut self, x: &Self, y: &Self, rows: usize, is_gram: bool) {
        let (tall, wide) = if super::lanes::registers() >= 32 { (5, 5) } else { (3, 2) };
        vectorised(
            #[inline(always)]
            || {
                for strip in even_parts(x.columns, tall) {
                    match strip.len() {
                        5 => self.add_strip::<5>(x, y, rows, strip.start, wide, is_gram),
                        4 => self.add_strip::<4>(x, y, rows, strip.start, wide, is_gram),
                        3 => self.add_strip::<3>(x, y, rows, strip.start, wide, is_gram),
                        2 => self.add_strip::<2>(x, y, rows, strip.start, wide.max(3), is_gram),
                        _ => self.add_strip::<1>(x, y, rows, strip.start, wide, is_gram),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_strip<const HEIGHT: usize>(
        &mut self,
        x: &Self,
        y: &Self,
        rows: usize,
        i: usize,
        wide: usize,
        is_gram: bool,
    ) {
        for tile in even_parts(if is_gram { i } else { y.columns }, wide) {
            match tile.len() {
                5 => self.add_tile::<HEIGHT, 5, false>(x, y, rows, i, tile.start),
                4 => self.add_tile::<HEIGHT, 4, false>(x, y, rows, i, tile.start),
                3 => self.add_tile::<HEIGHT, 3, false>(x, y, rows, i, tile.start),
                2 => self.add_tile::<HEIGHT, 2, false>(x, y, rows, i, tile.start),
                _ => self.add_tile::<HEIGHT, 1, false>(x, y, rows, i, tile.start),
            }
        }
        if is_gram {
            self.add_tile::<HEIGHT, HEIGHT, true>(x, x, rows, i, i);
        }
    }

    #[inline(always)]
    fn add_tile<const HEIGHT: usize, const WIDTH: usize, const IS_TRIANGLE: bool>(
        &mut self,
        x: &Self,
        y: &Self,
        rows: usize,
        i: usize,
        j: usize,
    ) {
        // Below optimisation level 3, loops over a large tile would stay loops, and its sums would stay in memory.
        macro_rules! each_entry {
            (|$a:ident, $b:ident| $body:expr) => {
                each_index!(|$a| each_index!(|$b| if $a < HEIGHT && $b < WIDTH && (!IS_TRIANGLE || $b <= $a) {
                    $body
                }))
            };
        }
        let mut sums = [[V::ZERO; WIDTH]; HEIGHT];
        let (mut x_at, mut y_at) = (i, j);
        let (x_entries, y_entries, x_step, y_step) = (&x.entries[..], &y.entries[..], x.columns, y.columns);
        for _ in 0..rows {
            let (x_row, y_row) = (&x_entries[x_at..][..HEIGHT], &y_entries[y_at..][..WIDTH]);
            each_entry!(|a, b| sums[a][b] = x_row[a].fused(y_row[b], sums[a][b]));
            (x_at, y_at) = (x_at + x_step, y_at + y_step);
        }
        let (step, tile) = (self.columns, &mut self.entries[i * self.columns + j..]);
        each_entry!(|a, b| tile[a * step + b] = tile[a * step + b].plus(sums[a][b]));
    }

    /// Adds X'X over the first `rows` rows of X to the lower triangle.
    pub fn add_gram(&mut self, x: &Self, rows: usize) {
        V::add_products(self, x, x, rows, true);
    }

    /// Adds X'Y over the first `rows` rows of X and Y.
    pub fn add_cross(&mut self, x: &Self, y: &Self, rows: usize) {
        V::add_products(self, x, y, rows, false);
    }
}

/// 0 … `length` in the fewest parts of at most `longest`. They differ by one at most, since a narrow tile is slow.
#[inline(always)]
fn even_parts(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let count = length.div_ceil(longest);
    let (size, longer) = (length / count.max(1), length % count.max(1));
    (0..count).map(move |part| part * size + part.min(longer)..(part + 1) * size + (part + 1).min(longer))
}

impl Batch {
    /// Matrices of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::blank(rows, columns)
    }

    /// Sets the lower triangle to the sum of the parts of `sums`.
    pub fn set_lower<V: Vector>(&mut self, sums: &Batch<V>) {
        vectorised(
            #[inline(always)]
            || {
                for i in 0..self.columns {
                    for (entry, sum) in self.row_mut(i)[..=i].iter_mut().zip(sums.row(i)) {
                        one_at_a_time();
                        *entry = sum.total();
                    }
                }
            },
        );
    }

    /// The [`condition`](crate::condition) of each of these Cholesky factors.
    pub fn condition(&self) -> Lanes {
        let start = crate::decompose::patternless(self.columns, 0);
        let mut vector: Vec<Lanes> = start.col_as_slice(0).iter().map(|&entry| Lanes::splat(entry)).collect();
        let mut scales = vec![[Lanes::ZERO; 2]; self.columns];
        vectorised(
            #[inline(always)]
            || {
                for (i, scales) in scales.iter_mut().enumerate() {
                    let row = &self.row(i)[..=i];
                    *scales = [Lanes::dot(row, row).map(f64::sqrt), row[i].map(f64::recip)];
                }
                let mut squares = [Lanes::ZERO; 2];
                for square in &mut squares {
                    for (i, &[length, inverse]) in scales.iter().enumerate() {
                        vector[i] = (vector[i] * length - Lanes::dot(&self.row(i)[..i], &vector)) * inverse;
                    }
                    for (i, &[length, inverse]) in scales.iter().enumerate().rev() {
                        let own = vector[i] * inverse;
                        for (entry, factor) in vector[..i].iter_mut().zip(self.row(i)) {
                            one_at_a_time();
                            *entry = (-own).mul_add(*factor, *entry);
                        }
                        vector[i] = own * length;
                    }
                    *square = Lanes::dot(&vector, &vector);
                }
                (squares[1] / squares[0]).map(f64::sqrt)
            },
        )
    }

    /// Replaces the lower triangle of the diagonal block `block` by its Cholesky factor.
    pub fn cholesky(&mut self, block: Range<usize>) {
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
