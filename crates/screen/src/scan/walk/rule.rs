//! One plain trading rule: enter at a z-score, leave at 0, trade a row late, and pay a cost.

use crate::scan::spread::Spread;
use coint_core::Stamp;

#[derive(Debug, Clone, Copy)]
pub(super) struct Rule {
    pub entry: f64,
    pub cost: f64,
    /// Whether the series are logarithms of prices. The weights are then shares of money, and otherwise units.
    pub is_logged: bool,
}

impl Rule {
    /// The net return of each trade on the later rows of a spread. Nothing is opened on the date `end`.
    ///
    /// The z-score of one row decides the trade at the prices of the next. What is open on the last row is closed there.
    pub fn trades(self, spread: &Spread, weights: &[f64], end: Stamp) -> Vec<f64> {
        let (mut returns, mut open, rows) = (vec![], None::<(usize, f64)>, spread.z.len());
        for row in spread.seen..rows {
            let signal = spread.z[row - 1];
            if let Some((start, side)) = open.take_if(|(_, side)| *side * signal >= 0.0) {
                returns.extend(self.net_return(spread, weights, side, start, row));
            }
            if open.is_none() && signal.abs() >= self.entry && spread.members.stamps()[row] < end {
                open = Some((row, -signal.signum()));
            }
        }
        returns.extend(open.and_then(|(start, side)| self.net_return(spread, weights, side, start, rows - 1)));
        returns
    }

    /// The gain of a position that is held unchanged, less the costs, over the gross value of its legs at the start.
    fn net_return(self, spread: &Spread, weights: &[f64], side: f64, start: usize, end: usize) -> Option<f64> {
        let (mut gain, mut opened, mut closed) = (0.0, 0.0, 0.0);
        for (x, weight) in spread.members.columns().zip(weights) {
            let (from, to) = if self.is_logged { (1.0, (x[end] - x[start]).exp()) } else { (x[start], x[end]) };
            gain += side * weight * (to - from);
            opened += (weight * from).abs();
            closed += (weight * to).abs();
        }
        Some((gain - self.cost * (opened + closed)) / opened).filter(|net| net.is_finite())
    }
}

#[test]
fn it_trades_a_row_after_the_signal_and_closes_at_the_last_price() {
    use coint_core::Panel;
    let a = [100.0, 104.0, 103.0, 101.0, 100.0, 95.0, 96.0, 90.0];
    let z = [0.0, 2.5, 1.0, -0.1, 0.0, -2.0, -1.0, -3.0];
    let trades = |is_logged: bool, rows: usize, end: usize| {
        let scaled = |price: &f64| if is_logged { price.ln() } else { *price };
        let columns = [("a", a.iter().map(scaled).collect::<Vec<_>>()), ("b", vec![scaled(&50.0); 8])];
        let members = Panel::from_columns(columns).unwrap();
        let end = members.stamps()[end];
        let spread =
            Spread { members: members.slice(0..rows), seen: 2, values: vec![], z: z[..rows].to_vec(), volatility: 1.0 };
        Rule { entry: 2.0, cost: 0.01, is_logged }.trades(&spread, &[1.0, -2.0], end)
    };
    let is_near = |own: Vec<f64>, expected: &[f64]| {
        own.len() == expected.len() && own.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12)
    };
    // Short at 103 and back at 100; then long at 96, and closed at 90.
    assert!(is_near(trades(false, 8, 7), &[(3.0 - 4.03) / 203.0, (-6.0 - 3.86) / 196.0]));
    assert!(is_near(trades(false, 7, 6), &[(3.0 - 4.03) / 203.0]));
    // Delisted after 101, with 1 in `a` and 2 in `b`.
    assert!(is_near(trades(true, 4, 7), &[(2.0 / 103.0 - 0.01 * (5.0 + 101.0 / 103.0)) / 3.0]));
}
