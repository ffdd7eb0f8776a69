use crate::{escape_html, html, svg};
use coint_core::{Document, Figure, Opt, Result};

/// A longer table is folded away, and one past the second limit is left to the command line.
const OPEN_ROWS: usize = 30;
const MOST_ROWS: usize = 2000;

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}
h2{margin-top:2.5rem;border-bottom:1px solid #ccc}svg{max-width:100%;height:auto;display:block;margin:1.5rem 0}
table{border-collapse:collapse;margin:1.5rem 0;font-size:.9rem;font-variant-numeric:tabular-nums;min-width:32rem}
caption{text-align:left;font-weight:600;padding-bottom:.4rem}th,td{padding:.15rem .7rem}
thead{border-block:1px solid #222}tbody{border-bottom:1px solid #222}section{overflow-x:auto}
summary{cursor:pointer;color:#0072b2}pre{white-space:pre-wrap;background:#f4f4f4;padding:.8rem}";

/// One part of a [`Page`].
#[derive(Debug, Clone)]
pub struct Section<'a> {
    /// The heading.
    pub heading: String,
    /// The text and tables.
    pub document: Document<'a>,
    /// The plots.
    pub figures: Vec<Figure>,
}

/// A report as one HTML page, with no script and no other file.
#[derive(Debug, Clone)]
pub struct Page<'a> {
    /// The title.
    pub title: String,
    /// The parts.
    pub sections: Vec<Section<'a>>,
    /// The command that makes it again.
    pub command: String,
}

impl Section<'_> {
    fn html(&self) -> Result<String> {
        let (mut open, mut folded) = (String::new(), String::new());
        for block in &self.document.blocks {
            let Some(table) = block.table() else {
                open += &html(&Document { blocks: vec![block.clone()] });
                continue;
            };
            let body = match table.rows.len() {
                ..=MOST_ROWS => html(&self.document.only(&table.name)?),
                rows => {
                    format!("<p>It has {rows} rows, which {} gives.</p>", escape_html(&Opt::Table.set(&table.name)))
                }
            };
            if table.screen_rows > 0 && table.rows.len() <= OPEN_ROWS {
                open += &body;
            } else {
                folded += &format!("<details><summary>{}</summary>\n{body}</details>\n", escape_html(&table.title));
            }
        }
        let figures = self.figures.iter().map(svg).collect::<Result<String>>()?;
        Ok(format!("<section>\n<h2>{}</h2>\n{open}{figures}{folded}</section>\n", escape_html(&self.heading)))
    }
}

impl Page<'_> {
    /// The page.
    pub fn html(&self) -> Result<String> {
        let (title, sections) =
            (escape_html(&self.title), self.sections.iter().map(Section::html).collect::<Result<String>>()?);
        let command = if self.command.is_empty() {
            String::new()
        } else {
            format!("<pre>{}</pre>\n", escape_html(&self.command))
        };
        let version = env!("CARGO_PKG_VERSION");
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>\n{sections}\
             <h2>To reproduce this page</h2>\n{command}<p>Made by coint {version}.</p>\n</html>\n"
        ))
    }
}
