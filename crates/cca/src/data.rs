//! From a panel or a covariance matrix to the one form that all methods start from.

use crate::Cca;
use coint_core::{Code, Error, Opt, Panel, Result, Warning, listed, select};
use coint_linalg::{Factor, Mat, MatRef, Matrix, Svd, add_product, dot, inverse, mean, symmetric_eigen};

/// Directions with less than this share of the largest singular value are rounding error.
pub(crate) const RANK_TOLERANCE: f64 = 1e-10;
/// A covariance matrix has half the digits of the data behind it.
const EIGENVALUE_TOLERANCE: f64 = 1e-13;
const MOST_COLUMNS: usize = 10_000;

/// How raw columns become the analysed ones: (value − centre − given·slopes)/scale.
#[derive(Debug, Clone)]
pub(crate) struct Preparation {
    /// The left, right and given columns.
    pub names: Vec<String>,
    pub left: usize,
    pub right: usize,
    pub returns: bool,
    centres: Vec<f64>,
    slopes: Mat<f64>,
    scales: Vec<f64>,
}

pub(crate) struct Data {
    pub preparation: Preparation,
    /// The prepared panel's source, after any returns were taken.
    pub panel: Option<Panel>,
    /// S, the rows less the constant and the given columns.
    pub freedom: Option<usize>,
    /// For a panel, S rows that are uncorrelated if its own are. Else any R with R'R = the covariance.
    pub rows: Mat<f64>,
    pub warnings: Vec<Warning>,
}

fn log_returns(panel: &Panel) -> Result<Panel> {
    if panel.is_logged() { panel.changes() } else { panel.log()?.changes() }
}

impl Preparation {
    fn new(names: &[String], settings: &Cca) -> Result<(Self, Vec<usize>)> {
        let [left, right, given] =
            [&settings.left, &settings.right, &settings.given].map(|patterns| select(names, patterns));
        let (left, right) = (left?, right?);
        if left.is_empty() || right.is_empty() {
            return Err(Error::usage(
                "each block needs a column",
                format!("name them with {} and {}", Opt::Left, Opt::Right),
            ));
        }
        let (positions, mut seen) = ([&left[..], &right, &given?].concat(), std::collections::HashSet::new());
        if let Some(&twice) = positions.iter().find(|&position| !seen.insert(position)) {
            return Err(Error::usage(format!("`{}` is in two blocks", names[twice]), "keep it in one of them"));
        }
        coint_core::ensure("the number of columns", positions.len(), 2..=MOST_COLUMNS)?;
        let (names, width) = (positions.iter().map(|&j| names[j].clone()).collect(), left.len() + right.len());
        let (centres, slopes, scales) =
            (vec![0.0; positions.len()], Mat::zeros(positions.len() - width, width), vec![1.0; width]);
        Ok((
            Self { names, left: left.len(), right: right.len(), returns: settings.returns, centres, slopes, scales },
            positions,
        ))
    }

    /// The columns of `panel` that the analysis used, as returns if it took them.
    pub fn source(&self, panel: &Panel) -> Result<Panel> {
        let panel = panel.select(&self.names)?;
        if self.returns { log_returns(&panel) } else { Ok(panel) }
    }

    fn centred(&self, source: &Panel, columns: std::ops::Range<usize>, rows: std::ops::Range<usize>) -> Mat<f64> {
        Mat::from_fn(rows.len(), columns.len(), |i, j| {
            source.column(columns.start + j)[rows.start + i] - self.centres[columns.start + j]
        })
    }

    /// Some rows of a [`Preparation::source`], prepared.
    pub fn apply(&self, source: &Panel, rows: std::ops::Range<usize>) -> Mat<f64> {
        let width = self.left + self.right;
        let mut values = self.centred(source, 0..width, rows.clone());
        add_product(
            values.as_mut(),
            self.centred(source, width..self.names.len(), rows).as_ref(),
            self.slopes.as_ref(),
            -1.0,
        );
        self.rescale(&mut values);
        values
    }

    fn rescale(&self, values: &mut Mat<f64>) {
        for (j, scale) in self.scales.iter().enumerate().filter(|(_, scale)| **scale != 1.0) {
            values.col_as_slice_mut(j).iter_mut().for_each(|value| *value /= scale);
        }
    }

