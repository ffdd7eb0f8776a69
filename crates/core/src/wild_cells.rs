//! Single values that are almost surely slips of the pen.

use crate::{Code, Panel, Warning};

/// A value that leaps so many typical moves and comes straight back is no market move. The crash of October 1987
/// was about 30, and did not come back.
const WILD_MOVES: f64 = 50.0;
/// The typical move is measured over so many rows to either side, so that a turbulent spell is judged by itself.
const REACH: usize = 25;
const MOST_NAMED: usize = 5;

/// The row of the largest leap, and its size in typical moves, if it is wild.
fn wildest(values: &[f64]) -> Option<(usize, f64)> {
    let last = values.len().checked_sub(1).filter(|&last| last >= 8)?;
    let neighbours =
        |row: usize| (values[if row == 0 { 1 } else { row - 1 }], values[if row == last { row - 1 } else { row + 1 }]);
    let leap = |row: usize| {
        let (before, after) = neighbours(row);
        (values[row] - before.max(after)).max(before.min(after) - values[row])
    };
    let (row, size) = (0..=last).fold((0, 0.0), |best, row| if leap(row) > best.1 { (row, leap(row)) } else { best });
    let nearby = (row.saturating_sub(REACH).max(1)..=last.min(row + REACH)).filter(|&t| t != row && t != row + 1);
    let mut moves: Vec<f64> = nearby.map(|t| (values[t] - values[t - 1]).abs()).filter(|&own| own > 0.0).collect();
    // A dummy, or a rate that is seldom changed, has no typical move.
    let middle = Some(moves.len() / 2).filter(|&middle| middle >= 3)?;
    let typical = *moves.select_nth_unstable_by(middle, f64::total_cmp).1;
    (size > WILD_MOVES * typical).then_some((row, size / typical))
}

impl Panel {
    /// Names the values that are far from both of their neighbours. One of them is enough to hide or feign a relation.
    pub fn wild_cells(&self) -> Vec<Warning> {
        let named = |(name, values): (&String, &[f64])| {
            let (row, moves) = wildest(values)?;
            let value = if self.is_logged() { values[row].exp() } else { values[row] };
            let message = format!(
                "`{name}` is {} on {}, which is {} typical moves from its neighbours; one such cell can decide the \
                 result, so correct it or leave it blank",
                crate::format_number(value),
                self.stamps()[row],
                if moves < 1e6 { format!("{moves:.0}") } else { "over a million".into() },
            );
            Some(Warning::new(Code::WildCell, message))
        };
        self.names().iter().zip(self.columns()).filter_map(named).take(MOST_NAMED).collect()
    }
}

#[test]
fn a_leap_that_comes_straight_back_is_named() {
    let wave: Vec<f64> = (0..80).map(|t| f64::from(t).sin()).collect();
    let with =
        |edit: &dyn Fn(usize) -> f64| wildest(&wave.iter().enumerate().map(|(t, x)| x + edit(t)).collect::<Vec<_>>());
    for row in [0, 40, 79] {
        assert_eq!(with(&|t| -1e30 * f64::from(t == row)).map(|found| found.0), Some(row));
    }
    assert_eq!([with(&|t| 10.0 * f64::from(t == 40)), with(&|t| 1e3 * f64::from(t >= 40))], [None, None]);
    assert_eq!(wildest(&(0..80).map(|t| f64::from(t == 40)).collect::<Vec<_>>()), None);
}
