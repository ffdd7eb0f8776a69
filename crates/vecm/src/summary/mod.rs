//! Fitted models in words, tables and plots.

mod applied;
mod figures;
mod holdout;
mod projections;
mod structural;
mod var;
mod vecm;

pub(crate) use figures::z_chart;

use crate::{Var, VarReport, Vecm, VecmReport};
use coint_core::{Cell, Document, Figure, Report, Result, Table, Warning, row};
use coint_linalg::{Mat, MatRef};
use serde::{Serialize, Serializer};
use std::sync::Arc;

const TABLES: &str =
    "levels diagnostics largest-residuals forecast responses generalised variance sigma roots residuals fitted shocks";
const FIGURES: &str = "responses generalised variance forecast residuals roots";

impl Var {
    /// The names of the tables that its report can have, in lists.
    pub const TABLES: [&str; 2] = ["lags granger terms", TABLES];
    /// The names of the plots.
    pub const FIGURES: [&str; 1] = [FIGURES];
}

impl Vecm {
    /// The names of the tables that its report can have, in lists.
    pub const TABLES: [&str; 3] = [
        "beta relations alpha intervals series-tests price-discovery short-run common-trends long-run eigenvectors spreads z trends",
        "impact lasting effects history",
        TABLES,
    ];
    /// Those that a holdout adds.
    pub const HOLDOUT_TABLES: &str = "holdout accuracy series-accuracy";
    /// The names of the plots.
    pub const FIGURES: [&str; 2] = [FIGURES, "relations history"];
}

/// A matrix of estimates, with how well each is known.
#[derive(Clone, Copy)]
struct Coefficients<'a> {
    values: &'a Mat<f64>,
    /// The standard errors, and the lower and upper ends of the intervals.
    spread: Option<[&'a Mat<f64>; 3]>,
    p_values: Option<&'a Vec<Vec<Option<f64>>>>,
}

impl Coefficients<'_> {
    /// The cells after the labels of one entry. One that is fixed has its value alone.
    fn cells(self, i: usize, j: usize) -> Vec<Cell> {
        let p_value = self.p_values.and_then(|all| all[i][j]);
        let [error, lower, upper] = [0, 1, 2].map(|part| p_value.and(self.spread).map(|spread| spread[part][(i, j)]));
        row![self.values[(i, j)], error, p_value.map(Cell::PValue), lower, upper]
    }

    /// The matrix with its errors beneath.
    fn matrix(self, title: &str, labels: [&[String]; 2]) -> Table {
        let errors = self.spread.map(|spread| spread[0].as_ref());
        let title = format!("{title}{}", if errors.is_some() { ", with standard errors in brackets" } else { "" });
        Table::of_estimates(&title, labels, self.values.as_ref(), errors)
    }

    /// A row for each entry, by the rows of the matrix.
    fn by_row(self, rows: &[String], columns: &[String]) -> Vec<Vec<Cell>> {
        let entries = (0..rows.len()).flat_map(|i| (0..columns.len()).map(move |j| (i, j)));
        entries.map(|(i, j)| [row![&rows[i], &columns[j]], self.cells(i, j)].concat()).collect()
    }
}

fn coefficient_table(name: &str, title: impl Into<String>, labels: [&str; 2], rows: Vec<Vec<Cell>>) -> Table {
    Table::new(name, title, labels.iter().chain(&["estimate", "s.e.", "p-value", "lower", "upper"]), rows)
}

/// The rows of the VAR in levels, with each lag's uncertainty if it has one.
fn levels_table<'a>(name: &str, names: &[String], by_lag: impl Iterator<Item = Coefficients<'a>>) -> Table {
    let of_lag = |(lag, own): (usize, Coefficients<'_>)| {
        own.by_row(names, &names.iter().map(|name| format!("{name}(-{})", lag + 1)).collect::<Vec<_>>())
    };
    coefficient_table(
        name,
        "The VAR in levels",
        ["equation", "regressor"],
        by_lag.enumerate().flat_map(of_lag).collect(),
    )
}

fn offer_matrix<'a>(
    document: &mut Document<'a>,
    name: &str,
    title: &'a str,
    labels: [&'a [String]; 2],
    matrix: MatRef<'a, f64>,
) {
    document.offer(name, move |name| Table::of_matrix(name, title, labels[0], labels[1], matrix));
}

/// A fit prints, plots and serialises as its report, which is computed on first use.
macro_rules! shown_as_report {
    ($fit:ty, $report:ty) => {
        impl $fit {
            fn shown(&self) -> &Result<Arc<$report>> {
                self.shown.get_or_init(|| self.report().map(Arc::new))
            }
        }

        impl Report for $fit {
            fn document(&self) -> Document<'_> {
                self.shown().as_ref().map_or_else(
                    |cause| {
                        let mut document = Document::default();
                        document.say(format!("The report cannot be made: {cause}; {}.", cause.help()));
                        document
                    },
                    |report| report.document(),
                )
            }

            fn warnings(&self) -> &[Warning] {
                &self.warnings
            }

            fn figures(&self) -> Vec<Figure> {
                self.shown().as_ref().map_or(vec![], |report| report.figures())
            }
        }

        impl Serialize for $fit {
            fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                self.shown().as_ref().map_err(serde::ser::Error::custom)?.serialize(serializer)
            }
        }

        coint_core::display_as_document!($fit);
        coint_core::display_as_document!($report);
    };
}

shown_as_report!(Vecm, VecmReport);
shown_as_report!(Var, VarReport);
