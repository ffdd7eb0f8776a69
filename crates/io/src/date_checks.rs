//! Dates that are each valid, but not credible together.

use crate::date_cell::{Written, known};
use crate::date_column::DAY;
use chrono::Datelike;
use coint_core::{Error, Opt, Result, Stamp};

/// How often the dates go against their main direction.
pub(crate) fn turns(dates: &[i64]) -> usize {
    let (back, forth) = dates.windows(2).fold((0, 0), |(back, forth), pair| {
        (back + usize::from(pair[1] < pair[0]), forth + usize::from(pair[1] > pair[0]))
    });
    back.min(forth)
}

fn day(micros: i64) -> Stamp {
    Stamp::Instant(micros).to_day()
}

/// A spreadsheet that opens a file under the wrong locale swaps day and month wherever it can, and leaves the rest.
pub(crate) fn refuse_swapped(dates: &[i64], source: &str) -> Result<()> {
    let swap = |&micros: &i64| {
        let date = chrono::DateTime::from_timestamp_micros(micros)?;
        let swapped = known(date.year().try_into().ok()?, date.day() as u16, date.month() as u16);
        Some(swapped.as_ref().and_then(Written::start).map_or(micros, |start| start + micros.rem_euclid(DAY)))
    };
    let own = turns(dates);
    let swapped: Vec<i64> = dates.iter().take_while(|_| own >= 2).map_while(swap).collect();
    let Some((&wrong, &right)) = dates.iter().zip(&swapped).find(|(date, swapped)| date != swapped) else {
        return Ok(());
    };
    // Under the swap the dates must also lie closer together, which rows that are merely out of order do not.
    let travel = |dates: &[i64]| dates.windows(2).map(|pair| pair[0].abs_diff(pair[1]) as f64).sum::<f64>();
    if swapped.len() < dates.len()
        || dates.len() < 20
        || 2 * turns(&swapped) > own
        || 3.0 * travel(&swapped) > travel(dates)
    {
        return Ok(());
    }
    let message =
        format!("{source}: some dates have their day and month swapped, such as {} for {}", day(wrong), day(right));
    let help = format!(
        "use the file as it was before a spreadsheet saved it; {} takes the dates as they are",
        Opt::DateFormat
    );
    Err(Error::input(message, help))
}

/// A mistyped year puts one row far outside the range, while its neighbours follow one another.
pub(crate) fn refuse_outlier(dates: &[i64], source: &str) -> Result<()> {
    if dates.len() < 20 || !(1..=3).contains(&turns(dates)) {
        return Ok(());
    }
    let mut steps: Vec<u64> = dates.windows(2).map(|pair| pair[0].abs_diff(pair[1])).collect();
    let middle = steps.len() / 2;
    let near = steps.select_nth_unstable(middle).1.saturating_mul(10).max(10 * DAY as u64);
    let is_far = |a: i64, b: i64| a.abs_diff(b) > near.saturating_mul(2).max(300 * DAY as u64);
    let is_outlier = |three: &&[i64]| {
        let is_alone = || dates.iter().filter(|&&other| !is_far(other, three[1])).count() == 1;
        three[0].abs_diff(three[2]) <= near && is_far(three[0], three[1]) && is_alone()
    };
    let Some(three) = dates.windows(3).find(is_outlier) else { return Ok(()) };
    let message = format!("{source}: {} stands between {} and {}", day(three[1]), day(three[0]), day(three[2]));
    Err(Error::input(message, format!("correct the date; {} takes the dates as they are", Opt::DateFormat)))
}
