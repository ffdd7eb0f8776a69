//! The series of a model in their roles, and the columns that are made from them.

use crate::ArdlFit;
use coint_core::{Error, Opt, Panel, Result, listed, select};
use coint_linalg::mean;
use coint_regress::{Column, Columns, Series};
use coint_var_model::{Design, Lags, Spec, Trend, Variable};
use std::sync::OnceLock;

/// Far above any order in use.
pub(crate) const MOST_ORDER: usize = 100;
/// The bounds are simulated for so many regressors in a few seconds.
pub(crate) const MOST_REGRESSORS: usize = 50;
/// An equation needs so many more observations than coefficients.
const SPARE_ROWS: usize = 3;

/// One column of the error-correction form. Series 0 is y.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A deterministic term or a fixed regressor.
    Fixed(Variable),
    Change {
        series: usize,
        lag: usize,
    },
    Level {
        series: usize,
        lag: usize,
    },
}

struct Regressor {
    name: String,
    values: Vec<f64>,
    size: f64,
    centre: f64,
}

/// What stays the same in every draw: the regressors, the terms and the rows.
pub(crate) struct Variables {
    /// The model of y alone with one lag. It has the terms and the fixed regressors.
    base: Design,
    /// The same for each highest order, which sets the rows.
    designs: Vec<OnceLock<Result<Design>>>,
    regressors: Vec<Regressor>,
    size: f64,
    /// The name of each asymmetric regressor, and the series of its rises. Its falls come next.
    pub splits: Vec<(String, usize)>,
}

/// The running sums of the positive and of the negative changes (Shin, Yu and Greenwood-Nimmo 2014).
fn partial_sums(name: &str, values: &[f64]) -> Result<[(String, Vec<f64>); 2]> {
    let part = |word: &str, side: fn(f64, f64) -> f64| {
        let mut sums = vec![0.0];
        values.windows(2).for_each(|pair| sums.push(sums[sums.len() - 1] + side(pair[1] - pair[0], 0.0)));
        if sums[sums.len() - 1] == 0.0 {
            let message = format!("`{name}` never {word}, so it has no asymmetry to estimate");
            return Err(Error::input(message, format!("leave it out of {}", Opt::Asymmetric)));
        }
        Ok((format!("{word}({name})"), sums))
    };
    Ok([part("rises", f64::max)?, part("falls", f64::min)?])
}

fn too_few_rows(rows: usize, needed: usize) -> Error {
    Error::input(
        format!("this ARDL model needs at least {needed} rows, and the sample has {rows}"),
        format!("use a longer sample, fewer series ({}), or lower {} or {}", Opt::Columns, Opt::Orders, Opt::MaxLags),
    )
}

/// A design's own refusal names an option that this model does not have.
fn in_own_words(cause: Error) -> Error {
    if let Error::TooFewRows { rows, needed, .. } = cause { too_few_rows(rows, needed) } else { cause }
}

impl Variables {
    pub fn new(panel: &Panel, settings: &ArdlFit) -> Result<Self> {
        let names = panel.names();
        let (exog, asymmetric) = (select(names, &settings.exog)?, select(names, &settings.asymmetric)?);
        let modelled: Vec<usize> = (0..panel.series()).filter(|j| !exog.contains(j)).collect();
        let [dependent, others @ ..] = &modelled[..] else {
            return Err(Error::usage(format!("every series is in {}", Opt::Exog), "leave two or more out of it"));
        };
        if others.is_empty() {
            let message = format!("an ARDL model needs a regressor beside `{}`", names[*dependent]);
            return Err(Error::input(message, "give two series or more, or use `coint unit-root` for one"));
        }
        if let Some(&stray) = asymmetric.iter().find(|j| !others.contains(j)) {
            let message = format!("`{}` is in {}, but is no long-run regressor", names[stray], Opt::Asymmetric);
            let choices: Vec<&String> = others.iter().map(|&j| &names[j]).collect();
            return Err(Error::usage(message, format!("choose from {}", listed(&choices))));
        }
        let count = others.len() + asymmetric.len();
        if count > MOST_REGRESSORS {
            let message = format!("the model would have {count} regressors; the limit is {MOST_REGRESSORS}");
            return Err(Error::input(message, format!("choose some with {}", Opt::Columns)));
        }
        let least = count + exog.len() + settings.trend.unrestricted_terms() + SPARE_ROWS + 2;
        if panel.rows() < least {
            return Err(too_few_rows(panel.rows(), least));
        }

        let ArdlFit { trend, seasonal, .. } = *settings;
        let spec = Spec { trend, seasonal, lags: Lags::Levels(1), exog: settings.exog.clone(), ..Spec::default() };
        let base = Design::new(&panel.take(&[&[*dependent], &exog[..]].concat()), &spec).map_err(in_own_words)?;
        let (mut regressors, mut splits) = (vec![], vec![]);
        for &j in others {
            let mut parts = vec![(names[j].clone(), panel.column(j).to_vec())];
            if asymmetric.contains(&j) {
                splits.push((names[j].clone(), regressors.len() + 1));
                parts = partial_sums(&names[j], panel.column(j))?.into();
            }
            let size = Series::new("", panel.column(j)).size;
            regressors.extend(parts.into_iter().map(|(name, values)| Regressor {
                centre: if trend == Trend::None { 0.0 } else { mean(&values) },
                name,
                values,
                size,
            }));
        }
        let (designs, size) = (vec![OnceLock::new(); MOST_ORDER], Series::new("", panel.column(*dependent)).size);
        Ok(Self { base, designs, regressors, size, splits })
    }

