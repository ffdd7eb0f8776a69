//! The one place where a VECM runs forward.

use crate::Process;
use coint_linalg::batch::{Lanes, one_at_a_time};
use coint_linalg::{Mat, MatRef, Matrix, beside};

/// With more series than this and a rank below half of them, α(β'X) takes fewer operations than (αβ')X.
const FEW_SERIES: usize = 16;
/// The state slides through so many further values before it is moved back. They stay in the first-level cache.
const SLACK: usize = 80;
/// The most sums that are formed at once.
const TILE: usize = 8;

/// ΔX_t = αβ'X_{t−1} + Σ Γᵢ ΔX_{t−i} + input, on eight paths in SIMD lanes. Call it inside
/// [`vectorised`](coint_linalg::batch::vectorised).
#[derive(Debug, Clone)]
pub struct Recursion {
    /// \[Γ_{k−1} … Γ₁, αβ'\]', or without the last block if that is 0 or factored.
    feedback: Tiles,
    /// β and α'.
    factors: Option<[Tiles; 2]>,
    start: Vec<Lanes>,
    /// The state begins at `offset`, and moves on by one date with each step.
    track: Vec<Lanes>,
    offset: usize,
    relations: Vec<Lanes>,
}

impl Recursion {
    /// Paths at the start of `process`.
    pub fn new(process: &Process) -> Self {
        let (dynamics, (series, lags)) = (&process.dynamics, process.start.shape());
        let is_factored = dynamics.rank() > 0 && series > FEW_SERIES && 2 * dynamics.rank() < series;
        let is_dense = dynamics.rank() > 0 && !is_factored;
        let long_run = if is_dense { dynamics.alpha.times_t(&dynamics.beta) } else { Mat::zeros(series, 0) };
        let feedback = beside(&dynamics.gamma.iter().rev().chain([&long_run]).map(Mat::as_ref).collect::<Vec<_>>());
        let first = |i: usize| {
            let (level, date) = (process.start.row(i % series), i / series);
            Lanes::splat(if date + 1 < lags { level[date + 1] - level[date] } else { level[date] })
        };
        let start: Vec<Lanes> = (0..series * lags).map(first).collect();
        let used = if feedback.norm_max() > 0.0 { feedback.ncols() } else { 0 };
        Self {
            feedback: Tiles::new(feedback.subcols(0, used)),
            factors: is_factored.then(|| [dynamics.beta.transpose(), dynamics.alpha.as_ref()].map(Tiles::new)),
            track: [&start[..], &[Lanes::ZERO; SLACK], &start[..series]].concat(),
            offset: 0,
            start,
            relations: vec![Lanes::ZERO; dynamics.rank()],
        }
    }

    /// Whether the past moves the changes at all.
    pub fn has_feedback(&self) -> bool {
        self.feedback.inputs > 0 || self.factors.is_some()
    }

    /// Goes back to the start.
    pub fn restart(&mut self) {
        self.offset = 0;
        self.track[..self.start.len()].copy_from_slice(&self.start);
    }

    /// [`Steps::past`].
    #[inline(always)]
    pub fn past(&self) -> &[Lanes] {
        &self.track[self.offset..][..self.start.len()]
    }

    /// Lends the paths to a tight loop, which can then keep their addresses in registers.
    #[inline(always)]
    pub fn with_steps(&mut self, work: impl FnOnce(&mut Steps<'_>)) {
        let Self { feedback, factors, start, track, offset, relations } = self;
        let (entries, inputs, size) = (&feedback.entries[..], feedback.inputs, start.len());
        let mut steps = Steps { entries, inputs, factors, size, track, offset: *offset, relations };
        work(&mut steps);
        *offset = steps.offset;
    }

    /// [`Steps::feed_back`].
    #[inline(always)]
    pub fn feed_back(&mut self, change: &mut [Lanes]) {
        self.with_steps(
            #[inline(always)]
            |steps| steps.feed_back(change),
        );
    }

    /// [`Steps::advance`].
    #[inline(always)]
    pub fn advance(&mut self, change: &[Lanes]) {
        self.with_steps(
            #[inline(always)]
            |steps| steps.advance(change),
        );
    }
}

/// A [`Recursion`] in motion.
pub struct Steps<'a> {
    entries: &'a [f64],
    inputs: usize,
    factors: &'a Option<[Tiles; 2]>,
    size: usize,
    track: &'a mut [Lanes],
    offset: usize,
    relations: &'a mut [Lanes],
}

