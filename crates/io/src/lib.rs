//! Market data files to aligned, dated panels for coint.
//!
//! There is no reader for any one provider. A text file's layout is inferred from its first lines, its
//! cells are parsed under a few general rules for numbers and dates, and whatever is left out is
//! reported in the panel's notes. Where a file allows two readings, the reader asks and does not guess.

mod body;
mod container;
mod date_cell;
mod date_column;
mod fields;
mod files;
mod frame;
mod header;
mod layout;
mod lines;
mod number;
mod reader;
mod sheet;
mod text;
mod workbook;

pub use files::Files;
pub use layout::Layout;
pub use number::Decimal;
pub use polars;
pub use reader::{Reader, read};
