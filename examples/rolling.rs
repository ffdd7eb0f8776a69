//! Whether the 3-month and 1-year rates stay cointegrated, and at what hedge ratio, in windows of twenty years.
//!
//!     cargo run --release --example rolling

use coint::{RankTest, Rolling, Trend};

fn main() -> coint::Result<()> {
    let yields = coint::read("data/us_treasury_monthly.csv")?.select(["3M", "1Y"])?;
    let rolling =
        Rolling { window: 240, step: 12, test: RankTest::new().trend(Trend::RestrictedConstant), ..Rolling::default() };
    let found = rolling.run(&yields)?;
    println!("{found}\n");
    for window in found.windows.iter().step_by(10) {
        let band = window.hedge_ratios_interval.as_ref();
        let band = band.map_or("no band".into(), |band| format!("{:.2} to {:.2}", band.lower[0], band.upper[0]));
        println!("{}: hedge ratio {:.2} ({band}), z-score {:.1}", window.end, window.hedge_ratios[0], window.z_score);
    }
    Ok(())
}
