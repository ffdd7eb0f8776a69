//! Dated panels, errors and result tables of coint.
//!
//! Data flows one way: a [`Preparation`] turns a [`Source`] into a complete [`Panel`], an analysis turns
//! that into a result, and the result describes itself as a [`Document`] and [`Figure`]s.

mod align;
mod array;
mod calendar;
mod dataset;
mod define;
mod document;
mod error;
mod expression;
mod figure;
mod frequency;
mod gaps;
mod intraday;
mod number;
mod option;
mod output;
mod panel;
mod period;
mod prepare;
mod ragged;
mod scenario;
mod select;
mod source;
mod test;
mod warning;
mod wild_cells;

pub use align::{Missing, check_cells};
pub use array::{Array, Matrices, OptionalArray};
pub use calendar::Stamp;
pub use dataset::Dataset;
pub use document::{Block, Cell, Document, Offer, Report, Table};
pub use error::{Error, Result, ensure};
pub use figure::{Chart, Figure, Layer};
pub use frequency::Frequency;
pub use gaps::{Gaps, calendar_periods};
pub use number::{counted, extremes, format_number, format_p_value, listed, percent, stated_p_value};
pub use option::{Opt, Spelling, spell_options};
pub use output::{Destination, write_atomically};
pub use panel::{Panel, Sample};
pub use period::{Period, holdout_start};
pub use prepare::Preparation;
pub use ragged::{Coverage, Ragged};
pub use scenario::Scenario;
pub use select::{matches_any, select};
pub use source::*;
pub use test::{Inference, Interval, Level, PValueSource, Test};
pub use warning::{Code, Warning};
