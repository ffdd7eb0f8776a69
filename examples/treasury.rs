//! The 3-month and 1-year Treasury rates, beside their spread.
//!
//!     cargo run --release --example treasury

use coint::{Figure, RankTest, Report, Trend};

fn main() -> coint::Result<()> {
    let yields = coint::read("data/us_treasury_monthly.csv")?.select(["3M", "1Y"])?;
    let test = RankTest::new().trend(Trend::RestrictedConstant).run(&yields)?;
    println!("{test}\n");

    let model = test.vecm(&yields)?;
    let outlook = model.forecast(12);
    println!("Stationary: {}", model.relations.join("; "));
    println!(
        "On {}, the 3-month rate should be between {:.2} and {:.2}.",
        outlook.dates[11], outlook.lower[11][0], outlook.upper[11][0]
    );

    let path = std::env::temp_dir().join("treasury.svg");
    coint::render::save_plot(&Figure::pick(test.figures(), Some("relations"))?, &path)?;
    println!("The rates and their spread are drawn in {}.", path.display());
    Ok(())
}