impl Steps<'_> {
    /// The lagged changes, oldest first, and then the levels.
    #[inline(always)]
    pub fn past(&self) -> &[Lanes] {
        &self.track[self.offset..][..self.size]
    }

    /// Turns the input of this date into its change.
    #[inline(always)]
    pub fn feed_back(&mut self, change: &mut [Lanes]) {
        let past = &self.track[self.offset..][..self.size];
        add_product(change, self.entries, &past[..self.inputs]);
        if change.len() > FEW_SERIES
            && let Some([beta, alpha]) = self.factors
        {
            self.relations.fill(Lanes::ZERO);
            add_product(self.relations, &beta.entries, &past[past.len() - change.len()..]);
            add_product(change, &alpha.entries, self.relations);
        }
    }

    /// Moves on to the next date.
    #[inline(always)]
    pub fn advance(&mut self, change: &[Lanes]) {
        let (series, size) = (change.len(), self.size);
        if size == series {
            for (level, change) in self.track[..series].iter_mut().zip(change) {
                one_at_a_time();
                *level += *change;
            }
            return;
        }
        // The change takes the place of the levels, and the new levels follow it.
        let (old, new) = self.track[self.offset..][..size + series][size - series..].split_at_mut(series);
        for ((old, new), change) in old.iter_mut().zip(&mut new[..series]).zip(change) {
            one_at_a_time();
            (*old, *new) = (*change, *old + *change);
        }
        self.offset += series;
        if self.offset > SLACK {
            self.track.copy_within(self.offset..self.offset + size, 0);
            self.offset = 0;
        }
    }
}

/// A matrix in strips of a few rows, each stored column after column.
#[derive(Debug, Clone)]
struct Tiles {
    inputs: usize,
    entries: Vec<f64>,
}

/// The height of the next strip, when so many rows are `left`. A low strip would wait on its own sums.
#[inline(always)]
fn strip_height(left: usize) -> usize {
    if (TILE + 1..2 * TILE).contains(&left) { left / 2 } else { left.min(TILE) }
}

impl Tiles {
    fn new(mut matrix: MatRef<'_, f64>) -> Self {
        let mut entries = Vec::with_capacity(matrix.nrows() * matrix.ncols());
        while matrix.nrows() > 0 {
            let (strip, rest) = matrix.split_at_row(strip_height(matrix.nrows()));
            entries.extend(strip.col_iter().flat_map(|column| column.iter()));
            matrix = rest;
        }
        Self { inputs: matrix.ncols(), entries }
    }
}

/// Adds to `outputs` the product of the entries of [`Tiles`] and the `inputs`.
#[inline(always)]
fn add_product(mut outputs: &mut [Lanes], mut strips: &[f64], inputs: &[Lanes]) {
    while !outputs.is_empty() && !inputs.is_empty() {
        let height = strip_height(outputs.len());
        match height {
            1 => add_strip::<1>(outputs, strips, inputs),
            2 => add_strip::<2>(outputs, strips, inputs),
            3 => add_strip::<3>(outputs, strips, inputs),
            4 => add_strip::<4>(outputs, strips, inputs),
            5 => add_strip::<5>(outputs, strips, inputs),
            6 => add_strip::<6>(outputs, strips, inputs),
            7 => add_strip::<7>(outputs, strips, inputs),
            _ => add_strip::<TILE>(outputs, strips, inputs),
        }
        (outputs, strips) = (&mut outputs[height..], &strips[height * inputs.len()..]);
    }
}

/// Several outputs at once, so that their sums do not wait on one another.
#[inline(always)]
fn add_strip<const HEIGHT: usize>(outputs: &mut [Lanes], strip: &[f64], inputs: &[Lanes]) {
    let outputs = outputs.first_chunk_mut::<HEIGHT>().expect("an output for each row");
    let mut sums = [Lanes::ZERO; HEIGHT];
    for (column, input) in strip[..HEIGHT * inputs.len()].as_chunks::<HEIGHT>().0.iter().zip(inputs) {
        for i in 0..HEIGHT {
            sums[i] = input.mul_add(Lanes::splat(column[i]), sums[i]);
        }
    }
    for i in 0..HEIGHT {
        outputs[i] += sums[i];
    }
}
