//! Cointegrating relations as people read them.

use coint_core::{Chart, Figure, Layer, format_number};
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

/// The series above their first relations, each about its mean, on one date axis.
pub fn relations_figure(design: &Design, beta: &Mat<f64>, is_significant: bool) -> Figure {
    let (panel, levels) = (design.series(), design.columns(design.in_relations()).weighted(None).to_matrix());
    let values = levels.times(beta.get(.., ..beta.ncols().min(PLOTTED_RELATIONS)));
    let stamps = &panel.stamps()[design.lags() - 1..panel.rows() - 1];
    let relation = |i: usize| {
        let kind =
            if is_significant { format!("Relation {}", i + 1) } else { "Best candidate (not significant)".into() };
        let title = format!("{kind}: {}", written(panel.names(), &beta.column_vec(i), 4));
        let mean = coint_linalg::mean(values.col_as_slice(i));
        Chart::over_time(title, panel.stamps(), "about its mean")
            .with("", Layer::series(stamps, values.col(i).iter().map(|value| value - mean)))
            .with("", Layer::Guide([0, panel.rows() - 1].map(|row| (panel.stamps()[row].position(), 0.0)).to_vec()))
    };
    Figure::stacked("relations", std::iter::once(panel.chart()).chain((0..values.ncols()).map(relation)))
}
