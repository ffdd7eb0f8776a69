//! The Gram matrices of consecutive windows, by additions alone.
//!
//! Subtracting the rows that leave a window would pile up rounding error without end. So a group of windows
//! shares the rows that all of them hold; each adds a stored sum of its rows before those, and a running
//! sum of its rows after them.

use coint_linalg::{Mat, add_gram};
use coint_var_model::Design;
use std::ops::Range;

const CHUNK_ROWS: usize = 1024;

/// Calls `visit` with the Gram matrix of each range of observations. The ranges must move forward, and all overlap.
pub(crate) fn for_each_gram(design: &Design, windows: &[Range<usize>], mut visit: impl FnMut(usize, Mat<f64>)) {
    let (columns, core) = (design.columns(), windows[windows.len() - 1].start..windows[0].end);
    let add_all = |gram: &mut Mat<f64>, rows: Range<usize>| {
        rows.clone().step_by(CHUNK_ROWS).for_each(|first| {
            add_gram(gram.as_mut(), design.matrix(&columns, first..rows.end.min(first + CHUNK_ROWS)).as_ref(), 1.0)
        });
    };
    let mut running = Mat::zeros(columns.len(), columns.len());
    let mut heads = vec![running.clone()];
    if core.start > windows[0].start {
        let rows = design.matrix(&columns, windows[0].start..core.start);
        for pair in windows.windows(2).rev() {
            let mut head = heads[heads.len() - 1].clone();
            add_gram(head.as_mut(), rows.subrows(pair[0].start - windows[0].start, pair[1].start - pair[0].start), 1.0);
            heads.push(head);
        }
    }
    add_all(&mut running, core.clone());
    let (tail, mut end) = (design.matrix(&columns, core.end..windows[windows.len() - 1].end), core.end);
    for (i, window) in windows.iter().enumerate() {
        add_gram(running.as_mut(), tail.subrows(end - core.end, window.end - end), 1.0);
        end = window.end;
        visit(i, heads.pop().map_or_else(|| running.clone(), |head| head + &running));
    }
}
