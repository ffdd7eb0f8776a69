//! The tests of Zivot and Andrews and of Gregory and Hansen.

use coint_core::{Error, Inference, Level, Panel, Report, Stamp};
use coint_monte_carlo::{Law, Run, Tabulation};
use coint_single_equation::Deterministic::{Constant, Trend};
use coint_single_equation::{
    Adf, BreakTable, Deterministic, EngleGranger, EngleGrangerTest, SeriesRoots, Shift, UnitRootTest,
};
use coint_var_model::{Errors, Simulation};

/// Columns of the Danish data, counted from the first after the date.
fn danish(columns: &[usize]) -> Panel {
    let lines = include_str!("../../../data/danish_money.csv").lines().skip(1);
    let column =
        |j: usize| lines.clone().map(|line| line.split(',').nth(j + 1).unwrap().parse().unwrap()).collect::<Vec<f64>>();
    Panel::from_columns(columns.iter().map(|&j| (format!("y{j}"), column(j)))).unwrap()
}

fn roots(panel: &Panel, trend: Deterministic, shift: Shift, diff_lags: usize) -> SeriesRoots {
    let test =
        UnitRootTest { trend, diff_lags: Some(diff_lags), inference: Inference::Asymptotic, ..Default::default() };
    test.unknown_break(shift).run(panel).unwrap().series.remove(0)
}

fn relation(panel: &Panel, trend: Deterministic, shift: Shift, diff_lags: usize) -> EngleGranger {
    let test =
        EngleGrangerTest { trend, diff_lags: Some(diff_lags), inference: Inference::Asymptotic, ..Default::default() };
    test.unknown_break(shift).run(panel).unwrap()
}

/// The first series plus `added` of each row.
fn plus(panel: &Panel, added: impl Fn(usize) -> f64) -> Panel {
    let mut columns: Vec<Vec<f64>> = panel.columns().map(<[f64]>::to_vec).collect();
    columns[0].iter_mut().enumerate().for_each(|(t, value)| *value += added(t));
    panel.with_values(columns)
}

fn simulated(series: usize, rank: usize, rows: usize, seed: u64) -> Panel {
    Simulation { series, rank, rows, seed, adjustment: 0.5, ..Default::default() }.run().unwrap()
}

/// statsmodels 0.15's `zivot_andrews` with `autolag=None`. For a kink its break index is one later than for a step.
#[test]
fn zivot_andrews_equals_statsmodels() {
    let cases = [
        (0, Shift::Level, 2, -3.5640760648505845, 37),
        (3, Shift::Both, 1, -6.41185379027639, 36),
        (1, Shift::Trend, 3, -3.5446464130188153, 36),
    ];
    for (column, shift, lags, statistic, row) in cases {
        let panel = danish(&[column]);
        let found = roots(&panel, Trend, shift, lags);
        assert!((found.zivot_andrews.unwrap().statistic - statistic).abs() < 1e-8, "{shift}");
        assert_eq!(found.break_date, Some(panel.stamps()[row]), "{shift}");
    }
}

/// NumPy, with two regressions at each date: the least t-ratio, its row, and the sum of all t-ratios.
#[test]
fn gregory_hansen_equals_a_regression_at_each_date() {
    let cases = [
        (Constant, Shift::Level, -3.670306854592801, 46, -120.48449896694471),
        (Trend, Shift::Level, -3.6051571856000284, 46, -122.48880522468129),
        (Trend, Shift::Trend, -3.241387611868668, 45, -118.6271253428884),
        (Constant, Shift::Both, -3.503136860977697, 43, -120.19129026142919),
        (Constant, Shift::Regime, -3.3684469390672236, 17, -115.97937921410013),
        (Trend, Shift::Regime, -3.4795839475994526, 17, -118.58042950755484),
    ];
    let panel = danish(&[0, 1, 3]);
    for (trend, shift, statistic, row, sum) in cases {
        let found = relation(&panel, trend, shift, 2);
        assert!((found.test.statistic - statistic).abs() < 1e-8, "{trend} {shift}");
        assert_eq!(found.break_date, Some(panel.stamps()[row]));
        assert!(
            (found.break_search.unwrap().path.statistics.iter().sum::<f64>() - sum).abs() < 1e-6,
            "{trend} {shift}"
        );
    }
    let found = relation(&panel, Constant, Shift::Regime, 2);
    assert_eq!(found.slope_names, ["y1", "y3", "change in y1", "change in y3"]);
    let expected = [1.37922584, -1.41465813, -0.13830965, -1.15281178, 3.7838028, 0.98167784];
    assert!(found.ols.slopes.iter().chain(&found.ols.deterministic).zip(expected).all(|(a, b)| (a - b).abs() < 1e-6));
}

