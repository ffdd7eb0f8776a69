//! All 378 pairs of 28 currencies: what Johansen's limit law finds, and what is left against placebo panels.
//!
//!     cargo run --release --example scan

use coint::{Reader, Scan, ScanMethod};

fn main() -> coint::Result<()> {
    let rates = Reader { log: true, ..Reader::default() }.ragged(&["data/ecb_fx_weekly.csv"])?;
    let scan = Scan { top: 5, holdout: Some("0.3".into()), ..Scan::default() };
    println!(
        "Johansen's limit law finds {} pairs.\n",
        Scan { method: ScanMethod::Johansen, ..scan.clone() }.run(&rates)?.discoveries
    );
    println!("{}", scan.run(&rates)?);
    Ok(())
}
