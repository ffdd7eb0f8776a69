use super::{Batch, LANES, Lanes, one_at_a_time, vectorised};
use std::array::from_fn;

/// So many groups of eigenvalues are bisected together.
const GROUPS: usize = 3;

/// Symmetric tridiagonal matrices, and single eigenvalues of them by bisection on Sturm's sequence.
#[derive(Debug, Clone)]
pub struct Tridiagonal {
    /// The diagonal.
    pub diagonal: Vec<Lanes>,
    /// Entry i is the square of the element left of diagonal i; entry 0 is zero.
    pub beside_squared: Vec<Lanes>,
    scale: Lanes,
    reflector: Vec<Lanes>,
    image: Vec<Lanes>,
}

impl Tridiagonal {
    /// Matrices of zeros.
    pub fn new(order: usize) -> Self {
        let zeros = || vec![Lanes::ZERO; order];
        Self { diagonal: zeros(), beside_squared: zeros(), scale: Lanes::splat(1.0), reflector: vec![], image: vec![] }
    }

    /// Reduces the symmetric `matrix`, given by its lower triangle and overwritten, by Householder reflections.
    pub(super) fn reduce(&mut self, matrix: &mut Batch) {
        let order = self.diagonal.len();
        self.reflector.resize(order, Lanes::ZERO);
        self.image.resize(order, Lanes::ZERO);
        vectorised(
            #[inline(always)]
            || {
                for last in (0..order).rev() {
                    let (v, w) = (&mut self.reflector[..last], &mut self.image[..last]);
                    v.copy_from_slice(&matrix.row(last)[..last]);
                    self.diagonal[last] = matrix[(last, last)];
                    self.beside_squared[last] = Lanes::dot(v, v);
                    if last >= 2 {
                        reflect(matrix, v, w, self.beside_squared[last]);
                    }
                }
            },
        );
        self.normalise();
    }

    /// Scales the spectrum into [−1, 1]. Call it once after the entries are written.
    pub fn normalise(&mut self) {
        vectorised(
            #[inline(always)]
            || {
                let larger = |a: f64, b: f64| if a > b { a } else { b };
                let (mut centre, mut beside) = (Lanes::splat(1e-150), Lanes::ZERO);
                for (d, b) in self.diagonal.iter().zip(&self.beside_squared) {
                    one_at_a_time();
                    (centre, beside) = (centre.zip(d.map(f64::abs), larger), beside.zip(*b, larger));
                }
                self.scale = centre + beside.map(f64::sqrt) * 2.0;
                let inverse = self.scale.map(f64::recip);
                for (d, b) in self.diagonal.iter_mut().zip(&mut self.beside_squared) {
                    one_at_a_time();
                    // The floor keeps the sequence alive past an exact zero, and moves no eigenvalue.
                    (*d, *b) = (*d * inverse, (*b * inverse * inverse).zip(Lanes::splat(1e-34), larger));
                }
            },
        );
    }

    /// In each lane the eigenvalue with `index[lane]` larger ones, to `bits` bits of the matrix norm.
    pub fn eigenvalues(&self, index: [usize; LANES], bits: usize) -> Lanes {
        self.bisect([index], Lanes::ZERO, Lanes::splat(1.0), bits)[0]
    }

    /// The `count` largest eigenvalues, to full precision, of a matrix that is the same in every lane.
    pub fn largest_of_copies(&self, count: usize) -> Vec<f64> {
        let mut values = vec![0.0; count];
        self.fill_largest(0, &mut values);
        values
    }

    fn fill_largest(&self, first: usize, values: &mut [f64]) {
        if values.len() > 16 * LANES {
            let (upper, lower) = values.split_at_mut((values.len() / 2).next_multiple_of(GROUPS * LANES));
            let middle = first + upper.len();
            return crate::blocked::both(|| self.fill_largest(first, upper), || self.fill_largest(middle, lower));
        }
        // A sequence waits on its own last term, so several groups take no longer than one.
        for (groups, first) in values.chunks_mut(GROUPS * LANES).zip((first..).step_by(GROUPS * LANES)) {
            let indices: [_; GROUPS] = from_fn(|group| from_fn(|lane| first + group * LANES + lane));
            let found: &[Lanes] = match groups.len() {
                ..=LANES => &[self.eigenvalues(indices[0], 52)],
                _ => &self.bisect::<GROUPS>(indices, Lanes::ZERO, Lanes::splat(1.0), 52),
            };
            groups.iter_mut().zip(found.iter().flat_map(|group| group.0)).for_each(|(value, found)| *value = found);
        }
    }

