//! The test of Zivot and Andrews (1992): the least t-ratio of y_{t−1}, over the dates b, in
//!
//! Δy_t = terms + θ·1\[t ≥ b\] + γ·(t − b + 1)·1\[t ≥ b\] + π·y_{t−1} + lagged changes + ε_t.

use super::null_path::without_breaks;
use super::{Break, BreakModel, Candidates, Found};
use crate::dickey_fuller::{design, modified_akaike, regression};
use crate::sieve::Sieve;
use crate::{Adf, UnitRootTest};
use coint_core::{Error, Inference, Panel, Result};
use coint_linalg::Matrix;
use coint_linalg::batch::{Lanes, vectorised};
use coint_monte_carlo::Stream;
use coint_regress::{
    Column, Columns, LeastSquares, Regime, Shift, Splits, candidate_rows, for_each_split, unless_collinear,
};
use coint_var_model::{Design, Spec};

/// The t-ratio at each date.
pub(super) fn t_ratios(model: BreakModel, panel: &Panel, diff_lags: usize) -> Result<Candidates> {
    t_ratios_of(model, &design(panel, model.terms, diff_lags)?)
}

fn t_ratios_of(model: BreakModel, design: &Design) -> Result<Candidates> {
    let (rows, changing, fit) = (design.series().rows(), model.changing(), regression(design)?);
    let (used, target) = (fit.regressors + changing, fit.regressors);
    if design.observations() <= used + 1 {
        let needed = rows + used + 2 - design.observations();
        return Err(Error::TooFewRows { rows, needed, purpose: "a search for a break".into() });
    }
    let candidates = candidate_rows(rows, design.lags() + changing + 1, changing + 1)?;
    let terms = [Column::constant(), Column::trend().lagged(design.lags() as isize - 1)];
    let terms = terms[..if model.shift == Shift::Level { 1 } else { 2 }].to_vec();
    let terms = Columns::new(terms, design.rows()).weighted(design.weights());

    // With the other regressors taken out, Δy is in proportion to pull·q + e, where q is y_{t−1} and e the residual of
    // the regression without a break, both of length 1.
    let pull = fit.factor.lower()[(target, target - 1)] / fit.factor.lower()[(target, target)];
    let freedom = (design.observations() - used) as f64;
    let cuts: Vec<usize> = candidates.clone().map(|row| row - design.lags()).collect();
    let mut values = Vec::with_capacity(cuts.len());
    for_each_split(fit.columns.orthonormal_by_rows(&fit.factor).zip(terms.by_rows()), &cuts, 0, |splits| {
        let ratios = vectorised(
            #[inline(always)]
            || {
                let [qq, qe, ee] = moments_given_break(splits, model.shift, target - 1);
                let squares = (ee - qe * qe / qq).map(|squares| if squares < 0.0 { f64::EPSILON } else { squares });
                (Lanes::splat(pull) + qe / qq) * (qq * freedom / squares).map(f64::sqrt)
            },
        );
        values.extend(&ratios.0[..splits.cuts.len()]);
    });
    Ok(Candidates { first: candidates.start, values })
}

/// q'q, q'e and e'e once the columns of the break are taken out too. q is the base column at `level`, and e the next.
#[inline(always)]
fn moments_given_break(splits: &Splits<'_>, shift: Shift, level: usize) -> [Lanes; 3] {
    // The lower triangle of the products of the step, the broken trend, q and e.
    let mut gram = [[Lanes::ZERO; 4]; 4];
    (gram[2][2], gram[3][3]) = (Lanes::splat(1.0), Lanes::splat(1.0));
    let (mut count, mut squares) = (if shift == Shift::Level { 1 } else { 2 }, [Lanes::ZERO; 2]);
    for j in 0..count {
        for i in j..count {
            gram[i][j] = splits.unexplained(i, j, 0..level);
        }
        (gram[2][j], gram[3][j], squares[j]) =
            (splits.sums[(j, level)], splits.sums[(j, level + 1)], splits.product(j, j));
    }
    if shift == Shift::Trend {
        // The one column is the broken trend less its last value times the step.
        let end = Lanes::from_fn(|lane| splits.cuts.get(lane).map_or(0.0, |&cut| cut as f64));
        gram[0][0] = gram[1][1] - end * (gram[1][0] * 2.0 - end * gram[0][0]);
        (gram[2][0], gram[3][0]) = (gram[2][1] - end * gram[2][0], gram[3][1] - end * gram[3][0]);
        (count, squares[0]) = (1, squares[1]);
    }
    for pivot in 0..count {
        let square = unless_collinear(gram[pivot][pivot], squares[pivot]);
        for j in pivot + 1..4 {
            let share = gram[j][pivot] / square;
            for i in j..4 {
                gram[i][j] = gram[i][j] - share * gram[i][pivot];
            }
        }
    }
    [gram[2][2], gram[3][2], gram[3][3]]
}

