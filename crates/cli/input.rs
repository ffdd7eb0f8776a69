//! The options that turn files into a panel.

use crate::options::choice;
use clap::Args;
use coint::{Decimal, Error, Files, Frequency, Layout, Missing, Preparation, Result};
use std::path::PathBuf;

const LAYOUT: &str = "Layout of the files (inferred unless stated)";

const SAMPLES: &[(&str, &[u8])] = &[
    ("sample:treasury", include_bytes!("../../data/us_treasury_monthly.csv")),
    ("sample:treasury-daily", include_bytes!("../../data/us_treasury_daily.csv")),
    ("sample:fx", include_bytes!("../../data/ecb_fx_weekly.csv")),
    ("sample:danish", include_bytes!("../../data/danish_money.csv")),
    ("sample:exchange-rates", include_bytes!("../../data/exchange_rate_panel.csv")),
];

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct Input {
    /// Text, workbook, Parquet, Arrow or Stata files, also in .gz or .zip; - for standard input; or sample:treasury, sample:treasury-daily,
    /// sample:fx, sample:danish, sample:exchange-rates
    #[arg(required = true, value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    /// The series to use, in this order; * matches any text
    #[arg(long, value_delimiter = ',', value_name = "A,B*")]
    columns: Vec<String>,
    /// A new column, from + - * /, log(x), diff(x), lag(x, n), rises(x), falls(x), impulse(DATE) and step(DATE);
    /// repeat for more
    #[arg(long, value_name = "'NAME = EXPR'")]
    define: Vec<String>,
    /// The first date or period: 2020-03-31, 2020-03, 2020Q1, 2020
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// The last date or period
    #[arg(long, value_name = "DATE")]
    to: Option<String>,
    /// Take natural logarithms of all series but those in --exog
    #[arg(long)]
    pub log: bool,
    /// Keep the last value of each period: daily, weekly, monthly, quarterly, yearly, or an interval such as 1s or 5min
    #[arg(long, value_name = "PERIOD")]
    resample: Option<Frequency>,
    /// Drop or fill gaps of any length [default: drop gaps of up to five rows, and refuse longer ones]
    #[arg(long, value_name = "HOW", value_parser = choice::<Missing>(&["drop", "fill"]))]
    pub missing: Option<Missing>,
    /// The column of values in a price file or long table; * takes all [default: adjusted close, else close or price]
    #[arg(long, value_name = "NAME", help_heading = LAYOUT)]
    field: Option<String>,
    /// The column of dates, or several, such as year,quarter; across if the header holds them; or none
    #[arg(long, value_delimiter = ',', value_name = "A,B", help_heading = LAYOUT)]
    date: Vec<String>,
    /// The columns that tell the series of a long table apart, or none
    #[arg(long, value_delimiter = ',', value_name = "A,B", help_heading = LAYOUT)]
    key: Vec<String>,
    /// The line or lines of the header, counted from 1; 0 if there is none
    #[arg(long, value_delimiter = ',', value_name = "N,M", help_heading = LAYOUT)]
    header_row: Vec<usize>,
    /// What separates the cells: one character, tab or space
    #[arg(long, value_name = "MARK", help_heading = LAYOUT)]
    delimiter: Option<String>,
    /// Further marks for a missing value
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, value_name = "MARK", help_heading = LAYOUT)]
    na: Vec<String>,
    /// dmy, mdy, ymd, or a pattern such as %d/%m/%Y
    #[arg(long, value_name = "FORMAT", help_heading = LAYOUT)]
    date_format: Option<String>,
    /// The decimal mark, where a file does not show it
    #[arg(long, value_name = "MARK", value_parser = choice::<Decimal>(&["point", "comma"]), help_heading = LAYOUT)]
    decimal: Option<Decimal>,
    /// The encoding of text that is neither UTF-8 nor marked, such as windows-1252
    #[arg(long, value_name = "NAME", help_heading = LAYOUT)]
    encoding: Option<String>,
    /// The sheet of a workbook, or the file in a zip archive [default: the first with a table]
    #[arg(long, value_name = "NAME", help_heading = LAYOUT)]
    sheet: Option<String>,
}

impl Input {
    /// The files, and what is stated about their layout.
    pub fn source(&self) -> Result<Files> {
        let names = || SAMPLES.iter().map(|(name, _)| *name);
        let typed = self.files.iter().filter_map(|file| file.to_str());
        if let Some(unknown) =
            typed.into_iter().find(|file| file.starts_with("sample:") && !names().any(|name| name == *file))
        {
            return Err(Error::usage(
                format!("there is no {unknown}"),
                format!("the samples are {}", names().collect::<Vec<_>>().join(", ")),
            ));
        }
        let layout = Layout {
            date: self.date.clone(),
            key: self.key.clone(),
            header_row: self.header_row.clone(),
            delimiter: self.delimiter.clone(),
            na: self.na.clone(),
            date_format: self.date_format.clone(),
            decimal: self.decimal,
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
        };
        Ok(Files { paths: self.files.clone(), layout, embedded: SAMPLES })
    }

    pub fn preparation(&self) -> Preparation {
        Preparation {
            field: self.field.clone(),
            define: self.define.clone(),
            columns: self.columns.clone(),
            from: self.from.clone(),
            to: self.to.clone(),
            log: self.log,
            resample: self.resample,
            missing: self.missing.unwrap_or_default(),
            ..Preparation::default()
        }
    }
}
