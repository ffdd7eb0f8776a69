//! Cointegrating relations as people read them.

use crate::series::{Scale, spreads};
use crate::summary::z_chart;
use coint_core::{Figure, Table, format_number};
use coint_linalg::{Mat, Matrix, Svd, inverse};
use coint_var_model::{Design, Regression};

const PLOTTED_RELATIONS: usize = 3;

/// The same relations with the identity as their first r rows (Phillips's normalisation).
/// If the first r series cannot carry the relations, they are returned as they are.
pub fn normalised(beta: Mat<f64>, regression: &Regression) -> Mat<f64> {
    let (rank, start) = (beta.ncols(), regression.blocks().right_start());
    let spreads = regression.factor().lower().subrows(start, rank).transpose().column_lengths();
    let is_regular = Svd::new(Mat::from_fn(rank, rank, |i, j| beta[(i, j)] * spreads[i]).as_ref()).rank(1e-13) == rank;
    let Some(inverse) = inverse(beta.subrows(0, rank)).filter(|_| is_regular) else { return beta };
    let mut normalised = beta.times(inverse);
    normalised.subrows_mut(0, rank).copy_from(Mat::<f64>::identity(rank, rank));
    normalised
}

/// The solutions of |λS₁₁ − S₁₀S₀₀⁻¹S₀₁| = 0, each above its eigenvector v, with v'S₁₁v = 1 and a positive first entry.
pub fn eigenvector_table(name: &str, regression: &Regression) -> Table {
    let (design, count) = (regression.design(), regression.blocks().left);
    let (vectors, size) = (design.centring(-1.0).times(regression.relations(count)), design.observations() as f64);
    let terms = regression.canonical().log_terms();
    let entry = |i: usize, j: usize| match i {
        0 => -(-terms[j]).exp_m1(),
        _ => vectors[(i - 1, j)] * size.sqrt().copysign(vectors[(0, j)]),
    };
    let rows: Vec<String> =
        std::iter::once("eigenvalue".into()).chain(design.in_relations().map(|own| design.name(own))).collect();
    let (title, columns) =
        ("Johansen's eigenvalues and eigenvectors, with V'S11 V = I", crate::series::numbered("vector", count));
    Table::of_matrix(name, title, &rows, &columns, Mat::from_fn(rows.len(), count, entry).as_ref())
}

/// A linear combination such as `3M - 0.950 1Y + 0.212`, cut short after `most` terms.
pub fn written(names: &[String], coefficients: &[f64], most: usize) -> String {
    let terms: Vec<_> = names.iter().zip(coefficients).filter(|(_, value)| **value != 0.0).collect();
    let mut text = String::new();
    for (name, value) in terms.iter().take(most) {
        let (size, sign) = (format_number(value.abs()), if **value < 0.0 { "-" } else { "+" });
        text += &match name.as_str() {
            "const" => format!(" {sign} {size}"),
            _ if (value.abs() - 1.0).abs() < 1e-9 => format!(" {sign} {name}"),
            _ => format!(" {sign} {size} {name}"),
        };
    }
    text.trim_start_matches(" +").trim_start().to_string() + if terms.len() > most { " ..." } else { "" }
}

/// The series above their first relations, each as a z-score, on one date axis.
pub fn relations_figure(design: &Design, beta: &Mat<f64>, is_significant: bool) -> Figure {
    let (panel, values) =
        (design.series(), spreads(design, &beta.get(.., ..beta.ncols().min(PLOTTED_RELATIONS)).to_owned()));
    let relation = |i: usize| {
        let kind =
            if is_significant { format!("Relation {}", i + 1) } else { "Best candidate (not significant)".into() };
        let title = format!("{kind}: {}", written(panel.names(), &beta.column_vec(i), 4));
        let spread = values.col_as_slice(i);
        z_chart(title, panel.stamps(), &Scale::of(spread, design.trend()).scores(spread, 0))
    };
    let charts = panel.charts().into_iter().take(PLOTTED_RELATIONS + 1).chain((0..values.ncols()).map(relation));
    Figure::stacked("relations", charts)
        .with_breaks(&design.model().breaks)
        .captioned("Dashed lines mark a relation's mean, and two standard deviations on each side.")
}
