//! The monetary model of the dollar exchange rate in 19 countries, with free slopes and with those of theory.
//!
//!     cargo run --release --example panel

use coint::{Figure, Files, PanelTest, Preparation, Report};

fn main() -> coint::Result<()> {
    let file = Files::new(["data/exchange_rate_panel.csv"]);
    let test = PanelTest { by: Some("country".into()), ..PanelTest::default() };
    let findings = test.run(&test.read(Preparation::default(), &file)?)?;
    println!("{findings}\n");

    // With a slope of 1 on money and of −1 on output, the question is whether one series has a unit root.
    let gap = Preparation {
        define: vec!["gap = rate - money + output".into()],
        columns: vec!["gap".into()],
        ..Preparation::default()
    };
    let fixed = test.run(&test.read(gap, &file)?)?;
    println!(
        "With the slopes of theory, a unit root in every country's gap has p = {:.2}.",
        fixed.unit_roots[0].test.p_value
    );

    let path = std::env::temp_dir().join("panel.svg");
    coint::render::save_plot(&Figure::pick(findings.figures(), Some("gaps"))?, &path)?;
    println!("Each country's estimated gap is drawn in {}.", path.display());
    Ok(())
}