/// The t-ratio at one date, by the accurate route.
fn t_ratio_at(at: Break, design: &Design) -> Result<f64> {
    let mut columns = regression(design)?.columns;
    columns.columns.splice(0..0, at.terms().into_iter().map(|(_, column)| column));
    Ok(LeastSquares::new(columns, 1)?.last_t_ratio())
}

/// The lagged changes that the modified criterion picks beside the break of a first search. Without the break, it would
/// take a shift for slow dynamics, and spend the test's power on lags.
fn lags_beside_break(model: BreakModel, panel: &Panel) -> Result<usize> {
    let first = t_ratios(model, panel, 1).or_else(|_| t_ratios(model, panel, 0))?;
    let at = Break { model, row: first.best(panel)?.0 };
    let impulse = Column::constant().within(Regime::Only(at.row));
    let terms = at.terms().into_iter().map(|(_, column)| column).chain([impulse]);
    let terms = Columns::new(terms.collect(), 0..panel.rows()).to_matrix();
    let names = |count: usize| (0..count).map(|j| j.to_string()).collect::<Vec<_>>();
    // An impulse across a closed market falls on no observation, and is then left out.
    let order = |count: usize| {
        let columns = (0..count).map(|j| terms.column_vec(j)).chain([panel.column(0).to_vec()]).collect();
        let beside = Panel::new(names(count + 1), panel.stamps().to_vec(), columns)?;
        modified_akaike(&Design::new(
            &beside,
            &Spec { trend: model.terms.trend(), exog: names(count), ..Spec::default() },
        )?)
    };
    Ok(order(terms.ncols()).or_else(|_| order(terms.ncols() - 1)).map_or(0, |lags| lags - 1))
}

/// Tests the one series of `panel`.
pub(crate) fn zivot_andrews(model: BreakModel, panel: &Panel, settings: &UnitRootTest) -> Result<Found> {
    let UnitRootTest { inference, draws, level, run, .. } = settings;
    let diff_lags = match (settings.diff_lags, inference) {
        (Some(given), _) => given,
        (None, Inference::Asymptotic) => Adf::new(panel, model.terms, None)?.diff_lags,
        (None, Inference::Bootstrap) => lags_beside_break(model, panel)?,
    };
    let design = design(panel, model.terms, diff_lags)?;
    let ratios = t_ratios_of(model, &design)?;
    let row = ratios.best(panel)?.0;
    let test = model.test(t_ratio_at(Break { model, row }, &design)?, (*inference, *level, run), |textbook| {
        let (path, rest) = without_breaks(panel, model.shift)?;
        // A lag too many in the draws costs less than one too few.
        let adf = Adf::new(&rest, model.terms, Some(diff_lags.max(1)));
        let sieve = Sieve::of_series(&adf.or_else(|_| Adf::new(&rest, model.terms, Some(diff_lags)))?)?;
        let (path, own) =
            (sieve.on_draw_rows(&path), self::design(sieve.series(), model.terms, sieve.scaled(diff_lags))?);
        let statistic = |draw: &Panel| {
            let values = draw.column(0).iter().zip(&path).map(|(walk, path)| walk + path).collect();
            Some([t_ratios_of(model, &own.with_series(draw.with_values(vec![values]))).ok()?.best(draw).ok()?.1])
        };
        sieve.tests([textbook], statistic, *draws, *level, Stream::BreakSearch, run).map(|[test]| test)
    })?;
    Ok(ratios.found(model, panel, row, diff_lags, test))
}
