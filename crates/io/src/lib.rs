//! Files and frames as sources of series for coint.
//!
//! There is no reader for any one provider. Every source is brought to one table of typed columns. Its first rows
//! propose a plan, which says what dates the rows, what could tell series apart, and what holds their values; a
//! [`Layout`] can state each of these outright. All rows must then bear the plan out. Whatever is left out is
//! reported, and where a table has two readings, the reader stops and names the option that decides.

// Sources
mod arrow;
mod container;
mod files;
mod frame;
mod layout;
mod reader;
mod stata;
mod text;
mod workbook;

// Finding the table among lines
mod body;
mod header;
mod lines;
mod outline;
mod strays;

// Cells and columns
mod date_cell;
mod date_column;
mod date_numbers;
mod number;
mod table;
mod vocabulary;

// The plan, from the first rows
mod candles;
mod fields;
mod plan;
mod timeline;

// The series, from all rows
mod date_checks;
mod dating;
mod keys;
mod series;
mod units;

pub use files::Files;
pub use frame::{Frame, Values};
pub use layout::Layout;
pub use number::Decimal;
pub use polars;
pub use reader::{Reader, read};
pub use table::Cell;
