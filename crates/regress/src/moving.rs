//! The Gram matrices of consecutive windows, by additions alone.
//!
//! Subtracting the rows that leave a window would pile up rounding error without end. So a group of windows
//! shares the rows that all of them hold; each adds a stored sum of its rows before those, and a running
//! sum of its rows after them.

use crate::Columns;
use coint_linalg::{Mat, add_gram};
use std::ops::Range;

/// Calls `visit` with the Gram matrix of each range of rows. The ranges must move forward, and all overlap.
pub fn for_each_gram(columns: &Columns<'_>, windows: &[Range<usize>], mut visit: impl FnMut(usize, Mat<f64>)) {
    let core = windows[windows.len() - 1].start..windows[0].end;
    let mut running = columns.gram(core.clone());
    let mut heads = vec![Mat::zeros(running.nrows(), running.ncols())];
    if core.start > windows[0].start {
        let rows = columns.matrix(windows[0].start..core.start);
        for pair in windows.windows(2).rev() {
            let mut head = heads[heads.len() - 1].clone();
            add_gram(head.as_mut(), rows.subrows(pair[0].start - windows[0].start, pair[1].start - pair[0].start), 1.0);
            heads.push(head);
        }
    }
    let (tail, mut end) = (columns.matrix(core.end..windows[windows.len() - 1].end), core.end);
    for (i, window) in windows.iter().enumerate() {
        add_gram(running.as_mut(), tail.subrows(end - core.end, window.end - end), 1.0);
        end = window.end;
        visit(i, heads.pop().map_or_else(|| running.clone(), |head| head + &running));
    }
}
