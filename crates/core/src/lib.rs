//! Dated panels, errors and result tables of coint.
//!
//! Data flows one way: a [`Ragged`] set of series is aligned to a complete [`Panel`], an analysis turns
//! it into a result, and the result describes itself as a [`Document`] and [`Figure`]s.

mod align;
mod array;
mod calendar;
mod dataset;
mod document;
mod error;
mod figure;
mod number;
mod option;
mod output;
mod panel;
mod ragged;
mod select;
mod test;
mod warning;

pub use align::Missing;
pub use array::{Array, Matrices, OptionalArray};
pub use calendar::{Frequency, Stamp};
pub use dataset::Dataset;
pub use document::{Block, Cell, Document, Offer, Report, Table};
pub use error::{Error, Result, ensure};
pub use figure::{Chart, Figure, Layer};
pub use number::{counted, format_number, format_p_value, listed, percent};
pub use option::{Opt, Spelling, spell_options};
pub use output::write_atomically;
pub use panel::{Panel, Sample};
pub use ragged::{Coverage, Ragged};
pub use select::{matches_any, select};
pub use test::{Level, Test};
pub use warning::{Code, Warning};
