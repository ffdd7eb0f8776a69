//! Each unit goes through the preparation by itself.

use coint_core::{Contents, Demand, Missing, Part, Preparation, Result, Source, Stamp};
use coint_panel::{LongPanel, PanelTest};

/// Units with the rows on which they have a `y`, which is 100·unit + row, and an `x`.
struct Table(Vec<Vec<i64>>);

impl Source for Table {
    fn contents(&self, _: &Demand) -> Result<Contents> {
        unreachable!("a panel is read by unit")
    }

    fn contents_by_unit(&self, _: Option<&str>, _: &Demand) -> Result<(Contents, Vec<String>)> {
        let part = |(rows, unit): (&Vec<i64>, i64)| Part {
            source: "table".into(),
            names: vec!["y".into(), "x".into()],
            stamps: rows.iter().copied().map(Stamp::Row).collect(),
            columns: vec![
                rows.iter().map(|row| (100 * unit + row) as f64).collect(),
                rows.iter().map(|row| (row % 7) as f64).collect(),
            ],
        };
        let contents = Contents { parts: self.0.iter().zip(0..).map(part).collect(), ..Contents::default() };
        Ok((contents, (0..self.0.len()).map(|unit| format!("u{unit}")).collect()))
    }
}

fn read(rows: Vec<Vec<i64>>, data: Preparation) -> Result<LongPanel> {
    PanelTest::default().read(data, &Table(rows))
}

fn texts(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

#[test]
fn lags_stay_within_a_unit_and_reach_before_the_range() -> Result<()> {
    let data = Preparation {
        define: texts(&["before = lag(y, 2)"]),
        columns: texts(&["before"]),
        from: Some("5".into()),
        to: Some("20".into()),
        log: true,
        ..Default::default()
    };
    let panel = read(vec![(1..30).collect(), (10..30).collect(), (25..40).collect()], data)?;
    let ends = |own: &[f64]| [own[0], own[own.len() - 1]].map(|value| value.exp().round());
    assert_eq!(
        panel.units().iter().map(|(_, own)| ends(own.column(0))).collect::<Vec<_>>(),
        [[3.0, 18.0], [110.0, 118.0]]
    );
    Ok(())
}

#[test]
fn a_date_that_only_others_have_is_a_blank() -> Result<()> {
    let with_hole = |length: i64, missing| {
        read(
            vec![(1..40).collect(), (1..10).chain(10 + length..40).collect()],
            Preparation { missing, ..Default::default() },
        )
    };
    let short = with_hole(2, Missing::ShortGaps)?.units()[1].1.clone();
    assert!(short.rows() == 37 && short.notes()[0].message.starts_with("dropped 2 dates"));
    assert!(with_hole(6, Missing::ShortGaps).unwrap_err().to_string().starts_with("in `u1`, `y` is blank for 6 rows"));
    assert_eq!(with_hole(6, Missing::Drop)?.units()[1].1.rows(), 33);
    assert_eq!(with_hole(6, Missing::Fill)?.units()[1].1.column(0)[13..16], [109.0, 109.0, 116.0]);
    Ok(())
}

#[test]
fn errors_name_the_unit() {
    let message = |rows, data| read(rows, data).unwrap_err().to_string();
    let alternating = vec![(1..40).step_by(2).collect(), (2..40).step_by(2).collect()];
    assert!(message(alternating, Preparation::default()).starts_with("in `u0`, only 20 of the 39 dates"));
    let logs = Preparation { log: true, ..Default::default() };
    assert!(message(vec![(1..7).collect(), (1..20).collect()], logs).starts_with("in `u1`, `x` is 0"));
    assert!(
        message(vec![(1..20).collect(), vec![1]], Preparation::default()).contains("in `u1`, `y` has too few values")
    );
}
