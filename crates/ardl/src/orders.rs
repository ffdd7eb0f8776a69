//! The lag orders, given or searched for.

use crate::search::best_subset;
use crate::variables::{MOST_ORDER, Role, Variables, changes};
use coint_core::{Error, Opt, Result, ensure};
use coint_monte_carlo::Run;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The multiplications that a search may take: about half a minute.
const SEARCH_WORK: usize = 30_000_000_000;
/// The same in a bootstrap draw, where the best few hundred branches show what a search does to a statistic.
const DRAW_WORK: usize = 100_000;
/// A year of quarters.
const USUAL_MAX_LAGS: usize = 4;
/// So many lagged changes of all series together are searched in a moment.
const DEFAULT_CHANGES: usize = 48;
/// No search compares more lagged changes than this.
const MOST_CHANGES: usize = 600;

/// The orders (p, q₁, …, q_k) of an ARDL model, or the criterion that chooses them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Orders {
    /// Akaike's criterion.
    #[default]
    Aic,
    /// Schwarz's criterion.
    Bic,
    /// The highest lag in levels of each series, or one for all. The first is at least 1.
    Given(Vec<usize>),
}

impl std::str::FromStr for Orders {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "aic" => Ok(Self::Aic),
            "bic" => Ok(Self::Bic),
            _ => text
                .split(',')
                .map(|order| order.trim().parse().ok())
                .collect::<Option<_>>()
                .map(Self::Given)
                .ok_or_else(|| {
                    let message = "orders are aic, bic, or the highest lag of each series, such as 2,0,1";
                    Error::usage(message, format!("replace `{text}`"))
                }),
        }
    }
}

impl TryFrom<String> for Orders {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Orders> for String {
    fn from(orders: Orders) -> Self {
        orders.to_string()
    }
}

impl fmt::Display for Orders {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Aic => "aic".into(),
            Self::Bic => "bic".into(),
            Self::Given(orders) => orders.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
        })
    }
}

/// How the orders were chosen. All combinations are compared on the rows that the highest order leaves.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct OrderSearch {
    /// "aic" or "bic".
    #[schemars(with = "String")]
    pub criterion: Orders,
    /// The highest order that was tried.
    pub max_lags: usize,
    /// Whether every other combination was shown to be no better.
    pub is_exact: bool,
}

impl Orders {
    /// An order for each series, and the search that found them.
    pub(crate) fn resolve(
        &self,
        variables: &Variables,
        max_lags: Option<usize>,
        run: &Run,
    ) -> Result<(Vec<usize>, Option<OrderSearch>)> {
        let search = |max_lags: usize| {
            let search = OrderSearch { criterion: self.clone(), max_lags, is_exact: true };
            let watch = |share: f64| run.report("comparing the orders", share);
            let (orders, is_exact) = search.best(variables, variables.dependent(), SEARCH_WORK, &watch)?;
            Ok((orders, Some(OrderSearch { is_exact, ..search })))
        };
        match (self, max_lags) {
            (Self::Given(_), Some(_)) => Err(Error::usage(
                format!("{} has no effect on {}", Opt::MaxLags, Opt::Orders.set(self)),
                "leave out one of the two",
            )),
            (Self::Given(orders), None) => Ok((spread(orders, variables)?, None)),
            (_, Some(most)) => {
                ensure(Opt::MaxLags, most, 1..=MOST_ORDER.min(MOST_CHANGES / (variables.regressors() + 1)))?;
                search(most)
            }
            // A dummy near the start, or a delayed copy of a series, can rule out the higher orders.
            _ => (2..=default_max_lags(variables))
                .rev()
                .map(search)
                .find(|found| !matches!(found, Err(Error::Dependent { .. })))
                .unwrap_or_else(|| search(1)),
        }
    }
}

/// One order for each series, from one for all, or from one for both parts of each asymmetric regressor.
fn spread(given: &[usize], variables: &Variables) -> Result<Vec<usize>> {
    let (count, mut orders) = (variables.regressors() + 1, given.to_vec());
    if given.len() == 1 {
        orders = vec![given[0]; count];
    } else if given.len() + variables.splits.len() == count {
        variables.splits.iter().for_each(|&(_, rises)| orders.insert(rises + 1, orders[rises]));
    } else if given.len() != count {
        let names: Vec<&str> = (0..count).map(|j| variables.series(j).name).collect();
        let message = format!("{} has {} numbers, and the model has {count} series", Opt::Orders, given.len());
        return Err(Error::usage(
            message,
            format!("give one for each of {}, or one for all", coint_core::listed(&names)),
        ));
    }
    let check = |(j, &order): (usize, &usize)| {
        ensure(format_args!("the order of `{}`", variables.series(j).name), order, usize::from(j == 0)..=MOST_ORDER)
    };
    orders.iter().enumerate().try_for_each(check).map(|()| orders)
}

/// 4, or 4(rows/100)^¼ up to 12 in a long sample. It is lower for many series, and the largest model leaves half of
/// the observations free.
fn default_max_lags(variables: &Variables) -> usize {
    let (count, rows) = (variables.regressors() + 1, variables.dependent().len() as f64);
    let wanted =
        ((4.0 * (rows / 100.0).powf(0.25)) as usize).clamp(USUAL_MAX_LAGS, 12).min((DEFAULT_CHANGES / count).max(2));
    let fits = |&lags: &usize| {
        variables.design(&[lags]).is_ok_and(|design| {
            let columns = design.fixed().count() + count * (lags + 1) - 1;
            2 * columns <= design.observations() && 2 * design.observations() > design.rows().len()
        })
    };
    (2..=wanted).rev().find(fits).unwrap_or(1)
}

impl OrderSearch {
    /// The orders that this search gives in a draw.
    pub(crate) fn again(&self, variables: &Variables, dependent: &[f64]) -> Result<Vec<usize>> {
        Ok(self.best(variables, dependent, DRAW_WORK, &|_| Ok(()))?.0)
    }

    /// x_t … x_{t−q} span the same space as x_t and Δx_t … Δx_{t−q+1}, so only the changes are in question.
    fn best(
        &self,
        variables: &Variables,
        dependent: &[f64],
        most_work: usize,
        watch: &dyn Fn(f64) -> Result<()>,
    ) -> Result<(Vec<usize>, bool)> {
        let mut sizes = vec![self.max_lags; variables.regressors() + 1];
        let design = variables.design(&sizes)?;
        let levels = (0..sizes.len()).map(|series| Role::Level { series, lag: usize::from(series == 0) });
        let mut roles: Vec<Role> = design.fixed().map(Role::Fixed).chain(levels).collect();
        let (settled, observations) = (roles.len(), design.observations() as f64);
        roles.extend(changes(&sizes));
        sizes[0] -= 1;
        let factor = variables.columns(design, &roles, dependent)?.factor()?;
        let penalty = if self.criterion == Orders::Bic { observations.ln() } else { 2.0 } / observations;
        let mut best = best_subset(factor.lower().get(settled.., settled..), &sizes, penalty, most_work, watch)?;
        best.kept[0] += 1;
        Ok((best.kept, best.is_exact))
    }
}
