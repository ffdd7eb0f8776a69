//! What users can state about a table, so that nothing about it is inferred.

use crate::number::{Decimal, is_missing};
use coint_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// How a table is laid out and written. Whatever is left at its default is inferred from the table.
///
/// A column is named by its heading, or as `column1`, `column2`, … from the left.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// The column of dates, or several: year and period, date and time, or one before each block of series.
    /// `across` says that the header holds the dates, and `none` that there are no dates.
    pub date: Vec<String>,
    /// The columns that tell the series of a long table apart, or `none`.
    pub key: Vec<String>,
    /// The lines of the header, counted from 1. `[0]` says that there is none.
    pub header_row: Vec<usize>,
    /// What separates the cells of text: one character, `tab` or `space`.
    pub delimiter: Option<String>,
    /// Further marks for a missing value.
    pub na: Vec<String>,
    /// `dmy`, `mdy`, `ymd`, or a chrono pattern such as `%d/%m/%Y`.
    pub date_format: Option<String>,
    /// The decimal mark, where a file does not show it.
    pub decimal: Option<Decimal>,
    /// The encoding of text without a byte-order mark, if it is not UTF-8.
    pub encoding: Option<String>,
    /// The sheet of a workbook, or the file in a zip archive.
    pub sheet: Option<String>,
}

impl Layout {
    pub(crate) fn is_blank(&self, cell: &str) -> bool {
        is_missing(cell) || self.na.iter().any(|mark| mark == cell)
    }

    /// Whether a cell that looks like a number fits a stated pattern of dates, as `310120` does `%d%m%y`.
    pub(crate) fn is_date_pattern(&self, cell: &str) -> bool {
        let format = self.date_format.as_deref().filter(|format| format.matches('%').count() > 1);
        let fits = |format: &str| chrono::NaiveDate::parse_from_str(cell, format).is_ok() && cell.len() >= 6;
        format.is_some_and(fits)
    }

    pub(crate) fn has_no_key(&self) -> bool {
        self.key == ["none"]
    }

    pub(crate) fn last_header_row(&self) -> usize {
        self.header_row.iter().copied().max().unwrap_or(0)
    }

    pub(crate) fn text_encoding(&self) -> Result<&'static encoding_rs::Encoding> {
        let label = self.encoding.as_deref().unwrap_or("utf-8");
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            Error::usage(format!("`{label}` is not an encoding"), "use a name such as utf-8, windows-1252 or shift_jis")
        })
    }
}