/// The sums are in pieces of rows and in lanes, and so a long sample with more lags than trimmed rows tries every seam.
#[test]
fn the_path_is_that_of_one_regression_at_each_date() {
    use coint_regress::{Column, Columns, LeastSquares, Regime, Series};
    for (rows, lags) in [(1203, 3), (60, 12)] {
        let pair = simulated(2, 0, rows, 3);
        let [y, x] = [0, 1].map(|j| Series::new("", pair.column(j)));
        let row_of = |date: Stamp| pair.stamps().iter().position(|&own| own == date).unwrap();
        let step = |date: Stamp| Column::constant().within(Regime::From(row_of(date)));
        for (date, statistic) in relation(&pair, Constant, Shift::Level, lags).break_search.unwrap().path.points() {
            let columns = vec![Column::constant(), step(date), Column::level(x), Column::level(y)];
            let residuals = LeastSquares::new(Columns::new(columns, 0..rows), 1).unwrap().residuals();
            let residuals = Panel::from_matrix(residuals.as_ref()).unwrap();
            assert!(
                (Adf::new(&residuals, Deterministic::None, Some(lags)).unwrap().statistic - statistic).abs() < 1e-7
            );
        }
        for (date, statistic) in roots(&pair.take(&[0]), Trend, Shift::Trend, lags).break_search.unwrap().path.points()
        {
            let kink = Column::trend().lagged(row_of(date) as isize - 1).within(Regime::From(row_of(date)));
            let mut columns = vec![Column::constant(), Column::trend(), kink];
            columns.extend((1..=lags as isize).map(|lag| Column::change(y).lagged(lag)));
            columns.extend([Column::level(y).lagged(1), Column::change(y)]);
            assert!(
                (LeastSquares::new(Columns::new(columns, lags + 1..rows), 1).unwrap().last_t_ratio() - statistic).abs()
                    < 1e-7
            );
        }
    }
}

#[test]
fn a_shift_of_any_size_is_dated_in_any_unit() {
    let (calm, pair) = (simulated(1, 1, 300, 1), simulated(2, 1, 300, 1));
    let search = EngleGrangerTest { draws: Some(19), ..Default::default() }.unknown_break(Shift::Level);
    for size in [20.0, 1e4, 1e6] {
        let shifted = |panel: &Panel| plus(panel, |t| 1e9 + size * f64::from(t >= 170));
        let (series, found) = (roots(&shifted(&calm), Constant, Shift::Level, 0), search.run(&shifted(&pair)).unwrap());
        assert_eq!([series.break_date, found.break_date], [Some(pair.stamps()[170]); 2], "{size}");
        assert!(series.zivot_andrews.unwrap().p_value < 0.001 && found.test.statistic < -6.0, "{size}");
        assert!((found.dols.deterministic[1] - size).abs() < 1.0);
    }
}

#[test]
fn the_intervals_of_a_new_slope_cover_it() {
    let pair = simulated(2, 1, 300, 2);
    let steeper = plus(&pair, |t| f64::from(t >= 150) * (30.0 + pair.column(1)[t]));
    let found =
        EngleGrangerTest { draws: Some(99), ..Default::default() }.unknown_break(Shift::Regime).run(&steeper).unwrap();
    assert_eq!(found.break_date, Some(pair.stamps()[150]));
    for interval in [&found.dols, &found.fmols].map(|own| own.slopes_interval.clone().unwrap()) {
        assert!(
            (0..2).all(|j| (0.6..1.0).contains(&interval.lower[j]) && (1.0..1.4).contains(&interval.upper[j])),
            "{interval:?}"
        );
    }
    assert_eq!(found.document().table_names(), ["tests", "estimates", "intervals", "series", "dates"]);
}

/// The 5% points of Zivot and Andrews (1992) as urca has them, and the built-in tables against fresh draws.
#[test]
fn the_laws_agree_with_the_published_tables() {
    let table = |shift, regressors| BreakTable {
        terms: vec![Trend],
        shifts: vec![shift],
        regressors: vec![regressors],
        ..Default::default()
    };
    let point = |table: &BreakTable| table.law(&Run::default()).unwrap().quantile(0.05);
    for (shift, published) in [(Shift::Level, -4.80), (Shift::Trend, -4.42), (Shift::Both, -5.08)] {
        assert!((point(&table(shift, 0)) - published).abs() < 0.04, "{shift}");
    }
    for family in [table(Shift::Level, 0), table(Shift::Regime, 2)] {
        let fresh =
            Tabulation { draws: Some(3000), probabilities: vec![0.05], ..Default::default() }.table(&family).unwrap();
        assert!((fresh.rows[0].quantile - point(&family)).abs() < 0.1);
    }
    let short = BreakTable { observations: vec![5], ..table(Shift::Regime, 3) };
    assert!(short.law(&Run::default()).unwrap_err().to_string().contains("5 observations are too few"));
}

