//! Whether the 3-month and 1-year rates stay cointegrated, in windows of twenty years.
//!
//!     cargo run --release --example rolling

use coint::{RankTest, Rolling, Trend};

fn main() -> coint::Result<()> {
    let yields = coint::read("data/us_treasury_monthly.csv")?.select(["3M", "1Y"])?;
    let rolling =
        Rolling { window: 240, step: 12, test: RankTest::new().trend(Trend::RestrictedConstant), ..Rolling::default() };
    println!("{}", rolling.run(&yields)?);
    Ok(())
}
