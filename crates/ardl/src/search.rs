//! The best of all combinations of orders, by branch and bound on one Gram matrix.
//!
//! With b the coefficients of the largest model and V = (Z'Z)⁻¹, dropping a set S of columns adds b_S'(V_SS)⁻¹b_S to
//! the sum of squares. So dropping a column is one step of Gaussian elimination on (V, b), and keeping it costs nothing.
//! Each level of the tree settles the order of one series.

use coint_core::Result;
use coint_linalg::{Mat, MatRef, Matrix, dot, symmetric_eigenvalues};

/// Up to so many combinations, the eigenvalues of the sharp bound cost more than they save.
const FEW_COMBINATIONS: f64 = 2000.0;
/// A pivot of V, whose diagonal is 1, has no digits left below this.
const LEAST_PIVOT: f64 = 1e-13;
/// What a node costs besides its elimination, in multiplications.
const NODE_WORK: usize = 200;
const WORK_BETWEEN_REPORTS: usize = 1 << 24;

/// The columns to keep.
pub(crate) struct Subset {
    /// How many of the first columns of each group.
    pub kept: Vec<usize>,
    /// Whether no other combination can be better.
    pub is_exact: bool,
}

/// Minimises ln(sum of squares) + `penalty`·(columns kept) over the leading columns of groups with these `sizes`.
///
/// `lower` is the triangular factor of the groups' columns and then the target, with all other regressors taken out.
/// After `most_work` multiplications the best so far is returned. `watch` hears the share of that work which is done.
pub(crate) fn best_subset(
    lower: MatRef<'_, f64>,
    sizes: &[usize],
    penalty: f64,
    most_work: usize,
    watch: &dyn Fn(f64) -> Result<()>,
) -> Result<Subset> {
    let count = lower.nrows() - 1;
    let target: Vec<f64> = (0..count).map(|j| lower[(count, j)] / lower[(count, count)]).collect();
    let inverse = lower.get(..count, ..count).solve_lower(Mat::<f64>::identity(count, count));
    let starts = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
    let mut groups: Vec<Group> = starts
        .zip(sizes)
        .enumerate()
        .map(|(position, (start, &size))| Group::new(position, inverse.subcols(start, size), &target))
        .collect();
    // The groups that matter most branch least, and so come first.
    groups.sort_by(|a, b| dot(&b.coefficients, &b.coefficients).total_cmp(&dot(&a.coefficients, &a.coefficients)));

    let columns: Vec<&Vec<f64>> = groups.iter().flat_map(|group| &group.columns).collect();
    let covariance = Mat::from_fn(count, count, |i, j| dot(columns[i], columns[j]));
    let is_large = sizes.iter().map(|&size| (size + 1) as f64).product::<f64>() > FEW_COMBINATIONS;
    let sorted: Vec<usize> = groups.iter().map(|group| group.columns.len()).collect();
    let node = |depth: usize| {
        let open: usize = sorted[depth..].iter().sum();
        let largest_eigenvalue = if is_large && depth > 0 && open > 1 {
            symmetric_eigenvalues(covariance.get(count - open.., count - open..), 1)[0] * (1.0 + 1e-9)
        } else {
            (sorted.len() - depth) as f64
        };
        Node::new(open, sorted[depth], largest_eigenvalue)
    };
    let mut nodes: Vec<Node> = (0..sorted.len()).map(node).collect();
    nodes[0].covariance = (0..count).flat_map(|j| covariance.col_as_slice(j)).copied().collect();
    nodes[0].coefficients[..count]
        .copy_from_slice(&groups.iter().flat_map(|own| own.coefficients.clone()).collect::<Vec<_>>());

    let mut tree = Tree {
        sizes: &sorted,
        penalty,
        most_work,
        watch,
        work: 0,
        path: sorted.clone(),
        best: sorted.clone(),
        least: f64::INFINITY,
        is_exact: true,
    };
    tree.branch(&mut nodes, 1.0, 0)?;
    let mut kept = vec![0; sizes.len()];
    groups.iter().zip(tree.best).for_each(|(group, best)| kept[group.position] = best);
    Ok(Subset { kept, is_exact: tree.is_exact })
}

/// The columns of L⁻¹ of one series, in the order in which they are dropped and made orthonormal. Its block of V is
/// then the identity, and dropping its first d columns alone costs the sum of their squared coefficients.
struct Group {
    position: usize,
    columns: Vec<Vec<f64>>,
    coefficients: Vec<f64>,
}

impl Group {
    fn new(position: usize, inverse: MatRef<'_, f64>, target: &[f64]) -> Self {
        let mut columns: Vec<Vec<f64>> = vec![];
        for mut column in (0..inverse.ncols()).rev().map(|j| inverse.column_vec(j)) {
            for earlier in &columns {
                let overlap = dot(earlier, &column);
                subtract(&mut column, overlap, earlier);
            }
            let length = dot(&column, &column).sqrt();
            columns.push(column.iter().map(|entry| entry / length).collect());
        }
        Self { position, coefficients: columns.iter().map(|column| dot(column, target)).collect(), columns }
    }
}

#[inline(always)]
fn subtract(values: &mut [f64], factor: f64, other: &[f64]) {
    values.iter_mut().zip(other).for_each(|(value, other)| *value -= factor * other);
}

