//! The one regression layer of coint.
//!
//! A [`Column`] is a term, a series or its change, at any lag and in any regime. [`Columns`] lay some of them over
//! weighted rows, and their triangular factor gives [`LeastSquares`], a [`ReducedRank`] regression or a search over
//! nested models. [`Sandwich`] and the long-run variances give errors that allow for changing volatility and for
//! serial correlation. A search for the date of a break runs on [`for_each_split`].

mod break_date;
mod column;
mod columns;
mod least_squares;
mod long_run;
mod moving;
mod reduced_rank;
mod sandwich;
mod splits;

pub use break_date::{Shift, StatisticPath, UNKNOWN, candidate_rows, least};
pub use column::{Column, Regime, Series};
pub use columns::Columns;
pub use least_squares::{LeastSquares, nested_ln_dets};
pub use long_run::{bandwidth, long_run_covariance, long_run_variance};
pub use moving::for_each_gram;
pub use reduced_rank::{Fit, ReducedRank};
pub use sandwich::Sandwich;
pub use splits::{Splits, for_each_split, unless_collinear};