    /// The number k of regressors.
    pub fn regressors(&self) -> usize {
        self.regressors.len()
    }

    pub fn trend(&self) -> Trend {
        self.base.trend()
    }

    /// The values of y.
    pub fn dependent(&self) -> &[f64] {
        self.base.series().column(0)
    }

    /// A series as it was observed.
    pub fn series(&self, series: usize) -> Series<'_> {
        match series.checked_sub(1).map(|j| &self.regressors[j]) {
            Some(Regressor { name, values, size, .. }) => Series { name, values, size: *size },
            None => Series { name: &self.base.series().names()[0], values: self.dependent(), size: self.size },
        }
    }

    /// The rows and the terms of a model with these `orders`.
    pub fn design(&self, orders: &[usize]) -> Result<&Design> {
        let longest = orders.iter().copied().max().unwrap_or(1);
        let design = self.designs[longest - 1].get_or_init(|| self.base.with_lags(longest).map_err(in_own_words));
        design.as_ref().map_err(Clone::clone)
    }

    /// What is taken off a column where the model's constant makes that harmless.
    pub fn centre(&self, design: &Design, role: Role) -> f64 {
        match role {
            Role::Fixed(variable) => design.centre(variable),
            Role::Level { series: 0, .. } => design.centre(Variable::Level(0)),
            Role::Level { series, .. } => self.regressors[series - 1].centre,
            Role::Change { .. } => 0.0,
        }
    }

    /// The name of a column in tables.
    pub fn name(&self, design: &Design, role: Role) -> String {
        let lagged = |series: usize, lag: usize| match lag {
            0 => self.series(series).name.to_string(),
            _ => format!("{}(-{lag})", self.series(series).name),
        };
        match role {
            Role::Fixed(variable) => design.name(variable),
            Role::Level { series, lag } => lagged(series, lag),
            Role::Change { series, lag } => format!("d.{}", lagged(series, lag)),
        }
    }

    /// The centred columns of `roles` and then Δy, where y has the values `dependent`.
    pub fn columns<'a>(&'a self, design: &'a Design, roles: &[Role], dependent: &'a [f64]) -> Result<Columns<'a>> {
        let (needed, rows) = (roles.len() + SPARE_ROWS, dependent.len());
        if design.observations() < needed {
            return Err(too_few_rows(rows, rows + needed - design.observations()));
        }
        let series = |j: usize| if j == 0 { Series { values: dependent, ..self.series(0) } } else { self.series(j) };
        let column = |&role: &Role| match role {
            Role::Fixed(variable) => design.columns([variable]).columns[0],
            Role::Change { series: j, lag } => Column::change(series(j)).lagged(lag as isize),
            Role::Level { series: j, lag } => {
                Column::level(series(j)).lagged(lag as isize).less(self.centre(design, role))
            }
        };
        let columns = roles.iter().map(column).chain([Column::change(series(0))]).collect();
        Ok(Columns::new(columns, design.rows()).weighted(design.weights()))
    }
}

/// The changes that these `orders` give, series by series: Δy from lag 1 on, and each Δx from lag 0 on.
pub(crate) fn changes(orders: &[usize]) -> impl Iterator<Item = Role> {
    let of = |(series, &order): (usize, &usize)| {
        (usize::from(series == 0)..order).map(move |lag| Role::Change { series, lag })
    };
    orders.iter().enumerate().flat_map(of)
}
