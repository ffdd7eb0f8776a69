//! The options that turn files into a panel.

use crate::options::choice;
use clap::Args;
use coint::{Decimal, Error, Frequency, Missing, Panel, Ragged, Reader, Result, Spec};
use std::path::PathBuf;

const SAMPLES: &[(&str, &[u8])] = &[
    ("sample:treasury", include_bytes!("../../data/us_treasury_monthly.csv")),
    ("sample:treasury-daily", include_bytes!("../../data/us_treasury_daily.csv")),
    ("sample:fx", include_bytes!("../../data/ecb_fx_weekly.csv")),
    ("sample:danish", include_bytes!("../../data/danish_money.csv")),
];

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct Input {
    /// CSV, xlsx, Parquet or Arrow files; - for standard input; or sample:treasury, sample:treasury-daily,
    /// sample:fx, sample:danish
    #[arg(required = true, value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    /// The series to use, in this order; * matches any text
    #[arg(long, value_delimiter = ',', value_name = "A,B*")]
    columns: Vec<String>,
    /// The first date or period: 2020-03-31, 2020-03, 2020Q1, 2020
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// The last date or period
    #[arg(long, value_name = "DATE")]
    to: Option<String>,
    /// Take natural logarithms
    #[arg(long)]
    pub log: bool,
    /// Keep the last value of each period
    #[arg(long, value_name = "PERIOD", value_parser = choice::<Frequency>(&["daily", "weekly", "monthly", "quarterly", "yearly"]))]
    resample: Option<Frequency>,
    /// Drop or fill gaps of any length [default: drop gaps of up to five rows, and refuse longer ones]
    #[arg(long, value_name = "HOW", value_parser = choice::<Missing>(&["drop", "fill"]))]
    pub missing: Option<Missing>,
    /// The column to take from price files [default: adjusted close, else close or price]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// Further marks for a missing value
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, value_name = "MARK")]
    na: Vec<String>,
    /// dmy, mdy, ymd, or a pattern such as %d/%m/%Y
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<String>,
    /// The decimal mark, where a file does not show it
    #[arg(long, value_name = "MARK", value_parser = choice::<Decimal>(&["point", "comma"]))]
    decimal: Option<Decimal>,
    /// The encoding of text that is neither UTF-8 nor marked, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook [default: the first with a table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl Input {
    /// A reader that also keeps the series `besides` those in --columns.
    pub fn reader(&self, besides: &[String]) -> Result<Reader> {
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
        let columns = self.columns.iter().map(|name| name.trim().to_string());
        Ok(Reader {
            columns: columns.chain(besides.iter().filter(|_| !self.columns.is_empty()).cloned()).collect(),
            from: self.from.clone(),
            to: self.to.clone(),
            log: self.log,
            log_optional: vec![],
            resample: self.resample,
            missing: self.missing.unwrap_or_default(),
            field: self.field.clone(),
            na: self.na.clone(),
            date_format: self.date_format.clone(),
            decimal: self.decimal,
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            embedded: SAMPLES,
        })
    }

    pub fn ragged(&self) -> Result<Ragged> {
        self.reader(&[])?.ragged(&self.files)
    }

    /// The panel with every series that `spec` needs.
    pub fn panel(&self, spec: &Spec) -> Result<Panel> {
        let reader = self.reader(&[&spec.exog[..], &spec.weakly_exogenous].concat())?;
        Reader { log_optional: spec.exog.clone(), ..reader }.panel(&self.files)
    }
}