    /// Regresses `given` out of `values`, and returns an orthonormal basis of it.
    fn partial_out(&mut self, values: &mut Mat<f64>, given: MatRef<'_, f64>) -> Result<Mat<f64>> {
        let name = |j: usize| Some(self.names[self.left + self.right + j].as_str());
        let factor = Factor::of(given).map_err(|cause| Error::dependent(&cause, name))?;
        let basis = factor.lower().solve_lower(given.transpose()).transpose().to_owned();
        let projections = basis.t_times(&*values);
        self.slopes = factor.lower().solve_lower_t(&projections);
        add_product(values.as_mut(), basis.as_ref(), projections.as_ref(), -1.0);
        Ok(basis)
    }

    /// Refuses a column with nothing left of its `raw` length, and standardises if asked to.
    fn finish(
        &mut self,
        values: &mut Mat<f64>,
        raw: impl Fn(usize) -> f64,
        divisor: f64,
        standardize: bool,
    ) -> Result<()> {
        for j in 0..values.ncols() {
            let length = values.col(j).norm_l2();
            if length <= 1e-13 * raw(j) {
                return Err(Error::Dependent {
                    column: self.names[j].clone(),
                    on: self.names[values.ncols()..].to_vec(),
                });
            }
            self.scales[j] = if standardize { length / divisor.sqrt() } else { 1.0 };
        }
        self.rescale(values);
        Ok(())
    }
}

impl Data {
    pub fn of_panel(panel: &Panel, settings: &Cca) -> Result<Self> {
        let mut preparation = Preparation::new(panel.names(), settings)?.0;
        let panel = preparation.source(panel)?;
        let (count, width) = (panel.rows(), preparation.left + preparation.right);
        let used = 1 + panel.series() - width;
        if count < used + 2 {
            return Err(Error::TooFewRows { rows: count, needed: used + 2, purpose: "a correlation".into() });
        }
        preparation.centres = panel.columns().map(mean).collect();
        let mut rows = preparation.centred(&panel, 0..width, 0..count);
        let mut basis = Mat::full(count, 1, (count as f64).sqrt().recip());
        if used > 1 {
            let given = preparation.centred(&panel, width..panel.series(), 0..count);
            basis =
                coint_linalg::beside(&[basis.as_ref(), preparation.partial_out(&mut rows, given.as_ref())?.as_ref()]);
        }
        let raw = |j: usize| dot(panel.column(j), panel.column(j)).sqrt();
        preparation.finish(&mut rows, raw, (count - used) as f64, settings.standardize)?;
        let (centred, help) = ((0..width).map(|j| rows.col_as_slice(j)), format!("for prices, use {}", Opt::Returns));
        let warnings =
            panel.notes().iter().cloned().chain(serial_dependence(centred, &preparation.names, &help)).collect();
        Ok(Self {
            preparation,
            panel: Some(panel),
            freedom: Some(count - used),
            rows: uncorrelated(rows, &basis),
            warnings,
        })
    }

    pub fn of_covariance(
        names: &[String],
        covariance: MatRef<'_, f64>,
        rows: Option<usize>,
        settings: &Cca,
    ) -> Result<Self> {
        let (mut preparation, positions) = Preparation::new(names, settings)?;
        let refuse = |fault: String| {
            Error::input(format!("this is no covariance matrix: {fault}"), "check its entries, and give them in full")
        };
        if covariance.shape() != (names.len(), names.len()) || !covariance.is_all_finite() {
            return Err(refuse(format!("it must hold {0} by {0} finite numbers", names.len())));
        }
        let matrix = Mat::from_fn(positions.len(), positions.len(), |i, j| covariance[(positions[i], positions[j])]);
        for (i, name) in preparation.names.iter().enumerate() {
            if matrix[(i, i)] <= 0.0 {
                return Err(refuse(format!("the variance of `{name}` is {}", matrix[(i, i)])));
            }
            if let Some(j) = (0..i)
                .find(|&j| (matrix[(i, j)] - matrix[(j, i)]).abs() > 1e-6 * (matrix[(i, i)] * matrix[(j, j)]).sqrt())
            {
                return Err(refuse(format!("its two entries for `{name}` and `{}` differ", preparation.names[j])));
            }
        }
        let root = square_root(&matrix)
            .ok_or_else(|| refuse("some combination of its columns has a negative variance".into()))?;
        let width = preparation.left + preparation.right;
        let mut values = root.subcols(0, width).to_owned();
        if root.ncols() > width {
            preparation.partial_out(&mut values, root.get(.., width..))?;
        }
        preparation.finish(&mut values, |j| 1e6 * matrix[(j, j)].sqrt(), 1.0, settings.standardize)?;
        let used = 1 + root.ncols() - width;
        rows.map_or(Ok(()), |rows| coint_core::ensure(Opt::Observations, rows, used + 2..=1_000_000_000_000))?;
        Ok(Self { preparation, panel: None, freedom: rows.map(|rows| rows - used), rows: values, warnings: vec![] })
    }

