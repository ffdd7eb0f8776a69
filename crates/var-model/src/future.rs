//! What an exogenous column does after the last row.

/// Seasons are at most a year of days.
const LONGEST_PERIOD: usize = 366;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Future {
    /// A series or a step stays at its last value.
    Held,
    /// A dummy for passing events returns to 0.
    Off,
    /// A seasonal dummy goes on with this period.
    Repeats(usize),
}

impl Future {
    pub fn of(values: &[f64]) -> Self {
        let repeats = |&period: &usize| values.iter().zip(&values[period..]).all(|(a, b)| a == b);
        if let Some(period) = (1..=LONGEST_PERIOD.min(values.len() / 3)).find(repeats) {
            return Self::Repeats(period);
        }
        let spells: Vec<&[f64]> = values.split(|&value| value == 0.0).collect();
        let (last, earlier) = spells.split_last().expect("a split has a part");
        let is_dummy = 2 * earlier.len() > values.len();
        // A step has lasted, with one sign, for longer than any spell that ended.
        let is_step = last.len() > 1
            && earlier.iter().all(|spell| spell.len() < last.len())
            && last.iter().all(|value| value.signum() == last[0].signum());
        if is_dummy && !is_step { Self::Off } else { Self::Held }
    }

    /// The value that follows `values`.
    pub fn next(self, values: &[f64]) -> f64 {
        match self {
            Self::Held => values[values.len() - 1],
            Self::Off => 0.0,
            Self::Repeats(period) => values[values.len().saturating_sub(period)],
        }
    }
}

impl std::fmt::Display for Future {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Held => formatter.write_str("stays at its last value"),
            Self::Off => formatter.write_str("is 0"),
            Self::Repeats(period) => write!(formatter, "repeats every {period} rows"),
        }
    }
}

#[test]
fn impulses_end_steps_stay_and_seasons_repeat() {
    let next = |value: &dyn Fn(usize) -> f64| {
        let values: Vec<f64> = (0..40).map(value).collect();
        let (future, first) = (Future::of(&values), Future::of(&values).next(&values));
        [first, future.next(&[&values[..], &[first]].concat())]
    };
    assert_eq!(next(&|t| f64::from(t == 39)), [0.0, 0.0]);
    assert_eq!(next(&|t| f64::from(t == 38) - f64::from(t == 39)), [0.0, 0.0]);
    assert_eq!(next(&|t| f64::from((10..14).contains(&t) || t >= 38)), [0.0, 0.0]);
    assert_eq!(next(&|t| f64::from(t >= 35)), [1.0, 1.0]);
    assert_eq!(next(&|t| f64::from(t % 4 == 1)), [0.0, 1.0]);
    assert_eq!(next(&|t| t as f64), [39.0, 39.0]);
}
