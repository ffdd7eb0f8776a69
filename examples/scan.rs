//! All 378 pairs of 28 currencies: what Johansen's limit law finds, what is left against placebo panels, and whether
//! the strongest pairs would have paid.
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
    let found = scan.run(&rates)?;
    println!("{found}\n");

    let z = found.z(0)?;
    let far = z.column(0).iter().filter(|z| z.abs() > 2.0).count();
    println!("{} was beyond ±2 in {far} of {} weeks.\n", z.names()[0], z.rows());

    let walk = Scan { top: 5, walk_forward: true, window: Some(156), step: Some(52), ..Scan::default() };
    println!("{}", walk.run(&rates)?);
    Ok(())
}
