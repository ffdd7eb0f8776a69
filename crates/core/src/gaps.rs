//! Changes that are no observation, and the season of each row.

use crate::calendar::{DAY, typical_gap};
use crate::intraday::shortest_closure;
use crate::{Frequency, Stamp};

/// The rows whose change from the row before spans more than one period.
///
/// ```
/// use coint_core::{Gaps, Stamp};
/// let minutes = [0, 1, 2, 3, 1000, 1001, 1002].map(|minute| Stamp::Instant(minute * 60_000_000));
/// // With one lagged change, the equations are those of rows 2 to 6.
/// assert_eq!(Gaps::of_closures(&minutes).weights(2..7, 0..2), Some(vec![1.0, 1.0, 0.0, 0.0, 1.0]));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gaps(pub Vec<usize>);

impl Gaps {
    /// The first row after each closure of an intraday market. Nights and weekends are no gap in daily data.
    pub fn of_closures(stamps: &[Stamp]) -> Self {
        let usual = stamps.first().filter(|stamp| stamp.has_time()).and_then(|_| typical_gap(stamps));
        if usual.is_none_or(|usual| usual >= DAY) {
            return Self::default();
        }
        let shortest = shortest_closure(stamps);
        Self((1..stamps.len()).filter(|&row| stamps[row].micros() - stamps[row - 1].micros() >= shortest).collect())
    }

    /// 0 for each of the `rows` whose changes at these `lags` include a gap, and else 1; `None` if there is no gap.
    pub fn weights(&self, rows: std::ops::Range<usize>, lags: std::ops::Range<isize>) -> Option<Vec<f64>> {
        let mut weights = (!self.0.is_empty()).then(|| vec![1.0; rows.len()])?;
        let spoilt = self.0.iter().flat_map(|&gap| lags.clone().filter_map(move |lag| gap.checked_add_signed(lag)));
        spoilt.filter(|row| rows.contains(row)).for_each(|row| weights[row - rows.start] = 0.0);
        Some(weights)
    }
}

/// The number of each row's period on the calendar, and the gaps where a period has no row.
///
/// Its remainder is the season, so the first season is January, the first quarter, Monday or the opening bar. Daily
/// data without weekends counts weekdays, and undated data its row numbers.
pub fn calendar_periods(stamps: &[Stamp]) -> (Vec<i64>, Gaps) {
    // 1970-01-01 was a Thursday.
    let day = |stamp: &Stamp| stamp.local_micros().div_euclid(DAY) + 3;
    let (frequency, usual) = (Frequency::of(stamps), typical_gap(stamps).unwrap_or(DAY));
    let closures = Gaps::of_closures(stamps).0;
    let numbered = |number: &dyn Fn(&Stamp) -> i64| stamps.iter().map(number).collect::<Vec<i64>>();
    let steps = |from: &Stamp, to: &Stamp| (to.micros() - from.micros() + usual / 2) / usual;
    let periods = match (stamps[0], frequency, frequency.and_then(Frequency::months)) {
        (Stamp::Row(_), ..) => numbered(&|stamp| stamp.micros() / DAY - 1),
        (.., Some(months)) => numbered(&|stamp| i64::from(stamp.month_number()).div_euclid(months.into())),
        (_, Some(Frequency::Weekly), _) => numbered(&|stamp| day(stamp).div_euclid(7)),
        (_, Some(Frequency::Daily), _) if stamps.iter().any(|stamp| day(stamp).rem_euclid(7) >= 5) => numbered(&day),
        (_, Some(Frequency::Daily), _) => numbered(&|stamp| 5 * day(stamp).div_euclid(7) + day(stamp).rem_euclid(7)),
        _ if closures.is_empty() => {
            let later = stamps
                .windows(2)
                .scan(0, |sum, pair| Some(*sum + steps(&pair[0], &pair[1]).max(1)).inspect(|next| *sum = *next));
            std::iter::once(0).chain(later).collect()
        }
        _ => {
            // Each local day has as many periods as the longest one.
            let days: Vec<&[Stamp]> = stamps.chunk_by(|a, b| day(a) == day(b)).collect();
            let length = days.iter().map(|own| steps(&own[0], &own[own.len() - 1]) + 1).max().unwrap_or(1);
            let of_day = |(own, number): (&&[Stamp], i64)| {
                own.iter().map(|stamp| number * length + steps(&own[0], stamp)).collect::<Vec<_>>()
            };
            days.iter().zip(0..).flat_map(of_day).collect()
        }
    };
    let is_gap = |&row: &usize| periods[row] > periods[row - 1] + 1 || closures.binary_search(&row).is_ok();
    let gaps = Gaps((1..stamps.len()).filter(is_gap).collect());
    (periods, gaps)
}

#[test]
fn seasons_follow_the_calendar_across_a_dropped_period() {
    let seasons = |stamps: &[Stamp], period: i64| {
        let (periods, gaps) = calendar_periods(stamps);
        (periods.iter().map(|number| number.rem_euclid(period)).collect::<Vec<_>>(), gaps.0)
    };
    let quarters = [(2000, 4), (2000, 7), (2001, 1), (2001, 4), (2001, 7)].map(|(y, m)| Stamp::day(y, m, 1).unwrap());
    assert_eq!(seasons(&quarters, 4), (vec![1, 2, 0, 1, 2], vec![2]));
    let weekdays = [3, 4, 5, 8, 10, 11].map(|day| Stamp::day(2024, 1, day).unwrap());
    assert_eq!(seasons(&weekdays, 5), (vec![2, 3, 4, 0, 2, 3], vec![4]));
    let hours = [10, 11, 12, 34, 35, 58, 59, 60].map(|hour| Stamp::Instant(hour * DAY / 24));
    assert_eq!(seasons(&hours, 3), (vec![0, 1, 2, 0, 1, 0, 1, 2], vec![3, 5]));
    assert_eq!(seasons(&[1, 2, 4, 5].map(Stamp::Row), 2), (vec![0, 1, 1, 0], vec![2]));
}
