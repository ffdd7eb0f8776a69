use crate::{AirySum, TracyWidom, Wachter};
use coint_core::{Cell, Error, Level, Opt, Panel, Result, Table, Test, ensure, row};
use coint_linalg::{Blocks, Canonical, Implied, Mat, add_walk_products, mean};
use coint_monte_carlo::Law;
use coint_regress::{Column, Columns, Series};
use serde::Serialize;

/// Sums of up to this many terms are reported.
const REPORTED_TERMS: usize = 10;
/// From so many columns of changes on, the time saved on the Gram matrix is worth the digit that it costs.
const WIDE: usize = 50;

/// The dimensions of a large-K test, and the constants that follow from them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LargeKDesign {
    series: usize,
    observations: usize,
    lags: usize,
    pub(crate) wachter: Wachter,
}

impl LargeKDesign {
    /// K `series`, T = rows − 1 `observations` and VAR order k in levels, with T/K > k + 1.
    /// Then p = 2 and q = T/K − k; the finite-sample correction takes 2/K from each.
    pub fn new(series: usize, observations: usize, lags: usize, finite_sample_correction: bool) -> Result<Self> {
        ensure(Opt::Lags, lags, 1..=1000)?;
        ensure("the number of series", series, 1 + usize::from(finite_sample_correction)..=100_000)?;
        let cut = if finite_sample_correction { 2 } else { 0 };
        let needed = series * (lags + 1) + cut + 2;
        if observations.saturating_add(1) < needed {
            let purpose = format!("the large-K test of {series} series with {}", Opt::Lags.set(lags));
            return Err(Error::TooFewRows { rows: observations + 1, needed, purpose });
        }
        let (k, cut) = (series as f64, cut as f64);
        let wachter = Wachter::new(2.0 - cut / k, (observations as f64 - cut) / k - lags as f64)?;
        Ok(Self { series, observations, lags, wachter })
    }

    /// The number of series, observations and lags.
    pub fn shape(&self) -> (usize, usize, usize) {
        (self.series, self.observations, self.lags)
    }

    /// One eigenvalue on the scale of the Airy points, from its `log_term` −ln(1 − λ):
    /// (ln(1 − λ) − c₁)/(c₂K^(−⅔)).
    pub fn airy_point(&self, log_term: f64) -> f64 {
        let room = 1.0 - self.wachter.upper;
        (log_term + room.ln()) * room / self.wachter.edge_unit(self.series)
    }

    /// The canonical correlations between ΔX_t and the detrended X̃_{t−k+1}, given a constant and the
    /// lagged changes, with indices that wrap around. `levels` has T + 1 values of each series.
    pub fn canonical(&self, levels: &[&[f64]]) -> Result<Canonical> {
        self.of_series(&levels.iter().map(|values| Series::new("", values)).collect::<Vec<_>>())
    }

