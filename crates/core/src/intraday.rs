//! Ticks to a regular grid of the hours in which the market is open.

use crate::align::check_cells;
use crate::calendar::{DAY, typical_gap};
use crate::{Ragged, Result, Stamp};

/// No series is carried over so long a silence of the whole market. The shortest breaks that exchanges schedule
/// last a quarter of an hour.
const SILENCE: i64 = DAY / 96;
/// A series that is silent for so long is closed, however seldom it trades.
const NIGHT: i64 = DAY / 6;

/// The shortest gap between the stamps of one series that means that its market was closed. Ticks that arrive at
/// random leave ten times their median gap only once in 2¹⁰ gaps.
pub(crate) fn shortest_closure(stamps: &[Stamp]) -> i64 {
    let typical = typical_gap(stamps).unwrap_or(0);
    typical.saturating_mul(10).clamp(SILENCE, NIGHT).max(typical.saturating_mul(2))
}

impl Ragged {
    /// Takes rows that are labelled by intervals of `step` microseconds, and adds the intervals without a tick.
    /// Each series carries its last value forward while its market is open. Closed hours get no rows.
    pub(crate) fn on_grid(mut self, step: i64) -> Result<Self> {
        let time = |row: usize| self.stamps[row].micros();
        let rows: Vec<usize> = (0..self.stamps.len()).collect();
        let sessions: Vec<&[usize]> = rows.chunk_by(|&a, &b| time(b) - time(a) - step < SILENCE).collect();
        let intervals = |session: &[usize]| ((time(session[session.len() - 1]) - time(session[0])) / step) as usize + 1;
        let length = sessions.iter().map(|session| intervals(session)).sum();
        check_cells(self.names.len() + 2, length)?;

        // For each old row, its place on the grid, and the end of its session there.
        let (mut grid, mut places) = (Vec::with_capacity(length), Vec::with_capacity(rows.len()));
        for session in &sessions {
            let end = grid.len() + intervals(session);
            for (i, &row) in session.iter().enumerate() {
                places.push((grid.len(), end));
                let until = session.get(i + 1).map_or(time(row) + step, |&next| time(next));
                grid.extend((0..(until - time(row)) / step).map(|n| self.stamps[row].at(time(row) + n * step)));
            }
        }
        for column in &mut self.columns {
            let ticks: Vec<usize> = rows.iter().copied().filter(|&row| !column[row].is_nan()).collect();
            let closure = shortest_closure(&ticks.iter().map(|&row| self.stamps[row]).collect::<Vec<_>>());
            let mut carried = vec![f64::NAN; length];
            for (i, &row) in ticks.iter().enumerate() {
                let (place, session_end) = places[row];
                let end = ticks.get(i + 1).map_or(session_end, |&next| places[next].0.min(session_end));
                let is_closed = (end - place - 1) as i64 * step >= closure;
                carried[place..if is_closed { place + 1 } else { end }].fill(column[row]);
            }
            *column = carried;
        }
        self.stamps = grid;
        Ok(self)
    }
}