/// The workspace of one depth. Its columns are the `open` ones, of which the first `size` are settled here.
struct Node {
    open: usize,
    size: usize,
    /// That of the open block of the first V. No elimination raises it.
    largest_eigenvalue: f64,
    /// V by columns, valid from the diagonal down.
    covariance: Vec<f64>,
    /// The first `size` columns of its Cholesky factor.
    factor: Vec<f64>,
    /// b after 0, 1, … `size` drops.
    coefficients: Vec<f64>,
    /// The criterion, the sum of squares and the drops of each child.
    children: Vec<(f64, f64, usize)>,
}

impl Node {
    fn new(open: usize, size: usize, largest_eigenvalue: f64) -> Self {
        let [covariance, factor, coefficients] = [open, size, size + 1].map(|columns| vec![0.0; columns * open]);
        Self { open, size, largest_eigenvalue, covariance, factor, coefficients, children: vec![] }
    }

    /// Drops column `i` after those before it. Returns what that adds to the sum of squares, and the pivot.
    fn eliminate(&mut self, i: usize) -> (f64, f64) {
        let open = self.open;
        let (earlier, rest) = self.factor.split_at_mut(i * open);
        let column = &mut rest[i..open];
        column.copy_from_slice(&self.covariance[i * open..][i..open]);
        earlier.chunks_exact(open).for_each(|earlier| subtract(column, earlier[i], &earlier[i..]));
        let (pivot, scale) = (column[0], column[0].max(LEAST_PIVOT).sqrt().recip());
        column.iter_mut().for_each(|entry| *entry *= scale);
        let (before, after) = self.coefficients[i * open..].split_at_mut(open);
        let step = before[i] * scale;
        after[i..open].copy_from_slice(&before[i..]);
        subtract(&mut after[i..open], step, column);
        (step * step, pivot)
    }

    /// The coefficients of the later groups after so many `drops`.
    fn later(&self, drops: usize) -> &[f64] {
        &self.coefficients[drops * self.open..][self.size..self.open]
    }

    fn hand_down(&self, drops: usize, child: &mut Self) {
        child.coefficients[..child.open].copy_from_slice(self.later(drops));
        for (j, own) in (self.size..self.open).enumerate() {
            let column = &mut child.covariance[j * child.open..][j..child.open];
            column.copy_from_slice(&self.covariance[own * self.open..][own..self.open]);
            let dropped = self.factor.chunks_exact(self.open).take(drops);
            dropped.for_each(|dropped| subtract(column, dropped[own], &dropped[own..]));
        }
    }
}

struct Tree<'a> {
    sizes: &'a [usize],
    penalty: f64,
    most_work: usize,
    watch: &'a dyn Fn(f64) -> Result<()>,
    work: usize,
    path: Vec<usize>,
    best: Vec<usize>,
    /// The criterion of `best`.
    least: f64,
    is_exact: bool,
}

impl Tree<'_> {
    /// Searches below a choice that has `kept` columns, and the sum of `squares` with all open ones in.
    fn branch(&mut self, nodes: &mut [Node], mut squares: f64, kept: usize) -> Result<()> {
        let depth = self.sizes.len() - nodes.len();
        let (node, deeper) = nodes.split_first_mut().expect("a group to settle");
        let before = self.work;
        self.work += NODE_WORK + node.open * node.open * node.size / 2;
        if before / WORK_BETWEEN_REPORTS < self.work / WORK_BETWEEN_REPORTS {
            (self.watch)((self.work as f64 / self.most_work as f64).min(1.0))?;
        }
        node.children.clear();
        for drops in 0..=node.size {
            if drops > 0 {
                let (added, pivot) = node.eliminate(drops - 1);
                squares += added;
                self.is_exact &= pivot > LEAST_PIVOT;
            }
            node.children.push((squares.ln() + self.penalty * (kept + node.size - drops) as f64, squares, drops));
        }
        node.children.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(criterion, squares, drops) in &node.children {
            if criterion >= self.least {
                break;
            }
            self.path[depth] = node.size - drops;
            let Some(child) = deeper.first_mut() else {
                self.least = criterion;
                self.best.copy_from_slice(&self.path);
                break;
            };
            if self.least.is_finite() {
                if self.is_hopeless(
                    depth + 1,
                    node.later(drops),
                    self.least - criterion,
                    squares * child.largest_eigenvalue,
                ) {
                    continue;
                }
                if self.work > self.most_work {
                    self.is_exact = false;
                    break;
                }
            }
            node.hand_down(drops, child);
            self.branch(deeper, squares, kept + node.size - drops)?;
        }
        Ok(())
    }

    /// Whether every choice for the groups from `depth` on adds at least `slack` to the criterion.
    ///
    /// Dropping S adds a share x ≥ |b_S|²/(λ·squares) to the sum of squares, with λ the largest eigenvalue of V, and
    /// `scale` is that denominator. Wherever ln(1 + x) < slack, it lies above its chord x·slack/(e^slack − 1). That
    /// bound is a sum over the groups, so each is minimised by itself.
    fn is_hopeless(&self, depth: usize, mut coefficients: &[f64], slack: f64, scale: f64) -> bool {
        let (slope, mut total) = (slack / slack.exp_m1() / scale, 0.0);
        for &size in &self.sizes[depth..] {
            let mut cost = self.penalty * size as f64;
            let mut least = cost;
            for coefficient in &coefficients[..size] {
                cost += slope * coefficient * coefficient - self.penalty;
                least = least.min(cost);
            }
            (total, coefficients) = (total + least, &coefficients[size..]);
        }
        total >= slack
    }
}
