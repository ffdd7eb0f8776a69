//! Twenty-eight euro exchange rates, which is more than any printed table of Johansen's covers.
//!
//!     cargo run --release --example currencies

use coint::RankTest;

fn main() -> coint::Result<()> {
    let rates = coint::read("data/ecb_fx_weekly.csv")?.log()?;
    println!("{}", RankTest { placebo: Some(200), ..RankTest::new() }.run(&rates)?);
    Ok(())
}