/// Out of 150 samples, a test of level 5% rejects more than 16 once in a thousand times.
#[test]
fn the_bootstrap_holds_where_the_table_does_not() {
    let count = |inference: Inference, panel: &dyn Fn(u64) -> Panel| {
        let draws = (inference == Inference::Bootstrap).then_some(19);
        let rejects = |&seed: &u64| {
            let (panel, run) = (panel(seed), Run::seeded(seed));
            let test = if panel.series() == 1 {
                let test = UnitRootTest { inference, draws, run, ..Default::default() }.unknown_break(Shift::Level);
                test.run(&panel).unwrap().series[0].zivot_andrews.unwrap()
            } else {
                EngleGrangerTest { inference, draws, run, ..Default::default() }
                    .unknown_break(Shift::Level)
                    .run(&panel)
                    .unwrap()
                    .test
            };
            test.rejects(Level::default())
        };
        (0..150).filter(rejects).count()
    };
    let jump = |panel: Panel| plus(&panel, |t| 10.0 * f64::from(t >= 60));
    let jumping = |seed| jump(simulated(1, 0, 100, seed));
    let calming =
        |seed| Simulation { series: 2, rows: 100, errors: Errors::Break, seed, ..Default::default() }.run().unwrap();
    assert!(count(Inference::Asymptotic, &jumping) > 40);
    assert!(count(Inference::Bootstrap, &jumping) <= 16 && count(Inference::Bootstrap, &calming) <= 16);
    assert!(count(Inference::Bootstrap, &|seed| jump(simulated(1, 1, 100, seed))) > 75);
    assert!(count(Inference::Bootstrap, &|seed| jump(simulated(2, 1, 100, seed))) > 75);
}

#[test]
fn careless_settings_and_short_samples_are_refused() {
    let pair = simulated(2, 0, 100, 1);
    let refusal = |breaks: &[&str], shift| {
        let test =
            UnitRootTest { breaks: breaks.iter().map(|date| date.to_string()).collect(), shift, ..Default::default() };
        test.run(&pair).unwrap_err().to_string()
    };
    assert!(refusal(&["unknown", "2001"], None).contains("beside another"));
    assert!(refusal(&["2001"], None).contains("cannot take `2001`"));
    assert!(refusal(&[], Some(Shift::Level)).contains("has no effect"));
    assert!(refusal(&["unknown"], Some(Shift::Regime)).contains("one series has none"));
    let twice = pair.with_values(vec![pair.column(0).to_vec(); 2]);
    assert!(matches!(
        EngleGrangerTest::default().unknown_break(Shift::Level).run(&twice),
        Err(Error::Dependent { .. })
    ));
    for (rows, shift) in
        (1..22).flat_map(|rows| [Shift::Level, Shift::Trend, Shift::Both, Shift::Regime].map(|shift| (rows, shift)))
    {
        let (short, draws) = (pair.slice(0..rows), Some(19));
        let series = UnitRootTest { draws, ..Default::default() }
            .unknown_break(shift)
            .run(&short)
            .map(|own| own.series[0].zivot_andrews.unwrap());
        let relation =
            EngleGrangerTest { draws, ..Default::default() }.unknown_break(shift).run(&short).map(|own| own.test);
        assert!(rows < 20 || relation.is_ok(), "{rows} {shift}: {relation:?}");
        assert!([series, relation].into_iter().flatten().all(|test| test.statistic.is_finite() && test.p_value > 0.0));
    }
}

#[test]
fn the_dated_series_add_up() {
    let pair = simulated(2, 1, 200, 1);
    let found = EngleGrangerTest { inference: Inference::Asymptotic, ..Default::default() }.run(&pair).unwrap();
    assert_eq!(found.dates, pair.stamps());
    for t in 0..200 {
        assert!((found.fitted[t] - found.ols.deterministic[0] - found.ols.slopes[0] * pair.column(1)[t]).abs() < 1e-9);
        assert!((found.fitted[t] + found.spread[t] - pair.column(0)[t]).abs() < 1e-9);
    }
    assert!(
        (found.z.iter().map(|z| z * z).sum::<f64>() - 199.0).abs() < 1e-8 && found.z.iter().sum::<f64>().abs() < 1e-8
    );
}