    fn of_series(&self, all: &[Series<'_>]) -> Result<Canonical> {
        let Self { series, observations, lags, .. } = *self;
        let blocks = Blocks { regressors: 1 + series * (lags - 1), left: series, right: series };
        let drift = |x: &Series<'_>| (x.values[observations] - x.values[0]) / observations as f64;
        let changes = (1..lags as isize)
            .chain([0])
            .flat_map(|lag| all.iter().map(move |x| Column::change(*x).lagged(lag).less(drift(x))));
        let levels = all.iter().map(|x| {
            let (values, middle) = (&x.values[..observations], (observations - 1) as f64 / 2.0);
            let level = Column::level(Series { values, ..*x }).lagged(lags as isize);
            level.less(mean(values) - drift(x) * middle).less_slope(drift(x))
        });
        let columns = std::iter::once(Column::constant()).chain(changes.chain(levels).map(Column::circular)).collect();
        let columns = Columns::new(columns, 1..observations + 1);
        let complete = |gram: &mut Mat<f64>| {
            if lags == 1 {
                // The other columns are centred, and so are orthogonal to the constant.
                gram[(0, 0)] = observations as f64;
                let fill = |column: usize, first: usize, out: &mut [f64]| columns.write(1 + column, first, out);
                add_walk_products(gram.get_mut(1.., 1..), observations, &fill);
            }
            self.complete_changes(gram)
        };
        let block = if lags == 1 { 0..blocks.total() } else { 1..blocks.right_start() };
        let implied = (series * lags >= WIDE).then_some(Implied { block, complete: &complete });
        Ok(Canonical::new(&columns.factor_with(implied)?, blocks))
    }

    /// Writes the cross-products of the changes, which follow from theirs with the levels.
    ///
    /// X̃ plus the most delayed change is X̃ shifted round the circle. So with P(h) the product of X̃ and the change
    /// at delay h, changes m steps apart have the product P(k − m) − P(k − 1 − m), and −P(k − 1) − P(k − 1)' for m = 0.
    fn complete_changes(&self, gram: &mut Mat<f64>) {
        let Self { series, lags, .. } = *self;
        let start = |delay: usize| 1 + (delay + lags - 1) % lags * series;
        let (mut changes, products) = gram.split_at_row_mut(1 + lags * series);
        let product = |delay: usize| products.as_ref().subcols(start(delay), series);
        for (steps, delay) in (0..lags).flat_map(|steps| (steps..lags).map(move |delay| (steps, delay))) {
            let (row, column) = (start(delay), start(delay - steps));
            let (later, earlier) = (product(lags - steps.max(1)), product(lags - 1 - steps));
            let (first, second, sign) = match steps {
                0 => (later, later.transpose(), -1.0),
                _ if row > column => (later, earlier, 1.0),
                _ => (later.transpose(), earlier.transpose(), 1.0),
            };
            let mut block = changes.as_mut().submatrix_mut(row.max(column), row.min(column), series, series);
            for j in 0..series {
                for i in if steps == 0 { j } else { 0 }..series {
                    block[(i, j)] = sign * first[(i, j)] - second[(i, j)];
                }
            }
        }
    }
}

/// The large-K test of no cointegration (Bykhovskaya and Gorin 2022, 2024).
///
/// statistic(m) = (Σᵢ≤ₘ ln(1 − λᵢ) − m·c₁)/(c₂K^(−⅔)) tends to the sum of the m largest Airy₁ points,
/// and large values reject. The test assumes constant volatility.
///
/// ```
/// # use coint_core::{Level, Panel};
/// # use coint_monte_carlo::{Run, normal};
/// # let mut rng = Run::default().rng("example", 0);
/// # let mut walk = || (0..200).scan(0.0, |x, _| { *x += normal(&mut rng); Some(*x) }).collect::<Vec<_>>();
/// # let walks = Panel::from_columns((0..20).map(|i| (format!("w{i}"), walk())))?;
/// let test = coint_high_dim::HighDim::new(&walks, 1, false, Level::default())?;
/// assert_eq!(test.spikes, 0);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct HighDim {
    /// T, one less than the rows.
    pub observations: usize,
    /// The squared canonical correlations, largest first.
    pub eigenvalues: Vec<f64>,
    /// Their limit law without cointegration.
    pub wachter: Wachter,
    /// The eigenvalue beyond which the one-term test rejects.
    pub threshold: f64,
    /// The number of eigenvalues beyond it.
    pub spikes: usize,
    /// The tests that sum 1, 2, … terms.
    pub tests: Vec<Test>,
    /// Whether the finite-sample correction was applied.
    pub finite_sample_correction: bool,
}

impl HighDim {
    /// Tests `panel` with VAR order `lags` in levels.
    pub fn new(panel: &Panel, lags: usize, finite_sample_correction: bool, level: Level) -> Result<Self> {
        let design = LargeKDesign::new(panel.series(), panel.rows() - 1, lags, finite_sample_correction)?;
        panel.check_size(1 + panel.series() * (lags + 1))?;
        let series = panel.names().iter().zip(panel.columns()).map(|(name, values)| Series::new(name, values));
        let canonical = design.of_series(&series.collect::<Vec<_>>())?;
        let points: Vec<f64> = canonical.log_terms().iter().map(|&term| design.airy_point(term)).collect();
        let test = |terms: usize| {
            let tabulated = AirySum::built_in(terms).expect("20 terms are built in");
            let law: &dyn Law = if terms == 1 { &TracyWidom } else { tabulated };
            law.test(points[..terms].iter().sum(), level)
        };
        let tests: Vec<Test> = (1..=REPORTED_TERMS.min(points.len())).map(test).collect();
        let critical = tests[0].critical_value.unwrap_or_default();
        let (origin, slope) = (design.airy_point(0.0), design.airy_point(1.0) - design.airy_point(0.0));
        Ok(Self {
            observations: design.observations,
            eigenvalues: canonical.eigenvalues(),
            wachter: design.wachter,
            threshold: -(-(critical - origin) / slope).exp_m1(),
            spikes: points.iter().filter(|&&point| point >= critical).count(),
            tests,
            finite_sample_correction,
        })
    }

    /// The tests as a table.
    pub fn table(&self, level: Level) -> Table {
        let title = format!(
            "Large-K test (Bykhovskaya and Gorin) of no cointegration: {}. Without cointegration the eigenvalues fill {:.4} to {:.4}.",
            coint_core::counted(self.spikes, "spike"),
            self.wachter.lower,
            self.wachter.upper
        );
        let rows = self.tests.iter().zip(&self.eigenvalues).enumerate();
        let rows = rows.map(|(i, (test, &value))| {
            row![i + 1, value, test.statistic, test.critical_value, Cell::PValue(test.p_value)]
        });
        Table::new(
            "high-dim",
            title,
            ["terms", "eigenvalue", "statistic", &format!("{level} critical"), "p-value"],
            rows,
        )
    }
}
