//! The three spikes in 25 coins that Bykhovskaya and Gorin report, and what volatility alone makes of them.
//!
//! The data are Keilbar and Zhang's. Download them, and run the example:
//!
//!     curl -LO https://raw.githubusercontent.com/QuantLet/CryptoDynamics/db4b91f35768b38ec8f9ecd681c2837227afcaf5/CryptoDynamics_Series/price.csv
//!     cargo run --release --example crypto price.csv

use coint::{Error, Figure, Lags, RankTest, Report};

fn main() -> coint::Result<()> {
    let file = std::env::args().nth(1).ok_or_else(|| Error::usage("no file is given", "name a file of prices"))?;
    let test =
        RankTest { placebo: Some(200), ..RankTest::new() }.lags(Lags::Levels(1)).run(&coint::read(file)?.log()?)?;
    println!("{test}");

    let path = std::env::temp_dir().join("crypto.svg");
    coint::render::save_plot(&Figure::pick(test.figures(), Some("spectrum"))?, &path)?;
    println!("\nThe spectrum is drawn in {}.", path.display());
    Ok(())
}