    /// A matrix with few rows whose cross-products are the covariance.
    pub fn root(&self) -> Mat<f64> {
        if self.panel.is_some() { compressed(self.rows.as_ref()) } else { self.rows.clone() }
    }
}

/// R with R'R = the mean cross-products of `rows`: their triangular factor if they have one.
pub(crate) fn compressed(rows: MatRef<'_, f64>) -> Mat<f64> {
    let factor = (rows.nrows() >= rows.ncols()).then(|| Factor::of(rows).ok()).flatten();
    factor.as_ref().map_or(rows, |factor| factor.lower().transpose()).scaled((rows.nrows() as f64).sqrt().recip())
}

/// R with R'R = `covariance` (its lower triangle), without the directions that are rounding error.
/// `None` if it is clearly not positive semi-definite.
pub(crate) fn square_root(covariance: &Mat<f64>) -> Option<Mat<f64>> {
    let order = covariance.nrows();
    let deviations: Vec<f64> = (0..order).map(|j| covariance[(j, j)].max(f64::MIN_POSITIVE).sqrt()).collect();
    let (values, vectors) =
        symmetric_eigen(Mat::from_fn(order, order, |i, j| covariance[(i, j)] / deviations[i] / deviations[j]).as_ref());
    let rank = values.iter().take_while(|&&value| value > EIGENVALUE_TOLERANCE * values[0]).count();
    (values[order - 1] > -1e-6 * values[0])
        .then(|| Mat::from_fn(rank, order, |i, j| values[i].sqrt() * vectors[(j, i)] * deviations[j]))
}

/// Theil's (1965) BLUS residuals: drops one row for each column of `basis`, and moves the others as little
/// as possible to keep the cross-products. Without that, random signs would break the centring.
fn uncorrelated(mut residuals: Mat<f64>, basis: &Mat<f64>) -> Mat<f64> {
    let kept = residuals.nrows() - basis.ncols();
    let svd = Svd::new(basis.get(kept.., ..));
    let inverse =
        inverse((svd.u.times_t(&svd.v) + basis.get(kept.., ..)).as_ref()).expect("singular values of at least 1");
    let shift = inverse.times(residuals.get(kept.., ..));
    residuals.truncate(kept, residuals.ncols());
    add_product(residuals.as_mut(), basis.get(..kept, ..), shift.as_ref(), -1.0);
    residuals
}

/// Warns of columns whose first autocorrelation is above ½ and four of its standard errors.
pub(crate) fn serial_dependence(
    centred: impl Iterator<Item = impl AsRef<[f64]>>,
    names: &[String],
    help: &str,
) -> Option<Warning> {
    let is_persistent = |column: &[f64]| {
        dot(column, &column[1..]) > (4.0 / (column.len() as f64).sqrt()).max(0.5) * dot(column, column)
    };
    let persistent: Vec<&String> =
        centred.zip(names).filter(|(column, _)| is_persistent(column.as_ref())).map(|(_, name)| name).collect();
    let message = format!(
        "each row of {} is close to the one before, so correlations and p-values mislead; {help}",
        listed(&persistent)
    );
    (!persistent.is_empty()).then(|| Warning::new(Code::SerialDependence, message))
}