    /// The eigenvalue with `index` larger ones, known to lie between `low` and `high`, to `bits` bits of that gap.
    pub fn eigenvalue_between(&self, index: usize, low: f64, high: f64, bits: usize) -> Lanes {
        let scaled = |value: f64| Lanes::splat(value) / self.scale;
        self.bisect([[index; LANES]], scaled((low + high) / 2.0), scaled((high - low) / 2.0), bits)[0]
    }

    fn bisect<const N: usize>(
        &self,
        index: [[usize; LANES]; N],
        centre: Lanes,
        mut radius: Lanes,
        bits: usize,
    ) -> [Lanes; N] {
        vectorised(
            #[inline(always)]
            || {
                let mut centres = [centre; N];
                for _ in 0..bits {
                    let above = self.count_above(centres);
                    radius = radius * 0.5;
                    for n in 0..N {
                        let (above, index) = (above[n], index[n]);
                        centres[n] +=
                            Lanes::from_fn(|i| if above[i] > index[i] as u64 { radius.0[i] } else { -radius.0[i] });
                    }
                }
                for centre in &mut centres {
                    *centre = *centre * self.scale;
                }
                centres
            },
        )
    }

    /// Sign changes among the leading minors of xI − T. The recurrence needs no division but a rare rescaling.
    #[inline(always)]
    fn count_above<const N: usize>(&self, x: [Lanes; N]) -> [[u64; LANES]; N] {
        let (mut before, mut minor, mut count) = ([Lanes::ZERO; N], [Lanes::splat(1.0); N], [[0; LANES]; N]);
        for (diagonal, beside) in self.diagonal.chunks(16).zip(self.beside_squared.chunks(16)) {
            for (d, b) in diagonal.iter().zip(beside) {
                for n in 0..N {
                    (before[n], minor[n]) = (minor[n], (x[n] - *d).mul_add(minor[n], -(*b * before[n])));
                    let changes = minor[n].sign_changes(before[n]);
                    for lane in 0..LANES {
                        count[n][lane] += changes[lane];
                    }
                }
            }
            for n in 0..N {
                let inverse = minor[n].zip(before[n], |a, b| 1.0 / (a.abs() + b.abs()));
                (before[n], minor[n]) = (before[n] * inverse, minor[n] * inverse);
            }
        }
        count
    }
}

/// Applies to both sides of `matrix` the reflection that maps `v` onto its last axis.
#[inline(always)]
fn reflect(matrix: &mut Batch, v: &mut [Lanes], w: &mut [Lanes], length_squared: Lanes) {
    let last = v.len() - 1;
    let length = length_squared.map(f64::sqrt).zip(v[last], f64::copysign);
    let weight = v[last].mul_add(length, length_squared).map(|half| 1.0 / (half + 1e-300));
    v[last] += length;
    for i in 0..=last {
        let row = &matrix.row(i)[..=i];
        w[i] = Lanes::dot(row, v);
        for (w, entry) in w[..i].iter_mut().zip(row) {
            one_at_a_time();
            *w = entry.mul_add(v[i], *w);
        }
    }
    let along = Lanes::dot(v, w) * weight * 0.5;
    for (w, v) in w.iter_mut().zip(&*v) {
        one_at_a_time();
        *w = (*w - along * *v) * weight;
    }
    for i in 0..=last {
        let (v_i, w_i) = (-v[i], -w[i]);
        for ((entry, v), w) in matrix.row_mut(i)[..=i].iter_mut().zip(&*v).zip(&*w) {
            one_at_a_time();
            *entry = v_i.mul_add(*w, w_i.mul_add(*v, *entry));
        }
    }
}
