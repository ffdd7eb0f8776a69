//! Which portfolio of commodity currencies moves with which portfolio of Asian ones, beyond the dollar?
//!
//!     cargo run --release --example currency_blocks

use coint::Cca;

fn main() -> coint::Result<()> {
    let rates = coint::read("data/ecb_fx_weekly.csv")?;
    let blocks = Cca::new(["AUD", "NZD", "CAD", "NOK", "ZAR"], ["KRW", "SGD", "THB", "MYR", "INR"]);
    println!("{}", Cca { returns: true, given: vec!["USD".into()], ..blocks }.run(&rates)?);
    Ok(())
}
